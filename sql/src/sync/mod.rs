//! Agreeing with the global service: reading its feed, following its rulings, and noticing what either side has lost.

pub mod deeds;
mod enact;
mod feed;
mod recovery;

pub(crate) use enact::settle_runs_after;
pub use feed::{DropRulings, GetOwed, GetTrail, Hear, Heard, Owed};
use jump_runs::Timestamp;
pub use recovery::Recover;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::query::{Json, Query};

/// How this port stands to the service. It is stored, so that a tool acts as the server would.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    /// The operator keeps the service's rulings off this port's boards, and this port's deeds from its moderators.
    pub opted_out: bool,
    /// What to add to the service's dates, if a clock is wrong.
    pub clock_correction_ms: i64,
}

impl Terms {
    fn load(db: &Connection) -> Result<Self> {
        let sql = "SELECT CAST(value AS TEXT) FROM documents WHERE shelf = 'sync' AND key = 'terms'";
        Ok(db.lookup::<Json<Self>>(sql, &[])?.map(|json| json.0).unwrap_or_default())
    }

    fn store(self, db: &Connection) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO documents VALUES ('sync', 'terms', ?1, CAST(?2 AS BLOB))";
        db.change(sql, &[&Timestamp::now(), &Json(self)]).map(drop)
    }
}
