//! Making two names one player, and parting them again. A run keeps the name that it was set under, so nothing is lost.

use std::fmt;

use jump_runs::api::{Decision, Page};
use jump_runs::score::Scorecard;
use jump_runs::{Fit, PlayerName, Spelling};

use super::bans;
use super::dossier::Dossier;
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::players::{self, PlayerId};
use crate::records::bests::{self, BoardId, SCORING};
use crate::records::{Paging, boards, ownership};
use crate::{accounts, feed};

/// Why two names become one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Merge,
    /// The second has no runs.
    Rename,
}

/// What a merge would do.
pub struct Preview {
    pub from: Dossier,
    pub into: Dossier,
    /// The listed maps on which both have a time, and only the better one will stand.
    pub shared_maps: u32,
    /// The points of the one player who is left.
    pub points: u32,
}

impl Preview {
    /// What a moderator might not expect.
    pub fn warning(&self) -> Option<String> {
        let (from, into) = (self.from.name, self.into.name);
        match (&self.from.banned, &self.into.banned) {
            (Some(_), None) => Some(format!("\"{from}\" is banned, so \"{into}\" will be banned too")),
            (None, Some(_)) => Some(format!("\"{into}\" is banned, so the runs of \"{from}\" will leave the boards")),
            _ => None,
        }
    }
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for side in [&self.from, &self.into] {
            writeln!(f, "\"{}\": runs {}, maps {}, points {}", side.name, side.runs, side.maps, side.points)?;
        }
        write!(f, "Maps in common: {}. Points after the merge: {}", self.shared_maps, self.points)?;
        self.warning().map_or(Ok(()), |warning| write!(f, "\n{warning}"))
    }
}

/// Checks a merge as [`merge`] does, and changes nothing.
pub fn preview(tx: &mut Tx, from: PlayerName, into: PlayerName) -> Result<Preview> {
    let (from, into) = (players::require(tx, from)?, existing_target(tx, into)?);
    check(tx, from, into)?;
    let sql = "SELECT map FROM bests JOIN maps ON id = map WHERE player = ?1 AND board = 0 AND state = 'listed'
               AND map IN (SELECT map FROM bests WHERE player = ?2 AND board = 0)";
    let shared: Vec<i64> = tx.column(sql, &[&from, &into])?;
    let mut given_up = Scorecard::default();
    for &map in &shared {
        let (board, mut worse) = (BoardId { map, board: SCORING }, 1);
        for player in [from, into] {
            if let Some(best) = bests::find(tx, player, board)? {
                worse = worse.max(boards::rank(tx, board, best)?);
            }
        }
        if let Some(count) = given_up.places.get_mut(worse as usize - 1) {
            *count += 1;
        }
    }
    let (from, into) = (Dossier::of(tx, from)?, Dossier::of(tx, into)?);
    let is_banned = from.banned.is_some() || into.banned.is_some();
    let points = if is_banned { 0 } else { (from.points + into.points).saturating_sub(given_up.points()) };
    Ok(Preview { from, into, shared_maps: shared.len() as u32, points })
}

/// The names that are merged, each with the player whom it now means.
pub fn list(tx: &mut Tx, paging: Paging) -> Result<Page<(PlayerName, PlayerName)>> {
    let total = tx.value("SELECT COUNT(*) FROM players WHERE merged_into IS NOT NULL", &[])?;
    let sql = "SELECT alias.name, players.name FROM players AS alias JOIN players ON players.id = alias.merged_into
               ORDER BY alias.likeness, alias.id LIMIT ?1 OFFSET ?2";
    let rows = tx.all(sql, &[&paging.limit(), &paging.offset()], |row| Ok((row.take()?, row.take()?)))?;
    Ok(paging.of(total, rows))
}

pub(super) fn merge(tx: &mut Tx, from: PlayerName, into: PlayerName) -> Result<String> {
    let (from, into) = (players::require(tx, from)?, existing_target(tx, into)?);
    let (from, into) = (players::name(tx, from)?, players::name(tx, into)?);
    join(tx, from, into, Kind::Merge)
}

pub(super) fn rename(tx: &mut Tx, from: PlayerName, to: PlayerName) -> Result<String> {
    let from = players::require(tx, from)?;
    if let Some(other) = players::find(tx, to)?.filter(|&other| other != from)
        && is_in_use(tx, other)?
    {
        return Err(Error::Conflict(format!("\"{to}\" is a player already: merge the two instead")));
    }
    let from = players::name(tx, from)?;
    join(tx, from, to, Kind::Rename)
}

/// Makes one player of exactly these two names, whether or not they are known.
pub(crate) fn join(tx: &mut Tx, from: PlayerName, to: PlayerName, kind: Kind) -> Result<String> {
    let (source, target) = (players::find_or_add(tx, from)?, players::find_or_add(tx, to)?);
    let from = players::name(tx, source)?;
    if kind == Kind::Rename {
        tx.execute("UPDATE players SET name = ?2 WHERE key = ?1", &[&to.key(), &to])?;
        if from.same_player(&to) {
            feed::announce(tx, Decision::Renamed { from, into: to })?;
            return Ok(format!("\"{from}\" is now spelled \"{to}\""));
        }
    }
    check(tx, source, target)?;
    let moved = tx.execute("UPDATE runs SET player = ?2 WHERE player = ?1", &[&source, &target])?;
    tx.execute("UPDATE players SET merged_with = ?2 WHERE id = ?1", &[&source, &target])?;
    tx.execute("UPDATE players SET merged_into = ?2 WHERE id = ?1 OR merged_into = ?1", &[&source, &target])?;
    bests::recount_player(tx, source)?;
    bests::recount_player(tx, target)?;
    let into = players::name(tx, target)?;
    let (decision, done) = match kind {
        Kind::Merge => (Decision::Merged { from, into }, format!("Merged \"{from}\" into \"{into}\"")),
        Kind::Rename => (Decision::Renamed { from, into }, format!("Renamed \"{from}\" to \"{into}\"")),
    };
    feed::announce(tx, decision)?;
    let is_banned = players::is_banned(tx, source)? && bans::carry_over(tx, target)?;
    Ok(format!("{done}; runs moved: {moved}{}", if is_banned { "; the ban goes with them" } else { "" }))
}

/// Gives a name back the runs that were set under it, and the names that were merged into it before.
pub(crate) fn unmerge(tx: &mut Tx, name: PlayerName) -> Result<String> {
    let (alias, holder) = merged_name(tx, name)?;
    let mut parted = vec![alias];
    tx.execute("UPDATE players SET merged_into = NULL, merged_with = NULL, freed = 1 WHERE id = ?1", &[&alias])?;
    while let Some(player) = parted.pop() {
        let sql = "UPDATE players SET merged_into = ?2 WHERE merged_with = ?1 RETURNING id";
        parted.extend(tx.column::<PlayerId>(sql, &[&player, &alias])?);
    }
    let mut moved = 0;
    for spelling in tx.column::<PlayerName>("SELECT DISTINCT name FROM runs WHERE player = ?1", &[&holder])? {
        if players::find(tx, spelling)? == Some(alias) {
            let sql = "UPDATE runs SET player = ?3 WHERE player = ?1 AND name = ?2";
            moved += tx.execute(sql, &[&holder, &spelling, &alias])?;
        }
    }
    bests::recount_player(tx, holder)?;
    bests::recount_player(tx, alias)?;
    let (from, into) = (players::name(tx, alias)?, players::name(tx, holder)?);
    feed::announce(tx, Decision::Unmerged { from, into })?;
    bans::carry_back(tx, holder, alias)?;
    // The name has no owner now who could accept them.
    ownership::credit_all(tx, alias)?;
    Ok(format!("Parted \"{from}\" from \"{into}\"; runs moved back: {moved}"))
}

/// A name that is merged, and the player whom it means.
pub(super) fn merged_name(tx: &mut Tx, name: PlayerName) -> Result<(PlayerId, PlayerId)> {
    let sql = "SELECT name, id, merged_into FROM players WHERE merged_into IS NOT NULL AND likeness = ?1";
    let alike = tx.all(sql, &[&name.likeness()], |row| Ok((row.take()?, (row.take()?, row.take()?))))?;
    let found = Spelling(name).choose(alike, Fit::Alike).map_err(|tie| Error::Invalid(tie.to_string()))?;
    found.map(|(_, ids)| ids).ok_or_else(|| Error::NotFound(format!("\"{name}\" is not merged into another name")))
}

fn check(tx: &mut Tx, from: PlayerId, into: PlayerId) -> Result<()> {
    let name = players::name(tx, from)?;
    if from == into {
        return Err(Error::Invalid(format!("both names mean \"{name}\" already")));
    }
    if accounts::exists(tx, from)? {
        return Err(Error::Conflict(format!("\"{name}\" has an account: release it, or merge the other way")));
    }
    Ok(())
}

/// A slip of the finger must not make a new player.
fn existing_target(tx: &mut Tx, name: PlayerName) -> Result<PlayerId> {
    match players::require(tx, name) {
        Ok(player) if is_in_use(tx, player)? => Ok(player),
        Ok(_) | Err(Error::NotFound(_)) => {
            Err(Error::NotFound(format!("no player is named \"{name}\": check the spelling, or rename instead")))
        }
        Err(error) => Err(error),
    }
}

fn is_in_use(tx: &mut Tx, player: PlayerId) -> Result<bool> {
    Ok(accounts::exists(tx, player)? || tx.exists("SELECT 1 FROM runs WHERE player = ?1 LIMIT 1", &[&player])?)
}
