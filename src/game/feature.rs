//! How a feature plugs into the game.

use glam::Vec3;
use jump_ffi::{Slot, UserCmd};
use jump_mapfile::Msets;
use jump_runs::{PlayerName, Run, RunId, Team};
use jump_sql::finish::{Finish, Saved};

use super::Game;
use crate::command::{Args, Caller, Command, HelpTopic, Outcome};
use crate::display::{BoardSource, View, Widget};
use crate::player::{Claim, Moved, Player, Step, Tick};
use crate::server::CvarDeclaration;

/// A part of the game: what it declares, and the moments at which it acts. All of it is optional.
///
/// A feature is a unit struct listed in `src/features.rs`. Its data is listed in its module's `states!`.
#[expect(unused_variables, reason = "the default bodies are empty, and the names document the arguments")]
pub trait Feature: Sync {
    /// Its console commands.
    fn commands(&self) -> &'static [Command] {
        &[]
    }

    /// What `help` explains of it, besides its commands.
    fn help_topics(&self) -> &'static [HelpTopic] {
        &[]
    }

    /// Its cvars, which exist by the time of `start`.
    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[]
    }

    /// Its parts of the status bar.
    fn widgets(&self) -> &'static [Widget] {
        &[]
    }

    /// Its pages of `score`.
    fn boards(&self) -> &'static [BoardSource] {
        &[]
    }

    /// The library was loaded. There is no map yet, and the disk may be used.
    fn start(&self, game: &mut Game) {}

    /// The library is being unloaded: end every thread. Storage still takes writes.
    fn stop(&self, game: &mut Game) {}

    /// A map is loading. `game.level` and all state are still the last one's, but its entities are gone.
    /// `defaults` are the server's map settings, which the map's own will override.
    fn map_changing(&self, game: &mut Game, defaults: &mut Msets) {}

    /// A map was loaded: register assets and make entities. The disk may be used.
    fn map_loaded(&self, game: &mut Game) {}

    /// The map has one minute left.
    fn last_minute_began(&self, game: &mut Game) {}

    /// It is settled that the map will change.
    fn next_map_chosen(&self, game: &mut Game) {}

    /// A client is connecting, and `game.players[slot]` describes it. An error is the reason to refuse it.
    fn admit(&self, game: &mut Game, slot: Slot) -> Result<(), String> {
        Ok(())
    }

    /// A player has loaded the map and is a spectator. This comes again on every map.
    fn entered(&self, game: &mut Game, slot: Slot) {}

    /// A player's settings changed, or their name, which was `old_name`.
    fn userinfo_changed(&self, game: &mut Game, slot: Slot, old_name: PlayerName) {}

    /// The claim on the name that a player has chosen, if there is one. The first answer holds.
    fn claim_on(&self, game: &Game, player: &Player) -> Option<Claim> {
        None
    }

    /// Whether others may be shown this name for a player. A change to one that they may not waits, and whoever comes
    /// under one is [hushed](Game::is_hushed).
    fn permit_name(&self, game: &Game, player: &Player, name: PlayerName) -> bool {
        true
    }

    /// A player's remembered choices have arrived, shortly after they entered or changed their name.
    fn preferences_loaded(&self, game: &mut Game, slot: Slot) {}

    /// A player is leaving, or the server is stopping. Their state is dropped next.
    fn leaving(&self, game: &mut Game, slot: Slot) {}

    /// A player is about to join Easy or Hard. An error keeps them where they are, and is told to them.
    fn permit_join(&self, game: &Game, slot: Slot, team: Team) -> Outcome {
        Ok(())
    }

    /// A player typed `team` and this word. An answer is the team that it means on this map.
    fn team_named(&self, game: &mut Game, slot: Slot, word: &str) -> Option<Team> {
        None
    }

    /// Where a player is to spawn, and where they look. The first answer holds.
    fn spawn_point(&self, game: &mut Game, slot: Slot) -> Option<(Vec3, Vec3)> {
        None
    }

    /// What a player wears in place of their team's skin. The first answer holds.
    fn skin_of<'a>(&self, game: &Game, player: &'a Player) -> Option<&'a str> {
        None
    }

    /// A player's attempt is over, since they are about to spawn, change team, leave or change map.
    fn attempt_ending(&self, game: &mut Game, slot: Slot) {}

    /// A player stands at a spawn point with a fresh timer, or has become a spectator.
    fn spawned(&self, game: &mut Game, slot: Slot) {}

    /// A command is about to run. An error stops it, and is told to the caller.
    fn permit(&self, game: &mut Game, caller: Caller, command: &Command, args: &Args) -> Outcome {
        Ok(())
    }

    /// A command has run, or was refused.
    fn command_ran(&self, game: &mut Game, caller: Caller, command: &Command, args: &Args, outcome: &Outcome) {}

    /// A player typed something that is no command. The first feature to answer has dealt with it.
    fn unknown_command(&self, game: &mut Game, slot: Slot, args: &Args) -> Option<Outcome> {
        None
    }

    /// A player pressed "next" (1) or "previous" (-1) with no menu open.
    fn next_pressed(&self, game: &mut Game, slot: Slot, step: isize) {}

    /// What follows is done for this player, and must meet the map as they have it.
    fn turn_to(&self, game: &mut Game, slot: Slot) {}

    /// A player sent input, whether or not it will move them. Must not allocate.
    fn input_arrived(&self, game: &mut Game, slot: Slot, command: &UserCmd, previous: &UserCmd) {}

    /// Takes a player's input over. True keeps it from moving or timing them, as for a camera.
    fn intercept(&self, game: &mut Game, slot: Slot, command: &UserCmd, previous: &UserCmd) -> bool {
        false
    }

    /// A player's timer has started or restarted, with the command now being run.
    fn run_started(&self, game: &mut Game, slot: Slot) {}

    /// A command is about to move a player. Must not allocate.
    fn before_move(&self, game: &mut Game, slot: Slot, step: &mut Step) {}

    /// A command has moved a player. Must not allocate unless something happened.
    fn after_move(&self, game: &mut Game, slot: Slot, moved: &Moved) {}

    /// A run is about to be saved, after every `after_move` of its last command.
    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {}

    /// A run is durable and announced. `slot` is `None` if its player has left; the map may have changed too.
    fn saved(&self, game: &mut Game, slot: Option<Slot>, run: &Run, saved: &Saved) {}

    /// [`crate::run::TopTimes`] has been loaded or has changed.
    fn records_changed(&self, game: &mut Game) {}

    /// A run whose replay may be in use has been taken off the boards.
    fn run_removed(&self, game: &mut Game, run: RunId) {}

    /// Time passes for some players, or for what all of them share. Whatever can affect a run moves here.
    fn tick(&self, game: &mut Game, tick: Tick) {}

    /// The first half of a frame. From the phase of the rules on, the ticks that were due have run.
    fn frame(&self, game: &mut Game) {}

    /// Everything has moved: keep account of where the frame left this player.
    fn after_frame(&self, game: &mut Game, slot: Slot) {}

    /// The second half, once every player's plain view is set: change what this one sees, or how they look.
    fn view(&self, game: &mut Game, slot: Slot) {}

    /// Changes whose figures a player's HUD shows.
    fn hud_view(&self, game: &Game, view: &mut View) {}

    /// Adds `label: value` lines to `sv status`.
    fn status(&self, game: &Game, lines: &mut Vec<String>) {}
}
