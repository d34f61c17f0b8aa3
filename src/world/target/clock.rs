//! Clocks that count on a sign, and fire when they run out.

use std::io::Write;

use arrayvec::ArrayVec;

use crate::world::draft::{Built, Draft, Refusal};
use crate::world::kind::{Kind, kind};
use crate::world::thing::Activator;
use crate::world::time::SECOND;
use crate::world::{Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// Its first and last reading. Without them it shows the time of day.
    pub span: Option<(i32, i32)>,
    pub elapsed: i32,
    /// 0 shows seconds, 1 minutes too, 2 hours too.
    pub style: i32,
    pub waits_for_use: bool,
    pub repeats: bool,
}

impl Clock {
    pub fn build(draft: &mut Draft) -> Built {
        draft.fixture.target.ok_or(Refusal::Keys("it needs a \"target\""))?;
        let span = match (draft.flag(1), draft.flag(2), draft.keys.int("count").max(0)) {
            (true, _, 0) => Some((0, 3600)),
            (true, _, count) => Some((0, count)),
            (_, true, 0) => return Err(Refusal::Keys("it needs a \"count\" to count down from")),
            (_, true, count) => Some((count, 0)),
            _ => None,
        };
        let waits_for_use = draft.flag(4);
        draft.thing.due = (!waits_for_use).then_some(SECOND);
        draft.fixture.message = None;
        draft.show.needs_figures |= span.is_none();
        let style = if span.is_some() { draft.keys.int("style") } else { 2 };
        Ok(Kind::Clock(Self { span, elapsed: 0, style, waits_for_use, repeats: draft.flag(8) }))
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { elapsed, waits_for_use, .. } = self;
        self == Self { elapsed, waits_for_use, ..loaded }
    }

    fn text(self, seconds: i32) -> ArrayVec<u8, 16> {
        let mut text = ArrayVec::new();
        let written = match self.style {
            0 => write!(text, "{seconds:2}"),
            1 => write!(text, "{:2}:{:02}", seconds / 60, seconds % 60),
            _ => write!(text, "{:2}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        };
        written.map_or_else(|_| ArrayVec::new(), |()| text)
    }
}

impl Scene<'_> {
    pub(in crate::world) fn use_clock(&mut self, id: ThingId, activator: Activator) {
        if kind!(self, id, Clock).waits_for_use && self.world.things[id.index()].due.is_none() {
            self.world.things[id.index()].activator = activator;
            self.clock_is_due(id);
        }
    }

    /// As `func_clock_think`.
    pub(in crate::world) fn clock_is_due(&mut self, id: ThingId) {
        let clock = *kind!(self, id, Clock);
        let Some(sign) = self.world.named(self.world.fixtures[id.index()].target).next() else { return };
        let (first, last) = clock.span.unwrap_or((self.world.show.figures.second_of_day, -1));
        let reading = clock.span.map_or(first, |_| first + clock.elapsed * (last - first).signum());
        self.write_on_sign(sign, &clock.text(reading));

        let has_run_out = reading == last;
        let goes_on = !has_run_out || (clock.repeats && !clock.waits_for_use);
        self.world.schedule(id, goes_on.then_some(SECOND));
        let elapsed = if has_run_out || clock.span.is_none() { 0 } else { clock.elapsed + 1 };
        let waits_for_use = clock.waits_for_use && (clock.repeats || !has_run_out);
        *kind!(self, id, Clock) = Clock { elapsed, waits_for_use, ..clock };
        if has_run_out {
            self.fire_path_target(id, self.world.things[id.index()].activator);
        }
    }
}
