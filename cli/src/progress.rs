//! The progress bar of long commands.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error, drawn only on a terminal. Its length is the caller's to set.
pub fn bar(doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_message(doing)
}
