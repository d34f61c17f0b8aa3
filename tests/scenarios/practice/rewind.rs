use jump_testbed::course::{Brush, Rise};
use jump_testbed::{Course, Input, Link, PlayerId, Server, Team, Vec3};

use super::on_lane;
use crate::weapons::{ROCKET_JUMP, apex, armed, range};

/// Hops along a curve, a frame at a time, and returns the place and velocity after each.
fn hop(server: &mut Server, player: PlayerId, frames: std::ops::Range<u8>) -> Vec<(Vec3, Vec3)> {
    let frame = |number: u8| {
        let input = Input { side: 300, ..Input::FORWARD }.looking(10.0, 50.0 - f32::from(number));
        server.press(player, if number % 4 == 3 { input } else { input.jumping() });
        server.frame();
        (server.origin(player), server.velocity(player))
    };
    frames.map(frame).collect()
}

#[test]
fn the_same_commands_after_a_rewind_give_the_same_path() {
    let mut server = Server::on(Course::room("ramp").brush(Brush::ramp([400, -900, 0], [700, 900, 96], Rise::PlusX)));
    let ann = server.join("Ann", Team::Easy);
    // Ten commands a frame, so that every frame begins at the same point among them.
    server.set_link(ann, Link { msec: 10, ..Link::default() });
    let path = hop(&mut server, ann, 0..40);

    server.send(ann, "rewind 2.7");
    // A script aims by the angles that the server last sent, so it has to see a frame first.
    server.silence(ann);
    server.frame();
    server.release(ann);

    assert!(path[12].1.z != 0.0 && path[39].0.x > 700.0, "the moment is in mid-air, before the ramp");
    assert_eq!(hop(&mut server, ann, 13..40), path[13..]);
}

#[test]
fn a_rewind_reaches_back_a_minute_and_no_further() {
    let (mut server, ann) = on_lane(Team::Easy);
    server.hold(ann, Input::FORWARD, 500);
    server.wait(1000);
    let early = server.origin(ann);
    server.hold(ann, Input::FORWARD, 500);
    server.skip(59);

    assert_eq!(server.command(ann, "rewind 61"), ["You can rewind from 0 to 60 seconds."]);
    server.send(ann, "rewind 60");
    server.send(ann, "rewind 60");
    server.frame();
    assert_eq!(server.origin(ann), early);
}

#[test]
fn undo_takes_back_a_recall_with_its_velocity() {
    let (mut server, ann) = on_lane(Team::Easy);
    assert_eq!(server.command(ann, "undo"), ["There is nothing to undo."]);
    server.send(ann, "store");
    server.hold(ann, Input::FORWARD, 1000);
    server.send(ann, "recall");
    server.wait(500);

    server.send(ann, "undo");
    server.hold(ann, Input::FORWARD, 2500);
    server.settle();

    assert!(server.inbox(ann).line_with("2.984").is_some(), "{:?}", server.inbox(ann).lines());
}

#[test]
fn hard_has_no_way_back() {
    let (mut server, ann) = on_lane(Team::Hard);
    for command in ["rewind", "undo"] {
        assert_eq!(server.command(ann, command), [format!(r#""{command}" is for practice: join "team easy" first."#)]);
    }
}

#[test]
fn a_rewind_brings_back_a_rocket_in_flight() {
    let course = range("rocket 1", &["weapon_rocketlauncher"]);
    let (mut server, ann) = armed(course, Team::Easy);
    server.set_link(ann, Link { msec: 10, ..Link::default() });
    server.hold(ann, Input::JUMP.looking(89.0, 0.0), 330);
    server.hold(ann, ROCKET_JUMP, 10);
    server.frame();
    assert!(server.velocity(ann).z < 0.0, "the rocket has yet to land");
    server.press(ann, Input::JUMP);
    let height = apex(&mut server, ann);

    server.send(ann, "rewind 2");

    assert!(height > 80.0, "{height}");
    assert_eq!(apex(&mut server, ann), height);
}
