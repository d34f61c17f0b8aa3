//! What can be told before any command is run: whether the replay agrees with itself, and can be played here.

use jump_ffi::Slot;
use jump_runs::replay::{Inputs, Replay, Setup};
use jump_runs::{Clock, Rules, Run, WorldKind};

use super::{Case, Fault};
use crate::game::Game;
use crate::level::FRAME;
use crate::replay;

/// Also puts the replay's rules in force.
pub(super) fn admit<'a>(game: &mut Game, slot: Slot, replay: &'a Replay) -> Result<Case<'a>, Fault> {
    let header = &replay.header;
    let (Some(inputs), Some(setup), Some(finish)) = (&replay.inputs, &header.setup, header.span.finish) else {
        return Err(Fault::unverifiable("the replay does not hold the inputs of the whole run"));
    };
    // This comes first: under rules that are not known here, nothing else can be held against the run.
    game.level.rules = setup.rules().map_err(|unknown| Fault::unverifiable(unknown.to_string()))?;
    let is_own = game.level.rules >= Rules::V2 && WorldKind::of(&header.extras) == WorldKind::Own;
    game.level.must_share_world = !is_own;
    // A map setting that was changed since must not change the world that the run had.
    game.level.map.msets.shared_world = false;
    let here = replay::setup_of(game, slot);
    check_time(replay).map_err(|reason| Fault::mismatch(finish, 0.0, reason))?;
    check_map(game, &header.run).map_err(Fault::unverifiable)?;
    if setup.movement != here.movement {
        return Err(Fault::unverifiable("this engine cannot give the movement rules that it was set under"));
    }
    if !inputs.beginning.from_spawn {
        return Err(Fault::suspect("the replay does not go back to the spawn: too much came before the start"));
    }
    if game.level.rules < Rules::V2 {
        check_frames(replay, inputs, finish).map_err(Fault::suspect)?;
    }
    let opening = replay::Opening::decode(inputs, game.level.rules);
    let (opening, sequel) = opening.ok_or_else(|| Fault::suspect("the replay does not hold the state of the map"))?;
    let doubt = (release(setup) != release(&here))
        .then(|| format!("it was set on an engine that is not here, {}", setup.engine.escape_debug()));
    Ok(Case { replay, inputs, opening, sequel, finish, doubt })
}

fn check_time(replay: &Replay) -> Result<(), String> {
    let run @ Run { time, command_time, clock, .. } = &replay.header.run;
    let sum = replay.command_time().unwrap_or_default();
    let follows_its_clock = *clock != Clock::Imported && run.follows_its_clock();
    match *command_time {
        Some(claimed) if claimed == sum && follows_its_clock => Ok(()),
        Some(claimed) if claimed != sum => {
            Err(format!("it claims {claimed} s of commands, but they add up to {sum} s"))
        }
        _ => Err(format!("it claims {time} s by the {clock} clock, but its commands add up to {sum} s")),
    }
}

/// Under the first rules, a replay with its frames taken out would have doors stay open and hazards sleep. A stalled
/// server loses them too.
fn check_frames(replay: &Replay, inputs: &Inputs, finish: u32) -> Result<(), String> {
    /// Yamagi's frames come late under traffic.
    const LEAST_PERCENT: u128 = 75;
    const STALLED_FRAMES: u128 = 10;
    let (timed, wall_time) = (replay.header.span.start + 1..=finish + 1, replay.header.run.wall_time);
    let frames = inputs.frames.iter().filter(|frame| timed.contains(&frame.commands)).count() as u128;
    if (frames + STALLED_FRAMES) * FRAME.as_millis() * 100 < u128::from(wall_time.ms()) * LEAST_PERCENT {
        return Err(format!("it has only {frames} server frames for {wall_time} s"));
    }
    Ok(())
}

fn check_map(game: &Game, run: &Run) -> Result<(), String> {
    let theirs = run.fingerprint.ok_or("it does not say which version of the map it was set on")?;
    let parts: Vec<String> = theirs.differences(&game.level.map.fingerprint).iter().map(ToString::to_string).collect();
    match parts.as_slice() {
        [] => Ok(()),
        parts => Err(format!("it was set on another version of the map, which differs in its {}", parts.join(" and "))),
    }
}

/// An engine's `version` without the date of the build.
fn release(setup: &Setup) -> Vec<&str> {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    setup.engine.split_whitespace().filter(|word| !MONTHS.contains(word) && word.parse::<u32>().is_err()).collect()
}
