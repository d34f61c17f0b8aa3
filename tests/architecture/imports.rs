//! Which top-level modules of a crate name which others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

pub struct Source {
    /// Below the crate's `src/`.
    pub file: PathBuf,
    /// The top-level module that it belongs to.
    pub module: String,
    pub text: String,
}

impl Source {
    /// The names that it takes from the crate's root, in `use` lines, paths and macros alike.
    pub fn imports(&self) -> BTreeSet<String> {
        let depth = self.file.components().count() - usize::from(self.file.ends_with("mod.rs"));
        let mut names = BTreeSet::new();
        collect(self.text.parse().unwrap(), depth, &mut names);
        names.remove(&self.module);
        names
    }
}

pub fn sources(folder: &str) -> Vec<Source> {
    let root = crate::path_of(folder);
    let source = |path: &Path| {
        let file = path.strip_prefix(&root).unwrap().to_owned();
        let module = file.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs").to_owned();
        Source { file, module, text: std::fs::read_to_string(path).unwrap() }
    };
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let code = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    code.map(|path| source(&path)).filter(|source| !["lib", "main"].contains(&source.module.as_str())).collect()
}

/// The modules that reach themselves through imports.
pub fn in_a_cycle<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Vec<String> {
    let mut reach: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for source in sources {
        reach.entry(source.module.clone()).or_default().extend(source.imports());
    }
    for (through, _) in reach.clone() {
        let further = reach[&through].clone();
        reach.values_mut().filter(|names| names.contains(&through)).for_each(|names| names.extend(further.clone()));
    }
    reach.into_iter().filter(|(module, names)| names.contains(module)).map(|(module, _)| module).collect()
}

/// `depth` is how many `super`s lead from these tokens to the root.
fn collect(stream: TokenStream, depth: usize, names: &mut BTreeSet<String>) {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    let is = |index: usize, word: &str| tokens.get(index).is_some_and(|token| token.to_string() == word);
    let leads_on = |index: usize, word: &str| is(index, word) && is(index + 1, ":") && is(index + 2, ":");
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            collect(group.stream(), depth + usize::from(index >= 2 && is(index - 2, "mod")), names);
        } else if leads_on(index, "crate") {
            names.extend(first_names(&tokens[index + 3]));
        } else if (0..depth).all(|step| leads_on(index + 3 * step, "super")) {
            names.extend(first_names(&tokens[index + 3 * depth]));
        }
    }
}

/// `a` of `a`, and `a` and `c` of `{a::b, c}`.
fn first_names(token: &TokenTree) -> Vec<String> {
    match token {
        TokenTree::Ident(name) => vec![name.to_string()],
        TokenTree::Group(list) => {
            let tokens: Vec<String> = list.stream().into_iter().map(|token| token.to_string()).collect();
            tokens.split(|token| token == ",").filter_map(|item| item.first().cloned()).collect()
        }
        _ => Vec::new(),
    }
}

fn source(file: &str, text: &str) -> Source {
    Source { file: file.into(), module: file.split('/').next().unwrap().to_owned(), text: text.to_owned() }
}

#[test]
fn every_way_of_naming_a_module_is_seen() {
    let text = "use crate::{a::{X, Y}, b}; use super::super::c; use super::sibling; // crate::comment
        pub(crate) fn f() { println!(\"crate::text {}\", crate::d::X); crate::own::f() }
        mod tests { use super::super::sibling; use super::super::super::e; }";
    assert_eq!(Vec::from_iter(source("own/file.rs", text).imports()), ["a", "b", "c", "d", "e"]);
}

#[test]
fn a_cycle_is_found_however_long() {
    let modules = [("a", "b"), ("b", "c"), ("c", "a"), ("d", "a")];
    let sources = modules.map(|(from, to)| source(&format!("{from}/mod.rs"), &format!("use crate::{to};")));
    assert_eq!(in_a_cycle(&sources), ["a", "b", "c"]);
}
