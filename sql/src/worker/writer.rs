//! The write worker: commits in order, and keeps what the disk refuses until it gives way.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use rusqlite::{Connection, TransactionBehavior};

use super::{Shared, lock};
use crate::database::Contents;
use crate::finish::{Finish, SaveRun, Saved};
use crate::reply::{ReplyTo, reply_channel};
use crate::request::{Job, job};
use crate::spool::Spool;
use crate::sync::deeds;
use crate::{Error, Fault, Health, Result, Settings, database, import, outbox, replays, salvage, shared};

/// Writes that share one commit, so that a burst of finishes costs one sync.
const BATCH: usize = 128;
const RETRY_INTERVAL: Duration = Duration::from_millis(250);
const LONGEST_RETRY_INTERVAL: Duration = Duration::from_secs(10);
const PRUNE_INTERVAL: Duration = Duration::from_secs(10 * 60);
const SHARE_INTERVAL: Duration = Duration::from_secs(1);
/// How long shutdown goes on starting commits before it spools the rest.
const DRAIN_TIME: Duration = Duration::from_secs(1);

pub(crate) enum ToWriter {
    Write(Box<dyn Job>),
    Finish(Box<Finish>, ReplyTo<Saved>),
    /// Look at the shared flags.
    Wake,
}

pub(crate) struct Writer {
    path: PathBuf,
    settings: Settings,
    shared: Arc<Shared>,
    spool: Spool,
    db: Option<Connection>,
    backlog: VecDeque<Write>,
    next_retry: Instant,
    next_prune: Instant,
    next_share: Instant,
    outbox_changes: u64,
}

struct Write {
    job: Box<dyn Job>,
    /// A finished run, which must outlive the process.
    run: Option<SaveRun>,
    spooled: bool,
    delayed: bool,
}

impl Writer {
    pub fn new(port_dir: &Path, settings: Settings, shared: Arc<Shared>) -> Self {
        Self {
            path: port_dir.join(database::FILE_NAME),
            spool: Spool::new(port_dir, settings.fallback_spool.as_deref()),
            settings,
            shared,
            db: None,
            backlog: VecDeque::new(),
            next_retry: Instant::now(),
            next_prune: Instant::now(),
            next_share: Instant::now(),
            outbox_changes: 0,
        }
    }

    pub fn serve(mut self, queue: &Receiver<ToWriter>) {
        self.recover_spool();
        self.flush();
        self.share();
        self.shared.settle_write();
        while !self.shared.is_stopping() {
            let wake_at = if self.fault().is_some() { self.next_retry } else { self.next_prune.min(self.next_share) };
            let first = queue.recv_deadline(wake_at).ok();
            self.accept(first.into_iter().chain(queue.try_iter().take(BATCH - 1)));
            match self.fault() {
                Some(fault) if Instant::now() < self.next_retry => self.delay_backlog(fault),
                _ => self.flush(),
            }
            if Instant::now() >= self.next_share {
                self.share();
            }
        }
        self.accept(queue.try_iter());
        self.flush();
        self.share();
        self.abandon_backlog();
        // The last connection to close folds the write-ahead log in, and only a writer can.
        self.shared.set_reader(None);
    }

    fn recover_spool(&mut self) {
        for run in self.spool.load() {
            let job = job(run.clone(), reply_channel().0);
            self.backlog.push_back(Write { job, run: Some(run), spooled: true, delayed: true });
        }
        self.shared.gauges.delayed.store(self.backlog.len(), SeqCst);
    }

    fn accept(&mut self, messages: impl Iterator<Item = ToWriter>) {
        for message in messages {
            let (job, run) = match message {
                ToWriter::Wake => continue,
                ToWriter::Write(job) => (job, None),
                ToWriter::Finish(finish, reply_to) => {
                    let run = SaveRun::from(*finish);
                    (job(run.clone(), reply_to), Some(run))
                }
            };
            self.backlog.push_back(Write { job, run, spooled: false, delayed: false });
        }
    }

    /// Commits the backlog, or marks it as delayed.
    fn flush(&mut self) {
        let began = Instant::now();
        let mut outcome = self.try_flush();
        if outcome == Err(Fault::Corrupt) {
            outcome = self.replace_damaged().and_then(|()| self.try_flush());
        }
        let Err(fault) = outcome else { return };
        if self.fault() != Some(fault) {
            log::error!("{}: {fault}; finished runs are kept and retried", self.path.display());
        }
        // A connection remembers that it was opened read-only, and may outlive a remount.
        if matches!(fault, Fault::ReadOnly | Fault::Io) {
            self.db = None;
        }
        self.shared.gauges.set_health(Health::Failing(fault));
        // A migration or a salvage that keeps failing must not take the whole disk and processor.
        self.next_retry = Instant::now() + RETRY_INTERVAL.max(2 * began.elapsed()).min(LONGEST_RETRY_INTERVAL);
        self.delay_backlog(fault);
    }

    fn try_flush(&mut self) -> Result<(), Fault> {
        if self.shared.damage_seen.swap(false, SeqCst) {
            return Err(Fault::Corrupt);
        }
        if self.db.is_none() {
            self.open().map_err(as_fault)?;
        }
        while !self.backlog.is_empty() && !self.out_of_time() {
            let outcomes = self.commit_batch().map_err(as_fault)?;
            self.publish();
            for outcome in outcomes {
                let write = self.backlog.pop_front().expect("one outcome for each write");
                self.finish(write, outcome);
            }
        }
        self.publish();
        self.prune()
    }

    fn open(&mut self) -> Result<()> {
        let was_refresh = matches!(database::identify(&self.path), Ok(Contents::Refresh));
        let opened = database::open_for_writing(&self.path, self.settings.max_bytes);
        self.shared.gauges.migrated.fetch_or(was_refresh && opened.is_ok(), SeqCst);
        // Boards stay readable while nothing can be written.
        if opened.is_ok() || lock(&self.shared.reader).is_none() {
            self.shared.set_reader(database::open_for_reading(&self.path).ok());
        }
        let db = self.db.insert(opened?);
        if let Some(port_dir) = self.path.parent()
            && import::is_outstanding(db, port_dir)
            && !self.shared.gauges.unimported.swap(true, SeqCst)
        {
            log::warn!("{}", import::advice(port_dir));
        }
        Ok(())
    }

    /// Runs the oldest writes in one transaction. One that is refused takes only itself back.
    fn commit_batch(&mut self) -> Result<Vec<Result<()>>> {
        let db = self.db.as_mut().ok_or(Fault::Io)?;
        let mut transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut outcomes = Vec::new();
        for write in self.backlog.iter_mut().take(BATCH) {
            let savepoint = transaction.savepoint()?;
            let outcome = write.job.attempt(&savepoint);
            match outcome {
                Ok(()) => savepoint.commit()?,
                Err(Error::Fault(fault)) => return Err(fault.into()),
                Err(_) => savepoint.finish()?,
            }
            outcomes.push(outcome);
        }
        transaction.commit()?;
        Ok(outcomes)
    }

    fn finish(&mut self, write: Write, outcome: Result<()>) {
        match (&write.run, &outcome) {
            (Some(run), Ok(())) if write.spooled => self.spool.remove(run),
            (Some(run), Err(_)) if !write.spooled => self.spool.keep_or_log(run),
            _ => {}
        }
        write.job.finish(outcome);
        if write.delayed {
            self.shared.gauges.delayed.fetch_sub(1, SeqCst);
        } else {
            self.shared.settle_write();
        }
    }

    fn delay_backlog(&mut self, fault: Fault) {
        for write in self.backlog.iter_mut().filter(|write| !write.delayed) {
            // At once, so that the run also survives a crash before the disk gives way.
            write.spooled = write.run.as_ref().is_some_and(|run| self.spool.keep(run).is_ok());
            write.delayed = true;
            write.job.report_delay(fault);
            self.shared.gauges.delayed.fetch_add(1, SeqCst);
            self.shared.settle_write();
        }
    }

    fn abandon_backlog(&mut self) {
        while let Some(write) = self.backlog.pop_front() {
            self.finish(write, Err(Error::Stopped));
        }
    }

    fn replace_damaged(&mut self) -> Result<(), Fault> {
        self.shared.set_reader(None);
        self.db = None;
        let salvaged = salvage::replace_damaged(&self.path).map_err(as_fault)?;
        self.shared.gauges.lost_rows.fetch_or(!salvaged.incomplete.is_empty(), SeqCst);
        self.shared.gauges.set_aside.store(true, SeqCst);
        Ok(())
    }

    /// Tells the other threads that the database works, and how the outbox stands.
    fn publish(&mut self) {
        let gauges = &self.shared.gauges;
        if self.fault().is_some() {
            log::info!("{} can be written again", self.path.display());
        }
        gauges.set_health(Health::Ready);
        if let Some((Ok(counts), Ok(deeds))) = self.db.as_ref().map(|db| (outbox::counts(db), deeds::count_due(db))) {
            gauges.outbox.store(counts.runs + deeds, SeqCst);
            gauges.parked.store(counts.parked, SeqCst);
            if std::mem::replace(&mut self.outbox_changes, counts.changes) != counts.changes {
                self.shared.ring_outbox_bell();
            }
        }
    }

    /// Compares this port's admins and bans with the jump folder's.
    fn share(&mut self) {
        let is_ready = self.fault().is_none();
        self.next_share =
            Instant::now() + self.settings.shared_file.as_ref().map_or(PRUNE_INTERVAL, |_| SHARE_INTERVAL);
        let (Some(db), Some(file), true) = (&mut self.db, &self.settings.shared_file, is_ready) else { return };
        let gauges = &self.shared.gauges;
        match shared::exchange(db, file) {
            Ok(has_changed) => {
                gauges.shared_changes.fetch_add(has_changed.into(), SeqCst);
                gauges.is_unshared.store(false, SeqCst);
            }
            // Another port is at it.
            Err(Error::Fault(Fault::Locked)) => {}
            Err(error) if !gauges.is_unshared.swap(true, SeqCst) => {
                log::warn!(
                    "{}: {error}; until that is mended or deleted, admins and bans are not shared",
                    file.display()
                );
            }
            Err(_) => {}
        }
    }

    /// Deletes one batch of expired replays, so that finishes never wait long behind it.
    fn prune(&mut self) -> Result<(), Fault> {
        if Instant::now() < self.next_prune || self.shared.is_stopping() {
            return Ok(());
        }
        self.next_prune = Instant::now() + PRUNE_INTERVAL;
        if let (Some(db), Some(retention)) = (&self.db, self.settings.replay_retention) {
            match replays::prune(db, retention) {
                Ok(0) => {}
                Ok(_) => self.next_prune = Instant::now(),
                Err(Error::Fault(Fault::Corrupt)) => return Err(Fault::Corrupt),
                Err(error) => log::debug!("expired replays stay for now: {error}"),
            }
        }
        Ok(())
    }

    fn fault(&self) -> Option<Fault> {
        match self.shared.gauges.health() {
            Health::Failing(fault) => Some(fault),
            Health::Opening | Health::Ready => None,
        }
    }

    fn out_of_time(&self) -> bool {
        self.shared.stopped_at.get().is_some_and(|at| at.elapsed() > DRAIN_TIME)
    }
}

fn as_fault(error: Error) -> Fault {
    error.fault().unwrap_or_else(|| {
        log::debug!("treated as a disk error: {error}");
        Fault::Io
    })
}
