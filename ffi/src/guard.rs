//! Turns a panic into a log line.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};

thread_local! {
    /// What the hook saw. No destructor, which would keep the library mapped; `guard` always takes the text back.
    static REPORT: Cell<Option<std::mem::ManuallyDrop<String>>> = const { Cell::new(None) };
    /// All that the game thread runs is guarded.
    static IS_GAME_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`. If it panics, logs where and that it was in `context`, and gives `None`.
#[inline(always)]
pub fn guard<T>(context: impl Display, work: impl FnOnce() -> T) -> Option<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    if outcome.is_err() {
        log_panic(&context);
    }
    outcome.ok()
}

#[cold]
fn log_panic(context: &dyn Display) {
    let report = REPORT.take().map(std::mem::ManuallyDrop::into_inner);
    log::error!("panic in {context}: {}", report.as_deref().unwrap_or("see the line before"));
}

/// Replaces the default hook, which would write to standard error from the game thread.
pub(crate) fn install_hook() {
    IS_GAME_THREAD.set(true);
    panic::set_hook(Box::new(|panic: &PanicHookInfo<'_>| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let report = format!("{} at {place}", panic.payload_as_str().unwrap_or("no message"));
        if IS_GAME_THREAD.get() {
            REPORT.set(Some(std::mem::ManuallyDrop::new(report)));
        } else {
            log::error!("panic in thread {}: {report}", std::thread::current().name().unwrap_or("without a name"));
        }
    }));
}
