//! Programs that were written against each release. That they compile is the test.

#[rustfmt::skip]
#[path = "../../releases/0.1.0/interface.rs"]
mod v0_1_0;
