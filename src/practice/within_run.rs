//! Stores within a ranked run, which a map allows with `ezmode`.

use jump_ffi::Slot;
use jump_runs::replay::EventKind;
use jump_runs::{Rules, Team};

use super::Snapshot;
use super::stores::{NO_ROOM, Recent};
use crate::command::{Args, Outcome};
use crate::game::Game;
use crate::player::{Mode, Spot, Switch};
use crate::replay::{Order, StoreOrder, note_order};
use crate::run::{self, Timer};
use crate::world;

const EZMSG: Switch = Switch { name: "ezmsg", default: true };

/// The stores made during this very run, each with the clock as it then stood. A Hard player can recall no others.
#[derive(Default)]
pub(super) struct WithinRun {
    pub stores: Recent<(Snapshot, Timer)>,
    recalls: u32,
}

/// Carries out an order, if the map allows stores within a run and the player is in one.
pub fn obey_within_run(game: &mut Game, slot: Slot, order: StoreOrder) {
    let player = &game.players[slot];
    if !game.level.msets().ezmode || player.team != Some(Team::Hard) {
        return;
    }
    crate::player::catch_up(game, slot);
    let player = &game.players[slot];
    let (is_alive, is_running) = (player.body.mode != Mode::Dead, player.timer.is_running());
    note_order(game, slot, Order::Store(order));
    let now = (Snapshot::of(game, slot).lasting(), game.players[slot].timer.stored(run::now(game)));
    let stores = &mut game.players[slot].states.get_mut::<WithinRun>().stores;
    match order {
        StoreOrder::Store if is_alive && is_running => stores.push(now),
        StoreOrder::Recall { number, keeps_velocity } if is_alive => {
            if let Ok((store, clock)) = stores.numbered(number).cloned() {
                recall(game, slot, if keeps_velocity { store } else { store.at_rest() }, &clock);
            }
        }
        StoreOrder::Forget => stores.0.clear(),
        _ => {}
    }
}

/// As in classic's `Cmd_Recall`, the clock goes back too. Under the first rules it ran on.
fn recall(game: &mut Game, slot: Slot, mut store: Snapshot, clock: &Timer) {
    let is_first_rules = game.level.rules < Rules::V2;
    let spot = if is_first_rules {
        Some(Spot::as_it_is(store.body))
    } else {
        store.keep_jump_of(&game.players[slot].body);
        world::as_met_with(game, &store.condition.gains, |game| Spot::exactly(game, store.body))
    };
    let Some(spot) = spot else { return game.tell(slot, NO_ROOM) };
    store.arsenal.keep_pace_of(game.players[slot].states.get());
    store.restore_all_but_the_clock(game, slot, spot, "");

    let (now, timer) = (run::now(game), &mut game.players[slot].timer);
    if timer.is_running() && !is_first_rules {
        let command = timer.go_back_to(clock, now);
        game.raise(slot, EventKind::Recall { command });
    } else {
        timer.keep_splits(store.splits.len());
    }
    count_out(game, slot);
}

fn count_out(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let run = player.states.get_mut::<WithinRun>();
    run.recalls += 1;
    let recalls = run.recalls;
    if EZMSG.is_on(player) {
        game.tell(slot, format!("Recalls in this run: {recalls}."));
    }
}

pub(super) fn ezmsg(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let is_on = EZMSG.set_by(game, slot, args)?;
    game.tell(slot, if is_on { "Recalls on Hard are counted out." } else { "Recalls on Hard are silent." });
    Ok(())
}
