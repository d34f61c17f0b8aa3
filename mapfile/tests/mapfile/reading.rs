//! Each line that an earlier mod read in another way, by a plainly written map that plays as that mod played it.

use jump_course::{Course, Entity};
use jump_mapfile::{Msets, Reading};

use crate::folder::{Folder, lane, warnings};

/// The map plays like `plain` under `reading`, and otherwise under the generous one, and `why` is said of it.
#[track_caller]
fn check(map: Folder, reading: Reading, plain: Folder, why: &str) {
    let generous = map.load().fingerprint;
    let map = map.file("ent/lane.reading", reading.word());
    let loaded = map.load();
    assert_eq!(loaded.fingerprint, plain.load().fingerprint, "{:?}", loaded.departures);
    assert_ne!(loaded.fingerprint, generous);
    let said: Vec<_> =
        map.files().check("lane", &Msets::default()).departures.iter().map(|it| it.to_string()).collect();
    assert!(said.iter().any(|line| line.contains(why)), "{said:?}");
    for (run, expected) in [(generous, Reading::Generous), (loaded.fingerprint, reading)] {
        assert_eq!(map.files().reading_of_run(&lane(), &Msets::default(), Some(run)), expected);
    }
}

#[track_caller]
fn check_alike(map: Folder, reading: Reading) {
    let generous = map.load().fingerprint;
    let map = map.file("ent/lane.reading", reading.word());
    assert_eq!(map.load().fingerprint, generous);
    assert_eq!(map.files().check("lane", &Msets::default()).departures, []);
}

fn cfg(text: &str) -> Folder {
    Folder::lane().file("ent/lane.cfg", text)
}

fn mset(key: &str) -> Folder {
    Folder::with(&Course::lane().world_key("mset", key))
}

fn with(entity: Entity) -> Folder {
    Folder::with(&Course::lane().entity(entity))
}

#[test]
fn classic_ignores_or_misreads_these_settings() {
    for (line, why) in [
        ("gravity 200", "line 1: gravity is 800 in classic, which needs a name, a space and a value in quotes"),
        ("gravity=\"200\"", "value in quotes"),
        ("\u{feff}gravity \"200\"", "has no setting of that name"),
        ("fasttele \"yes\"", "takes anything but a number for 0"),
        ("rocket \"2\"", "switches it on only at 1"),
        ("checkpoints \"2\"", "has no setting of that name"),
        ("railgun \"1\"", "has no setting of that name"),
        ("grenadelauncher \"1\"", "has no setting of that name"),
    ] {
        check(cfg(line), Reading::Classic, Folder::lane(), why);
    }
    for key in ["slowdoors 1", "railgun 1", "checkpoints 2", "gravity=200", "rocket 2", "fasttele on"] {
        check(mset(key), Reading::Classic, Folder::lane(), "maps/lane.bsp line 1");
    }
    check(cfg("damage \"on\""), Reading::Classic, cfg("damage 0"), "damage is 0 in classic");
    check(cfg("we \"1\""), Reading::Classic, cfg("weapons 1"), "takes it from this line");
    check(cfg("ezmode \"1\""), Reading::Ger, Folder::lane(), "ezmode is 0 in 1.35ger");
    check_alike(mset("railgun 1 gravity 200"), Reading::Ger);
    check_alike(cfg("; mine\r\n\tGRAV \"200\" // low\r\ntimelimit 5\r\n"), Reading::Classic);
}

#[test]
fn the_servers_defaults_are_read_as_classic_read_them() {
    let map =
        Folder::lane().file("jump_mod.cfg", "ggravity \"400\"\nghealth 100\n").file("ent/lane.reading", "classic");
    let generous = Msets { gravity: 400, health: 100, ..Msets::default() };
    let read = map.files().contents(&lane(), b"", &generous);
    assert_eq!((read.msets.gravity, read.msets.health), (400, 400));
    assert!(read.departures[0].to_string().starts_with("jump_mod.cfg line 2: health is 400 in classic"));
}

#[test]
fn classic_knows_nothing_of_these_entities_keys_and_flags() {
    let checkpoint = || Entity::new("cpbox_small").at([200, 0, 24]).key("count", 1);
    let clip = || Entity::new("jump_clip").at([200, 0, 24]).key("mins", "-8 -8 -8").key("maxs", "8 8 8");
    check(with(checkpoint().key("spawnflags", 1)), Reading::Classic, with(checkpoint()), "flag 1 means nothing");
    check_alike(with(checkpoint().key("spawnflags", 1)), Reading::Ger);
    check(with(clip().key("message", "Checkpoint")), Reading::Ger, with(clip()), "is a solid");

    let brush = |class| Entity::new(class).volume([200, -64, 8], [232, 64, 64]).key("speed", 100);
    check(with(brush("trigger_slower")), Reading::Classic, with(brush("func_group")), "does nothing in classic");
    check_alike(with(brush("trigger_slower")), Reading::Ger);
    check(with(brush("trigger_weapon")), Reading::Ger, with(brush("func_group")), "does nothing in 1.35ger");
}

#[test]
fn ger_has_finishes_and_triggers_of_its_own() {
    let zone = |class| Entity::new(class).volume([200, -64, 8], [232, 64, 64]);
    let map = |msets, entity| Folder::with(&Course::lane().world_key("mset", msets).entity(entity));
    let giving = |weapon| map("rocket 1", zone("trigger_finish").key("message", weapon));
    check(giving("weapon_rocketlauncher"), Reading::Ger, giving("weapon_shotgun"), "whatever weapon it names");
    check_alike(giving("weapon_rocketlauncher"), Reading::Classic);
    check_alike(giving("weapon_bfg"), Reading::Ger);

    let [finish, railgun] = ["weapon_finish", "weapon_railgun"].map(|class| map("railgun 1", zone(class)));
    check(finish, Reading::Ger, railgun, "is a railgun to pick up");

    let counted = || zone("trigger_multiple").key("count", 11);
    check(with(counted().key("target", "door")), Reading::Ger, with(counted()), "fires nothing");
    check_alike(with(counted().key("count", 10).key("target", "door")), Reading::Ger);
}

#[test]
fn classic_removes_a_finish_that_touches_a_solid() {
    let brush = |class, bottom| Entity::new(class).volume([200, -32, bottom], [232, 32, 64]);
    for bottom in [-8, 0, 1] {
        let (map, plain) = (with(brush("weapon_finish", bottom)), with(brush("func_group", bottom)));
        check(map, Reading::Classic, plain, "touches a solid");
    }
    check_alike(with(brush("weapon_finish", 2)), Reading::Classic);
    check_alike(with(brush("weapon_finish", 0)), Reading::Refresh);
    check(with(Entity::new("weapon_finish").at([200, 0, 15])), Reading::Ger, Folder::lane(), "touches a solid");
    let wall = || Course::lane().entity(brush("func_wall", 0));
    let in_wall = wall().entity(Entity::new("weapon_finish").at([190, 0, 32]));
    check(Folder::with(&in_wall), Reading::Classic, Folder::with(&wall()), "touches a solid");
}

#[test]
fn classic_stops_early_in_these_files() {
    let rem = |text: &str| Folder::lane().file("ent/lane.rem", text);
    let late = format!("JumpMod059\n{}weapon_\n", "func_door\n".repeat(20));
    for text in ["JumpMod059\n\nweapon_\n", "JumpMod059\r\nweapon_\r\n", "JumpMod059\nWeapon_\n", &late] {
        check(rem(text), Reading::Classic, Folder::lane(), "\"weapon_railgun\" stays in classic");
    }
    for text in ["JumpMod059\nweapon_\n", "JumpMod059\nweapon_", "weapon_\n", "1"] {
        check_alike(rem(text), Reading::Classic);
    }

    let add = |text: &str| Folder::lane().file("ent/lane.add", text);
    let bfg = "{\n\"classname\" \"weapon_bfg\"\n\"origin\" \"300 0 24\"\n}\n";
    check(add(&bfg.replace("weapon_bfg", "Weapon_BFG")), Reading::Classic, Folder::lane(), "is lost or changed");
    check(add(&format!("{bfg}# more\n{bfg}")), Reading::Classic, add(bfg), "ent/lane.add line 6");
    check_alike(add(&format!("\u{feff}// mine\n{bfg}").replace('\n', "\r\n")), Reading::Classic);
}

#[test]
fn refresh_has_settings_and_entities_of_its_own() {
    check(cfg("checkpoint_total 2"), Reading::Refresh, Folder::lane(), "has no setting of that name");
    check(cfg("gravity -100"), Reading::Refresh, Folder::lane(), "whole numbers from 0 up");
    check(mset("gravity 200").file("ent/lane.cfg", "rocket 2"), Reading::Refresh, mset("gravity 200 rocket 1"), "200");
    check_alike(cfg("checkpoints 2\ngravity \"200\"\r\n"), Reading::Refresh);
    check(Folder::lane().file("ent/lane.rem", "1"), Reading::Refresh, Folder::lane(), "has no such file");

    let door = || Entity::new("func_door").volume([200, -64, 0], [232, 64, 64]);
    check(with(door()), Reading::Refresh, with(door().key("speed", 500)), "moves at 1000");
    check(with(Entity::new("start_line").at([200, 0, 24])), Reading::Refresh, Folder::lane(), "does nothing");
    let spawns =
        Course::lane().point("info_player_deathmatch", [0, 0, 24]).point("info_player_deathmatch", [96, 0, 24]);
    let single = Folder::with(&spawns).file("ent/lane.cfg", "singlespawn 1");
    check(Folder::with(&spawns), Reading::Refresh, single, "only the first spawn point");
}

#[test]
fn the_file_reads_as_people_save_it_and_another_word_is_a_warning() {
    let utf16: Vec<u8> = "\u{feff}classic\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"\xef\xbb\xbf// why\r\n  \"Classic\" ", b"\nCLASSIC"] {
        assert_eq!(Folder::lane().file("ENT/Lane.Reading", bytes).load().reading, Reading::Classic);
    }
    let map = Folder::lane().file("ent/lane.reading", "strict").load();
    assert_eq!(map.reading, Reading::Generous);
    assert!(warnings(&map)[0].starts_with("ent/lane.reading line 1: \"strict\" is not a reading"));
}
