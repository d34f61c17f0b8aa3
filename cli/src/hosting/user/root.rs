//! What root does before it becomes the server's user.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use jump_mapfile::secrets;
use rustix::process::{Gid, Uid, geteuid, umask};
use walkdir::WalkDir;

use crate::hosting::host::PUBLIC_FOLDERS;
use crate::hosting::{Host, Program, install, settings};

const NOBODY: u32 = 65534;
/// The group may add files, and the sticky bit keeps it from replacing root's, such as this program.
const OPEN_TO_GROUP: u32 = 0o1020;

#[derive(Clone, Copy)]
struct User {
    id: u32,
    group: u32,
}

impl User {
    fn of(jump: &Path) -> Self {
        let owner = jump.metadata().map(|folder| folder.uid()).ok().filter(|owner| *owner != 0);
        Self::with_id(if is_root() { owner.unwrap_or(NOBODY) } else { geteuid().as_raw() })
    }

    fn with_id(id: u32) -> Self {
        Self { id, group: look_up("-g", &id.to_string()).and_then(|group| group.parse().ok()).unwrap_or(NOBODY) }
    }

    fn can_run(self, path: &Path) -> bool {
        Command::new("test")
            .arg("-x")
            .arg(path)
            .uid(self.id)
            .gid(self.group)
            .status()
            .is_ok_and(|status| status.success())
    }

    /// Takes what is root's in and under a path, and follows no link.
    fn take(self, path: &Path) -> anyhow::Result<()> {
        let entries = WalkDir::new(path).follow_root_links(false).into_iter().flatten();
        // A hard link shares its owner with a file that may be anywhere.
        let is_roots = |file: fs::Metadata| file.uid() == 0 && (file.is_dir() || file.nlink() == 1);
        for entry in entries.filter(|entry| entry.metadata().is_ok_and(is_roots)) {
            lchown(entry.path(), Some(self.id), Some(self.group))
                .with_context(|| format!("cannot give {} to the server's user", entry.path().display()))?;
        }
        Ok(())
    }
}

fn is_root() -> bool {
    geteuid().is_root()
}

/// Whether this is root, in a folder of its own.
pub fn owns(jump: &Path) -> bool {
    umask(0o022.into());
    is_root() && jump.metadata().is_ok_and(|folder| folder.uid() == 0)
}

/// The name of the server's user.
pub fn name(jump: &Path) -> String {
    let id = User::of(jump).id.to_string();
    look_up("-nu", &id).unwrap_or(id)
}

/// Becomes the server's user for good. Call it before any thread is started, since it changes only this one.
pub fn step_down(host: &Host) -> anyhow::Result<()> {
    if !is_root() {
        return Ok(());
    }
    let user = User::of(&host.jump);
    ensure!(
        user.can_run(&host.jump),
        "The server runs as the user {}, who cannot reach {}: use a folder such as /srv/quake2.",
        name(&host.jump),
        host.jump.display()
    );
    std::env::set_current_dir("/")?;
    let (id, group) = (Uid::from_raw(user.id), Gid::from_raw(user.group));
    rustix::thread::set_thread_groups(&[])?;
    rustix::thread::set_thread_res_gid(group, group, group)?;
    Ok(rustix::thread::set_thread_res_uid(id, id, id)?)
}

/// Gives the server's user what the host's programs and these others write to, and the secrets that they read.
pub fn hand_over(host: &Host, programs: &[Program]) -> anyhow::Result<()> {
    if !is_root() {
        return Ok(());
    }
    let user = User::of(&host.jump);
    // Never the folder that the settings name, since the server's user can change those.
    let backups = host.default_backups_dir();
    if host.settings.backups.folder.is_none() {
        _ = secrets::create_private_folder(&backups);
    }
    // A port that has none of q2jump's files may be one on which the classic mod still runs.
    let with_times =
        host.programs_with_folders().into_iter().filter(|one| host.dir_of(*one).join(jump_sql::FILE_NAME).exists());
    let programs = [programs, &host.known_programs(), &with_times.collect::<Vec<_>>()].concat();
    let names = ["ent", "mapsent", "library", "jump_mod.cfg", "server.cfg", settings::FILE];
    let named =
        names.iter().map(|name| host.jump.join(name)).chain(programs.iter().map(|program| host.dir_of(*program)));
    for path in named.chain(secrets::all(&host.jump, &[])).chain([backups]) {
        user.take(&path)?;
    }
    let public = PUBLIC_FOLDERS.iter().flat_map(|name| WalkDir::new(host.jump.join(name)).follow_root_links(false));
    let public = public.flatten().filter(|entry| entry.file_type().is_dir()).map(walkdir::DirEntry::into_path);
    for folder in public.chain([host.jump.clone()]) {
        if let Some(own) = folder.metadata().ok().filter(|folder| folder.uid() == 0) {
            std::os::unix::fs::chown(&folder, None, Some(user.group))?;
            fs::set_permissions(&folder, Permissions::from_mode(own.mode() | OPEN_TO_GROUP))?;
        }
    }
    Ok(())
}

/// Makes a folder if it is missing, and gives it and these other paths to a user, or to `nobody` if there is none such.
pub fn create_for(user: &str, folder: &Path, others: &[PathBuf]) -> anyhow::Result<()> {
    let is_new = !folder.exists();
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    if is_root() {
        let user = User::with_id(look_up("-u", user).and_then(|id| id.parse().ok()).unwrap_or(NOBODY));
        others.iter().map(PathBuf::as_path).chain(is_new.then_some(folder)).try_for_each(|path| user.take(path))?;
    }
    Ok(())
}

/// The engine, or a copy in `bin/` if the server's user cannot reach it.
pub fn keep_within_reach(host: &Host, engine: PathBuf) -> anyhow::Result<PathBuf> {
    if !is_root() || User::of(&host.jump).can_run(&engine) {
        return Ok(engine);
    }
    let copy = host.jump.join("bin").join(install::file_name(&engine));
    install::place(&engine, &copy)?;
    fs::set_permissions(&copy, Permissions::from_mode(0o755))?;
    Ok(copy)
}

fn look_up(what: &str, user: &str) -> Option<String> {
    let output = Command::new("id").args([what, "--", user]).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
