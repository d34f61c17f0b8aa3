//! Turning templates, and errors, into answers.

use askama::Template;
use axum::response::{Html, IntoResponse, Response};

use crate::error::{Error, Result};

/// A page, or the page that says why not.
pub type Page<T = Html<String>> = std::result::Result<T, ErrorPage>;

/// A part of the request, whose refusal the handler turns into an [`ErrorPage`].
pub type Given<T> = Result<T>;

/// An error as a person's browser gets it.
pub struct ErrorPage(pub Error);

#[derive(Template)]
#[template(path = "error.html")]
struct Explanation<'a> {
    title: &'a str,
    message: &'a str,
}

pub fn render(template: &impl Template) -> Page {
    template.render().map(Html).map_err(|error| ErrorPage(Error::Storage(format!("a page failed to render: {error}"))))
}

impl From<Error> for ErrorPage {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let (status, problem) = self.0.explain();
        let page = Explanation { title: status.canonical_reason().unwrap_or("Error"), message: &problem.message };
        self.0.advise_wait((status, Html(page.render().unwrap_or_default())).into_response())
    }
}
