//! A model of a person strafe-jumping with a real mouse.

use jump_ffi::{Buttons, UserCmd, units};

/// The classic `m_yaw` times a common sensitivity.
const DEGREES_PER_COUNT: f32 = 0.022 * 3.3;
const COMMANDS_PER_JUMP: u32 = 84;
/// How far the hand sweeps to each side of the direction of travel.
const SWEEP_DEGREES: f32 = 40.0;

pub struct Hand {
    random: fastrand::Rng,
    /// The largest random slip of the mouse on each axis in one command, in its counts.
    tremor: i32,
    commands: u32,
    counts: [i32; 2],
    light_level: u8,
}

impl Hand {
    pub fn new(seed: u64, tremor: i32) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), tremor, commands: 0, counts: [0; 2], light_level: 90 }
    }

    /// The next 8 ms. The mouse moves whether or not keys are held.
    pub fn next(&mut self, running: bool) -> UserCmd {
        self.commands += 1;
        let phase = self.commands as f32 / COMMANDS_PER_JUMP as f32 * std::f32::consts::PI;
        let aim = [5.0 + 3.0 * (phase * 0.7).sin(), if running { -SWEEP_DEGREES * phase.cos() } else { 0.0 }];
        for (counts, degrees) in self.counts.iter_mut().zip(aim) {
            let pull = (degrees / DEGREES_PER_COUNT - *counts as f32) * 0.1;
            *counts += pull.round() as i32 + self.random.i32(-self.tremor..=self.tremor);
        }
        if self.random.u8(..4) == 0 {
            self.light_level = self.light_level.saturating_add_signed(self.random.i8(-2..=2));
        }
        let [pitch, yaw] = self.counts.map(|counts| units::angle_to_short(counts as f32 * DEGREES_PER_COUNT));
        let idle = UserCmd { msec: 8, angles: [pitch, yaw, 0], light_level: self.light_level, ..UserCmd::default() };
        let side = if phase.sin() > 0.0 { -400 } else { 400 };
        let up = if self.commands % COMMANDS_PER_JUMP < 60 { 200 } else { 0 };
        if running { UserCmd { buttons: Buttons::ANY, forward: 400, side, up, ..idle } } else { idle }
    }
}
