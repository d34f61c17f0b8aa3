//! Fetching the map library's files.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jump_runs::Digest;
use jump_runs::api::LibraryFile;
use ureq::http::header;

use crate::{Client, Failure, retry_after};

/// One request's worth. It must arrive within the time for an answer, even on a slow line.
const PIECE: u64 = 2 << 20;
/// A busy service is asked again after a pause, this many times. The pause is short, as an abort must wait for it.
const BUSY_TRIES: u32 = 20;
const BUSY_PAUSE: Duration = Duration::from_millis(200);

/// Why a file was not fetched.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Service(#[from] Failure),
    #[error("cannot write {}: {source}", path.display())]
    Disk { path: PathBuf, source: io::Error },
}

impl Client {
    /// Gives a file the name `target` once it is whole, checked and on the disk. A later call goes on where a broken
    /// one stopped. Only one process at a time may fetch to a target.
    pub fn fetch_file(&self, file: &LibraryFile, target: &Path) -> Result<(), FetchError> {
        let part = target.with_extension("part");
        let disk = |source| FetchError::Disk { path: part.clone(), source };
        let mut draft = OpenOptions::new().read(true).append(true).create(true).open(&part).map_err(disk)?;
        let mut length = draft.metadata().map_err(disk)?.len();
        let is_resumed = length > 0;
        while length < file.size {
            let piece = self.piece(file, length)?;
            draft.write_all(&piece).map_err(disk)?;
            length += piece.len() as u64;
        }
        if hash(&mut draft).map_err(disk)? != file.hash {
            drop(draft);
            fs::remove_file(&part).map_err(disk)?;
            return if is_resumed { self.fetch_file(file, target) } else { Err(Failure::Garbled.into()) };
        }
        draft.sync_all().map_err(disk)?;
        drop(draft);
        fs::rename(&part, target).map_err(disk)
    }

    /// At least one byte, from `start` on.
    fn piece(&self, file: &LibraryFile, start: u64) -> Result<Vec<u8>, Failure> {
        let range = format!("bytes={start}-{}", file.size.min(start + PIECE) - 1);
        let ask = || self.agent.get(format!("{}{}", self.url, file.address())).header(header::RANGE, &range).call();
        let mut answer = ask()?;
        for _ in 0..BUSY_TRIES {
            if answer.status() == 429 {
                std::thread::sleep(BUSY_PAUSE);
                answer = ask()?;
            }
        }
        let skipped = match answer.status().as_u16() {
            206 => 0,
            // A proxy may ignore the range.
            200 => start as usize,
            status => {
                return Err(Failure::Refused { status, problem: None, retry_after: retry_after(answer.headers()) });
            }
        };
        let mut bytes = answer.body_mut().with_config().limit(file.size + 1).read_to_vec()?;
        bytes.drain(..skipped.min(bytes.len()));
        if bytes.is_empty() { Err(Failure::Garbled) } else { Ok(bytes) }
    }
}

fn hash(file: &mut File) -> io::Result<Digest> {
    file.rewind()?;
    Ok(blake3::Hasher::new().update_reader(file)?.finalize().into())
}
