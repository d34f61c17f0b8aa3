//! What every request passes first: its token, its rate limit and its deadline.

use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use jump_runs::api::Secret;

use super::App;
use super::app::Audience;
use super::limits::Source;
use crate::clients::Client;
use crate::error::{Error, Result};

/// Long enough to upload the largest replay over a slow line.
const DEADLINE: Duration = Duration::from_secs(300);
const PARTS_PER_PAGE: u32 = 5;
const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// Who a request comes from.
#[derive(Debug, Clone)]
pub struct Caller {
    pub client: Option<Client>,
    pub source: Source,
}

impl Caller {
    /// Counts an attempt at a password, whatever name it is for.
    pub fn count_password_attempt(&self, app: &App) -> Result<()> {
        app.limits.count("password attempts", self.source, if self.client.is_some() { 120 } else { 12 })
    }
}

pub async fn admit(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let started = Instant::now();
    let route = request.extensions().get::<MatchedPath>().cloned();
    let address = Source::address(address(request.headers(), peer.ip(), app.settings.behind_proxy));
    let token = bearer_token(request.headers());

    let mut response = match identify(&app, token, address, is_part_of_a_page(request.uri().path())).await {
        Ok(caller) => {
            let audience = if caller.client.is_some() { Audience::Clients } else { Audience::Visitors };
            request.extensions_mut().insert(caller);
            tokio::time::timeout(DEADLINE, audience.serve(next.run(request)))
                .await
                .unwrap_or_else(|_| Error::Storage("a request took too long".into()).into_response())
        }
        Err(error) => error.into_response(),
    };
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);
    app.metrics.note(route.as_ref().map_or("other", MatchedPath::as_str), response.status(), started.elapsed());
    response
}

/// A bad token counts against its address, like none at all.
async fn identify(app: &App, token: Option<Secret>, address: Source, is_part: bool) -> Result<Caller> {
    let client = match token {
        Some(token) => Some(app.authenticate(token).await),
        None => None,
    };
    let (source, rate) = match &client {
        Some(Ok(client)) => (Source::Client(client.id), app.settings.token_rate),
        _ => (address, app.settings.public_rate),
    };
    let (what, rate) = if is_part { ("files", rate.saturating_mul(PARTS_PER_PAGE)) } else { ("requests", rate) };
    app.limits.count(what, source, rate)?;
    Ok(Caller { client: client.transpose()?, source })
}

/// A list has a picture in each row, so such files are counted apart.
fn is_part_of_a_page(path: &str) -> bool {
    path.starts_with("/static/") || path.ends_with("/picture.jpg")
}

fn bearer_token(headers: &HeaderMap) -> Option<Secret> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| Secret(token.trim().to_owned()))
}

/// Only the last entry is the proxy's own; the visitor can write the others.
pub(super) fn address(headers: &HeaderMap, peer: IpAddr, behind_proxy: bool) -> IpAddr {
    let forwarded = headers.get_all("x-forwarded-for").iter().next_back().filter(|_| behind_proxy);
    forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()).unwrap_or(peer)
}
