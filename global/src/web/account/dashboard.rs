//! The account page of a visitor who is logged in.

use askama::Template;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use jump_runs::Timestamp;
use jump_runs::api::{self, AccountChange, PasswordChange, Secret};

use super::{Session, ask_to_log_in, done, session};
use crate::accounts::logins::{self, WEBSITE};
use crate::accounts::{self, passwords};
use crate::db::Database;
use crate::error::{Error, Result};
use crate::http::{App, Caller};
use crate::records::off_board::{self, OffBoard};
use crate::records::{Paging, ownership};
use crate::web::form::{Fields, Notice};
use crate::web::page::{Given, Page, render};
use crate::web::view::{self, NameView};

#[derive(Template)]
#[template(path = "account/dashboard.html")]
struct Dashboard<'a> {
    session: Session,
    notice: &'a Notice,
    code: Option<Secret>,
    servers: Vec<(String, Timestamp)>,
    held: api::Page<OffBoard>,
    disowned: api::Page<OffBoard>,
}

pub async fn show(app: &App, session: Session, notice: Notice, query: &Fields, code: Option<Secret>) -> Page<Response> {
    let (player, is_on_disowned) = (session.player, query.text("list") == "disowned");
    let page = query.text("page").parse().ok();
    let paging = move |is_paged| Paging { page: page.filter(|_| is_paged), per_page: None };
    let lists = app.read(move |tx| {
        let held = off_board::held(tx, player, paging(!is_on_disowned))?;
        Ok((logins::on_servers(tx, player)?, held, off_board::disowned(tx, player, paging(is_on_disowned))?))
    });
    let (servers, held, disowned) = lists.await?;
    Ok(notice.answer(render(&Dashboard { session, notice: &notice, code, servers, held, disowned })?))
}

pub async fn act(
    State(app): State<App>,
    caller: Caller,
    session: Option<Session>,
    form: Given<Fields>,
) -> Page<Response> {
    let action = form.as_ref().map_or("", |form| form.text("action")).to_owned();
    let is_farewell = matches!(action.as_str(), "log-out" | "delete");
    let farewell = |action| (session::cookie(&app, None), done(action)).into_response();
    let Some(session) = session else {
        // The first of two clicks ends the login that the second needs, so nothing more is known than that.
        let ended = "your login has ended, so nothing was done: log in again";
        return if is_farewell { Ok(farewell("log-out")) } else { ask_to_log_in(ended) };
    };
    let attempt = async {
        let (form, session) = (form?, session.clone());
        session.check(&form)?;
        if matches!(action.as_str(), "password" | "delete") {
            caller.count_password_attempt(&app)?;
        }
        app.with_password(move |database| apply(database, &session, &form)).await
    };
    match attempt.await {
        Ok(_) if is_farewell => Ok(farewell(&action)),
        Ok(None) => Ok(done(&action).into_response()),
        // A code goes into no address, where the browser's history would keep it.
        Ok(code) => show(&app, session, Notice::default(), &Fields::default(), code).await,
        Err(error) => show(&app, session, error.into(), &Fields::default(), None).await,
    }
}

/// Returns the one-time code, if that was asked for.
fn apply(database: &Database, session: &Session, form: &Fields) -> Result<Option<Secret>> {
    let (player, login) = (session.player, session.login);
    match form.text("action") {
        "code" => return database.write(|tx| passwords::issue_code(tx, player)).map(Some),
        action @ ("hide" | "show") => {
            let change = AccountChange { hidden: Some(action == "hide"), settings: None };
            database.write(|tx| accounts::change(tx, player, change))?;
        }
        "accept" => database.write(|tx| ownership::accept(tx, player, form.parse("run", "the run")?))?,
        "disown" => database.write(|tx| ownership::disown(tx, player, form.parse("run", "the run")?))?,
        "end-other-logins" => database.write(|tx| logins::end_all(tx, player, Some(login)))?,
        "log-out" => database.write(|tx| logins::end(tx, login, WEBSITE))?,
        "password" => {
            let change =
                PasswordChange { old: form.secret("old", "the current password")?, new: form.new_password("new")? };
            passwords::change(database, player, &change, Some(login))?;
        }
        "delete" => match passwords::confirm(database, player, &form.secret("password", "the password")?) {
            Ok(()) | Err(Error::NotFound(_)) => database.write(|tx| accounts::delete(tx, player))?,
            Err(error) => return Err(error),
        },
        _ => return Err(Error::Invalid("that form was out of date, so nothing was done: try again".into())),
    }
    Ok(None)
}
