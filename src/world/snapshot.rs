//! The shared world at one moment, as plain data.

use jump_ffi::Slot;
use serde::{Deserialize, Serialize};

use super::target::{Bolt, Delayed, Fuse, MOST_BOLTS};
use super::thing::{Activator, Kind, Thing};
use super::{Scene, ThingId, World};

/// Everything about a map that has changed since it loaded, and bears on play. It fits any server that has a map of
/// the same fingerprint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    frame: u32,
    seed: u64,
    /// The slot of the player that it was taken for.
    player: u8,
    changed: Vec<(ThingId, Thing)>,
    shared: Shared,
}

/// What changes and belongs to no one thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Shared {
    pub delayed: Vec<Delayed>,
    pub bolts: [Option<Bolt>; MOST_BOLTS],
    pub level_flags: u8,
}

impl World {
    /// Overwrites `snapshot` with this moment as `player` meets it, reusing its memory.
    pub fn save(&self, player: Slot, snapshot: &mut Snapshot) {
        (snapshot.frame, snapshot.seed, snapshot.player) = (self.frame, self.seed, player.index() as u8);
        let pairs = (0..).map(ThingId).zip(self.things.iter().zip(&self.as_loaded));
        snapshot.changed.clear();
        snapshot.changed.extend(pairs.filter(|(_, (now, then))| now != then).map(|(id, (&now, _))| (id, now)));
        snapshot.shared.delayed.clone_from(&self.shared.delayed);
        (snapshot.shared.bolts, snapshot.shared.level_flags) = (self.shared.bolts, self.shared.level_flags);
    }

    /// Whether a snapshot names only things that this map has, as what they are.
    fn fits(&self, snapshot: &Snapshot) -> bool {
        let is_known = |id: ThingId| id.index() < self.in_play;
        let fits = |&(id, thing): &(ThingId, Thing)| {
            let kinds = self.as_loaded.get(id.index()).map(|loaded| (loaded.kind, thing.kind));
            let is_alike = |(loaded, saved): (Kind, Kind)| saved == Kind::Inert || saved.is_later_state_of(loaded);
            kinds.is_some_and(is_alike) && thing.origin.is_finite() && thing.references().all(is_known)
        };
        let delayed = &snapshot.shared.delayed;
        snapshot.frame < u32::MAX / 2
            && snapshot.changed.iter().all(fits)
            && delayed.len() <= Fuse::MOST_DELAYED
            && delayed.iter().all(|firing| is_known(firing.source))
    }
}

impl Scene<'_> {
    /// Puts the world back to a snapshot, with `player` in place of the one that it was taken for. False, and nothing
    /// changes, if the snapshot is not of this map.
    pub fn restore(&mut self, player: Slot, snapshot: &Snapshot) -> bool {
        if !self.world.fits(snapshot) {
            return false;
        }
        let recast = |activator: Activator| (activator == Some(snapshot.player)).then_some(player.index() as u8);
        let mut wanted = self.world.as_loaded.clone();
        for &(id, thing) in &snapshot.changed {
            wanted[id.index()] = Thing { activator: recast(thing.activator), ..thing };
        }
        for (id, thing) in (0..).map(ThingId).zip(wanted) {
            let old = std::mem::replace(&mut self.world.things[id.index()], thing);
            // Linking again would change the order in which overlapping triggers are touched.
            if (old.origin, old.angles, old.presence) != (thing.origin, thing.angles, thing.presence) {
                self.world.sync(self.engine, id);
            }
        }
        (self.world.frame, self.world.seed) = (snapshot.frame, snapshot.seed);
        self.world.shared.clone_from(&snapshot.shared);
        self.world.shared.delayed.iter_mut().for_each(|firing| firing.activator = recast(firing.activator));
        self.world.script.clear();
        true
    }
}
