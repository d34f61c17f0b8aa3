//! `heat` and `ready`.

use std::time::Duration;

use jump_ffi::Slot;
use jump_hud::green;
use jump_runs::Team;
use jump_sql::heats::ListHeats;

use super::rules::{Heat, Phase, Status};
use super::{Current, heat, heat_mut, result_lines, status};
use crate::command::{self, Args, Command, Outcome, Refusal};
use crate::game::Game;

const MAX_ROUNDS: u32 = 9;
const DEFAULT_MINUTES: u32 = 5;
const MAX_MINUTES: u32 = 60;
/// Opening a heat is announced to everyone, so it cannot be done at the rate of a key press.
const BETWEEN_OPENINGS: Duration = Duration::from_secs(10);
const RESULTS_SHOWN: u32 = 3;
const NO_HEAT: &str = "No heat is open; \"heat\" opens one.";

pub(super) const ALL: &[Command] = &[
    Command::player(
        &["heat"],
        "[rounds [minutes] | start | leave | cancel | results]",
        "Opens a race on this map, best of so many rounds; or starts, leaves or cancels it, or lists the last ones",
        heat_command,
    ),
    Command::player(&["ready"], "[heat]", "Enters the open heat", ready),
];

/// Heats are numbered across maps, so that a `ready` meant for an earlier one never fits a later one.
#[derive(Default)]
pub(super) struct Openings(u32);

#[derive(Default)]
pub(super) struct MayOpenFrom(Duration);

fn heat_command(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    match args.keyword(0).as_str() {
        "start" => start(game, slot),
        "leave" => leave(game, slot),
        "cancel" => cancel(game, slot),
        "results" => results(game, slot),
        _ => open(game, slot, args.optional(0)?.unwrap_or(1), args.optional(1)?.unwrap_or(DEFAULT_MINUTES)),
    }
}

fn open(game: &mut Game, slot: Slot, rounds: u32, minutes: u32) -> Outcome {
    game.refuse_hushed(slot)?;
    if let Some(heat) = heat(game) {
        return Err(format!("Heat {} is open already; \"ready\" enters it.", heat.number).into());
    }
    if !(1..=MAX_ROUNDS).contains(&rounds) || !(1..=MAX_MINUTES).contains(&minutes) {
        return Err(format!("A heat has 1 to {MAX_ROUNDS} rounds of 1 to {MAX_MINUTES} minutes.").into());
    }
    let (now, opener) = (game.engine.now(), &mut game.players[slot]);
    let may_open_from = &mut opener.states.get_mut::<MayOpenFrom>().0;
    if now < *may_open_from {
        return Err("You have only just opened a heat; wait a few seconds.".into());
    }
    *may_open_from = now + BETWEEN_OPENINGS;

    game.states.get_mut::<Openings>().0 += 1;
    let number = game.states.get::<Openings>().0;
    let heat = Heat::open(number, rounds, Duration::from_secs(u64::from(minutes) * 60), now);
    *game.states.get_mut() = Current { heat: Some(heat), opener: Some(opener.id) };
    let length = if rounds > 1 { format!(", best of {rounds}") } else { String::new() };
    let line = format!("{} opens heat {number}{length}. Type \"ready\" to enter.", opener.name.to_text());
    game.announce(line);
    Ok(())
}

fn ready(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    game.refuse_hushed(slot)?;
    let open = heat(game).ok_or(NO_HEAT)?.number;
    if let Some(number) = args.optional::<u32>(0)?.filter(|&number| number != open) {
        return Err(format!("Heat {number} is not open; heat {open} is.").into());
    }
    if status(game, slot).is_some() {
        return Err(format!("You are in heat {open} already.").into());
    }
    // As a command, so that whatever keeps a player off Hard keeps them out of the heat.
    let (player, name) = (game.players[slot].id, game.players[slot].name);
    command::run_line(game, player.into(), "team hard");
    if game.players[slot].team != Some(Team::Hard) || !game.players[slot].timer.is_waiting() {
        return Ok(());
    }
    let now = game.engine.now();
    let news = match heat_mut(game).and_then(|heat| heat.enter(player, name, now)) {
        Some(Status::Resting) => "You start with the next round.",
        _ => "You are held at the start; \"heat leave\" frees you.",
    };
    game.tell(slot, format!("You are in heat {open}. {news}"));
    Ok(())
}

fn start(game: &mut Game, slot: Slot) -> Outcome {
    let heat = heat_in_charge_of(game, slot)?;
    if !matches!(heat.phase, Phase::Gathering(_)) {
        return Err("The heat has started already.".into());
    }
    heat.remaining().next().ok_or("Nobody is ready yet.")?;
    heat.start_now();
    Ok(())
}

fn cancel(game: &mut Game, slot: Slot) -> Outcome {
    let number = heat_in_charge_of(game, slot)?.number;
    *game.states.get_mut() = Current::default();
    game.announce(format!("{} cancels heat {number}.", game.players[slot].name.to_text()));
    Ok(())
}

/// The heat, for its opener or an admin; or for any entrant once the opener has gone.
fn heat_in_charge_of(game: &mut Game, slot: Slot) -> Result<&mut Heat<crate::player::PlayerId>, Refusal> {
    let opener = game.states.get::<Current>().opener.and_then(|opener| game.players.find(opener));
    let in_charge = opener.map_or(status(game, slot).is_some(), |opener| opener.slot() == slot);
    let may = in_charge || game.players[slot].admin_level > 0;
    let heat = heat_mut(game).ok_or(NO_HEAT)?;
    if may { Ok(heat) } else { Err("Only the heat's opener or an admin can do that.".into()) }
}

fn leave(game: &mut Game, slot: Slot) -> Outcome {
    if matches!(status(game, slot).ok_or("You are not in a heat.")?, Status::Saving(_) | Status::Finished(_)) {
        return Err("You have finished this round; leave when it is over.".into());
    }
    let player = game.players[slot].id;
    heat_mut(game).ok_or(NO_HEAT)?.leave(player);
    game.tell(slot, "You have left the heat.");
    Ok(())
}

fn results(game: &mut Game, slot: Slot) -> Outcome {
    let request = ListHeats { map: game.level.name.clone(), limit: RESULTS_SHOWN };
    game.ask_for(game.players[slot].id, request, |game, caller, results| {
        if results.is_empty() {
            game.reply(caller, "No heat has been raced on this map.");
        }
        for result in results {
            let title = green(format_args!("Heat on {}, {:.10}:", result.map, result.date.to_string()));
            game.reply(caller, format!("{title}\n{}", result_lines(&result)));
        }
    });
    Ok(())
}
