//! One package's page, for its sender and for moderators.

use askama::Template;
use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use clap::ValueEnum;
use jump_runs::Digest;
use jump_runs::api::{Credits, MapState};

use super::{size, standing};
use crate::db::{FileStore, Tx};
use crate::error::{Error, Result};
use crate::http::downloads::{Transfers, zip_of};
use crate::http::extract::Path;
use crate::http::{App, Caller};
use crate::library::changes::Review;
use crate::library::credits;
use crate::library::packages::{self, Package, Status};
use crate::library::publishing::{self, Choices};
use crate::map_review::{self, MapAction};
use crate::moderation::{self, Action};
use crate::web::account::Session;
use crate::web::form::{Fields, Notice};
use crate::web::page::{Given, Page, render};
use crate::web::view;

#[derive(Template)]
#[template(path = "uploads/package.html")]
struct PackagePage {
    session: Session,
    notice: Notice,
    review: Review,
    /// The map's, once this package is its current one.
    credits: Credits,
    /// The map's other packages, newest first.
    others: Vec<Package>,
}

pub async fn page(State(app): State<App>, session: Option<Session>, id: Given<Path<Digest>>) -> Page<Response> {
    draw(&app, logged_in(session)?, id?.0, Notice::default()).await
}

pub async fn act(
    State(app): State<App>,
    session: Option<Session>,
    id: Given<Path<Digest>>,
    form: Given<Fields>,
) -> Page<Response> {
    let (session, id, store) = (logged_in(session)?, id?.0, app.database().files().clone());
    let actor = session.clone();
    let outcome = app.write(move |tx| carry_out(tx, &store, &actor, id, &form?)).await;
    draw(&app, session, id, outcome.map_or_else(Notice::from, Notice::done)).await
}

/// So that a moderator can try a map before anybody else gets it.
pub async fn files(
    State(app): State<App>,
    caller: Caller,
    session: Option<Session>,
    id: Given<Path<Digest>>,
    request: Request,
) -> Page<Response> {
    let (session, id, (request, _)) = (logged_in(session)?, id?.0, request.into_parts());
    let package = app.read(move |tx| visible(tx, &session, id)).await?;
    let name = [(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}.zip\"", package.map))];
    let zip = app.compute(move |database| zip_of(database, &package)).await?;
    Ok((name, zip.private().send(&request, &Transfers::new(1), caller.source)?).into_response())
}

async fn draw(app: &App, session: Session, id: Digest, notice: Notice) -> Page<Response> {
    let store = app.database().files().clone();
    let page = app.read(move |tx| {
        let package = visible(tx, &session, id)?;
        let mut others = packages::of_map(tx, &package.map)?;
        others.retain(|other| other.id != id && session.is_moderator);
        others.reverse();
        let published = credits::find(tx, &package.map)?.filter(|_| package.status == Status::Current);
        let credits = published.unwrap_or_else(|| package.sender.credits.clone());
        Ok(PackagePage { session, notice, review: Review::of(tx, &store, package)?, credits, others })
    });
    let page = page.await?;
    Ok(page.notice.answer(render(&page)?))
}

fn carry_out(tx: &mut Tx, store: &FileStore, session: &Session, id: Digest, form: &Fields) -> Result<String> {
    session.check(form)?;
    let mut package = visible(tx, session, id)?;
    let (map, id, name) = (package.map.clone(), Some(id.to_string()), session.account.name.to_string());
    let text = |field| Some(form.text(field).to_owned());
    let action = match form.text("action") {
        "withdraw" if package.sender.account == Some(session.player) => {
            publishing::reject(tx, store, &mut package, "Its sender withdrew it.")?;
            return Ok(format!("Withdrew your upload of {map}"));
        }
        _ if !session.is_moderator => return Err(Error::Denied("that is for moderators".into())),
        "list" => return moderation::apply(tx, &name, &Action::List { map }),
        "test" => return moderation::apply(tx, &name, &Action::Test { map }),
        "retire" => return moderation::apply(tx, &name, &Action::Retire { map }),
        "publish" => {
            let choices = Choices { board: choice(form, "board"), conflicts: choice(form, "conflicts") };
            MapAction::Publish { map, id, choices }
        }
        "reject" => MapAction::Reject { map, id, reason: form.text("reason").to_owned() },
        "describe" => MapAction::Describe {
            map,
            authors: text("authors"),
            description: text("description"),
            released: text("released"),
        },
        _ => return Err(Error::Invalid("the form could not be read: fill it in again".into())),
    };
    map_review::apply(tx, store, &name, &action)
}

fn choice<T: ValueEnum>(form: &Fields, field: &str) -> Option<T> {
    T::from_str(form.text(field), false).ok()
}

fn visible(tx: &mut Tx, session: &Session, id: Digest) -> Result<Package> {
    let package = packages::require(tx, id)?;
    if session.is_moderator || package.sender.account == Some(session.player) {
        Ok(package)
    } else {
        Err(Error::Denied("this upload is for its sender and the moderators to see".into()))
    }
}

fn logged_in(session: Option<Session>) -> Result<Session> {
    session.ok_or_else(|| Error::Denied("log in on the account page first".into()))
}
