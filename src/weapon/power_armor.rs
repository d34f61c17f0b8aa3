//! Power armour is the world's, and runs on the cells in the inventory.

use jump_ffi::Slot;

use super::arsenal;
use super::catalog::Ammo;
use crate::game::Game;
use crate::world::{Condition, PowerArmor};

/// The power armour of that name in a `use` command, in any letter case.
pub fn named(name: &str) -> Option<PowerArmor> {
    let names = [("power screen", PowerArmor::Screen), ("power shield", PowerArmor::Shield)];
    names.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, armor)| armor)
}

pub fn take(game: &mut Game, slot: Slot, armor: PowerArmor) {
    game.players[slot].states.get_mut::<Condition>().powers.take_armor(armor);
}

/// Switches it on or off, if the player has any.
pub fn toggle(game: &mut Game, slot: Slot) {
    game.players[slot].states.get_mut::<Condition>().powers.switch_armor();
}

/// Healing gives cells back, as a negative count.
pub fn spend_cells(game: &mut Game, slot: Slot, count: i32) {
    let cells = &mut arsenal(game, slot).inventory.ammo[Ammo::Cells as usize];
    *cells = i32::from(*cells).saturating_sub(count).clamp(0, u16::MAX.into()) as u16;
    count_cells(game, slot);
}

/// Tells the world how many cells there are. It follows every change to the inventory.
pub fn count_cells(game: &mut Game, slot: Slot) {
    let cells = arsenal(game, slot).cells();
    game.players[slot].states.get_mut::<Condition>().powers.cells = cells;
}
