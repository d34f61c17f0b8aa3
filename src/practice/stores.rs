//! `store` and `recall`.

use std::collections::VecDeque;

use glam::Vec3;
use jump_ffi::{EntityId, RenderFlags, Slot, Viewers};
use jump_runs::{RECALLS, Team};
use jump_sql::finish::Finish;

use super::within_run::{WithinRun, ezmsg, obey_within_run};
use super::{Snapshot, named, require_team, rewind};
use crate::command::{Args, Command, Outcome, run_line};
use crate::game::{Feature, Game};
use crate::player::{self, Mode, Spot, Switch};
use crate::replay::StoreOrder;
use crate::world;

/// How many unnamed stores a player has.
const DEPTH: usize = 6;
const MARKER_MODEL: &str = "models/jump/smallmodel/tris.md2";

const VELSTORE: Switch = Switch { name: "velstore", default: false };
pub(super) const NO_ROOM: &str = "There is no room there now: something solid is in the way.";

/// Places to come back to.
pub struct Stores;

/// A player's unnamed stores, newest first.
#[derive(Default)]
pub(super) struct Recent<Store = Snapshot>(pub VecDeque<Store>);

/// Where the spawn that is under way puts the player, and what they are told of it.
#[derive(Default)]
pub(super) struct Destination(Option<Box<(Snapshot, Spot, String)>>);

/// Whether a player has been told, since they joined Easy, why they spawn at a store.
#[derive(Default)]
pub(super) struct KnowsTheWay(bool);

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
        let destination = game.players[slot].states.get_mut::<Destination>().0.take();
        match (game.players[slot].team, destination.as_deref()) {
            (Some(Team::Easy), Some((snapshot, spot, why))) => snapshot.resume(game, slot, *spot, why),
            (Some(Team::Easy), None) => spawn_at_newest(game, slot),
            _ => *game.players[slot].states.get_mut() = KnowsTheWay(false),
        }
    }

    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {
        if let recalls @ 1.. = game.players[slot].timer.recalls() {
            finish.extras.set(RECALLS, recalls);
        }
    }

    fn run_started(&self, game: &mut Game, slot: Slot) {
        // Or a store made beyond a start line would carry its progress into the restarted run.
        *game.players[slot].states.get_mut() = WithinRun::default();
    }
}

fn spawn_at_newest(game: &mut Game, slot: Slot) {
    const FORGET: &str = "\"clearstores\" forgets your stores.";
    let newest = game.players[slot].states.get::<Recent>().0.front();
    let Some(store) = newest.map(|store| recalled(game, slot, store)) else { return };
    let age = if store.is_of_another_bsp(game) { ", which is from another version of this map" } else { "" };
    let Some(spot) = store.make_way(game, slot) else {
        return game.tell(slot, format!("You are at the start: there is no room at your last store{age}. {FORGET}"));
    };
    let KnowsTheWay(knows) = std::mem::replace(game.players[slot].states.get_mut(), KnowsTheWay(true));
    let why = if knows { String::new() } else { format!("You are at your last store{age}. {FORGET}") };
    store.resume(game, slot, spot, &why);
}

/// Begins a new attempt of an Easy player at a snapshot, and tells them `why`. `undo` takes it back.
pub(super) fn return_to(game: &mut Game, slot: Slot, snapshot: Snapshot, why: &str) -> Outcome {
    let present = rewind::present(game, slot);
    let spot = snapshot.make_way(game, slot).ok_or(NO_ROOM)?;
    rewind::allow_undo(game, slot, present);
    game.players[slot].states.get_mut::<Destination>().0 = Some(Box::new((snapshot, spot, why.to_owned())));
    player::spawn(game, slot);
    Ok(())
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
    let mut snapshot = Snapshot { world: world::Moment::lasting(game, slot), ..Snapshot::of(game, slot).lasting() };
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
    return_to(game, slot, snapshot, "")
}

fn recalled(game: &Game, slot: Slot, store: &Snapshot) -> Snapshot {
    let keeps_velocity = store.is_in_play || VELSTORE.is_on(&game.players[slot]);
    let mut store = if keeps_velocity { store.clone() } else { store.clone().at_rest() };
    store.keep_jump_of(&game.players[slot].body);
    store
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

impl<Store> Recent<Store> {
    pub(super) fn push(&mut self, store: Store) {
        self.0.truncate(DEPTH - 1);
        self.0.push_front(store);
    }

    /// Adds stores that are older than all the present ones.
    pub(super) fn append(&mut self, older: Vec<Store>) {
        self.0.extend(older);
        self.0.truncate(DEPTH);
    }

    pub(super) fn numbered(&self, number: usize) -> Result<&Store, String> {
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
