//! Hints to the processor. The game's memory has mostly left the cache by the time that it is next needed, and waiting
//! for many lines at once takes little longer than waiting for one.

const CACHE_LINE: usize = 64;

/// Starts to bring a value into the cache, and does not wait for it. Any address will do.
#[inline]
pub fn prefetch<T>(value: *const T) {
    (0..size_of::<T>()).step_by(CACHE_LINE).for_each(|offset| prefetch_line(value.cast::<i8>().wrapping_add(offset)));
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86_64 processor has the instruction, which cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: *const i8) {}
