//! Putting the service together, and running it.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::runtime::Runtime;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::db::Database;
use crate::http::{self, App};
use crate::{classic, discord, listener, sync, verification, web};

/// How long requests in progress get to finish at shutdown.
const GRACE: Duration = Duration::from_secs(5);

/// How the service is run.
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// The website's address as players see it, for links from Discord; https makes its cookies Secure
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,
    /// Take a visitor's address from the last entry of X-Forwarded-For
    #[arg(long)]
    pub behind_proxy: bool,
    /// Announce world records through this Discord webhook
    #[arg(long, value_name = "URL", env = "JUMP_DISCORD_WEBHOOK", hide_env_values = true)]
    pub discord_webhook: Option<String>,
    /// Requests a minute from one address without a token; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = Self::default().public_rate)]
    pub public_rate: u32,
    /// Requests a minute with one token; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = Self::default().token_rate)]
    pub token_rate: u32,
    /// Seconds for which a verifier has a run to itself
    #[arg(long, value_name = "SECONDS", default_value_t = Self::default().lease_seconds)]
    pub lease_seconds: u32,
    /// Keep fetching the times of a classic server, such as north=http://example.org/jump/27910; repeat for several
    #[arg(long, value_name = "NAME=URL")]
    pub pull: Vec<classic::Peer>,
    /// Minutes between two pulls from one classic server
    #[arg(long, value_name = "MINUTES", default_value_t = Self::default().pull_minutes)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub pull_minutes: u32,
    #[command(flatten)]
    pub bounds: listener::Bounds,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            public_url: None,
            behind_proxy: false,
            discord_webhook: None,
            public_rate: 600,
            token_rate: 60_000,
            lease_seconds: verification::DEFAULT_LEASE_SECONDS,
            pull: Vec::new(),
            pull_minutes: 60,
            bounds: listener::Bounds::default(),
        }
    }
}

impl Options {
    pub(crate) fn for_requests(&self) -> http::Settings {
        let Self { behind_proxy, public_rate, token_rate, lease_seconds, .. } = *self;
        http::Settings { public_url: self.public_url.clone(), behind_proxy, public_rate, token_rate, lease_seconds }
    }
}

/// A running service, on threads of its own. Dropping it finishes the requests in progress and stops it.
pub struct Service {
    address: SocketAddr,
    running: Option<(Runtime, oneshot::Sender<()>, JoinHandle<()>)>,
    /// Held so that the last reference goes outside the runtime: a PostgreSQL connection cannot be closed within it.
    app: App,
}

impl Service {
    /// Starts serving. Port 0 takes any free one.
    pub fn start(database: Database, listen: SocketAddr, options: Options) -> io::Result<Self> {
        database.write(sync::begin).map_err(io::Error::other)?;
        let app = App::new(Arc::new(database), options.for_requests());
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind(listen))?;
        let address = listener.local_addr()?;
        if let Some(webhook) = options.discord_webhook {
            app.database().write(discord::begin).map_err(io::Error::other)?;
            runtime.spawn(discord::announce(app.clone(), webhook));
        }
        for peer in options.pull {
            let interval = Duration::from_secs(60 * u64::from(options.pull_minutes));
            runtime.spawn(classic::keep_pulling(app.clone(), peer, interval));
        }

        let (stop, stopped) = oneshot::channel();
        let task =
            runtime.spawn(listener::serve(listener, router(&app), options.bounds, async { drop(stopped.await) }));
        Ok(Self { address, running: Some((runtime, stop, task)), app })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The database that it serves.
    pub fn database(&self) -> &Database {
        self.app.database()
    }

    /// Serves until Ctrl-C or SIGTERM. `ready` is called once those are caught.
    pub fn run_until_interrupted(self, ready: impl FnOnce(SocketAddr)) -> io::Result<()> {
        let Some((runtime, ..)) = &self.running else { return Ok(()) };
        runtime.block_on(async {
            #[cfg(unix)]
            let (mut interrupt, mut terminate) = {
                use tokio::signal::unix::{SignalKind, signal};
                (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
            };
            #[cfg(windows)]
            let (mut interrupt, mut terminate) =
                (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
            ready(self.address);
            tokio::select! {
                _ = interrupt.recv() => Ok(()),
                _ = terminate.recv() => Ok(()),
            }
        })
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let Some((runtime, stop, task)) = self.running.take() else { return };
        drop(stop);
        if runtime.block_on(async { tokio::time::timeout(GRACE, task).await }).is_err() {
            log::warn!("some requests were still open after {} s, and were cut off", GRACE.as_secs());
        }
        runtime.shutdown_timeout(GRACE);
    }
}

/// All that a [`Service`] answers, without its socket. Each request must carry a `ConnectInfo<SocketAddr>`.
pub fn handlers(database: Arc<Database>, options: Options) -> Router {
    if let Err(error) = database.write(sync::begin) {
        log::error!("game servers cannot read their feed: {error}");
    }
    router(&App::new(database, options.for_requests()))
}

fn router(app: &App) -> Router {
    web::explaining_errors(http::guarded(app, web::router().merge(classic::router())))
}
