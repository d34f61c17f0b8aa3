//! A round: going to its map, a warm-up, its minutes, and its result.

use std::time::Duration;

use jump_hud::green;
use jump_runs::Team;
use jump_runs::league::cups::CupState;

use super::{keeping, running, standings};
use crate::game::Game;
use crate::options::Messages;
use crate::server::Booking;
use crate::{display, maps, player};

/// For clients to load the map, or to come back after a crash.
const WARM_UP: Duration = Duration::from_secs(30);
const RESULT_SHOWN: Duration = Duration::from_secs(10);
/// A crash gives the round back at most this much of its time.
const BETWEEN_SAVES: Duration = Duration::from_secs(5);
const COUNTDOWN_SECONDS: u64 = 5;
/// How often a map that is on its way is asked for again.
const PATIENCE: Duration = Duration::from_secs(5);

/// Each lasts until a moment of the engine's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Phase {
    #[default]
    Idle,
    Travelling(Duration),
    WarmUp {
        until: Duration,
        counted: u64,
    },
    Racing {
        until: Duration,
        saved_at: Duration,
    },
    /// Of the round with this index.
    Result(Duration, usize),
}

pub(super) fn tick(game: &mut Game) {
    let now = game.engine.now();
    match *game.states.get() {
        Phase::Idle if running(game).is_some() => approach(game),
        Phase::Travelling(until) | Phase::Result(until, _) if now >= until => enter(game, Phase::Idle),
        Phase::WarmUp { until, .. } if now >= until => begin(game),
        Phase::WarmUp { until, counted } => count_down(game, until, counted),
        Phase::Racing { until, .. } if now >= until => end(game),
        Phase::Racing { until, saved_at } if now >= saved_at + BETWEEN_SAVES => {
            note_time_used(game);
            enter(game, Phase::Racing { until, saved_at: now });
            if until - now <= Duration::from_secs(60) && until - saved_at > Duration::from_secs(60) {
                Messages::CUPS.announce(game, "The round is in its last minute.");
            }
        }
        _ => {}
    }
}

pub(super) fn enter(game: &mut Game, phase: Phase) {
    let booking = match phase {
        Phase::WarmUp { until, .. } | Phase::Racing { until, .. } | Phase::Result(until, _) => Some(until),
        Phase::Idle | Phase::Travelling(_) => running(game).map(|_| game.engine.now()),
    };
    *game.states.get_mut() = phase;
    if std::mem::replace(game.states.get_mut(), Booking(booking)).0.is_some() != booking.is_some() {
        display::rebuild_status_bars(game);
    }
}

/// Begins the warm-up if this is the round's map, and otherwise goes there.
fn approach(game: &mut Game) {
    let (Some((cup, index)), now) = (running(game), game.engine.now()) else { return };
    let (id, map) = (cup.id, cup.rounds[index].map.clone());
    if map.same_map(&game.level.name) && !maps::is_ending(game) {
        let title = green(format!("{}, round {} of {}:", cup.name, index + 1, cup.rounds.len()));
        Messages::CUPS.announce(game, format!("{title} {map} begins in {} seconds. Join Hard.", WARM_UP.as_secs()));
        return enter(game, Phase::WarmUp { until: now + WARM_UP, counted: u64::MAX });
    }
    enter(game, Phase::Travelling(now + PATIENCE));
    if maps::is_ending(game) {
        return;
    }
    _ = maps::find_loadable(game, None, vec![map], move |game, found| match found {
        _ if running(game).is_none_or(|(cup, round)| (cup.id, round) != (id, index)) => {}
        Ok(map) => maps::change_to(game, map),
        Err(fault) => {
            Messages::CUPS.announce(game, format!("{fault} The cup leaves it out."));
            end(game);
        }
    });
}

fn count_down(game: &mut Game, until: Duration, counted: u64) {
    let seconds = (until - game.engine.now()).as_secs() + 1;
    if seconds <= COUNTDOWN_SECONDS && seconds != counted {
        Messages::CUPS
            .audience(game)
            .into_iter()
            .for_each(|slot| game.center_print(slot, format!("The round begins in {seconds}")));
        enter(game, Phase::WarmUp { until, counted: seconds });
    }
}

fn length(game: &Game) -> Duration {
    Duration::from_secs(running(game).map_or(0, |(cup, _)| 60 * u64::from(cup.minutes)))
}

fn begin(game: &mut Game) {
    let Some((cup, index)) = running(game) else { return enter(game, Phase::Idle) };
    let left = length(game).saturating_sub(Duration::from_millis(cup.rounds[index].played_ms.into()));
    // A run from the warm-up must not finish within the round.
    for slot in game.players.present_slots() {
        if game.players[slot].team == Some(Team::Hard) {
            player::spawn(game, slot);
        }
    }
    Messages::CUPS.audience(game).into_iter().for_each(|slot| game.center_print(slot, green("Go!")));
    let (date, now) = (game.date(), game.engine.now());
    keeping::change(game, |cup| cup.rounds[index].start_clock(date));
    Messages::CUPS.announce(
        game,
        format!(
            "The round has begun. Your best time in the next {} counts.",
            crate::output::spell_duration(left.as_secs())
        ),
    );
    enter(game, Phase::Racing { until: now + left, saved_at: now });
}

fn note_time_used(game: &mut Game) {
    if let (Phase::Racing { until, .. }, Some((_, index))) = (*game.states.get(), running(game)) {
        let used = length(game).saturating_sub(until.saturating_sub(game.engine.now()));
        keeping::save(game, |cup| cup.rounds[index].played_ms = used.as_millis() as u32);
    }
}

/// Stops the round's clock, as the map or the game is about to end under it. It goes on from there later.
pub(super) fn interrupt(game: &mut Game) {
    if let (Phase::Racing { .. }, Some((_, index))) = (*game.states.get(), running(game)) {
        note_time_used(game);
        let date = game.date();
        keeping::change(game, |cup| cup.rounds[index].stop_clock(date));
    }
}

/// Ends the round, and after the last one the cup.
pub(super) fn end(game: &mut Game) {
    let Some((_, index)) = running(game) else { return };
    interrupt(game);
    keeping::change(game, |cup| {
        cup.rounds[index].is_over = true;
        if cup.present_round().is_none() {
            cup.state = CupState::Finished;
        }
    });
    enter(game, Phase::Result(game.engine.now() + RESULT_SHOWN, index));
    keeping::renew_results(game, move |game| standings::announce(game, Some(index)));
}
