//! A newcomer's first hour: what the game says by itself, its menus, and the names that other timers have taught.

mod familiar;
mod hints;
mod menus;
mod motd;
mod topics;

use jump_ffi::Slot;
use jump_runs::{Run, Team};
use jump_sql::finish::Saved;

use crate::command::{Args, Caller, Command, HelpTopic, Outcome};
use crate::game::{Feature, Game};
use crate::options::Messages;
use crate::uplink::{self, Delivered};

pub use familiar::FamiliarNames;
pub use menus::Menus;

crate::game::states! {
    OnGame is GameStates.welcome {
        motd: motd::Motd => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.welcome {
        greeted: Greeted => Forever,
        habits: hints::Habits => Forever,
    }
}

/// Greets players, and gives hints.
pub struct Welcome;

/// What a player has been told since they connected.
#[derive(Default)]
struct Greeted {
    on_arrival: bool,
    on_easy: bool,
    on_hard: bool,
    at_help: bool,
}

impl Feature for Welcome {
    fn commands(&self) -> &'static [Command] {
        const { &[Command::anyone(&["motd"], "", "Shows the server's message of the day", motd::show)] }
    }

    fn help_topics(&self) -> &'static [HelpTopic] {
        topics::ALL
    }

    fn map_loaded(&self, game: &mut Game) {
        motd::load(game);
    }

    fn command_ran(&self, game: &mut Game, caller: Caller, command: &Command, args: &Args, outcome: &Outcome) {
        if let (Some(slot), Ok(())) = (caller.slot(), outcome) {
            hints::note_command(game, slot, command.name());
            let greeted = game.players[slot].states.get_mut::<Greeted>();
            if command.name() == "help" && args.get(0).is_none() && !std::mem::replace(&mut greeted.at_help, true) {
                Messages::WELCOME.tell(game, slot, "New here? Try \"help start\" and \"commands\".");
            }
        }
    }

    fn saved(&self, game: &mut Game, slot: Option<Slot>, run: &Run, saved: &Saved) {
        if let Some(slot) = slot.filter(|_| run.is_ranked()) {
            hints::note_finish(game, slot, saved);
        }
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        greet(game, slot);
        hints::offer(game, slot);
    }
}

fn greet(game: &mut Game, slot: Slot) {
    let player = &game.players[slot];
    let Greeted { on_arrival, on_easy, on_hard, .. } = *player.states.get();
    let is_new_team = player.team.is_some_and(|team| if team == Team::Easy { !on_easy } else { !on_hard });
    if on_arrival && !is_new_team || !Messages::WELCOME.are_wanted(game, player) {
        return;
    }
    let (team, greeted) = (player.team, game.players[slot].states.get_mut::<Greeted>());
    let lines = match team {
        _ if !std::mem::replace(&mut greeted.on_arrival, true) => motd::text(game).to_owned(),
        Some(Team::Easy) => {
            greeted.on_easy = true;
            "Easy is for practice: \"store\" saves your place, and \"recall\" returns to it.".to_owned()
        }
        _ => {
            greeted.on_hard = true;
            "Hard is ranked: your first key starts the clock, and \"kill\" starts again.".to_owned()
        }
    };
    game.tell(slot, lines);
}

/// Follows a global best with the address of its page.
pub fn link_to_page(game: &mut Game, slot: Slot, delivered: Delivered) {
    if let Some(website) = uplink::website(game).filter(|_| delivered.is_best) {
        Messages::LINKS.tell(game, slot, format!("Watch it at {website}/runs/{}", delivered.run));
    }
}
