//! Lists the functions that the game thread keeps running, for the linker to put side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use crate::crowd::{Crowd, Habit, Library};

const HEADING: &str =
    "# Written by scripts/hot-code: see docs/architecture.md. A line that matches nothing is harmless.\n";
const FRAMES: u32 = 360;
/// A function is hot if it is called once in so many frames.
const RAREST: u32 = 15;

pub fn write(ours: &Library, file: &Path) -> Result<()> {
    let mut setup = ours.on_lane();
    let profile = setup.sandbox().root().join("calls");
    let output = format!("--callgrind-out-file={}", profile.display());
    // Setting up ends with an `sv status`, and only what follows counts.
    let tool = ["valgrind", "--tool=callgrind", "--zero-before=*7exports*server_command*", &output];
    let format = ["--demangle=no", "--compress-strings=no", "--separate-threads=yes"];
    setup.run_under(tool.into_iter().chain(format).map(Into::into));

    let mut crowd = Crowd::gather(setup, 16, Habit::Laps);
    for (index, habit, command) in [
        (0, Habit::Laps, "race"),
        (1, Habit::Watch, "replay"),
        (2, Habit::Wander, "team easy"),
        (3, Habit::Wander, "kill"),
    ] {
        crowd.server.command(crowd.players[index].0, command);
        crowd.players[index].1 = habit;
    }
    (0..FRAMES).for_each(|_| crowd.play_frame());
    crowd.server.quit();

    // The engine's thread is the first.
    let profile = fs::read_to_string(profile.with_file_name("calls-01")).context("callgrind wrote no profile")?;
    let patterns = patterns(&profile, u64::from(FRAMES / RAREST));
    ensure!(!patterns.is_empty(), "the library's symbols are not in the v0 format: unset RUSTFLAGS");
    let lines: String = patterns.iter().map(|pattern| format!("{pattern}\n")).collect();
    fs::write(file, format!("{HEADING}{lines}")).with_context(|| format!("cannot write {}", file.display()))?;
    println!("{} lists {} functions.", file.display(), patterns.len());
    Ok(())
}

/// The library's functions that were called so often, with a `*` for whatever differs from build to build.
fn patterns(profile: &str, least_calls: u64) -> BTreeSet<String> {
    let (mut object, mut called_object, mut called) = ("", None, "");
    let mut calls = BTreeMap::<&str, u64>::new();
    for (key, value) in profile.lines().filter_map(|line| line.split_once('=')) {
        match key {
            "ob" => object = value,
            "cob" => called_object = Some(value),
            // A suffix marks a recursion, or a local function that was shared.
            "cfn" => called = value.split(['\'', '.']).next().unwrap_or(value),
            "calls" if is_ours(called_object.take().unwrap_or(object)) => {
                *calls.entry(called).or_default() +=
                    value.split(' ').next().map_or(0, |count| count.parse().unwrap_or(0));
            }
            _ => {}
        }
    }
    let hash_or_offset = Regex::new("(Cs)[0-9a-zA-Z]{1,11}_|(B)[0-9a-zA-Z]{0,2}_").expect("the expression is valid");
    let hot = calls.into_iter().filter(|&(name, count)| name.starts_with("_R") && count >= least_calls);
    hot.map(|(name, _)| hash_or_offset.replace_all(name, "${1}${2}*_").into_owned() + "*").collect()
}

/// Callgrind names no object for code outside `.text`, which is where the functions of the last list lie.
fn is_ours(object: &str) -> bool {
    object.ends_with("under-test.so") || object == "???"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_librarys_frequent_functions_are_listed() {
        let profile = "ob=/shim/game.so\ncob=/jump/under-test.so\ncfn=_RNvCs1aB_6q2jump5think\ncalls=6 0\n\
            cfn=_RNvCs9_4shim6report\ncalls=50 0\n\
            ob=/jump/under-test.so\ncfn=_RNvCs1aB_6q2jump5think'2\ncalls=4 0\ncfn=_RNvCs1aB_6q2jump4join\ncalls=9 0\n\
            cob=???\ncfn=_RNvMCsZ_4coreNtB2_3Pad3pad.llvm.77\ncalls=10 0\ncob=/libc.so.6\ncfn=malloc\ncalls=99 0\n";
        assert_eq!(Vec::from_iter(patterns(profile, 10)), ["_RNvCs*_6q2jump5think*", "_RNvMCs*_4coreNtB*_3Pad3pad*"]);
    }
}
