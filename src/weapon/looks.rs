//! How weapons and their shots look and sound. Nothing here moves anyone.

use glam::Vec3;
use jump_ffi::{
    Audience, Channel, Effects, EntityId, ImageIndex, Message, ModelIndex, RenderFlags, Slot, Sound, SoundIndex,
    TempEntity,
};
use jump_hud::{BarFull, Topic, X, Y};
use jump_runs::replay::Weapon;

use super::catalog::spec;
use super::projectile::Projectile;
use super::{Aim, Arsenal, arsenal, fire, is_armed};
use crate::display::{Bar, Modes, Text, View, Widget};
use crate::game::Game;
use crate::world::World;

pub const EMPTY_SOUND: &str = "weapons/noammo.wav";
pub const THROW_SOUND: &str = "weapons/hgrent1a.wav";
pub const BOUNCE_SOUND: &str = "weapons/grenlb1b.wav";
pub const LINE_SHOT_SOUND: &str = "flyer/flyatck3.wav";
pub const LINE_HIT_SOUND: &str = "flyer/flyatck2.wav";
pub const JETPACK_SWITCH_SOUND: &str = "items/protect.wav";
const JETPACK_HUM: &str = "hover/hovidle1.wav";
const JETPACK_TINT: [f32; 4] = [0.0, 0.0, 1.0, 0.08];

/// Only so many of a player's newest projectiles are drawn, so that they cannot use up the engine's entities.
const MOST_DRAWN: usize = 16;

pub const WIDGET: Widget =
    Widget { name: "weapon", help: "The weapon in hand, and its ammunition", modes: Modes::PLAYING, draw: icon };

/// The weapons that the map offers or that somebody has held, in the order of their held models. Each has its picture
/// and its model in the first person.
#[derive(Default)]
pub(super) struct InPlay(Vec<(Weapon, ImageIndex, ModelIndex)>);

/// The entities that draw a player's shots.
#[derive(Default)]
pub(super) struct Props {
    projectiles: Vec<(u16, EntityId)>,
    grapple: Line,
    /// As in `Think_Weapon`, the dead lose their gun at the start of the next frame.
    pub is_gun_put_away: bool,
}

/// The entity that draws a tether.
#[derive(Clone, Copy, Default)]
pub struct Line(Option<EntityId>);

/// How a tether looks.
#[derive(Clone, Copy)]
pub struct LineStyle {
    /// How far toward the weapon hand it starts.
    pub aside: f32,
    /// Palette indices, among which it flickers.
    pub colours: [u8; 4],
}

impl Line {
    /// Draws it from a player's hand to `tip`, or removes it.
    #[must_use]
    pub fn drawn(self, game: &mut Game, slot: Slot, tip: Option<Vec3>, style: LineStyle) -> Self {
        let Some(tip) = tip else {
            self.0.into_iter().for_each(|id| game.engine.free(id));
            return Self(None);
        };
        let Some(id) = self.0.or_else(|| game.engine.spawn()) else { return Self(None) };
        let hand = Aim::of(game, slot).muzzle(8.0, style.aside, -8.0);
        if let Some(mut state) = game.engine.state_mut(id) {
            // A beam needs some model, and takes its width from the frame.
            (state.model, state.render) = (ModelIndex::from(1), RenderFlags::BEAM | RenderFlags::TRANSLUCENT);
            (state.frame, state.skin, state.old_origin) = (2, i32::from_le_bytes(style.colours), tip);
        }
        game.engine.place(id, hand);
        Self(Some(id))
    }
}

/// Registers what the map's weapons need, so that clients load it with the map.
pub fn precache(game: &mut Game) {
    let is_obtainable = |&weapon: &Weapon| match weapon {
        Weapon::Blaster => true,
        Weapon::Grapple => game.states.get::<World>().is_flag_map(),
        _ => game.states.get::<World>().offers(weapon),
    };
    for weapon in Weapon::ALL.into_iter().filter(is_obtainable).collect::<Vec<_>>() {
        bring_into_play(game, weapon);
    }
    for sound in [LINE_SHOT_SOUND, LINE_HIT_SOUND, JETPACK_SWITCH_SOUND, JETPACK_HUM] {
        game.engine.sound(sound);
    }
}

/// Returns its place.
fn bring_into_play(game: &mut Game, weapon: Weapon) -> usize {
    let (looks, icon) = (weapon.looks(), spec(weapon).icon);
    game.engine.model(format!("#{icon}.md2"));
    let in_hand = game.engine.model(looks.view_model);
    if let Some(projectile) = looks.projectile.filter(|_| fire::works(weapon, game.level.msets())) {
        game.engine.model(projectile.model);
        flight_sound(game, weapon);
    }
    let picture = game.engine.image(icon);
    let InPlay(weapons) = game.states.get_mut();
    weapons.push((weapon, picture, in_hand));
    weapons.len() - 1
}

fn place_in_play(game: &Game, weapon: Weapon) -> Option<usize> {
    game.states.get::<InPlay>().0.iter().position(|&(known, ..)| known == weapon)
}

fn icon(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.weapon(|game, view| {
        let weapon = game.players[view.subject].states.get::<Arsenal>().gun.weapon();
        let place = place_in_play(game, weapon).filter(|_| fire::works(weapon, game.level.msets()));
        place.map_or(0, |place| game.states.get::<InPlay>().0[place].1.get().into())
    });
    if bar.is_classic() {
        bar.say(Topic::Ammo, Text::Of(ammo, |count, line| line.labelled("Ammo", count)));
    }
    let count = bar.number(|game, view| ammo(game, view).unwrap_or(0) as i32)?;
    bar.when(count, |block| {
        block.digits(X::Middle(254), Y::Bottom(58), 3, count);
        block.label(X::Middle(272), Y::Bottom(68), "Ammo");
    });
    Ok(())
}

/// What the weapon in hand has left, if it works and can run out.
fn ammo(game: &Game, view: &View) -> Option<i64> {
    let (Arsenal { gun, inventory, .. }, msets) = (game.players[view.subject].states.get(), game.level.msets());
    let (kind, _) = spec(gun.weapon()).ammo?;
    let counts = fire::works(gun.weapon(), msets) && !fire::has_endless_ammo(gun.weapon(), msets);
    counts.then(|| inventory.count(kind).into())
}

/// Shows a player's weapon and shots as they are in this frame.
pub fn show(game: &mut Game, slot: Slot) {
    if game.players[slot].team.is_some() {
        show_gear(game, slot);
    }
    let (props, arsenal) = (game.players[slot].states.get::<Props>(), game.players[slot].states.get::<Arsenal>());
    let is_drawn = !props.projectiles.is_empty() || props.grapple.0.is_some();
    if is_drawn || !arsenal.projectiles.is_empty() || arsenal.grapple.is_some() {
        show_shots(game, slot);
    }
}

fn show_shots(game: &mut Game, slot: Slot) {
    let mut props = std::mem::take(game.players[slot].states.get_mut::<Props>());
    let projectiles = std::mem::take(&mut arsenal(game, slot).projectiles);
    props.follow(game, &projectiles[projectiles.len().saturating_sub(MOST_DRAWN)..]);
    arsenal(game, slot).projectiles = projectiles;
    let tip = arsenal(game, slot).grapple.map(|line| line.tip);
    props.grapple = props.grapple.drawn(game, slot, tip, LineStyle { aside: 8.0, colours: [8, 9, 10, 11] });
    *game.players[slot].states.get_mut() = props;
}

/// Removes all that draws a player's shots.
pub fn clear(game: &mut Game, slot: Slot) {
    *arsenal(game, slot) = Arsenal::default();
    show(game, slot);
}

fn show_gear(game: &mut Game, slot: Slot) {
    let &mut Arsenal { gun, jetpack, .. } = arsenal(game, slot);
    let is_armed = is_armed(game, slot) || !game.players[slot].states.get::<Props>().is_gun_put_away;
    let hum = gun.hum().or(jetpack.is_on().then_some(JETPACK_HUM)).filter(|_| is_armed);
    let hum = hum.map_or(SoundIndex::NONE, |name| game.engine.sound(name));
    let place = place_in_play(game, gun.weapon()).unwrap_or_else(|| bring_into_play(game, gun.weapon()));
    let mut body = game.engine.body_mut(slot);
    (body.model2, body.sound) = (if is_armed { ModelIndex::PLAYER } else { ModelIndex::NONE }, hum);
    body.skin = (body.skin & 0xff) | ((place as i32 + 1) << 8);
    drop(body);
    if is_armed {
        let model = game.states.get::<InPlay>().0[place].2;
        let view = game.engine.player_state_mut(slot);
        (view.gun, view.gun_frame) = (model, gun.frame().into());
        if jetpack.is_on() {
            view.blend = JETPACK_TINT;
        }
    }
}

impl Props {
    fn follow(&mut self, game: &mut Game, projectiles: &[Projectile]) {
        self.projectiles.retain(|&(shot, id)| {
            let is_flying = projectiles.iter().any(|projectile| projectile.shot == shot);
            if !is_flying {
                game.engine.free(id);
            }
            is_flying
        });
        for projectile in projectiles {
            let known = self.projectiles.iter().find(|(shot, _)| *shot == projectile.shot).map(|&(_, id)| id);
            let Some(id) = known.or_else(|| game.engine.spawn()) else { continue };
            if known.is_none() {
                self.projectiles.push((projectile.shot, id));
            }
            draw(game, id, projectile, known.is_none());
        }
    }
}

fn draw(game: &mut Game, id: EntityId, projectile: &Projectile, is_new: bool) {
    let Some(looks) = projectile.weapon.looks().projectile else { return };
    let (model, sound) = (game.engine.model(looks.model), flight_sound(game, projectile.weapon));
    let Some(mut state) = game.engine.state_mut(id) else { return };
    (state.model, state.sound, state.effects) = (model, sound, Effects::from_bits_retain(looks.effects));
    let Vec3 { x, y, z } = projectile.velocity;
    state.old_origin = if is_new { projectile.origin - projectile.velocity * 0.1 } else { state.origin };
    match projectile.weapon {
        Weapon::Bfg => state.effects |= Effects::ANIM_ALL_FAST,
        _ if projectile.velocity == Vec3::ZERO => {}
        Weapon::GrenadeLauncher | Weapon::HandGrenade => state.angles = (state.angles + 30.0) % 360.0,
        _ => state.angles = Vec3::new(-z.atan2(x.hypot(y)).to_degrees(), y.atan2(x).to_degrees(), 0.0),
    }
    drop(state);
    game.engine.place(id, projectile.origin);
}

fn flight_sound(game: &mut Game, weapon: Weapon) -> SoundIndex {
    game.engine.sound(match weapon {
        Weapon::RocketLauncher => "weapons/rockfly.wav",
        Weapon::HandGrenade => "weapons/hgrenc1b.wav",
        Weapon::Bfg => "weapons/bfg__l1a.wav",
        Weapon::Blaster | Weapon::Hyperblaster => "misc/lasfly.wav",
        _ => return SoundIndex::NONE,
    })
}

/// Plays a sound from a player.
pub fn play(game: &mut Game, slot: Slot, channel: Channel, name: &str) {
    let sound = Sound::new(game.engine.sound(name), channel);
    crate::player::play_from_player(game, slot, sound);
}

pub fn play_at(game: &mut Game, place: Vec3, name: &str) {
    let sound = Sound::new(game.engine.sound(name), Channel::Auto);
    game.engine.play(sound, EntityId::WORLD, Some(place));
}

pub fn effect(game: &mut Game, place: Vec3, effect: TempEntity) {
    game.engine.multicast(place, Audience::InEarshot, Message::Effect(effect));
}
