//! What changes a fingerprint, and what must not.

use jump_course::{Brush, Course};
use jump_mapfile::{Msets, Physics};
use jump_runs::{Fingerprint, FingerprintPart};

use crate::folder::{Folder, lane};

const TEXT: &str = r#"
{ "classname" "worldspawn" "message" "Lane" "sky" "space1" }
{ "classname" "info_player_start" "origin" "0 0 25" "angle" "90" }
{ "classname" "func_door" "model" "*1" "speed" "50" "lip" "4" "team" "a" "spawnflags" "32" "message" "Shut" }
{ "classname" "trigger_teleport" "model" "*2" "target" "far" }
{ "classname" "light" "targetname" "far" "origin" "500 0 64" "light" "300" }
{ "classname" "target_speaker" "noise" "world/amb1" "origin" "7 7 7" }
{ "classname" "jump_clip" "mins" "-8 -8 -8" "maxs" "8 8 8" "message" "checkpoint" "count" "2" }
{ "classname" "weapon_railgun" "origin" "900 0 24" }"#;

/// Every lump holds the same counted bytes, so the vector depends on no compiler.
fn counted_bsp() -> Vec<u8> {
    let entry = [160_u32.to_le_bytes(), 760_u32.to_le_bytes()].concat();
    [b"IBSP\x26\0\0\0".to_vec(), entry.repeat(19), (0..760).map(|n| (n % 7) as u8).collect()].concat()
}

fn of_text(text: &str) -> Fingerprint {
    Folder::lane().load_text(text.as_bytes()).fingerprint
}

/// Stored runs carry these hashes. If this test fails, the change needs a new fingerprint version.
#[test]
fn version_1_is_pinned() {
    let folder = Folder::empty().file("maps/lane.bsp", counted_bsp());
    let msets = Msets { gravity: 400, rocket: true, ..Msets::default() };
    let physics = Physics { air_accelerate: 10.0, ..Physics::default() };
    let print = folder.files().load(&lane(), TEXT.as_bytes(), &msets, &physics).fingerprint;
    assert_eq!(print.version, 1);
    assert_eq!(
        [print.bsp.unwrap(), print.entities, print.msets, print.physics, print.id()].map(|digest| digest.to_string()),
        [
            "4497b02079544651411f14c00cf25a9d",
            "917874881105fced214e22df220ed917",
            "d6b1fd18d281bb61d05ff029321f30c8",
            "b9c4b275c4d38c3064b32eb2a301a890",
            "3f9cb400094714d90909b998f6908216"
        ]
    );
}

#[test]
fn cosmetic_edits_change_nothing() {
    for (from, to) in [
        ("space1", "unit2_"),
        ("Shut", "Locked"),
        ("7 7 7", "8 8 8"),
        ("\"300\"", "\"100\""),
        ("\"50\"", "\"50.000\""),
        ("\"angle\" \"90\"", "\"angles\" \"0 90 0\""),
        ("\"speed\" \"50\" \"lip\" \"4\"", "\"LIP\" \"4\" \"speed\" \"50\" \"_note\" \"x\""),
        ("\"32\"", "\"288\""),
        ("\"sky\"", "\"mset\" \"timelimit 5 ghost 0 gravity 800\" \"sky\""),
        ("{ \"classname\" \"jump_clip\"", "{ classname light } { classname func_model } { \"classname\" \"jump_clip\""),
    ] {
        assert!(TEXT.contains(from), "{from}");
        assert_eq!(of_text(&TEXT.replace(from, to)), of_text(TEXT), "{to}");
    }
}

#[test]
fn edits_that_bear_on_a_time_change_their_part() {
    for (from, to, part) in [
        ("900 0 24", "899 0 24", FingerprintPart::Entities),
        ("500 0 64", "800 0 64", FingerprintPart::Entities),
        ("\"50\"", "\"51\"", FingerprintPart::Entities),
        ("\"checkpoint\"", "\"wall\"", FingerprintPart::Entities),
        ("*1", "*3", FingerprintPart::Entities),
        ("\"sky\"", "\"mset\" \"fasttele 1\" \"sky\"", FingerprintPart::Msets),
    ] {
        assert_eq!(of_text(&TEXT.replace(from, to)).differences(&of_text(TEXT)), [part], "{to}");
    }
}

#[test]
fn the_bsp_part_follows_shape_and_slickness_but_not_textures() {
    let with = |brush: Brush| Folder::with(&Course::lane().brush(brush)).load().fingerprint.bsp;
    let step = || Brush::cuboid([100, -32, 0], [164, 32, 16]);
    assert_eq!(with(step().texture("other/stone")), with(step()));
    assert_ne!(with(step().slick()), with(step()));
    assert_ne!(with(Brush::cuboid([100, -32, 0], [164, 32, 17])), with(step()));
}
