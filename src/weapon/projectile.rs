//! Bolts, rockets, grenades and BFG shots: points that move once a tick.

use glam::Vec3;
use jump_ffi::{Contents, Slot, SurfaceFlags, TempEntity, Trace, units};
use jump_runs::Rules;
use jump_runs::replay::{EventKind, Weapon};

use super::tether::Anchor;
use super::{Arsenal, arsenal, contact, looks};
use crate::game::Game;
use crate::world::{self, Explosion, Lent, Missile, World};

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
    /// What multiplies the map's gravity for it.
    gravity: f32,
    resting_on: Option<Anchor>,
}

/// A projectile as it leaves the weapon.
pub struct Launch {
    pub weapon: Weapon,
    pub origin: Vec3,
    pub velocity: Vec3,
    /// How many ticks it lasts.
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
        Projectile { shot, weapon, origin, velocity, ends_at, strength, gravity: 1.0, resting_on: None }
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

/// Puts a player's projectiles in the way of this frame's movers. [`take_all_back`] follows.
pub fn lend_all(game: &mut Game, owner: Slot) {
    if game.level.rules < Rules::V2 {
        return;
    }
    for projectile in &game.players[owner].states.get::<Arsenal>().projectiles {
        let (shot, body, ground) = (projectile.shot, projectile.body(), projectile.resting_on.map(Anchor::entity));
        game.states.get_mut::<World>().lend(Lent { owner, shot, body, ground, is_crushed: false });
    }
}

/// Has a player's projectiles follow what the movers did to them.
pub fn take_all_back(game: &mut Game, owner: Slot) {
    let mut projectiles = std::mem::take(&mut arsenal(game, owner).projectiles);
    projectiles.retain_mut(|projectile| projectile.take_back(game, owner) == Fate::Stays);
    arsenal(game, owner).projectiles = projectiles;
}

/// Gives each of a player's projectiles its tick.
pub fn run_all(game: &mut Game, slot: Slot) {
    for (center, damage) in std::mem::take(&mut arsenal(game, slot).afterglows) {
        world::act(game, |scene| scene.irradiate(slot, center, damage));
    }
    let mut projectiles = std::mem::take(&mut arsenal(game, slot).projectiles);
    projectiles.retain_mut(|projectile| projectile.run(game, slot) == Fate::Stays);
    arsenal(game, slot).projectiles = projectiles;
}

impl Projectile {
    fn is_grenade(&self) -> bool {
        matches!(self.weapon, Weapon::GrenadeLauncher | Weapon::HandGrenade)
    }

    fn body(&self) -> Missile {
        let Self { origin, velocity, gravity, weapon, .. } = *self;
        Missile { origin, velocity, gravity, is_thrown_by_pads: weapon == Weapon::GrenadeLauncher }
    }

    fn follow(&mut self, body: Missile) {
        (self.origin, self.velocity, self.gravity) = (body.origin, body.velocity, body.gravity);
    }

    fn take_back(&mut self, game: &mut Game, slot: Slot) -> Fate {
        if let Some(lent) = game.states.get_mut::<World>().take_back(slot, self.shot) {
            self.follow(lent.body);
            if lent.is_crushed {
                // `door_blocked` and its like make a harmless explosion of it.
                self.show_end(game, slot, None);
                return Fate::Gone;
            }
            let holds_still = |ground| game.states.get::<World>().holds_still(&game.engine, ground);
            self.resting_on = self.resting_on.filter(|_| lent.ground.is_some_and(holds_still));
        }
        Fate::Stays
    }

    fn run(&mut self, game: &mut Game, slot: Slot) -> Fate {
        if let Some(anchor) = self.resting_on.filter(|_| game.level.rules < Rules::V2) {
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

    /// `SV_Physics_Toss`.
    fn fly(&mut self, game: &mut Game, slot: Slot) -> Fate {
        self.velocity = game.states.get::<World>().limit(self.velocity);
        let gravity = self.gravity * game.level.msets().gravity as f32;
        if self.is_grenade() && game.level.rules >= Rules::V2 {
            // `SV_AddGravity` works in double precision.
            self.velocity.z = (f64::from(self.velocity.z) - f64::from(gravity) * 0.1) as f32;
        } else if self.is_grenade() {
            self.velocity.z -= gravity * FRAME_SECONDS;
        }
        let hit = contact::trace(game, slot, self.origin, self.origin + self.velocity * FRAME_SECONDS, None);
        self.origin = hit.end;
        let has_hit = hit.fraction < 1.0;
        if has_hit && hit.surface.contains(SurfaceFlags::SKY) {
            game.raise(slot, EventKind::Vanish { shot: self.shot });
            return Fate::Gone;
        }
        if has_hit && (!self.is_grenade() || game.states.get::<World>().sets_off_grenades(hit.entity)) {
            self.explode(game, slot, Some(&hit));
            return Fate::Gone;
        }
        let mut body = self.body();
        let was_thrown = world::act(game, |scene| scene.after_shot_moves(slot, &mut body));
        self.follow(body);
        if has_hit {
            self.bounce(game, &hit);
        }
        if has_hit || was_thrown {
            let (origin, velocity) = (units::to_eighths(self.origin), units::to_eighths(self.velocity));
            game.raise(slot, EventKind::Bounce { shot: self.shot, origin, velocity });
        }
        Fate::Stays
    }

    /// `ClipVelocity`, and the end of `SV_Physics_Toss`.
    fn bounce(&mut self, game: &mut Game, hit: &Trace) {
        let rebound = self.velocity - hit.normal * (self.velocity.dot(hit.normal) * 1.5);
        self.velocity = rebound.map(|speed| if speed.abs() < 0.1 { 0.0 } else { speed });
        if hit.normal.z > 0.7 && self.velocity.z < RESTING_SPEED {
            (self.velocity, self.resting_on) = (Vec3::ZERO, Some(Anchor::on(game, hit.entity, self.origin)));
        }
        looks::play_at(game, self.origin, looks::BOUNCE_SOUND);
    }

    /// As `rocket_touch`, `Grenade_Explode` and `bfg_touch`.
    fn explode(&self, game: &mut Game, slot: Slot, hit: Option<&Trace>) {
        let struck = hit.map(|hit| hit.entity);
        let blast =
            |damage: i32, radius, spares| Explosion { center: self.origin, damage: damage as f32, radius, spares };
        // In `Grenade_Explode`, what was hit takes its share whatever its size, and whatever hides its middle.
        let middle = struck.and_then(|entity| game.states.get::<World>().center_of(entity));
        let middle = middle.filter(|_| game.level.rules >= Rules::V2);
        let grenade = |damage: i32, radius| {
            let direct = middle.map_or(0, |middle| (damage as f32 - 0.5 * middle.distance(self.origin)) as i32);
            (direct, Some(blast(damage, radius, middle.and(struck))))
        };
        let (direct, blast) = match self.weapon {
            Weapon::RocketLauncher => {
                let direct = 100 + (arsenal(game, slot).random.fraction() * 20.0) as i32;
                (direct * self.strength, Some(blast(120 * self.strength, 120.0, struck)))
            }
            Weapon::GrenadeLauncher => grenade(120 * self.strength, 160.0),
            Weapon::HandGrenade => grenade(125 * self.strength, 165.0),
            Weapon::Bfg => (200, Some(blast(200, 100.0, struck))),
            _ => (15 * self.strength, None),
        };
        self.show_end(game, slot, hit);
        if let Some(entity) = struck.filter(|_| direct != 0) {
            contact::damage(game, slot, entity, direct);
        }
        if let Some(blast) = blast {
            world::act(game, |scene| scene.blast(slot, blast));
        }
        if self.weapon == Weapon::Bfg {
            let (center, damage) = (self.origin - self.velocity * FRAME_SECONDS, 200.0 * self.strength as f32);
            if game.level.rules >= Rules::V2 {
                // `bfg_explode` thinks a frame after the touch.
                arsenal(game, slot).afterglows.push((center, damage));
            } else {
                world::act(game, |scene| scene.irradiate(slot, center, damage));
            }
        }
    }

    /// Shows its explosion, and records how that looked.
    fn show_end(&self, game: &mut Game, slot: Slot, hit: Option<&Trace>) {
        let (shot, weapon, is_at_rest) = (self.shot, self.weapon, self.resting_on.is_some());
        let is_under_water = game.engine.contents(self.origin).intersects(Contents::MASK_WATER);
        if (is_at_rest || is_under_water) && game.level.rules >= Rules::V2 {
            game.raise(slot, EventKind::Surroundings { shot, is_at_rest, is_under_water });
        }
        let burst = weapon.burst(is_at_rest, is_under_water);
        // A burst is drawn a little back, clear of the wall.
        let at = if burst.is_some() { self.origin - self.velocity * 0.02 } else { self.origin };
        game.raise(slot, EventKind::Explosion { shot, weapon, origin: units::to_eighths(at) });
        looks::effect(game, self.origin, TempEntity::explosion(burst, at, hit.map_or(Vec3::Z, |hit| hit.normal)));
    }
}
