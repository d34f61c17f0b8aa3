//! Where medals, rivalry, days and cups get their answers: from the service if this server is linked, and otherwise
//! from its own database.

use jump_ffi::Slot;
use jump_league::{Db, Question};
use jump_runs::api::Page;
use jump_runs::{MapName, PlayerName, Run};
use jump_sql::finish::Saved;
use jump_sql::league::{Ask, CatchUp, Decide};
use jump_sql::{Health, Paged, Pending, ReplyState, Request};

use crate::command::{Caller, Outcome};
use crate::game::{Feature, Game, Poll};
use crate::player::Player;
use crate::{output, run, uplink};

crate::game::states! {
    OnGame is GameStates.league {
        upkeep: Upkeep => Forever,
    }
}

/// Days begin and close without any run to prompt it.
const FRAMES_BETWEEN_UPKEEPS: u32 = 600;

/// Keeps a lone server's league up with its runs.
pub struct League;

#[derive(Default)]
struct Upkeep {
    /// The map and the frame in which a stint was last asked for.
    asked_in: Option<(u32, u32)>,
    has_backlog: bool,
    /// How many backlogs have been worked off.
    backlogs: u32,
}

impl Feature for League {
    /// A medal goes by what was on offer when it was won, so a best does not wait.
    fn saved(&self, game: &mut Game, _: Option<Slot>, _: &Run, saved: &Saved) {
        game.states.get_mut::<Upkeep>().asked_in = None;
        if saved.is_best && !is_shared(game) {
            catch_up(game);
        }
    }

    fn frame(&self, game: &mut Game) {
        let is_due = game.level.frame % FRAMES_BETWEEN_UPKEEPS == FRAMES_BETWEEN_UPKEEPS - 1;
        if (is_due || game.states.get::<Upkeep>().has_backlog) && !is_shared(game) {
            catch_up(game);
        }
    }
}

/// Whether the league is the service's.
pub fn is_shared(game: &Game) -> bool {
    uplink::website(game).is_some()
}

/// Rises when the server's own league has worked off a backlog, and earlier answers may have lacked something.
pub fn backlogs(game: &Game) -> u32 {
    game.states.get::<Upkeep>().backlogs
}

/// Has a stint done ahead of whatever storage is asked next. One is enough for a frame.
fn catch_up(game: &mut Game) {
    let (moment, upkeep) = (Some((game.level.serial, game.level.frame)), game.states.get_mut::<Upkeep>());
    if std::mem::replace(&mut upkeep.asked_in, moment) == moment {
        return;
    }
    let had_backlog = std::mem::take(&mut upkeep.has_backlog);
    // Writes that the disk holds up must not fill the queue that runs need.
    if let Health::Failing(_) = game.storage.status().health {
        return;
    }
    let pending = game.storage.ask(CatchUp(game.date()));
    in_the_background(game, pending, move |game, has_more| {
        let upkeep = game.states.get_mut::<Upkeep>();
        upkeep.has_backlog |= has_more == Some(true);
        upkeep.backlogs += u32::from(had_backlog && has_more == Some(false));
    });
}

fn in_the_background<T: 'static>(
    game: &mut Game,
    pending: Pending<T>,
    then: impl FnOnce(&mut Game, Option<T>) + 'static,
) {
    let mut then = Some(then);
    game.wait_for(None, move |game| match pending.poll() {
        ReplyState::Done(reply) => {
            then.take().into_iter().zip(Some(reply)).for_each(|(then, reply)| then(game, reply.ok()));
            Poll::Done
        }
        ReplyState::Waiting => Poll::Waiting,
        ReplyState::Delayed(_) => Poll::Stalled,
    });
}

fn here<Q: Question>(game: &mut Game, question: Q) -> impl Request<Reply = Q::Answer> + use<Q> {
    catch_up(game);
    Ask(question, game.date())
}

/// Asks for a player or the console. `then` runs only if they are still here; a failure is told to them.
pub fn ask<Q: Question>(
    game: &mut Game,
    caller: Caller,
    question: Q,
    then: impl FnOnce(&mut Game, Q::Answer) + 'static,
) -> Outcome {
    if is_shared(game) {
        return uplink::ask_league(game, caller, question, then);
    }
    ask_here_for(game, caller, question, then);
    Ok(())
}

/// The same, of this server's own database even if it is linked.
pub fn ask_here_for<Q: Question>(
    game: &mut Game,
    caller: Caller,
    question: Q,
    then: impl FnOnce(&mut Game, Q::Answer) + 'static,
) {
    let request = here(game, question);
    game.ask_for(caller, request, |game, _, answer| then(game, answer));
}

/// Like [`ask`], for an answer that is only printed, and so can be an old one in an outage.
pub fn print<Q: Question>(
    game: &mut Game,
    caller: Caller,
    question: Q,
    describe: impl FnOnce(&Q::Answer) -> String + 'static,
) -> Outcome {
    if is_shared(game) {
        return uplink::print_league(game, caller, question, describe);
    }
    ask(game, caller, question, move |game, answer| game.reply(caller, describe(&answer)))
}

/// Asks for the game itself. By the time of `then`, players may have left and the map may have changed.
pub fn ask_quietly<Q: Question>(
    game: &mut Game,
    question: Q,
    then: impl FnOnce(&mut Game, Option<Q::Answer>) + 'static,
) {
    if is_shared(game) { uplink::ask_league_quietly(game, question, then) } else { ask_here(game, question, then) }
}

/// The same, of this server's own database even if it is linked.
pub fn ask_here<Q: Question>(game: &mut Game, question: Q, then: impl FnOnce(&mut Game, Option<Q::Answer>) + 'static) {
    if run::keeps_times(game) {
        let request = here(game, question);
        let pending = game.storage.ask(request);
        in_the_background(game, pending, then);
    }
}

/// Carries out an admin's decision on a lone server, and then calls `then`. On a linked one it is a moderator's
/// `action`.
pub fn decide(
    game: &mut Game,
    caller: Caller,
    (action, map): (&str, MapName),
    decision: impl Fn(&mut Db, &MapName) -> jump_league::Result<String> + Send + 'static,
    then: fn(&mut Game),
) -> Outcome {
    if is_shared(game) {
        return Err(
            format!("Linked servers share this, so a moderator sets it: \"jump-global moderate {action}\".").into()
        );
    }
    game.ask_for(caller, Decide(map, decision, game.date()), move |game, caller, outcome| {
        game.reply(caller, format!("{outcome}."));
        then(game);
    });
    Ok(())
}

/// The name of whoever gave a command, if it was a player.
pub fn name_of(game: &Game, caller: Caller) -> Option<PlayerName> {
    caller.slot().map(|slot| game.players[slot].name)
}

/// A name from the league, which may be the service's: in its colours, but unable to start a line of its own.
pub fn shown(name: PlayerName) -> String {
    output::one_line(&name.to_text()).unwrap_or_default()
}

/// A page, as a console's table takes it.
pub fn paged<T>(page: &Page<T>) -> Paged<()> {
    Paged { rows: Vec::new(), page: page.page, pages: page.pages.max(1), total: page.total }
}

/// Under which name a feature last asked about a player. A login or a rename makes them somebody else.
#[derive(Default)]
pub struct AskedAs(Option<PlayerName>);

impl AskedAs {
    pub fn is_due(&self, player: &Player) -> bool {
        self.0 != Some(player.name)
    }

    pub fn note(&mut self, name: PlayerName) {
        self.0 = Some(name);
    }
}
