//! A player's work on a map: attempts, time played and splits.

use jump_runs::{MapName, PlayerName, Run, RunTime};
use rusqlite::Connection;

use crate::boards::{Entry, List};
use crate::query::{Columns, Json, Query};
use crate::runs::GetRun;
use crate::{Access, Request, Result, keys};

/// How much a player has tried a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    pub attempts: u64,
    pub played_ms: u64,
}

/// Adds to a player's totals on a map.
pub struct AddEffort {
    pub player: PlayerName,
    pub map: MapName,
    pub effort: Effort,
}

impl Request for AddEffort {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        db.change(
            "INSERT INTO efforts VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET attempts = attempts + ?3, played_ms = played_ms + ?4",
            &[
                &keys::player(db, &self.player)?,
                &keys::map(db, &self.map)?,
                &self.effort.attempts,
                &self.effort.played_ms,
            ],
        )
        .map(drop)
    }
}

/// Reads a player's totals on one map, or on all of them.
pub struct GetEffort {
    pub player: PlayerName,
    pub map: Option<MapName>,
}

impl Request for GetEffort {
    type Reply = Effort;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Effort> {
        let effort = db.first(
            "SELECT sum(attempts), sum(played_ms) FROM efforts JOIN maps ON id = map_id
             WHERE player_id = ?1 AND coalesce(name = ?2, 1) GROUP BY player_id",
            &[&keys::find_player(db, &self.player)?, &self.map],
            |row| Ok(Effort { attempts: row.column(0)?, played_ms: row.column(1)? }),
        )?;
        Ok(effort.unwrap_or_default())
    }
}

/// Reads what `splits` compares, from a map's present board.
pub struct GetSplits {
    pub player: PlayerName,
    pub map: MapName,
}

/// Imported runs have no splits, so these are the best runs that were timed here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Splits {
    pub best: Option<Run>,
    pub record: Option<Run>,
    /// The player's shortest time for each segment, the one to the finish last, over all their ranked runs with as
    /// many checkpoints as `best`.
    pub best_segments: Vec<RunTime>,
}

impl Request for GetSplits {
    type Reply = Splits;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Splits> {
        let list = List::of(db, &self.map, None, true)?;
        let load = |entry: Option<Entry>| match entry {
            Some(entry) => GetRun(entry.run).run(db).map(|stored| stored.map(|stored| stored.run)),
            None => Ok(None),
        };
        let (best, record) = (load(list.of_player(db, &self.player)?)?, load(list.at_rank(db, 1)?)?);
        let mut best_segments = best.as_ref().map(|run| segments(&run.splits, run.time)).unwrap_or_default();
        db.each(
            "SELECT coalesce(splits, '[]'), time_ms FROM runs
             WHERE player_id = ?1 AND board_id = ?2 AND counts AND clock <> 'imported'",
            &[&keys::find_player(db, &self.player)?, &list.board],
            |row| {
                let own = segments(&row.column::<Json<Vec<RunTime>>>(0)?.0, row.column(1)?);
                if own.len() == best_segments.len() {
                    best_segments.iter_mut().zip(own).for_each(|(best, own)| *best = own.min(*best));
                }
                Ok(())
            },
        )?;
        Ok(Splits { best, record, best_segments })
    }
}

/// The time from each checkpoint to the next, the one to the finish last.
pub fn segments(splits: &[RunTime], finish: RunTime) -> Vec<RunTime> {
    let ends = splits.iter().chain([&finish]);
    let starts = [&RunTime::ZERO].into_iter().chain(splits);
    starts.zip(ends).map(|(start, end)| RunTime::from_ms(end.ms().saturating_sub(start.ms()))).collect()
}
