//! The files under `releases/`: what each release stored, sent and offered, made by that release's own build.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::setup::must;

/// Holds the version that is being pinned.
const PIN_VARIABLE: &str = "JUMP_PIN_RELEASE";

/// One release's folder.
#[derive(Clone, Debug)]
pub struct Release(PathBuf);

impl Release {
    /// Every release that is pinned. There is at least one.
    pub fn all() -> Vec<Self> {
        let all: Vec<Self> = entries(&releases()).into_iter().map(Self).collect();
        assert!(!all.is_empty(), "{} is empty", releases().display());
        all
    }

    /// The folder that `scripts/pin-release` is filling.
    pub fn being_pinned() -> Self {
        Self(releases().join(std::env::var_os(PIN_VARIABLE).expect("only scripts/pin-release runs this")))
    }

    /// Its version, such as `0.1.0`.
    pub fn version(&self) -> String {
        self.0.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Where one of its files or folders is. Open a database only in a [`Self::copy`].
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// The contents of one of its text files.
    pub fn text(&self, name: &str) -> String {
        must(fs::read_to_string(self.path(name)).map_err(|error| format!("{}: {error}", self.path(name).display())))
    }

    /// What is in one of its folders, in order of name.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        entries(&self.path(folder))
    }

    /// Copies what is in one of its folders into another.
    pub fn copy(&self, folder: &str, into: &Path) {
        copy_folder(&self.path(folder), into);
    }

    /// Adds a file. What a release has pinned is never replaced.
    pub fn pin(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        assert!(!path.exists(), "{} is pinned already", path.display());
        must(path.parent().map_or(Ok(()), fs::create_dir_all));
        must(fs::write(path, contents));
    }

    /// The lines of `offered/<list>.txt`. A release from before a list was kept has none.
    pub fn list(&self, list: &str) -> Vec<String> {
        let text = fs::read_to_string(self.path(&format!("offered/{list}.txt"))).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }
}

/// Asserts that `present` has all that any release offered under this list's name.
/// While a release is being pinned, it first becomes that release's list.
#[track_caller]
pub fn assert_still_offered(list: &str, present: impl IntoIterator<Item = String>) {
    let present: BTreeSet<String> = present.into_iter().collect();
    if std::env::var_os(PIN_VARIABLE).is_some() {
        let text: String = present.iter().map(|name| format!("{name}\n")).collect();
        Release::being_pinned().pin(&format!("offered/{list}.txt"), text);
    }
    let offered: BTreeSet<String> = Release::all().iter().flat_map(|release| release.list(list)).collect();
    assert!(!offered.is_empty(), "no release has offered/{list}.txt");
    let gone: Vec<_> = offered.difference(&present).collect();
    assert!(gone.is_empty(), "a release offered these, and they are gone ({list}): {gone:#?}");
}

/// The same for a program's subcommands, flags, their values and their variables, as its `--help` shows them.
#[track_caller]
pub fn assert_flags_still_offered(program: &str) {
    let name = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
    assert_still_offered(&name, flags(program, &[]));
}

fn flags(program: &str, subcommand: &[&str]) -> Vec<String> {
    let help = must(Command::new(program).args(subcommand).arg("--help").output()).stdout;
    let help = String::from_utf8_lossy(&help);
    let within = |word: &str| [subcommand, &[word]].concat().join(" ");
    let (mut found, mut heading, mut flag) = (Vec::new(), "", "");
    for line in help.lines() {
        let mut words = line.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
        let indent = line.len() - line.trim_start().len();
        match words.peek().copied() {
            Some(word) if indent == 0 => heading = word,
            Some(word) if heading == "Commands:" && indent == 2 && word != "help" => {
                found.push(within(word));
                found.extend(flags(program, &[subcommand, &[word]].concat()));
            }
            Some(word) if word.starts_with('-') && word != "-" => {
                for word in words.take_while(|word| word.starts_with('-')) {
                    flag = word;
                    found.push(within(flag));
                }
            }
            // The long form of help gives each value a line.
            Some("-") => {
                found.extend(words.nth(1).map(|value| within(&format!("{flag} {}", value.trim_end_matches(':')))))
            }
            _ => {}
        }
        let bracketed = |label: &str| line.split_once(label).and_then(|(_, rest)| rest.split([']', '=']).next());
        found.extend(bracketed("[env: ").map(|variable| within(&format!("${variable}"))));
        let values = bracketed("[possible values: ").into_iter().flat_map(|values| values.split(", "));
        found.extend(values.map(|value| within(&format!("{flag} {value}"))));
    }
    found
}

/// Where `present` lacks a field of `released`, or has another value. It may have more fields.
pub fn first_difference(released: &Value, present: &Value) -> Option<String> {
    let within = |step: String, released, present| Some(format!("/{step}{}", first_difference(released, present)?));
    match (released, present) {
        (Value::Object(old), Value::Object(new)) => old.iter().find_map(|(name, old)| match new.get(name) {
            Some(new) => within(name.clone(), old, new),
            None => Some(format!("/{name} is missing")),
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().find_map(|(index, (old, new))| within(index.to_string(), old, new))
        }
        _ => (released != present).then(|| format!(" was {released}, and is {present}")),
    }
}

fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("releases")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = must(fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display())));
    let mut paths: Vec<PathBuf> = listing.map(|entry| must(entry).path()).collect();
    paths.sort();
    paths
}

fn copy_folder(from: &Path, into: &Path) {
    must(fs::create_dir_all(into));
    for path in entries(from) {
        let target = into.join(path.file_name().unwrap_or_default());
        if path.is_dir() { copy_folder(&path, &target) } else { _ = must(fs::copy(path, target)) }
    }
}
