//! Lists of the maps that score, with their records and players' times.

use jump_runs::{MapName, PlayerName, RunTime};
use rusqlite::Connection;

use crate::query::Columns;
use crate::scoring::BESTS_ORDER;
use crate::{Access, Page, Paged, Request, Result, keys};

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
        let mut top = db.prepare_cached(&format!(
            "SELECT (SELECT name FROM players WHERE id = player_id), time_ms FROM bests
             WHERE board_id = ?1 AND command_clock = 0 ORDER BY {BESTS_ORDER} LIMIT 15",
        ))?;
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
