//! Players: visits, preferences, renames and merges.

use std::collections::BTreeMap;

use jump_runs::api::Decision;
use jump_runs::{PlayerName, Spelling, Timestamp};
use rusqlite::{Connection, Row};

use crate::query::{Columns, Query};
use crate::sync::deeds;
use crate::{Access, Error, Page, Paged, Request, Result, aliases, bans, keys};

/// Notes that a player is here now, under this spelling. Send it on joining, renaming and leaving.
pub struct Visit(pub PlayerName);

impl Request for Visit {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let sql = "UPDATE players SET name = iif(name = ?2, ?2, name), last_seen = ?3 WHERE id = ?1";
        db.change(sql, &[&keys::player(db, &self.0)?, &self.0, &Timestamp::now()]).map(drop)
    }
}

/// Lists last visits, newest first.
pub struct ListSeen {
    /// Only names that this [`Spelling`] fits, the best fits first.
    pub containing: Option<PlayerName>,
    pub page: Page,
}

/// A player's last visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seen {
    pub player: PlayerName,
    pub at: Timestamp,
}

impl Request for ListSeen {
    type Reply = Paged<Seen>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let sql = "SELECT name, last_seen FROM players WHERE last_seen IS NOT NULL ORDER BY last_seen DESC, name";
        let read = |row: &Row| Ok(Seen { player: row.column(0)?, at: row.column(1)? });
        let Some(spelling) = self.containing.map(Spelling) else {
            return self.page.count_and_fetch(db, sql, &[], |row, _| read(row));
        };
        let mut visits = db.all(sql, &[], read)?;
        visits.retain(|visit| spelling.fit(visit.player).is_some());
        visits.sort_by_cached_key(|visit| spelling.fit(visit.player));
        Ok(self.page.of(visits))
    }
}

/// Reads all of a player's remembered choices, by name.
pub struct GetPreferences(pub PlayerName);

impl Request for GetPreferences {
    type Reply = BTreeMap<String, String>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let player = keys::find_player(db, &self.0)?;
        let sql = "SELECT name, value FROM preferences WHERE player_id = ?1";
        Ok(db.all(sql, &[&player], |row| Ok((row.column(0)?, row.column(1)?)))?.into_iter().collect())
    }
}

/// Remembers one choice, or forgets it.
pub struct SetPreference {
    pub player: PlayerName,
    pub name: String,
    pub value: Option<String>,
}

impl Request for SetPreference {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let (player, name) = (&keys::player(db, &self.player)?, &self.name);
        match &self.value {
            Some(value) => db.change("INSERT OR REPLACE INTO preferences VALUES (?1, ?2, ?3)", &[player, name, value]),
            None => db.change("DELETE FROM preferences WHERE player_id = ?1 AND name = ?2", &[player, name]),
        }
        .map(drop)
    }
}

/// Gives a player, with all their times, a name under which nobody has a run, and tells the global service.
pub struct Rename {
    pub from: PlayerName,
    pub to: PlayerName,
    pub by: String,
}

impl Request for Rename {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let (player, from) = unbanned_player(db, &self.from)?;
        let to = self.to;
        let decision = match aliases::find(db, &to)? {
            Some((into, _)) if into.same_player(&from) => Decision::Unmerged { from: to, into },
            Some((into, true)) => {
                return Err(Error::refused(format!("the global service has merged {to} into {into}")));
            }
            _ => Decision::Renamed { from, into: to },
        };
        let is_back = decision.is_undoing();
        if is_back {
            aliases::part(db, &to)?;
        }
        if let Some(holder) = keys::find_player(db, &to)?.filter(|holder| *holder != player) {
            let has_runs = |id| db.value("SELECT EXISTS (SELECT 1 FROM runs WHERE player_id = ?1)", &[&id]);
            if has_runs(holder)? && (!is_back || has_runs(player)?) {
                return Err(Error::refused(format!("{to} has times already; merge the two players instead")));
            }
            // Usually the same person, who has come back under the new name.
            merge(db, holder, player)?;
            for table in ["preferences", "stores"] {
                db.change(&format!("DELETE FROM {table} WHERE player_id = ?1"), &[&holder])?;
            }
            db.change("DELETE FROM players WHERE id = ?1", &[&holder])?;
        }
        db.change("UPDATE players SET name = ?2, classic_name = NULL WHERE id = ?1", &[&player, &to])?;
        if from.same_player(&to) {
            return Ok(());
        }
        unbanned_player(db, &to)?;
        if !is_back {
            aliases::note(db, &from, &to, false)?;
        }
        deeds::add(db, &self.by, [decision])
    }
}

/// Credits everything of one player to another, who keeps the better time on each map, and tells the global service.
/// Replies with the runs moved.
pub struct Merge {
    pub from: PlayerName,
    pub into: PlayerName,
    pub by: String,
}

impl Request for Merge {
    type Reply = usize;
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<usize> {
        let ((source, from), (target, into)) = (unbanned_player(db, &self.from)?, unbanned_player(db, &self.into)?);
        if source == target {
            return Err(Error::refused(format!("{} and {} are one player already", self.from, self.into)));
        }
        aliases::note(db, &from, &into, false)?;
        deeds::add(db, &self.by, [Decision::Merged { from, into }])?;
        merge(db, source, target)
    }
}

/// A player's row and name. A new name must not lift the global service's ban.
fn unbanned_player(db: &Connection, name: &PlayerName) -> Result<(i64, PlayerName)> {
    let player = keys::known_player(db, name)?;
    if bans::is_global(db, player)? {
        return Err(Error::refused(format!("the global service has banned {name}")));
    }
    Ok((player, db.value("SELECT name FROM players WHERE id = ?1", &[&player])?))
}

/// The first player keeps their stores and settings, in case a moderator declines the merge.
fn merge(db: &Connection, from: i64, into: i64) -> Result<usize> {
    let moved = aliases::move_runs(db, from, into, None)?;
    db.change(
        "INSERT INTO efforts SELECT ?2, map_id, attempts, played_ms FROM efforts WHERE player_id = ?1
         ON CONFLICT DO UPDATE SET attempts = attempts + excluded.attempts, played_ms = played_ms + excluded.played_ms",
        &[&from, &into],
    )?;
    db.change("UPDATE OR IGNORE heat_entrants SET player_id = ?2 WHERE player_id = ?1", &[&from, &into])?;
    for table in ["efforts", "heat_entrants"] {
        db.change(&format!("DELETE FROM {table} WHERE player_id = ?1"), &[&from])?;
    }
    aliases::copy_belongings(db, from, into)?;

    db.change(
        "UPDATE players SET last_seen = (SELECT max(last_seen) FROM players WHERE id IN (?1, ?2)) WHERE id = ?2",
        &[&from, &into],
    )?;
    Ok(moved)
}
