//! Runs that were set without a login. Those of this connection are credited when its player logs in, and no others.

use jump_ffi::Slot;
use jump_runs::api::{Credit, MAX_OWN_RUNS, OwnRuns, ProblemKind};
use jump_runs::{PlayerName, Run, RunId};
use jump_sql::held::SetHeld;

use super::{boards, claims, link, session};
use crate::game::Game;
use crate::run;

/// A connection's ranked runs that no login has vouched for, with the names that they bear, oldest first.
#[derive(Default)]
pub(super) struct Unvouched(Vec<(RunId, PlayerName)>);

pub(super) fn note(game: &mut Game, slot: Slot, run: &Run) {
    let is_vouched = session::account(&game.players[slot]).is_some_and(|(_, name)| name.same_player(&run.player));
    if run.is_ranked() && !is_vouched {
        let runs = &mut unvouched(game, slot).0;
        runs.drain(..runs.len().saturating_sub(MAX_OWN_RUNS - 1));
        runs.push((run.id, run.player));
    }
}

/// What was run before a name was claimed counts already.
pub(super) fn forget(game: &mut Game, slot: Slot, claimed: PlayerName) {
    unvouched(game, slot).0.retain(|(_, name)| !name.same_player(&claimed));
}

/// Tries [`credit`] again, if that has failed.
pub(super) fn retry(game: &mut Game, slot: Slot) {
    if !of_account(game, slot).is_empty() {
        credit(game, slot);
    }
}

/// Has the service credit the runs of a player who has logged in, and greets them with how they then stand.
pub(super) fn credit(game: &mut Game, slot: Slot) {
    let (runs, caller) = (of_account(game, slot), game.players[slot].id.into());
    let (Some(link), Some((login, name))) = (link::get(game), session::account(&game.players[slot])) else { return };
    let request = OwnRuns { runs: runs.iter().map(|&(id, _)| id).collect() };
    let answer = link.questions.give(move |client| client.post(&format!("/logins/{login}/runs"), &request));
    let website = link.url().to_owned();
    unvouched(game, slot).0.retain(|run| !runs.contains(run));
    link::when_answered(game, Some(caller), answer, move |game, answer| {
        match answer {
            Ok(Credit { credited, held }) => {
                report(game, slot, credited.len());
                release(game, credited);
                if held > 0 {
                    let advice = format!("Say at {website}/account which are yours.");
                    game.tell(slot, format!("Runs that were set under your name without a login: {held}. {advice}"));
                }
            }
            Err(failure) if failure.is_final() || failure.kind() == Some(ProblemKind::NoRoute) => {}
            Err(_) => return unvouched(game, slot).0.extend(runs),
        }
        boards::tell_own_best(game, slot, name);
    });
}

pub(super) fn report(game: &mut Game, slot: Slot, credited: usize) {
    if credited > 0 {
        game.tell(slot, format!("Held runs that now count: {credited}."));
    }
}

/// The feed says the same a moment later, but the player is looking now.
fn release(game: &mut Game, runs: Vec<RunId>) {
    if !runs.is_empty() {
        game.storage.ask(SetHeld { runs, held: false });
        run::reload_records(game);
        run::refresh_totals(game);
    }
}

fn of_account(game: &Game, slot: Slot) -> Vec<(RunId, PlayerName)> {
    let player = &game.players[slot];
    let Some((_, account)) = session::account(player) else { return Vec::new() };
    let is_own = |&(_, name): &(RunId, PlayerName)| claims::owner(game, name).unwrap_or(name).same_player(&account);
    player.states.get::<Unvouched>().0.iter().copied().filter(is_own).collect()
}

fn unvouched(game: &mut Game, slot: Slot) -> &mut Unvouched {
    game.players[slot].states.get_mut()
}
