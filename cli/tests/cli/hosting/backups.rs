//! `jumpctl backup` and `restore`, for a host.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use jump_sql::Database;

use super::installation::*;

const SETTINGS: &str = "[backups]\nnightly = false\nleave_out = [\"bin\"]\n";

fn back_up(installation: &Installation) -> PathBuf {
    installation.jumpctl("backup").trim().into()
}

#[test]
fn backups_share_what_has_not_changed_and_a_damaged_one_restores_nothing() {
    let installation = Installation::new();
    installation.write("q2jump.toml", SETTINGS);
    installation.write("server.cfg", "set jump_maplist lists/all.ini");
    installation.write("../lists/all.ini", "lane");
    installation.write("ent/lane.cfg", "gravity 700");
    installation.write("28000/logs/activity.txt", "192.0.2.1");
    drop(Database::create(&installation.path("28000")).unwrap());
    let first = back_up(&installation);
    installation.write("ent/lane.cfg", "gravity 600");
    let second = back_up(&installation);
    let is_shared = |name: &str| {
        [&first, &second]
            .map(|backup| backup.join(name).metadata().unwrap().ino())
            .windows(2)
            .all(|two| two[0] == two[1])
    };
    assert!(is_shared("jump/maps/lane.bsp") && !is_shared("jump/ent/lane.cfg"));
    assert!(!second.join("jump/28000/logs").exists() && installation.is_private("../jump-backups"));

    installation.write("ent/lane.cfg", "gravity 1");
    fs::remove_dir_all(installation.path("../lists")).unwrap();
    fs::write(second.join("jump/28000/local_db.sqlite3"), "rot").unwrap();
    let (status, refusal) = installation.try_jumpctl("restore quake2/jump-backups");
    assert!(status == Some(1) && refusal.contains("local_db.sqlite3 is damaged or missing"), "{refusal}");
    assert_eq!(installation.text("ent/lane.cfg"), "gravity 1");

    let restored = succeed(installation.command("jumpctl", "restore").arg(&first));
    assert_eq!(["ent/lane.cfg", "../lists/all.ini"].map(|name| installation.text(name)), ["gravity 700", "lane"]);
    let aside = restored.split("replace are in ").nth(1).unwrap().split(".\n").next().unwrap();
    assert_eq!(fs::read_to_string(format!("{aside}/jump/ent/lane.cfg")).unwrap(), "gravity 1");
}

#[test]
fn a_damaged_database_fails_the_backup_and_does_not_keep_the_others_out_of_it() {
    let installation = Installation::new();
    installation.write("q2jump.toml", SETTINGS);
    let whole = back_up(&installation);
    installation.write("28000/local_db.sqlite3", "not a database, but long enough to be taken for one");
    drop(Database::create(&installation.path("28001")).unwrap());
    let (status, complaint) = installation.try_jumpctl("backup");
    assert!(status == Some(1) && complaint.contains("28000/local_db.sqlite3: "), "{complaint}");
    let backup = complaint.trim_start_matches("jumpctl: ").split(" is not whole").next().unwrap();
    assert!(PathBuf::from(backup).join("jump/28001/local_db.sqlite3").is_file());
    assert_has(&installation.try_jumpctl("doctor").1, &["The last backup lacks"]);
    let (status, warning) = installation.try_jumpctl("restore quake2/jump-backups");
    assert!(status == Some(1) && warning.contains(&format!("last whole one is {}", whole.display())), "{warning}");
}

#[test]
fn a_nightly_backup_removes_old_ones_but_not_the_last_whole_one_or_another_hosts() {
    let installation = Installation::new();
    installation.write("q2jump.toml", "[backups]\nkeep_days = 1\nkeep_weeks = 0\nleave_out = [\"bin\"]\n");
    let [older, last_whole, foreign] = ["01", "02", "03"].map(|day| {
        let taken = back_up(&installation);
        let aged = taken.with_file_name(format!("2020-01-{day}T120000.000Z"));
        fs::rename(taken, &aged).unwrap();
        aged
    });
    let manifest = foreign.join("backup.json");
    fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replace("quake2/jump", "other/jump")).unwrap();
    installation.write("28000/local_db.sqlite3", "not a database, but long enough to be taken for one");

    let [port] = installation.ports();
    installation.jumpctl(&format!("start {port} --map lane"));
    wait_for("gone", || if older.exists() { "there" } else { "gone" }.to_owned());
    installation.jumpctl("stop");
    assert!(last_whole.exists() && foreign.exists());
}

#[test]
fn a_port_that_systemd_starts_on_another_version_is_backed_up_first_and_only_once() {
    let installation = Installation::new();
    installation.write("q2jump.toml", "[backups]\nleave_out = [\"bin\"]\n");
    let backs_up = installation.ports::<2>().map(|port| {
        installation.write(&format!("{port}/launcher.lock"), "1 127.0.0.1\n");
        // It gets as far as looking for its map.
        let (_, output) = installation.try_jumpctl(&format!("run {port} --map nowhere"));
        assert_has(&output, &["There is no map"]);
        output.contains("before the upgrade")
    });
    assert_eq!(backs_up, [true, false]);
}

#[test]
fn a_service_on_postgres_is_dumped_and_restored_into_an_empty_database() {
    let Ok(server) = std::env::var("JUMP_TEST_POSTGRES") else { return jump_skip::skip("JUMP_TEST_POSTGRES") };
    let installation = Installation::with_service();
    let name = format!("host_{}", installation.ports::<1>()[0]);
    let psql = |sql: &str| succeed(std::process::Command::new("psql").args([&server, "-c", sql]));
    let (start, query) = server.split_once('?').unwrap_or((&server, ""));
    let url = format!("{}/{name}?{query}", start.rsplit_once('/').unwrap().0);
    psql(&format!("CREATE DATABASE {name}"));
    installation.write("q2jump.toml", SETTINGS);
    installation.jumpctl(&format!("setup --name north --database {url}"));
    let backup = back_up(&installation);

    let (status, refusal) = outcome(installation.command("jumpctl", "restore").arg(&backup));
    assert!(status == Some(1) && refusal.contains("PostgreSQL database is left as it is"), "{refusal}");
    psql(&format!("DROP DATABASE {name}"));
    psql(&format!("CREATE DATABASE {name}"));
    succeed(installation.command("jumpctl", "restore").arg(&backup));
    assert_has(&installation.jumpctl("global tokens"), &["north-27910", "north-verifier"]);
    psql(&format!("DROP DATABASE {name}"));
}

#[test]
fn an_upgrade_waits_for_its_backup() {
    let installation = Installation::new();
    let [port] = installation.ports();
    installation.write("q2jump.toml", "[backups]\nleave_out = [\"bin\"]\n");
    installation.write(&format!("{port}/launcher.lock"), "1 127.0.0.1\n");
    installation.write("28000/local_db.sqlite3", "not a database, but long enough to be taken for one");
    for _ in 0..2 {
        let (status, complaint) = installation.try_jumpctl(&format!("start {port} --map lane"));
        assert!(status == Some(1) && complaint.contains("The backup before the upgrade failed"), "{complaint}");
    }
    assert_eq!(installation.listed(port)[1], "stopped");
}

#[test]
fn another_hosts_backup_in_the_same_folder_is_not_taken_for_ones_own() {
    let installation = Installation::new();
    installation.write("q2jump.toml", SETTINGS);
    let manifest = back_up(&installation).join("backup.json");
    let mut theirs: serde_json::Value = serde_json::from_slice(&fs::read(&manifest).unwrap()).unwrap();
    theirs["jump_dir"] = "/srv/other/jump".into();
    fs::write(manifest, theirs.to_string()).unwrap();
    assert_has(&installation.try_jumpctl("doctor").1, &["There is no backup"]);
    back_up(&installation);
    assert_has(&installation.try_jumpctl("restore quake2/jump-backups").1, &["several hosts"]);
}
