//! Answers that come later. They are applied at the start of a frame, and never waited for.

use jump_sql::{Pending, ReplyState, Request};

use super::Game;
use crate::command::Caller;

/// So that one player's flood cannot fill the workers' queues.
const MAX_QUESTIONS_PER_CALLER: usize = 8;

/// What a waiter found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Poll {
    /// The answer is on its way.
    Waiting,
    /// The answer may take any time, so `sv status` does not count it as pending.
    Stalled,
    Done,
}

#[derive(Default)]
pub(super) struct Replies {
    waiters: Vec<Waiter>,
}

struct Waiter {
    caller: Option<Caller>,
    stalled: bool,
    poll: Box<dyn FnMut(&mut Game) -> Poll>,
}

impl Game {
    /// Asks storage on behalf of a player or the console. `then` runs only if they are still here; an error is told
    /// to them instead.
    pub fn ask_for<R: Request>(
        &mut self,
        caller: impl Into<Caller>,
        request: R,
        then: impl FnOnce(&mut Game, Caller, R::Reply) + 'static,
    ) {
        let caller = caller.into();
        if !self.has_room_to_ask(caller) {
            return self.reply(caller, "You have several questions open; wait for their answers.");
        }
        self.await_storage(Some(caller), self.storage.ask(request), move |game, reply| match reply {
            Ok(reply) if game.is_here(caller) => then(game, caller, reply),
            Ok(_) => {}
            Err(error) => game.reply(caller, format!("That did not work: {error}.")),
        });
    }

    /// Asks storage about this map. `then` runs only if it is still being played; an error is logged instead.
    pub fn ask_on_map<R: Request>(&mut self, request: R, then: impl FnOnce(&mut Game, R::Reply) + 'static) {
        let serial = self.level.serial;
        self.ask(request, move |game, reply| match reply {
            Ok(reply) if game.level.serial == serial => then(game, reply),
            Ok(_) => {}
            Err(error) => log::warn!("{}: {error}", std::any::type_name::<R>()),
        });
    }

    /// Asks storage. By the time of `then`, players may have left and the map may have changed.
    pub fn ask<R: Request>(&mut self, request: R, then: impl FnOnce(&mut Game, jump_sql::Result<R::Reply>) + 'static) {
        self.await_storage(None, self.storage.ask(request), then);
    }

    /// Calls `poll` once a frame until it is done, for answers from anywhere but storage.
    pub fn wait_for(&mut self, caller: Option<Caller>, poll: impl FnMut(&mut Game) -> Poll + 'static) {
        self.replies.waiters.push(Waiter { caller, stalled: false, poll: Box::new(poll) });
    }

    /// Whether a caller may have one more answer on its way.
    pub fn has_room_to_ask(&self, caller: Caller) -> bool {
        self.replies.waiters.iter().filter(|waiter| waiter.caller == Some(caller)).count() < MAX_QUESTIONS_PER_CALLER
    }

    /// How many answers are on their way.
    pub fn awaited(&self) -> usize {
        self.replies.waiters.iter().filter(|waiter| !waiter.stalled).count()
    }

    fn await_storage<T: 'static>(
        &mut self,
        caller: Option<Caller>,
        pending: Pending<T>,
        then: impl FnOnce(&mut Game, jump_sql::Result<T>) + 'static,
    ) {
        let mut then = Some(then);
        self.wait_for(caller, move |game| match pending.poll() {
            ReplyState::Waiting => Poll::Waiting,
            ReplyState::Delayed(fault) => {
                if let Some(caller) = caller {
                    game.reply(caller, format!("That has to wait: {fault}."));
                }
                Poll::Stalled
            }
            ReplyState::Done(reply) => {
                if let Some(then) = then.take() {
                    then(game, reply);
                }
                Poll::Done
            }
        });
    }
}

/// Applies the answers that have come, in the order asked.
pub(super) fn deliver(game: &mut Game) {
    let mut waiters = std::mem::take(&mut game.replies.waiters);
    waiters.retain_mut(|waiter| {
        let poll = jump_ffi::guard("a reply", || (waiter.poll)(game)).unwrap_or(Poll::Done);
        waiter.stalled |= poll == Poll::Stalled;
        poll != Poll::Done
    });
    waiters.append(&mut game.replies.waiters);
    game.replies.waiters = waiters;
}
