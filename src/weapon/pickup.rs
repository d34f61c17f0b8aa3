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
    let Arsenal { inventory, gun, .. } = arsenal(game, slot);
    match pickup {
        Pickup::Weapon(weapon) => {
            inventory.set_held(weapon, true);
            inventory.add_boxes(spec(weapon).ammo.map(|(ammo, _)| ammo));
            gun.offer(weapon, pace);
        }
        Pickup::Ammo { weapon, count } => {
            if weapon == Weapon::HandGrenade && !inventory.holds(weapon) && gun.weapon() == Weapon::Blaster {
                gun.choose(weapon);
            }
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
        Pickup::Jetpack => jetpack::strap_on(game, slot),
        Pickup::LoseRocketLauncher => {
            inventory.set_held(Weapon::RocketLauncher, false);
            take_up(game, slot, Weapon::Blaster);
        }
        // Shots in flight go on, and so does a jetpack that is in use.
        Pickup::LoseAll => {
            arsenal(game, slot).lose_all();
            take_up(game, slot, Weapon::Blaster);
        }
    }
    power_armor::count_cells(game, slot);
}
