//! Walls that stop some players and not others.

use glam::Vec3;
use jump_ffi::{Engine, Slot, Solid, units};
use jump_mapfile::Class;

use crate::world::draft::{Built, Draft, Refusal};
use crate::world::kind::{Kind, kind};
use crate::world::scenery::{Personal, beam_colors};
use crate::world::thing::Presence;
use crate::world::visitor::Meeting;
use crate::world::{Gains, Remark, Scene, ThingId, World};

/// A trigger that puts a player back where the last frame found them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Barrier {
    Checkpoints(i32),
    LapCheckpoints(i32),
    OneWay { direction: Vec3, or_at_speed: Option<f32> },
    SpeedLimit(f32),
}

/// A solid that is there for some players only.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CheckpointBrush {
    pub count: i32,
    pub count_is_id: bool,
    pub appears: bool,
}

impl Barrier {
    pub fn build(draft: &mut Draft) -> Built {
        draft.trigger_brush()?;
        let (count, speed) = (draft.keys.int("count"), draft.keys.float("speed"));
        if draft.is(Class::OneWayWall) {
            let direction = units::axes(draft.thing.angles)[0];
            return Ok(Kind::Barrier(Self::OneWay { direction, or_at_speed: draft.flag(1).then_some(speed) }));
        }
        if draft.is(Class::TriggerSlower) {
            return Ok(Kind::Barrier(Self::SpeedLimit(speed)));
        }
        if let Some(colors) = beam_colors(draft.keys.flags()) {
            draft.show.personal.push((draft.id, Personal::Sparks { color: colors as u8 }));
        }
        Ok(Kind::Barrier(if draft.keys.int("style") == 1 {
            Self::LapCheckpoints(count)
        } else {
            Self::Checkpoints(count)
        }))
    }

    /// What a player lacks, if it is checkpoints that it asks for.
    pub fn lacking(self, gains: &Gains) -> Option<Remark> {
        match self {
            Self::Checkpoints(needed) if gains.checkpoints() < needed => Some(Remark::BarrierNeedsCheckpoints(needed)),
            Self::LapCheckpoints(needed) if gains.lap_checkpoints() < needed => {
                Some(Remark::BarrierNeedsLapCheckpoints(needed))
            }
            _ => None,
        }
    }

    /// As `cpwall_touch` and `one_way_wall_touch`.
    fn meet(self, meeting: &mut Meeting) {
        let (body, condition) = (&mut *meeting.visitor.body, &*meeting.visitor.condition);
        let speed = condition.last_frame.speed;
        let refusal = match self {
            Self::OneWay { direction, .. } if body.velocity.dot(direction) > 0.0 => None,
            Self::OneWay { or_at_speed: None, .. } => Some(Remark::WrongWay),
            Self::OneWay { or_at_speed: Some(needed), .. } => (speed < needed).then_some(Remark::TooSlow(needed)),
            Self::SpeedLimit(limit) => (speed > limit).then_some(Remark::TooFast(limit)),
            Self::Checkpoints(_) | Self::LapCheckpoints(_) => self.lacking(&condition.gains),
        };
        if let Some(remark) = refusal {
            (body.origin, body.velocity) = (condition.last_frame.origin, Vec3::ZERO);
            meeting.refuse(remark);
        }
    }
}

impl CheckpointBrush {
    pub fn build(draft: &mut Draft) -> Built {
        let count =
            Some(draft.keys.int("count")).filter(|&count| count != 0).ok_or(Refusal::Keys("it needs a \"count\""))?;
        draft.solid_brush()?;
        draft.show.personal.push((draft.id, Personal::brush(draft.keys, draft.engine)));
        Ok(Kind::CheckpointBrush(Self { count, count_is_id: draft.flag(2), appears: draft.flag(1) }))
    }

    pub fn is_there_for(self, gains: &Gains) -> bool {
        let is_earned = if self.count_is_id { gains.holds(self.count) } else { gains.checkpoints() >= self.count };
        is_earned == self.appears
    }
}

impl Scene<'_> {
    pub(in crate::world) fn touch_barrier(&mut self, id: ThingId, slot: Slot) {
        let barrier = *kind!(self, id, Barrier);
        if let Some(mut meeting) = self.meet(slot, id) {
            barrier.meet(&mut meeting);
        }
    }
}

impl World {
    /// Runs a trace with the checkpoint brushes as they are for one player.
    pub fn as_met_by<T>(&self, gains: &Gains, engine: &mut Engine, action: impl FnOnce(&mut Engine) -> T) -> T {
        self.set_brushes_for(Some(gains), engine);
        let outcome = action(engine);
        self.set_brushes_for(None, engine);
        outcome
    }

    /// For nobody, they are all solid.
    pub(in crate::world) fn set_brushes_for(&self, gains: Option<&Gains>, engine: &mut Engine) {
        for id in &self.index.checkpoint_brushes {
            let thing = &self.things[id.index()];
            if let (Kind::CheckpointBrush(brush), Some(entity)) = (&thing.kind, self.fixtures[id.index()].entity) {
                let is_there =
                    thing.presence == Presence::Present && gains.is_none_or(|gains| brush.is_there_for(gains));
                engine.set_solid(entity, if is_there { Solid::Brush } else { Solid::Not });
            }
        }
    }
}
