//! What a touch does for a player.

use jump_ffi::Engine;
use jump_runs::Team;

use super::course::{CHIME, Checkpoint};
use crate::world::time::SECOND;
use crate::world::visitor::{Armor, Meeting, PowerUp};
use crate::world::{Notice, Pickup, Remark, Side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gift {
    Nothing,
    Finish,
    PowerUp(PowerUp),
    /// A power-up under version 1 of the rules, which only finishes a run.
    HardFinish,
    Checkpoint(Checkpoint),
    StartLine,
    ClearCheckpoints,
    LapCheckpoint(u8),
    /// Counts a lap for a player with this many lap checkpoints.
    Lap(i32),
    Flag(Side),
    Quad {
        gives: bool,
        is_silent: bool,
    },
    Gravity {
        factor: f32,
        lasts: bool,
    },
    /// Something to carry, and the frames until the same player can take it again.
    Gear {
        pickup: Pickup,
        rest: u32,
        hard_only: bool,
    },
    ClearGear,
    /// `exceeds` lets it go above the map's maximum.
    Health {
        amount: i32,
        exceeds: bool,
    },
    Adrenaline,
    Armor(Option<Armor>),
}

impl Gift {
    /// True if the player now carries it.
    pub(super) fn hand_over(self, meeting: &mut Meeting) -> bool {
        let is_running = !meeting.visitor.has_finished;
        match self {
            Self::Finish if is_running => meeting.finish(true),
            Self::HardFinish if is_running && meeting.visitor.team == Team::Hard => meeting.finish(false),
            Self::PowerUp(power_up) if meeting.visitor.team == Team::Hard => return meeting.take_power_up(power_up),
            Self::Checkpoint(checkpoint) if is_running => meeting.reach(checkpoint),
            Self::StartLine if is_running => meeting.cross_start_line(),
            Self::ClearCheckpoints if is_running => meeting.clear_checkpoints(),
            Self::LapCheckpoint(id) if is_running => meeting.reach_lap_checkpoint(id),
            Self::Lap(needed) if is_running => meeting.count_lap(needed),
            Self::Flag(side) if is_running => meeting.touch_flag(side),
            Self::ClearGear if is_running => meeting.clear_gear(),
            Self::Quad { gives, is_silent } => set_quad(meeting, gives, is_silent),
            Self::Gravity { factor, lasts } => {
                let gains = meeting.gains();
                (gains.lasting_gravity, gains.passing_gravity) = (lasts.then_some(factor), (!lasts).then_some(factor));
            }
            Self::Gear { .. } | Self::Health { .. } | Self::Adrenaline | Self::Armor(_) => return self.supply(meeting),
            Self::Nothing | Self::PowerUp(_) | Self::HardFinish | Self::Finish | Self::Checkpoint(_) => {}
            Self::StartLine | Self::ClearCheckpoints | Self::LapCheckpoint(_) | Self::Lap(_) => {}
            Self::Flag(_) | Self::ClearGear => {}
        }
        false
    }

    pub(super) fn load_sounds(self, engine: &mut Engine) {
        if let Some(file) = self.sound() {
            engine.sound(file);
        }
    }

    fn sound(self) -> Option<&'static str> {
        match self {
            Self::Checkpoint(_) | Self::LapCheckpoint(_) | Self::Flag(_) | Self::Adrenaline => Some(CHIME),
            Self::PowerUp(_) => Some(CHIME),
            Self::Gear { pickup: Pickup::Ammo { .. }, .. } => Some("misc/am_pkup.wav"),
            Self::Gear { pickup: Pickup::Weapon(_), .. } => None,
            Self::Gear { .. } => Some(CHIME),
            Self::Health { .. } => Some("items/n_health.wav"),
            Self::Armor(_) => Some("misc/ar1_pkup.wav"),
            _ => None,
        }
    }

    /// The gifts that take a while to come back.
    fn supply(self, meeting: &mut Meeting) -> bool {
        let (is_hard, most) = (meeting.visitor.team == Team::Hard, meeting.msets.health);
        if meeting.is_resting() {
            return false;
        }
        let vitals = meeting.vitals();
        let rest = match self {
            Self::Gear { pickup, rest, hard_only } if is_hard || !hard_only => {
                meeting.notify(Notice::Pickup(pickup));
                Some(rest)
            }
            Self::Health { amount, exceeds } => healed(vitals.health, amount, if exceeds { i32::MAX } else { most })
                .map(|health| {
                    vitals.health = health;
                    30 * SECOND
                }),
            Self::Adrenaline if is_hard => {
                vitals.health = vitals.health.max(most);
                Some(60 * SECOND)
            }
            Self::Armor(suit) if is_hard => vitals.wear(suit).then_some(20 * SECOND),
            _ => None,
        };
        let Some(rest) = rest else { return false };
        if rest > 0 {
            meeting.rest(rest);
        }
        if let Some(file) = self.sound() {
            meeting.notify(Notice::Sound(file));
        }
        true
    }
}

/// Health after a pack, if the pack is of any use.
fn healed(health: i32, amount: i32, most: i32) -> Option<i32> {
    const MEGA_LIMIT: i32 = 250;
    let most = if amount > 25 { MEGA_LIMIT } else { most };
    (health < most).then(|| health.saturating_add(amount).min(most))
}

fn set_quad(meeting: &mut Meeting, gives: bool, is_silent: bool) {
    let factor = meeting.msets.quad_damage;
    let changes = std::mem::replace(&mut meeting.gains().has_quad, gives) != gives;
    if changes && !is_silent && factor > 0 {
        meeting.notify(Notice::Told(if gives { Remark::QuadGained(factor) } else { Remark::QuadLost }));
    }
}
