//! A run that is made of segments, because its player recalled a store and the clock went back.
//!
//! The recording holds everything, since the verifier needs it. Only what no recall took back is timed and shown.

use std::ops::Range;

use super::{Event, EventKind, Header, Inputs, Replay, Sample, Span, Track};

impl Replay {
    /// The indices of the samples that no recall took back, in order.
    pub(super) fn kept_samples(&self) -> Vec<Range<usize>> {
        let recalls: Vec<_> = self.recall_events().collect();
        let (mut segments, mut end) = (Vec::new(), usize::MAX);
        for (made_after, stored_after) in recalls.into_iter().rev() {
            if made_after + 1 < end {
                segments.push(made_after + 1..end.min(self.path.len()));
                end = stored_after + 1;
            }
        }
        segments.push(0..end.min(self.path.len()));
        segments.reverse();
        segments
    }

    /// The run as it was timed, with its segments joined. That can be watched, but no longer verified.
    /// `None` for a run without recalls.
    pub(super) fn joined(&self) -> Option<Self> {
        let segments = self.kept_samples();
        if segments.len() == 1 {
            return None;
        }
        let kept: Vec<usize> = segments.into_iter().flatten().collect();
        let renumber = |sample: u32| kept.partition_point(|&index| index <= sample as usize).saturating_sub(1) as u32;

        let (mut path, mut at) = (Track::default(), 0_u32);
        for &index in &kept {
            let before = index.checked_sub(1).map_or(0, |before| self.path[before].at);
            at = at.saturating_add(self.path[index].at.saturating_sub(before));
            path.push(Sample { at, ..self.path[index] });
        }
        let events = self.events.iter().filter_map(|event| {
            let kind = match event.kind {
                EventKind::Recall { .. } => return None,
                kind if kept.binary_search(&(event.sample as usize)).is_ok() => kind,
                kind @ EventKind::Rates(_) => kind,
                // It may have been fired before the store, and a recall leaves nothing in flight.
                EventKind::Explosion { shot, .. } | EventKind::Vanish { shot } => EventKind::Vanish { shot },
                _ => return None,
            };
            Some(Event { sample: renumber(event.sample), kind })
        });
        let inputs = self.inputs.as_ref().map(|inputs| Inputs {
            beginning: inputs.beginning.clone(),
            commands: kept.iter().filter_map(|&index| inputs.commands.get(index)).copied().collect(),
            frames: Track::default(),
        });
        let span = Span { finish: self.header.span.finish.map(renumber), ..self.header.span };
        Some(Self { header: Header { span, ..self.header.clone() }, path, events: events.collect(), inputs })
    }

    /// For each recall in the run, the sample after which it came and the one after which its store was made.
    fn recall_events(&self) -> impl Iterator<Item = (usize, usize)> {
        let Span { start, finish, .. } = self.header.span;
        self.events.iter().filter_map(move |event| {
            let EventKind::Recall { command } = event.kind else { return None };
            let stored_after = start.checked_add(command)?;
            (stored_after <= event.sample && finish.is_none_or(|finish| event.sample <= finish))
                .then_some((event.sample as usize, stored_after as usize))
        })
    }
}
