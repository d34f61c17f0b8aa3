use jump_runs::replay::*;
use proptest::prelude::*;

use crate::fixture::{self, TELEPORT};

#[test]
fn a_pose_lies_between_its_samples_and_holds_at_the_ends() {
    let replay = fixture::replay();
    let x = |ms| replay.pose_at(ms).origin[0];
    assert_eq!([x(0.0), x(2.0), x(8.0), x(-9000.0), x(9000.0)], [250.0, 250.5, 252.0, 0.0, 998.0]);
}

#[test]
fn a_path_of_no_length_still_has_a_sample_for_every_moment() {
    let mut replay = fixture::replay();
    replay.path = std::iter::repeat_n(Sample::default(), 20).collect();
    replay.header.span.zero_at = 0;
    assert_eq!([-1.0, 0.0, 1.0].map(|ms| replay.sample_at(ms)), [0, 19, 19]);
}

#[test]
fn a_teleport_never_blends() {
    let replay = fixture::replay();
    let moment = replay.moment_of(TELEPORT as usize);
    assert_eq!([moment - 0.1, moment].map(|ms| replay.pose_at(ms).origin[1]), [0.0, 100.0]);
}

#[test]
fn the_view_turns_the_short_way_round() {
    let replay = fixture::replay();
    let yaw = replay.pose_at(replay.moment_of(218) + 4.0).view[1];
    assert!((yaw.abs() - 180.0).abs() < 0.5, "{yaw}");
}

#[test]
fn a_lift_that_steps_once_a_frame_rises_evenly() {
    let mut replay = fixture::replay();
    let on_lift = |n: u32| Sample {
        at: n * 10,
        origin: [0, 0, (n / 10 * 160) as i16],
        stance: if n.is_multiple_of(10) { Stance::CARRIED } else { Stance::empty() },
        ..Sample::default()
    };
    replay.path = (0..100).map(on_lift).collect();
    replay.header.span.zero_at = 0;
    for ms in (100..900).step_by(3) {
        let height = replay.pose_at(ms.into()).origin[2];
        assert!((height - (ms - 100) as f32 * 0.2).abs() < 0.01, "{height} at {ms}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_track_behaves_as_a_list(length in 0..3000usize, room_every in 1..2000usize, probe in 0..3100usize) {
        let mut track = Track::default();
        for item in 0..length {
            track.push(item);
            if item % room_every == 0 {
                track.make_room();
            }
        }
        let copy = track.clone();
        track.drop_first(probe, |item| *item -= probe);
        prop_assert!(track.iter().copied().eq(0..length.saturating_sub(probe)));
        prop_assert!(copy.iter().copied().eq(0..length));
        prop_assert_eq!(copy.partition_point(|&item| item < probe), probe.min(length));
        prop_assert_eq!((copy.last(), track.last()), (copy.iter().next_back(), track.iter().next_back()));
        track.clear();
        prop_assert_eq!(track.last(), None);
    }

    #[test]
    fn a_search_from_any_guess_finds_the_same_point(length in 0..1500usize, probe in 0..520usize) {
        // Each item three times, as commands of no length leave a sample's time.
        let track: Track<usize> = (0..length).map(|index| index / 3).collect();
        let before = |item: &usize| *item < probe;
        for guess in (0..length + 10).chain([usize::MAX]) {
            prop_assert_eq!(track.partition_point_near(guess, before), track.partition_point(before), "{}", guess);
        }
    }
}
