//! Hints to the processor. The game's memory has mostly left the cache by the time that it is next needed, and waiting
//! for many lines at once takes little longer than waiting for one.

const CACHE_LINE: usize = 64;

/// Starts to bring a value into the cache, and does not wait for it. Any address will do.
#[inline]
pub fn prefetch<T>(value: *const T) {
    (0..size_of::<T>()).step_by(CACHE_LINE).for_each(|offset| prefetch_line(value.cast::<i8>().wrapping_add(offset)));
}

/// Starts to bring in the code that every frame runs, which a release build's linker has put in one section.
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
// Lying in that section, this also makes sure that there is one.
#[unsafe(link_section = "hot_code")]
#[inline(never)]
pub(crate) fn prefetch_hot_code() {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    unsafe extern "C" {
        static __start_hot_code: i8;
        static __stop_hot_code: i8;
    }
    let (start, end) = (&raw const __start_hot_code, &raw const __stop_hot_code);
    for offset in (0..end.addr() - start.addr()).step_by(CACHE_LINE) {
        // SAFETY: as in `prefetch_line`. Code and data share the second level of the cache, and not the first.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(offset)) };
    }
}

// The linker would export the section's bounds otherwise.
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
std::arch::global_asm!(".hidden __start_hot_code", ".hidden __stop_hot_code");

/// Does nothing on this platform.
#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
pub(crate) fn prefetch_hot_code() {}

#[cfg(target_arch = "x86_64")]
#[inline]
fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86_64 processor has the instruction, which cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: *const i8) {}
