//! Starting on what an earlier mod has left in the port's folder.

use std::fs;

use jump_sql::import::Ledger;
use jump_sql::{Database, Error, FILE_NAME};

use crate::faults::files;
use crate::port::{Port, run};

#[test]
fn refreshs_database_is_backed_up_and_migrated_once() {
    let mut original = Vec::new();
    let mut port = Port::prepared(|dir| {
        rusqlite::Connection::open(dir.join(FILE_NAME)).unwrap().execute_batch(include_str!("refresh.sql")).unwrap();
        original = fs::read(dir.join(FILE_NAME)).unwrap();
    });
    assert!(!port.save(run("ann", "lane", 2984)).is_best);
    port.restart();
    assert_eq!(port.board("lane"), ["Ann 2.984 x3", "Bob 3.328 x1"]);
    let backups: Vec<_> = files(&port.dir(), "refresh").iter().map(|file| fs::read(file).unwrap()).collect();
    assert!(backups == [original]);
}

#[test]
fn numbers_out_of_range_in_refreshs_database_cost_only_their_rows() {
    let port = Port::prepared(|dir| {
        let db = rusqlite::Connection::open(dir.join(FILE_NAME)).unwrap();
        db.execute_batch(include_str!("refresh.sql")).unwrap();
        db.execute_batch("INSERT INTO Users VALUES (-1, 'Cy', NULL), (4294967296, 'Di', NULL)").unwrap();
    });
    assert_eq!(port.board("lane"), ["Ann 2.984 x2", "Bob 3.328 x1"]);
}

#[test]
fn the_classic_mods_files_are_pointed_out_until_they_are_imported() {
    let mut port = Port::prepared(|dir| fs::write(dir.join("users.t"), "0 1 25 Ann\n").unwrap());
    let is_pointed_out = |port: &mut Port| {
        port.restart();
        port.board("lane");
        port.storage.status().unimported
    };
    assert!(is_pointed_out(&mut port) && is_pointed_out(&mut port));
    Database::open(&port.dir()).unwrap().import(true, &mut Ledger::new(|_| {}), |_| Ok::<_, Error>(())).unwrap();
    assert!(!is_pointed_out(&mut port));
}
