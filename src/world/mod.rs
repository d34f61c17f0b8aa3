//! The map's entities, and what they do to players.
//!
//! A [`World`] is a list of things. A [`Scene`] borrows it together with the engine and the players, and is where
//! anything happens. What concerns one player comes out as [`Notice`]s, which [`act`] hands to the rest of the game.
//!
//! The world reads no wall clock and keeps no random state, so a [`stored::Snapshot`] and the [`Interaction`]s that followed it
//! reproduce every mover's path.

mod audit;
mod brush;
mod build;
mod copies;
mod damage;
mod draft;
mod fair_play;
mod fall;
mod feature;
mod frame;
mod history;
mod hud;
mod interaction;
mod item;
mod kind;
mod missile;
mod mover;
mod notice;
mod report;
mod scenery;
mod showing;
mod smoothing;
mod snapshot;
mod spawn;
pub mod stored;
mod target;
mod thing;
mod time;
mod trigger;
mod visitor;

pub use audit::Objection;
pub use build::box_shape;
pub use copies::among_movers;
pub use damage::Explosion;
pub use feature::{Aftermath, Entities, Respawns, adopt_msets, as_met_with, reload, repeat, settle};
use glam::Vec3;
pub use history::{Moment, start_afresh};
pub use interaction::{Interaction, Stimulus};
use jump_ffi::{Bounds, Engine, EntityId, EntityState, ServerFlags, Slot, Solid};
use jump_mapfile::{Class, Msets};
use jump_runs::{Rules, WorldKind};
pub use missile::{Lent, Missile};
pub use notice::{Cause, Fanfare, Notice, Pickup, Remark};
pub use report::{CheckpointPassed, MAP_MESSAGES};
pub use showing::{Showing, show_copy, stop_showing};
pub use spawn::{SpawnPoint, choose_side, spawn_origin};
pub use thing::ThingId;
use thing::{Fixture, Presence, Thing};
use visitor::Meeting;
pub use visitor::{Condition, Gains, Immunity, PowerArmor, Side, UsedTriggers};

use crate::game::Game;
use crate::player::Players;

crate::game::states! {
    OnGame is GameStates.world {
        world: World => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.world {
        wants_respawn: feature::WantsRespawn => Attempt,
        jolt: hud::Jolt => Attempt,
        check: fair_play::Check => Attempt,
        is_showing: showing::IsOn => Attempt,
        lead: smoothing::Lead => Map,
        arrival: spawn::Arrival => Map,
        condition: visitor::Condition => Attempt,
        immunity: visitor::Immunity => Attempt,
        spent_bolts: target::SpentBolts => Attempt,
        used_triggers: visitor::UsedTriggers => Map,
    }
}

/// The entities of the map being played.
#[derive(Default)]
pub struct World {
    /// By [`ThingId`]. The first `in_play` bear on play, and the rest are only seen or heard.
    things: Vec<Thing>,
    fixtures: Vec<Fixture>,
    in_play: usize,
    /// The things in play as the map loaded them.
    as_loaded: Vec<Thing>,
    /// The same, with the items where they came to lie.
    as_settled: Vec<Thing>,
    /// The world in the frame in which they did.
    fresh: Option<stored::Snapshot>,
    loose: snapshot::Loose,
    kind: WorldKind,
    /// Which copy it holds, and the others by their layers.
    copy: copies::CopyId,
    parked: Vec<copies::Parked>,
    chapter: history::OpenChapter,
    /// See [`Scene::unseen`].
    is_deserted: bool,
    frame: u32,
    seed: u64,

    rules: Rules,
    msets: Msets,
    max_velocity: f32,
    has_red_key: bool,
    index: build::Index,
    spawn_points: spawn::SpawnPoints,
    show: scenery::Show,

    /// The thing whose turn it is, and the mover of its team that is pushing.
    acting: Option<ThingId>,
    pushing: Option<ThingId>,
    fuse: target::Fuse,
    /// The frame in which each thing last moved, appeared or vanished.
    moved_in: Vec<Option<u32>>,
    /// Recorded interactions that wait for their moment in the coming frame, and whether they come before the player's.
    script: Vec<(Interaction, bool)>,
    /// The players' projectiles, while the movers of a frame may push them.
    lent: Vec<Lent>,
    notices: Vec<(Slot, Notice)>,
    /// See [`World::spare_waiting_player`].
    spares_players: bool,
    /// Kept for their memory.
    displaced: Vec<mover::Displaced>,
    found: Vec<EntityId>,
}

/// The world, with what it acts on.
pub struct Scene<'a> {
    pub world: &'a mut World,
    pub engine: &'a mut Engine,
    pub players: &'a mut Players,
}

/// Does something in the world, and then tells the game what came of it.
pub fn act<T>(game: &mut Game, action: impl FnOnce(&mut Scene) -> T) -> T {
    let world = game.states.get_mut::<World>();
    // A panic may have cut a turn short.
    (world.acting, world.pushing) = (None, None);
    let outcome = action(&mut Scene { world, engine: &mut game.engine, players: &mut game.players });
    report::deliver(game);
    outcome
}

impl World {
    /// Whether runs go from flag to flag.
    pub fn is_flag_map(&self) -> bool {
        self.index.is_flag_map
    }

    /// The entities that show its things.
    pub fn entities(&self) -> impl Iterator<Item = jump_ffi::EntityId> {
        self.fixtures.iter().filter_map(|fixture| fixture.entity)
    }

    /// Whether the map has a red key, which classic takes as a sign to give no rewards.
    pub fn has_red_key(&self) -> bool {
        self.has_red_key
    }

    /// The class of a thing, if the game knows it.
    pub fn class_of(&self, id: ThingId) -> Option<Class> {
        self.fixtures.get(id.index())?.class
    }

    /// The thing that an engine's entity is.
    pub fn thing_of(&self, entity: EntityId) -> Option<ThingId> {
        *self.index.by_entity.get(entity.index())?
    }

    /// `SV_CheckVelocity`: each axis is capped on its own.
    pub fn limit(&self, velocity: Vec3) -> Vec3 {
        velocity.min(Vec3::splat(self.max_velocity)).max(Vec3::splat(-self.max_velocity))
    }

    fn exists(&self, id: ThingId) -> bool {
        self.things[id.index()].presence != Presence::Removed
    }

    fn center(&self, id: ThingId) -> Vec3 {
        self.things[id.index()].origin + self.fixtures[id.index()].bounds.center()
    }

    fn bounds_of(&self, id: ThingId) -> Bounds {
        self.fixtures[id.index()].bounds.at(self.things[id.index()].origin)
    }

    /// Has a thing take its next turn after so many frames, or never.
    fn schedule(&mut self, id: ThingId, after: Option<u32>) {
        debug_assert!(self.things[id.index()].kind.behaviour().due.is_some(), "{:?} has no `due`", self.class_of(id));
        self.things[id.index()].due = after.map(|frames| self.frame.saturating_add(frames));
    }

    /// Makes the engine's entity match its thing.
    fn sync(&self, engine: &mut Engine, id: ThingId) {
        let (thing, fixture) = (&self.things[id.index()], &self.fixtures[id.index()]);
        let Some(entity) = fixture.entity else { return };
        let is_present = thing.presence == Presence::Present;
        engine.set_solid(entity, if is_present { fixture.solid } else { Solid::Not });
        engine.set_flags(
            entity,
            if is_present && fixture.is_sent { ServerFlags::empty() } else { ServerFlags::NO_CLIENT },
        );
        engine.pose(entity, thing.origin, thing.angles);
    }
}

impl Scene<'_> {
    fn place(&mut self, id: ThingId, origin: Vec3) {
        self.world.things[id.index()].origin = origin;
        self.world.sync(self.engine, id);
    }

    /// What is removed stays so.
    fn set_presence(&mut self, id: ThingId, presence: Presence) {
        let thing = &mut self.world.things[id.index()];
        if thing.presence != presence && thing.presence != Presence::Removed {
            thing.presence = presence;
            self.world.sync(self.engine, id);
            if self.world.fixtures[id.index()].solid == Solid::Brush {
                self.world.note_move(id);
            }
        }
    }

    /// Changes how a thing looks or sounds.
    fn restyle(&mut self, id: ThingId, change: impl FnOnce(&mut EntityState)) {
        if let Some(mut state) = self.world.fixtures[id.index()].entity.and_then(|entity| self.engine.state_mut(entity))
        {
            change(&mut state);
        }
    }

    /// `None` unless the player is in the map and alive.
    fn meet(&mut self, slot: Slot, thing: ThingId) -> Option<Meeting<'_>> {
        let visitor = self.players.visitor(slot).filter(|visitor| visitor.condition.vitals.is_alive())?;
        Some(Meeting { visitor, thing, msets: &self.world.msets, notices: &mut self.world.notices })
    }
}
