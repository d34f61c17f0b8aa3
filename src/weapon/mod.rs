//! Weapons and other gear. All that a player carries or has fired is their own [`Arsenal`], and acts on nobody else.

mod catalog;
mod commands;
mod contact;
mod fire;
mod grapple;
mod gun;
mod hitscan;
mod inventory;
mod jetpack;
mod looks;
mod pickup;
mod power_armor;
mod projectile;
mod random;
pub mod stored;
mod tether;

pub use commands::{Order, obey};
pub use contact::strength;
pub use fire::{Aim, Hand};
use jump_ffi::{Buttons, Slot};
use jump_runs::replay::{EventKind, Weapon};
use jump_runs::{PlayerName, Rules};
use jump_sql::finish::Finish;
pub use looks::{Line, LineStyle};
pub use pickup::give;
pub use projectile::{Launch, ROCKET_FRAMES};
pub use tether::Tether;

use self::gun::{Action, Gun, Pace};
use self::inventory::Inventory;
use self::jetpack::Jetpack;
use self::projectile::Projectile;
use self::random::Random;
use crate::command::Command;
use crate::display::Widget;
use crate::game::{Feature, Game};
use crate::player::{Mode, Moved, Step, Tick};
use crate::world::stored::Frozen;
use crate::world::{self, Notice, World};

crate::game::states! {
    OnGame is GameStates.weapon {
        in_play: looks::InPlay => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.weapon {
        props: looks::Props => Map,
        arsenal: Arsenal => Attempt,
    }
}

/// The command time that the launchers need between shots, unless a map allows quicker ones.
const LAUNCHER_DELAY_MS: u16 = 500;

/// A player's gear and their shots in flight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arsenal {
    inventory: Inventory,
    gun: Gun,
    hand: Hand,
    jetpack: Jetpack,
    grapple: Option<Tether>,
    projectiles: Vec<Projectile>,
    /// The centre and the damage of each BFG shot that has burst in this tick.
    afterglows: Vec<(glam::Vec3, f32)>,
    /// Ticks since the attempt began.
    clock: u32,
    shots_fired: u16,
    random: Random,
}

impl Arsenal {
    /// The same gear at rest, with nothing in flight.
    pub fn at_rest(&self) -> Self {
        let mut gun = Gun::default();
        gun.take_up(self.gun.chosen());
        Self { gun, grapple: None, projectiles: Vec::new(), afterglows: Vec::new(), ..*self }
    }

    /// Goes on with the gun of `present`, so that going back to this gear skips no reload and no launcher's delay.
    pub fn keep_pace_of(&mut self, present: &Self) {
        let weapon = self.gun.chosen();
        self.gun = present.gun;
        if self.gun.chosen() != weapon || !self.inventory.holds(self.gun.weapon()) {
            self.gun.take_up(weapon);
        }
    }

    /// Puts a weapon in hand, with all the ammunition that fits.
    pub fn issue(&mut self, weapon: Weapon) {
        self.inventory.set_held(weapon, true);
        if let Some((ammo, _)) = catalog::spec(weapon).ammo {
            self.inventory.add(ammo, u16::MAX);
        }
        self.gun.take_up(weapon);
    }

    /// Leaves only the blaster. A jetpack that is in use goes on.
    pub fn lose_all(&mut self) {
        self.inventory = Inventory::default();
        self.jetpack.lose_if_stowed();
    }

    /// The jetpack, which may be empty.
    pub fn jetpack(&mut self) -> &mut Jetpack {
        &mut self.jetpack
    }

    /// Whether nothing is in flight or in use, and a player can come by all of it on this map.
    pub fn is_idle_on(&self, world: &World) -> bool {
        let is_obtainable = |weapon| weapon == Weapon::Blaster || world.offers(weapon);
        let mut held = Weapon::ALL.into_iter().filter(|&weapon| self.inventory.holds(weapon));
        held.all(is_obtainable)
            && is_obtainable(self.gun.weapon())
            && self.gun.chosen() == self.gun.weapon()
            && !self.gun.has_live_grenade()
            && self.projectiles.is_empty()
            && self.grapple.is_none()
            && self.jetpack == Jetpack::default()
    }

    /// The hand that holds the weapon.
    pub fn hand(&self) -> Hand {
        self.hand
    }

    /// What is carried, and which of it is chosen.
    pub fn gear(&self) -> stored::Gear {
        Frozen::freeze(&(self.inventory, (self.gun.chosen(), self.jetpack)))
    }
}

/// Gives a player an arsenal from another time. Their hand stays the one that they use now.
pub fn restore(game: &mut Game, slot: Slot, saved: &Arsenal) {
    let present = arsenal(game, slot);
    let gone: Vec<u16> = present.projectiles.iter().map(|projectile| projectile.shot).collect();
    *present = Arsenal { hand: present.hand, ..saved.clone() };
    gone.into_iter().for_each(|shot| game.raise(slot, EventKind::Vanish { shot }));
    power_armor::count_cells(game, slot);
    note_weapon(game, slot);
}

/// What comes before the map's entities, in a tick and in a command: the weapon's step, and gear that moves a player.
pub struct Gear;

impl Feature for Gear {
    fn commands(&self) -> &'static [Command] {
        commands::ALL
    }

    fn userinfo_changed(&self, game: &mut Game, slot: Slot, _: PlayerName) {
        if commands::hand_setting(game, slot) != arsenal(game, slot).hand {
            crate::player::catch_up(game, slot);
        }
        commands::follow_hand_setting(game, slot);
    }

    fn spawned(&self, game: &mut Game, slot: Slot) {
        commands::follow_hand_setting(game, slot);
        grapple::issue(game, slot);
    }

    fn before_move(&self, game: &mut Game, slot: Slot, step: &mut Step) {
        jetpack::before_move(game, slot, step);
    }

    fn after_move(&self, game: &mut Game, slot: Slot, moved: &Moved) {
        jetpack::after_move(game, slot, moved);
        grapple::pull(game, slot);
    }

    fn finishing(&self, game: &mut Game, slot: Slot, _: &mut Finish) {
        jetpack::reward(game, slot);
    }

    fn tick(&self, game: &mut Game, tick: Tick) {
        for &slot in tick.players {
            arsenal(game, slot).clock += 1;
            game.players[slot].states.get_mut::<looks::Props>().is_gun_put_away = !is_armed(game, slot);
            jetpack::burn(game, slot);
            step_gun(game, slot, Gun::server_frame);
        }
        game.states.get_mut::<World>().forget_lent();
        world::among_movers(game, tick).for_each(|slot| projectile::lend_all(game, slot));
    }
}

/// Applies what the world has done to a player's gear.
pub fn follow_notice(game: &mut Game, slot: Slot, notice: Notice) {
    match notice {
        Notice::Pickup(pickup) => give(game, slot, pickup),
        Notice::TookPowerArmor(armor) => power_armor::take(game, slot, armor),
        Notice::SpentCells(count) => power_armor::spend_cells(game, slot, count),
        Notice::Teleported(_) => grapple::release(game, slot),
        _ => {}
    }
}

/// What comes after the map's entities: a fresh press of the trigger, and the flight of projectiles.
pub struct Shots;

impl Feature for Shots {
    fn widgets(&self) -> &'static [Widget] {
        &[looks::WIDGET]
    }

    fn map_loaded(&self, game: &mut Game) {
        looks::precache(game);
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        looks::clear(game, slot);
    }

    fn after_move(&self, game: &mut Game, slot: Slot, moved: &Moved) {
        if arsenal(game, slot).gun.command(moved.command.msec, moved.command.buttons.contains(Buttons::ATTACK)) {
            step_gun(game, slot, Gun::step);
        }
    }

    fn tick(&self, game: &mut Game, tick: Tick) {
        world::among_movers(game, tick).for_each(|slot| projectile::take_all_back(game, slot));
        for &slot in tick.players {
            let Arsenal { projectiles, afterglows, .. } = arsenal(game, slot);
            if !projectiles.is_empty() || !afterglows.is_empty() {
                projectile::run_all(game, slot);
            }
            grapple::fly(game, slot);
        }
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        looks::show(game, slot);
    }
}

fn arsenal(game: &mut Game, slot: Slot) -> &mut Arsenal {
    game.players[slot].states.get_mut()
}

fn is_armed(game: &Game, slot: Slot) -> bool {
    game.players[slot].team.is_some() && game.players[slot].body.mode != Mode::Dead
}

fn pace(game: &Game) -> Pace {
    let msets = game.level.msets();
    let launcher_delay_ms = if msets.allowsrj { 0 } else { LAUNCHER_DELAY_MS };
    Pace { launcher_delay_ms, has_fast_rockets: msets.fast_firing, rules: game.level.rules }
}

fn step_gun(game: &mut Game, slot: Slot, step: fn(&mut Gun, &Inventory, Pace) -> Option<Action>) {
    if !is_armed(game, slot) {
        return;
    }
    let pace = pace(game);
    grapple::follow_trigger(game, slot);
    let Arsenal { gun, inventory, .. } = arsenal(game, slot);
    let weapon = gun.weapon();
    let action = step(gun, inventory, pace);
    if gun.weapon() != weapon {
        note_weapon(game, slot);
    }
    if let Some(action) = action {
        fire::act(game, slot, weapon, action);
    }
}

fn take_up(game: &mut Game, slot: Slot, weapon: Weapon) {
    // As in `ChangeWeapon`, a live grenade goes off in the hand.
    if game.level.rules >= Rules::V2 && arsenal(game, slot).gun.has_live_grenade() {
        fire::act(game, slot, Weapon::HandGrenade, Action::Throw { fuse: 0 });
    }
    let gun = &mut arsenal(game, slot).gun;
    let is_change = gun.weapon() != weapon;
    gun.take_up(weapon);
    if is_change {
        note_weapon(game, slot);
    }
}

fn note_weapon(game: &mut Game, slot: Slot) {
    let weapon = Some(arsenal(game, slot).gun.weapon());
    game.raise(slot, EventKind::Equip { weapon });
}
