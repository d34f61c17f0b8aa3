//! Rules that hold for any input.

use jump_course::Course;
use jump_mapfile::{Entity, Msets, Overrides};
use proptest::prelude::*;

use crate::folder::{Folder, lane};

fn junk() -> impl Strategy<Value = Vec<u8>> {
    let word = prop::sample::select(
        &[
            "{",
            "}",
            "\"",
            " ",
            "\n",
            "\r",
            "//",
            "/*",
            "*/",
            "\\",
            "classname",
            "origin",
            "mset",
            "gravity",
            "worldspawn",
            "-",
            "1e999",
            ".",
            "*1",
        ][..],
    );
    let piece =
        prop_oneof![4 => word.prop_map(|word| word.as_bytes().to_vec()), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_loads_with_one_world_and_printable_warnings(own in junk(), file in junk(), replace: bool) {
        let names = ["ent/lane.cfg", "ent/lane.add", "ent/lane.rem", if replace { "mapsent/lane.ent" } else { "unused" }];
        let map = names.iter().fold(Folder::empty(), |folder, name| folder.file(name, &file)).load_text(&own);
        prop_assert_eq!(map.entities.iter().rposition(|entity| entity.classname() == "worldspawn"), Some(0));
        prop_assert!(map.entities.iter().all(|entity| entity.origin().is_finite()));
        prop_assert!(map.warnings.iter().all(|warning| warning.to_string().bytes().all(|byte| (32..127).contains(&byte))));
    }

    #[test]
    fn a_damaged_bsp_gets_a_verdict(damage in prop::collection::vec((0..400_usize, any::<u8>()), 1..8)) {
        let mut bsp = Course::lane().to_bsp();
        for (at, byte) in damage {
            bsp[at] = byte;
        }
        let folder = Folder::empty().file("maps/lane.bsp", bsp);
        let readable = folder.files().check("lane", &Msets::default()).verdict != jump_mapfile::Verdict::Unreadable;
        prop_assert_eq!(folder.load_text(b"").fingerprint.is_resolved(), readable);
    }

    #[test]
    fn what_the_editor_saves_comes_back(message in "[\\x01-\\x19\\x20-\\x7f]{0,40}", origin in prop::array::uniform3(-4096_f32..4096.0)) {
        let mut entity = Entity::new("trigger_relay").with("message", &message);
        entity.set_vector("origin", origin.into());
        let folder = Folder::empty();
        Overrides { added: vec![entity.clone()], removed: Vec::new() }.save_added(folder.path(), &lane()).unwrap();
        let read = folder.load_text(b"").overrides.added.remove(0);
        prop_assert_eq!((read.get("message"), read.origin()), (entity.get("message"), origin.into()));
    }
}
