//! Reading a map's boards.

use jump_runs::{BoardKey, Clock, Edition, Extras, MapName, PlayerName, RunId, RunTime, Timestamp, Verdict};
use rusqlite::{Connection, Row};

pub use crate::editions::{NewBoard, UndoNewBoard};
use crate::query::{Columns, Query};
use crate::runs::{read_extras, read_verdict};
use crate::scoring::BESTS_ORDER;
use crate::{Access, Error, Page, Paged, Request, Result, keys};

/// Reads a page of a board. A map that nobody has finished has an empty one.
#[derive(Clone, Debug)]
pub struct GetBoard {
    pub key: BoardKey,
    pub page: Page,
    /// Whose line to fetch as well, wherever it ranks.
    pub viewer: Option<PlayerName>,
}

impl GetBoard {
    /// A page of the map's present board, with all times.
    pub fn new(map: MapName, page: Page) -> Self {
        Self { key: BoardKey::scoring(map), page, viewer: None }
    }
}

/// A page of a board, and what is shown around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// `total` is the number of players.
    pub entries: Paged<Entry>,
    /// All players' finishes.
    pub completions: u64,
    pub record: Option<Entry>,
    /// The best time that was not imported.
    pub command_clock_record: Option<Entry>,
    pub viewer: Option<Entry>,
    pub number: u32,
    /// The number of the map's newest board.
    pub boards: u32,
}

/// A player's line on a board.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub rank: u32,
    pub player: PlayerName,
    pub run: RunId,
    pub time: RunTime,
    pub date: Timestamp,
    pub clock: Clock,
    pub completions: u32,
    /// 0 without a replay.
    pub replay_bytes: u64,
    pub verdict: Option<Verdict>,
    /// Set on another version of the map than the one last played here.
    pub other_version: bool,
    pub extras: Extras,
}

impl Request for GetBoard {
    type Reply = Board;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Board> {
        let BoardKey { map, edition, command_clock } = &self.key;
        let boards = db.lookup("SELECT board FROM maps WHERE name = ?1", &[map])?.unwrap_or(1);
        let number = match edition {
            Edition::Scoring => boards,
            Edition::Number(number) if (1..=boards).contains(number) => *number,
            Edition::Number(number) => {
                return Err(Error::refused(format!("{map} has no board {number}; its newest is {boards}")));
            }
            Edition::Version(digits) => {
                db.value::<Option<u32>>(
                    "SELECT max(number) FROM maps JOIN boards ON map_id = maps.id JOIN runs ON board_id = boards.id
                 JOIN fingerprints ON fingerprints.id = runs.fingerprint_id
                 WHERE name = ?1 AND substr(digest, 1, length(?2)) = lower(?2)",
                    &[map, digits],
                )?
                .ok_or_else(|| Error::refused(format!("no run on {map} is of a version that starts with {digits:?}")))?
            }
        };
        let list = List::of(db, map, Some(number), *command_clock)?;
        let (players, completions) = list.totals(db)?;
        Ok(Board {
            entries: self.page.fetch(db, players, &List::ranked(), &[&list.board, &list.command_clock], read_entry)?,
            completions,
            record: list.at_rank(db, 1)?,
            command_clock_record: List { command_clock: true, ..list }.at_rank(db, 1)?,
            viewer: self.viewer.map(|name| list.of_player(db, &name)).transpose()?.flatten(),
            number,
            boards,
        })
    }
}

/// Reads one player's line on a map's present board.
pub struct GetBest {
    pub map: MapName,
    pub player: PlayerName,
}

impl Request for GetBest {
    type Reply = Option<Entry>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        List::of(db, &self.map, None, false)?.of_player(db, &self.player)
    }
}

/// One of a board's two rankings. Without a board it is empty.
#[derive(Clone, Copy)]
pub(crate) struct List {
    pub board: Option<i64>,
    command_clock: bool,
}

const ENTRIES: &str = "
    SELECT players.name, uid, runs.time_ms, date, clock, bests.completions, verdict, extras,
           coalesce((SELECT length(data) FROM replays WHERE run_id = runs.id), 0) AS replay_bytes,
           coalesce(runs.fingerprint_id <> maps.fingerprint_id, 0) AS other_version
    FROM bests
    CROSS JOIN runs ON runs.id = bests.run_id
    CROSS JOIN players ON players.id = bests.player_id
    CROSS JOIN boards ON boards.id = bests.board_id
    CROSS JOIN maps ON maps.id = boards.map_id
    WHERE bests.board_id = ?1 AND command_clock = ?2";

impl List {
    pub fn of(db: &Connection, map: &MapName, number: Option<u32>, command_clock: bool) -> Result<Self> {
        Ok(Self { board: keys::find_board(db, map, number)?, command_clock })
    }

    pub fn full(board: i64) -> Self {
        Self { board: Some(board), command_clock: false }
    }

    /// How many players, and how many finishes.
    pub fn totals(self, db: &Connection) -> Result<(u32, u64)> {
        let totals = db.first(
            "SELECT count(*), coalesce(sum(completions), 0) FROM bests WHERE board_id = ?1 AND command_clock = ?2",
            &[&self.board, &self.command_clock],
            |row| Ok((row.column(0)?, row.column(1)?)),
        )?;
        Ok(totals.unwrap_or_default())
    }

    pub fn at_rank(self, db: &Connection, rank: u32) -> Result<Option<Entry>> {
        let Some(skipped) = rank.checked_sub(1) else { return Ok(None) };
        let sql = format!("{} LIMIT 1 OFFSET ?3", Self::ranked());
        db.first(&sql, &[&self.board, &self.command_clock, &skipped], |row| read_entry(row, rank))
    }

    pub fn of_player(self, db: &Connection, name: &PlayerName) -> Result<Option<Entry>> {
        let player = keys::find_player(db, name)?;
        let rank = db.value(
            &format!(
                "SELECT count(*) FROM bests WHERE board_id = ?1 AND command_clock = ?2 AND ({BESTS_ORDER}) <=
                 (SELECT {BESTS_ORDER} FROM bests WHERE board_id = ?1 AND command_clock = ?2 AND player_id = ?3)"
            ),
            &[&self.board, &self.command_clock, &player],
        )?;
        let sql = format!("{ENTRIES} AND bests.player_id = ?3");
        db.first(&sql, &[&self.board, &self.command_clock, &player], |row| read_entry(row, rank))
    }

    fn ranked() -> String {
        format!("{ENTRIES} ORDER BY bests.{}", BESTS_ORDER.replace(", ", ", bests."))
    }
}

fn read_entry(row: &Row, rank: u32) -> rusqlite::Result<Entry> {
    Ok(Entry {
        rank,
        player: row.column("name")?,
        run: row.column("uid")?,
        time: row.column("time_ms")?,
        date: row.column("date")?,
        clock: row.column("clock")?,
        completions: row.column("completions")?,
        replay_bytes: row.column("replay_bytes")?,
        verdict: read_verdict(row)?,
        other_version: row.column("other_version")?,
        extras: read_extras(row)?,
    })
}
