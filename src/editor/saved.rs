//! The entities that have been added to a map, and those taken out of it.

use jump_mapfile::{Entity, Overrides};

use super::{draft, saving};
use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::output::{Table, page_at};

/// Half of the engine's entities.
const MOST_ADDED: usize = 512;

pub(super) fn add(game: &mut Game, caller: Caller, entity: Entity) -> Outcome {
    // At once too, so that the draft is kept.
    saving::require_sound_additions(&game.level.map, &game.level.name)?;
    change_added(game, caller, move |added| {
        if added.len() >= MOST_ADDED {
            return Err(format!("A map can have {MOST_ADDED} added entities."));
        }
        let report = format!("Entity {} is saved: {}", added.len() + 1, describe(&entity));
        added.push(entity);
        Ok(report)
    })
}

pub(super) fn list(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let entities = page_at(args, 0)?.of((1..).zip(&game.level.map.overrides.added).collect());
    let mut table = Table::new(format!("Entities added to {}", game.level.name), "No. Entity");
    entities.rows.iter().for_each(|(number, entity)| table.row(format!("{number:>3} {:.74}", describe(entity))));
    table.page(&entities, "addition", "listents");
    game.reply(caller, table.text());
    Ok(())
}

pub(super) fn move_here(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let here = draft::point_at(game, caller, args, 1)?;
    change_one(game, caller, args.required(0)?, move |entity| draft::place(entity, here))
}

pub(super) fn skin(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let skin = draft::skin_at(args, 1)?;
    change_one(game, caller, args.required(0)?, move |entity| entity.set("skinnum", &skin))
}

pub(super) fn remove(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let number = (args.keyword(0) != "all").then(|| args.required(0)).transpose()?;
    change_added(game, caller, move |added| match number {
        Some(number) => Ok(format!("Entity {number} is removed: {}", describe(&added.remove(index(added, number)?)))),
        None => Ok(format!("The added entities ({}) are removed.", std::mem::take(added).len())),
    })
}

pub(super) fn remove_own(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let word = args.keyword(0);
    let is_class_like = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let parts: &[&str] = match word.as_str() {
        "list" | "apply" | "clear" => &[],
        "weapons" => &["weapon_", "item_", "key_"],
        "spawns" => &["info_player_deathmatch"],
        "buttons" => &["trigger_", "func_button"],
        part if is_class_like && part.len() >= Overrides::SHORTEST_REMOVAL => &[part],
        _ => return Err(Refusal::Usage),
    };
    let parts: Vec<String> = parts.iter().map(|&part| part.to_owned()).collect();
    saving::edit(game, caller, move |files| {
        let removed = &mut files.map.overrides.removed;
        let before = removed.clone();
        removed.retain(|_| word != "clear");
        removed.extend(parts.into_iter().filter(|part| !before.contains(part)));
        let listed = if removed.is_empty() { "none".to_owned() } else { removed.join(", ") };
        if *removed != before {
            files.save_removed()?;
        }
        Ok(format!("Classes removed from this map: {listed}."))
    })
}

/// The place in `added` of the entity that `listents` gives this number.
pub(super) fn index(added: &[Entity], number: usize) -> Result<usize, String> {
    let index = number.checked_sub(1).filter(|&index| index < added.len());
    index.ok_or_else(|| format!("There is no entity {number}; \"listents\" lists them."))
}

pub(super) fn describe(entity: &Entity) -> String {
    let [x, y, z] = entity.origin().to_array();
    let others = entity.pairs().filter(|(key, _)| !["classname", "origin"].contains(key));
    let others: String = others.map(|(key, value)| format!(", {key} {value}")).collect();
    format!("{} at {x:.0} {y:.0} {z:.0}{others}", entity.classname())
}

fn change_one(
    game: &mut Game,
    caller: Caller,
    number: usize,
    change: impl FnOnce(&mut Entity) + Send + 'static,
) -> Outcome {
    change_added(game, caller, move |added| {
        let index = index(added, number)?;
        change(&mut added[index]);
        Ok(format!("Entity {number} is saved: {}", describe(&added[index])))
    })
}

fn change_added(
    game: &mut Game,
    caller: Caller,
    change: impl FnOnce(&mut Vec<Entity>) -> Result<String, String> + Send + 'static,
) -> Outcome {
    saving::edit(game, caller, |files| {
        let report = change(&mut files.map.overrides.added)?;
        files.save_added().map(|()| report)
    })
}
