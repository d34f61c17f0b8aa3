//! `kill -9` at seeded random moments. `JUMP_TEST_KILLS` sets how many, and `JUMP_TEST_SEED` which.

use std::collections::BTreeSet;
use std::path::Path;

use jump_testbed::Team;

use super::*;
use crate::program::{Running, output};

/// The lane takes 2,984 ms, and the end of a replay follows a second later.
const AROUND_THE_FINISH_MS: std::ops::Range<u32> = 2700..4700;
const PLAYERS: usize = 3;

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Every run's player and time, from a database that passes its integrity check.
fn stored_runs(file: &Path, query: &str) -> Vec<(String, u32)> {
    let database = rusqlite::Connection::open(file).unwrap();
    assert_eq!(database.query_row("PRAGMA integrity_check", (), |row| row.get::<_, String>(0)).unwrap(), "ok");
    let mut statement = database.prepare(query).unwrap();
    statement.query_map((), |row| Ok((row.get(0)?, row.get(1)?))).unwrap().map(Result::unwrap).collect()
}

#[test]
fn no_announced_run_is_lost_or_doubled() {
    let (folder, proxy) = (tempfile::tempdir().unwrap(), Mock::start());
    let file = folder.path().join("global.sqlite3");
    let database = file.to_str().unwrap();
    let mut server = linked(&proxy.url, &output(database, &["add-server", "east"]).unwrap()).start();
    let mut service = Running::serve(database);
    proxy.pass_to(service.address);
    let mut random = fastrand::Rng::with_seed(setting("JUMP_TEST_SEED", 1));
    let (kills, mut announced) = (setting("JUMP_TEST_KILLS", 10), BTreeSet::new());

    for kill in 0..kills {
        // Each run has a player of its own, which tells it from all others.
        let players: Vec<_> = (0..PLAYERS).map(|n| server.join(&format!("k{kill}p{n}"), Team::Hard)).collect();
        for &player in &players {
            server.press(player, Input::FORWARD);
            server.wait(random.u32(..150));
        }
        server.await_workers(random.bool());
        server.wait(random.u32(AROUND_THE_FINISH_MS));
        let longest_us = 1 << random.u32(8..16);
        std::thread::sleep(Duration::from_micros(random.u64(..longest_us)));

        let kills_the_game = kill % 2 == 0;
        if kills_the_game {
            server.kill();
        } else {
            drop(service);
            service = Running::serve(database);
            proxy.pass_to(service.address);
        }
        announced.extend(server.console_lines().iter().filter_map(|line| {
            let (name, rest) = line.split_once(" finished in ")?;
            Some((name.to_owned(), rest.split(' ').next()?.replace('.', "").parse::<u32>().unwrap()))
        }));
        if kills_the_game {
            server.restart();
        } else {
            players.into_iter().for_each(|player| server.disconnect(player));
        }
        server.await_workers(true);
    }

    await_status(&mut server, "connected as");
    server.settle();
    await_status(&mut server, "outbox: 0 waiting, 0 parked");
    server.quit();
    drop(service);
    let local = stored_runs(
        &server.sandbox().port_dir().join("local_db.sqlite3"),
        "SELECT player, time_ms FROM runs ORDER BY 1",
    );
    let global = stored_runs(&file, "SELECT name, time_ms FROM runs JOIN replays ON run = id ORDER BY 1");
    println!("{kills} kills: {} runs announced, {} stored, {} delivered", announced.len(), local.len(), global.len());
    assert!(!announced.is_empty() && announced.iter().all(|run| local.contains(run)));
    assert!(local.windows(2).all(|pair| pair[0].0 != pair[1].0));
    assert_eq!(local, global);
}
