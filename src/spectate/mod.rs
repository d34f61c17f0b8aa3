//! Looking on: cameras, the chase, and who sees whom.

mod camera;
mod chase;
mod figure;
mod jumpers;

pub use camera::{Camera, look_through};
pub use chase::Chase;
pub use figure::{Figure, Figures};
pub use jumpers::{Jumpers, hides_others};

crate::game::states! {
    OnPlayer is PlayerStates.spectate {
        last_frame: camera::LastFrame => Map,
        is_shown: chase::IsShown => Attempt,
    }
}
