//! What looks different to each player, by the checkpoints that they hold.

use glam::Vec3;
use jump_ffi::{Bounds, Engine, Message, Slot, Solid, TempEntity, cs};
use jump_hud::{Line, PrivateStrings};
use jump_mapfile::Entity;

use crate::world::draft::{Built, Draft};
use crate::world::kind::Kind;
use crate::world::thing::Presence;
use crate::world::{Gains, ThingId, World};

/// Too small to see.
pub const EMPTY_MODEL: &str = "models/jump/emptymodel/tris.md2";
/// Effects for one viewer in one frame.
const MOST_EFFECTS: usize = 8;

pub enum Personal {
    /// A checkpoint brush, with the name of its inline model.
    Brush(Line),
    /// Along the top of a checkpoint wall.
    Sparks {
        color: u8,
    },
    Glow {
        until_box: i32,
    },
    Light {
        style: u8,
    },
}

impl Personal {
    pub fn brush(keys: &Entity, engine: &mut Engine) -> Self {
        engine.model(EMPTY_MODEL);
        Self::Brush(format!("*{}", keys.inline_model().unwrap_or(0)).as_str().into())
    }

    pub(super) fn glow(draft: &mut Draft) -> Built {
        // A client keeps one light for each entity.
        draft.shape(Bounds::POINT, Solid::Not)?;
        draft.show.personal.push((draft.id, Self::Glow { until_box: draft.keys.int("count") }));
        Ok(Kind::Inert)
    }
}

impl World {
    /// Shows a viewer at `eyes` the map as it is for a player with these gains.
    pub(in crate::world) fn show_to(
        &self,
        engine: &mut Engine,
        viewer: Slot,
        eyes: Vec3,
        gains: &Gains,
        strings: &mut PrivateStrings,
    ) {
        // These go through each client's own queue, since a map can switch lights faster than a link carries it.
        let set_light = |strings: &mut PrivateStrings, style: u8, is_on| {
            strings.set(cs::LIGHTS + u16::from(style), if is_on { "m" } else { "a" }.into())
        };
        for &(style, is_on) in &self.show.switched.lights {
            set_light(strings, style, is_on);
        }
        let mut effects = 0;
        for (id, personal) in &self.show.personal {
            match (personal, &self.things[id.index()].kind) {
                (&Personal::Light { style }, _) => {
                    set_light(strings, style, gains.holds((style % 100).into()) == (style >= 200))
                }
                // A client collides with whatever model the slot names, so this also keeps its prediction right.
                (Personal::Brush(name), Kind::CheckpointBrush(brush)) => {
                    let state = self.fixtures[id.index()].entity.and_then(|entity| engine.state(entity));
                    let shown = if brush.is_there_for(gains) { name.clone() } else { EMPTY_MODEL.into() };
                    state
                        .into_iter()
                        .for_each(|state| strings.set(cs::MODELS + u16::from(state.model.get()), shown.clone()));
                }
                _ if effects == MOST_EFFECTS => {}
                _ => {
                    if let Some(effect) =
                        self.effect(*id, personal, gains).filter(|_| engine.in_sight(eyes, self.center(*id)))
                    {
                        engine.unicast(viewer, Message::Effect(effect));
                        effects += 1;
                    }
                }
            }
        }
    }

    fn effect(&self, id: ThingId, personal: &Personal, gains: &Gains) -> Option<TempEntity> {
        let (thing, fixture) = (&self.things[id.index()], &self.fixtures[id.index()]);
        match (personal, thing.kind) {
            _ if thing.presence != Presence::Present => None,
            (&Personal::Glow { until_box }, _) if !gains.holds(until_box) => {
                Some(TempEntity::Flashlight { at: thing.origin, entity: fixture.entity? })
            }
            (&Personal::Sparks { color }, Kind::Barrier(barrier)) if barrier.lacking(gains).is_some() => {
                let half = fixture.bounds.size() / 2.0;
                let top = self.center(id) + Vec3::Z * half.z;
                let along = half * if half.x > half.y { Vec3::X } else { Vec3::Y };
                Some(TempEntity::ForceWall { from: top - along, to: top + along, color })
            }
            _ => None,
        }
    }
}
