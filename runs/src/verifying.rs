//! How a verifier and the game library, in its verifying mode, hand each other a replay and a verdict or a scene.
//!
//! Each file is written under another name and then renamed, and its reader removes it.

/// The environment variable that switches the mode on, and names the folder of the files.
pub const FOLDER_VARIABLE: &str = "JUMP_VERIFYING_FOLDER";
/// What the library prints at its start in this mode.
pub const GREETING: &str = "q2jump verifies replays, and is not for playing";
/// The replay to verify.
pub const JOB: &str = "job.q2jr";
/// Its [`crate::Verdict`], as JSON.
pub const ANSWER: &str = "verdict.json";
/// A replay to film.
pub const FILM_JOB: &str = "film.q2jr";
/// Its [`crate::scene::Scene`]. The file is empty if there is none.
pub const FILM_ANSWER: &str = "scene.q2js";
