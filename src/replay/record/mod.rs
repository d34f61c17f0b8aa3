//! Records every Hard attempt, from its spawn to a second after its finish.

mod lead_in;
mod opening;
mod outside;
mod recording;
mod setup;
mod witness;

use std::time::Duration;

use jump_ffi::{MoveFlags, Slot, UserCmd, units};
use jump_runs::Team;
use jump_runs::replay::{
    Beginning, Command as Input, EventKind, FpsMeter, Keys, MARGIN_MS, Rates, Replay, Sample, Stance,
};
use jump_sql::finish::Finish;
use jump_sql::replays::AppendTail;

use self::lead_in::LeadIn;
pub use self::opening::{Opening, Sequel, Underway, belongings, can_resume};
pub use self::outside::{Order, Outside, StoreOrder};
use self::recording::Recording;
pub use self::setup::{KnownClient, of as setup_of};
pub use self::witness::{Turns, Witness, note_catch_up, note_notice, note_order, turn};
use crate::command::Command;
use crate::game::{Feature, Game};
use crate::level::FRAME;
use crate::player::{Body, Moved, MovedBy, Player, Step, Tick};
use crate::world::World;
use crate::{player, run};

/// How long after a finish the recorder waits for the commands of its tail. The frames allow for a jittery link.
const TAIL_PATIENCE: Duration = Duration::from_millis(MARGIN_MS as u64).saturating_add(FRAME.saturating_mul(2));

/// Records what the rules leave of each command and frame.
pub struct Recorder;

/// A player's recorder. It outlives their attempts so that its buffers do.
#[derive(Default)]
pub(super) struct Tape {
    recording: Recording,
    lead_in: LeadIn,
    phase: Phase,
    spawn: [i16; 3],
    /// The timer started, and the sample at which it did is yet to be taken.
    is_starting: bool,
    rates: Rates,
}

#[derive(Default)]
pub(super) struct HasStartLine(bool);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Off,
    /// About to spawn.
    Armed,
    Rolling,
    /// Past the finish, until this time at the latest.
    Tail {
        until: Duration,
    },
    /// Stopped at a limit, while the run goes on.
    Cut,
}

/// Puts an event into the player's replay, if one is being recorded. It does not allocate.
pub fn note(game: &mut Game, slot: Slot, kind: EventKind) {
    let tape = tape(game, slot);
    if matches!(tape.phase, Phase::Armed | Phase::Rolling | Phase::Tail { .. }) {
        tape.recording.note(kind);
    }
}

/// Tells viewers not to blend from the last sample to the next.
pub fn note_move(game: &mut Game, slot: Slot, _: MovedBy) {
    let origin = units::to_eighths(game.players[slot].body.origin);
    tape(game, slot).recording.teleported_to(origin);
}

/// Begins the player's recording anew from this moment, and cuts nothing out of it. For a verifier.
pub fn record_whole(game: &mut Game, slot: Slot) {
    stop(game, slot);
    begin(game, slot);
    tape(game, slot).lead_in.keep_whole();
}

/// Begins the recording of a player who has not moved since their spawn anew, since their world or clock was set.
pub fn begin_again(game: &mut Game, slot: Slot) {
    if tape(game, slot).phase == Phase::Rolling && tape(game, slot).recording.len() == 0 {
        player::turn_to(game, slot);
        Witness.spawned(game, slot);
        stop(game, slot);
        begin(game, slot);
    }
}

/// What the player's latest command left, if it was recorded.
pub fn latest_sample(player: &Player) -> Option<&Sample> {
    player.states.get::<Tape>().recording.latest_sample()
}

impl Feature for Recorder {
    fn commands(&self) -> &'static [Command] {
        const { &[setup::VERSION_REPLY] }
    }

    fn admit(&self, game: &mut Game, slot: Slot) -> Result<(), String> {
        setup::note_protocol(game, slot);
        Ok(())
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        setup::ask_version(game, slot);
    }

    fn attempt_ending(&self, game: &mut Game, slot: Slot) {
        stop(game, slot);
        // The features before this one may have events to note when the player spawns.
        tape(game, slot).phase = Phase::Armed;
    }

    fn spawned(&self, game: &mut Game, slot: Slot) {
        let player = &mut game.players[slot];
        let tape = player.states.get_mut::<Tape>();
        tape.spawn = units::to_eighths(player.body.origin);
        tape.phase = Phase::Off;
        if player.team == Some(Team::Hard) {
            begin(game, slot);
        }
    }

    fn run_started(&self, game: &mut Game, slot: Slot) {
        let Tape { phase, recording, lead_in, .. } = game.players[slot].states.get();
        let needs_new_recording = match phase {
            Phase::Armed => false,
            Phase::Rolling => recording.len() - lead_in.samples_to_drop() > lead_in::MAX_SAMPLES,
            _ => game.players[slot].team == Some(Team::Hard),
        };
        if needs_new_recording {
            stop(game, slot);
            begin(game, slot);
            tape(game, slot).recording.beginning.from_spawn = false;
        }
        tape(game, slot).is_starting = true;
    }

    fn before_move(&self, game: &mut Game, slot: Slot, _: &mut Step) {
        tape(game, slot).recording.begin_command();
    }

    fn after_move(&self, game: &mut Game, slot: Slot, moved: &Moved) {
        let Player { body, states, .. } = &mut game.players[slot];
        let tape = states.get_mut::<Tape>();
        if !matches!(tape.phase, Phase::Rolling | Phase::Tail { .. }) {
            return;
        }
        tape.recording.push(input(&moved.command), sample_of(body, moved), moved.before.origin);
        tape.place_start();
        if tape.recording.has_whole_tail() {
            stop(game, slot);
        } else if tape.recording.is_full() {
            cut(game, slot);
        }
    }

    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {
        let (setup, until) = (setup::of(game, slot), game.engine.now() + TAIL_PATIENCE);
        let tape = tape(game, slot);
        tape.place_start();
        match tape.phase {
            Phase::Rolling => {
                finish.replay = tape.recording.finish(&finish.run, &finish.extras, setup);
                tape.phase = Phase::Tail { until };
            }
            Phase::Cut => {
                finish.replay = tape.recording.as_cut(&finish.run, &finish.extras, setup);
                game.tell(slot, "Your time counts, but its replay was cut before the finish.");
            }
            _ => {}
        }
    }

    fn map_loaded(&self, game: &mut Game) {
        *game.states.get_mut() = HasStartLine(game.states.get::<World>().has_start_line());
    }

    fn tick(&self, game: &mut Game, tick: Tick) {
        if tick.is_frame {
            let wall_ms = (game.engine.now_us() / 1000) as u32;
            for slot in game.players.present_slots() {
                let tape = tape(game, slot);
                if matches!(tape.phase, Phase::Rolling | Phase::Tail { .. }) {
                    tape.recording.mark_frame(wall_ms);
                    tape.place_start();
                }
            }
        }
        for &slot in tick.players {
            tape(game, slot).place_start();
        }
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        match game.players[slot].states.get::<Tape>().phase {
            Phase::Tail { until } if game.engine.now() >= until => stop(game, slot),
            Phase::Rolling => end_frame(game, slot),
            _ => {}
        }
    }
}

impl Tape {
    fn place_start(&mut self) {
        if self.is_starting && self.recording.start_at_last_sample() {
            self.is_starting = false;
        }
    }
}

fn tape(game: &mut Game, slot: Slot) -> &mut Tape {
    game.players[slot].states.get_mut()
}

fn begin(game: &mut Game, slot: Slot) {
    let (beginning, rates) = (beginning(game, slot, Vec::new(), None), rates(&game.players[slot]));
    let tape = tape(game, slot);
    tape.recording.begin(beginning);
    tape.recording.note(EventKind::Rates(rates));
    (tape.phase, tape.rates) = (Phase::Rolling, rates);
}

/// Ends the recording, and completes the stored replay if it was waiting for its tail.
fn stop(game: &mut Game, slot: Slot) {
    let tape = game.players[slot].states.get_mut::<Tape>();
    let whole = tape.recording.take_with_tail();
    let (samples, used) = (tape.recording.len(), tape.recording.reset());
    tape.lead_in.reset();
    (tape.phase, tape.is_starting) = (Phase::Off, false);
    if let Some(replay) = whole.filter(|_| run::keeps_times(game)) {
        store_tail(game, replay);
    }
    super::discard(game, samples, used);
}

fn store_tail(game: &mut Game, whole: Replay) {
    let run = whole.header.run.id;
    game.ask(AppendTail(whole.into()), move |game, outcome| match outcome {
        Ok(()) => super::library::outdate(game, run),
        Err(error) => log::warn!("run {run} is stored without the second after its finish: {error}"),
    });
}

fn cut(game: &mut Game, slot: Slot) {
    if tape(game, slot).phase != Phase::Rolling {
        return stop(game, slot);
    }
    tape(game, slot).phase = Phase::Cut;
    game.tell(slot, "This run has outgrown a replay, which holds six hours. The replay is cut here; your time counts.");
}

fn end_frame(game: &mut Game, slot: Slot) {
    let rates = rates(&game.players[slot]);
    if std::mem::replace(&mut tape(game, slot).rates, rates) != rates {
        note(game, slot, EventKind::Rates(rates));
    }
    if tape(game, slot).recording.is_full() { cut(game, slot) } else { lead_in::shorten(game, slot) }
}

/// The state from which a recording could begin now.
fn beginning(game: &Game, slot: Slot, prelude: Vec<u8>, underway: Option<Underway>) -> Beginning {
    let player = &game.players[slot];
    let state = player.body.move_state();
    Beginning {
        spawn: player.states.get::<Tape>().spawn,
        from_spawn: true,
        server_frame: game.level.frame,
        origin: state.origin,
        velocity: state.velocity,
        pm_flags: state.flags.bits(),
        pm_time: state.time,
        gravity: state.gravity,
        delta_angles: state.delta_angles,
        world: Opening::capture(game, slot, prelude, underway),
        ..Beginning::default()
    }
}

fn rates(player: &Player) -> Rates {
    Rates {
        declared_fps: player.userinfo.declared_fps,
        measured_fps: player.states.get::<FpsMeter>().fps(),
        is_async: player.userinfo.is_async,
    }
}

fn input(command: &UserCmd) -> Input {
    let UserCmd { msec, buttons, angles, forward, side, up, impulse, light_level } = *command;
    Input { msec, buttons: buttons.bits(), angles, forward, side, up, impulse, light_level }
}

/// The sample of a body that a command has just moved, without its time or what moved it before the command.
pub fn sample_of(body: &Body, moved: &Moved) -> Sample {
    let state = body.move_state();
    let mut stance = Stance::empty();
    stance.set(Stance::ON_GROUND, body.ground.is_some());
    stance.set(Stance::DUCKED, body.is_ducked());
    stance.set(Stance::SWIMMING, body.water_level >= 2);
    stance.set(Stance::FROZEN, state.flags.contains(MoveFlags::TIME_TELEPORT));
    stance.set(Stance::SNAPPED, state.origin != moved.after.origin);
    let view = body.view_angles.to_array().map(units::angle_to_short);
    Sample {
        at: 0,
        origin: state.origin,
        velocity: state.velocity,
        view,
        keys: Keys::of(&input(&moved.command)),
        stance,
    }
}
