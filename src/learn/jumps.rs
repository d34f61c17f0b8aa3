//! `showjumps`: a line for each jump of whoever a player is, chases or watches.

use jump_ffi::Slot;
use jump_runs::RunId;
use jump_runs::replay::FpsMeter;

use super::jump_meter::{Jump, JumpMeter};
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::{self, Moved, MovedBy, Player, Switch};
use crate::replay;

const SHOW: Switch = Switch { name: "showjumps", default: false };
/// A replay that moves on by more than this in a frame is being skipped through, not watched.
const MOST_SAMPLES_PER_FRAME: usize = 80;

/// Measures and prints jumps.
pub struct JumpStatistics;

#[derive(Default)]
pub(super) struct Own {
    /// Whether anyone wants this player's jumps, as of the last frame.
    is_wanted: bool,
    meter: JumpMeter,
    clock_ms: u32,
    /// Printed in the next frame, which keeps the work of that off the commands.
    landed: Option<Jump>,
}

/// How far a replay has been measured.
#[derive(Default)]
pub(super) struct Watched {
    place: Option<(RunId, usize)>,
    meter: JumpMeter,
}

impl Feature for JumpStatistics {
    fn commands(&self) -> &'static [Command] {
        const { &[Command::player(&["showjumps"], "[on|off]", "Prints each jump's distance, speed, fps and sync", switch)] }
    }

    fn after_move(&self, game: &mut Game, slot: Slot, moved: &Moved) {
        let Player { states, body, .. } = &mut game.players[slot];
        let rate = *states.get::<FpsMeter>();
        let own = states.get_mut::<Own>();
        if own.is_wanted {
            own.clock_ms = own.clock_ms.wrapping_add(moved.command.msec.into());
            let mut sample = replay::sample_of(body, moved);
            sample.at = own.clock_ms;
            own.landed = own.meter.measure(sample, rate.fps(), rate.held_for()).or(own.landed);
        }
    }

    fn frame(&self, game: &mut Game) {
        for slot in game.players.present_slots() {
            let own = game.players[slot].states.get_mut::<Own>();
            if !std::mem::take(&mut own.is_wanted) {
                own.meter.interrupt();
            }
            if let Some(jump) = own.landed.take() {
                print_to_followers(game, slot, jump);
            }
        }
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        if SHOW.is_on(&game.players[slot]) {
            let subject = game.players[slot].shown();
            game.players[subject].states.get_mut::<Own>().is_wanted = true;
            measure_replay(game, slot);
        }
    }
}

/// Being put somewhere is no part of a jump.
pub fn interrupt_jump(game: &mut Game, slot: Slot, _: MovedBy) {
    game.players[slot].states.get_mut::<Own>().meter.interrupt();
}

fn switch(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let is_on = SHOW.set_by(game, slot, args)?;
    game.tell(slot, if is_on { "Jump statistics are on." } else { "Jump statistics are off." });
    Ok(())
}

fn print_to_followers(game: &mut Game, jumper: Slot, jump: Jump) {
    for slot in player::chasers(game, jumper).chain([jumper]).collect::<Vec<Slot>>() {
        if SHOW.is_on(&game.players[slot]) {
            game.tell(slot, jump.to_string());
        }
    }
}

fn measure_replay(game: &mut Game, slot: Slot) {
    // An imported replay's ten samples a second are too few to say where a jump began.
    let watched = replay::watching(game, slot).filter(|(run, _)| run.header.setup.is_some());
    let Some((run, now)) = watched.map(|(run, moment)| (run.clone(), run.sample_at(moment))) else { return };
    let watched = game.players[slot].states.get_mut::<Watched>();
    let id = run.header.run.id;
    let first = match watched.place.replace((id, now)) {
        Some((same, last)) if same == id && (last..=last + MOST_SAMPLES_PER_FRAME).contains(&now) => last + 1,
        _ => {
            watched.meter = JumpMeter::default();
            now
        }
    };
    let measure = |index| watched.meter.measure(run.path[index], run.fps_at(run.moment_of(index)), 1);
    let jumps: Vec<Jump> = (first..=now).filter_map(measure).collect();
    jumps.into_iter().for_each(|jump| game.tell(slot, jump.to_string()));
}
