//! What the builder writes, read back as an engine would.

mod bsp;
mod builder;
