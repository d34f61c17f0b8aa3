//! `mset` and the entity editor.

use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};

use super::{heard, promote, read};
use crate::world::{gate, lane};

fn editing(setup: Setup) -> (Server, PlayerId) {
    let mut server = setup.start();
    let ann = server.join("Ann", Team::Easy);
    promote(&mut server, ann, 4);
    (server, ann)
}

/// How far a fresh player gets by running ahead.
fn reach(server: &mut Server) -> f32 {
    let runner = server.join("Runner", Team::Hard);
    server.hold(runner, Input::FORWARD, 1500);
    let x = server.origin(runner).x.round();
    server.disconnect(runner);
    server.settle();
    x
}

#[test]
fn mset_is_saved_applies_at_once_and_restarts_runs() {
    let (mut server, ann) = editing(Setup::new(Course::lane().world_key("mset", "fasttele 1")));
    let bob = server.join("Bob", Team::Hard);
    server.hold(bob, Input::FORWARD, 1000);
    assert_eq!(heard(&mut server, bob, |server| server.send(ann, "mset timelimit 30")), super::NOTHING);
    assert!(server.command(bob, "time")[0].contains("lane has 29 min"));
    let lines = heard(&mut server, bob, |server| server.send(ann, "mset gravity 200"));
    assert_eq!(lines, ["An admin changed the map, so you start again."]);
    assert_eq!((server.origin(bob).x, server.state(bob).movement.gravity), (0.0, 200));
    assert_eq!(read(&server, "ent/lane.cfg"), "fasttele \"1\"\nedited_by \"ann\"\ntimelimit \"30\"\ngravity \"200\"\n");
    assert_eq!(server.command(ann, "mset health 5000"), ["health takes 0 to 999, not \"5000\"."]);
    assert_eq!(server.sv("mset clear"), ["The map has its own settings again."]);
    assert_eq!(server.command(bob, "msetlist")[..2], ["Settings of lane:", " fasttele=1"]);
}

#[test]
fn an_edit_that_the_maps_reading_ignores_says_so_until_the_reading_is_generous() {
    let mut server = Setup::new(Course::lane()).file("ent/lane.reading", "classic").start();
    assert_eq!(server.sv("mset gravity 200"), ["gravity is 200 now."]);
    let lines = server.sv("mset railgun 1").join(" ");
    assert!(lines.contains("But this map is read as in classic: ent/lane.cfg line 3: railgun is 0"), "{lines}");
    assert!(server.sv("mset reading")[0].starts_with("reading is classic"));
    assert_eq!(server.sv("mset reading generous"), ["reading is generous now."]);
    assert!(server.sv("mset railgun")[0].starts_with("railgun is 1 "));
    assert!(server.sv("mset reading strict")[0].contains("is not a reading"));
}

#[test]
fn what_a_map_or_mset_says_outlasts_a_change_of_the_default() {
    let mut server = Server::on(lane("gravity 800 regen", []));
    for line in ["gset health 100", "gset gravity 400", "mset health 400"] {
        server.sv(line);
    }
    server.gamemap("lane");
    assert!(server.sv("mset health")[0].starts_with("health is 400 "));
    assert!(server.sv("mset gravity")[0].starts_with("gravity is 800 "));
    assert!(!read(&server, "ent/lane.cfg").contains("regen"));
}

#[test]
fn mset_leaves_other_lines_and_comments_alone() {
    let file = "// ours\ngravity 800\nmset checkpoints 3 // was 2\nnonsense 1";
    let (mut server, ann) = editing(Setup::new(lane("fasttele 1", [])).file("ent/lane.cfg", file));
    server.command(ann, "mset checkpoint_total 0");
    assert_eq!(
        read(&server, "ent/lane.cfg"),
        "// ours\ngravity 800\ncheckpoint_total \"0\" // was 2\nnonsense 1\nedited_by \"ann\"\n"
    );
}

#[test]
fn messages_and_announcements_are_switched_in_the_middle_of_a_run() {
    let mut server = Server::on(lane("", [gate("trigger_multiple", -50..50, "message=here count=11")]));
    let bob = server.join("Bob", Team::Hard);
    let mut stand_after = |line| {
        let told = heard(&mut server, bob, |server| {
            server.sv(line);
            server.hold(bob, Input::IDLE, 500);
        });
        let before = server.inbox(bob).centerprints.len();
        server.hold(bob, Input::IDLE, 500);
        (told, server.inbox(bob).centerprints.len() > before)
    };
    assert_eq!(stand_after("mset announcements 1"), (vec!["Bob: here".to_owned()], true));
    assert_eq!(stand_after("mset cmsg 1"), (vec![], false));
}

#[test]
fn a_box_is_drafted_saved_solid_at_once_and_there_after_a_restart() {
    let (mut server, ann) = editing(Setup::new(Course::lane()));
    assert_eq!(server.command(ann, "addbox 2"), ["Draft: jumpbox_medium at 0 0 16", "\"addent create\" saves it."]);
    assert_eq!(server.command(ann, "shiftent x 200"), ["Draft: jumpbox_medium at 200 0 16"]);
    assert!(!server.inbox(ann).temp_entities.is_empty());
    server.command(ann, "skinbox 3");
    assert!(reach(&mut server) > 300.0);
    assert_eq!(server.command(ann, "addent create"), ["Entity 1 is saved: jumpbox_medium at 200 0 16, skinnum 2"]);
    assert_eq!(reach(&mut server), 152.0);

    for line in ["addbox 4 1", "alignent x", "shiftent y 100", "addent create", "skinent 2 10"] {
        server.send(ann, line);
    }
    server.settle();
    server.kill_and_restart();
    assert_eq!(server.sv("listents")[3], "  2 cpbox_small at 200 100 16, count 0, skinnum 9");
    assert_eq!(reach(&mut server), 152.0);
    server.sv("rement 1");
    assert!(reach(&mut server) > 300.0);
    assert_eq!(server.sv("rement 2"), ["There is no entity 2; \"listents\" lists them."]);
}

#[test]
fn clips_and_removals_work_from_the_console() {
    let mut server = Server::on(Course::lane());
    server.sv("addclip mark1 120 128 0");
    server.sv("addclip mark2 100 -128 200");
    assert_eq!(
        server.sv("addclip create"),
        ["Entity 1 is saved: jump_clip at 110 0 100, mins -10 -128 -100, maxs 10 128 100"]
    );
    assert_eq!(reach(&mut server), 84.0);
    let railguns = |server: &Server| server.entities_with_model("models/weapons/g_rail/tris.md2").len();
    assert_eq!(server.sv("remallents weapons"), ["Classes removed from this map: weapon_, item_, key_."]);
    assert_eq!((read(&server, "ent/lane.rem").as_str(), railguns(&server)), ("JumpMod059\nweapon_\nitem_\nkey_\n", 0));
    server.sv("remallents clear");
    server.frames(3);
    assert_eq!(railguns(&server), 1);
}

#[test]
fn the_editor_refuses_what_would_lose_work() {
    let broken = "{\n\"classname\" \"jumpbox_small\"\n\"origin\"\n";
    let (mut server, ann) = editing(Setup::new(Course::lane()).file("ent/lane.add", broken));
    let bob = server.connect("Bob");
    promote(&mut server, bob, 3);
    assert_eq!(server.command(ann, "lock"), ["Only you can edit this map now."]);
    assert_eq!(server.command(bob, "lock"), ["Ann has locked the editor."]);
    assert_eq!(server.command(bob, "rement all"), ["Ann has locked the editor."]);
    assert_eq!(
        server.command(ann, "addent classname weapon_ralgun"),
        ["\"weapon_ralgun\" is not an entity class (did you mean \"weapon_railgun\"?)."]
    );
    server.command(ann, "addent classname weapon_railgun");
    assert!(
        server.command(ann, "addent create")[0]
            .starts_with("Mend the file, then type \"remallents apply\": ent/lane.add line ")
    );
    assert_eq!(read(&server, "ent/lane.add"), broken);
    assert!(server.command(ann, "addent")[0].starts_with("Draft: weapon_railgun at 0 0 "));
}
