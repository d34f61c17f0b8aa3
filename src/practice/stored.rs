//! A store as the database holds it, in JSON. These types are frozen; [`crate::world::stored`] has the rules.

use glam::Vec3;
use jump_ffi::{Bounds, Contents, MoveState};
use jump_runs::RunTime;

use crate::player;
use crate::weapon::stored::Arsenal;
use crate::world::stored::{Condition, StoredMoment, frozen};

frozen! {
    struct Store of super::Snapshot {
        body: Body,
        #[serde(rename = "standing")]
        condition: Condition,
        arsenal: Arsenal, elapsed: RunTime, splits: Vec<RunTime>, is_finished: bool,
        #[serde(default)]
        is_in_play: bool,
        #[serde(default)]
        geometry: Option<u32>,
        #[serde(default)]
        world: Option<StoredMoment>,
    } without { clock };
    struct Body of player::Body {
        mode: Mode, origin: Vec3, velocity: Vec3, view_angles: Vec3, view_height: f32, bounds: Bounds,
        movement: MoveState, last_result: MoveState, liquid: Contents, water_level: u8,
    } without { ground };
    enum Mode of player::Mode { Walking, Flying, Dead };
}
