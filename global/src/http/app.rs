//! What all requests share, and their way from async code to the blocking database.

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use jump_runs::Digest;
use jump_runs::api::Secret;
use tokio::sync::Semaphore;

use super::cache::{self, Cache};
use super::limits::Limits;
use super::metrics::Metrics;
use crate::clients::{self, Client};
use crate::db::{Database, Tx, lock};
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

/// What all requests share.
pub struct Shared {
    pub settings: Settings,
    pub limits: Limits,
    pub metrics: Metrics,
    pub cache: Cache,
    database: Arc<Database>,
    for_clients: Lines,
    for_visitors: Lines,
    /// The tokens that were valid when last seen. They are checked all the same, but in the clients' line.
    known_tokens: Mutex<HashSet<Digest>>,
    new_tokens: Arc<Semaphore>,
    health_checks: Arc<Semaphore>,
}

tokio::task_local! {
    /// Whose request this task answers. The service's own tasks have none, and wait with the clients.
    static AUDIENCE: Audience;
}

/// Those with a token and those without wait in different lines, so no visitor can delay a game server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Clients,
    Visitors,
}

impl Audience {
    /// Has all the work of a future wait in this audience's lines.
    pub async fn serve<T>(self, work: impl Future<Output = T>) -> T {
        AUDIENCE.scope(self, work).await
    }
}

/// Each kind of work waits in a line of its own, so that no flood of one delays the others.
struct Lines {
    reads: Arc<Semaphore>,
    writes: Arc<Semaphore>,
    computations: Arc<Semaphore>,
    renderings: Arc<Semaphore>,
    hashes: Arc<Semaphore>,
}

impl App {
    pub fn new(database: Arc<Database>, settings: Settings) -> Self {
        let line = |width| Arc::new(Semaphore::new(width));
        // Visitors' reads leave a processor to the game servers.
        let readers = std::thread::available_parallelism().map_or(1, usize::from).saturating_sub(1).clamp(1, 8);
        Self(Arc::new(Shared {
            settings,
            limits: Limits::default(),
            metrics: Metrics::default(),
            cache: Cache::default(),
            database,
            for_clients: Lines {
                reads: line(8),
                writes: line(2),
                computations: line(8),
                renderings: line(2),
                hashes: line(2),
            },
            for_visitors: Lines {
                reads: line(readers),
                writes: line(1),
                computations: line(1),
                renderings: line(1),
                hashes: line(1),
            },
            known_tokens: Mutex::default(),
            new_tokens: line(1),
            health_checks: line(1),
        }))
    }

    /// Whose token this is.
    pub async fn authenticate(&self, token: Secret) -> Result<Client> {
        let digest = token.digest();
        let is_known = lock(&self.known_tokens).contains(&digest);
        let line = if is_known { &self.for_clients.reads } else { &self.new_tokens };
        let client = self.blocking(line, move |database| database.read(|tx| clients::authenticate(tx, &token))).await;
        match client {
            Ok(_) => lock(&self.known_tokens).insert(digest),
            Err(Error::Unauthorized(_)) => lock(&self.known_tokens).remove(&digest),
            Err(_) => false,
        };
        client
    }

    /// Whether the database answers, however busy the service is.
    pub async fn check_health(&self) -> Result<()> {
        let check = |database: &Database| database.read(|tx| tx.exists("SELECT 1 FROM migrations", &[]));
        self.blocking(&self.health_checks, check).await.map(drop)
    }

    /// For callers that may block.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// See [`Database::read`].
    pub async fn read<T: Send + 'static>(&self, work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static) -> Result<T> {
        self.blocking(&self.lines().reads, |database| database.read(work)).await
    }

    /// See [`Database::write`].
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(&self.lines().writes, |database| database.write(work)).await
    }

    /// Work that keeps a processor busy, or that takes several transactions.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(&self.lines().computations, work).await
    }

    /// Work on a whole replay that anybody can ask for.
    pub async fn render<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(&self.lines().renderings, work).await
    }

    /// [`Self::render`], for bytes that are the same whenever their name is.
    pub async fn render_once(
        &self,
        name: String,
        work: impl FnOnce(&Self) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<Bytes> {
        if let Some(bytes) = self.cache.get(&name) {
            return Ok(bytes);
        }
        // The name is claimed only at the front of the line, so nobody waits for it in another audience's line.
        let app = self.clone();
        self.render(move |_| app.cache.get_or_make(&name, || work(&app))).await
    }

    /// The same, for what is worth keeping on the disk as well. The name is that of its file.
    pub async fn render_and_keep(
        &self,
        name: String,
        work: impl FnOnce(&Self) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<Bytes> {
        let file = name.clone();
        self.render_once(name, move |app| cache::on_disk(app.database.files(), &file, || work(app))).await
    }

    /// Work that hashes a password, at 19 MiB a time.
    pub async fn with_password<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(&self.lines().hashes, work).await
    }

    fn lines(&self) -> &Lines {
        match AUDIENCE.try_get() {
            Ok(Audience::Visitors) => &self.for_visitors,
            _ => &self.for_clients,
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clients::Role;

    #[test]
    fn a_game_server_is_served_while_every_line_of_the_visitors_stands_still() {
        let folder = tempfile::tempdir().unwrap();
        let database = Arc::new(Database::open(folder.path().join("db").to_str().unwrap()).unwrap());
        let token = database.write(|tx| clients::add(tx, "north", Role::Server)).unwrap();
        let app = App::new(database, crate::Options::default().for_requests());
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            app.authenticate(token.clone()).await.unwrap();
            let Lines { reads, writes, computations, renderings, hashes } = &app.for_visitors;
            for line in [reads, writes, computations, renderings, hashes, &app.new_tokens] {
                line.forget_permits(usize::MAX);
            }
            let replay = |bytes: &'static [u8]| app.render_once("replay".into(), |_| Ok(bytes.to_vec()));
            let game_server = async {
                app.authenticate(token).await.unwrap();
                app.check_health().await.unwrap();
                app.write(|_| Ok(())).await.unwrap();
                assert_eq!(replay(b"first").await.unwrap(), "first");
            };
            tokio::select! {
                biased;
                _ = Audience::Visitors.serve(replay(b"visitor's")) => panic!("the visitor was let through"),
                () = Audience::Clients.serve(game_server) => {}
            }
            assert_eq!(Audience::Visitors.serve(replay(b"again")).await.unwrap(), "first");
        });
    }
}
