//! What waits for a moderator.

use askama::Template;
use jump_runs::api::FlaggedRun;

use super::Frame;
use super::offer::Offer;
use crate::db::Tx;
use crate::moderation::dossier::Dossier;
use crate::moderation::requests::{self, Request};
use crate::moderation::{self, Action};
use crate::players;
use crate::web::page::{Page, render};
use crate::web::view::{self, NameView};

/// Of each kind, the oldest so many are shown. The next come up as these are dealt with.
const SHOWN: usize = 50;

#[derive(Template)]
#[template(path = "moderation/queue.html")]
struct Queue<'a> {
    frame: &'a Frame,
    flags: Vec<Flagged>,
    more_flags: usize,
    requests: Vec<Asked>,
    more_requests: usize,
    claims: Vec<Claim>,
    more_claims: usize,
    approve_shown: Offer,
}

struct Flagged {
    run: FlaggedRun,
    dismiss: Offer,
    remove: Offer,
}

struct Asked {
    request: Request,
    accept: Offer,
    decline: Offer,
}

struct Claim {
    dossier: Dossier,
    approve: Offer,
    reject: Offer,
}

pub fn draw(tx: &mut Tx, frame: &Frame) -> Page {
    let waiting = moderation::queue(tx)?;
    let (more_flags, more_claims) =
        (waiting.flags.len().saturating_sub(SHOWN), waiting.claims.len().saturating_sub(SHOWN));
    let (mut flags, mut claims) = (Vec::new(), Vec::new());
    for run in waiting.flags.into_iter().take(SHOWN) {
        let dismiss = Offer::of(tx, &Action::Dismiss { run: run.run, kind: Some(run.flag.kind.clone()) })?;
        flags.push(Flagged { dismiss, remove: Offer::of(tx, &Action::Remove { run: run.run })?, run });
    }
    let names: Vec<_> = waiting.claims.iter().take(SHOWN).map(|claim| claim.name).collect();
    for &name in &names {
        let player = players::require(tx, name)?;
        claims.push(Claim {
            dossier: Dossier::of(tx, player)?,
            approve: Offer::of(tx, &Action::Approve { names: vec![name], all: false })?,
            reject: Offer::of(tx, &Action::Reject { name })?,
        });
    }
    let approve_shown = Offer::of(tx, &Action::Approve { names, all: false })?;
    let (asked, mut requests) = (requests::waiting(tx)?, Vec::new());
    let more_requests = asked.len().saturating_sub(SHOWN);
    for request in asked.into_iter().take(SHOWN) {
        let accept = Offer::of(tx, &Action::Accept { request: request.number })?;
        requests.push(Asked { accept, decline: Offer::of(tx, &Action::Decline { request: request.number })?, request });
    }
    render(&Queue { frame, flags, more_flags, requests, more_requests, claims, more_claims, approve_shown })
}
