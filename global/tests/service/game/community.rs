//! Linked ports and a service whose databases can be backed up, restored and compared.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jump_global::db::{Database, is_postgres_url};
use jump_global::moderation::requests::{self, Request};
use jump_global::moderation::{self, Action};
use jump_runs::score::Scorecard;
use jump_runs::{MapName, PlayerName, Run, RunId, RunTime};
use jump_sql::import::{Ledger, UndoImport};
use jump_sql::maintenance::{self, Check};
use jump_testbed::Team;
use serde_json::Value;

use super::*;
use crate::program::Running;

pub const MAPS: [&str; 2] = ["lane", "moon"];

/// A board's lines: each player's key and time.
pub type Lines = Vec<(String, u32)>;

/// Ports on real engines, and the service as a process of its own.
pub struct Community {
    pub ports: Vec<Server>,
    pub proxy: Mock,
    pub service: Option<Running>,
    pub database: Database,
    location: String,
    first_location: String,
    folder: tempfile::TempDir,
    files: Cell<u32>,
}

impl Community {
    pub fn start(location: &str, ports: usize) -> Self {
        let (database, proxy) = (Database::open(location).unwrap(), Mock::start());
        let service = Running::serve(location);
        proxy.pass_to(service.address);
        let start = |number| {
            let token = database.write(|tx| jump_global::clients::add(tx, &format!("port{number}"), Role::Server));
            linked(&proxy.url, &token.unwrap().0).port_file("maplist.ini", MAPS.join("\n")).start()
        };
        let ports = (0..ports).map(start).collect();
        let (location, first_location, folder) =
            (location.to_owned(), location.to_owned(), tempfile::tempdir().unwrap());
        Self { ports, proxy, service: Some(service), database, location, first_location, folder, files: Cell::new(0) }
    }

    pub fn on_sqlite(ports: usize) -> (Self, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        (Self::start(folder.path().join("global.sqlite3").to_str().unwrap(), ports), folder)
    }

    pub fn mend(&self) {
        self.proxy.pass_to(self.service.as_ref().unwrap().address);
    }

    /// Has a player run the lane, with a pause in it.
    pub fn finish(&mut self, port: usize, name: &str, pause_ms: u32) -> u32 {
        let server = &mut self.ports[port];
        let player = server.join(name, Team::Hard);
        let finish = dawdle(server, player, pause_ms);
        server.wait(1200);
        server.disconnect(player);
        finish.ms
    }

    /// Imports boards that are listed in this order.
    pub fn import(&mut self, port: usize, runs: &[Run]) {
        self.while_stopped(port, |dir| {
            let imported =
                jump_sql::Database::create(&dir).unwrap().import(true, &mut Ledger::new(|_| ()), |importer| {
                    runs.iter().try_for_each(|run| importer.time(run, 1))?;
                    runs.chunk_by(|a, b| a.map == b.map).try_for_each(|board| importer.keep_order(board))
                });
            imported.unwrap();
        });
    }

    /// False if there was no import to undo.
    pub fn undo_import(&mut self, port: usize) -> bool {
        self.while_stopped(port, |dir| jump_sql::Database::create(&dir).unwrap().run(UndoImport).is_ok())
    }

    pub fn moderate(&self, action: Value) -> Result<String, String> {
        let action: Action = serde_json::from_value(action).unwrap();
        self.database.write(|tx| moderation::apply(tx, "desk", &action)).map_err(|error| error.to_string())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.database.read(requests::waiting).unwrap()
    }

    pub fn back_up_port(&self, port: usize) -> PathBuf {
        let file = self.new_file();
        jump_sql::Database::open(&self.ports[port].sandbox().port_dir()).unwrap().backup(&file).unwrap();
        file
    }

    pub fn restore_port(&mut self, port: usize, backup: &std::path::Path) {
        self.while_stopped(port, |dir| maintenance::restore(backup, &dir).unwrap());
    }

    /// Returns the place of a copy of the service's database, of the kind that it began with.
    pub fn back_up_service(&self) -> String {
        if is_postgres_url(&self.first_location) {
            let copy = crate::fixture::schema_beside(&self.first_location);
            self.database.copy_to(&Database::open(&copy).unwrap()).unwrap();
            return copy;
        }
        let file = self.new_file();
        self.database.backup(&file).unwrap();
        file.to_str().unwrap().to_owned()
    }

    /// Kills the service, and serves the database at another place, or else the same one.
    pub fn serve(&mut self, location: Option<String>) {
        self.service = None;
        self.location = location.unwrap_or(self.location.clone());
        self.database = Database::open(&self.location).unwrap();
        self.service = Some(Running::serve(&self.location));
        self.mend();
    }

    /// Runs frames on every port until something has happened.
    pub fn eventually(&mut self, awaited: &str, mut check: impl FnMut(&mut Self) -> Result<(), String>) {
        let deadline = Instant::now() + PATIENCE;
        while let Err(state) = check(self) {
            let statuses: Vec<_> = self.ports.iter_mut().map(Server::status).collect();
            assert!(Instant::now() < deadline, "no {awaited}: {state}\n{statuses:#?}");
            self.ports.iter_mut().for_each(|port| port.frames(5));
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Waits until so many requests are with the moderators.
    pub fn await_requests(&mut self, count: usize) -> Vec<Request> {
        self.eventually("requests", |all| equal(all.requests().len(), count));
        self.requests()
    }

    /// Waits until every port has nothing to send, and shows what the service makes of its runs.
    pub fn agree(&mut self) {
        self.eventually("agreement", Self::check_agreement);
    }

    pub fn check_agreement(&mut self) -> Result<(), String> {
        for port in &mut self.ports {
            let status = port.status().join("\n");
            if !status.contains("outbox: 0 waiting, 0 parked") || !status.contains("sync: in step") {
                return Err("a port is busy".into());
            }
        }
        let runs: Vec<_> = (0..self.ports.len()).map(|port| self.runs_of(port)).collect();
        let everybodys: BTreeSet<RunId> = runs.iter().flatten().copied().collect();
        equal(everybodys.difference(&self.service_runs()).count(), 0).map_err(|_| "the service lacks runs")?;
        for (port, runs) in runs.iter().enumerate() {
            let expected = MAPS.map(|map| self.ranked(map, runs));
            let shown = MAPS.map(|map| self.port_board(port, map));
            equal((port, &shown, self.port_points(port)), (port, &expected, points_of(&expected)))?;
        }
        let expected = MAPS.map(|map| self.ranked(map, &everybodys));
        equal((&MAPS.map(|map| self.service_board(map)), self.service_points()), (&expected, points_of(&expected)))
    }

    pub fn check_databases(&self) {
        for port in &self.ports {
            let findings = jump_sql::Database::open(&port.sandbox().port_dir()).unwrap().run(Check { replays: true });
            assert_eq!(findings.unwrap().problems, [""; 0]);
        }
    }

    /// The runs that a port has, less those of imports that were undone.
    pub fn runs_of(&self, port: usize) -> BTreeSet<RunId> {
        self.rows(port, "SELECT uid FROM runs WHERE NOT undone", |row| row.get(0).map(RunId::from_bytes))
    }

    pub fn service_runs(&self) -> BTreeSet<RunId> {
        self.database.read(|tx| tx.column("SELECT uuid FROM runs", &[])).unwrap().into_iter().collect()
    }

    pub fn port_board(&self, port: usize, map: &str) -> Lines {
        let request = jump_sql::boards::GetBoard::new(map.parse().unwrap(), jump_sql::Page::ALL);
        let board = jump_sql::Database::open(&self.ports[port].sandbox().port_dir()).unwrap().run(request).unwrap();
        board.entries.rows.iter().map(|entry| (entry.player.key(), entry.time.ms())).collect()
    }

    pub fn service_board(&self, map: &str) -> Lines {
        let path = format!("/maps/{map}/board?per_page=100");
        let board: jump_runs::api::Board = self.service.as_ref().unwrap().client().get(&path).unwrap();
        board.page.rows.iter().map(|row| (row.player.key(), row.time.ms())).collect()
    }

    pub fn rows<T, All: FromIterator<T>>(
        &self,
        port: usize,
        sql: &str,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> All {
        let file = self.ports[port].sandbox().port_dir().join(jump_sql::FILE_NAME);
        let database = rusqlite::Connection::open(file).unwrap();
        database.prepare(sql).unwrap().query_map((), read).unwrap().map(Result::unwrap).collect()
    }

    /// The board that these runs make, by the service's word on which count, whose they are, and how ties go.
    fn ranked(&self, map: &str, runs: &BTreeSet<RunId>) -> Lines {
        let sql = "SELECT uuid, players.name, time_ms FROM counted_runs JOIN players ON players.id = player
                   JOIN maps ON maps.id = map WHERE maps.key = ?1 AND board = 0 ORDER BY time_ms, date + tie_shift";
        let map: MapName = map.parse().unwrap();
        let read = |row: &mut jump_global::db::Row| Ok((row.take()?, row.take()?, row.take()?));
        let counted: Vec<(RunId, PlayerName, RunTime)> = self.database.read(|tx| tx.all(sql, &[&map], read)).unwrap();
        let mut seen = BTreeSet::new();
        let bests = counted.into_iter().filter(|(id, player, _)| runs.contains(id) && seen.insert(player.key()));
        bests.map(|(_, player, time)| (player.key(), time.ms())).collect()
    }

    fn port_points(&self, port: usize) -> BTreeMap<String, u32> {
        let sql = "SELECT lower(name), points FROM standings JOIN players ON id = player_id WHERE points > 0";
        self.rows(port, sql, |row| Ok((row.get(0)?, row.get(1)?)))
    }

    fn service_points(&self) -> BTreeMap<String, u32> {
        let client = self.service.as_ref().unwrap().client();
        let ranking: jump_runs::api::Ranking = client.get("/rankings/points?per_page=100").unwrap();
        ranking.page.rows.iter().map(|row| (row.player.key(), row.points)).collect()
    }

    fn while_stopped<T>(&mut self, port: usize, work: impl FnOnce(PathBuf) -> T) -> T {
        let server = &mut self.ports[port];
        server.quit();
        let outcome = work(server.sandbox().port_dir());
        server.sandbox().hand_over().unwrap();
        server.restart();
        outcome
    }

    fn new_file(&self) -> PathBuf {
        self.folder.path().join(format!("{}.sqlite3", self.files.replace(self.files.get() + 1)))
    }
}

pub fn equal<T: PartialEq + std::fmt::Debug>(found: T, expected: T) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("\n   found {found:?}\nexpected {expected:?}")) }
}

/// Lines from `ann 2984, bob 3000`.
pub fn lines(text: &str) -> Lines {
    let line = |line: &str| line.split_once(' ').map(|(name, ms)| (name.to_owned(), ms.parse().unwrap()));
    text.split(", ").filter_map(line).collect()
}

fn points_of(boards: &[Lines]) -> BTreeMap<String, u32> {
    let mut cards = BTreeMap::<String, Scorecard>::new();
    for (place, (player, _)) in boards.iter().flat_map(|board| (1..).zip(board)) {
        cards.entry(player.clone()).or_default().add(place);
    }
    cards.into_iter().map(|(player, card)| (player, card.points())).filter(|&(_, points)| points > 0).collect()
}
