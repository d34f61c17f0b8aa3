//! The statistics lists. Only maps that score count in them.

use jump_runs::score::{SCORING_PLACES, Standing};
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
    pub standing: Standing,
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
    pub standing: Standing,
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

/// Lists maps: `maplist`, `maplistnew`, `votelist`, `mapsdone`, `mapsleft`, `compare`, and a vote's candidates.
#[derive(Clone, Debug)]
pub struct ListMaps {
    pub order: MapOrder,
    /// Only maps that this player has finished (`true`), or has not. The row shows the player's time.
    pub player: Option<(PlayerName, bool)>,
    /// The same for a second player.
    pub rival: Option<(PlayerName, bool)>,
    /// Only names that start with this, in any case.
    pub prefix: String,
    pub page: Page,
}

impl ListMaps {
    /// A page of all maps.
    pub fn new(order: MapOrder, page: Page) -> Self {
        Self { order, player: None, rival: None, prefix: String::new(), page }
    }
}

/// How a list of maps is sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapOrder {
    Name,
    /// As in the map list.
    Number,
    Newest,
    MostPlayed,
    LeastPlayed,
}

/// A map in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapRow {
    pub map: MapName,
    /// Its position in the map list, from 1.
    pub number: Option<u32>,
    pub plays: u32,
    pub record: Option<(PlayerName, RunTime)>,
    /// The classic mod's guess at its difficulty, from 1 to 5.
    pub skill: u8,
    pub player_time: Option<RunTime>,
    pub rival_time: Option<RunTime>,
}

impl Request for ListMaps {
    type Reply = Paged<MapRow>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let order = match self.order {
            MapOrder::Name => "name",
            MapOrder::Number => "position, name",
            MapOrder::Newest => "position DESC, name",
            MapOrder::MostPlayed => "plays DESC, name",
            MapOrder::LeastPlayed => "plays, name",
        };
        let select = format!(
            "SELECT name, position, plays, boards.id, own.time_ms, rival.time_ms
             FROM maps CROSS JOIN boards ON map_id = maps.id AND number = board AND scores
             LEFT JOIN bests AS own ON (own.board_id, own.command_clock, own.player_id) = (boards.id, 0, ?1)
             LEFT JOIN bests AS rival ON (rival.board_id, rival.command_clock, rival.player_id) = (boards.id, 0, ?3)
             WHERE coalesce((own.time_ms IS NOT NULL) = ?2, 1) AND coalesce((rival.time_ms IS NOT NULL) = ?4, 1)
               AND instr(lower(name), lower(?5)) = 1
             ORDER BY {order}"
        );
        let filter = |wanted: Option<(PlayerName, bool)>| match wanted {
            Some((name, done)) => keys::find_player(db, &name).map(|player| (player, Some(done))),
            None => Ok((None, None)),
        };
        let ((player, player_done), (rival, rival_done)) = (filter(self.player)?, filter(self.rival)?);
        let mut top = db.prepare_cached(
            "SELECT (SELECT name FROM players WHERE id = player_id), time_ms FROM bests
             WHERE board_id = ?1 AND command_clock = 0 ORDER BY time_ms, tie_date, run_id LIMIT 15",
        )?;
        let args: crate::query::Args = &[&player, &player_done, &rival, &rival_done, &self.prefix];
        self.page.count_and_fetch(db, &select, args, |row, _| {
            let times = top.query_map([row.column::<i64>(3)?], |best| Ok((best.column(0)?, best.column(1)?)))?;
            let times: Vec<(PlayerName, RunTime)> = times.collect::<Result<_, _>>()?;
            Ok(MapRow {
                map: row.column(0)?,
                number: row.column(1)?,
                plays: row.column(2)?,
                record: times.first().copied(),
                skill: skill(&times),
                player_time: row.column(4)?,
                rival_time: row.column(5)?,
            })
        })
    }
}

/// Few finishers, or a wide spread among the top 15, make a map hard.
fn skill(top: &[(PlayerName, RunTime)]) -> u8 {
    match top.len() {
        0..=5 => 5,
        10 | 15 => match top[top.len() - 1].1.seconds() / top[0].1.seconds() {
            ..1.2 => 1,
            ..1.5 => 2,
            ..=2.0 => 3,
            _ => 4,
        },
        _ => 4,
    }
}

fn scoring_maps(db: &Connection) -> Result<u32> {
    db.value("SELECT count(*) FROM boards WHERE scores", &[])
}
