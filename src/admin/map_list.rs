//! Changing the map list.

use jump_mapfile::MapList;
use jump_runs::MapName;
use jump_sql::maps::ResetPlays;

use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::maps::{Maps, Supply, edit_list, find_loadable};
use crate::run;

const NEW_MAPS_FILE: &str = "addmaps.ini";
const MOST_FAULTS_SHOWN: usize = 10;

pub(super) fn add(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let map: MapName =
        args.get(0).ok_or(Refusal::Usage)?.parse().map_err(|error| format!("That is no map: {error}."))?;
    if game.states.get::<Supply>().retires(&map) {
        return Err(format!("{map} is retired in the map library, so only a moderator there can bring it back.").into());
    }
    find_loadable(game, Some(caller), vec![map], move |game, found| {
        let outcome = found.map_err(Refusal::from).and_then(|map| append(game, caller, map));
        game.explain(caller, outcome);
    })
}

fn append(game: &mut Game, caller: Caller, map: MapName) -> Outcome {
    edit_list(game, caller, move |list, _| {
        let index = list.iter().position(|listed| listed.same_map(&map)).unwrap_or_else(|| {
            list.push(map.clone());
            list.len() - 1
        });
        Ok(format!("{map} is number {} in the map list.", index + 1))
    })
}

pub(super) fn add_many(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let (jump_dir, is_q2pro) = (game.place.jump_dir.clone(), crate::maps::is_on_q2pro(game));
    edit_list(game, caller, move |list, files| {
        let (mut warnings, before) = (Vec::new(), list.len());
        let named =
            MapList::load(&jump_dir, NEW_MAPS_FILE, files, &mut warnings).unwrap_or_else(|| MapList::installed(files));
        let mut lines: Vec<String> = warnings.iter().map(ToString::to_string).collect();
        let mut new = 0;
        for map in named.0 {
            if !list.iter().any(|listed| listed.same_map(&map)) {
                new += 1;
                match files.loadable(&map, is_q2pro) {
                    Ok(map) => list.push(map),
                    // The warnings name it.
                    Err(_) if !files.contains(&map) => {}
                    Err(fault) => lines.push(format!("{map} cannot be loaded: {fault}.")),
                }
            }
        }
        let added = list.len() - before;
        let totals = format!("Maps added: {added}. Left out: {}.", new - added);
        lines.truncate(MOST_FAULTS_SHOWN);
        lines.push(totals);
        Ok(lines.join("\n"))
    })
}

pub(super) fn remove(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let map = game.states.get::<Maps>().named(args.get(0).ok_or(Refusal::Usage)?)?;
    if game.states.get::<Supply>().lists(&map) {
        return Err(format!("{map} comes from the map library, so only a moderator there can retire it.").into());
    }
    edit_list(game, caller, move |list, _| {
        list.retain(|listed| !listed.same_map(&map));
        if list.is_empty() {
            return Err("The map list needs at least one map.".into());
        }
        Ok(format!("{map} has left the map list. Its times are kept, and score again if it is added."))
    })
}

pub(super) fn sort(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    edit_list(game, caller, |list, _| {
        list.sort_by_cached_key(MapName::key);
        Ok("The map list is sorted by name.".into())
    })
}

pub(super) fn reload(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    run::reload_records(game);
    run::refresh_totals(game);
    edit_list(game, caller, |list, _| Ok(format!("The scores are up to date. Maps: {}.", list.len())))
}

pub(super) fn reset_plays(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    game.ask_for(caller, ResetPlays, |game, caller, ()| game.reply(caller, "Every play count is zero."));
    Ok(())
}
