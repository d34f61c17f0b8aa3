//! Racing a recorded run: a private beam, on Q2PRO a private ghost too, and the record's ghost for all.

mod ghost;
mod pace;

use std::sync::Arc;

pub use ghost::Ghost;
use jump_ffi::Slot;
use jump_hud::{BarFull, Topic};
use jump_runs::replay::Playback;
use jump_runs::{Run, RunId, RunTime};
use jump_sql::finish::Saved;

use crate::command::{Args, Command, Outcome, Refusal};
use crate::display::{Bar, Modes, Text, View, Widget};
use crate::game::{Feature, Game};
use crate::player::{Player, Switch};
use crate::replay::{self, Choice};

crate::game::states! {
    OnGame is GameStates.race {
        haunt: ghost::Haunt => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.race {
        hidden_from: ghost::HiddenFrom => Map,
        racing: Racing => Map,
        body: pace::Body => Map,
    }
}

const BODY: Switch = Switch { name: "race_ghost", default: false };
const DELAY: &str = "race_delay";
const DEFAULT_DELAY_SECONDS: f64 = 0.2;
const MAX_DELAY_SECONDS: f64 = 10.0;

/// The `race` command and what it draws.
pub struct Race;

#[derive(Default)]
struct Racing {
    /// What was last asked for, while it loads.
    awaited: Option<Choice>,
    choice: Option<Choice>,
    rival: Option<Arc<Playback>>,
    /// What the choice means since the board changed. It waits for the end of the run in progress.
    successor: Option<Arc<Playback>>,
}

/// The run that a player races.
pub fn rival(player: &Player) -> Option<&Arc<Playback>> {
    player.states.get::<Racing>().rival.as_ref()
}

impl Feature for Race {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(
                    &["race"],
                    "[rank | self | now | <player> | name <player> | g <rank> | off | delay [seconds] | ghost]",
                    "Races a run's beam; the record's by default",
                    race,
                ),
                Command::player(&["raceglobal"], "[rank]", "Races a run on the global board", |game, slot, args| {
                    start(game, slot, Choice::Global(Some(args.optional(0)?.unwrap_or(1).max(1))))
                }),
            ]
        }
    }

    fn widgets(&self) -> &'static [Widget] {
        &[Widget { name: "race", help: "The time being raced", modes: Modes::TIMED, draw: caption }]
    }

    fn records_changed(&self, game: &mut Game) {
        game.players.present_slots().for_each(|slot| refresh(game, slot));
    }

    fn run_removed(&self, game: &mut Game, run: RunId) {
        let is_it = |playback: &mut Arc<Playback>| playback.header.run.id == run;
        for slot in game.players.present_slots() {
            racing(game, slot).successor.take_if(is_it);
            if racing(game, slot).rival.take_if(is_it).is_some() {
                game.tell(slot, "The run that you raced has been removed.");
            }
        }
    }

    /// The fastest run of this visit to the map need not be anybody's best.
    fn saved(&self, game: &mut Game, _: Option<Slot>, _: &Run, _: &Saved) {
        for slot in game.players.present_slots() {
            if racing(game, slot).choice == Some(Choice::Now) {
                refresh(game, slot);
            }
        }
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        pace::remove_body(game, slot);
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        if !game.players[slot].timer.is_running() {
            adopt_successor(game, slot);
        }
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        pace::show(game, slot);
    }

    /// With a key held, no frame finds the timer waiting.
    fn spawned(&self, game: &mut Game, slot: Slot) {
        adopt_successor(game, slot);
    }
}

fn adopt_successor(game: &mut Game, slot: Slot) {
    if let Some(successor) = racing(game, slot).successor.take() {
        adopt(game, slot, successor);
    }
}

fn race(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    match args.keyword(0).as_str() {
        "off" => {
            *racing(game, slot) = Racing::default();
            game.tell(slot, "You are not racing.");
            Ok(())
        }
        "delay" => set_delay(game, slot, args),
        "ghost" => {
            if !game.engine.has_private_entities() {
                return Err("A ghost of your own takes a Q2PRO server; the beam works everywhere.".into());
            }
            let is_on = BODY.set_by(game, slot, &args.shifted())?;
            game.tell(slot, if is_on { "You race a ghost as well as the beam." } else { "You race the beam alone." });
            Ok(())
        }
        _ => start(game, slot, Choice::parse(args, 0)?),
    }
}

/// Has a player race a run, once it has loaded.
pub fn start(game: &mut Game, slot: Slot, choice: Choice) -> Outcome {
    if !game.gsets().allow_race_spark {
        return Err("Racing is switched off on this server.".into());
    }
    racing(game, slot).awaited = Some(choice);
    replay::fetch(game, slot, choice, move |game, found| {
        if racing(game, slot).awaited.take_if(|awaited| *awaited == choice).is_none() {
            return;
        }
        match found {
            Ok(playback) => {
                *racing(game, slot) = Racing { choice: Some(choice), ..Racing::default() };
                adopt(game, slot, playback);
            }
            Err(reason) => game.tell(slot, reason),
        }
    });
    Ok(())
}

/// Finds what a player's choice means now.
fn refresh(game: &mut Game, slot: Slot) {
    let Some(choice) = racing(game, slot).choice.filter(|choice| !matches!(choice, Choice::Global(_))) else { return };
    replay::fetch(game, slot, choice, move |game, found| {
        let racing = racing(game, slot);
        if let Ok(playback) = found
            && racing.choice == Some(choice)
        {
            let raced = racing.rival.as_ref().map(|rival| rival.header.run.id);
            racing.successor = Some(playback).filter(|playback| raced != Some(playback.header.run.id));
        }
    });
}

fn adopt(game: &mut Game, slot: Slot, playback: Arc<Playback>) {
    game.tell(slot, format!("Racing {}.", replay::title(game, &playback)));
    racing(game, slot).rival = Some(playback);
}

fn set_delay(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    if let Some(seconds) = args.optional::<f64>(1)? {
        if !(-MAX_DELAY_SECONDS..=MAX_DELAY_SECONDS).contains(&seconds) {
            return Err(Refusal::from("The delay is from -10 to 10 seconds."));
        }
        game.set_preference(slot, DELAY, (seconds * 1000.0).round() / 1000.0);
    }
    let seconds = head_start_ms(&game.players[slot]) / 1000.0;
    let side = if seconds < 0.0 { "behind" } else { "ahead of" };
    game.tell(slot, format!("The race line runs {:.3} seconds {side} its true time.", seconds.abs()));
    Ok(())
}

fn head_start_ms(player: &Player) -> f64 {
    player.preference(DELAY).and_then(|seconds| seconds.parse().ok()).unwrap_or(DEFAULT_DELAY_SECONDS) * 1000.0
}

fn racing(game: &mut Game, slot: Slot) -> &mut Racing {
    game.players[slot].states.get_mut()
}

fn caption(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let time = |game: &Game, view: &View| Some(rival(&game.players[view.subject])?.header.run.time.ms().into());
    bar.say(Topic::Race, Text::Of(time, |ms, line| line.labelled("Race", RunTime::from_ms(ms as u32))));
    Ok(())
}
