//! Choices that are remembered under a player's name.

use std::collections::BTreeMap;

use jump_ffi::Slot;
use jump_runs::PlayerName;
use jump_sql::players::{GetPreferences, SetPreference};

use super::Player;
use crate::command::{Args, Refusal};
use crate::game::{Feature, Game};

/// Loads each player's choices.
pub struct Preferences;

/// A preference that is on or off.
#[derive(Clone, Copy, Debug)]
pub struct Switch {
    pub name: &'static str,
    pub default: bool,
}

#[derive(Default)]
pub(super) struct Choices {
    /// Whose they are; `None` until they have been asked for.
    owner: Option<PlayerName>,
    values: BTreeMap<String, String>,
}

impl Feature for Preferences {
    fn entered(&self, game: &mut Game, slot: Slot) {
        load(game, slot);
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, _: PlayerName) {
        if game.players[slot].is_present() {
            load(game, slot);
        }
    }
}

impl Player {
    /// All that the player has chosen.
    pub fn preferences(&self) -> &BTreeMap<String, String> {
        &self.states.get::<Choices>().values
    }

    /// What the player has chosen, if anything.
    pub fn preference(&self, name: &str) -> Option<&str> {
        self.preferences().get(name).map(String::as_str)
    }
}

impl Game {
    /// Changes a player's choice, now and for their later visits.
    pub fn set_preference(&mut self, slot: Slot, name: &str, value: impl ToString) {
        let (player, value) = (&mut self.players[slot], value.to_string());
        let old = player.states.get_mut::<Choices>().values.insert(name.to_owned(), value.clone());
        if old.as_ref() != Some(&value) {
            self.storage.ask(SetPreference { player: player.name, name: name.to_owned(), value: Some(value) });
        }
    }
}

impl Switch {
    /// Whether a player has it on.
    pub fn is_on(self, player: &Player) -> bool {
        player.preference(self.name).map_or(self.default, |value| value == "on")
    }

    /// Does what a command with the usage `[on|off]` asks: without an argument it flips. Returns the new position.
    pub fn set_by(self, game: &mut Game, slot: Slot, args: &Args) -> Result<bool, Refusal> {
        let is_on = match args.keyword(0).as_str() {
            "" => !self.is_on(&game.players[slot]),
            "on" | "1" => true,
            "off" | "0" => false,
            _ => return Err(Refusal::Usage),
        };
        game.set_preference(slot, self.name, if is_on { "on" } else { "off" });
        Ok(is_on)
    }
}

fn load(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let (id, name) = (player.id, player.name);
    let choices = player.states.get_mut::<Choices>();
    if choices.owner == Some(name) {
        return;
    }
    *choices = Choices { owner: Some(name), values: BTreeMap::new() };
    game.ask_for(id, GetPreferences(name), move |game, _, mut stored| {
        let choices = game.players[slot].states.get_mut::<Choices>();
        if choices.owner == Some(name) {
            // What was chosen while the answer was on its way is newer.
            stored.append(&mut choices.values);
            choices.values = stored;
            game.notify("preferences_loaded", |feature, game| feature.preferences_loaded(game, slot));
        }
    });
}
