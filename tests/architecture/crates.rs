//! What each crate never knows.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::Value;

use crate::imports::sources;

const ENGINE: &[&str] = &["jump-ffi", "jump-host", "libloading"];
const GAME: &[&str] = &["q2jump"];
const RULES: &[&str] = &["q2jump", "jump-mapfile", "jump-sql"];
const SQL: &[&str] = &["rusqlite", "postgres", "tokio-postgres"];
const HTTP: &[&str] = &["ureq", "axum"];
const ASYNC: &[&str] = &["tokio"];

/// The packages that each crate of the product must not reach, by itself or through another of ours.
const NEVER_KNOWS: &[(&str, &[&[&str]])] = &[
    ("jump-runs", &[ENGINE, RULES, SQL, HTTP, ASYNC]),
    ("jump-wire", &[ENGINE, RULES, SQL, HTTP, ASYNC, &["jump-runs"]]),
    ("jump-hud", &[ENGINE, RULES, SQL, HTTP, ASYNC, &["jump-runs"]]),
    ("jump-ffi", &[RULES, SQL, HTTP, ASYNC, &["jump-runs"]]),
    ("jump-mapfile", &[ENGINE, GAME, SQL, HTTP, ASYNC]),
    ("jump-dm2", &[ENGINE, GAME, SQL, HTTP, ASYNC]),
    ("jump-course", &[ENGINE, GAME, SQL, HTTP, ASYNC]),
    ("jump-league", &[ENGINE, RULES, SQL, HTTP, ASYNC]),
    ("jump-sql", &[ENGINE, GAME, HTTP, ASYNC]),
    ("jump-client", &[ENGINE, GAME, SQL, ASYNC]),
    ("q2jump", &[ASYNC, &["jump-host", "jump-global"]]),
    ("jump-host", &[RULES, SQL, HTTP]),
    ("jump-verifier", &[GAME, SQL, HTTP]),
    ("jump-global", &[ENGINE, GAME]),
    ("jumpctl", &[GAME]),
    ("jump-testbed", &[GAME]),
];

fn packages() -> Vec<Value> {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--format-version=1", "--no-deps"]).current_dir(crate::path_of("")).output();
    serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()["packages"].as_array().unwrap().clone()
}

/// What each of our crates depends on, apart from its tests.
fn dependencies() -> BTreeMap<String, Vec<String>> {
    let name = |value: &Value| value["name"].as_str().unwrap().to_owned();
    let needs = |package: &Value| {
        package["dependencies"].as_array().unwrap().iter().filter(|need| need["kind"].is_null()).map(name).collect()
    };
    packages().iter().map(|package| (name(package), needs(package))).collect()
}

fn reached_by(package: &str, dependencies: &BTreeMap<String, Vec<String>>) -> BTreeSet<String> {
    let direct = dependencies.get(package).into_iter().flatten();
    direct.flat_map(|need| reached_by(need, dependencies).into_iter().chain([need.clone()])).collect()
}

#[test]
fn no_crate_reaches_what_it_must_never_know() {
    let dependencies = dependencies();
    for (package, groups) in NEVER_KNOWS {
        assert!(dependencies.contains_key(*package), "{package} is gone");
        let reached = reached_by(package, &dependencies);
        let known: Vec<&str> = groups.concat().into_iter().filter(|name| reached.contains(*name)).collect();
        assert!(known.is_empty(), "{package} reaches {known:?}");
    }
}

#[test]
fn every_crate_of_the_product_has_a_rule_and_a_row_in_the_manual() {
    let manual = crate::read("docs/architecture.md");
    for package in packages() {
        let manifest = std::path::Path::new(package["manifest_path"].as_str().unwrap());
        let folder = manifest.parent().unwrap().strip_prefix(crate::path_of("")).unwrap();
        // Deeper folders hold the helpers of tests and benchmarks.
        if folder.components().count() == 1 {
            assert!(NEVER_KNOWS.iter().any(|(name, _)| package["name"] == *name), "{folder:?} has no rule");
            assert!(manual.contains(&format!("| `{}/`", folder.display())), "{folder:?} is not in the manual");
        }
    }
}

#[test]
fn the_game_and_the_tool_leave_sql_and_pointers_to_the_crates_below() {
    let dependencies = dependencies();
    for (package, below) in
        [("q2jump", "rusqlite"), ("q2jump", "libc"), ("jumpctl", "rusqlite"), ("jumpctl", "jump-ffi")]
    {
        assert!(!dependencies[package].iter().any(|need| need == below), "{package} uses {below}");
    }
}

#[test]
fn only_the_engines_abi_and_the_rigs_shim_may_be_unsafe() {
    for package in packages() {
        let manifest = std::fs::read_to_string(package["manifest_path"].as_str().unwrap()).unwrap();
        let forbids_it = manifest.contains("[lints]\nworkspace = true");
        assert_eq!(
            forbids_it,
            package["name"] != "jump-ffi" && package["name"] != "jump-rig-shim",
            "{}",
            package["name"]
        );
    }
}

#[test]
fn the_plain_crates_do_no_io() {
    for folder in ["runs/src", "hud/src", "wire/src"] {
        for source in sources(folder) {
            for word in ["std::fs", "fs::", " File::", "(File::", "std::process", "TcpStream", "UdpSocket", "println!"]
            {
                assert!(!source.text.contains(word), "{folder}/{} has {word}", source.file.display());
            }
        }
    }
}
