//! The engine's own Quake 2 folder.
//!
//! Yamagi lets any client download any file in a subfolder of the mod's folder, the ports' databases and tokens
//! included. So the engine gets a folder with links to everything but those.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;
use jump_host::Engine;
use jump_runs::text;

use super::Port;
use super::configs::Configs;
use crate::hosting::host::PUBLIC_FOLDERS;
use crate::hosting::install::{self, file_name};

pub const SETTINGS: &str = "launcher.cfg";
pub const FIRST_MAP: &str = "launcher-map.cfg";

/// Makes the view afresh, and returns the engine's copy in it. `last_words` are commands that follow the configs.
pub fn build(port: &Port, engine: &Engine, map: &str, last_words: &str) -> anyhow::Result<PathBuf> {
    let (root, game) = (port.post.work_dir(), game_dir(port));
    let link_all = || {
        // The view is the engine's home too. Without `.yq2` there, Yamagi 8.70 wants `.local/share` and dies.
        fs::create_dir_all(root.join(".yq2"))?;
        fs::create_dir_all(&game)?;
        for entry in fs::read_dir(&root)?.chain(fs::read_dir(&game)?).flatten() {
            if is_stale(&entry) {
                fs::remove_file(entry.path())?;
            }
        }
        link(&port.host.quake_dir().join("baseq2"), &root.join("baseq2"))?;
        link(&port.post.dir.join("server.cfg"), &game.join("port.cfg"))?;
        link_new_files(port)
    };
    link_all().with_context(|| format!("cannot make the engine's folder {}", root.display()))?;
    let library = game.join(engine.library_name());
    // Windows lets nobody replace a library that is loaded, as an upgrade must.
    if cfg!(windows) {
        install::place(&port.host.library(), &library)?
    } else {
        link(&port.host.library(), &library)?
    }

    // In files, since the engines split arguments at spaces and plus signs.
    let jump = text::from_bytes(port.host.jump.as_os_str().as_encoded_bytes()).replace(std::path::MAIN_SEPARATOR, "/");
    let cvars = [("jump_dir", jump)].into_iter().chain(port.cvars());
    let cvars: String = cvars.map(|(name, value)| format!("set {name} \"{value}\"\n")).collect();
    write(&game.join(SETTINGS), &format!("{cvars}{}{last_words}\n", port.configs.commands))?;
    write(&game.join(FIRST_MAP), &format!("map \"{map}\"\n"))?;
    write_configs(port, &port.configs)?;

    // A copy, since Yamagi also searches the folder that its program is in.
    let copy = root.join(file_name(engine.program()));
    install::place(engine.program(), &copy)?;
    Ok(copy)
}

pub fn write_configs(port: &Port, configs: &Configs) -> anyhow::Result<()> {
    configs.files.iter().try_for_each(|(name, text)| write(&game_dir(port).join(name), text))
}

/// Links the public folders and the top-level files, which no engine offers for download.
pub fn link_new_files(port: &Port) -> io::Result<()> {
    let (game, libraries) = (game_dir(port), install::library_places(&port.host));
    for path in fs::read_dir(&port.host.jump)?.flatten().map(|entry| entry.path()) {
        let name = file_name(&path);
        let is_passing = name.starts_with(['.']) || name.starts_with("launcher") || name.contains(".sqlite3");
        if PUBLIC_FOLDERS.contains(&name.as_str()) || path.is_file() && !is_passing && !libraries.contains(&path) {
            link(&path, &game.join(name))?;
        }
    }
    Ok(())
}

fn game_dir(port: &Port) -> PathBuf {
    port.post.work_dir().join("jump")
}

/// A file that is right already is left alone, so that a server comes back on a full disk too.
fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let bytes = text::to_bytes_lossy(text);
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn link(target: &Path, at: &Path) -> io::Result<()> {
    // A junction leads nowhere once the jump folder has been moved.
    if cfg!(windows) && !at.exists() {
        _ = fs::remove_dir(at);
    }
    if !target.exists() || at.symlink_metadata().is_ok() {
        return Ok(());
    }
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, at);
    // The two kinds of link that Windows allows any user.
    #[cfg(windows)]
    return if target.is_dir() { junction::create(target, at) } else { fs::hard_link(target, at) };
}

/// A link that may lead to what is no longer there, or no longer meant.
fn is_stale(entry: &fs::DirEntry) -> bool {
    let is_linked_file =
        |kind: fs::FileType| kind.is_file() && entry.path().parent().is_some_and(|dir| dir.ends_with("jump"));
    entry.file_type().is_ok_and(|kind| if cfg!(windows) { is_linked_file(kind) } else { kind.is_symlink() })
}
