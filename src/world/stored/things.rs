//! A thing, as a snapshot holds it.

use glam::Vec3;
use jump_ffi::Bounds;
use serde::{Deserialize, Serialize};

use super::player::{Armor, Side, Weapon};
use super::{Frozen, frozen};
use crate::world::{self, brush, fall, item, kind, mover, scenery, target, thing, trigger, visitor};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThingId(u16);

impl Frozen for ThingId {
    type Live = world::ThingId;

    fn freeze(live: &Self::Live) -> Self {
        Self(live.0)
    }

    fn thaw(&self) -> Self::Live {
        world::ThingId(self.0)
    }
}

frozen! {
    struct Thing of thing::Thing {
        kind: Kind, origin: Vec3, angles: Vec3, presence: Presence, due: Option<u32>, activator: Option<u8>,
        health: Option<i32>, fall: Option<Fall>,
    };
    enum Presence of thing::Presence { Present, Hidden, Removed };
    struct Fall of fall::Fall { velocity: Vec3, footing: Footing };
    enum Footing of fall::Footing { Air, Map, Thing(ThingId) };

    enum Kind of kind::Kind {
        Inert,
        Door(Door),
        DoorSensor(DoorSensor),
        SecretDoor(SecretDoor),
        Plat(Plat),
        PlatSensor { plat: ThingId },
        Button(Button),
        Train(Train),
        Corner { wait: f32, speed: f32, jumps: bool },
        Elevator,
        Rotator(Rotator),
        Wall(Wall),
        Weight { damage: i32 },
        Breakable(Breakable),
        KillBox,
        Switch(Switch),
        Relay,
        Counter(Counter),
        KeyLock { quiet_until: u32 },
        Timer(Timer),
        Clock(Clock),
        LevelFlags { sets: u8 },
        LevelFlagsTest { needs: u32 },
        Blast(Blast),
        Gun(Gun),
        Laser(Laser),
        Earthquake(Earthquake),
        Spawner { made: ThingId, velocity: Vec3 },
        Bomb { damage: i32 },
        Pad(Pad),
        Hurt(Hurt),
        Teleporter(Teleporter),
        Barrier(Barrier),
        CheckpointBrush(CheckpointBrush),
        Giver(Gift),
        Item(Item),
        Scenery(Scenery),
        #[cfg(test)]
        Newcomer { size: u8 },
    };
}

// Movers.
frozen! {
    struct Door of mover::Door {
        motion: Motion, stage: Stage, shut: Goal, open: Goal, distance: f32, wait: Option<u32>, toggles: bool,
        starts_open: bool, damage: Option<i32>, crushes: bool, full_health: Option<i32>, was_used: bool,
    };
    struct DoorSensor of mover::DoorSensor { door: ThingId, rests_until: u32 };
    struct SecretDoor of mover::SecretDoor {
        motion: Motion, slides: [(Vec3, Option<u32>); 4], slide: usize, can_be_shot: bool, damage: i32,
        spares_until: u32,
    };
    struct Plat of mover::Plat {
        motion: Motion, stage: Option<Stage>, top: Vec3, bottom: Vec3, damage: i32, sensor: Bounds,
    };
    struct Button of mover::Button {
        motion: Motion, stage: Stage, released: Vec3, pressed: Vec3, wait: Option<u32>, full_health: Option<i32>,
        answers_touch: bool,
    };
    struct Train of mover::Train {
        motion: Motion, last_passed: Option<ThingId>, heading: Option<ThingId>, wait: f32, is_running: bool,
        toggles: bool, damage: i32, spares_until: u32,
    };
    struct Rotator of mover::Rotator { motion: Motion, axis: Vec3, damage: i32, hurts_on_touch: bool, yields: bool };

    enum Stage of mover::Stage { Home, Leaving, Away, Returning };
    struct Motion of mover::Motion { speeds: Speeds, velocity: Vec3, spin: Vec3, journey: Option<(Way, Leg)> };
    struct Speeds of mover::Speeds { top: f32, accel: f32, decel: f32 };
    enum Goal of mover::Goal { Origin(Vec3), Angles(Vec3) };
    enum Way of mover::Way { Line { direction: Vec3, left: f32 }, Turn { to: Vec3 } };
    enum Leg of mover::Leg { Ordered, Cruising, Ramping(Ramp), LastFrame };
    struct Ramp of mover::Ramp { pace: f32, peak: f32, braking: f32, first_braked_pace: f32 };
}

// Brushes, targets and triggers.
frozen! {
    struct Wall of brush::Wall { toggles: bool };
    struct Breakable of brush::Breakable { blast: i32, breaks_when_used: bool };

    struct Counter of target::Counter { left: i32, is_silent: bool };
    struct Timer of target::Timer { period: f32, spread: f32, head_start: Option<f32> };
    struct Clock of target::Clock {
        span: Option<(i32, i32)>, elapsed: i32, style: i32, waits_for_use: bool, repeats: bool,
    };
    struct Blast of target::Blast { damage: i32, fuse: Option<u32>, spray: Option<Spray> };
    struct Spray of target::Spray { count: u8, direction: Vec3, color: u8 };
    struct Gun of target::Gun { velocity: Vec3, damage: i32 };
    struct Laser of target::Laser { direction: Vec3, damage: i32, is_on: bool, is_ready: bool, colors: u32 };
    struct Earthquake of target::Earthquake { frames: u32, lift: f32, ends: u32 };

    struct Switch of trigger::Switch {
        rest: Option<u32>, facing: Vec3, answers_touch: bool, number: Option<u8>, announces: bool,
    };
    struct Pad of trigger::Pad { velocity: Vec3, spares_at: Option<i32>, works_once: bool };
    struct Hurt of trigger::Hurt { damage: i32, pause: u32, toggles: bool, is_silent: bool };
    struct Teleporter of trigger::Teleporter {
        keeps_velocity: bool, keeps_view: bool, keeps_offset: bool, ignores_easy: bool, least_speed: f32,
        checkpoints: i32, style: i32,
    };
    enum Barrier of trigger::Barrier {
        Checkpoints(i32),
        LapCheckpoints(i32),
        OneWay { direction: Vec3, or_at_speed: Option<f32> },
        SpeedLimit(f32),
    };
    struct CheckpointBrush of trigger::CheckpointBrush { count: i32, count_is_id: bool, appears: bool };
}

// Items and scenery.
frozen! {
    struct Item of item::Item { gift: Gift, has_fired: bool, appears: Appears };
    enum Appears of item::Appears { AtStart, WhenUsed, Never };
    enum Gift of item::Gift {
        Nothing,
        Finish,
        HardFinish,
        Checkpoint(Checkpoint),
        StartLine,
        ClearCheckpoints,
        LapCheckpoint(u8),
        Lap(i32),
        Flag(Side),
        Quad { gives: bool, is_silent: bool },
        Gravity { factor: f32, lasts: bool },
        Gear { pickup: Pickup, rest: u32, hard_only: bool },
        ClearGear,
        Health { amount: i32, exceeds: bool },
        Adrenaline,
        Armor(Option<Armor>),
        PowerUp(PowerUp),
    };
    enum PowerUp of visitor::PowerUp { Invulnerability, Breather, Suit, Silencer, Armor(PowerArmor) };
    enum PowerArmor of visitor::PowerArmor { Screen, Shield };
    struct Checkpoint of item::Checkpoint {
        id: u8, is_ordered: bool, takes_away: bool, takes_shots: bool, fanfare: Fanfare,
    };
    enum Fanfare of world::Fanfare { Full, NoSound, None };
    enum Pickup of world::Pickup {
        Weapon(Weapon),
        Ammo { weapon: Weapon, count: i32 },
        Bandolier,
        Pack,
        Jetpack,
        LoseRocketLauncher,
        LoseAll,
    };

    enum Scenery of scenery::Scenery {
        Light { style: u8 },
        Speaker { volume: f32, attenuation: f32 },
        LoopingSpeaker,
        Portal { number: u16, is_open: bool },
        Effect { number: i32 },
        Sign,
        Digit { place: u8 },
        Performs { frames: u32 },
        Appears,
        Vanishes,
    };
}
