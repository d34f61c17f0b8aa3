//! The files of a jump folder that are for its owner alone.
//!
//! Operators of the classic mod serve the whole folder over HTTP, and its peers go on needing `<port>/users.t` and the
//! times. So the folders stay open, and each secret is closed by itself.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// In the jump folder: the settings, the host's other programs, and the classic mod's passwords and addresses.
const SHARED: [&str; 8] =
    ["q2jump.toml", "server.cfg", "service", "verifier", "downloads", "admin.cfg", "admin.log", "jumpbans.ini"];
/// In a port's folder, by how their names begin: a database has companions and copies.
const OF_A_PORT: [&str; 8] =
    ["local_db.", "global_token", "server.cfg", "logs", "spool", "backups", "engine", "debug.log"];
/// Folders of these are not searched for configs, since they are large and hold none.
const ASSETS: [&str; 11] =
    ["ent", "env", "jumpdemo", "maps", "mapsent", "models", "pics", "players", "sound", "sprites", "textures"];
/// Nor are these, which the programs fill.
const STORES: [&str; 4] = ["engine", "library", "service", "verifier"];
const LARGEST_CONFIG: u64 = 1 << 20;

/// For whoever may be serving a jump folder.
pub const ADVICE: &str = "Tokens, databases, logs and passwords in it are closed to other users. A web server that runs as \
    root or as the game's user can still hand them out: give it a user of its own.";

/// Those of [`all`] that other users of the machine can read.
pub fn exposed(jump_dir: &Path, port_dirs: &[PathBuf]) -> Vec<PathBuf> {
    all(jump_dir, port_dirs).into_iter().filter(|path| is_open(path)).collect()
}

/// The secrets of a jump folder and of these ports.
pub fn all(jump_dir: &Path, port_dirs: &[PathBuf]) -> Vec<PathBuf> {
    let of_ports = port_dirs.iter().filter_map(|dir| fs::read_dir(dir).ok()).flatten().flatten();
    let of_ports =
        of_ports.filter(|entry| OF_A_PORT.iter().any(|name| entry.file_name().to_string_lossy().starts_with(name)));
    let at_the_top = fs::read_dir(jump_dir).into_iter().flatten().flatten();
    // An editor's or an operator's copy, such as `admin.cfg.old`, is as secret.
    let is_copy = |name: &str| SHARED.iter().any(|secret| secret.contains('.') && name.starts_with(secret));
    let is_secret = |name: &str| name.contains(".sqlite3") || is_copy(name);
    let at_the_top = at_the_top.filter(|entry| is_secret(&entry.file_name().to_string_lossy()));
    let named =
        SHARED.iter().map(|name| jump_dir.join(name)).chain(of_ports.chain(at_the_top).map(|entry| entry.path()));
    let mut found: Vec<PathBuf> = named.chain(configs_with_passwords(jump_dir)).filter(|path| path.exists()).collect();
    found.sort();
    found.dedup();
    found
}

/// Closes what is [`exposed`], and returns what could not be: another user's files.
pub fn close_all(jump_dir: &Path, port_dirs: &[PathBuf]) -> Vec<PathBuf> {
    exposed(jump_dir, port_dirs).into_iter().filter(|path| close(path).is_err()).collect()
}

/// Options with which a file is made for its owner alone.
pub fn private_file() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Makes a folder for its owner alone, and ordinary ones above it.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn configs_with_passwords(jump_dir: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(jump_dir).min_depth(1).into_iter();
    let entries =
        entries.filter_entry(|entry| !ASSETS.iter().chain(&STORES).any(|name| entry.file_name() == *name)).flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| {
        path.file_name().is_some_and(|name| name.to_string_lossy().to_ascii_lowercase().contains(".cfg"))
            && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_CONFIG)
            && fs::read(path).is_ok_and(|bytes| sets_a_password(&crate::from_saved_file(&bytes)))
    })
}

fn sets_a_password(config: &str) -> bool {
    config.lines().any(|line| line.split("//").next().is_some_and(|line| line.to_lowercase().contains("password")))
}

/// Whether other users have any right to it.
#[cfg(unix)]
pub fn is_open(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0)
}

#[cfg(unix)]
fn close(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    // Root must not be led to another user's file by a link.
    if path.symlink_metadata()?.uid() != path.metadata()?.uid() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    fs::set_permissions(path, fs::Permissions::from_mode(path.metadata()?.permissions().mode() & 0o700))
}

/// On Windows a file takes its rights from its folder.
#[cfg(not(unix))]
pub fn is_open(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
fn close(_: &Path) -> io::Result<()> {
    Ok(())
}
