//! A finish, from the line to its announcement.
//!
//! 1. [`finish`] stops the timer, in the middle of a command or of a frame.
//! 2. When that step is over, [`save_finish`] makes the [`Run`]. Features add to it in `finishing`.
//! 3. Storage commits the run, its replay and its outbox row together.
//! 4. Only then is it announced, and features learn of it in `saved`.

use jump_ffi::{Cvar, Slot};
use jump_runs::{GUEST, Rules, Run, RunId, RunTime, Team, Timestamp, Unranked, WORLD, WorldKind};
use jump_sql::ReplyState;
use jump_sql::finish::{Finish, Saved};

use super::announce::{self, Remarks};
use super::timer::Timing;
use super::{now, records};
use crate::display;
use crate::game::{Game, Poll, RateLimit};
use crate::player::{Mode, Player, PlayerId};
use crate::server::log_completion;

/// A store inside the finish gives a finish for every recall. Beyond this they are printed and not stored.
#[derive(Default)]
pub(super) struct PracticeFinishes(RateLimit<10, 1000>);

#[derive(Default)]
pub(super) struct KeepsNoTimes(bool);

/// Stops a player's timer at the finish.
pub fn finish(game: &mut Game, slot: Slot) {
    let moment = now(game);
    let Player { timer, body, .. } = &mut game.players[slot];
    if timer.elapsed() > RunTime::ZERO || game.level.rules < Rules::V2 {
        // Only a shared mover can push a player over the line while their commands are held back.
        if timer.finish(moment) && game.level.world_kind != WorldKind::Shared {
            timer.forgive_latest_lag();
        }
    } else if !timer.is_finished() && body.mode != Mode::Dead {
        // The attempt has to end, or the next command would finish in 0.008.
        timer.stop();
        game.tell(slot, "A finish at 0.000 is not a run. \"kill\" starts again.");
    }
}

/// Saves a player's run if its timer has just stopped. It waits for the end of the command, frame or attempt, because
/// the replay needs what that step leaves.
pub(crate) fn save_finish(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let (Some(team), Some(timing)) = (player.team, player.timer.take_result()) else { return };
    let mut finish = Finish::from(run_of(game, slot, team, timing));
    if game.players[slot].is_guest() {
        finish.extras.set(GUEST, true);
    }
    finish.extras.set(WORLD, game.level.world_kind);
    game.notify("finishing", |feature, game| feature.finishing(game, slot, &mut finish));
    if !keeps_times(game) {
        return;
    }
    if team == Team::Easy && !game.players[slot].states.get_mut::<PracticeFinishes>().0.take(game.engine.now()) {
        return game.tell(slot, announce::practice_note(&finish.run));
    }
    log_completion(&finish.run, game.players[slot].address);
    store(game, game.players[slot].id, finish);
}

fn run_of(game: &Game, slot: Slot, team: Team, timing: Timing) -> Run {
    let unranked = why_unranked(game, team, timing.unranked);
    let player = &game.players[slot];
    let (time, clock) = timing.ranked(team);
    Run {
        id: RunId::random(),
        // A guest's practice is nobody's to accept.
        player: if team == Team::Hard { player.run_name() } else { player.name },
        map: game.level.name.clone(),
        fingerprint: Some(game.level.map.fingerprint),
        team,
        command_time: Some(timing.command),
        wall_time: timing.wall,
        time,
        clock,
        unranked,
        date: Timestamp::now(),
        splits: player.timer.splits().to_vec(),
    }
}

fn store(game: &mut Game, player: PlayerId, finish: Finish) {
    let (run, remarks) = (finish.run.clone(), Remarks::on(&game.players[player.slot]));
    let pending = game.storage.save(finish);
    game.wait_for(None, move |game| match pending.poll() {
        ReplyState::Waiting => Poll::Waiting,
        ReplyState::Delayed(fault) => {
            let notice =
                format!("Your time of {} is not saved yet: {fault}. It is kept and will be retried.", run.time);
            game.reply(player.into(), notice);
            Poll::Stalled
        }
        ReplyState::Done(Ok(saved)) => {
            publish(game, player, &run, &saved, &remarks);
            Poll::Done
        }
        ReplyState::Done(Err(error)) => {
            game.reply(player.into(), format!("Your time of {} could not be saved: {error}.", run.time));
            Poll::Done
        }
    });
}

fn publish(game: &mut Game, player: PlayerId, run: &Run, saved: &Saved, remarks: &Remarks) {
    display::show_finish(game, player, run, saved);
    announce::announce(game, player, run, saved, remarks);
    if run.is_ranked() && !saved.is_held && run.map.same_map(&game.level.name) {
        records::note_finish(game, run, saved);
    }
    let slot = game.players.find(player).map(|_| player.slot);
    game.notify("saved", |feature, game| feature.saved(game, slot, run, saved));
}

/// Why a run would stay off the boards, given what its timer holds against it.
pub fn why_unranked(game: &Game, team: Team, by_timer: Option<Unranked>) -> Option<Unranked> {
    let cheats = game.engine.builtin_cvar("cheats").map(Cvar::number).is_some_and(|cheats| cheats != 0.0);
    match team {
        Team::Easy => Some(Unranked::Practice),
        Team::Hard => by_timer.or(cheats.then_some(Unranked::Cheats)),
    }
}

/// From now on a finish ends with `finishing`: nothing is stored or announced.
pub fn keep_no_times(game: &mut Game) {
    game.states.get_mut::<KeepsNoTimes>().0 = true;
}

/// Whether finishes are stored.
pub fn keeps_times(game: &Game) -> bool {
    !game.states.get::<KeepsNoTimes>().0
}
