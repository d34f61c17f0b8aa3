//! The deeds that wait for a moderator. Those of one command make one request.

use std::fmt;

use jump_runs::api::{Deed, Fate};
use jump_runs::{RunId, Timestamp, text};
use serde::{Deserialize, Serialize};

use super::rulings;
use crate::db::{Json, Tx};
use crate::error::{Error, Result};
use crate::feed;
use crate::records::runs;

const MAX_LISTED: u32 = 500;
const RUNS_NAMED: u32 = 20;

/// Something that a server asks a moderator to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Request {
    /// For `accept` and `decline`. It covers what has arrived so far, and nothing that comes later.
    pub number: i64,
    pub server: String,
    /// The admin's account.
    pub by: String,
    #[serde(rename = "date_ms")]
    pub date: Timestamp,
    /// As in `the removal of 4.312 by Ann on lane, and 2 more`.
    pub what: String,
    /// The first of the runs that it is about.
    pub runs: Vec<RunId>,
    /// How many decisions it holds.
    pub count: u32,
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} on {}, {})", self.what, self.by, self.server, self.date.day())
    }
}

/// The oldest requests.
pub fn waiting(tx: &mut Tx) -> Result<Vec<Request>> {
    let sql = "SELECT MAX(id) FROM deeds WHERE waits = 1 GROUP BY server, batch ORDER BY 1 LIMIT ?1";
    tx.column(sql, &[&MAX_LISTED])?.into_iter().map(|number| describe(tx, number)).collect()
}

/// Carries a request out, and says what it was.
pub(crate) fn accept(tx: &mut Tx, number: i64) -> Result<String> {
    let request = describe(tx, number)?;
    for (server, deed) in deeds_of(tx, number, request.count)? {
        // Its ruling may be worded otherwise, as when the name that it merges into has itself been merged.
        tx.execute("UPDATE deeds SET waits = 0 WHERE server = ?1 AND uid = ?2", &[&server, &deed.id])?;
        rulings::carry_out(tx, &deed.decision, false)?;
        feed::answer(tx, server, deed, Fate::Accepted)?;
    }
    Ok(format!("Accepted {request}"))
}

/// Turns a request down, and says what it was.
pub(crate) fn decline(tx: &mut Tx, number: i64) -> Result<String> {
    let request = describe(tx, number)?;
    for (server, deed) in deeds_of(tx, number, request.count)? {
        feed::answer(tx, server, deed, Fate::Declined)?;
    }
    Ok(format!("Declined {request}"))
}

const OF_REQUEST: &str = "FROM deeds JOIN deeds last USING (server, batch)
    WHERE last.id = ?1 AND deeds.id <= ?1 AND deeds.waits = 1";

fn deeds_of(tx: &mut Tx, number: i64, most: u32) -> Result<Vec<(i64, Deed)>> {
    let sql = format!("SELECT server, deeds.body {OF_REQUEST} ORDER BY deeds.id LIMIT ?2");
    tx.all(&sql, &[&number, &most], |row| Ok((row.take()?, row.take::<Json<Deed>>()?.0)))
}

fn describe(tx: &mut Tx, number: i64) -> Result<Request> {
    let deeds = deeds_of(tx, number, RUNS_NAMED)?;
    let Some((server, first)) = deeds.first() else {
        return Err(Error::NotFound(format!("no request {number} is waiting: it may have been settled meanwhile")));
    };
    let count: u32 = tx.value(&format!("SELECT COUNT(*) {OF_REQUEST}"), &[&number])?;
    let mut what = first.decision.to_string();
    if let Some(run) = first.decision.run() {
        let run = runs::require(tx, run)?.run;
        what += &format!(" {} by {} on {}", run.time, run.player, run.map);
    }
    if count > 1 {
        what += &format!(", and {} more", count - 1);
    }
    let plain = |words: &str| text::plain(&text::to_bytes_lossy(words));
    Ok(Request {
        number,
        server: tx.value("SELECT name FROM clients WHERE id = ?1", &[server])?,
        by: plain(&first.by),
        date: first.date,
        what: plain(&what),
        runs: deeds.iter().filter_map(|(_, deed)| deed.decision.run()).collect(),
        count,
    })
}
