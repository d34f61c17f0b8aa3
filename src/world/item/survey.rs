//! Questions about what a map's pickups give.

use jump_runs::replay::{EventKind, Weapon};

use super::Gift;
use crate::world::kind::Kind;
use crate::world::{Gains, Pickup, World};

impl World {
    /// Whether some pickup puts this weapon in a player's hands.
    pub fn offers(&self, weapon: Weapon) -> bool {
        (0..self.things.len()).any(|index| match self.gift_of(index) {
            Some(Gift::Gear { pickup: Pickup::Weapon(offered), .. }) => offered == weapon,
            Some(Gift::Gear { pickup: Pickup::Ammo { weapon: Weapon::HandGrenade, .. }, .. }) => {
                weapon == Weapon::HandGrenade
            }
            _ => false,
        })
    }

    /// Adds to `gains` what an event of a replay on this map says was gained or lost.
    pub fn credit(&self, gains: &mut Gains, event: EventKind, map_gravity: i32) {
        match event {
            EventKind::Checkpoint { held: 0, .. } => gains.clear_course(),
            EventKind::Checkpoint { entity, .. } => {
                if let Some(Gift::Checkpoint(checkpoint)) = self.gift_of(entity.into()) {
                    gains.checkpoints ^= 1 << checkpoint.id;
                }
            }
            EventKind::Lap { done, .. } => gains.laps = done,
            EventKind::Gravity { gravity } if map_gravity != 0 => {
                gains.lasting_gravity = Some(f32::from(gravity) / map_gravity as f32).filter(|&factor| factor != 1.0);
            }
            _ => {}
        }
    }

    fn gift_of(&self, index: usize) -> Option<Gift> {
        match self.things.get(index)?.kind {
            Kind::Item(item) => Some(item.gift),
            Kind::Giver(gift) => Some(gift),
            _ => None,
        }
    }
}
