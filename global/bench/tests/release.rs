//! What the releases of the benchmark offered.

#[test]
fn released_flags_are_still_offered() {
    jump_testbed::release::assert_flags_still_offered(env!("CARGO_BIN_EXE_jump-global-bench"));
}
