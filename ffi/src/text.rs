//! Bytes to and from C strings.

use std::ffi::{CStr, c_char};

use arrayvec::ArrayVec;

/// The longest print that every engine passes on whole.
pub(crate) const MAX_PRINT: usize = 1023;

/// A C string on the stack: the text up to its first NUL, cut to `N - 1` bytes.
pub(crate) struct CText<const N: usize>(ArrayVec<u8, N>);

impl<const N: usize> CText<N> {
    pub(crate) fn new(text: &[u8]) -> Self {
        let mut this = Self(ArrayVec::new());
        // It is cut to fit.
        let _ = this.0.try_extend_from_slice(cut(text, N - 1));
        this.0.push(0);
        this
    }

    pub(crate) fn as_ptr(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }
}

/// The text up to its first NUL, and at most `limit` bytes of it.
pub(crate) fn cut(text: &[u8], limit: usize) -> &[u8] {
    let text = &text[..text.len().min(limit)];
    CStr::from_bytes_until_nul(text).map_or(text, CStr::to_bytes)
}

/// The bytes of a C string; none for a null pointer.
///
/// # Safety
/// `text` is null or ends in a NUL, and stays unchanged for `'a`.
pub(crate) unsafe fn borrow<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: as the caller promises.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_ends_at_its_limit_or_its_first_nul() {
        assert_eq!(CText::<4>::new(b"\xffbcdef").0.as_slice(), b"\xffbc\0");
        assert_eq!(CText::<8>::new(b"ab\0cd").0.as_slice(), b"ab\0");
    }
}
