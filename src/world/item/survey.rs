//! Questions about what a map's pickups give.

use jump_runs::replay::Weapon;

use super::Gift;
use crate::world::kind::Kind;
use crate::world::{Pickup, World};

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

    /// Whether the map has a start line.
    pub fn has_start_line(&self) -> bool {
        (0..self.things.len()).any(|index| self.gift_of(index) == Some(Gift::StartLine))
    }

    pub(super) fn gift_of(&self, index: usize) -> Option<Gift> {
        match self.things.get(index)?.kind {
            Kind::Item(item) => Some(item.gift),
            Kind::Giver(gift) => Some(gift),
            _ => None,
        }
    }
}
