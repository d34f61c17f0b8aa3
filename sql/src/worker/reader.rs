//! The query worker.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, select_biased};

use super::{Shared, ToWriter, lock};
use crate::request::Job;
use crate::{Error, Fault, Health, Result};

/// How long a read waits for earlier writes on a slow disk before it goes ahead without them.
const WRITE_PATIENCE: Duration = Duration::from_secs(2);

pub(crate) struct Read {
    pub job: Box<dyn Job>,
    pub after_writes: u64,
    pub asked: Instant,
}

pub(crate) fn serve_reads(shared: &Shared, queue: &Receiver<Read>, writer: &Sender<ToWriter>) {
    loop {
        let read = select_biased! {
            recv(shared.stopped) -> _ => break,
            recv(queue) -> read => read,
        };
        let Ok(mut read) = read else { break };
        let outcome = await_writes(shared, &read).and_then(|()| attempt(shared, &mut *read.job));
        if matches!(outcome, Err(Error::Fault(Fault::Corrupt))) {
            shared.damage_seen.store(true, SeqCst);
            let _ = writer.send(ToWriter::Wake);
        }
        read.job.finish(outcome);
        shared.gauges.in_flight.fetch_sub(1, SeqCst);
    }
    for read in queue.try_iter() {
        read.job.finish(Err(Error::Stopped));
        shared.gauges.in_flight.fetch_sub(1, SeqCst);
    }
}

fn await_writes(shared: &Shared, read: &Read) -> Result<()> {
    let mut settled = lock(&shared.writes_settled);
    while !shared.is_stopping() {
        // There is nothing to read before the database is open, however long a migration takes.
        let patience = match shared.gauges.health() {
            Health::Opening => WRITE_PATIENCE,
            _ => WRITE_PATIENCE.saturating_sub(read.asked.elapsed()),
        };
        if *settled >= read.after_writes || patience.is_zero() {
            return Ok(());
        }
        settled = shared.write_settled.wait_timeout(settled, patience).unwrap_or_else(PoisonError::into_inner).0;
    }
    Err(Error::Stopped)
}

fn attempt(shared: &Shared, job: &mut dyn Job) -> Result<()> {
    match (&mut *lock(&shared.reader), shared.gauges.health()) {
        (Some(db), _) => job.attempt(&*db.transaction()?),
        (None, Health::Failing(fault)) => Err(fault.into()),
        (None, _) => Err(Error::Busy),
    }
}
