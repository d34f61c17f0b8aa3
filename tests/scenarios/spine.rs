//! Joining, the HUD, output, logs and panics.

use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};

const STATUS_BAR: u16 = 5;
const LAYOUTS: usize = 13;

/// Everything that a player's status bar draws through `stat_string`, without colour or padding.
pub fn hud_texts(server: &Server, player: PlayerId) -> Vec<String> {
    let words: Vec<&str> = server.inbox(player).configstring(STATUS_BAR).split(' ').collect();
    let stats = words.windows(2).filter(|pair| pair[0] == "stat_string").map(|pair| pair[1].parse().unwrap());
    stats
        .map(|stat| plain(server.stat_string(player, stat)).trim().to_owned())
        .filter(|text| !text.is_empty())
        .collect()
}

fn plain(text: &str) -> String {
    text.chars().map(|c| char::from(c as u8 & 0x7f)).collect()
}

fn log(server: &Server, name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(server.sandbox().port_dir().join("logs").join(name)).unwrap();
    text.lines().map(|line| line.split_once('\t').unwrap().1.to_owned()).collect()
}

#[test]
fn a_player_arrives_unseen_at_the_menu_and_joins_from_it() {
    let mut server = Server::on(Course::lane());
    let ann = server.connect("Ann");
    server.frame();
    assert!(plain(server.inbox(ann).layout()).contains("\r Easy: practise"));
    assert_eq!((server.state(ann).stats[LAYOUTS], server.body(ann)), (1, None));

    server.command(ann, "invnext");
    server.command(ann, "invuse");
    server.wait(1000);
    assert_eq!(server.state(ann).stats[LAYOUTS], 0);
    assert!(hud_texts(&server, ann).contains(&"Team: Hard".to_owned()));
}

#[test]
fn players_see_each_other_run_and_pass_through() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Easy));
    server.hold(bob, Input::FORWARD, 1000);
    let body = server.body(bob).unwrap();
    assert!((40..=45).contains(&body.frame) && body.model.get() == 255 && body.packed_solid() == 0, "{body:?}");
    assert_eq!(server.inbox(ann).configstring(1312 + u16::from(server.slot(bob))), "Bob\\female/ctf_r");
    assert_eq!(server.run_to_finish(ann).time, "2.984");
}

#[test]
fn the_hud_shows_bests_and_sends_nothing_while_nothing_changes() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.wait(3000);
    let texts = hud_texts(&server, ann);
    assert!(["Record 2.984", "Best 2.984"].iter().all(|text| texts.contains(&text.to_string())), "{texts:?}");
    assert!(server.inbox(ann).configstring(STATUS_BAR).len() < 1200);

    server.take_inbox(ann);
    server.wait(2000);
    assert_eq!(server.inbox(ann).configstring_updates, 0);
}

#[test]
fn a_flood_of_output_overflows_neither_a_slow_client_nor_a_silent_one() {
    let mut server = Server::on(Course::lane());
    let (slow, silent) = (server.join("Slow", Team::Hard), server.join("Silent", Team::Hard));
    server.set_ping(slow, 400);
    server.silence(silent);
    for _ in 0..100 {
        for player in [slow, silent] {
            (0..5).for_each(|_| server.send(player, "commands all"));
            server.send(player, "score");
        }
        server.frame();
    }
    server.release(silent);
    server.until("the notice", |server| server.inbox(silent).line_with("Some text was left out").is_some());
    assert!(server.is_connected(slow) && server.is_connected(silent));
}

#[test]
fn help_comes_from_the_declarations() {
    let mut server = Server::on(Course::lane());
    let ann = server.connect("Ann");
    assert_eq!(server.command(ann, "help KILL"), ["kill", "  Starts again."]);
    assert_eq!(server.command(ann, "team purple"), ["Usage: team <easy|hard|spectator>"]);
    let listed = server.command(ann, "commands all").join(" ");
    server.command(ann, "help");
    assert!(["team", "store", "maptimes"].iter().all(|name| listed.split(' ').any(|word| word == *name)), "{listed}");
    assert!(plain(server.inbox(ann).layout()).contains("Players on lane"));
}

#[test]
fn the_logs_hold_joins_chat_renames_and_finishes() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.command(ann, "say hello");
    server.rename(ann, "A\tb");
    server.disconnect(ann);
    server.quit();
    assert_eq!(log(&server, "completions.txt"), ["Ann\t127.0.0.1\tlane\t2.984\tranked\thard"]);
    let activity = log(&server, "activity.txt");
    for line in ["Ann (127.0.0.1) connected", "Ann: hello", "Ann is now A\\x09b", "A\\x09b (127.0.0.1) left"] {
        assert!(activity.iter().any(|logged| logged == line), "{line} is not in {activity:?}");
    }
    assert!(log(&server, "server.txt")[0].starts_with(concat!("INFO: q2jump ", env!("CARGO_PKG_VERSION"), "+")));
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_costs_one_command_or_one_run() {
    let mut server = Setup::new(Course::lane()).cvar("jump_test_faults", 1).start();
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    server.queue(ann, Input::FORWARD, 1000);
    server.press(bob, Input::FORWARD);
    assert_eq!(
        server.command(ann, "test_fault command"),
        ["That command failed with an internal error, which is logged."]
    );
    server.wait(1000);
    server.sv("test_fault frames");
    assert_eq!(server.command(ann, "test_fault move"), ["An internal error ended your attempt. It has been logged."]);
    assert!(server.origin(ann).x < 1.0);
    assert_eq!(server.run_to_finish(bob).time, "2.984");

    server.quit();
    let logged = log(&server, "server.txt").join("\n");
    for call in ["ClientCommand(Slot(0)): a fault in a command", "ClientThink(Slot(0)): a fault in a move", "frame"] {
        assert!(logged.lines().any(|line| line.starts_with("ERROR: panic in") && line.contains(call)), "{logged}");
    }
}

#[test]
#[cfg(debug_assertions)]
fn nothing_that_the_engine_would_die_of_reaches_it() {
    let mut server = Setup::new(Course::lane()).cvar("jump_test_faults", 1).start();
    assert!(server.sv("test_fault limits")[0].starts_with("spawned "));
    let ann = server.join("Ann", Team::Hard);
    assert_eq!(server.run_to_finish(ann).time, "2.984");
}

#[test]
fn hud_choices_are_each_players_own_and_are_remembered() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    assert_eq!(server.command(ann, "hud SPEED"), ["HUD: speed off."]);
    assert_eq!(server.command(ann, "hud sped"), ["The HUD has no element \"sped\"; \"hud\" lists them."]);
    let shows_speed = |server: &Server, player| server.inbox(player).configstring(STATUS_BAR).contains("\"Speed\"");
    assert!(!shows_speed(&server, ann) && shows_speed(&server, bob));

    server.kill_and_restart();
    let ann = server.join("Ann", Team::Hard);
    assert!(!shows_speed(&server, ann));
    server.command(ann, "hud all");
    server.command(ann, "cleanhud");
    assert!(shows_speed(&server, ann) && !hud_texts(&server, ann).contains(&"Team: Hard".to_owned()));
}

#[test]
fn renames_and_practice_finishes_are_rationed() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Easy);
    server.hold(ann, Input::FORWARD, 2980);
    server.send(ann, "velstore on");
    server.send(ann, "store");
    for _ in 0..50 {
        server.send(ann, "recall");
        server.tap(ann, Input::FORWARD);
    }
    (0..50).for_each(|round| server.rename(ann, &format!("Ann{round}")));
    server.wait(6000);
    server.settle();
    assert_eq!(server.inbox(ann).lines().iter().filter(|line| line.starts_with("Practice time")).count(), 50);
    server.quit();
    assert_eq!(log(&server, "completions.txt").len(), 10);
    let renames: Vec<String> =
        log(&server, "activity.txt").into_iter().filter(|line| line.contains(" is now ")).collect();
    assert_eq!(renames[4..], ["Ann3 is now Ann4", "Ann4 is now Ann49"]);
}

#[test]
fn every_mode_has_room_for_all_its_hud_elements() {
    let longest = "m".repeat(31);
    let mut server = Server::on(Course::lane().named(&longest));
    for _ in 0..3 {
        server.gamemap(&longest);
    }
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Easy));
    server.run_to_finish(ann);
    for line in ["chase Ann", "replay", "rstop"] {
        server.command(bob, line);
        server.wait(1000);
    }
    server.quit();
    let errors: Vec<String> = log(&server, "server.txt").into_iter().filter(|line| line.starts_with("ERROR")).collect();
    assert_eq!(errors, [""; 0]);
}
