//! The protocol's text is bytes. Here byte n is code point n, so nothing is lost either way.

pub use jump_runs::text::{from_bytes, to_bytes_lossy as to_bytes};

/// The lines of some printed text, without colour.
pub fn plain_lines(text: &str) -> Vec<String> {
    text.lines().map(|line| jump_runs::text::plain(&to_bytes(line))).collect()
}
