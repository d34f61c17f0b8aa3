//! Holding commands back while a mover does the waiting gains less than a frame.

use jump_testbed::{Course, Input};

use super::{Ann, entity, gate, lane};

/// Runs to the finish. At `x`, `held_ms` pass without a command, and then that much running arrives in one burst.
fn time_with_a_burst(course: &Course, x: f32, held_ms: u32) -> u32 {
    let mut ann = Ann::on(course.clone());
    let id = ann.id;
    ann.server.press(id, Input::FORWARD);
    ann.server.until("the mover", |server| server.origin(id).x > x);
    ann.server.withhold(id);
    ann.server.wait(held_ms);
    ann.server.release(id);
    ann.server.run_to_finish(id).ms
}

fn assert_no_gain(course: &Course, x: f32) {
    let honest = time_with_a_burst(course, x, 0);
    assert!(honest > 3800, "the mover holds an honest player up: {honest}");
    for held_ms in [96, 150, 450, 900, 1500] {
        let time = time_with_a_burst(course, x, held_ms);
        assert!(time + 100 > honest, "holding back {held_ms} ms gave {time} against {honest}");
    }
}

#[test]
fn at_a_door() {
    assert_no_gain(&lane("", [gate("func_door", 300..316, "angle=-1 speed=20")]), 225.0);
}

#[test]
fn at_a_door_that_opens_by_itself() {
    let door = gate("func_door", 500..516, "targetname=door angle=-1 speed=8");
    assert_no_gain(&lane("", [door, entity("trigger_always", "target=door")]), 400.0);
}

#[test]
fn on_a_lift() {
    let lift = entity("func_plat", "height=300").volume([200, -128, 292], [330, 128, 308]);
    let course = lane("", [lift])
        .without("weapon_railgun")
        .block([330, -128, 0], [1028, 128, 308])
        .point("weapon_railgun", [900, 0, 332]);
    assert_no_gain(&course, 215.0);
}

#[test]
fn a_stall_far_from_any_mover_costs_nothing() {
    let fan = entity("func_rotating", "spawnflags=1").at([900, 0, 490]).volume([-8, -8, -8], [8, 8, 8]);
    let hello = gate("trigger_multiple", 50..60, "message=hello");
    assert_eq!(time_with_a_burst(&lane("", [fan, hello]), 200.0, 450), 2984);
}
