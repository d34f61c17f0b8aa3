//! The player model's animation, and footsteps.

use std::ops::RangeInclusive;

use jump_ffi::{EntityEvent, Slot};

use super::{Body, Mode};
use crate::game::Game;

const FOOTSTEP_SPEED: f32 = 225.0;
const FRAMES_PER_FOOTSTEP: u32 = 4;

/// A movement that plays once, over whatever the legs are doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Attack,
    Flip,
    Salute,
    Taunt,
    Wave,
    Point,
}

/// Has a player's model make a gesture.
pub fn gesture(game: &mut Game, slot: Slot, gesture: Gesture) {
    *game.players[slot].states.get_mut() = Animation { clip: Clip::Gesture(gesture), frames_played: 0 };
}

pub(super) fn advance(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let frame = player.states.get_mut::<Animation>().advance(&player.body);
    let running = player.body.ground.is_some() && player.body.speed() > FOOTSTEP_SPEED;
    let mut state = game.engine.body_mut(slot);
    state.frame = frame;
    if running && state.event == EntityEvent::NONE && game.level.frame.is_multiple_of(FRAMES_PER_FOOTSTEP) {
        state.event = EntityEvent::FOOTSTEP;
    }
}

#[derive(Default)]
pub(super) struct Animation {
    clip: Clip,
    frames_played: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Clip {
    #[default]
    Stand,
    Run,
    Jump,
    Die,
    Gesture(Gesture),
}

impl Animation {
    fn advance(&mut self, body: &Body) -> i32 {
        let length = |clip: Clip| clip.frames(body.is_ducked()).count() as i32;
        let wanted = match self.clip {
            _ if body.mode == Mode::Dead => Clip::Die,
            Clip::Gesture(_) if self.frames_played < length(self.clip) => self.clip,
            _ if body.ground.is_none() && !body.is_ducked() => Clip::Jump,
            _ if body.speed() > 0.0 => Clip::Run,
            _ => Clip::Stand,
        };
        if wanted != self.clip {
            *self = Self { clip: wanted, frames_played: 0 };
        }
        let step = match wanted {
            Clip::Stand | Clip::Run => self.frames_played % length(wanted),
            _ => self.frames_played.min(length(wanted) - 1),
        };
        self.frames_played = step + 1;
        wanted.frames(body.is_ducked()).start() + step
    }
}

impl Clip {
    /// The frames of the stock player models, which `G_SetClientFrame` uses.
    fn frames(self, ducked: bool) -> RangeInclusive<i32> {
        match (self, ducked) {
            (Self::Stand, false) => 0..=39,
            (Self::Stand, true) => 135..=153,
            (Self::Run, false) => 40..=45,
            (Self::Run, true) => 154..=159,
            (Self::Jump, _) => 66..=67,
            (Self::Die, false) => 178..=183,
            (Self::Die, true) => 173..=177,
            (Self::Gesture(Gesture::Attack), false) => 46..=53,
            (Self::Gesture(Gesture::Attack), true) => 160..=168,
            (Self::Gesture(Gesture::Flip), _) => 72..=83,
            (Self::Gesture(Gesture::Salute), _) => 84..=94,
            (Self::Gesture(Gesture::Taunt), _) => 95..=111,
            (Self::Gesture(Gesture::Wave), _) => 112..=122,
            (Self::Gesture(Gesture::Point), _) => 123..=134,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use jump_ffi::EntityId;

    use super::*;

    #[test]
    fn a_run_loops_and_a_jump_holds() {
        let running = Body { mode: Mode::Walking, velocity: Vec3::X, ground: Some(EntityId::WORLD), ..Body::default() };
        let mut animation = Animation::default();
        assert_eq!([(); 7].map(|()| animation.advance(&running)), [40, 41, 42, 43, 44, 45, 40]);
        assert_eq!([(); 3].map(|()| animation.advance(&Body { ground: None, ..running })), [66, 67, 67]);
    }
}
