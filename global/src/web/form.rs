//! What a browser's form sends. Its fields are read one by one, so that a mistake can be named beside the form.

use std::fmt::Display;
use std::str::FromStr;

use axum::Form;
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use jump_runs::api::Secret;
use jump_runs::{PlayerName, Spelling};

use crate::error::{Error, Result};
use crate::http::App;
use crate::http::extract::SMALL;

/// The fields of a form or of a query, in order.
#[derive(Clone, Default)]
pub struct Fields(pub Vec<(String, String)>);

impl FromRequest<App> for Fields {
    type Rejection = Error;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        match Form::from_request(request, app).await {
            Ok(Form(fields)) => Ok(Self(fields)),
            Err(rejection) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(Error::TooLarge(SMALL)),
            Err(_) => Err(Error::Invalid("the form could not be read: fill it in again".into())),
        }
    }
}

impl Fields {
    /// A field's value, if it was sent.
    pub fn get(&self, field: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == field).map(|(_, value)| value.as_str())
    }

    /// The same, or nothing.
    pub fn text(&self, field: &str) -> &str {
        self.get(field).unwrap_or_default()
    }

    /// A field that must be filled in, and that people call `label`.
    pub fn parse<T: FromStr<Err: Display>>(&self, field: &str, label: &str) -> Result<T> {
        match self.text(field) {
            "" => Err(Error::Invalid(format!("{label} is missing"))),
            text => text.parse().map_err(|error| Error::Invalid(format!("{label} does not fit: {error}"))),
        }
    }

    /// A player's name, typed as in the game.
    pub fn name(&self, field: &str) -> Result<PlayerName> {
        self.parse(field, "the name").map(|Spelling(name)| name)
    }

    /// A password or a code.
    pub fn secret(&self, field: &str, label: &str) -> Result<Secret> {
        self.parse(field, label).map(Secret)
    }

    /// A password that is being chosen. Every form here asks for it twice; a script may leave `again` out.
    pub fn new_password(&self, field: &str) -> Result<Secret> {
        let password = self.secret(field, "the new password")?;
        if self.get("again").is_some_and(|again| again != password.0) {
            return Err(Error::Invalid("the two passwords differ: type the same one in both fields".into()));
        }
        Ok(password)
    }
}

/// What a page says at its top about the form that led to it.
#[derive(Default)]
pub struct Notice {
    pub text: String,
    failure: Option<Error>,
}

impl Notice {
    /// That it worked.
    pub fn done(text: impl Into<String>) -> Self {
        Self { text: text.into(), failure: None }
    }

    /// Whether it says why something was not done.
    pub fn is_failure(&self) -> bool {
        self.failure.is_some()
    }

    /// Answers with a page that shows this notice. It is for one person, so nobody may keep it.
    pub fn answer(&self, page: Html<String>) -> Response {
        let status = self.failure.as_ref().map_or(StatusCode::OK, |error| error.explain().0);
        let response = (status, [(header::CACHE_CONTROL, "no-store")], page).into_response();
        self.failure.iter().fold(response, |response, error| error.advise_wait(response))
    }
}

impl From<Error> for Notice {
    fn from(error: Error) -> Self {
        Self { text: error.explain().1.message, failure: Some(error) }
    }
}
