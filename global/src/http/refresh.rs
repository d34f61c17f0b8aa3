//! Q2 Jump Refresh's requests, translated: one JSON object posted to `/`, with the token inside it.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jump_runs::api::{
    Base64, BoardRow, Credentials, Page, PasswordChange, RankBy, RankingRow, RunStatus, Secret, Submission,
};
use jump_runs::replay::Replay;
use jump_runs::{BoardKey, MapName, PlayerName, Run, RunTime, Timestamp, score};
use serde::Deserialize;
use serde_json::{Value, json};

use super::app::Audience;
use super::extract::{Body, LARGE, require_role};
use super::limits::Source;
use super::{App, Caller};
use crate::accounts::{self, passwords};
use crate::clients::{Client, Role};
use crate::db::{Database, Tx};
use crate::error::{Error, Result};
use crate::records::{Paging, boards, listing, maps, rankings, replays, submit};

/// The body is read before its token is known, so it gets less room than the API's.
const MAX_BODY: usize = LARGE / 8;

#[derive(Deserialize)]
pub struct Request {
    login_token: Secret,
    #[serde(flatten)]
    command: Command,
}

#[derive(Deserialize)]
#[serde(tag = "command", content = "command_args", rename_all = "lowercase")]
enum Command {
    MapTimes {
        mapname: MapName,
        #[serde(flatten)]
        list: List,
    },
    PlayerTimes(List),
    PlayerScores(List),
    PlayerMaps(List),
    Replay {
        mapname: MapName,
        rank: Option<u32>,
        username: Option<PlayerName>,
    },
    AddMap {
        mapname: MapName,
    },
    AddTime(NewTime),
    UserLogin {
        username: PlayerName,
        password: Secret,
    },
    AddUserPrivate {
        username: PlayerName,
        password: Secret,
    },
    ChangePassword {
        username: PlayerName,
        password_old: Secret,
        password_new: Secret,
    },
}

#[derive(Clone, Copy, Deserialize)]
struct List {
    page: Option<u32>,
    count_per_page: Option<u32>,
}

#[derive(Deserialize)]
struct NewTime {
    mapname: MapName,
    username: PlayerName,
    /// Unix seconds.
    date: u32,
    time_ms: RunTime,
    replay_data: Base64,
}

/// Refresh knows one refusal, 400.
pub async fn handle(State(app): State<App>, request: Result<Body<Request, MAX_BODY>>) -> Response {
    match Audience::Clients.serve(answer(&app, request)).await {
        Ok(answer) => Json(answer).into_response(),
        Err(error @ (Error::RateLimited { .. } | Error::Storage(_))) => error.into_response(),
        Err(error) => (StatusCode::BAD_REQUEST, error).into_response(),
    }
}

async fn answer(app: &App, request: Result<Body<Request, MAX_BODY>>) -> Result<Value> {
    let Request { login_token, command } = request?.0;
    let server = require_role(Some(app.authenticate(login_token).await?), Role::Server)?;
    if let Command::UserLogin { .. } | Command::AddUserPrivate { .. } | Command::ChangePassword { .. } = command {
        Caller { source: Source::Client(server.id), client: Some(server.clone()) }.count_password_attempt(app)?;
        return app.with_password(move |database| run(database, &server, command)).await;
    }
    app.compute(move |database| run(database, &server, command)).await
}

fn run(database: &Database, server: &Client, command: Command) -> Result<Value> {
    let origin = accounts::Origin { server: server.id, ..Default::default() };
    let register = |name, password| match accounts::register(database, &Credentials { name, password }, &origin)? {
        Some(player) => Ok(player),
        None => Err(Error::Denied("the claim waits for a moderator's approval".into())),
    };
    match command {
        Command::MapTimes { mapname, list } => return database.read(|tx| map_times(tx, &mapname, list)),
        Command::PlayerTimes(list) => return database.read(|tx| ranking(tx, RankBy::Points, list)),
        Command::PlayerScores(list) => return database.read(|tx| ranking(tx, RankBy::Score, list)),
        Command::PlayerMaps(list) => return database.read(|tx| ranking(tx, RankBy::Maps, list)),
        Command::Replay { mapname, rank, username } => return replay(database, &mapname, rank, username),
        Command::AddMap { mapname } => {
            database.write(|tx| maps::find_or_add(tx, &mapname).and_then(|mut map| listing::admit(tx, &mut map)))?
        }
        Command::AddTime(time) => add_time(database, server, time)?,
        Command::AddUserPrivate { username, password } => _ = register(username, password)?,
        Command::UserLogin { username: name, password } => {
            match passwords::authenticate(database, &Credentials { name, password: password.clone() }) {
                Err(Error::NotFound(_)) => register(name, password),
                other => other,
            }?;
        }
        Command::ChangePassword { username: name, password_old: old, password_new: new } => {
            let player = passwords::authenticate(database, &Credentials { name, password: old.clone() })?;
            passwords::change(database, player, &PasswordChange { old, new }, None)?;
        }
    }
    Ok(json!({}))
}

fn map_times(tx: &mut Tx, map: &MapName, list: List) -> Result<Value> {
    let board = boards::board(tx, &BoardKey::scoring(map.clone()), None, list.paging())?;
    let mut answer = list.answer(&board.page, time_fields);
    answer["mapname"] = json!(if maps::find(tx, map)?.is_some() { board.map.as_str() } else { "" });
    Ok(answer)
}

fn time_fields(row: &BoardRow) -> Value {
    json!({
        "rank": row.rank,
        "username": row.player.to_string(),
        "server_name_short": row.server,
        "date": row.date.ms() / 1000,
        "time_ms": row.time,
        "pmove_time_ms": row.command_time.map_or(-1, |time| i64::from(time.ms())),
    })
}

fn ranking(tx: &mut Tx, by: RankBy, list: List) -> Result<Value> {
    let ranking = rankings::ranking(tx, by, list.paging())?;
    Ok(list.answer(&ranking.page, |row: &RankingRow| {
        json!({
            "rank": row.rank,
            "username": row.player.to_string(),
            "highscore_counts": row.standing.places.map(|count| count.to_string()).join(","),
            "total_score": row.points,
            "percent_score": row.percent.unwrap_or(0.0),
            "completions": row.standing.maps,
            "percent_complete": score::percent(row.standing.maps, ranking.map_count),
        })
    }))
}

fn replay(database: &Database, map: &MapName, rank: Option<u32>, player: Option<PlayerName>) -> Result<Value> {
    let (row, bytes) = database.read(|tx| {
        let mut board =
            boards::board(tx, &BoardKey::scoring(map.clone()), player, Paging { page: rank, per_page: Some(1) })?;
        let row = if rank.is_some() { board.page.rows.pop() } else { board.own };
        let row = row.ok_or_else(|| Error::NotFound(format!("{map} has no such time")))?;
        Ok((row.clone(), replays::load(tx, row.run)?.1))
    })?;
    let mut answer = time_fields(&row);
    answer["mapname"] = json!(row.map);
    answer["replay_data"] = json!(Base64(replays::public(&bytes)?.to_refresh()));
    Ok(answer)
}

/// Refresh ranks by the wall clock and knows no fingerprint, so its times are taken as imported ones.
fn add_time(database: &Database, server: &Client, time: NewTime) -> Result<()> {
    let run = Run::imported(time.username, time.mapname, time.time_ms, Timestamp::from_ms(i64::from(time.date) * 1000));
    let mut submission = Submission::from(run.clone());
    if !time.replay_data.0.is_empty() {
        let replay = Replay::from_refresh(run, &time.replay_data.0);
        submission.replay = Some(Base64(replay.map_err(|error| Error::Invalid(error.to_string()))?.encode()));
    }
    let checked = submit::check(submission)?;
    let receipt = database.write(|tx| submit::store(tx, server, &checked))?;
    match receipt.status {
        RunStatus::Refused => Err(Error::Invalid(receipt.reason.unwrap_or_default())),
        _ => Ok(()),
    }
}

impl List {
    fn paging(self) -> Paging {
        Paging { page: self.page, per_page: self.count_per_page }
    }

    fn answer<T>(self, page: &Page<T>, fields: impl Fn(&T) -> Value) -> Value {
        json!({
            "page": page.page,
            "max_pages": page.pages,
            "count_per_page": self.paging().limit(),
            "user_count": page.total,
            "last_updated": Timestamp::now().ms() / 1000,
            "user_records": page.rows.iter().map(fields).collect::<Vec<_>>(),
        })
    }
}
