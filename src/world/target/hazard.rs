//! Lasers and earthquakes. Players are not solid, so beams pass through them.

use glam::Vec3;
use jump_ffi::{Bounds, Contents, ModelIndex, RenderFlags, Solid, TempEntity};

use crate::world::draft::{Built, Draft, upright};
use crate::world::kind::{Kind, kind};
use crate::world::scenery::beam_colors;
use crate::world::thing::Presence;
use crate::world::time::SECOND;
use crate::world::{Notice, Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Laser {
    pub direction: Vec3,
    pub damage: i32,
    pub is_on: bool,
    /// It ignores use for the map's first second.
    pub is_ready: bool,
    pub colors: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Earthquake {
    pub frames: u32,
    pub lift: f32,
    pub ends: u32,
}

impl Laser {
    pub fn build(draft: &mut Draft) -> Built {
        let colors = beam_colors(draft.keys.flags() >> 1).unwrap_or(0);
        let width = if draft.flag(64) { 16 } else { 4 };
        draft.look(|state| {
            // A beam needs some model to be sent at all.
            state.model = ModelIndex::from(1);
            state.render = RenderFlags::BEAM | RenderFlags::TRANSLUCENT;
            (state.frame, state.skin) = (width, colors.cast_signed());
        })?;
        draft.shape(upright(8.0, -8.0, 8.0), Solid::Not)?;
        draft.hide_if(true);
        draft.thing.due = Some(SECOND);
        let (direction, damage) = (draft.take_direction(), draft.keys.int_or("dmg", 1));
        Ok(Kind::Laser(Self { direction, damage, is_on: draft.flag(1), is_ready: false, colors }))
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { is_on, is_ready, .. } = self;
        self == Self { is_on, is_ready, ..loaded }
    }
}

impl Earthquake {
    pub fn build(draft: &mut Draft) -> Kind {
        const PLAYER_MASS: f32 = 200.0;
        draft.sounds(["world/quake.wav", "", ""]);
        let frames = crate::world::time::frames(draft.keys.int_or("count", 5) as f32);
        Kind::Earthquake(Self { frames, lift: draft.keys.float_or("speed", 200.0) * (100.0 / PLAYER_MASS), ends: 0 })
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { ends, .. } = self;
        self == Self { ends, ..loaded }
    }
}

impl Scene<'_> {
    pub(in crate::world) fn use_laser(&mut self, id: ThingId) {
        let laser = kind!(self, id, Laser);
        if laser.is_ready {
            laser.is_on = !laser.is_on;
            self.laser_is_due(id);
        }
    }

    /// As `target_laser_think`.
    pub(in crate::world) fn laser_is_due(&mut self, id: ThingId) {
        const REACH: f32 = 2048.0;
        let laser = kind!(self, id, Laser);
        laser.is_ready = true;
        let laser = *laser;
        let was_on = self.world.things[id.index()].presence == Presence::Present;
        self.set_presence(id, if laser.is_on { Presence::Present } else { Presence::Hidden });
        self.world.schedule(id, laser.is_on.then_some(1));
        if !laser.is_on {
            return;
        }
        let from = self.world.things[id.index()].origin;
        let aim = self.world.named(self.world.fixtures[id.index()].target).next();
        let direction = aim.map_or(laser.direction, |aim| (self.world.center(aim) - from).normalize_or_zero());
        let hit =
            self.engine.trace(from, Bounds::POINT, from + direction * REACH, None, Contents::SOLID | Contents::MONSTER);
        // A beam is drawn from its origin to its old origin.
        self.restyle(id, |state| state.old_origin = hit.end);
        if !was_on {
            self.show_effect(
                hit.end,
                TempEntity::LaserSparks { count: 8, at: hit.end, normal: hit.normal, color: laser.colors as u8 },
            );
        }
        if let Some(victim) = self.world.thing_of(hit.entity) {
            self.damage(victim, laser.damage, None);
        }
    }

    pub(in crate::world) fn use_earthquake(&mut self, id: ThingId) {
        let now = self.world.frame;
        let quake = kind!(self, id, Earthquake);
        quake.ends = now.saturating_add(quake.frames);
        self.world.schedule(id, Some(1));
    }

    /// As `target_earthquake_think`.
    pub(in crate::world) fn earthquake_is_due(&mut self, id: ThingId) {
        const SHOVE: f32 = 150.0;
        let quake = *kind!(self, id, Earthquake);
        if quake.ends.abs_diff(self.world.frame) % 5 == 4 {
            self.play(id, self.world.fixtures[id.index()].sounds.start, 1.0, 0.0);
        }
        let mut dice = self.world.dice(id);
        let (x, y) = (dice.signed() * SHOVE, dice.signed() * SHOVE);
        for slot in self.cast() {
            let Some(body) = self.players.visitor(slot).map(|visitor| visitor.body) else { continue };
            if !self.world.spares_players && body.ground.take().is_some() {
                let before = body.velocity;
                body.velocity = Vec3::new(before.x + x, before.y + y, quake.lift);
                self.world.notices.push((slot, Notice::Knocked(body.velocity - before)));
            }
        }
        self.world.schedule(id, (self.world.frame < quake.ends).then_some(1));
    }
}
