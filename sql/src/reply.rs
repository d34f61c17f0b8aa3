//! The way back from a worker: at most one notice of a delay, and then the reply.
//!
//! A general channel is ten times the size, and its ends take a lock when they are dropped.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use crate::{Error, Fault, Result};

/// A reply on its way. Dropping this does not cancel the request.
#[derive(Debug)]
pub struct Pending<T>(Arc<Mailbox<T>>);

/// How far a request has come.
#[derive(Debug)]
pub enum ReplyState<T> {
    Waiting,
    /// The disk refused this write. It is kept and retried. Reported once.
    Delayed(Fault),
    /// The last word: do not poll again.
    Done(Result<T>),
}

/// The worker's end of a [`Pending`]. Dropped without a reply, it gives [`Error::Stopped`].
pub(crate) struct ReplyTo<T>(Arc<Mailbox<T>>);

#[derive(Debug)]
struct Mailbox<T> {
    news: Mutex<News<T>>,
    closed: Condvar,
}

#[derive(Debug)]
struct News<T> {
    delay: Option<Fault>,
    reply: Option<Result<T>>,
    is_closed: bool,
}

pub(crate) fn reply_channel<T>() -> (ReplyTo<T>, Pending<T>) {
    let news = Mutex::new(News { delay: None, reply: None, is_closed: false });
    let mailbox = Arc::new(Mailbox { news, closed: Condvar::new() });
    (ReplyTo(Arc::clone(&mailbox)), Pending(mailbox))
}

impl<T> Pending<T> {
    /// Takes the next piece of news, without blocking.
    pub fn poll(&self) -> ReplyState<T> {
        let mut news = match self.0.news.try_lock() {
            Ok(news) => news,
            Err(TryLockError::Poisoned(news)) => news.into_inner(),
            Err(TryLockError::WouldBlock) => return ReplyState::Waiting,
        };
        match news.delay.take() {
            Some(fault) => ReplyState::Delayed(fault),
            None if news.is_closed => ReplyState::Done(news.take_reply()),
            None => ReplyState::Waiting,
        }
    }

    /// Blocks for the reply, so not for the game thread. Giving up does not cancel a write.
    pub fn wait(self, timeout: Duration) -> Result<T> {
        let waited = self.0.closed.wait_timeout_while(self.0.lock(), timeout, |news| !news.is_closed);
        let (mut news, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if news.is_closed { news.take_reply() } else { Err(news.delay.map_or(Error::Busy, Error::from)) }
    }
}

impl<T> ReplyTo<T> {
    pub fn report_delay(&self, fault: Fault) {
        self.0.lock().delay = Some(fault);
    }

    pub fn send(self, reply: Result<T>) {
        self.0.lock().reply = Some(reply);
    }
}

impl<T> Drop for ReplyTo<T> {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.closed.notify_one();
    }
}

impl<T> Mailbox<T> {
    /// It guards plain slots, which a panic cannot leave half changed.
    fn lock(&self) -> MutexGuard<'_, News<T>> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> News<T> {
    fn take_reply(&mut self) -> Result<T> {
        self.reply.take().unwrap_or(Err(Error::Stopped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delay_is_told_once_and_before_the_reply() {
        let (reply_to, pending) = reply_channel();
        assert!(matches!(pending.poll(), ReplyState::Waiting));
        reply_to.report_delay(Fault::Io);
        reply_to.send(Ok(7));
        assert!(matches!(pending.poll(), ReplyState::Delayed(Fault::Io)));
        assert!(matches!(pending.poll(), ReplyState::Done(Ok(7))));
    }

    #[test]
    fn a_wait_ends_with_the_reply_or_with_what_holds_it_up() {
        let (reply_to, pending) = reply_channel();
        std::thread::spawn(|| reply_to.send(Ok(7)));
        assert!(matches!(pending.wait(Duration::from_secs(60)), Ok(7)));

        let (reply_to, pending) = reply_channel::<()>();
        reply_to.report_delay(Fault::Io);
        assert!(matches!(pending.wait(Duration::ZERO), Err(Error::Fault(Fault::Io))));

        let (_, pending) = reply_channel::<()>();
        assert!(matches!(pending.wait(Duration::from_secs(60)), Err(Error::Stopped)));
    }
}
