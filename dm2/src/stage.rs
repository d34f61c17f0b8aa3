//! What a demo shows of the world: the view, the props, the projectiles and their effects.

use glam::Vec3;
use jump_runs::replay::{EventKind, Playback, Weapon};
use jump_wire::{Beam, Burst, Impact, Writer, cs, svc};

use super::{
    Scenery,
    frame::{Entity, State, View},
};

const PLAYER: u16 = 1;
const FIRST_PROJECTILE: u16 = 2;
const MAX_PROJECTILES: u16 = 16;
const FIRST_PROP: u16 = FIRST_PROJECTILE + MAX_PROJECTILES;
/// Index 255 means a player's model.
const MAX_MODELS: usize = 254;
const MAX_PROPS: usize = 1000;
/// Clients draw 128 models, and a frame must fit a packet.
const PROPS_PER_FRAME: usize = 100;
const TRANSLUCENT: u8 = 32;
const EFFECTS_PER_FRAME: usize = 10;

pub struct Stage<'a> {
    playback: &'a Playback,
    sky: &'a str,
    /// In order of index, from 1.
    models: Vec<String>,
    props: Vec<State>,
}

impl<'a> Stage<'a> {
    pub fn new(playback: &'a Playback, scenery: &'a Scenery) -> Self {
        let mut stage = Self {
            playback,
            sky: scenery.sky.as_deref().unwrap_or("unit1_"),
            models: vec![format!("maps/{}.bsp", playback.header.run.map)],
            props: Vec::new(),
        };
        for event in playback.events.iter() {
            match event.kind {
                EventKind::Equip { weapon: Some(weapon) } => stage.register(weapon.looks().view_model),
                EventKind::Shot { weapon, .. } => {
                    weapon.looks().projectile.iter().for_each(|it| stage.register(it.model))
                }
                _ => {}
            }
        }
        for prop in scenery.props.iter().take(MAX_PROPS) {
            stage.register(&prop.model);
            let render = if prop.translucent { TRANSLUCENT } else { 0 };
            let (model, origin, angles) = (stage.model(&prop.model), prop.origin, prop.angles);
            stage.props.push(State { model, skin: prop.skin, effects: 0, render, origin, angles });
        }
        stage
    }

    pub fn configstrings(&self) -> impl Iterator<Item = (u16, Vec<u8>)> {
        let fixed = [(cs::NAME, self.playback.header.run.map.as_str()), (cs::SKY, self.sky), (cs::MAX_CLIENTS, "1")];
        let models = (cs::MODELS + 1..).zip(self.models.iter().map(String::as_str));
        fixed.into_iter().chain(models).map(|(index, text)| (index, text.into()))
    }

    pub fn baselines(&self) -> impl Iterator<Item = Writer> {
        (FIRST_PROP..).zip(&self.props).map(|(number, &state)| {
            let mut message = Writer::default();
            Entity { number, state: Some(state) }.write(message.u8(svc::BASELINE));
            message
        })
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

    /// The entities of one frame, in order of number.
    pub fn entities(&self, ms: f64) -> Vec<Entity> {
        let pose = self.playback.pose_at(ms);
        let here = Vec3::from(pose.origin);
        // The player has no model, but muzzle flashes need an entity to come from.
        let player = State { origin: here, angles: Vec3::new(0.0, pose.view[1], 0.0), ..State::default() };
        let mut entities = vec![Entity { number: PLAYER, state: Some(player) }];

        entities.extend(self.playback.projectiles_at(ms).filter_map(|projectile| {
            let looks = projectile.weapon.looks().projectile?;
            let (origin, angles) = (projectile.origin.into(), projectile.angles().into());
            let state = State {
                model: self.model(looks.model),
                effects: looks.effects as u8,
                origin,
                angles,
                ..State::default()
            };
            Some(Entity { number: FIRST_PROJECTILE + projectile.shot % MAX_PROJECTILES, state: Some(state) })
        }));

        // The origin of one of the map's own models says nothing of where it is, so those go first.
        let distance = |prop: &State| if prop.origin == Vec3::ZERO { 0 } else { prop.origin.distance(here) as u32 };
        let mut props: Vec<_> = (FIRST_PROP..).zip(&self.props).collect();
        props.sort_by_key(|(_, prop)| distance(prop));
        entities.extend(props.into_iter().take(PROPS_PER_FRAME).map(|(number, _)| Entity { number, state: None }));

        entities.sort_by_key(|entity| entity.number);
        entities.dedup_by_key(|entity| entity.number);
        entities
    }

    /// Writes the flashes and explosions between two moments.
    pub fn write_effects(&self, out: &mut Writer, after_ms: f64, until_ms: f64) {
        let effects = self.playback.events_between(after_ms, until_ms).filter_map(|event| effect(event.kind));
        for effect in effects.take(EFFECTS_PER_FRAME) {
            out.bytes(&effect.0);
        }
    }

    fn register(&mut self, model: &str) {
        if self.model(model) == 0 && self.models.len() < MAX_MODELS {
            self.models.push(model.to_owned());
        }
    }

    fn model(&self, name: &str) -> u8 {
        self.models.iter().position(|model| model == name).map_or(0, |index| index as u8 + 1)
    }
}

fn effect(event: EventKind) -> Option<Writer> {
    let mut out = Writer::default();
    match event {
        EventKind::Shot { weapon, .. } => write_flash(&mut out, weapon),
        EventKind::Hitscan { weapon, origin, end } => {
            write_flash(&mut out, weapon);
            let (origin, end) = (from_eighths(origin), from_eighths(end));
            match weapon {
                Weapon::Railgun => out.u8(svc::TEMP_ENTITY).u8(Beam::Rail as u8).position(origin).position(end),
                _ => out.u8(svc::TEMP_ENTITY).u8(Impact::Gunshot as u8).position(end).direction(origin - end),
            };
        }
        EventKind::Explosion { weapon, origin, .. } => {
            let origin = from_eighths(origin);
            out.u8(svc::TEMP_ENTITY);
            match weapon {
                Weapon::RocketLauncher => out.u8(Burst::Rocket as u8).position(origin),
                Weapon::GrenadeLauncher | Weapon::HandGrenade => out.u8(Burst::Grenade as u8).position(origin),
                Weapon::Bfg => out.u8(Burst::BigBfg as u8).position(origin),
                _ => out.u8(Impact::Blaster as u8).position(origin).direction(Vec3::Z),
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

fn from_eighths(eighths: [i16; 3]) -> Vec3 {
    Vec3::from(eighths.map(f32::from)) / 8.0
}
