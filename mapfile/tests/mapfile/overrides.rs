//! `.cfg`, `.add`, `.rem` and `.ent` files, clean and as people save them.

use glam::Vec3;
use jump_course::Course;
use jump_mapfile::{Entity, Mset, MsetKind, Msets, Overrides};

use crate::folder::{Folder, classes, lane, warnings};

const CFG: &str = "gravity \"400\"\nrocket \"1\"\n";
const ADD: &str = "{\n\"classname\" \"jumpbox_small\"\n\"origin\" \"8 -16 24.5\"\n}\n{\n\"classname\" \"cpbox_large\"\n\"count\" \"3\"\n}\n";
const REM: &str = "JumpMod059\nweapon_\n";

fn saved_forms(clean: &str) -> Vec<Vec<u8>> {
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(" \"", "\t\t\"").replace('\n', " \t\n  "),
        clean.to_uppercase(),
        clean.replace('"', ""),
        clean.replace("\"\n", "\n"),
        clean.replace(" \"", " \u{201c}").replace("\"\n", "\u{201d}\n"),
        format!("// by Ann\n; old\n# note\n/* two\nlines */\n\n{}", clean.replace('\n', " // why\n\n")),
        clean.trim_end().to_owned(),
    ];
    texts.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]).collect()
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for (file, clean) in [("ent/lane.cfg", CFG), ("ent/lane.add", ADD), ("ent/lane.rem", REM)] {
        let expected = Folder::lane().file(file, clean).load();
        assert_ne!(expected.fingerprint, Folder::lane().load().fingerprint, "{file} has an effect");
        for bytes in saved_forms(clean) {
            let map = Folder::lane().file(file, &bytes).load();
            let shown = String::from_utf8_lossy(&bytes);
            assert_eq!(warnings(&map), [""; 0], "{shown}");
            assert_eq!((&map.entities.len(), &map.msets), (&expected.entities.len(), &expected.msets), "{shown}");
            assert_eq!(map.fingerprint, expected.fingerprint, "{shown}");
        }
    }
}

#[test]
fn file_names_match_in_any_case() {
    assert_eq!(Folder::lane().file("Ent/LANE.Cfg", CFG).load().msets.gravity, 400);
}

#[test]
fn every_spelling_of_every_mset_is_read_from_both_places() {
    for mset in Mset::ALL {
        let value = match mset.kind {
            MsetKind::Switch if mset.value(&Msets::default()) == "1" => "0",
            MsetKind::Switch => "1",
            _ => "3",
        };
        for name in mset.spellings() {
            let from_file = Folder::lane().file("ent/lane.cfg", format!("{name} \"{value}\"")).load();
            let from_map = Folder::with(&Course::lane().world_key("mset", format!("{name} {value}"))).load();
            for map in [from_file, from_map] {
                let changed: Vec<_> = map.msets.differences(&Msets::default()).map(|mset| mset.name).collect();
                assert_eq!((changed, mset.value(&map.msets)), (vec![mset.name], value.to_owned()));
            }
        }
    }
}

#[test]
fn a_cfg_file_replaces_the_worldspawn_key_and_says_what_is_lost() {
    let map =
        Folder::with(&Course::lane().world_key("mset", "gravity 200 fasttele 1")).file("ent/lane.cfg", CFG).load();
    assert_eq!((map.msets.gravity, map.msets.fasttele), (400, false));
    assert_eq!(warnings(&map), ["ent/lane.cfg: replaces the map's own settings; add fasttele \"1\" to keep that one"]);
}

#[test]
fn bad_settings_are_named_and_the_rest_apply() {
    let map = Folder::lane().file("ent/lane.cfg", "checkpoint 2\n\ngravty 100\nregen lots\nhealth 5000\nbfg\n").load();
    assert_eq!(
        warnings(&map),
        [
            "ent/lane.cfg line 3: \"gravty\" is not a map setting (did you mean \"gravity\"?)",
            "ent/lane.cfg line 4: regen takes -100 to 100, not \"lots\"; it stays 100",
            "ent/lane.cfg line 5: health takes 0 to 999, not \"5000\"; 5000 is used",
            "ent/lane.cfg line 6: bfg takes 0 or 1, not \"\"; it stays 0",
        ]
    );
    assert_eq!(map.msets, Msets { checkpoint_total: 2, health: 5000, ..Msets::default() });
}

#[test]
fn the_command_refuses_values_out_of_range() {
    let mut msets = Msets::default();
    assert_eq!(msets.set("health", "5000").unwrap_err().to_string(), "health takes 0 to 999, not \"5000\"");
    assert_eq!(msets, Msets::default());
    assert_eq!(msets.set("CHECKPOINTS", "4").unwrap().name, "checkpoint_total");
}

#[test]
fn a_broken_entity_costs_only_itself() {
    let text = "junk\n{\n\"origin\" \"1 2 3\"\n}\n{\n\"classname\" \"jump_time\"\n\"angle\"\n\"origin\" \"1,2,3\"\n{ classname jump_score }";
    let map = Folder::lane().file("ent/lane.add", text).load();
    assert_eq!(classes(&map)[classes(&map).len() - 2..], ["jump_time", "jump_score"]);
    let lines: Vec<_> = map.warnings.iter().map(|warning| warning.line.unwrap()).collect();
    assert_eq!(lines, [1, 2, 7, 8, 5], "{:#?}", warnings(&map));
}

#[test]
fn slips_in_keys_and_numbers_are_named() {
    let map =
        Folder::lane().file("ent/lane.add", "{\nclassname cpbox_small\norign \"1 2 3\"\ncount 1,5\n_note x\n}").load();
    assert_eq!(
        warnings(&map),
        [
            "ent/lane.add line 3: \"orign\" is not a key, and is ignored (did you mean \"origin\"?)",
            "ent/lane.add line 4: count \"1,5\" is not a number; it reads as 1",
        ]
    );
}

#[test]
fn a_replacement_is_filtered_and_then_added_to() {
    let replacement = "{ classname info_player_deathmatch } { classname worldspawn mset singlespawn 1\n}
        { classname info_player_deathmatch } { classname weapon_bfg } { classname light spawnflags 2048 }";
    let map = Folder::lane()
        .file("mapsent/lane.ent", replacement)
        .file("ent/lane.rem", REM)
        .file("ent/lane.add", "{ classname weapon_railgun }")
        .load();
    assert_eq!(classes(&map), ["worldspawn", "info_player_deathmatch", "weapon_railgun"]);
}

#[test]
fn an_empty_replacement_leaves_the_map_alone() {
    let map = Folder::lane().file("mapsent/lane.ent", "").load();
    assert_eq!(map.entities, Folder::lane().load().entities);
    assert_eq!(warnings(&map), ["mapsent/lane.ent: holds no entities, so the map's own are used"]);
}

#[test]
fn the_oldest_removal_files_are_a_bit_mask() {
    let removed = Folder::lane().file("ent/lane.rem", "6").load().overrides.removed;
    assert_eq!(removed, ["info_player_deathmatch", "trigger_", "func_button"]);
}

#[test]
fn keys_read_as_in_c() {
    let text = br#"{ "classname" "worldspawn" "Wait" "1.5x" "lip" " -7.9" "dmg" "x1" "speed" "1e2" "speed" ".5e1"
        "origin" "1 2" "angles" "1 2 3" "angle" "90" "message" "a\nb\tc" "spawnflags" "1793" }"#;
    let world = &Folder::lane().load_text(text).entities[0];
    assert_eq!(
        (world.float("wait"), world.int("lip"), world.int_or("dmg", 2), world.float("speed")),
        (1.5, -7, 2, 5.0)
    );
    assert_eq!((world.origin(), world.angles()), (Vec3::new(1.0, 2.0, 0.0), Vec3::new(0.0, 90.0, 0.0)));
    assert_eq!((world.bytes("message").unwrap(), world.flags()), (b"a\nb\\c".to_vec(), 1));
}

#[test]
fn saved_edits_load_again_and_empty_ones_leave_no_file() {
    let folder = Folder::lane().file("ent/LANE.add", ADD);
    let mut added = Entity::new("jumpbox_large").with("message", "say \"hi\"\n}");
    added.set_vector("origin", Vec3::new(0.125, -3.0, 1e-3));
    let edits = Overrides { added: vec![added.clone()], removed: vec!["weapon_".to_owned()] };
    let msets = Msets { gravity: -5, edited_by: "a \"b\"; $c".to_owned(), ..Msets::default() };
    edits.save_added(folder.path(), &lane()).unwrap();
    edits.save_removed(folder.path(), &lane()).unwrap();
    let changed: Vec<_> = msets.differences(&Msets::default()).collect();
    msets.save(&changed, &Entity::new("worldspawn"), folder.path(), &lane()).unwrap();

    let map = folder.load();
    assert_eq!((&map.msets, &map.overrides.removed, map.warnings.len()), (&msets, &edits.removed, 0));
    assert!(map.overrides.added.iter().map(Entity::to_string).eq([added.to_string()]));

    Overrides::default().save_added(folder.path(), &lane()).unwrap();
    Overrides::default().save_removed(folder.path(), &lane()).unwrap();
    Msets::clear(folder.path(), &lane()).unwrap();
    assert_eq!(std::fs::read_dir(folder.path().join("ent")).unwrap().count(), 0);
}

#[test]
fn a_failed_save_names_the_file() {
    let folder = Folder::lane().file("ent", "a file where the folder should be");
    let error = Msets::default().save(&[], &Entity::new("worldspawn"), folder.path(), &lane()).unwrap_err();
    assert!(error.to_string().contains("lane.cfg"), "{error}");
}
