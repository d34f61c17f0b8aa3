//! Teleporters.

use glam::Vec3;
use jump_ffi::{Bounds, Effects, Slot, Solid};
use jump_mapfile::{Class, Entity};
use jump_runs::{Rules, Team};

use crate::world::draft::{Built, Draft, Refusal, upright};
use crate::world::kind::{Kind, kind};
use crate::world::visitor::Visitor;
use crate::world::{Notice, Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Teleporter {
    pub keeps_velocity: bool,
    pub keeps_view: bool,
    /// The player arrives as far from the destination as they were from its centre.
    pub keeps_offset: bool,
    pub ignores_easy: bool,
    pub least_speed: f32,
    pub checkpoints: i32,
    pub style: i32,
}

impl Teleporter {
    /// The space above a pad that sends a player off.
    pub const ABOVE_PAD: Bounds = upright(8.0, 8.0, 24.0);

    pub fn brush(draft: &mut Draft) -> Built {
        draft.fixture.target.ok_or(Refusal::Keys("it needs a \"target\""))?;
        draft.trigger_brush()?;
        Ok(Self::sensor(draft.keys))
    }

    pub fn pad(draft: &mut Draft) -> Built {
        draft.fixture.target.ok_or(Refusal::Keys("it needs a \"target\""))?;
        let hum = draft.engine.sound("world/amb10.wav");
        draft.look(|state| (state.skin, state.effects, state.sound) = (1, Effects::TELEPORTER, hum))?;
        Self::destination_pad(draft)
    }

    pub fn destination_pad(draft: &mut Draft) -> Built {
        draft.model("models/objects/dmspot/tris.md2")?;
        draft.shape(upright(32.0, -24.0, -16.0), Solid::Box).and(Ok(Kind::Inert))
    }

    pub fn sensor(keys: &Entity) -> Kind {
        let is_brush = keys.class() == Some(Class::TriggerTeleport);
        Kind::Teleporter(Self {
            keeps_velocity: keys.flags() & 1 != 0,
            keeps_view: keys.flags() & (1 | 2) != 0,
            keeps_offset: is_brush && keys.is("message", "telehack"),
            ignores_easy: keys.flags() & 128 != 0,
            least_speed: if is_brush { keys.float("speed") } else { 0.0 },
            checkpoints: keys.int("count"),
            style: keys.int("style"),
        })
    }

    fn takes(self, visitor: &Visitor) -> bool {
        const AT_LEAST: i32 = 1337;
        let gains = &visitor.condition.gains;
        let has_the_count = match gains.checkpoints() {
            _ if self.checkpoints <= 0 => true,
            held if self.style == AT_LEAST => held >= self.checkpoints,
            held => held == self.checkpoints,
        };
        let has_the_box = match self.style {
            1000..1064 => !gains.holds(self.style - 1000),
            2000..2064 => gains.holds(self.style - 2000),
            _ => true,
        };
        let is_ignored = self.ignores_easy && visitor.team == Team::Easy;
        has_the_count && has_the_box && !is_ignored && visitor.condition.last_frame.speed >= self.least_speed
    }
}

impl Scene<'_> {
    /// `teleporter_touch`.
    pub(in crate::world) fn teleport(&mut self, id: ThingId, slot: Slot) {
        const FREEZE_MS: u32 = 160;
        let teleporter = *kind!(self, id, Teleporter);
        let Some(destination) = self.world.named(self.world.fixtures[id.index()].target).next() else { return };
        let Some(visitor) = self.players.visitor(slot).filter(|visitor| teleporter.takes(visitor)) else { return };
        let (destination, body) = (&self.world.things[destination.index()], visitor.body);
        let offset =
            if teleporter.keeps_offset { body.origin - self.world.center(id) + Vec3::Z * 20.0 } else { Vec3::ZERO };
        visitor.condition.last_frame.origin = offset + destination.origin;
        body.origin = visitor.condition.last_frame.origin + Vec3::Z * 10.0;
        if !teleporter.keeps_velocity {
            body.velocity = Vec3::ZERO;
        }
        if !teleporter.keeps_view && self.world.rules >= Rules::V2 {
            body.face(destination.angles, &visitor.input);
            (visitor.condition.has_lost_aim, visitor.condition.last_frame.view) = (true, Vec3::ZERO);
        } else if !teleporter.keeps_view {
            body.aim(destination.angles, &visitor.input);
        }
        if !self.world.msets.fasttele {
            body.freeze(FREEZE_MS);
        }
        self.world.notices.push((slot, Notice::Teleported(id)));
        self.clear_destination(slot);
    }
}
