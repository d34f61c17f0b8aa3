//! Liquids and falls, judged once a frame.

use jump_ffi::Contents;

use super::{Meeting, Powers};
use crate::world::time::SECOND;
use crate::world::{Cause, Notice};

const SPLASH_IN: &str = "player/watr_in.wav";
const SPLASH_OUT: &str = "player/watr_out.wav";
const DIVE: &str = "player/watr_un.wav";
const GASP: &str = "player/gasp1.wav";
const BREATHE: &str = "player/gasp2.wav";
const CHOKE: &str = "*gurp1.wav";
/// The sounds that any map may need.
pub const SOUNDS: [&str; 6] = [SPLASH_IN, SPLASH_OUT, DIVE, GASP, BREATHE, CHOKE];

/// The water level at which the eyes are under.
const SUBMERGED: u8 = 3;
const AIR: u32 = 12 * SECOND;
/// What a player still has when a breather or a suit gives out.
const SUPPLIED_AIR: u32 = 10 * SECOND;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Breath {
    pub water_level: u8,
    pub frames_under: u32,
}

impl Meeting<'_> {
    /// `P_WorldEffects`.
    pub fn suffer_liquids(&mut self) {
        let (level, liquid) = (self.visitor.body.water_level, self.visitor.body.liquid);
        let before = self.vitals().breath;
        let Powers { breather, suit, .. } = self.visitor.condition.powers;
        let frames_under = match level {
            SUBMERGED if breather > 0 || suit > 0 => AIR - SUPPLIED_AIR,
            SUBMERGED => before.frames_under.saturating_add(1),
            _ => 0,
        };
        self.vitals().breath = Breath { water_level: level, frames_under };

        let sound = match (before.water_level, level) {
            (0..SUBMERGED, SUBMERGED) => Some(DIVE),
            (0, 1..) => Some(SPLASH_IN),
            (SUBMERGED, 0..SUBMERGED) if before.frames_under > AIR => Some(GASP),
            (SUBMERGED, 0..SUBMERGED) if before.frames_under > SECOND => Some(BREATHE),
            (1.., 0) => Some(SPLASH_OUT),
            _ => None,
        };
        if let Some(sound) = sound {
            self.notify(Notice::Sound(sound));
        }
        self.drown(frames_under);
        let (lava, slime) = if suit > 0 { (1, 0) } else { (3, 1) };
        for (contents, damage, cause) in [(Contents::LAVA, lava, Cause::Lava), (Contents::SLIME, slime, Cause::Slime)] {
            if level > 0 && liquid.contains(contents) {
                self.hurt(damage * i32::from(level), cause);
            }
        }
    }

    /// `P_FallingDamage`. A fall is measured by how much the vertical speed changed since the last frame.
    pub fn suffer_landing(&mut self) {
        const HARMLESS: f32 = 30.0;
        let body = &self.visitor.body;
        let (before, now) = (self.visitor.condition.last_frame.velocity.z, body.velocity.z);
        let change = match body.ground {
            Some(_) => now - before,
            // A landing and a jump within one frame.
            None if before < 0.0 && now > before => before,
            None => return,
        };
        let cushion = [1.0, 0.5, 0.25, 0.0][usize::from(body.water_level.min(SUBMERGED))];
        let force = (f64::from(change * change) * 0.0001) as f32 * cushion;
        if force < 1.0 || self.visitor.condition.is_roped || !self.msets.falldamage {
            return;
        }
        self.notify(Notice::Landed(force));
        if force > HARMLESS {
            self.hurt((((force - HARMLESS) / 2.0) as i32).max(1), Cause::Fall);
        }
    }

    /// Each gulp hurts more than the last.
    fn drown(&mut self, frames_under: u32) {
        const BETWEEN_GULPS: u32 = SECOND + 1;
        if let Some(frames) = frames_under.checked_sub(AIR + 1).filter(|frames| frames % BETWEEN_GULPS == 0) {
            self.notify(Notice::Sound(CHOKE));
            self.hurt((4 + 2 * (frames / BETWEEN_GULPS)).min(15).cast_signed(), Cause::Drowned);
        }
    }
}
