//! Copies of all that changes in a world.
//!
//! There is one [`World`], and one copy is in it at a time, with the engine in that copy's layer. So the rules are the
//! same code whether players share the base copy or have one each.

use jump_ffi::{Engine, LayerId, Slot};
use jump_runs::WorldKind;

use super::history::OpenChapter;
use super::kind::Kind;
use super::scenery::{Scenery, Switched};
use super::snapshot::Loose;
use super::thing::Thing;
use super::{Interaction, Scene, ThingId, World, showing};
use crate::game::Game;
use crate::player::{Player, Slots, Tick, slots};

/// Names a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum CopyId {
    /// It runs on the server's frames. Where each player has their own, nobody is in it, and newcomers start from it.
    #[default]
    Base,
    Own(Slot),
    /// Nobody is in it. It follows the replay that the player watches, or checks their run in a shared world.
    Spare(Slot),
}

/// A copy while another is in the world. Its fields are the world's of the same names.
#[derive(Clone, Default)]
pub(super) struct Parked {
    things: Vec<Thing>,
    moved_in: Vec<Option<u32>>,
    loose: Loose,
    frame: u32,
    seed: u64,
    script: Vec<(Interaction, bool)>,
    switched: Switched,
    chapter: OpenChapter,
}

impl CopyId {
    pub fn layer(self) -> LayerId {
        match self {
            Self::Base => LayerId::BASE,
            Self::Own(slot) => LayerId(1 + 2 * slot.index()),
            Self::Spare(slot) => LayerId(2 + 2 * slot.index()),
        }
    }
}

impl World {
    /// Decides whose the moving parts are, and readies the world for its copies.
    pub(super) fn take_kind(&mut self, engine: &mut Engine, must_share: bool) {
        self.kind = match (0..self.in_play as u16).any(|index| self.can_change_a_run(ThingId(index))) {
            false => WorldKind::Still,
            true if must_share || self.msets.shared_world => WorldKind::Shared,
            true => WorldKind::Own,
        };
        if self.kind != WorldKind::Still {
            self.parked = vec![Parked::default(); 1 + 2 * engine.max_clients()];
            self.entities().for_each(|entity| engine.add_to_layers(entity));
        }
    }

    /// Whether a thing can make the map other than it was for the next run. Many only can when another uses them.
    fn can_change_a_run(&self, id: ThingId) -> bool {
        match self.things[id.index()].kind {
            Kind::Inert | Kind::Corner { .. } | Kind::Teleporter(_) | Kind::Barrier(_) | Kind::CheckpointBrush(_) => {
                false
            }
            Kind::Giver(_) | Kind::Hurt(_) | Kind::Relay => false,
            Kind::Scenery(scenery) => scenery == Scenery::Appears,
            Kind::Pad(pad) if pad.works_once => true,
            _ => self.can_move_anything(id),
        }
    }

    fn has(&self, copy: CopyId) -> bool {
        copy == self.copy || self.parked.get(copy.layer().0).is_some_and(|parked| !parked.things.is_empty())
    }

    /// Puts a copy into the world, if there is such a one.
    pub(super) fn enter(&mut self, engine: &mut Engine, copy: CopyId) {
        if copy != self.copy && self.has(copy) {
            self.swap_with(self.copy);
            self.swap_with(copy);
            self.copy = copy;
            engine.enter_layer(copy.layer());
        }
    }

    fn swap_with(&mut self, copy: CopyId) {
        use std::mem::swap;
        let Parked { things, moved_in, loose, frame, seed, script, switched, chapter } =
            &mut self.parked[copy.layer().0];
        swap(things, &mut self.things);
        swap(moved_in, &mut self.moved_in);
        swap(loose, &mut self.loose);
        swap(frame, &mut self.frame);
        swap(seed, &mut self.seed);
        swap(script, &mut self.script);
        swap(switched, &mut self.show.switched);
        swap(chapter, &mut self.chapter);
    }

    /// Makes another copy the same as the one in the world. Once that exists, this seldom allocates.
    pub(super) fn copy_to(&mut self, engine: &mut Engine, copy: CopyId) {
        let Some(parked) = self.parked.get_mut(copy.layer().0).filter(|_| copy != self.copy) else { return };
        parked.things.clone_from(&self.things);
        parked.moved_in.clone_from(&self.moved_in);
        parked.loose.take_after(&self.loose);
        parked.switched.take_after(&self.show.switched);
        parked.script.clear();
        (parked.frame, parked.seed, parked.chapter) = (self.frame, self.seed, None);
        engine.copy_layer(self.copy.layer(), copy.layer());
    }

    pub(super) fn drop_copy(&mut self, engine: &mut Engine, copy: CopyId) {
        if self.has(copy) {
            self.enter(engine, CopyId::Base);
            self.parked[copy.layer().0] = Parked::default();
            engine.drop_layer(copy.layer());
        }
    }

    /// A thing as another copy has it.
    pub(super) fn thing_in(&self, copy: CopyId, id: ThingId) -> Option<&Thing> {
        if copy == self.copy { &self.things } else { &self.parked.get(copy.layer().0)?.things }.get(id.index())
    }

    /// The copy in which a player plays, or which their camera shows.
    pub(super) fn copy_for(&self, player: &Player) -> CopyId {
        match self.kind {
            _ if showing::is_on(player) => CopyId::Spare(player.slot()),
            WorldKind::Own if player.team.is_some() => CopyId::Own(player.slot()),
            WorldKind::Own if player.shown() != player.slot() => CopyId::Own(player.shown()),
            _ => CopyId::Base,
        }
    }

    /// Whether the player is in the copy that is in the world.
    pub(super) fn holds(&self, slot: Slot) -> bool {
        match self.copy {
            _ if self.is_deserted => false,
            CopyId::Base => self.kind != WorldKind::Own,
            CopyId::Own(owner) => owner == slot,
            CopyId::Spare(_) => false,
        }
    }
}

impl Scene<'_> {
    /// The slots whose players, if there are any, are in this copy.
    pub(super) fn cast(&self) -> impl Iterator<Item = Slot> + use<> {
        let owner = if let CopyId::Own(slot) = self.world.copy { Some(slot) } else { None };
        let is_shared = self.world.copy == CopyId::Base && self.world.kind != WorldKind::Own && !self.world.is_deserted;
        self.engine
            .slots()
            .take(if is_shared { usize::MAX } else { 0 })
            .chain(owner.filter(|&slot| self.world.holds(slot)))
    }

    /// Does something in another copy.
    pub(super) fn visit<T>(&mut self, copy: CopyId, action: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.world.copy;
        self.world.enter(self.engine, copy);
        let outcome = action(self);
        self.world.enter(self.engine, before);
        outcome
    }

    /// Does something with nobody in the copy, and nothing heard of it.
    pub(super) fn unseen<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.world.is_deserted, true);
        let outcome = action(self);
        self.world.is_deserted = before;
        outcome
    }
}

/// Puts the copy that a player is in, or looks at, into the world. Their own is made when they first play.
#[inline]
pub(super) fn turn_to(game: &mut Game, slot: Slot) {
    let world = game.states.get_mut::<World>();
    if world.kind == WorldKind::Still {
        return;
    }
    let copy = world.copy_for(&game.players[slot]);
    if !world.has(copy) {
        world.enter(&mut game.engine, CopyId::Base);
        world.copy_to(&mut game.engine, copy);
    }
    world.enter(&mut game.engine, copy);
}

/// Whether the copy in the world moves with this tick.
pub(super) fn moves_with(kind: WorldKind, tick: Tick) -> bool {
    tick.is_frame || kind == WorldKind::Own
}

/// The players whose projectiles meet the movers that move with this tick.
pub fn among_movers(game: &Game, tick: Tick) -> Slots {
    let is_among = |player: &&Player| match game.level.world_kind {
        WorldKind::Own => tick.players.contains(&player.slot()),
        _ => tick.is_frame && !player.is_held(),
    };
    match tick.players {
        &[one] if !tick.is_frame => slots([&game.players[one]].into_iter().filter(is_among)),
        _ => slots(game.players.present().filter(is_among)),
    }
}
