//! What a map's entities add to its picture.

use glam::Vec3;
use jump_mapfile::{Class, Contents, Entity, Model, Msets, Role};
use serde::Serialize;

pub struct Fittings {
    pub markers: Vec<Marker>,
    /// The inline models that are seen, where the map has them before anything moves.
    pub brushes: Vec<Brush>,
    pub sky: String,
    /// The origin and angles of the view between maps, which the mapper chose.
    pub best_view: Option<(Vec3, Vec3)>,
}

/// A box that matters to a run, and that the map's faces do not show.
#[derive(Serialize)]
pub struct Marker {
    pub kind: Kind,
    pub mins: Vec3,
    pub maxs: Vec3,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Box,
    Checkpoint,
    Teleporter,
    Push,
    Start,
    Finish,
}

#[derive(Serialize)]
pub struct Brush {
    pub model: usize,
    pub origin: Vec3,
}

impl Fittings {
    pub fn of(Contents { entities, msets, .. }: &Contents, models: &[Model]) -> Self {
        let marker = |entity: &Entity| {
            let (mins, maxs) = bounds(entity, models)?;
            let marker =
                Marker { kind: kind(entity, msets)?, mins: entity.origin() + mins, maxs: entity.origin() + maxs };
            (marker.mins.is_finite() && marker.maxs.is_finite()).then_some(marker)
        };
        let brush = |entity: &Entity| {
            let brush = Brush { model: entity.inline_model()? as usize, origin: entity.origin() };
            (is_seen(entity.class()?) && brush.origin.is_finite()).then_some(brush)
        };
        let view = entities.iter().find(|entity| entity.class() == Some(Class::PlayerIntermission));
        Self {
            markers: entities.iter().filter_map(marker).collect(),
            brushes: entities.iter().filter_map(brush).collect(),
            sky: entities[0].get("sky").unwrap_or_default().to_owned(),
            best_view: view.map(|view| (view.origin(), view.angles())),
        }
    }
}

fn kind(entity: &Entity, msets: &Msets) -> Option<Kind> {
    use Class::*;
    Some(match entity.acts_as()? {
        class if class.finishes(msets) => Kind::Finish,
        _ if entity.checkpoint_id().is_some() => Kind::Checkpoint,
        FlagTeam1 | FlagTeam2 | LapCounter => Kind::Finish,
        LapCheckpoint => Kind::Checkpoint,
        JumpBoxSmall | JumpBoxMedium | JumpBoxLarge | JumpClip => Kind::Box,
        Teleporter | TriggerTeleport | TeleporterDest | TeleportDestination => Kind::Teleporter,
        Push => Kind::Push,
        CpBoxSmall | CpBoxMedium | CpBoxLarge if entity.is("target", "start_line") => Kind::Start,
        StartLine | PlayerDeathmatch => Kind::Start,
        _ => return None,
    })
}

/// From the entity's origin.
fn bounds(entity: &Entity, models: &[Model]) -> Option<(Vec3, Vec3)> {
    use Class::*;
    if let Some(model) = entity.inline_model() {
        return models.get(model as usize).map(|model| (model.mins, model.maxs));
    }
    let upright = |half: f32, bottom, top| (Vec3::new(-half, -half, bottom), Vec3::new(half, half, top));
    Some(match entity.class()? {
        JumpBoxSmall | CpBoxSmall => upright(16.0, -16.0, 16.0),
        JumpBoxMedium | CpBoxMedium => upright(32.0, -16.0, 48.0),
        JumpBoxLarge | CpBoxLarge => upright(64.0, -32.0, 96.0),
        JumpClip => (entity.vector("mins"), entity.vector("maxs")),
        PlayerDeathmatch | TeleporterDest | TeleportDestination => upright(32.0, -24.0, -16.0),
        Teleporter => upright(32.0, -24.0, 32.0),
        class if class.role() == Role::Item => upright(15.0, -15.0, 15.0),
        _ => return None,
    })
}

fn is_seen(class: Class) -> bool {
    let is_func = class.name().starts_with("func_") && !matches!(class, Class::KillBox | Class::AreaPortal);
    is_func && class.role() == Role::Brush || class == Class::CpBrush
}
