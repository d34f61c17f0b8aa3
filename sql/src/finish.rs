//! Saving a finish.

use std::sync::Arc;

use jump_runs::replay::Replay;
use jump_runs::{Extras, GUEST, Run, Team, Timestamp, rank};
use rusqlite::Connection;

use crate::boards::{Entry, List};
use crate::query::Query;
use crate::runs::{self, Line};
use crate::{Access, Request, Result, held, keys, outbox, scoring};

/// What the game hands over at the finish line.
pub struct Finish {
    pub run: Run,
    /// The replay's header holds the same.
    pub extras: Extras,
    pub replay: Option<Replay>,
    /// The account login that the run was set under. Only the uplink interprets it.
    pub login: Option<String>,
}

impl From<Run> for Finish {
    fn from(run: Run) -> Self {
        Self { run, extras: Extras::default(), replay: None, login: None }
    }
}

/// What an announcement needs, once a run is durable.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    /// Whether the run is the player's new best. A tie is not.
    pub is_best: bool,
    /// The player's line now, with rank and completions; `None` without a ranked finish.
    pub best: Option<Entry>,
    pub previous_best: Option<Entry>,
    pub previous_record: Option<Entry>,
    /// How many players are on the board now.
    pub players: u32,
    /// Whether the board earns points: only maps in the map list do.
    pub scores: bool,
    /// Whether it is a guest's run, which counts once the name's owner takes it.
    pub is_held: bool,
}

impl Saved {
    /// Whether the run is the map's new record, or its first time.
    pub fn is_record(&self) -> bool {
        self.is_best && self.best.as_ref().is_some_and(|best| best.rank == 1)
    }
}

/// A [`Finish`] with its replay encoded. Saving one twice changes nothing.
#[derive(Clone, Debug)]
pub struct SaveRun {
    pub run: Run,
    pub extras: Extras,
    pub replay: Option<Arc<[u8]>>,
    pub login: Option<String>,
}

impl From<Run> for SaveRun {
    fn from(run: Run) -> Self {
        Finish::from(run).into()
    }
}

impl From<Finish> for SaveRun {
    fn from(Finish { run, extras, replay, login }: Finish) -> Self {
        // Whatever happens to the replay, the time is saved.
        let encode = |replay: Replay| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| replay.encode())).ok();
        Self { run, extras, replay: replay.and_then(encode).map(Arc::from), login }
    }
}

impl Request for SaveRun {
    type Reply = Saved;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Saved> {
        let run = &self.run;
        let line = Line { board: keys::board(db, &run.map)?, player: keys::player(db, &run.player)? };
        let list = List::full(line.board);
        let previous_best = list.of_player(db, &run.player)?;
        let previous_record = list.at_rank(db, 1)?;
        if keys::find_run(db, run.id)?.is_none() {
            self.insert(db, line)?;
        }
        let best = list.of_player(db, &run.player)?;
        Ok(Saved {
            is_best: best.as_ref().is_some_and(|best| best.run == run.id),
            best,
            previous_best,
            previous_record,
            players: list.totals(db)?.0,
            scores: scoring::scores(db, line.board)?,
            is_held: self.is_held(),
        })
    }
}

impl SaveRun {
    fn is_held(&self) -> bool {
        self.run.is_ranked() && self.extras.get(GUEST).is_some()
    }

    fn insert(&self, db: &Connection, line: Line) -> Result<()> {
        let id = runs::insert(db, &self.run, &self.extras, line, 1)?;
        if let Some(replay) = self.replay.as_deref() {
            db.change("INSERT INTO replays VALUES (?1, ?2, ?3)", &[&id, &Timestamp::now(), &replay])?;
        }
        if self.is_held() {
            held::hold_new(db, id)?;
        }
        if self.run.is_ranked() {
            let latest_equal = db.value(
                "SELECT max(tie_date) FROM bests WHERE board_id = ?1 AND command_clock IN (0, 1) AND time_ms = ?2",
                &[&line.board, &self.run.time],
            )?;
            let tie_date = rank::tie_date(self.run.date, latest_equal);
            db.change("UPDATE runs SET tie_date = ?2 WHERE id = ?1 AND tie_date <> ?2", &[&id, &tie_date])?;
            scoring::count_finish(db, line)?;
        }
        if self.run.team == Team::Hard {
            let kept = db.lookup("SELECT spare_since IS NULL FROM replays WHERE run_id = ?1", &[&id])?;
            outbox::add_finish(db, id, kept == Some(true), self.login.as_deref())?;
        }
        Ok(())
    }
}
