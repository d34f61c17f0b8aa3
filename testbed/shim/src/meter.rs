//! Measuring the game's calls from outside: time, time inside `Pmove`, and allocations.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use jump_ffi::abi::Pmove;
use jump_rig_link::{Cost, Entry, Event};

use crate::shim;

pub static IS_ON: AtomicBool = AtomicBool::new(false);
static PMOVE_NANOSECONDS: AtomicU64 = AtomicU64::new(0);
static ALLOCATIONS: AtomicU32 = AtomicU32::new(0);
/// The thread whose allocations count; 0 between calls.
static COUNTED_THREAD: AtomicUsize = AtomicUsize::new(0);

/// Makes a call into the game and, if the meter is on, reports what it cost.
pub fn measure<T>(entry: Entry, call: impl FnOnce() -> T) -> T {
    if !IS_ON.load(Relaxed) {
        return call();
    }
    COUNTED_THREAD.store(this_thread(), Relaxed);
    // The processor clock takes a system call, so it is read outside the other.
    let processor_start = processor_time();
    let start = Instant::now();
    let result = call();
    let wall = start.elapsed();
    let processor = processor_time() - processor_start;
    COUNTED_THREAD.store(0, Relaxed);
    let pmove = Duration::from_nanos(PMOVE_NANOSECONDS.swap(0, Relaxed));
    shim::report(Event::Cost(Cost { entry, wall, processor, pmove, allocations: ALLOCATIONS.swap(0, Relaxed) }));
    result
}

/// The engine's `Pmove`, with the traces that it asks the game for.
pub unsafe extern "C" fn pmove(movement: *mut Pmove) {
    let pmove = shim::with(|shim| shim.engine.pmove);
    let start = Instant::now();
    // SAFETY: the game's argument, passed on.
    unsafe { pmove(movement) };
    PMOVE_NANOSECONDS.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    // SAFETY: `Pmove` has just written it.
    shim::with(|shim| shim.last_move = Some(unsafe { (*movement).s }));
}

fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes only to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn this_thread() -> usize {
    // SAFETY: the call has no requirements.
    unsafe { libc::pthread_self() as usize }
}

fn count() {
    if COUNTED_THREAD.load(Relaxed) == this_thread() {
        ALLOCATIONS.fetch_add(1, Relaxed);
    }
}

// These stand in for glibc's when the shim is preloaded, which is how a game in any language is counted.

unsafe extern "C" {
    fn __libc_malloc(size: usize) -> *mut c_void;
    fn __libc_calloc(count: usize, size: usize) -> *mut c_void;
    fn __libc_realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn __libc_memalign(alignment: usize, size: usize) -> *mut c_void;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    count();
    // SAFETY: the caller's arguments, passed on.
    unsafe { __libc_malloc(size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn calloc(items: usize, size: usize) -> *mut c_void {
    count();
    // SAFETY: the caller's arguments, passed on.
    unsafe { __libc_calloc(items, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    count();
    // SAFETY: the caller's arguments, passed on.
    unsafe { __libc_realloc(block, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_memalign(block: *mut *mut c_void, alignment: usize, size: usize) -> c_int {
    count();
    // SAFETY: the caller's arguments, passed on, and a place for the result.
    unsafe {
        *block = __libc_memalign(alignment, size);
        if (*block).is_null() { libc::ENOMEM } else { 0 }
    }
}
