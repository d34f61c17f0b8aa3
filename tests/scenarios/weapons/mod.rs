//! Weapons, the grapple and the jetpack.

mod gear;
mod oracle;
mod shots;

use jump_testbed::{Course, Input, PlayerId, Server, Team};

pub const ROCKET_MODEL: &str = "models/objects/rocket/tris.md2";
/// Jumps and fires at the floor.
pub const ROCKET_JUMP: Input = Input::JUMP.attacking().looking(89.0, 0.0);

/// A hall with these settings, and these pickups at the spawn point.
pub fn range(msets: &str, pickups: &[&str]) -> Course {
    pickups.iter().fold(Course::room("range").world_key("mset", msets), |course, class| course.point(class, [0, 0, 24]))
}

/// Ann, with what lies at the spawn point in her hands.
pub fn armed(course: Course, team: Team) -> (Server, PlayerId) {
    let mut server = Server::on(course);
    let ann = server.join("Ann", team);
    server.wait(600);
    (server, ann)
}

/// The folder of the model in a player's hands.
pub fn in_hand(server: &Server, player: PlayerId) -> String {
    let model = server.configstring(jump_ffi::cs::MODELS + u16::from(server.state(player).gun.get()));
    model.split('/').nth(2).unwrap_or_default().to_owned()
}

/// The greatest height that a player reaches in the next two seconds.
pub fn apex(server: &mut Server, player: PlayerId) -> f32 {
    let height = |_| {
        server.frame();
        server.origin(player).z
    };
    (0..20).map(height).fold(f32::MIN, f32::max)
}
