//! What the builder writes, read back as an engine would.

mod assets;
mod bsp;
mod builder;
