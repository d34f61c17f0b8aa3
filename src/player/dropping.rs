//! Dropping a player so that they learn why. The engine's `kick` discards whatever they have yet to receive.

use std::time::Duration;

use jump_ffi::Slot;

use super::{Player, join};
use crate::command::{Args, Caller, Command, Outcome};
use crate::game::{Feature, Game};
use crate::server::log_activity;

/// Enough for the reason to be sent a second time.
const DELIVERY: Duration = Duration::from_millis(500);
/// A client that acknowledges nothing goes anyway.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// When the player is to be kicked.
#[derive(Default)]
pub(super) struct KickAt(Option<Duration>);

impl Game {
    /// Tells a player "You were dropped: `reason`." and disconnects them once that has arrived.
    pub fn drop_player(&mut self, slot: Slot, reason: &str) {
        if !self.players[slot].is_connected() || self.players[slot].is_being_dropped() {
            return;
        }
        if self.players[slot].team.is_some() {
            join(self, slot, None);
        }
        let player = &mut self.players[slot];
        player.states.get_mut::<KickAt>().0 = Some(self.engine.now() + LONGEST_WAIT);
        player.output.discard_prints();
        log_activity(format_args!("{} is dropped: {reason}", player.name.to_text()));
        self.tell(slot, format!("You were dropped: {reason}."));
    }
}

impl Player {
    /// Whether [`Game::drop_player`] was called for them.
    pub fn is_being_dropped(&self) -> bool {
        self.states.get::<KickAt>().0.is_some()
    }
}

/// Carries out [`Game::drop_player`].
pub struct Dropping;

impl Feature for Dropping {
    fn permit(&self, game: &mut Game, caller: Caller, _: &Command, _: &Args) -> Outcome {
        match caller.slot() {
            Some(slot) if game.players[slot].is_being_dropped() => Err("".into()),
            _ => Ok(()),
        }
    }

    fn frame(&self, game: &mut Game) {
        let now = game.engine.now();
        for slot in game.players.connected_slots() {
            let player = &mut game.players[slot];
            let Some(due) = &mut player.states.get_mut::<KickAt>().0 else { continue };
            if now >= *due {
                *due = now + LONGEST_WAIT;
                game.engine.run_console_command("kick", &[slot.index().to_string().as_bytes()]);
            } else if !player.output.has_unsent_text() {
                *due = (*due).min(now + DELIVERY + Duration::from_millis(game.engine.ping(slot).into()) * 2);
            }
        }
    }
}
