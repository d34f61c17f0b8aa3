//! Reading boards.

use std::collections::{BTreeMap, HashMap};

use jump_runs::api::{Board, BoardRow, BoardWithExtras, Page};
use jump_runs::{BoardKey, Clock, Edition, Extras, MapName, PlayerName, RunTime, Verdict};
use serde::Deserialize;

use super::bests::{self, BESTS_ORDER, Best, BoardId, RUNS_ORDER};
use super::{Paging, maps};
use crate::db::{Json, Params, Tx};
use crate::error::Result;
use crate::players::{self, PlayerId};

/// Which of a map's boards is wanted, and whose row with it.
#[derive(Debug, Clone, Default, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BoardQuery {
    /// The start of a version's hash. By default, the scoring board.
    pub version: Option<String>,
    /// In place of a version, the board's number: the first version seen has board 1.
    pub board: Option<u32>,
    pub clock: Option<ClockFilter>,
    /// Whose row to add as `own`.
    pub player: Option<PlayerName>,
}

impl BoardQuery {
    /// The board that it asks for on this map.
    pub fn key(&self, map: MapName) -> BoardKey {
        let edition = Edition::chosen(self.version.clone(), self.board);
        BoardKey { map, edition, command_clock: self.clock == Some(ClockFilter::Command) }
    }
}

/// Narrows a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClockFilter {
    /// Leaves out what earlier mods timed by the wall clock.
    Command,
}

/// One page of a board. A map that nobody has finished has an empty one.
pub fn board(tx: &mut Tx, key: &BoardKey, viewer: Option<PlayerName>, paging: Paging) -> Result<Board> {
    let name = &key.map;
    let page = paging.of(0, Vec::new());
    let empty =
        Board { map: name.clone(), other_version: None, page, record: None, best_command_clock: None, own: None };
    let Some(map) = maps::find(tx, name)? else { return Ok(empty) };
    let id = maps::require_board(tx, &map, &key.edition)?;
    let mut board = Board { map: map.name, other_version: maps::other_version(tx, id)?, ..empty };

    if key.command_clock {
        board.page = command_clock_page(tx, id, paging)?;
        board.record = best_by_command_clock(tx, id)?.map(|row| row.time);
        return Ok(board);
    }
    board.page = paging.of(size(tx, id)?, rows(tx, id, paging)?);
    if let Some(first) = rows(tx, id, Paging::first(1))?.pop() {
        board.record = Some(first.time);
        if first.clock == Clock::Imported {
            board.best_command_clock = best_by_command_clock(tx, id)?;
        }
    }
    if let Some(name) = viewer
        && let Some(player) = players::find(tx, name)?
        && let Some(best) = bests::find(tx, player, id)?
    {
        board.own = Some(ranked_row(tx, id, best)?);
    }
    Ok(board)
}

/// Adds the later fields of the runs that a board shows.
pub fn with_extras(tx: &mut Tx, board: Board) -> Result<BoardWithExtras> {
    let mut extras = BTreeMap::new();
    for row in board.page.rows.iter().chain(&board.own).chain(&board.best_command_clock) {
        let found: Option<Json<Extras>> = tx.value("SELECT extras FROM runs WHERE uuid = ?1", &[&row.run])?;
        extras.extend(found.map(|json| (row.run, json.0)));
    }
    Ok(BoardWithExtras { board, extras })
}

/// The rows of one page.
pub fn rows(tx: &mut Tx, board: BoardId, paging: Paging) -> Result<Vec<BoardRow>> {
    let sql = &format!(
        "SELECT time_ms, date, run, completions FROM bests WHERE map = ?1 AND board = ?2
               ORDER BY {BESTS_ORDER} LIMIT ?3 OFFSET ?4"
    );
    let bests = tx.all(sql, &[&board.map, &board.board, &paging.limit(), &paging.offset()], Best::read)?;
    bests.into_iter().zip(paging.offset() + 1..).map(|(best, rank)| row(tx, rank, best)).collect()
}

/// How many players a board has.
pub fn size(tx: &mut Tx, board: BoardId) -> Result<u32> {
    tx.value("SELECT COUNT(*) FROM bests WHERE map = ?1 AND board = ?2", &[&board.map, &board.board])
}

/// The fastest time on a board.
pub fn record(tx: &mut Tx, board: BoardId) -> Result<Option<RunTime>> {
    tx.value("SELECT MIN(time_ms) FROM bests WHERE map = ?1 AND board = ?2", &[&board.map, &board.board])
}

/// The place, from 1, that an entry has or would have.
pub fn rank(tx: &mut Tx, board: BoardId, best: Best) -> Result<u32> {
    tx.value(
        &format!("SELECT COUNT(*) + 1 FROM bests WHERE map = ?1 AND board = ?2 AND ({BESTS_ORDER}) < (?3, ?4, ?5)"),
        &[&board.map, &board.board, &best.time, &best.date, &best.run],
    )
}

/// Each run that was faster than all before it, oldest first.
pub fn history(tx: &mut Tx, board: BoardId) -> Result<Vec<BoardRow>> {
    let mut history = Vec::new();
    let mut record = Best { time: RunTime::from_ms(u32::MAX), date: Default::default(), run: 0, completions: 0 };
    // Each step resumes in the index where the last stopped, and reads only the runs that are faster.
    let sql = "SELECT time_ms, date, id, completions FROM counted_runs
               WHERE map = ?1 AND board = ?2 AND date >= ?3 AND time_ms < ?4 ORDER BY date, time_ms, id LIMIT 1";
    while let Some(next) = tx.first(sql, &[&board.map, &board.board, &record.date, &record.time], Best::read)? {
        record = next;
        history.push(row(tx, 1, record)?);
    }
    Ok(history)
}

/// The newest world records that still count, with the ranks that they have now.
pub(crate) fn latest_records(tx: &mut Tx, count: u32) -> Result<Vec<BoardRow>> {
    let sql = "SELECT map, board, time_ms, date, id, completions FROM counted_runs
               WHERE record = 1 AND board = 0 AND map NOT IN (SELECT id FROM maps WHERE state <> 'listed')
               ORDER BY date DESC LIMIT ?1";
    across_boards(tx, sql, &[&count])
}

/// A player's bests on the boards that earn points, newest first.
pub(crate) fn bests_of(tx: &mut Tx, player: PlayerId, paging: Paging) -> Result<Vec<BoardRow>> {
    let sql = "SELECT map, board, time_ms, date, run, completions FROM bests WHERE player = ?1 AND board = 0
               AND EXISTS (SELECT 1 FROM maps WHERE id = map AND state = 'listed')
               ORDER BY date DESC, run DESC LIMIT ?2 OFFSET ?3";
    across_boards(tx, sql, &[&player, &paging.limit(), &paging.offset()])
}

/// This board is not kept: one index holds its runs in order, and each player's first is their best.
fn command_clock_page(tx: &mut Tx, board: BoardId, paging: Paging) -> Result<Page<BoardRow>> {
    let sql = &format!(
        "SELECT player, time_ms, date, id, 0 FROM counted_runs
               WHERE map = ?1 AND board = ?2 AND clock <> 'imported' ORDER BY {RUNS_ORDER}"
    );
    let mut runs = tx.all(sql, &[&board.map, &board.board], |row| Ok((row.take::<PlayerId>()?, Best::read(row)?)))?;
    let mut finishes = HashMap::<PlayerId, u32>::new();
    runs.retain(|(player, _)| *finishes.entry(*player).and_modify(|count| *count += 1).or_insert(1) == 1);
    let shown = runs.iter().zip(1..).skip(paging.offset() as usize).take(paging.limit() as usize);
    let rows = shown.map(|(&(player, best), rank)| row(tx, rank, Best { completions: finishes[&player], ..best }));
    Ok(paging.of(runs.len() as u32, rows.collect::<Result<_>>()?))
}

fn best_by_command_clock(tx: &mut Tx, board: BoardId) -> Result<Option<BoardRow>> {
    let sql = &format!(
        "SELECT map, board, time_ms, date, id, completions FROM counted_runs
               WHERE map = ?1 AND board = ?2 AND clock <> 'imported' ORDER BY {RUNS_ORDER} LIMIT 1"
    );
    Ok(across_boards(tx, sql, &[&board.map, &board.board])?.pop())
}

fn across_boards(tx: &mut Tx, sql: &str, params: Params) -> Result<Vec<BoardRow>> {
    let bests = tx.all(sql, params, |row| Ok((BoardId { map: row.take()?, board: row.take()? }, Best::read(row)?)))?;
    bests.into_iter().map(|(board, best)| ranked_row(tx, board, best)).collect()
}

fn ranked_row(tx: &mut Tx, board: BoardId, best: Best) -> Result<BoardRow> {
    let rank = rank(tx, board, best)?;
    row(tx, rank, best)
}

fn row(tx: &mut Tx, rank: u32, best: Best) -> Result<BoardRow> {
    let sql = "SELECT uuid, maps.name, players.name, command_ms, clock, clients.name, replay = 'stored', verdict
               FROM runs JOIN maps ON maps.id = map JOIN players ON players.id = player
               JOIN clients ON clients.id = server WHERE runs.id = ?1";
    tx.one(sql, &[&best.run], |row| {
        Ok(BoardRow {
            rank,
            run: row.take()?,
            map: row.take()?,
            player: row.take()?,
            time: best.time,
            command_time: row.take()?,
            clock: row.take()?,
            date: best.date,
            server: row.take()?,
            completions: best.completions,
            has_replay: row.take()?,
            verified: matches!(row.take()?, Some(Json(Verdict::Verified))),
        })
    })
}
