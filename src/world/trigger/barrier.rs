//! Walls that stop some players and not others.

use glam::Vec3;
use jump_ffi::{Engine, Solid, units};
use jump_mapfile::Class;
use serde::{Deserialize, Serialize};

use crate::world::draft::{Built, Draft, Refusal};
use crate::world::scenery::{Personal, beam_colors};
use crate::world::thing::{Kind, Presence};
use crate::world::visitor::Meeting;
use crate::world::{Progress, Remark, World};

/// A trigger that puts a player back where the last frame found them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Barrier {
    Checkpoints(i32),
    LapCheckpoints(i32),
    OneWay { direction: Vec3, or_at_speed: Option<f32> },
    SpeedLimit(f32),
}

/// A solid that is there for some players only.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckpointBrush {
    count: i32,
    count_is_id: bool,
    appears: bool,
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
    pub fn lacking(self, progress: &Progress) -> Option<Remark> {
        match self {
            Self::Checkpoints(needed) if progress.checkpoints() < needed => {
                Some(Remark::BarrierNeedsCheckpoints(needed))
            }
            Self::LapCheckpoints(needed) if progress.lap_checkpoints() < needed => {
                Some(Remark::BarrierNeedsLapCheckpoints(needed))
            }
            _ => None,
        }
    }

    pub(super) fn meet(self, meeting: &mut Meeting) {
        let (body, standing) = (&mut *meeting.visitor.body, &*meeting.visitor.standing);
        let speed = standing.last_frame.speed;
        let refusal = match self {
            Self::OneWay { direction, .. } if body.velocity.dot(direction) > 0.0 => None,
            Self::OneWay { or_at_speed: None, .. } => Some(Remark::WrongWay),
            Self::OneWay { or_at_speed: Some(needed), .. } => (speed < needed).then_some(Remark::TooSlow(needed)),
            Self::SpeedLimit(limit) => (speed > limit).then_some(Remark::TooFast(limit)),
            Self::Checkpoints(_) | Self::LapCheckpoints(_) => self.lacking(&standing.progress),
        };
        if let Some(remark) = refusal {
            (body.origin, body.velocity) = (standing.last_frame.origin, Vec3::ZERO);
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

    pub fn is_there_for(self, progress: &Progress) -> bool {
        let is_earned =
            if self.count_is_id { progress.holds(self.count) } else { progress.checkpoints() >= self.count };
        is_earned == self.appears
    }
}

impl World {
    /// Runs a trace with the checkpoint brushes as they are for one player.
    pub fn as_met_by<T>(&self, progress: &Progress, engine: &mut Engine, action: impl FnOnce(&mut Engine) -> T) -> T {
        self.set_brushes_for(Some(progress), engine);
        let outcome = action(engine);
        self.set_brushes_for(None, engine);
        outcome
    }

    /// For nobody, they are all solid.
    pub(in crate::world) fn set_brushes_for(&self, progress: Option<&Progress>, engine: &mut Engine) {
        for id in &self.index.checkpoint_brushes {
            let thing = &self.things[id.index()];
            if let (Kind::CheckpointBrush(brush), Some(entity)) = (&thing.kind, self.fixtures[id.index()].entity) {
                let is_there =
                    thing.presence == Presence::Present && progress.is_none_or(|progress| brush.is_there_for(progress));
                engine.set_solid(entity, if is_there { Solid::Brush } else { Solid::Not });
            }
        }
    }
}
