//! `bin/server`, and the commands of `jumpctl` that it calls.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::UdpSocket;
use std::process::{Command, Stdio};

use jump_testbed::Course;
use jump_testbed::host::{Engine, EngineKind};

use super::installation::*;

#[test]
fn two_ports_run_from_one_folder_and_keep_their_data_private() {
    let installation = Installation::new();
    let [first, second] = installation.ports();
    let started = installation.server(&format!("start {first} {second} --map lane"));
    assert!(started.contains(&format!("connect 127.0.0.1:{second}")), "{started}");

    let ann = runner(first, "Ann");
    // Small, since a full piece of a download would not fit beside what the game sends a player.
    fs::write(installation.jump().join("maps/small.bsp"), "public").unwrap();
    assert_eq!(ann.download("maps/small.bsp").unwrap(), Some(b"public".to_vec()));
    assert!(installation.jump().join(format!("{first}/logs/server.txt")).is_file());
    assert_eq!(ann.download(&format!("{first}/logs/server.txt")).unwrap(), None);
    ann.wait_for_line("Ann finished in").unwrap();

    assert_eq!(installation.server(&format!("stop {first}")), format!("Stopped port {first}.\n"));
    assert_eq!([first, second].map(|port| installation.listed(port).remove(1)), ["stopped", "running"]);
    let completions = |port| fs::read_to_string(installation.jump().join(format!("{port}/logs/completions.txt")));
    assert!(completions(first).unwrap().contains("Ann"));
    let status = installation.server(&format!("send {second} sv status"));
    assert!(!status.contains("any client can download"), "{status}");
    assert!(!completions(second).unwrap_or_default().contains("Ann"));
}

#[test]
fn a_crashed_server_returns_to_the_map_that_it_was_on() {
    let installation = Installation::new();
    let [port] = installation.ports();
    Course::room("hall").write_into(&installation.jump()).unwrap();
    installation.server(&format!("start {port} --map lane"));
    installation.server(&format!("send {port} gamemap hall"));
    wait_for("hall", || installation.server("list"));

    let launcher = installation.listed(port).remove(3);
    let engine = fs::read_to_string(format!("/proc/{launcher}/task/{launcher}/children")).unwrap();
    succeed(Command::new("sh").args(["-c", "kill -KILL $0", engine.trim()]));

    installation.console_with(port, "ended with status 137; restarting it in 1 s");
    connect(port, "Ann");
    assert_eq!(installation.listed(port)[5], "hall");
}

#[test]
fn start_after_stop_brings_back_what_ran_with_its_options() {
    let installation = Installation::new();
    let [first, second] = installation.ports();
    Course::room("hall").write_into(&installation.jump()).unwrap();
    installation.server(&format!("--map=hall start {first} --bind 127.0.0.2 -- +set maxclients 5"));
    installation.server(&format!("start {second} --map lane"));
    installation.server(&format!("stop {second}"));
    installation.server("stop");

    assert_has(&installation.server("start"), &[&format!("connect 127.0.0.2:{first}"), "stays down"]);
    assert_eq!(installation.listed(second)[1], "stopped");
    assert_has(&installation.server(&format!("send {first} sv status")), &["map: hall", "players: 0 of 5"]);
    assert!(!installation.path("27910").exists());
    assert_has(&installation.text("q2jump.toml"), &["nightly = false", "# A game server."]);
}

#[test]
fn a_restart_when_empty_lets_a_run_finish_and_takes_the_empty_port_first() {
    let installation = Installation::new();
    let [busy, empty] = installation.ports();
    installation.server(&format!("start {busy} {empty} --map lane"));
    let (ann, supervisor) = (runner(busy, "Ann"), installation.listed(busy).remove(3));

    let mut restart = installation.command("server", "restart --when-empty").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(restart.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first_round = [lines.next().unwrap(), lines.next().unwrap()].join("\n");
    assert_has(&first_round, &[&format!("Port {busy} has a player; waiting."), &format!("Restarted port {empty}.")]);
    ann.wait_for_line("Ann finished in").unwrap();
    assert!(ann.is_connected() && restart.try_wait().unwrap().is_none());

    ann.send("disconnect");
    assert_eq!(lines.collect::<Vec<_>>(), [format!("Restarted port {busy}.")]);
    assert!(restart.wait().unwrap().success());
    assert_eq!(installation.listed(busy)[1..4], ["running", "127.0.0.1", &supervisor]);
}

#[test]
fn a_server_whose_output_goes_to_a_journal_or_a_terminal_answers_send_and_its_keyboard() {
    let installation = Installation::new();
    let [port] = installation.ports();
    let mut command = installation.command("server", &format!("{port} --map lane"));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).split(b'\n').map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with(b"q2jump is running")));

    assert_has(&installation.server(&format!("send {port} sv status")), &[&format!("port: {port}\n")]);
    assert_has(&installation.server(&format!("send {port} sv maptimes")), &["Nobody has finished lane"]);
    writeln!(server.stdin.take().unwrap(), "quit").unwrap();
    assert!(!lines.any(|line| line.starts_with(b"q2jump-done")) && server.wait().unwrap().success());
}

#[test]
fn a_port_that_ran_in_a_terminal_comes_back_after_stop_and_start() {
    let installation = Installation::new();
    let [port] = installation.ports();
    let mut command = installation.command("server", &format!("{port} --map lane --bind 127.0.0.2"));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).split(b'\n').map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with(b"q2jump is running")));
    installation.server("stop");
    server.wait().unwrap();
    assert_has(&installation.server("start"), &[&format!("connect 127.0.0.2:{port}")]);
}

#[test]
fn a_host_without_a_service_serves_its_public_files() {
    let installation = Installation::with_service();
    let [port, site] = installation.ports();
    let url = format!("http://127.0.0.1:{}", tcp_port(site));
    installation.write("sound/cheer.wav", "hooray");
    installation.jumpctl(&format!("setup --yes --no-service --ports {port} --downloads {url}"));
    installation.jumpctl("start --map lane");
    let status = |path: &str| jump_client::agent().get(format!("{url}/download/jump/{path}")).call().unwrap().status();
    assert_eq!(["sound/cheer.wav", "q2jump.toml"].map(status), [200, 404]);
    assert_has(&installation.server(&format!("send {port} sv_downloadserver")), &[&url]);
}

#[test]
fn an_existing_config_keeps_working_and_keeps_its_secrets() {
    let installation = Installation::new();
    let [port] = installation.ports();
    Course::room("hall").write_into(&installation.jump()).unwrap();
    let config =
        format!("\u{feff}set net_port 27999 // ours\r\nset port {port}; exec configs/all.cfg\r\nexec server.cfg");
    installation.write("server.cfg", config);
    installation.write("configs/all.cfg", "set rcon_password hunter2\nexec \"configs/$net_port.cfg\"");
    installation
        .write(&format!("configs/{port}.cfg"), "set maxclients 7\nset jump_maplist \"jump/shared.ini\"\nmap lnae");
    let copies = ["server.cfg.bak", "admin.cfg.old", "configs/ports/old.cfg~"];
    copies.iter().for_each(|name| installation.write(name, "set rcon_password hunter2"));
    installation.write("configs/later.cfg", "echo later has run");
    installation.write("shared.ini", "gone\nhall\nlane\n");
    installation.write(&format!("{port}/maplist.ini"), "lane\n");
    installation.write(&format!("{port}/global_token"), "abc");

    let started = installation.server(&format!("start {port}"));
    let left_out = format!("server.cfg line 1: net_port \"27999\" is left out, since this is port {port}.");
    assert_has(&started, &[&left_out, "server.cfg line 3: server.cfg is not run: it runs itself."]);
    assert_has(&started, &[&format!("{port}.cfg line 3: the map lnae is left out, since it is not installed.")]);
    assert_has(&installation.server(&format!("send {port} sv status")), &["map: hall", "players: 0 of 7"]);
    assert_has(&installation.server(&format!("send {port} exec configs/later.cfg")), &["later has run"]);
    assert_eq!(connect(port, "Eve").download("configs/all.cfg").unwrap(), None);
    let of_port =
        ["global_token", "local_db.sqlite3", "local_db.sqlite3-wal", "logs"].map(|name| format!("{port}/{name}"));
    for secret in
        of_port.iter().map(String::as_str).chain(["server.cfg", "configs/all.cfg", "q2jump.toml"]).chain(copies)
    {
        assert!(installation.is_private(secret), "{secret}");
    }
    assert!(!installation.is_private(&port.to_string()) && !installation.is_private("shared.ini"));
}

#[test]
fn a_mistake_in_the_settings_is_named_with_its_line() {
    let installation = Installation::new();
    for (text, mistake) in [
        ("\n[ports.27910]\nbnid = \"::\"", "line 3: unknown field `bnid`, expected one of `engine`, `bind`"),
        ("bind = \"all\"", "line 1: \"all\" is not an IP address"),
        ("\u{feff}# ours\r\n[ports.279100]", "line 2: \"279100\" is not a port"),
        ("[backups]\n\nhour = 24", "line 3: 24 is not an hour"),
        ("\nglobal_url = times.example.org", "line 2: "),
        ("\nglobal_url = \"times.example.org\"", "line 2: \"times.example.org\" is not a site's address"),
        ("\n\n[verifier]", "line 3: a verifier works for a service"),
    ] {
        installation.write("q2jump.toml", text);
        let (status, output) = installation.try_jumpctl("start");
        assert!(status == Some(1) && output.contains(&format!("q2jump.toml {mistake}")), "{output}");
    }
    assert_has(&installation.server("list"), &["PORT", "line 3"]);
}

#[test]
fn a_recycled_server_comes_back_on_the_next_map_and_one_that_quits_does_not() {
    let installation = Installation::new();
    let [port] = installation.ports();
    Course::room("hall").write_into(&installation.jump()).unwrap();
    installation.server(&format!("start {port} --map lane"));
    let ann = connect(port, "Ann");

    if Engine::find().unwrap().kind() == EngineKind::Q2pro {
        for (maps_seen, setting, map) in [(2, 2, "hall"), (3, 1, "lane")] {
            installation.server(&format!("send {port} set sv_recycle {setting}"));
            installation.server(&format!("send {port} gamemap {map}"));
            ann.wait_for_map(maps_seen).unwrap();
            assert_eq!(installation.listed(port)[5], map);
        }
        installation.server(&format!("send {port} recycle"));
        ann.wait_for_map(4).unwrap();
        assert_eq!(installation.console_with(port, "is recycled").matches("is recycled").count(), 3);
        installation.server(&format!("send {port} set sv_recycle 2"));
    } else {
        // Yamagi cannot recycle, so the test leaves the note that the game would.
        jump_skip::skip("q2proded");
        fs::write(installation.jump().join(format!("{port}/engine/note")), "restart hall\n").unwrap();
        installation.server(&format!("send {port} quit"));
        installation.console_with(port, "is recycled");
        wait_for("hall", || installation.server("list"));
    }

    installation.server(&format!("send {port} quit"));
    let lock = installation.jump().join(format!("{port}/launcher.lock"));
    assert!(Command::new("flock").args(["-w", "60"]).arg(lock).arg("true").status().unwrap().success());
}

#[test]
fn a_game_that_is_moved_off_its_port_fails_at_once_and_its_options_are_forgotten() {
    let installation = Installation::new();
    let [port, other] = installation.ports();
    // The engines take port 0 for any that is free.
    for (moved_to, causes) in [
        (0, ["q2jump cannot start: this engine does not tell its port", "did not run the game at its start"]),
        (other, ["was moved to port", "at its start"]),
    ] {
        let line = format!("start {port} --map lane -- +set port {moved_to} +set net_port {moved_to} +exec move.cfg");
        installation.write("move.cfg", format!("set port {moved_to}\nset net_port {moved_to}\n"));
        let (status, output) = installation.try_server(&line);
        assert_eq!(status, Some(1), "{output}");
        assert_has(&output, &causes);
    }
    assert!(!installation.path("27910").exists() && !installation.text("q2jump.toml").contains("ports"));
}

#[test]
fn what_cannot_start_gets_one_sentence_and_status_1() {
    let installation = Installation::new();
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (taken, [free]) = (taken.local_addr().unwrap().port(), installation.ports());
    for (line, cause) in [
        (format!("{taken}"), "is in use"),
        (format!("{free} --bind 192.0.2.1"), "is not an address of this machine"),
        (format!("{free} --bind nowhere"), "is not an IP address"),
        (format!("{free} --map nowhere"), "There is no map"),
        (format!("{free} --mop lane"), "'--mop'"),
        (format!("{free} {taken}"), "One terminal runs one server"),
        ("65536".to_owned(), "is not a port"),
        ("start verifier".to_owned(), "has no [verifier]"),
        (format!("send {free} status"), "is not running"),
    ] {
        let (status, output) = installation.try_server(&line);
        assert!(status == Some(1) && output.lines().count() == 1 && output.contains(cause), "{line}: {output}");
    }
}
