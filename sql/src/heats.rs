//! The results of heats.

use jump_runs::{MapName, PlayerName, RunTime, Timestamp};
use rusqlite::Connection;

use crate::query::{Columns, Query};
use crate::{Access, Request, Result, keys};

/// A finished heat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeatResult {
    pub map: MapName,
    pub date: Timestamp,
    pub rounds: u32,
    /// In the order of the result.
    pub entrants: Vec<Entrant>,
}

/// One player's part in a heat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entrant {
    pub player: PlayerName,
    /// `None`, like the time, for an entrant who did not finish.
    pub place: Option<u32>,
    pub time: Option<RunTime>,
    /// Rounds won.
    pub wins: u32,
}

/// Stores a result.
pub struct SaveHeat(pub HeatResult);

impl Request for SaveHeat {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let heat: i64 = db.value(
            "INSERT INTO heats (map_id, date, rounds) VALUES (?1, ?2, ?3) RETURNING id",
            &[&keys::map(db, &self.0.map)?, &self.0.date, &self.0.rounds],
        )?;
        for Entrant { player, place, time, wins } in &self.0.entrants {
            let sql = "INSERT INTO heat_entrants VALUES (?1, ?2, ?3, ?4, ?5)";
            db.change(sql, &[&heat, &keys::player(db, player)?, place, time, wins])?;
        }
        Ok(())
    }
}

/// Lists a map's latest results, newest first.
pub struct ListHeats {
    pub map: MapName,
    pub limit: u32,
}

impl Request for ListHeats {
    type Reply = Vec<HeatResult>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let mut results = Vec::new();
        let heats = "SELECT id, date, rounds FROM heats WHERE map_id = ?1 ORDER BY id DESC LIMIT ?2";
        db.each(heats, &[&keys::find_map(db, &self.map)?, &self.limit], |heat| {
            let entrants = db.all(
                "SELECT name, place, time_ms, wins FROM heat_entrants JOIN players ON id = player_id
                 WHERE heat_id = ?1 ORDER BY heat_entrants.rowid",
                &[&heat.column::<i64>(0)?],
                |row| {
                    Ok(Entrant {
                        player: row.column(0)?,
                        place: row.column(1)?,
                        time: row.column(2)?,
                        wins: row.column(3)?,
                    })
                },
            )?;
            results.push(HeatResult {
                map: self.map.clone(),
                date: heat.column(1)?,
                rounds: heat.column(2)?,
                entrants,
            });
            Ok(())
        })?;
        Ok(results)
    }
}
