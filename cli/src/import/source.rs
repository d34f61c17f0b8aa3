//! Recognising the folder to import.

use std::fmt;
use std::path::Path;

use anyhow::{Context, bail};
use jump_sql::FILE_NAME;
use jump_sql::import::refresh;

use super::folder::{File, Folder};

/// One port of an earlier mod's jump folder.
pub struct Source {
    pub jump: Folder,
    pub port: Folder,
    /// `None` for the classic mod.
    pub refresh: Option<refresh::Source>,
    /// Whether other classic ports share `jumpdemo/`.
    pub shares_demos: bool,
}

/// The files of a port's folder that end in `.ini` and hold no times.
const LISTS: [&str; 4] = ["maplist", "lastseen", "added", "addcmd"];

impl Source {
    /// Takes a jump folder, a port's folder in one, or the Quake 2 folder above.
    pub fn find(path: &Path, wanted: Option<&str>) -> anyhow::Result<Self> {
        let path = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
        let given = Folder::open(&path, "")?;
        let own_name = path.file_name().unwrap_or_default().to_string_lossy();
        let (jump, wanted) = match (path.parent(), given.find("jump")) {
            (Some(parent), _) if given.find("users.t").or(given.find(FILE_NAME)).is_some() => {
                (Folder::open(parent, "")?, Some(wanted.unwrap_or(&own_name)))
            }
            (_, Some(inner)) if inner.path.is_dir() => (Folder::open(&inner.path, "")?, wanted),
            _ => (given, wanted),
        };
        let mut ports = Vec::new();
        for entry in jump.files().filter(|entry| entry.name.parse::<u16>().is_ok() || Some(&*entry.name) == wanted) {
            let port = Folder::open(&entry.path, &entry.label)?;
            let refresh = match port.find(FILE_NAME).map(|file| (refresh::Source::open(&file.path), file)) {
                Some((Err(error), file)) if !is_classic(&port) && wanted.is_none_or(|name| name == entry.name) => {
                    bail!("cannot read {}: {error}", file.path.display())
                }
                opened => opened.and_then(|(refresh, _)| refresh.ok().flatten()),
            };
            if refresh.is_some() || is_classic(&port) {
                ports.push((entry.name, port, refresh));
            }
        }
        let shares_demos = ports.iter().filter(|(_, port, _)| is_classic(port)).count() > 1;
        let names = ports.iter().map(|(name, ..)| name.as_str()).collect::<Vec<_>>().join(", ");
        let shown = jump.path().display();
        let index = match (wanted, ports.len()) {
            (_, 0) => bail!(
                "{} is not a classic or a Refresh jump folder: no port's folder has users.t or Refresh's {FILE_NAME}",
                path.display()
            ),
            (None, 1) => 0,
            (None, _) => bail!("{shown} holds several ports ({names}); choose one with --port"),
            (Some(wanted), _) => ports
                .iter()
                .position(|(name, ..)| name == wanted)
                .with_context(|| format!("{shown} has nothing to import for port {wanted}; it has {names}"))?,
        };
        let (_, port, refresh) = ports.swap_remove(index);
        Ok(Self { jump, port, refresh, shares_demos })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mod_name = if self.refresh.is_some() { "Q2 Jump Refresh" } else { "the classic mod" };
        write!(f, "{}, written by {mod_name}", self.port.path().display())
    }
}

/// The two kinds of file that hold a map's times.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimesFile {
    Numbered,
    Oldest,
}

/// If a file of a classic port holds times: its kind, and its map's name.
pub fn times_file(file: &File) -> Option<(TimesFile, &str)> {
    let numbered = file.stem("t").filter(|stem| !stem.eq_ignore_ascii_case("users"));
    let oldest = file.stem("ini").filter(|stem| !LISTS.iter().any(|list| stem.eq_ignore_ascii_case(list)));
    numbered.map(|map| (TimesFile::Numbered, map)).or(oldest.map(|map| (TimesFile::Oldest, map)))
}

fn is_classic(port: &Folder) -> bool {
    port.find("users.t").is_some() || port.files().any(|file| times_file(&file).is_some())
}
