//! The map's time limit.

use std::time::Duration;

use super::{end_menu, is_ending};
use crate::display;
use crate::game::Game;
use crate::server::Booking;
use crate::sounds::{self, Cue};
use crate::world::World;

const MINUTE: Duration = Duration::from_secs(60);
/// A record makes the added time at least this.
const RECORD_MINUTES: i32 = 5;

/// How long the map has run, and how much longer it was allowed.
#[derive(Default)]
pub struct MapClock {
    /// Less the time for which an empty server held it.
    pub played: Duration,
    pub added_minutes: i32,
    last_tick: Option<Duration>,
    /// At the last tick.
    left: Option<Duration>,
}

/// `None` without a limit.
pub fn time_left(game: &Game) -> Option<Duration> {
    game.level.ends_at.map(|end| end.saturating_sub(game.engine.now()))
}

/// How many more minutes the players can give themselves on this map.
pub fn minutes_to_spare(game: &Game) -> i32 {
    let most =
        Some(game.level.msets().addedtimeoverride).filter(|&most| most > 0).unwrap_or(game.gsets().voteextratime);
    (most - game.states.get::<MapClock>().added_minutes).max(0)
}

/// Lengthens or shortens the map.
pub fn add_time(game: &mut Game, minutes: i32) {
    game.states.get_mut::<MapClock>().added_minutes += minutes;
    apply_time_limit(game);
    display::rebuild_status_bars(game);
    if time_left(game).is_some_and(|left| !left.is_zero()) {
        end_menu::close(game);
    }
}

/// Works out the map's end from its `timelimit` and the added time.
pub fn apply_time_limit(game: &mut Game) {
    let (clock, limit) = (game.states.get::<MapClock>(), game.level.msets().timelimit);
    let length = MINUTE * limit.saturating_add(clock.added_minutes).max(0) as u32;
    let since = clock.last_tick.unwrap_or(game.level.loaded_at);
    let own_end = (limit > 0).then(|| since + length.saturating_sub(clock.played));
    game.level.ends_at = game.states.get::<Booking>().0.or(own_end);
}

/// Gives the others time to answer a record. Classic leaves out maps with a red key.
pub(super) fn reward_record(game: &mut Game) {
    let missing = RECORD_MINUTES - game.states.get::<MapClock>().added_minutes;
    let has_red_key = game.states.get::<World>().has_red_key();
    if missing > 0 && game.level.ends_at.is_some() && !is_ending(game) && !is_booked(game) && !has_red_key {
        add_time(game, RECORD_MINUTES);
        game.announce(format!("The record adds {RECORD_MINUTES} minutes to the map."));
    }
}

fn is_booked(game: &Game) -> bool {
    game.states.get::<Booking>().0.is_some()
}

pub(super) fn tick(game: &mut Game) {
    let is_held = game.gsets().holdtime && game.players.present().next().is_none();
    let (now, clock) = (game.engine.now(), game.states.get_mut::<MapClock>());
    let passed = now.saturating_sub(clock.last_tick.replace(now).unwrap_or(now));
    if !is_held && clock.left != Some(Duration::ZERO) {
        clock.played += passed;
    }
    apply_time_limit(game);

    let left = time_left(game).filter(|_| !is_booked(game));
    let before = std::mem::replace(&mut game.states.get_mut::<MapClock>().left, left);
    let (Some(before), Some(left), false) = (before, left, is_ending(game)) else { return };
    let has_passed = |mark: Duration| before > mark && left <= mark;
    if left.is_zero() {
        end_menu::open(game);
    } else if has_passed(MINUTE) {
        game.announce("One minute is left on this map.");
        sounds::warn(game, Cue::OneMinute);
        game.notify("last_minute_began", |feature, game| feature.last_minute_began(game));
    } else if has_passed(5 * MINUTE) {
        game.announce("Five minutes are left on this map.");
        sounds::warn(game, Cue::FiveMinutes);
    }
}
