use jump_runs::replay::*;
use proptest::prelude::*;

use crate::fixture;

#[test]
fn a_classic_demo_keeps_its_path_keys_and_frame_rate() {
    let demo = fixture::replay().to_classic();
    assert_eq!(demo.len(), 21 * 28);
    let imported = Replay::decode(&Replay::from_classic(fixture::run(), &demo).unwrap().encode()).unwrap();
    let pose = imported.pose_at(550.0);
    assert_eq!((pose.origin, pose.speed(), pose.keys), ([387.5, 0.0, 24.0], 250.0, Keys::FORWARD));
    assert_eq!(imported.events[0].kind, EventKind::Rates(Rates { declared_fps: 120, ..Rates::default() }));
    let places = |demo: &[u8]| demo.chunks(28).map(|frame| frame[12..24].to_vec()).collect::<Vec<_>>();
    assert_eq!(places(&imported.to_classic()), places(&demo));
}

#[test]
fn a_refresh_blob_keeps_its_checkpoints() {
    let imported = Replay::from_refresh(fixture::run(), &fixture::replay().to_refresh()).unwrap();
    let checkpoint = Event { sample: 8, kind: EventKind::Checkpoint { entity: 0, held: 1, total: 0 } };
    assert_eq!(imported.events.last(), Some(&checkpoint));
}

#[test]
fn a_cut_demo_keeps_its_whole_frames_and_junk_is_refused() {
    let demo = fixture::replay().to_classic();
    assert_eq!(Replay::from_classic(fixture::run(), &demo[..100]).unwrap().path.len(), 3);
    assert_eq!(Replay::from_classic(fixture::run(), &demo[..27]), Err(LegacyError::Empty));
    assert_eq!(Replay::from_classic(fixture::run(), &[0xff; 56]), Err(LegacyError::BadFrame(0)));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn whatever_is_imported_can_be_stored(numbers in prop::collection::vec(-5000.0..5000.0f32, 7..200)) {
        let demo: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
        let replay = Replay::from_classic(fixture::run(), &demo).unwrap();
        prop_assert_eq!(Replay::decode(&replay.encode()), Ok(replay));
    }
}
