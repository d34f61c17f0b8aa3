//! Plays one player's input on a game library, command by command, and finds where two such plays first differ.
//!
//! `docs/comparing.md` describes the method and the files of a case.

mod case;
mod difference;
mod explain;
mod generate;
mod play;
mod scenario;
mod trace;

pub use case::{Case, check_cases};
pub use difference::{Difference, What, first_difference};
pub use explain::{Cause, Verdict, judge};
pub use generate::{generate, part_names, parts_of};
pub use play::{Stage, play};
pub use scenario::{Row, Scenario};
pub use trace::{Finish, Frame, Move, Thing, Trace};
