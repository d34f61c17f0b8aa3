//! Small things that a player switches for themselves.

mod autorecord;
mod flashlight;
mod identify;
mod messages;

use jump_ffi::Slot;
use jump_sql::finish::Finish;
pub use messages::Messages;

use crate::command::{Args, Command, Outcome};
use crate::display::{Modes, Widget};
use crate::game::{Feature, Game};
use crate::player::{Moved, Switch};
use crate::run::ALL_TIMES;
use crate::server::CvarDeclaration;
use crate::world::MAP_MESSAGES;

crate::game::states! {
    OnGame is GameStates.options {
        on_by_default: messages::OnByDefault => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.options {
        has_chosen: messages::HasChosen => Forever,
        is_on: autorecord::IsOn => Forever,
        demo: autorecord::Demo => Map,
        light: flashlight::Light => Map,
        aimed_at: identify::AimedAt => Map,
    }
}

const GRAVITY_NOTES: Switch = Switch { name: "debug", default: false };

const COMMANDS: &[Command] = &[
    Command::player(&["cmsg"], "[on|off]", "Shows or hides the map's messages", |game, slot, args| {
        switch(game, slot, args, MAP_MESSAGES, "Map messages")
    }),
    Command::player(&["showtimes"], "[on|off]", "Shows all of others' finishes, or only bests", |game, slot, args| {
        switch(game, slot, args, ALL_TIMES, "Others' slower finishes")
    }),
    Command::player(&["debug"], "[on|off]", "Prints each change of your gravity", |game, slot, args| {
        switch(game, slot, args, GRAVITY_NOTES, "Changes of gravity")
    }),
    Command::player(&["id"], "[on|off]", "Names the player that you aim at", |game, slot, args| {
        switch(game, slot, args, identify::NAMES, "Players' names")
    }),
    Command::player(
        &["messages"],
        "[kind|all] [on|off]",
        "Lists or switches hints, medals and other unasked messages",
        messages::command,
    ),
    Command::player(&["flashlight"], "", "Lights up what you aim at", flashlight::toggle),
    Command::player(&["autorecord"], "", "Has your client record a demo of each run on Hard", autorecord::toggle),
];

/// The options that belong to no larger feature.
pub struct Options;

impl Feature for Options {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn widgets(&self) -> &'static [Widget] {
        const MODES: Modes = Modes::PLAYING.union(Modes::SPECTATING);
        &[Widget { name: "id", help: "The player aimed at", modes: MODES, draw: identify::draw }]
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[messages::DEFAULT]
    }

    fn preferences_loaded(&self, game: &mut Game, slot: Slot) {
        game.players[slot].states.get_mut::<messages::HasChosen>().0 = true;
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: jump_runs::PlayerName) {
        if game.players[slot].name != old_name {
            game.players[slot].states.get_mut::<messages::HasChosen>().0 = false;
        }
    }

    fn map_loaded(&self, game: &mut Game) {
        game.states.get_mut::<messages::OnByDefault>().0 = messages::DEFAULT.number(&game.engine) != 0.0;
        flashlight::precache(game);
    }

    fn spawned(&self, game: &mut Game, slot: Slot) {
        autorecord::restart(game, slot);
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        flashlight::put_out(game, slot);
    }

    fn after_move(&self, game: &mut Game, slot: Slot, moved: &Moved) {
        if let Some(gravity) = moved.new_gravity.filter(|_| GRAVITY_NOTES.is_on(&game.players[slot])) {
            game.tell(slot, format!("Your gravity is {gravity}."));
        }
    }

    fn finishing(&self, game: &mut Game, slot: Slot, _: &mut Finish) {
        autorecord::keep(game, slot);
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        identify::look(game, slot);
        flashlight::shine(game, slot);
    }
}

fn switch(game: &mut Game, slot: Slot, args: &Args, switch: Switch, things: &str) -> Outcome {
    let is_on = switch.set_by(game, slot, args)?;
    game.tell(slot, format!("{things} are {}.", if is_on { "shown" } else { "hidden" }));
    Ok(())
}
