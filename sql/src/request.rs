//! Typed requests.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rusqlite::Connection;

use crate::reply::ReplyTo;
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
        self.reply_to.report_delay(fault);
    }

    fn finish(self: Box<Self>, outcome: Result<()>) {
        let Self { request, reply, reply_to } = *self;
        // First, so that whatever it shared with the asker is theirs alone by the time of the reply.
        drop(request);
        reply_to.send(outcome.and(reply.ok_or(Error::Stopped)));
    }
}
