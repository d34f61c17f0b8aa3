//! Values that only their owner interprets, such as cached global boards and remembered logins.

use jump_runs::Timestamp;
use rusqlite::Connection;

use crate::query::{Columns, Query};
use crate::{Access, Request, Result};

/// Where a document is kept. Each feature has shelves of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub shelf: &'static str,
    pub key: String,
}

/// A stored value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub value: Vec<u8>,
    pub saved_at: Timestamp,
}

/// Reads a document.
pub struct GetDocument(pub Key);

impl Request for GetDocument {
    type Reply = Option<Document>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        db.first(
            "SELECT value, saved_at FROM documents WHERE shelf = ?1 AND key = ?2",
            &[&self.0.shelf, &self.0.key],
            |row| Ok(Document { value: row.column(0)?, saved_at: row.column(1)? }),
        )
    }
}

/// Writes a document.
pub struct PutDocument {
    pub key: Key,
    pub value: Vec<u8>,
    /// How many documents the shelf holds; those written longest ago make room.
    pub capacity: u32,
}

impl Request for PutDocument {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let Key { shelf, key } = &self.key;
        db.change(
            "INSERT OR REPLACE INTO documents VALUES (?1, ?2, ?3, ?4)",
            &[shelf, key, &Timestamp::now(), &self.value],
        )?;
        db.change(
            "DELETE FROM documents WHERE rowid IN
                 (SELECT rowid FROM documents WHERE shelf = ?1 ORDER BY rowid DESC LIMIT -1 OFFSET ?2)",
            &[shelf, &self.capacity],
        )?;
        Ok(())
    }
}

/// Deletes a document, if it is there.
pub struct DeleteDocument(pub Key);

impl Request for DeleteDocument {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        db.change("DELETE FROM documents WHERE shelf = ?1 AND key = ?2", &[&self.0.shelf, &self.0.key]).map(drop)
    }
}
