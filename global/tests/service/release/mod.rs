//! The service's databases, routes, flags and conversations of each release, from `releases/`.

pub mod exchange;

use std::collections::BTreeSet;
use std::fs;

use exchange::Exchange;
use jump_global::db::is_postgres_url;
use jump_global::{Options, Service};
use jump_runs::api::*;
use jump_runs::replay::Replay;
use jump_testbed::release::{self, Release, first_difference};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::fixture::{PASSWORD, at_each_location, client, credentials, serve};
use crate::schema::fits;

const TABLES_OF_SQLITE: &str = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
const TABLES_OF_POSTGRES: &str = "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()";

#[test]
fn released_flags_are_still_offered() {
    release::assert_flags_still_offered(env!("CARGO_BIN_EXE_jump-global"));
}

#[test]
fn a_released_database_keeps_every_row_and_gives_the_same_answers() {
    for release in Release::all() {
        at_each_location(|location| {
            let kind = restore(&release, location);
            let mut before = rows(location);
            // It is made from the name, and has since taken a space for `_`.
            before
                .iter_mut()
                .flat_map(|(_, rows)| rows)
                .for_each(|row| _ = row.as_object_mut().unwrap().remove("likeness"));
            let service = start(location);
            let after = rows(location);
            assert!(before.len() >= 16);
            for (table, rows) in &before {
                assert!(!rows.is_empty(), "the released {table} is empty");
                let kept = &after.iter().find(|(name, _)| name == table).unwrap().1;
                let is_kept = |row: &&Value| kept.iter().any(|other| first_difference(row, other).is_none());
                assert_eq!(rows.iter().find(|row| !is_kept(row)), None, "{table} has lost a row");
            }

            let reads = Exchange::read_all(&release.text(&format!("service/reads-of-{kind}.jsonl")));
            for (old, new) in reads.iter().zip(exchange::repeat(&reads, service.address())) {
                assert_eq!((new.status, first_difference(&old.answer, &new.answer)), (200, None), "{}", old.path());
            }
            let east = client(&service, Some(exchange::token_of("east")));
            let login: Login = east.post("/logins", &credentials("Ann", PASSWORD)).unwrap();
            assert!(!login.account.settings.is_empty());
            let receipt = crate::fixture::submit(&east, crate::fixture::run("Newcomer", "moon", 1000));
            assert_eq!(receipt.status, RunStatus::Ranked);
        });
    }
}

#[test]
fn released_routes_still_answer() {
    for release in Release::all() {
        let folder = tempfile::tempdir().unwrap();
        let location = folder.path().join("global.sqlite3").to_str().unwrap().to_owned();
        restore(&release, &location);
        let service = start(&location);
        let public = client(&service, None);
        let rows = public.get::<Board>("/maps/lane/board").unwrap().page.rows;
        let run = rows.iter().find(|row| row.player.as_bytes() == b"Ann").unwrap().run.to_string();
        let hash =
            public.get::<Overrides>("/overrides").unwrap().files.iter().find_map(|file| file.hash).unwrap().to_string();
        let ann: i64 = service.database().read(|tx| tx.value("SELECT id FROM players WHERE key = 'ann'", &[])).unwrap();
        let values =
            [("{id}", &*run), ("{hash}", &hash), ("{map}", "lane"), ("{by}", "points"), ("{uid}", &ann.to_string())];

        let routes = release.list("routes");
        assert!(!routes.is_empty());
        for route in routes {
            let filled = values.iter().fold(route.clone(), |route, (name, value)| route.replace(name, value));
            let (method, path) = filled.split_once(' ').unwrap();
            let status = Exchange::ask(service.address(), method, &format!("{path}?name=Ann&q=a")).status;
            let is_open = method == "GET" && !path.ends_with("/moderation");
            assert!(if is_open { status == 200 } else { ![404, 405].contains(&status) }, "{route} answers {status}");
        }
    }
}

/// A game server of the release, with the present service.
#[test]
fn released_requests_are_taken_and_get_answers_that_the_release_can_read() {
    for release in Release::all() {
        let document: Value = serde_json::from_str(&release.text("service/openapi.json")).unwrap();
        let session = Exchange::read_all(&release.text("service/session.jsonl"));
        at_each_location(|location| {
            let service = start(location);
            exchange::prepare(service.database());
            for (old, new) in session.iter().zip(exchange::repeat(&session, service.address())) {
                assert_eq!(new.status, old.status, "{}: {}", old.head[0], new.answer);
                let method = old.method().to_lowercase();
                let answers = &document["paths"][template(&document, old.path())][method]["responses"];
                let schema = &answers["200"]["content"]["application/json"]["schema"];
                if old.status != 200 {
                    assert_eq!(new.answer["error"], old.answer["error"], "{}", old.head[0]);
                } else if !schema.is_null() {
                    assert!(fits(&document, schema, &new.answer), "{}: {}", old.head[0], new.answer);
                }
                let refusals = |exchange: &Exchange| exchange.answer.to_string().matches("\"refused\"").count();
                assert_eq!(refusals(&new), refusals(old), "{}", new.answer);
            }
        });
    }
}

/// The present game server, with the service of the release.
#[test]
fn released_answers_are_read_and_the_requests_are_written_as_they_were() {
    fn again<T: Serialize + DeserializeOwned>(json: &Value) -> Value {
        json!(T::deserialize(json).unwrap_or_else(|error| panic!("{error}: {json}")))
    }
    type Again = fn(&Value) -> Value;
    let (nothing, unread): (Again, Again) = (again::<()>, Value::clone);
    let replay: Again = |file| {
        json!(Base64(Replay::decode(&serde_json::from_value::<Base64>(file.clone()).unwrap().0).unwrap().encode()))
    };

    for release in Release::all() {
        let document: Value = serde_json::from_str(&release.text("service/openapi.json")).unwrap();
        let files = ["session", "reads-of-sqlite"].map(|name| release.text(&format!("service/{name}.jsonl")));
        let mut unseen: BTreeSet<String> = release
            .list("routes")
            .iter()
            .filter(|route| route.contains(PREFIX))
            .map(|route| route.replace(PREFIX, ""))
            .collect();
        unseen.remove("GET /openapi.json");
        for exchange in Exchange::read_all(&files.concat()) {
            let route = format!("{} {}", exchange.method(), template(&document, exchange.path()));
            let (request, answer): (Again, Again) = match route.as_str() {
                "GET /maps" => (nothing, again::<Page<MapSummary>>),
                "GET /maps/{map}" => (nothing, again::<MapDetail>),
                "GET /maps/{map}/board" => (nothing, again::<Board>),
                "GET /rankings/{by}" => (nothing, again::<Ranking>),
                "GET /player" => (nothing, again::<Profile>),
                "GET /records" => (nothing, again::<Page<BoardRow>>),
                "GET /runs/{id}" => (nothing, again::<RunDetail>),
                "GET /runs/{id}/replay" => (nothing, replay),
                "GET /runs/{id}/path" | "GET /overrides/{hash}" => (nothing, unread),
                "GET /servers" => (nothing, again::<Servers>),
                "GET /overrides" => (nothing, again::<Overrides>),
                "GET /readings" => (nothing, again::<Readings>),
                "POST /scenes/lease" => (nothing, again::<Lease>),
                "POST /scenes/{id}" => (again::<SceneUpload>, again::<Done>),
                "GET /moderation" => (nothing, again::<ModerationQueue>),
                "POST /runs" => (again::<Submissions>, again::<Receipts>),
                "POST /runs/{id}/replay" => (again::<ReplayUpload>, again::<Done>),
                "POST /runs/{id}/remove" | "POST /runs/{id}/restore" | "POST /logins/{id}/end" => {
                    (nothing, again::<Done>)
                }
                "POST /heartbeat" => (again::<Heartbeat>, again::<News>),
                "POST /chat" => (again::<ChatMessage>, again::<Done>),
                "POST /accounts" => (again::<Credentials>, again::<Registration>),
                "POST /logins" => (again::<Credentials>, again::<Login>),
                "POST /logins/{id}/resume" => (nothing, again::<Resumed>),
                "POST /logins/{id}/account" => (again::<AccountChange>, again::<Account>),
                "POST /logins/{id}/password" => (again::<PasswordChange>, again::<Done>),
                "POST /logins/{id}/delete-account" => (again::<AccountDeletion>, again::<Done>),
                "POST /verifications/lease" => (nothing, again::<Lease>),
                "POST /verifications/{id}" => (again::<VerificationReport>, again::<Done>),
                "POST /moderation" => (again::<jump_global::moderation::Action>, unread),
                _ => panic!("this test needs the types of {route}"),
            };
            let body = serde_json::from_str(&exchange.body).unwrap_or(Value::Null);
            let answer = if exchange.status == 200 { answer } else { again::<Problem> };
            assert_eq!(first_difference(&body, &request(&body)), None, "{route}");
            assert_eq!(first_difference(&exchange.answer, &answer(&exchange.answer)), None, "{route}");
            unseen.remove(&route);
        }
        assert_eq!(unseen, BTreeSet::new(), "the recording lacks these");
    }
}

pub fn start(location: &str) -> Service {
    serve(location, Options { public_rate: 0, token_rate: 0, ..Options::default() })
}

/// Puts the release's database at a location, and returns its kind.
pub fn restore(release: &Release, location: &str) -> &'static str {
    if is_postgres_url(location) {
        let mut server = postgres::Client::connect(location, postgres::NoTls).unwrap();
        server.batch_execute(&release.text("service/postgres.sql")).unwrap();
        "postgres"
    } else {
        fs::copy(release.path("service/global.sqlite3"), location).unwrap();
        "sqlite"
    }
}

/// Each table's rows as objects, read without the service, which would migrate them first.
fn rows(location: &str) -> Vec<(String, Vec<Value>)> {
    if is_postgres_url(location) {
        let mut server = postgres::Client::connect(location, postgres::NoTls).unwrap();
        let mut texts =
            |sql: &str| server.query(sql, &[]).unwrap().iter().map(|row| row.get(0)).collect::<Vec<String>>();
        let read = |table: String| {
            let rows = texts(&format!("SELECT row_to_json(t)::text FROM {table} t"));
            (table, rows.iter().map(|row| serde_json::from_str(row).unwrap()).collect())
        };
        let mut lister = postgres::Client::connect(location, postgres::NoTls).unwrap();
        return lister.query(TABLES_OF_POSTGRES, &[]).unwrap().iter().map(|row| row.get(0)).map(read).collect();
    }
    let db = rusqlite::Connection::open(location).unwrap();
    let read = |table: String| {
        let mut select = db.prepare(&format!("SELECT * FROM {table}")).unwrap();
        let names: Vec<String> = select.column_names().map(str::to_owned).collect();
        let cell =
            |row: &rusqlite::Row, name: &String| (name.clone(), format!("{:?}", row.get_ref(name.as_str()).unwrap()));
        let rows = select.query_map([], |row| Ok(names.iter().map(|name| cell(row, name)).collect::<Value>()));
        (table, rows.unwrap().map(Result::unwrap).collect())
    };
    db.prepare(TABLES_OF_SQLITE)
        .unwrap()
        .query_map([], |row| row.get(0))
        .unwrap()
        .map(Result::unwrap)
        .map(read)
        .collect()
}

/// The document's path that a request's is an instance of. One without a parameter goes first.
fn template<'a>(document: &'a Value, path: &str) -> &'a str {
    let steps: Vec<&str> = path.strip_prefix(PREFIX).unwrap().split('?').next().unwrap().split('/').collect();
    let matches = |template: &&String| {
        let wanted: Vec<&str> = template.split('/').collect();
        wanted.len() == steps.len()
            && wanted.iter().zip(&steps).all(|(wanted, step)| wanted == step || wanted.starts_with('{'))
    };
    document["paths"].as_object().unwrap().keys().filter(matches).min_by_key(|template| template.contains('{')).unwrap()
}
