//! What moderators do in the map library, from the command line, the API or the website. Each action is logged.

use jump_runs::MapName;
use jump_runs::api::{Credits, MapState};
use serde::{Deserialize, Serialize};

use crate::db::{FileStore, Tx};
use crate::error::{Error, Result};
use crate::library::packages::{self, Package, Status};
use crate::library::publishing::{self, Choices};
use crate::library::{boards::BoardChoice, credits};
use crate::moderation::log;
use crate::records::maps;

const LONGEST_REASON: usize = 500;

/// One thing that a moderator does to a map.
#[derive(Debug, Clone, clap::Subcommand, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum MapAction {
    /// Give servers and players an upload, or an earlier version again. A new map goes into test
    Publish {
        map: MapName,
        /// The first digits of its id [default: the newest that waits]
        id: Option<String>,
        #[command(flatten)]
        #[serde(flatten)]
        choices: Choices,
    },
    /// Turn an upload down, and delete its files
    Reject {
        map: MapName,
        /// The first digits of its id [default: the newest that waits]
        id: Option<String>,
        /// For its mapper to read
        #[arg(long, default_value = "")]
        #[serde(default)]
        reason: String,
    },
    /// Set what a map's page says of it
    Describe {
        map: MapName,
        #[arg(long)]
        authors: Option<String>,
        #[arg(long)]
        description: Option<String>,
        /// As in 2026-12-25
        #[arg(long, value_name = "DAY")]
        released: Option<String>,
    },
}

/// Carries an action out, logs it, and says what was done.
pub fn apply(tx: &mut Tx, store: &FileStore, moderator: &str, action: &MapAction) -> Result<String> {
    let outcome = match action {
        MapAction::Publish { map, id, choices } => {
            let package = find(tx, map, id.as_deref())?;
            publish(tx, package, *choices)?
        }
        MapAction::Reject { map, id, reason } => {
            let mut package = find(tx, map, id.as_deref())?;
            let reason: String = reason.trim().replace(char::is_control, " ").chars().take(LONGEST_REASON).collect();
            publishing::reject(tx, store, &mut package, &reason)?;
            format!("Rejected upload {} of {}", package.id.short(), package.map)
        }
        MapAction::Describe { map, authors, description, released } => {
            let old =
                credits::find(tx, map)?.ok_or_else(|| Error::NotFound(format!("the library does not have {map}")))?;
            let new = Credits {
                authors: authors.clone().unwrap_or(old.authors),
                description: description.clone().unwrap_or(old.description),
                released: released.clone().or(old.released),
            };
            credits::set(tx, map, &new)?;
            format!("Described {map}")
        }
    };
    log::write(tx, moderator, &outcome)?;
    Ok(outcome)
}

/// The package of a map whose id starts with these digits, or else the newest that waits.
pub fn find(tx: &mut Tx, map: &MapName, digits: Option<&str>) -> Result<Package> {
    let mut found = packages::of_map(tx, map)?;
    let Some(digits) = digits else {
        let waiting = found.into_iter().rfind(|package| package.status == Status::Waiting);
        return waiting.ok_or_else(|| Error::NotFound(format!("no upload of {map} is waiting")));
    };
    found.retain(|package| package.id.to_string().starts_with(&digits.to_ascii_lowercase()));
    match (found.pop(), found.is_empty()) {
        (Some(package), true) => Ok(package),
        (Some(_), false) => {
            Err(Error::Invalid(format!("several ids of {map} start with {digits:?}: give more digits")))
        }
        (None, _) => Err(Error::NotFound(format!("{map} has no upload {digits:?}, or it was rejected"))),
    }
}

fn publish(tx: &mut Tx, mut package: Package, choices: Choices) -> Result<String> {
    let had_choice = crate::library::boards::at_stake(tx, &package)?.is_some();
    let is_update = publishing::publish(tx, &mut package, choices)?;
    let state = match maps::require(tx, &package.map)?.state {
        MapState::Unlisted => publishing::set_state(tx, &package.map, MapState::Test).map(|()| MapState::Test)?,
        state => publishing::announce(tx, &package.map, is_update).map(|()| state)?,
    };
    let board = match choices.board.filter(|_| had_choice) {
        Some(BoardChoice::CarryOn) => "; its board carries on",
        Some(BoardChoice::New) => "; it has a new board",
        None => "",
    };
    Ok(format!("Published upload {} of {}, which is {state}{board}", package.id.short(), package.map))
}
