//! Each player's own clock, and their own doors and lifts.

mod delivery;
mod fairness;
mod live;
mod sight;
mod waiting;

use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};

use crate::world::{entity, gate, lane};

/// Whether each player has a world of their own, for tests of both kinds.
const BOTH: [bool; 2] = [true, false];

fn start(course: &Course, is_own: bool) -> Server {
    let setup = Setup::new(course.clone()).cvar("maxclients", 16);
    if is_own { setup.filtering_entities() } else { setup }.start()
}

/// Ann, at the start.
fn alone(course: &Course, is_own: bool) -> (Server, PlayerId) {
    let mut server = start(course, is_own);
    let ann = server.join("Ann", Team::Hard);
    (server, ann)
}

/// A door at 500, the map's first brush, that a trigger at 100 sets off.
fn lane_with_door(door: &str, trigger: &str) -> Course {
    let door: Entity = gate("func_door", 500..516, &format!("targetname=door angle=-1 {door}"));
    lane("", [door, gate("trigger_once", 100..110, &format!("target=door {trigger}"))])
}

/// A lift at 200, the map's first brush, up to a ledge with the finish.
fn lane_with_lift() -> Course {
    lane("", [entity("func_plat", "height=300 speed=100").volume([200, -128, 292], [330, 128, 308])])
        .without("weapon_railgun")
        .block([330, -128, 0], [1028, 128, 308])
        .point("weapon_railgun", [900, 0, 332])
}

/// How far the map's first brush is above where it was drawn, on a player's screen.
fn height_for(server: &Server, player: PlayerId) -> f32 {
    let is_first = |model: u8| server.configstring(jump_ffi::cs::MODELS + u16::from(model)) == "*1";
    server.entities_seen_by(player).iter().find(|entity| is_first(entity.model.get())).expect("it is sent").origin.z
}

/// Runs until past `x`, and lets go.
fn run_past(server: &mut Server, player: PlayerId, x: f32) {
    server.press(player, Input::FORWARD);
    server.until("the place", |server| server.origin(player).x > x);
    server.press(player, Input::IDLE);
}
