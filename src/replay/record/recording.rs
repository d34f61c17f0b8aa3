//! The tracks of one attempt, as they grow.

use std::mem::{discriminant, take};

use jump_runs::replay::{
    Beginning, Command, Event, EventKind, FREE_START_MS, FrameMark, Header, Inputs, MARGIN_MS, MAX_EVENTS, MAX_RUN_MS,
    MAX_SAMPLES, Replay, Sample, Setup, Span, Stance, Track,
};
use jump_runs::{Extras, Run};

use crate::replay::SAMPLES_FREED_AT_ONCE;

#[derive(Default)]
pub struct Recording {
    pub beginning: Beginning,
    tracks: Tracks,
    /// Where the timer started; its `finish` is unused.
    start: Option<Span>,
    finish: Option<Finish>,
    in_command: bool,
    /// Whether the player has been teleported since the last sample.
    teleported: bool,
}

struct Finish {
    header: Box<Header>,
    /// The recording's clock.
    at: u32,
}

#[derive(Clone, Default)]
pub struct Tracks {
    commands: Track<Command>,
    path: Track<Sample>,
    frames: Track<FrameMark>,
    events: Track<Event>,
}

/// A place between two commands.
#[derive(Clone, Copy)]
pub struct Position {
    pub samples: usize,
    pub frames: usize,
    pub events: usize,
    /// The recording's clock.
    pub at: u32,
}

impl Recording {
    pub fn begin(&mut self, beginning: Beginning) {
        self.beginning = beginning;
        self.make_room();
    }

    /// Empties the recording, and returns the tracks if they were long enough to be worth freeing elsewhere.
    pub fn reset(&mut self) -> Option<Tracks> {
        let used = (self.len() > SAMPLES_FREED_AT_ONCE).then(|| take(&mut self.tracks));
        *self = Self { tracks: take(&mut self.tracks).emptied(), ..Self::default() };
        used
    }

    pub fn len(&self) -> usize {
        self.tracks.path.len()
    }

    pub fn latest_sample(&self) -> Option<&Sample> {
        self.tracks.path.last()
    }

    pub fn position(&self) -> Position {
        let Tracks { path, frames, events, .. } = &self.tracks;
        Position { samples: path.len(), frames: frames.len(), events: events.len(), at: self.clock() }
    }

    /// Events belong to the coming sample from here until [`Self::push`].
    pub fn begin_command(&mut self) {
        self.in_command = true;
    }

    /// Adds a command, which found the player at `from`, and the state that it left.
    pub fn push(&mut self, command: Command, mut sample: Sample, from: [i16; 3]) {
        if self.tracks.path.last().is_some_and(|last| last.origin != from) {
            sample.stance |= if self.teleported { Stance::SNAPPED } else { Stance::CARRIED };
        }
        sample.at = self.clock().saturating_add(command.msec.into());
        self.tracks.commands.push(command);
        self.tracks.path.push(sample);
        (self.in_command, self.teleported) = (false, false);
    }

    /// Says that a teleport is why the player is at `origin`.
    pub fn teleported_to(&mut self, origin: [i16; 3]) {
        self.teleported |= self.tracks.path.last().is_some_and(|last| last.origin != origin);
    }

    pub fn note(&mut self, kind: EventKind) {
        self.teleported |= !self.in_command && matches!(kind, EventKind::Teleport { .. });
        let sample = if self.in_command { self.len() } else { self.len().saturating_sub(1) };
        if self.tracks.events.len() < MAX_EVENTS {
            self.tracks.events.push(Event { sample: sample as u32, kind });
        }
    }

    /// Notes a server frame, and does the allocating that the commands until the next one would need.
    pub fn mark_frame(&mut self, wall_ms: u32) {
        self.tracks.frames.push(FrameMark { commands: self.len() as u32, wall_ms });
        self.make_room();
    }

    /// Starts the run, or starts it again, with the latest command. False if there is none yet.
    pub fn start_at_last_sample(&mut self) -> bool {
        let Some(command) = self.tracks.commands.last() else { return false };
        let zero_at = self.clock() - u32::from(command.msec.saturating_sub(FREE_START_MS));
        self.start = Some(Span { start: self.len() as u32 - 1, finish: None, zero_at });
        true
    }

    /// The recording's clock at the timer's zero, or 0 before the start.
    pub fn started_at(&self) -> u32 {
        self.start.map_or(0, |span| span.zero_at)
    }

    /// The `msec` of each command.
    pub fn lengths(&self) -> impl Iterator<Item = u8> {
        self.tracks.commands.iter().map(|command| command.msec)
    }

    pub fn has_started(&self) -> bool {
        self.start.is_some()
    }

    /// Whether a limit of the format has been reached.
    pub fn is_full(&self) -> bool {
        let run_ms = self.start.map_or(0, |span| self.clock() - span.zero_at);
        let Position { samples, frames, events, .. } = self.position();
        samples.max(frames) >= MAX_SAMPLES || events >= MAX_EVENTS || run_ms > MAX_RUN_MS + MARGIN_MS
    }

    /// Ends the run with the latest command, and returns the replay so far. Recording may go on for the tail.
    pub fn finish(&mut self, run: &Run, extras: &Extras, setup: Setup) -> Option<Replay> {
        let span = Span { finish: Some(self.len().checked_sub(1)? as u32), ..self.start? };
        let header = Box::new(Header { run: run.clone(), extras: extras.clone(), span, setup: Some(setup) });
        let replay = self.copied(Header::clone(&header));
        self.finish = Some(Finish { header, at: self.clock() });
        Some(replay)
    }

    /// The replay of a run that finished after recording had stopped.
    pub fn as_cut(&self, run: &Run, extras: &Extras, setup: Setup) -> Option<Replay> {
        Some(self.copied(Header { run: run.clone(), extras: extras.clone(), span: self.start?, setup: Some(setup) }))
    }

    pub fn has_whole_tail(&self) -> bool {
        self.finish.as_ref().is_some_and(|finish| self.clock() - finish.at >= MARGIN_MS)
    }

    /// Gives up the replay with all that has been recorded since its finish. `None` without a finish.
    pub fn take_with_tail(&mut self) -> Option<Replay> {
        let header = *self.finish.take()?.header;
        Some(take(&mut self.tracks).into_replay(header, take(&mut self.beginning)))
    }

    /// Whether nothing has acted on the player but gravity and, if `may_be_sent`, teleporters and pads.
    pub fn is_uneventful(&self, may_be_sent: bool) -> bool {
        let is_allowed = |kind| match kind {
            EventKind::Teleport { .. } | EventKind::Push { .. } => may_be_sent,
            _ => is_lasting(kind) || matches!(kind, EventKind::Outside { .. }),
        };
        let moves = if may_be_sent { Stance::CARRIED } else { Stance::SNAPPED | Stance::CARRIED };
        self.tracks.path.iter().all(|sample| !sample.stance.intersects(moves))
            && self.tracks.events.iter().all(|event| is_allowed(event.kind))
    }

    /// Forgets what came before a position, which must be before the start. Of its events, those still in effect stay.
    pub fn drop_until(&mut self, end: Position, beginning: Beginning) {
        let Tracks { commands, path, frames, events } = &mut self.tracks;
        let mut kept: Vec<Event> = Vec::new();
        for event in events.iter().take(end.events).filter(|event| is_lasting(event.kind)) {
            kept.retain(|earlier| discriminant(&earlier.kind) != discriminant(&event.kind));
            kept.push(*event);
        }
        kept.extend(events.iter_from(end.events));
        events.clear();
        for event in kept {
            events.push(Event { sample: event.sample.saturating_sub(end.samples as u32), ..event });
        }
        commands.drop_first(end.samples, |_| {});
        path.drop_first(end.samples, |sample| sample.at -= end.at);
        frames.drop_first(end.frames, |frame| frame.commands -= end.samples as u32);
        if let Some(span) = &mut self.start {
            (span.start, span.zero_at) = (span.start - end.samples as u32, span.zero_at - end.at);
        }
        self.beginning = beginning;
    }

    fn copied(&self, header: Header) -> Replay {
        self.tracks.clone().into_replay(header, self.beginning.clone())
    }

    fn clock(&self) -> u32 {
        self.tracks.path.last().map_or(0, |sample| sample.at)
    }

    fn make_room(&mut self) {
        self.tracks.commands.make_room();
        self.tracks.path.make_room();
        self.tracks.frames.make_room();
        self.tracks.events.make_room();
    }
}

impl Tracks {
    fn emptied(mut self) -> Self {
        self.commands.clear();
        self.path.clear();
        self.frames.clear();
        self.events.clear();
        self
    }

    fn into_replay(self, header: Header, beginning: Beginning) -> Replay {
        let Self { commands, path, frames, mut events } = self;
        // A start line can end the recording in the middle of a command, whose sample then never comes.
        if events.last().is_some_and(|event| event.sample as usize >= path.len()) {
            events = events.iter().copied().filter(|event| (event.sample as usize) < path.len()).collect();
        }
        Replay { header, path, events, inputs: Some(Inputs { beginning, commands, frames }) }
    }
}

/// Whether an event sets something that stays so.
fn is_lasting(kind: EventKind) -> bool {
    use EventKind::{Checkpoint, Equip, Gravity, Lap, Rates};
    matches!(kind, Rates(_) | Equip { .. } | Gravity { .. } | Checkpoint { .. } | Lap { .. })
}
