//! An earlier mod's data, taken over and played on a real engine.

use std::fs;
use std::path::Path;
use std::process::Command;

use jump_testbed::{BoardRow, Course, Input, Server, Setup, Team, test_data};

use crate::folders::{Scratch, demo};

/// Imports into a server that is not running, and gives it the files.
pub fn import(source: &Path, sandbox: &jump_host::Sandbox) {
    let mut jumpctl = Command::new(env!("CARGO_BIN_EXE_jumpctl"));
    let output = jumpctl.arg("import").arg(source).arg("--into").arg(sandbox.port_dir()).output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stdout).contains("skipped:"), "{output:?}");
    sandbox.hand_over().unwrap();
}

fn board(lines: &[String]) -> Vec<String> {
    BoardRow::parse_all(lines).into_iter().map(|row| format!("{} {}", row.name, row.time)).collect()
}

#[test]
fn imported_times_rank_with_new_ones_and_their_replays_can_be_watched_and_raced() {
    let scratch = Scratch::with_classic();
    scratch.write("old/27910/lane.t", "05/11/19 2.950000 0 2\n06/11/19 3.528999 1 5\n07/11/19 4.100000 12 1\n");
    let setup = Setup::new(Course::lane());
    import(&scratch.path("old"), setup.sandbox());
    let mut server = setup.start();

    let bob = server.join("Bob", Team::Hard);
    server.command(bob, "race 1");
    let finish = server.run_to_finish(bob);
    assert!(finish.line.contains("1st +0.034 | rank 2/3"), "{finish:?}");
    assert!(!server.inbox(bob).temp_entities.is_empty(), "no race beam");
    assert_eq!(board(&server.command(bob, "maptimes")), ["Ann 2.950", "Bob 2.984", "1337 4.100"]);

    server.command(bob, "replay 1");
    let start = server.origin(bob);
    server.hold(bob, Input::default(), 1000);
    let step = server.origin(bob) - start;
    assert!((250.0..350.0).contains(&step.x) && step.y.abs() < 1.0, "{step}");
}

#[test]
fn a_server_on_the_classic_mods_files_says_what_to_run_until_that_is_done() {
    let mut server = Setup::new(Course::lane())
        .port_file("users.t", "0 1 25 Ann\n")
        .port_file("lane.t", "05/11/19 2.950000 0 2\n")
        .file("jumpdemo/lane_0.dj3", demo(29))
        .start();
    let advice = |server: &mut Server| {
        server.sv("status");
        server
            .console_lines()
            .into_iter()
            .filter_map(|line| Some(line.split_once("run: jumpctl ")?.1.to_owned()))
            .collect::<Vec<_>>()
    };
    let arguments = advice(&mut server).remove(0);
    server.quit();
    Scratch::new().run(&arguments.replace('"', ""));
    server.sandbox().hand_over().unwrap();
    server.restart();
    assert_eq!(advice(&mut server).len(), 1);
    assert_eq!(server.maptimes()[0].time, "2.950");
}

#[test]
fn both_samples_give_their_table_whether_imported_or_dropped_in() {
    let Some(samples) = test_data("JUMP_TEST_SAMPLES") else { return };
    for (source, drop_in, quills_time) in
        [("classic", false, "3.529"), ("refresh", false, "3.528"), ("refresh", true, "3.528")]
    {
        let jump = samples.join(source).join("jump");
        let mut setup = Setup::from_bsp(&jump.join("maps/lane.bsp"))
            .file("maps/checkpoints.bsp", fs::read(jump.join("maps/checkpoints.bsp")).unwrap());
        if drop_in {
            for file in ["local_db.sqlite3", "maplist.ini"] {
                setup = setup.port_file(file, fs::read(jump.join("43783").join(file)).unwrap());
            }
        } else {
            import(&jump, setup.sandbox());
        }
        let mut server = setup.start();
        let player = server.join("newcomer", Team::Hard);
        assert_eq!(
            board(&server.command(player, "maptimes")),
            ["Marrowick 2.984", "quill_fen 3.328", "[tz]Ovandra 3.760"]
        );
        assert_eq!(
            board(&server.command(player, "maptimes checkpoints")),
            ["[tz]Ovandra 3.144", &format!("quill_fen {quills_time}"), "Marrowick 4.336"]
        );
        let ranking = server.command(player, "playertimes");
        for (name, points) in [("Marrowick", "41"), ("[tz]Ovandra", "41"), ("quill_fen", "40")] {
            assert!(
                ranking.iter().any(|line| line.contains(name) && line.split(' ').any(|word| word == points)),
                "{ranking:#?}"
            );
        }
        assert!(server.run_to_finish(player).line.contains("1st +0.000 | rank 2/4"));
        assert_eq!(
            Scratch::new().board(server.sandbox().port_dir().to_str().unwrap(), "lane"),
            [
                "Marrowick 2984 x2 replay",
                "newcomer 2984 x1 replay",
                "quill_fen 3328 x2 replay",
                "[tz]Ovandra 3760 x1 replay"
            ]
        );
        assert_eq!(server.console_lines().iter().any(|line| line.contains("backed up and migrated")), drop_in);
    }
}

#[test]
fn a_server_that_migrates_refreshs_database_reads_its_maps_as_refresh_did() {
    let setup = Setup::new(Course::lane().world_key("mset", "health 100"));
    fs::create_dir_all(setup.sandbox().port_dir()).unwrap();
    let refresh = rusqlite::Connection::open(setup.sandbox().port_dir().join(jump_sql::FILE_NAME)).unwrap();
    refresh.execute_batch(include_str!("../../../sql/tests/storage/refresh.sql")).unwrap();
    drop(refresh);
    setup.sandbox().hand_over().unwrap();
    let mut server = setup.start();
    server.settle();
    assert!(server.sv("mset health")[0].starts_with("health is 400 "));

    // As the first release left it.
    server.quit();
    let ours = rusqlite::Connection::open(server.sandbox().port_dir().join(jump_sql::FILE_NAME)).unwrap();
    assert_eq!(ours.execute("DELETE FROM documents WHERE key = 'matched'", []), Ok(1));
    drop(ours);
    server.restart();
    server.settle();
    assert!(server.console_lines().iter().any(|line| line.contains("Run: jumpctl maps match-records")));
}
