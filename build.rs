//! Stamps the version and commit that `sv status`, the logs and every replay carry, and lays out the hot code.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const HOT_CODE: &str = "hot-code.txt";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    stamp_commit();
    if variable("PROFILE") == "release" && variable("TARGET").starts_with("x86_64-unknown-linux") {
        gather_hot_code();
    }
}

fn stamp_commit() {
    let commit = git(&["rev-parse", "--short=9", "HEAD"]).unwrap_or_else(|| "unknown".to_owned());
    println!("cargo::rustc-env=JUMP_COMMIT={commit}");
    // The reflog grows whenever HEAD comes to name another commit. Watching a missing file would rebuild every time.
    if let Some(reflog) = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={reflog}");
    }
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

/// Has the linker put the listed functions side by side, so that a frame with cold caches fetches fewer pages.
fn gather_hot_code() {
    println!("cargo::rerun-if-changed={HOT_CODE}");
    let list = fs::read_to_string(HOT_CODE).expect("the list of hot code is in the checkout");
    let names = list.lines().map(str::trim).filter(|line| line.starts_with('_'));
    let sections: String = names.map(|name| format!("*(.text.{name} .text.unlikely.{name})\n")).collect();
    let script = PathBuf::from(variable("OUT_DIR")).join("hot-code.ld");
    fs::write(&script, format!("SECTIONS {{ hot_code : {{\n{sections}}} }} INSERT BEFORE .text;\n"))
        .expect("the build folder can be written");
    let argument = format!("-T{}", script.display());
    if linker_takes(&argument) {
        println!("cargo::rustc-link-arg-cdylib={argument}");
    } else {
        println!("cargo::warning=this linker cannot gather the hot code, so frames will cost a little more");
    }
}

/// LLD and GNU ld read such a script; mold and gold do not.
fn linker_takes(argument: &str) -> bool {
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(["-", "--crate-type=cdylib", "--target", &variable("TARGET"), "--out-dir", &variable("OUT_DIR")]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.arg(format!("-Clink-arg={argument}")).stdin(Stdio::null());
    rustc.output().is_ok_and(|output| output.status.success())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
