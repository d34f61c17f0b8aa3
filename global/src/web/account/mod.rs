//! Registering, logging in, and looking after one's account.
//!
//! A form that has worked leads to a page of its own, so a reload sends nothing. Sent twice, it works twice.

mod dashboard;
mod session;
mod welcome;

use axum::Router;
use axum::extract::State;
use axum::response::{Redirect, Response};
use axum::routing::get;
pub use session::Session;

use super::form::{Fields, Notice};
use super::page::{Given, Page};
use crate::error::Error;
use crate::http::App;

/// What `?done=` can report, by the action that it names.
const NEWS: [(&str, &str); 11] = [
    ("register", "Your name is registered on every linked server."),
    ("claim", "This name has imported times, so a moderator must approve your claim. Log in once they have."),
    ("reset", "Your new password is set, and you are logged out everywhere else."),
    ("password", "Your password is changed, and you are logged out everywhere else."),
    ("end-other-logins", "You are logged out everywhere else, and any one-time code is void."),
    ("accept", "The run now counts."),
    ("disown", "The run does not count. It is listed among those that are not yours."),
    ("hide", "Lists of who is playing now leave you out."),
    ("show", "Lists of who is playing now show you."),
    ("log-out", "You are logged out."),
    ("delete", "Your account is deleted. The name's times stay, and anyone can use it."),
];

pub fn router() -> Router<App> {
    let to_account = || get(async || Redirect::to("/account"));
    Router::new()
        .route("/account", get(page).post(dashboard::act))
        .route("/login", to_account().post(welcome::log_in))
        .route("/register", to_account().post(welcome::register))
        .route("/reset", get(welcome::reset_page).post(welcome::reset))
}

async fn page(State(app): State<App>, session: Option<Session>, query: Given<Fields>) -> Page<Response> {
    let query = query?;
    let news = NEWS.iter().find(|(action, _)| *action == query.text("done"));
    let notice = news.map(|&(_, text)| Notice::done(text)).unwrap_or_default();
    match session {
        Some(session) => dashboard::show(&app, session, notice, &query, None).await,
        None => welcome::show(&query, &notice),
    }
}

/// The login form, for a visitor who needs a login and has none.
pub fn ask_to_log_in(why: &str) -> Page<Response> {
    welcome::show(&Fields::default(), &Error::Denied(why.into()).into())
}

fn done(action: &str) -> Redirect {
    Redirect::to(&format!("/account?done={action}"))
}
