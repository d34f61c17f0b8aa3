//! The original game as an oracle: on one engine and with the same commands, every frame must agree exactly.

use jump_ffi::cs;
use jump_testbed::course::Brush;
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team, Vec3};

use super::{entity, gate, lane, post, spot};

/// Both games have had time to put the player at the start by this frame.
const FIRST_FRAME: u128 = 25;

/// The player's origin and velocity in one frame, and the origin and angles of each brush model in sight.
#[derive(Debug, PartialEq)]
pub struct Frame {
    pub origin: Vec3,
    pub velocity: Vec3,
    pub brushes: Vec<(String, Vec3, Vec3)>,
}

/// Plays the keys in both games, each for so many frames, and returns the frames on which they agreed.
pub fn assert_as_in_stock(course: &Course, script: &[(Input, u32)]) -> Vec<Frame> {
    let mut stock = Setup::new(course.clone()).stock_game().start();
    let player = stock.connect("Ann");
    let expected = play(&mut stock, player, script);
    let mut ours = Server::on(course.clone());
    let player = ours.join("Ann", Team::Hard);
    let actual = play(&mut ours, player, script);
    for (number, (ours, stock)) in actual.iter().zip(&expected).enumerate() {
        assert_eq!(ours, stock, "frame {number}");
    }
    actual
}

/// Waits for the first frame, and then plays.
pub fn play(server: &mut Server, player: PlayerId, script: &[(Input, u32)]) -> Vec<Frame> {
    server.until("the first frame", |server| server.now().as_millis() >= FIRST_FRAME * 100);
    assert_eq!(server.now().as_millis(), FIRST_FRAME * 100);
    // Both players' commands now start in step with the frame.
    server.silence(player);
    server.release(player);
    let mut frames = Vec::new();
    for &(input, count) in script {
        server.press(player, input);
        for _ in 0..count {
            server.frame();
            frames.push(observe(server, player));
        }
    }
    frames
}

fn observe(server: &Server, player: PlayerId) -> Frame {
    let named = server.entities().into_iter().map(|entity| {
        (server.configstring(cs::MODELS + u16::from(entity.model.get())).to_owned(), entity.origin, entity.angles)
    });
    let brushes = named.filter(|(model, ..)| model.starts_with('*')).collect();
    Frame { origin: server.origin(player), velocity: server.velocity(player), brushes }
}

fn room(entities: impl IntoIterator<Item = jump_testbed::course::Entity>) -> Course {
    entities.into_iter().fold(Course::room("room"), Course::entity)
}

/// Guards against a course on which the mover under test never moved.
fn assert_all_moved(frames: &[Frame]) {
    for first in &frames[0].brushes {
        assert!(frames.iter().any(|frame| !frame.brushes.contains(first)), "{} never moved", first.0);
    }
}

fn highest(frames: &[Frame]) -> f32 {
    frames.iter().map(|frame| frame.origin.z).fold(f32::MIN, f32::max)
}

const AHEAD: Input = Input::FORWARD.looking(0.0, 0.0);

#[test]
fn doors() {
    let course = lane(
        "",
        [
            gate("func_door", 150..166, "angle=-1 speed=37 wait=1.25"),
            entity("func_door", "angle=90 team=pair").volume([300, 0, 0], [316, 128, 128]),
            entity("func_door", "angle=270 team=pair lip=40").volume([300, -128, 0], [316, 0, 128]),
            gate("func_door", 450..466, "angle=-2 speed=10 accel=3 decel=4"),
            entity("func_door_rotating", "distance=100 speed=70").at([650, 120, 0]).volume([-4, -240, 2], [4, 0, 128]),
        ],
    );
    let frames = assert_as_in_stock(&course, &[(AHEAD, 75), (Input::IDLE, 70)]);
    assert_all_moved(&frames);
    assert!(frames.last().unwrap().origin.x > 500.0);
}

#[test]
fn a_door_that_shuts_on_a_player_turns_back() {
    let course = lane(
        "",
        [
            gate("trigger_once", 30..40, "target=door"),
            gate("func_door", 120..280, "targetname=door angle=-1 speed=120 wait=0.7 dmg=1"),
        ],
    );
    let frames = assert_as_in_stock(&course, &[(AHEAD, 8), (Input::IDLE, 60)]);
    let heights: Vec<f32> = frames.iter().map(|frame| frame.brushes[0].1.z).collect();
    assert!(
        heights[20..].iter().all(|&height| height > 50.0) && heights[20..].iter().any(|&height| height < 90.0),
        "{heights:?}"
    );
}

#[test]
fn accelerating_lifts() {
    for keys in ["", "speed=330 accel=17 decel=90", "speed=900 accel=30 decel=20", "speed=400 accel=400 decel=400"] {
        let lift = entity("func_plat", &format!("height=203 {keys}")).volume([80, -128, 197], [400, 128, 213]);
        let script = [(AHEAD, 6), (Input::IDLE, 55), (Input::BACK, 10), (Input::IDLE, 90)];
        let frames = assert_as_in_stock(&lane("", [lift]), &script);
        assert!(highest(&frames) > 230.0, "{keys}");
    }
}

#[test]
fn trains_carry_and_shove() {
    let corner = |at, keys| spot("path_corner", at, keys);
    let course = room([
        entity("trigger_once", "target=ferry delay=0.45").volume([100, -64, 0], [110, 64, 64]),
        entity("func_train", "targetname=ferry target=a speed=130").volume([0, 0, 0], [256, 256, 8]),
        corner([60, -128, 0], "targetname=a target=b"),
        corner([400, 77, 150], "targetname=b target=c wait=0.5"),
        corner([-300, 500, 0], "targetname=c target=d"),
        corner([900, 900, 0], "targetname=d target=a spawnflags=1"),
        entity("func_train", "target=e speed=93 dmg=1").volume([0, 0, 0], [32, 200, 100]),
        corner([-400, -100, 1], "targetname=e target=f"),
        corner([-10, -100, 1], "targetname=f wait=-1"),
    ]);
    let frames = assert_as_in_stock(&course, &[(Input::IDLE, 25), (AHEAD, 4), (Input::IDLE, 130)]);
    assert_all_moved(&frames);
    assert!(frames[24].origin.x > 30.0 && highest(&frames) > 170.0);
}

#[test]
fn rotators_carry_and_sweep() {
    let disc = entity("func_rotating", "spawnflags=1 speed=47").at([260, 0, 0]).volume([-150, -150, 1], [150, 150, 9]);
    let frames = assert_as_in_stock(&room([disc]), &[(AHEAD, 5), (Input::IDLE, 60)]);
    assert!(frames.iter().any(|frame| frame.origin.y.abs() > 50.0));

    let arm = entity("func_rotating", "spawnflags=3 speed=30").at([0, 100, 0]).volume([-200, -8, 2], [200, 8, 60]);
    let frames = assert_as_in_stock(&room([arm]), &[(Input::IDLE, 80)]);
    assert!(frames.last().unwrap().origin.truncate().length() > 50.0);
}

#[test]
fn buttons_and_what_they_set_off() {
    let course = room([
        entity("func_door", "targetname=early angle=-1 spawnflags=32").volume([0, 300, 0], [64, 364, 64]),
        entity("func_button", "angle=360 wait=0.8 target=early speed=33").volume([100, -32, 16], [124, 32, 64]),
        entity("trigger_relay", "targetname=early target=late delay=0.75"),
        entity("func_door_secret", "targetname=late wait=1").volume([0, 500, 0], [16, 564, 64]),
        entity("func_water", "targetname=late angle=-1").brush(Brush::cuboid([300, 300, 0], [400, 400, 40]).water()),
        entity("func_wall", "targetname=late spawnflags=6").volume([0, -364, 0], [64, -300, 64]),
        entity("func_plat", "targetname=late").volume([-400, 300, 0], [-300, 400, 100]),
        entity("func_object", "").volume([600, 600, 900], [632, 632, 932]),
        entity("func_timer", "spawnflags=1 wait=2.5 target=wheel"),
        entity("func_rotating", "targetname=wheel spawnflags=4").at([0, -600, 200]).volume([-8, -64, -8], [8, 64, 8]),
    ]);
    let frames = assert_as_in_stock(&course, &[(AHEAD, 40), (Input::BACK, 3), (Input::IDLE, 70)]);
    assert!(frames.iter().any(|frame| frame.brushes[2].1.y != 0.0), "the secret door opened");
}

#[test]
fn pads() {
    let course = room([
        entity("trigger_push", "angles=_-60_20_0 speed=70").volume([100, -64, 0], [164, 64, 16]),
        entity("trigger_push", "angle=180 speed=35").volume([500, -500, 0], [600, 500, 600]),
    ]);
    let frames = assert_as_in_stock(&course, &[(AHEAD, 5), (Input::IDLE, 30)]);
    assert!(highest(&frames) > 200.0);
}

#[test]
fn teleporters() {
    let course = room([
        post("misc_teleporter", 150, "target=far"),
        spot("misc_teleporter_dest", [900, 500, 60], "targetname=far angle=135"),
    ]);
    let frames = assert_as_in_stock(&course, &[(Input::FORWARD, 15), (Input::FORWARD.jumping(), 10)]);
    assert!(frames.last().unwrap().origin.y > 600.0);
}
