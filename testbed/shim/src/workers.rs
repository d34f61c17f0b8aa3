//! Telling from outside that a game's worker threads have nothing to do.

use std::fs;
use std::time::{Duration, Instant};

/// A worker that stays busy for longer is left to it.
const PATIENCE: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_micros(200);

/// Waits until no other thread is running or waiting for the disk.
pub fn await_idle() {
    let deadline = Instant::now() + PATIENCE;
    // Twice, since one worker may wake another that has just been looked at.
    while (is_any_busy() || is_any_busy()) && Instant::now() < deadline {
        std::thread::sleep(PAUSE);
    }
}

fn is_any_busy() -> bool {
    // The engine's thread is the first, and so has the process's id.
    let engine = std::process::id().to_string();
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    threads.filter(|thread| thread.file_name() != *engine).any(|thread| {
        let stat = fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
        stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with(['R', 'D']))
    })
}
