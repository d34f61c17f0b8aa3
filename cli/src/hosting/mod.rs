//! Running a host: its ports, and the service and verifier beside them.
//!
//! [`Host`] is a jump folder with its `q2jump.toml`. Each [`Program`] of it runs under a supervisor of its own, which is
//! `jumpctl run`, in a terminal, in the background or under systemd. The other commands find a supervisor by the files in
//! its program's folder.

pub mod backups;
pub mod doctor;
mod host;
pub mod install;
pub mod launch;
mod port;
mod program;
mod settings;
pub mod setup;
mod user;

use std::fmt::Display;
use std::io::{self, Write};

pub use host::{Folder, Host};
use program::Program;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Prints a line. A closed terminal or a full disk is no reason to leave a host half started.
fn say(line: impl Display) {
    _ = writeln!(io::stdout(), "{line}");
}
