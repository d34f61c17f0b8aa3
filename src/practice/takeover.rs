//! `takeover`: from watching a replay to playing the rest of it.

use glam::Vec3;
use jump_ffi::{MoveFlags, Slot};
use jump_runs::RunTime;
use jump_runs::replay::{EventKind, Playback, Stance};

use super::{Snapshot, stores};
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::{Body, Mode};
use crate::replay;
use crate::weapon::Arsenal;
use crate::world::{Condition, World};

/// Stepping into a replay.
pub struct Takeover;

impl Feature for Takeover {
    fn commands(&self) -> &'static [Command] {
        const HELP: &str = "Puts you on Easy, into the moment of the replay that you are watching";
        const { &[Command::player(&["takeover"], "", HELP, takeover)] }
    }
}

fn takeover(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let (playback, ms) = replay::watching(game, slot).ok_or("Watch a run first, with \"replay\".")?;
    let playback = playback.clone();
    // Joining gives the fresh health and gear of this map, on which the replay's gains are laid.
    stores::join_easy_at_the_start(game, slot);
    let snapshot = moment_of(game, slot, &playback, ms);
    stores::keep_recent(game, slot, snapshot.clone().lasting());
    stores::return_to(game, slot, snapshot);
    game.tell(slot, "It is yours from here, and stored for \"recall\".");
    Ok(())
}

fn moment_of(game: &Game, slot: Slot, playback: &Playback, ms: f64) -> Snapshot {
    let states = &game.players[slot].states;
    let (mut condition, mut arsenal) = (states.get::<Condition>().clone(), states.get::<Arsenal>().clone());
    let (world, gravity) = (game.states.get::<World>(), game.level.msets().gravity);
    let ms = playback.moment_of(playback.sample_at(ms));
    let mut splits = Vec::new();
    for event in playback.events_between(f64::NEG_INFINITY, ms) {
        world.credit(&mut condition.gains, event.kind, gravity);
        match event.kind {
            EventKind::Equip { weapon: Some(weapon) } => arsenal.issue(weapon),
            EventKind::Checkpoint { held, .. } => {
                splits.resize(
                    held.into(),
                    RunTime::from_ms(playback.timer_at(playback.moment_of(event.sample as usize))),
                );
            }
            _ => {}
        }
    }
    playback.projectiles_at(ms).for_each(|projectile| arsenal.adopt(projectile));
    Snapshot {
        body: body_at(playback, ms, game.players[slot].body),
        condition,
        arsenal,
        elapsed: RunTime::from_ms(playback.timer_at(ms)),
        splits,
        is_finished: false,
    }
}

fn body_at(playback: &Playback, ms: f64, fresh: Body) -> Body {
    let pose = playback.pose_at(ms);
    let mut body = Body {
        mode: Mode::Walking,
        origin: Vec3::from(pose.origin),
        velocity: Vec3::from(pose.velocity),
        view_angles: Vec3::from(pose.view),
        view_height: pose.view_height(),
        ..fresh
    };
    body.movement.flags = MoveFlags::empty();
    body.movement.flags.set(MoveFlags::DUCKED, pose.stance.contains(Stance::DUCKED));
    body.movement.flags.set(MoveFlags::ON_GROUND, pose.stance.contains(Stance::ON_GROUND));
    body.movement.time = 0;
    body
}
