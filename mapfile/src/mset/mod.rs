//! Map settings, each declared once.

mod read;
mod value;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use read::{apply, is_about, named_by_line, read_file, read_worldspawn, set_by_worldspawn, split, unquote};
pub(crate) use value::Value;
pub use value::{MsetError, MsetKind};

use crate::warning::{quoted, suggestion};

/// The declaration of one map setting.
#[derive(Debug)]
pub struct Mset {
    /// The name that files are written with.
    pub name: &'static str,
    /// Other names that mean the same.
    pub aliases: &'static [&'static str],
    /// The values that the `mset` command takes.
    pub kind: MsetKind,
    /// Whether it can change a time, and so belongs to the fingerprint.
    pub affects_play: bool,
    /// What it does, in a line.
    pub help: &'static str,
    get: fn(&Msets) -> String,
    set: fn(&mut Msets, &str) -> Option<()>,
}

macro_rules! msets {
    ($(#[doc = $help:literal] $effect:ident $name:ident $(| $alias:ident)*: $type:ty = $default:expr, $kind:expr;)*) => {
        /// The settings of one map.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub struct Msets {
            $(#[doc = $help] pub $name: $type,)*
        }

        impl Default for Msets {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Mset {
            /// Every setting, by name.
            pub const ALL: &[Mset] = &[$(Mset {
                name: stringify!($name),
                aliases: &[$(stringify!($alias)),*],
                kind: $kind,
                affects_play: $effect,
                help: $help.trim_ascii(),
                get: |msets| msets.$name.write(),
                set: |msets, text| Value::read(text).map(|value| msets.$name = value),
            },)*];
        }
    };
}

const PLAY: bool = true;
const LOOK: bool = false;
use MsetKind::{Number, Switch, Text};

msets! {
    /// The most minutes that can be added to this map; 0 leaves it to the server.
    LOOK addedtimeoverride: i32 = 0, Number(0, 999);
    /// Launchers fire without the 500 ms pause between shots.
    PLAY allowsrj: bool = false, Switch;
    /// A `trigger_multiple` with `count` 11 to 20 tells everyone when the first Hard player reaches it.
    LOOK announcements: bool = false, Switch;
    /// The BFG is a weapon, not a finish.
    PLAY bfg: bool = false, Switch;
    /// The blaster fires.
    PLAY blaster: bool = false, Switch;
    /// Checkpoints needed to finish.
    PLAY checkpoint_total | checkpoints | checkpoint_count: i32 = 0, Number(0, 77);
    /// Hides the map's centred messages.
    LOOK cmsg: bool = false, Switch;
    /// At 0 nothing takes damage, not even a door that opens when shot. Knockback stays.
    PLAY damage: bool = true, Switch;
    /// Items fall to the floor.
    PLAY droptofloor: bool = true, Switch;
    /// The admin who last changed the settings.
    LOOK edited_by: String = "NA".to_owned(), Text;
    /// `recall` works on Hard, and puts the clock back.
    PLAY ezmode: bool = false, Switch;
    /// Hard landings hurt.
    PLAY falldamage: bool = true, Switch;
    /// The rocket launcher skips its reload.
    PLAY fast_firing: bool = false, Switch;
    /// Every `func_door` moves at 2000 units a second.
    PLAY fastdoors: bool = false, Switch;
    /// Teleporters do not freeze the player.
    PLAY fasttele: bool = false, Switch;
    /// Kept for maps that set it. The game draws no fog.
    LOOK fog: i32 = 0, Number(0, 3);
    /// See `fog`.
    LOOK fog_a: String = "0".to_owned(), Text;
    /// See `fog`.
    LOOK fog_b: String = "0".to_owned(), Text;
    /// See `fog`.
    LOOK fog_density: String = "0".to_owned(), Text;
    /// See `fog`.
    LOOK fog_end: String = "0".to_owned(), Text;
    /// See `fog`.
    LOOK fog_g: String = "0".to_owned(), Text;
    /// See `fog`.
    LOOK fog_r: String = "0".to_owned(), Text;
    /// See `fog`.
    LOOK fog_start: String = "0".to_owned(), Text;
    /// Shows the record's ghost.
    LOOK ghost: bool = true, Switch;
    /// The ghost's model, counted from 1; 0 picks one.
    LOOK ghosty_model | ghost_model: i32 = 0, Number(0, 128);
    /// Gravity for players and objects.
    PLAY gravity: i32 = 800, Number(-10000, 10000);
    /// The grenade launcher is a weapon, not a finish.
    PLAY grenadelauncher: bool = false, Switch;
    /// The health that players spawn with and regain.
    PLAY health: i32 = 400, Number(0, 999);
    /// The hyperblaster is a weapon, not a finish.
    PLAY hyperblaster: bool = false, Switch;
    /// Laps needed to finish; 0, or at least 2.
    PLAY lap_total: i32 = 0, Number(0, 100);
    /// What quad multiplies damage and knockback by; 0 turns it off.
    PLAY quad_damage: i32 = 0, Number(0, 6);
    /// The railgun is a weapon, not a finish.
    PLAY railgun: bool = false, Switch;
    /// Health regained every 0.6 seconds.
    PLAY regen: i32 = 100, Number(-100, 100);
    /// The rocket and grenade launchers are weapons, not finishes.
    PLAY rocket: bool = false, Switch;
    /// A blast from 28.1 to 48.3 units away pushes like one at 28.1.
    PLAY rocketjump_fix: bool = false, Switch;
    /// All players have the same doors and lifts, for a map that takes two. Otherwise each has their own, on Q2PRO.
    LOOK shared_world: bool = false, Switch;
    /// Keeps only the map's first `info_player_deathmatch`.
    PLAY singlespawn: bool = false, Switch;
    /// Every `func_door` stays open for 30 minutes.
    PLAY slowdoors: bool = false, Switch;
    /// Minutes until the map ends; 0 is no limit.
    LOOK timelimit: i32 = 20, Number(0, 999);
    /// Seconds before a player can take the same weapon pickup again; at least 1.
    PLAY weapon_respawn_time: i32 = 0, Number(0, 1000);
    /// Every weapon fires.
    PLAY weapons: bool = false, Switch;
}

impl Mset {
    /// The setting that has `name` as one of its spellings, in any letter case.
    pub fn find(name: &str) -> Result<&'static Mset, MsetError> {
        let named = |mset: &&Mset| mset.spellings().any(|known| known.eq_ignore_ascii_case(name));
        Self::ALL.iter().find(named).ok_or_else(|| MsetError::Unknown {
            name: quoted(name),
            suggestion: suggestion(name, Self::ALL.iter().flat_map(Mset::spellings)),
        })
    }

    /// Its name, then its aliases.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// Its value in `msets`, as a file holds it.
    pub fn value(&self, msets: &Msets) -> String {
        (self.get)(msets)
    }
}

impl Msets {
    /// Changes a setting as the `mset` command does: a value outside its range changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<&'static Mset, MsetError> {
        let mset = Mset::find(name)?;
        mset.kind.allows(value).then(|| (mset.set)(self, value)).flatten().ok_or_else(|| mset.refusal(value))?;
        Ok(mset)
    }

    /// The settings whose values are not those of `base`.
    pub fn differences<'a>(&'a self, base: &'a Msets) -> impl Iterator<Item = &'static Mset> + 'a {
        Mset::ALL.iter().filter(move |mset| mset.value(self) != mset.value(base))
    }

    /// By name, the values that affect play and are not the built-in ones.
    pub fn changes_to_play(&self) -> BTreeMap<String, String> {
        let built_in = Self::default();
        let changed = self.differences(&built_in).filter(|mset| mset.affects_play);
        changed.map(|mset| (mset.name.to_owned(), mset.value(self))).collect()
    }

    /// The reverse of [`Self::changes_to_play`]. What it cannot read keeps the built-in value.
    pub fn with_changes(changes: &BTreeMap<String, String>) -> Self {
        let mut msets = Self::default();
        for mset in Mset::ALL {
            changes.get(mset.name).and_then(|value| (mset.set)(&mut msets, value));
        }
        msets
    }
}
