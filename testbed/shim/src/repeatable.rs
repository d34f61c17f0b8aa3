//! The C library's clock and dice, made the same in every run for a game that knows nothing of the rig.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::exports::CLOCK;

pub static CHANCE: AtomicU32 = AtomicU32::new(0);

/// Games seed `rand` with the date when they start.
pub fn seed_chance() {
    // SAFETY: the call has no requirements.
    unsafe { libc::srand(CHANCE.load(Relaxed)) };
}

/// Stands in for glibc's when the shim is preloaded. Classic times runs with it, and the engines use another clock.
#[unsafe(no_mangle)]
unsafe extern "C" fn gettimeofday(time: *mut libc::timeval, _zone: *mut c_void) -> c_int {
    let now = CLOCK.load(Relaxed);
    // SAFETY: the caller passes a place for the result, or null.
    if let Some(time) = unsafe { time.as_mut() } {
        *time = libc::timeval { tv_sec: (now / 1_000_000) as _, tv_usec: (now % 1_000_000) as _ };
    }
    0
}
