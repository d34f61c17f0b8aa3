//! Hashes what decides a time, and nothing that is only seen or heard.
//!
//! Stored runs depend on every byte that is hashed here. Values at their default are left out, so a new key or
//! setting changes no old map's hash. Any other change needs a new [`VERSION`].

use std::collections::HashSet;
use std::fmt::Write;

use glam::Vec3;
use jump_runs::{Digest, Fingerprint};

use crate::bsp::{Bsp, BspError};
use crate::entity::keys::{Hashed, KEYS};
use crate::{Class, Entity, Msets, Role};

const VERSION: u16 = 1;

/// The cvars that change how things move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physics {
    /// `sv_airaccelerate`.
    pub air_accelerate: f32,
    /// `sv_maxvelocity`, which caps projectiles and falling objects.
    pub max_velocity: f32,
    /// Q2PRO's `sv_qwmod`; 0 on other engines.
    pub qw_mod: i32,
}

impl Default for Physics {
    fn default() -> Self {
        Self { air_accelerate: 0.0, max_velocity: 2000.0, qw_mod: 0 }
    }
}

pub(crate) fn of_bsp(bsp: &mut Bsp) -> Result<Digest, BspError> {
    let mut hasher = blake3::Hasher::new();
    bsp.hash_collision(&mut hasher)?;
    Ok(hasher.finalize().into())
}

pub(crate) fn assemble(bsp: Option<Digest>, entities: &[Entity], msets: &Msets, physics: &Physics) -> Fingerprint {
    Fingerprint {
        version: VERSION,
        bsp,
        entities: of_entities(entities),
        msets: of_msets(msets),
        physics: of_physics(physics),
    }
}

/// For each entity, whether it bears on play. Maps with one fingerprint have the same such entities in the same order.
pub fn bearing_on_play(entities: &[Entity]) -> Vec<bool> {
    let goes_somewhere = |entity: &&Entity| entity.class().is_some_and(Class::targets_a_place);
    let lower = |entity: &Entity, key| entity.get(key).map(str::to_ascii_lowercase);
    let places: HashSet<_> =
        entities.iter().filter(goes_somewhere).filter_map(|entity| lower(entity, "target")).collect();
    let bears = |entity: &Entity| match entity.class().map(Class::role) {
        Some(Role::Point | Role::Brush | Role::Item) => true,
        Some(Role::Ignored) => false,
        // Anything with a name can be a teleporter's destination, even an unknown class.
        Some(Role::Cosmetic) | None => lower(entity, "targetname").is_some_and(|name| places.contains(&name)),
    };
    entities.iter().map(bears).collect()
}

fn of_entities(entities: &[Entity]) -> Digest {
    let mut text = Canonical::default();
    for (entity, _) in entities.iter().zip(bearing_on_play(entities)).filter(|&(_, bears)| bears) {
        match entity.class() {
            Some(Class::Worldspawn) => {}
            Some(class) if class.role() != Role::Cosmetic => text.entity(class, entity),
            _ => text.place(entity),
        }
    }
    text.digest()
}

fn of_msets(msets: &Msets) -> Digest {
    let defaults = Msets::default();
    let mut text = Canonical::default();
    for mset in msets.differences(&defaults).filter(|mset| mset.affects_play) {
        text.word(mset.name, Some(&mset.value(msets)));
    }
    text.digest()
}

fn of_physics(physics: &Physics) -> Digest {
    let defaults = Physics::default();
    let mut text = Canonical::default();
    text.float("sv_airaccelerate", physics.air_accelerate - defaults.air_accelerate);
    text.float("sv_maxvelocity", physics.max_velocity - defaults.max_velocity);
    text.int("sv_qwmod", physics.qw_mod.into());
    text.digest()
}

/// Values as the game reads them, so that `1.0` and `1`, or `angle` and `angles`, hash alike.
#[derive(Default)]
struct Canonical(String);

impl Canonical {
    fn entity(&mut self, class: Class, entity: &Entity) {
        for &(key, _, hashed) in KEYS {
            match hashed {
                Hashed::AsWritten => self.word(key, entity.get(key)),
                Hashed::Name => self.name(key, entity),
                Hashed::Int => self.int(key, entity.int(key).into()),
                Hashed::Float => self.float(key, entity.float(key)),
                Hashed::Vector => self.vector(key, entity.vector(key)),
                Hashed::Flags => self.int(key, entity.flags().into()),
                Hashed::InlineModel => self.int(key, entity.inline_model().unwrap_or(0).into()),
                Hashed::Angles => self.vector(key, entity.angles()),
                Hashed::Gravity if class == Class::Gravity => self.float(key, entity.float(key)),
                Hashed::Message => self.message(class, entity),
                Hashed::Gravity | Hashed::Elsewhere | Hashed::Never => {}
            }
        }
    }

    fn message(&mut self, class: Class, entity: &Entity) {
        match class {
            Class::TriggerFinish => self.name("message", entity),
            Class::JumpClip => self.int("checkpoint", entity.is("message", "checkpoint").into()),
            Class::TriggerTeleport => self.int("telehack", entity.is("message", "telehack").into()),
            _ => {}
        }
    }

    fn place(&mut self, entity: &Entity) {
        self.word("classname", Some("place"));
        self.name("targetname", entity);
        self.vector("origin", entity.origin());
        self.vector("angles", entity.angles());
    }

    fn name(&mut self, key: &str, entity: &Entity) {
        self.word(key, entity.get(key).map(str::to_ascii_lowercase).as_deref());
    }

    fn vector(&mut self, key: &str, vector: Vec3) {
        for (axis, value) in vector.to_array().into_iter().enumerate() {
            self.float(&format!("{key}{axis}"), value);
        }
    }

    fn float(&mut self, key: &str, value: f32) {
        if value != 0.0 {
            self.int(key, value.to_bits().into());
        }
    }

    fn int(&mut self, key: &str, value: i64) {
        if value != 0 {
            self.word(key, Some(&value.to_string()));
        }
    }

    fn word(&mut self, key: &str, value: Option<&str>) {
        if let Some(value) = value {
            writeln!(self.0, "{key} {} {value}", value.len()).expect("a string takes any text");
        }
    }

    fn digest(self) -> Digest {
        Digest::of(self.0.as_bytes())
    }
}
