//! A player, as the world knows them.

mod gains;
mod hazards;
mod powers;
mod rests;
mod vitals;

use glam::Vec3;
use jump_ffi::{Slot, UserCmd};
use jump_mapfile::Msets;
use jump_runs::Team;

pub use gains::{Gains, Side};
pub(super) use hazards::{Breath, SOUNDS};
pub(super) use powers::PowerUp;
pub use powers::{PowerArmor, Powers};
pub use rests::Rests;
pub use vitals::Vitals;
pub(super) use vitals::{Armor, Blow};

use super::time::SECOND;
use super::{Notice, Remark, ThingId};
use crate::player::{Body, Mode, Players};

/// All that the world keeps about one attempt. Its times are frames left, so it can be restored at any moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    pub gains: Gains,
    pub vitals: Vitals,
    pub powers: Powers,
    /// Set from a teleport until the next move. See [`Self::aim`].
    pub has_lost_aim: bool,
    /// Set while a hook or grapple pulls the player: it breaks any fall.
    pub is_roped: bool,
    pub rests: Rests,
    pub last_frame: LastFrame,
    /// Refusals repeat with every command, so they are spaced out.
    pub quiet_frames: u32,
}

/// Whether a practising player takes no damage.
#[derive(Default)]
pub struct Immunity(pub bool);

/// A bit for each numbered trigger that a player has set off on this map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UsedTriggers {
    pub numbers: u32,
}

/// Some rules go by how their last tick found the player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LastFrame {
    pub origin: Vec3,
    pub velocity: Vec3,
    pub view: Vec3,
    /// Whole units a second, horizontally.
    pub speed: f32,
    /// What the player stood on moved, and no command has found the ground since.
    pub lost_footing: bool,
}

impl LastFrame {
    /// The body leans a third as far as the view.
    pub(super) fn body_angles(&self) -> Vec3 {
        Vec3::new(self.view.x / 3.0, self.view.y, 0.0)
    }
}

impl Condition {
    /// A player who has just spawned in `body`.
    pub fn new(body: &Body, side: Side, msets: &Msets) -> Self {
        let mut condition = Self { vitals: Vitals::new(msets), ..Self::default() };
        condition.gains.side = side;
        condition.rests.make_room();
        condition.settle(body);
        condition
    }

    /// Forgets the last frame, after the player was put somewhere by a command: it must not count as a fall, nor
    /// may a barrier send them back there.
    pub fn settle(&mut self, body: &Body) {
        let (origin, velocity, view) = (body.origin, body.velocity, self.aim(body));
        self.last_frame = LastFrame { origin, velocity, view, speed: body.speed() as u32 as f32, lost_footing: false };
    }

    /// Whether it holds nothing that a start line leaves a player and that would be to their gain.
    pub fn is_plain(&self, world: &super::World) -> bool {
        let Self { gains, vitals, powers, .. } = self;
        let is_hazard = |id: ThingId| {
            world.things.get(id.index()).is_none_or(|thing| matches!(thing.kind, super::kind::Kind::Hurt(_)))
        };
        (1..=world.msets.health.max(1)).contains(&vitals.health)
            && *powers == (Powers { cells: powers.cells, ..Powers::default() })
            && (gains.lasting_gravity, gains.passing_gravity, gains.has_flag, gains.has_quad)
                == (None, None, false, false)
            && gains.items.iter().all(|&id| {
                world.class_of(id).is_some_and(|class| world.fixtures.iter().all(|lock| lock.key != Some(class)))
            })
            && !self.is_roped
            && !self.has_lost_aim
            && !self.rests.things().any(is_hazard)
    }

    /// The angles that shots and the jetpack go by. `teleporter_touch` zeroes them when it turns the view.
    pub fn aim(&self, body: &Body) -> Vec3 {
        if self.has_lost_aim { Vec3::ZERO } else { body.view_angles }
    }

    pub(super) fn pass_frame(&mut self) {
        self.rests.pass_frame();
        self.quiet_frames = self.quiet_frames.saturating_sub(1);
        self.vitals.pass_frame();
    }
}

/// One player in the map.
pub(super) struct Visitor<'a> {
    pub slot: Slot,
    pub team: Team,
    /// After a finish, checkpoints and finishes do nothing.
    pub has_finished: bool,
    pub is_immune: bool,
    pub input: UserCmd,
    pub body: &'a mut Body,
    pub condition: &'a mut Condition,
}

impl Players {
    /// The player in this slot, if they are on a team and not flying through walls.
    pub(super) fn visitor(&mut self, slot: Slot) -> Option<Visitor<'_>> {
        let player = &mut self[slot];
        let team = player.team.filter(|_| player.is_present() && player.body.mode != Mode::Flying)?;
        let (has_finished, input) = (player.timer.is_finished(), player.input);
        let is_immune = player.states.get::<Immunity>().0;
        Some(Visitor {
            slot,
            team,
            has_finished,
            is_immune,
            input,
            body: &mut player.body,
            condition: player.states.get_mut(),
        })
    }
}

/// A player's meeting with a thing that concerns nobody else.
pub(super) struct Meeting<'a> {
    pub visitor: Visitor<'a>,
    pub thing: ThingId,
    pub msets: &'a Msets,
    pub notices: &'a mut Vec<(Slot, Notice)>,
}

impl Meeting<'_> {
    pub fn notify(&mut self, notice: Notice) {
        self.notices.push((self.visitor.slot, notice));
    }

    pub fn refuse(&mut self, remark: Remark) {
        if self.visitor.condition.quiet_frames == 0 {
            self.visitor.condition.quiet_frames = 3 * SECOND;
            self.notify(Notice::Told(remark));
        }
    }

    pub fn gains(&mut self) -> &mut Gains {
        &mut self.visitor.condition.gains
    }

    pub fn vitals(&mut self) -> &mut Vitals {
        &mut self.visitor.condition.vitals
    }

    /// Whether the thing ignores this player for now.
    pub fn is_resting(&self) -> bool {
        self.rest_left() > 0
    }

    /// For how many frames more it does.
    pub fn rest_left(&self) -> u32 {
        self.visitor.condition.rests.frames_left(self.thing)
    }

    /// Has the thing ignore this player for a while. False if it does so already.
    pub fn rest(&mut self, frames: u32) -> bool {
        if self.is_resting() {
            return false;
        }
        self.visitor.condition.rests.begin(self.thing, frames);
        true
    }
}
