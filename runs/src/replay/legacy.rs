//! The earlier mods' demos: ten bare frames a second.

use std::array;

use super::{
    Event, EventKind, Header, Keys, MAX_RUN_MS, Rates, Replay, Sample, Span, Stance, Track, step::DEGREES_PER_STEP,
};
use crate::Run;

const FRAME_MS: u32 = 100;
const MAX_FRAMES: usize = (MAX_RUN_MS / FRAME_MS) as usize;
const CLASSIC_FRAME_BYTES: usize = 28;
/// The classic mod cannot hold a longer demo.
const CLASSIC_MAX_FRAMES: usize = 200_000;
const REFRESH_FRAME_BYTES: usize = 48;
/// Where the bytes after the angles and the origin lie. The last two are Refresh's alone.
const BODY_FRAME: usize = 24;
const FPS: usize = 25;
const KEYS: usize = 26;
const CHECKPOINTS: usize = 27;
const ASYNC: usize = 28;
/// A longer step between two frames is taken for a teleport: it is beyond the engine's top speed.
const TELEPORT_UNITS: f32 = 410.0;

/// Why a demo of an earlier mod cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LegacyError {
    #[error("the demo holds no whole frame")]
    Empty,
    #[error("frame {0} of the demo has no position inside a map: the file is damaged or is not a demo")]
    BadFrame(usize),
}

impl Replay {
    /// Reads the classic mod's `.dj2` or `.dj3`. A partial last frame is left out.
    pub fn from_classic(run: Run, demo: &[u8]) -> Result<Self, LegacyError> {
        import(run, demo, CLASSIC_FRAME_BYTES)
    }

    /// Reads Q2 Jump Refresh's replay blob. A partial last frame is left out.
    pub fn from_refresh(run: Run, blob: &[u8]) -> Result<Self, LegacyError> {
        import(run, blob, REFRESH_FRAME_BYTES)
    }

    /// Writes the timed part as the classic mod's `.dj3`.
    pub fn to_classic(&self) -> Vec<u8> {
        let frames = self.legacy_frames().take(CLASSIC_MAX_FRAMES);
        frames.flat_map(|frame| frame.into_iter().take(CHECKPOINTS).chain([0])).collect()
    }

    /// Writes the timed part as Q2 Jump Refresh's replay blob.
    pub fn to_refresh(&self) -> Vec<u8> {
        self.legacy_frames().flatten().collect()
    }

    fn legacy_frames(&self) -> impl Iterator<Item = [u8; REFRESH_FRAME_BYTES]> {
        let first = self.moment_of(self.header.span.start as usize);
        let count = ((self.finish_moment() - first) / f64::from(FRAME_MS)) as u32 + 1;
        let mut events = self.remeasured_events().into_iter().peekable();
        let mut frame = [0; REFRESH_FRAME_BYTES];
        (0..count.min(MAX_FRAMES as u32)).map(move |tick| {
            let pose = self.pose_at(first + f64::from(tick * FRAME_MS));
            for (bytes, number) in frame.chunks_mut(4).zip(pose.view.into_iter().chain(pose.origin)) {
                bytes.copy_from_slice(&number.to_le_bytes());
            }
            frame[BODY_FRAME] = pose.body_frame(tick);
            frame[KEYS] = pose.keys.bits();
            while let Some(event) = events.next_if(|event| event.sample as usize <= pose.sample) {
                match event.kind {
                    EventKind::Checkpoint { held, .. } => frame[CHECKPOINTS] = held.min(255) as u8,
                    EventKind::Rates(rates) => {
                        frame[FPS] = rates.setting().min(255) as u8;
                        frame[ASYNC] = rates.is_async.map_or(0, |on| if on { 1 } else { 2 });
                    }
                    _ => {}
                }
            }
            frame
        })
    }
}

fn import(run: Run, demo: &[u8], frame_bytes: usize) -> Result<Replay, LegacyError> {
    let frames = demo.chunks_exact(frame_bytes).take(MAX_FRAMES);
    let last = frames.len().checked_sub(1).ok_or(LegacyError::Empty)? as u32;
    // Neither the start nor the finish was recorded, so the frames are centred between them.
    let first_at = (run.time.ms().saturating_sub(last * FRAME_MS) / 2).min(FRAME_MS);

    let (mut path, mut events) = (Vec::<Sample>::new(), Track::default());
    let (mut rates, mut held) = (Rates::default(), 0);
    for (index, frame) in frames.enumerate() {
        let at = first_at + index as u32 * FRAME_MS;
        let sample = read_sample(frame, at, path.last()).ok_or(LegacyError::BadFrame(index))?;
        path.push(sample);

        let mut note = |kind| events.push(Event { sample: index as u32, kind });
        let is_async = frame.get(ASYNC).filter(|&&mode| mode != 0).map(|&mode| mode == 1);
        let new_rates = Rates { declared_fps: frame[FPS].into(), measured_fps: 0, is_async };
        if new_rates != rates {
            rates = new_rates;
            note(EventKind::Rates(rates));
        }
        if frame_bytes == REFRESH_FRAME_BYTES && u16::from(frame[CHECKPOINTS]) != held {
            held = frame[CHECKPOINTS].into();
            note(EventKind::Checkpoint { entity: 0, held, total: 0 });
        }
    }
    let span = Span { start: 0, finish: Some(last), zero_at: 0 };
    Ok(Replay { header: Header::new(run, span, None), path: path.into_iter().collect(), events, inputs: None })
}

fn read_sample(frame: &[u8], at: u32, previous: Option<&Sample>) -> Option<Sample> {
    let numbers: [f32; 6] = array::from_fn(|i| f32::from_le_bytes(array::from_fn(|byte| frame[4 * i + byte])));
    let (angles, position) = numbers.split_at(3);
    if !angles.iter().all(|angle| angle.is_finite()) || !position.iter().all(|x| x.abs() <= 8192.0) {
        return None;
    }
    let origin: [i16; 3] = array::from_fn(|i| (position[i] * 8.0).round() as i16);
    let step: [i32; 3] =
        array::from_fn(|i| previous.map_or(0, |from| i32::from(origin[i]) - i32::from(from.origin[i])));
    let snapped = step.iter().any(|&eighths| eighths.abs() as f32 / 8.0 >= TELEPORT_UNITS);

    // The body's animation is all that the demos say about the stance.
    let mut stance = match frame[BODY_FRAME] {
        66..=68 => Stance::empty(),
        135..=177 => Stance::ON_GROUND | Stance::DUCKED,
        _ => Stance::ON_GROUND,
    };
    stance.set(Stance::SNAPPED, snapped);
    Some(Sample {
        at,
        origin,
        velocity: step.map(|eighths| if snapped { 0 } else { (eighths * 10).clamp(-32768, 32767) as i16 }),
        view: array::from_fn(|i| (angles[i] / DEGREES_PER_STEP).round() as i32 as i16),
        keys: Keys::from_bits_truncate(frame[KEYS]),
        stance,
    })
}
