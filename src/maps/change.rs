//! Leaving a map: a grace for runs in progress, the intermission, and the engine's `gamemap`.

use std::time::Duration;

use jump_mapfile::Class;
use jump_runs::{MapName, Team};

use super::{add_time, choices, end_menu, find_loadable, redraw_next_maps, time_left};
use crate::display;
use crate::game::Game;
use crate::level::FRAME;
use crate::player::{self, Body, Player, Spot};

/// An engine that has not changed the map by then has refused.
const ENGINE_PATIENCE: Duration = Duration::from_secs(15);
/// How long a change waits for a map that is being fetched.
const DOWNLOAD_PATIENCE: Duration = Duration::from_secs(120);
/// How much longer a map stays when no other can be loaded.
const RETRY_MINUTES: i32 = 5;
const SPARE_MAPS: usize = 8;

#[derive(Default)]
pub(super) struct Change(Option<Pending>);

struct Pending {
    map: MapName,
    stage: Stage,
    until: Duration,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Searching,
    Grace,
    Intermission,
    LastCheck,
    Loading,
}

/// Whether the change waits for this attempt.
#[derive(Default)]
pub(super) struct Graced(bool);

/// Whether the next map is being chosen, or has been.
pub fn is_ending(game: &Game) -> bool {
    game.states.get::<Change>().0.is_some() || end_menu::is_open(game)
}

pub(super) fn is_intermission(game: &Game) -> bool {
    game.states.get::<Change>().0.as_ref().is_some_and(|change| change.stage >= Stage::Intermission)
}

pub(super) fn is_at_last_check(game: &Game) -> bool {
    stage(game) == Some(Stage::LastCheck)
}

pub(super) fn wait_for_download(game: &mut Game) {
    let until = game.engine.now() + DOWNLOAD_PATIENCE;
    let change = game.states.get_mut::<Change>().0.as_mut();
    if let Some(change) = change.filter(|change| matches!(change.stage, Stage::Searching | Stage::LastCheck)) {
        change.until = until;
    }
}

pub(super) fn is_in_a_run(player: &Player) -> bool {
    player.team == Some(Team::Hard) && player.timer.is_running() && !player.is_idle()
}

/// Changes to a map that [`find_loadable`] has passed, once the runs in progress have had their chance.
pub fn change_to(game: &mut Game, map: MapName) {
    if stage(game) >= Some(Stage::LastCheck) {
        return;
    }
    end_menu::close(game);
    game.notify("next_map_chosen", |feature, game| feature.next_map_chosen(game));
    game.announce(format!("The next map is {map}."));
    // A second choice changes the map, but not the wait.
    if let Some(change) = game.states.get_mut::<Change>().0.as_mut().filter(|change| change.stage > Stage::Searching) {
        change.map = map;
        return;
    }
    let seconds = game.gsets().map_end_grace;
    for slot in game.players.present_slots() {
        if seconds > 0 && is_in_a_run(&game.players[slot]) {
            game.players[slot].states.get_mut::<Graced>().0 = true;
            game.tell(slot, format!("The map waits up to {seconds} seconds for you to finish this run."));
            game.center_print(slot, format!("Last run: {seconds} seconds"));
        }
    }
    enter(game, map, Stage::Grace, Duration::from_secs(seconds as u64));
}

/// Changes to this map or, if it cannot be loaded, to any that can.
pub(super) fn rotate_to(game: &mut Game, map: MapName) {
    let maps = [vec![map.clone()], choices::random_maps(game, SPARE_MAPS), vec![game.level.name.clone()]].concat();
    enter(game, map.clone(), Stage::Searching, ENGINE_PATIENCE);
    // Should the disk be busy, the stage times out.
    _ = find_loadable(game, None, maps, move |game, found| match found {
        _ if stage(game) != Some(Stage::Searching) => {}
        Ok(found) if found.same_map(&map) => change_to(game, found),
        Ok(found) => {
            game.announce(format!("{map} cannot be loaded."));
            change_to(game, found);
        }
        Err(fault) => give_up(game, &fault),
    });
}

pub(super) fn tick(game: &mut Game) {
    let Some(change) = &game.states.get::<Change>().0 else { return };
    let is_over = game.engine.now() >= change.until;
    let is_awaited = |player: &Player| player.states.get::<Graced>().0 && is_in_a_run(player);
    match change.stage {
        Stage::Grace if is_over || !game.players.present().any(is_awaited) => {
            begin_intermission(game, change.map.clone())
        }
        Stage::Intermission if is_over => load(game, change.map.clone()),
        _ if is_over => give_up(game, &format!("The change to {} did not happen.", change.map)),
        _ => {}
    }
}

fn begin_intermission(game: &mut Game, map: MapName) {
    let spot = game.level.map.entities.iter().find(|entity| entity.class() == Some(Class::PlayerIntermission));
    let spot = spot.map(|spot| (spot.origin(), spot.angles()));
    for slot in game.players.present_slots() {
        let player = &game.players[slot];
        if player.states.get::<Graced>().0 && player.timer.is_running() {
            game.tell(slot, "The map could not wait any longer for your run.");
        }
        player::join(game, slot, None);
        if let Some((origin, view_angles)) = spot {
            player::put(game, slot, Spot::as_it_is(Body { origin, view_angles, ..game.players[slot].body }), "");
        }
        display::open_best_times(game, slot);
    }
    enter(game, map, Stage::Intermission, FRAME * game.gsets().intermission as u32);
}

/// The file may have gone since the vote.
fn load(game: &mut Game, map: MapName) {
    enter(game, map.clone(), Stage::LastCheck, ENGINE_PATIENCE);
    _ = find_loadable(game, None, vec![map], |game, found| match found {
        _ if stage(game) != Some(Stage::LastCheck) => {}
        Ok(map) => {
            game.engine.run_console_command("gamemap", &[map.as_str().as_bytes()]);
            enter(game, map, Stage::Loading, ENGINE_PATIENCE);
        }
        Err(fault) => give_up(game, &fault),
    });
}

fn give_up(game: &mut Game, fault: &str) {
    game.states.get_mut::<Change>().0 = None;
    game.announce(format!("{fault} {} stays.", game.level.name));
    redraw_next_maps(game);
    if time_left(game).is_some_and(|left| left.is_zero()) {
        add_time(game, RETRY_MINUTES);
    }
}

fn stage(game: &Game) -> Option<Stage> {
    game.states.get::<Change>().0.as_ref().map(|change| change.stage)
}

fn enter(game: &mut Game, map: MapName, stage: Stage, length: Duration) {
    game.states.get_mut::<Change>().0 = Some(Pending { map, stage, until: game.engine.now() + length });
}
