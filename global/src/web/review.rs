//! The moderators' page.

use askama::Template;
use axum::Form;
use axum::extract::State;
use axum::response::Redirect;
use jump_runs::api::ModerationQueue;
use jump_runs::{Digest, PlayerName, Timestamp};
use serde::Deserialize;

use super::account::Session;
use super::page::{Page, render};
use super::view::{self, NameView};
use crate::error::{Error, Result};
use crate::http::App;
use crate::moderation::{self, Action};

#[derive(Template)]
#[template(path = "moderation.html")]
struct ModerationPage {
    session: Session,
    queue: ModerationQueue,
    log: Vec<(Timestamp, String, String)>,
}

#[derive(Deserialize)]
pub struct Request {
    proof: Digest,
    /// A form cannot send a list or a flag, so approval names one claim here, or none for all.
    claim: Option<PlayerName>,
    #[serde(flatten)]
    action: Action,
}

pub async fn page(State(app): State<App>, session: Session) -> Page {
    require_moderator(&session)?;
    render(
        &app.read(|tx| Ok(ModerationPage { session, queue: moderation::queue(tx)?, log: moderation::log(tx, 30)? }))
            .await?,
    )
}

pub async fn act(State(app): State<App>, session: Session, Form(request): Form<Request>) -> Page<Redirect> {
    require_moderator(&session)?;
    session.check(request.proof)?;
    let action = match request.action {
        Action::Approve { .. } => {
            Action::Approve { names: Vec::from_iter(request.claim), all: request.claim.is_none() }
        }
        action => action,
    };
    app.write(move |tx| moderation::apply(tx, &session.account.name.to_string(), &action)).await?;
    Ok(Redirect::to("/moderation"))
}

fn require_moderator(session: &Session) -> Result<()> {
    if session.is_moderator { Ok(()) } else { Err(Error::Denied("this page is for moderators".into())) }
}
