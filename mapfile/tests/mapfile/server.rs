//! `jump_mod.cfg` and `maplist.ini`.

use std::fs;

use jump_mapfile::{MapFiles, MapList, Setting, Settings, read_word_list};

fn settings(bytes: impl AsRef<[u8]>) -> (Settings, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Jump_Mod.cfg"), bytes).unwrap();
    let (settings, warnings) = Settings::load(folder.path());
    (settings, warnings.iter().map(ToString::to_string).collect())
}

#[test]
fn settings_read_the_same_however_they_were_saved() {
    let (clean, warnings) = settings("hook \"0\"\nggravity \"400\"\nghost_glow \"0\"\nADMIN_BOOT_LEVEL \"3\"\n");
    assert_eq!((clean.gsets.hook, clean.default_msets.gravity, clean.levels["boot"]), (false, 400, 3));
    assert_eq!(warnings, [""; 0]);
    let sloppy = "\u{feff}// ours\r\nHOOK\toff\r\n\r\ngset gravity = 400 ; moon\r\naset admin_boot_level 3";
    assert_eq!(settings(sloppy), (clean, Vec::new()));
}

#[test]
fn faults_are_named_and_cost_only_their_line() {
    let (read, warnings) = settings("hookpul 1\nmax_votes 99\ntime_adjust \"8\"\nautotime 3\n");
    assert_eq!((read.gsets.max_votes, read.gsets.autotime), (3, 3));
    assert_eq!(
        warnings,
        [
            "jump_mod.cfg line 1: \"hookpul\" is not a server setting (did you mean \"hookpull\"?)",
            "jump_mod.cfg line 2: max_votes takes 0 to 10, not \"99\"; the line is ignored",
            "jump_mod.cfg line 3: \"time_adjust\" has no effect: times are never adjusted",
        ]
    );
}

#[test]
fn a_comment_that_hides_the_rest_of_a_file_is_named() {
    let (read, warnings) = settings("/* ours\n*/ autotime 3\n/* for later\nmax_votes 5\n");
    assert_eq!((read.gsets.autotime, read.gsets.max_votes), (3, 3));
    assert_eq!(warnings, ["jump_mod.cfg line 3: this comment has no */, so the rest of the file is ignored"]);
}

#[test]
fn a_word_that_is_of_no_use_is_named() {
    let (folder, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
    fs::write(folder.path().join("words.txt"), "One\r\n// note\r\ntwo, \"three\"").unwrap();
    let fault = |word: &str| (word == "two").then(|| "it is even".to_owned());
    assert_eq!(read_word_list(folder.path(), "words.txt", fault, &mut warnings), ["one", "three"]);
    assert_eq!(
        Vec::from_iter(warnings.iter().map(ToString::to_string)),
        ["words.txt line 3: \"two\" is left out: it is even"]
    );
}

#[test]
fn a_right_that_cannot_be_printed_is_no_setting() {
    let (read, warnings) = settings(b"ADMIN_BO\x9b_LEVEL 3\n");
    assert!(read.levels.is_empty());
    assert_eq!(warnings, ["jump_mod.cfg line 1: \"ADMIN_BO?_LEVEL\" is not a server setting"]);
}

#[test]
fn a_warning_that_repeats_an_earlier_value_is_printable() {
    let (_, warnings) = settings(b"gedited_by A\x9b\ngedited_by\n");
    assert_eq!(warnings, ["jump_mod.cfg line 2: edited_by takes text, not \"\"; it stays A?"]);
}

#[test]
fn every_setting_survives_being_saved() {
    let (folder, mut wanted) = (tempfile::tempdir().unwrap(), Settings::default());
    for setting in Setting::all() {
        ["\"quoted\" $x ; y", "7", "1", "0"].iter().find(|value| wanted.set(&setting, value).is_ok()).unwrap();
        setting.save(&wanted.value(&setting), folder.path()).unwrap();
    }
    assert_eq!(Settings::load(folder.path()), (wanted, Vec::new()));
}

#[test]
fn text_keeps_the_spaces_at_its_ends_when_saved() {
    let (folder, setting) = (tempfile::tempdir().unwrap(), Setting::find("numberone_wav").unwrap());
    let (read, _) = settings(r"numberone_wav \sa\s");
    setting.save(&read.value(&setting), folder.path()).unwrap();
    assert_eq!(Settings::load(folder.path()).0.gsets.numberone_wav, " a ");
}

#[test]
fn map_lists_of_both_mods_read_alike() {
    let folder = tempfile::tempdir().unwrap();
    let files = MapFiles::scan(folder.path(), &[]);
    for text in [
        "[maplist]\nlane\n4c#1\n###\n1337\n",
        "[JumpMod067]\n[maplist]\nlane 12\n4c#1 0\n1337 3\n###\n",
        "\u{feff}# ours\r\nlane\r\n\r\n4c#1.bsp\r\nLANE\r\n1337",
    ] {
        fs::write(folder.path().join(MapList::FILE), text).unwrap();
        let list = MapList::load(folder.path(), MapList::FILE, &files, &mut Vec::new()).unwrap();
        assert_eq!(list.0.iter().map(|map| map.as_str()).collect::<Vec<_>>(), ["lane", "4c#1", "1337"], "{text}");
    }
}
