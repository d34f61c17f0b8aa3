//! Figures that help a player learn a map. None of it changes how anyone moves.

mod effort;
mod gap;
mod jump_meter;
mod jumps;
mod route;
mod splits;

pub use effort::Efforts;
pub use gap::{LiveGap, lose_route, report_checkpoint};
pub use jumps::{JumpStatistics, interrupt_jump};
pub use splits::Splits;

crate::game::states! {
    OnPlayer is PlayerStates.learn {
        unsaved: effort::Unsaved => Map,
        is_counted: effort::IsCounted => Attempt,
        reference: gap::Reference => Map,
        so_far: gap::GapSoFar => Attempt,
        own: jumps::Own => Map,
        watched: jumps::Watched => Attempt,
        latest: splits::Latest => Map,
    }
}
