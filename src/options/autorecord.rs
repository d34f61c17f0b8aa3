//! Client-side demos of runs. Each attempt overwrites the last one's file, until one finishes.

use jump_ffi::Slot;
use jump_runs::{Team, Timestamp};

use crate::command::{Args, Outcome};
use crate::game::Game;

/// Never remembered: anyone can take a name, and this writes to its owner's disk.
#[derive(Default)]
pub(super) struct IsOn(bool);

#[derive(Default)]
pub(super) struct Demo {
    is_recording: bool,
    file: Option<String>,
}

pub(super) fn toggle(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let is_on = &mut game.players[slot].states.get_mut::<IsOn>().0;
    *is_on = !*is_on;
    let line = if *is_on {
        "Your client records each run on Hard, and keeps those that finish."
    } else {
        "Autorecord is off."
    };
    game.tell(slot, line);
    restart(game, slot);
    Ok(())
}

pub(super) fn restart(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let is_wanted = player.states.get::<IsOn>().0 && player.team == Some(Team::Hard);
    let demo = player.states.get_mut::<Demo>();
    let was_recording = std::mem::replace(&mut demo.is_recording, is_wanted);
    let name = || format!("{:.31}_{}", game.level.name.as_str(), Timestamp::now().utc().format("%Y%m%d_%H%M%S%3f"));
    let record = is_wanted.then(|| format!("record \"{}\"", demo.file.get_or_insert_with(name)));
    was_recording.then(|| "stop".to_owned()).into_iter().chain(record).for_each(|command| game.stuff(slot, command));
}

pub(super) fn keep(game: &mut Game, slot: Slot) {
    game.players[slot].states.get_mut::<Demo>().file = None;
}
