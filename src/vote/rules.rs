//! Who may call which vote, and when.

use std::time::Duration;

use jump_ffi::Slot;
use jump_sql::bans::BanFlags;

use super::floor::Floor;
use crate::admin;
use crate::command::{Outcome, Right};
use crate::game::Game;
use crate::maps::{self, MapClock};
use crate::player::Player;

/// So that everyone has arrived before anyone is voted off.
const SETTLING_SECONDS: i32 = 20;
/// The last minutes are kept free for time votes.
const CLOSING_TIME: Duration = Duration::from_secs(120);
/// How far into a map those still loading it count. Not for good: Yamagi says nothing of one who gives up.
const LOADING_TIME: Duration = Duration::from_secs(60);
/// So few can agree among themselves when to move on.
const FEW_PLAYERS: usize = 2;

/// The kinds of vote that have rules of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Map,
    Time,
    NextMaps,
    Boot,
    Silence,
}

pub(super) fn require_free_floor(game: &Game) -> Outcome {
    match &game.states.get::<Floor>().vote {
        Some(vote) => Err(format!("A vote is in progress: {}.", vote.motion).into()),
        None => Ok(()),
    }
}

/// Whether a connected player can be expected to answer.
pub(super) fn is_awaited(game: &Game, player: &Player) -> bool {
    !player.is_idle() && (player.is_present() || game.states.get::<MapClock>().played < LOADING_TIME)
}

pub(super) fn may_call(game: &Game, slot: Slot, kind: Kind) -> Outcome {
    require_free_floor(game)?;
    game.refuse_hushed(slot)?;
    let (player, gsets) = (&game.players[slot], game.gsets());
    let (ban, opens_after) = match kind {
        Kind::Map => (BanFlags::MAP_VOTES, gsets.nomapvotetime),
        Kind::Time => (BanFlags::MAP_VOTES, gsets.notimevotetime),
        Kind::NextMaps => (BanFlags::MAP_VOTES, 0),
        Kind::Boot => (BanFlags::BOOT_VOTES, SETTLING_SECONDS),
        Kind::Silence => (BanFlags::SILENCE_VOTES, SETTLING_SECONDS),
    };
    let is_about_this_map = matches!(kind, Kind::Map | Kind::Time);
    let is_free = Right::NO_VOTE_LIMITS.is_held_by(game, player.id.into());
    let wait = i64::from(opens_after) - game.states.get::<MapClock>().played.as_secs() as i64;
    let are_few = game.players.connected().filter(|player| is_awaited(game, player)).count() <= FEW_PLAYERS;
    let failures = admin::conduct(game, player).failed_votes;

    let refusal = if maps::is_ending(game) {
        "The map is ending.".to_owned()
    } else if game.states.get::<Floor>().is_closed {
        "An admin has forbidden votes on this map.".to_owned()
    } else if admin::ban_on(game, player, ban).is_some() {
        "You are banned from calling such votes.".to_owned()
    } else if player.is_idle() {
        "You are idle; type \"idle\" to come back first.".to_owned()
    } else if is_free {
        return Ok(());
    } else if gsets.max_votes > 0 && failures >= gsets.max_votes {
        format!("{failures} of your votes have failed, so you can call no more on this map.")
    } else if wait > 0 && !(is_about_this_map && are_few) {
        format!("Such votes open in {wait} seconds.")
    } else if !is_about_this_map && maps::time_left(game).is_some_and(|left| left < CLOSING_TIME) {
        "Such votes are closed in a map's last two minutes.".to_owned()
    } else {
        return Ok(());
    };
    Err(refusal.into())
}
