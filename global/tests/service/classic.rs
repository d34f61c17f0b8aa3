//! Sharing times with servers that run the classic mod.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::http::{StatusCode, Uri};
use jump_global::Options;
use jump_global::classic::{Peer, Pulled, pull};
use jump_runs::classic::{read_times, read_users, readable};

use crate::fixture::*;

/// A file with these contents gets a 500.
const FAILS: &str = "fails";

/// A web server on loopback with a classic jump folder under `/jump`.
struct Site {
    peer: Peer,
    files: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    _runtime: tokio::runtime::Runtime,
}

impl Site {
    fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let peer = format!("old=http://{}/jump/27910", listener.local_addr().unwrap()).parse().unwrap();
        let files = Arc::<Mutex<HashMap<String, Vec<u8>>>>::default();
        let served = Arc::clone(&files);
        let find = async move |uri: Uri| match served.lock().unwrap().get(uri.path()) {
            Some(file) if file == FAILS.as_bytes() => Err(StatusCode::INTERNAL_SERVER_ERROR),
            file => file.cloned().ok_or(StatusCode::NOT_FOUND),
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(find)).into_future());
        let site = Self { peer, files, _runtime: runtime };
        site.put("27910/users.t", "0 1 25 Ann\n1 1 20 Bob\n");
        site.put("27910/maplist.ini", "[maplist]\ngo#2_12\n###\n");
        site.put("27910/go%232_12.t", "05/11/19 2.984000 0 2\n06/11/19 3.528999 1 5\n07/11/19 4.0 9 1\n");
        site.put("jumpdemo/go%232_12_0.dj3", [0; 28 * 29]);
        site
    }

    fn put(&self, path: &str, contents: impl Into<Vec<u8>>) {
        self.files.lock().unwrap().insert(format!("/jump/{path}"), contents.into());
    }
}

fn download(world: &World, path: &str) -> Result<Vec<u8>, u16> {
    let mut answer = jump_client::agent().get(format!("{}{path}", world.public.url())).call().unwrap();
    if answer.status() == 200 { Ok(answer.body_mut().read_to_vec().unwrap()) } else { Err(answer.status().as_u16()) }
}

#[test]
fn a_classic_server_finds_users_times_and_demos_where_it_looks() {
    on_each_database(|world| {
        let record = run("Big \u{c1}l", "go#2_12", 3000);
        world.submit(run("Bob", "go#2_12", 3529));
        world.submit(with_replay(&record));

        let users = readable(read_users(&download(world, "/27910/users.t").unwrap()));
        let times = readable(read_times(&download(world, "/27920/go%232_12.t").unwrap()));
        let name = |uid| users.iter().find(|user| user.uid == uid).unwrap().name.to_text();
        let board: Vec<_> = times.iter().map(|time| format!("{} {}", name(time.uid), time.time)).collect();
        assert_eq!(board, ["Big_\u{c1}l 3.000", "Bob 3.529"]);

        let demo = |uid| download(world, &format!("/jumpdemo/go%232_12_{uid}.dj3"));
        assert_eq!(demo(times[0].uid), Ok(replay(&record).without_inputs().to_classic()));
        assert_eq!(demo(times[1].uid), Err(404));
        for path in ["/27910/unknown.t", "/27910/..%2fx.t", "/other/users.t", "/jumpdemo/lane.dj3"] {
            assert_eq!(download(world, path), Err(404), "{path}");
        }
    });
}

#[test]
fn pulling_brings_each_time_once_and_follows_the_peer() {
    on_each_database(|world| {
        let site = Site::start();
        let pull = || pull(world.service.database(), &site.peer).unwrap();
        world.submit(run("Cy", "lane", 3000));
        site.put("27910/lane.t", "01/01/20 2.000000 1 1\n");
        assert_eq!(pull(), Pulled { maps: 2, times: 3, replays: 1, skipped: 1, failed: 0, vanished: 0 });
        assert_eq!(pull(), Pulled { maps: 2, times: 0, replays: 0, skipped: 1, failed: 0, vanished: 0 });
        assert_eq!(world.times("lane"), "Bob 2.000, Cy 3.000");

        site.put("27910/go%232_12.t", "08/11/19 2.900000 1 7\n05/11/19 2.984000 0 4\n");
        pull();
        let rows = world.board("go#2_12").page.rows;
        let line =
            |row: &jump_runs::api::BoardRow| format!("{} {} x{} {}", row.player, row.time, row.completions, row.server);
        assert_eq!(rows.iter().map(line).collect::<Vec<_>>(), ["Bob 2.900 x7 old", "Ann 2.984 x4 old"]);
        assert!(rows[1].has_replay);

        // The peer moves over, and imports the same times.
        submit(&world.admit("old", jump_global::clients::Role::Server), imported("Ann", "go#2_12", 2984));
        assert_eq!(world.board("go#2_12").page.rows, rows);
    });
}

#[test]
fn a_file_that_fails_costs_only_itself_and_is_fetched_next_time() {
    on_each_database(|world| {
        let site = Site::start();
        let pull = || pull(world.service.database(), &site.peer).unwrap();
        let broken = ["a", "t", "u", "v", "w", "x", "y", "z"];
        site.put("27910/maplist.ini", format!("[maplist]\ngo#2_12\n{}\n###\n", broken.join("\n")));
        broken.iter().for_each(|map| site.put(&format!("27910/{map}.t"), FAILS));
        site.put("jumpdemo/go%232_12_0.dj3", FAILS);
        assert_eq!(pull(), Pulled { maps: 1, times: 2, replays: 0, skipped: 1, failed: 9, vanished: 0 });
        assert_eq!(world.times("go#2_12"), "Ann 2.984, Bob 3.529");

        site.put("27910/z.t", "01/01/20 2.000000 1 1\n");
        site.put("jumpdemo/go%232_12_0.dj3", [0; 28 * 29]);
        assert_eq!(pull(), Pulled { maps: 2, times: 1, replays: 1, skipped: 1, failed: 7, vanished: 0 });
        assert!(world.board("go#2_12").page.rows[0].has_replay);
    });
}

#[test]
fn the_users_include_those_who_have_yet_to_score_under_names_that_are_safe() {
    on_each_database(|world| {
        (0..15).for_each(|place| _ = world.submit(run(&format!("P{place}"), "lane", 3000 + place)));
        world.submit(run("100%sure", "lane", 9000));
        let users = readable(read_users(&download(world, "/27910/users.t").unwrap()));
        let newcomer = users.last().unwrap();
        assert_eq!((users.len(), newcomer.name.to_text().as_str(), newcomer.points), (16, "100_sure", 0));

        // A peer that read the users before this run knows who set it.
        world.submit(run("100%sure", "lane", 2000));
        assert_eq!(readable(read_times(&download(world, "/27910/lane.t").unwrap()))[0].uid, newcomer.uid);
    });
}

#[test]
fn a_web_page_in_place_of_the_users_is_refused() {
    on_each_database(|world| {
        let site = Site::start();
        site.put("27910/users.t", "<html>This domain is for sale</html>");
        assert!(pull(world.service.database(), &site.peer).unwrap_err().to_string().contains("lists no users"));
    });
    assert!("old=example.org/27910".parse::<Peer>().is_err());
}

#[test]
fn a_service_that_is_told_to_pulls_by_itself() {
    let site = Site::start();
    with_options(Options { pull: vec![site.peer.clone()], public_rate: 0, ..Options::default() }, |world| {
        let started = Instant::now();
        while world.times("go#2_12") != "Ann 2.984, Bob 3.529" {
            assert!(started.elapsed() < Duration::from_secs(60), "nothing was pulled");
            std::thread::sleep(Duration::from_millis(20));
        }
    });
}

#[test]
fn a_peers_ties_keep_their_order_and_a_time_that_it_loses_is_put_to_a_moderator() {
    on_each_database(|world| {
        let site = Site::start();
        let pull_with = |times: &str| {
            site.put("27910/go%232_12.t", times);
            let vanished = pull(world.service.database(), &site.peer).unwrap().vanished;
            let requests = world.service.database().read(jump_global::moderation::requests::waiting).unwrap();
            (vanished, requests.into_iter().map(|request| request.what).collect::<Vec<_>>().join("; "))
        };
        let (both, without_ann) = ("06/11/19 10.000000 0 1\n01/01/-30 10.000000 1 1\n", "01/01/-30 10.000000 1 1\n");
        assert_eq!(pull_with(both), (0, String::new()));
        assert_eq!(world.times("go#2_12"), "Ann 10.000, Bob 10.000");

        let asked = "the removal of 10.000 by Ann on go#2_12".to_owned();
        assert_eq!(pull_with("06/11/19 10.0"), (0, String::new()), "a file that is being written");
        assert_eq!((pull_with(without_ann), pull_with(without_ann)), ((1, asked.clone()), (0, asked)));
        assert_eq!(pull_with(both), (0, String::new()));
        assert_eq!(pull_with(&format!("07/11/19 9.000000 0 2\n{without_ann}")), (0, String::new()), "beaten");
        assert_eq!(world.times("go#2_12"), "Ann 9.000, Bob 10.000");

        let bobs = world.board("go#2_12").page.rows[1].run;
        assert_eq!(pull_with("07/11/19 9.000000 0 2\n").0, 1);
        let request = world.service.database().read(jump_global::moderation::requests::waiting).unwrap().remove(0);
        world.moderate(serde_json::json!({ "action": "accept", "request": request.number }));
        assert_eq!(world.times("go#2_12"), "Ann 9.000");
        world.moderate(serde_json::json!({ "action": "restore", "run": bobs }));
        assert_eq!(world.times("go#2_12"), "Ann 9.000, Bob 10.000");
    });
}
