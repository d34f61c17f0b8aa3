//! The frame rate that a client's commands show, whatever it declares.

use jump_runs::Unranked;

/// Classic allows 20 to 120 fps, which is 8 to 50 ms. The margins are for frames that waver, and for Yamagi's
/// client, whose 8.33 ms can lose almost a whole millisecond.
const SHORTEST_MEAN_MS: f32 = 7.2;
const LONGEST_MEAN_MS: f32 = 52.0;
const PART_MS: u32 = 250;
const PARTS: usize = 4;
/// A run of fewer commands says nothing about a rate.
const FEWEST_COMMANDS: u32 = 8;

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
        self.open = self.open.and(&Part { commands: 1, ms: msec.into(), longest: msec });
        if self.open.ms >= PART_MS {
            let [first, second, third, _] = self.closed;
            self.closed = [std::mem::take(&mut self.open), first, second, third];
        }
    }

    /// Commands a second; 0 until a quarter of a second has been seen.
    pub fn fps(&self) -> u32 {
        let second = self.second();
        (second.commands.saturating_mul(1000).saturating_add(second.ms / 2)).checked_div(second.ms).unwrap_or(0)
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

    fn second(&self) -> Part {
        self.closed.iter().fold(Part::default(), Part::and)
    }
}

impl Part {
    fn and(self, other: &Self) -> Self {
        let commands = self.commands.saturating_add(other.commands);
        Self { commands, ms: self.ms + other.ms, longest: self.longest.max(other.longest) }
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
