//! The frame rate of the moment, from the lengths of a client's commands.
//!
//! Clients give each command a whole number of milliseconds, and that number is what changes a jump. So the meter
//! reads 1000 over a whole number: 125, 111, 100, 91 and so on. Uneven commands, such as the `7 7 7 7 7 14` of a 144 Hz
//! display, read as the whole number nearest to their mean.

use super::{Event, EventKind, MAX_EVENTS, Rates, Replay};

/// A reading needs this much time, in two commands or more, so that one hitch is not a rate.
const SHORTEST_WINDOW_MS: u32 = 64;
const LONGEST_WINDOW_MS: u32 = 60_000;
/// Keeps a mean that lies between two whole numbers from reading as each in turn.
const STICKINESS_MS: u32 = 3;
/// In tenths of a millisecond: what each command may be off by for nothing.
const FREE_DRIFT: i32 = 6;
/// A frame of a 60 Hz display, which is the most that a steady client runs ahead or behind.
const DISPLAY_FRAME_MS: u8 = 17;

/// Holds one reading while a client's setting is steady, and finds the next within a tenth of a second of a big switch.
///
/// ```
/// let mut meter = jump_runs::replay::FpsMeter::default();
/// for msec in [8; 100].into_iter().chain([33, 33]) {
///     meter.count(msec);
/// }
/// assert_eq!(meter.fps(), 30);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FpsMeter {
    /// The length of command that it reads.
    msec: u8,
    held_for: u32,
    /// The commands since the rate last seemed to change.
    window: Window,
    slower: Drift,
    faster: Drift,
}

#[derive(Clone, Copy, Debug, Default)]
struct Window {
    commands: u32,
    ms: u32,
    shortest: u8,
    longest: u8,
    /// How many commands before these it took to notice the change.
    lead: u32,
}

/// How far the latest commands have strayed to one side of the reading: a CUSUM test.
#[derive(Clone, Copy, Debug, Default)]
struct Drift {
    tenths: i32,
    commands: u32,
}

impl FpsMeter {
    /// Counts a command, and says whether that changed the reading.
    #[inline]
    pub fn count(&mut self, msec: u8) -> bool {
        self.held_for = self.held_for.saturating_add(1);
        if msec == 0 {
            return false;
        }
        let excess = i32::from(msec) - i32::from(self.msec);
        self.slower.add(excess);
        self.faster.add(-excess);
        let drift = if self.slower.tenths > self.faster.tenths { self.slower } else { self.faster };
        let is_leap = excess.unsigned_abs() > DISPLAY_FRAME_MS.into();
        let most_drift = DISPLAY_FRAME_MS + self.window.spread().min(DISPLAY_FRAME_MS);
        if self.window.is_readable() && (is_leap || drift.tenths > 10 * i32::from(most_drift)) {
            self.window = Window { lead: drift.commands.saturating_sub(1), ..Window::default() };
        } else if self.window.ms > LONGEST_WINDOW_MS {
            self.window = Window { commands: self.window.commands / 2, ms: self.window.ms / 2, ..self.window };
        }
        let is_first_reading = !self.window.is_readable();
        self.window.add(msec);
        if is_first_reading {
            (self.slower, self.faster) = Default::default();
        }
        let has_changed = self.window.is_readable() && self.window.contradicts(self.msec);
        if has_changed {
            self.msec = ((self.window.ms + (self.window.commands - 1) / 2) / self.window.commands) as u8;
            self.held_for = self.window.commands.saturating_add(self.window.lead);
        }
        has_changed
    }

    /// For how many commands the rate has been what it reads, counting those that it took to find that out.
    pub fn held_for(&self) -> u32 {
        self.held_for
    }

    /// Commands a second; 0 until enough have been seen.
    pub fn fps(&self) -> u16 {
        let msec = u16::from(self.msec);
        (1000 + msec / 2).checked_div(msec).unwrap_or(0)
    }
}

impl Window {
    fn add(&mut self, msec: u8) {
        self.shortest = if self.commands == 0 { msec } else { self.shortest.min(msec) };
        self.longest = self.longest.max(msec);
        self.commands += 1;
        self.ms += u32::from(msec);
    }

    fn spread(&self) -> u8 {
        self.longest - self.shortest
    }

    fn is_readable(&self) -> bool {
        self.ms >= SHORTEST_WINDOW_MS && self.commands >= 2
    }

    /// Uneven commands add up to their mean's total only to within their spread.
    fn contradicts(&self, msec: u8) -> bool {
        let doubt = if msec == 0 { 0 } else { u32::from(self.spread()) + STICKINESS_MS };
        self.ms.abs_diff(self.commands * u32::from(msec)) > self.commands / 2 + doubt
    }
}

impl Drift {
    fn add(&mut self, excess_ms: i32) {
        self.tenths = (self.tenths + 10 * excess_ms - FREE_DRIFT).max(0);
        self.commands = if self.tenths == 0 { 0 } else { self.commands.saturating_add(1) };
    }
}

impl Rates {
    /// The rate to show: the measured one, or else all that an imported replay has.
    pub fn fps(self) -> u16 {
        if self.measured_fps > 0 { self.measured_fps } else { self.declared_fps }
    }

    /// The `cl_maxfps` that gives this rate: the declared one, unless the commands were of another length.
    pub(super) fn setting(self) -> u16 {
        let msec = |fps: u16| 1000.0 / f32::from(fps);
        if (msec(self.declared_fps) - msec(self.measured_fps)).abs() <= 1.0 { self.declared_fps } else { self.fps() }
    }
}

impl Replay {
    /// The events, with the frame rate measured afresh from the commands where there are any. The recorded figure
    /// comes late, and the first release recorded the mean of a second.
    pub(super) fn remeasured_events(&self) -> Vec<Event> {
        let mut readings =
            self.fps_readings().into_iter().take(MAX_EVENTS.saturating_sub(self.events.len())).peekable();
        if readings.peek().is_none() {
            return self.events.iter().copied().collect();
        }
        let (mut events, mut rates) = (Vec::new(), Rates::default());
        let mut note = |events: &mut Vec<Event>, sample, change: &dyn Fn(Rates) -> Rates| {
            let new = change(rates);
            if std::mem::replace(&mut rates, new) != new {
                events.pop_if(|last| last.sample == sample && matches!(last.kind, EventKind::Rates(_)));
                events.push(Event { sample, kind: EventKind::Rates(new) });
            }
        };
        for event in self.events.iter().map(Some).chain([None]) {
            let until = event.map_or(u32::MAX, |event| event.sample);
            while let Some((sample, measured_fps)) = readings.next_if(|&(sample, _)| sample <= until) {
                note(&mut events, sample, &|old| Rates { measured_fps, ..old });
            }
            match event {
                Some(&Event { sample, kind: EventKind::Rates(said) }) => {
                    note(&mut events, sample, &|old| Rates { measured_fps: old.measured_fps, ..said });
                }
                other => events.extend(other),
            }
        }
        events
    }

    /// Each rate, with the first command that had it.
    fn fps_readings(&self) -> Vec<(u32, u16)> {
        let (mut meter, mut readings) = (FpsMeter::default(), Vec::new());
        for (counted, command) in (1u32..).zip(self.inputs.iter().flat_map(|inputs| inputs.commands.iter())) {
            if meter.count(command.msec) {
                let first = if readings.is_empty() { 0 } else { counted.saturating_sub(meter.held_for()) };
                readings.truncate(readings.partition_point(|&(earlier, _)| earlier < first));
                readings.push((first, meter.fps()));
            }
        }
        readings
    }
}
