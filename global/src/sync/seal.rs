//! Proving that a ruling was the service's own.

use jump_runs::api::{Decision, Ruling, Sealed};
use jump_runs::{Digest, Timestamp};

use crate::db::{Json, Row, Tx};
use crate::error::Result;
use crate::{feed, secrets};

/// The key by which the service knows its own rulings when a server brings them back.
pub struct Seal([u8; 32]);

impl Seal {
    pub fn load(tx: &mut Tx) -> Result<Self> {
        let secret: String = tx.value("SELECT secret FROM seals", &[])?;
        Ok(Self(blake3::derive_key("q2jump rulings", secret.as_bytes())))
    }

    pub fn put_on(&self, ruling: Ruling) -> Sealed {
        Sealed { seal: self.hash(&ruling), ruling }
    }

    pub fn is_on(&self, sealed: &Sealed) -> bool {
        // Comparing hashes of both gives nothing away by how long it takes.
        Digest::of(&self.hash(&sealed.ruling).0) == Digest::of(&sealed.seal.0)
    }

    fn hash(&self, ruling: &Ruling) -> Digest {
        blake3::keyed_hash(&self.0, &serde_json::to_vec(ruling).unwrap_or_default()).into()
    }
}

/// At the first start, makes the seal, and rulings of what was decided before there was a feed.
pub fn begin(tx: &mut Tx) -> Result<()> {
    if tx.exists("SELECT 1 FROM seals", &[])? {
        return Ok(());
    }
    tx.execute("INSERT INTO seals VALUES (?1)", &[&secrets::token()?.0])?;
    type Earlier = fn(&mut Row) -> Result<(Decision, Option<String>)>;
    let kinds: [(&str, Earlier); 5] = [
        ("SELECT uuid FROM runs WHERE held = 1 ORDER BY id", |row| Ok((Decision::Held { run: row.take()? }, None))),
        (
            "SELECT uuid, CASE WHEN removed_by = 'server' THEN clients.name END
             FROM runs JOIN clients ON clients.id = server WHERE removed_by IS NOT NULL ORDER BY runs.id",
            |row| Ok((Decision::Removed { run: row.take()? }, row.take()?)),
        ),
        ("SELECT old.name, kept.name FROM players old JOIN players kept ON kept.id = old.merged_into", |row| {
            Ok((Decision::Merged { from: row.take()?, into: row.take()? }, None))
        }),
        ("SELECT name, banned FROM players WHERE banned IS NOT NULL AND merged_into IS NULL", |row| {
            Ok((Decision::Banned { player: row.take()?, reason: row.take()? }, None))
        }),
        ("SELECT uuid, verdict FROM runs WHERE verdict IS NOT NULL ORDER BY id", |row| {
            Ok((Decision::Judged { run: row.take()?, verdict: Some(row.take::<Json<_>>()?.0) }, None))
        }),
    ];
    for (sql, read) in kinds {
        for (decision, server) in tx.all(sql, &[], read)? {
            let subject = decision.subject();
            if feed::standing(tx, &subject)?.is_none() {
                // The same whenever this database is upgraded, and older than any other.
                let (id, date) = (Digest::of(subject.as_bytes()), Timestamp::default());
                feed::record(tx, &Ruling { id, date, server, decision })?;
            }
        }
    }
    Ok(())
}
