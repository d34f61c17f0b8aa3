//! A good request for every route. One that changes something is followed by those that show the change.

use jump_runs::api::{Base64, PREFIX, Submission};
use jump_runs::{Digest, Run, RunTime, Timestamp};
use serde_json::{Value, json};

use super::world::{self, OVERRIDE, PASSWORD, id};
use super::{MARKUP, NEXT_REQUEST, THEN_REPLAY, WORLD};
use crate::replay;

pub fn seeds() -> Vec<Vec<u8>> {
    let sections = replay::divided(&world::replay(3, MARKUP));
    let scripts = [reading(), servers(), accounts(), review(), website(), refresh()].concat();
    for (method, route) in jump_global::http::routes() {
        let start = format!("{method} {PREFIX}{}", route.split('{').next().unwrap());
        let end = route.rsplit('}').next().unwrap();
        let is_seeded = |request: &String| request.starts_with(&start) && request.contains(end);
        assert!(scripts.iter().flatten().any(is_seeded), "{method} {route} has no seed");
    }
    // A seed that the service has come to refuse would leave its handler out of the search, unnoticed.
    let refused: Vec<_> = scripts.iter().flat_map(|script| refusals(script, &sections)).collect();
    assert!(refused.is_empty(), "{refused:#?}");
    let seed = |script: &Vec<String>| match script.join(NEXT_REQUEST) {
        text if text.contains("$REPLAY") => [text.as_bytes(), THEN_REPLAY.as_bytes(), &sections].concat(),
        text => text.into(),
    };
    scripts.iter().map(seed).collect()
}

fn refusals(script: &[String], sections: &[u8]) -> Vec<String> {
    let mut world = WORLD.lock().unwrap();
    let refusal = |text: &String| {
        let status = world.answer(super::request(text.as_bytes(), sections).expect(text)).status();
        (status.as_u16() >= 400).then(|| format!("{status} for {text}"))
    };
    let refusals = script.iter().filter_map(refusal).collect();
    world.reset();
    refusals
}

fn reading() -> Vec<Vec<String>> {
    let (run, other) = (id(1), id(2));
    let version = &world::replay(1, "Ann").header.run.fingerprint.unwrap().id().to_string()[..8];
    let board = format!("version={version}&clock=command&player=Bob&page=1&per_page=2");
    let api = [
        "/openapi.json",
        "/maps?search=a&unfinished_by=Ann&page=1",
        "/maps/lane",
        &format!("/maps/lane/board?{board}"),
        "/rankings/points?page=2&per_page=1",
        "/player?name=Ann&page=1",
        "/records?per_page=5",
        &format!("/runs/{run}/replay"),
        &format!("/runs/{run}/path?against={other}"),
        "/overrides",
        "/readings",
        &format!("/overrides/{}", Digest::of(OVERRIDE)),
    ];
    let pages = [
        "/",
        "/search?q=%3Cx-",
        "/search?q=a",
        "/rankings?by=maps&page=1",
        "/maps?page=1",
        &format!("/maps/lane?{board}"),
        "/player?name=Bob&left=1&page=1",
        &format!("/runs/{run}?against={other}"),
        "/account?name=%3Cx-",
        "/static/style.css",
        "/health\nx-forwarded-for: 192.0.2.7, 2001:db8::1",
        "/metrics",
        "/27910/users.t",
        "/27910/lane.t",
        "/jumpdemo/lane_2.dj3",
    ];
    api.map(get).into_iter().chain(pages.map(page)).map(|request| vec![request]).collect()
}

fn servers() -> Vec<Vec<String>> {
    let send = |path: &str, body| post("server", path, body);
    let submit = |submission: Value| send("/runs", json!({ "submissions": [submission] }));
    let of_run = |number, rest: &str| format!("/runs/{}{rest}", id(number));
    let run = world::replay(3, MARKUP).header.run;
    let held = world::replay(4, "Ann").header.run;
    let old = Run::imported(run.player, run.map.clone(), RunTime::from_ms(50), Timestamp::from_ms(1_100_000_000_000));
    let login = Digest::of(b"game");
    let players = json!([{ "name": "Ann", "login": login }, { "name": MARKUP }]);
    let chat = json!({ "name": "Ann", "login": login, "text": MARKUP });
    let beat = json!({ "title": MARKUP, "address": MARKUP, "map": "lane", "players": players, "cursor": 0 });
    let with_replay = submit(json!({ "run": run, "replay": "$REPLAY" }));
    vec![
        vec![submit(json!(Submission::from(run.clone()))), page(&of_run(3, "")), page("/maps/lane"), page("/")],
        vec![submit(json!({ "run": old, "completions": 2 })), page("/maps/lane"), page("/27910/lane.t")],
        vec![
            send(&format!("/logins/{login}/end"), json!({})),
            submit(json!({ "run": held })),
            page("/account"),
            form("/account", "action=credit-held"),
        ],
        vec![with_replay.clone(), page(&of_run(3, "/path.svg")), page(&of_run(3, "/demo.dm2"))],
        vec![with_replay, get(&of_run(3, &format!("/path?against={}", id(1))))],
        vec![
            submit(json!({ "run": run, "replay_on_request": true })),
            send(&of_run(3, "/replay"), json!({ "replay": "$REPLAY" })),
        ],
        vec![send(&of_run(1, "/remove"), json!({})), send(&of_run(1, "/restore"), json!({}))],
        vec![send("/heartbeat", beat), get("/servers"), page("/")],
        vec![send("/chat", chat), send("/heartbeat", json!({ "cursor": 0 }))],
    ]
}

fn accounts() -> Vec<Vec<String>> {
    let as_ann = |action, body| post("server", &format!("/logins/{}/{action}", Digest::of(b"game")), body);
    let change = json!({ "hidden": true, "settings": { "hud": MARKUP } });
    vec![
        vec![post("server", "/accounts", json!({ "name": MARKUP, "password": PASSWORD }))],
        vec![post("server", "/logins", json!({ "name": "Ann", "password": PASSWORD }))],
        vec![as_ann("account", change), as_ann("resume", json!({})), as_ann("end", json!({}))],
        vec![as_ann("password", json!({ "old": PASSWORD, "new": PASSWORD }))],
        vec![as_ann("delete-account", json!({ "password": PASSWORD }))],
    ]
}

fn review() -> Vec<Vec<String>> {
    let run = id(1);
    let verdict = json!({ "verdict": "mismatch", "command": 7, "distance": 1.5, "reason": MARKUP });
    let report = json!({ "verdict": verdict, "flags": [{ "kind": MARKUP, "detail": MARKUP }] });
    let scene = jump_runs::api::Base64(jump_runs::scene::Scene::default().encode());
    let moderate = |action| vec![post("moderator", "/moderation", action), page("/moderation"), page("/rankings")];
    vec![
        vec![post("verifier", "/verifications/lease", json!({}))],
        vec![
            post("verifier", "/scenes/lease", json!({})),
            post("verifier", &format!("/scenes/{run}"), json!({ "scene": scene })),
            page(&format!("/runs/{run}/demo.dm2")),
        ],
        vec![
            post("verifier", &format!("/verifications/{run}"), report),
            get(&format!("/runs/{run}")),
            page(&format!("/runs/{run}")),
            get("/moderation\nauthorization: Bearer moderator"),
        ],
        moderate(json!({ "action": "ban", "name": "Bob", "reason": MARKUP })),
        moderate(json!({ "action": "merge", "from": "Bob", "into": MARKUP })),
        moderate(json!({ "action": "approve", "names": ["Old"], "all": false })),
    ]
}

fn website() -> Vec<Vec<String>> {
    let version = &world::replay(1, "Ann").header.run.fingerprint.unwrap().id().to_string()[..8];
    let own = ["code", "hide", "show", "disown-held", "end-other-logins", "log-out", "delete"];
    let own = own.map(|action| form("/account", &format!("action={action}&password={PASSWORD}")));
    let on_run = ["remove", "restore", "dismiss", "reverify"].map(|action| format!("{action}&run={}", id(2)));
    let on_name = ["unban", "promote", "demote", "release"].map(|action| format!("{action}&name=Old"));
    let other = ["approve&claim=Old", "filter&word=%3Cx-", "unfilter&word=a"].map(str::to_owned);
    let actions = [&on_run[..], &on_name, &other, &[format!("canonical&map=lane&version={version}")]].concat();
    let moderation = actions.iter().map(|action| form("/moderation", &format!("action={action}")));
    let entry = [
        form("/login", &format!("name=Ann&password={PASSWORD}")),
        form("/register", &format!("name=%3Cx-&password={PASSWORD}")),
        form("/account", &format!("action=password&old={PASSWORD}&new={PASSWORD}")),
    ];
    own.into_iter().chain(moderation).chain(entry).map(|request| vec![request]).collect()
}

fn refresh() -> Vec<Vec<String>> {
    let ask = |command, arguments: &Value| {
        format!("POST /\n\n{}", json!({ "login_token": "server", "command": command, "command_args": arguments }))
    };
    let list = json!({ "mapname": "lane", "page": 1, "count_per_page": 20 });
    let frames = Base64(world::replay(1, "Ann").to_refresh());
    let time =
        json!({ "mapname": "lane", "username": "Cy", "date": 1_600_000_000, "time_ms": 90, "replay_data": frames });
    vec![
        ["playertimes", "playerscores", "playermaps"].map(|command| ask(command, &list)).into(),
        vec![ask("addtime", &time), ask("maptimes", &list), ask("replay", &json!({ "mapname": "lane", "rank": 1 }))],
        vec![ask("replay", &json!({ "mapname": "lane", "username": "Bob" }))],
        vec![ask("addmap", &json!({ "mapname": "new" })), page("/maps")],
        vec![ask("userlogin", &json!({ "username": "Ann", "password": PASSWORD }))],
        vec![ask("adduserprivate", &json!({ "username": "Cy", "password": PASSWORD }))],
        vec![ask("changepassword", &json!({ "username": "Ann", "password_old": PASSWORD, "password_new": PASSWORD }))],
    ]
}

fn get(path: &str) -> String {
    format!("GET {PREFIX}{path}")
}

fn post(token: &str, path: &str, body: Value) -> String {
    format!("POST {PREFIX}{path}\nauthorization: Bearer {token}\n\n{body}").replace("\"$REPLAY\"", "$REPLAY")
}

fn page(path: &str) -> String {
    format!("GET {path}\ncookie: jump_login=site")
}

fn form(path: &str, fields: &str) -> String {
    let headers = "cookie: jump_login=site\ncontent-type: application/x-www-form-urlencoded";
    format!("POST {path}\n{headers}\n\n{fields}&proof={}", Digest::of(b"form site"))
}
