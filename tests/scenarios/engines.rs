//! Where engines and clients differ. On any engine the rig gives the game Yamagi 8.70's rule for cvars.

use jump_ffi::UserCmd;
use jump_testbed::host::Player;
use jump_testbed::{Course, Input, Link, PlayerId, Server, Setup, Team};

/// What makes the game take Yamagi for an engine with extensions. Q2PRO refuses the change, and has its own.
const SOME_FEATURE: (&str, u32) = ("sv_features", 8);

#[test]
fn the_game_reads_the_engines_cvars() {
    let mut server = Setup::new(Course::lane()).cvar("password", "sesame").cvar("cheats", 1).start();
    let (status, sandbox) = (server.status(), server.sandbox());
    let (port, folder) = (sandbox.address().port(), sandbox.port_dir());
    for line in [format!("port: {port}"), format!("folder: {}", folder.display()), "players: 0 of 16".to_owned()] {
        assert!(status.contains(&line), "{line} is not in {status:#?}");
    }
    assert!(server.try_connect(&Player::userinfo("Eve"), "10.0.0.1:1").is_err());
    let ann = server.try_connect("\\name\\Ann\\password\\sesame", "10.0.0.2:1").unwrap();
    server.begin(ann);
    server.command(ann, "team hard");
    assert!(
        server.command(ann, "netstatus").iter().any(|line| line.contains("does not rank") && line.contains("cheats"))
    );
    assert_eq!([server.cvar("hostport"), server.cvar("ip_hostport")], [None, None], "looking makes no cvar");
}

#[test]
fn an_engine_that_hides_its_player_count_gets_no_game() {
    let mut server = Setup::new(Course::lane()).cvar("rig_hides_cvars", 1).start();
    let said = server.console_lines();
    assert!(said[0].starts_with("q2jump cannot start: this engine does not tell how many players fit"), "{said:?}");
    assert!(!server.sandbox().port_dir().exists() && !server.sandbox().root().join("baseq2/27910").exists());
    server.quit();
}

#[test]
fn a_database_that_an_earlier_version_misplaced_is_pointed_out_until_it_is_merged() {
    let setup = Setup::new(Course::lane()).file("../baseq2/27910/local_db.sqlite3", "");
    let mut server = setup.cvar("allow_download", 0).start();
    let (root, port_dir) = (server.sandbox().root().to_owned(), server.sandbox().port_dir());
    let advice = format!("jumpctl merge \"{}/baseq2/27910\" --into \"{}\"", root.display(), port_dir.display());
    assert!(server.console_lines().iter().any(|line| line.ends_with(&advice)));
    assert!(server.status().iter().any(|line| line.starts_with("warning: ") && line.ends_with(&advice)));

    server.sandbox().write("../baseq2/27910/merged.txt", "").unwrap();
    server.kill_and_restart();
    assert!(!server.status().iter().any(|line| line.starts_with("warning: ")));
}

#[test]
fn the_engine_may_not_drop_commands() {
    let mut server = Setup::new(Course::lane()).cvar("sv_enforcetime", 1).start();
    assert_eq!(server.cvar("sv_enforcetime").unwrap(), "0");
    server.set_cvar("sv_enforcetime", 1);
    server.frame();
    assert_eq!(server.cvar("sv_enforcetime").unwrap(), "0");
}

#[test]
fn a_client_gets_4000_commands_at_once_and_200_more_with_each_frame() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Easy);
    server.silence(ann);
    server.frames(2);
    // Each command looks one step further round, so the view tells which was the last to run.
    let last_to_run = |server: &mut Server, count: i16| {
        let turn = |yaw| (ann, UserCmd { msec: 1, angles: [0, yaw, 0], ..UserCmd::default() });
        server.think_all((1..=count).map(turn));
        server.frame();
        let state = server.state(ann);
        (state.view_angles.y * 65536.0 / 360.0).round() as i16 - state.movement.delta_angles[1]
    };
    assert_eq!(last_to_run(&mut server, 5000), 4000);
    assert_eq!(last_to_run(&mut server, 5000), 200);
    server.frames(20);
    assert_eq!(last_to_run(&mut server, 3000), 3000);
}

#[test]
fn a_server_whose_public_slots_are_taken_is_full() {
    let setup = Setup::new(Course::lane()).cvar(SOME_FEATURE.0, SOME_FEATURE.1).cvar("sv_reserved_slots", 3);
    let mut server = setup.file("jump_mod.cfg", "idle_kick 70").start();
    let ann = server.connect("Ann");
    server.skip(5);
    (1..12).for_each(|number| _ = server.connect(&format!("P{number}")));
    server.skip(80);
    server.wait(2000);
    assert!(server.status().contains(&"players: 12 of 16, 3 reserved".to_owned()));

    server.connect("Last");
    server.wait(2000);
    assert!(server.inbox(ann).line_with("you were idle, and the server is full").is_some());
}

/// What the client has been told to run about its frame rate since this was last called.
fn told_about_fps(server: &mut Server, player: PlayerId) -> Vec<String> {
    server.wait(3000);
    let told = server.take_inbox(player).stufftexts;
    told.iter().flat_map(|text| text.lines()).filter(|line| line.contains("$cl_")).map(str::to_owned).collect()
}

const QUESTION: &str = "cmd jump_settings =$cl_maxfps =$cl_async =$cl_batchcmds =$cl_maxpackets";

#[test]
fn yamagis_client_is_only_asked_for_its_settings_and_again_when_its_rate_changes() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Easy);
    let declared =
        |server: &mut Server| server.command(ann, "!fps")[2].split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(told_about_fps(&mut server, ann), [QUESTION]);
    server.send(ann, "jump_settings =120 =0 =");
    server.rename(ann, "Anna");
    assert_eq!(told_about_fps(&mut server, ann), [""; 0]);
    assert_eq!(declared(&mut server), "Anna 120 125 0");

    server.set_link(ann, Link { msec: 20, ..Link::default() });
    assert_eq!(told_about_fps(&mut server, ann), [QUESTION]);
    server.send(ann, "jump_settings =50 =1 =");
    assert_eq!(declared(&mut server), "Anna 50 50 1");

    server.send(ann, "jump_settings =1\\name\\Eve =nan");
    assert_eq!(declared(&mut server), "Anna - 50 -");
}

#[test]
fn q2pros_client_is_told_to_report_its_settings_itself() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Easy);
    server.take_inbox(ann);
    server.send(ann, "jump_settings =120 =1 =1");
    server.set_link(ann, Link { msec: 20, ..Link::default() });
    assert_eq!(told_about_fps(&mut server, ann), ["set cl_maxfps $cl_maxfps u", "set cl_async $cl_async u"]);
    server.set_userinfo(ann, "\\name\\Ann\\cl_maxfps\\50\\cl_async\\1");
    assert!(server.command(ann, "netstatus").contains(&"Frame rate   50 measured, 50 declared".to_owned()));
}

#[test]
fn help_advises_only_names_that_leave_the_client_and_the_old_ones_still_work() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Easy);
    let help = server.command(ann, "help reset");
    assert_eq!([&help[0], &help[2]], ["clearstores", "  Also: cmd reset"]);
    assert!(server.command(ann, "resett")[0].contains("did you mean \"cmd reset\""));

    let start = server.origin(ann);
    for name in ["clearstores", "reset"] {
        server.hold(ann, Input::FORWARD, 500);
        server.command(ann, "store");
        server.command(ann, name);
        server.command(ann, "kill");
        assert_eq!(server.origin(ann).truncate(), start.truncate(), "{name}");
    }
    assert!(server.sv("banadd name Eve forever")[0].starts_with("Ban 1"));
    assert_eq!(server.sv("banlist"), server.sv("listbans"));
}

#[test]
fn q2pro_is_told_to_send_promptly_unless_its_player_chose_a_rate() {
    let mut server = Server::on(Course::lane());
    for (name, answer, is_told) in [("Ann", "=1 =30", true), ("Bob", "=1 =40", false), ("Cy", "= =30", false)] {
        let player = server.connect(name);
        server.command(player, &format!("jump_settings =120 =1 {answer}"));
        assert_eq!(server.inbox(player).stufftexts.concat().contains("set cl_maxpackets 120"), is_told, "{name}");
    }
}
