//! Data tools for q2jump servers.

fn main() {}
