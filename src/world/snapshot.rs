//! Taking a snapshot of the shared world, and going back to one.

use jump_ffi::Slot;

use super::audit::Objection;
use super::kind::Kind;
use super::stored::{Change, Frozen, SharedState, Snapshot};
use super::target::{Bolt, Delayed};
use super::thing::{Activator, Thing};
use super::{Scene, ThingId, World};

/// By this frame the items have dropped to the floor.
pub(super) const SETTLED_FRAME: u32 = 3;

/// What changes and belongs to no one thing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shared {
    pub delayed: Vec<Delayed>,
    pub bolts: Vec<Option<Bolt>>,
    pub level_flags: u8,
}

impl World {
    /// How many frames it has run.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// This moment as `player` meets it.
    pub fn snapshot(&self, player: Slot) -> Snapshot {
        let changed = (0..self.in_play).filter(|&index| self.things[index] != self.as_settled[index]);
        let change = |index| Change::between(ThingId(index as u16), &self.as_loaded[index], &self.things[index]);
        Snapshot {
            frame: self.frame,
            seed: self.seed,
            player: player.index() as u8,
            changes: changed.map(change).collect(),
            shared: SharedState::freeze(&self.shared),
        }
    }

    /// Keeps earthquakes and bolts off players until the next restore. The verifier makes up for a wait that a replay
    /// leaves out by playing on from its snapshot, and nothing struck the player in the real one.
    pub fn spare_waiting_player(&mut self) {
        self.spares_players = true;
    }

    /// Every item moves in a map's first frames. Where it comes to lie is the map's own, and stays out of snapshots.
    pub(super) fn note_settled_items(&mut self) {
        for (settled, thing) in self.as_settled.iter_mut().zip(&self.things) {
            if matches!(thing.kind, Kind::Item(_)) && thing.kind == settled.kind {
                *settled = *thing;
            }
        }
    }

    fn things_of(&self, snapshot: &Snapshot) -> Option<Vec<Thing>> {
        let mut things = self.as_settled.clone();
        for change in &snapshot.changes {
            let index = change.id().index();
            *things.get_mut(index)? = change.apply(self.as_loaded.get(index)?)?;
        }
        Some(things)
    }
}

impl Scene<'_> {
    /// Puts the world back to a snapshot, with `player` in place of the one that it was taken for, and checks that
    /// the map allows that state. The first call must find the map freshly loaded, and nobody in it.
    ///
    /// Where things overlap, the engine goes by the order in which they last moved, which a snapshot does not hold.
    /// `backwards` gives the other order.
    pub fn restore(&mut self, player: Slot, snapshot: &Snapshot, backwards: bool) -> Result<(), Objection> {
        (self.world.seed, self.world.spares_players) = (snapshot.seed, false);
        while self.world.frame < snapshot.frame.min(SETTLED_FRAME) {
            self.run_frame();
        }
        let things = self.world.things_of(snapshot).filter(|_| snapshot.frame < u32::MAX / 2);
        let things = things.ok_or(Objection::Impossible("its state of the map is not of this map".to_owned()))?;
        let mut shared = snapshot.shared.thaw();
        self.world.frame = snapshot.frame;
        self.world.audit(&things, &shared)?;

        let recast = |activator: Activator| (activator == Some(snapshot.player)).then_some(player.index() as u8);
        let mut moved = Vec::new();
        for (id, thing) in (0..).map(ThingId).zip(things) {
            let thing = Thing { activator: recast(thing.activator), ..thing };
            let old = std::mem::replace(&mut self.world.things[id.index()], thing);
            let has_moved = (old.origin, old.angles, old.presence) != (thing.origin, thing.angles, thing.presence);
            let may_have_moved = || snapshot.changes.iter().any(|change| change.id() == id) && thing.kind.takes_turns();
            if has_moved || (backwards && may_have_moved()) {
                moved.push(id);
            }
        }
        if backwards {
            moved.reverse();
        }
        moved.into_iter().for_each(|id| self.world.sync(self.engine, id));
        shared.delayed.iter_mut().for_each(|firing| firing.activator = recast(firing.activator));
        self.world.shared = shared;
        self.place_bolts();
        self.world.script.clear();
        self.world.activity.clear();
        self.audit_loose_things()
    }
}
