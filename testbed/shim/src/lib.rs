//! A game library that plays virtual clients against another one.
//!
//! The engine loads this as its game, and this loads the library under test. Collision, `Pmove`, linking, cvars and
//! asset indices stay the engine's. Inside one of the engine's frames the shim takes calls from the test for as long as
//! it likes, so virtual time passes as fast as the processor allows.
//!
//! Every `unsafe` block here rests on the same contract: both sides keep to game API 3, on the engine's one thread.

mod arguments;
mod calls;
mod exports;
mod imports;
mod meter;
mod repeatable;
mod shim;
mod workers;

use jump_ffi::abi::{Export, Import};

/// The engine's entry point.
///
/// # Safety
/// `engine` points to the engine's import table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn GetGameAPI(engine: *const Import) -> *mut Export {
    // SAFETY: the caller's promise.
    exports::load(unsafe { *engine })
}
