//! The built-in course.

use jump_testbed::course::Route;
use jump_testbed::{Course, Input, Server, Team, route_inputs};

#[test]
fn its_route_passes_both_checkpoints_and_finishes() {
    let mut server = Server::on(Course::first_leap());
    let ann = server.join("Ann", Team::Hard);
    route_inputs(&Route::first_leap()).for_each(|keys| server.queue(ann, keys, Route::MSEC.into()));
    server.finish_with(ann, Input::IDLE);
    assert!(server.inbox(ann).line_with("Checkpoint 2/2").is_some());
}

#[test]
fn a_fall_leads_back_to_the_start() {
    let mut server = Server::on(Course::first_leap());
    let ann = server.join("Ann", Team::Hard);
    let start = server.origin(ann);
    server.hold(ann, Input::LEFT, 800);
    server.until("a fall", |server| server.origin(ann).z < 0.0);
    server.until("the way back", |server| server.origin(ann) == start);
}
