//! Turning templates, and errors, into answers.

use askama::Template;
use axum::Router;
use axum::extract::Request;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER};
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use jump_runs::api::PREFIX;

use crate::error::{Error, Result};

const BAD_ADDRESS: &str = "Part of this address is missing or mistyped. Check the link, or search for what you want.";
const BAD_FORM: &str = "Part of the form is missing or cannot be used. Go back and check what you entered.";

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
        let message = if matches!(self.0, Error::BadAddress(_)) { BAD_ADDRESS } else { &problem.message };
        self.0.advise_wait((status, explanation(status, message)).into_response())
    }
}

/// Has a page explain whatever is refused before it reaches a page's handler, such as a request over the rate limit.
pub fn explaining_errors(router: Router) -> Router {
    router.layer(middleware::from_fn(async |request: Request, next: Next| {
        let path = request.uri().path();
        let is_for_programs = path.starts_with(PREFIX)
            || ["/health", "/metrics"].contains(&path)
            || path == "/" && request.method() == Method::POST;
        let (mut parts, body) = next.run(request).await.into_parts();
        let is_page = parts.headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
        if is_for_programs || is_page || parts.status.as_u16() < 400 {
            return Response::from_parts(parts, body);
        }
        let wait = parts.headers.get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()).unwrap_or("5");
        let message = match parts.status {
            StatusCode::TOO_MANY_REQUESTS => {
                &format!("You have opened many pages in a short time. Try again in {wait} s.")
            }
            StatusCode::PAYLOAD_TOO_LARGE => "That is more than this form takes.",
            StatusCode::UNSUPPORTED_MEDIA_TYPE | StatusCode::UNPROCESSABLE_ENTITY => BAD_FORM,
            StatusCode::METHOD_NOT_ALLOWED => "This address cannot be opened by itself. Start from the front page.",
            status if status.is_server_error() => "The service cannot answer just now. Try again shortly.",
            _ => BAD_ADDRESS,
        };
        let page = explanation(parts.status, message);
        parts.headers.remove(CONTENT_TYPE);
        parts.headers.remove(CONTENT_LENGTH);
        (parts, page).into_response()
    }))
}

fn explanation(status: StatusCode, message: &str) -> Html<String> {
    let title = match status {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "Not allowed",
        StatusCode::TOO_MANY_REQUESTS => "One moment",
        status if status.is_server_error() => "Not available",
        _ => "That did not work",
    };
    Html(Explanation { title, message }.render().unwrap_or_default())
}
