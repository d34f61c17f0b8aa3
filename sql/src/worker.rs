//! The two threads behind [`crate::Storage`], and what they share.

mod reader;
mod writer;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};
use rusqlite::{Connection, InterruptHandle};

pub(crate) use reader::{Read, serve_reads};
pub(crate) use writer::{ToWriter, Writer};

use crate::status::Gauges;

pub(crate) struct Shared {
    pub gauges: Gauges,
    /// Counts writes, so that a read can wait for those asked before it. Opening is the first.
    pub writes_asked: AtomicU64,
    /// How many of those have been answered or reported as delayed.
    writes_settled: Mutex<u64>,
    write_settled: Condvar,
    /// The query worker's connection. The write worker opens it, and closes it to move the file.
    reader: Mutex<Option<Connection>>,
    interrupt: Mutex<Option<InterruptHandle>>,
    /// A query has met a damaged page.
    damage_seen: AtomicBool,
    stopped_at: OnceLock<Instant>,
    /// Dropped to wake the query worker for shutdown.
    running: Mutex<Option<Sender<()>>>,
    stopped: Receiver<()>,
    /// Rung whenever the outbox has changed.
    pub outbox_bell: (Sender<()>, Receiver<()>),
}

impl Shared {
    pub fn new() -> Self {
        let gauges = Gauges::default();
        gauges.in_flight.store(1, SeqCst);
        let (running, stopped) = crossbeam_channel::bounded(0);
        Self {
            gauges,
            writes_asked: AtomicU64::new(1),
            writes_settled: Mutex::new(0),
            write_settled: Condvar::new(),
            reader: Mutex::new(None),
            interrupt: Mutex::new(None),
            damage_seen: AtomicBool::new(false),
            stopped_at: OnceLock::new(),
            running: Mutex::new(Some(running)),
            stopped,
            outbox_bell: crossbeam_channel::bounded(1),
        }
    }

    pub fn stop(&self) {
        self.stopped_at.get_or_init(Instant::now);
        lock(&self.running).take();
        // Taking the lock first means that a read is either waiting already, or has yet to see the flag.
        drop(lock(&self.writes_settled));
        self.write_settled.notify_one();
        if let Some(query) = &*lock(&self.interrupt) {
            query.interrupt();
        }
        self.ring_outbox_bell();
    }

    pub fn is_stopping(&self) -> bool {
        self.stopped_at.get().is_some()
    }

    pub fn ring_outbox_bell(&self) {
        // A full channel has been rung already.
        let _ = self.outbox_bell.0.try_send(());
    }

    fn set_reader(&self, connection: Option<Connection>) {
        *lock(&self.interrupt) = connection.as_ref().map(Connection::get_interrupt_handle);
        *lock(&self.reader) = connection;
    }

    fn settle_write(&self) {
        *lock(&self.writes_settled) += 1;
        self.write_settled.notify_one();
        self.gauges.in_flight.fetch_sub(1, SeqCst);
    }
}

/// These mutexes guard plain slots, which a panic cannot leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
