//! Taking a backup.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use chrono::{Local, Utc};
use jump_mapfile::secrets;
use walkdir::WalkDir;

use super::manifest::{self, Entry, Manifest, hash};
use super::{NAME_FORMAT, all_in, postgres, retention};
use crate::hosting::install::file_name;
use crate::hosting::port::Port;
use crate::hosting::settings::PortSettings;
use crate::hosting::{Host, Program, VERSION, user};

const LOCK: &str = "lock";
/// Where a backup grows until it is whole.
const UNFINISHED: &str = "unfinished";
/// In a program's folder. Logs hold players' addresses, and the rest is made again or is a backup itself.
const OF_NO_VALUE: [&str; 8] =
    ["engine", "logs", "debug.log", "backups", "console", "stop", "launcher.json", "launcher.down"];
const KEPT_FREE: u64 = 256 << 20;
const PASSING_ENDINGS: [&str; 6] = [".lock", ".tmp", ".partial", "-wal", "-shm", "-journal"];

/// Waits until no other backup of this host is being taken.
pub fn lock(host: &Host) -> anyhow::Result<File> {
    let folder = host.backups_dir();
    let lock = secrets::create_private_folder(&folder).and_then(|()| File::create(folder.join(LOCK)));
    let lock = lock.and_then(|lock| lock.lock().map(|()| lock));
    lock.with_context(|| {
        format!(
            "cannot write to {}; give it to the server's user, or name another folder in q2jump.toml",
            folder.display()
        )
    })
}

pub fn is_under_way(host: &Host) -> bool {
    File::open(host.backups_dir().join(LOCK)).is_ok_and(|lock| lock.try_lock_shared().is_err())
}

/// Returns the new backup's folder. One that lacks anything is kept all the same, and is an error.
pub fn take(host: &Host) -> anyhow::Result<PathBuf> {
    let folder = host.backups_dir();
    let unfinished = folder.join(UNFINISHED);
    _ = fs::remove_dir_all(&unfinished);
    secrets::create_private_folder(&unfinished).with_context(|| format!("cannot make {}", unfinished.display()))?;
    let written = write(host, &unfinished).inspect_err(|_| _ = fs::remove_dir_all(&unfinished));
    let problems = written.with_context(|| format!("cannot back up to {}", folder.display()))?;
    let backup = folder.join(Utc::now().format(NAME_FORMAT).to_string());
    fs::rename(&unfinished, &backup)?;
    ensure!(problems.is_empty(), "{} is not whole:\n  {}", backup.display(), problems.join("\n  "));
    Ok(backup)
}

struct Copier<'a> {
    host: &'a Host,
    into: &'a Path,
    /// The files of the last backup and of this one, by their hashes. A library has the maps over again.
    known: HashMap<String, PathBuf>,
}

fn write(host: &Host, into: &Path) -> anyhow::Result<Vec<String>> {
    let last = all_in(&host.backups_dir()).pop().and_then(|(_, last)| Some((Manifest::read(&last).ok()?, last)));
    let earlier =
        last.iter().flat_map(|(old, last)| old.files.iter().map(|file| (file.hash.clone(), last.join(&file.stored))));
    let mut copier = Copier { host, into, known: earlier.collect() };
    let (mut files, mut dump, mut problems) = (Vec::new(), None, Vec::new());
    let mut add = |paths: Vec<PathBuf>, problems: &mut Vec<String>| {
        for path in paths {
            match copier.copy(&path) {
                Ok(entry) => files.push(entry),
                Err(error) if is_full(&error) => return Err(error),
                // A running server has removed it.
                Err(_) if !path.exists() => {}
                Err(error) => problems.push(format!("{}: {error:#}", path.display())),
            }
        }
        Ok(())
    };
    // A run moves from the spool into a database, and a map's files are written before the database names them.
    let stage = |path: &Path| {
        if path.parent().is_some_and(|dir| dir.ends_with("spool")) { 0 } else { 2 - u8::from(is_database(host, path)) }
    };
    let mut first: Vec<PathBuf> = sources(host, &mut Vec::new()).into_iter().filter(|path| stage(path) < 2).collect();
    first.sort_by_key(|path| stage(path));
    add(first, &mut problems)?;
    if let Some(url) = postgres_url(host) {
        let stored = PathBuf::from("service.dump");
        match postgres::dump(&url, &into.join(&stored)) {
            Ok(()) => dump = Some(Entry { path: PathBuf::new(), hash: hash(&into.join(&stored))?, stored }),
            Err(error) => problems.push(format!("the service's database: {error:#}")),
        }
    }
    add(sources(host, &mut problems).into_iter().filter(|path| stage(path) == 2).collect(), &mut problems)?;

    let (version, user) = (VERSION.to_owned(), user::name(&host.jump));
    let manifest =
        Manifest { format: manifest::FORMAT, version, jump_dir: host.jump.clone(), user, files, dump, problems };
    let mut file = File::create(into.join(manifest::FILE))?;
    file.write_all(&serde_json::to_vec_pretty(&manifest)?)?;
    #[cfg(target_os = "linux")]
    rustix::fs::syncfs(&file)?;
    file.sync_all()?;
    Ok(manifest.problems)
}

pub fn postgres_url(host: &Host) -> Option<String> {
    host.settings.service.as_ref()?.database.clone().filter(|database| database.contains("://"))
}

/// The files of the jump folder, and those that its settings keep elsewhere.
fn sources(host: &Host, problems: &mut Vec<String>) -> BTreeSet<PathBuf> {
    let mut roots = vec![host.jump.clone()];
    roots.extend(
        host.service_database().filter(|_| postgres_url(host).is_none()).into_iter().chain(host.service_files()),
    );
    for program in host.programs_with_folders() {
        if let Program::Port(number) = program {
            let port = Port::new(host, number, &PortSettings::default());
            let (folder, file) = port.map_list_location();
            roots.push(folder.join(file));
            roots.extend(port.configs.cvar("jump_dir").map(PathBuf::from).filter(|dir| dir.is_absolute()));
        }
    }
    let mut left_out = Vec::from_iter(host.settings.backups.leave_out.iter().map(|path| host.jump.join(path)));
    left_out.extend(host.service_files().map(|library| library.join("cache")).into_iter().chain([host.backups_dir()]));
    let is_wanted = |entry: &walkdir::DirEntry| {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
        let is_of_a_program =
            entry.depth() == 2 && path.parent().is_some_and(|dir| file_name(dir).parse::<Program>().is_ok());
        let is_passing = name.starts_with(".tmp") || PASSING_ENDINGS.iter().any(|ending| name.ends_with(ending));
        !(is_passing || is_of_a_program && OF_NO_VALUE.contains(&&*name) || left_out.iter().any(|out| out == path))
    };
    let mut found = BTreeSet::new();
    for entry in roots.iter().flat_map(|root| WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_wanted))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => _ = found.insert(entry.into_path()),
            Err(error) if error.io_error().is_some_and(|error| error.kind() != ErrorKind::NotFound) => {
                problems.push(error.to_string())
            }
            _ => {}
        }
    }
    found
}

/// One that a program may be writing. Those that were set aside are plain files, and may be damaged.
fn is_database(host: &Host, path: &Path) -> bool {
    [jump_sql::FILE_NAME, "shared_db.sqlite3", "global.sqlite3"].iter().any(|name| path.ends_with(name))
        || host.service_database().is_some_and(|database| database == path)
}

fn is_full(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::StorageFull)
}

impl Copier<'_> {
    fn copy(&mut self, source: &Path) -> anyhow::Result<Entry> {
        let (path, stored) = match (source.strip_prefix(&self.host.jump), source.strip_prefix(self.host.quake_dir())) {
            (Ok(inside), _) if !inside.starts_with("..") => (inside.to_owned(), Path::new("jump").join(inside)),
            (_, beside) => {
                let names = source.components().filter(|part| matches!(part, Component::Normal(_)));
                let path = beside.map_or(source.to_owned(), |beside| Path::new("..").join(beside));
                (path, Path::new("elsewhere").join(names.collect::<PathBuf>()))
            }
        };
        let copy = self.into.join(&stored);
        fs::create_dir_all(copy.parent().unwrap_or(self.into))?;
        if is_database(self.host, source) {
            self.ensure_room(source)?;
            jump_sql::maintenance::copy_checked(source, &copy)?;
            return Ok(Entry { path, stored, hash: hash(&copy)? });
        }
        let mut entry = Entry { path, stored, hash: hash(source)? };
        let is_twin = |twin: &&PathBuf| permissions(twin) == permissions(source) && entry.matches(twin);
        if self.known.get(&entry.hash).filter(is_twin).is_none_or(|twin| fs::hard_link(twin, &copy).is_err()) {
            self.ensure_room(source)?;
            fs::copy(source, &copy)?;
            // The file may have changed meanwhile, but the copy must be what it was before or after.
            if !entry.matches(&copy) {
                entry.hash = hash(source)?;
                ensure!(entry.matches(&copy), "its copy differs from it");
            }
        }
        self.known.insert(entry.hash.clone(), copy);
        Ok(entry)
    }

    /// A backup that fills the disk would keep the servers from saving.
    fn ensure_room(&self, source: &Path) -> io::Result<()> {
        if fs4::available_space(self.into)? < source.metadata()?.len() + KEPT_FREE {
            let reason = "it would leave less than 256 MiB free: make room, or add to leave_out in q2jump.toml";
            return Err(io::Error::new(ErrorKind::StorageFull, reason));
        }
        Ok(())
    }
}

fn permissions(path: &Path) -> Option<fs::Permissions> {
    path.metadata().ok().map(|file| file.permissions())
}

/// Removes the backups that the settings do not keep, but never the last whole one.
pub fn thin_out(host: &Host) {
    let mut all = super::of_host(host);
    all.reverse();
    let last_whole = super::last_whole(&host.backups_dir(), &host.jump);
    let times: Vec<_> = all.iter().map(|(time, _)| time.with_timezone(&Local).naive_local()).collect();
    let rules = &host.settings.backups;
    let kept = retention::kept(&times, rules.keep_days.get().into(), rules.keep_weeks.into());
    for ((_, backup), _) in
        all.iter().zip(kept).filter(|((_, backup), is_kept)| !is_kept && Some(backup) != last_whole.as_ref())
    {
        _ = fs::remove_dir_all(backup);
    }
}
