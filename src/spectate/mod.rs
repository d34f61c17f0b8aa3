//! Looking on: cameras, the chase, and who sees whom.

mod camera;
mod chase;
mod figure;
mod jumpers;

pub use camera::{Camera, look_through};
pub use chase::{Chase, chase_another, chased, chasers, tell_with_chasers};
pub use figure::{Figure, Figures};
pub use jumpers::{Jumpers, flash_from_player, hides_others, play_from_player, skin_instead};

crate::game::states! {
    OnPlayer is PlayerStates.spectate {
        last_frame: camera::LastFrame => Map,
        chasing: chase::Chasing => Attempt,
        hidden: jumpers::Hidden => Map,
    }
}
