//! The one way for a test to say that it could not run, or not all of it.
//!
//! libtest counts such a test as passed and hides what it prints. So a skip is added to the file that
//! `JUMP_TEST_SKIPS` names, which `scripts/test` lists and CI checks. Without that file it goes straight to the terminal.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;

/// Says that the running test lacks something. `need` is one word, by which CI knows the skips that it expects: the
/// environment variable that would supply it, or the name of a program.
pub fn skip(need: &str) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("an unnamed test");
    let written = match std::env::var_os("JUMP_TEST_SKIPS") {
        Some(list) => File::options()
            .append(true)
            .create(true)
            .open(list)
            .and_then(|mut list| list.write_all(format!("{need} {test}\n").as_bytes())),
        // Unlike `eprintln!`, this is not captured.
        None => io::stderr().write_all(format!("skipped without {need}: {test}\n").as_bytes()),
    };
    written.expect("a skip can be recorded");
}

/// The file or folder that an environment variable names. If it is unset, the test is [skipped](skip).
pub fn test_data(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    if path.is_none() {
        skip(variable);
    }
    path
}

/// Whether a program is installed. If it is not, the test is [skipped](skip).
#[must_use]
pub fn has_program(name: &str) -> bool {
    let is_installed = Command::new(name).arg("--version").output().is_ok();
    if !is_installed {
        skip(name);
    }
    is_installed
}
