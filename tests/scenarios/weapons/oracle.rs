//! The original game as an oracle: with the same commands, a blast throws the player along the same path.

use jump_testbed::{Course, Input, Link, Server, Setup, Team, Vec3};

use super::{ROCKET_JUMP, range};

/// Keys, and for how many milliseconds they are held.
type Script = [(Input, u32)];

fn path(setup: Setup, is_stock: bool, hand: u8, script: &Script) -> Vec<(Vec3, Vec3)> {
    let mut server: Server = if is_stock { setup.stock_game().cvar("cheats", 1).start() } else { setup.start() };
    let ann = if is_stock { server.connect("Ann") } else { server.join("Ann", Team::Hard) };
    if is_stock {
        server.send(ann, "god");
    }
    server.set_userinfo(ann, &format!("\\name\\Ann\\hand\\{hand}"));
    // The original takes a while to raise a weapon.
    server.frames(30);
    server.set_link(ann, Link { msec: 10, ..Link::default() });
    for &(input, ms) in script {
        server.queue(ann, input, ms);
    }
    let frame = |_| {
        server.frame();
        (server.origin(ann), server.velocity(ann))
    };
    (0..40).map(frame).collect()
}

#[track_caller]
fn check(course: Course, hand: u8, script: &Script) {
    let [ours, stock] = [false, true].map(|is_stock| path(Setup::new(course.clone()), is_stock, hand, script));
    assert!(stock.iter().any(|(_, velocity)| velocity.length() > 350.0), "the blast threw nobody");
    for (frame, (ours, stock)) in ours.iter().zip(&stock).enumerate() {
        assert_eq!(ours, stock, "frame {frame}");
    }
}

fn rockets() -> Course {
    range("rocket 1", &["weapon_rocketlauncher"])
}

#[test]
fn a_standing_rocket_jump() {
    check(rockets(), 0, &[(Input::IDLE.looking(89.0, 0.0), 130), (ROCKET_JUMP, 50)]);
}

#[test]
fn a_running_crouched_left_handed_rocket_jump() {
    let backwards = Input::BACK.looking(55.0, 200.0);
    check(rockets(), 1, &[(backwards, 470), (backwards.crouching().attacking(), 30), (backwards.jumping(), 900)]);
}

#[test]
fn rockets_held_down_along_a_wall() {
    let climb = Input::FORWARD.jumping().attacking().looking(72.0, 15.0);
    check(rockets().block([40, -900, 0], [80, 900, 1000]), 2, &[(climb, 2500)]);
}

#[test]
fn a_bfg_jump() {
    let down = Input::IDLE.looking(80.0, 30.0);
    check(range("bfg 1", &["weapon_bfg"]), 0, &[(down.attacking(), 750), (down.jumping(), 100)]);
}
