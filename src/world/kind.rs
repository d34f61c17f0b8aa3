//! Every kind of thing, and what each does.
//!
//! No match here has a catch-all, so the compiler names what a new kind still needs.

#![deny(clippy::wildcard_enum_match_arm)]

use glam::Vec3;
use jump_ffi::{Slot, Solid, Trace};

use super::brush::{Breakable, Wall};
use super::item::{Gift, Item};
use super::mover::{Button, Door, DoorSensor, Motion, Plat, Rotator, SecretDoor, Train};
use super::scenery::Scenery;
use super::target::{Blast, Clock, Counter, Earthquake, Gun, Laser, Timer};
use super::thing::{Activator, Fixture, Thing};
use super::trigger::{Barrier, CheckpointBrush, Hurt, Pad, Switch, Teleporter};
use super::{Scene, Stimulus, ThingId};

/// What a thing is, with the fields that it needs for that. Many classes share a kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The tests of stored things run with one more kind, ahead of all that were released.
    #[cfg(test)]
    Newcomer {
        size: u8,
    },
    /// A place or a still solid.
    Inert,
    Door(Door),
    DoorSensor(DoorSensor),
    SecretDoor(SecretDoor),
    Plat(Plat),
    PlatSensor {
        plat: ThingId,
    },
    Button(Button),
    Train(Train),
    Corner {
        wait: f32,
        speed: f32,
        jumps: bool,
    },
    Elevator,
    Rotator(Rotator),
    Wall(Wall),
    Weight {
        damage: i32,
    },
    Breakable(Breakable),
    KillBox,
    Switch(Switch),
    Relay,
    Counter(Counter),
    KeyLock {
        quiet_until: u32,
    },
    Timer(Timer),
    Clock(Clock),
    LevelFlags {
        sets: u8,
    },
    LevelFlagsTest {
        needs: u32,
    },
    Blast(Blast),
    Gun(Gun),
    Laser(Laser),
    Earthquake(Earthquake),
    Spawner {
        made: ThingId,
        velocity: Vec3,
    },
    Bomb {
        damage: i32,
    },
    Pad(Pad),
    Hurt(Hurt),
    Teleporter(Teleporter),
    Barrier(Barrier),
    CheckpointBrush(CheckpointBrush),
    /// A trigger that does something for the player alone.
    Giver(Gift),
    Item(Item),
    Scenery(Scenery),
}

/// What a kind does when something happens to it, and what play can make of it.
pub(super) struct Behaviour {
    /// Its `due` frame has come.
    pub due: Option<fn(&mut Scene, ThingId)>,
    /// Another thing targets it.
    pub used: Option<fn(&mut Scene, ThingId, Use)>,
    /// A living player overlaps its trigger.
    pub touched: Option<fn(&mut Scene, ThingId, Slot)>,
    /// A player ran into its solid.
    pub bumped: Option<fn(&mut Scene, ThingId, Slot)>,
    /// The part of a touch that changes the world for everyone. True if anything changed.
    pub set_off: Option<fn(&mut Scene, ThingId, Activator) -> bool>,
    /// Its health ran out.
    pub destroyed: Option<fn(&mut Scene, ThingId, Activator)>,
    /// It fell for a frame. Only a kind that has this can fall or be pushed.
    pub fell: Option<fn(&mut Scene, ThingId, &Trace)>,

    // The verifier refuses a snapshot that the rest does not allow.
    /// Whether play can turn its fields, as loaded, into these.
    pub can_become: fn(loaded: Kind, now: Kind) -> bool,
    /// When it can be shown or hidden.
    pub toggles: When,
    /// When it can be removed, apart from being a `killtarget`.
    pub vanishes: When,
    /// When it can change in any other way.
    pub acts: When,
}

/// Who targets a thing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    pub user: ThingId,
    pub activator: Activator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum When {
    Never,
    /// Only if something on the map targets it.
    Used,
    /// The same, but without a name or with health it needs no use.
    Unlocked,
    Always,
}

/// The kinds that move, and push what is in their way.
pub(super) enum Mover<'a> {
    Door(&'a mut Door),
    SecretDoor(&'a mut SecretDoor),
    Plat(&'a mut Plat),
    Button(&'a mut Button),
    Train(&'a mut Train),
    Rotator(&'a mut Rotator),
}

const NOTHING: Behaviour = Behaviour {
    due: None,
    used: None,
    touched: None,
    bumped: None,
    set_off: None,
    destroyed: None,
    fell: None,
    can_become: |loaded, now| now == loaded,
    toggles: When::Never,
    vanishes: When::Never,
    acts: When::Always,
};

/// The `can_become` of a kind whose own `is_later_state_of` decides.
macro_rules! later_state {
    ($variant:ident) => {
        |loaded, now| matches!((loaded, now), (Kind::$variant(loaded), Kind::$variant(now)) if now.is_later_state_of(loaded))
    };
}

impl Kind {
    pub(super) fn behaviour(&self) -> Behaviour {
        let only_if = |holds| if holds { When::Always } else { When::Never };
        match self {
            #[cfg(test)]
            Self::Newcomer { .. } => NOTHING,
            Self::Inert | Self::Corner { .. } | Self::CheckpointBrush(_) => NOTHING,

            Self::Door(_) => Behaviour {
                due: Some(|scene, id| scene.door_is_due(id)),
                used: Some(|scene, id, by| scene.use_door(id, by.activator)),
                bumped: Some(|scene, id, slot| scene.bump_door(id, slot)),
                destroyed: Some(|scene, id, activator| scene.shoot_door_open(id, activator)),
                can_become: later_state!(Door),
                acts: When::Unlocked,
                ..NOTHING
            },
            Self::DoorSensor(_) => Behaviour {
                touched: Some(pass_touch_on),
                set_off: Some(|scene, id, activator| scene.sense_at_door(id, activator)),
                can_become: later_state!(DoorSensor),
                ..NOTHING
            },
            Self::SecretDoor(_) => Behaviour {
                due: Some(|scene, id| scene.secret_door_is_due(id)),
                used: Some(|scene, id, _| scene.use_secret_door(id)),
                bumped: Some(|scene, id, slot| scene.explain_lock(id, slot)),
                destroyed: Some(|scene, id, _| scene.use_secret_door(id)),
                can_become: later_state!(SecretDoor),
                ..NOTHING
            },
            Self::Plat(_) => Behaviour {
                due: Some(|scene, id| scene.plat_is_due(id)),
                used: Some(|scene, id, _| scene.use_plat(id)),
                can_become: later_state!(Plat),
                acts: When::Unlocked,
                ..NOTHING
            },
            Self::PlatSensor { .. } => Behaviour {
                touched: Some(pass_touch_on),
                set_off: Some(|scene, id, _| scene.sense_on_plat(id)),
                ..NOTHING
            },
            Self::Button(_) => Behaviour {
                due: Some(|scene, id| scene.button_is_due(id)),
                used: Some(|scene, id, by| _ = scene.press_button(id, by.activator)),
                bumped: Some(pass_touch_on),
                set_off: Some(|scene, id, activator| scene.touch_button(id, activator)),
                destroyed: Some(|scene, id, activator| _ = scene.press_button(id, activator)),
                can_become: later_state!(Button),
                acts: When::Unlocked,
                ..NOTHING
            },
            Self::Train(_) => Behaviour {
                due: Some(|scene, id| scene.train_is_due(id)),
                used: Some(|scene, id, by| scene.use_train(id, by.activator)),
                can_become: later_state!(Train),
                toggles: When::Used,
                ..NOTHING
            },
            Self::Elevator => Behaviour { used: Some(|scene, id, by| scene.use_elevator(id, by.user)), ..NOTHING },
            Self::Rotator(_) => Behaviour {
                used: Some(|scene, id, _| scene.use_rotator(id)),
                bumped: Some(|scene, id, slot| scene.bump_rotator(id, slot)),
                can_become: later_state!(Rotator),
                ..NOTHING
            },

            Self::Wall(_) => Behaviour {
                used: Some(|scene, id, _| scene.use_wall(id)),
                can_become: |loaded, now| now == loaded || now == Self::Inert,
                toggles: When::Used,
                acts: When::Used,
                ..NOTHING
            },
            Self::Weight { .. } => Behaviour {
                due: Some(|scene, id| scene.drop_weight(id)),
                used: Some(|scene, id, _| scene.drop_weight(id)),
                fell: Some(|scene, id, way| scene.weight_fell(id, way)),
                toggles: When::Used,
                vanishes: When::Always,
                ..NOTHING
            },
            Self::Breakable(_) => Behaviour {
                used: Some(|scene, id, _| scene.use_breakable(id)),
                destroyed: Some(|scene, id, activator| scene.shatter(id, activator)),
                toggles: When::Used,
                vanishes: When::Always,
                ..NOTHING
            },
            Self::KillBox => Behaviour { used: Some(|scene, id, _| scene.kill_inside(id)), ..NOTHING },

            Self::Switch(switch) => Behaviour {
                due: Some(|scene, id| scene.switch_is_due(id)),
                used: Some(|scene, id, by| scene.use_switch(id, by.activator)),
                touched: Some(|scene, id, slot| scene.touch_switch(id, slot)),
                set_off: Some(|scene, id, activator| scene.trip_switch(id, activator)),
                toggles: When::Used,
                vanishes: only_if(switch.fires_once()),
                ..NOTHING
            },
            Self::Relay => Behaviour { used: Some(|scene, id, by| scene.fire(id, by.activator)), ..NOTHING },
            Self::Counter(_) => Behaviour {
                used: Some(|scene, id, by| scene.use_counter(id, by.activator)),
                can_become: later_state!(Counter),
                acts: When::Used,
                ..NOTHING
            },
            Self::KeyLock { .. } => Behaviour {
                used: Some(|scene, id, by| scene.use_key_lock(id, by.activator)),
                set_off: Some(|scene, id, activator| scene.unlock(id, activator)),
                can_become: |_, now| matches!(now, Self::KeyLock { .. } | Self::Inert),
                acts: When::Used,
                ..NOTHING
            },
            Self::Timer(_) => Behaviour {
                due: Some(|scene, id| scene.timer_is_due(id)),
                used: Some(|scene, id, by| scene.use_timer(id, by.activator)),
                can_become: later_state!(Timer),
                ..NOTHING
            },
            Self::Clock(_) => Behaviour {
                due: Some(|scene, id| scene.clock_is_due(id)),
                used: Some(|scene, id, by| scene.use_clock(id, by.activator)),
                can_become: later_state!(Clock),
                ..NOTHING
            },
            Self::LevelFlags { .. } => Behaviour { used: Some(|scene, id, _| scene.set_level_flags(id)), ..NOTHING },
            Self::LevelFlagsTest { .. } => Behaviour { due: Some(|scene, id| scene.test_level_flags(id)), ..NOTHING },
            Self::Spawner { .. } => Behaviour { used: Some(|scene, id, _| scene.use_spawner(id)), ..NOTHING },

            Self::Blast(_) => Behaviour {
                due: Some(|scene, id| scene.blast_is_due(id)),
                used: Some(|scene, id, by| scene.use_blast(id, by.activator)),
                acts: When::Used,
                ..NOTHING
            },
            Self::Bomb { .. } => Behaviour {
                used: Some(|scene, id, by| scene.drop_bomb(id, by.activator)),
                fell: Some(|scene, id, way| scene.bomb_fell(id, way)),
                toggles: When::Used,
                vanishes: When::Always,
                ..NOTHING
            },
            Self::Gun(_) => Behaviour { used: Some(|scene, id, _| scene.use_gun(id)), ..NOTHING },
            Self::Laser(_) => Behaviour {
                due: Some(|scene, id| scene.laser_is_due(id)),
                used: Some(|scene, id, _| scene.use_laser(id)),
                can_become: later_state!(Laser),
                toggles: When::Always,
                ..NOTHING
            },
            Self::Earthquake(_) => Behaviour {
                due: Some(|scene, id| scene.earthquake_is_due(id)),
                used: Some(|scene, id, _| scene.use_earthquake(id)),
                can_become: later_state!(Earthquake),
                acts: When::Used,
                ..NOTHING
            },

            Self::Pad(pad) => Behaviour {
                touched: Some(|scene, id, slot| scene.touch_pad(id, slot)),
                set_off: Some(|scene, id, _| scene.spend_pad(id)),
                vanishes: only_if(pad.works_once),
                ..NOTHING
            },
            Self::Hurt(_) => Behaviour {
                used: Some(|scene, id, _| scene.use_hurt(id)),
                touched: Some(|scene, id, slot| scene.touch_hurt(id, slot)),
                toggles: When::Used,
                acts: When::Used,
                ..NOTHING
            },
            Self::Teleporter(_) => Behaviour { touched: Some(|scene, id, slot| scene.teleport(id, slot)), ..NOTHING },
            Self::Barrier(_) => Behaviour { touched: Some(|scene, id, slot| scene.touch_barrier(id, slot)), ..NOTHING },
            Self::Giver(_) => Behaviour { touched: Some(|scene, id, slot| scene.touch_giver(id, slot)), ..NOTHING },
            Self::Item(_) => Behaviour {
                due: Some(|scene, id| scene.item_is_due(id)),
                used: Some(|scene, id, _| scene.use_item(id)),
                touched: Some(|scene, id, slot| scene.touch_item(id, slot)),
                set_off: Some(|scene, id, activator| scene.fire_item_once(id, activator)),
                fell: Some(|_, _, _| {}),
                can_become: later_state!(Item),
                toggles: When::Always,
                vanishes: When::Always,
                ..NOTHING
            },
            Self::Scenery(scenery) => Behaviour {
                used: Some(|scene, id, _| scene.use_scenery(id)),
                can_become: later_state!(Scenery),
                toggles: if *scenery == Scenery::Appears { When::Used } else { When::Never },
                vanishes: if *scenery == Scenery::Vanishes {
                    When::Used
                } else {
                    only_if(*scenery == Scenery::Appears)
                },
                ..NOTHING
            },
        }
    }

    #[rustfmt::skip]
    pub(super) fn mover(&mut self) -> Option<Mover<'_>> {
        use Kind as K;
        match self {
            K::Door(door) => Some(Mover::Door(door)),
            K::SecretDoor(door) => Some(Mover::SecretDoor(door)),
            K::Plat(plat) => Some(Mover::Plat(plat)),
            K::Button(button) => Some(Mover::Button(button)),
            K::Train(train) => Some(Mover::Train(train)),
            K::Rotator(rotator) => Some(Mover::Rotator(rotator)),
            #[cfg(test)]
            K::Newcomer { .. } => None,
            K::Inert | K::DoorSensor(_) | K::PlatSensor { .. } | K::Corner { .. } | K::Elevator | K::Wall(_)
            | K::Weight { .. } | K::Breakable(_) | K::KillBox | K::Switch(_) | K::Relay | K::Counter(_)
            | K::KeyLock { .. } | K::Timer(_) | K::Clock(_) | K::LevelFlags { .. } | K::LevelFlagsTest { .. }
            | K::Blast(_) | K::Gun(_) | K::Laser(_) | K::Earthquake(_) | K::Spawner { .. } | K::Bomb { .. } | K::Pad(_)
            | K::Hurt(_) | K::Teleporter(_) | K::Barrier(_) | K::CheckpointBrush(_) | K::Giver(_) | K::Item(_)
            | K::Scenery(_) => None,
        }
    }

    /// How it is moving, if it is a mover.
    pub(super) fn motion(&mut self) -> Option<&mut Motion> {
        let (Mover::Door(Door { motion, .. })
        | Mover::SecretDoor(SecretDoor { motion, .. })
        | Mover::Plat(Plat { motion, .. })
        | Mover::Button(Button { motion, .. })
        | Mover::Train(Train { motion, .. })
        | Mover::Rotator(Rotator { motion, .. })) = self.mover()?;
        Some(motion)
    }

    pub(super) fn is_moving(mut self) -> bool {
        self.motion().is_some_and(|motion| motion.is_moving())
    }

    /// Whether it can ever take a turn in a frame.
    pub(super) fn takes_turns(mut self) -> bool {
        let Behaviour { due, fell, .. } = self.behaviour();
        due.is_some() || fell.is_some() || self.mover().is_some()
    }
}

impl Behaviour {
    /// What a thing was built for and has no hook for. Debug builds stop at it, so that a test names the omission.
    pub fn omission(&self, thing: &Thing, fixture: &Fixture) -> Option<&'static str> {
        [
            (thing.due.is_some() && self.due.is_none(), "due"),
            (fixture.solid == Solid::Trigger && self.touched.is_none(), "touched"),
            (thing.health.is_some() && self.destroyed.is_none(), "destroyed"),
        ]
        .into_iter()
        .find_map(|(is_missing, hook)| is_missing.then_some(hook))
    }
}

/// For a kind whose touch does nothing to the player: all of it is `set_off`.
fn pass_touch_on(scene: &mut Scene, id: ThingId, slot: Slot) {
    scene.interact(slot, id, Stimulus::Touch);
}

/// The `$variant` of thing `$id`, or a return from the function if it is another kind.
macro_rules! kind {
    ($scene:expr, $id:expr, $variant:ident) => {{
        let $crate::world::kind::Kind::$variant(kind) = &mut $scene.world.things[$id.index()].kind else {
            return Default::default();
        };
        kind
    }};
}
pub(super) use kind;
