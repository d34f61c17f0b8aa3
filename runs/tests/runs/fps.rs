use jump_runs::replay::*;

use crate::fixture;

/// How real clients pace `cl_maxfps` 120, 90, 60, 30 and 20, and what each should read.
const PACES: [(&[u8], u16); 12] = [
    (&[8], 125),
    (&[8, 8, 9], 125),
    (&[7, 7, 7, 7, 7, 14], 125),
    (&[6, 6, 6, 12, 6, 6, 12, 6, 12], 125),
    (&[11], 91),
    (&[14, 7, 14, 14, 7, 14, 7], 91),
    (&[16], 63),
    (&[17, 17, 17, 17, 33], 50),
    (&[33], 30),
    (&[33, 33, 34], 30),
    (&[35, 35, 35, 28], 30),
    (&[50], 20),
];

fn lasting(pace: &[u8], ms: u32) -> Vec<u8> {
    let count = ms as usize * pace.len() / pace.iter().map(|&msec| usize::from(msec)).sum::<usize>();
    pace.iter().copied().cycle().take(count).collect()
}

/// The readings that some commands give, without repeats.
fn readings(meter: &mut FpsMeter, commands: &[u8]) -> Vec<u16> {
    let read = |&msec: &u8| {
        meter.count(msec);
        meter.fps()
    };
    let mut readings: Vec<u16> = commands.iter().map(read).collect();
    readings.dedup();
    readings
}

#[test]
fn after_any_switch_the_reading_settles_and_stays() {
    for (before, _) in PACES {
        for (after, fps) in PACES {
            let mut meter = FpsMeter::default();
            readings(&mut meter, &lasting(before, 3000));
            let commands = lasting(after, 70_000);
            let (settling, steady) = commands.split_at(lasting(after, 700).len());
            readings(&mut meter, settling);
            assert_eq!(readings(&mut meter, steady), [fps], "{before:?}, then {after:?}");
        }
    }
}

#[test]
fn a_switch_for_one_jump_shows_at_once_and_nothing_in_between() {
    let mut meter = FpsMeter::default();
    assert_eq!(readings(&mut meter, &[8; 100]), [0, 125]);
    assert_eq!(readings(&mut meter, &[33; 2]), [125, 30]);
    assert_eq!(readings(&mut meter, &[33; 10]), [30]);
    assert_eq!(readings(&mut meter, &[8; 8]), [30, 125]);
}

#[test]
fn hitches_and_commands_cut_short_by_a_key_are_not_a_rate() {
    for (pace, odd) in [(8, &[250][..]), (8, &[20]), (8, &[0, 0, 0]), (33, &[4]), (33, &[10, 56])] {
        let mut meter = FpsMeter::default();
        let fps = readings(&mut meter, &[pace; 50])[1];
        assert_eq!(readings(&mut meter, &[odd, &[pace; 40]].concat().repeat(20)), [fps], "{odd:?} among {pace}");
    }
}

/// With 0.4 s at 30 fps from 1.0 s on, and the smeared figure that the first release recorded for it.
fn switching() -> Replay {
    let mut replay = fixture::replay();
    let length = |n: usize| if (251..263).contains(&n) { 33 } else { 8 };
    let inputs = replay.inputs.as_mut().unwrap();
    inputs.commands = inputs.commands.iter().enumerate().map(|(n, &it)| Command { msec: length(n), ..it }).collect();
    let at = |n: usize| (0..=n).map(|n| u32::from(length(n))).sum();
    replay.path = replay.path.iter().enumerate().map(|(n, &sample)| Sample { at: at(n), ..sample }).collect();
    let smeared = Rates { declared_fps: 120, measured_fps: 103, is_async: Some(false) };
    replay.events.push(Event { sample: 310, kind: EventKind::Rates(smeared) });
    replay
}

#[test]
fn a_replay_and_each_of_its_copies_show_the_switch_where_it_was() {
    let shown = |replay| {
        let playback = Playback::new(replay);
        [-900.0, 950.0, 1150.0, 1350.0, 1550.0, 1950.0].map(|ms| playback.fps_at(ms))
    };
    let public = Replay::decode(&switching().without_inputs().encode()).unwrap();
    assert_eq!(shown(switching()), [125, 125, 30, 30, 125, 125]);
    assert_eq!(shown(public), [125, 125, 30, 30, 125, 125]);
    let classic = Replay::from_classic(fixture::run(), &switching().to_classic()).unwrap();
    assert_eq!(shown(classic)[1..], [120, 30, 30, 120, 120]);
}
