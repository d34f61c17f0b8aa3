//! New versions, conflicts, announcements, and the versions that verifiers fetch.

use jump_global::Options;
use jump_global::clients::Role;
use jump_runs::api::*;
use jump_runs::{Digest, Fingerprint, Run, Verdict};
use serde_json::{Value, json};

use super::*;
use crate::fixture::*;
use crate::mock::{self, Mock};

/// With physics of the servers' own.
fn run_on(world: &World, player: &str, ms: u32) -> Run {
    let version = Fingerprint { physics: Digest::of(b"ours"), ..world.package("lane").fingerprint };
    Run { fingerprint: Some(version), ..run(player, "lane", ms) }
}

fn with_gravity(gravity: u32) -> Vec<u8> {
    zipped(&Course::lane(), &[("lane.cfg", &format!("gravity {gravity}"))])
}

#[test]
fn a_map_in_test_earns_points_once_listed_and_a_moderator_chooses_whether_its_board_carries_on() {
    on_each_database(|world| {
        world.add(zipped(&Course::lane(), &[]), &[]);
        world.submit(run("Eve", "lane", 1000));
        world.submit(run_on(world, "Ann", 3000));
        world.submit(imported("Old", "lane", 3500));
        assert_eq!((world.times("lane"), world.points()), ("Ann 3.000, Old 3.500".into(), String::new()));
        world.moderate(json!({ "action": "list", "map": "lane" }));
        assert_eq!(world.points(), "Ann 25, Old 20");

        let looks = zipped(&Course::lane().world_key("message", "Prettier"), &[]);
        assert_eq!(world.add(looks, &[]), "lane: playable; updated, listed");
        assert!(
            world
                .add(with_gravity(700), &[])
                .ends_with("choose whether its board carries on, with --board carry-on|new")
        );
        let shown = world.maps(&["show", "lane"]).unwrap();
        for change in
            ["The setting gravity goes from 800 to 700.", "New files: ent/lane.cfg.", "with the same geometry"]
        {
            assert!(shown.contains(change), "{shown}");
        }
        let publish = |board: Value| json!({ "action": "publish", "map": "lane", "board": board });
        assert_eq!(refusal(world.moderator.post("/library/moderation", &publish(Value::Null))).0, 409);
        assert_eq!(refusal(world.north.post("/library/moderation", &publish(json!("new")))).0, 401);
        world.moderator.post::<Value>("/library/moderation", &publish(json!("carry-on"))).unwrap();
        world.submit(run_on(world, "Bob", 2900));
        assert_eq!(world.points(), "Bob 25, Ann 20, Old 16");

        world.add(with_gravity(100), &["--board", "new"]);
        assert_eq!(world.points(), "");
        world.submit(run_on(world, "Cy", 9000));
        assert_eq!((world.times("lane"), world.points()), ("Cy 9.000".into(), "Cy 25".into()));
    });
}

#[test]
fn a_file_under_another_maps_name_waits_for_a_moderator() {
    on_each_database(|world| {
        let map = |name, wall| zipped(&textured(name, "ann/wall"), &[("textures/ann/wall.wal", wall)]);
        let served = || world.fetch("/download/jump/textures/ann/wall.wal").1;
        world.add(map("alpha", "grey"), &[]);
        assert_eq!(world.add(map("alpha", "red"), &[]), "alpha: playable; updated, in test", "it is alpha's alone");
        assert!(world.add(map("beta", "blue"), &[]).contains("waits, since beta brings textures/ann/wall.wal"));
        assert!(world.maps(&["show", "beta"]).unwrap().contains("another textures/ann/wall.wal, used by alpha"));
        assert_eq!((served(), world.fetch("/download/jump/maps/beta.bsp").0), ("red".into(), 404));
        assert_eq!(world.fetch(&format!("/download/by-hash/{}", Digest::of(b"blue"))).0, 404);

        world.maps(&["publish", "beta", "--conflicts", "keep"]).unwrap();
        assert_eq!((served(), world.package("beta").files[1].hash), ("red".into(), Digest::of(b"red")));

        world.add(map("gamma", "green"), &[]);
        let green = world.service.database().files().path(Digest::of(b"green"));
        assert!(green.exists() && world.maps(&["reject", "gamma"]).is_ok() && !green.exists());

        let stamp = world.package("alpha").stamp;
        world.add(map("gamma", "green"), &["--conflicts", "replace"]);
        let alpha = world.package("alpha");
        assert!(served() == "green" && alpha.stamp != stamp && alpha.earlier.contains(&Digest::of(b"red")));
    });
}

#[test]
fn a_new_map_is_announced_once_at_each_step_and_has_credits() {
    let discord = Mock::start();
    let public_url = Some("https://times.example.org/".into());
    with_options(Options { discord_webhook: Some(discord.url.clone()), public_url, ..Options::default() }, |world| {
        discord.behave(|_| Some(mock::answer("204 No Content", "")));
        world.add(zipped(&Course::lane().named("sky#1"), &[]), &["--authors", " Ann,\n@everyone "]);
        for action in ["list", "list", "retire"] {
            world.moderate(json!({ "action": action, "map": "SKY#1" }));
        }
        let news: LibraryNews = world.north.get("/library/news?after=0").unwrap();
        assert_eq!(news.arrivals.iter().map(MapArrival::headline).collect::<Vec<_>>(), ["New map in test", "New map"]);
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
        while discord.requests().len() < 2 && std::time::Instant::now() < deadline {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let post: Value = serde_json::from_slice(&discord.requests()[1].body).unwrap();
        assert_eq!(post["embeds"][0]["image"]["url"], "https://times.example.org/maps/sky%231/picture.jpg");
        assert_eq!(
            post["content"],
            "New map: **sky\\#1** by Ann\\, \\@everyone\n<https://times.example.org/maps/sky%231>"
        );

        let complaint = world.maps(&["describe", "sky#1", "--released", "01/02/2024"]).unwrap_err();
        assert!(complaint.ends_with("\"01/02/2024\" is not a day: write it as in 2026-12-25"), "{complaint}");
        world.maps(&["describe", "sky#1", "--released", "2024-2-1", "--description", "Ten gaps."]).unwrap();
        let credits = Credits {
            authors: "Ann, @everyone".into(),
            description: "Ten gaps.".into(),
            released: Some("2024-02-01".into()),
        };
        assert_eq!(world.package("sky#1").credits, credits);
    });
}

#[test]
fn a_servers_own_version_is_kept_if_its_files_give_its_fingerprint_and_its_runs_are_queued_again() {
    on_each_database(|world| {
        world.add(zipped(&Course::lane(), &[]), &[]);
        let edited = folder_of(&[("maps/lane.bsp", Course::lane().to_bsp()), ("ent/lane.cfg", "gravity 100".into())]);
        let files = jump_mapfile::MapFiles::scan(edited.path(), &[]);
        let (map, defaults) = ("lane".parse().unwrap(), [("health".to_owned(), "50".to_owned())].into());
        let fingerprint = files.fingerprint(&map, &jump_mapfile::Msets::with_changes(&defaults)).unwrap();
        let run = Run { fingerprint: Some(fingerprint), ..run("Ann", "lane", 3000) };
        world.submit(with_replay(&run));
        let verifier = world.admit("verifier", Role::Verifier);
        let lease = || verifier.post::<Lease>("/verifications/lease", &()).unwrap().job.map(|job| job.run.id);
        let report =
            VerificationReport { verdict: Verdict::Unverifiable { reason: "no map".into() }, flags: Vec::new() };
        verifier.post::<Done>(&format!("/verifications/{}", lease().unwrap()), &report).unwrap();

        let send = |path: &str, text: &str| {
            let overrides = [(path.to_owned(), Base64(text.into()))].into();
            let version = PlayedVersion { map: map.clone(), fingerprint, defaults: defaults.clone(), overrides };
            world.north.post::<Value>("/library/played", &version)
        };
        assert!(refusal(send("ent/lane.cfg", "gravity 101")).1.ends_with("give another version"));
        assert!(refusal(send("server.cfg", "")).1.contains("is not an override of lane"));
        assert_eq!(lease(), None);
        send("ent/lane.cfg", "gravity 100").unwrap();
        assert_eq!(lease(), Some(run.id));
        let exact: MapPackage = verifier.get(&format!("/library/maps/lane?version={}", fingerprint.id())).unwrap();
        assert_eq!((exact.files[0].hash, exact.defaults), (Digest::of(b"gravity 100"), defaults.clone()));
        assert_eq!(
            (world.package("lane").files.len(), world.times("lane")),
            (1, String::new()),
            "nothing else changes"
        );
    });
}
