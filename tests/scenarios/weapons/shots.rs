use jump_runs::replay::{EventKind, Weapon};
use jump_testbed::course::{Brush, Entity};
use jump_testbed::{Course, Input, Server, Setup, Team, Vec3};

use super::{ROCKET_JUMP, ROCKET_MODEL, apex, armed, in_hand, range};

fn rockets(more_msets: &str) -> Course {
    range(&format!("rocket 1 {more_msets}"), &["weapon_rocketlauncher"])
}

fn rocket_jump_height(course: Course) -> f32 {
    let (mut server, ann) = armed(course, Team::Hard);
    server.hold(ann, ROCKET_JUMP, 16);
    apex(&mut server, ann)
}

#[test]
fn a_rocket_throws_its_owner_and_nobody_else() {
    let (mut server, ann) = armed(rockets(""), Team::Hard);
    let bob = server.join("Bob", Team::Hard);
    let bystander = server.origin(bob);

    server.hold(ann, ROCKET_JUMP, 16);

    assert!(apex(&mut server, ann) > 200.0);
    assert_eq!(server.origin(bob), bystander);
}

#[test]
fn quad_multiplies_the_throw_only_where_the_map_says_by_how_much() {
    let with_quad = |msets| rocket_jump_height(rockets(msets).point("item_quad", [0, 0, 24]));
    let plain = rocket_jump_height(rockets(""));
    assert_eq!(with_quad(""), plain);
    assert!(with_quad("quad_damage 2") > 2.0 * plain);
}

#[test]
fn shots_vanish_when_their_owner_starts_again_or_leaves() {
    let (mut server, ann) = armed(rockets(""), Team::Hard);
    let bob = server.join("Bob", Team::Hard);
    server.wait(600);
    server.tap(ann, Input::ATTACK);
    server.tap(bob, Input::ATTACK);
    server.frame();
    assert_eq!(server.entities_with_model(ROCKET_MODEL).len(), 2);

    server.send(ann, "kill");
    server.frame();
    assert_eq!(server.entities_with_model(ROCKET_MODEL).len(), 1);
    server.disconnect(bob);
    server.frame();
    assert_eq!(server.entities_with_model(ROCKET_MODEL), []);
}

#[test]
fn the_sky_swallows_a_rocket() {
    let height = rocket_jump_height(rockets("").brush(Brush::cuboid([-99, -99, 0], [99, 99, 1]).sky()));
    assert!(height < 75.0, "{height}");
}

#[test]
fn fast_firing_and_allowsrj_set_the_rate_of_rockets() {
    let rockets_fired = |settings: &str, wait_ms| {
        let course = range("", &["weapon_rocketlauncher"]);
        let mut server = Setup::new(course).file("ent/range.cfg", format!("rocket 1\n{settings}")).start();
        let ann = server.join("Ann", Team::Hard);
        server.wait(wait_ms);
        server.hold(ann, Input::ATTACK, 2600);
        server.inbox(ann).muzzle_flashes.len()
    };
    // Five ticks hold 496 or 504 ms of commands by turns, which is on either side of the launcher's delay.
    for wait_ms in [600, 700] {
        assert_eq!(rockets_fired("", wait_ms), 3);
        assert_eq!(rockets_fired("fast_firing 1", wait_ms), 5);
        assert!(rockets_fired("fast_firing 1\nallowsrj 1", wait_ms) >= 25);
    }
}

#[test]
fn a_grenade_bounces_rests_and_throws_its_owner_after_its_fuse() {
    for (msets, pickup, fuse_ms) in [
        ("rocket 1", "weapon_grenadelauncher", 2500),
        ("grenadelauncher 1", "weapon_grenadelauncher", 2500),
        ("rocket 1", "ammo_grenades", 4300),
    ] {
        let pit = [[-60, -60, -40, 60], [40, -60, 60, 60], [-60, -60, 60, -40], [-60, 40, 60, 60]];
        let course = pit
            .into_iter()
            .fold(range(msets, &[pickup]), |course, [x0, y0, x1, y1]| course.block([x0, y0, 0], [x1, y1, 900]));
        let (mut server, ann) = armed(course, Team::Hard);
        server.hold(ann, Input::ATTACK.looking(89.0, 0.0), 16);

        server.wait(fuse_ms - 150);
        assert_eq!(server.velocity(ann), Vec3::ZERO, "{pickup}");
        server.wait(250);
        assert!(server.velocity(ann).length() > 100.0, "{pickup}");
    }
}

/// Whether firing opens a door that has to be shot.
fn opens_the_door(msets: &str, weapon_key: Option<u8>) -> bool {
    let door = Entity::new("func_door").key("health", 5).key("angle", -1).key("wait", -1);
    let mut course = range(msets, &[]).entity(door.volume([300, -200, 0], [316, 200, 200]));
    if let Some(key) = weapon_key {
        course = course.entity(Entity::new("trigger_weapon").key("weapon", key).volume([-9, -9, 0], [9, 9, 50]));
    }
    let (mut server, ann) = armed(course, Team::Hard);
    server.hold(ann, Input::ATTACK, 2200);
    server.entities_with_model("*1")[0].origin.z > 0.0
}

#[test]
fn each_weapon_opens_a_shootable_door_where_the_map_allows_it() {
    assert!(opens_the_door("blaster 1", None));
    assert!(!opens_the_door("weapons 1", None));
    for key in [2, 3, 4, 5, 6, 7, 8, 9, 0] {
        assert!(opens_the_door("weapons 1", Some(key)), "weapon {key}");
    }
    assert!(!opens_the_door("", Some(9)));
}

#[test]
fn a_bfg_shot_sets_off_what_is_in_sight_of_its_blast() {
    let door = Entity::new("func_door").key("health", 5).key("angle", -1).volume([0, 500, 0], [64, 516, 200]);
    let course = range("bfg 1", &["weapon_bfg"]).block([300, -99, 0], [316, 99, 200]).entity(door);
    let (mut server, ann) = armed(course, Team::Hard);
    server.hold(ann, Input::ATTACK, 2200);
    assert!(server.entities_with_model("*1")[0].origin.z > 0.0);
}

#[test]
fn weapons_are_picked_up_and_switched_but_not_dropped() {
    let course = rockets("").point("weapon_grenadelauncher", [150, 0, 24]);
    let (mut server, ann) = armed(course, Team::Hard);
    assert_eq!(in_hand(&server, ann), "v_rocket");
    server.hold(ann, Input::FORWARD, 1000);
    assert_eq!(in_hand(&server, ann), "v_launch");

    let switches = [
        ("use rocket launcher", "v_rocket"),
        ("weaplast", "v_launch"),
        ("weapprev", "v_handgr"),
        ("use blaster", "v_blast"),
        ("weapprev", "v_rocket"),
    ];
    for (command, model) in switches {
        server.send(ann, command);
        server.frames(2);
        assert_eq!(in_hand(&server, ann), model, "{command}");
    }
    assert_eq!(server.command(ann, "use Railgun"), ["You have no Railgun."]);
    assert_eq!(server.command(ann, "drop rocket launcher"), ["Nothing can be dropped here."]);
}

#[test]
fn ammunition_runs_out_unless_the_map_is_for_rockets() {
    let launcher = Entity::new("trigger_weapon").key("weapon", 7).volume([100, -9, 0], [110, 9, 50]);
    for (msets, last_weapon) in [("", "v_blast"), ("rocket 1", "v_rocket")] {
        let (mut server, ann) = armed(range(msets, &[]).entity(launcher.clone()), Team::Hard);
        server.hold(ann, Input::FORWARD, 1000);
        server.hold(ann, Input::ATTACK, 5500);
        assert_eq!(in_hand(&server, ann), last_weapon);
    }
}

#[test]
fn a_clearing_trigger_leaves_only_the_blaster() {
    let clear = Entity::new("weapon_clear").volume([100, -99, 8], [120, 99, 99]);
    let (mut server, ann) = armed(rockets("").entity(clear), Team::Hard);
    server.hold(ann, Input::FORWARD, 1000);
    assert_eq!(in_hand(&server, ann), "v_blast");
    assert_eq!(server.command(ann, "use rocket launcher"), ["You have no rocket launcher."]);
}

#[test]
fn a_replay_holds_the_weapon_the_shot_and_the_throw() {
    let finish = Entity::new("trigger_finish").volume([-200, -200, 200], [200, 200, 220]);
    let mut server = Server::on(rockets("").entity(finish));
    let ann = server.join("Ann", Team::Hard);
    server.wait(600);
    server.finish_with(ann, ROCKET_JUMP);

    let events: Vec<EventKind> =
        crate::replay::stored(&mut server, "Ann").events.iter().map(|event| event.kind).collect();
    let weapon = Weapon::RocketLauncher;
    assert!(events.contains(&EventKind::Equip { weapon: Some(weapon) }), "{events:?}");
    let rest = events.iter().skip_while(|event| !matches!(event, EventKind::Shot { .. })).collect::<Vec<_>>();
    assert!(
        matches!(rest[..], [_, EventKind::Explosion { shot: 1, .. }, EventKind::Knockback { .. }, ..]),
        "{events:?}"
    );
}

#[test]
fn a_recall_within_a_run_skips_no_reload() {
    let rockets_in_three_seconds = |lines: &[&str]| {
        let mut server = Setup::new(rockets("")).file("ent/range.cfg", "rocket 1\nezmode 1\n").start();
        let ann = server.join("Ann", Team::Hard);
        server.wait(1500);
        server.press(ann, Input::ATTACK);
        for _ in 0..5 {
            server.wait(600);
            lines.iter().for_each(|line| server.send(ann, line));
        }
        server.frame();
        (server.inbox(ann).muzzle_flashes.len(), server.inbox(ann).line_with("Recalls in this run: 5").is_some())
    };
    assert_eq!(rockets_in_three_seconds(&[]), (4, false));
    assert_eq!(rockets_in_three_seconds(&["store", "recall"]), (4, true));
}
