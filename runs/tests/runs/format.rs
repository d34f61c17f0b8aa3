use jump_runs::{Extras, Field, RunTime, replay::*};
use proptest::{collection::vec, prelude::*};

use crate::fixture;

/// The fixture in format 1.0. Every later build must read it.
const PINNED: &str = include_str!("replay-1.0.hex");

/// Gives edited bytes a correct checksum again.
fn resealed(mut bytes: Vec<u8>, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    edit(&mut bytes);
    let hash = blake3::hash(&bytes);
    [&bytes, &hash.as_bytes()[..8]].concat()
}

/// A file with the fixture's header and then the given sections.
fn with_sections(sections: &[(u8, &[u8])]) -> Vec<u8> {
    resealed(vec![0; 8], |bytes| {
        bytes.extend(b"Q2JR\x01\x00");
        let pinned = pinned();
        let header: (u8, &[u8]) = postcard::from_bytes(&pinned[6..]).unwrap();
        for section in [header].iter().chain(sections) {
            bytes.extend(postcard::to_stdvec(section).unwrap());
        }
    })
}

fn any_step() -> impl Strategy<Value = (Command, Sample)> {
    any::<([u8; 6], [i16; 3], [i16; 3], [[i16; 3]; 3], u16)>().prop_map(|(bytes, angles, moves, state, at)| {
        let [msec, buttons, impulse, light_level, keys, stance] = bytes;
        let ([forward, side, up], [origin, velocity, view]) = (moves, state);
        let (keys, stance) = (Keys::from_bits_retain(keys), Stance::from_bits_retain(stance));
        (
            Command { msec, buttons, angles, forward, side, up, impulse, light_level },
            Sample { at: at.into(), origin, velocity, view, keys, stance },
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_commands_and_path_come_back_exactly(mut steps in vec(any_step(), 1..120), walls: Vec<u32>, public: bool) {
        steps.sort_by_key(|(_, sample)| sample.at);
        let mut replay = fixture::replay();
        replay.header.span = Span::default();
        replay.events.clear();
        replay.path = steps.iter().map(|step| step.1).collect();
        replay.inputs = (!public).then(|| Inputs {
            commands: steps.iter().map(|step| step.0).collect(),
            frames: walls.into_iter().map(|wall_ms| FrameMark { commands: 1, wall_ms }).collect(),
            ..Inputs::default()
        });
        prop_assert_eq!(Replay::decode(&replay.encode()), Ok(replay));
    }

    #[test]
    fn damage_behind_a_good_checksum_gives_an_error_or_a_usable_replay(edits in vec(any::<(usize, u8)>(), 1..4)) {
        let forged = resealed(pinned(), |bytes| {
            let length = bytes.len();
            edits.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        });
        if let Ok(replay) = Replay::decode(&forged) {
            prop_assert!(replay.pose_at(replay.finish_moment()).sample < replay.path.len());
            prop_assert!(Replay::decode(&replay.without_inputs().encode()).is_ok());
        }
    }
}

fn pinned() -> Vec<u8> {
    hex::decode(PINNED.split_whitespace().collect::<String>()).unwrap()
}

#[test]
fn the_pinned_file_is_read_and_written() {
    assert_eq!(hex::encode(fixture::replay().encode()), hex::encode(pinned()));
    assert_eq!(Replay::decode(&pinned()), Ok(fixture::replay()));
    assert_eq!(Header::decode(&pinned()), Ok(fixture::replay().header));
}

#[test]
fn every_flipped_byte_and_every_cut_is_noticed() {
    let good = pinned();
    for at in 0..good.len() {
        let mut flipped = good.clone();
        flipped[at] ^= 0x10;
        assert!(Replay::decode(&flipped).is_err(), "flipped at {at}");
        assert!(Replay::decode(&good[..at]).is_err(), "cut at {at}");
    }
}

#[test]
fn a_later_minor_version_with_an_unknown_section_is_read() {
    let later = resealed(pinned(), |bytes| {
        bytes[5] = 9;
        bytes.splice(6..6, [100, 3, 1, 2, 3]);
    });
    assert_eq!(Replay::decode(&later), Ok(fixture::replay()));
}

#[test]
fn extras_add_one_section_that_a_reader_of_1_0_skips() {
    const WIND: Field<i32> = Field::new("wind");
    let mut replay = fixture::replay();
    replay.header.extras.set(WIND, -3);
    let expected = resealed(pinned(), |bytes| {
        let after_header = bytes.len() - postcard::take_from_bytes::<(u8, &[u8])>(&bytes[6..]).unwrap().1.len();
        bytes[5] = 1;
        bytes.splice(after_header..after_header, *b"\x07\x0b{\"wind\":-3}");
    });
    assert_eq!(replay.encode(), expected);
    assert_eq!(Header::decode(&expected).unwrap().extras.get(WIND), Some(-3));
    assert_eq!(Replay::decode(&replay.without_inputs().encode()).unwrap().header.extras, replay.header.extras);
    assert_eq!(Header::decode(&pinned()).unwrap().extras.get(WIND), None);

    assert!(matches!(Header::decode(&with_sections(&[(7, b"[1]")])), Err(DecodeError::Malformed(_))));
    let long = with_sections(&[(7, &[b' '; Extras::MAX_BYTES + 1])]);
    assert!(matches!(Header::decode(&long), Err(DecodeError::TooLarge { .. })));
}

#[test]
fn a_later_major_version_is_refused_by_name() {
    let error = Replay::decode(b"Q2JR\x02\x03 anything").unwrap_err();
    assert_eq!(error.to_string(), "the replay is in format 2.3, and this q2jump reads format 1: upgrade it");
}

#[test]
fn a_small_file_cannot_claim_much_memory() {
    let path_of = |count: u32| with_sections(&[(5, &postcard::to_stdvec(&(count, [0u8; 20])).unwrap()), (6, &[])]);
    assert_eq!(Replay::decode(&path_of(2_000_000)), Err(DecodeError::Malformed("a section claims more than it holds")));
    assert!(matches!(Replay::decode(&path_of(u32::MAX)), Err(DecodeError::TooLarge { .. })));

    let bomb = zstd::bulk::compress(&vec![0; 17 << 20], 1).unwrap();
    let file = with_sections(&[(5, &[1, 0]), (0x86, &bomb)]);
    assert!(matches!(Replay::decode(&file), Err(DecodeError::TooLarge { .. })));
}

#[test]
fn indices_outside_the_path_are_refused() {
    let edits: [fn(&mut Replay); 3] = [
        |replay| replay.header.span.finish = Some(500),
        |replay| replay.events.push(Event { sample: 500, kind: EventKind::Vanish { shot: 0 } }),
        |replay| replay.inputs.as_mut().unwrap().commands.push(Command::default()),
    ];
    for edit in edits {
        let mut replay = fixture::replay();
        edit(&mut replay);
        assert!(matches!(Replay::decode(&replay.encode()), Err(DecodeError::Malformed(_))));
    }
}

#[test]
fn the_commands_give_the_time() {
    assert_eq!(fixture::replay().command_time(), Some(RunTime::from_ms(2000)));
}

#[test]
fn a_public_copy_keeps_path_keys_and_events_but_no_inputs() {
    let full = fixture::replay();
    let public = Replay::decode(&full.without_inputs().encode()).unwrap();
    assert_eq!(public.inputs, None);
    assert!(public.path.len() < full.path.len() / 4);
    assert_eq!(public.finish_moment(), 2000.0);
    for ms in (-1000..2900).step_by(7).map(f64::from) {
        assert!((public.pose_at(ms).origin[0] - full.pose_at(ms).origin[0]).abs() < 0.01, "at {ms}");
        assert_eq!(public.pose_at(ms).origin[1], full.pose_at(ms).origin[1]);
    }
    assert!(public.path.iter().any(|sample| sample.keys.contains(Keys::JUMP)), "a tap of one command shows");
    assert_eq!(public.events.len(), full.events.len());
    let checkpoint = public.events.iter().find(|event| matches!(event.kind, EventKind::Checkpoint { .. })).unwrap();
    assert_eq!(public.moment_of(checkpoint.sample as usize), 800.0);
}
