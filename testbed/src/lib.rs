//! Scenario helpers: a real engine in lockstep with the test, and virtual clients that play on it.
//!
//! ```text
//! let mut server = Server::on(Course::lane());
//! let ann = server.join("Ann", Team::Hard);
//! server.run_to_finish(ann);
//! server.kill_and_restart();
//! assert_eq!(server.maptimes(), [("Ann", "2.984")]);
//! ```
//!
//! Everything here panics on failure, with the server's console in the message.

pub mod client;
mod live;
mod profile;
pub mod release;
mod route;
mod server;
mod setup;
mod trace;
mod transcript;
mod usage;

pub use glam::Vec3;
pub use jump_course as course;
pub use jump_course::Course;
pub use jump_host as host;
pub use jump_host::{Input, Link};
pub use jump_rig_link::{Cost, Entry};
pub use jump_runs::Team;
pub use live::LiveServer;
pub use profile::{Pacing, Profile};
pub use route::route_inputs;
pub use server::{PlayerId, Server, Traced};
pub use setup::{Setup, built_library, test_data};
pub use trace::Trace;
pub use transcript::{BoardRow, Finish};
pub use usage::Usage;
