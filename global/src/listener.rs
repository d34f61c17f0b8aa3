//! Taking connections: no more than the process has descriptors for, and none that never finishes its headers.

use std::collections::HashMap;
use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use http_body_util::BodyExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{AbortHandle, Id, JoinSet};

use crate::db::lock;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

/// What is allowed of connections.
#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Bounds {
    /// Connections open at once; for a new one beyond that, the longest idle is closed
    #[arg(long, value_name = "N", default_value_t = Self::default().max_connections)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub max_connections: u32,
    /// Seconds after which a connection that has not sent a request's headers is closed
    #[arg(long, value_name = "SECONDS", default_value_t = Self::default().header_seconds)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub header_seconds: u32,
}

impl Default for Bounds {
    fn default() -> Self {
        // The game keeps an idle connection for 15 s, so it never sends on one that is just being closed.
        Self { max_connections: 4096, header_seconds: 20 }
    }
}

/// Whether a connection has a request in progress, and since when that is so. The least is the first to be closed.
type Activity = Arc<Mutex<(bool, Instant)>>;

/// Answers requests until `stop`, and then those in progress.
pub async fn serve(listener: TcpListener, router: Router, bounds: Bounds, stop: impl Future<Output = ()>) {
    let limit = u64::from(bounds.max_connections).min(affordable_connections()) as usize;
    if limit < bounds.max_connections as usize {
        log::info!("the limit on open files allows {limit} connections");
    }
    let header_time = Duration::from_secs(bounds.header_seconds.into());
    let (stopping, is_stopping) = watch::channel(());
    let (mut tasks, mut stop) = (JoinSet::new(), pin!(stop));
    let mut open: HashMap<Id, (AbortHandle, Activity)> = HashMap::new();
    let mut last_warning: Option<Instant> = None;
    let mut warn = |text: String| {
        if last_warning.is_none_or(|last| last.elapsed() >= WARNING_INTERVAL) {
            last_warning = Some(Instant::now());
            log::warn!("{text}");
        }
    };
    loop {
        let accepted = tokio::select! {
            biased;
            () = &mut stop => break,
            Some(ended) = tasks.join_next_with_id() => {
                open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
                continue;
            }
            // A connection that is being closed holds its descriptor until its task has ended.
            accepted = listener.accept(), if tasks.len() <= limit => accepted,
        };
        let (stream, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                warn(format!("cannot take a connection: {error}"));
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                continue;
            }
        };
        if open.len() >= limit {
            warn(format!("all {limit} connections are taken, so the longest idle are being closed"));
            let idlest = open.values().min_by_key(|(_, activity)| *lock(activity));
            idlest.inspect(|(task, _)| task.abort());
        }
        let activity = Arc::new(Mutex::new((false, Instant::now())));
        let task =
            tasks.spawn(converse(stream, peer, router.clone(), header_time, activity.clone(), is_stopping.clone()));
        open.insert(task.id(), (task, activity));
    }
    drop((listener, stopping));
    while tasks.join_next().await.is_some() {}
}

async fn converse(
    stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    header_time: Duration,
    activity: Activity,
    mut is_stopping: watch::Receiver<()>,
) {
    _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        let busy = Busy::begin(activity.clone());
        request.extensions_mut().insert(ConnectInfo(peer));
        let answer = router.call(request);
        // The body keeps the mark until its last byte is sent.
        let keep_mark = move |error| {
            let _ = &busy;
            error
        };
        async { Ok::<_, Infallible>(answer.await?.map(|body| body.map_err(keep_mark))) }
    });
    let mut settings = http1::Builder::new();
    settings.timer(TokioTimer::new()).header_read_timeout(header_time);
    let mut connection = pin!(settings.serve_connection(TokioIo::new(stream), service));
    tokio::select! {
        _ = &mut connection => return,
        _ = is_stopping.changed() => connection.as_mut().graceful_shutdown(),
    }
    _ = connection.await;
}

/// Marks a request as in progress while it lives.
struct Busy(Activity);

impl Busy {
    fn begin(activity: Activity) -> Self {
        *lock(&activity) = (true, Instant::now());
        Self(activity)
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        *lock(&self.0) = (false, Instant::now());
    }
}

/// Takes all the descriptors that the system allows. A connection may need a second one, for a file that it sends.
#[cfg(unix)]
fn affordable_connections() -> u64 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    /// The database's, and those of requests to other sites.
    const RESERVED_DESCRIPTORS: u64 = 128;
    let most = getrlimit(Resource::Nofile).maximum;
    _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
    (getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).saturating_sub(RESERVED_DESCRIPTORS) / 2).max(8)
}

#[cfg(not(unix))]
fn affordable_connections() -> u64 {
    u64::MAX
}
