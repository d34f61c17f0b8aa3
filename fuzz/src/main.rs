//! One libFuzzer program for all targets. `scripts/fuzz` builds and runs it; see `docs/testing.md`.

#![no_main]

mod api;
mod classic;
mod command;
mod config;
mod folder;
mod maps;
mod replay;
mod userinfo;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use peak_alloc::PeakAlloc;

/// A parser under test.
struct Target {
    name: &'static str,
    /// Panics if an input breaks one of the parser's promises.
    check: fn(&[u8]),
    /// Good inputs to start from.
    seeds: fn() -> Vec<Vec<u8>>,
}

/// `scripts/fuzz` reads the names from these lines.
const TARGETS: &[Target] = &[
    Target { name: "entities", check: maps::check_entities, seeds: maps::entity_seeds },
    Target { name: "bsp", check: maps::check_bsp, seeds: maps::bsp_seeds },
    Target { name: "config", check: config::check, seeds: config::seeds },
    Target { name: "userinfo", check: userinfo::check, seeds: userinfo::seeds },
    Target { name: "command", check: command::check, seeds: command::seeds },
    Target { name: "replay", check: replay::check_file, seeds: replay::file_seeds },
    Target { name: "demo", check: replay::check_demo, seeds: replay::demo_seeds },
    Target { name: "classic", check: classic::check, seeds: classic::seeds },
    Target { name: "api", check: api::check, seeds: api::seeds },
];

/// What one input may make a parser hold: room for a replay's largest section while its buffer grows.
const MAX_HEAP_BYTES: usize = 64 << 20;

/// Without a sanitizer, libFuzzer would miss a huge allocation that is never touched.
#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("JUMP_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("JUMP_FUZZ_TARGET names a target: use scripts/fuzz")
});

/// The target's own folder, for its corpus and the files that it reads.
static WORK: LazyLock<PathBuf> =
    LazyLock::new(|| env::var_os("JUMP_FUZZ_DIR").expect("JUMP_FUZZ_DIR names a folder: use scripts/fuzz").into());

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    HEAP.reset_peak_usage();
    (TARGET.check)(input);
    assert!(HEAP.peak_usage() <= MAX_HEAP_BYTES, "{} bytes took {} of memory", input.len(), HEAP.peak_usage());
});

fn write_seeds() {
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(WORK.join(format!("corpus/seed-{number}")), seed).expect("the corpus folder is writable");
    }
}

/// Messages quote their input, and must still be safe on a terminal and in a log.
fn assert_printable(message: impl ToString) {
    let message = message.to_string();
    assert!(message.bytes().all(|byte| matches!(byte, b' '..=b'~')), "{message:?}");
}
