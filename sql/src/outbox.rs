//! What the global service has yet to acknowledge.

use std::time::Duration;

use crossbeam_channel::Receiver;
use jump_runs::replay::MARGIN_MS;
use jump_runs::{RunId, Team, Timestamp};
use rusqlite::Connection;

use crate::query::{Args, Columns, Query};
use crate::runs::{self, StoredRun};
use crate::{Access, Handle, Page, Paged, Request, Result};

/// How long a best waits for the end of its replay. Should that come later, the service gets the replay without it.
const TAIL_WAIT_MS: i64 = 2 * MARGIN_MS as i64;
/// How long an [`Outbox`] call waits for a worker.
const PATIENCE: Duration = Duration::from_secs(1);

/// The uplink thread's view. Its calls block for a second at most; on an error, try again later.
#[derive(Clone)]
pub struct Outbox(Handle);

impl Outbox {
    pub(crate) fn new(handle: Handle) -> Self {
        Self(handle)
    }

    /// The oldest rows that are due, in the order in which they must be sent.
    pub fn due(&self, max_rows: u32, max_replay_bytes: usize) -> Result<Due> {
        self.ask(GetDue { max_rows, max_replay_bytes })
    }

    /// Removes rows that the service has acknowledged.
    pub fn acknowledge(&self, rows: Vec<RowId>) -> Result<()> {
        self.ask(Acknowledge(rows))
    }

    /// Sets aside a row that the service has refused for good.
    pub fn park(&self, row: RowId, reason: String) -> Result<()> {
        self.ask(Park { row, reason })
    }

    /// Runs any other request, and waits for its reply.
    pub fn ask<R: Request>(&self, request: R) -> Result<R::Reply> {
        self.0.ask(request).wait(PATIENCE)
    }

    /// Receives a message whenever rows may have become due, and at shutdown. Rows that `jumpctl` retries ring
    /// nothing, so look every few seconds anyway.
    pub fn bell(&self) -> &Receiver<()> {
        &self.0.shared.outbox_bell.1
    }
}

/// Names an outbox row. Never reused.
pub type RowId = i64;

/// A run to deliver.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub row: RowId,
    pub stored: StoredRun,
    /// The encoded replay of a run that was a best. Only [`GetDue`] loads it.
    pub replay: Option<Vec<u8>>,
    pub login: Option<String>,
    /// Why the service refused it for good.
    pub parked: Option<String>,
}

/// Reads the oldest rows that are due. New finishes go before imported times.
pub struct GetDue {
    pub max_rows: u32,
    /// The batch ends before its replays exceed this, but always holds one row.
    pub max_replay_bytes: usize,
}

/// A batch to send.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Due {
    pub items: Vec<Item>,
    /// The next row is waiting for the end of its replay, and is due after this at the latest.
    pub next_in: Option<Duration>,
}

impl Request for GetDue {
    type Reply = Due;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Due> {
        let rows: Vec<(RowId, Option<i64>)> = db.all(
            "SELECT id, tail_due - ?2 FROM outbox WHERE parked IS NULL ORDER BY backlog, id LIMIT ?1",
            &[&self.max_rows, &Timestamp::now()],
            |row| Ok((row.column(0)?, row.column(1)?)),
        )?;
        let mut due = Due::default();
        let mut bytes = 0;
        for (row, wait_ms) in rows {
            // A longer wait means that the clock was set back.
            if let Some(wait_ms @ 1..=TAIL_WAIT_MS) = wait_ms {
                due.next_in = Some(Duration::from_millis(wait_ms.unsigned_abs()));
                break;
            }
            let replay: Option<Vec<u8>> = db
                .lookup("SELECT data FROM outbox JOIN replays USING (run_id) WHERE id = ?1 AND (with_replay OR backlog AND spare_since IS NULL)", &[&row])?;
            bytes += replay.as_ref().map_or(0, Vec::len);
            if bytes > self.max_replay_bytes && !due.items.is_empty() {
                break;
            }
            due.items.push(Item { replay, ..load(db, row)? });
        }
        Ok(due)
    }
}

/// Removes rows that the service has acknowledged.
pub struct Acknowledge(pub Vec<RowId>);

impl Request for Acknowledge {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        for row in &self.0 {
            // The feed has yet to show that the service kept it.
            db.change(
                "UPDATE runs SET noted = 0 WHERE noted AND id = (SELECT run_id FROM outbox WHERE id = ?1)",
                &[row],
            )?;
            db.change("DELETE FROM outbox WHERE id = ?1", &[row])?;
        }
        Ok(())
    }
}

/// Sets a row aside, where it blocks nothing.
pub struct Park {
    pub row: RowId,
    pub reason: String,
}

impl Request for Park {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        db.change("UPDATE outbox SET parked = ?2 WHERE id = ?1", &[&self.row, &self.reason]).map(drop)
    }
}

/// Puts one parked row back in line, or all of them. Replies with how many.
pub struct Retry(pub Option<RowId>);

impl Request for Retry {
    type Reply = usize;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<usize> {
        db.change("UPDATE outbox SET parked = NULL WHERE parked IS NOT NULL AND coalesce(id = ?1, 1)", &[&self.0])
    }
}

/// Puts the rows back in line that were parked for a reason with these words in it, since that may have passed.
pub struct RetryParkedFor(pub &'static str);

impl Request for RetryParkedFor {
    type Reply = usize;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<usize> {
        db.change("UPDATE outbox SET parked = NULL WHERE parked IS NOT NULL AND instr(parked, ?1)", &[&self.0])
    }
}

/// Lists the parked rows, or the waiting ones.
pub struct ListOutbox {
    pub parked: bool,
    pub page: Page,
}

impl Request for ListOutbox {
    type Reply = Paged<Item>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let counts = counts(db)?;
        let (count, select) = match self.parked {
            true => (counts.parked, "SELECT id FROM outbox WHERE parked IS NOT NULL ORDER BY id"),
            false => (counts.runs, "SELECT id FROM outbox WHERE parked IS NULL ORDER BY backlog, id"),
        };
        let Paged { rows, page, pages, total } =
            self.page.fetch(db, count as u32, select, &[], |row, _| row.column(0))?;
        Ok(Paged { rows: rows.into_iter().map(|row| load(db, row)).collect::<Result<_>>()?, page, pages, total })
    }
}

/// Asks whether a run has reached the service. `None` for a run that is not stored, or was set on Easy.
pub struct GetDelivery(pub RunId);

/// How far a run has come on its way to the service.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delivery {
    Waiting,
    Parked(String),
    Delivered,
}

impl Request for GetDelivery {
    type Reply = Option<Delivery>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        db.first(
            "SELECT outbox.id IS NOT NULL, parked FROM runs LEFT JOIN outbox ON run_id = runs.id
             WHERE uid = ?1 AND team = ?2",
            &[&self.0, &Team::Hard],
            |row| {
                Ok(match (row.column(0)?, row.column(1)?) {
                    (false, _) => Delivery::Delivered,
                    (true, None) => Delivery::Waiting,
                    (true, Some(reason)) => Delivery::Parked(reason),
                })
            },
        )
    }
}

pub(crate) fn add_finish(db: &Connection, run: i64, with_replay: bool, login: Option<&str>) -> Result<()> {
    let tail_due = with_replay.then(|| Timestamp::now().ms() + TAIL_WAIT_MS);
    let sql = "INSERT INTO outbox (run_id, kind, with_replay, login, tail_due) VALUES (?1, 'run', ?2, ?3, ?4)";
    db.change(sql, &[&run, &with_replay, &login, &tail_due]).map(drop)
}

/// Queues the runs that meet a condition and have no row, behind new finishes. Returns how many.
pub(crate) fn add_again(db: &Connection, condition: &str, args: Args) -> Result<usize> {
    let sql = format!(
        "INSERT INTO outbox (run_id, kind, backlog) SELECT id, 'run', 1 FROM runs
         WHERE {condition} AND NOT EXISTS (SELECT 1 FROM outbox WHERE run_id = runs.id) ORDER BY id"
    );
    db.change(&sql, args)
}

#[derive(Default)]
pub(crate) struct Counts {
    /// Those that wait.
    pub runs: u64,
    pub parked: u64,
    /// Rises whenever a row is added or changed.
    pub changes: u64,
}

pub(crate) fn counts(db: &Connection) -> Result<Counts> {
    let counts = db.first("SELECT waiting, parked, changes FROM outbox_counts", &[], |row| {
        Ok(Counts { runs: row.column(0)?, parked: row.column(1)?, changes: row.column(2)? })
    })?;
    Ok(counts.unwrap_or_default())
}

fn load(db: &Connection, row: RowId) -> Result<Item> {
    let found = db.first("SELECT run_id, login, parked FROM outbox WHERE id = ?1", &[&row], |row| {
        Ok((row.column(0)?, row.column(1)?, row.column(2)?))
    })?;
    let (run, login, parked) = found.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
    Ok(Item { row, stored: runs::load(db, run)?, replay: None, login, parked })
}
