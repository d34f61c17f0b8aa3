//! `store` and `recall`.

use std::collections::VecDeque;

use glam::Vec3;
use jump_ffi::{EntityId, RenderFlags, Slot, Viewers};
use jump_runs::Team;

use super::{Snapshot, named, require_team, rewind};
use crate::command::{Args, Command, Outcome, run_line};
use crate::game::{Feature, Game};
use crate::player::{self, Mode, Switch};
use crate::replay::{Order, StoreOrder, note_order};

/// How many unnamed stores a player has.
const DEPTH: usize = 6;
const MARKER_MODEL: &str = "models/jump/smallmodel/tris.md2";

const VELSTORE: Switch = Switch { name: "velstore", default: false };
const EZMSG: Switch = Switch { name: "ezmsg", default: true };

/// Places to come back to.
pub struct Stores;

/// A player's unnamed stores, newest first.
#[derive(Default)]
pub(super) struct Recent(pub VecDeque<Snapshot>);

/// The stores made during this very run, which are all that `ezmode` lets a Hard player recall.
#[derive(Default)]
pub(super) struct WithinRun {
    stores: Recent,
    recalls: u32,
}

/// Where the spawn that is under way puts the player.
#[derive(Default)]
pub(super) struct Destination(Option<Box<Snapshot>>);

#[derive(Default)]
pub(super) struct Marker(Option<EntityId>);

impl Feature for Stores {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["store"], "[name]", "Saves where and how you are, to recall on Easy", store),
                Command::player(&["recall"], "[1-6|name]", "Returns to a store; 1 is the newest", recall),
                Command::player(
                    &["clearstores", "reset"],
                    "",
                    "Forgets your unnamed stores, so that you spawn at the start",
                    reset,
                ),
                Command::player(&["velstore"], "[on|off]", "Whether `recall` restores your velocity", velstore),
                Command::player(&["ezmsg"], "[on|off]", "Whether recalls on Hard are counted out to you", ezmsg),
            ]
        }
    }

    fn map_loaded(&self, game: &mut Game) {
        game.engine.model(MARKER_MODEL);
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        remove_marker(game, slot);
    }

    fn spawned(&self, game: &mut Game, slot: Slot) {
        let destination = game.players[slot].states.get_mut::<Destination>().0.take().map(|snapshot| *snapshot);
        if game.players[slot].team == Some(Team::Easy) {
            let newest =
                || game.players[slot].states.get::<Recent>().0.front().map(|store| recalled(game, slot, store));
            if let Some(snapshot) = destination.or_else(newest) {
                snapshot.resume(game, slot);
            }
        }
    }

    fn run_started(&self, game: &mut Game, slot: Slot) {
        // Or a store made beyond a start line would carry its progress into the restarted run.
        *game.players[slot].states.get_mut() = WithinRun::default();
    }
}

/// Begins a new attempt of an Easy player at a snapshot.
pub(super) fn return_to(game: &mut Game, slot: Slot, snapshot: Snapshot) {
    game.players[slot].states.get_mut::<Destination>().0 = Some(Box::new(snapshot));
    player::spawn(game, slot);
}

/// Puts a player on Easy at a spawn point, whatever they have stored.
pub(super) fn join_easy_at_the_start(game: &mut Game, slot: Slot) {
    let recent = std::mem::take(game.players[slot].states.get_mut::<Recent>());
    player::join(game, slot, Some(Team::Easy));
    *game.players[slot].states.get_mut() = recent;
}

/// Whether `recall` would take a player back to the start.
fn recall_restarts(game: &Game, slot: Slot) -> bool {
    let player = &game.players[slot];
    match player.team {
        Some(Team::Hard) => player.body.mode == Mode::Dead || player.states.get::<WithinRun>().stores.0.is_empty(),
        _ => player.states.get::<Recent>().0.is_empty(),
    }
}

fn store(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    require_team(game, slot)?;
    let body = &game.players[slot].body;
    if body.mode == Mode::Dead {
        return Err("You cannot store while dead.".into());
    }
    if body.ground.is_none() && game.gsets().store_safe {
        return Err("This server lets you store only on the ground.".into());
    }
    let mut snapshot = Snapshot::of(game, slot).lasting();
    // One flies to a spot in order to try it on foot.
    snapshot.body.mode = Mode::Walking;
    if let Some(name) = args.get(0) {
        named::keep(game, slot, name, &snapshot)?;
    }
    obey_within_run(game, slot, StoreOrder::Store);
    keep_recent(game, slot, snapshot);
    Ok(())
}

/// Makes a snapshot the newest unnamed store.
pub(super) fn keep_recent(game: &mut Game, slot: Slot, snapshot: Snapshot) {
    game.players[slot].states.get_mut::<Recent>().push(snapshot);
    place_marker(game, slot);
}

fn recall(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    require_team(game, slot)?;
    let is_easy = game.players[slot].team == Some(Team::Easy);
    if recall_restarts(game, slot) && !(is_easy && args.get(0).is_some()) {
        // Through the command, so that whatever guards `kill` guards this too.
        run_line(game, game.players[slot].id.into(), "kill");
        return Ok(());
    }
    let (states, which) = (&game.players[slot].states, args.get(0).unwrap_or("1"));
    let store = match which.parse::<usize>() {
        Ok(number) if is_easy => states.get::<Recent>().numbered(number)?,
        Ok(number) => {
            states.get::<WithinRun>().stores.numbered(number)?;
            let keeps_velocity = VELSTORE.is_on(&game.players[slot]);
            obey_within_run(game, slot, StoreOrder::Recall { number, keeps_velocity });
            return Ok(());
        }
        Err(_) if is_easy => named::find(game, slot, which)?,
        Err(_) => return Err("On Hard, only this run's stores can be recalled, by number.".into()),
    };
    let snapshot = recalled(game, slot, store);
    rewind::allow_undo(game, slot);
    return_to(game, slot, snapshot);
    Ok(())
}

/// Carries out an order, if the map allows stores within a run and the player is in one.
pub fn obey_within_run(game: &mut Game, slot: Slot, order: StoreOrder) {
    let player = &game.players[slot];
    if !game.level.msets().ezmode || player.team != Some(Team::Hard) {
        return;
    }
    let (is_alive, is_running) = (player.body.mode != Mode::Dead, player.timer.is_running());
    note_order(game, slot, Order::Store(order));
    let now = Snapshot::of(game, slot).lasting();
    let stores = &mut game.players[slot].states.get_mut::<WithinRun>().stores;
    match order {
        StoreOrder::Store if is_alive && is_running => stores.push(now),
        StoreOrder::Recall { number, keeps_velocity } if is_alive => {
            if let Ok(store) = stores.numbered(number).cloned() {
                recall_within_run(game, slot, if keeps_velocity { store } else { store.at_rest() });
            }
        }
        StoreOrder::Forget => stores.0.clear(),
        _ => {}
    }
}

/// The clock runs on.
fn recall_within_run(game: &mut Game, slot: Slot, mut snapshot: Snapshot) {
    snapshot.arsenal.keep_pace_of(game.players[slot].states.get());
    snapshot.restore_all_but_the_clock(game, slot);
    let player = &mut game.players[slot];
    player.timer.keep_splits(snapshot.splits.len());
    let run = player.states.get_mut::<WithinRun>();
    run.recalls += 1;
    let recalls = run.recalls;
    if EZMSG.is_on(player) {
        game.tell(slot, format!("Recalls in this run: {recalls}."));
    }
}

fn recalled(game: &Game, slot: Slot, store: &Snapshot) -> Snapshot {
    if VELSTORE.is_on(&game.players[slot]) { store.clone() } else { store.clone().at_rest() }
}

fn reset(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    game.players[slot].states.get_mut::<Recent>().0.clear();
    obey_within_run(game, slot, StoreOrder::Forget);
    remove_marker(game, slot);
    game.tell(slot, "Your unnamed stores are forgotten.");
    Ok(())
}

fn velstore(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let is_on = VELSTORE.set_by(game, slot, args)?;
    game.tell(slot, if is_on { "Recall restores your velocity." } else { "Recall leaves you at rest." });
    Ok(())
}

fn ezmsg(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let is_on = EZMSG.set_by(game, slot, args)?;
    game.tell(slot, if is_on { "Recalls on Hard are counted out." } else { "Recalls on Hard are silent." });
    Ok(())
}

impl Recent {
    fn push(&mut self, snapshot: Snapshot) {
        self.0.truncate(DEPTH - 1);
        self.0.push_front(snapshot);
    }

    /// Adds stores that are older than all the present ones.
    pub(super) fn append(&mut self, older: Vec<Snapshot>) {
        self.0.extend(older);
        self.0.truncate(DEPTH);
    }

    fn numbered(&self, number: usize) -> Result<&Snapshot, String> {
        let store = number.checked_sub(1).and_then(|index| self.0.get(index));
        store.ok_or_else(|| format!("There is no store {number}; you have {}.", self.0.len()))
    }
}

/// Marks the newest store, if there is one.
pub(super) fn place_marker(game: &mut Game, slot: Slot) {
    let states = &mut game.players[slot].states;
    let Some(origin) = states.get::<Recent>().0.front().map(|store| store.body.origin - Vec3::Z * 10.0) else {
        return remove_marker(game, slot);
    };
    let marker = &mut states.get_mut::<Marker>().0;
    *marker = marker.or_else(|| game.engine.spawn());
    let Some(id) = *marker else { return };
    let model = game.engine.model(MARKER_MODEL);
    if let Some(mut state) = game.engine.state_mut(id) {
        (state.model, state.render, state.old_origin) = (model, RenderFlags::TRANSLUCENT, origin);
    }
    game.engine.show_to(id, Viewers::only(slot));
    game.engine.place(id, origin);
}

fn remove_marker(game: &mut Game, slot: Slot) {
    if let Some(id) = game.players[slot].states.get_mut::<Marker>().0.take() {
        game.engine.free(id);
    }
}
