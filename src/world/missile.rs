//! Players' projectiles, as far as movers and triggers act on them. The rest is the weapons' business.

use glam::Vec3;
use jump_ffi::{Bounds, EntityId, Slot, Solid};
use jump_runs::Rules;

use super::item::Gift;
use super::kind::Kind;
use super::{Scene, Stimulus, World};

/// The body of a projectile, which is a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Missile {
    pub origin: Vec3,
    pub velocity: Vec3,
    /// What multiplies the map's gravity for it.
    pub gravity: f32,
    /// Only a launcher's grenade is.
    pub is_thrown_by_pads: bool,
}

/// A projectile that its owner has put in the way of this frame's movers.
#[derive(Clone, Copy, Debug)]
pub struct Lent {
    pub owner: Slot,
    /// Tells it from the owner's others.
    pub shot: u16,
    pub body: Missile,
    /// What it lies on. A shove takes that away.
    pub ground: Option<EntityId>,
    pub is_crushed: bool,
}

impl World {
    /// Drops any that were never taken back, because their owner's attempt had ended.
    pub fn forget_lent(&mut self) {
        self.lent.clear();
    }

    /// Has the coming frame's movers meet a projectile.
    pub fn lend(&mut self, projectile: Lent) {
        self.lent.push(projectile);
    }

    /// A lent projectile as the movers have left it.
    pub fn take_back(&mut self, owner: Slot, shot: u16) -> Option<Lent> {
        let index = self.lent.iter().position(|lent| (lent.owner, lent.shot) == (owner, shot))?;
        Some(self.lent.remove(index))
    }

    /// Whether a grenade on this ground stays at rest. As in `G_RunFrame`, any move of the ground sets it falling.
    pub fn holds_still(&self, engine: &jump_ffi::Engine, ground: EntityId) -> bool {
        ground == EntityId::WORLD || (engine.solid(ground) != Solid::Not && !self.has_just_moved(ground))
    }
}

impl Scene<'_> {
    /// Has a player's projectile touch the triggers where it now is. True if a pad threw it.
    pub fn after_shot_moves(&mut self, owner: Slot, missile: &mut Missile) -> bool {
        let (mut was_thrown, is_classic) = (false, self.world.rules >= Rules::V2);
        self.for_triggers_in(None, Bounds::POINT.at(missile.origin), |scene, id| {
            match scene.world.things[id.index()].kind {
                Kind::Pad(pad) => {
                    if missile.is_thrown_by_pads {
                        (missile.velocity, was_thrown) = (pad.velocity, true);
                    }
                    // `trigger_push_touch` spends a one-shot pad on whatever touches it.
                    if is_classic {
                        scene.interact(owner, id, Stimulus::Touch);
                    }
                }
                Kind::Giver(gift @ Gift::Checkpoint(checkpoint)) if checkpoint.takes_shots => {
                    scene.give(owner, id, gift)
                }
                // Nothing undoes `trigger_gravity_touch` for a grenade, and only its passing kind reaches one.
                Kind::Giver(Gift::Gravity { factor, lasts }) if is_classic => {
                    missile.gravity = if lasts { 1.0 } else { factor }
                }
                _ => {}
            }
        });
        was_thrown
    }
}
