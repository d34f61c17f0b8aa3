//! Threads that work beside the game thread.

use std::io;
use std::thread::{self, JoinHandle};

/// Starts a named thread that does not [interrupt the game](yield_to_game).
pub fn spawn_worker(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name(name.to_owned()).spawn(move || {
        yield_to_game();
        work();
    })
}

/// Linux may run a thread at once on the core that woke it, which would put its whole job inside a frame. This keeps
/// the calling thread's share of the processor, and has it wait for its turn.
pub fn yield_to_game() {
    #[cfg(target_os = "linux")]
    // SAFETY: the call only reads the parameter, of which zero is a valid value. If it fails, nothing changes.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
    }
}
