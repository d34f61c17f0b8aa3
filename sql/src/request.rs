//! Typed requests, and the replies that the game thread polls for.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TryRecvError};
use rusqlite::Connection;

use crate::{Error, Fault, Result};

/// A question or a change that owns its data and is a plain function of a connection.
///
/// It runs inside a transaction. A write may run again after the disk has refused it, so it must
/// have no effect outside the database.
pub trait Request: Send + 'static {
    type Reply: Send + 'static;

    /// Which worker runs it.
    const ACCESS: Access;

    fn run(&self, db: &Connection) -> Result<Self::Reply>;
}

/// Whether a request changes the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Sees every write asked for before it, unless the disk is holding those up.
    Read,
    /// Runs in the order asked, and is answered after a durable commit.
    Write,
}

/// A reply on its way. Dropping this does not cancel the request.
#[derive(Debug)]
pub struct Pending<T> {
    progress: Receiver<Progress<T>>,
}

/// How far a request has come.
#[derive(Debug)]
pub enum Progress<T> {
    Waiting,
    /// The disk refused this write. It is kept and retried. Reported once.
    Delayed(Fault),
    /// The last word: do not poll again.
    Done(Result<T>),
}

impl<T> Pending<T> {
    /// Takes the next piece of news, without blocking.
    pub fn poll(&self) -> Progress<T> {
        match self.progress.try_recv() {
            Ok(progress) => progress,
            Err(TryRecvError::Empty) => Progress::Waiting,
            Err(TryRecvError::Disconnected) => Progress::Done(Err(Error::Stopped)),
        }
    }

    /// Blocks for the reply, so not for the game thread. Giving up does not cancel a write.
    pub fn wait(self, timeout: Duration) -> Result<T> {
        let deadline = Instant::now() + timeout;
        let mut obstacle = Error::Busy;
        loop {
            match self.progress.recv_deadline(deadline) {
                Ok(Progress::Done(reply)) => return reply,
                Ok(Progress::Delayed(fault)) => obstacle = fault.into(),
                Ok(Progress::Waiting) => {}
                Err(RecvTimeoutError::Timeout) => return Err(obstacle),
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Stopped),
            }
        }
    }
}

/// The worker's end of a [`Pending`].
pub(crate) type ReplyTo<T> = Sender<Progress<T>>;

pub(crate) fn reply_channel<T>() -> (ReplyTo<T>, Pending<T>) {
    // Room for one delay and one reply, so that a worker never waits for the asker.
    let (sender, progress) = crossbeam_channel::bounded(2);
    (sender, Pending { progress })
}

/// A request with its types erased, as the workers see it.
pub(crate) trait Job: Send {
    /// Runs the request and holds its reply back until [`Job::finish`].
    fn attempt(&mut self, db: &Connection) -> Result<()>;
    fn report_delay(&self, fault: Fault);
    /// Sends the reply that was held back, or the error.
    fn finish(self: Box<Self>, outcome: Result<()>);
}

pub(crate) fn job<R: Request>(request: R, reply_to: ReplyTo<R::Reply>) -> Box<dyn Job> {
    Box::new(TypedJob { request, reply: None, reply_to })
}

struct TypedJob<R: Request> {
    request: R,
    reply: Option<R::Reply>,
    reply_to: ReplyTo<R::Reply>,
}

impl<R: Request> Job for TypedJob<R> {
    fn attempt(&mut self, db: &Connection) -> Result<()> {
        let reply = catch_unwind(AssertUnwindSafe(|| self.request.run(db))).unwrap_or(Err(Error::Panicked));
        if let Err(error @ (Error::Sql(_) | Error::Panicked)) = &reply {
            log::error!("{} failed: {error}", std::any::type_name::<R>());
        }
        self.reply = Some(reply?);
        Ok(())
    }

    fn report_delay(&self, fault: Fault) {
        // The asker may have stopped listening.
        let _ = self.reply_to.try_send(Progress::Delayed(fault));
    }

    fn finish(self: Box<Self>, outcome: Result<()>) {
        let reply = outcome.and(self.reply.ok_or(Error::Stopped));
        let _ = self.reply_to.try_send(Progress::Done(reply));
    }
}
