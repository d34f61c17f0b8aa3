//! The system calls of the engine's one thread, seen by `strace`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::Setup;
use crate::setup::must;

/// The calls that wait for neither a disk nor a network: waking a worker, memory, clocks and random numbers.
const HARMLESS: [&str; 9] =
    ["futex wake", "brk", "mmap", "mprotect", "mremap", "munmap", "madvise", "clock_gettime", "getrandom"];

/// A record of the game thread's system calls. In lockstep the engine makes none, so they are all the game's.
#[derive(Debug)]
pub struct Trace {
    file: PathBuf,
    start: usize,
}

impl Trace {
    /// Has the server that `setup` starts run under `strace`; `None` if that is not installed.
    pub fn attach(setup: &mut Setup) -> Option<Self> {
        Command::new("strace").arg("-V").output().ok().filter(|output| output.status.success())?;
        let file = setup.sandbox.root().join("system-calls.txt");
        // -D leaves the engine as our child, and -yy shows which descriptor is the shim's socket.
        setup.sandbox.run_under(["strace".into(), "-D".into(), "-yy".into(), "-o".into(), file.clone().into()]);
        Some(Self { file, start: 0 })
    }

    /// Forgets the calls so far. Turn [`crate::Server::await_workers`] off first: the shim reads files for it.
    pub fn clear(&mut self) {
        self.start = must(fs::read(&self.file)).iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    }

    /// How often each call was made, apart from the shim's talk with the test.
    pub fn counts(&self) -> BTreeMap<String, usize> {
        let text = String::from_utf8_lossy(&must(fs::read(&self.file))[self.start..]).into_owned();
        let mut counts = BTreeMap::new();
        for line in text.lines().filter(|line| !line.contains("<UNIX")) {
            let name = match line.split_once('(') {
                Some(("futex", arguments)) if arguments.contains("FUTEX_WAKE") => "futex wake",
                Some((name, _)) => name,
                None => continue,
            };
            *counts.entry(name.to_owned()).or_default() += 1;
        }
        counts
    }

    /// Those of [`Self::counts`] that could make a frame wait.
    pub fn blocking(&self) -> BTreeMap<String, usize> {
        self.counts().into_iter().filter(|(name, _)| !HARMLESS.contains(&name.as_str())).collect()
    }
}
