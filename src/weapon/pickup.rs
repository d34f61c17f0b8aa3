//! Gaining and losing gear.

use jump_ffi::Slot;
use jump_runs::replay::Weapon;

use super::catalog::{Ammo, Bag, spec};
use super::{Arsenal, arsenal, jetpack, pace, power_armor, take_up};
use crate::game::Game;
use crate::world::Pickup;

/// Changes what a player carries. A weapon comes with one box of its ammunition, and is taken up.
pub fn give(game: &mut Game, slot: Slot, pickup: Pickup) {
    let pace = pace(game);
    let arsenal = arsenal(game, slot);
    let had_grenades = arsenal.inventory.holds(Weapon::HandGrenade);
    arsenal.stow(pickup);
    match pickup {
        Pickup::Weapon(weapon) => arsenal.gun.offer(weapon, pace),
        Pickup::Ammo { weapon: Weapon::HandGrenade, .. }
            if !had_grenades && arsenal.gun.weapon() == Weapon::Blaster =>
        {
            arsenal.gun.choose(Weapon::HandGrenade);
        }
        Pickup::Ammo { .. } | Pickup::Bandolier | Pickup::Pack => {}
        Pickup::Jetpack => jetpack::strap_on(game, slot),
        Pickup::LoseRocketLauncher | Pickup::LoseAll => take_up(game, slot, Weapon::Blaster),
    }
    power_armor::count_cells(game, slot);
}

impl Arsenal {
    /// What a pickup does to the weapons and ammunition that are carried.
    pub fn stow(&mut self, pickup: Pickup) {
        let inventory = &mut self.inventory;
        match pickup {
            Pickup::Weapon(weapon) => {
                inventory.set_held(weapon, true);
                inventory.add_boxes(spec(weapon).ammo.map(|(ammo, _)| ammo));
            }
            Pickup::Ammo { weapon, count } => {
                if let Some((ammo, _)) = spec(weapon).ammo {
                    inventory.add(ammo, count.clamp(0, u16::MAX.into()) as u16);
                }
            }
            Pickup::Bandolier => {
                inventory.enlarge(Bag::Bandolier);
                inventory.add_boxes([Ammo::Shells, Ammo::Bullets]);
            }
            Pickup::Pack => {
                inventory.enlarge(Bag::Pack);
                inventory.add_boxes(Ammo::ALL);
            }
            Pickup::Jetpack => {}
            Pickup::LoseRocketLauncher => inventory.set_held(Weapon::RocketLauncher, false),
            // Shots in flight go on, and so does a jetpack that is in use.
            Pickup::LoseAll => self.lose_all(),
        }
    }

    /// What power armour runs on.
    pub fn cells(&self) -> i32 {
        self.inventory.count(Ammo::Cells).into()
    }
}
