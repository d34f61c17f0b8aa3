//! A player's gear as replays and stores hold it. These types are frozen; [`crate::world::stored`] has the rules.

use super::{catalog, gun, inventory, jetpack, random};
use crate::world::stored::{Weapon, frozen};

/// What is carried, and which weapon is chosen. A replay holds a hash of this.
pub type Gear = (Inventory, (Weapon, Jetpack));

frozen! {
    /// A store has nothing in flight.
    struct Arsenal of super::Arsenal {
        inventory: Inventory, gun: Gun, hand: Hand, jetpack: Jetpack, clock: u32, shots_fired: u16, random: Random,
    } without { grapple, projectiles, afterglows };
    struct Inventory of inventory::Inventory { weapons: [bool; 12], ammo: [u16; 6], bag: Bag };
    enum Bag of catalog::Bag { Pockets, Bandolier, Pack };
    struct Gun of gun::Gun {
        weapon: Weapon, previous: Weapon, wanted: Option<Weapon>, phase: Phase, frame: u8, is_trigger_down: bool,
        was_pressed: bool, has_stepped_early: bool, launcher_rest_ms: u16, countdown: u8,
    };
    enum Phase of gun::Phase { Raising, Ready, Attacking, Cooking, Stunned };
    enum Hand of super::Hand { Right, Left, Centre };
    struct Jetpack of jetpack::Jetpack { fuel: u16, is_on: bool, has_thrusted: bool };
    #[serde(transparent)]
    struct Random of random::Random { state: u64 };
}
