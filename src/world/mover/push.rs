//! Moves a team of movers by one frame, with everything that rides on them or is in their way.

use glam::Vec3;
use jump_ffi::{Bounds, Contents, Engine, EntityId, Slot, Solid, units};
use jump_runs::Rules;

use crate::world::fall::Footing;
use crate::world::kind::{Kind, Mover};
use crate::world::thing::Presence;
use crate::world::time::FRAME;
use crate::world::{Cause, Condition, Lent, Notice, Scene, Stimulus, ThingId, World};

/// Something that a mover can shift.
#[derive(Clone, Copy, Debug)]
enum Load {
    Player(Slot),
    Thing(ThingId),
    /// By its place among the lent ones.
    Projectile(usize),
    Bolt(usize),
}

/// What blocks a mover.
#[derive(Clone, Copy, Debug)]
enum Obstacle {
    Present(Load),
    /// Another player, or their projectile, as a replay tells of it.
    Recorded(Stimulus),
}

/// Where something was before this frame's push, in case the team is blocked.
#[derive(Clone, Copy, Debug)]
pub struct Displaced {
    load: Load,
    origin: Vec3,
    angles: Vec3,
}

/// One frame of one mover.
struct Push {
    mover: ThingId,
    entity: EntityId,
    shift: Vec3,
    turn: Vec3,
    /// Whether it moves things that do not stand on it.
    shoves: bool,
    reach: Bounds,
}

/// Frames between the blows of a train or secret door.
const BETWEEN_BLOWS: u32 = 5;

impl Scene<'_> {
    /// Moves the team of `leader`. False if it was blocked, and so stays where it was: `SV_Physics_Pusher`.
    pub(in crate::world) fn move_team(&mut self, leader: ThingId) -> bool {
        self.world.displaced.clear();
        let mut block = None;
        self.for_team(leader, |scene, part| {
            if block.is_none() {
                scene.world.pushing = Some(part);
                block = scene.move_part(part).err().map(|obstacle| (part, obstacle));
            }
        });
        let Some((part, obstacle)) = block else {
            self.world.pushing = None;
            return true;
        };
        while let Some(Displaced { load, origin, angles }) = self.world.displaced.pop() {
            if let Load::Thing(id) = load {
                self.world.things[id.index()].angles = angles;
            }
            self.put(load, origin);
        }
        self.for_team(leader, |scene, part| {
            let due = &mut scene.world.things[part.index()].due;
            *due = due.map(|frame| frame.saturating_add(1));
        });
        self.press_on(part, obstacle);
        self.world.pushing = None;
        false
    }

    /// `SV_Push`.
    fn move_part(&mut self, mover: ThingId) -> Result<(), Obstacle> {
        let Some(push) = self.plan_push(mover) else { return Ok(()) };
        let thing = &mut self.world.things[mover.index()];
        self.world.displaced.push(Displaced { load: Load::Thing(mover), origin: thing.origin, angles: thing.angles });
        thing.angles += push.turn;
        thing.origin += push.shift;
        self.engine.pose(push.entity, thing.origin, thing.angles);
        self.world.note_move(mover);
        if self.world.fixtures[mover.index()].solid == Solid::Brush {
            self.shift_all(&push)?;
        }
        self.replay_interactions_during(mover, false);
        for index in (0..self.world.displaced.len()).rev() {
            self.touch_triggers_with(self.world.displaced[index].load);
        }
        self.replay_interactions_during(mover, true);
        Ok(())
    }

    fn shift_all(&mut self, push: &Push) -> Result<(), Obstacle> {
        let recorded = |world: &mut World, stimulus, ahead| {
            let is_blocked = world.take_scripted(push.mover, stimulus, ahead);
            if is_blocked { Err(Obstacle::Recorded(stimulus)) } else { Ok(()) }
        };
        let shift = |scene: &mut Self, load| scene.shift_load(push, load).map_err(Obstacle::Present);

        recorded(self.world, Stimulus::Block, true)?;
        self.cast().try_for_each(|slot| shift(self, Load::Player(slot)))?;
        recorded(self.world, Stimulus::Block, false)?;
        (0..self.world.index.falling.len())
            .try_for_each(|index| shift(self, Load::Thing(self.world.index.falling[index])))?;
        if self.world.rules >= Rules::V2 {
            (0..self.world.loose.bolts.len()).try_for_each(|index| shift(self, Load::Bolt(index)))?;
            recorded(self.world, Stimulus::Jam, true)?;
            let lent = if self.cast().next().is_some() { self.world.lent.len() } else { 0 };
            (0..lent).try_for_each(|index| shift(self, Load::Projectile(index)))?;
            recorded(self.world, Stimulus::Jam, false)?;
        }
        Ok(())
    }

    fn touch_triggers_with(&mut self, load: Load) {
        match load {
            Load::Player(slot) => self.touch_triggers(slot),
            Load::Thing(id) => self.spend_pads_under(id),
            Load::Projectile(index) => {
                let Lent { owner, mut body, .. } = self.world.lent[index];
                self.after_shot_moves(owner, &mut body);
                self.world.lent[index].body = body;
            }
            Load::Bolt(index) => {
                if let Some(bolt) = self.world.loose.bolts[index] {
                    self.spend_pads_in(Bounds::POINT.at(bolt.origin));
                }
            }
        }
    }

    fn plan_push(&mut self, mover: ThingId) -> Option<Push> {
        let kind = &mut self.world.things[mover.index()].kind;
        let motion = *kind.motion().filter(|motion| motion.is_moving())?;
        let shoves = !matches!(kind, Kind::Button(_)) && !matches!(kind, Kind::Rotator(rotator) if rotator.yields);
        let shift = motion.shift();
        let entity = self.world.fixtures[mover.index()].entity?;
        let reach = self.engine.linked_bounds(entity)?.at(shift);
        Some(Push { mover, entity, shift, turn: motion.spin * FRAME as f32, shoves, reach })
    }

    fn shift_load(&mut self, push: &Push, load: Load) -> Result<(), Load> {
        let Some((origin, bounds, rides)) = self.stance(push, load) else { return Ok(()) };
        let is_moved =
            rides || (overlap(bounds.at(origin).grown(1.0), push.reach) && self.is_stuck(load, origin, bounds));
        if !is_moved {
            return Ok(());
        }
        if !rides && !push.shoves {
            return Err(load);
        }
        let carried = carried(origin, self.world.things[push.mover.index()].origin, push.shift, push.turn);
        // A rider who is scraped off by a wall stays behind.
        let places = [carried, carried - push.shift];
        let place = places.into_iter().find(|&place| !self.is_stuck(load, place, bounds));
        self.loosen(push, load, rides);
        let place = place.ok_or(load)?;
        if place == carried {
            let angles = if let Load::Thing(id) = load { self.world.things[id.index()].angles } else { Vec3::ZERO };
            self.world.displaced.push(Displaced { load, origin, angles });
        }
        self.put(load, place);
        Ok(())
    }

    /// The load's origin and box, and whether it stands on the mover.
    fn stance(&mut self, push: &Push, load: Load) -> Option<(Vec3, Bounds, bool)> {
        match load {
            Load::Player(slot) => {
                let body = self.players.visitor(slot)?.body;
                Some((body.origin, body.bounds, body.ground == Some(push.entity)))
            }
            Load::Thing(id) => {
                let thing = &self.world.things[id.index()];
                let fall = thing.fall.filter(|_| thing.presence == Presence::Present)?;
                Some((thing.origin, self.world.fixtures[id.index()].bounds, fall.footing == Footing::Thing(push.mover)))
            }
            Load::Projectile(index) => {
                let lent = Some(self.world.lent[index]).filter(|lent| !lent.is_crushed)?;
                Some((lent.body.origin, Bounds::POINT, lent.ground == Some(push.entity)))
            }
            Load::Bolt(index) => Some((self.world.loose.bolts[index]?.origin, Bounds::POINT, false)),
        }
    }

    fn is_stuck(&mut self, load: Load, at: Vec3, bounds: Bounds) -> bool {
        match load {
            Load::Player(slot) => self.players.visitor(slot).is_some_and(|visitor| {
                self.world.as_met_by(&visitor.condition.gains, self.engine, |engine| {
                    engine.trace(at, bounds, at, Some(slot.entity()), Contents::MASK_PLAYER_SOLID).start_solid
                })
            }),
            Load::Thing(id) => self.trace_thing(id, at, at).start_solid,
            Load::Projectile(index) => {
                let gains = &self.players[self.world.lent[index].owner].states.get::<Condition>().gains;
                self.world.as_met_by(gains, self.engine, |engine| is_in_solid(engine, at))
            }
            Load::Bolt(_) => is_in_solid(self.engine, at),
        }
    }

    /// What is shoved loses its footing, and a thing that rode must find it again.
    fn loosen(&mut self, push: &Push, load: Load, rides: bool) {
        match load {
            Load::Player(slot) => {
                let Some(visitor) = self.players.visitor(slot) else { return };
                visitor.body.ground = visitor.body.ground.filter(|_| rides);
                // The original adds degrees to an angle in 65,536ths, so the view barely turns. Routes expect that.
                let yaw = &mut visitor.body.movement.delta_angles[1];
                *yaw = units::wrap_to_i16(f32::from(*yaw) + push.turn.y);
                self.world.notices.push((slot, Notice::Carried));
            }
            Load::Thing(id) => {
                if let Some(fall) = &mut self.world.things[id.index()].fall {
                    fall.footing = if rides { fall.footing } else { Footing::Air };
                }
            }
            Load::Projectile(index) => {
                let ground = &mut self.world.lent[index].ground;
                *ground = ground.filter(|_| rides);
            }
            Load::Bolt(_) => {}
        }
    }

    fn put(&mut self, load: Load, origin: Vec3) {
        match load {
            Load::Player(slot) => {
                if let Some(visitor) = self.players.visitor(slot) {
                    visitor.body.origin = origin;
                }
            }
            Load::Thing(id) => self.place(id, origin),
            Load::Projectile(index) => self.world.lent[index].body.origin = origin,
            Load::Bolt(index) => self.world.loose.bolts[index].iter_mut().for_each(|bolt| bolt.origin = origin),
        }
    }

    /// What a blocked mover does about it: `door_blocked` and its like.
    fn press_on(&mut self, mover: ThingId, obstacle: Obstacle) {
        let grinds = self.world.things[mover.index()].kind.mover().is_some_and(|mover| match mover {
            Mover::Door(door) => door.damage.is_some(),
            Mover::Plat(_) | Mover::Train(_) | Mover::SecretDoor(_) => true,
            Mover::Button(_) | Mover::Rotator(_) => false,
        });
        match obstacle {
            Obstacle::Present(Load::Player(slot)) => self.press_on_player(mover, Some(slot)),
            Obstacle::Recorded(Stimulus::Block) => self.press_on_player(mover, None),
            Obstacle::Present(Load::Projectile(index)) => {
                self.world.lent[index].is_crushed = grinds;
                self.note_interaction(self.world.lent[index].owner, mover, Stimulus::Jam);
            }
            Obstacle::Present(Load::Thing(id)) if grinds => self.grind(id),
            Obstacle::Present(Load::Bolt(index)) if grinds => self.world.loose.bolts[index] = None,
            Obstacle::Present(Load::Thing(_) | Load::Bolt(_)) | Obstacle::Recorded(_) => {}
        }
    }

    /// `None` is a player in a recording.
    fn press_on_player(&mut self, mover: ThingId, player: Option<Slot>) {
        let now = self.world.frame;
        let at_intervals = |spares_until: &mut u32, damage| {
            (now >= *spares_until).then(|| *spares_until = now + BETWEEN_BLOWS).and(Some(damage))
        };
        let damage = self.world.things[mover.index()].kind.mover().and_then(|mover| match mover {
            Mover::Door(door) => door.damage,
            Mover::Plat(plat) => Some(plat.damage),
            Mover::Rotator(rotator) => Some(rotator.damage),
            Mover::Train(train) => at_intervals(&mut train.spares_until, train.damage),
            Mover::SecretDoor(door) => at_intervals(&mut door.spares_until, door.damage),
            Mover::Button(_) => None,
        });
        if let Some(slot) = player {
            self.note_interaction(slot, mover, Stimulus::Block);
            self.hurt(slot, damage.unwrap_or(0), Cause::Crushed);
        }
        self.turn_door_back(mover);
        self.turn_plat_back(mover);
    }

    /// Destroys a thing in a mover's way. A flag stays where it is.
    fn grind(&mut self, obstacle: ThingId) {
        let thing = &mut self.world.things[obstacle.index()];
        if matches!(thing.kind, Kind::Item(item) if item.is_flag()) {
            thing.fall = None;
        } else {
            self.blow_up(obstacle);
        }
    }
}

/// Where a mover that has shifted and turned to `pivot` takes what was at `origin`.
pub(in crate::world) fn carried(origin: Vec3, pivot: Vec3, shift: Vec3, turn: Vec3) -> Vec3 {
    let shifted = origin + shift;
    let (arm, [forward, right, up]) = (shifted - pivot, units::axes(-turn));
    shifted + (Vec3::new(arm.dot(forward), -arm.dot(right), arm.dot(up)) - arm)
}

fn is_in_solid(engine: &Engine, point: Vec3) -> bool {
    engine.trace(point, Bounds::POINT, point, None, Contents::MASK_SHOT).start_solid
}

/// Boxes that only touch do not overlap.
fn overlap(first: Bounds, second: Bounds) -> bool {
    first.mins.cmplt(second.maxs).all() && second.mins.cmplt(first.maxs).all()
}
