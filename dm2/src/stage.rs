//! What a demo shows of the run itself: the view, the projectiles and their effects.

use glam::Vec3;
use jump_runs::replay::{Event, EventKind, Playback, Weapon};
use jump_runs::scene::{Look, Scene};
use jump_wire::{Beam, Impact, Writer, cs, svc};

use crate::frame::{Entity, View, angle_to_short, from_eighths, to_eighths};

const PLAYER: u16 = 1;
const FIRST_PROJECTILE: u16 = 2;
const MAX_PROJECTILES: u16 = 16;
pub const FIRST_FREE_ENTITY: u16 = FIRST_PROJECTILE + MAX_PROJECTILES;
/// Index 255 means a player's model.
const MAX_ASSETS: usize = 254;
const EFFECTS_PER_FRAME: usize = 10;

pub struct Stage<'a> {
    playback: &'a Playback,
    /// In order of index, from 1: the map, the scene's models, and the weapons'.
    models: Vec<String>,
    sounds: &'a [String],
    /// How many of the scene's models and sounds there is room for.
    pub scene_assets: (u8, u8),
}

impl<'a> Stage<'a> {
    pub fn new(playback: &'a Playback, scene: &'a Scene) -> Self {
        let mut models = vec![format!("maps/{}.bsp", playback.header.run.map)];
        models.extend(scene.models.iter().take(MAX_ASSETS - 1).cloned());
        let sounds = &scene.sounds[..scene.sounds.len().min(MAX_ASSETS)];
        let scene_assets = (models.len() as u8 - 1, sounds.len() as u8);
        let mut stage = Self { playback, models, sounds, scene_assets };
        for event in playback.events.iter() {
            match event.kind {
                EventKind::Equip { weapon: Some(weapon) } => stage.register(weapon.looks().view_model),
                EventKind::Shot { weapon, .. } => {
                    weapon.looks().projectile.iter().for_each(|it| stage.register(it.model))
                }
                _ => {}
            }
        }
        stage
    }

    pub fn configstrings(&self) -> impl Iterator<Item = (u16, &str)> {
        let fixed = [(cs::NAME, self.playback.header.run.map.as_str()), (cs::SKY, "unit1_"), (cs::MAX_CLIENTS, "1")];
        let assets = (cs::MODELS + 1..).zip(&self.models).chain((cs::SOUNDS + 1..).zip(self.sounds));
        fixed.into_iter().chain(assets.map(|(index, name)| (index, name.as_str())))
    }

    pub fn view(&self, ms: f64) -> View {
        let (pose, status) = (self.playback.pose_at(ms), self.playback.status_at(ms));
        View {
            origin: pose.origin.into(),
            angles: pose.view.into(),
            height: pose.view_height(),
            gun: status.weapon.map_or(0, |weapon| self.model(weapon.looks().view_model)),
            gun_frame: status.gun_frame(ms),
        }
    }

    /// The player and their projectiles.
    pub fn entities(&self, ms: f64) -> impl Iterator<Item = Entity> {
        let pose = self.playback.pose_at(ms);
        let placed = |origin: [f32; 3], angles: [f32; 3]| Look {
            origin: to_eighths(origin.into()),
            angles: angles.map(angle_to_short),
            ..Look::default()
        };
        let projectiles = self.playback.projectiles_at(ms).filter_map(move |projectile| {
            let looks = projectile.weapon.looks().projectile?;
            let (model, effects) = (self.model(looks.model), looks.effects);
            let look = Look { model, effects, ..placed(projectile.origin, projectile.angles()) };
            Some((FIRST_PROJECTILE + projectile.shot % MAX_PROJECTILES, look))
        });
        // The player has no model, but muzzle flashes need an entity to come from.
        [(PLAYER, placed(pose.origin, [0.0, pose.view[1], 0.0]))].into_iter().chain(projectiles)
    }

    /// Writes the flashes and explosions between two moments.
    pub fn write_effects(&self, out: &mut Writer, after_ms: f64, until_ms: f64) {
        let effects = self.playback.events_between(after_ms, until_ms).filter_map(|event| effect(self.playback, event));
        for effect in effects.take(EFFECTS_PER_FRAME) {
            out.bytes(&effect.0);
        }
    }

    fn register(&mut self, model: &str) {
        if self.model(model) == 0 && self.models.len() < MAX_ASSETS {
            self.models.push(model.to_owned());
        }
    }

    fn model(&self, name: &str) -> u8 {
        self.models.iter().position(|model| model == name).map_or(0, |index| index as u8 + 1)
    }
}

fn effect(playback: &Playback, event: &Event) -> Option<Writer> {
    let mut out = Writer::default();
    match event.kind {
        EventKind::Shot { weapon, .. } => write_flash(&mut out, weapon),
        EventKind::Hitscan { weapon, origin, end } => {
            write_flash(&mut out, weapon);
            let (origin, end) = (from_eighths(origin), from_eighths(end));
            match weapon {
                Weapon::Railgun => out.u8(svc::TEMP_ENTITY).u8(Beam::Rail as u8).position(origin).position(end),
                _ => out.u8(svc::TEMP_ENTITY).u8(Impact::Gunshot as u8).position(end).direction(origin - end),
            };
        }
        EventKind::Explosion { origin, .. } => {
            let origin = from_eighths(origin);
            out.u8(svc::TEMP_ENTITY);
            match playback.burst_of(event) {
                Some(burst) => out.u8(burst as u8).position(origin),
                None => out.u8(Impact::Blaster as u8).position(origin).direction(Vec3::Z),
            };
        }
        _ => return None,
    }
    Some(out)
}

fn write_flash(out: &mut Writer, weapon: Weapon) {
    if let Some(flash) = weapon.looks().flash {
        out.u8(svc::MUZZLE_FLASH).i16(PLAYER.cast_signed()).u8(flash);
    }
}
