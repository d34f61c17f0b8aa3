//! Keeping bests and players' totals up to date. A change touches one board's scoring places, never all boards.

use std::collections::BTreeMap;

use jump_runs::score::{SCORING_PLACES, Scorecard};
use jump_runs::{RunTime, Timestamp, rank, rank_order};

use super::{pending, summaries};
use crate::db::{Json, Row, Tx};
use crate::error::Result;
use crate::players::PlayerId;

/// The number of a map's scoring board. Its other boards are numbered by their versions.
pub(crate) const SCORING: i64 = 0;

/// The order of a board, for rows of `bests`.
pub(crate) const BESTS_ORDER: &str = rank_order!("date", "run");
/// The same for rows of `runs`.
pub(crate) const RUNS_ORDER: &str = rank_order!("date", "id");

/// One board of one map, as a [`jump_runs::BoardKey`] is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BoardId {
    pub map: i64,
    pub board: i64,
}

impl BoardId {
    /// Whether it is its map's scoring board.
    pub fn scores(self) -> bool {
        self.board == SCORING
    }

    /// Whether places on it earn points: it scores, and its map is listed.
    pub(crate) fn earns_points(self, tx: &mut Tx) -> Result<bool> {
        Ok(self.scores() && tx.exists("SELECT 1 FROM maps WHERE id = ?1 AND state = 'listed'", &[&self.map])?)
    }
}

/// A player's entry on a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Best {
    pub time: RunTime,
    pub date: Timestamp,
    pub run: i64,
    pub completions: u32,
}

impl Best {
    /// From the columns `time_ms, date, run, completions`.
    pub fn read(row: &mut Row) -> Result<Self> {
        Ok(Self { time: row.take()?, date: row.take()?, run: row.take()?, completions: row.take()? })
    }

    pub(super) fn joined_with(self, other: Self) -> Self {
        let ahead = std::cmp::min_by_key(self, other, |best| (rank::key(best.time, best.date), best.run));
        Self { completions: self.completions.saturating_add(other.completions), ..ahead }
    }
}

/// The player's entry on a board.
pub fn find(tx: &mut Tx, player: PlayerId, board: BoardId) -> Result<Option<Best>> {
    tx.first(
        "SELECT time_ms, date, run, completions FROM bests WHERE player = ?1 AND map = ?2 AND board = ?3",
        &[&player, &board.map, &board.board],
        Best::read,
    )
}

/// Takes in one more run that counts.
pub fn count(tx: &mut Tx, player: PlayerId, board: BoardId, run: Best) -> Result<()> {
    summaries::count(tx, player, board, run.run)?;
    tx.execute("UPDATE maps SET changes = changes + 1 WHERE id = ?1", &[&board.map])?;
    let old = find(tx, player, board)?;
    replace(tx, player, board, old, Some(old.map_or(run, |old| old.joined_with(run))))
}

/// Works a player's bests on a map out again, after runs of theirs stopped counting or moved.
pub(crate) fn recount(tx: &mut Tx, player: PlayerId, map: i64) -> Result<()> {
    summaries::recount(tx, player, map)?;
    tx.execute("UPDATE maps SET changes = changes + 1, recounts = recounts + 1 WHERE id = ?1", &[&map])?;
    let on_boards = |row: &mut Row| Ok((row.take::<i64>()?, Best::read(row)?));
    let mut boards = BTreeMap::<i64, (Option<Best>, Option<Best>)>::new();

    let sql = "SELECT board, time_ms, date, run, completions FROM bests WHERE player = ?1 AND map = ?2";
    for (board, old) in tx.all(sql, &[&player, &map], on_boards)? {
        boards.entry(board).or_default().0 = Some(old);
    }
    let sql =
        "SELECT board, time_ms, date + tie_shift, id, completions FROM counted_runs WHERE player = ?1 AND map = ?2";
    for (board, run) in tx.all(sql, &[&player, &map], on_boards)? {
        let new = &mut boards.entry(board).or_default().1;
        *new = Some(new.map_or(run, |best| best.joined_with(run)));
    }
    boards.into_iter().try_for_each(|(board, (old, new))| replace(tx, player, BoardId { map, board }, old, new))
}

/// [`recount`] on every map that the player has runs or bests on.
pub(crate) fn recount_player(tx: &mut Tx, player: PlayerId) -> Result<()> {
    let sql = "SELECT map FROM runs WHERE player = ?1 UNION SELECT map FROM bests WHERE player = ?1";
    tx.column(sql, &[&player])?.into_iter().try_for_each(|map| recount(tx, player, map))
}

/// Adds a board's places to its players' totals, or takes them out, as its map joins or leaves the list.
pub(super) fn set_scoring(tx: &mut Tx, board: BoardId, scores: bool) -> Result<()> {
    let scorers = scorers(tx, board)?;
    for player in tx.column("SELECT player FROM bests WHERE map = ?1 AND board = ?2", &[&board.map, &board.board])? {
        let place = scorers.iter().position(|&scorer| scorer == player);
        if scores { move_player(tx, player, None, place, 1) } else { move_player(tx, player, place, None, -1) }?;
    }
    Ok(())
}

fn replace(tx: &mut Tx, player: PlayerId, board: BoardId, old: Option<Best>, new: Option<Best>) -> Result<()> {
    if old.map(|best| (best.run, best.date)) == new.map(|best| (best.run, best.date)) {
        let sql = "UPDATE bests SET completions = ?4 WHERE player = ?1 AND map = ?2 AND board = ?3";
        tx.execute(sql, &[&player, &board.map, &board.board, &new.map_or(0, |best| best.completions)])?;
        return Ok(());
    }

    let before = scorers(tx, board)?;
    tx.execute(
        "DELETE FROM bests WHERE player = ?1 AND map = ?2 AND board = ?3",
        &[&player, &board.map, &board.board],
    )?;
    if let Some(best) = new {
        tx.execute(
            "INSERT INTO bests (player, map, board, run, time_ms, date, completions) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
            &[&player, &board.map, &board.board, &best.run, &best.time, &best.date, &best.completions],
        )?;
        pending::became_best(tx, best.run)?;
    }
    summaries::note_bests(tx, board, i64::from(new.is_some()) - i64::from(old.is_some()))?;
    tx.execute("UPDATE maps SET revision = revision + 1 WHERE id = ?1", &[&board.map])?;
    if !board.earns_points(tx)? {
        return Ok(());
    }

    let after = scorers(tx, board)?;
    let mut affected = [&before[..], &after, &[player]].concat();
    affected.sort_unstable();
    affected.dedup();
    for other in affected {
        let place_in = |scorers: &[PlayerId]| scorers.iter().position(|&scorer| scorer == other);
        let maps = if other == player { i32::from(new.is_some()) - i32::from(old.is_some()) } else { 0 };
        move_player(tx, other, place_in(&before), place_in(&after), maps)?;
    }
    Ok(())
}

/// The players in a board's scoring places, in order.
fn scorers(tx: &mut Tx, board: BoardId) -> Result<Vec<PlayerId>> {
    tx.column(
        &format!("SELECT player FROM bests WHERE map = ?1 AND board = ?2 ORDER BY {BESTS_ORDER} LIMIT ?3"),
        &[&board.map, &board.board, &SCORING_PLACES],
    )
}

/// Changes a player's totals for a move between places (from 0) and a change in maps finished.
fn move_player(tx: &mut Tx, player: PlayerId, from: Option<usize>, to: Option<usize>, maps: i32) -> Result<()> {
    if from == to && maps == 0 {
        return Ok(());
    }
    let mut standing = tx.one("SELECT places, maps FROM players WHERE id = ?1", &[&player], read_standing)?;
    if let Some(place) = from {
        standing.places[place] = standing.places[place].saturating_sub(1);
    }
    if let Some(place) = to {
        standing.places[place] += 1;
    }
    standing.maps = standing.maps.saturating_add_signed(maps);
    let score = standing.percent().map_or(0, |percent| (percent * 1e6).round() as i64);
    tx.execute(
        "UPDATE players SET places = ?2, maps = ?3, points = ?4, score = ?5 WHERE id = ?1",
        &[&player, &Json(standing.places), &standing.maps, &standing.points(), &score],
    )?;
    Ok(())
}

/// From the columns `places, maps`.
pub(crate) fn read_standing(row: &mut Row) -> Result<Scorecard> {
    Ok(Scorecard { places: row.take::<Json<_>>()?.0, maps: row.take()? })
}
