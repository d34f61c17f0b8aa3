//! When the weapon in hand fires. It takes one step per tick, and its model's frame is its clock.

use jump_runs::Rules;
use jump_runs::replay::Weapon;

use super::catalog::spec;
use super::inventory::Inventory;

/// Ticks from pulling a grenade's pin to its explosion.
pub const FUSE_FRAMES: u8 = 32;
/// Ticks from a throw until the next grenade is in hand.
const THROW_RECOVERY_FRAMES: u8 = 10;

/// The weapon in hand and its trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gun {
    pub weapon: Weapon,
    pub previous: Weapon,
    /// Taken up as soon as no attack is under way.
    pub wanted: Option<Weapon>,
    pub phase: Phase,
    pub frame: u8,
    pub is_trigger_down: bool,
    /// A press counts for the next step even if it is over by then.
    pub was_pressed: bool,
    /// A press takes the coming frame's step at once.
    pub has_stepped_early: bool,
    /// The sum of command time since a launcher fired.
    pub launcher_rest_ms: u16,
    /// Ticks until the grenade in hand explodes or, after that, until the hand has recovered.
    pub countdown: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Raising,
    Ready,
    Attacking,
    /// The pin is out.
    Cooking,
    /// The grenade went off in the hand.
    Stunned,
}

/// The map's and the server's say in the rate of fire.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The command time that the launchers need between shots.
    pub launcher_delay_ms: u16,
    /// The rocket launcher does not reload.
    pub has_fast_rockets: bool,
    pub rules: Rules,
}

/// What a step asks of the rest of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Fire this many rounds, from the given frame of the weapon's model.
    Fire { rounds: u16, frame: u8 },
    /// Let go of a grenade that has this many frames to live.
    Throw { fuse: u8 },
    /// The BFG begins to charge.
    Charge,
    /// The trigger clicked on nothing.
    Empty,
}

impl Default for Gun {
    fn default() -> Self {
        Self {
            weapon: Weapon::Blaster,
            previous: Weapon::Blaster,
            wanted: None,
            phase: Phase::Raising,
            frame: 0,
            is_trigger_down: false,
            was_pressed: false,
            has_stepped_early: false,
            launcher_rest_ms: u16::MAX,
            countdown: 0,
        }
    }
}

impl Gun {
    pub fn weapon(&self) -> Weapon {
        self.weapon
    }

    pub fn previous(&self) -> Weapon {
        self.previous
    }

    /// The weapon that will be in hand once any switch is over.
    pub fn chosen(&self) -> Weapon {
        self.wanted.unwrap_or(self.weapon)
    }

    /// The frame of the first-person model.
    pub fn frame(&self) -> u8 {
        self.frame
    }

    pub fn is_trigger_down(&self) -> bool {
        self.is_trigger_down
    }

    /// The sound that the weapon keeps making.
    pub fn hum(&self) -> Option<&'static str> {
        match (self.weapon, self.phase, self.frame) {
            (Weapon::Hyperblaster, Phase::Attacking, 6..=11) => Some("weapons/hyprbl1a.wav"),
            (Weapon::Chaingun, Phase::Attacking, 5..=21) => Some("weapons/chngnl1a.wav"),
            (_, Phase::Cooking, _) => Some("weapons/hgrenc1b.wav"),
            _ => None,
        }
    }

    /// Asks for a switch.
    pub fn choose(&mut self, weapon: Weapon) {
        self.wanted = (weapon != self.weapon).then_some(weapon);
    }

    /// Asks for a switch as a pickup or the mouse wheel does, which some weapons ignore.
    pub fn offer(&mut self, weapon: Weapon, pace: Pace) {
        if pace.rules < Rules::V2 || self.gives_way_to(weapon, pace) {
            self.choose(weapon);
        }
    }

    /// Classic's `Weapon_Grenade` never switches, and a launcher that does not reload never ends its attack.
    pub fn gives_way_to(&self, weapon: Weapon, pace: Pace) -> bool {
        let is_firing_for_good = self.skips_reload(pace) && self.phase == Phase::Attacking;
        weapon != self.weapon && self.weapon != Weapon::HandGrenade && !is_firing_for_good
    }

    /// From pulling the pin until the next grenade is in hand.
    pub fn has_live_grenade(&self) -> bool {
        let has_thrown = self.weapon == Weapon::HandGrenade && self.phase == Phase::Attacking && self.frame > 12;
        has_thrown || matches!(self.phase, Phase::Cooking | Phase::Stunned)
    }

    /// Switches at once, whatever is under way.
    pub fn take_up(&mut self, weapon: Weapon) {
        self.previous = std::mem::replace(&mut self.weapon, weapon);
        (self.wanted, self.phase, self.frame) = (None, Phase::Raising, 0);
    }

    /// Notes one command. True if its press calls for a [`Self::step`] now.
    pub fn command(&mut self, msec: u8, is_trigger_down: bool) -> bool {
        self.launcher_rest_ms = self.launcher_rest_ms.saturating_add(msec.into());
        self.was_pressed |= is_trigger_down && !self.is_trigger_down;
        self.is_trigger_down = is_trigger_down;
        let is_due = self.was_pressed && !self.has_stepped_early;
        self.has_stepped_early |= is_due;
        is_due
    }

    /// Passes one tick, and takes its step unless a press took it already.
    pub fn server_frame(&mut self, inventory: &Inventory, pace: Pace) -> Option<Action> {
        self.countdown = self.countdown.saturating_sub(1);
        let action = if std::mem::take(&mut self.has_stepped_early) { None } else { self.step(inventory, pace) };
        self.was_pressed = false;
        action
    }

    /// Takes one step. As `Weapon_Generic`.
    pub fn step(&mut self, inventory: &Inventory, pace: Pace) -> Option<Action> {
        let skips_reload = self.skips_reload(pace);
        match (self.phase, self.wanted) {
            (Phase::Raising, _) => (self.phase, self.frame) = (Phase::Ready, self.idle_frame()),
            (Phase::Ready, Some(weapon)) => self.take_up(weapon),
            (Phase::Ready, None) => return self.pull_trigger(inventory, pace),
            _ if skips_reload && (self.was_pressed || self.is_trigger_down) => {
                return self.pull_trigger(inventory, pace);
            }
            (_, None) if skips_reload && pace.rules >= Rules::V2 => self.frame = self.idle_frame().min(self.frame + 1),
            _ if skips_reload => self.advance_to(self.frame + 1),
            _ if self.weapon == Weapon::HandGrenade => return self.handle_grenade(),
            _ => return self.attack(inventory, pace),
        }
        None
    }

    /// Keeps the grapple's attack going while its hook is out, and ends it on release.
    pub fn follow_grapple(&mut self) {
        match (self.phase, self.is_trigger_down) {
            (Phase::Attacking, true) => self.frame = self.idle_frame() - 1,
            (Phase::Attacking, false) => self.phase = Phase::Ready,
            _ => {}
        }
    }

    fn pull_trigger(&mut self, inventory: &Inventory, pace: Pace) -> Option<Action> {
        if !std::mem::take(&mut self.was_pressed) && !self.is_trigger_down {
            return None;
        }
        if inventory.shots(self.weapon) == 0 {
            self.phase = Phase::Ready;
            return self.run_dry(inventory, pace);
        }
        (self.phase, self.frame) = (Phase::Attacking, spec(self.weapon).attack_frame);
        if self.weapon == Weapon::HandGrenade { None } else { self.attack(inventory, pace) }
    }

    fn attack(&mut self, inventory: &Inventory, pace: Pace) -> Option<Action> {
        use Weapon::*;
        let (frame, is_down, shots) = (self.frame, self.is_trigger_down, inventory.shots(self.weapon));
        let goes_on = is_down && shots > 0;
        let (next, rounds) = match (self.weapon, frame) {
            (Machinegun, 4 | 5) if is_down => (if goes_on { 9 - frame } else { 6 }, 1),
            (Hyperblaster, 6..=11) if is_down => (if frame == 11 && shots > 1 { 6 } else { frame + 1 }, 1),
            (Machinegun | Hyperblaster, _) => (frame + 1, 0),
            (Chaingun, 14) if !is_down => (32, 0),
            (Chaingun, 21) if goes_on => (15, 3),
            (Chaingun, 14..=21) => (frame + 1, 3),
            (Chaingun, 5..=13) => (frame + 1, if frame >= 9 && is_down { 2 } else { 1 }),
            (Bfg, 9) => {
                self.advance_to(frame + 1);
                return Some(Action::Charge);
            }
            (Bfg, _) => (frame + 1, u16::from(frame == 17)),
            (weapon, _) if frame != spec(weapon).attack_frame => (frame + 1, 0),
            (GrenadeLauncher | RocketLauncher, _) if self.launcher_rest_ms < pace.launcher_delay_ms => (frame, 0),
            (GrenadeLauncher | RocketLauncher, _) => {
                self.launcher_rest_ms = 0;
                (frame + 1, 1)
            }
            _ => (frame + 1, 1),
        };
        self.advance_to(next);
        match (rounds, shots) {
            (0, _) => None,
            (_, 0) => self.run_dry(inventory, pace),
            _ => Some(Action::Fire { rounds: rounds.min(shots), frame }),
        }
    }

    /// As `Weapon_Grenade`.
    fn handle_grenade(&mut self) -> Option<Action> {
        if (self.phase, self.frame) == (Phase::Attacking, 11) {
            (self.phase, self.countdown) = (Phase::Cooking, FUSE_FRAMES);
        }
        match (self.phase, self.frame) {
            (Phase::Cooking, 11) if self.countdown == 0 => return self.let_go(Phase::Stunned, 11),
            (Phase::Cooking, 12) => return self.let_go(Phase::Attacking, 13),
            (_, 11) if self.is_trigger_down => {}
            (Phase::Stunned, _) | (_, 15) => {
                if self.countdown == 0 {
                    (self.phase, self.frame) = (Phase::Ready, self.idle_frame());
                }
            }
            _ => self.frame += 1,
        }
        None
    }

    fn let_go(&mut self, phase: Phase, frame: u8) -> Option<Action> {
        (self.phase, self.frame) = (phase, frame);
        Some(Action::Throw { fuse: std::mem::replace(&mut self.countdown, THROW_RECOVERY_FRAMES) })
    }

    fn skips_reload(&self, pace: Pace) -> bool {
        pace.has_fast_rockets && self.weapon == Weapon::RocketLauncher
    }

    fn idle_frame(&self) -> u8 {
        self.weapon.looks().idle_frame
    }

    fn advance_to(&mut self, frame: u8) {
        self.frame = frame;
        if frame > self.idle_frame() {
            self.phase = Phase::Ready;
        }
    }

    fn run_dry(&mut self, inventory: &Inventory, pace: Pace) -> Option<Action> {
        self.offer(inventory.fallback(), pace);
        Some(Action::Empty)
    }
}

#[cfg(test)]
mod tests;
