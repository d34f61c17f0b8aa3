//! The commands that call a vote.

use jump_ffi::Slot;
use jump_runs::MapName;

use super::map_choice::Among;
use super::motion::Motion;
use super::rules::{Kind, may_call};
use super::{floor, map_choice};
use crate::admin::{self, Subject};
use crate::command::{self, Args, Caller, Outcome, Refusal, Right};
use crate::game::Game;
use crate::maps;

pub(super) fn map(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    about_a_map(game, slot, args, (Kind::Map, Among::Offered), Motion::Map)
}

pub(super) fn rock_the_vote(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    match &game.states.get::<floor::Floor>().vote {
        Some(vote) if matches!(vote.motion, Motion::Map(_)) => floor::cast(game, slot, true),
        _ => map(game, slot, &Args::from_line("rtv random")),
    }
}

/// Calls a vote for an installed map, whether or not it is listed.
pub fn call_for_map(game: &mut Game, slot: Slot, map: MapName) -> Outcome {
    about_a_map(game, slot, &Args::from_line(&format!("mapvote {map}")), (Kind::Map, Among::Installed), Motion::Map)
}

pub(super) fn nominate(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    about_a_map(game, slot, args, (Kind::NextMaps, Among::Offered), Motion::Nominate)
}

fn about_a_map(
    game: &mut Game,
    slot: Slot,
    args: &Args,
    (kind, among): (Kind, Among),
    motion: fn(MapName) -> Motion,
) -> Outcome {
    may_call(game, slot, kind)?;
    map_choice::choose(game, game.players[slot].id.into(), args, among, move |game, map| {
        // Somebody else may have been faster meanwhile.
        may_call(game, slot, kind)?;
        floor::open(game, Some(slot), motion(map));
        Ok(())
    })
}

pub(super) fn redraw(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    may_call(game, slot, Kind::NextMaps)?;
    floor::open(game, Some(slot), Motion::Redraw);
    Ok(())
}

pub(super) fn time(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let minutes = args.required::<i32>(0).ok().filter(|&minutes| minutes != 0).ok_or(Refusal::Usage)?;
    let left = maps::time_left(game).ok_or("This map has no time limit.")?.as_secs().div_ceil(60) as i32;
    may_call(game, slot, Kind::Time)?;
    match maps::minutes_to_spare(game) {
        0 if minutes > 0 => return Err("No more time can be added to this map.".into()),
        spare if minutes > spare => return Err(format!("At most {spare} more minutes can be added.").into()),
        _ => floor::open(game, Some(slot), Motion::Time(minutes.max(-left))),
    }
    Ok(())
}

pub(super) fn boot(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let target = target(game, caller, args)?;
    let subject = Subject::of(&game.players[target]);
    match caller.slot().filter(|_| !Right::BOOT.is_held_by(game, caller)) {
        Some(_) if game.players[target].admin_level > 0 && !game.gsets().allow_admin_boot => {
            return Err("Admins cannot be voted off.".into());
        }
        Some(slot) => {
            may_call(game, slot, Kind::Boot)?;
            floor::open(game, Some(slot), Motion::Boot(subject));
        }
        None => {
            act_as_admin(game, caller, target, "booted")?;
            admin::boot(game, subject, "an admin booted you");
        }
    }
    Ok(())
}

pub(super) fn silence(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let target = target(game, caller, args)?;
    let subject = Subject::of(&game.players[target]);
    match caller.slot().filter(|_| !Right::SILENCE.is_held_by(game, caller)) {
        Some(slot) => {
            may_call(game, slot, Kind::Silence)?;
            floor::open(game, Some(slot), Motion::Silence(subject));
        }
        None => {
            act_as_admin(game, caller, target, "silenced")?;
            admin::silence(game, subject);
        }
    }
    Ok(())
}

fn target(game: &Game, caller: Caller, args: &Args) -> Result<Slot, Refusal> {
    let target = game.players.named(args.text_from(0), caller.slot())?;
    if caller.slot() == Some(target) { Err("That is you.".into()) } else { Ok(target) }
}

fn act_as_admin(game: &mut Game, caller: Caller, target: Slot, deed: &str) -> Outcome {
    command::require_rank_over(game, caller, target)?;
    let name = game.players[target].name.to_text();
    admin::log(game, caller, format_args!("{deed} {name}"));
    game.announce(format!("{} {deed} {name}.", admin::public_name(game, caller)));
    Ok(())
}
