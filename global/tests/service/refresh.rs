use jump_global::clients::Role;
use jump_runs::api::Base64;
use serde_json::{Value, json};

use crate::fixture::*;

/// Posts as Refresh does; the answer is the status and the body.
fn refresh(world: &World) -> impl Fn(&str, Value) -> (u16, Value) {
    let token = token(&world.service, "old", Role::Server);
    move |command, arguments| {
        let token = if command == "badtoken" { "wrong" } else { &token.0 };
        let command = command.replace("badtoken", "playertimes");
        let body = json!({ "login_token": token, "command": command, "command_args": arguments });
        let mut answer = jump_client::agent().post(world.public.url()).send(body.to_string()).unwrap();
        (answer.status().as_u16(), serde_json::from_slice(&answer.body_mut().read_to_vec().unwrap()).unwrap())
    }
}

#[test]
fn the_lists_have_refreshs_fields() {
    on_each_database(|world| {
        let ask = refresh(world);
        world.submit(imported("Old", "lane", 3500));
        world.submit(run("Ann", "lane", 3000));

        let (status, mut answer) = ask("maptimes", json!({ "mapname": "lane", "page": 2, "count_per_page": 1 }));
        assert!(answer["last_updated"].take().is_i64());
        let old = json!({
            "rank": 2, "username": "Old", "server_name_short": "north", "date": 1_100_000_000, "time_ms": 3500,
            "pmove_time_ms": -1,
        });
        let page = json!({
            "page": 2, "max_pages": 2, "count_per_page": 1, "user_count": 2, "last_updated": null, "mapname": "lane",
            "user_records": [old],
        });
        assert_eq!((status, answer), (200, page));

        let first = json!({ "mapname": "nowhere", "page": 1, "count_per_page": 20 });
        assert_eq!(ask("maptimes", first.clone()).1["mapname"], "");
        let ann = &ask("playertimes", first.clone()).1["user_records"][0];
        assert_eq!(
            (&ann["highscore_counts"], &ann["total_score"]),
            (&json!("1,0,0,0,0,0,0,0,0,0,0,0,0,0,0"), &json!(25))
        );
        assert_eq!(ask("playermaps", first.clone()).1["user_records"][0]["percent_complete"], 100.0);
        assert_eq!(ask("playerscores", first.clone()).1["user_count"], 0);
        assert_eq!((ask("badtoken", first.clone()).0, ask("nonsense", first).0), (400, 400));
    });
}

#[test]
fn times_replays_and_users_can_be_added() {
    on_each_database(|world| {
        let ask = refresh(world);
        let frames = Base64(replay(&run("Ann", "lane", 3000)).to_refresh());
        let time = json!({
            "mapname": "lane", "username": "Ann", "date": 1_600_000_000, "time_ms": 3000, "pmove_time_ms": 2990,
            "replay_data": frames,
        });
        assert_eq!((ask("addmap", json!({ "mapname": "lane" })).0, ask("addtime", time).0), (200, 200));
        assert_eq!(world.times("lane"), "Ann 3.000");
        for which in [json!({ "mapname": "lane", "rank": 1 }), json!({ "mapname": "lane", "username": "ann" })] {
            let returned: Base64 = serde_json::from_value(ask("replay", which).1["replay_data"].take()).unwrap();
            assert_eq!(returned.0.len(), frames.0.len());
        }

        let log_in = |password| ask("userlogin", json!({ "username": "Bob", "password": password })).0;
        assert_eq!([log_in(PASSWORD), log_in("not the one")], [200, 400]);
        ask("changepassword", json!({ "username": "Bob", "password_old": PASSWORD, "password_new": "battery staple" }));
        assert_eq!(log_in("battery staple"), 200);
    });
}
