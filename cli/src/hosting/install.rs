//! Putting what the archive holds where engines look for it.
//!
//! Unpacking overwrites without asking, so an archive keeps the game and its pictures in `bin/`, under names that no
//! other mod has. From there nothing is put over a file that is not q2jump's.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, iter};

use anyhow::{Context, ensure};
use jump_host::Engine;
use jump_mapfile::secrets;
use walkdir::WalkDir;

use super::host::PUBLIC_FOLDERS;
use super::{Folder, Host, say};

/// Every release of the library holds these words.
const OUR_MARK: &[u8] = b"q2jump clock";

/// `jumpctl install`, for those who start the engine themselves.
pub fn run(folder: &Folder) -> anyhow::Result<ExitCode> {
    let host = folder.open()?;
    add_missing_files(&host)?;
    for path in library_places(&host).into_iter().filter(|path| is_another_mods(path)) {
        let numbered = (1..).map(|number| format!("replaced.{number}"));
        let mut names =
            iter::once("replaced".to_owned()).chain(numbered).map(|ending| path.with_added_extension(ending));
        let kept = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        fs::rename(&path, &kept).with_context(|| format!("cannot rename {}", path.display()))?;
        say(format!("Kept the other mod's {} as {}", file_name(&path), file_name(&kept)));
    }
    update_libraries(&host)?;
    say(format!("Installed q2jump in {}", host.jump.display()));
    Ok(ExitCode::SUCCESS)
}

/// The same for the launcher, which loads the game from `bin/` and so leaves another mod's library where it is.
pub fn for_launcher(host: &Host) -> anyhow::Result<()> {
    add_missing_files(host)?;
    if let Err(error) = update_libraries(host) {
        say(format!("Only an engine that you start yourself is affected: {error:#}"));
    }
    let (example, config) = (host.jump.join("server.example.cfg"), host.jump.join("server.cfg"));
    if let Ok(mut example) = fs::File::open(example)
        && let Ok(mut config) = secrets::private_file().write(true).create_new(true).open(config)
    {
        io::copy(&mut example, &mut config).context("cannot write server.cfg")?;
    }
    Ok(())
}

/// Where the engines look for a game.
pub fn library_places(host: &Host) -> [PathBuf; 2] {
    ["q2ded", "q2proded"].map(|name| host.jump.join(Engine::at(name.into()).library_name()))
}

pub fn is_another_mods(library: &Path) -> bool {
    match fs::read(library) {
        Ok(bytes) => memchr::memmem::find(&bytes, OUR_MARK).is_none(),
        Err(error) => error.kind() != ErrorKind::NotFound,
    }
}

fn add_missing_files(host: &Host) -> anyhow::Result<()> {
    let library = host.library();
    ensure!(
        library.is_file(),
        "{} is missing: unpack the q2jump archive in {}.",
        library.display(),
        host.jump.display()
    );
    copy_missing(&host.jump.join("bin/assets"), &host.jump)?;
    // The game may add files to these while it runs, so they must be in the engine's view from the start.
    for name in PUBLIC_FOLDERS.iter().chain(&["ent", "mapsent"]) {
        _ = fs::create_dir(host.jump.join(name));
    }
    Ok(())
}

fn update_libraries(host: &Host) -> anyhow::Result<()> {
    let ours = library_places(host).into_iter().filter(|path| !is_another_mods(path));
    ours.into_iter().try_for_each(|path| place(&host.library(), &path))
}

/// Copies the files under one folder that another lacks.
pub fn copy_missing(from: &Path, into: &Path) -> anyhow::Result<()> {
    for entry in WalkDir::new(from).follow_links(true).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        let target = into.join(entry.path().strip_prefix(from)?);
        if target.symlink_metadata().is_err() {
            place(entry.path(), &target)?;
        }
    }
    Ok(())
}

/// Makes `to` a copy of `from`, by a rename, so that a running server keeps the file that it has open.
pub fn place(from: &Path, to: &Path) -> anyhow::Result<()> {
    if is_same(from, to) {
        return Ok(());
    }
    let draft = to.with_added_extension(format!("{}.tmp", std::process::id()));
    let copied = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(from, &draft));
    let placed = copied.and_then(|_| fs::rename(&draft, to)).inspect_err(|_| drop(fs::remove_file(&draft)));
    placed.with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    let size = |path: &Path| path.metadata().ok().map(|file| file.len());
    size(a) == size(b) && matches!((fs::read(a), fs::read(b)), (Ok(a), Ok(b)) if a == b)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
