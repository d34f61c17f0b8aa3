//! Loading, map changes, reloading and unloading.

use std::fs;
use std::process::Command;

use jump_testbed::host::EngineKind;
use jump_testbed::{Course, Input, LiveServer, Server, Setup, Team, Usage, built_library};

#[test]
fn the_library_exports_only_its_entry_points() {
    let listing = Command::new("nm").args(["-D", "--defined-only"]).arg(built_library("q2jump")).output().unwrap();
    let listing = String::from_utf8(listing.stdout).unwrap();
    let symbols: Vec<_> = listing.lines().filter_map(|line| line.split(' ').next_back()).collect();
    assert_eq!(symbols, ["GetGameAPI", "GetGameAPIEx"]);
}

#[test]
fn play_goes_on_after_a_map_change_and_a_reload() {
    let mut server = Setup::new(Course::room("room")).course(Course::lane()).start_live();
    let ann = server.connect("Ann");
    let threads = Usage::of(&server.process).threads;

    server.gamemap("lane");
    ann.wait_for_map(2).unwrap();
    server.reload("lane");
    ann.wait_for_map(3).unwrap();
    assert_eq!(Usage::of(&server.process).threads, threads, "the first load's workers have ended");

    ann.command("team hard").unwrap();
    ann.press(Input::FORWARD);
    ann.wait_for_line("Ann finished in").unwrap();
    assert!(server.process.quit().unwrap().success());
    let completions = fs::read_to_string(server.sandbox().port_dir().join("logs/completions.txt")).unwrap();
    assert_eq!(completions.lines().filter(|line| line.contains("Ann")).count(), 1, "{completions}");
}

#[test]
fn saving_the_game_is_refused_and_play_goes_on() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    // In deathmatch the engines refuse by themselves, and Q2PRO does for any game that lacks its save format.
    server.set_cvar("deathmatch", 0);
    server.engine_command("save first");
    match server.sandbox().engine().kind() {
        EngineKind::Yamagi => assert!(server.console_lines().iter().any(|line| line.contains("has no saved games"))),
        EngineKind::Q2pro => drop(server.process().wait_for("does not support enhanced savegames").unwrap()),
    }
    assert_eq!(server.run_to_finish(ann).time, "2.984");
}

#[test]
fn a_second_server_on_the_same_data_folder_is_refused() {
    let mut first = LiveServer::on(Course::lane());
    let (jump_dir, port) = (first.sandbox().jump_dir(), first.sandbox().address().port());
    let second = Setup::new(Course::lane()).cvar("jump_dir", jump_dir.display()).cvar("hostport", port);
    second.sandbox().install_game(&built_library("q2jump")).unwrap();
    let mut engine = second.sandbox().spawn("lane").unwrap();
    let refusal = engine.wait_for("is in use by a running server").unwrap();
    assert!(refusal.contains(&port.to_string()), "{refusal}");
    engine.wait().expect("the engine quits by itself");
    assert!(first.console("sv status").contains(&format!("port: {port}")));
}

#[test]
fn the_operator_is_warned_exactly_when_clients_can_download_the_ports_files() {
    for allow_download in [0, 1] {
        let setup = Setup::new(Course::lane()).cvar("allow_download", allow_download);
        let mut server = setup.port_file("note.txt", "private").start_live();
        let path = format!("{}/note.txt", server.sandbox().address().port());
        let is_served = server.connect("Ann").download(&path).unwrap().is_some();
        assert_eq!(is_served, allow_download == 1 && server.sandbox().engine().kind() == EngineKind::Yamagi);
        assert_eq!(server.console("sv status").iter().any(|line| line.contains("any client can download")), is_served);
    }
}
