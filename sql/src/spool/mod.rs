//! Runs that the database has not taken yet, a file each, read back at the next start.
//!
//! A file is one line of JSON, followed by the encoded replay if there is one.

mod format;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jump_runs::Digest;

use crate::finish::SaveRun;
use crate::private;

const EXTENSION: &str = "run";

pub(crate) struct Spool {
    own: PathBuf,
    /// For when the port's folder is full or read-only.
    fallback: Option<PathBuf>,
}

impl Spool {
    pub fn new(port_dir: &Path, fallback: Option<&Path>) -> Self {
        let port = Digest::of(port_dir.as_os_str().as_encoded_bytes());
        Self { own: port_dir.join("spool"), fallback: fallback.map(|dir| dir.join(format!("q2jump-spool-{port}"))) }
    }

    pub fn keep(&self, run: &SaveRun) -> io::Result<()> {
        private::create_folder(&self.own).and_then(|()| write(&self.own, run)).or_else(|error| {
            let Some(fallback) = &self.fallback else { return Err(error) };
            create_private(fallback)?;
            write(fallback, run)?;
            log::warn!("{}: {error}; run {} waits in {}", self.own.display(), run.run.id, fallback.display());
            Ok(())
        })
    }

    /// The last resort is a log line that, saved as a file in the spool, brings the time back.
    pub fn keep_or_log(&self, run: &SaveRun) {
        if let Err(error) = self.keep(run) {
            // JSON's own escapes, since the log would spell other characters in a way that JSON cannot read.
            let escaped =
                |c: char| if (' '..='~').contains(&c) { c.to_string() } else { format!("\\u{:04x}", u32::from(c)) };
            let line: String = format::write(run).chars().map(escaped).collect();
            log::error!("cannot write to {}: {error}; save this there as lost.run: {line}", self.own.display());
        }
    }

    pub fn remove(&self, run: &SaveRun) {
        for dir in self.dirs() {
            // A file that stays behind is harmless: saving a run twice changes nothing.
            let _ = fs::remove_file(file_name(dir, run));
        }
        if let Some(fallback) = &self.fallback {
            let _ = fs::remove_dir(fallback);
        }
    }

    /// Every readable run, oldest first. A damaged file is named in the log and left where it is.
    pub fn load(&self) -> Vec<SaveRun> {
        let files = self.dirs().filter_map(|dir| fs::read_dir(dir).ok()).flatten().flatten().map(|entry| entry.path());
        let mut runs = Vec::new();
        for path in
            files.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION)).collect::<Vec<_>>()
        {
            match read(&path) {
                Ok(run) => {
                    // A file saved by hand gets the name under which it will be removed.
                    let _ = fs::rename(&path, file_name(path.parent().unwrap_or(&self.own), &run));
                    runs.push(run);
                }
                Err(error) => log::error!("{} is not a spooled run, and is left alone: {error}", path.display()),
            }
        }
        runs.sort_by_key(|spooled| spooled.run.date);
        runs
    }

    fn dirs(&self) -> impl Iterator<Item = &Path> {
        [self.own.as_path()].into_iter().chain(self.fallback.as_deref().filter(|dir| is_private(dir)))
    }
}

fn write(dir: &Path, run: &SaveRun) -> io::Result<()> {
    let path = file_name(dir, run);
    let partial = path.with_extension("partial");
    let written = File::create(&partial).and_then(|mut file| {
        file.write_all((format::write(run) + "\n").as_bytes())?;
        file.write_all(run.replay.as_deref().unwrap_or_default())?;
        file.sync_all()
    });
    if written.is_err() {
        let _ = fs::remove_file(&partial);
    }
    written.and_then(|()| fs::rename(&partial, &path))?;
    // Windows cannot open a folder, and does not need to.
    let _ = File::open(dir).and_then(|dir| dir.sync_all());
    Ok(())
}

fn read(path: &Path) -> io::Result<SaveRun> {
    let bytes = jump_runs::text::decode_file(&fs::read(path)?);
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let run = format::read(parts.next().unwrap_or_default()).map_err(io::Error::other)?;
    let replay = parts.next().filter(|replay| !replay.trim_ascii().is_empty());
    Ok(SaveRun { replay: replay.map(Into::into), ..run })
}

fn file_name(dir: &Path, run: &SaveRun) -> PathBuf {
    dir.join(format!("{}.{EXTENSION}", run.run.id))
}

/// The fallback lies in a shared folder, where another user must not be able to plant a run.
fn create_private(dir: &Path) -> io::Result<()> {
    private::create_folder(dir)?;
    if is_private(dir) { Ok(()) } else { Err(io::Error::other(format!("{} is another user's", dir.display()))) }
}

#[cfg(unix)]
fn is_private(dir: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::geteuid().as_raw();
    dir.symlink_metadata().is_ok_and(|dir| dir.is_dir() && dir.uid() == user && dir.mode() & 0o077 == 0)
}

/// Windows gives each user a temporary folder of their own.
#[cfg(not(unix))]
fn is_private(dir: &Path) -> bool {
    dir.is_dir()
}
