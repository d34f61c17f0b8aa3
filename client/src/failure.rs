use std::time::Duration;

use jump_runs::api::{Problem, ProblemKind};

/// Why a client cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("the service's URL must look like https://jump.example.org")]
    Url,
    #[error("the token holds spaces or other stray characters: copy it again")]
    Token,
    #[error("the certificate authority's file holds no PEM certificate")]
    Authority,
}

/// Why a request has no answer. Its text may come from the far side, and is untrusted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("the service cannot be reached: {0}")]
    Unreachable(String),
    /// A status other than 200: the service's own if there is a `problem`, or else perhaps a proxy's.
    #[error("{}", refusal(*.status, .problem.as_ref()))]
    Refused { status: u16, problem: Option<Problem>, retry_after: Option<Duration> },
    #[error("the answer is not the service's: check the URL, and any proxy in front of it")]
    Garbled,
}

impl Failure {
    /// What the service itself gave as the reason.
    pub fn kind(&self) -> Option<ProblemKind> {
        match self {
            Self::Refused { problem: Some(problem), .. } => Some(problem.error),
            _ => None,
        }
    }

    /// Whether the service has judged the request itself, so that sending it again cannot help.
    pub fn is_final(&self) -> bool {
        use ProblemKind::{Conflict, Denied, Invalid, NotFound, TooLarge};
        matches!(self.kind(), Some(Invalid | Denied | NotFound | Conflict | TooLarge))
    }
}

fn refusal(status: u16, problem: Option<&Problem>) -> String {
    problem.map_or_else(|| format!("the service answered with HTTP status {status}"), |problem| problem.message.clone())
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        Self::Unreachable(match error {
            ureq::Error::Io(error) => error.to_string(),
            error => error.to_string(),
        })
    }
}

impl From<ureq::http::Error> for Failure {
    fn from(error: ureq::http::Error) -> Self {
        Self::Unreachable(error.to_string())
    }
}
