//! The fixed facts about each weapon and kind of ammunition.

use jump_runs::replay::Weapon;

/// What a weapon is called and uses up. [`Weapon::looks`] has its models.
pub struct Spec {
    /// The name in `use` commands, which players' key bindings hold.
    pub name: &'static str,
    /// Its picture, and the name of the model that others see in the player's hands.
    pub icon: &'static str,
    /// Its ammunition, and how much it takes to pull the trigger.
    pub ammo: Option<(Ammo, u16)>,
    /// The frame of its model on which an attack begins. It can attack again from the second idle frame.
    pub attack_frame: u8,
}

/// Looks a weapon up.
pub fn spec(weapon: Weapon) -> Spec {
    use Ammo::*;
    let (name, icon, ammo, attack_frame) = match weapon {
        Weapon::Blaster => ("Blaster", "w_blaster", None, 5),
        Weapon::Shotgun => ("Shotgun", "w_shotgun", Some((Shells, 1)), 8),
        Weapon::SuperShotgun => ("Super Shotgun", "w_sshotgun", Some((Shells, 2)), 7),
        Weapon::Machinegun => ("Machinegun", "w_machinegun", Some((Bullets, 1)), 4),
        Weapon::Chaingun => ("Chaingun", "w_chaingun", Some((Bullets, 1)), 5),
        Weapon::HandGrenade => ("Grenades", "a_grenades", Some((Grenades, 1)), 1),
        Weapon::GrenadeLauncher => ("Grenade Launcher", "w_glauncher", Some((Grenades, 1)), 6),
        Weapon::RocketLauncher => ("Rocket Launcher", "w_rlauncher", Some((Rockets, 1)), 5),
        Weapon::Hyperblaster => ("HyperBlaster", "w_hyperblaster", Some((Cells, 1)), 6),
        Weapon::Railgun => ("Railgun", "w_railgun", Some((Slugs, 1)), 4),
        Weapon::Bfg => ("BFG10K", "w_bfg", Some((Cells, 50)), 9),
        Weapon::Grapple => ("Grapple", "w_grapple", None, 6),
    };
    Spec { name, icon, ammo, attack_frame }
}

/// The weapon of that name, in any letter case.
pub fn named(name: &str) -> Option<Weapon> {
    Weapon::ALL.into_iter().find(|&weapon| spec(weapon).name.eq_ignore_ascii_case(name))
}

/// The kinds of ammunition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ammo {
    Shells,
    Bullets,
    Grenades,
    Rockets,
    Cells,
    Slugs,
}

impl Ammo {
    pub const ALL: [Self; 6] = [Self::Shells, Self::Bullets, Self::Grenades, Self::Rockets, Self::Cells, Self::Slugs];

    /// How much comes in a box or with a weapon.
    pub fn per_pickup(self) -> u16 {
        match self {
            Self::Grenades | Self::Rockets => 5,
            Self::Shells | Self::Slugs => 10,
            Self::Bullets | Self::Cells => 50,
        }
    }

    /// How much a player can carry.
    pub fn limit(self, bag: Bag) -> u16 {
        let by_bag = match self {
            Self::Grenades | Self::Rockets => [50, 50, 100],
            Self::Slugs => [50, 75, 100],
            Self::Shells => [100, 150, 200],
            Self::Bullets | Self::Cells => [200, 250, 300],
        };
        by_bag[bag as usize]
    }
}

/// What ammunition is carried in, from small to large.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bag {
    #[default]
    Pockets,
    Bandolier,
    Pack,
}
