use jump_testbed::course::Brush;
use jump_testbed::{Course, Input, Team, Vec3};

use super::{armed, in_hand, range};

#[test]
fn on_a_flag_map_the_grapple_pulls_for_as_long_as_attack_is_held() {
    let course = range("", &[]).point("item_flag_team1", [-900, 0, 24]).point("item_flag_team2", [900, 900, 24]);
    let (mut server, ann) = armed(course, Team::Hard);
    assert_eq!(in_hand(&server, ann), "grapple");

    server.hold(ann, Input::ATTACK.looking(-70.0, 0.0), 4500);
    assert!(server.origin(ann).z > 950.0, "{}", server.origin(ann));

    server.wait(2500);
    assert_eq!(server.origin(ann).z, 24.125);
}

#[test]
fn a_jetpack_flies_while_it_is_on_and_has_fuel() {
    let (mut server, ann) = armed(range("", &[]).point("item_jet", [100, 0, 24]), Team::Hard);
    assert_eq!(server.command(ann, "use jetpack"), ["You have no jetpack."]);
    server.hold(ann, Input::FORWARD, 800);

    server.hold(ann, Input::JUMP, 2000);
    server.wait(5000);
    assert!(server.origin(ann).z > 300.0 && server.velocity(ann).length() < 1.0, "it hovers");

    server.send(ann, "use jetpack");
    server.wait(2000);
    assert_eq!(server.origin(ann).z, 24.125, "it is switched off");

    server.send(ann, "use jetpack");
    server.set_link(ann, jump_testbed::Link { msec: 50, ..Default::default() });
    server.wait(54_000);
    server.wait(2000);
    assert_eq!(server.origin(ann).z, 24.125);
    assert_eq!(server.command(ann, "use jetpack"), ["You have no jetpack."]);
}

#[test]
fn a_jetpack_kills_under_water() {
    let course = range("", &["item_jet"]).brush(Brush::cuboid([-99, -99, 0], [99, 99, 200]).water());
    let (server, ann) = armed(course, Team::Hard);
    assert!(server.inbox(ann).line_with("Ann blew up.").is_some());
}

#[test]
fn a_finish_on_hard_brings_a_jetpack_and_the_hook_until_the_next_attempt() {
    let (mut server, ann) = armed(Course::lane(), Team::Hard);
    let refusals = ["You have no jetpack.", "The hook works on Easy, and after a finish."];
    assert_eq!(["use jetpack", "hook"].map(|line| server.command(ann, line).concat()), refusals);

    server.run_to_finish(ann);
    assert_eq!(["use jetpack", "hook"].map(|line| server.command(ann, line).concat()), ["", ""]);

    server.command(ann, "kill");
    assert_eq!(["use jetpack", "hook"].map(|line| server.command(ann, line).concat()), refusals);
    server.wait(1000);
    assert_eq!(server.origin(ann), Vec3::new(0.0, 0.0, 24.125));
}

#[test]
fn the_hook_pulls_at_its_speed_without_gravity_until_it_is_let_go() {
    let (mut server, ann) = armed(range("", &[]), Team::Easy);
    assert!(server.inbox(ann).stufftexts.concat().contains("alias +hook"));
    server.step(ann, Input::IDLE.looking(-45.0, 0.0));

    server.send(ann, "hook");
    server.wait(2000);
    let velocity = server.velocity(ann);
    assert!((velocity.length() - 750.0).abs() < 1.0 && velocity.z > 500.0, "{velocity}");

    server.send(ann, "unhook");
    server.wait(1000);
    assert!(server.velocity(ann).z < 0.0);
}
