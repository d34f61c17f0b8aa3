//! The header, the beginning and the events as format 1 stores them: by position, without names.
//!
//! Nothing here is ever changed, moved or removed. An enum may gain a variant at its end, and a run gains a field
//! through [`crate::Extras`]. Each type is the twin of one that the code works with, and the conversions name every
//! field and variant of both, so a change to either that forgets the other does not compile.

use serde::{Deserialize, Serialize};

use crate::{Digest, Extras, MapName, PlayerName, RunId, RunTime, Timestamp, replay};

/// How a `Working` value is stored.
pub trait Frozen<Working>: Sized {
    fn freeze(working: &Working) -> Self;
    /// `None` for a value that no writer makes, such as an empty name.
    fn thaw(self) -> Option<Working>;
}

macro_rules! twin_structs {
    ($($name:ident = $($working:ident)::+ { $($field:ident: $type:ty),+ $(,)? })+) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $name { $($field: $type),+ }

        impl Frozen<$($working)::+> for $name {
            fn freeze($($working)::+ { $($field),+ }: &$($working)::+) -> Self {
                Self { $($field: Frozen::freeze($field)),+ }
            }

            fn thaw(self) -> Option<$($working)::+> {
                Some($($working)::+ { $($field: self.$field.thaw()?),+ })
            }
        }
    )+};
}

/// A variant has no fields, one field without a name, or named fields.
macro_rules! twin_enums {
    ($($name:ident = $working:ty {
        $($variant:ident $(($only:ident: $only_type:ty))? $({ $($field:ident: $type:ty),+ })?),+ $(,)?
    })+) => {$(
        #[derive(Serialize, Deserialize)]
        pub enum $name { $($variant $(($only_type))? $({ $($field: $type),+ })?),+ }

        impl Frozen<$working> for $name {
            fn freeze(working: &$working) -> Self {
                type Working = $working;
                match working {$(
                    Working::$variant $(($only))? $({ $($field),+ })? =>
                        Self::$variant $((Frozen::freeze($only)))? $({ $($field: Frozen::freeze($field)),+ })?
                ),+}
            }

            fn thaw(self) -> Option<$working> {
                type Working = $working;
                Some(match self {$(
                    Self::$variant $(($only))? $({ $($field),+ })? =>
                        Working::$variant $(($only.thaw()?))? $({ $($field: $field.thaw()?),+ })?
                ),+})
            }
        }
    )+};
}

/// The header's section. The extras have one of their own.
#[derive(Serialize, Deserialize)]
pub struct Header(Run, Span, Option<Setup>);

impl Header {
    pub fn freeze(replay::Header { run, span, setup, extras: _ }: &replay::Header) -> Self {
        Self(Frozen::freeze(run), Frozen::freeze(span), Frozen::freeze(setup))
    }

    pub fn thaw(self, extras: Extras) -> Option<replay::Header> {
        Some(replay::Header { run: self.0.thaw()?, span: self.1.thaw()?, setup: self.2.thaw()?, extras })
    }
}

twin_structs! {
    Run = crate::Run {
        id: Vec<u8>,
        player: String,
        map: String,
        fingerprint: Option<Fingerprint>,
        team: Team,
        command_time: Option<u32>,
        wall_time: u32,
        time: u32,
        clock: Clock,
        unranked: Option<Unranked>,
        date: i64,
        splits: Vec<u32>,
    }
    Fingerprint = crate::Fingerprint {
        version: u16,
        bsp: Option<[u8; 16]>,
        entities: [u8; 16],
        msets: [u8; 16],
        physics: [u8; 16],
    }
    Span = replay::Span { start: u32, finish: Option<u32>, zero_at: u32 }
    Setup = replay::Setup { game_version: String, rules_version: u16, engine: String, client: Client, movement: Movement }
    Client = replay::Client { version: String, protocol: u16, protocol_minor: u16 }
    Movement = replay::Movement { air_accelerate: f32, strafejump_hack: bool, waterjump_hack: bool, qw_mode: u8 }
    Beginning = replay::Beginning {
        spawn: [i16; 3],
        from_spawn: bool,
        skipped_ms: u32,
        server_frame: u32,
        origin: [i16; 3],
        velocity: [i16; 3],
        pm_flags: u8,
        pm_time: u8,
        gravity: i16,
        delta_angles: [i16; 3],
        world: Vec<u8>,
    }
    Rates = replay::Rates { declared_fps: u16, measured_fps: u16, is_async: Option<bool> }
}

twin_enums! {
    Team = crate::Team { Easy, Hard }
    Clock = crate::Clock { Command, Charged, Wall, Imported }
    Unranked = crate::Unranked { Practice, FpsTooHigh, FpsTooLow, Cheats }
    Weapon = replay::Weapon {
        Blaster, Shotgun, SuperShotgun, Machinegun, Chaingun, HandGrenade, GrenadeLauncher, RocketLauncher, Hyperblaster,
        Railgun, Bfg, Grapple,
    }
    EventKind = replay::EventKind {
        Rates(rates: Rates),
        Checkpoint { entity: u16, held: u16, total: u16 },
        Lap { entity: u16, done: u16, total: u16 },
        Teleport { entity: u16 },
        Push { entity: u16, velocity: [i16; 3] },
        Knockback { velocity: [i16; 3] },
        Equip { weapon: Option<Weapon> },
        Shot { shot: u16, weapon: Weapon, origin: [i16; 3], velocity: [i16; 3] },
        Bounce { shot: u16, origin: [i16; 3], velocity: [i16; 3] },
        Explosion { shot: u16, weapon: Weapon, origin: [i16; 3] },
        Vanish { shot: u16 },
        Hitscan { weapon: Weapon, origin: [i16; 3], end: [i16; 3] },
        Outside { turn: u32, entity: u16, action: u8, points: i32, during: Option<u16>, is_ahead: bool },
        Gravity { gravity: i16 },
        Order { turn: u32, code: u8, argument: i32 },
        Recall { command: u32 },
        Surroundings { shot: u16, is_at_rest: bool, is_under_water: bool },
    }
}

macro_rules! plain_values {
    ($($($working:ty as $frozen:ty),+: |$this:ident| $freeze:expr, |$value:ident| $thaw:expr;)+) => {$($(
        impl Frozen<$working> for $frozen {
            fn freeze($this: &$working) -> Self {
                $freeze
            }

            fn thaw(self) -> Option<$working> {
                let $value = self;
                $thaw
            }
        }
    )+)+};
}

plain_values! {
    bool as bool, u8 as u8, u16 as u16, u32 as u32, i16 as i16, i32 as i32, f32 as f32, [i16; 3] as [i16; 3]:
        |same| *same, |same| Some(same);
    String as String: |text| text.clone(), |text| Some(text);
    RunId as Vec<u8>: |id| id.to_bytes().into(), |bytes| bytes.try_into().ok().map(RunId::from_bytes);
    PlayerName as String: |name| name.to_text(), |text| text.parse().ok();
    MapName as String: |name| name.as_str().into(), |text| text.parse().ok();
    Digest as [u8; 16]: |digest| digest.0, |bytes| Some(Digest(bytes));
    RunTime as u32: |time| time.ms(), |ms| Some(RunTime::from_ms(ms));
    Timestamp as i64: |date| date.ms(), |ms| Some(Timestamp::from_ms(ms));
}

impl<Working, F: Frozen<Working>> Frozen<Option<Working>> for Option<F> {
    fn freeze(working: &Option<Working>) -> Self {
        working.as_ref().map(F::freeze)
    }

    fn thaw(self) -> Option<Option<Working>> {
        self.map_or(Some(None), |frozen| frozen.thaw().map(Some))
    }
}

impl<Working, F: Frozen<Working>> Frozen<Vec<Working>> for Vec<F> {
    fn freeze(working: &Vec<Working>) -> Self {
        working.iter().map(F::freeze).collect()
    }

    fn thaw(self) -> Option<Vec<Working>> {
        self.into_iter().map(F::thaw).collect()
    }
}
