//! A lesson's route, played by the engine's own movement into a replay.

use glam::{IVec3, Vec3};
use jump_course::{Lesson, Route};
use jump_ffi::{Contents, MoveKind, MoveState, Slot, Touched, UserCmd, units};
use jump_runs::replay::{Command, Header, Keys, Playback, Replay, Sample, Span, Stance};
use jump_runs::{PlayerName, Run, RunTime, Timestamp};

use crate::game::Game;

/// Commands without a key, before the route.
const SETTLING: usize = 25;
/// As after a spawn. An eighth of a unit more changes which landings hold the player for a moment.
const STANDING_HEIGHT: f32 = 24.125;

/// A few hundred moves, by the rules of the player who asked. It touches nothing.
pub(super) fn play(game: &mut Game, slot: Slot, lesson: &Lesson) -> Playback {
    let mut state =
        MoveState { kind: MoveKind::NORMAL, gravity: game.level.msets().gravity as i16, ..MoveState::default() };
    state.set_motion(IVec3::from(lesson.start).as_vec3().with_z(STANDING_HEIGHT), Vec3::ZERO);
    let (mut path, mut start) = (Vec::new(), None);
    let steps = std::iter::repeat_n(Default::default(), SETTLING).chain(lesson.route.steps().iter().copied());
    for (index, step) in (0..).zip(steps) {
        let (forward, side, up) = (step.forward, step.side, if step.jump { 400 } else { 0 });
        let angles = [step.pitch, step.yaw, 0.0].map(units::angle_to_short);
        let command = UserCmd { msec: Route::MSEC, angles, forward, side, up, ..UserCmd::default() };
        let moved =
            game.engine.move_player(slot, state, command, index == 0, Contents::MASK_PLAYER_SOLID, &mut Touched::new());
        state = moved.state;
        let keys = Keys::of(&Command { forward, side, up, ..Command::default() });
        let stance = if moved.ground.is_some() { Stance::ON_GROUND } else { Stance::empty() };
        path.push(Sample {
            at: index * u32::from(Route::MSEC),
            origin: state.origin,
            velocity: state.velocity,
            view: angles,
            keys,
            stance,
        });
        start = start.or((!keys.is_empty()).then_some(index));
        if lesson.is_left_at(state.origin.map(|eighths| f32::from(eighths) / 8.0)) {
            break;
        }
    }
    let (start, finish) = (start.unwrap_or(0), path.len() as u32 - 1);
    let span = Span { start, finish: Some(finish), zero_at: start * u32::from(Route::MSEC) };
    let time = RunTime::from_ms((finish - start) * u32::from(Route::MSEC));
    let name = PlayerName::truncated(lesson.title.trim_start_matches("The ").as_bytes());
    let run = Run::imported(name, game.level.name.clone(), time, Timestamp::default());
    Playback::new(Replay {
        header: Header::new(run, span, None),
        path: path.into_iter().collect(),
        events: Default::default(),
        inputs: None,
    })
}
