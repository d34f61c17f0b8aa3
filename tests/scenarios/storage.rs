//! Play goes on, and no time is lost, whatever the disk does.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jump_sql::maintenance::Check;
use jump_sql::{Database, FILE_NAME};
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};
use rusqlite::Connection;

fn file(server: &Server) -> PathBuf {
    server.sandbox().port_dir().join(FILE_NAME)
}

fn open(server: &Server) -> Connection {
    Connection::open(file(server)).unwrap()
}

fn lock(server: &mut Server) -> Connection {
    server.settle();
    let other = open(server);
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    other
}

fn board(server: &mut Server) -> Vec<String> {
    server.maptimes().into_iter().map(|row| format!("{} {}", row.name, row.time)).collect()
}

fn heard(server: &Server, player: PlayerId, part: &str) -> usize {
    server.inbox(player).lines().iter().filter(|line| line.contains(part)).count()
}

/// The worker retries in real time, which the rig's clock knows nothing of.
fn await_line(server: &mut Server, player: PlayerId, part: &str) -> String {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(line) = server.inbox(player).line_with(part) {
            return line;
        }
        assert!(Instant::now() < deadline, "no {part:?} in {:?}", server.inbox(player).lines());
        std::thread::sleep(Duration::from_millis(10));
        server.frame();
    }
}

/// Runs the lane on a disk that refuses, and returns what the player is told.
fn refused_run(server: &mut Server, player: PlayerId) -> String {
    server.hold(player, Input::FORWARD, 3100);
    let notice = await_line(server, player, "is not saved yet");
    assert_eq!(heard(server, player, "finished in"), 0);
    notice
}

#[test]
fn a_database_locked_for_a_minute_delays_the_announcement_and_nothing_else() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    server.run_to_finish(bob);
    server.take_inbox(ann);
    let lock = lock(&mut server);
    assert_eq!(
        refused_run(&mut server, ann),
        "Your time of 2.984 is not saved yet: the database is locked by another program. It is kept and will be retried."
    );
    server.skip(60);
    assert_eq!(board(&mut server), ["Bob 2.984"]);
    assert!(server.status().iter().any(|line| line.starts_with("database: the database is locked")));

    drop(lock);
    await_line(&mut server, ann, "Ann finished in 2.984 seconds");
    assert_eq!(board(&mut server), ["Bob 2.984", "Ann 2.984"]);
    assert!(server.console_lines().contains(&"Times are being saved again.".to_owned()));
}

#[test]
fn a_stalled_run_stays_its_players_through_a_rename_a_reused_slot_and_a_map_change() {
    let mut server = Setup::new(Course::lane()).course(Course::room("hall")).start();
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    let lock = lock(&mut server);
    refused_run(&mut server, ann);
    refused_run(&mut server, bob);
    server.rename(ann, "Anna");
    let slot = server.slot(bob);
    server.disconnect(bob);
    let cy = server.connect("Cy");
    assert_eq!(server.slot(cy), slot);
    server.gamemap("hall");

    drop(lock);
    assert!(await_line(&mut server, cy, "Bob finished in 2.984").ends_with("on lane)"));
    assert_eq!((heard(&server, cy, "Ann finished in"), heard(&server, cy, "Your time")), (1, 0));
    assert_eq!(board(&mut server), [""; 0]);
    server.gamemap("lane");
    assert_eq!(board(&mut server), ["Ann 2.984", "Bob 2.984"]);
}

#[test]
fn a_stalled_run_survives_a_reload_and_a_kill() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    let lock = lock(&mut server);
    refused_run(&mut server, ann);
    server.reload("lane");
    server.settle();
    server.kill();
    drop(lock);
    server.restart();
    assert_eq!(board(&mut server), ["Ann 2.984"]);
}

#[test]
fn a_read_only_folder_shows_its_boards_and_keeps_new_runs_elsewhere() {
    let mut server = Server::on(Course::lane());
    let bob = server.join("Bob", Team::Hard);
    server.run_to_finish(bob);
    server.quit();
    let (folder, database) = (server.sandbox().port_dir(), file(&server));
    let set_write_bits = |bits: u32| {
        fs::set_permissions(&folder, Permissions::from_mode(0o555 | bits)).unwrap();
        fs::set_permissions(&database, Permissions::from_mode(0o444 | bits)).unwrap();
    };
    set_write_bits(0);
    server.restart();
    let ann = server.join("Ann", Team::Hard);
    assert!(refused_run(&mut server, ann).contains("read-only"));
    assert_eq!(board(&mut server), ["Bob 2.984"]);

    server.kill_and_restart();
    let cy = server.join("Cy", Team::Hard);
    refused_run(&mut server, cy);
    set_write_bits(0o200);
    await_line(&mut server, cy, "Cy finished in");
    assert_eq!(board(&mut server), ["Bob 2.984", "Ann 2.984", "Cy 2.984"]);
}

#[test]
fn a_full_disk_loses_no_run() {
    let mut server = Setup::new(Course::lane()).cvar("jump_database_mb", 0.01).start();
    let ann = server.join("Ann", Team::Hard);
    let mut runs = 0;
    while heard(&server, ann, "the disk is full") == 0 {
        assert!(runs < 100, "the database never filled");
        server.command(ann, "kill");
        server.wait(500);
        server.hold(ann, Input::FORWARD, 3100);
        server.settle();
        runs += 1;
    }
    assert_eq!(heard(&server, ann, "finished in"), runs - 1);
    server.set_cvar("jump_database_mb", 0);
    server.reload("lane");
    assert_eq!(board(&mut server), ["Ann 2.984"]);
    assert_eq!(open(&server).query_row("SELECT count(*) FROM replays", [], |row| row.get(0)), Ok(runs as i64));
}

#[test]
fn a_slow_disk_only_delays_the_announcement() {
    let mut setup = Setup::new(Course::lane());
    if !jump_skip::has_program("strace") {
        return;
    }
    let slow =
        "strace -D -f --seccomp-bpf -o /dev/null -e trace=fsync,fdatasync -e inject=fsync,fdatasync:delay_enter=150ms";
    setup.run_under(slow.split(' ').map(Into::into));
    let mut server = setup.start();
    let ann = server.join("Ann", Team::Hard);
    server.await_workers(false);
    server.hold(ann, Input::FORWARD, 3100);
    await_line(&mut server, ann, "Ann finished in 2.984");
    server.kill();
    assert_eq!(open(&server).query_row("SELECT time_ms FROM runs", [], |row| row.get(0)), Ok(2984));
}

#[test]
fn a_damaged_database_is_set_aside_and_play_goes_on() {
    let garbage = "not a database".repeat(100);
    let mut server = Setup::new(Course::lane()).port_file(FILE_NAME, &garbage).start();
    let ann = server.join("Ann", Team::Hard);
    assert_eq!(server.run_to_finish(ann).time, "2.984");
    assert!(server.console_lines().iter().any(|line| line.starts_with("The database was damaged")));
    let files = fs::read_dir(server.sandbox().port_dir()).unwrap().map(|entry| fs::read(entry.unwrap().path()));
    assert_eq!(files.flatten().filter(|bytes| *bytes == garbage.as_bytes()).count(), 1);
}

#[test]
fn a_newer_versions_database_is_left_untouched() {
    let mut server = Server::on(Course::lane());
    server.settle();
    server.quit();
    open(&server).execute_batch("PRAGMA user_version = 9999").unwrap();
    let before = fs::read(file(&server)).unwrap();
    server.restart();
    let ann = server.join("Ann", Team::Hard);
    assert!(refused_run(&mut server, ann).contains("written by a newer q2jump"));
    assert!(server.console_lines().iter().any(|line| line.contains("written by a newer q2jump")));
    server.quit();
    assert!(fs::read(file(&server)).unwrap() == before);
}

#[test]
fn a_clock_set_back_takes_no_record_from_its_holder() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    server.run_to_finish(ann);
    let a_year_on = "UPDATE runs SET date = date + 31536000000, tie_date = tie_date + 31536000000;
                     UPDATE bests SET tie_date = tie_date + 31536000000";
    open(&server).execute_batch(a_year_on).unwrap();
    assert!(server.run_to_finish(bob).line.contains("rank 2/2"));
    assert_eq!(board(&mut server), ["Ann 2.984", "Bob 2.984"]);
}

/// `JUMP_TEST_KILLS` makes it longer.
#[test]
fn kills_at_random_moments_lose_and_double_no_announced_run() {
    let kills = std::env::var("JUMP_TEST_KILLS").map_or(4, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(10);
    let mut server = Server::on(Course::lane());
    let mut announced = Vec::new();
    for round in 0..kills {
        let players: Vec<_> = (0..3).map(|index| server.join(&format!("p{round}_{index}"), Team::Hard)).collect();
        for &player in &players {
            server.queue(player, Input::default(), random.u32(..500));
            server.queue(player, Input::FORWARD, 3100);
        }
        server.wait(2900);
        // Half the kills come among the first commits, and half among the announcements.
        if round % 2 == 1 {
            await_line(&mut server, players[0], " finished in ");
        }
        server.await_workers(false);
        for _ in 0..random.u32(..6) {
            server.frame();
            std::thread::sleep(Duration::from_micros(random.u64(..8000)));
        }
        server.kill();
        let lines = server.inbox(players[0]).lines();
        announced.extend(lines.iter().filter_map(|line| Some(line.split_once(" finished in ")?.0.to_owned())));
        server.restart();
        server.await_workers(true);
    }
    server.settle();
    server.quit();

    let db = open(&server);
    let count = |sql: &str| db.query_row(sql, [], |row| row.get::<_, i64>(0)).unwrap();
    assert!(announced.len() >= kills / 2);
    for name in &announced {
        assert_eq!(count(&format!("SELECT count(*) FROM runs WHERE player = '{name}'")), 1, "{name}");
    }
    let runs = count("SELECT count(*) FROM runs");
    for whole in ["count(DISTINCT player) FROM runs", "count(*) FROM replays", "count(*) FROM outbox"] {
        assert_eq!(count(&format!("SELECT {whole}")), runs, "{whole}");
    }
    let findings = Database::open(&server.sandbox().port_dir()).unwrap().run(Check { replays: true }).unwrap();
    assert_eq!(findings.problems, [""; 0]);
    println!("{kills} kills: {} runs announced, {runs} saved", announced.len());
}
