//! What moderators do. One list of actions serves the command line, the API and the website, and each is logged.

use clap::Subcommand;
use jump_runs::api::{Decision, Flag, FlaggedRun, MapState, ModerationQueue, PendingClaim};
use jump_runs::{MapName, PlayerName, RunId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::accounts::{self, logins};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::records::runs::{self, Authority};
use crate::records::{bests, editions, listing, maps};
use crate::sync::requests;
use crate::{feed, players, verification};

/// One thing that a moderator does.
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    /// Take a run off the boards; its player's next best moves up
    Remove { run: RunId },
    /// Put a removed run back
    Restore { run: RunId },
    /// Close a run's flags and leave it on the boards
    Dismiss { run: RunId },
    /// Queue a run for the verifiers again; without one, every unverifiable run
    Reverify { run: Option<RunId> },
    /// Take a player off the boards and out of chat
    Ban { name: PlayerName, reason: String },
    /// Lift a ban, which brings the player's runs back
    Unban { name: PlayerName },
    /// Give one name's runs, past and future, to another
    Merge { from: PlayerName, into: PlayerName },
    /// Approve claims on names that have imported times
    Approve {
        #[arg(required_unless_present = "all")]
        #[serde(default)]
        names: Vec<PlayerName>,
        /// Approve every waiting claim
        #[arg(long, conflicts_with = "names")]
        #[serde(default)]
        all: bool,
    },
    /// Delete a name's account or waiting claim, so that it can be registered again
    Release { name: PlayerName },
    /// Let an account moderate on the website
    Promote { name: PlayerName },
    /// Undo `promote`
    Demote { name: PlayerName },
    /// Choose the version of a map that scores, by the first digits of its hash
    Canonical { map: MapName, version: String },
    /// Star out a word in cross-server chat
    Filter { word: String },
    /// Undo `filter`
    Unfilter { word: String },
    /// Put a map on the list, where it earns points
    List { map: MapName },
    /// Have a map keep a board and earn no points while it is tried out
    Test { map: MapName },
    /// Take a map off the list; its board is kept
    Retire { map: MapName },
    /// Let only moderators list maps; new ones go into test
    CloseList,
    /// Undo `close-list`: a map is listed once a server that lists it delivers a run
    OpenList,
    /// Start a fresh board for a map, here and on every linked server; the old one stays viewable
    NewBoard { map: MapName },
    /// Undo the latest `new-board`
    OldBoard { map: MapName },
    /// Carry out a server's request, by its number in `queue`
    Accept { request: i64 },
    /// Turn a request down; its server then undoes what it did
    Decline { request: i64 },
}

/// Carries an action out, logs it, and says what was done.
pub fn apply(tx: &mut Tx, moderator: &str, action: &Action) -> Result<String> {
    let outcome = match action {
        Action::Remove { run } => format!("Removed {}", set_removed(tx, *run, true)?),
        Action::Restore { run } => format!("Restored {}", set_removed(tx, *run, false)?),
        Action::Dismiss { run } => {
            let id = runs::require(tx, *run)?.id;
            tx.execute("UPDATE flags SET dismissed = 1 WHERE run = ?1", &[&id])?;
            format!("Dismissed the flags of run {run}")
        }
        Action::Reverify { run } => format!("Verdicts cleared: {}", verification::again(tx, *run)?),
        Action::Ban { name, reason } => set_banned(tx, *name, Some(reason))?,
        Action::Unban { name } => set_banned(tx, *name, None)?,
        Action::Merge { from, into } => merge(tx, *from, *into)?,
        Action::Approve { names, all } => approve(tx, names, *all)?,
        Action::Release { name } => {
            let player = account(tx, *name)?;
            accounts::delete(tx, player)?;
            format!("Released the name \"{name}\"")
        }
        Action::Promote { name } => set_moderator(tx, *name, true)?,
        Action::Demote { name } => set_moderator(tx, *name, false)?,
        Action::Canonical { map, version } => {
            let mut found = maps::require(tx, map)?;
            let id = maps::require_version(tx, &found, version)?;
            maps::make_canonical(tx, &mut found, id)?;
            format!("Version {version} of {map} now scores")
        }
        Action::Filter { word } => {
            tx.execute("INSERT INTO filtered_words VALUES (?1) ON CONFLICT DO NOTHING", &[&filter_word(word)?])?;
            format!("Filtering {word:?}")
        }
        Action::Unfilter { word } => {
            tx.execute("DELETE FROM filtered_words WHERE word = ?1", &[&filter_word(word)?])?;
            format!("Not filtering {word:?}")
        }
        Action::List { map } => set_map_state(tx, map, MapState::Listed)?,
        Action::Test { map } => set_map_state(tx, map, MapState::Test)?,
        Action::Retire { map } => set_map_state(tx, map, MapState::Retired)?,
        Action::CloseList => listing::set_closed(tx, true).map(|()| "Only moderators list maps now".to_owned())?,
        Action::OpenList => listing::set_closed(tx, false).map(|()| "Servers list maps again".to_owned())?,
        Action::NewBoard { map } => {
            let mut found = maps::require(tx, map)?;
            editions::new_board(tx, &mut found, None)?;
            format!("{map} has a fresh board")
        }
        Action::OldBoard { map } => editions::undo_latest(tx, map).map(|()| format!("{map} has its earlier board"))?,
        Action::Accept { request } => requests::accept(tx, *request)?,
        Action::Decline { request } => requests::decline(tx, *request)?,
    };
    tx.execute(
        "INSERT INTO moderation_log (date, moderator, outcome) VALUES (?1, ?2, ?3)",
        &[&Timestamp::now(), &moderator, &outcome],
    )?;
    Ok(outcome)
}

/// The open flags and waiting claims, oldest first.
pub fn queue(tx: &mut Tx) -> Result<ModerationQueue> {
    let flags = tx.all(
        "SELECT uuid, maps.name, runs.name, time_ms, kind, detail FROM flags JOIN runs ON runs.id = run
         JOIN maps ON maps.id = map WHERE dismissed = 0 AND removed_by IS NULL ORDER BY run, kind LIMIT 500",
        &[],
        |row| {
            let (run, map, player, time) = (row.take()?, row.take()?, row.take()?, row.take()?);
            Ok(FlaggedRun { run, map, player, time, flag: Flag { kind: row.take()?, detail: row.take()? } })
        },
    )?;
    let claims = tx.all(
        "SELECT name, maps, created FROM accounts JOIN players ON id = player WHERE approved = 0 ORDER BY created, id",
        &[],
        |row| Ok(PendingClaim { name: row.take()?, maps: row.take()?, date: row.take()? }),
    )?;
    Ok(ModerationQueue { flags, claims })
}

/// When, who and what, for the latest actions.
pub fn log(tx: &mut Tx, count: u32) -> Result<Vec<(Timestamp, String, String)>> {
    let sql = "SELECT date, moderator, outcome FROM moderation_log ORDER BY id DESC LIMIT ?1";
    tx.all(sql, &[&count], |row| Ok((row.take()?, row.take()?, row.take()?)))
}

fn set_removed(tx: &mut Tx, id: RunId, removed: bool) -> Result<String> {
    let run = runs::set_removed(tx, id, removed, Authority::Moderator)?.run;
    Ok(format!("run {id}: {} on {} in {} s", run.player, run.map, run.time))
}

pub(crate) fn set_banned(tx: &mut Tx, name: PlayerName, reason: Option<&String>) -> Result<String> {
    let player = players::require(tx, name)?;
    tx.execute("UPDATE players SET banned = ?2 WHERE id = ?1", &[&player, &reason.cloned()])?;
    bests::recount_player(tx, player)?;
    let stored = players::name(tx, player)?;
    let Some(reason) = reason else {
        feed::announce(tx, Decision::Unbanned { player: stored })?;
        return Ok(format!("Lifted the ban on \"{name}\""));
    };
    feed::announce(tx, Decision::Banned { player: stored, reason: reason.clone() })?;
    logins::end_all(tx, player, None)?;
    Ok(format!("Banned \"{name}\": {reason}"))
}

pub(crate) fn merge(tx: &mut Tx, from_name: PlayerName, into_name: PlayerName) -> Result<String> {
    let (from, into) = (players::require(tx, from_name)?, players::find_or_add(tx, into_name)?);
    if from == into {
        return Err(Error::Invalid(format!("\"{from_name}\" and \"{into_name}\" are one player already")));
    }
    if accounts::exists(tx, from)? {
        return Err(Error::Conflict(format!("\"{from_name}\" has an account: release it, or merge the other way")));
    }
    let moved = tx.execute("UPDATE runs SET player = ?2 WHERE player = ?1", &[&from, &into])?;
    tx.execute("UPDATE players SET merged_into = ?2 WHERE id = ?1 OR merged_into = ?1", &[&from, &into])?;
    bests::recount_player(tx, from)?;
    bests::recount_player(tx, into)?;
    let merged = Decision::Merged { from: players::name(tx, from)?, into: players::name(tx, into)? };
    feed::announce(tx, merged)?;
    Ok(format!("Merged \"{from_name}\" into \"{into_name}\"; runs moved: {moved}"))
}

/// A claim counts from its approval, so that runs set while it waited are not held.
fn approve(tx: &mut Tx, names: &[PlayerName], all: bool) -> Result<String> {
    let names = if all { queue(tx)?.claims.iter().map(|claim| claim.name).collect() } else { names.to_vec() };
    for &name in &names {
        let player = account(tx, name)?;
        let sql = "UPDATE accounts SET approved = 1, created = ?2 WHERE player = ?1 AND approved = 0";
        tx.execute(sql, &[&player, &Timestamp::now()])?;
        tx.execute("UPDATE accounts SET vetted = 1 WHERE player = ?1", &[&player])?;
    }
    let listed: Vec<String> = names.iter().map(|name| format!("\"{name}\"")).collect();
    Ok(if names.is_empty() { "No claim was waiting".into() } else { format!("Approved {}", listed.join(", ")) })
}

fn set_moderator(tx: &mut Tx, name: PlayerName, moderator: bool) -> Result<String> {
    let player = account(tx, name)?;
    tx.execute("UPDATE accounts SET moderator = ?2, vetted = 1 WHERE player = ?1", &[&player, &moderator])?;
    Ok(format!("\"{name}\" is {} a moderator", if moderator { "now" } else { "no longer" }))
}

fn account(tx: &mut Tx, name: PlayerName) -> Result<players::PlayerId> {
    let player = players::require(tx, name)?;
    accounts::exists(tx, player)?.then_some(player).ok_or_else(|| Error::NotFound(format!("\"{name}\" has no account")))
}

fn set_map_state(tx: &mut Tx, name: &MapName, state: MapState) -> Result<String> {
    let mut map = maps::require(tx, name)?;
    listing::choose(tx, &mut map, state)?;
    Ok(format!("{} is now {state}", map.name))
}

fn filter_word(word: &str) -> Result<String> {
    if word.trim().is_empty() || !word.is_ascii() {
        return Err(Error::Invalid(format!("{word:?} cannot be filtered: give a word in ASCII, as chat is")));
    }
    Ok(word.trim().to_ascii_lowercase())
}
