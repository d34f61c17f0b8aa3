//! A replay's shots, which only its viewer sees and hears.
//!
//! Flashes and explosions are sent to the viewer alone, and bring their own sounds. Projectiles are private entities
//! where the engine has those, and sparks with a trail where it does not.

use arrayvec::ArrayVec;
use glam::Vec3;
use jump_ffi::{Beam, Effects, EntityId, Impact, Message, MuzzleFlash, Slot, TempEntity, Viewers, units};
use jump_runs::replay::{Event, EventKind, Playback, Projectile, Weapon};

use crate::game::Game;

/// A frame must fit its packet, and viewers must not use up the entities that runs need.
const MAX_PROJECTILES: usize = 4;
pub const EVENTS_PER_FRAME: usize = 16;
const TRAIL_UNITS: f32 = 96.0;
const SPARKS: u8 = 24;

/// The entities that show the projectiles, by shot number.
#[derive(Default)]
pub struct Shots(ArrayVec<(u16, EntityId), MAX_PROJECTILES>);

impl Shots {
    /// Shows the projectiles that are in the air at a moment.
    pub fn show(&mut self, game: &mut Game, viewer: Slot, playback: &Playback, moment: f64) {
        let flying = || playback.projectiles_at(moment).take(MAX_PROJECTILES);
        if !game.engine.has_private_entities() {
            return flying().for_each(|projectile| draw_with_particles(game, viewer, &projectile));
        }
        self.0.retain(|&mut (shot, entity)| {
            let still_flies = flying().any(|projectile| projectile.shot == shot);
            if !still_flies {
                game.engine.free(entity);
            }
            still_flies
        });
        for projectile in flying() {
            let known = self.0.iter().find(|(shot, _)| *shot == projectile.shot).map(|&(_, entity)| entity);
            let Some(entity) = known.or_else(|| self.launch(game, viewer, &projectile)) else { continue };
            if let Some(mut state) = game.engine.state_mut(entity) {
                (state.old_origin, state.angles) = (state.origin, projectile.angles().into());
            }
            game.engine.place(entity, projectile.origin.into());
        }
    }

    pub fn clear(&mut self, game: &mut Game) {
        self.0.drain(..).for_each(|(_, entity)| game.engine.free(entity));
    }

    fn launch(&mut self, game: &mut Game, viewer: Slot, projectile: &Projectile) -> Option<EntityId> {
        let looks = projectile.weapon.looks().projectile.filter(|_| !self.0.is_full())?;
        let (entity, model) = (game.engine.spawn()?, game.engine.model(looks.model));
        self.0.push((projectile.shot, entity));
        game.engine.show_to(entity, Viewers::only(viewer));
        let mut state = game.engine.state_mut(entity)?;
        (state.model, state.effects) = (model, Effects::from_bits_retain(looks.effects));
        state.origin = projectile.origin.into();
        Some(entity)
    }
}

/// Shows the flash or the impact of an event, if it has one.
pub fn play(game: &mut Game, viewer: Slot, playback: &Playback, event: &Event) {
    let (fired, effect) = match event.kind {
        EventKind::Shot { weapon, .. } => (Some(weapon), None),
        EventKind::Hitscan { weapon, origin, end } => {
            let (from, to) = (units::from_eighths(origin), units::from_eighths(end));
            let effect = match weapon {
                Weapon::Railgun => TempEntity::Beam { kind: Beam::Rail, from, to },
                _ => TempEntity::Impact { kind: Impact::Gunshot, at: to, normal: (from - to).normalize_or(Vec3::Z) },
            };
            (Some(weapon), Some(effect))
        }
        EventKind::Explosion { origin, .. } => {
            (None, Some(TempEntity::explosion(playback.burst_of(event), units::from_eighths(origin), Vec3::Z)))
        }
        _ => return,
    };
    let flash = fired.and_then(|weapon| weapon.looks().flash);
    let flash = flash.map(|number| Message::MuzzleFlash(viewer.entity(), MuzzleFlash(number)));
    for message in flash.into_iter().chain(effect.map(Message::Effect)) {
        game.engine.unicast(viewer, message);
    }
}

fn draw_with_particles(game: &mut Game, viewer: Slot, projectile: &Projectile) {
    let (at, heading) = (Vec3::from(projectile.origin), Vec3::from(projectile.velocity).normalize_or_zero());
    // Palette indices: the first of a run of greens, and of oranges.
    let color = if projectile.weapon == Weapon::Bfg { 0xd0 } else { 0xe0 };
    let sparks = TempEntity::LaserSparks { count: SPARKS, at, normal: Vec3::Z, color };
    let trail = TempEntity::Beam { kind: Beam::Bubbles, from: at - heading * TRAIL_UNITS, to: at };
    for effect in [sparks, trail] {
        game.engine.unicast(viewer, Message::Effect(effect));
    }
}
