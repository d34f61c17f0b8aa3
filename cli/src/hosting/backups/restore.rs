//! Restoring a whole host.

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use chrono::Utc;
use jump_mapfile::secrets;
use jump_sql::FolderLock;

use super::manifest::{self, Entry, Manifest};
use super::{NAME_FORMAT, all_in, last_whole, postgres, taking};
use crate::hosting::host::installed_in;
use crate::hosting::settings::Settings;
use crate::hosting::{Folder, Host, install, say, user};

/// What an archive brings. A jump folder that has it keeps its own, which may be newer.
const OF_THE_ARCHIVE: [&str; 4] = ["bin", "manual", "server.example.cfg", "q2jump@.service"];

/// Takes one backup, or a folder of them for its newest. Nothing changes unless all of it is sound.
pub fn run(backup: &Path, folder: &Folder) -> anyhow::Result<ExitCode> {
    let all = all_in(backup);
    let hosts = BTreeSet::from_iter(all.iter().filter_map(|(_, one)| Some(Manifest::read(one).ok()?.jump_dir)));
    ensure!(hosts.len() < 2, "{} has the backups of several hosts, {hosts:?}: name one backup", backup.display());
    let backup = match all.last() {
        Some((_, newest)) => path::absolute(newest)?,
        None if backup.join(manifest::FILE).exists() => path::absolute(backup)?,
        None => bail!("{} holds no backup of a host, or only its owner can read it", backup.display()),
    };
    let manifest = Manifest::read(&backup)?;
    if let Some(bad) =
        manifest.files.iter().chain(&manifest.dump).find(|file| !file.matches(&backup.join(&file.stored)))
    {
        bail!(
            "{} is damaged or missing, so nothing was restored: name an earlier backup",
            backup.join(&bad.stored).display()
        );
    }
    let is_in_a_backup = |jump: &PathBuf| jump.with_file_name(manifest::FILE).exists();
    let jump = match (&folder.dir, installed_in().filter(|jump| !is_in_a_backup(jump))) {
        (None, None) => manifest.jump_dir.clone(),
        _ => folder.jump_dir()?,
    };
    let empty = Host { jump: jump.clone(), settings: Settings::default() };
    let programs = empty.programs_with_folders();
    if let Some(running) = programs.iter().find(|program| empty.post(**program).is_running()) {
        bail!("{} is running in {}: \"jumpctl stop\" stops it.", running.title(), jump.display());
    }
    let locks = empty.port_dirs().iter().map(|dir| FolderLock::acquire(dir)).collect::<Result<Vec<_>, _>>()?;

    let is_new = !jump.exists();
    user::create_for(&manifest.user, &jump, &[])?;
    let has_programs = empty.library().is_file();
    let is_kept = |file: &Entry| has_programs && OF_THE_ARCHIVE.iter().any(|name| file.path.starts_with(name));
    let aside =
        jump.with_file_name(format!("{}-replaced-{}", install::file_name(&jump), Utc::now().format(NAME_FORMAT)));
    let mut users_own: Vec<PathBuf> = is_new.then(|| jump.clone()).into_iter().collect();
    for file in &manifest.files {
        let target = jump.join(&file.path);
        if !(is_kept(file) && target.exists()) {
            if !file.stored.starts_with("jump") {
                users_own.extend(
                    target.ancestors().take_while(|path| !path.exists()).last().or(Some(&target)).map(Path::to_owned),
                );
            }
            put_back(file, &backup, &target, &aside).with_context(|| format!("cannot restore {}", target.display()))?;
        }
    }
    drop(locks);

    let host = Host::open(jump.clone())?;
    user::create_for(&user::name(&jump), &jump, &users_own)?;
    user::hand_over(&host, &[])?;
    user::close_secrets(&host);
    say(format!("Restored {} files of {} into {}.", manifest.files.len(), backup.display(), jump.display()));
    if aside.exists() {
        say(format!("The files that they replace are in {}.", aside.display()));
    }
    if let (Some(dump), Some(url)) = (&manifest.dump, taking::postgres_url(&host)) {
        let restored = postgres::restore(&url, &backup.join(&dump.stored));
        restored.context("the PostgreSQL database is left as it is; to restore it too, empty it and run this again")?;
    }
    say(format!("\"{} start\" starts it.", jump.join("bin").join("jumpctl").display()));
    ensure!(
        manifest.is_whole(),
        "That backup lacks {}\n{}",
        manifest.problems.join("\nIt also lacks "),
        backup.parent().and_then(|folder| last_whole(folder, &manifest.jump_dir)).map_or(
            "No backup beside it is whole.".to_owned(),
            |whole| format!("The last whole one is {}", whole.display())
        )
    );
    Ok(ExitCode::SUCCESS)
}

/// Whatever is in its place goes aside, and a database's log with it.
fn put_back(file: &Entry, backup: &Path, target: &Path, aside: &Path) -> anyhow::Result<()> {
    let with_ending = |path: &Path, ending: &str| PathBuf::from(format!("{}{ending}", path.display()));
    if file.matches(target) && !with_ending(target, "-wal").exists() {
        return Ok(());
    }
    for ending in ["", "-wal", "-shm"] {
        let (old, kept) = (with_ending(target, ending), with_ending(&aside.join(&file.stored), ending));
        if old.exists() {
            secrets::create_private_folder(aside)?;
            install::place(&old, &kept)?;
            fs::remove_file(old)?;
        }
    }
    install::place(&backup.join(&file.stored), target)
}
