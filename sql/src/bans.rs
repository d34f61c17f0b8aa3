//! Bans and mutes. The game keeps the list in memory, because a connection must be judged at once.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;
use jump_runs::api::Decision;
use jump_runs::{PlayerName, Timestamp, text};
use rusqlite::{Connection, Row};

use crate::query::{Columns, Query};
use crate::runs::Line;
use crate::sync::deeds;
use crate::{Access, Error, Request, Result, scoring};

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

    /// The name that it keeps out for good, if it does that.
    fn outcast(&self) -> Option<PlayerName> {
        let Target::Name(name) = self.target else { return None };
        (self.flags.contains(BanFlags::CONNECT) && self.expires.is_none()).then_some(name)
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

/// Stores a ban, unless the same one is there already. One that keeps a name out for good is put to the global service.
pub struct AddBan(pub Ban);

impl Request for AddBan {
    type Reply = BanId;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<BanId> {
        let (id, is_new) = add(db, &self.0)?;
        if let Some(player) = self.0.outcast().filter(|_| is_new) {
            deeds::add(db, &self.0.by, [Decision::Banned { player, reason: self.0.reason.clone() }])?;
        }
        Ok(id)
    }
}

/// Returns the ban's id, and whether it is new.
pub(crate) fn add(db: &Connection, ban: &Ban) -> Result<(BanId, bool)> {
    let (name, network) = match ban.target {
        Target::Name(name) => (Some(name), None),
        Target::Network(network) => (None, Some(network.trunc())),
    };
    let flags = ban.flags.bits();
    let same =
        "SELECT id FROM bans WHERE name IS ?1 AND network IS ?2 AND flags = ?3 AND expires_at IS ?4 AND NOT global";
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

/// Lifts a ban. If it kept a name out for good, the global service is asked to lift its own.
pub struct RemoveBan {
    pub id: BanId,
    pub by: String,
}

impl Request for RemoveBan {
    type Reply = Ban;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<Ban> {
        let ban = db.first("DELETE FROM bans WHERE id = ?1 RETURNING *", &[&self.id], read)?;
        let ban = ban.ok_or_else(|| Error::refused(format!("there is no ban {}", self.id)))?;
        if let Some(player) = ban.outcast() {
            set_global(db, &player, None)?;
            deeds::add(db, &self.by, [Decision::Unbanned { player }])?;
        }
        Ok(ban)
    }
}

/// Withdraws this port's request for a ban that another port of its folder has lifted.
pub(crate) fn withdraw_request(db: &Connection, id: BanId) -> Result<()> {
    let ban = db.first("SELECT * FROM bans WHERE id = ?1", &[&id], read)?;
    let Some(lifting) = ban.and_then(|ban| ban.outcast()).map(|player| Decision::Unbanned { player }) else {
        return Ok(());
    };
    match deeds::latest(db, &lifting.subject())? {
        Some((deed, state)) if state.is_open() && !deed.decision.is_undoing() => deeds::add(db, &deed.by, [lifting]),
        _ => Ok(()),
    }
}

/// Imposes or lifts the global service's ban, which keeps a name out and its runs off the boards.
pub(crate) fn set_global(db: &Connection, name: &PlayerName, reason: Option<&String>) -> Result<()> {
    // It is shown to whoever is turned away.
    let shown = reason.map(|reason| text::plain(&text::to_bytes_lossy(reason)).chars().take(60).collect::<String>());
    db.change("DELETE FROM bans WHERE global AND name = ?1 AND reason IS NOT ?2", &[name, &shown])?;
    db.change(
        "INSERT INTO bans (name, flags, reason, banned_by, global) SELECT ?1, ?3, ?2, 'global', 1
         WHERE ?2 NOTNULL AND NOT EXISTS (SELECT 1 FROM bans WHERE global AND name = ?1)",
        &[name, &shown, &BanFlags::CONNECT.bits()],
    )?;
    let lines = db.all(
        "UPDATE runs SET banned = ?2 WHERE player_id = (SELECT id FROM players WHERE name = ?1) AND banned <> ?2
         RETURNING board_id, player_id",
        &[name, &reason.is_some()],
        Line::read,
    )?;
    scoring::refresh(db, &lines)
}

/// Whether the global service has banned a player.
pub(crate) fn is_global(db: &Connection, player: i64) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM bans WHERE global AND name = (SELECT name FROM players WHERE id = ?1))";
    db.value(sql, &[&player])
}

/// Lists the bans that have not expired, oldest first. The service's come again for each name that is merged into theirs.
pub struct ListBans;

impl Request for ListBans {
    type Reply = Vec<(BanId, Ban)>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let sql = "WITH RECURSIVE banned (id, name) AS (
                       SELECT id, name FROM bans WHERE coalesce(expires_at > ?1, 1)
                       UNION SELECT id, aliases.name FROM banned JOIN bans USING (id)
                             JOIN aliases ON into_name = banned.name COLLATE NOCASE WHERE global AND lasting)
                   SELECT id, banned.name, network, flags, expires_at, reason, banned_by
                   FROM banned JOIN bans USING (id) ORDER BY id";
        db.all(sql, &[&Timestamp::now()], |row| Ok((row.column("id")?, read(row)?)))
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
