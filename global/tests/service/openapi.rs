use std::collections::BTreeSet;

use jump_global::clients::Role;
use jump_global::http::ROUTES;
use jump_runs::api::*;
use serde_json::{Value, json};

use crate::fixture::*;

/// Whether a value has a schema's shape. Only if it is `newer` may it have fields that the schema leaves out.
pub fn fits(document: &Value, schema: &Value, value: &Value, newer: bool) -> bool {
    let fits = |schema, value| fits(document, schema, value, newer);
    if let Some(target) = schema["$ref"].as_str() {
        return fits(document.pointer(&target[1..]).unwrap(), value);
    }
    if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().any(|choice| fits(choice, value));
    }
    match (schema["type"].as_str(), value) {
        (None, _) => schema["enum"].as_array().is_some_and(|words| words.contains(value)),
        (Some("object"), Value::Object(fields)) => {
            let mut required = schema["required"].as_array().into_iter().flatten();
            let of = |name: &String| schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
            required.all(|name| fields.contains_key(name.as_str().unwrap()))
                && fields.iter().all(|(name, field)| newer && of(name).is_null() || fits(of(name), field))
        }
        (Some("array"), Value::Array(items)) => items.iter().all(|item| fits(&schema["items"], item)),
        (Some("integer"), Value::Number(number)) => !number.is_f64(),
        (Some("number"), Value::Number(_)) | (Some("string"), Value::String(_)) => true,
        (Some("boolean"), Value::Bool(_)) | (Some("null"), Value::Null) => true,
        _ => false,
    }
}

#[test]
fn the_document_lists_exactly_the_routes() {
    let document: Value = serde_json::from_str(include_str!("../../openapi.json")).unwrap();
    let paths = document["paths"].as_object().unwrap().iter();
    let listed = paths
        .flat_map(|(path, methods)| methods.as_object().unwrap().keys().map(|method| (method.as_str(), path.as_str())));
    assert_eq!(listed.collect::<BTreeSet<_>>(), ROUTES.iter().copied().collect());
}

#[test]
fn real_requests_and_answers_fit_the_document() {
    on_each_database(|world| {
        let document: Value = world.public.get("/openapi.json").unwrap();
        let (ann, verifier) = (run("Ann", "lane", 3000), world.admit("one", Role::Verifier));
        let (id, login) = (ann.id.to_string(), world.register("Bob").to_string());
        let check = |client: &jump_client::Client, route: &str, body: Option<Value>| {
            let template = route.split('?').next().unwrap();
            let operation = &document["paths"][template][if body.is_some() { "post" } else { "get" }];
            let path = route.replace("{id}", if route.starts_with("/logins") { &login } else { &id });
            let path = path.replace("{map}", "lane").replace("{by}", "points");
            let answer: Value =
                body.as_ref().map_or_else(|| client.get(&path), |body| client.post(&path, body)).unwrap();
            for (part, value) in [(&operation["requestBody"], body), (&operation["responses"]["200"], Some(answer))] {
                let schema = &part["content"]["application/json"]["schema"];
                assert!(
                    value.iter().all(|value| value.is_null() || fits(&document, schema, value, false)),
                    "{route}: {value:?}"
                );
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
