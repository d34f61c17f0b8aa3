//! Monsters, banners and other models that stand about.

use std::ops::Range;

use glam::Vec3;
use jump_ffi::{Bounds, Contents, Effects, RenderFlags, Solid};
use jump_mapfile::Class;

use super::Scenery;
use crate::world::draft::{Built, Draft, Refusal, upright};
use crate::world::kind::Kind;

const MAN_SIZED: Bounds = upright(16.0, -24.0, 32.0);
const STILL: Range<u32> = 0..0;

pub(super) fn build(draft: &mut Draft, class: Class) -> Built {
    use Class::*;
    let keys = draft.keys;
    let (folder, frames, bounds) = match class {
        Effect => return effect(draft),
        ModelSpawner => return any_model(draft),
        CtfSmallBanner | CtfBanner => return team_banner(draft),
        Torch => ("bits/torch", 0..6, None),
        Banner => ("objects/banner", 0..16, None),
        BlackHole => ("objects/black", 0..19, None),
        EasterTank => ("monsters/tank", 254..293, None),
        EasterChick => ("monsters/bitch", 208..247, None),
        EasterChick2 => ("monsters/bitch", 248..287, None),
        GibArm => ("objects/gibs/arm", STILL, None),
        GibLeg => ("objects/gibs/leg", STILL, None),
        GibHead => ("objects/gibs/head", STILL, None),
        DeadSoldier => {
            let pose = Some((keys.flags() >> 1).trailing_zeros() + 1).filter(|&pose| pose <= 5).unwrap_or(0);
            ("deadbods/dude", pose..pose + 1, None)
        }
        Boss3Stand => ("monsters/boss3/rider", 414..474, Some(upright(32.0, 0.0, 90.0))),
        SatelliteDish => ("objects/satellite", STILL, Some(upright(64.0, 0.0, 128.0))),
        BigViper => (
            "ships/bigviper",
            STILL,
            Some(Bounds::new(Vec3::new(-176.0, -120.0, -24.0), Vec3::new(176.0, 120.0, 72.0))),
        ),
        CommanderBody => ("monsters/commandr", STILL, Some(upright(32.0, 0.0, 48.0))),
        ViewThing => ("objects/banner", 0..7, Some(MAN_SIZED)),
        MineLight1 => ("objects/minelite/light1", STILL, Some(Bounds::POINT)),
        MineLight2 => ("objects/minelite/light2", STILL, Some(Bounds::POINT)),
        _ => return monster(draft, class),
    };
    let own_file = keys.bytes("model").filter(|_| class == Torch);
    draft.model(own_file.unwrap_or_else(|| format!("models/{folder}/tris.md2").into_bytes()))?;
    if !frames.is_empty() {
        draft.loop_frames(frames, 1);
    }
    if let Some(bounds) = bounds {
        draft.shape(bounds, Solid::Box)?;
    }
    if matches!(class, GibArm | GibLeg | GibHead | Boss3Stand | CommanderBody) {
        put_on_floor(draft);
    }
    Ok(match class {
        BlackHole => {
            draft.look(|state| state.render = RenderFlags::TRANSLUCENT)?;
            Kind::Scenery(Scenery::Vanishes)
        }
        Boss3Stand => Kind::Scenery(Scenery::Vanishes),
        SatelliteDish => Kind::Scenery(Scenery::Performs { frames: 39 }),
        CommanderBody => Kind::Scenery(Scenery::Performs { frames: 25 }),
        _ => Kind::Inert,
    })
}

fn monster(draft: &mut Draft, class: Class) -> Built {
    use Class::*;
    let (folder, idle, bounds, skin) = match class {
        Berserk => ("berserk", 0..5, MAN_SIZED, 0),
        Gunner => ("gunner", 0..30, MAN_SIZED, 0),
        Infantry => ("infantry", 50..72, MAN_SIZED, 0),
        SoldierLight => ("soldier", 146..176, MAN_SIZED, 0),
        Soldier => ("soldier", 146..176, MAN_SIZED, 2),
        SoldierSs => ("soldier", 146..176, MAN_SIZED, 4),
        Flipper => ("flipper", 41..42, upright(16.0, 0.0, 32.0), 0),
        Mutant => ("mutant", 62..113, upright(32.0, -24.0, 48.0), 0),
        Insane => ("insane", 59..65, MAN_SIZED, 0),
        _ => return Err(Refusal::Unlisted("scenery")),
    };
    draft.model(format!("models/monsters/{folder}/tris.md2"))?;
    draft.look(|state| (state.skin, state.render) = (skin, RenderFlags::FRAME_LERP))?;
    draft.shape(bounds, if draft.flag(64) { Solid::Box } else { Solid::Not })?;
    draft.loop_frames(idle, 1);
    if class != Flipper {
        put_on_floor(draft);
    }
    draft.hide_if(draft.flag(2));
    Ok(Kind::Scenery(Scenery::Appears))
}

fn effect(draft: &mut Draft) -> Built {
    let effects = Effects::from_bits_retain(draft.keys.int("effect").cast_unsigned());
    draft.model("models/jump/smallmodel/tris.md2")?;
    draft.look(|state| (state.effects, state.render) = (effects, RenderFlags::FULL_BRIGHT)).and(Ok(Kind::Inert))
}

fn any_model(draft: &mut Draft) -> Built {
    const MOST_FRAMES: i32 = 512;
    let keys = draft.keys;
    match keys.inline_model() {
        Some(_) => drop(draft.brush(Solid::Not)?),
        None => draft.model(keys.bytes("model").ok_or(Refusal::Keys("it needs a \"model\""))?)?,
    }
    draft.look(|state| state.skin = keys.int("skinnum"))?;
    let (speed, frames) = (keys.float("speed").min(10.0), keys.int("count").min(MOST_FRAMES));
    if speed > 0.0 && frames > 1 {
        draft.loop_frames(0..frames.cast_unsigned(), (11.0 - speed) as u32);
    }
    Ok(Kind::Inert)
}

fn team_banner(draft: &mut Draft) -> Built {
    let skin = draft.flag(1).into();
    draft.model(if draft.is(Class::CtfBanner) {
        "models/ctf/banner/tris.md2"
    } else {
        "models/ctf/banner/small.md2"
    })?;
    draft.loop_frames(0..16, 1);
    draft.look(|state| state.skin = skin).and(Ok(Kind::Inert))
}

fn put_on_floor(draft: &mut Draft) {
    let from = draft.thing.origin + Vec3::Z;
    let floor = draft.engine.trace(from, draft.fixture.bounds, from - Vec3::Z * 256.0, None, Contents::MASK_SOLID);
    if floor.fraction < 1.0 && !floor.all_solid {
        draft.thing.origin = floor.end;
    }
}
