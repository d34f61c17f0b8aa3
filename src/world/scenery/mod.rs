//! What is only seen or heard. Nothing here moves a player or fires a target.

mod boards;
mod models;
mod personal;
mod stage;

use std::ops::Range;

use glam::Vec3;
use jump_ffi::{Burst, Channel, EntityId, Message, ModelIndex, Sound, SoundIndex, TempEntity};
use jump_mapfile::Class;

pub(super) use boards::Figures;
pub(super) use personal::{EMPTY_MODEL, Personal};
pub(super) use stage::set_stage;

use super::copies::CopyId;
use super::draft::{Built, Draft, Refusal};
use super::kind::{Kind, kind};
use super::thing::Presence;
use super::{Scene, ThingId};

/// What use does to a piece of scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scenery {
    Light {
        style: u8,
    },
    Speaker {
        volume: f32,
        attenuation: f32,
    },
    LoopingSpeaker,
    Portal {
        number: u16,
        is_open: bool,
    },
    Effect {
        number: i32,
    },
    Sign,
    /// One place of a sign, from 0.
    Digit {
        place: u8,
    },
    /// It runs once through this many frames.
    Performs {
        frames: u32,
    },
    Appears,
    Vanishes,
}

/// The presentation's own state.
#[derive(Default)]
pub(super) struct Show {
    pub personal: Vec<(ThingId, Personal)>,
    pub switched: Switched,
    /// The things whose area portals the engine has open.
    open_portals: Vec<u16>,
    boards: Vec<boards::Board>,
    board_pieces: Vec<EntityId>,
    pub needs_figures: bool,
    pub figures: Figures,
    pub area_portals: usize,
    pub bolt_model: ModelIndex,
    /// The bolts' entities, in the order of the bolts.
    pub bolts: Vec<EntityId>,
    announced: Vec<ThingId>,
}

/// The part of it that each copy of the world has for itself.
#[derive(Clone, Default)]
pub(super) struct Switched {
    /// Each switchable light style, and whether it is on.
    lights: Vec<(u8, bool)>,
    animations: Vec<Animation>,
    /// Effects and sounds since the last frame. Too many would crowd that frame out of clients' packets.
    effects_sent: u32,
}

#[derive(Clone)]
struct Animation {
    thing: ThingId,
    frames: Range<u32>,
    /// Server frames for each step.
    period: u32,
    /// The server frame in which it began, if it plays once.
    began: Option<u32>,
}

pub(super) fn build(draft: &mut Draft, class: Class) -> Built {
    let keys = draft.keys;
    let scenery = match class {
        Class::Light => return light(draft),
        Class::Speaker => speaker(draft)?,
        Class::AreaPortal => {
            Scenery::Portal { number: u16::try_from(keys.int("style")).unwrap_or(u16::MAX), is_open: false }
        }
        Class::TempEntity => Scenery::Effect { number: keys.int("style") },
        Class::TargetString => Scenery::Sign,
        Class::Character => {
            draft.solid_brush()?;
            draft.look(|state| state.frame = boards::BLANK)?;
            Scenery::Digit { place: keys.int("count").wrapping_sub(1) as u8 }
        }
        Class::TimeBoard | Class::ScoreBoard => return boards::build(draft),
        Class::CpEffect => return Personal::glow(draft),
        _ => return models::build(draft, class),
    };
    Ok(Kind::Scenery(scenery))
}

fn light(draft: &mut Draft) -> Built {
    match u8::try_from(draft.keys.int("style")) {
        Ok(style @ (100..=163 | 200..)) => draft.show.personal.push((draft.id, Personal::Light { style })),
        // The styles below are shared with every other light in the map.
        Ok(style @ 32..100) => {
            draft.show.switched.lights.retain(|&(other, _)| other != style);
            draft.show.switched.lights.push((style, !draft.flag(1)));
            return Ok(Kind::Scenery(Scenery::Light { style }));
        }
        _ => {}
    }
    Ok(Kind::Inert)
}

fn speaker(draft: &mut Draft) -> Result<Scenery, Refusal> {
    let keys = draft.keys;
    let mut file = keys.bytes("noise").ok_or(Refusal::Keys("it needs a \"noise\""))?;
    if !file.windows(4).any(|part| part == b".wav") {
        file.extend(b".wav");
    }
    let noise = draft.engine.sound(file);
    draft.fixture.sounds.start = noise;
    if draft.flag(1 | 2) {
        let playing = if draft.flag(1) { noise } else { SoundIndex::NONE };
        return draft.look(|state| state.sound = playing).and(Ok(Scenery::LoopingSpeaker));
    }
    Ok(Scenery::Speaker {
        volume: keys.float_or("volume", 1.0),
        attenuation: keys.float_or("attenuation", 1.0).max(0.0),
    })
}

/// The four palette colours of a beam, for flags that count red, green, blue, yellow and orange from bit 0.
pub(super) fn beam_colors(flags: u32) -> Option<u32> {
    [0xf2f2_f0f0, 0xd0d1_d2d3, 0xf3f3_f1f1, 0xdcdd_dedf, 0xe0e1_e2e3].get(flags.trailing_zeros() as usize).copied()
}

impl Scenery {
    pub fn is_later_state_of(self, loaded: Self) -> bool {
        match (self, loaded) {
            (Self::Portal { number, .. }, Self::Portal { number: loaded, .. }) => number == loaded,
            _ => self == loaded,
        }
    }
}

impl Show {
    /// The engine's entities that it has besides the things' own.
    pub fn entities(&self) -> impl Iterator<Item = EntityId> {
        self.board_pieces.iter().chain(&self.bolts).copied()
    }

    pub fn animate(&mut self, thing: ThingId, frames: Range<u32>, period: u32) {
        self.switched.animations.push(Animation { thing, frames, period, began: None });
    }

    /// True the first time that it is asked about a thing.
    pub fn announce_once(&mut self, id: ThingId) -> bool {
        let is_first = !self.announced.contains(&id);
        self.announced.extend(is_first.then_some(id));
        is_first
    }
}

impl Switched {
    pub fn take_after(&mut self, other: &Self) {
        self.lights.clone_from(&other.lights);
        self.animations.clone_from(&other.animations);
    }

    fn has_room_for_effect(&mut self) -> bool {
        const MOST: u32 = 24;
        self.effects_sent = self.effects_sent.saturating_add(1);
        self.effects_sent <= MOST
    }
}

impl Scene<'_> {
    pub(super) fn use_scenery(&mut self, id: ThingId) {
        let (noise, at) = (self.world.fixtures[id.index()].sounds.start, self.world.center(id));
        match *kind!(self, id, Scenery) {
            Scenery::Light { style } => self
                .world
                .show
                .switched
                .lights
                .iter_mut()
                .filter(|light| light.0 == style)
                .for_each(|light| light.1 ^= true),
            Scenery::Speaker { volume, attenuation } => self.play(id, noise, volume, attenuation),
            Scenery::LoopingSpeaker => {
                self.restyle(id, |state| state.sound = if state.sound == noise { SoundIndex::NONE } else { noise })
            }
            Scenery::Portal { is_open, .. } => self.set_portal(id, !is_open),
            Scenery::Effect { number } => {
                use Burst::*;
                let bursts = [
                    Explosion1,
                    Explosion2,
                    Rocket,
                    Grenade,
                    RocketInWater,
                    GrenadeInWater,
                    Bfg,
                    BigBfg,
                    BossTeleport,
                    Teleport,
                ];
                if let Some(burst) = bursts.into_iter().find(|&burst| burst as i32 == number) {
                    self.show_effect(at, TempEntity::Burst(burst, at));
                }
            }
            Scenery::Sign => {
                let text = self.world.fixtures[id.index()].message.clone();
                self.write_on_sign(id, &text.unwrap_or_default());
            }
            Scenery::Digit { .. } => {}
            Scenery::Performs { frames } => {
                let animations = &mut self.world.show.switched.animations;
                animations.retain(|animation| animation.thing != id);
                animations.push(Animation { thing: id, frames: 0..frames, period: 1, began: Some(self.world.frame) });
            }
            Scenery::Appears => self.set_presence(id, Presence::Present),
            Scenery::Vanishes => self.set_presence(id, Presence::Removed),
        }
    }

    /// Opens or shuts the area portals that a door targets.
    pub(super) fn set_portals_of(&mut self, door: ThingId, open: bool) {
        self.for_named(self.world.fixtures[door.index()].target, |scene, id| scene.set_portal(id, open));
    }

    fn set_portal(&mut self, id: ThingId, open: bool) {
        if let Scenery::Portal { is_open, .. } = kind!(self, id, Scenery) {
            *is_open = open;
        }
    }

    /// The engine has one state for each area portal, so one is open while it is open in any of these copies.
    pub(super) fn open_portals(&mut self, copies: impl Iterator<Item = CopyId> + Clone) {
        for index in 0..self.world.index.portals.len() {
            let id = self.world.index.portals[index];
            let Kind::Scenery(Scenery::Portal { number, .. }) = self.world.things[id.index()].kind else { continue };
            let open = Kind::Scenery(Scenery::Portal { number, is_open: true });
            let is_open =
                copies.clone().any(|copy| self.world.thing_in(copy, id).is_some_and(|thing| thing.kind == open));
            let Show { open_portals, area_portals, .. } = &mut self.world.show;
            if is_open != open_portals.contains(&id.0) {
                open_portals.retain(|&other| other != id.0);
                open_portals.extend(is_open.then_some(id.0));
                self.engine.set_area_portal(number.into(), *area_portals, is_open);
            }
        }
    }

    pub(super) fn play(&mut self, id: ThingId, index: SoundIndex, volume: f32, attenuation: f32) {
        if index != SoundIndex::NONE && self.has_audience() {
            let entity = self.world.fixtures[id.index()].entity;
            let channel = if entity.is_some() { Channel::Voice } else { Channel::Auto };
            let sound = Sound { index, channel, volume, attenuation };
            self.engine.play_in_layer(sound, entity.unwrap_or(EntityId::WORLD), self.world.center(id));
        }
    }

    pub(super) fn show_effect(&mut self, at: Vec3, effect: TempEntity) {
        if self.has_audience() {
            self.engine.multicast_in_layer(at, Message::Effect(effect));
        }
    }

    fn has_audience(&mut self) -> bool {
        !self.world.is_deserted && self.world.show.switched.has_room_for_effect()
    }

    /// Brings animations and bolts up to this frame.
    pub(super) fn put_on_show(&mut self) {
        self.world.show.switched.effects_sent = 0;
        for index in 0..self.world.show.switched.animations.len() {
            let Animation { thing, ref frames, period, began } = self.world.show.switched.animations[index];
            let length = frames.len() as u32;
            let step = match began {
                Some(began) => self.world.frame.saturating_sub(began).min(length - 1),
                // Each starts elsewhere, so that a row of torches does not flicker as one.
                None => (self.world.frame / period + u32::from(thing.0) * 7) % length,
            };
            let frame = (frames.start + step).cast_signed();
            self.restyle(thing, |state| state.frame = frame);
        }
        self.place_bolts();
    }
}
