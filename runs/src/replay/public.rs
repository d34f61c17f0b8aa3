//! The copy of a replay that anybody may have.

use super::{Event, EventKind, Header, Keys, Replay, Sample, Span, Stance, Track};

/// A sample for every command would give the inputs away through its view and keys.
const PUBLIC_INTERVAL_MS: u32 = 40;
/// The view is rounded to this many 65,536ths of a turn, 0.7 degrees, so that no command's angles are in it.
const PUBLIC_VIEW_STEP: i16 = 128;

impl Replay {
    /// A copy that can be watched and raced, but not fed to a client as a cheat: it has no commands,
    /// and the path is thinned to at most about 25 samples a second.
    pub fn without_inputs(&self) -> Self {
        if let Some(joined) = self.joined() {
            return joined.without_inputs();
        }
        if self.inputs.is_none() {
            return self.clone();
        }
        let kept = self.public_samples();
        let renumber = |sample: u32| kept.partition_point(|&index| index < sample as usize) as u32;

        let mut path = Track::default();
        let mut first_unseen = 0;
        for &index in &kept {
            // A tap between two kept samples should still light its key.
            let passed = self.path.iter_from(first_unseen).take(index + 1 - first_unseen);
            let taps = passed.fold(Keys::empty(), |keys, sample| keys | sample.keys) & (Keys::JUMP | Keys::ATTACK);
            let sample = self.path[index];
            let smooth = self.pose_at(self.moment_of(index));
            let origin =
                if smooth.sample == index { smooth.origin.map(|x| (x * 8.0).round() as i16) } else { sample.origin };
            let view = sample.view.map(|angle| angle.wrapping_add(PUBLIC_VIEW_STEP / 2) & -PUBLIC_VIEW_STEP);
            path.push(Sample {
                origin,
                view,
                keys: sample.keys | taps,
                stance: sample.stance - Stance::CARRIED,
                ..sample
            });
            first_unseen = index + 1;
        }

        let span = self.header.span;
        let span = Span { start: renumber(span.start), finish: span.finish.map(renumber), ..span };
        let events = self.remeasured_events().into_iter();
        Self {
            header: Header { span, ..self.header.clone() },
            path,
            events: events.map(|event| Event { sample: renumber(event.sample), ..event }).collect(),
            inputs: None,
        }
    }

    /// The indices of evenly spaced samples, and of those whose exact moment matters.
    fn public_samples(&self) -> Vec<usize> {
        let span = self.header.span;
        let splits =
            self.events.iter().filter(|e| matches!(e.kind, EventKind::Checkpoint { .. } | EventKind::Lap { .. }));
        let mut kept: Vec<usize> =
            splits.map(|event| event.sample).chain([span.start]).chain(span.finish).map(|i| i as usize).collect();
        kept.extend(self.path.len().checked_sub(1));

        let (mut due, mut earliest) = (0, 0);
        for (index, sample) in self.path.iter().enumerate() {
            let snapped = sample.stance.contains(Stance::SNAPPED);
            if snapped {
                kept.push(index.saturating_sub(1));
            }
            // Where commands are as long as the interval, time alone would keep every one.
            if snapped || (sample.at >= due && index >= earliest) {
                kept.push(index);
                (due, earliest) = (sample.at.saturating_add(PUBLIC_INTERVAL_MS), index + 2);
            }
        }
        kept.sort_unstable();
        kept.dedup();
        kept
    }
}
