//! Archives and folders as mappers make them, and the files that a map needs.

use jump_course::archive::{pak, zip};
use jump_course::{Brush, Course, Entity};
use jump_mapfile::{Bundle, BundleError, BundleLimits, FileKind, Msets, is_retail, skins_of};

use crate::folder::{Folder, lane};

fn open(name: &str, bytes: &[u8], limits: BundleLimits) -> Result<(Bundle, Folder), BundleError> {
    let folder = Folder::empty().file("sent", bytes);
    Ok((Bundle::of_file(&folder.path().join("sent"), name, limits)?, folder))
}

/// Each file as `game path=contents`, and then what is left out.
fn listing(bundle: &Bundle) -> Vec<String> {
    let files = bundle.files().map(|(path, _)| format!("{path}={}", text(bundle, path).unwrap()));
    files.chain(bundle.left_out().iter().map(|file| format!("{} {}", file.name, file.reason))).collect()
}

fn text(bundle: &Bundle, path: &str) -> Option<String> {
    let mut bytes = Vec::new();
    bundle.unpack(bundle.find(path)?, &mut bytes).unwrap();
    Some(String::from_utf8(bytes).unwrap())
}

#[test]
fn every_way_of_packing_a_map_gives_the_same_files() {
    let tidy = [("maps/Sky#1!.bsp", "map"), ("ent/sky#1!.cfg", "msets"), ("textures/ann/wall.wal", "wall")];
    let named = |names: [&'static str; 3]| [(names[0], "map"), (names[1], "msets"), (names[2], "wall")];
    let littered = [
        &named(["My Map/jump/maps/Sky#1!.bsp", "My Map/jump/ent/Sky#1!.cfg", "My Map/jump/textures/ann/wall.wal"])[..],
        &[("__MACOSX/My Map/jump/maps/._Sky#1!.bsp", "fork"), ("My Map/.DS_Store", ""), ("My Map/Thumbs.db", "")],
        &[("My Map/jump/maps/._Sky#1!.bsp", "fork"), ("My Map/jump/", "")],
    ];
    let archives = [
        zip(&tidy),
        pak(&tidy),
        zip(&littered.concat()),
        zip(&named(["MAPS\\Sky#1!.BSP", "Ent\\SKY#1!.CFG", ".\\Textures\\Ann\\WALL.wal"])),
        zip(&named(["Sky#1!.bsp", "sky#1!.cfg", "maps/textures/ann/wall.wal"])),
        zip(&named(["/maps/Sky#1!.bsp", "../../ent/sky#1!.cfg", "C:\\quake2\\jump\\textures\\ann\\wall.wal"])),
        zip(&[("release/pak7.pak", pak(&tidy))]),
        zip(&[("sky.pkz", zip(&tidy))]),
    ];
    for (index, archive) in archives.iter().enumerate() {
        let (bundle, _folder) = open("wrong name.dat", archive, BundleLimits::UPLOAD).unwrap();
        assert_eq!(
            listing(&bundle),
            ["ent/sky#1!.cfg=msets", "maps/sky#1!.bsp=map", "textures/ann/wall.wal=wall"],
            "{index}"
        );
        assert_eq!(bundle.maps().map(|map| map.as_str()).collect::<Vec<_>>(), ["Sky#1!"]);
    }
}

#[test]
fn what_is_not_taken_is_named_with_its_reason() {
    let files = [
        ("old/lane.bsp", "draft"),
        ("pack/maps/lane.bsp", "final"),
        ("ReadMe.txt", ""),
        ("game.so", ""),
        ("sources.zip", "Rar!"),
        ("maps/my map.bsp", ""),
        ("maps/q2dm1.bsp", ""),
        ("textures/e1u1/floor3_3.wal", ""),
        ("ent/lane.add", &" ".repeat((1 << 20) + 1)),
    ];
    let (bundle, _folder) = open("lane.zip", &zip(&files), BundleLimits::UPLOAD).unwrap();
    let mut lines = listing(&bundle);
    lines.sort();
    assert_eq!(
        lines,
        [
            "ReadMe.txt is not a kind of file that a map uses",
            "ent/lane.add is larger than 1 MiB, the limit for its kind",
            "game.so is not a kind of file that a map uses",
            "maps/lane.bsp=final",
            "maps/my map.bsp must be renamed: a map's name cannot hold ' '",
            "maps/q2dm1.bsp comes with Quake 2",
            "old/lane.bsp is a second maps/lane.bsp",
            "sources.zip is a RAR archive: pack it as a zip",
            "textures/e1u1/floor3_3.wal comes with Quake 2",
        ]
    );
}

#[test]
fn an_asset_without_its_folders_is_found_by_name_unless_that_is_unclear() {
    let files = [("sky/duskup.tga", "up"), ("ann/wall.wal", "Ann's"), ("bob/wall.wal", "Bob's")];
    let (bundle, _folder) = open("lane.zip", &zip(&files), BundleLimits::UPLOAD).unwrap();
    let found = ["env/duskup.tga", "textures/bob/wall.wal", "textures/cy/wall.wal"].map(|path| text(&bundle, path));
    assert_eq!(found, [Some("up".into()), Some("Bob's".into()), None]);
}

#[test]
fn an_archive_that_is_broken_or_past_a_limit_is_refused_by_its_directory() {
    let limits = BundleLimits { entries: 3, unpacked_bytes: 1 << 20, maps: 1 };
    let whole = zip(&[("lane.bsp", "map")]);
    let mut locked = whole.clone();
    let directory = whole.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    locked[directory + 8] |= 1;
    let mut boastful = pak(&[("lane.bsp", "map")]);
    boastful[8..12].fill(0x7f);
    let cases = [
        (zip(&[("a", ""), ("b", ""), ("c", ""), ("d", "")]), "holds more than 3 files"),
        (boastful, "holds more than 3 files"),
        (zip(&[("inner.zip", zip(&[("lane.bsp", vec![0; 2 << 20])]))]), "unpacks to more than 1 MiB"),
        (pak(&[("a.bsp", ""), ("b.bsp", "")]), "holds more than 1 maps"),
        (whole[..whole.len() - 30].to_vec(), "is cut short or damaged"),
        (pak(&[("lane.bsp", "map")])[..40].to_vec(), "is cut short or damaged"),
        (locked, "has a password"),
        (b"Rar!\x1a\x07".to_vec(), "is a RAR archive: pack it as a zip"),
        (b"<html>".to_vec(), "is not a BSP, a zip or a pak"),
        (Vec::new(), "is not a BSP, a zip or a pak"),
    ];
    for (bytes, reason) in cases {
        let error = open("lane.zip", &bytes, limits).err().unwrap().to_string();
        assert!(error.starts_with(reason), "{error}");
    }
}

#[test]
fn a_file_that_is_larger_than_its_zip_says_is_not_unpacked_past_that() {
    let mut bytes = zip(&[("lane.bsp", vec![0; 100_000])]);
    let directory = bytes.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bytes[directory + 24..directory + 28].copy_from_slice(&10u32.to_le_bytes());
    let (bundle, _folder) = open("lane.zip", &bytes, BundleLimits::UPLOAD).unwrap();
    let mut unpacked = Vec::new();
    assert!(bundle.unpack(bundle.file("maps/lane.bsp").unwrap(), &mut unpacked).is_err());
    assert_eq!(unpacked.len(), 10);
}

#[test]
fn a_jump_folder_is_read_as_the_engine_reads_it() {
    let folder = Folder::empty()
        .file("Maps/lane.bsp", "loose")
        .file("Maps/old/draft.bsp", "")
        .file("pak0.pak", pak(&[("maps/lane.bsp", "first"), ("sound/ann/hum.wav", "hum")]))
        .file("pak1.pak", pak(&[("maps/lane.bsp", "second"), ("maps/old/b1.bsp", ""), ("ent/lane.cfg", "packed")]))
        .file("ent/lane.cfg", "msets")
        .file("ent/old/lane.add", "")
        .file("maps/lane.rem", "")
        .file("27910/ent/lane.cfg", "private");
    assert_eq!(
        listing(&Bundle::of_game_folder(folder.path()).unwrap()),
        ["ent/lane.cfg=msets", "maps/lane.bsp=second", "sound/ann/hum.wav=hum"]
    );
}

#[test]
fn no_game_path_leaves_its_folder_or_names_a_program() {
    let refused = [
        "textures/../global_token.wal",
        "textures//a.wal",
        "textures/.hidden/a.wal",
        "textures/a:b.wal",
        "textures/aux.wal",
        "textures/a./b.wal",
        "textures/A.wal",
        "maps/sub/lane.bsp",
        "maps/lane.cfg",
        "sound/game.so",
        "27910/a.wav",
        "server.cfg",
    ];
    assert_eq!(refused.map(FileKind::of), [None; 12]);
    assert_eq!(FileKind::of("textures/hosp/+1rain 2.wal"), Some(FileKind::Asset));
}

#[test]
fn a_map_needs_what_it_names_but_for_the_games_own_files() {
    let course = Course::new("lane")
        .walls_with([0, 0, 0], [256, 256, 256], |slab| slab.texture("Ann/WALL"))
        .brush(Brush::cuboid([0, 0, 0], [64, 64, 8]).texture("e1u1/floor3_3"))
        .world_key("sky", "dusk")
        .entity(Entity::new("target_speaker").key("noise", "ann\\hum"))
        .entity(Entity::new("target_speaker").key("noise", "world/amb10"))
        .entity(Entity::new("target_speaker").key("noise", "world/thunder.wav"));
    let folder = Folder::with(&course).file("ent/lane.add", "{ classname model_spawner model models/ann/tris.md2 }");
    let needs = Vec::from_iter(folder.files().needs(&lane(), &Msets::default()).unwrap());
    assert_eq!(needs[..6], ["bk", "dn", "ft", "lf", "rt", "up"].map(|face| format!("env/dusk{face}.tga")));
    assert_eq!(
        needs[6..],
        ["models/ann/tris.md2", "sound/ann/hum.wav", "sound/world/thunder.wav", "textures/ann/wall.wal"]
    );

    let art = jump_course::assets::art();
    let model = art.iter().find(|asset| asset.path == "models/jump/smallbox3/tris.md2").unwrap();
    let skins = skins_of(&model.bytes);
    assert!(skins.len() >= 10 && skins.iter().all(|skin| art.iter().any(|asset| asset.path == *skin)), "{skins:?}");
    assert_eq!(art.iter().map(|asset| &asset.path).find(|path| is_retail(path) || FileKind::of(path).is_none()), None);
    assert!(["env/unit1_bk.pcx", "textures/e3u3/color1_2.png", "pics/colormap.pcx"].into_iter().all(is_retail));
}
