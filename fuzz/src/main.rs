//! One libFuzzer program for all targets. `scripts/fuzz` builds and runs it; see `docs/testing.md`.

#![no_main]

mod api;
mod bans;
mod bundle;
mod classic;
mod command;
mod config;
mod folder;
mod maps;
mod opening;
mod refresh;
mod replay;
mod service;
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
    Target { name: "upload", check: bundle::check, seeds: bundle::seeds },
    Target { name: "config", check: config::check, seeds: config::seeds },
    Target { name: "userinfo", check: userinfo::check, seeds: userinfo::seeds },
    Target { name: "command", check: command::check, seeds: command::seeds },
    Target { name: "bans", check: bans::check, seeds: bans::seeds },
    Target { name: "replay", check: replay::check_file, seeds: replay::file_seeds },
    Target { name: "opening", check: opening::check, seeds: opening::seeds },
    Target { name: "demo", check: replay::check_demo, seeds: replay::demo_seeds },
    Target { name: "classic", check: classic::check, seeds: classic::seeds },
    Target { name: "refresh", check: refresh::check, seeds: refresh::seeds },
    Target { name: "api", check: api::check, seeds: api::seeds },
    Target { name: "service", check: service::check, seeds: service::seeds },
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

/// For the files that a target reads. It is empty when the program starts.
static SCRATCH: LazyLock<PathBuf> = LazyLock::new(|| folder_in("JUMP_FUZZ_SCRATCH"));

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    HEAP.reset_peak_usage();
    (TARGET.check)(input);
    assert!(HEAP.peak_usage() <= MAX_HEAP_BYTES, "{} bytes took {} of memory", input.len(), HEAP.peak_usage());
});

fn write_seeds() {
    let corpus = folder_in("JUMP_FUZZ_CORPUS");
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).expect("the corpus folder is writable");
    }
}

fn folder_in(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("{variable} names a folder: use scripts/fuzz")).into()
}

/// What comes before the first `divider`, and what follows it, if anything.
fn split_once<'a>(bytes: &'a [u8], divider: &str) -> (&'a [u8], &'a [u8]) {
    match memchr::memmem::find(bytes, divider.as_bytes()) {
        Some(at) => (&bytes[..at], &bytes[at + divider.len()..]),
        None => (bytes, &[]),
    }
}

/// Messages quote their input, and must still be safe on a terminal and in a log.
fn assert_printable(message: impl ToString) {
    let message = message.to_string();
    assert!(message.bytes().all(|byte| matches!(byte, b' '..=b'~')), "{message:?}");
}
