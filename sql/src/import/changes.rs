//! What an import, or its undoing, does to records and points.

use std::collections::{BTreeMap, BTreeSet};

use jump_runs::{MapName, PlayerName, RunTime};
use rusqlite::Connection;

use crate::Result;
use crate::query::{Columns, Query};

/// A map's record: whose it is, and its time.
pub type Record = Option<(PlayerName, RunTime)>;

/// Each by name, with what it was before and what it is after.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub records: Vec<(MapName, Record, Record)>,
    pub points: Vec<(PlayerName, u32, u32)>,
    /// There was no time on any board before.
    pub was_empty: bool,
}

/// Every record and every player's points at one moment.
pub(super) struct RecordsAndPoints {
    records: BTreeMap<String, (MapName, (PlayerName, RunTime))>,
    points: BTreeMap<String, (PlayerName, u32)>,
}

impl RecordsAndPoints {
    pub fn read(db: &Connection) -> Result<Self> {
        let records = db.all(
            "SELECT lower(maps.name), maps.name, players.name, time_ms FROM bests JOIN boards ON boards.id = board_id
             JOIN maps ON maps.id = map_id AND board = number JOIN players ON players.id = player_id WHERE place = 1",
            &[],
            |row| Ok((row.column(0)?, (row.column(1)?, (row.column(2)?, row.column(3)?)))),
        )?;
        let sql = "SELECT lower(name), name, points FROM standings JOIN players ON id = player_id";
        let points = db.all(sql, &[], |row| Ok((row.column(0)?, (row.column(1)?, row.column(2)?))))?;
        Ok(Self { records: records.into_iter().collect(), points: points.into_iter().collect() })
    }

    pub fn changes_to(&self, after: &Self) -> Changes {
        let points = differences(&self.points, &after.points).into_iter();
        let points = points.map(|(name, before, after)| (name, before.unwrap_or(0), after.unwrap_or(0)));
        Changes {
            records: differences(&self.records, &after.records),
            points: points.filter(|(_, before, after)| before != after).collect(),
            was_empty: self.records.is_empty(),
        }
    }
}

fn differences<Name: Clone, Value: Copy + PartialEq>(
    before: &BTreeMap<String, (Name, Value)>,
    after: &BTreeMap<String, (Name, Value)>,
) -> Vec<(Name, Option<Value>, Option<Value>)> {
    let difference = |key| {
        let (old, new) = (before.get(key), after.get(key));
        let values = (old.map(|old| old.1), new.map(|new| new.1));
        (values.0 != values.1).then_some((new.or(old)?.0.clone(), values.0, values.1))
    };
    before.keys().chain(after.keys()).collect::<BTreeSet<&String>>().into_iter().filter_map(difference).collect()
}
