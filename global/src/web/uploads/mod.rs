//! The map library's pages: where a mapper uploads, where a moderator decides, and what a map's page says.

mod about;
mod deciding;
mod receiving;

use askama::Template;
use axum::Router;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::get;
use jump_mapfile::{BundleLimits, Size, Verdict};
use jump_runs::api::Credits;

pub use about::About;

use super::account::Session;
use super::form::Notice;
use super::page::{Page, render};
use super::view;
use crate::error::{Error, Result};
use crate::http::{App, Caller};
use crate::library::credits;
use crate::library::packages::{self, Package, Sender, Status};
use crate::library::uploading::{self, LARGEST_UPLOAD, Uploaded};

const UPLOADS_PER_MINUTE: u32 = 10;

#[derive(Template, Default)]
#[template(path = "uploads/upload.html")]
struct UploadPage {
    session: Option<Session>,
    notice: Notice,
    /// Kept in the form after a refusal.
    typed: Credits,
    uploaded: Uploaded,
    earlier: Vec<Package>,
}

pub fn router() -> Router<App> {
    Router::new()
        .route("/upload", get(page).post(upload))
        .route("/uploads/{id}", get(deciding::page).post(deciding::act))
        .route("/uploads/{id}/files.zip", get(deciding::files))
}

async fn page(State(app): State<App>, session: Option<Session>) -> Page<Response> {
    draw(&app, UploadPage { session, ..UploadPage::default() }).await
}

async fn upload(State(app): State<App>, caller: Caller, session: Option<Session>, request: Request) -> Page<Response> {
    let mut page = UploadPage { session: session.clone(), ..UploadPage::default() };
    match take(&app, &caller, session, request, &mut page.typed).await {
        Ok(uploaded) => (page.uploaded, page.typed) = (uploaded, Credits::default()),
        Err(error) => page.notice = error.into(),
    }
    draw(&app, page).await
}

async fn take(
    app: &App,
    caller: &Caller,
    session: Option<Session>,
    request: Request,
    typed: &mut Credits,
) -> Result<Uploaded> {
    let session = session.ok_or_else(|| Error::Denied("log in on the account page first".into()))?;
    let account = session.player;
    app.limits.count("uploads", caller.source, if app.settings.public_rate == 0 { 0 } else { UPLOADS_PER_MINUTE })?;
    app.read(move |tx| uploading::check_room(tx, account)).await?;
    let (form, file) = receiving::read(app, request).await?;
    *typed =
        Credits { authors: form.text("authors").into(), description: form.text("description").into(), released: None };
    session.check(&form)?;
    let (name, file) = file.ok_or_else(|| Error::Invalid("choose a file to upload".into()))?;
    let sender =
        Sender { name: session.account.name.to_string(), account: Some(account), credits: credits::checked(typed)? };
    app.compute(move |database| uploading::take(database, file.path(), &name, sender)).await
}

async fn draw(app: &App, mut page: UploadPage) -> Page<Response> {
    if let Some(account) = page.session.as_ref().map(|session| session.player) {
        page.earlier = app.read(move |tx| packages::sent_by(tx, account)).await?;
    }
    Ok(page.notice.answer(render(&page)?))
}

/// Where a package stands, for its sender.
pub fn standing(package: &Package) -> &'static str {
    match package.status {
        Status::Waiting => "waits for a moderator",
        Status::Current => "published",
        Status::Former => "replaced by a later version",
        Status::Played => "made by a server",
        Status::Rejected => "not published",
    }
}

/// The class of a verdict's mark.
pub fn verdict_class(package: &Package) -> &'static str {
    match package.check.verdict {
        Verdict::Playable => "verified",
        Verdict::BrokenTargets | Verdict::UnknownClasses => "",
        _ => "faulty",
    }
}

fn size(bytes: &u64) -> Size {
    Size(*bytes)
}

fn limits() -> String {
    let BundleLimits { entries, unpacked_bytes, maps } = BundleLimits::UPLOAD;
    format!(
        "Up to {}, with at most {maps} maps and {entries} files that unpack to {}.",
        Size(LARGEST_UPLOAD),
        Size(unpacked_bytes)
    )
}
