//! Keeping the cup on disk, so that it outlives the process, and sending it to the service.

use std::time::Duration;

use jump_league::cups::{GetCup, ListCups, SaveCup};
use jump_runs::league::Cup;
use jump_runs::league::cups::CupState;

use super::Present;
use crate::game::Game;
use crate::league;
use crate::options::Messages;

const RETRY: Duration = Duration::from_secs(10);
/// A server that starts sends its latest cups again, since it cannot know whether the service has them.
const SENT_AGAIN: u32 = 5;
const SENT_AGAIN_FOR_MS: i64 = 30 * 24 * 60 * 60 * 1000;

#[derive(Default)]
pub(super) struct Post {
    /// What the service has yet to acknowledge, the oldest first.
    unsent: Vec<Cup>,
    is_asking: bool,
    next_try: Duration,
}

pub(super) fn tick(game: &mut Game) {
    let (now, post) = (game.engine.now(), game.states.get::<Post>());
    if post.is_asking || now < post.next_try {
        return;
    }
    if !game.states.get::<Present>().is_loaded {
        load(game);
    } else if let Some(cup) = post.unsent.first().filter(|_| league::is_shared(game)).cloned() {
        game.states.get_mut::<Post>().is_asking = true;
        league::ask_quietly(game, SaveCup { cup: cup.clone(), now: game.date() }, move |game, answer| {
            game.states.get_mut::<Post>().unsent.retain(|unsent| answer.is_none() || *unsent != cup);
            note_answer(game, answer.is_some());
        });
    }
}

fn note_answer(game: &mut Game, has_come: bool) {
    let (now, post) = (game.engine.now(), game.states.get_mut::<Post>());
    (post.is_asking, post.next_try) = (false, if has_come { now } else { now + RETRY });
}

fn load(game: &mut Game) {
    game.states.get_mut::<Post>().is_asking = true;
    league::ask_here(game, ListCups { page: None, per_page: Some(SENT_AGAIN) }, |game, cups| {
        note_answer(game, cups.is_some());
        let Some(cups) = cups else { return };
        let now = game.date();
        cups.rows
            .iter()
            .rev()
            .filter(|cup| cup.created.ms() > now.ms() - SENT_AGAIN_FOR_MS)
            .for_each(|cup| send(game, cup));
        *game.states.get_mut() = Present { cup: cups.rows.into_iter().next(), results: None, is_loaded: true };
        if super::running(game).is_some() {
            // Its clock was running if the server was killed.
            change(game, |cup| cup.rounds.iter_mut().for_each(|round| round.stop_clock(now)));
            Messages::CUPS.announce(game, "The cup goes on.");
        }
    });
}

/// Changes the cup, here and at the service.
pub(super) fn change(game: &mut Game, edit: impl FnOnce(&mut Cup)) {
    if let Some(cup) = save(game, edit) {
        send(game, &cup);
        renew_results(game, |_| {});
    }
}

/// Changes what only this server needs to know.
pub(super) fn save(game: &mut Game, edit: impl FnOnce(&mut Cup)) -> Option<Cup> {
    let cup = game.states.get_mut::<Present>().cup.as_mut()?;
    edit(cup);
    let cup = cup.clone();
    league::ask_here(game, SaveCup { cup: cup.clone(), now: game.date() }, |_, saved| {
        if saved.is_none() {
            log::warn!("the cup could not be saved");
        }
    });
    Some(cup)
}

fn send(game: &mut Game, cup: &Cup) {
    let unsent = &mut game.states.get_mut::<Post>().unsent;
    unsent.retain(|old| old.id != cup.id);
    unsent.extend(Some(cup.clone()).filter(|cup| cup.state != CupState::Planned));
}

/// Reads the standings again, and then calls `then`.
pub(super) fn renew_results(game: &mut Game, then: impl FnOnce(&mut Game) + 'static) {
    let Some(id) = game.states.get::<Present>().cup.as_ref().map(|cup| cup.id) else { return };
    league::ask_here(game, GetCup { id }, |game, results| {
        game.states.get_mut::<Present>().results = results;
        then(game);
    });
}
