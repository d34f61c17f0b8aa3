//! Taking a snapshot of a world, and going back to one.

use jump_ffi::{Slot, SoundIndex};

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
pub struct Loose {
    pub delayed: Vec<Delayed>,
    pub bolts: Vec<Option<Bolt>>,
    pub level_flags: u8,
}

impl Loose {
    /// Becomes the same as another, with room for what a command may add.
    pub fn take_after(&mut self, other: &Self) {
        self.delayed.clone_from(&other.delayed);
        self.delayed.reserve(64_usize.saturating_sub(self.delayed.len()));
        self.bolts.clone_from(&other.bolts);
        self.level_flags = other.level_flags;
    }
}

impl World {
    /// How many frames it has run.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// This moment as `player` meets it.
    pub fn snapshot(&self, player: Slot) -> Snapshot {
        self.snapshot_for(player.index() as u8)
    }

    fn snapshot_for(&self, player: u8) -> Snapshot {
        let changed = (0..self.in_play).filter(|&index| self.things[index] != self.as_settled[index]);
        let change = |index| Change::between(ThingId(index as u16), &self.as_loaded[index], &self.things[index]);
        let (changes, shared) = (changed.map(change).collect(), SharedState::freeze(&self.loose));
        Snapshot { frame: self.frame, seed: self.seed, player, changes, shared }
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
        self.fresh = Some(self.snapshot_for(0));
    }

    /// `None` if the snapshot is not of this map.
    fn things_of(&self, snapshot: &Snapshot) -> Option<Vec<Thing>> {
        let mut things = self.as_settled.clone();
        for change in &snapshot.changes {
            let index = change.id().index();
            *things.get_mut(index)? = change.apply(self.as_loaded.get(index)?)?;
        }
        (snapshot.frame < u32::MAX / 2).then_some(things)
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
            self.run_frame(&[]);
        }
        let things = self.world.things_of(snapshot);
        let things = things.ok_or(Objection::Impossible("its state of the map is not of this map".to_owned()))?;
        self.world.frame = snapshot.frame;
        self.world.audit(&things, &snapshot.shared.thaw())?;
        self.put_back(player, snapshot, &things, backwards);
        let strays = self.strays();
        if !strays.is_empty() {
            self.audit_by_waiting(player, strays, snapshot.frame)?;
            self.put_back(player, snapshot, &things, backwards);
        }
        Ok(())
    }

    /// Puts the world back to a snapshot that no verdict rests on. False if it is not of this map.
    pub(super) fn adopt(&mut self, player: Slot, snapshot: &Snapshot) -> bool {
        let things =
            self.world.things_of(snapshot).filter(|things| self.world.can_play(things, &snapshot.shared.thaw()));
        things.map(|things| self.put_back(player, snapshot, &things, false)).is_some()
    }

    /// Makes the world as it was when the map had just loaded.
    pub(super) fn start_afresh(&mut self, player: Slot) {
        if let Some(fresh) = self.world.fresh.clone() {
            self.adopt(player, &fresh);
        }
    }

    fn put_back(&mut self, player: Slot, snapshot: &Snapshot, things: &[Thing], backwards: bool) {
        let recast = |activator: Activator| (activator == Some(snapshot.player)).then_some(player.index() as u8);
        let mut moved = Vec::new();
        for (id, &thing) in (0..).map(ThingId).zip(things) {
            let thing = Thing { activator: recast(thing.activator), ..thing };
            let old = std::mem::replace(&mut self.world.things[id.index()], thing);
            let has_moved = (old.origin, old.angles, old.presence) != (thing.origin, thing.angles, thing.presence);
            let may_have_moved = || snapshot.changes.iter().any(|change| change.id() == id) && thing.kind.takes_turns();
            if has_moved || (backwards && may_have_moved()) {
                moved.push(id);
            }
            if old.kind != thing.kind {
                self.look_as_it_is(id);
            }
        }
        if backwards {
            moved.reverse();
        }
        moved.into_iter().for_each(|id| self.world.sync(self.engine, id));

        self.world.loose.take_after(&snapshot.shared.thaw());
        self.world.loose.delayed.iter_mut().for_each(|firing| firing.activator = recast(firing.activator));
        (self.world.frame, self.world.seed, self.world.chapter) = (snapshot.frame, snapshot.seed, None);
        self.place_bolts();
        self.world.script.clear();
        self.world.moved_in.fill(None);
    }

    /// A snapshot does not hold how things look and sound, so that is worked out from their state.
    fn look_as_it_is(&mut self, id: ThingId) {
        let mut kind = self.world.things[id.index()].kind;
        if let Some(motion) = kind.motion().filter(|_| self.world.leader(id) == id) {
            let looped =
                if motion.journey.is_some() { self.world.fixtures[id.index()].sounds.moving } else { SoundIndex::NONE };
            self.restyle(id, |state| state.sound = looped);
        }
        match kind {
            Kind::Door(door) => self.set_portals_of(id, door.stage != super::mover::Stage::Home || door.starts_open),
            Kind::Button(_) => self.show_button(id),
            _ => {}
        }
    }
}
