use jump_runs::replay::*;
use jump_runs::review::{self, Handwriting};
use jump_runs::*;

use crate::fixture;

const COMMANDS: usize = 1500;

/// Twelve seconds of swaying mouse and uneven jumps, in the air at 500 units a second along x.
fn by_hand(seed: u64) -> Vec<Command> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut angles, mut jumping, mut left) = ([0i16; 3], false, 0);
    let command = |n: usize| {
        angles[0] += 12 * random.i16(-1..=1);
        angles[1] = angles[1].wrapping_add(12 * (((n as f32 / 40.0).sin() * 12.0) as i16 + random.i16(-2..=2)));
        if left == 0 {
            (jumping, left) = (!jumping, random.u8(20..26));
        }
        left -= 1;
        Command { msec: 8, angles, forward: 400, up: if jumping { 200 } else { 0 }, ..Command::default() }
    };
    (0..COMMANDS).map(command).collect()
}

fn replay_of(commands: &[Command]) -> Replay {
    let time = RunTime::from_ms(8 * commands.len() as u32);
    let run = Run { id: RunId::random(), command_time: Some(time), wall_time: time, time, ..fixture::run() };
    let span = Span { start: 0, finish: Some(commands.len() as u32 - 1), zero_at: 0 };
    let frames = (0..120).map(|n| FrameMark { commands: n * 25 / 2, wall_ms: n * 100 }).collect();
    let sample = |command: &Command| Sample { velocity: [4000, 0, 0], view: command.angles, ..Sample::default() };
    Replay {
        header: Header::new(run, span, None),
        path: commands.iter().map(sample).collect(),
        events: Track::default(),
        inputs: Some(Inputs { commands: commands.iter().copied().collect(), frames, ..Inputs::default() }),
    }
}

fn kinds(replay: &Replay) -> Vec<String> {
    review::flags(replay).into_iter().map(|flag| flag.kind).collect()
}

fn kinds_after(edit: impl Fn(usize, &mut Command)) -> Vec<String> {
    let mut commands = by_hand(1);
    commands.iter_mut().enumerate().for_each(|(n, command)| edit(n, command));
    kinds(&replay_of(&commands))
}

#[test]
fn uneven_play_and_replays_without_inputs_raise_nothing() {
    for seed in 0..20 {
        assert_eq!(review::flags(&replay_of(&by_hand(seed))), []);
    }
    assert_eq!(review::flags(&fixture::replay().without_inputs()), []);
    assert!(kinds_after(|_, command| (command.angles, command.up) = ([0; 3], 0)).is_empty());
}

#[test]
fn clocks_may_differ_by_a_dropped_fraction_and_no_more() {
    for (wall_ms, is_flagged) in [(13_400, false), (11_800, false), (14_500, true), (11_000, true)] {
        let mut replay = replay_of(&by_hand(1));
        replay.header.run.wall_time = RunTime::from_ms(wall_ms);
        assert_eq!(kinds(&replay) == ["clocks_disagree"], is_flagged, "{wall_ms}");
    }
}

#[test]
fn a_long_stall_is_named_with_its_place() {
    let stalled_for = |frames: u32| {
        let mut replay = replay_of(&by_hand(1));
        replay.inputs.as_mut().unwrap().frames.drop_first(0, |mark| {
            if (4000..=4000 + 100 * frames).contains(&mark.wall_ms) {
                mark.commands = 500;
            }
        });
        review::flags(&replay)
    };
    assert_eq!(stalled_for(4), []);
    assert_eq!(stalled_for(15)[0].detail, "nothing arrived for 1.500 s before command 500");
}

#[test]
fn a_second_without_frames_stands_out() {
    let mut replay = replay_of(&by_hand(1));
    let frames = &mut replay.inputs.as_mut().unwrap().frames;
    *frames = frames.iter().copied().filter(|mark| !(4000..5000).contains(&mark.wall_ms)).collect();
    assert_eq!(kinds(&replay), ["frames_missing"]);
}

#[test]
fn scripts_stand_out() {
    assert_eq!(kinds_after(|n, command| command.up = if n % 80 < 5 { 200 } else { 0 }), ["regular_timing"]);
    let zigzag = |n: usize| (n % 160).abs_diff(80) as i16 * 150;
    assert_eq!(kinds_after(|n, command| command.angles[1] = zigzag(n)), ["regular_turning"]);
    let best = ((297.0f32 / 500.0).acos().to_degrees() * 65536.0 / 360.0) as i16;
    assert_eq!(kinds_after(|_, command| command.angles[1] = best), ["perfect_strafing"]);
}

#[test]
fn a_copy_is_found_however_it_is_turned_and_spliced() {
    let original = Handwriting::of(&replay_of(&by_hand(1)));
    let strangers: Vec<_> = (2..30).map(|seed| Handwriting::of(&replay_of(&by_hand(seed)))).collect();
    assert_eq!(original.copied_from(strangers.iter().chain([&original])), None);

    let mut commands = by_hand(99);
    for (command, source) in commands[700..].iter_mut().zip(&by_hand(1)[100..400]) {
        command.angles = source.angles.map(|angle| angle.wrapping_add(5000));
    }
    let mut copy = replay_of(&commands);
    copy.header.run.date = Timestamp::from_ms(copy.header.run.date.ms() + 1);
    let copy = Handwriting::of(&copy);
    let flag = copy.copied_from(strangers.iter().chain([&original])).unwrap();
    assert!(flag.detail.contains("% of its mouse movement is that of the 12.000 by Ann"), "{flag:?}");
    assert_eq!(original.copied_from([&copy]), None, "the earlier run is not the copy");
}

#[test]
fn two_runs_that_only_hold_forward_are_not_copies() {
    let straight = || Handwriting::of(&replay_of(&[Command { msec: 8, forward: 400, ..Command::default() }; 500]));
    assert_eq!(straight().copied_from([&straight()]), None);
}
