//! The entity that an admin is working on. Only they see it, until it is saved.

use glam::Vec3;
use jump_mapfile::{Class, Entity, describe_unknown_class};

use super::{require_unlocked, saved};
use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;

pub(super) const BOXES: [Class; 6] = [
    Class::JumpBoxSmall,
    Class::JumpBoxMedium,
    Class::JumpBoxLarge,
    Class::CpBoxSmall,
    Class::CpBoxMedium,
    Class::CpBoxLarge,
];
/// Stands a box on the floor that a player's origin is 24 above.
const BOX_DROP: f32 = 8.0;
const LONGEST_VALUE: usize = 200;
const SKINS: u8 = 10;

#[derive(Default)]
pub(super) struct Draft(pub Option<Entity>);

pub(super) fn edit(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    match (args.keyword(0).as_str(), args.get(1)) {
        ("", _) => change(game, caller, |_| {}),
        ("create", _) => {
            let entity = current(game, caller)?.clone();
            saved::add(game, caller, entity)?;
            game.states_of(caller).get_mut::<Draft>().0 = None;
            Ok(())
        }
        ("clear", _) => {
            game.states_of(caller).get_mut::<Draft>().0 = None;
            game.reply(caller, "The draft is gone.");
            Ok(())
        }
        (_, None) => Err(Refusal::Usage),
        ("classname", Some(_)) => {
            let name = args.keyword(1);
            match Class::from_name(&name) {
                None => Err(format!("{}.", describe_unknown_class(&name)).into()),
                Some(Class::Worldspawn) => Err("A map has only one worldspawn.".into()),
                Some(class) => begin(game, caller, Entity::new(class.name())),
            }
        }
        (key, Some(_)) => {
            let is_plain = key.len() <= 32 && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if !is_plain || args.text_from(1).len() > LONGEST_VALUE {
                return Err(format!("A key is one plain word, and its value at most {LONGEST_VALUE} letters.").into());
            }
            change(game, caller, |entity| entity.set(key, args.text_from(1)))
        }
    }
}

pub(super) fn add_box(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let index = args.required::<usize>(0)?.wrapping_sub(1);
    let mut entity = Entity::new(BOXES.get(index).ok_or(Refusal::Usage)?.name());
    if index >= BOXES.len() / 2 {
        let id = args.optional::<u8>(1)?.filter(|id| (1..=Entity::BOX_IDS).contains(id));
        let id = id.ok_or_else(|| format!("A checkpoint needs an id from 1 to {}.", Entity::BOX_IDS))?;
        entity.set("count", &(id - 1).to_string());
    }
    begin(game, caller, entity)
}

pub(super) fn move_here(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let here = point_at(game, caller, args, 0)?;
    change(game, caller, |entity| place(entity, here))
}

pub(super) fn skin(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let skin = skin_at(args, 0)?;
    change(game, caller, |entity| entity.set("skinnum", &skin))
}

pub(super) fn align(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let (axis, mut origin) = (axis(args)?, current(game, caller)?.origin());
    let added = &game.level.map.overrides.added;
    let model = match args.optional(1)? {
        Some(number) => &added[saved::index(added, number)?],
        None => {
            let distance = |entity: &&Entity| entity.origin().distance(origin) as u32;
            added.iter().min_by_key(distance).ok_or("No entity has been added yet.")?
        }
    };
    origin[axis] = model.origin()[axis];
    change(game, caller, |entity| entity.set_vector("origin", origin))
}

pub(super) fn shift(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let offset = Vec3::AXES[axis(args)?] * coordinate(args, 1)?;
    change(game, caller, |entity| entity.set_vector("origin", entity.origin() + offset))
}

/// Puts an entity where a player with this origin stands.
pub(super) fn place(entity: &mut Entity, origin: Vec3) {
    let is_box = entity.class().is_some_and(|class| BOXES.contains(&class));
    entity.set_vector("origin", origin - Vec3::Z * if is_box { BOX_DROP } else { 0.0 });
}

/// Skins are typed from 1 and stored from 0.
pub(super) fn skin_at(args: &Args, index: usize) -> Result<String, Refusal> {
    let skin = args.required::<u8>(index)?.checked_sub(1).filter(|&skin| skin < SKINS);
    skin.map(|skin| skin.to_string()).ok_or(Refusal::Usage)
}

/// The point that three arguments give; without them, where the caller is.
pub(super) fn point_at(game: &Game, caller: Caller, args: &Args, index: usize) -> Result<Vec3, Refusal> {
    match caller.slot().filter(|_| args.get(index).is_none()) {
        Some(slot) => Ok(game.players[slot].body.origin),
        None => Ok(Vec3::new(coordinate(args, index)?, coordinate(args, index + 1)?, coordinate(args, index + 2)?)),
    }
}

/// A number that is within twice the size of any map.
fn coordinate(args: &Args, index: usize) -> Result<f32, Refusal> {
    Some(args.required::<f32>(index)?).filter(|units| units.abs() <= 16384.0).ok_or(Refusal::Usage)
}

/// The console has no place, so its drafts start at the map's origin.
fn begin(game: &mut Game, caller: Caller, mut entity: Entity) -> Outcome {
    require_unlocked(game, caller)?;
    let body = caller.slot().map(|slot| game.players[slot].body).unwrap_or_default();
    place(&mut entity, body.origin);
    let yaw = body.view_angles.y.round().rem_euclid(360.0);
    // A box collides unturned, however it is drawn.
    if yaw != 0.0 && entity.class().is_some_and(|class| !BOXES.contains(&class)) {
        entity.set_vector("angles", Vec3::Y * yaw);
    }
    game.states_of(caller).get_mut::<Draft>().0 = Some(entity);
    change(game, caller, |_| {})?;
    game.reply(caller, "\"addent create\" saves it.");
    Ok(())
}

fn current(game: &mut Game, caller: Caller) -> Result<&mut Entity, &'static str> {
    let draft = game.states_of(caller).get_mut::<Draft>().0.as_mut();
    draft.ok_or("You have no draft; begin one with \"addbox\" or \"addent classname <class>\".")
}

fn change(game: &mut Game, caller: Caller, change: impl FnOnce(&mut Entity)) -> Outcome {
    let entity = current(game, caller)?;
    change(entity);
    let line = format!("Draft: {}", saved::describe(entity));
    game.reply(caller, line);
    Ok(())
}

fn axis(args: &Args) -> Result<usize, Refusal> {
    ["x", "y", "z"].iter().position(|axis| *axis == args.keyword(0)).ok_or(Refusal::Usage)
}
