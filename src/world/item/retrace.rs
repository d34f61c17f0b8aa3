//! What a replay's player had gained by some moment. A replay does not say, so its path is led past the map's pickups.

use glam::Vec3;
use jump_ffi::{Bounds, Slot};
use jump_runs::Team;
use jump_runs::replay::{EventKind, Replay, Sample, Stance};

use super::Gift;
use crate::player::Body;
use crate::world::thing::Presence;
use crate::world::{Condition, Notice, Scene, ThingId, World};

/// Samples are held against the pickups in stretches of this many, since most stretches are near none.
const STRETCH: usize = 64;
/// The engine links both boxes a unit larger on each side.
const REACH: f32 = 2.0;
const FRAME_MS: u32 = 100;

#[derive(Clone, Copy)]
enum Step {
    Touch(ThingId, Gift),
    Event(EventKind),
}

impl Scene<'_> {
    /// Gives a freshly spawned player what a run on this map had gained by its sample `last`. Returns the notices
    /// of that, each with its sample: they tell of the gear that it picked up or lost.
    pub fn retrace(&mut self, slot: Slot, run: &Replay, last: usize) -> Vec<(usize, Notice)> {
        let events = run.events.iter().map(|event| (event.sample as usize, Step::Event(event.kind)));
        let mut steps: Vec<_> = events.take_while(|&(sample, _)| sample <= last).collect();
        steps.extend(self.world.touches(run, last));
        steps.sort_by_key(|&(sample, _)| sample);
        self.take_side_of(slot, run);

        // Some pickups give nothing on Easy.
        let team = self.players[slot].team.replace(Team::Hard);
        let (mut notices, mut frame) = (Vec::new(), 0);
        for (sample, step) in steps {
            self.pass_frames(slot, &mut frame, &run.path[sample]);
            match step {
                Step::Touch(id, gift) => self.give(slot, id, gift),
                Step::Event(event) => self.credit(slot, event),
            }
            notices.extend(self.world.notices.drain(..).map(|(_, notice)| (sample, notice)));
        }
        self.pass_frames(slot, &mut frame, &run.path[last]);
        self.players[slot].team = team;
        self.players[slot].states.get_mut::<Condition>().gains.passing_gravity = None;
        notices
    }

    /// A run on a flag map ends at its player's own flag.
    fn take_side_of(&mut self, slot: Slot, run: &Replay) {
        let finish = run.header.span.finish.and_then(|finish| run.path.get(finish as usize));
        let Some(finish) = finish.map(|sample| Vec3::from(sample.position())) else { return };
        let flags = self.world.gifts().filter_map(|(_, gift, bounds)| match gift {
            Gift::Flag(side) => Some((side, bounds.mins.distance(finish))),
            _ => None,
        });
        if let Some((side, _)) = flags.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.players[slot].states.get_mut::<Condition>().gains.side = side;
        }
    }

    fn pass_frames(&mut self, slot: Slot, frame: &mut u32, until: &Sample) {
        let condition = self.players[slot].states.get_mut::<Condition>();
        for _ in std::mem::replace(frame, until.at / FRAME_MS)..*frame {
            condition.powers.begin_frame();
            condition.pass_frame();
        }
    }

    fn credit(&mut self, slot: Slot, event: EventKind) {
        let gains = &mut self.players[slot].states.get_mut::<Condition>().gains;
        match event {
            EventKind::Checkpoint { held: 0, .. } => gains.checkpoints = 0,
            EventKind::Checkpoint { entity, .. } => {
                if let Some(Gift::Checkpoint(checkpoint)) = self.world.gift_of(entity.into()) {
                    gains.checkpoints ^= 1 << checkpoint.id;
                }
            }
            EventKind::Lap { done, .. } => (gains.laps, gains.lap_checkpoints) = (done, 0),
            _ => {}
        }
    }
}

impl World {
    fn gifts(&self) -> impl Iterator<Item = (ThingId, Gift, Bounds)> {
        let present = (0..).zip(&self.things).filter(|(_, thing)| thing.presence == Presence::Present);
        present.filter_map(|(index, thing)| {
            let id = ThingId(index);
            Some((id, self.gift_of(id.index())?, self.fixtures[id.index()].bounds.at(thing.origin).grown(REACH)))
        })
    }

    fn touches(&self, run: &Replay, last: usize) -> Vec<(usize, Step)> {
        // Events tell of these exactly, even of a checkpoint that a shot took. An imported replay has none.
        let is_told = |gift| run.header.setup.is_some() && matches!(gift, Gift::Checkpoint(_) | Gift::Lap(_));
        let gifts: Vec<_> = self.gifts().filter(|&(_, gift, _)| !is_told(gift)).collect();
        let mut touches = Vec::new();
        for first in (0..=last).step_by(STRETCH) {
            let boxes = || (first..=last).take(STRETCH).map(|sample| (sample, swept(run, sample)));
            let Some(whole) = boxes().map(|(_, bounds)| bounds).reduce(Bounds::around_both) else { continue };
            for &(id, gift, bounds) in gifts.iter().filter(|&&(.., bounds)| bounds.touches(whole)) {
                let touching = boxes().filter(|&(_, body)| body.touches(bounds));
                touches.extend(touching.map(|(sample, _)| (sample, Step::Touch(id, gift))));
            }
        }
        touches
    }
}

/// The player's box at a sample. Where the path is thinned, it covers the way from the sample before too.
fn swept(run: &Replay, index: usize) -> Bounds {
    let bounds = |sample: &Sample| {
        let body = if sample.stance.contains(Stance::DUCKED) { Body::default().crouched() } else { Body::default() };
        body.bounds.at(sample.position().into())
    };
    let sample = &run.path[index];
    let is_thinned = run.inputs.is_none() && index > 0 && !sample.stance.contains(Stance::SNAPPED);
    if is_thinned { bounds(sample).around_both(bounds(&run.path[index - 1])) } else { bounds(sample) }
}
