//! The maps played last, which have to wait their turn.

use jump_runs::MapName;
use jump_sql::maps::RecentMaps;

use super::{Maps, redraw_next_maps};
use crate::command::{Args, Caller, Outcome};
use crate::display;
use crate::game::Game;

const LISTED: usize = 10;

/// Newest first, without this one.
#[derive(Default)]
pub(super) struct Recent(Vec<MapName>);

pub(super) fn maps(game: &Game) -> &[MapName] {
    &game.states.get::<Recent>().0
}

pub(super) fn load(game: &mut Game) {
    game.ask_on_map(RecentMaps(game.gsets().maps_pass.max(LISTED as i32) as u32 + 1), |game, mut maps| {
        maps.retain(|map| !map.same_map(&game.level.name));
        if !maps.is_empty() {
            game.states.get_mut::<Recent>().0 = maps;
            redraw_next_maps(game);
            display::rebuild_status_bars(game);
        }
    });
}

/// Whether a map may be drawn for the next one.
pub fn is_offered(game: &Game, map: &MapName) -> bool {
    game.level.files.contains(map) && !map.same_map(&game.level.name) && !is_barred(game, map)
}

/// Refuses this map and those just before it.
pub fn refuse_recent(game: &Game, map: &MapName) -> Outcome {
    if map.same_map(&game.level.name) {
        Err(format!("{map} is being played now.").into())
    } else if is_barred(game, map) {
        Err(format!("{map} was played a short while ago; \"lastmaps\" lists those.").into())
    } else {
        Ok(())
    }
}

/// A short list must still leave a choice.
fn barred_count(game: &Game) -> usize {
    (game.gsets().maps_pass as usize).min(game.states.get::<Maps>().all().len().saturating_sub(1) / 2)
}

fn is_barred(game: &Game, map: &MapName) -> bool {
    maps(game).iter().take(barred_count(game)).any(|recent| recent.same_map(map))
}

pub(super) fn list(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let barred = barred_count(game);
    let line = |(number, map)| format!("{number:>2} {map}{}", if number <= barred { " (no votes yet)" } else { "" });
    let lines: Vec<String> = (1..).zip(maps(game)).take(LISTED.max(barred)).map(line).collect();
    game.reply(caller, if lines.is_empty() { "No other map has been played yet.".into() } else { lines.join("\n") });
    Ok(())
}
