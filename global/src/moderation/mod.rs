//! What moderators do. One list of actions serves the command line, the API and the website, and each is logged.

pub mod bans;
mod claims;
pub mod dossier;
pub mod log;
pub mod merges;
pub mod requests;
pub(crate) mod rulings;
pub mod seen;

use clap::Subcommand;
use jump_league::{daily, medals};
use jump_runs::api::{Flag, FlaggedRun, MapState, ModerationQueue, PendingClaim, Secret};
use jump_runs::league::{Day, Tier};
use jump_runs::{InvalidPlayerName, MapName, PlayerName, RunId, RunTime, Spelling};
use serde::{Deserialize, Serialize};

use crate::accounts::passwords::{self, RESET_HOURS};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::league;
use crate::library::publishing;
use crate::records::runs::{self, Authority};
use crate::records::{editions, listing, maps};
use crate::verification;

/// One thing that a moderator does.
#[derive(Debug, Clone, Subcommand, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    /// Take a run off the boards; its player's next best moves up
    Remove { run: RunId },
    /// Put a removed run back
    Restore { run: RunId },
    /// Close a run's flag of one kind, or else all of them, and leave it on the boards
    Dismiss {
        run: RunId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kind: Option<String>,
    },
    /// Queue a run for the verifiers again; without one, every unverifiable run
    Reverify { run: Option<RunId> },
    /// Take a player off the boards and out of chat
    Ban {
        #[arg(value_parser = spelled)]
        name: PlayerName,
        reason: String,
    },
    /// Lift a ban, which brings the player's runs back
    Unban {
        #[arg(value_parser = spelled)]
        name: PlayerName,
    },
    /// Give one name's runs, past and future, to another
    Merge {
        #[arg(value_parser = spelled)]
        from: PlayerName,
        #[arg(value_parser = spelled)]
        into: PlayerName,
    },
    /// Say what `merge` would do, and change nothing
    PreviewMerge {
        #[arg(value_parser = spelled)]
        from: PlayerName,
        #[arg(value_parser = spelled)]
        into: PlayerName,
    },
    /// Move a player's runs, past and future, to a name that nobody has
    Rename {
        #[arg(value_parser = spelled)]
        from: PlayerName,
        #[arg(value_parser = spelled)]
        to: PlayerName,
    },
    /// Undo the merge or the renaming of a name
    Unmerge {
        #[arg(value_parser = spelled)]
        name: PlayerName,
    },
    /// Approve claims on names that have imported times
    Approve {
        #[arg(required_unless_present = "all", value_parser = spelled)]
        #[serde(default)]
        names: Vec<PlayerName>,
        /// Approve every waiting claim
        #[arg(long, conflicts_with = "names")]
        #[serde(default)]
        all: bool,
    },
    /// Delete a claim, unless it has been approved
    Reject {
        #[arg(value_parser = spelled)]
        name: PlayerName,
    },
    /// Print a code with which a lost password is replaced on the website
    ResetCode {
        #[arg(value_parser = spelled)]
        name: PlayerName,
    },
    /// Delete a name's account or waiting claim, so that it can be registered again
    Release {
        #[arg(value_parser = spelled)]
        name: PlayerName,
    },
    /// Let an account moderate on the website
    Promote {
        #[arg(value_parser = spelled)]
        name: PlayerName,
    },
    /// Undo `promote`
    Demote {
        #[arg(value_parser = spelled)]
        name: PlayerName,
    },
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
    /// Set a map's tier, from 1 to 5; without one it is estimated again
    Tier { map: MapName, tier: Option<Tier> },
    /// Set a map's bronze, silver, gold and platinum times; without any they follow its board again
    Medals {
        map: MapName,
        #[serde(default)]
        times: Vec<RunTime>,
    },
    /// Choose the map of today, or of a later day such as 2026-12-25
    Daily { map: MapName, day: Option<Day> },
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
        Action::Dismiss { run, kind } => dismiss(tx, *run, kind.as_deref())?,
        Action::Reverify { run } => format!("Verdicts cleared: {}", verification::again(tx, *run)?),
        Action::Ban { name, reason } => bans::ban(tx, *name, reason)?,
        Action::Unban { name } => bans::unban(tx, *name)?,
        Action::Merge { from, into } => merges::merge(tx, *from, *into)?,
        Action::PreviewMerge { from, into } => return Ok(merges::preview(tx, *from, *into)?.to_string()),
        Action::Rename { from, to } => merges::rename(tx, *from, *to)?,
        Action::Unmerge { name } => merges::unmerge(tx, *name)?,
        Action::Approve { names, all: false } => claims::approve(tx, names)?,
        Action::Approve { all: true, .. } => {
            let names: Vec<PlayerName> = queue(tx)?.claims.iter().map(|claim| claim.name).collect();
            claims::approve(tx, &names)?
        }
        Action::Reject { name } => claims::reject(tx, *name)?,
        Action::ResetCode { name } => {
            let (name, Secret(code)) = issue_reset(tx, moderator, *name)?;
            return Ok(format!("\"{name}\" can set a new password at /reset within {RESET_HOURS} hours, with {code}"));
        }
        Action::Release { name } => claims::release(tx, *name)?,
        Action::Promote { name } => claims::set_moderator(tx, *name, true)?,
        Action::Demote { name } => claims::set_moderator(tx, *name, false)?,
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
        Action::Tier { map, tier } => league::with(tx, |db| medals::set_tier(db, map, *tier))?,
        Action::Medals { map, times } => league::with(tx, |db| medals::set_medals(db, map, times))?,
        Action::Daily { map, day } => league::with(tx, |db| daily::set_map(db, *day, map))?,
        Action::Accept { request } => requests::accept(tx, *request)?,
        Action::Decline { request } => requests::decline(tx, *request)?,
    };
    log::write(tx, moderator, &outcome)?;
    Ok(outcome)
}

/// Makes a reset code for an account. The log says so, without the code.
pub(crate) fn issue_reset(tx: &mut Tx, moderator: &str, name: PlayerName) -> Result<(PlayerName, Secret)> {
    let (player, name) = claims::account(tx, name)?;
    log::write(tx, moderator, &format!("Issued a reset code for \"{name}\""))?;
    Ok((name, passwords::issue_reset(tx, player)?))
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

/// What is on file against a run.
pub struct Findings {
    /// Each with whether it is dismissed.
    pub flags: Vec<(Flag, bool)>,
    /// `moderator`, `server`, `import` or `owner`.
    pub removed_by: Option<String>,
}

/// The findings on a run that exists.
pub fn findings(tx: &mut Tx, run: RunId) -> Result<Findings> {
    let sql =
        "SELECT kind, detail, dismissed FROM flags JOIN runs ON id = run WHERE uuid = ?1 ORDER BY dismissed, kind";
    let flags = tx.all(sql, &[&run], |row| Ok((Flag { kind: row.take()?, detail: row.take()? }, row.take()?)))?;
    Ok(Findings { flags, removed_by: tx.value("SELECT removed_by FROM runs WHERE uuid = ?1", &[&run])? })
}

fn set_removed(tx: &mut Tx, id: RunId, removed: bool) -> Result<String> {
    let run = runs::set_removed(tx, id, removed, Authority::Moderator)?.run;
    Ok(format!("run {id}: {} on {} in {} s", run.player, run.map, run.time))
}

fn dismiss(tx: &mut Tx, run: RunId, kind: Option<&str>) -> Result<String> {
    let id = runs::require(tx, run)?.id;
    let closed =
        tx.execute("UPDATE flags SET dismissed = 1 WHERE run = ?1 AND kind = COALESCE(?2, kind)", &[&id, &kind])?;
    match kind {
        Some(kind) if closed == 0 => Err(Error::NotFound(format!("run {run} has no flag {kind:?}"))),
        Some(kind) => Ok(format!("Dismissed the flag {kind:?} of run {run}")),
        None => Ok(format!("Dismissed the flags of run {run}")),
    }
}

/// On the command line a name is typed as in the game.
fn spelled(word: &str) -> std::result::Result<PlayerName, InvalidPlayerName> {
    word.parse().map(|Spelling(name)| name)
}

fn set_map_state(tx: &mut Tx, name: &MapName, state: MapState) -> Result<String> {
    publishing::set_state(tx, name, state)?;
    Ok(format!("{} is now {state}", maps::require(tx, name)?.name))
}

fn filter_word(word: &str) -> Result<String> {
    if word.trim().is_empty() || !word.is_ascii() {
        return Err(Error::Invalid(format!("{word:?} cannot be filtered: give a word in ASCII, as chat is")));
    }
    Ok(word.trim().to_ascii_lowercase())
}
