//! The runs that are recorded when a release is pinned: one for each rule that a later release might change.

use std::fs;

use jump_runs::replay::{EventKind, Replay, Stance, Weapon};
use jump_runs::{Clock, Team};
use jump_testbed::course::{Brush, Entity};
use jump_testbed::release::Release;
use jump_testbed::{Course, Input, Link, PlayerId, Server, Setup};

use crate::verify::circuits::*;
use crate::verify::{all_verified, bot};
use crate::world::{entity, gate as across, lane, post, spot};

const AHEAD: Input = Input::FORWARD.looking(0.0, 0.0);
const AT_THE_FLOOR: Input = Input::ATTACK.looking(89.0, 0.0);

#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_runs_with_movers() {
    let lifted = || [across("func_plat", 200..400, "speed=100")];
    let replay = alone("lift", lane("", lifted()).block([400, -128, 0], [460, 128, 120]), |_, _| {});
    assert!(replay.path.iter().any(|sample| sample.stance.contains(Stance::CARRIED)));

    let switch = entity("trigger_multiple", "target=door").volume([-128, -128, 0], [-90, 128, 128]);
    let course = lane("", [switch, across("func_door", 300..316, "targetname=door angle=-1")]);
    let replay = alone("door-opened-by-another", course, |server, ann| {
        let bob = server.join("Bob", Team::Easy);
        server.hold(ann, AHEAD, 1500);
        server.hold(bob, Input::BACK, 600);
    });
    assert!(has(&replay, |kind| matches!(kind, EventKind::Outside { .. })));

    let slow_lift = entity("func_plat", "speed=30").volume([100, -128, -8], [400, 128, 120]);
    let course = lane("rocket 1", [slow_lift, post("weapon_grenadelauncher", 0, "")]);
    let replay = alone("grenade-on-a-lift", course, |server, ann| {
        server.wait(600);
        server.hold(ann, AHEAD, 800);
        server.hold(ann, AT_THE_FLOOR, 1400);
        server.wait(3000);
    });
    assert!(explodes(&replay, Weapon::GrenadeLauncher));

    let replay = alone("held-back-on-a-lift", lane("", lifted()), |server, ann| {
        server.hold(ann, AHEAD, 1000);
        server.withhold(ann);
        server.wait(1200);
        server.release(ann);
    });
    assert_eq!(replay.header.run.clock, Clock::Charged);
}

#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_runs_with_weapons() {
    let jump = |server: &mut Server, ann| {
        server.wait(600);
        server.hold(ann, AT_THE_FLOOR.jumping(), 200);
    };
    let replay = alone("rocket", lane("rocket 1", [post("weapon_rocketlauncher", 0, "")]), jump);
    assert!(explodes(&replay, Weapon::RocketLauncher) && is_thrown(&replay));

    let quad = [post("weapon_rocketlauncher", 0, ""), post("item_quad", 0, ""), post("item_armor_body", 0, "")];
    assert!(is_thrown(&alone("rocket-with-quad", lane("rocket 1 quad_damage 4 health 999", quad), jump)));

    let replay = alone("grenade", lane("rocket 1", [post("weapon_grenadelauncher", 0, "")]), |server, ann| {
        server.wait(600);
        server.hold(ann, AT_THE_FLOOR, 200);
        server.hold(ann, AHEAD, 900);
        server.wait(2000);
    });
    assert!(explodes(&replay, Weapon::GrenadeLauncher) && is_thrown(&replay));

    let replay = alone("bfg", lane("bfg 1 health 100", [post("weapon_bfg", 0, "")]), |server, ann| {
        server.wait(600);
        server.hold(ann, AT_THE_FLOOR, 200);
        server.wait(3000);
    });
    assert!(is_thrown(&replay));

    let stock = [post("ammo_grenades", 0, ""), post("weapon_rocketlauncher", 0, "")];
    let replay = alone("hand-grenades", lane("rocket 1 blaster 1", stock), |server, ann| {
        server.hold(ann, AHEAD, 600);
        for order in ["weapnext", "weapnext", "weapnext", "weapprev", "weaplast", "use grenades"] {
            server.send(ann, order);
            server.wait(600);
        }
        server.hold(ann, AT_THE_FLOOR, 1500);
        server.wait(3500);
        server.hold(ann, Input::ATTACK.looking(-20.0, 0.0), 5000);
        server.wait(2000);
    });
    assert!(explodes(&replay, Weapon::HandGrenade) && is_thrown(&replay));

    let gates = [
        post("weapon_rocketlauncher", 0, ""),
        across("trigger_teleport", 20..300, "speed=450 target=beyond"),
        post("info_teleport_destination", 500, "targetname=beyond"),
    ];
    let replay = alone("blast-at-a-speed-gate", lane("rocket 1", gates), |server, ann| {
        server.wait(600);
        server.hold(ann, Input::BACK.jumping().attacking().looking(50.0, 180.0), 500);
    });
    assert!(is_thrown(&replay));

    let course = lane("rocket 1", [post("weapon_grenadelauncher", 0, ""), one_shot_push()]);
    let replay = alone("shot-through-a-push", course, |server, ann| {
        server.wait(600);
        server.hold(ann, Input::ATTACK.looking(0.0, 0.0), 200);
        server.wait(3000);
    });
    assert!(explodes(&replay, Weapon::GrenadeLauncher));

    alone("jetpack", lane("", [post("item_jet", 100, "")]), |server, ann| {
        server.hold(ann, AHEAD, 600);
        server.hold(ann, Input::JUMP, 800);
        server.send(ann, "use jetpack");
        server.wait(2000);
    });

    let flags = [post("item_flag_team1", 200, ""), post("item_flag_team2", 700, "")];
    alone("flags-and-grapple", lane("", flags), |server, ann| {
        server.hold(ann, AHEAD, 900);
        server.hold(ann, Input::ATTACK.looking(-70.0, 0.0), 1200);
        server.wait(1500);
    });
}

#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_runs_with_teleporters() {
    let teleports = |replay: &Replay| has(replay, |kind| matches!(kind, EventKind::Teleport { .. }));
    let to = |exit: Entity| lane("", [across("trigger_teleport", 200..232, "target=exit"), exit]);
    let exit = || post("info_teleport_destination", 500, "targetname=exit angle=0.7");
    assert!(teleports(&alone("teleporter", to(exit()), |_, _| {})));

    let replay = alone("teleporter-at-7-and-14-ms", to(exit()), |server, ann| {
        for msec in [7, 7, 7, 7, 7, 14].into_iter().cycle().take(180) {
            server.silence(ann);
            server.wait(msec.into());
            let delta_angles = server.state(ann).movement.delta_angles;
            server.think(ann, AHEAD.command(msec, Default::default(), delta_angles));
        }
        server.release(ann);
    });
    assert!(teleports(&replay));

    let course = to(exit()).entity(entity("func_explosive", "target=wall").volume([490, -10, 0], [510, 10, 20]));
    let course =
        course.entity(entity("func_wall", "targetname=wall spawnflags=1").volume([700, -128, 0], [716, 128, 12]));
    assert!(teleports(&alone("teleporter-onto-a-breakable", course, |_, _| {})));

    alone("teleporter-to-a-speaker", to(post("target_speaker", 500, "targetname=exit")), |_, _| {});

    let pads = [
        spot("misc_teleporter", [200, 0, 16], "target=exit"),
        spot("misc_teleporter_dest", [500, 0, 16], "targetname=exit angle=359.3"),
    ];
    assert!(teleports(&alone("teleporter-pads", lane("", pads), |_, _| {})));
}

#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_runs_with_unusual_starts_and_clocks() {
    let line = entity("start_line", "").volume([-64, -64, 200], [64, 64, 210]);
    let course = lane("droptofloor 0", [line]).without("info_player_start").spawn([0, 0, 300], 0);
    alone("start-line-before-the-first-key", course, |server, _| server.wait(1000));

    let replay = alone("attack-alone-opens", lane("blaster 1", []), |server, ann| server.hold(ann, Input::ATTACK, 400));
    assert!(replay.header.run.time.ms() > 3300);

    alone("kill-with-jump-held", lane("", []), |server, ann| {
        server.press(ann, Input::JUMP);
        server.wait(300);
        server.send(ann, "kill");
        server.wait(1000);
    });

    let tilted = spot("info_player_start", [0, 0, 25], "angles=_30_0_0");
    alone("spawn-with-pitch", lane("", []).without("info_player_start").entity(tilted), |server, ann| {
        server.hold(ann, Input::FORWARD, 1000);
    });

    let replay = alone("recall-in-ezmode", lane("ezmode 1", []), |server, ann| {
        server.hold(ann, AHEAD, 1000);
        server.send(ann, "store");
        for order in ["recall", "velstore on", "recall"] {
            server.hold(ann, AHEAD.jumping(), 300);
            server.send(ann, order);
        }
    });
    assert!(has(&replay, |kind| matches!(kind, EventKind::Order { .. })));

    let deadly = entity("trigger_hurt", "dmg=9999").volume([-128, -128, 0], [-100, 128, 100]);
    alone("start-line-after-a-death", lane("", [deadly, across("start_line", 100..110, "")]), |server, ann| {
        server.hold(ann, Input::BACK, 1000);
        server.hold(ann, Input::ATTACK, 2000);
    });

    let replay =
        alone("slow-motion", lane("", []), |server, ann| server.set_link(ann, Link { speed: 0.5, ..Link::default() }));
    assert_eq!(replay.header.run.clock, Clock::Wall);
}

#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_runs_with_items_and_hazards() {
    let powers = ["invulnerability", "silencer", "breather", "enviro", "power_screen", "power_shield"];
    let gifts = powers.map(|power| post(&format!("item_{power}"), 100, "")).into_iter().chain([
        post("ammo_cells", 100, ""),
        post("weapon_rocketlauncher", 100, ""),
        across("trigger_hurt", 300..400, "dmg=20"),
        post("key_blue_key", 800, ""),
    ]);
    let course =
        lane("checkpoint_total 1 rocket 1", gifts).brush(Brush::cuboid([450, -128, 0], [520, 128, 10]).slime());
    let replay = alone("power-ups", course, |server, ann| {
        server.hold(ann, AHEAD, 600);
        server.wait(600);
        server.hold(ann, AT_THE_FLOOR, 200);
    });
    assert!(is_thrown(&replay));

    let turret = [
        entity("func_timer", "spawnflags=1 wait=0.3 target=turret"),
        spot("target_blaster", [800, 0, 30], "targetname=turret angle=180 dmg=5"),
        spot("target_laser", [400, 0, 200], "spawnflags=1 angle=-2"),
    ];
    alone("bolts-and-a-laser", lane("", turret), |_, _| {});

    let falling = lane("", []).without("weapon_railgun").point("weapon_railgun", [120, 0, 140]);
    alone("dropped-finish", falling, |_, _| {});

    let marks = [across("trigger_lapcp", 400..410, "count=3"), across("trigger_lapcounter", 150..160, "count=1")];
    let replay = alone("laps", lane("lap_total 2", marks), |server, ann| {
        for _ in 0..2 {
            server.press(ann, AHEAD);
            server.until("the far end", |server| server.origin(ann).x > 420.0);
            server.press(ann, Input::BACK);
            server.until("the near end", |server| server.origin(ann).x < 100.0);
        }
    });
    assert!(has(&replay, |kind| matches!(kind, EventKind::Lap { done: 2, .. })));
}

/// The earlier mods read each of these settings and keys in another way.
#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_a_run_on_a_map_with_overrides() {
    let name = "overrides";
    let course =
        lane("gravity 300", [across("trigger_hurt", 100..200, "dmg=9999"), post("weapon_rocketlauncher", 0, "")]);
    let added = r#"{ "classname" "misc_teleporter" "origin" "300 0 16" "target" "exit" "spawnflags" "2" }
        { "classname" "info_teleport_destination" "origin" "600 0 24" "targetname" "exit" }"#;
    let files =
        [("cfg", "rocket 2\nfasttele \"yes\"\ngravity 700\n"), ("rem", "light\n\ntrigger_hurt\n"), ("add", added)];
    let mut setup = Setup::new(course.named(name));
    for (extension, text) in files {
        Release::being_pinned().pin(&format!("jump/ent/{name}.{extension}"), text);
        setup = setup.file(format!("ent/{name}.{extension}"), text);
    }
    let mut server = setup.start();
    let ann = server.join("Ann", Team::Hard);
    server.wait(600);
    server.hold(ann, AT_THE_FLOOR, 200);
    server.wait(1500);
    server.finish_with(ann, AHEAD);
    let replay = pin(server).remove(0);
    assert!(is_thrown(&replay) && has(&replay, |kind| matches!(kind, EventKind::Teleport { .. })));
}

#[test]
#[ignore = "scripts/pin-release runs it"]
fn pin_random_runs_of_several_players() {
    let circuits = [
        circuit("shared-doors", "", &[doors, gate, hinged_door]),
        circuit("shared-rides", "", &[train, turntable, lift]),
        circuit("shared-pads", "checkpoint_total 1", &[pad, checkpoint, teleporter]),
        circuit("shared-launchers", "rocket 1", &[armoury, hatch, lift]),
        circuit("shared-machinery", "", &[machinery]),
        circuit("shared-arsenal", "weapons 1 blaster 1 bfg 1 rocket 1 quad_damage 2", &[arsenal, hatch, doors]),
        circuit("shared-barriers", "checkpoint_total 2", &[barriers, liquids]),
    ];
    for course in circuits {
        let mut server = Server::on(course);
        bot::play(&mut server, 0, 3, 2);
        pin(server);
    }
}

/// Every weapon, with ammunition, and things to shoot at.
fn arsenal(course: Course, x: i32) -> Course {
    let giver = |(number, from): (i32, i32)| {
        entity("trigger_weapon", "").key("weapon", number).volume([from, -96, 0], [from + 8, 96, 400])
    };
    let supplies = ["item_pack", "item_bandolier", "item_quad", "item_armor_combat", "item_health_mega"];
    let supplies = supplies.into_iter().flat_map(|class| [[0, -40, 25], [-40, 40, 25]].map(|at| spot(class, at, "")));
    let targets = [
        entity("func_explosive", "health=30 dmg=40").volume([x + 200, -96, 0], [x + 260, 96, 10]),
        entity("func_button", "health=5 angle=-2 wait=1").volume([x + 300, -96, 0], [x + 360, 96, 10]),
    ];
    let givers = [2, 3, 4, 5, 8, 9, 11, 0].into_iter().zip((x..).step_by(45)).map(giver);
    givers.chain(supplies).chain(targets).fold(course, Course::entity)
}

/// What turns a player back or changes them, and the other kinds of solid.
fn barriers(course: Course, x: i32) -> Course {
    let line = |class, from: i32, keys| entity(class, keys).volume([x + from, -96, 0], [x + from + 8, 96, 400]);
    [
        checkpoint_line(x, 1),
        line("jump_cpwall", 40, "count=1"),
        line("one_way_wall", 80, "angle=360"),
        line("trigger_slower", 120, "speed=310"),
        line("trigger_gravity", 150, "gravity=500 spawnflags=2"),
        line("trigger_quad", 170, ""),
        line("trigger_quad_clear", 190, ""),
        checkpoint_line(x + 220, 2),
        line("jump_cpbrush", 280, "count=2"),
        line("trigger_hurt", 300, "dmg=3"),
        spot("jumpbox_small", [x + 340, 80, 16], ""),
        spot("cpbox_small", [x + 340, -80, 16], "count=5"),
        spot("weapon_clear", [x + 360, 0, 24], ""),
        spot("misc_bigviper", [x + 200, 0, 900], ""),
    ]
    .into_iter()
    .fold(course, Course::entity)
}

fn checkpoint_line(x: i32, id: i32) -> Entity {
    spot("jump_clip", [x, 0, 0], "message=checkpoint mins=_0_-96_0 maxs=_16_96_400").key("count", id)
}

fn liquids(course: Course, x: i32) -> Course {
    let pool = |from: i32, depth| Brush::cuboid([x + from, -96, 0], [x + from + 80, 96, depth]);
    course
        .brush(pool(0, 120).water())
        .brush(pool(100, 8).lava())
        .brush(pool(200, 8).slime())
        .brush(pool(300, 4).slick())
}

fn one_shot_push() -> Entity {
    across("trigger_push", 200..260, "spawnflags=1 speed=50 angles=_-40_0_0")
}

/// Ann does `opening`, and then runs to the finish.
fn alone(name: &str, course: Course, opening: impl FnOnce(&mut Server, PlayerId)) -> Replay {
    let mut server = Server::on(course.named(name));
    let ann = server.join("Ann", Team::Hard);
    opening(&mut server, ann);
    server.finish_with(ann, AHEAD);
    pin(server).remove(0)
}

/// Pins a server's map, and the replay of each best that was set on it.
fn pin(mut server: Server) -> Vec<Replay> {
    server.wait(1500);
    server.quit();
    let (release, map) = (Release::being_pinned(), format!("maps/{}.bsp", server.map()));
    release.pin(&format!("jump/{map}"), fs::read(server.sandbox().jump_dir().join(&map)).unwrap());
    let replays = all_verified(server.sandbox());
    for replay in &replays {
        release.pin(&format!("replays/{}.{}.q2jr", server.map(), replay.header.run.player), replay.encode());
    }
    replays
}

fn has(replay: &Replay, is_wanted: impl Fn(EventKind) -> bool) -> bool {
    replay.events.iter().any(|event| is_wanted(event.kind))
}

fn explodes(replay: &Replay, wanted: Weapon) -> bool {
    has(replay, |kind| matches!(kind, EventKind::Explosion { weapon, .. } if weapon == wanted))
}

fn is_thrown(replay: &Replay) -> bool {
    has(replay, |kind| matches!(kind, EventKind::Knockback { .. }))
}
