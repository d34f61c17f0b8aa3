//! Finding and explaining differences. The other library is the original game, which has classic's faults of timing.

use jump_compare::{Cause, Scenario, Trace, Verdict, What, first_difference, judge, play};
use jump_testbed::course::Entity;
use jump_testbed::host::Engine;
use jump_testbed::{Course, Input};

use crate::script::Script;

fn against_stock(scenario: &Scenario) -> Verdict {
    judge([None, Some(&Engine::stock_game().unwrap())], scenario)
}

/// The player enters a `trigger_hurt` when the map is eight seconds old.
fn walk_into_harm(msets: &str, damage: u32) -> Script {
    let harm = Entity::new("trigger_hurt").key("dmg", damage).volume([100, -200, 0], [900, 200, 100]);
    let course = Course::room("harm").world_key("mset", msets).entity(harm);
    // The original shows full health, so the comparison begins with the first wound.
    Script::on(course).hold(Input::IDLE, 5304).hold(Input::FORWARD, 504).compared_from_here()
}

#[test]
fn a_trigger_that_skips_frames_is_put_down_to_the_maps_age_and_compared_to_the_end() {
    let verdict = against_stock(&walk_into_harm("health 100 regen 0", 2).hold(Input::IDLE, 2000).end());
    assert_eq!((verdict.causes, verdict.unexplained), (vec![Cause::MapAge], None));
    assert_eq!(first_difference(&verdict.traces[0], &verdict.traces[1]), None);
}

#[test]
fn a_documented_cause_does_not_cover_another_in_the_same_scenario() {
    let harm = Entity::new("trigger_hurt").key("dmg", 2).volume([100, -200, 0], [2000, 200, 100]);
    let course = Course::room("harm").world_key("mset", "health 100 regen 0").entity(harm);
    let script = Script::on(course.point("jumpbox_large", [800, 0, 32])).hold(Input::IDLE, 5304);
    let verdict =
        against_stock(&script.hold(Input::FORWARD, 504).compared_from_here().hold(Input::FORWARD, 2400).end());
    assert_eq!(verdict.causes, [Cause::MapAge]);
    let What::Move([Some(ours), Some(theirs)]) = verdict.unexplained.unwrap().what else { panic!("not a move") };
    assert!(ours.origin().x < 720.0 && theirs.origin().x >= 720.0, "only ours has the box: {ours}; {theirs}");
}

#[test]
fn a_wrong_amount_of_health_is_unexplained_although_the_trigger_skips_frames() {
    let verdict = against_stock(&walk_into_harm("health 101 regen 0", 2).hold(Input::IDLE, 2000).end());
    assert!(verdict.causes.is_empty());
    assert!(matches!(verdict.unexplained.unwrap().what, What::Frame(_)));
}

fn changed(trace: &Trace, change: impl Fn(&mut Trace)) -> Option<usize> {
    let mut other = trace.clone();
    change(&mut other);
    first_difference(trace, &other).map(|difference| difference.row)
}

#[test]
fn each_thing_that_is_compared_can_differ_until_the_finish() {
    let door = Entity::new("func_door").key("angle", -1).volume([300, -128, 0], [316, 128, 128]);
    let trace = play(None, &Script::on(Course::lane().entity(door)).hold(Input::FORWARD, 5000).end());
    let finish = trace.finish.clone().unwrap();
    let (moved, frame) = (trace.moves[100].row, trace.frames[10].row);

    assert_eq!(changed(&trace, |_| {}), None);
    assert_eq!(changed(&trace, |other| other.moves[100].vy += 1), Some(moved));
    assert_eq!(changed(&trace, |other| _ = other.moves.remove(100)), Some(moved));
    assert_eq!(changed(&trace, |other| other.frames[10].health = 399), Some(frame));
    assert_eq!(changed(&trace, |other| other.frames[10].gun.clear()), Some(frame));
    assert_eq!(changed(&trace, |other| other.frames[10].things = Some(Vec::new())), Some(frame));
    assert_eq!(changed(&trace, |other| other.finish = None), Some(finish.row));
    assert_eq!(changed(&trace, |other| other.finish.as_mut().unwrap().seconds.push('1')), Some(finish.row));
    assert_eq!(changed(&trace, |other| other.finish.as_mut().unwrap().row -= 100), Some(finish.row - 100));
    assert_eq!(changed(&trace, |other| other.moves.last_mut().unwrap().vy += 1), None);
}
