//! Registering, logging in, and looking after one's account.

use askama::Template;
use axum::Form;
use axum::extract::{FromRequestParts, OptionalFromRequestParts, State};
use axum::http::{HeaderMap, header, request::Parts};
use axum::response::{IntoResponse, Redirect, Response};
use jump_runs::api::{Account, AccountChange, BoardRow, Credentials, LoginId, PasswordChange, Secret};
use jump_runs::{Digest, PlayerName, Timestamp};
use serde::Deserialize;

use super::page::{ErrorPage, Given, Page, render};
use super::view::{self, NameView};
use crate::accounts::logins::{self, WEBSITE};
use crate::accounts::{self, passwords};
use crate::db::Database;
use crate::error::{Error, Result};
use crate::http::extract::Query;
use crate::http::{App, Caller};
use crate::players::PlayerId;
use crate::records::{boards, runs};
use crate::sign_in;

const COOKIE: &str = "jump_login";
const WAITING: &str = "This name has imported times, so a moderator must approve your claim. Log in once they have.";

/// A visitor who is logged in.
#[derive(Clone)]
pub struct Session {
    player: PlayerId,
    login: LoginId,
    pub account: Account,
    pub is_moderator: bool,
    /// Goes into every form, to show that the form is ours: another site can send the cookie, but cannot read it.
    pub proof: Digest,
}

impl Session {
    pub fn check(&self, proof: Digest) -> Result<()> {
        if proof == self.proof {
            Ok(())
        } else {
            Err(Error::Denied("this form is out of date: reload its page".into()))
        }
    }
}

impl OptionalFromRequestParts<App> for Session {
    type Rejection = ErrorPage;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Page<Option<Self>> {
        let headers = parts.headers.get_all(header::COOKIE).iter().filter_map(|header| header.to_str().ok());
        let mut cookies = headers.flat_map(|header| header.split(';')).filter_map(|pair| pair.trim().split_once('='));
        let Some((_, token)) = cookies.find(|(name, _)| *name == COOKIE) else { return Ok(None) };
        let (login, proof) = (Secret(token.to_owned()).digest(), Digest::of(format!("form {token}").as_bytes()));
        let session = app.read(move |tx| {
            let Some(player) = logins::find(tx, login, WEBSITE)? else { return Ok(None) };
            let (account, is_moderator) = (accounts::load(tx, player)?, accounts::is_moderator(tx, player)?);
            Ok(Some(Self { player, login, account, is_moderator, proof }))
        });
        Ok(session.await?)
    }
}

impl FromRequestParts<App> for Session {
    type Rejection = ErrorPage;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Page<Self> {
        let session = <Self as OptionalFromRequestParts<App>>::from_request_parts(parts, app).await?;
        Ok(session.ok_or_else(|| Error::Denied("log in on the account page first".into()))?)
    }
}

/// The forms for a visitor who is not logged in.
#[derive(Default, Deserialize, Template)]
#[template(path = "welcome.html")]
pub struct Welcome {
    #[serde(default)]
    name: String,
    #[serde(skip)]
    notice: String,
}

#[derive(Template)]
#[template(path = "account.html")]
struct Dashboard {
    session: Session,
    servers: Vec<(String, Timestamp)>,
    held: Vec<BoardRow>,
    outcome: Outcome,
}

/// What the last form did.
enum Outcome {
    Nothing,
    Notice(String),
    Code(Secret),
    LoggedOut,
}

#[derive(Deserialize)]
pub struct NameAndPassword {
    name: String,
    password: Secret,
}

#[derive(Deserialize)]
pub struct Request {
    proof: Digest,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum Action {
    Code,
    Hide,
    Show,
    CreditHeld,
    DisownHeld,
    EndOtherLogins,
    LogOut,
    Password(PasswordChange),
    Delete { password: Secret },
}

pub async fn page(State(app): State<App>, session: Option<Session>, welcome: Given<Query<Welcome>>) -> Page<Response> {
    match session {
        Some(session) => dashboard(&app, session, Outcome::Nothing).await,
        None => Ok(render(&welcome?.0)?.into_response()),
    }
}

pub async fn log_in(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    Form(form): Form<NameAndPassword>,
) -> Page<Response> {
    enter(&app, &caller, &headers, form, |database, credentials| {
        passwords::authenticate(database, credentials).map(Some)
    })
    .await
}

pub async fn register(
    State(app): State<App>,
    caller: Caller,
    headers: HeaderMap,
    Form(form): Form<NameAndPassword>,
) -> Page<Response> {
    enter(&app, &caller, &headers, form, accounts::register).await
}

pub async fn act(
    State(app): State<App>,
    caller: Caller,
    session: Session,
    Form(request): Form<Request>,
) -> Page<Response> {
    session.check(request.proof)?;
    if let Action::Password(_) | Action::Delete { .. } = request.action {
        caller.count_password_attempt(&app)?;
    }
    let (player, login) = (session.player, session.login);
    match app.with_password(move |database| apply(database, player, login, request.action)).await {
        Ok(Outcome::LoggedOut) => Ok(to_account_page(&app, "", 0)),
        Ok(outcome) => dashboard(&app, session, outcome).await,
        Err(error) => {
            let (status, problem) = error.explain();
            Ok((status, dashboard(&app, session, Outcome::Notice(problem.message)).await?).into_response())
        }
    }
}

async fn enter(
    app: &App,
    caller: &Caller,
    headers: &HeaderMap,
    form: NameAndPassword,
    admit: fn(&Database, &Credentials) -> Result<Option<PlayerId>>,
) -> Page<Response> {
    if headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site") {
        return Err(Error::Denied("log in from this site's own account page".into()).into());
    }
    let attempt = async {
        caller.count_password_attempt(app)?;
        let name = form.name.parse::<PlayerName>().map_err(|error| Error::Invalid(error.to_string()))?;
        let credentials = Credentials { name, password: form.password };
        let Some(player) = app.with_password(move |database| admit(database, &credentials)).await? else {
            return Ok(None);
        };
        app.write(move |tx| sign_in::start(tx, player, WEBSITE)).await.map(Some)
    };
    match attempt.await {
        Ok(Some(login)) => Ok(to_account_page(app, &login.token.0, logins::LIFETIME_DAYS * 24 * 60 * 60)),
        Ok(None) => Ok(render(&Welcome { name: form.name, notice: WAITING.into() })?.into_response()),
        Err(error) => {
            let (status, problem) = error.explain();
            let page = render(&Welcome { name: form.name, notice: problem.message })?;
            Ok(error.advise_wait((status, page).into_response()))
        }
    }
}

fn apply(database: &Database, player: PlayerId, login: LoginId, action: Action) -> Result<Outcome> {
    let notice = |text: &str| Outcome::Notice(text.to_owned());
    let set_hidden = |hidden| {
        let change = AccountChange { hidden: Some(hidden), ..AccountChange::default() };
        database.write(|tx| accounts::change(tx, player, change)).map(|_| Outcome::Nothing)
    };
    match action {
        Action::Code => database.write(|tx| passwords::issue_code(tx, player)).map(Outcome::Code),
        Action::Hide => set_hidden(true),
        Action::Show => set_hidden(false),
        Action::CreditHeld => {
            database.write(|tx| runs::release_held(tx, player, None)).map(|_| notice("Those runs now count."))
        }
        Action::DisownHeld => {
            database.write(|tx| runs::disown_held(tx, player)).map(|()| notice("Those runs will not count."))
        }
        Action::EndOtherLogins => database
            .write(|tx| logins::end_all(tx, player, Some(login)))
            .map(|()| notice("You are logged out everywhere else.")),
        Action::LogOut => database.write(|tx| logins::end(tx, login, WEBSITE)).map(|()| Outcome::LoggedOut),
        Action::Password(change) => passwords::change(database, player, &change, Some(login))
            .map(|()| notice("Your password is changed, and you are logged out everywhere else.")),
        Action::Delete { password } => {
            passwords::confirm(database, player, &password)?;
            database.write(|tx| accounts::delete(tx, player)).map(|()| Outcome::LoggedOut)
        }
    }
}

async fn dashboard(app: &App, session: Session, outcome: Outcome) -> Page<Response> {
    let page = app.read(move |tx| {
        let player = session.player;
        let session = Session { account: accounts::load(tx, player)?, ..session };
        Ok(Dashboard {
            session,
            servers: logins::on_servers(tx, player)?,
            held: boards::held_runs(tx, player, 100)?,
            outcome,
        })
    });
    Ok(([(header::CACHE_CONTROL, "no-store")], render(&page.await?)?).into_response())
}

fn to_account_page(app: &App, token: &str, seconds: i64) -> Response {
    let over_tls = app.settings.public_url.as_ref().is_some_and(|url| url.starts_with("https:"));
    let secure = if over_tls { "; Secure" } else { "" };
    let cookie = format!("{COOKIE}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
    ([(header::SET_COOKIE, cookie)], Redirect::to("/account")).into_response()
}
