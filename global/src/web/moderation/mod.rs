//! The moderators' pages. Each form is sent to the page that it is on, which comes back with what happened.

mod lists;
mod maps;
mod offer;
mod people;
mod queue;
mod run_panel;
mod uploads;

use axum::Router;
use axum::extract::State;
use axum::http::Uri;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use jump_runs::api::{Secret, url_escaped};
use jump_runs::{Digest, PlayerName, RunId};
pub use run_panel::run_panel;

use super::account::Session;
use super::form::{Fields, Notice};
use super::page::{Given, Page};
use super::view::NameView;
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::http::App;
use crate::moderation::{self, Action, log, seen};
use crate::records::Paging;
use crate::{accounts, players};

/// One of the pages.
struct Tab {
    path: &'static str,
    title: &'static str,
    draw: fn(&mut Tx, &Frame) -> Page,
}

const TABS: &[Tab] = &[
    Tab { path: "/moderation", title: "Queue", draw: queue::draw },
    Tab { path: "/moderation/players", title: "Players", draw: people::player },
    Tab { path: "/moderation/bans", title: "Bans", draw: lists::bans },
    Tab { path: "/moderation/merges", title: "Merges", draw: people::merges },
    Tab { path: "/moderation/removed", title: "Removed runs", draw: lists::removed },
    Tab { path: "/moderation/maps", title: "Maps", draw: maps::draw },
    Tab { path: "/moderation/uploads", title: "Uploads", draw: uploads::draw },
    Tab { path: "/moderation/log", title: "Log", draw: lists::log },
];

/// What every page has.
struct Frame {
    tab: &'static Tab,
    session: Session,
    query: Fields,
    notice: Notice,
    /// The form that was just refused.
    typed: Fields,
    /// The reset code that was just issued.
    reset: Option<Secret>,
}

impl Frame {
    fn tabs(&self) -> &'static [Tab] {
        TABS
    }

    fn paging(&self) -> Paging {
        Paging { page: self.query.text("page").parse().ok(), per_page: None }
    }

    /// The page's address less these fields, ready for one more.
    fn without(&self, fields: &[&str]) -> String {
        let kept = self.query.0.iter().filter(|(name, _)| name != "done" && !fields.contains(&name.as_str()));
        let query: String =
            kept.map(|(name, value)| format!("{}={}&", url_escaped(name), url_escaped(value))).collect();
        format!("{}?{query}", self.tab.path)
    }

    /// For the pager.
    fn here(&self) -> String {
        self.without(&["page"])
    }
}

/// What a form has done.
enum Done {
    /// It made this entry in the log.
    Logged(i64),
    Reset(Secret),
}

pub fn router() -> Router<App> {
    TABS.iter().fold(Router::new(), |router, tab| {
        let view = async move |State(app), session, uri| match frame(tab, session, &uri) {
            Some(frame) => view(app, frame).await,
            None => turn_away(),
        };
        let act = async move |State(app), session, uri, form| match frame(tab, session, &uri) {
            Some(frame) => act(app, frame, form).await,
            None => turn_away(),
        };
        router.route(tab.path, get(view).post(act))
    })
}

/// None for a visitor who is no moderator.
fn frame(tab: &'static Tab, session: Option<Session>, uri: &Uri) -> Option<Frame> {
    let session = session.filter(|session| session.is_moderator)?;
    let query = Fields(axum::extract::Query::try_from_uri(uri).map(|query| query.0).unwrap_or_default());
    Some(Frame { tab, session, query, notice: Notice::default(), typed: Fields::default(), reset: None })
}

fn turn_away() -> Page<Response> {
    super::account::ask_to_log_in("this page is for moderators: log in as one")
}

async fn view(app: App, mut frame: Frame) -> Page<Response> {
    if let Ok(entry) = frame.query.text("done").parse() {
        frame.notice = app.read(move |tx| log::outcome(tx, entry)).await?.map(Notice::done).unwrap_or_default();
    }
    draw(&app, frame).await
}

async fn draw(app: &App, frame: Frame) -> Page<Response> {
    app.read(move |tx| Ok((frame.tab.draw)(tx, &frame).map(|page| frame.notice.answer(page)))).await?
}

async fn act(app: App, frame: Frame, form: Given<Fields>) -> Page<Response> {
    let (typed, session) = (form.as_ref().ok().cloned().unwrap_or_default(), frame.session.clone());
    match app.write(move |tx| carry_out(tx, &session, &form?)).await {
        Ok(Done::Logged(entry)) => {
            let next = match typed.text("back").parse::<RunId>() {
                Ok(run) => format!("/runs/{run}"),
                Err(_) => format!("{}done={entry}", frame.without(&["from", "into"])),
            };
            Ok(Redirect::to(&next).into_response())
        }
        // A code goes into no address, where the browser's history would keep it.
        Ok(Done::Reset(code)) => draw(&app, Frame { reset: Some(code), ..frame }).await,
        Err(error) => draw(&app, Frame { notice: error.into(), typed, ..frame }).await,
    }
}

fn carry_out(tx: &mut Tx, session: &Session, form: &Fields) -> Result<Done> {
    session.check(form)?;
    let (action, moderator) = (offer::read(form)?, session.account.name.to_string());
    let fingerprint = Digest::of(format!("{:?}", form.0).as_bytes());
    if form.text("seen") != seen::basis(tx, &action)?.to_string() {
        let changed = "that has changed since the page was drawn, so nothing was done: this is how it stands now";
        return log::made_by_form(tx, fingerprint)?.map(Done::Logged).ok_or_else(|| Error::Conflict(changed.into()));
    }
    if let Action::ResetCode { name } = action {
        return moderation::issue_reset(tx, &moderator, name).map(|(_, code)| Done::Reset(code));
    }
    moderation::apply(tx, &moderator, &action)?;
    // Asked afterwards, so that it covers every way there, such as a merge. The error undoes the action.
    if players::is_banned(tx, session.player)? || !accounts::is_moderator(tx, session.player)? {
        return Err(Error::Denied("that would lock you out yourself, so nothing was done".into()));
    }
    log::note_form(tx, fingerprint).map(Done::Logged)
}

/// Where a moderator sees a player.
fn player_url(name: &PlayerName) -> String {
    format!("/moderation/players?{}", name.query())
}
