//! Flood control, under the stock game's cvars.

use std::collections::VecDeque;
use std::time::Duration;

use jump_ffi::Slot;

use crate::command::Outcome;
use crate::game::Game;
use crate::server::CvarDeclaration;

const MESSAGES: CvarDeclaration =
    CvarDeclaration::new("flood_msgs", "4", "Chat lines allowed within `flood_persecond`, up to 64; 0 is no limit");
const WINDOW: CvarDeclaration = CvarDeclaration::new("flood_persecond", "4", "The seconds that `flood_msgs` is about");
const PENALTY: CvarDeclaration = CvarDeclaration::new("flood_waitdelay", "10", "Seconds of silence after a flood");
pub(super) const CVARS: &[CvarDeclaration] = &[MESSAGES, WINDOW, PENALTY];

#[derive(Default)]
pub(super) struct Spoken {
    /// Newest first.
    times: VecDeque<Duration>,
    quiet_until: Duration,
}

/// Counts a line, unless it is one too many.
pub(super) fn count(game: &mut Game, slot: Slot) -> Outcome {
    let seconds = |cvar: CvarDeclaration| Duration::from_secs_f64(cvar.number(&game.engine).clamp(0.0, 3600.0));
    let (allowed, now) = (MESSAGES.number(&game.engine).min(64.0) as usize, game.engine.now());
    let spoken = game.players[slot].states.get_mut::<Spoken>();
    let oldest = allowed.checked_sub(1).and_then(|index| spoken.times.get(index));
    if now >= spoken.quiet_until && oldest.is_some_and(|&oldest| now - oldest < seconds(WINDOW)) {
        spoken.quiet_until = now + seconds(PENALTY);
    }
    if now < spoken.quiet_until {
        let wait = (spoken.quiet_until - now).as_secs_f32().ceil();
        return Err(format!("You are talking too fast; wait {wait} s.").into());
    }
    spoken.times.push_front(now);
    spoken.times.truncate(allowed);
    Ok(())
}
