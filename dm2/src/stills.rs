//! A scene made from a map's entities alone, for when no engine is there to film one.

use glam::Vec3;
use jump_mapfile::{Class, Entity};
use jump_runs::scene::{Change, Changed, Look, Scene};
use jump_wire::cs;

use crate::frame::{angle_to_short, to_eighths};

const TRANSLUCENT: i32 = 32;

/// The sky and the things that never change. `entities` has worldspawn first, and the BSP has `inline_models` models.
pub fn stills(entities: &[Entity], inline_models: u32) -> Scene {
    let mut scene = Scene::default();
    let sky = entities.first().and_then(|world| world.get("sky"));
    let mut all = Vec::from_iter(sky.map(|sky| Changed::Setting(cs::SKY, sky.to_owned())));
    let looks = entities.iter().filter_map(|entity| look(entity, inline_models, &mut scene));
    all.extend((0..=u16::MAX).zip(looks).map(|(number, look)| Changed::Thing(number, Some(look))));
    Scene { changes: all.into_iter().map(|what| Change { ms: i32::MIN, what }).collect(), ..scene }
}

fn look(entity: &Entity, inline_models: u32, scene: &mut Scene) -> Option<Look> {
    let origin = to_eighths(entity.origin());
    let still = Look { origin, centre: origin, ..Look::default() };
    let jump_box = |size| {
        let (angles, skin) = (Vec3::to_array(&entity.angles()).map(angle_to_short), entity.int("skinnum"));
        (format!("models/jump/{size}box3/tris.md2"), Look { angles, skin, render: TRANSLUCENT, ..still })
    };
    let (model, look) = match entity.class()? {
        Class::JumpBoxSmall | Class::CpBoxSmall => jump_box("small"),
        Class::JumpBoxMedium | Class::CpBoxMedium => jump_box("medium"),
        Class::JumpBoxLarge | Class::CpBoxLarge => jump_box("large"),
        Class::PlayerDeathmatch | Class::Teleporter | Class::TeleporterDest => {
            ("models/objects/dmspot/tris.md2".to_owned(), still)
        }
        // One that nothing can name never appears or vanishes.
        Class::Wall | Class::Conveyor | Class::Water | Class::Button if entity.get("targetname").is_none() => {
            (format!("*{}", entity.inline_model().filter(|number| (1..inline_models).contains(number))?), still)
        }
        _ => return None,
    };
    Some(Look { model: scene.model(&model), ..look })
}
