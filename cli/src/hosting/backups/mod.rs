//! Backups of a whole host.
//!
//! A backup is a folder named for its time. It has a copy of the jump folder, with databases copied by their own engines,
//! and a manifest with every file's hash. A file that this backup or the last has already is a hard link to that.

mod manifest;
mod postgres;
mod restore;
mod retention;
mod taking;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{fs, thread};

use anyhow::Context;
use chrono::{DateTime, Local, NaiveDateTime, TimeDelta, Utc};
pub use manifest::Manifest;
pub use restore::run as restore;
pub use taking::is_under_way;

use super::program::Post;
use super::{Host, Program, VERSION, say, user};

const NAME_FORMAT: &str = "%Y-%m-%dT%H%M%S%.3fZ";
const LOOK_INTERVAL: Duration = Duration::from_secs(60);
const RETRY_INTERVAL: Duration = Duration::from_secs(3600);
const SAME_UPGRADE: TimeDelta = TimeDelta::minutes(10);
pub const UPGRADE_WAITS: &str =
    "The backup before the upgrade failed. Mend that, or go without by setting nightly = false under [backups]";

/// `jumpctl backup`, for a host.
pub fn run(mut host: Host, to: Option<PathBuf>) -> anyhow::Result<ExitCode> {
    match to {
        // A folder that root names may be root's alone.
        Some(folder) => host.settings.backups.folder = Some(std::path::absolute(folder)?),
        None => {
            user::hand_over(&host, &[])?;
            user::step_down(&host)?;
        }
    }
    let _lock = taking::lock(&host)?;
    say(taking::take(&host)?.display());
    Ok(ExitCode::SUCCESS)
}

/// An earlier version cannot open a database that a later one has migrated.
pub fn take_if_upgrading(host: &Host, programs: &[Program]) -> anyhow::Result<()> {
    let is_of_another_version =
        |post: Post| post.was_used() && post.state().is_none_or(|state| state.version != VERSION);
    // Under systemd each program comes here by itself, and one backup serves them all.
    let is_recent = |(time, backup): (DateTime<Utc>, PathBuf)| {
        (Utc::now() - time).abs() < SAME_UPGRADE
            && Manifest::read(&backup).is_ok_and(|last| last.version == VERSION && last.is_whole())
    };
    if host.settings.backups.nightly && programs.iter().map(|program| host.post(*program)).any(is_of_another_version) {
        let is_needed = || !of_host(host).pop().is_some_and(is_recent);
        let taken = taking::lock(host).and_then(|_lock| is_needed().then(|| taking::take(host)).transpose());
        if let Some(backup) = taken.context(UPGRADE_WAITS)? {
            say(format!("Backed up to {} before the upgrade.", backup.display()));
        }
    }
    Ok(())
}

/// Starts a thread that takes a backup whenever one is due. Every supervisor has one, and the first to look does it.
pub fn take_nightly(jump: PathBuf) {
    thread::spawn(move || {
        // On Linux this is the thread's alone.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::setpriority_process(None, 19);
        let mut last_seen = None;
        loop {
            let outcome = Host::open(jump.clone()).and_then(|host| take_if_due(&host, &mut last_seen));
            if let Err(error) = &outcome {
                say(format!("The nightly backup failed: {error:#}"));
            }
            thread::sleep(if outcome.is_ok() { LOOK_INTERVAL } else { RETRY_INTERVAL });
        }
    });
}

/// A manifest is large, so only tonight's are read, and not again for the backup that was `last_seen` to be this host's.
fn take_if_due(host: &Host, last_seen: &mut Option<PathBuf>) -> anyhow::Result<()> {
    let is_tonights = |time: DateTime<Utc>| {
        let time = time.with_timezone(&Local).naive_local();
        retention::is_same_night(time, Local::now().naive_local(), host.settings.backups.hour.0)
    };
    let mut is_due = || {
        let tonights = all_in(&host.backups_dir()).into_iter().filter(|(time, _)| is_tonights(*time));
        let is_own = |backup: &PathBuf| last_seen.as_ref() == Some(backup) || is_of(host, backup);
        *last_seen = tonights.map(|(_, backup)| backup).find(is_own);
        last_seen.is_none()
    };
    if host.settings.backups.nightly && is_due() {
        let _lock = taking::lock(host)?;
        if is_due() {
            // Also after a failure, which a full disk may have caused.
            let taken = taking::take(host);
            taking::thin_out(host);
            say(format!("Backed up to {}", taken?.display()));
        }
    }
    Ok(())
}

/// A host's backups, oldest first. Another host's may share the folder.
pub fn of_host(host: &Host) -> Vec<(DateTime<Utc>, PathBuf)> {
    let mut all = all_in(&host.backups_dir());
    all.retain(|(_, backup)| is_of(host, backup));
    all
}

fn is_of(host: &Host, backup: &Path) -> bool {
    Manifest::read(backup).is_ok_and(|manifest| manifest.jump_dir == host.jump)
}

/// The latest backup in a folder that is of this jump folder and lacks nothing.
fn last_whole(folder: &Path, jump_dir: &Path) -> Option<PathBuf> {
    let mut all = all_in(folder).into_iter().map(|(_, backup)| backup);
    all.rfind(|backup| {
        Manifest::read(backup).is_ok_and(|manifest| manifest.jump_dir == jump_dir && manifest.is_whole())
    })
}

/// The backups in a folder, oldest first.
fn all_in(folder: &Path) -> Vec<(DateTime<Utc>, PathBuf)> {
    let dated = |entry: fs::DirEntry| {
        Some((NaiveDateTime::parse_from_str(entry.file_name().to_str()?, NAME_FORMAT).ok()?.and_utc(), entry.path()))
    };
    let mut all: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(dated).collect();
    all.retain(|(_, backup)| backup.join(manifest::FILE).is_file());
    all.sort();
    all
}
