//! What the operator deals with: the folder, cvars, logs and `sv status`.

mod booking;
mod calendar;
mod cvars;
mod disk;
mod exposure;
#[cfg(debug_assertions)]
pub mod faults;
mod frame_cost;
mod launcher;
mod logs;
mod misplaced;
mod move_limit;
mod next_maps;
mod notices;
mod place;
mod status;

pub use booking::Booking;
pub use cvars::CvarDeclaration;
pub use cvars::SHARED_WORLD;
pub(crate) use cvars::{declare_cvars, storage_settings};
pub use disk::Disk;
pub(crate) use frame_cost::FrameCost;
pub(crate) use logs::Logs;
pub use logs::{log_activity, log_completion};
pub use move_limit::admit_move;
pub use next_maps::NextMaps;
pub use place::Place;

use crate::command::Command;
use crate::game::{Feature, Game};

crate::game::states! {
    OnGame is GameStates.server {
        booking: Booking => Map,
        shift: calendar::Shift => Forever,
        #[cfg(debug_assertions)]
        armed: faults::Armed => Map,
        worker: disk::Worker => Forever,
        next_maps: NextMaps => Map,
        told: notices::Told => Forever,
        frame_cost: FrameCost => Forever,
        misplaced: misplaced::Advice => Forever,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.server {
        #[cfg(debug_assertions)]
        armed: faults::Armed => Map,
        moves: move_limit::RecentMoves => Forever,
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
        exposure::close_secrets(game);
        *game.states.get_mut() = misplaced::Advice::find(&game.place);
        for warning in warnings(game) {
            log::warn!("{warning}");
            game.engine.print_to_console(format!("warning: {warning}\n").as_bytes());
        }
        launcher::report_start();
    }

    fn map_loaded(&self, game: &mut Game) {
        launcher::report_map(game);
    }

    fn stop(&self, game: &mut Game) {
        launcher::report_stop(&game.engine);
    }

    fn frame(&self, game: &mut Game) {
        notices::tell_console(game);
        move_limit::frame(game);
        launcher::make_reload_a_restart(&mut game.engine);
    }

    fn status(&self, game: &Game, lines: &mut Vec<String>) {
        lines.extend(warnings(game).map(|warning| format!("warning: {warning}")));
    }
}

fn warnings(game: &Game) -> impl Iterator<Item = String> + use<> {
    exposure::warning(game).into_iter().chain(game.states.get::<misplaced::Advice>().0.clone())
}
