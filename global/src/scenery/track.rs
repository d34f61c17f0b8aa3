//! A run as the viewer plays it. It is made from the public copy of the replay, so it has no more than that.

use std::collections::{BTreeMap, HashMap};

use jump_runs::replay::{EventKind, Playback, Stance};
use jump_runs::scene::{Changed, Scene};
use serde::Serialize;

use crate::records::timeline::Timeline;

/// Projectiles are no longer shown after so many places of theirs.
const MAX_FLIGHT_POINTS: usize = 200_000;

/// A moment, and a place in whole units.
type Sighting = (i32, [i32; 3]);

/// Moments are milliseconds on the run's timer.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    played_ms: u32,
    charged_ms: u32,
    /// From each moment on: the frame rate, the checkpoints held, and how many there are.
    statuses: Vec<(i32, u16, u16, u16)>,
    flights: Vec<Vec<Sighting>>,
    blasts: Vec<Sighting>,
    /// Shots that hit at once: when, from where and to where.
    rays: Vec<(i32, [i32; 3], [i32; 3])>,
    /// `None` until a verifier has filmed the run.
    things: Option<Vec<Thing>>,
}

/// A door, a lift or a laser.
#[derive(Serialize)]
struct Thing {
    /// Its inline model; 0 for a beam.
    model: u32,
    /// Each server frame that changed it: its origin in eighths of a unit, and then its angles in 65,536ths of a turn
    /// or a beam's end. `None` where it went away.
    frames: Vec<(i32, Option<[[i16; 3]; 2]>)>,
}

/// The file for the viewer.
pub fn file(playback: &Playback, scene: Option<&Scene>) -> Vec<u8> {
    let run = Timeline::of(playback);
    let mut header = Header {
        played_ms: run.played_ms,
        charged_ms: run.charged_ms,
        things: scene.map(|scene| things(scene, &run)),
        ..Header::default()
    };
    let recorded = (0..playback.path.len()).map(|index| run.moment(playback.moment_of(index)));
    let timed = recorded.filter(|ms| (0.5..f64::from(run.played_ms) - 0.5).contains(ms));
    let moments: Vec<f64> = [0.0].into_iter().chain(timed).chain([run.played_ms.into()]).collect();

    let (mut samples, mut passed) = (Vec::new(), run.pose_at(0.0).sample);
    for &ms in &moments {
        let mut pose = run.pose_at(ms);
        pose.stance.set(Stance::SNAPPED, pose.stance.contains(Stance::SNAPPED) && pose.sample != passed);
        passed = pose.sample;
        let view = [pose.view[0], pose.view[1]].map(|degrees| (degrees / 360.0 * 65536.0).round() as i32 as i16);
        let numbers = pose.origin.map(|units| (units * 8.0).round() as i16).into_iter().chain(view);
        samples.extend((ms.round() as i32).to_le_bytes());
        samples.extend(numbers.chain([pose.speed().round() as i16]).flat_map(i16::to_le_bytes));
        samples.extend([pose.keys.bits(), pose.stance.bits()]);

        let status = playback.status_at(playback.moment_of(pose.sample));
        let tally = if status.laps.total > 0 { status.laps } else { status.checkpoints };
        let now = (status.rates.fps(), tally.done, tally.total);
        if header.statuses.last().is_none_or(|&(_, fps, done, total)| (fps, done, total) != now) {
            header.statuses.push((ms.round() as i32, now.0, now.1, now.2));
        }
    }
    header.flights = flights(playback, &moments);
    for event in playback.events.iter() {
        let ms = playback.moment_of(event.sample as usize) as i32;
        let units = |eighths: [i16; 3]| eighths.map(|eighths| i32::from(eighths) / 8);
        match event.kind {
            EventKind::Explosion { origin, weapon, .. } if weapon.burst(false, false).is_some() => {
                header.blasts.push((ms, units(origin)));
            }
            EventKind::Hitscan { origin, end, .. } => header.rays.push((ms, units(origin), units(end))),
            _ => {}
        }
    }
    super::pack(&header, &[&samples])
}

fn flights(playback: &Playback, moments: &[f64]) -> Vec<Vec<Sighting>> {
    let mut flights = Vec::<Vec<Sighting>>::new();
    // For each shot's number, its flight and the last moment at which it was seen. Numbers are used again.
    let mut latest = HashMap::<u16, (usize, usize)>::new();
    let seen =
        moments.iter().enumerate().flat_map(|(index, &ms)| playback.projectiles_at(ms).map(move |shot| (index, shot)));
    for (index, projectile) in seen.take(MAX_FLIGHT_POINTS) {
        let flying = latest.get(&projectile.shot).filter(|&&(_, last)| last + 1 == index);
        let flight = flying.map_or(flights.len(), |&(flight, _)| flight);
        flights.resize_with(flights.len().max(flight + 1), Vec::new);
        flights[flight].push((moments[index] as i32, projectile.origin.map(|units| units as i32)));
        latest.insert(projectile.shot, (flight, index));
    }
    flights
}

fn things(scene: &Scene, run: &Timeline) -> Vec<Thing> {
    let inline_model =
        |model: u8| scene.models.get(usize::from(model).checked_sub(1)?)?.strip_prefix('*')?.parse().ok();
    let (mut things, mut models) = (BTreeMap::<(u16, u32), Thing>::new(), HashMap::<u16, u32>::new());
    for change in &scene.changes {
        let Changed::Thing(number, look) = change.what else { continue };
        let mut note = |model: u32, place| {
            let thing = things.entry((number, model)).or_insert(Thing { model, frames: Vec::new() });
            if thing.frames.last().is_none_or(|last| last.1 != place) {
                thing.frames.push((run.moment(change.ms.into()) as i32, place));
            }
        };
        let shown = look.and_then(|look| match look.end {
            Some(end) => Some((0, [look.origin, end])),
            None => Some((inline_model(look.model)?, [look.origin, look.angles])),
        });
        // A checkpoint brush changes its model as it vanishes.
        if let Some(before) = models.remove(&number).filter(|&before| shown.is_none_or(|(model, _)| model != before)) {
            note(before, None);
        }
        if let Some((model, place)) = shown {
            note(model, Some(place));
            models.insert(number, model);
        }
    }
    things.into_values().collect()
}
