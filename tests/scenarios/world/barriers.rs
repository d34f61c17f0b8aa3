//! Boxes, walls, pads and teleporters.

use jump_ffi::cs;
use jump_testbed::{Input, Setup, Team, Vec3};

use super::{Ann, entity, gate, lane, post, spot};

#[test]
fn boxes_and_clips_are_solid_with_their_sizes() {
    for (solid, face, top) in [
        (post("jumpbox_small", 300, ""), 284.0, 40.0),
        (post("jumpbox_medium", 300, ""), 268.0, 72.0),
        (post("jumpbox_large", 300, ""), 236.0, 120.0),
        (post("jump_clip", 300, "mins=_-5_-50_-20 maxs=_30_50_11"), 295.0, 35.0),
        (post("monster_soldier", 300, "spawnflags=64"), 284.0, 56.0),
    ] {
        let mut ann = Ann::on(lane("", [solid, spot("info_player_team1", [300, 0, 160], "")]));
        assert!((ann.hold(Input::IDLE, 600).origin().z - 24.0 - top).abs() < 0.2, "{} on {top}", ann.origin());
        assert_eq!(ann.restart().run().origin().x, face - 16.125);
    }
}

#[test]
fn a_checkpoint_wall_turns_back_those_with_too_few_and_sparkles_for_them() {
    const FORCE_WALL: u8 = 37;
    for (mark, style) in [(post("cpbox_small", -90, ""), 0), (gate("trigger_lapcp", -100..-80, ""), 1)] {
        let mut ann =
            Ann::on(lane("", [mark, gate("jump_cpwall", 300..310, &format!("count=1 style={style} spawnflags=2"))]));
        let sparkles =
            |ann: &Ann| ann.server.inbox(ann.id).temp_entities.iter().any(|effect| effect.kind == FORCE_WALL);
        assert!(ann.run().origin().x < 283.0 && sparkles(&ann));
        assert!(ann.told("checkpoint(s) to pass.").len() <= 2, "it does not flood");
        ann.go_to(-70.0).forget();
        assert!(ann.run().has_finished() && !sparkles(&ann));
    }
}

#[test]
fn a_checkpoint_brush_is_solid_for_one_player_and_gone_for_another() {
    let mut ann = Ann::on(lane("", [post("cpbox_small", -90, "count=7"), gate("jump_cpbrush", 300..310, "count=1")]));
    let bob = ann.server.join("Bob", Team::Hard);
    ann.go_to(-70.0).server.press(bob, Input::FORWARD);
    assert!(ann.run().has_finished());
    assert_eq!(ann.server.origin(bob).x, 283.875);
    let slot = cs::MODELS + u16::from(ann.sees("*1").unwrap().model.get());
    assert_eq!(
        [ann.id, bob].map(|player| ann.server.inbox(player).configstring(slot)),
        ["models/jump/emptymodel/tris.md2", "*1"]
    );
}

#[test]
fn a_checkpoint_brush_can_appear_and_can_ask_for_one_box() {
    let finishes = |keys| {
        Ann::on(lane("", [post("cpbox_small", 100, "count=7"), gate("jump_cpbrush", 300..310, keys)]))
            .run()
            .has_finished()
    };
    assert_eq!(
        ["count=1 spawnflags=1", "count=7 spawnflags=2", "count=1 spawnflags=2", "count=0"].map(finishes),
        [false, true, false, true]
    );
}

#[test]
fn one_way_walls_and_speed_limits() {
    let finishes = |(class, keys)| Ann::on(lane("", [gate(class, 300..310, keys)])).run().has_finished();
    let cases = [
        ("one_way_wall", "angle=10"),
        ("one_way_wall", "angle=180"),
        ("one_way_wall", "angle=180 spawnflags=1 speed=300"),
        ("one_way_wall", "angle=180 spawnflags=1 speed=301"),
    ];
    assert_eq!(cases.map(finishes), [true, false, true, false]);
    assert!(finishes(("trigger_slower", "speed=300")));
    let mut ann = Ann::on(lane("", [gate("trigger_slower", 300..310, "speed=120")]));
    assert!(ann.time().as_str() > "3.2" && !ann.told("Slow down to 120").is_empty());
}

#[test]
fn a_pad_is_capped_and_can_spare_those_with_checkpoints() {
    let mut ann = Ann::on(lane(
        "",
        [post("key_pass", -90, ""), gate("trigger_push", 300..310, "angle=180 speed=900 target=checkpoint count=1")],
    ));
    assert!(ann.run().told("Checkpoint 1").len() == 1 && !ann.told("checkpoint(s) to pass").is_empty());
    assert!(ann.run().has_finished(), "the pad threw her onto the key");

    let ann = Ann::on(lane("", [entity("trigger_push", "angle=-1 speed=900").volume([-50, -50, 0], [50, 50, 512])]));
    assert_eq!(ann.server.velocity(ann.id).z, 3200.0);
}

#[test]
fn a_pad_can_work_once() {
    assert!(
        Ann::on(lane("", [gate("trigger_push", 300..310, "angle=180 speed=50 spawnflags=1")]))
            .run()
            .run()
            .has_finished()
    );
}

/// Ann's origin and velocity right after the teleporter, if it took her.
fn teleported(msets: &str, keys: &str, team: Team) -> Option<(Vec3, Vec3)> {
    let course = lane(
        msets,
        [
            post("cpbox_small", 100, "count=4"),
            entity("trigger_teleport", &format!("target=up {keys}")).volume([300, -100, 0], [340, 140, 128]),
            spot("info_teleport_destination", [600, 0, 300], "targetname=UP angle=90"),
        ],
    );
    let mut ann = Ann::joining(Setup::new(course), team);
    let id = ann.id;
    ann.server.press(id, Input::FORWARD);
    ann.server.until("the teleporter", |server| server.origin(id).x > 360.0);
    (ann.origin().z > 200.0).then(|| (ann.origin(), ann.server.velocity(id)))
}

#[test]
fn a_teleporter_stops_turns_and_freezes_unless_told_otherwise() {
    let arrival = Vec3::new(600.0, 0.0, 326.0);
    assert_eq!(teleported("", "", Team::Hard), Some((arrival, Vec3::ZERO)));
    assert_eq!(teleported("", "spawnflags=1", Team::Hard), Some((arrival, Vec3::X * 300.0)));
    let (_, turned) = teleported("fasttele 1", "", Team::Hard).unwrap();
    let (_, straight) = teleported("fasttele 1", "spawnflags=2", Team::Hard).unwrap();
    assert!(turned.y > 0.0 && turned.x == 0.0 && straight.x > 0.0 && straight.y == 0.0, "{turned} {straight}");
    let (offset, _) = teleported("", "message=telehack", Team::Hard).unwrap();
    assert!(offset.abs_diff_eq(arrival + Vec3::new(-38.0, -20.0, -20.0), 2.5), "{offset}");
}

#[test]
fn a_teleporter_can_ask_for_speed_checkpoints_or_a_team() {
    for (keys, takes) in [
        ("speed=300", true),
        ("speed=301", false),
        ("count=1", true),
        ("count=2", false),
        ("count=1 style=1337", true),
        ("style=1004", false),
        ("style=2004", true),
        ("style=2005", false),
        ("spawnflags=384", true),
    ] {
        assert_eq!(teleported("", keys, Team::Hard).is_some(), takes, "{keys}");
    }
    assert_eq!(teleported("", "spawnflags=128", Team::Easy), None);
}
