//! Finding the BSP that the engine loads.

use jump_course::{Course, archive};
use jump_mapfile::{MapFiles, Msets, Physics};
use jump_runs::Digest;

use crate::folder::{Folder, lane, warnings};

fn pak(name: &str, bytes: &[u8]) -> Vec<u8> {
    archive::pak(&[(name, bytes)])
}

fn pkz(name: &str, bytes: &[u8]) -> Vec<u8> {
    archive::zip(&[(name, bytes)])
}

fn hash(folder: &Folder) -> Digest {
    folder.load().fingerprint.bsp.unwrap()
}

#[test]
fn a_map_hashes_alike_wherever_it_is_kept() {
    let bsp = Course::lane().to_bsp();
    assert_eq!(hash(&Folder::empty().file("pak0.pak", pak("maps/lane.bsp", &bsp))), hash(&Folder::lane()));
    assert_eq!(hash(&Folder::empty().file("Maps.PKZ", pkz("Maps/Lane.bsp", &bsp))), hash(&Folder::lane()));
}

#[test]
fn later_archives_win_over_earlier_ones_and_loose_files() {
    let (wanted, other) = (Course::lane().to_bsp(), Course::room("lane").to_bsp());
    let folder = Folder::empty()
        .file("maps/lane.bsp", &other)
        .file("pak2.pak", pak("maps/lane.bsp", &other))
        .file("pak10.pak", pak("maps/lane.bsp", &wanted));
    assert_eq!(hash(&folder), hash(&Folder::lane()));
}

#[test]
fn the_first_search_folder_wins() {
    let (game, base) = (Folder::lane(), Folder::with(&Course::room("lane")));
    let files = MapFiles::scan(Folder::empty().path(), &[game.path().to_owned(), base.path().to_owned()]);
    assert_eq!(files.load(&lane(), b"", &Msets::default(), &Physics::default()).fingerprint.bsp, Some(hash(&game)));
}

#[test]
fn a_missing_bsp_leaves_the_fingerprint_unresolved() {
    let map = Folder::empty().file("pak0.pak", "PACK").load_text(b"{ classname worldspawn }");
    assert!(!map.fingerprint.is_resolved());
    let told = warnings(&map);
    assert!(told[0].starts_with("pak0.pak: is not a readable archive"), "{told:?}");
    assert_eq!(
        told[1],
        "maps/lane.bsp: not found in any maps folder, .pak or .pkz; runs on it get an unresolved fingerprint"
    );
}

#[test]
fn a_copy_of_a_map_has_the_entity_files_that_yamagi_reads() {
    let folder = Folder::lane().file("maps/lane.ent", "").file("maps/lane@1a2b.ent", "").file("maps/lane2.ent", "");
    let copy = folder.files().copy_as(&lane(), "new", Default::default()).unwrap();
    let mut names: Vec<_> = copy.into_iter().map(|(name, _)| name).filter(|name| name.starts_with("maps/")).collect();
    names.sort();
    assert_eq!(names, ["maps/new.bsp", "maps/new.ent", "maps/new@1a2b.ent"]);
}
