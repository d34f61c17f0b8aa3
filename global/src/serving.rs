//! Answering HTTP on threads of its own, until told to stop.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use tokio::runtime::Runtime;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::listener::{self, Bounds};

/// How long requests in progress get to finish at shutdown.
const GRACE: Duration = Duration::from_secs(5);

/// A router at an address. Dropping it finishes the requests in progress and stops it.
pub struct Server {
    address: SocketAddr,
    running: Option<(Runtime, oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn start(router: Router, listen: SocketAddr, bounds: Bounds) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind(listen))?;
        let address = listener.local_addr()?;
        let (stop, stopped) = oneshot::channel();
        let task = runtime.spawn(listener::serve(listener, router, bounds, async { drop(stopped.await) }));
        Ok(Self { address, running: Some((runtime, stop, task)) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Runs a task for as long as it serves.
    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.running.as_ref().map(|(runtime, ..)| runtime.spawn(task));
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

impl Drop for Server {
    fn drop(&mut self) {
        let Some((runtime, stop, task)) = self.running.take() else { return };
        drop(stop);
        if runtime.block_on(async { tokio::time::timeout(GRACE, task).await }).is_err() {
            log::warn!("some requests were still open after {} s, and were cut off", GRACE.as_secs());
        }
        runtime.shutdown_timeout(GRACE);
    }
}
