//! Entity classes, each declared once in `table.rs`.

mod table;

pub use table::Class;

use crate::{Entity, Msets};

/// Classes that share their keys, flags and description.
#[derive(Debug)]
pub struct ClassGroup {
    /// The heading that the mapper's page lists it under.
    pub section: &'static str,
    /// Its classes.
    pub classes: &'static [Class],
    /// What they need, and whether they bear on a time.
    pub role: Role,
    /// What they do.
    pub help: &'static str,
    /// Each key of their own, with its meaning and its default in brackets.
    pub keys: &'static [(&'static str, &'static str)],
    /// Each spawn flag, with its meaning.
    pub flags: &'static [(u32, &'static str)],
}

/// What part a class takes in a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Stands at its origin and can bear on a time.
    Point,
    /// Takes its shape from an inline model, and is left out without one.
    Brush,
    /// A pickup: a box at its origin, or the bounds of an inline model.
    Item,
    /// Only seen or heard.
    Cosmetic,
    /// Known, and never spawned.
    Ignored,
}

impl Class {
    /// The declaration that it is part of.
    pub(crate) fn group(self) -> &'static ClassGroup {
        let declares = |group: &&ClassGroup| group.classes.contains(&self);
        ClassGroup::ALL.iter().find(declares).expect("the table declares classes inside groups")
    }

    /// Every class, in the order declared.
    pub fn all() -> impl Iterator<Item = Class> {
        ClassGroup::ALL.iter().flat_map(|group| group.classes).copied()
    }

    /// Whether its `target` names a place to go to or aim at, and not something to set off.
    pub(crate) fn targets_a_place(self) -> bool {
        use Class::*;
        matches!(self, Teleporter | TriggerTeleport | Train | PathCorner | Laser | Viper | StroggShip)
    }

    /// Whether its `target` is a word with a meaning of its own, and names no entity.
    pub fn target_is_keyword(self) -> bool {
        use Class::*;
        matches!(self, CpBoxSmall | CpBoxMedium | CpBoxLarge | JumpClip | Push | Spawner)
    }

    /// Whether touching it ends a run under these settings.
    pub fn finishes(self, msets: &Msets) -> bool {
        use Class::*;
        match self {
            RocketLauncher => !msets.rocket,
            GrenadeLauncher => !msets.rocket && !msets.grenadelauncher,
            Hyperblaster => !msets.hyperblaster,
            Bfg => !msets.bfg,
            Railgun => !msets.railgun,
            Shotgun | SuperShotgun | Machinegun | Chaingun | WeaponFinish | TriggerFinish => true,
            Invulnerability | Silencer | Breather | Enviro | PowerScreen | PowerShield => true,
            _ => false,
        }
    }
}

impl Entity {
    /// How many checkpoint boxes a map can tell apart.
    pub const BOX_IDS: u8 = 64;

    /// Its class, except that a `trigger_finish` is the weapon that its `message` names, and nothing if that is none.
    pub fn acts_as(&self) -> Option<Class> {
        match (self.class()?, self.get("message")) {
            (Class::TriggerFinish, Some(weapon)) if weapon.contains("weapon_") => {
                Class::from_name(&weapon.to_ascii_lowercase())
            }
            (Class::TriggerFinish, Some(_)) => None,
            (class, _) => Some(class),
        }
    }

    /// The checkpoint that touching it gives: a box's id, or for each class of key a number after those.
    pub fn checkpoint_id(&self) -> Option<u8> {
        let class = self.class()?;
        if let Some(key) = Class::KeyDataCd.group().classes.iter().position(|&key| key == class) {
            return Some(Self::BOX_IDS + key as u8);
        }
        let is_box = matches!(class, Class::CpBoxSmall | Class::CpBoxMedium | Class::CpBoxLarge)
            || (class == Class::JumpClip && self.is("message", "checkpoint"));
        let does_something_else = self.is("target", "start_line") || self.is("target", "cp_clear");
        u8::try_from(self.int("count")).ok().filter(|&id| is_box && !does_something_else && id < Self::BOX_IDS)
    }
}

macro_rules! classes {
    ($($section:literal {$(
        $role:ident $($variant:ident = $name:literal),+ : $help:literal
        $(keys { $($key:ident: $key_help:literal),+ })?
        $(flags { $($bit:literal: $bit_help:literal),+ })?;
    )+})+) => {
        /// An entity class that the game knows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Class {
            $($($(#[doc = concat!("`", $name, "`")] $variant,)+)+)+
        }

        impl Class {
            /// The class with exactly this name.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($($($name => Some(Self::$variant),)+)+)+
                    _ => None,
                }
            }

            /// Its `classname`.
            pub fn name(self) -> &'static str {
                match self {
                    $($($(Self::$variant => $name,)+)+)+
                }
            }

            /// What part it takes in a map.
            pub fn role(self) -> super::Role {
                match self {
                    $($($(Self::$variant)|+ => super::Role::$role,)+)+
                }
            }
        }

        impl super::ClassGroup {
            /// Every declaration.
            pub const ALL: &[Self] = &[$($(Self {
                section: $section,
                classes: &[$(Class::$variant),+],
                role: super::Role::$role,
                help: $help,
                keys: &[$($((stringify!($key), $key_help)),+)?],
                flags: &[$($(($bit, $bit_help)),+)?],
            },)+)+];
        }
    };
}
use classes;
