//! Reading boards.

use std::collections::BTreeMap;

use jump_runs::api::{Board, BoardRow, BoardWithExtras, Page};
use jump_runs::{BoardKey, Clock, Digest, Edition, Extras, MapName, PlayerName, RunTime, Verdict};
use serde::Deserialize;

use super::bests::{BESTS_ORDER, Best, BoardId};
use super::{Paging, maps};
use crate::db::{Json, Params, Row, Tx};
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

    let entries = if key.command_clock { Entries::CommandClock } else { Entries::All };
    board.page = paging.of(entries.count(tx, id)?, entries.rows(tx, id, paging)?);
    if let Some(first) = entries.rows(tx, id, Paging::first(1))?.pop() {
        board.record = Some(first.time);
        if first.clock == Clock::Imported
            && let Some(best) = Entries::CommandClock.page(tx, id, Paging::first(1))?.pop()
        {
            board.best_command_clock = Some(Entries::All.ranked_row(tx, id, Best { completions: 1, ..best })?);
        }
    }
    if let Some(name) = viewer
        && let Some(player) = players::find(tx, name)?
        && let Some(best) = entries.of_player(tx, id, player)?
    {
        board.own = Some(entries.ranked_row(tx, id, best)?);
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
    Entries::All.rows(tx, board, paging)
}

/// How many players a board has.
pub fn size(tx: &mut Tx, board: BoardId) -> Result<u32> {
    Entries::All.count(tx, board)
}

/// The fastest time on a board.
pub fn record(tx: &mut Tx, board: BoardId) -> Result<Option<RunTime>> {
    tx.value("SELECT MIN(time_ms) FROM bests WHERE map = ?1 AND board = ?2", &[&board.map, &board.board])
}

/// The place, from 1, that an entry has or would have.
pub fn rank(tx: &mut Tx, board: BoardId, best: Best) -> Result<u32> {
    Entries::All.rank(tx, board, best)
}

/// Each run that was faster than all before it, oldest first.
pub fn history(tx: &mut Tx, board: BoardId) -> Result<Vec<BoardRow>> {
    let sql = "SELECT past.time_ms, past.date, run, completions FROM record_history AS past JOIN runs ON id = run
               WHERE past.map = ?1 AND past.board = ?2 ORDER BY past.date";
    tx.all(sql, &[&board.map, &board.board], Best::read)?.into_iter().map(|record| row(tx, 1, record)).collect()
}

/// The newest runs that set a world record, but for imported ones, with the ranks that they have now.
pub(crate) fn latest_records(tx: &mut Tx, count: u32) -> Result<Vec<BoardRow>> {
    let sql = "SELECT map, board, time_ms, date, run, 1 FROM record_history WHERE board = 0 AND clock <> 'imported'
               AND EXISTS (SELECT 1 FROM maps WHERE id = map AND state = 'listed')
               ORDER BY date DESC, map DESC LIMIT ?1";
    across_boards(tx, sql, &[&count])
}

/// The first places of listed maps, newest first.
pub(crate) fn standing_records(tx: &mut Tx, count: u32) -> Result<Vec<BoardRow>> {
    let sql = "SELECT map, board FROM board_totals WHERE board = 0 AND record_date IS NOT NULL
               AND EXISTS (SELECT 1 FROM maps WHERE id = map AND state = 'listed')
               ORDER BY record_date DESC, map DESC LIMIT ?1";
    let mut records = Vec::new();
    for board in tx.all(sql, &[&count], |row| Ok(BoardId { map: row.take()?, board: row.take()? }))? {
        records.extend(rows(tx, board, Paging::first(1))?);
    }
    Ok(records)
}

/// Holds for the rows of `bests` whose places earn points.
const EARNS_POINTS: &str = "(board = 0 AND EXISTS (SELECT 1 FROM maps WHERE id = map AND state = 'listed'))";

/// A player's bests on the boards that earn points, newest first.
pub(crate) fn bests_of(tx: &mut Tx, player: PlayerId, paging: Paging) -> Result<Vec<BoardRow>> {
    across_boards(tx, &newest_bests(EARNS_POINTS), &[&player, &paging.limit(), &paging.offset()])
}

/// A player's bests on all other boards, each with its version unless that is the one that scores.
pub(crate) fn other_bests_of(
    tx: &mut Tx,
    player: PlayerId,
    paging: Paging,
) -> Result<Page<(BoardRow, Option<Digest>)>> {
    let sql = newest_bests(&format!("NOT {EARNS_POINTS}"));
    let mut rows = Vec::new();
    for (board, best) in tx.all(&sql, &[&player, &paging.limit(), &paging.offset()], read_with_board)? {
        rows.push((Entries::All.ranked_row(tx, board, best)?, maps::other_version(tx, board)?));
    }
    Ok(paging.of(count_other_bests(tx, player)?, rows))
}

/// How many rows [`other_bests_of`] has in all.
pub(crate) fn count_other_bests(tx: &mut Tx, player: PlayerId) -> Result<u32> {
    let sql = "SELECT (SELECT COUNT(*) FROM bests WHERE player = ?1) - maps FROM players WHERE id = ?1";
    tx.value(sql, &[&player])
}

fn newest_bests(condition: &str) -> String {
    format!(
        "SELECT map, board, time_ms, date, run, completions FROM bests WHERE player = ?1 AND {condition}
         ORDER BY date DESC, run DESC LIMIT ?2 OFFSET ?3"
    )
}

/// Which runs a board is drawn from.
#[derive(Clone, Copy)]
enum Entries {
    All,
    CommandClock,
}

impl Entries {
    fn table(self) -> &'static str {
        match self {
            Self::All => "bests",
            Self::CommandClock => "command_bests",
        }
    }

    fn count(self, tx: &mut Tx, board: BoardId) -> Result<u32> {
        let sql = match self {
            Self::All => "SELECT players FROM board_totals WHERE map = ?1 AND board = ?2",
            Self::CommandClock => "SELECT command_players FROM board_totals WHERE map = ?1 AND board = ?2",
        };
        Ok(tx.find(sql, &[&board.map, &board.board])?.unwrap_or(0))
    }

    /// The rows before the page are skipped in the index alone.
    fn page(self, tx: &mut Tx, board: BoardId, paging: Paging) -> Result<Vec<Best>> {
        let table = self.table();
        let sql = &format!(
            "SELECT player FROM {table} WHERE map = ?1 AND board = ?2 ORDER BY {BESTS_ORDER} LIMIT ?3 OFFSET ?4"
        );
        let players = tx.column(sql, &[&board.map, &board.board, &paging.limit(), &paging.offset()])?;
        players.into_iter().filter_map(|player| self.of_player(tx, board, player).transpose()).collect()
    }

    fn rows(self, tx: &mut Tx, board: BoardId, paging: Paging) -> Result<Vec<BoardRow>> {
        let bests = self.page(tx, board, paging)?;
        bests.into_iter().zip(paging.offset() + 1..).map(|(best, rank)| row(tx, rank, best)).collect()
    }

    fn of_player(self, tx: &mut Tx, board: BoardId, player: PlayerId) -> Result<Option<Best>> {
        let table = self.table();
        let sql = &format!(
            "SELECT time_ms, date, run, completions FROM {table} WHERE player = ?1 AND map = ?2 AND board = ?3"
        );
        tx.first(sql, &[&player, &board.map, &board.board], Best::read)
    }

    fn rank(self, tx: &mut Tx, board: BoardId, best: Best) -> Result<u32> {
        let table = self.table();
        // Counting by the time alone is much the quicker, so only ties are compared in full.
        let ahead = format!("SELECT COUNT(*) FROM {table} WHERE map = ?1 AND board = ?2");
        let sql = &format!(
            "SELECT ({ahead} AND time_ms < ?3) + ({ahead} AND time_ms = ?3 AND ({BESTS_ORDER}) < (?3, ?4, ?5)) + 1"
        );
        tx.value(sql, &[&board.map, &board.board, &best.time, &best.date, &best.run])
    }

    fn ranked_row(self, tx: &mut Tx, board: BoardId, best: Best) -> Result<BoardRow> {
        let rank = self.rank(tx, board, best)?;
        row(tx, rank, best)
    }
}

fn across_boards(tx: &mut Tx, sql: &str, params: Params) -> Result<Vec<BoardRow>> {
    let bests = tx.all(sql, params, read_with_board)?;
    bests.into_iter().map(|(board, best)| Entries::All.ranked_row(tx, board, best)).collect()
}

fn read_with_board(row: &mut Row) -> Result<(BoardId, Best)> {
    Ok((BoardId { map: row.take()?, board: row.take()? }, Best::read(row)?))
}

fn row(tx: &mut Tx, rank: u32, best: Best) -> Result<BoardRow> {
    let sql = "SELECT uuid, maps.name, players.name, command_ms, clock, date, clients.name, replay = 'stored',
                      verdict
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
            date: row.take()?,
            server: row.take()?,
            completions: best.completions,
            has_replay: row.take()?,
            verified: matches!(row.take()?, Some(Json(Verdict::Verified))),
        })
    })
}
