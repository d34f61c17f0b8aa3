//! What the service knows of a player, for a moderator who has to judge a claim, a ban or a merge.

use jump_runs::{PlayerName, Timestamp};

use super::claims;
use crate::db::Tx;
use crate::error::Result;
use crate::players::PlayerId;

/// One player's history and standing.
pub struct Dossier {
    pub name: PlayerName,
    /// The reason.
    pub banned: Option<String>,
    pub maps: u32,
    pub points: u32,
    /// All that are stored, whether or not they count.
    pub runs: u32,
    pub imported: u32,
    pub held: u32,
    /// The dates of the first run and the last.
    pub active: Option<(Timestamp, Timestamp)>,
    /// Where the runs come from, the most used first.
    pub servers: Vec<(String, u32)>,
    /// The names that are merged into this one.
    pub aliases: Vec<PlayerName>,
    /// Other players whose names look the same.
    pub look_alikes: Vec<PlayerName>,
    pub claim: Option<Claim>,
    pub rejected_claims: u32,
}

/// An account, or a claim that waits.
pub struct Claim {
    pub date: Timestamp,
    pub is_approved: bool,
    pub is_moderator: bool,
    /// A server's name, or `the website`. Unknown for a claim from 0.1.0.
    pub origin: Option<String>,
    pub note: String,
}

impl Dossier {
    /// Gathers it.
    pub fn of(tx: &mut Tx, player: PlayerId) -> Result<Self> {
        let sql = "SELECT name, banned, maps, points FROM players WHERE id = ?1";
        let (name, banned, maps, points): (PlayerName, _, _, _) =
            tx.one(sql, &[&player], |row| Ok((row.take()?, row.take()?, row.take()?, row.take()?)))?;
        let sql = "SELECT COUNT(*), COUNT(CASE WHEN clock = 'imported' THEN 1 END),
                       COUNT(CASE WHEN held = 1 AND removed_by IS NULL THEN 1 END), MIN(date), MAX(date)
                   FROM runs WHERE player = ?1";
        let (runs, imported, held, active) = tx.one(sql, &[&player], |row| {
            Ok((row.take()?, row.take()?, row.take()?, Option::zip(row.take()?, row.take()?)))
        })?;
        let servers = tx.all(
            "SELECT clients.name, COUNT(*) FROM runs JOIN clients ON clients.id = server WHERE player = ?1
             GROUP BY clients.name ORDER BY COUNT(*) DESC, clients.name LIMIT 5",
            &[&player],
            |row| Ok((row.take()?, row.take()?)),
        )?;
        let aliases = tx.column("SELECT name FROM players WHERE merged_into = ?1 ORDER BY id", &[&player])?;
        let look_alikes = tx.column(
            "SELECT name FROM players WHERE likeness = ?1 AND id <> ?2 AND merged_into IS NULL ORDER BY id LIMIT 20",
            &[&name.likeness(), &player],
        )?;
        let sql = "SELECT COUNT(*) FROM moderation_log WHERE outcome = ?1";
        let (claim, rejected_claims) = (claim(tx, player)?, tx.value(sql, &[&claims::rejection(name)])?);
        Ok(Self {
            name,
            banned,
            maps,
            points,
            runs,
            imported,
            held,
            active,
            servers,
            aliases,
            look_alikes,
            claim,
            rejected_claims,
        })
    }
}

fn claim(tx: &mut Tx, player: PlayerId) -> Result<Option<Claim>> {
    let sql =
        "SELECT accounts.created, approved, moderator, CASE WHEN claimed_on = 0 THEN 'the website' ELSE name END, note
               FROM accounts LEFT JOIN clients ON id = claimed_on WHERE player = ?1";
    tx.first(sql, &[&player], |row| {
        Ok(Claim {
            date: row.take()?,
            is_approved: row.take()?,
            is_moderator: row.take()?,
            origin: row.take()?,
            note: row.take()?,
        })
    })
}
