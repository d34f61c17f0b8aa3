use jump_global::clients::Role;
use jump_runs::api::*;
use jump_testbed::release::Release;
use serde_json::{Value, json};

use crate::fixture::*;
use crate::schema::{facts, fits, places};

const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.json");

fn served() -> Value {
    let folder = tempfile::tempdir().unwrap();
    let service = serve(folder.path().join("global.sqlite3").to_str().unwrap(), Default::default());
    client(&service, None).get("/openapi.json").unwrap()
}

#[test]
fn the_checked_in_document_is_the_one_that_is_served() {
    let text = serde_json::to_string_pretty(&served()).unwrap() + "\n";
    if std::env::var_os("JUMP_WRITE_DOCS").is_some() {
        std::fs::write(SNAPSHOT, &text).unwrap();
    }
    let stored = std::fs::read_to_string(SNAPSHOT).unwrap().replace("\r\n", "\n");
    assert!(stored == text, "global/openapi.json is out of date: run this test with JUMP_WRITE_DOCS=1");
}

#[test]
fn released_routes_fields_and_words_are_still_described() {
    let present = facts(&served());
    for release in Release::all() {
        let released = facts(&serde_json::from_str(&release.text("service/openapi.json")).unwrap());
        assert!(released.len() > 1000, "{}", released.len());
        let gone: Vec<_> = released.difference(&present).collect();
        assert!(gone.is_empty(), "{gone:#?}");
    }
}

#[test]
fn real_requests_and_answers_fit_the_document() {
    on_each_database(|world| {
        let document: Value = world.public.get("/openapi.json").unwrap();
        let described = facts(&document);
        let (ann, verifier) = (run("Ann", "lane", 3000), world.admit("one", Role::Verifier));
        let (id, login) = (ann.id.to_string(), world.register("Bob").to_string());
        let check = |client: &jump_client::Client, route: &str, body: Option<Value>| {
            let template = route.split('?').next().unwrap();
            let method = if body.is_some() { "post" } else { "get" };
            let operation = &document["paths"][template][method];
            let path = route.replace("{id}", if route.starts_with("/logins") { &login } else { &id });
            let path = path.replace("{map}", "lane").replace("{by}", "points");
            let answer: Value =
                body.as_ref().map_or_else(|| client.get(&path), |body| client.post(&path, body)).unwrap();
            let parts =
                [("body", &operation["requestBody"], body), ("answer", &operation["responses"]["200"], Some(answer))];
            for (name, part, value) in parts {
                let Some(value) = value.filter(|value| !value.is_null()) else { continue };
                assert!(fits(&document, &part["content"]["application/json"]["schema"], &value), "{route}: {value}");
                let places = places(&value, &format!("{method} {template} {name}"));
                assert_eq!(places.iter().find(|place| !described.contains(*place)), None);
            }
        };
        let bob = Visitor { name: "Bob".parse().unwrap(), login: login.parse().ok() };
        let beat = Heartbeat { map: "lane".parse().ok(), players: vec![bob], cursor: Some(0), ..Heartbeat::default() };
        let submissions = vec![with_replay(&ann), imported("Old", "lane", 4000).into()];
        for (route, body) in [
            ("/runs", json!(Submissions { submissions })),
            ("/chat", json!(ChatMessage { from: bob, text: "hi".into() })),
            ("/heartbeat", json!(beat)),
            ("/accounts", credentials("Old", PASSWORD)),
            ("/logins", credentials("Bob", PASSWORD)),
            ("/logins/{id}/resume", Value::Null),
            ("/logins/{id}/account", json!({ "settings": { "hud": "lean" } })),
        ] {
            check(&world.north, route, Some(body));
        }
        let verdict = jump_runs::Verdict::Mismatch { command: 1, distance: 0.5, reason: "off".into() };
        check(&verifier, "/verifications/lease", Some(Value::Null));
        check(&verifier, "/verifications/{id}", Some(json!(VerificationReport { verdict, flags: Vec::new() })));
        check(&verifier, "/scenes/lease", Some(Value::Null));
        let scene = Base64(jump_runs::scene::Scene::default().encode());
        check(&verifier, "/scenes/{id}", Some(json!(SceneUpload { scene })));
        check(&world.moderator, "/moderation", None);
        check(&world.moderator, "/moderation", Some(json!({ "action": "filter", "word": "darn" })));
        for route in
            ["/maps", "/maps/{map}", "/maps/{map}/board?player=Ann", "/rankings/{by}", "/player?name=Ann", "/records"]
        {
            check(&world.public, route, None);
        }
        for route in ["/runs/{id}", "/runs/{id}/path?against={id}", "/servers", "/overrides", "/readings"] {
            check(&world.public, route, None);
        }
    });
}
