//! Where this library was loaded from, which no engine tells.

use std::path::PathBuf;

/// The file that holds this code, as the loader was given it.
#[cfg(unix)]
pub fn library_path() -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;

    // SAFETY: `Dl_info` is pointers alone; `dladdr` fills it, with a name that lives as long as the library.
    let name = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(library_path as *const libc::c_void, &mut info);
        crate::text::borrow(info.dli_fname)
    };
    (!name.is_empty()).then(|| std::ffi::OsStr::from_bytes(name).into())
}

/// The file that holds this code.
#[cfg(windows)]
pub fn library_path() -> Option<PathBuf> {
    use std::ffi::{OsString, c_void};
    use std::os::windows::ffi::OsStringExt;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
        fn GetModuleFileNameW(module: *mut c_void, name: *mut u16, capacity: u32) -> u32;
    }
    const FROM_ADDRESS_WITHOUT_A_REFERENCE: u32 = 4 | 2;

    let mut module = std::ptr::null_mut();
    let mut name = vec![0_u16; 32_768];
    // SAFETY: both calls write only within the buffers that they are given.
    let length = unsafe {
        if GetModuleHandleExW(FROM_ADDRESS_WITHOUT_A_REFERENCE, library_path as *const c_void, &mut module) == 0 {
            return None;
        }
        GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32)
    };
    (length > 0).then(|| OsString::from_wide(&name[..length as usize]).into())
}
