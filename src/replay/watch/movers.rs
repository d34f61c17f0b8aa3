//! The doors and lifts of the replay that a player watches.
//!
//! A replay holds the world as it began. From there a copy runs along with it, and the runner's path and shots set off
//! what they did. Without that beginning, as for an imported replay, the copy starts from the freshly loaded map.

use glam::Vec3;
use jump_ffi::{Slot, units};
use jump_runs::WorldKind;
use jump_runs::replay::{EventKind, Replay, Stance, Weapon};

use super::playhead::FRAME_MS;
use crate::game::Game;
use crate::player::{Body, Clock};
use crate::replay::{Opening, Outside};
use crate::world::stored::Snapshot;
use crate::world::{self, Showing};

/// A seek that needs more frames of the copy than this takes several server frames.
const FRAMES_AT_ONCE: u32 = 150;
/// Going back starts from a keyframe. A long replay has no more of them than this, and a short one has them this close.
const MOST_KEYFRAMES: u32 = 64;
const LEAST_FRAMES_APART: u32 = 50;

/// How far a viewer's copy has come.
#[derive(Default)]
pub(super) struct Movers {
    cursor: Cursor,
    /// Oldest first. Empty until the copy has been set up.
    keyframes: Vec<(Cursor, Snapshot)>,
    /// Whether the replay's frames are its marks. Otherwise they follow from the clock.
    goes_by_marks: bool,
}

/// What has been played, each counted from the replay's beginning.
#[derive(Clone, Copy, Default)]
struct Cursor {
    samples: usize,
    events: usize,
    frames: u32,
    clock: Clock,
    /// The replay's timer at the latest frame.
    frame_at: f64,
}

impl Movers {
    /// Brings the copy to a moment. `is_playing` says that it runs on at a speed at which it can be heard.
    pub(super) fn show(&mut self, game: &mut Game, viewer: Slot, replay: &Replay, ms: f64, is_playing: bool) {
        let is_this_map =
            replay.header.run.fingerprint.is_some_and(|theirs| theirs.plays_like(&game.level.map.fingerprint));
        world::show_copy(game, viewer, is_playing, |copy| {
            if self.keyframes.is_empty() {
                self.begin(copy, replay, is_this_map);
            }
            let nearest = self.keyframes.partition_point(|(cursor, _)| cursor.frame_at <= ms).saturating_sub(1);
            let (cursor, snapshot) = &self.keyframes[nearest];
            if (ms < self.cursor.frame_at && self.cursor.frames > 0) || cursor.frames > self.cursor.frames {
                copy.begin_with(Some(snapshot));
                self.cursor = *cursor;
            }
            self.play_until(copy, replay, ms);
            copy.show_ahead(((ms - self.cursor.frame_at) / FRAME_MS).clamp(0.0, 1.0) as f32 - 0.5);
        });
    }

    fn begin(&mut self, copy: &mut Showing, replay: &Replay, is_this_map: bool) {
        let rules = replay.header.setup.as_ref().and_then(|setup| setup.rules().ok());
        let inputs = replay.inputs.as_ref().filter(|_| is_this_map);
        let opening = inputs.zip(rules).and_then(|(inputs, rules)| Opening::decode(inputs, rules));
        copy.begin_with(opening.as_ref().map(|(opening, _)| &opening.world));
        self.goes_by_marks = opening.is_some() && WorldKind::of(&replay.header.extras) != WorldKind::Own;
        let clock = opening.map(|(_, sequel)| sequel.clock()).unwrap_or_default();
        self.cursor = Cursor { clock, frame_at: replay.moment_of(0), ..Cursor::default() };
        self.keyframes.push((self.cursor, copy.snapshot()));
    }

    fn play_until(&mut self, copy: &mut Showing, replay: &Replay, ms: f64) {
        let length = replay.path.last().map_or(0, |sample| sample.at);
        let apart = (length / FRAME_MS as u32 / MOST_KEYFRAMES).max(LEAST_FRAMES_APART);
        let end = self.cursor.frames + FRAMES_AT_ONCE;
        while self.cursor.frames < end {
            if self.take_frame(replay) {
                copy.run_frame();
                let cursor = &mut self.cursor;
                (cursor.frames, cursor.frame_at) =
                    (cursor.frames + 1, replay.moment_of(cursor.samples.saturating_sub(1)));
                if cursor.frames == apart * self.keyframes.len() as u32 {
                    self.keyframes.push((*cursor, copy.snapshot()));
                }
            } else if self.cursor.samples < replay.path.len() && replay.moment_of(self.cursor.samples) <= ms {
                self.play_sample(copy, replay);
            } else {
                return;
            }
        }
    }

    fn take_frame(&mut self, replay: &Replay) -> bool {
        match replay.inputs.as_ref().filter(|_| self.goes_by_marks) {
            Some(inputs) => inputs
                .frames
                .get(self.cursor.frames as usize)
                .is_some_and(|mark| mark.commands as usize <= self.cursor.samples),
            None => self.cursor.clock.take_tick(),
        }
    }

    fn play_sample(&mut self, copy: &mut Showing, replay: &Replay) {
        let cursor = &mut self.cursor;
        let (sample, before) =
            (&replay.path[cursor.samples], cursor.samples.checked_sub(1).map(|index| &replay.path[index]));
        let lasted = sample.at - before.map_or(0, |before| before.at);
        if !self.goes_by_marks {
            cursor.clock.count(lasted.try_into().unwrap_or(u8::MAX));
        }
        let body = if sample.stance.contains(Stance::DUCKED) { Body::default().crouched() } else { Body::default() };
        let here = body.bounds.at(sample.position().into());
        // A thinned path could step over a trigger.
        let from = before.filter(|_| replay.inputs.is_none() && !sample.stance.contains(Stance::SNAPPED));
        copy.pass_by(from.map_or(here, |from| here.around_both(body.bounds.at(from.position().into()))));
        while let Some(event) = replay.events.get(cursor.events).filter(|event| event.sample as usize <= cursor.samples)
        {
            play_event(copy, event.kind);
            cursor.events += 1;
        }
        cursor.samples += 1;
    }
}

fn play_event(copy: &mut Showing, event: EventKind) {
    let hit = |copy: &mut Showing, at: [i16; 3], weapon| {
        let (damage, radius) = match weapon {
            Weapon::Blaster | Weapon::Hyperblaster => (15, 0.0),
            Weapon::Machinegun | Weapon::Chaingun => (8, 0.0),
            Weapon::Shotgun | Weapon::SuperShotgun => (48, 0.0),
            Weapon::Railgun | Weapon::Grapple => (100, 0.0),
            Weapon::RocketLauncher => (120, 120.0),
            Weapon::GrenadeLauncher | Weapon::HandGrenade => (120, 160.0),
            Weapon::Bfg => (200, 100.0),
        };
        let at: Vec3 = units::from_eighths(at);
        copy.hit_at(at, damage, radius);
    };
    match (event, Outside::of_event(event)) {
        (EventKind::Explosion { weapon, origin, .. }, _) => hit(copy, origin, weapon),
        (EventKind::Hitscan { weapon, end, .. }, _) => hit(copy, end, weapon),
        (_, Some((_, Outside::Interaction { interaction, is_ahead }))) => copy.repeat(interaction, is_ahead),
        _ => {}
    }
}
