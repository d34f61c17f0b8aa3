//! What is drawn over a player's view: the status bar, and a menu or scoreboard.

mod finish;
mod join_menu;
mod scoreboards;
mod screen;
mod status_bar;
mod toggles;
mod view;
mod widgets;

pub use finish::show_finish;
use jump_ffi::Slot;
use jump_hud::slots;
pub use screen::{
    BoardSource, Choices, Screens, close_screen, free_columns, has_screen_open, next_board, open_best_times, open_menu,
};
pub use status_bar::{
    Bar, Modes, Text, Widget, all_widgets, rebuild_status_bar, rebuild_status_bars, switch_all_status_bars,
};
pub use toggles::{has_classic_hud, shows};
pub use view::View;
pub use widgets::Hud;

use crate::game::Game;

crate::game::states! {
    OnGame is GameStates.display {
        all_off: status_bar::AllOff => Map,
        key_pictures: widgets::KeyPictures => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.display {
        fps_meter: jump_runs::replay::FpsMeter => Forever,
        open_screen: screen::OpenScreen => Map,
        current_bar: status_bar::CurrentBar => Map,
    }
}

/// Gives recordings of the whole server a status bar that reads right on any player's stats. It must come before any
/// client has its own.
pub(crate) fn share_status_bar(game: &mut Game) {
    let mut bar = Bar::of_a_run(game.level.name.as_str());
    bar.borrow_status_lines();
    crate::output::show_to_recorder(game, jump_ffi::cs::STATUS_BAR, bar.as_bytes());
}

/// Sets a player's stats, and queues whatever else of their HUD has changed.
pub(crate) fn update(game: &mut Game, slot: Slot) {
    let view = View::of(game, slot);
    let mut stats = status_bar::fill(game, &view);
    stats[slots::LAYOUTS] = screen::update(game, slot, view.countdown).into();
    // Server browsers have long told the teams apart by these scores.
    stats[slots::FRAGS] = match game.players[slot].team {
        Some(jump_runs::Team::Easy) => -1,
        Some(jump_runs::Team::Hard) => 0,
        None => 1,
    };
    game.engine.player_state_mut(slot).stats = stats;
}
