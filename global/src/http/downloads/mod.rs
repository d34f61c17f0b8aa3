//! `/download/`, where game clients fetch maps and what those need. It has limits and threads of its own, so that no
//! download delays the API.

mod folder;
mod library;
mod sending;
mod wish;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
pub use folder::JumpFolder;
pub(crate) use library::zip_of;
pub(crate) use sending::{Download, Transfers};
use tokio::sync::Semaphore;
use wish::Wish;

use super::guard;
use super::limits::{Limits, Source};
use crate::error::{Error, Result};

const ZIPS_PER_MINUTE: u32 = 30;

/// How downloads are limited.
#[derive(Debug, Clone, Copy, clap::Args)]
pub struct DownloadLimits {
    /// Downloads a minute from one address; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = Self::default().download_rate)]
    pub download_rate: u32,
    /// Large files that are sent at once; one address gets an eighth of them
    #[arg(long, value_name = "N", default_value_t = Self::default().download_slots)]
    pub download_slots: u32,
}

impl Default for DownloadLimits {
    fn default() -> Self {
        Self { download_rate: 12_000, download_slots: 128 }
    }
}

/// Where the files are.
trait Shelf: Send + Sync + 'static {
    /// May block.
    fn find(&self, wish: &Wish) -> Result<Option<Download>>;
}

struct DownloadState {
    shelf: Box<dyn Shelf>,
    behind_proxy: bool,
    rate: u32,
    limits: Limits,
    transfers: Transfers,
    lookups: Arc<Semaphore>,
    /// Zips take a while to make, and a player who is joining must not wait for one.
    packings: Arc<Semaphore>,
}

/// Serves the map library.
pub(crate) fn of_library(app: &super::App, limits: DownloadLimits) -> Router {
    router(app.clone(), limits, app.settings.behind_proxy)
}

/// Serves a jump folder's public files, for a host that has no service.
pub fn of_folder(folder: JumpFolder, limits: DownloadLimits, behind_proxy: bool) -> Router {
    router(folder, limits, behind_proxy).route("/health", get(async || "ok\n"))
}

fn router(shelf: impl Shelf, limits: DownloadLimits, behind_proxy: bool) -> Router {
    let state = DownloadState {
        shelf: Box::new(shelf),
        behind_proxy,
        rate: limits.download_rate,
        limits: Limits::default(),
        transfers: Transfers::new(limits.download_slots),
        lookups: Arc::new(Semaphore::new(2)),
        packings: Arc::new(Semaphore::new(1)),
    };
    Router::new().route("/download/", get(answer)).route("/download/{*path}", get(answer)).with_state(Arc::new(state))
}

async fn answer(
    State(state): State<Arc<DownloadState>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Response {
    let (request, _) = request.into_parts();
    let source = Source::address(guard::address(&request.headers, peer.ip(), state.behind_proxy));
    let wish = Wish::of(request.uri.path());
    let is_in_game = request.headers.get(header::REFERER).is_some_and(|from| from.as_bytes().starts_with(b"quake2://"));
    // After a 404 Q2PRO gives the file up. After any other refusal it asks its game server.
    let missing =
        if is_in_game && wish.as_ref().is_some_and(Wish::is_bsp) { StatusCode::GONE } else { StatusCode::NOT_FOUND };
    let answer = match look_up(&state, source, wish).await {
        Ok(Some(download)) => download.send(&request, &state.transfers, source),
        Ok(None) => return (missing, "There is no such file here.\n").into_response(),
        Err(error) => Err(error),
    };
    answer.unwrap_or_else(|error| {
        let (status, problem) = error.explain();
        error.advise_wait((status, problem.message + "\n").into_response())
    })
}

async fn look_up(state: &Arc<DownloadState>, source: Source, wish: Option<Wish>) -> Result<Option<Download>> {
    state.limits.count("downloads", source, state.rate)?;
    let Some(wish) = wish else { return Ok(None) };
    let line = match wish {
        Wish::Zip(_) => {
            state.limits.count("zips", source, if state.rate == 0 { 0 } else { ZIPS_PER_MINUTE })?;
            &state.packings
        }
        _ => &state.lookups,
    };
    let (turn, state) = (Arc::clone(line).acquire_owned().await, Arc::clone(state));
    let found = tokio::task::spawn_blocking(move || (state.shelf.find(&wish), turn).0);
    found.await.map_err(|error| Error::Storage(error.to_string()))?
}

/// The pictures of the HUD, which a client needs on every map.
fn mod_list() -> Download {
    Download::list(crate::library::art::paths().filter(|path| path.starts_with("pics/")))
}
