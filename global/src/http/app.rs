//! What all requests share, and their way from async code to the blocking database.

use std::ops::Deref;
use std::sync::Arc;

use tokio::sync::Semaphore;

use super::limits::Limits;
use super::metrics::Metrics;
use crate::db::{Database, Tx};
use crate::error::{Error, Result};

/// A handle on the service's state.
#[derive(Clone)]
pub struct App(Arc<Shared>);

/// Those of the service's options that handlers read.
pub struct Settings {
    pub public_url: Option<String>,
    pub behind_proxy: bool,
    pub public_rate: u32,
    pub token_rate: u32,
    pub lease_seconds: u32,
}

/// Each kind of work waits in a line of its own, so that no flood of one delays the others.
pub struct Shared {
    pub settings: Settings,
    pub limits: Limits,
    pub metrics: Metrics,
    database: Arc<Database>,
    reads: Arc<Semaphore>,
    writes: Arc<Semaphore>,
    computations: Arc<Semaphore>,
    renderings: Arc<Semaphore>,
    hashes: Arc<Semaphore>,
}

impl App {
    pub fn new(database: Arc<Database>, settings: Settings) -> Self {
        let line = |width| Arc::new(Semaphore::new(width));
        Self(Arc::new(Shared {
            settings,
            limits: Limits::default(),
            metrics: Metrics::default(),
            database,
            reads: line(8),
            writes: line(2),
            computations: line(8),
            renderings: line(2),
            hashes: line(2),
        }))
    }

    /// For callers that may block.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// See [`Database::read`].
    pub async fn read<T: Send + 'static>(&self, work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static) -> Result<T> {
        self.blocking(&self.reads, |database| database.read(work)).await
    }

    /// See [`Database::write`].
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(&self.writes, |database| database.write(work)).await
    }

    /// Work that keeps a processor busy, or that takes several transactions.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(&self.computations, work).await
    }

    /// Work on a whole replay that anybody can ask for.
    pub async fn render<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(&self.renderings, work).await
    }

    /// Work that hashes a password, at 19 MiB a time.
    pub async fn with_password<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(&self.hashes, work).await
    }

    async fn blocking<T: Send + 'static>(
        &self,
        line: &Arc<Semaphore>,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // The permit moves into the work, which goes on even if the caller hangs up.
        let permit = Arc::clone(line).acquire_owned().await;
        let database = Arc::clone(&self.database);
        let task = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            work(&database)
        });
        task.await.map_err(|error| Error::Storage(error.to_string()))?
    }
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}
