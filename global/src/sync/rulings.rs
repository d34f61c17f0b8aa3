//! Carrying a decision out, and proving that one was the service's own.

use jump_runs::api::{Decision, Ruling, Sealed, VerificationReport};
use jump_runs::{Digest, Timestamp};

use crate::db::{Json, Row, Tx};
use crate::error::{Error, Result};
use crate::moderation::bans;
use crate::moderation::merges::{self, Kind};
use crate::records::runs::{self, Authority};
use crate::records::{editions, listing, maps, ownership};
use crate::{feed, players, secrets, verification};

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

/// Carries out a ruling that is made already, and puts it in the feed as it is.
pub fn adopt(tx: &mut Tx, sender: i64, ruling: &Ruling) -> Result<()> {
    feed::quietly(tx, |tx| carry_out(tx, &ruling.decision, ruling.server.is_some()))?;
    feed::record_for(tx, sender, ruling)
}

/// Does what a decision says, and announces it. One about a run that is not here waits for the run.
pub fn carry_out(tx: &mut Tx, decision: &Decision, is_servers: bool) -> Result<()> {
    let stored = decision.run().map(|run| runs::find(tx, run)).transpose()?;
    let authority = match stored {
        Some(None) => return Ok(()),
        Some(Some(stored)) if is_servers => Authority::Server(stored.server),
        _ => Authority::Moderator,
    };
    match decision {
        Decision::Removed { run } => runs::set_removed(tx, *run, true, authority).map(drop),
        Decision::Restored { run } => runs::set_removed(tx, *run, false, Authority::Moderator).map(drop),
        Decision::Judged { run, verdict: None } => verification::again(tx, Some(*run)).map(drop),
        Decision::Judged { run, verdict: Some(verdict) } => {
            verification::report(tx, *run, &VerificationReport { verdict: verdict.clone(), flags: Vec::new() })
        }
        Decision::Banned { player, reason } => {
            players::find_or_add(tx, *player)?;
            bans::ban(tx, *player, reason).map(drop)
        }
        Decision::Unbanned { player } => {
            players::find_or_add(tx, *player)?;
            bans::unban(tx, *player).map(drop)
        }
        Decision::Merged { from, into } => merges::join(tx, *from, *into, Kind::Merge).map(drop),
        Decision::Renamed { from, into } => merges::join(tx, *from, *into, Kind::Rename).map(drop),
        Decision::Unmerged { from, .. } => merges::unmerge(tx, *from).map(drop),
        Decision::Credited { run } => ownership::credit(tx, *run),
        Decision::Held { run } => ownership::hold(tx, *run),
        Decision::Canonical { map, version, carries_on } => {
            let mut map = maps::find_or_add(tx, map)?;
            if *carries_on {
                return editions::carry_on(tx, &mut map, version);
            }
            let (version, _) = maps::find_or_add_version(tx, &map, version)?;
            maps::make_canonical(tx, &mut map, version)
        }
        Decision::Listed { map, state } => {
            maps::find_or_add(tx, map).and_then(|mut map| listing::choose(tx, &mut map, *state))
        }
        Decision::NewBoard { map, board, since, version } => {
            maps::find_or_add(tx, map).and_then(|mut map| editions::open(tx, &mut map, *board, *since, *version))
        }
        Decision::OldBoard { map, board } => {
            maps::find_or_add(tx, map).and_then(|mut map| editions::close(tx, &mut map, *board))
        }
        _ => Err(Error::Invalid(format!("this service cannot carry out {decision}"))),
    }
}
