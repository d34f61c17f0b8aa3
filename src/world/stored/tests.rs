//! These run with `Kind::Newcomer` at the head of the live enum, which must disturb nothing that was released.

use std::collections::BTreeSet;

use super::snapshot::bytes_of;
use super::things::Thing;
use super::{Condition, Frozen, SharedState};
use crate::world::kind::Kind;
use crate::world::thing;

/// A line for each sample: its bytes in hex, and what they mean. Lines may be added, and never changed.
const RELEASED_THINGS: &str = include_str!("things.txt");

fn samples() -> impl Iterator<Item = (Vec<u8>, &'static str)> {
    let lines = RELEASED_THINGS.lines().map(|line| line.split_once(' ').unwrap());
    lines.map(|(bytes, meaning)| (hex::decode(bytes).unwrap(), meaning))
}

fn newcomer() -> thing::Thing {
    let (bytes, _) = samples().next().unwrap();
    thing::Thing { kind: Kind::Newcomer { size: 7 }, ..postcard::from_bytes::<Thing>(&bytes).unwrap().thaw() }
}

#[test]
fn released_things_keep_their_bytes_and_their_meaning() {
    for (bytes, meaning) in samples() {
        let stored: Thing = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(format!("{stored:?}"), meaning);
        assert_eq!(bytes_of(&stored.thaw()), bytes, "{meaning}");
    }
}

#[test]
fn a_new_kind_is_stored_after_all_the_others_which_each_have_a_sample() {
    let bytes = bytes_of(&newcomer());
    assert_eq!(postcard::from_bytes::<Thing>(&bytes).unwrap().thaw(), newcomer());

    let sampled: BTreeSet<u8> = samples().map(|(bytes, _)| bytes[0]).collect();
    assert_eq!(sampled, (0..bytes[0]).collect(), "things.txt needs a line for each kind");
}

#[test]
fn the_released_form_of_what_things_share_is_still_read() {
    let (one_firing, no_bolts, level_flags) = ([1, 5, 0, 90, 1, 2], [0; 32], [3]);
    let bytes = [&[1][..], &one_firing, &no_bolts, &level_flags].concat();
    let shared = postcard::from_bytes::<SharedState>(&bytes).unwrap().thaw();
    let firing = shared.delayed[0];
    assert_eq!((firing.source.0, firing.due, firing.activator, shared.level_flags), (5, 90, Some(2), 3));
}

#[test]
fn a_released_store_keeps_what_the_player_had() {
    let json = r#"{
        "progress": { "checkpoints": 6, "lap_checkpoints": 1, "laps": 2, "has_quad": true, "lap_began": 1500,
            "side": "Red", "has_flag": false, "items": [9], "lasting_gravity": 0.5, "passing_gravity": null },
        "vitals": { "health": 77, "armor": ["Combat", 40], "frames_to_regain": 3, "frames_dead": 0,
            "breath": { "water_level": 3, "frames_under": 12 } },
        "is_roped": false, "rests": [[9, 20]], "quiet_frames": 0,
        "last_frame": { "origin": [1, 2, 3], "velocity": [0, 0, 0], "view": [0, 90, 0], "speed": 0, "lost_footing": false }
    }"#;
    let condition = serde_json::from_str::<Condition>(json).unwrap().thaw();
    assert_eq!((condition.gains.checkpoints(), condition.gains.laps, condition.vitals.health), (2, 2, 77));
}
