//! What admins do in place of a vote, or to one.

use super::floor::{self, Floor};
use super::map_choice::{self, Among};
use super::motion::Motion;
use super::rules::require_free_floor;
use crate::command::{self, Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::maps::{self, MapClock, Maps};
use crate::server::NextMaps;
use crate::{admin, output};

const MOST_MINUTES: i32 = 1337;

pub(super) fn poll(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let question = output::one_line(args.text_from(0)).ok_or(Refusal::Usage)?;
    require_free_floor(game)?;
    floor::open(game, caller.slot(), Motion::Poll(question));
    Ok(())
}

pub(super) fn change_map(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    map_choice::choose(game, caller, args, Among::Installed, |game, map| {
        maps::change_to(game, map);
        Ok(())
    })
}

pub(super) fn pass(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let motion = game.states.get::<Floor>().vote.as_ref().map(|vote| &vote.motion);
    if let Some(&(Motion::Boot(subject) | Motion::Silence(subject))) = motion
        && let Some(target) = subject.slot(game)
    {
        command::require_rank_over(game, caller, target)?;
    }
    let motion = overrule(game, caller, "passed", game.gsets().pvote_announce)?;
    motion.carry_out(game);
    Ok(())
}

pub(super) fn cancel(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    overrule(game, caller, "cancelled", game.gsets().cvote_announce).map(drop)
}

fn overrule(game: &mut Game, caller: Caller, deed: &str, by_name: bool) -> Result<Motion, Refusal> {
    let motion = game.states.get_mut::<Floor>().vote.take().ok_or("There is no vote now.")?.motion;
    let name = if by_name { admin::public_name(game, caller) } else { "An admin".to_owned() };
    game.announce(format!("{name} {deed} the vote: {motion}."));
    Ok(motion)
}

pub(super) fn toggle(game: &mut Game, _: Caller, _: &Args) -> Outcome {
    let floor = game.states.get_mut::<Floor>();
    floor.is_closed = !floor.is_closed;
    let line = if floor.is_closed { "Votes are forbidden on this map." } else { "Votes are allowed again." };
    game.announce(line);
    Ok(())
}

pub(super) fn add_time(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let minutes = match args.required::<i32>(0)? {
        0 => -game.states.get::<MapClock>().added_minutes,
        minutes => minutes.clamp(-MOST_MINUTES, MOST_MINUTES),
    };
    maps::time_left(game).ok_or("This map has no time limit.")?;
    maps::add_time(game, minutes);
    let line = format!("{} changed the time limit by {minutes:+} minutes.", admin::public_name(game, caller));
    if game.gsets().addtime_announce {
        game.announce(line);
    } else {
        game.reply(caller, line);
    }
    Ok(())
}

pub(super) fn next_maps(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    if !(1..=NextMaps::COUNT).contains(&args.words().len()) {
        return Err(Refusal::Usage);
    }
    let named = args.words().iter().map(|word| game.states.get::<Maps>().named(word));
    let mut next = NextMaps::default();
    for map in named.rev() {
        next.nominate(map?);
    }
    game.reply(caller, format!("Next maps: {next}."));
    *game.states.get_mut() = next;
    Ok(())
}
