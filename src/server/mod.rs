//! What the operator deals with: the folder, cvars, logs and `sv status`.

mod cvars;
mod disk;
mod exposure;
#[cfg(debug_assertions)]
pub mod faults;
mod frame_cost;
mod logs;
mod next_maps;
mod notices;
mod place;
mod status;

pub use cvars::CvarDeclaration;
pub(crate) use cvars::{declare_cvars, storage_settings};
pub use disk::Disk;
pub(crate) use frame_cost::FrameCost;
pub(crate) use logs::Logs;
pub use logs::{log_activity, log_completion};
pub use next_maps::NextMaps;
pub use place::Place;

use crate::command::Command;
use crate::game::{Feature, Game};

crate::game::states! {
    OnGame is GameStates.server {
        #[cfg(debug_assertions)]
        armed: faults::Armed => Map,
        worker: disk::Worker => Forever,
        next_maps: NextMaps => Map,
        told: notices::Told => Forever,
        frame_cost: FrameCost => Forever,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.server {
        #[cfg(debug_assertions)]
        armed: faults::Armed => Map,
    }
}

/// The server's own cvars, and its health.
pub struct Operation;

impl Feature for Operation {
    fn commands(&self) -> &'static [Command] {
        status::COMMANDS
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        cvars::ALL
    }

    fn start(&self, game: &mut Game) {
        if let Some(warning) = exposure::warning(game) {
            log::warn!("{warning}");
        }
    }

    fn frame(&self, game: &mut Game) {
        notices::tell_console(game);
    }

    fn status(&self, game: &Game, lines: &mut Vec<String>) {
        lines.extend(exposure::warning(game).map(|warning| format!("warning: {warning}")));
    }
}
