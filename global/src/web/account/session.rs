//! The cookie by which a visitor is logged in.

use axum::extract::OptionalFromRequestParts;
use axum::http::{HeaderName, header, request::Parts};
use jump_runs::Digest;
use jump_runs::api::{Account, LoginId, Secret};

use crate::accounts;
use crate::accounts::logins::{self, WEBSITE};
use crate::error::{Error, Result};
use crate::http::App;
use crate::players::PlayerId;
use crate::web::form::Fields;
use crate::web::page::{ErrorPage, Page};

const COOKIE: &str = "jump_login";

/// A visitor who is logged in.
#[derive(Clone)]
pub struct Session {
    pub player: PlayerId,
    pub(super) login: LoginId,
    pub account: Account,
    pub is_moderator: bool,
    /// Goes into every form, to show that the form is ours: another site can send the cookie, but cannot read it.
    pub proof: Digest,
}

impl Session {
    /// Refuses a form that was not drawn for this login.
    pub fn check(&self, form: &Fields) -> Result<()> {
        if form.text("proof").parse().is_ok_and(|proof: Digest| proof == self.proof) {
            Ok(())
        } else {
            Err(Error::Denied("that form was out of date, so nothing was done: try again".into()))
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

/// The header that has a browser keep a login's token, or forget the one that it has.
pub(super) fn cookie(app: &App, token: Option<&Secret>) -> [(HeaderName, String); 1] {
    let over_tls = app.settings.public_url.as_ref().is_some_and(|url| url.starts_with("https:"));
    let secure = if over_tls { "; Secure" } else { "" };
    let (token, seconds) = token.map_or(("", 0), |token| (&token.0, logins::LIFETIME_DAYS * 24 * 60 * 60));
    [(header::SET_COOKIE, format!("{COOKIE}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"))]
}
