//! Looking at a player before a ban, and at two before a merge.

use askama::Template;
use jump_runs::api::{self, RankingRow};
use jump_runs::{PlayerName, Spelling};

use super::Frame;
use super::offer::Offer;
use crate::accounts::passwords::RESET_HOURS;
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::moderation::dossier::Dossier;
use crate::moderation::merges::{self, Preview};
use crate::moderation::{Action, log};
use crate::players::{self, PlayerId};
use crate::records::{Paging, rankings};
use crate::web::page::{Page, render};
use crate::web::view::{self, NameView};

#[derive(Template)]
#[template(path = "moderation/search.html")]
struct Search<'a> {
    frame: &'a Frame,
    /// Why no one player is meant.
    problem: String,
    similar: Vec<RankingRow>,
}

#[derive(Template)]
#[template(path = "moderation/player.html")]
struct Player<'a> {
    frame: &'a Frame,
    dossier: Dossier,
    is_self: bool,
    history: Vec<log::Entry>,
    ban: Offer,
    unban: Offer,
    reset: Offer,
    release: Offer,
}

#[derive(Template)]
#[template(path = "moderation/merges.html")]
struct Merges<'a> {
    frame: &'a Frame,
    proposal: Proposal,
    merged: api::Page<(PlayerName, PlayerName)>,
    undo: Vec<Offer>,
}

/// What the two names that were typed come to.
enum Proposal {
    Nothing,
    Merge(Box<Preview>, Offer),
    Rename(PlayerName, PlayerName, Offer),
    Refused(String),
}

pub fn player(tx: &mut Tx, frame: &Frame) -> Page {
    let typed = frame.query.text("name");
    if typed.is_empty() {
        return render(&Search { frame, problem: String::new(), similar: Vec::new() });
    }
    match frame.query.name("name").and_then(|name| players::require(tx, name)) {
        Ok(player) => describe(tx, frame, player),
        Err(error) => render(&Search {
            frame,
            problem: problem(error)?,
            similar: rankings::search(tx, typed, Paging::default())?.rows,
        }),
    }
}

pub fn merges(tx: &mut Tx, frame: &Frame) -> Page {
    let proposal = propose(tx, frame).or_else(|error| problem(error).map(Proposal::Refused))?;
    let merged = merges::list(tx, frame.paging())?;
    let undo = merged.rows.iter().map(|&(name, _)| Offer::of(tx, &Action::Unmerge { name })).collect::<Result<_>>()?;
    render(&Merges { frame, proposal, merged, undo })
}

fn describe(tx: &mut Tx, frame: &Frame, player: PlayerId) -> Page {
    let dossier = Dossier::of(tx, player)?;
    let name = dossier.name;
    render(&Player {
        frame,
        dossier,
        is_self: player == frame.session.player,
        history: log::search(tx, &format!("\"{name}\""), Paging::first(10))?.rows,
        ban: Offer::of(tx, &Action::Ban { name, reason: String::new() })?,
        unban: Offer::of(tx, &Action::Unban { name })?,
        reset: Offer::of(tx, &Action::ResetCode { name })?,
        release: Offer::of(tx, &Action::Release { name })?,
    })
}

fn propose(tx: &mut Tx, frame: &Frame) -> Result<Proposal> {
    if frame.query.text("into").is_empty() {
        return Ok(Proposal::Nothing);
    }
    let (player, into) = (players::require(tx, frame.query.name("from")?)?, frame.query.name("into")?);
    let from = players::name(tx, player)?;
    match merges::preview(tx, from, into) {
        Ok(preview) => {
            let merge = Offer::of(tx, &Action::Merge { from, into: preview.into.name })?;
            Ok(Proposal::Merge(Box::new(preview), merge))
        }
        Err(Error::NotFound(_)) => Ok(Proposal::Rename(from, into, Offer::of(tx, &Action::Rename { from, to: into })?)),
        Err(error) => Err(error),
    }
}

/// The words for a mistake in what was typed. A failure of the database is none.
fn problem(error: Error) -> Result<String> {
    if let Error::Storage(_) = error { Err(error) } else { Ok(error.to_string()) }
}
