//! The weapons and ammunition that a player carries.

use jump_runs::replay::Weapon;

use super::catalog::{Ammo, Bag, spec};

/// What to fall back on when a weapon runs dry, best first. None of them can hurt its holder.
const FALLBACKS: [Weapon; 6] = {
    use Weapon::*;
    [Railgun, Hyperblaster, Chaingun, Machinegun, SuperShotgun, Shotgun]
};

/// The blaster is always there, and grenades are their own weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inventory {
    pub weapons: [bool; Weapon::ALL.len()],
    pub ammo: [u16; Ammo::ALL.len()],
    pub bag: Bag,
}

impl Inventory {
    /// Whether the player carries it, loaded or not.
    pub fn holds(&self, weapon: Weapon) -> bool {
        match weapon {
            Weapon::Blaster => true,
            Weapon::HandGrenade => self.count(Ammo::Grenades) > 0,
            _ => self.weapons[weapon as usize],
        }
    }

    pub fn set_held(&mut self, weapon: Weapon, is_held: bool) {
        self.weapons[weapon as usize] = is_held;
    }

    pub fn count(&self, ammo: Ammo) -> u16 {
        self.ammo[ammo as usize]
    }

    /// Adds as much as fits.
    pub fn add(&mut self, ammo: Ammo, amount: u16) {
        self.ammo[ammo as usize] = self.count(ammo).saturating_add(amount).min(ammo.limit(self.bag));
    }

    /// Adds one box of each kind.
    pub fn add_boxes(&mut self, kinds: impl IntoIterator<Item = Ammo>) {
        kinds.into_iter().for_each(|ammo| self.add(ammo, ammo.per_pickup()));
    }

    pub fn enlarge(&mut self, bag: Bag) {
        self.bag = self.bag.max(bag);
    }

    /// How many times a weapon can be fired.
    pub fn shots(&self, weapon: Weapon) -> u16 {
        spec(weapon).ammo.map_or(u16::MAX, |(ammo, per_shot)| self.count(ammo) / per_shot)
    }

    /// Takes away what some shots use.
    pub fn spend(&mut self, weapon: Weapon, shots: u16) {
        if let Some((ammo, per_shot)) = spec(weapon).ammo {
            self.ammo[ammo as usize] = self.count(ammo).saturating_sub(per_shot * shots);
        }
    }

    /// Whether a weapon is there and loaded.
    pub fn can_fire(&self, weapon: Weapon) -> bool {
        self.holds(weapon) && self.shots(weapon) > 0
    }

    /// What replaces an empty weapon. As `NoAmmoWeaponChange`.
    pub fn fallback(&self) -> Weapon {
        FALLBACKS.into_iter().find(|&weapon| self.can_fire(weapon)).unwrap_or(Weapon::Blaster)
    }
}
