//! The forms for a visitor who is not logged in.

use askama::Template;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use jump_runs::api::Credentials;

use super::{done, session};
use crate::accounts::logins::WEBSITE;
use crate::accounts::{self, Origin, passwords};
use crate::db::Database;
use crate::error::{Error, Result};
use crate::http::{App, Caller};
use crate::players::PlayerId;
use crate::sign_in;
use crate::web::form::{Fields, Notice};
use crate::web::page::{Given, Page, render};

#[derive(Template)]
#[template(path = "account/welcome.html")]
struct Welcome<'a> {
    typed: &'a Fields,
    notice: &'a Notice,
}

#[derive(Template)]
#[template(path = "account/reset.html")]
struct Reset<'a> {
    typed: &'a Fields,
    notice: &'a Notice,
}

/// One of the three ways in.
struct Door {
    /// The player whom the form proves to be. None while their claim waits.
    admit: fn(&Database, &Fields) -> Result<Option<PlayerId>>,
    leads_to: &'static str,
    show_again: fn(&Fields, &Notice) -> Page<Response>,
}

pub fn show(typed: &Fields, notice: &Notice) -> Page<Response> {
    Ok(notice.answer(render(&Welcome { typed, notice })?))
}

pub async fn reset_page(query: Given<Fields>) -> Page<Response> {
    show_reset(&query?, &Notice::default())
}

pub async fn log_in(State(app): State<App>, caller: Caller, headers: HeaderMap, form: Given<Fields>) -> Page<Response> {
    let admit = |database: &Database, form: &Fields| {
        let credentials = Credentials { name: form.name("name")?, password: form.secret("password", "the password")? };
        passwords::authenticate_by_password(database, &credentials).map(Some)
    };
    enter(&app, &caller, &headers, form, Door { admit, leads_to: "/account", show_again: show }).await
}

pub async fn register(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    form: Given<Fields>,
) -> Page<Response> {
    let door = Door { admit: claim, leads_to: "/account?done=register", show_again: show };
    enter(&app, &caller, &headers, form, door).await
}

pub async fn reset(State(app): State<App>, caller: Caller, headers: HeaderMap, form: Given<Fields>) -> Page<Response> {
    let admit = |database: &Database, form: &Fields| {
        passwords::reset(database, &new_credentials(form)?, &form.secret("code", "the reset code")?).map(Some)
    };
    enter(&app, &caller, &headers, form, Door { admit, leads_to: "/account?done=reset", show_again: show_reset }).await
}

fn show_reset(typed: &Fields, notice: &Notice) -> Page<Response> {
    Ok(notice.answer(render(&Reset { typed, notice })?))
}

async fn enter(app: &App, caller: &Caller, headers: &HeaderMap, form: Given<Fields>, door: Door) -> Page<Response> {
    let typed = form.as_ref().ok().cloned().unwrap_or_default();
    let attempt = async {
        if headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site") {
            return Err(Error::Denied("log in from this site's own account page".into()));
        }
        caller.count_password_attempt(app)?;
        let (form, admit) = (form?, door.admit);
        let Some(player) = app.with_password(move |database| admit(database, &form)).await? else { return Ok(None) };
        app.write(move |tx| sign_in::start(tx, player, WEBSITE)).await.map(Some)
    };
    match attempt.await {
        Ok(Some(login)) => Ok((session::cookie(app, Some(&login.token)), Redirect::to(door.leads_to)).into_response()),
        Ok(None) => Ok(done("claim").into_response()),
        Err(error) => (door.show_again)(&typed, &error.into()),
    }
}

/// Whoever registers a name again with its password has sent the form twice.
fn claim(database: &Database, form: &Fields) -> Result<Option<PlayerId>> {
    let (credentials, note) = (new_credentials(form)?, form.text("note").trim().to_owned());
    match accounts::register(database, &credentials, &Origin { server: WEBSITE, note }) {
        Err(taken @ Error::Conflict(_)) => {
            let player = database.read(|tx| passwords::holder(tx, credentials.name))?;
            passwords::confirm(database, player, &credentials.password).or(Err(taken))?;
            database.read(|tx| Ok((!accounts::is_waiting(tx, player)?).then_some(player)))
        }
        registered => registered,
    }
}

fn new_credentials(form: &Fields) -> Result<Credentials> {
    Ok(Credentials { name: form.name("name")?, password: form.new_password("password")? })
}
