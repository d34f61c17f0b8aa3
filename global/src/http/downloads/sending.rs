//! Sending a file: ranges, caching, and how many go out at once.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use jump_runs::Digest;
use tokio::sync::mpsc;

use crate::db::lock;
use crate::error::{Error, Result};
use crate::http::limits::Source;

/// A file up to this size is sent from memory, and takes no slot.
const CHUNK: u64 = 256 << 10;
/// A receiver that takes longer for one chunk loses its slot.
const PATIENCE: Duration = Duration::from_secs(60);

/// Something to send.
pub struct Download {
    content: Content,
    size: u64,
    tag: Digest,
    kind: &'static str,
    caching: &'static str,
}

enum Content {
    Memory(Bytes),
    Disk(File),
}

impl Download {
    /// The tag must differ whenever the bytes do. This may block.
    pub fn of_file(mut file: File, tag: Digest) -> io::Result<Self> {
        let size = file.metadata()?.len();
        if size > CHUNK {
            return Ok(Self::new(Content::Disk(file), size, tag));
        }
        let mut bytes = vec![0; size as usize];
        file.read_exact(&mut bytes)?;
        Ok(Self::new(Content::Memory(bytes.into()), size, tag))
    }

    pub fn of_bytes(bytes: impl Into<Bytes>) -> Self {
        let bytes: Bytes = bytes.into();
        let (size, tag) = (bytes.len() as u64, Digest::of(&bytes));
        Self::new(Content::Memory(bytes), size, tag)
    }

    /// A file list, with a game path on each line.
    pub fn list(paths: impl Iterator<Item = impl AsRef<str>>) -> Self {
        Self::of_bytes(paths.map(|path| path.as_ref().to_owned() + "\n").collect::<String>()).of_kind("text/plain")
    }

    pub fn of_kind(self, kind: &'static str) -> Self {
        Self { kind, ..self }
    }

    /// For an address that always has these bytes.
    pub fn lasting(self) -> Self {
        Self { caching: "public, max-age=31536000, immutable", ..self }
    }

    /// For one visitor alone.
    pub fn private(self) -> Self {
        Self { caching: "no-store", ..self }
    }

    pub fn send(self, request: &Parts, transfers: &Transfers, receiver: Source) -> Result<Response> {
        let (tag, size) = (format!("\"{}\"", self.tag), self.size);
        let headers = [
            (header::ETAG, tag.as_str()),
            (header::CACHE_CONTROL, self.caching),
            (header::ACCEPT_RANGES, "bytes"),
            (header::CONTENT_TYPE, self.kind),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        let text = |name| request.headers.get(name).and_then(|value| value.to_str().ok());
        if text(header::IF_NONE_MATCH).is_some_and(|known| known.contains(&tag) || known == "*") {
            return Ok((StatusCode::NOT_MODIFIED, headers).into_response());
        }
        let asked = text(header::RANGE).filter(|_| text(header::IF_RANGE).is_none_or(|known| known == tag));
        // A range that cannot be read, or several, may be answered with the whole file.
        let asked = asked.and_then(|text| http_range_header::parse_range_header(text).ok());
        let asked = asked.filter(|asked| asked.len() == 1).map(|asked| asked.validate(size));
        let (mut status, mut range, mut extent) = (StatusCode::OK, 0..size, HeaderMap::new());
        if let Some(asked) = asked {
            let Some(part) = asked.ok().and_then(|mut parts| parts.pop()).filter(|part| *part.start() < size) else {
                let whole = [(header::CONTENT_RANGE, format!("bytes */{size}"))];
                return Ok((StatusCode::RANGE_NOT_SATISFIABLE, whole).into_response());
            };
            (status, range) = (StatusCode::PARTIAL_CONTENT, *part.start()..part.end() + 1);
            let text = format!("bytes {}-{}/{size}", part.start(), part.end());
            extent.extend(text.parse().map(|value| (header::CONTENT_RANGE, value)));
        }
        extent.insert(header::CONTENT_LENGTH, (range.end - range.start).into());
        let body = match self.content {
            _ if request.method == Method::HEAD => Body::empty(),
            Content::Memory(bytes) => bytes.slice(range.start as usize..range.end as usize).into(),
            Content::Disk(file) => stream(file, range, transfers.begin(receiver)?),
        };
        Ok((status, headers, extent, body).into_response())
    }

    fn new(content: Content, size: u64, tag: Digest) -> Self {
        // A name can get a new version at any time, so a cache must ask, and is mostly told that nothing has changed.
        Self { content, size, tag, kind: "application/octet-stream", caching: "public, no-cache" }
    }
}

/// The large files that are on their way, by receiver.
pub struct Transfers {
    slots: u32,
    running: Arc<Mutex<HashMap<Source, u32>>>,
}

struct Slot(Source, Arc<Mutex<HashMap<Source, u32>>>);

impl Transfers {
    pub fn new(slots: u32) -> Self {
        Self { slots, running: Arc::default() }
    }

    fn begin(&self, receiver: Source) -> Result<Slot> {
        let mut running = lock(&self.running);
        let own = running.get(&receiver).copied().unwrap_or(0);
        if own >= self.slots.div_ceil(8) || running.values().sum::<u32>() >= self.slots {
            return Err(Error::RateLimited { what: "downloads at once", wait: Duration::from_secs(2) });
        }
        running.insert(receiver, own + 1);
        Ok(Slot(receiver, Arc::clone(&self.running)))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut running = lock(&self.1);
        running.entry(self.0).and_modify(|own| *own -= 1);
        running.retain(|_, own| *own > 0);
    }
}

/// A task of its own reads the file, so that it can give up on a receiver that has stopped reading.
fn stream(file: File, range: Range<u64>, slot: Slot) -> Body {
    let (sender, mut chunks) = mpsc::channel(1);
    let file = Arc::new(file);
    tokio::spawn(async move {
        let _slot = slot;
        for start in range.clone().step_by(CHUNK as usize) {
            let (file, mut chunk) = (Arc::clone(&file), vec![0; CHUNK.min(range.end - start) as usize]);
            let read = move || {
                (&*file).seek(SeekFrom::Start(start)).and_then(|_| (&*file).read_exact(&mut chunk)).map(|()| chunk)
            };
            let chunk = tokio::task::spawn_blocking(read).await.unwrap_or_else(|error| Err(error.into()));
            if sender.send_timeout(chunk, PATIENCE).await.is_err() {
                break;
            }
        }
    });
    Body::from_stream(futures_util::stream::poll_fn(move |context| chunks.poll_recv(context)))
}
