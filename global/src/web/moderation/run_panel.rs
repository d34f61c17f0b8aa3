//! The part of a run's page that only moderators and the owner of its name see.

use askama::Template;
use jump_runs::RunId;
use jump_runs::api::RunStatus;

use super::offer::Offer;
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::moderation::{self, Action, Findings};
use crate::records::runs::{self, StoredRun};
use crate::web::account::Session;

#[derive(Template)]
#[template(path = "moderation/run_panel.html")]
struct Panel {
    session: Session,
    stored: StoredRun,
    findings: Findings,
    /// One for each flag.
    dismiss: Vec<Offer>,
    remove: Offer,
    restore: Offer,
    reverify: Offer,
}

/// HTML, which is empty for anybody else.
pub fn run_panel(tx: &mut Tx, session: Option<Session>, run: RunId) -> Result<String> {
    let Some(session) = session else { return Ok(String::new()) };
    let findings = moderation::findings(tx, run)?;
    let mut offer = |action| {
        let mut offer = Offer::of(tx, &action)?;
        offer.0.push(("back".to_owned(), run.to_string()));
        Ok(offer)
    };
    let dismiss = findings.flags.iter().map(|(flag, _)| offer(Action::Dismiss { run, kind: Some(flag.kind.clone()) }));
    let panel = Panel {
        dismiss: dismiss.collect::<Result<_>>()?,
        remove: offer(Action::Remove { run })?,
        restore: offer(Action::Restore { run })?,
        reverify: offer(Action::Reverify { run: Some(run) })?,
        stored: runs::require(tx, run)?,
        session,
        findings,
    };
    panel.render().map_err(|error| Error::Storage(format!("a page failed to render: {error}")))
}
