//! `takeover`: from watching a replay to playing the rest of it.

use glam::Vec3;
use jump_ffi::{MoveFlags, Slot};
use jump_runs::RunTime;
use jump_runs::replay::{EventKind, Playback, Projectile, Stance, Weapon};

use super::{Snapshot, stores};
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::level::FRAME;
use crate::player::{Body, Mode};
use crate::replay::{self, Order, Outside};
use crate::weapon::{self, Launch};
use crate::world::{self, Notice, Pickup};

const FRAME_MS: f64 = FRAME.as_millis() as f64;
/// No fuse burns longer.
const LONGEST_FUSE_MS: f64 = 4000.0;

/// Stepping into a replay.
pub struct Takeover;

/// What changed a run's gear.
#[derive(Clone, Copy)]
enum Change {
    Notice(Notice),
    Equip(Weapon),
    Order(weapon::Order),
}

impl Feature for Takeover {
    fn commands(&self) -> &'static [Command] {
        const HELP: &str = "Puts you on Easy, into the moment of the replay that you are watching";
        const { &[Command::player(&["takeover"], "", HELP, takeover)] }
    }
}

fn takeover(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let (run, ms) = replay::watching(game, slot).ok_or("Watch a run first, with \"replay\".")?;
    let (run, sample) = (run.clone(), run.sample_at(ms));
    let movers = world::Moment::lasting(game, slot);
    // Joining gives the fresh health and gear of this map, on which the replay's gains are laid.
    stores::join_easy_at_the_start(game, slot);
    let fresh = Snapshot::of(game, slot);
    let moment = Snapshot { world: movers, ..moment_of(game, slot, &run, sample) };
    let why = "It is yours from here, and stored for \"recall\".";
    if stores::return_to(game, slot, moment.clone(), why).is_ok() {
        stores::keep_recent(game, slot, moment);
        return Ok(());
    }
    stores::return_to(game, slot, fresh, "You are at the start: something solid is where the replay was.")
}

fn moment_of(game: &mut Game, slot: Slot, run: &Playback, sample: usize) -> Snapshot {
    let notices = world::act(game, |scene| scene.retrace(slot, run, sample));
    let (mut moment, ms) = (Snapshot::of(game, slot), run.moment_of(sample));
    relive_gear(&mut moment, run, sample, notices);
    let (strength, gravity) = (weapon::strength(game, slot), game.level.msets().gravity as f32);
    for shown in run.projectiles_at(ms) {
        moment.arsenal.adopt(flight_of(shown, run, ms, gravity), strength);
    }
    Snapshot {
        body: body_at(run, ms, moment.body),
        elapsed: RunTime::from_ms(run.timer_at(ms)),
        splits: splits_until(run, ms),
        is_in_play: true,
        ..moment
    }
}

fn relive_gear(moment: &mut Snapshot, run: &Playback, last: usize, notices: Vec<(usize, Notice)>) {
    let (arsenal, powers) = (&mut moment.arsenal, &mut moment.condition.powers);
    let mut changes: Vec<_> = notices.into_iter().map(|(sample, notice)| (sample, Change::Notice(notice))).collect();
    for event in run.events_between(f64::NEG_INFINITY, run.moment_of(last)) {
        let change = match (event.kind, Outside::of_event(event.kind)) {
            (EventKind::Equip { weapon: Some(weapon) }, _) => Change::Equip(weapon),
            (_, Some((_, Outside::Order(Order::Weapon(order))))) => Change::Order(order),
            _ => continue,
        };
        changes.push((last.min(event.sample as usize), change));
    }
    changes.sort_by_key(|&(sample, _)| sample);
    let frames_between = |from, to| ((run.moment_of(to) - run.moment_of(from)) / FRAME_MS).round() as u16;
    let mut latest = 0;
    for (sample, change) in changes {
        arsenal.jetpack().burn(frames_between(std::mem::replace(&mut latest, sample), sample));
        match change {
            Change::Notice(Notice::Pickup(Pickup::Weapon(weapon))) | Change::Equip(weapon) => arsenal.issue(weapon),
            Change::Notice(Notice::Pickup(Pickup::Jetpack)) => arsenal.jetpack().strap_on(),
            Change::Notice(Notice::Pickup(Pickup::LoseAll)) => {
                arsenal.lose_all();
                arsenal.issue(Weapon::Blaster);
                powers.lose_armor();
            }
            Change::Notice(Notice::Pickup(pickup)) => arsenal.stow(pickup),
            Change::Notice(Notice::TookPowerArmor(armor)) => powers.take_armor(armor),
            Change::Order(weapon::Order::ToggleJetpack) => arsenal.jetpack().switch(),
            Change::Order(weapon::Order::TogglePowerArmor) => powers.switch_armor(),
            Change::Notice(_) | Change::Order(_) => {}
        }
        powers.cells = arsenal.cells();
    }
    arsenal.jetpack().burn(frames_between(latest, last));
}

/// A replay shows where a grenade is. Its speed follows from its last bounce, and its fuse from when it went off.
fn flight_of(shown: Projectile, run: &Playback, ms: f64, gravity: f32) -> Launch {
    let Projectile { weapon, origin, velocity, .. } = shown;
    let straight = Launch { weapon, origin: origin.into(), velocity: velocity.into(), frames: weapon::ROCKET_FRAMES };
    if !matches!(weapon, Weapon::GrenadeLauncher | Weapon::HandGrenade) {
        return straight;
    }
    let own_moments = |after, until| {
        run.events_between(after, until)
            .filter(|event| {
                use EventKind::{Bounce, Explosion, Shot, Vanish};
                matches!(event.kind, Shot { shot, .. } | Bounce { shot, .. } | Explosion { shot, .. } | Vanish { shot }
                if shot == shown.shot)
            })
            .map(|event| run.moment_of(event.sample as usize))
    };
    let flown_ms = own_moments(ms - LONGEST_FUSE_MS, ms).last().map_or(0.0, |bounced| ms - bounced);
    let fuse_ms = own_moments(ms, ms + LONGEST_FUSE_MS).last().map_or(LONGEST_FUSE_MS, |ended| ended - ms);
    let fall = if straight.velocity == Vec3::ZERO { 0.0 } else { gravity * flown_ms as f32 / 1000.0 };
    Launch { velocity: straight.velocity - Vec3::Z * fall, frames: (fuse_ms / FRAME_MS).ceil() as u32, ..straight }
}

fn splits_until(run: &Playback, ms: f64) -> Vec<RunTime> {
    let mut splits = Vec::new();
    for event in run.events_between(0.0, ms) {
        if let EventKind::Checkpoint { held, .. } = event.kind {
            splits.resize(held.into(), RunTime::from_ms(run.timer_at(run.moment_of(event.sample as usize))));
        }
    }
    splits
}

fn body_at(run: &Playback, ms: f64, fresh: Body) -> Body {
    let pose = run.pose_at(ms);
    let (origin, velocity, view_angles) = (pose.origin.into(), pose.velocity.into(), pose.view.into());
    let mut body = Body { mode: Mode::Walking, origin, velocity, view_angles, ..fresh };
    body.movement.flags.set(MoveFlags::ON_GROUND, pose.stance.contains(Stance::ON_GROUND));
    if pose.stance.contains(Stance::DUCKED) { body.crouched() } else { body }
}
