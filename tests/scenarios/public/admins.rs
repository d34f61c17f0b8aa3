//! Logins, levels, settings and the map list.

use jump_testbed::{Course, Server, Setup, Team};

use super::{all_logs, arrive, crowd, heard, promote, read, try_arrive, with_maps};

#[test]
fn guesses_are_throttled_across_reconnects() {
    let mut server = Server::on(Course::lane());
    server.sv("addadmin boss hunter2 5");
    let [ann, bob] = crowd(&mut server, ["Ann", "Bob"]);
    assert_eq!(server.command(ann, "admin boss guess"), ["Wrong account or password."]);
    server.disconnect(ann);
    let ann = arrive(&mut server, "Anna", "10.0.0.1");
    assert_eq!(server.command(ann, "admin boss hunter2"), ["Too many tries; wait 2 s."]);
    assert_eq!(server.command(bob, "admin BOSS hunter2"), ["You are admin boss of level 5."]);
    assert_eq!(server.command(bob, "changepass boss hunter2 better"), ["The password of boss is changed."]);
    server.skip(10);
    let prompted = |player| server.inbox(player).stufftexts.iter().any(|text| text.trim() == "autoadmin");
    assert_eq!([ann, bob].map(prompted), [true, false]);
    assert_eq!(server.command(ann, "admin boss better"), ["You are admin boss of level 5."]);
    assert_eq!(server.command(ann, "unadmin"), ["You are no longer an admin."]);
    assert_eq!(server.command(ann, "listadmin"), ["\"listadmin\" needs admin level 5."]);
}

#[test]
fn levels_limit_commands_and_each_use_is_logged() {
    let mut server = Setup::new(Course::lane()).file("jump_mod.cfg", "ADMIN_ADMINEDIT_LEVEL \"3\"").start();
    let [ann, bob] = crowd(&mut server, ["Ann", "Bob"]);
    promote(&mut server, ann, 3);
    promote(&mut server, bob, 4);
    for (line, answer) in [
        ("remtime 1", "\"remtime\" needs admin level 4."),
        ("addadmin cy secret 4", "You can give levels 1 to 3."),
        ("remadmin bob", "That admin is above your level."),
        ("boot Bob", "Bob is an admin of your level or higher."),
        ("addtime 2", "Ann changed the time limit by +2 minutes."),
    ] {
        assert_eq!(server.command(ann, line), [answer]);
    }
    assert_eq!(server.sv("aset addtime 4"), ["ADMIN_ADDTIME_LEVEL is 4 now."]);
    assert_eq!(server.command(ann, "addtime 2"), ["\"addtime\" needs admin level 4."]);
    assert_eq!(server.sv("listadmin")[3], "  2 bob                                  4 Bob");
    assert_eq!(server.sv("whois 2"), ["Bob is player 2 from 10.0.0.2, admin bob of level 4."]);
    assert_eq!(heard(&mut server, ann, |server| drop(server.sv("changeadmin 1 1"))), ["Your admin level is now 1."]);
    assert_eq!(heard(&mut server, bob, |server| drop(server.sv("remadmin bob"))), ["Your admin level is now 0."]);
    let logs = all_logs(&mut server);
    for line in ["admin ann (Ann): addtime 2", "admin ann (Ann): remtime was refused", "admin console: remadmin bob"] {
        assert!(logs.contains(line), "{line}");
    }
}

#[test]
fn gset_changes_one_line_of_the_file_and_survives_a_crash() {
    let mut server = Setup::new(Course::lane()).file("jump_mod.cfg", "; ours\nhook \"1\"\nhtml_create \"0\"\n").start();
    assert_eq!(server.sv("gset hook 0"), ["hook is 0 now."]);
    assert_eq!(server.sv("gset gravity 400"), ["ggravity is 400 from the next map on."]);
    assert_eq!(server.sv("gset hookpull 0"), ["hookpull takes 1 to 10000, not \"0\"."]);
    assert_eq!(server.sv("gset holdtme 0"), ["\"holdtme\" is not a server setting (did you mean \"holdtime\"?)."]);
    assert!(server.sv("gset autohop 1")[0].starts_with("\"autohop\" has no effect: every jump"));
    assert!(server.sv("gset dev 1")[0].starts_with("\"dev\" has no effect: noclip"));
    assert_eq!(server.sv("gset overtimetype 1"), ["\"overtimetype\" has no effect: there is no overtime."]);
    assert_eq!(read(&server, "jump_mod.cfg"), "; ours\nhook \"0\"\nhtml_create \"0\"\nggravity \"400\"\n");
    server.kill_and_restart();
    assert!(server.sv("mset gravity")[0].starts_with("gravity is 400 (-10000 to 10000)."));
}

#[test]
fn house_rules_close_hard_practice_and_the_door() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    let lines = heard(&mut server, ann, |server| drop(server.sv("gset read_only_mode 1")));
    assert_eq!(lines, ["This server takes no new times at present, so you are on Easy."]);
    assert_eq!(server.command(ann, "team hard"), ["This server takes no new times at present; Easy is open."]);
    server.sv("gset tourney 1");
    assert_eq!(server.command(ann, "noclip"), ["\"noclip\" is off under tournament rules."]);
    server.set_cvar("password", "sesame");
    assert!(try_arrive(&mut server, "Bob", "10.0.0.2").unwrap_err().starts_with("This server needs a password"));
    assert!(server.try_connect("\\name\\Bob\\password\\sesame", "10.0.0.2:1").is_ok());
}

#[test]
fn maps_join_and_leave_the_list_and_keep_their_times() {
    let setup = with_maps(&["moat", "cliff"])
        .file("maps/torn.bsp", "?")
        .port_file("maplist.ini", "[JumpMod067]\n[maplist]\nlane 7\n###\n");
    let mut server = setup.start();
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    assert_eq!(server.sv("remmap lane"), ["The map list needs at least one map."]);
    assert_eq!(server.sv("addmap MOAT"), ["moat is number 2 in the map list."]);
    assert_eq!(server.sv("addmap gone"), ["gone cannot be loaded: it is not installed."]);
    server.sv("remmap 1");
    assert_eq!(server.sv("!stats Ann")[1], "Points 0");
    assert_eq!(server.sv("addmaps")[1], "Maps added: 2. Left out: 1.");
    assert_eq!(server.sv("!stats Ann")[1], "Points 25, rank 1");
    server.sv("sortmaps");
    let file = std::fs::read_to_string(server.sandbox().port_dir().join("maplist.ini")).unwrap();
    assert_eq!(file, "[JumpMod067]\n[maplist]\ncliff 0\nlane 0\nmoat 0\n###\n");
    server.sv("ratereset");
    assert!(server.sv("maplist l")[2].contains("2.984     0 "));
}

#[test]
fn what_an_admin_adds_to_the_map_list_by_hand_is_read_reported_and_kept() {
    let written = "[maplist]\n// ours\nlane by Ann\nmaot\n###\nbeta2\n";
    let mut server = with_maps(&["moat", "beta2"]).port_file("maplist.ini", written).start();
    assert_eq!(
        server.sv("updatescores"),
        [
            "maplist.ini line 3: \"by Ann\" is taken as a remark: put // before it, or give each map a line",
            "maplist.ini line 4: maot is not installed (did you mean \"moat\"?)",
            "maplist.ini line 6: beta2 is listed, though the classic mod stops at the ### above it",
            "The scores are up to date. Maps: 3."
        ]
    );
    assert_eq!(server.sv("addmap moat").last().unwrap(), "moat is number 4 in the map list.");
    let file = std::fs::read_to_string(server.sandbox().port_dir().join("maplist.ini")).unwrap();
    assert_eq!(file, "[maplist]\n// ours\nlane by Ann\nmaot\nbeta2\nmoat\n###\n");
}

#[test]
fn admins_equip_bring_and_dress_only_outside_ranked_play() {
    let mut server = Setup::new(Course::lane()).file("models.cfg", "male\n").start();
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    promote(&mut server, ann, 5);
    assert!(server.inbox(bob).configstrings.values().any(|value| value == "Ann\\male/grunt"));
    assert_eq!(server.command(ann, "give all"), ["\"give\" is for practice: the player must be alive on Easy."]);
    assert_eq!(server.command(ann, "bring Bob"), ["Bob is on Hard or still loading, and cannot be moved."]);
    server.command(ann, "team easy");
    server.command(bob, "team easy");
    server.hold(ann, jump_testbed::Input::FORWARD, 1000);
    server.wait(1000);
    server.command(ann, "bring Bob");
    assert!(server.origin(bob).distance(server.origin(ann)) < 1.0 && server.origin(bob).x > 200.0);
    assert_eq!(server.command(ann, "give all"), ["Given: all."]);
    assert_eq!(server.command(ann, "use railgun"), super::NOTHING);
    server.command(bob, "kill");
    server.sv("bring Ann Bob");
    assert!(server.origin(ann).x < 1.0);
    assert_eq!(server.sv("give weapons Bob"), ["Given to Bob: weapons."]);
    assert_eq!(server.command(bob, "use railgun"), super::NOTHING);
    server.command(bob, "use rocket launcher");
    server.wait(1000);
    let picture = server.state(bob).stats[jump_hud::slots::WEAPON].cast_unsigned();
    assert_eq!(server.configstring(jump_ffi::cs::IMAGES + picture), "w_rlauncher");
    assert!(server.sv("give all")[0].starts_with("Usage: "));
    server.command(ann, "togglehud");
    assert_eq!(server.inbox(bob).configstring(5), "");
}

#[test]
fn bring_takes_a_name_with_a_space() {
    let mut server = Setup::new(Course::lane()).start();
    let (ann, bob) = (server.join("Ann", Team::Easy), server.join("Big Bob", Team::Easy));
    promote(&mut server, ann, 1);
    server.hold(ann, jump_testbed::Input::FORWARD, 1000);
    server.wait(1000);
    server.command(ann, "bring Big Bob");
    assert!(server.origin(bob).distance(server.origin(ann)) < 1.0 && server.origin(bob).x > 200.0);
}
