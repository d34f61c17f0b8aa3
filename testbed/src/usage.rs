use std::fs;

use jump_host::Process;

use crate::setup::must;

/// What a running server holds of the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub resident_kib: u64,
    pub threads: u64,
    /// Open files and sockets.
    pub files: usize,
}

impl Usage {
    /// As of now.
    pub fn of(process: &Process) -> Self {
        let status = must(fs::read_to_string(format!("/proc/{}/status", process.id())));
        let figure = |label: &str| {
            let value = status.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next());
            value.and_then(|value| value.parse().ok()).expect("the server is running")
        };
        let files = must(fs::read_dir(format!("/proc/{}/fd", process.id()))).count();
        Self { resident_kib: figure("VmRSS:"), threads: figure("Threads:"), files }
    }
}
