//! Errors as HTTP answers.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use jump_runs::api::{Problem, ProblemKind};

use crate::error::{Error, whole_seconds};

impl Error {
    /// The status and words for the caller. What the database said goes to the log alone.
    pub(crate) fn explain(&self) -> (StatusCode, Problem) {
        let (status, error) = match self {
            Self::Invalid(_) | Self::BadAddress(_) => (StatusCode::BAD_REQUEST, ProblemKind::Invalid),
            Self::Unauthorized(_) => (StatusCode::UNAUTHORIZED, ProblemKind::Unauthorized),
            Self::Denied(_) => (StatusCode::FORBIDDEN, ProblemKind::Denied),
            Self::NotFound(_) => (StatusCode::NOT_FOUND, ProblemKind::NotFound),
            Self::NoRoute(_) => (StatusCode::NOT_FOUND, ProblemKind::NoRoute),
            Self::Conflict(_) => (StatusCode::CONFLICT, ProblemKind::Conflict),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, ProblemKind::TooLarge),
            Self::RateLimited { .. } => (StatusCode::TOO_MANY_REQUESTS, ProblemKind::RateLimited),
            Self::Storage(_) => {
                log::error!("{self}");
                let message = "the service cannot use its database just now: try again shortly".into();
                return (StatusCode::SERVICE_UNAVAILABLE, Problem { error: ProblemKind::Unavailable, message });
            }
        };
        (status, Problem { error, message: self.to_string() })
    }

    /// Adds `Retry-After` to the answer to a limit or an outage.
    pub(crate) fn advise_wait(&self, mut response: Response) -> Response {
        let seconds = match self {
            Self::RateLimited { wait, .. } => whole_seconds(*wait),
            Self::Storage(_) => 5,
            // Waiting cures nothing, but it slows a client that would send the same again.
            Self::TooLarge(_) => 60,
            _ => return response,
        };
        response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(seconds));
        response
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, problem) = self.explain();
        self.advise_wait((status, Json(problem)).into_response())
    }
}
