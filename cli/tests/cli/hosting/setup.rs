//! `jumpctl setup` and `install`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::installation::*;

/// Every path under a folder, with its size.
fn listing(folder: &Path) -> BTreeMap<PathBuf, u64> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries.map(|entry| (entry.path().to_owned(), entry.metadata().unwrap().len())).collect()
}

#[test]
fn a_dry_run_shows_everything_and_changes_nothing() {
    let installation = Installation::with_service();
    installation.write("28000/users.t", "0 1 25 Old\n");
    installation.write("28000/lane.t", "05/11/19 9.000000 0 2\n");
    let before = listing(installation.root());
    let shown = installation.jumpctl("setup --dry-run --website https://times.example.org --proxy nginx --name north");
    assert_has(
        &shown,
        &[
            "[ports.28000]",
            "address = \"times.example.org\"",
            "Wants=q2jump@verifier.service",
            "bin/jumpctl\" run %i",
            "Environment=TMPDIR=/var/tmp",
            "ReadWritePaths=/var/tmp",
            "/etc/letsencrypt/live/times.example.org/fullchain.pem",
            "a token for north-28000",
            "written by the classic mod",
            "served over HTTP?",
            "would copy the maps",
            "global moderate promote NAME",
        ],
    );
    assert!(!shown.contains("PrivateTmp") && !shown.contains("fetches"));
    let mut without_engine = installation.command("jumpctl", "setup --dry-run");
    let shown = succeed(without_engine.env_remove("Q2_ENGINE").env("XDG_CACHE_HOME", installation.path("cache")));
    assert_has(&shown, &[&format!("fetches Debian's into {}", installation.path("cache/q2jump").display())]);
    assert_eq!(listing(installation.root()), before);
}

#[test]
fn answers_set_a_host_up_and_a_second_run_keeps_what_is_there() {
    let installation = Installation::with_service();
    // `script` gives it a terminal.
    let mut terminal = Command::new("script");
    terminal.args(["-qec", "bin/jumpctl setup --name north", "/dev/null"]).current_dir(installation.jump());
    let mut setup = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = setup.stdin.take().unwrap();
    keyboard.write_all(b"many\n28000, 28001\n\nyes\nhttps://times.example.org/\n\n\n").unwrap();
    let shown = String::from_utf8(setup.wait_with_output().unwrap().stdout).unwrap();
    assert_has(&shown, &["\"many\" is not a port", "https://times.example.org/account", "import q2jump.caddy"]);

    let edited = installation.text("q2jump.toml").replace("[ports.28001]", "[ports.28001] # for races\nmap = \"lane\"");
    installation.write("q2jump.toml", &edited);
    let tokens = || ["28000/global_token", "28001/global_token", "verifier/token"].map(|name| installation.text(name));
    let before = tokens();
    fs::remove_file(installation.path("28001/global_token")).unwrap();
    installation.jumpctl("setup --name north");
    assert_eq!(installation.text("q2jump.toml"), edited);
    assert_eq!([0, 1, 2].map(|index| tokens()[index] == before[index]), [true, false, true]);
    assert!(tokens().iter().all(|token| token.len() == 41) && installation.is_private("28001/global_token"));
    assert_eq!(installation.jumpctl("global tokens").matches("valid").count(), 3);

    let shown = installation.jumpctl("setup --ports 28001,28002 --global-url https://other.example.org");
    assert_has(&shown, &["Port 28000 leaves the settings", "28002/global_token"]);
    let settings = installation.text("q2jump.toml");
    assert!(settings.contains("# for races") && !settings.contains("[service]") && !settings.contains("[verifier]"));
}

#[test]
fn a_port_that_was_taken_out_of_the_settings_stays_out() {
    let installation = Installation::new();
    let [kept, running, of_first_release] = installation.ports();
    installation.write(&format!("{of_first_release}/launcher.lock"), "1 127.0.0.2\n");
    installation.jumpctl(&format!("start {running} --map lane"));
    assert_has(&installation.text("q2jump.toml"), &[&running.to_string(), &of_first_release.to_string()]);
    installation.jumpctl(&format!("setup --no-service --ports {kept}"));
    let settings = installation.text("q2jump.toml");
    assert_has(&installation.jumpctl("stop"), &[&format!("Stopped port {running}")]);
    assert_eq!(installation.text("q2jump.toml"), settings);
}

#[test]
fn a_new_service_gets_the_maps_and_lists_those_of_a_shared_list() {
    let installation = Installation::with_service();
    installation.write("maps/other.bsp", jump_testbed::Course::lane().to_bsp());
    installation.write("maps/torn.bsp", "IBSP");
    installation.write("server.cfg", "set jump_maplist lists/all.ini");
    installation.write("../lists/all.ini", "other");
    let shown = installation.jumpctl("setup");
    assert_has(&shown, &["lane: playable; added, unlisted", "other: playable; added, listed", "lacks what is named"]);
    assert!(!installation.jumpctl("setup").contains("library"));
}

#[test]
fn no_way_of_installing_destroys_another_mods_files() {
    let installation = Installation::new();
    installation.write("bin/assets/pics/forward.pcx", "ours");
    installation.write("pics/forward.pcx", "the community's");
    for (library, kept_as) in [("classic", "game.so.replaced"), ("another", "game.so.replaced.1")] {
        installation.write("game.so", library);
        installation.jumpctl("setup --no-service");
        assert_eq!(installation.text("game.so"), library);
        assert_has(&installation.jumpctl("install"), &[kept_as]);
        assert_eq!(installation.text(kept_as), library);
        assert!(
            fs::read(installation.path("game.so")).unwrap() == fs::read(installation.path("bin/libq2jump.so")).unwrap()
        );
    }
    assert_eq!(installation.text("pics/forward.pcx"), "the community's");
}
