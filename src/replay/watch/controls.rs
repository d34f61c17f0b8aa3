//! The viewer's commands and keys.

use jump_ffi::{Buttons, Slot, UserCmd};

use super::playhead::MAX_SPEED;
use super::{BEHIND, MUTE_SPLITS, REPEAT, STATS, Session, Watching};
use crate::command::{Args, Command, Outcome, Refusal};
use crate::game::Game;
use crate::output::Table;
use crate::player::{self, Switch};
use crate::replay::{self, Choice};
use crate::run::TopTimes;

const KEY_SEEK_MS: f64 = 5000.0;
/// Going back from just past a checkpoint means the one before it.
const JUST_PASSED_MS: f64 = 500.0;

pub const COMMANDS: &[Command] = &[
    Command::player(
        &["replay"],
        "[rank | self | now | <player> | name <player> | g <rank> | list]",
        "Watches a run on this map; the record by default",
        replay,
    ),
    Command::player(&["rstop"], "", "Stops watching a replay", stop),
    Command::player(&["rpause"], "", "Pauses or resumes the replay", pause),
    Command::player(&["rspeed"], "<-100 to 100>", "Sets the replay's speed; 0 pauses", speed),
    Command::player(
        &["rseek"],
        "<seconds | +seconds | -seconds | cp [number | next | prev]>",
        "Goes to a moment of the replay, or to one of its checkpoints",
        seek,
    ),
    Command::player(&["rview"], "[on|off]", "Watches replays from behind", |game, slot, args| {
        switch(game, slot, args, BEHIND, ["Replays are shown in first person.", "Replays are shown from behind."])
    }),
    Command::player(&["rep_repeat"], "[on|off]", "Loops replays", |game, slot, args| {
        switch(game, slot, args, REPEAT, ["Replays play once.", "Replays repeat."])
    }),
    Command::player(&["repstats"], "[on|off]", "Shows distance and height in replays", |game, slot, args| {
        switch(game, slot, args, STATS, ["Replay statistics are off.", "Replay statistics are on."])
    }),
    Command::player(&["mute_cprep"], "[on|off]", "Leaves out the checkpoint lines of replays", |game, slot, args| {
        switch(
            game,
            slot,
            args,
            MUTE_SPLITS,
            ["Replays print their checkpoints.", "Replays keep their checkpoints quiet."],
        )
    }),
];

/// Acts on the keys that have just gone down.
pub fn obey_keys(game: &mut Game, slot: Slot, command: &UserCmd, previous: &UserCmd) {
    let pressed = |now: i16, before: i16| if now.signum() == before.signum() { 0 } else { now.signum() };
    let mut flip = |switch: Switch| switch.set_by(game, slot, &Args::default()).unwrap_or_default();
    match pressed(command.up, previous.up) {
        1 => flip(REPEAT),
        -1 => flip(BEHIND),
        _ => false,
    };
    let Ok(Session { playhead, .. }) = session(game, slot) else { return };
    if let direction @ (-1 | 1) = pressed(command.forward, previous.forward) {
        playhead.step_speed(direction.into());
    }
    if let direction @ (-1 | 1) = pressed(command.side, previous.side) {
        playhead.seek(playhead.now() + f64::from(direction) * KEY_SEEK_MS);
    }
    if (command.buttons - previous.buttons).contains(Buttons::ATTACK) {
        playhead.toggle_pause();
    }
}

fn replay(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    if args.keyword(0) == "list" && args.get(1).is_none() {
        return list(game, slot);
    }
    watch(game, slot, Choice::parse(args, 0)?);
    Ok(())
}

/// Shows a player a run, once it has loaded.
pub fn watch(game: &mut Game, slot: Slot, choice: Choice) {
    game.players[slot].states.get_mut::<Watching>().awaited = Some(choice);
    replay::fetch(game, slot, choice, move |game, found| {
        // They may have asked for another since, or begun a new attempt.
        if game.players[slot].states.get_mut::<Watching>().awaited.take_if(|awaited| *awaited == choice).is_some() {
            match found {
                Ok(playback) => super::begin(game, slot, playback),
                Err(reason) => game.tell(slot, reason),
            }
        }
    });
}

fn list(game: &mut Game, slot: Slot) -> Outcome {
    let top = game.states.get::<TopTimes>();
    top.record().ok_or_else(|| format!("{} has no times yet.", game.level.name))?;
    let mut table = Table::new(format!("Replays of {}", game.level.name), "No. Name                  Time");
    for entry in top.entries() {
        let note = if entry.replay_bytes == 0 { "no replay" } else { "" };
        let row = format!("{:>3} {:15} {:>10} {note}", entry.rank, entry.player.to_text(), entry.time);
        table.row_of(entry.player.same_player(&game.players[slot].name), row);
    }
    game.tell(slot, table.text());
    Ok(())
}

fn stop(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let was_loading = game.players[slot].states.get_mut::<Watching>().awaited.take().is_some();
    match session(game, slot) {
        Ok(_) => player::join(game, slot, None),
        Err(refusal) if !was_loading => return Err(refusal),
        Err(_) => {}
    }
    Ok(())
}

fn pause(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    session(game, slot)?.playhead.toggle_pause();
    Ok(())
}

fn speed(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let speed = args.keyword(0).trim_end_matches('x').parse::<f64>().ok().filter(|speed| speed.abs() <= MAX_SPEED);
    // Rounded, so that the HUD can print it.
    session(game, slot)?.playhead.set_speed((speed.ok_or(Refusal::Usage)? * 100.0).round() / 100.0);
    Ok(())
}

fn seek(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let Session { playback, playhead, .. } = session(game, slot)?;
    let (now, splits, word) = (playhead.now(), playback.splits(), args.keyword(0));
    let moment = match (word.as_str(), args.keyword(1).as_str()) {
        ("cp", _) if splits.is_empty() => return Err("This run has no checkpoints.".into()),
        ("cp", "" | "next") => splits.iter().copied().find(|&split| split > now).unwrap_or(playback.finish_moment()),
        ("cp", "prev") => splits.iter().copied().rfind(|&split| split < now - JUST_PASSED_MS).unwrap_or(0.0),
        ("cp", _) => {
            let split = args.required::<usize>(1)?.checked_sub(1).and_then(|index| splits.get(index));
            *split.ok_or_else(|| format!("This run has checkpoints 1 to {}.", splits.len()))?
        }
        _ => {
            let seconds = word.parse::<f64>().ok().filter(|seconds| seconds.is_finite()).ok_or(Refusal::Usage)?;
            seconds * 1000.0 + if word.starts_with(['+', '-']) { now } else { 0.0 }
        }
    };
    playhead.seek(moment);
    Ok(())
}

fn switch(game: &mut Game, slot: Slot, args: &Args, switch: Switch, [off, on]: [&str; 2]) -> Outcome {
    let is_on = switch.set_by(game, slot, args)?;
    game.tell(slot, if is_on { on } else { off });
    Ok(())
}

fn session(game: &mut Game, slot: Slot) -> Result<&mut Session, Refusal> {
    let session = game.players[slot].states.get_mut::<Watching>().session.as_mut();
    session.ok_or_else(|| "You are not watching a replay; \"replay\" shows the record.".into())
}
