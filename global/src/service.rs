//! Putting the service together, and running it.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;

use crate::db::Database;
use crate::http::downloads::{self, DownloadLimits};
use crate::http::{self, App};
use crate::serving::Server;
use crate::{classic, discord, listener, sync, verification, web};

/// How the service is run.
#[derive(Debug, Clone, clap::Args)]
pub struct Options {
    /// The website's address as players see it, for downloads and links from Discord; https makes its cookies Secure
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,
    /// Take a visitor's address from the last entry of X-Forwarded-For
    #[arg(long)]
    pub behind_proxy: bool,
    /// Announce world records and new maps through this Discord webhook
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
    pub downloads: DownloadLimits,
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
            downloads: DownloadLimits::default(),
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
    server: Server,
    /// Held so that the last reference goes outside the runtime: a PostgreSQL connection cannot be closed within it.
    app: App,
}

impl Service {
    /// Starts serving. Port 0 takes any free one.
    pub fn start(database: Database, listen: SocketAddr, options: Options) -> io::Result<Self> {
        database.write(sync::begin).map_err(io::Error::other)?;
        let app = App::new(Arc::new(database), options.for_requests());
        if options.discord_webhook.is_some() {
            app.database().write(discord::begin).map_err(io::Error::other)?;
        }
        let server = Server::start(router(&app, options.downloads), listen, options.bounds)?;
        if let Some(webhook) = options.discord_webhook {
            server.spawn(discord::announce(app.clone(), webhook));
        }
        server.spawn(http::keep_up(app.clone()));
        for peer in options.pull {
            let interval = Duration::from_secs(60 * u64::from(options.pull_minutes));
            server.spawn(classic::keep_pulling(app.clone(), peer, interval));
        }
        Ok(Self { server, app })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.server.address()
    }

    /// The database that it serves.
    pub fn database(&self) -> &Database {
        self.app.database()
    }

    /// See [`Server::run_until_interrupted`].
    pub fn run_until_interrupted(self, ready: impl FnOnce(SocketAddr)) -> io::Result<()> {
        self.server.run_until_interrupted(ready)
    }
}

/// All that a [`Service`] answers, without its socket. Each request must carry a `ConnectInfo<SocketAddr>`.
pub fn handlers(database: Arc<Database>, options: Options) -> Router {
    if let Err(error) = database.write(sync::begin) {
        log::error!("game servers cannot read their feed: {error}");
    }
    router(&App::new(database, options.for_requests()), options.downloads)
}

fn router(app: &App, limits: DownloadLimits) -> Router {
    let guarded = http::guarded(app, web::router().merge(classic::router()));
    web::explaining_errors(guarded).merge(downloads::of_library(app, limits))
}
