use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use jump_global::Options;
use jump_runs::api::*;
use serde_json::{Value, json};

use crate::fixture::*;
use crate::mock::{self, Mock};

fn visitor(name: &str) -> Visitor {
    Visitor { name: name.parse().unwrap(), login: None }
}

#[test]
fn records_reach_every_server_once() {
    on_each_database(|world| {
        world.submit(run("Old", "lane", 5000));
        let start = heartbeat(&world.south, Heartbeat::default());
        assert_eq!(start.events, []);
        world.submit(run("Ann", "lane", 3000));
        world.submit(run("Bob", "lane", 4000));

        let news = heartbeat(&world.south, Heartbeat { cursor: Some(start.cursor), ..Heartbeat::default() });
        let [Event::Record(record)] = &news.events[..] else { panic!("{news:?}") };
        assert_eq!((record.server.as_str(), record.time.ms(), record.previous.unwrap().ms()), ("north", 3000, 5000));
        assert_eq!(heartbeat(&world.south, Heartbeat { cursor: Some(news.cursor), ..Heartbeat::default() }).events, []);
    });
}

#[test]
fn servers_list_their_players_except_the_hidden() {
    on_each_database(|world| {
        let login = world.register("Shy");
        world.north.post::<Account>(&format!("/logins/{login}/account"), &json!({ "hidden": true })).unwrap();
        let players = vec![visitor("Ann"), visitor("shy"), Visitor { login: Some(login), ..visitor("Alias") }];
        heartbeat(
            &world.north,
            Heartbeat { title: "North\nJump".into(), map: "lane".parse().ok(), players, ..Heartbeat::default() },
        );
        let Servers { servers } = world.public.get("/servers").unwrap();
        assert_eq!(
            json!(servers),
            json!([{ "name": "north", "title": "North.Jump", "address": "", "map": "lane", "players": ["Ann"] }])
        );
    });
}

#[test]
fn chat_is_filtered_limited_and_not_open_to_impostors() {
    on_each_database(|world| {
        let say = |name, text: &str| {
            world.north.post::<Value>("/chat", &ChatMessage { from: visitor(name), text: text.into() })
        };
        world.moderate(json!({ "action": "filter", "word": "Darn" }));
        say("Ann", "well D\u{c1}RN it\nBob: hi").unwrap();
        let [Event::Chat { text, .. }] = &world.events()[..] else { panic!("no chat") };
        assert_eq!(text, "well **** it.Bob: hi");

        assert_eq!(refusal((0..20).map(|_| say("Ann", "again")).find(Result::is_err).unwrap()).0, 429);
        world.register("Bob");
        assert!(refusal(say("bob ", "it is me")).1.contains("log in"));
    });
}

#[test]
fn discord_hears_of_records_without_mentions() {
    let (discord, (accepted, bodies), calls) = (Mock::start(), mpsc::channel(), AtomicU32::new(0));
    discord.behave(move |request| {
        if calls.fetch_add(1, Ordering::Relaxed).is_multiple_of(2) {
            return Some(mock::answer("429 Slow down\r\nRetry-After: 0", ""));
        }
        accepted.send(serde_json::from_slice::<Value>(&request.body).unwrap()).unwrap();
        Some(mock::answer("200 OK", ""))
    });
    let public_url = Some("https://jump.example.org/".into());
    with_options(Options { discord_webhook: Some(discord.url), public_url, ..Options::default() }, |world| {
        let id = world.submit(run("@everyone *", "lane", 3000)).id;
        world.submit(run("Bob", "lane", 4000));
        let content = format!(
            "**\\@everyone \\*** set the world record on **lane**: 3.000 s, on north\n<https://jump.example.org/runs/{id}>"
        );
        let body = bodies.recv_timeout(Duration::from_secs(30)).unwrap();
        let embeds = json!([{ "image": { "url": format!("https://jump.example.org/runs/{id}/picture.jpg") } }]);
        assert_eq!(body, json!({ "content": content, "embeds": embeds, "allowed_mentions": { "parse": [] } }));
    });
}
