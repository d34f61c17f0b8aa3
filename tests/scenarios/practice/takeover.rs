//! Going into a moment of play, by `takeover` or by `rewind`.

use jump_testbed::{Course, Input, PlayerId, Server, Team};

use crate::weapons::{armed, in_hand, range};
use crate::world::{gate, lane, post};

const GRENADE_MODEL: &str = "models/objects/grenade/tris.md2";

/// Ann runs the course, after `opening`. Returns her time, and Bob, who has taken her run over at about 400.
fn taken_over(course: Course, opening: impl Fn(&mut Server, PlayerId)) -> (Server, PlayerId, String) {
    let (mut server, ann) = armed(course, Team::Hard);
    opening(&mut server, ann);
    let record = server.run_to_finish(ann).time;
    server.disconnect(ann);
    let bob = server.connect("Bob");
    assert_eq!(server.command(bob, "takeover"), [r#"Watch a run first, with "replay"."#]);
    server.command(bob, "replay");
    server.until("the replay to pass 400", |server| server.origin(bob).x > 400.0);
    let told = server.command(bob, "takeover");
    assert_eq!(told, [r#"It is yours from here, and stored for "recall". Your first key sets you going."#]);
    server.take_inbox(bob);
    (server, bob, record)
}

/// Bob, who has run the course to its end on Easy, after `opening`, and rewound to about 400.
fn rewound(course: Course, opening: impl Fn(&mut Server, PlayerId)) -> (Server, PlayerId) {
    let (mut server, bob) = armed(course, Team::Easy);
    opening(&mut server, bob);
    server.press(bob, Input::FORWARD);
    server.until("400", |server| server.origin(bob).x > 400.0);
    server.frames(30);
    server.press(bob, Input::IDLE);
    assert_eq!(server.command(bob, "rewind 3"), ["You are 3.0 s back. Your first key sets you going."]);
    server.take_inbox(bob);
    (server, bob)
}

fn both_ways(course: &Course, opening: impl Fn(&mut Server, PlayerId)) -> [(Server, PlayerId); 2] {
    let (server, bob, _) = taken_over(course.clone(), &opening);
    [(server, bob), rewound(course.clone(), &opening)]
}

#[track_caller]
fn assert_told_on_the_way(server: &mut Server, bob: PlayerId, part: &str) {
    server.take_inbox(bob);
    server.hold(bob, Input::FORWARD, 4000);
    server.settle();
    assert!(server.inbox(bob).line_with(part).is_some(), "{:?}", server.inbox(bob).lines());
}

#[test]
fn a_takeover_goes_on_from_the_moment_on_screen_with_what_the_run_had_gained() {
    let course = range("rocket 1 checkpoint_total 1", &["weapon_rocketlauncher"])
        .point("key_blue_key", [100, 0, 24])
        .point("weapon_railgun", [1500, 0, 24]);
    let (mut server, bob, record) = taken_over(course, |_, _| {});

    assert_told_on_the_way(&mut server, bob, &record);
    assert_eq!(in_hand(&server, bob), "v_rocket");
    assert_eq!(server.maptimes().len(), 1, "Bob's finish is practice");
    for again in ["recall", "kill"] {
        server.command(bob, again);
        server.wait(1000);
        assert_told_on_the_way(&mut server, bob, &record);
    }
}

#[test]
fn the_player_keeps_their_place_speed_view_and_time_until_the_first_key() {
    for (mut server, bob) in both_ways(&Course::lane(), |_, _| {}) {
        let held = (server.origin(bob), server.velocity(bob), server.state(bob).view_angles);
        assert!((400.0..500.0).contains(&held.0.x) && held.1.x == 300.0, "{held:?}");
        server.hold(bob, Input::IDLE.looking(20.0, 90.0), 8);
        server.wait(2000);
        assert_eq!((server.origin(bob), server.velocity(bob), server.state(bob).view_angles), held);
        assert_told_on_the_way(&mut server, bob, "Practice time: 2.984");
    }
}

#[test]
fn quad_comes_back_unless_a_start_line_had_taken_it() {
    let course = lane("quad_damage 3", [post("item_quad", 100, ""), gate("trigger_quad_clear", 600..610, "")]);
    for (mut server, bob) in both_ways(&course, |_, _| {}) {
        assert_told_on_the_way(&mut server, bob, "Your quad damage is gone.");
    }
    let (mut server, bob, _) = taken_over(course.entity(post("start_line", 250, "")), |_, _| {});
    assert_told_on_the_way(&mut server, bob, "Practice time");
    assert_eq!(server.inbox(bob).line_with("quad"), None);
}

/// The least health that Bob has on his way to the finish.
fn least_health(server: &mut Server, bob: PlayerId) -> i16 {
    server.press(bob, Input::FORWARD);
    let health = |_| {
        server.frame();
        server.state(bob).stats[jump_hud::slots::HEALTH]
    };
    (0..15).map(health).filter(|&health| health > 0).min().unwrap_or(400)
}

/// Items without the checkpoint that would make them a finish, and a blow of 120 after the point of takeover.
fn powered(items: &[&str]) -> Course {
    let items = (0..).zip(items).map(|(place, class)| post(class, 60 + 40 * place, ""));
    let rest = [gate("trigger_hurt", 600..610, "dmg=120 spawnflags=16"), post("key_blue_key", 700, "")];
    lane("checkpoint_total 1 regen 0", items.chain(rest))
}

#[test]
fn power_armour_comes_back_with_its_cells_and_its_switch() {
    for (items, command, health) in [
        (&["ammo_cells", "item_power_shield"][..], "", 330),
        (&["item_power_shield", "ammo_cells"], "", 280),
        (&["item_power_shield", "ammo_cells"], "use power shield", 330),
        (&["ammo_cells", "item_power_shield", "weapon_clear", "ammo_cells"], "", 280),
    ] {
        let (mut server, bob, _) = taken_over(powered(items), |server, ann| {
            server.hold(ann, Input::FORWARD, 1000);
            server.send(ann, command);
        });
        assert_eq!(least_health(&mut server, bob), health, "{items:?} {command}");
    }
}

#[test]
fn a_power_up_comes_back_with_the_time_that_it_had_left() {
    for (pause_ms, health) in [(26_000, 400), (29_000, 280)] {
        let (mut server, bob, _) = taken_over(powered(&["item_invulnerability"]), |server, ann| {
            server.hold(ann, Input::FORWARD, 400);
            server.wait(pause_ms);
        });
        server.skip(10);
        assert_eq!(least_health(&mut server, bob), health, "after a pause of {pause_ms} ms");
    }
}

#[test]
fn the_flag_comes_back_for_either_side() {
    let flags = |first, second| lane("", [post(first, 200, ""), post(second, 700, "")]).without("weapon_railgun");
    let (mut server, bob, record) = taken_over(flags("item_flag_team1", "item_flag_team2"), |_, _| {});
    assert_told_on_the_way(&mut server, bob, &format!("Practice time: {record}"));
    let (mut server, bob) = rewound(flags("item_flag_team2", "item_flag_team1"), |_, _| {});
    assert_told_on_the_way(&mut server, bob, &format!("Practice time: {record}"));
}

#[test]
fn a_jetpack_comes_back_with_the_fuel_that_it_had() {
    let hover_for_ten_seconds = |server: &mut Server, player| {
        server.hold(player, Input::FORWARD, 400);
        server.wait(10_000);
    };
    // A map's jetpack is only for Hard, so even a rewind needs a takeover first.
    for is_rewound in [false, true] {
        let (mut server, bob, _) = taken_over(lane("", [post("item_jet", 100, "")]), hover_for_ten_seconds);
        if is_rewound {
            server.hold(bob, Input::BACK, 300);
            server.send(bob, "use jetpack");
            server.wait(1000);
            server.send(bob, "rewind 1.2");
        }
        // No fuel burns while he is held.
        server.skip(30);
        server.hold(bob, Input::JUMP, 1000);
        server.set_link(bob, jump_testbed::Link { msec: 50, ..Default::default() });
        server.wait(45_000);
        server.wait(1000);
        assert!(server.origin(bob).z > 100.0, "it flies on: {}", server.origin(bob));
        server.wait(3000);
        server.wait(1500);
        assert_eq!(server.origin(bob).z, 24.125, "its minute is over");
    }
}

#[test]
fn a_grenade_comes_back_with_its_flight_and_its_fuse() {
    let course = range("rocket 1", &["weapon_grenadelauncher"]).point("weapon_railgun", [1500, 0, 24]);
    let lob = |server: &mut Server, player| {
        server.hold(player, Input::ATTACK.looking(-60.0, 90.0), 16);
        server.step(player, Input::IDLE.looking(0.0, 0.0));
    };
    let [taken, original] = both_ways(&course, lob).map(|(mut server, bob)| {
        let grenade = |server: &Server| server.entities_with_model(GRENADE_MODEL).pop().map(|state| state.origin);
        let held = grenade(&server).expect("it is in the air");
        server.wait(3000);
        assert_eq!(grenade(&server), Some(held));
        server.press(bob, Input::FORWARD);
        let flight = std::iter::from_fn(|| {
            server.frame();
            grenade(&server)
        });
        flight.collect::<Vec<_>>()
    });
    assert!(original.len() > 5 && taken.len().abs_diff(original.len()) <= 1, "{taken:?} {original:?}");
    assert!(taken.last().unwrap().distance(*original.last().unwrap()) < 40.0, "{taken:?} {original:?}");
}
