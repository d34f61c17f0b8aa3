//! Feeds a replay's commands and frames to the game, and compares what the recorder makes of them with the replay.

use std::collections::VecDeque;

use jump_ffi::{Buttons, Slot, UserCmd};
use jump_runs::replay::{Command, Event, EventKind, Replay, Sample, Stance};
use jump_runs::{RECALLS, Rules, RunTime, Unranked, WORLD, WorldKind};

use super::frame_debt::FrameDebt;
use super::start::between;
use super::{Case, Fault};
use crate::game::{self, Game};

use crate::replay::{self, Order, Outside};
use crate::world::{self, Interaction, Notice, Stimulus, World};
use crate::{player, practice, weapon};

/// What the game's hooks tell of the attempt being played again.
#[derive(Default)]
pub(super) struct Outcome {
    debt: FrameDebt,

    /// The replay as the game would have saved it, and the least time that it could have ranked with.
    finish: Option<Box<(Replay, RunTime)>>,
}

pub(super) fn note_start(game: &mut Game, slot: Slot) {
    game.players[slot].states.get_mut::<Outcome>().debt.restart();
}

/// Notes that a mover has a part in a run under the first rules.
pub fn note_notice(game: &mut Game, slot: Slot, notice: Notice) {
    game.players[slot].states.get_mut::<Outcome>().debt.has_met_mover |= match notice {
        _ if game.level.rules >= Rules::V2 => false,
        Notice::Interacted(interaction) => game.states.get::<World>().can_move_anything(interaction.thing),
        _ => notice == Notice::Carried,
    };
}

pub(super) fn note_finish(game: &mut Game, slot: Slot, replay: Option<Replay>) {
    let player = &mut game.players[slot];
    let outcome = player.states.get_mut::<Outcome>();
    outcome.debt.count_command(0);
    let least = RunTime::from_ms(player.timer.least_time().ms().saturating_add(outcome.debt.owed_ms()));
    outcome.finish = outcome.finish.take().or(replay.map(|replay| Box::new((replay, least))));
}

pub(super) fn play(game: &mut Game, slot: Slot, case: &mut Case) -> Result<(), Fault> {
    let mut script = Script::of(game, slot, case);
    // A world of the player's own goes by their commands alone, so nothing that the replay says of frames counts.
    let is_own = game.level.world_kind == WorldKind::Own;
    let mut frames = case.inputs.frames.iter().filter(|_| !is_own).peekable();
    let steps = case.inputs.commands.iter().zip(case.replay.path.iter()).take(case.finish as usize + 1);
    let mut steps = (0..).zip(steps).peekable();
    let mut done = 0;
    let (ours, least_time) = loop {
        if is_own {
            player::run_due_ticks(game, slot);
        }
        if let Some(finish) = game.players[slot].states.get_mut::<Outcome>().finish.take() {
            break *finish;
        }
        script.catch_up(game, slot, case);
        let debt = &mut game.players[slot].states.get_mut::<Outcome>().debt;
        if frames.next_if(|frame| frame.commands <= done).is_some() {
            debt.count_frame();
            game::run_frame(game);
        } else if let Some((index, (command, claimed))) = steps.next() {
            debt.count_command(command.msec);
            player::think(game, slot, usercmd(command));

            compare_samples(index, replay::latest_sample(&game.players[slot]), claimed)?;
            done = index + 1;
        } else if game.players[slot].clock.ms_left() <= 0
            && game.level.rules >= Rules::V2
            && game.players[slot].team.is_some()
        {
            player::run_due_ticks(game, slot);
        } else {
            return Err(Fault::mismatch(case.finish, 0.0, "the game does not let it finish there"));
        }
    };
    compare_runs(&ours, least_time, case.replay)
}

/// The events that have to be repeated, each with its turn as this attempt counts them.
struct Script {
    turns: VecDeque<(u32, Outside)>,
    has_shots: bool,
}

impl Script {
    fn of(game: &Game, slot: Slot, case: &Case) -> Self {
        let (now, first) = (replay::turn(game, slot), case.opening.turn);
        let events = case.replay.events.iter().filter_map(|event| Outside::of_event(event.kind));
        let mut script: Vec<_> =
            events.filter_map(|(turn, outside)| Some((turn.checked_sub(first)?.checked_add(now)?, outside))).collect();
        script.sort_by_key(|&(turn, _)| turn);
        let is_shot = |event: &Event| matches!(event.kind, EventKind::Shot { .. } | EventKind::Hitscan { .. });
        Self { turns: script.into(), has_shots: case.replay.events.iter().any(is_shot) }
    }

    fn catch_up(&mut self, game: &mut Game, slot: Slot, case: &mut Case) {
        let now = replay::turn(game, slot);
        while let Some(&(_, outside)) = self.turns.front().filter(|&&(turn, _)| turn <= now) {
            self.turns.pop_front();
            // The order of two players' instant hits within one frame is not recorded.
            let is_hit = matches!(
                outside,
                Outside::Interaction { interaction: Interaction { stimulus: Stimulus::Damage(_), .. }, .. }
            );
            if is_hit && case.doubt.is_none() && self.has_shots {
                case.doubt = Some("another player was shooting at the map's entities too".to_owned());
            }
            repeat(game, slot, outside);
        }
    }
}

/// Goes through the code that the real thing went through, so it can do nothing that a player cannot.
fn repeat(game: &mut Game, slot: Slot, outside: Outside) {
    match outside {
        // Nobody else is in a player's own world.
        Outside::Interaction { .. } if game.level.world_kind == WorldKind::Own => {}
        Outside::Interaction { interaction, is_ahead } => world::repeat(game, interaction, is_ahead),
        Outside::Order(Order::CatchUp) => player::catch_up(game, slot),
        Outside::Order(Order::Weapon(order)) => {
            player::catch_up(game, slot);
            weapon::obey(game, slot, order);
        }
        Outside::Order(Order::Store(order)) => practice::obey_within_run(game, slot, order),
    }
}

fn usercmd(command: &Command) -> UserCmd {
    let Command { msec, buttons, angles, forward, side, up, impulse, light_level } = *command;
    UserCmd { msec, buttons: Buttons::from_bits_retain(buttons), angles, forward, side, up, impulse, light_level }
}

fn compare_samples(index: u32, ours: Option<&Sample>, claimed: &Sample) -> Result<(), Fault> {
    let ours = ours.ok_or_else(|| Fault::mismatch(index, 0.0, "the attempt is over by then"))?;
    // These two only tell a viewer how to blend, and go by what was sent to clients.
    let plain = |sample: &Sample| Sample { stance: sample.stance - Stance::SNAPPED - Stance::CARRIED, ..*sample };
    let reason = if ours.origin != claimed.origin {
        format!("the inputs lead to {:?}, not to {:?}", ours.position(), claimed.position())
    } else if ours.velocity != claimed.velocity {
        format!("the inputs give a velocity of {:?}, not {:?}", ours.units_per_second(), claimed.units_per_second())
    } else if plain(ours) != plain(claimed) {
        "the clock, view, keys or stance do not follow from the inputs".to_owned()
    } else {
        return Ok(());
    };
    Err(Fault::mismatch(index, between(ours.origin, claimed.origin), reason))
}

fn compare_runs(ours: &Replay, least_time: RunTime, claimed: &Replay) -> Result<(), Fault> {
    let (span, run, their_run) = (ours.header.span, &ours.header.run, &claimed.header.run);
    let finish = span.finish.unwrap_or_default();
    let fail = |command, reason: String| Err(Fault::mismatch(command, 0.0, reason));
    if span != claimed.header.span {
        return fail(
            span.start,
            format!(
                "the timer runs from command {} to {finish}, for {} s",
                span.start,
                run.command_time.unwrap_or_default()
            ),
        );
    }
    let (mut our_events, mut their_events) = (effects(ours), effects(claimed));
    loop {
        match (our_events.next(), their_events.next()) {
            (None, None) => break,
            (ours, theirs) if ours == theirs => {}
            (Some(ours), theirs) if theirs.is_none_or(|theirs| ours.sample < theirs.sample) => {
                return fail(ours.sample, format!("the replay leaves out {:?}", ours.kind));
            }
            (_, theirs) => {
                let Some(Event { sample, kind }) = theirs else { break };
                return fail(*sample, format!("nothing on the map causes {kind:?}"));
            }
        }
    }
    if run.splits != their_run.splits {
        return fail(finish, "the checkpoints are not passed at the times that it claims".to_owned());
    }
    let recalls = ours.header.extras.get(RECALLS);
    if recalls != claimed.header.extras.get(RECALLS) {
        return fail(finish, format!("it does not say that it has {} recalls", recalls.unwrap_or(0)));
    }
    if claimed.header.extras.get(WORLD).is_some_and(|kind| kind != WorldKind::of(&ours.header.extras)) {
        return fail(finish, "it names a kind of world that this map does not have".to_owned());
    }
    if their_run.time < least_time {
        return fail(
            finish,
            format!("with what the timer charges for lag and freezes, it takes at least {least_time} s"),
        );
    }
    match run.unranked {
        Some(reason @ (Unranked::FpsTooHigh | Unranked::FpsTooLow)) if their_run.is_ranked() => {
            fail(finish, format!("it claims a rank, but {}", reason.explanation()))
        }
        _ => Ok(()),
    }
}

/// The events before the finish that follow from the inputs.
fn effects(replay: &Replay) -> impl Iterator<Item = &Event> {
    let span = replay.header.span;
    // The first sample also has what is left of a wait that was cut out.
    replay.events.iter().filter(move |event| event.sample > 0 && Some(event.sample) < span.finish).filter(
        move |event| {
            match event.kind {
                EventKind::Rates(_) | EventKind::Outside { .. } | EventKind::Order { .. } => false,
                // A weapon taken at the spawn may come up a frame sooner or later in the wait that the verifier makes.
                EventKind::Equip { .. } => event.sample >= span.start,
                _ => true,
            }
        },
    )
}
