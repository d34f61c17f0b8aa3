//! Servers that follow the map library.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jump_runs::Digest;
use jump_runs::api::MapPackage;
use jump_testbed::Team;
use serde_json::json;

use super::*;
use crate::library::{textured, zipped};
use crate::mock;

impl Network {
    fn follower(&self, name: &str, scope: u8) -> Setup {
        self.setup(name).cvar("jump_global_maps", scope)
    }
}

fn file(server: &Server, path: &str) -> Option<Vec<u8>> {
    fs::read(server.sandbox().jump_dir().join(path)).ok()
}

fn vote_for(server: &mut Server, player: PlayerId, map: &str) {
    server.send(player, &format!("mapvote {map}"));
    eventually(server, "change of map", |server| server.map() == map);
    server.settle();
}

#[test]
fn a_follower_gets_new_maps_by_itself_and_they_score_only_while_listed() {
    let network = Network::start();
    let mut server = network.follower("east", 1).start();
    let ann = server.join("Ann", Team::Hard);
    await_status(&mut server, "map library: 0 of 0");
    assert_eq!(server.cvar("sv_downloadserver").unwrap(), "", "an empty library would hide the server's own files");

    let files = [("textures/ann/wall.wal", "wall"), ("ent/sky#1.cfg", "gravity 799")];
    network.world.add(zipped(&textured("Sky#1", "ann/wall"), &files), &["--authors", "Bob"]);
    assert_has(await_line(&mut server, ann, "New map in test:"), "Sky#1 by Bob. Try \"mapvote Sky#1\".");
    assert_eq!(server.cvar("sv_downloadserver").unwrap(), format!("{}/download/", network.proxy.url));
    await_status(&mut server, "map library: 1 of 1 maps here, 0 to install");
    assert!(files.iter().all(|(path, text)| file(&server, path) == Some(text.as_bytes().to_vec())));
    assert_has(server.sv("remmap sky#1").join("\n"), "comes from the map library");

    vote_for(&mut server, ann, "sky#1");
    server.command(ann, "team hard");
    server.run_to_finish(ann);
    await_line(&mut server, ann, "earns no points");
    await_line(&mut server, ann, "Global: ");
    assert!(network.world.times("sky#1").starts_with("Ann") && network.world.points().is_empty());
    network.world.moderate(json!({ "action": "list", "map": "sky#1" }));
    assert_eq!(network.world.points(), "Ann 25");

    network.world.moderate(json!({ "action": "retire", "map": "sky#1" }));
    await_status(&mut server, "map library: 0 of 0");
    assert_has(ask(&mut server, ann, "mapvote sky#1"), "is not in the map list");
    assert!(file(&server, "maps/sky#1.bsp").is_some());
}

#[test]
fn a_vote_fetches_a_map_and_in_an_outage_the_server_plays_what_it_has() {
    let network = Network::start();
    for name in ["alpha", "beta"] {
        network.world.add(zipped(&Course::lane().named(name), &[]), &["--state", "listed"]);
    }
    let mut server = network.follower("east", 2).cvar("sv_downloadserver", "elsewhere").start();
    let ann = server.connect("Ann");
    await_status(&mut server, "map library: 0 of 2 maps here, 0 to install");
    vote_for(&mut server, ann, "alpha");
    assert_eq!(count_lines(&server, ann, "Fetching alpha from the map library."), 1);
    assert_eq!((file(&server, "maps/beta.bsp"), server.cvar("sv_downloadserver").unwrap()), (None, "elsewhere".into()));

    network.proxy.hang_up();
    server.kill_and_restart();
    let ann = server.connect("Ann");
    assert_has(ask(&mut server, ann, "mapvote beta"), "is not in the map list");
    assert_has(server.sv("addmap beta").join("\n"), "beta cannot be fetched: the map library cannot be reached.");
    vote_for(&mut server, ann, "alpha");

    network.mend();
    eventually(&mut server, "the whole list", |server| ask(server, ann, "maplist").contains("beta"));
}

#[test]
fn a_map_never_changes_under_a_running_game_and_an_operators_own_is_left_alone() {
    let network = Network::start();
    let (own, second) = (Course::room("hall"), Course::lane().world_key("message", "Second"));
    network.world.add(zipped(&Course::lane(), &[]), &[]);
    network.world.add(zipped(&Course::lane().named("hall"), &[("hall.cfg", "gravity 1")]), &[]);
    let mut server = network.follower("east", 1).course(own.clone()).start();
    let ann = server.connect("Ann");
    await_status(&mut server, "connected as");

    network.world.add(zipped(&second, &[("lane.cfg", "gravity 700")]), &[]);
    await_line(&mut server, ann, "The new version of lane is installed once the server has left the map.");
    let first = Course::lane().to_bsp();
    assert_eq!((file(&server, "maps/lane.bsp"), file(&server, "ent/lane.cfg")), (Some(first.clone()), None));
    let pinned = Some(format!("{}/download/with/lane/{}/", network.proxy.url, Digest::of(&first)));
    eventually(&mut server, "address for the old BSP", |server| server.cvar("sv_downloadserver") == pinned);

    server.gamemap("hall");
    eventually(&mut server, "the new version", |server| file(server, "maps/lane.bsp") == Some(second.to_bsp()));
    assert_eq!(file(&server, &format!("library/replaced/maps/lane.bsp.{}", Digest::of(&first).short())), Some(first));
    await_status(&mut server, "0 to install");
    assert_eq!((file(&server, "maps/hall.bsp"), file(&server, "ent/hall.cfg")), (Some(own.to_bsp()), None));
}

#[test]
fn a_cut_connection_wrong_bytes_and_a_kill_install_nothing_and_the_download_goes_on() {
    let network = Network::start();
    let mut bsp = textured("big", "ann/wall").to_bsp();
    bsp.resize(3 << 20, 0);
    network.world.add(
        jump_course::archive::zip(&[("big.bsp", &bsp[..]), ("ann/wall.wal", b"wall"), ("big.rem", b"light")]),
        &[],
    );
    let (service, hindered) = (network.world.service.address(), Arc::new(AtomicUsize::new(0)));
    type Fault = fn(Vec<u8>) -> Option<Vec<u8>>;
    let hinder_second_piece = |spoil: Fault| {
        let hindered = Arc::clone(&hindered);
        network.proxy.behave(move |request| {
            let is_second = request.head.iter().any(|line| line.starts_with("range: bytes=2097152-"));
            hindered.fetch_add(usize::from(is_second), Ordering::Relaxed);
            if is_second { spoil(request.pass_to(service)) } else { Some(request.pass_to(service)) }
        });
    };
    let faults: [Fault; 4] = [
        |answer| Some(answer[..answer.len() / 2].to_vec()),
        |answer| Some([&answer[..answer.len() - 1], &[1]].concat()),
        |_| Some(mock::answer("502 Bad Gateway", "")),
        |_| None,
    ];
    hinder_second_piece(faults[0]);
    let mut server = network.follower("east", 1).start();
    for fault in faults {
        hinder_second_piece(fault);
        let before = hindered.load(Ordering::Relaxed);
        eventually(&mut server, "an attempt", |_| hindered.load(Ordering::Relaxed) > before);
        assert_eq!(
            ["maps/big.bsp", "ent/big.rem", "textures/ann/wall.wal"].map(|path| file(&server, path)),
            [None, None, None]
        );
    }
    server.kill();
    network.mend();
    server.restart();
    await_status(&mut server, "map library: 1 of 1 maps here, 0 to install");
    assert!(file(&server, "maps/big.bsp") == Some(bsp));
    assert_eq!(server.sandbox().jump_dir().join("library/incoming").read_dir().unwrap().count(), 0);
    let is_first_piece = |request: &mock::Request| request.head.iter().any(|line| line == "range: bytes=0-2097151");
    assert!(!network.proxy.requests().iter().any(is_first_piece), "what had come is not fetched again");
}

#[test]
fn the_library_gets_the_version_of_each_run_even_after_an_outage() {
    let network = Network::start();
    network.world.add(zipped(&Course::lane(), &[]), &[]);
    network.proxy.hang_up();
    let mut server = network.setup("east").start();
    server.sv("mset gravity 700");
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.sv("mset gravity 600");
    server.quit();
    network.mend();
    server.restart();

    eventually(&mut server, "that version", |_| {
        let versions = network.world.public.get::<jump_runs::api::MapDetail>("/maps/lane").unwrap().versions;
        let fetch = |id| network.world.public.get::<MapPackage>(&format!("/library/maps/lane?version={id}")).ok();
        versions.first().and_then(|version| fetch(version.id)).is_some_and(|package| package.files.len() == 2)
    });
}
