//! Bans and mutes. The game keeps the list in memory, because a connection must be judged at once.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use jump_runs::{PlayerName, Timestamp};
use rusqlite::{Connection, Row};

use crate::query::{Columns, Query};
use crate::{Access, Error, Request, Result};

/// What somebody may not do, and until when.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    pub target: Target,
    pub flags: BanFlags,
    /// `None` is for good.
    pub expires: Option<Timestamp>,
    pub reason: String,
    pub by: String,
}

/// Whom a ban is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Name(PlayerName),
    Network(IpNet),
}

bitflags::bitflags! {
    /// What a ban forbids. The values are the classic mod's.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct BanFlags: u32 {
        const CONNECT = 1;
        /// A mute.
        const CHAT = 2;
        const MAP_VOTES = 4;
        const BOOT_VOTES = 16;
        const SILENCE_VOTES = 32;
        const MOVE = 256;
    }
}

impl Ban {
    /// Whether it is in force for this player.
    pub fn applies(&self, name: &PlayerName, address: Option<IpAddr>, now: Timestamp) -> bool {
        let matches = match self.target {
            Target::Name(banned) => banned.looks_like(name),
            Target::Network(network) => address.is_some_and(|address| network.contains(&address.to_canonical())),
        };
        matches && self.expires.is_none_or(|expires| now < expires)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Network(network) => f.pad(&network.to_string()),
        }
    }
}

/// Names a stored ban. Never reused.
pub type BanId = i64;

/// Stores a ban, unless the same one is there already.
pub struct AddBan(pub Ban);

impl Request for AddBan {
    type Reply = BanId;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<BanId> {
        Ok(add(db, &self.0)?.0)
    }
}

/// Returns the ban's id, and whether it is new.
pub(crate) fn add(db: &Connection, ban: &Ban) -> Result<(BanId, bool)> {
    let (name, network) = match ban.target {
        Target::Name(name) => (Some(name), None),
        Target::Network(network) => (None, Some(network.trunc())),
    };
    let flags = ban.flags.bits();
    let same = "SELECT id FROM bans WHERE name IS ?1 AND network IS ?2 AND flags = ?3 AND expires_at IS ?4";
    if let Some(id) = db.lookup(same, &[&name, &network, &flags, &ban.expires])? {
        return Ok((id, false));
    }
    let id = db.value(
        "INSERT INTO bans (name, network, flags, expires_at, reason, banned_by)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6) RETURNING id",
        &[&name, &network, &flags, &ban.expires, &ban.reason, &ban.by],
    )?;
    Ok((id, true))
}

/// Lifts a ban.
pub struct RemoveBan(pub BanId);

impl Request for RemoveBan {
    type Reply = Ban;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Ban> {
        db.first("DELETE FROM bans WHERE id = ?1 RETURNING *", &[&self.0], read)?
            .ok_or_else(|| Error::refused(format!("there is no ban {}", self.0)))
    }
}

/// Lists the bans that have not expired, oldest first.
pub struct ListBans;

impl Request for ListBans {
    type Reply = Vec<(BanId, Ban)>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        db.all("SELECT * FROM bans WHERE coalesce(expires_at > ?1, 1) ORDER BY id", &[&Timestamp::now()], |row| {
            Ok((row.column("id")?, read(row)?))
        })
    }
}

fn read(row: &Row) -> rusqlite::Result<Ban> {
    Ok(Ban {
        target: match row.column("name")? {
            Some(name) => Target::Name(name),
            None => Target::Network(row.column("network")?),
        },
        flags: BanFlags::from_bits_retain(row.column("flags")?),
        expires: row.column("expires_at")?,
        reason: row.column("reason")?,
        by: row.column("banned_by")?,
    })
}
