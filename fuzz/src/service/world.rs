//! A service with a little of everything in its database, which can be put back after each input.

use std::sync::Arc;

use argon2::password_hash::{PasswordHasher, SaltString};
use argon2::{Argon2, Params};
use axum::Router;
use axum::extract::Request;
use axum::response::Response;
use jump_global::clients::{self, Role};
use jump_global::db::{Database, Tx};
use jump_global::players;
use jump_global::records::submit;
use jump_global::{Options, Result, overrides};
use jump_runs::api::{Base64, Submission};
use jump_runs::replay::Replay;
use jump_runs::{Digest, Run, RunId, RunTime, Timestamp};
use simplelog::{Config, LevelFilter, SimpleLogger};
use tokio::runtime::{self, Runtime};
use tower_service::Service;

use crate::replay::short_replay;

pub const PASSWORD: &str = "password";
pub const OVERRIDE: &[u8] = b"gravity 400\n";

pub struct World {
    pub runtime: Runtime,
    database: Arc<Database>,
    router: Router,
    /// The statements that put every table back.
    undo: Vec<String>,
}

impl World {
    pub fn new() -> Self {
        // The log has the cause of a 503.
        SimpleLogger::init(LevelFilter::Error, Config::default()).unwrap();
        let database = Arc::new(Database::open(crate::SCRATCH.join("global.sqlite3").to_str().unwrap()).unwrap());
        database.write(populate).unwrap();
        Self {
            runtime: runtime::Builder::new_current_thread().enable_time().build().unwrap(),
            router: router(&database),
            undo: database.write(save).unwrap(),
            database,
        }
    }

    pub fn answer(&mut self, request: Request) -> Response {
        self.runtime.block_on(async { self.router.call(request).await.unwrap() })
    }

    /// Without this, a finding would depend on the inputs before it. The router holds the rate limits.
    pub fn reset(&mut self) {
        self.database.write(|tx| self.undo.iter().try_for_each(|sql| tx.execute(sql, &[]).map(drop))).unwrap();
        self.router = router(&self.database);
    }
}

/// A run with its replay. Those numbered 1 and 2 are in the database.
pub fn replay(number: u8, player: &str) -> Replay {
    let mut replay = short_replay();
    let time = replay.command_time().unwrap();
    let run = &mut replay.header.run;
    (run.id, run.player, run.map) = (id(number), player.parse().unwrap(), "lane".parse().unwrap());
    (run.time, run.command_time) = (time, Some(time));
    replay
}

pub fn id(number: u8) -> RunId {
    RunId::from_bytes([number; 16])
}

fn router(database: &Arc<Database>) -> Router {
    let options = Options { behind_proxy: true, public_rate: 0, token_rate: 0, ..Options::default() };
    jump_global::handlers(Arc::clone(database), options)
}

/// Tokens are fixed, so that a corpus can hold them: each role's is its name, and Ann's logins are `site` and `game`.
fn populate(tx: &mut Tx) -> Result<()> {
    for role in [Role::Server, Role::Verifier, Role::Moderator] {
        let name = role.as_str();
        clients::add(tx, name, role)?;
        tx.execute("UPDATE clients SET token_hash = ?2 WHERE name = ?1", &[&name, &Digest::of(name.as_bytes())])?;
    }
    let server = clients::authenticate(tx, &jump_runs::api::Secret("server".into()))?;
    let whole = |replay: Replay| Submission { replay: Some(Base64(replay.encode())), ..replay.header.run.into() };
    let old =
        Run::imported("Old".parse().unwrap(), "lane".parse().unwrap(), RunTime::from_ms(900), Timestamp::default());
    for submission in [old.into(), whole(replay(1, "Ann")), whole(replay(2, "Bob"))] {
        submit::store(tx, &server, &submit::check(submission)?)?;
    }
    overrides::publish(tx, &"lane".parse().unwrap(), &vec![Some(OVERRIDE.to_vec()); 4])?;

    let (ann, now) = (players::require(tx, "Ann".parse().unwrap())?, Timestamp::now());
    let old = players::require(tx, "Old".parse().unwrap())?;
    for (player, is_trusted) in [(ann, true), (old, false)] {
        let sql =
            "INSERT INTO accounts (player, password_hash, created, approved, moderator) VALUES (?1, ?2, 0, ?3, ?3)";
        tx.execute(sql, &[&player, &cheap_hash(), &is_trusted])?;
    }
    for (token, place) in [(b"site", jump_global::accounts::logins::WEBSITE), (b"game", server.id)] {
        let sql = "INSERT INTO logins (token_hash, player, server, used) VALUES (?1, ?2, ?3, ?4)";
        tx.execute(sql, &[&Digest::of(token), &ann, &place, &now])?;
    }
    Ok(())
}

/// A hash names its own cost, and the real one would take most of the time.
fn cheap_hash() -> String {
    let hasher = Argon2::from(Params::new(Params::MIN_M_COST, 1, 1, None).unwrap());
    hasher.hash_password(PASSWORD.as_bytes(), &SaltString::encode_b64(&[0; 16]).unwrap()).unwrap().to_string()
}

/// Copies every table. Replacing the file instead would have SQLite compile each query again.
fn save(tx: &mut Tx) -> Result<Vec<String>> {
    // A table refers only to earlier ones.
    let tables: Vec<String> = tx.column("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid", &[])?;
    for table in &tables {
        tx.execute(&format!("CREATE TABLE saved_{table} AS SELECT * FROM {table}"), &[])?;
    }
    let empty = tables.iter().rev().map(|table| format!("DELETE FROM {table}"));
    // SQLite fills its own table of the highest ids.
    let own = tables.iter().filter(|table| !table.starts_with("sqlite_"));
    Ok(empty.chain(own.map(|table| format!("INSERT INTO {table} SELECT * FROM saved_{table}"))).collect())
}
