//! The three log files, written by their own thread and rotated by size.

use std::fmt::{Display, Write as _};
use std::io::Write;
use std::net::IpAddr;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use crossbeam_channel::{Receiver, Sender, TryRecvError};
use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use jump_mapfile::secrets;
use jump_runs::Run;
use log::{Level, LevelFilter, Log, Metadata, Record};

const ROTATE_AT_BYTES: usize = 10 << 20;
const ROTATED_FILES_KEPT: usize = 5;
/// With a stalled disk, lines beyond these are counted and dropped.
const MAX_QUEUED_LINES: usize = 4096;
/// The writer looks this often for completions, which do not wake it: that would be a good part of a finish's cost.
const WRITE_INTERVAL: Duration = Duration::from_millis(250);

/// `log` takes a logger once, and the library may stay mapped between loads, so each load swaps the queue behind it.
static LOGGER: Logger = Logger { queue: RwLock::new(None), dropped: AtomicUsize::new(0) };

/// Adds a line to `activity.txt`: joins, leaves, chat, renames and what admins do.
pub fn log_activity(text: impl Display) {
    let text = text.to_string();
    LOGGER.send(File::Activity, || vec![text]);
}

/// Adds a run to `completions.txt`.
pub fn log_completion(run: &Run, address: Option<IpAddr>) {
    let Run { player, time, unranked, team, .. } = *run;
    let map = run.map.clone();
    LOGGER.send(File::Completions, move || {
        vec![
            player.to_text(),
            address.map(|address| address.to_string()).unwrap_or_default(),
            map.to_string(),
            time.to_string(),
            unranked.map_or("ranked", |reason| reason.as_str()).to_owned(),
            team.to_string(),
        ]
    });
}

/// The writer. Dropping it writes what is queued and ends the thread.
pub(crate) struct Logs(Option<JoinHandle<()>>);

impl Logs {
    pub(crate) fn start(folder: &Path) -> Self {
        let (queue, lines) = crossbeam_channel::bounded(MAX_QUEUED_LINES);
        let folder = folder.to_owned();
        let writer = jump_ffi::spawn_worker("jump-log", move || write_lines(&folder, &lines));
        let writer = writer.ok();
        LOGGER.set_queue(writer.as_ref().map(|writer| (queue, writer.thread().clone())));
        // An earlier load has set it already, if this fails.
        let _ = log::set_logger(&LOGGER);
        log::set_max_level(LevelFilter::Debug);
        Self(writer)
    }
}

impl Drop for Logs {
    fn drop(&mut self) {
        LOGGER.set_queue(None);
        if let Some(writer) = self.0.take() {
            writer.thread().unpark();
            // If it panicked, there is nowhere left to say so.
            let _ = writer.join();
        }
    }
}

#[derive(Clone, Copy)]
enum File {
    Server,
    Activity,
    Completions,
}

struct Entry {
    file: File,
    date: SystemTime,
    /// The writer runs this, to spare the game thread the formatting.
    fields: Box<dyn FnOnce() -> Vec<String> + Send>,
}

struct Logger {
    /// Written only at load and unload, so readers never wait.
    queue: RwLock<Option<(Sender<Entry>, Thread)>>,
    dropped: AtomicUsize,
}

impl Logger {
    fn set_queue(&self, queue: Option<(Sender<Entry>, Thread)>) {
        *self.queue.write().unwrap_or_else(PoisonError::into_inner) = queue;
    }

    fn send(&self, file: File, fields: impl FnOnce() -> Vec<String> + Send + 'static) {
        let entry = Entry { file, date: SystemTime::now(), fields: Box::new(fields) };
        let queue = self.queue.read().unwrap_or_else(PoisonError::into_inner);
        let Some((queue, writer)) = &*queue else { return };
        if queue.try_send(entry).is_err() {
            self.dropped.fetch_add(1, Ordering::Relaxed);
        } else if !matches!(file, File::Completions) {
            writer.unpark();
        }
    }
}

impl Log for Logger {
    /// Other crates' debug lines can hold request headers, and so the uplink's token.
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= Level::Warn || ["q2jump", "jump_"].iter().any(|ours| metadata.target().starts_with(ours))
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let text = format!("{}: {}", record.level(), record.args());
            self.send(File::Server, || vec![text]);
        }
    }

    fn flush(&self) {}
}

fn write_lines(folder: &Path, entries: &Receiver<Entry>) {
    let mut files: [Option<FileRotate<AppendCount>>; 3] = [None, None, None];
    while let Some(entry) = next_entry(entries) {
        for (file, name) in files.iter_mut().zip(["server.txt", "activity.txt", "completions.txt"]) {
            if file.is_none() {
                *file = open(&folder.join(name));
            }
        }
        let (file, line) = (&mut files[entry.file as usize], format_line(entry));
        // A file that fails is opened afresh for the next line.
        file.take_if(|file| file.write_all(line.as_bytes()).is_err());
        if entries.is_empty() && LOGGER.dropped.load(Ordering::Relaxed) > 0 {
            log::warn!("{} log lines were dropped: the disk was too slow", LOGGER.dropped.swap(0, Ordering::Relaxed));
        }
    }
}

fn next_entry(entries: &Receiver<Entry>) -> Option<Entry> {
    loop {
        match entries.try_recv() {
            Err(TryRecvError::Empty) => thread::park_timeout(WRITE_INTERVAL),
            next => return next.ok(),
        }
    }
}

fn open(path: &Path) -> Option<FileRotate<AppendCount>> {
    // `FileRotate` panics on a folder that it cannot make, and says nothing of a file that it cannot open.
    secrets::create_private_folder(path.parent()?).ok()?;
    secrets::private_file().append(true).create(true).open(path).ok()?;
    let limit = ContentLimit::BytesSurpassed(ROTATE_AT_BYTES);
    Some(FileRotate::new(path, AppendCount::new(ROTATED_FILES_KEPT), limit, Compression::None, None))
}

/// Players' text can neither start a line or a field nor reach a terminal as a control code.
fn format_line(entry: Entry) -> String {
    let mut line = DateTime::<Utc>::from(entry.date).format("%Y-%m-%d %H:%M:%S").to_string();
    for field in (entry.fields)() {
        line.push('\t');
        for character in field.chars() {
            if matches!(character, '\0'..='\x1f' | '\x7f'..='\u{ff}') {
                let _ = write!(line, "\\x{:02x}", u32::from(character));
            } else {
                line.push(character);
            }
        }
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(file: File, fields: &[&str]) -> Entry {
        let fields: Vec<String> = fields.iter().map(ToString::to_string).collect();
        Entry { file, date: SystemTime::UNIX_EPOCH, fields: Box::new(|| fields) }
    }

    #[test]
    fn a_name_cannot_forge_a_field_or_a_line() {
        let line = format_line(entry(File::Completions, &["a\tb\n\x1b\u{e1}", "hard"]));
        assert_eq!(line, "1970-01-01 00:00:00\ta\\x09b\\x0a\\x1b\\xe1\thard\n");
    }

    #[test]
    fn a_full_log_is_rotated_and_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("activity.txt"), vec![b'.'; ROTATE_AT_BYTES + 1]).unwrap();
        let (queue, entries) = crossbeam_channel::unbounded();
        queue.send(entry(File::Activity, &["Ann joined"])).unwrap();
        drop(queue);
        write_lines(folder.path(), &entries);
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(read("activity.txt"), "1970-01-01 00:00:00\tAnn joined\n");
        assert_eq!(read("activity.txt.1").len(), ROTATE_AT_BYTES + 1);
    }
}
