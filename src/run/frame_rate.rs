//! The frame rate that a client's commands show, whatever it declares.

use jump_ffi::UserCmd;
use jump_runs::Unranked;

use super::has_keys;
use crate::player::Body;

/// Classic allows 20 to 120 fps, which is 8 to 50 ms. The margins are for frames that waver, and for Yamagi's
/// client, whose 8.33 ms can lose almost a whole millisecond.
const SHORTEST_MEAN_MS: f32 = 7.2;
const LONGEST_MEAN_MS: f32 = 52.0;
const USUAL_MS: u8 = 8;
const PART_MS: u32 = 250;
const PARTS: usize = 4;
/// A run of fewer commands says nothing about a rate.
const FEWEST_COMMANDS: u32 = 8;

/// Whether a command is too slow only because nobody is playing, as when Q2PRO is minimised and sends ten a second.
///
/// Such a command gains nothing. A slow one does gain if it has keys, in a fall, or at a speed that can pass through a
/// trigger without touching it.
pub(super) fn is_idle(command: &UserCmd, body: &Body) -> bool {
    /// What a running player covers in one command at 20 fps.
    const LONGEST_STRIDE: f32 = 16.0;
    let msec = f32::from(command.msec);
    let is_borne = body.ground.is_some() || body.water_level >= 2 || body.movement.gravity == 0;
    msec > LONGEST_MEAN_MS && !has_keys(command) && is_borne && body.velocity.length() * msec / 1000.0 <= LONGEST_STRIDE
}

/// The commands of about the last second, in quarters.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameRate {
    open: Part,
    /// Newest first.
    closed: [Part; PARTS],
}

#[derive(Clone, Copy, Debug, Default)]
struct Part {
    commands: u32,
    ms: u32,
    longest: u8,
}

impl FrameRate {
    /// Counts one command.
    pub fn count(&mut self, msec: u8) {
        self.add(&Part { commands: 1, ms: msec.into(), longest: msec });
    }

    /// Counts a command that [`is_idle`] as the commands at 125 fps which would have done the same.
    pub(super) fn count_idle(&mut self, msec: u8) {
        self.add(&Part { commands: (msec / USUAL_MS).into(), ms: msec.into(), longest: USUAL_MS });
    }

    /// Commands a second; 0 until a quarter of a second has been seen.
    pub fn fps(&self) -> u32 {
        self.second().fps()
    }

    /// The rate that was judged last, however few commands there have been.
    pub(super) fn judged_fps(&self) -> u32 {
        self.second().and(&self.open).fps()
    }

    /// What is wrong with the rate, if the latest command completed a whole second outside the limits.
    pub(super) fn sustained_fault(&self) -> Option<Unranked> {
        let completed = self.open.commands == 0 && self.closed[PARTS - 1].commands > 0;
        if completed { self.second().fault() } else { None }
    }

    /// The same for the end of a run, however short.
    pub fn final_fault(&self) -> Option<Unranked> {
        Some(self.second().and(&self.open)).filter(|rest| rest.commands >= FEWEST_COMMANDS)?.fault()
    }

    fn add(&mut self, part: &Part) {
        self.open = self.open.and(part);
        if self.open.ms >= PART_MS {
            let [first, second, third, _] = self.closed;
            self.closed = [std::mem::take(&mut self.open), first, second, third];
        }
    }

    fn second(&self) -> Part {
        self.closed.iter().fold(Part::default(), Part::and)
    }
}

impl Part {
    fn and(self, other: &Self) -> Self {
        let commands = self.commands.saturating_add(other.commands);
        Self { commands, ms: self.ms + other.ms, longest: self.longest.max(other.longest) }
    }

    fn fps(self) -> u32 {
        self.commands.saturating_mul(1000).saturating_add(self.ms / 2).checked_div(self.ms).unwrap_or(0)
    }

    /// The longest command is left out, so that one hitch neither unranks a run nor hides a high rate.
    fn fault(self) -> Option<Unranked> {
        match (self.ms - u32::from(self.longest)) as f32 / (self.commands - 1) as f32 {
            mean if mean < SHORTEST_MEAN_MS => Some(Unranked::FpsTooHigh),
            mean if mean > LONGEST_MEAN_MS => Some(Unranked::FpsTooLow),
            _ => None,
        }
    }
}
