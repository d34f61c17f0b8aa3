//! The game's handle on its database.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use crate::finish::{Finish, Saved};
use crate::outbox::Outbox;
use crate::reply::reply_channel;
use crate::request::{Job, job};
use crate::worker::{Read, Shared, ToWriter, Writer, serve_reads};
use crate::{Access, Error, FolderInUse, FolderLock, Pending, Request, Status};

/// How many reads may wait before the next is answered with [`Error::Busy`].
pub(crate) const MAX_QUEUED_READS: usize = 512;
/// The same for writes. Finished runs are never refused.
pub const MAX_QUEUED_WRITES: usize = 2048;

/// The port's database, behind a write worker and a query worker. No method but
/// [`Storage::shutdown`] waits for the disk.
pub struct Storage {
    handle: Handle,
    workers: Vec<JoinHandle<()>>,
    lock: Option<FolderLock>,
}

/// What an operator, or the program, may choose.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How long the replay of a finish that was never a best is kept. `None` is for good.
    pub replay_retention: Option<Duration>,
    /// A size at which the database counts as full.
    pub max_bytes: Option<u64>,
    /// Where runs wait when not even the port's folder can be written.
    pub fallback_spool: Option<PathBuf>,
    /// The file through which the ports of a jump folder share their admins and bans.
    pub shared_file: Option<PathBuf>,
    /// What each worker thread does first.
    pub prepare_thread: fn(),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            replay_retention: Some(Duration::from_secs(14 * 24 * 60 * 60)),
            max_bytes: None,
            fallback_spool: Some(std::env::temp_dir()),
            shared_file: None,
            prepare_thread: || {},
        }
    }
}

/// Why a server must not start. A bad database is not among the reasons.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    InUse(#[from] FolderInUse),
    #[error("cannot start a storage thread: {0}")]
    Thread(#[from] std::io::Error),
}

impl Storage {
    /// Locks the port's folder and starts the workers, which open the database in their own time.
    pub fn start(port_dir: &Path, settings: Settings) -> Result<Self, StartError> {
        let lock = FolderLock::acquire(port_dir)?;
        let shared = Arc::new(Shared::new());
        let (writes, write_queue) = crossbeam_channel::unbounded();
        let (reads, read_queue) = crossbeam_channel::bounded(MAX_QUEUED_READS);
        let prepare = settings.prepare_thread;
        let writer = Writer::new(port_dir, settings, Arc::clone(&shared));
        let handle = Handle { shared, writes, reads };
        let mut storage = Self { handle: handle.clone(), workers: Vec::new(), lock: Some(lock) };
        storage.spawn("jump-storage", prepare, move || writer.serve(&write_queue))?;
        storage.spawn("jump-query", prepare, move || {
            serve_reads(&handle.shared, &read_queue, &handle.writes);
        })?;
        Ok(storage)
    }

    /// Queues a request.
    pub fn ask<R: Request>(&self, request: R) -> Pending<R::Reply> {
        self.handle.ask(request)
    }

    /// Queues a finish: the run, its replay and its outbox row are saved in one transaction.
    ///
    /// With a replay, the outbox holds the run back until [`crate::replays::AppendTail`] has been
    /// saved, or until its own patience ends.
    pub fn save(&self, finish: Finish) -> Pending<Saved> {
        let (reply_to, pending) = reply_channel();
        self.handle.write(ToWriter::Finish(Box::new(finish), reply_to));
        pending
    }

    pub fn status(&self) -> Status {
        self.handle.status()
    }

    /// A way to ask from another thread, or from a feature that keeps its own.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// The uplink thread's view of the outbox.
    pub fn outbox(&self) -> Outbox {
        Outbox::new(self.handle())
    }

    /// Drops waiting reads, commits waiting writes, spools the runs that the disk refuses or has
    /// not taken within a second, and joins the workers. Dropping does the same.
    pub fn shutdown(&mut self) {
        self.handle.shared.stop();
        let _ = self.handle.writes.send(ToWriter::Wake);
        for worker in self.workers.drain(..) {
            if worker.join().is_err() {
                log::error!("a storage thread panicked");
            }
        }
        self.lock = None;
    }

    fn spawn(&mut self, name: &str, prepare: fn(), work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
        self.workers.push(thread::Builder::new().name(name.to_owned()).spawn(move || {
            prepare();
            work();
        })?);
        Ok(())
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        self.shutdown();
    }
}

/// Asks the workers of a [`Storage`]. After its shutdown every reply is [`Error::Stopped`].
#[derive(Clone)]
pub struct Handle {
    pub(crate) shared: Arc<Shared>,
    writes: Sender<ToWriter>,
    reads: Sender<Read>,
}

impl Handle {
    /// Queues a request.
    pub fn ask<R: Request>(&self, request: R) -> Pending<R::Reply> {
        let (reply_to, pending) = reply_channel();
        self.queue(R::ACCESS, job(request, reply_to));
        pending
    }

    pub fn status(&self) -> Status {
        self.shared.gauges.status()
    }

    fn queue(&self, access: Access, job: Box<dyn Job>) {
        let shared = &self.shared;
        match access {
            _ if shared.is_stopping() => job.finish(Err(Error::Stopped)),
            Access::Write if self.queued_writes() >= MAX_QUEUED_WRITES => {
                job.finish(Err(Error::Busy));
            }
            Access::Write => self.write(ToWriter::Write(job)),
            Access::Read => {
                shared.gauges.in_flight.fetch_add(1, SeqCst);
                let after_writes = shared.writes_asked.load(SeqCst);
                let read = Read { job, after_writes, asked: Instant::now() };
                if let Err(refused) = self.reads.try_send(read) {
                    refused.into_inner().job.finish(Err(Error::Busy));
                    shared.gauges.in_flight.fetch_sub(1, SeqCst);
                }
            }
        }
    }

    fn queued_writes(&self) -> usize {
        self.writes.len() + self.shared.gauges.delayed.load(SeqCst)
    }

    fn write(&self, message: ToWriter) {
        self.shared.gauges.in_flight.fetch_add(1, SeqCst);
        self.shared.writes_asked.fetch_add(1, SeqCst);
        if self.writes.send(message).is_err() {
            self.shared.gauges.in_flight.fetch_sub(1, SeqCst);
        }
    }
}
