//! Power-ups. Each works from the moment that it is taken, as under the engine's default `dmflags`.

use glam::Vec3;
use jump_ffi::units;

use super::{Blow, Meeting};
use crate::world::item::CHIME;
use crate::world::time::SECOND;
use crate::world::{Cause, Notice, Remark};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PowerUp {
    Invulnerability,
    Breather,
    Suit,
    Silencer,
    Armor(PowerArmor),
}

/// Armour that runs on cells. A player who has both uses the shield.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PowerArmor {
    Screen,
    Shield,
}

/// What a player's power-ups still do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Powers {
    /// Frames left of each.
    pub invulnerability: u32,
    pub breather: u32,
    pub suit: u32,
    pub silenced_shots: u32,
    pub has_screen: bool,
    pub has_shield: bool,
    pub is_armor_on: bool,
    /// A copy of the count in the player's inventory, which the weapons keep current.
    pub cells: i32,
}

impl Powers {
    /// As in `Pickup_PowerArmor`, the first of each kind throws the switch, whichever way.
    pub fn take_armor(&mut self, armor: PowerArmor) {
        let has_it = if armor == PowerArmor::Screen { &mut self.has_screen } else { &mut self.has_shield };
        if !std::mem::replace(has_it, true) {
            self.switch_armor();
        }
    }

    /// Power armour does not come on without cells.
    pub fn switch_armor(&mut self) {
        if self.has_screen || self.has_shield {
            self.is_armor_on = !self.is_armor_on && self.cells > 0;
        }
    }

    /// The switch stays as it was.
    pub fn lose_armor(&mut self) {
        (self.has_screen, self.has_shield) = (false, false);
    }

    /// Whether the player carries this power armour.
    pub fn holds(&self, armor: PowerArmor) -> bool {
        if armor == PowerArmor::Screen { self.has_screen } else { self.has_shield }
    }

    /// The colour over the view, as in `SV_CalcBlend`. It blinks for the last three seconds.
    pub(in crate::world) fn tint(&self) -> Option<[f32; 4]> {
        let timed = [
            (self.invulnerability, [1.0, 1.0, 0.0, 0.08]),
            (self.suit, [0.0, 1.0, 0.0, 0.08]),
            (self.breather, [0.4, 1.0, 0.4, 0.04]),
        ];
        let (frames, colour) = timed.into_iter().find(|&(frames, _)| frames > 0)?;
        (frames > 3 * SECOND || frames & 4 != 0).then_some(colour)
    }

    pub(in crate::world) fn begin_frame(&mut self) {
        for frames in [&mut self.invulnerability, &mut self.breather, &mut self.suit] {
            *frames = frames.saturating_sub(1);
        }
        self.is_armor_on &= self.cells > 0 || !(self.has_screen || self.has_shield);
    }
}

impl Meeting<'_> {
    /// `Pickup_Powerup`: gives the power, and ends the run if the checkpoints are held, however many laps are left.
    /// True if the player now carries it.
    pub fn take_power_up(&mut self, power_up: PowerUp) -> bool {
        const LASTS: u32 = 30 * SECOND;
        const SILENCED_SHOTS: u32 = 30;
        let is_running = !self.visitor.has_finished;
        if !self.rest(if power_up == PowerUp::Invulnerability { 300 * SECOND } else { 60 * SECOND }) {
            if is_running && self.gains().checkpoints() >= self.msets.checkpoint_total {
                self.refuse(Remark::ComesBackIn(self.rest_left().div_ceil(SECOND)));
            }
            return false;
        }
        let powers = &mut self.visitor.condition.powers;
        match power_up {
            PowerUp::Invulnerability => powers.invulnerability += LASTS,
            PowerUp::Breather => powers.breather += LASTS,
            PowerUp::Suit => powers.suit += LASTS,
            PowerUp::Silencer => powers.silenced_shots += SILENCED_SHOTS,
            // Cells from this same move have not reached the inventory yet.
            PowerUp::Armor(armor) => self.notify(Notice::TookPowerArmor(armor)),
        }
        if !is_running || self.gains().checkpoints() < self.msets.checkpoint_total {
            self.notify(Notice::Sound(CHIME));
        }
        if is_running {
            self.finish(false);
        }
        matches!(power_up, PowerUp::Armor(_))
    }

    /// What is left of a blow after power armour, as in `CheckPowerArmor`. Each point absorbed costs a cell.
    pub(super) fn deflect(&mut self, blow: Blow) -> i32 {
        let (powers, body) = (self.visitor.condition.powers, &*self.visitor.body);
        let facing = || units::axes(self.visitor.condition.last_frame.body_angles())[0];
        let is_in_front = |from: Vec3| (from - body.origin).normalize_or_zero().dot(facing()) > 0.3;
        let thirds = match powers {
            _ if !powers.is_armor_on || powers.cells == 0 || blow.cause == Cause::Drowned => 0,
            Powers { has_shield: true, .. } => 2,
            Powers { has_screen: true, .. } if blow.from.is_some_and(is_in_front) => 1,
            _ => 0,
        };
        let absorbed = (blow.damage.saturating_mul(thirds) / 3).min(powers.cells);
        if absorbed != 0 {
            self.visitor.condition.powers.cells = powers.cells.saturating_sub(absorbed);
            self.notify(Notice::SpentCells(absorbed));
        }
        blow.damage - absorbed
    }
}
