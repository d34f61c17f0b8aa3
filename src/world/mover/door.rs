//! Sliding doors, hinged doors and moving water.

use glam::Vec3;
use jump_ffi::{Bounds, Slot};
use jump_mapfile::Class;

use super::motion::Speeds;
use super::{Goal, Motion, NextStep, Stage, travel_distance};
use crate::world::draft::{Built, Draft, Refusal};
use crate::world::kind::{Kind, kind};
use crate::world::thing::Activator;
use crate::world::time::{SECOND, wait_frames};
use crate::world::{Notice, Scene, ThingId, World};

const STARTS_OPEN: u32 = 1;
const REVERSED: u32 = 2;
const CRUSHES: u32 = 4;
const TOGGLES: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    pub motion: Motion,
    pub stage: Stage,
    pub shut: Goal,
    pub open: Goal,
    /// Units or degrees between the two.
    pub distance: f32,
    /// Frames that it stays open; `None` is for ever.
    pub wait: Option<u32>,
    pub toggles: bool,
    pub starts_open: bool,
    /// What it deals to a player in its way. Water deals nothing and never turns back.
    pub damage: Option<i32>,
    pub crushes: bool,
    pub full_health: Option<i32>,
    /// Its message is for players who find it locked.
    pub was_used: bool,
}

/// The space around a door in which a player opens it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DoorSensor {
    pub door: ThingId,
    pub rests_until: u32,
}

impl DoorSensor {
    pub fn is_later_state_of(self, loaded: Self) -> bool {
        self.door == loaded.door
    }
}

impl Door {
    /// As `SP_func_door`.
    pub fn sliding(draft: &mut Draft) -> Built {
        let (keys, msets) = (draft.keys, draft.msets);
        let top = 2.0 * if msets.fastdoors { 1000.0 } else { keys.float_or("speed", 100.0) };
        let speeds = Speeds { top, accel: keys.float_or("accel", top), decel: keys.float_or("decel", top) };
        let wait = if msets.slowdoors { 1800.0 } else { keys.float_or("wait", 3.0) };
        let door = Self::along_a_line(draft, speeds, keys.int_or("lip", 8), wait)?;
        draft.animate(16, 64)?;
        Ok(Kind::Door(Self { full_health: draft.take_health(), ..door }))
    }

    /// As `SP_func_water`.
    pub fn water(draft: &mut Draft) -> Built {
        let keys = draft.keys;
        let wait = keys.float_or("wait", -1.0);
        let door = Self::along_a_line(draft, Speeds::constant(keys.float_or("speed", 25.0)), keys.int("lip"), wait)?;
        if matches!(keys.int("sounds"), 1 | 2) {
            draft.sounds(["world/mov_watr.wav", "", "world/stp_watr.wav"]);
        }
        Ok(Kind::Door(Self { toggles: door.toggles || wait == -1.0, damage: None, ..door }))
    }

    /// As `SP_func_door_rotating`.
    pub fn hinged(draft: &mut Draft) -> Built {
        let keys = draft.keys;
        let axis = super::rotator::axis(draft.flag(64), draft.flag(128), draft.flag(REVERSED));
        let distance = keys.int_or("distance", 90) as f32;
        let ends = ends(draft, Vec3::ZERO, axis * distance);
        draft.thing.angles = ends[0];
        draft.solid_brush()?;
        draft.animate(16, 0)?;
        if keys.int("sounds") != 1 {
            draft.sounds(["doors/dr1_strt.wav", "doors/dr1_mid.wav", "doors/dr1_end.wav"]);
        }
        let speeds = Speeds::constant(keys.float_or("speed", 100.0));
        let door = Self::new(draft, speeds, ends.map(Goal::Angles), distance, keys.float_or("wait", 3.0));
        Ok(Kind::Door(Self { full_health: draft.take_health(), ..door }))
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { motion, stage, was_used, .. } = self;
        motion.speeds == loaded.motion.speeds && self == Self { motion, stage, was_used, ..loaded }
    }

    pub(super) fn ends(self) -> [Goal; 2] {
        [self.shut, self.open]
    }

    fn along_a_line(draft: &mut Draft, speeds: Speeds, lip: i32, wait: f32) -> Result<Self, Refusal> {
        let direction = draft.take_direction();
        let distance = travel_distance(direction, draft.solid_brush()?, lip);
        let ends = ends(draft, draft.thing.origin, draft.thing.origin + direction * distance);
        draft.thing.origin = ends[0];
        Ok(Self::new(draft, speeds, ends.map(Goal::Origin), distance, wait))
    }

    fn new(draft: &Draft, speeds: Speeds, [shut, open]: [Goal; 2], distance: f32, wait: f32) -> Self {
        Self {
            motion: Motion::new(speeds),
            stage: Stage::Home,
            shut,
            open,
            distance: distance.abs(),
            wait: wait_frames(wait),
            toggles: draft.flag(TOGGLES),
            starts_open: draft.flag(STARTS_OPEN),
            damage: Some(draft.keys.int_or("dmg", 2)),
            crushes: draft.flag(CRUSHES),
            full_health: None,
            was_used: false,
        }
    }
}

/// A door that starts open works backwards.
fn ends(draft: &Draft, drawn: Vec3, moved: Vec3) -> [Vec3; 2] {
    if draft.flag(STARTS_OPEN) { [moved, drawn] } else { [drawn, moved] }
}

impl World {
    /// Scales the speeds of the doors that `leader` leads, so that all arrive together. As `Think_CalcMoveSpeed`.
    pub(in crate::world) fn match_door_speeds(&mut self, leader: ThingId) {
        let Some(pacer) = self.door(leader).filter(|door| door.damage.is_some()) else { return };
        let distances = self.team(leader).filter_map(|id| self.door(id)).map(|door| door.distance);
        let seconds = distances.fold(f32::MAX, f32::min) / pacer.motion.speeds.top;
        for id in self.team(leader).collect::<Vec<_>>() {
            if let Kind::Door(Door { motion, distance, .. }) = &mut self.things[id.index()].kind {
                // A team with a door that has no way to go arrives at once.
                let top = Some(*distance / seconds).filter(|top| top.is_finite());
                motion.speeds = top.map_or(Speeds::constant(f32::MAX), |top| motion.speeds.rescaled(top));
            }
        }
    }

    /// The sensor that the door `leader` needs, if nothing else opens it, given the bounds of its team.
    /// As `Think_SpawnDoorTrigger`.
    pub(in crate::world) fn door_sensor(&self, leader: ThingId, team: Bounds) -> Option<(Kind, Bounds)> {
        const REACH: Vec3 = Vec3::new(60.0, 60.0, 0.0);
        let (door, fixture) = (self.door(leader)?, &self.fixtures[leader.index()]);
        let opens_itself = door.full_health.is_none() && !fixture.is_named && fixture.class != Some(Class::Water);
        let sensor = Kind::DoorSensor(DoorSensor { door: leader, rests_until: 0 });
        opens_itself.then_some((sensor, Bounds::new(team.mins - REACH, team.maxs + REACH)))
    }

    fn door(&self, id: ThingId) -> Option<Door> {
        match self.things[id.index()].kind {
            Kind::Door(door) => Some(door),
            _ => None,
        }
    }
}

impl Scene<'_> {
    /// A player is near the door. True if that set it off. As `Touch_DoorTrigger`.
    pub(in crate::world) fn sense_at_door(&mut self, id: ThingId, activator: Activator) -> bool {
        let now = self.world.frame;
        let sensor = kind!(self, id, DoorSensor);
        if now < sensor.rests_until {
            return false;
        }
        sensor.rests_until = now + SECOND;
        let door = sensor.door;
        if self.world.exists(door) {
            self.use_door(door, activator);
        }
        true
    }

    pub(in crate::world) fn bump_door(&mut self, id: ThingId, slot: Slot) {
        if !kind!(self, id, Door).was_used {
            self.explain_lock(id, slot);
        }
    }

    /// Shows the message of a door that only use opens.
    pub(in crate::world) fn explain_lock(&mut self, id: ThingId, slot: Slot) {
        let fixture = &self.world.fixtures[id.index()];
        let explains_itself = fixture.is_named && fixture.message.is_some() && !self.world.msets.cmsg;
        if explains_itself
            && let Some(mut meeting) = self.meet(slot, id)
            && meeting.rest(5 * SECOND)
        {
            meeting.notify(Notice::Message(id));
        }
    }

    /// As `door_use`.
    pub(in crate::world) fn use_door(&mut self, id: ThingId, activator: Activator) {
        let door = *kind!(self, id, Door);
        if self.world.leader(id) != id {
            return;
        }
        let shuts = door.toggles && matches!(door.stage, Stage::Leaving | Stage::Away);
        self.for_team(id, |scene, part| {
            kind!(scene, part, Door).was_used = true;
            if shuts { scene.shut_door(part) } else { scene.open_door(part, activator) }
        });
    }

    /// As `door_killed`.
    pub(in crate::world) fn shoot_door_open(&mut self, id: ThingId, activator: Activator) {
        self.for_team(id, |scene, part| scene.world.things[part.index()].health = None);
        self.use_door(self.world.leader(id), activator);
    }

    pub(in crate::world) fn door_is_due(&mut self, id: ThingId) {
        match self.travel(id) {
            Some(NextStep::After(_)) => {}
            Some(NextStep::Arrived) => self.door_arrives(id),
            None => self.shut_door(id),
        }
    }

    /// As `door_blocked`.
    pub(super) fn turn_door_back(&mut self, id: ThingId) {
        let door = *kind!(self, id, Door);
        if door.crushes || door.wait.is_none() || door.damage.is_none() {
            return;
        }
        let was_shutting = door.stage == Stage::Returning;
        self.for_team(id, |scene, part| if was_shutting { scene.open_door(part, None) } else { scene.shut_door(part) });
    }

    /// A door that starts open lets players see through at once.
    pub(in crate::world) fn open_starting_portals(&mut self, id: ThingId) {
        if kind!(self, id, Door).starts_open {
            self.set_portals_of(id, true);
        }
    }

    /// As `door_go_up`.
    fn open_door(&mut self, id: ThingId, activator: Activator) {
        let door = kind!(self, id, Door);
        match door.stage {
            Stage::Leaving => {}
            Stage::Away => self.hold_door_open(id),
            Stage::Home | Stage::Returning => {
                door.stage = Stage::Leaving;
                let open = door.open;
                self.move_door(id, open);
                self.fire(id, activator);
                self.set_portals_of(id, true);
            }
        }
    }

    /// As `door_go_down`.
    fn shut_door(&mut self, id: ThingId) {
        let door = kind!(self, id, Door);
        door.stage = Stage::Returning;
        let (shut, health) = (door.shut, door.full_health);
        self.world.things[id.index()].health = health;
        self.move_door(id, shut);
    }

    fn move_door(&mut self, id: ThingId, goal: Goal) {
        self.sound_departure(id);
        if self.head_for(id, goal) {
            self.door_arrives(id);
        }
    }

    fn door_arrives(&mut self, id: ThingId) {
        self.sound_arrival(id);
        let door = kind!(self, id, Door);
        if door.stage == Stage::Leaving {
            door.stage = Stage::Away;
            self.hold_door_open(id);
        } else {
            door.stage = Stage::Home;
            self.set_portals_of(id, false);
        }
    }

    fn hold_door_open(&mut self, id: ThingId) {
        let door = *kind!(self, id, Door);
        self.world.schedule(id, door.wait.filter(|_| !door.toggles));
    }
}
