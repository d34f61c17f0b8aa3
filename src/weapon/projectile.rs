//! Bolts, rockets, grenades and BFG shots: points that move once a server frame.

use glam::Vec3;
use jump_ffi::{Burst, Contents, Impact, Slot, SurfaceFlags, TempEntity, Trace, units};
use jump_runs::replay::{EventKind, Weapon};

use super::tether::Anchor;
use super::{Arsenal, arsenal, contact, looks};
use crate::game::Game;
use crate::world::{self, Explosion};

pub(super) const FRAME_SECONDS: f32 = 0.1;
/// How long a rocket flies if it hits nothing.
pub const ROCKET_FRAMES: u32 = 120;
/// A grenade comes to rest on a floor from which it would rise slower than this.
const RESTING_SPEED: f32 = 60.0;

/// A shot in flight, or a grenade at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projectile {
    /// Tells it from the player's others.
    pub shot: u16,
    pub weapon: Weapon,
    pub origin: Vec3,
    pub velocity: Vec3,
    /// When it explodes or fades, by the arsenal's clock.
    ends_at: u32,
    /// What quad multiplied its damage by when it was fired.
    strength: i32,
    resting_on: Option<Anchor>,
}

/// A projectile as it leaves the weapon.
pub struct Launch {
    pub weapon: Weapon,
    pub origin: Vec3,
    pub velocity: Vec3,
    /// How many server frames it lasts.
    pub frames: u32,
}

impl Arsenal {
    /// Takes on a shot that is already in the air, with its damage multiplied by `strength`.
    pub fn adopt(&mut self, launch: Launch, strength: i32) {
        let projectile = self.load(launch, strength);
        self.projectiles.push(projectile);
    }

    fn load(&mut self, Launch { weapon, origin, velocity, frames }: Launch, strength: i32) -> Projectile {
        self.shots_fired = self.shots_fired.wrapping_add(1);
        let (shot, ends_at) = (self.shots_fired, self.clock.saturating_add(frames));
        Projectile { shot, weapon, origin, velocity, ends_at, strength, resting_on: None }
    }
}

/// Whether a projectile is still there.
#[derive(PartialEq)]
enum Fate {
    Stays,
    Gone,
}

pub fn launch(game: &mut Game, slot: Slot, launch: Launch) {
    let (strength, frames) = (contact::strength(game, slot), launch.frames);
    let mut projectile = arsenal(game, slot).load(launch, strength);
    let Projectile { shot, weapon, origin, velocity, .. } = projectile;
    let event =
        EventKind::Shot { shot, weapon, origin: units::to_eighths(origin), velocity: units::to_eighths(velocity) };
    game.raise(slot, event);

    if frames == 0 {
        return projectile.explode(game, slot, None);
    }
    if matches!(weapon, Weapon::Blaster | Weapon::Hyperblaster) {
        // A bolt's muzzle is far enough out to be behind a wall.
        let hit = contact::trace(game, slot, game.players[slot].body.origin, origin, None);
        if hit.fraction < 1.0 {
            projectile.origin -= velocity.normalize_or_zero() * 10.0;
            return projectile.explode(game, slot, Some(&hit));
        }
    }
    arsenal(game, slot).projectiles.push(projectile);
}

/// Gives each of a player's projectiles its frame.
pub fn run_all(game: &mut Game, slot: Slot) {
    let mut projectiles = std::mem::take(&mut arsenal(game, slot).projectiles);
    projectiles.retain_mut(|projectile| projectile.run(game, slot) == Fate::Stays);
    arsenal(game, slot).projectiles = projectiles;
}

impl Projectile {
    fn is_grenade(&self) -> bool {
        matches!(self.weapon, Weapon::GrenadeLauncher | Weapon::HandGrenade)
    }

    fn run(&mut self, game: &mut Game, slot: Slot) -> Fate {
        if let Some(anchor) = self.resting_on {
            match anchor.place(game) {
                Some(place) => self.origin = place,
                None => self.resting_on = None,
            }
        }
        if arsenal(game, slot).clock < self.ends_at {
            return if self.resting_on.is_some() { Fate::Stays } else { self.fly(game, slot) };
        }
        if self.is_grenade() {
            self.explode(game, slot, None);
        } else {
            game.raise(slot, EventKind::Vanish { shot: self.shot });
        }
        Fate::Gone
    }

    fn fly(&mut self, game: &mut Game, slot: Slot) -> Fate {
        let limit = Vec3::splat(game.level.physics.max_velocity.abs());
        self.velocity = self.velocity.min(limit).max(-limit);
        if self.is_grenade() {
            self.velocity.z -= game.level.msets().gravity as f32 * FRAME_SECONDS;
        }
        let hit = contact::trace(game, slot, self.origin, self.origin + self.velocity * FRAME_SECONDS, None);
        self.origin = hit.end;
        let has_hit = hit.fraction < 1.0;
        if has_hit && hit.surface.contains(SurfaceFlags::SKY) {
            game.raise(slot, EventKind::Vanish { shot: self.shot });
            return Fate::Gone;
        }
        if has_hit && (!self.is_grenade() || contact::is_damageable(game, hit.entity)) {
            self.explode(game, slot, Some(&hit));
            return Fate::Gone;
        }
        let pad = world::act(game, |scene| scene.after_shot_moves(slot, self.origin));
        let thrown = pad.filter(|_| self.weapon == Weapon::GrenadeLauncher);
        self.velocity = thrown.unwrap_or(self.velocity);
        if has_hit {
            self.bounce(game, &hit);
        }
        if has_hit || thrown.is_some() {
            let (origin, velocity) = (units::to_eighths(self.origin), units::to_eighths(self.velocity));
            game.raise(slot, EventKind::Bounce { shot: self.shot, origin, velocity });
        }
        Fate::Stays
    }

    fn bounce(&mut self, game: &mut Game, hit: &Trace) {
        let rebound = self.velocity - hit.normal * (self.velocity.dot(hit.normal) * 1.5);
        self.velocity = rebound.map(|speed| if speed.abs() < 0.1 { 0.0 } else { speed });
        if hit.normal.z > 0.7 && self.velocity.z < RESTING_SPEED {
            (self.velocity, self.resting_on) = (Vec3::ZERO, Some(Anchor::on(game, hit.entity, self.origin)));
        }
        looks::play_at(game, self.origin, looks::BOUNCE_SOUND);
    }

    fn explode(&self, game: &mut Game, slot: Slot, hit: Option<&Trace>) {
        let struck = hit.map(|hit| hit.entity);
        let blast =
            |damage: i32, radius, spares| Explosion { center: self.origin, damage: damage as f32, radius, spares };
        let (direct, blast) = match self.weapon {
            Weapon::RocketLauncher => {
                let direct = 100 + (arsenal(game, slot).random.fraction() * 20.0) as i32;
                (direct * self.strength, Some(blast(120 * self.strength, 120.0, struck)))
            }
            Weapon::GrenadeLauncher => (0, Some(blast(120 * self.strength, 160.0, None))),
            Weapon::HandGrenade => (0, Some(blast(125 * self.strength, 165.0, None))),
            Weapon::Bfg => (200, Some(blast(200, 100.0, struck))),
            _ => (15 * self.strength, None),
        };
        let effect = self.explosion_effect(game, hit);
        let drawn_at = if let TempEntity::Burst(_, at) = effect { at } else { self.origin };
        let (shot, weapon, origin) = (self.shot, self.weapon, units::to_eighths(drawn_at));
        game.raise(slot, EventKind::Explosion { shot, weapon, origin });
        looks::effect(game, self.origin, effect);
        if let Some(entity) = struck.filter(|_| direct > 0) {
            contact::damage(game, slot, entity, direct);
        }
        if let Some(blast) = blast {
            world::act(game, |scene| scene.blast(slot, blast));
        }
        if self.weapon == Weapon::Bfg {
            let center = self.origin - self.velocity * FRAME_SECONDS;
            world::act(game, |scene| scene.irradiate(slot, center, 200.0 * self.strength as f32));
        }
    }

    fn explosion_effect(&self, game: &Game, hit: Option<&Trace>) -> TempEntity {
        // Drawn a little back, clear of the wall.
        let at = self.origin - self.velocity * 0.02;
        let is_wet = game.engine.contents(self.origin).intersects(Contents::MASK_WATER);
        let kind = match (self.weapon, self.resting_on.is_some(), is_wet) {
            (Weapon::Blaster | Weapon::Hyperblaster, ..) => {
                let normal = hit.map_or(Vec3::Z, |hit| hit.normal);
                return TempEntity::Impact { kind: Impact::Blaster, at: self.origin, normal };
            }
            (Weapon::Bfg, ..) => Burst::BigBfg,
            (_, true, true) => Burst::GrenadeInWater,
            (_, true, false) => Burst::Grenade,
            (_, false, true) => Burst::RocketInWater,
            (_, false, false) => Burst::Rocket,
        };
        TempEntity::Burst(kind, at)
    }
}
