//! Cups: some maps in a row, each for some minutes, with points for each player's best time.

mod commands;
mod keeping;
mod rounds;
mod standings;

use jump_ffi::Slot;
use jump_league::cups::CupResults;
use jump_mapfile::Msets;
use jump_runs::Run;
use jump_runs::league::Cup;
use jump_sql::finish::Saved;

use crate::command::{Args, Caller, Command, HelpTopic, Outcome};
use crate::display::{BoardSource, Widget};
use crate::game::{Feature, Game};

crate::game::states! {
    OnGame is GameStates.cup {
        present: Present => Forever,
        post: keeping::Post => Forever,
        phase: rounds::Phase => Map,
    }
}

/// These would change the map or its clock, or take the cup's place on the HUD.
const BARRED: [&str; 10] =
    ["mapvote", "rtv", "tutorial", "nominate", "rand", "votetime", "mvote", "addtime", "nextmaps", "heat"];

/// Runs a cup that an admin has set up.
pub struct Cups;

/// This server's latest cup.
#[derive(Default)]
struct Present {
    cup: Option<Cup>,
    /// As storage last gave them.
    results: Option<CupResults>,
    /// Whether storage has said if there is one.
    is_loaded: bool,
}

impl Feature for Cups {
    fn commands(&self) -> &'static [Command] {
        commands::COMMANDS
    }

    fn help_topics(&self) -> &'static [HelpTopic] {
        &[HelpTopic {
            word: "cups",
            text: "A cup plays some maps in a row, each for some minutes. Join Hard and run as\n\
                   often as you like: your best time in those minutes earns the round's points.\n\
                   \"cup\" and the scoreboard show the standings, and \"cups\" lists earlier ones.",
        }]
    }

    fn widgets(&self) -> &'static [Widget] {
        &[standings::WIDGET]
    }

    fn boards(&self) -> &'static [BoardSource] {
        &[standings::score_page]
    }

    fn map_changing(&self, game: &mut Game, _: &mut Msets) {
        rounds::interrupt(game);
    }

    fn stop(&self, game: &mut Game) {
        rounds::interrupt(game);
    }

    fn permit(&self, game: &mut Game, _: Caller, command: &Command, _: &Args) -> Outcome {
        if running(game).is_some() && BARRED.contains(&command.name()) {
            return Err("That has to wait until the cup is over.".into());
        }
        Ok(())
    }

    fn saved(&self, game: &mut Game, _: Option<Slot>, run: &Run, _: &Saved) {
        if run.is_ranked() && running(game).is_some() {
            keeping::renew_results(game, |_| {});
        }
    }

    fn records_changed(&self, game: &mut Game) {
        if running(game).is_some() {
            keeping::renew_results(game, |_| {});
        }
    }

    fn frame(&self, game: &mut Game) {
        keeping::tick(game);
        rounds::tick(game);
    }
}

/// The cup that is being played, and the index of its round.
fn running(game: &Game) -> Option<(&Cup, usize)> {
    let cup = game.states.get::<Present>().cup.as_ref()?;
    Some((cup, cup.present_round()?))
}
