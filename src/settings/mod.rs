//! The server's settings.

use jump_mapfile::{Gsets, Msets, Settings, Warning};

use crate::game::{Feature, Game};

crate::game::states! {
    OnGame is GameStates.settings {
        settings: Settings => Forever,
    }
}

impl Game {
    /// The server's settings. They can change in mid-map.
    pub fn gsets(&self) -> &Gsets {
        &self.states.get::<Settings>().gsets
    }

    /// Tells the operator what is wrong with a file.
    pub fn report_warnings(&self, warnings: &[Warning]) {
        for warning in warnings {
            log::warn!("{warning}");
            self.engine.print_to_console(format!("{warning}\n").as_bytes());
        }
    }
}

/// Reads `jump_mod.cfg` for every map.
pub struct Configuration;

impl Feature for Configuration {
    fn map_changing(&self, game: &mut Game, defaults: &mut Msets) {
        let (settings, warnings) = Settings::load(&game.place.jump_dir);
        game.report_warnings(&warnings);
        defaults.clone_from(&settings.default_msets);
        *game.states.get_mut() = settings;
    }
}
