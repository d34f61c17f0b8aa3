//! The parts of a map that a client draws only when it is told to.

use glam::Vec3;
use jump_mapfile::{Class, Entity};

/// A map's sky and still entities. A replay does not say where movers were, so they are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenery {
    pub(super) sky: Option<String>,
    pub(super) props: Vec<Prop>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Prop {
    /// A model's file, or `*n` for one of the map's own.
    pub model: String,
    pub origin: Vec3,
    pub angles: Vec3,
    pub skin: u8,
    pub translucent: bool,
}

impl Scenery {
    /// Picks it out of a map's entities, worldspawn first. `inline_models` is how many models the BSP has.
    pub fn of(entities: &[Entity], inline_models: u32) -> Self {
        Self {
            sky: entities.first().and_then(|world| world.get("sky")).map(str::to_owned),
            props: entities.iter().filter_map(|entity| prop(entity, inline_models)).collect(),
        }
    }
}

fn prop(entity: &Entity, inline_models: u32) -> Option<Prop> {
    let still = |model| Prop { model, origin: entity.origin(), angles: Vec3::ZERO, skin: 0, translucent: false };
    let jump_box = |size| Prop {
        angles: entity.angles(),
        skin: entity.int("skinnum") as u8,
        translucent: true,
        ..still(format!("models/jump/{size}box3/tris.md2"))
    };
    Some(match entity.class()? {
        Class::JumpBoxSmall | Class::CpBoxSmall => jump_box("small"),
        Class::JumpBoxMedium | Class::CpBoxMedium => jump_box("medium"),
        Class::JumpBoxLarge | Class::CpBoxLarge => jump_box("large"),
        Class::PlayerDeathmatch | Class::Teleporter | Class::TeleporterDest => {
            still("models/objects/dmspot/tris.md2".to_owned())
        }
        // One that nothing can name never appears or vanishes.
        Class::Wall | Class::Conveyor | Class::Water | Class::Button if entity.get("targetname").is_none() => {
            still(format!("*{}", entity.inline_model().filter(|number| (1..inline_models).contains(number))?))
        }
        _ => return None,
    })
}
