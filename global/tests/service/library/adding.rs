//! `jump-global maps add`.

use jump_course::{Course, archive};
use jump_global::Options;
use jump_global::db::FileStore;
use jump_runs::Digest;
use jump_runs::api::Catalog;

use super::*;
use crate::fixture::*;

fn states(world: &World) -> Vec<String> {
    let catalog: Catalog = world.public.get("/library/maps").unwrap();
    catalog.maps.iter().map(|entry| format!("{} {}", entry.map, entry.state)).collect()
}

fn stored_files(store: &FileStore) -> usize {
    let folders = store.folder().read_dir().unwrap().flatten();
    folders.map(|folder| folder.path().read_dir().unwrap().count()).sum()
}

#[test]
fn a_jump_folder_is_taken_whole_and_the_second_time_nothing_is_read_again() {
    on_each_database(|world| {
        let folder = folder_of(&[
            ("maps/Alpha#1.bsp", textured("alpha", "ann/wall").to_bsp()),
            ("maps/room.bsp", Course::room("room").to_bsp()),
            ("maps/cut.bsp", Course::lane().to_bsp()[..500].to_vec()),
            ("extra.pak", archive::pak(&[("maps/beta.bsp", textured("beta", "bob/gone").to_bsp())])),
            ("ent/beta.cfg", "gravity 700".into()),
            ("textures/Ann/Wall.wal", "wall".into()),
            ("textures/ann/copy.wal", "wall".into()),
            ("textures/e1u1/clip.wal", "retail".into()),
            ("sound/jump.wav", "cheer".into()),
            ("jump_mod.cfg", "fasttele 1\ntimelimit 5".into()),
            ("27910/maplist.ini", "[maplist]\nalpha#1\nbeta\n###".into()),
            ("27910/global_token", "secret".into()),
        ]);
        let (said, refusal) = program::outputs(&world.location, &["maps", "add", folder.path().to_str().unwrap()]);
        assert_eq!(refusal, "jump-global: cut.bsp is unreadable: cut short or damaged; copy it again");
        assert_eq!(
            said.lines().collect::<Vec<_>>(),
            [
                "Alpha#1: playable; added, listed",
                "beta: playable; added, listed",
                "    Lacks: textures/bob/gone.wal.",
                "room: no finish; added, unlisted",
                "    no finish: add a trigger_finish, or a weapon that no mset makes usable",
                "Left out, as it comes with Quake 2: textures/e1u1/clip.wal.",
                "Maps added: 3. Updated: 0. Known already: 0. Waiting: 0. Refused: 1. Textures, sounds and models added: 3.",
            ]
        );
        assert_eq!(states(world), ["Alpha#1 listed", "beta listed", "room unlisted"]);
        let beta = world.package("BETA");
        assert_eq!(beta.files.iter().map(|file| &file.path).collect::<Vec<_>>(), ["ent/beta.cfg", "maps/beta.bsp"]);
        assert_eq!(beta.defaults, [("fasttele".to_owned(), "1".to_owned())].into());
        let store = world.service.database().files();
        assert_eq!(stored_files(store), 6, "three BSPs, an override, and two assets of which one has two names");

        // Other bytes under the same size and date would give a new version, if they were read.
        fs::remove_file(folder.path().join("maps/cut.bsp")).unwrap();
        let settings = folder.path().join("ent/beta.cfg");
        let date = settings.metadata().unwrap().modified().unwrap();
        fs::write(&settings, "gravity 600").unwrap();
        let set_date = |date| fs::File::options().write(true).open(&settings).unwrap().set_modified(date).unwrap();
        set_date(date);
        assert!(
            world
                .add_path(folder.path(), &[])
                .unwrap()
                .ends_with("Updated: 0. Known already: 3. Waiting: 0. Refused: 0.")
        );
        set_date(date + std::time::Duration::from_secs(1));
        assert!(world.add_path(&folder.path().join("maps"), &[]).unwrap().contains("beta: playable; updated, listed"));

        let stamp = world.package("beta").stamp;
        world.add(archive::zip(&[("textures/bob/gone.wal", "found")]), &[]);
        assert!(world.package("beta").lacks.is_empty() && world.package("beta").stamp != stamp);
    });
}

#[test]
fn a_folder_of_archives_gives_each_its_own_files_and_a_bad_one_stops_nothing() {
    on_each_database(|world| {
        let folder = folder_of(&[
            (
                "a.zip",
                zipped(&textured("alpha", "ann/wall"), &[("wall.wal", "wall"), ("wall.PNG", "sharp"), ("b.wav", "")]),
            ),
            ("broken.zip", b"PK\x03\x04 and no more".into()),
            ("more/Beta.BSP", textured("beta", "ann/wall").to_bsp()),
            ("more/beta.add", "{ classname monster_tank }".into()),
        ]);
        let (said, refusal) =
            program::outputs(&world.location, &["maps", "add", folder.path().to_str().unwrap(), "/no/such"]);
        assert!(said.starts_with("Beta: unknown classes; added, in test"), "{said}");
        assert!(said.contains("Left out, as it is not used by any map here: b.wav."), "{said}");
        assert!(
            refusal.contains("broken.zip is cut short") && refusal.contains("/no/such cannot be read"),
            "{refusal}"
        );
        let paths = |map| world.package(map).files.into_iter().map(|file| file.path).collect::<Vec<_>>();
        assert_eq!(paths("alpha"), ["maps/alpha.bsp", "textures/ann/wall.png", "textures/ann/wall.wal"]);
        assert_eq!(paths("beta"), ["ent/beta.add", "maps/beta.bsp", "textures/ann/wall.wal"]);

        assert_eq!(
            world.add(zipped(&textured("alpha", "ann/wall"), &[]), &["--state", "listed"]),
            "alpha: playable; known already, listed"
        );
    });
}

#[test]
fn a_backup_has_the_librarys_files_and_another_folder_can_be_named() {
    let (home, elsewhere) = (folder_of(&[("lane.bsp", Course::lane().to_bsp())]), TempDir::new().unwrap());
    let [database, bsp, shared] = ["db", "lane.bsp", "shared"].map(|name| home.path().join(name).display().to_string());
    program::output(&database, &["maps", "add", &bsp, "--files", &shared]).unwrap();
    assert!(!home.path().join("library").exists());
    let copy = elsewhere.path().join("copy").display().to_string();
    program::output(&database, &["backup", &copy, "--files", &shared]).unwrap();
    drop(home);

    let service = serve(&copy, Options::default());
    let (client, target) = (client(&service, None), elsewhere.path().join("fetched"));
    client.fetch_file(&client.get::<MapPackage>("/library/maps/lane").unwrap().files[0], &target).unwrap();
    assert_eq!(Digest::of(&fs::read(target).unwrap()), Digest::of(&Course::lane().to_bsp()));
}

#[test]
fn real_maps_get_the_verdict_of_maps_check_and_lack_only_their_own_files() {
    let Some(maps) = jump_skip::test_data("JUMP_TEST_MAPS") else { return };
    let folder = TempDir::new().unwrap();
    let world = World::start(folder.path().join("db").to_str().unwrap(), Options::default());
    world
        .maps(&["add", maps.join("sludge1.bsp").to_str().unwrap(), maps.join("subway2.bsp").to_str().unwrap()])
        .unwrap();
    let mut files = jump_mapfile::MapFiles::of_files([]);
    files.add_maps_folder(&maps);
    assert_eq!(world.package("sludge1").verdict, files.check("sludge1", &Default::default()).verdict.to_string());
    assert_eq!(world.package("sludge1").lacks, [""; 0]);
    let lacks = world.package("subway2").lacks;
    assert!(lacks.contains(&"sound/world/tti-tekn.wav".into()) && lacks.contains(&"env/hkup.tga".into()), "{lacks:?}");
    assert!(lacks.iter().all(|path| path.contains("tti") || path.starts_with("env/hk")), "{lacks:?}");
}
