//! The little of the map's board that is kept in memory, for the HUD and scoreboards.

use std::ops::Range;

use jump_ffi::Slot;
use jump_runs::{PlayerName, Run};
use jump_sql::Page;
use jump_sql::boards::{Board, Entry, GetBest, GetBoard};
use jump_sql::finish::Saved;
use jump_sql::maps::PlayMap;

use crate::game::{Feature, Game};

const PLACES: u32 = 15;

/// The top of this map's board.
#[derive(Default)]
pub struct TopTimes {
    /// `None` until storage has answered.
    pub board: Option<Board>,
    /// Who has set a best since the map was loaded, among those on `board`.
    pub fresh: Vec<PlayerName>,
}

impl TopTimes {
    /// The first 15 lines.
    pub fn entries(&self) -> &[Entry] {
        self.board.as_ref().map_or(&[], |board| &board.entries.rows)
    }

    /// The map's record.
    pub fn record(&self) -> Option<&Entry> {
        self.entries().first()
    }
}

/// A player's line on this map's board.
#[derive(Default)]
pub struct PersonalBest(pub Option<Entry>);

/// Keeps [`TopTimes`] and each [`PersonalBest`] current.
pub struct Records;

impl Feature for Records {
    fn map_loaded(&self, game: &mut Game) {
        let play = PlayMap { map: game.level.name.clone(), fingerprint: game.level.map.fingerprint };
        game.ask_on_map(play, |_, _| {});
        load_top_times(game);
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        load_best(game, slot);
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: PlayerName) {
        if game.players[slot].is_present() && !old_name.same_player(&game.players[slot].name) {
            game.players[slot].states.get_mut::<PersonalBest>().0 = None;
            load_best(game, slot);
        }
    }
}

/// Reads it all again, after the board was changed by anything but a finish.
pub fn reload_records(game: &mut Game) {
    load_top_times(game);
    game.players.present_slots().for_each(|slot| load_best(game, slot));
}

pub(super) fn note_finish(game: &mut Game, run: &Run, saved: &Saved) {
    if let Some(best) = saved.best.as_ref().filter(|_| saved.is_best) {
        move_down(game, best.rank..saved.previous_best.as_ref().map_or(u32::MAX, |old| old.rank));
    }
    set_best(game, run.player, saved.best.as_ref());
    let top = game.states.get_mut::<TopTimes>();
    if let Some(board) = &mut top.board {
        board.completions += 1;
    }
    if saved.is_best {
        top.fresh.retain(|name| !name.same_player(&run.player));
        top.fresh.insert(0, run.player);
        top.fresh.truncate(jump_ffi::MAX_CLIENTS);
        load_top_times(game);
    }
}

/// Those who hold these ranks have been overtaken.
fn move_down(game: &mut Game, ranks: Range<u32>) {
    for slot in game.players.present_slots() {
        let best = &mut game.players[slot].states.get_mut::<PersonalBest>().0;
        best.iter_mut().filter(|best| ranks.contains(&best.rank)).for_each(|best| best.rank += 1);
    }
}

fn load_top_times(game: &mut Game) {
    game.ask_on_map(GetBoard::new(game.level.name.clone(), Page::first(PLACES)), |game, board| {
        game.states.get_mut::<TopTimes>().board = Some(board);
        game.notify("records_changed", |feature, game| feature.records_changed(game));
    });
}

fn load_best(game: &mut Game, slot: Slot) {
    let player = game.players[slot].name;
    game.ask_on_map(GetBest { map: game.level.name.clone(), player }, move |game, best| {
        set_best(game, player, best.as_ref());
    });
}

/// By name, since the player may have left or been renamed, and two may share a name.
fn set_best(game: &mut Game, name: PlayerName, best: Option<&Entry>) {
    for slot in game.players.present_slots() {
        let player = &mut game.players[slot];
        if player.name.same_player(&name) {
            player.states.get_mut::<PersonalBest>().0 = best.cloned();
        }
    }
}
