//! Stores, rewinding and the other aids to practice.

mod moving;
mod ranked;
mod rewind;
mod segments;
mod stores;
mod takeover;

use jump_testbed::{Course, PlayerId, Server, Team};

/// Ann, at the start of the lane.
fn on_lane(team: Team) -> (Server, PlayerId) {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", team);
    (server, ann)
}
