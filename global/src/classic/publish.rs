//! The scoring boards as the files that a classic server fetches from a peer. A player's id is their uid.

use std::collections::HashSet;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use jump_runs::classic::{self, MAX_USERS, Time, Uid, User};
use jump_runs::score::SCORING_PLACES;
use jump_runs::{MapName, PlayerName, RunId, Timestamp};

use crate::db::Tx;
use crate::error::{Error, Result};
use crate::http::App;
use crate::records::bests::BESTS_ORDER;
use crate::records::maps;
use crate::web::ErrorPage;

pub fn router() -> Router<App> {
    Router::new().route("/{folder}/{file}", get(serve))
}

async fn serve(
    State(app): State<App>,
    Path((folder, file)): Path<(String, String)>,
) -> std::result::Result<impl IntoResponse, ErrorPage> {
    // One board serves every port.
    let is_port = folder.parse::<u16>().is_ok();
    let bytes = match file.rsplit_once('.') {
        Some(("users", "t")) if is_port => users_file(&app).await?,
        Some((map, "t")) if is_port => {
            let map = map.parse().map_err(|_| missing())?;
            let users = users_file(&app).await?;
            app.read(move |tx| times(tx, &map, &users)).await?.into()
        }
        Some((stem, "dj3")) if folder == "jumpdemo" => {
            let (map, uid) = stem.rsplit_once('_').ok_or_else(missing)?;
            let (map, uid) = map.parse().ok().zip(uid.parse().ok()).ok_or_else(missing)?;
            demo(&app, map, uid).await?
        }
        _ => return Err(missing().into()),
    };
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], bytes))
}

/// Choosing among more players than the file holds is costly, so that is done once a minute, or for a new player.
async fn users_file(app: &App) -> Result<Bytes> {
    let write = |tx: &mut Tx| Ok(classic::write_users(&users(tx)?));
    let newest: usize = app.read(|tx| tx.value("SELECT COALESCE(MAX(id), 0) FROM players", &[])).await?;
    if newest <= MAX_USERS {
        return app.read(write).await.map(Bytes::from);
    }
    let name = format!("users {newest} {}", Timestamp::now().ms() / 60_000);
    app.render_once(name, move |app| app.database().read(write)).await
}

/// Whom a peer is told of. It reads only so many users, and only when it starts, and it drops the rest of a board at
/// the first player that it does not know. So those who may score soon are listed too.
fn users(tx: &mut Tx) -> Result<Vec<User>> {
    const SCORERS: &str = "WHERE points > 0 ORDER BY points DESC, maps DESC, key";
    const ACTIVE: &str = "JOIN (SELECT player, MAX(run) AS latest
            FROM (SELECT id AS run, player, clock FROM runs ORDER BY id DESC LIMIT 10000) AS arrivals
            WHERE clock <> 'imported' GROUP BY player) AS active ON player = id
        WHERE banned IS NULL ORDER BY latest DESC";
    const NEWEST: &str = "WHERE banned IS NULL AND merged_into IS NULL ORDER BY id DESC";

    let (mut users, mut listed) = (Vec::new(), HashSet::new());
    for (who, most) in [(SCORERS, MAX_USERS / 4 * 3), (ACTIVE, MAX_USERS), (SCORERS, MAX_USERS), (NEWEST, MAX_USERS)] {
        let sql = format!("SELECT id, maps, points, name FROM players {who} LIMIT ?1");
        let found = tx.all(&sql, &[&(most as u32)], |row| {
            Ok(User { uid: row.take()?, maps: row.take()?, points: row.take()?, name: row.take()? })
        })?;
        users.extend(found.into_iter().filter(|user| listed.insert(user.uid)));
    }
    users.truncate(MAX_USERS);
    users.sort_by_key(|user| user.uid);
    let names: Vec<PlayerName> = users.iter().map(|user| user.name).collect();
    Ok(users.into_iter().zip(classic::storable_names(&names)).map(|(user, name)| User { name, ..user }).collect())
}

/// The top of a board, without those whom `users.t` has no room to name.
fn times(tx: &mut Tx, map: &MapName, users_file: &[u8]) -> Result<Vec<u8>> {
    let board = maps::require(tx, map)?.scoring_board();
    let sql = &format!(
        "SELECT (SELECT date FROM runs WHERE id = run), time_ms, player, completions FROM bests WHERE map = ?1 AND board = ?2
               ORDER BY {BESTS_ORDER} LIMIT ?3"
    );
    let mut times = tx.all(sql, &[&board.map, &board.board, &(SCORING_PLACES as u32)], |row| {
        Ok(Time { date: row.take()?, time: row.take()?, uid: row.take()?, completions: row.take()? })
    })?;
    let named: HashSet<Uid> =
        classic::read_users(users_file).into_iter().filter_map(|row| Some(row.value.ok()?.uid)).collect();
    times.retain(|time| named.contains(&time.uid));
    Ok(classic::write_times(&times))
}

async fn demo(app: &App, map: MapName, uid: Uid) -> Result<Bytes> {
    let run = app.read(move |tx| {
        let board = maps::require(tx, &map)?.scoring_board();
        let sql = "SELECT uuid FROM bests JOIN runs ON runs.id = run
                   WHERE bests.player = ?1 AND bests.map = ?2 AND bests.board = ?3";
        tx.find(sql, &[&uid, &board.map, &board.board])?.ok_or_else(missing)
    });
    let run: RunId = run.await?;
    app.render_once(format!("dj3 {run}"), move |app| Ok(app.load_public_replay(run)?.to_classic())).await
}

fn missing() -> Error {
    Error::NotFound("there is no page at this address".into())
}
