//! Rankings, profiles and placings. Only maps that score count in them.

use jump_runs::score::{SCORING_PLACES, Scorecard};
use jump_runs::{MapName, PlayerName, RunTime, Timestamp};
use rusqlite::{Connection, Row};

use crate::query::{Columns, Query};
use crate::scoring::{self, read_standing};
use crate::{Access, Page, Paged, Request, Result, keys};

/// Ranks the players: `playertimes`, `playerscores` and `playermaps`.
pub struct GetRanking {
    pub by: RankBy,
    pub page: Page,
}

/// What players are ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RankBy {
    Points,
    /// Among players who qualify for a percent score.
    Percent,
    Maps,
}

/// A page of a ranking.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    pub players: Paged<Ranked>,
    /// How many maps score.
    pub maps: u32,
}

/// A player's line in a ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranked {
    pub rank: u32,
    pub player: PlayerName,
    pub standing: Scorecard,
}

impl RankBy {
    /// Who is listed, and the columns that order them, highest first.
    fn sql(self) -> (&'static str, [&'static str; 2]) {
        match self {
            Self::Points => ("points > 0", ["points", "maps"]),
            Self::Percent => ("percent IS NOT NULL", ["percent", "points"]),
            Self::Maps => ("maps > 0", ["maps", "points"]),
        }
    }

    fn rank_of(self, db: &Connection, player: i64) -> Result<Option<u32>> {
        let (listed, [first, second]) = self.sql();
        let sql = format!(
            "SELECT (SELECT count(*) FROM standings WHERE ({first}, {second}, -player_id)
                                                       >= (own.{first}, own.{second}, -own.player_id))
             FROM standings AS own WHERE player_id = ?1 AND {listed}"
        );
        db.lookup(&sql, &[&player])
    }
}

impl Request for GetRanking {
    type Reply = Ranking;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Ranking> {
        let (listed, [first, second]) = self.by.sql();
        let total = db.value(&format!("SELECT count(*) FROM standings WHERE {listed}"), &[])?;
        let select = format!(
            "SELECT (SELECT name FROM players WHERE id = player_id), places, maps FROM standings WHERE {listed}
             ORDER BY {first} DESC, {second} DESC, player_id"
        );
        let players = self.page.fetch(db, total, &select, &[], |row, rank| {
            Ok(Ranked { rank, player: row.column(0)?, standing: read_standing(row)? })
        })?;
        Ok(Ranking { players, maps: scoring_maps(db)? })
    }
}

/// Reads one player's totals: `!stats`, and the player board. `None` for a name never seen here.
pub struct GetProfile(pub PlayerName);

/// One player's totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    pub player: PlayerName,
    pub standing: Scorecard,
    pub rank_by_points: Option<u32>,
    pub rank_by_percent: Option<u32>,
    pub rank_by_maps: Option<u32>,
    pub last_seen: Option<Timestamp>,
    /// How many maps score.
    pub maps: u32,
}

impl Request for GetProfile {
    type Reply = Option<Profile>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let Some(player) = keys::find_player(db, &self.0)? else { return Ok(None) };
        Ok(Some(Profile {
            player: db.value("SELECT name FROM players WHERE id = ?1", &[&player])?,
            standing: scoring::standing(db, player)?,
            rank_by_points: RankBy::Points.rank_of(db, player)?,
            rank_by_percent: RankBy::Percent.rank_of(db, player)?,
            rank_by_maps: RankBy::Maps.rank_of(db, player)?,
            last_seen: db.value("SELECT last_seen FROM players WHERE id = ?1", &[&player])?,
            maps: scoring_maps(db)?,
        }))
    }
}

/// A time in the top 15 of a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placing {
    pub map: MapName,
    pub player: PlayerName,
    pub place: u32,
    pub time: RunTime,
    pub date: Timestamp,
}

const PLACINGS: &str = "
    SELECT maps.name, players.name, place, time_ms, tie_date FROM bests
    CROSS JOIN boards ON boards.id = board_id AND scores
    CROSS JOIN maps ON maps.id = map_id
    CROSS JOIN players ON players.id = player_id";

/// Lists the maps on which a player holds one place, or any of the 15.
pub struct ListPlacings {
    pub player: PlayerName,
    pub place: Option<u32>,
    pub page: Page,
}

impl Request for ListPlacings {
    type Reply = Paged<Placing>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let (best, worst) = self.place.map_or((1, SCORING_PLACES as u32), |place| (place, place));
        let select = format!("{PLACINGS} WHERE player_id = ?1 AND place BETWEEN ?2 AND ?3 ORDER BY place, maps.name");
        self.page.count_and_fetch(db, &select, &[&keys::known_player(db, &self.player)?, &best, &worst], read_placing)
    }
}

/// Lists the standing records that were set since a moment, newest first: `1st`.
pub struct ListRecords {
    pub since: Timestamp,
    pub page: Page,
}

impl Request for ListRecords {
    type Reply = Paged<Placing>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let select = format!("{PLACINGS} WHERE place = 1 AND tie_date >= ?1 ORDER BY tie_date DESC");
        self.page.count_and_fetch(db, &select, &[&self.since], read_placing)
    }
}

fn read_placing(row: &Row, _position: u32) -> rusqlite::Result<Placing> {
    Ok(Placing {
        map: row.column(0)?,
        player: row.column(1)?,
        place: row.column(2)?,
        time: row.column(3)?,
        date: row.column(4)?,
    })
}

fn scoring_maps(db: &Connection) -> Result<u32> {
    db.value("SELECT count(*) FROM boards WHERE scores", &[])
}
