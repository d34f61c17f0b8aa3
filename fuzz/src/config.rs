//! The files that operators write: map settings, removals, `jump_mod.cfg`, the map list and word lists.

use jump_mapfile::{MapList, Mset, Msets, Setting, Settings, read_word_list};
use jump_runs::{MapName, classic, text};

use crate::assert_printable;
use crate::folder::{self, lane};

/// The first byte chooses the file. What was read is then written as the game would, and must read the same.
pub fn check(input: &[u8]) {
    match input {
        [b'm', file @ ..] => check_msets(file),
        [b'r', file @ ..] => check_removals(file),
        [b's', file @ ..] => check_settings(file),
        [b'l', file @ ..] => check_map_list(file),
        [b'w', file @ ..] => check_word_list(file),
        _ => {}
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let maps = ["lane", "#2", "1337"].map(|name| MapName::new(name).unwrap());
    let utf16 = "\u{feff}mset gravity = 400\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let mut seeds = vec![
        b"m".iter().copied().chain(utf16).collect(),
        b"rJumpMod059\nweapon_\n\"func_door\" // note\n".into(),
        b"sADMIN_BOOT_LEVEL \"3\"\n/* note */ gset gravity 400\n".into(),
        [b"l".into(), classic::write_map_list(&maps)].concat(),
        b"wdarn, heck*\n# note\n".into(),
    ];
    let defaults = Settings::default();
    seeds.extend(Mset::ALL.iter().map(|mset| format!("m{}", mset_line(mset, &defaults.default_msets)).into()));
    seeds.extend(Setting::all().map(|setting| format!("s{}", setting_line(&setting, &defaults)).into()));
    seeds
}

fn check_msets(file: &[u8]) {
    let read = |file: &[u8]| {
        folder::write("ent/lane.cfg", file);
        let map = folder::scan().contents(&lane(), b"", &Msets::default());
        folder::remove("ent/lane.cfg");
        map.warnings.iter().for_each(assert_printable);
        map.msets
    };
    let msets = read(file);
    let saved: String = msets.differences(&Msets::default()).map(|mset| mset_line(mset, &msets)).collect();
    if has_plain_text(&saved) {
        assert_eq!(read(&text::to_bytes_lossy(&saved)), msets);
    }
}

/// Reading takes out invisible marks, which can bring the halves of another together for the next reading.
fn has_plain_text(saved: &str) -> bool {
    saved.is_ascii()
}

fn mset_line(mset: &Mset, msets: &Msets) -> String {
    format!("{} \"{}\"\n", mset.name, mset.value(msets))
}

fn check_removals(file: &[u8]) {
    folder::write("ent/lane.rem", file);
    let map = folder::scan().contents(&lane(), b"", &Msets::default());
    folder::remove("ent/lane.rem");
    map.warnings.iter().for_each(assert_printable);
    assert!(!map.overrides.removes("worldspawn") && !map.overrides.removes("abc"));
}

fn check_settings(file: &[u8]) {
    let read = |file: &[u8]| {
        folder::write(Settings::FILE, file);
        let (settings, warnings) = Settings::load(&folder::path());
        warnings.iter().for_each(assert_printable);
        settings
    };
    let settings = read(file);
    assert!(settings.levels.values().all(|level| (1..=Settings::HIGHEST_LEVEL).contains(level)));
    let defaults = Settings::default();
    let changed = Setting::all().filter(|setting| settings.value(setting) != defaults.value(setting));
    let saved: String = changed.map(|setting| setting_line(&setting, &settings)).collect();
    if has_plain_text(&saved) {
        let again = read(&text::to_bytes_lossy(&saved));
        assert_eq!((again.gsets, again.default_msets), (settings.gsets, settings.default_msets));
    }
}

fn setting_line(setting: &Setting, settings: &Settings) -> String {
    format!("{} \"{}\"\n", setting.name(), settings.value(setting))
}

fn check_map_list(file: &[u8]) {
    let files = jump_mapfile::MapFiles::scan(&folder::path(), &[]);
    let read = |file: &[u8]| {
        let mut warnings = Vec::new();
        folder::write(MapList::FILE, file);
        let list = MapList::load(&folder::path(), MapList::FILE, &files, &mut warnings).unwrap();
        warnings.iter().for_each(assert_printable);
        list
    };
    let list = read(file);
    assert_eq!(read(&classic::write_map_list(&list.0)), list);
}

fn check_word_list(file: &[u8]) {
    folder::write("words.txt", file);
    let words = read_word_list(&folder::path(), "words.txt", |_| None, &mut Vec::new());
    assert!(words.iter().all(|word| !word.is_empty() && !word.contains(' ') && text::to_bytes(word).is_some()));
}
