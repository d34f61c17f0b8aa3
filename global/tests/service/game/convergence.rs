//! Three ports and the service through a seeded run of everything that can set them apart.
//! `JUMP_TEST_STEPS` sets how long it is, and `JUMP_TEST_SEED` which.

use std::collections::BTreeSet;
use std::path::PathBuf;

use jump_runs::{Run, RunId, Timestamp};
use serde_json::json;

use super::community::{Community, MAPS};
use super::kills::setting;
use crate::fixture::{at_each_location, imported};

const PORTS: usize = 3;
const RUNNERS: [&str; 4] = ["Ann", "Bob", "<b>&#%'", "Cy"];
/// They only have imported times, since a ban would turn a runner away.
const VETERANS: [&str; 4] = ["Old", "Older", "Oldest", "7"];

struct Trial {
    all: Community,
    random: fastrand::Rng,
    port_backups: [Option<PathBuf>; PORTS],
    service_backup: Option<String>,
    /// Each finish with its port, unless a restore has found it on neither side.
    finishes: BTreeSet<(usize, RunId)>,
}

type Step = fn(&mut Trial, usize);

/// Each round has all of these, in an order of its own.
const ROUND: [(&str, Step); 20] = [
    ("finish", Trial::finish),
    ("finish", Trial::finish),
    ("finish", Trial::finish),
    ("finish", Trial::finish),
    ("import", Trial::import),
    ("import, or undo one", |trial, port| if trial.random.bool() { trial.import(port) } else { trial.undo(port) }),
    ("administer", Trial::administer),
    ("administer", Trial::administer),
    ("administer", Trial::administer),
    ("moderate", Trial::moderate),
    ("moderate", Trial::moderate),
    ("answer", |trial, _| trial.answer_a_request()),
    ("break the link", Trial::break_the_link),
    ("catch up", Trial::catch_up),
    ("catch up", Trial::catch_up),
    ("kill a port", |trial, port| trial.all.ports[port].kill_and_restart()),
    ("kill the service", |trial, _| trial.all.serve(None)),
    ("restore a port", Trial::restore_port),
    ("restore a port", Trial::restore_port),
    ("restore the service", Trial::restore_service),
];

#[test]
fn three_ports_and_the_service_end_up_with_equal_boards_and_points_and_lose_nothing() {
    at_each_location(|location| {
        let (all, random) = (Community::start(location, PORTS), fastrand::Rng::with_seed(setting("JUMP_TEST_SEED", 1)));
        let mut trial =
            Trial { all, random, port_backups: Default::default(), service_backup: None, finishes: BTreeSet::new() };
        for port in 0..PORTS {
            trial.import(port);
            trial.port_backups[port] = Some(trial.all.back_up_port(port));
        }
        trial.service_backup = Some(trial.all.back_up_service());

        let mut round = Vec::new();
        for _ in 0..setting("JUMP_TEST_STEPS", 40) {
            if round.is_empty() {
                round = ROUND.to_vec();
                trial.random.shuffle(&mut round);
            }
            let ((name, step), port) = (round.pop().unwrap(), trial.random.usize(..PORTS));
            println!("{name} (port {port})");
            step(&mut trial, port);
            trial.all.ports.iter_mut().for_each(|port| port.frames(20));
        }

        trial.catch_up(0);
        let (random, finishes) = (&mut trial.random, &trial.finishes);
        trial.all.eventually("agreement", |all| {
            all.requests().iter().for_each(|request| answer(all, request.number, random.bool()));
            all.check_agreement()?;
            let missing: Vec<_> = finishes.iter().filter(|(port, run)| !all.runs_of(*port).contains(run)).collect();
            super::community::equal((missing, all.requests()), Default::default())
        });
        trial.all.check_databases();
        assert!(!trial.finishes.is_empty());
    });
}

impl Trial {
    fn finish(&mut self, port: usize) {
        let (name, pause) = (self.pick(&RUNNERS), 100 * self.random.u32(..4));
        self.all.finish(port, name, pause);
        let sql = "SELECT uid FROM runs WHERE clock <> 'imported' ORDER BY date DESC LIMIT 1";
        self.finishes.extend(self.all.rows::<_, Vec<_>>(port, sql, |row| Ok((port, RunId::from_bytes(row.get(0)?)))));
    }

    /// A copy of one old server that lacks some of its slowest times. Its ties are listed against their dates.
    fn import(&mut self, port: usize) {
        let mut runs = Vec::new();
        for map in MAPS {
            let players = VETERANS.iter().chain(&RUNNERS[..2]).take(self.random.usize(3..=6));
            runs.extend(players.zip(0..).map(|(player, line)| {
                let run = imported(player, map, 2950 + 100 * (line / 2));
                Run { date: Timestamp::from_ms(run.date.ms() - i64::from(line) * 86_400_000), ..run }
            }));
        }
        self.all.import(port, &runs);
    }

    fn undo(&mut self, port: usize) {
        println!("  undone: {}", self.all.undo_import(port));
    }

    fn administer(&mut self, port: usize) {
        let (map, veteran, other) = (self.pick(&MAPS), self.pick(&VETERANS), self.pick(&VETERANS));
        let order = match self.random.u32(..12) {
            0..4 => format!("remtime #{} {map}", self.random.u32(1..4)),
            4 | 5 => "restoretime".to_owned(),
            6 => format!("remplayer {veteran} cheats"),
            7 => format!("mergeplayers {veteran} {other}"),
            8 => format!("changename {veteran} New{}", self.random.u32(..2)),
            9 => format!("remalltimes {map}"),
            10 => "newboard".to_owned(),
            _ => "newboard undo".to_owned(),
        };
        println!("  {order}: {:?}", self.all.ports[port].sv(&order));
    }

    fn moderate(&mut self, _: usize) {
        let sql = "SELECT uuid FROM runs ORDER BY time_ms, name, date";
        let runs: Vec<RunId> = self.all.database.read(|tx| tx.column(sql, &[])).unwrap();
        let run = runs.get(self.random.usize(..1000) % runs.len().max(1)).copied().unwrap_or_else(RunId::random);
        let (map, veteran, other) = (self.pick(&MAPS), self.pick(&VETERANS), self.pick(&VETERANS));
        let action = match self.random.u32(..12) {
            0..4 => json!({ "action": "remove", "run": run }),
            4 | 5 => json!({ "action": "restore", "run": run }),
            6 => json!({ "action": "ban", "name": veteran, "reason": "cheats" }),
            7 => json!({ "action": "unban", "name": veteran }),
            8 => json!({ "action": "merge", "from": veteran, "into": other }),
            9 => json!({ "action": "unmerge", "name": veteran }),
            10 => json!({ "action": "new-board", "map": map }),
            _ => json!({ "action": "old-board", "map": map }),
        };
        println!("  {:?}", self.all.moderate(action));
    }

    fn answer_a_request(&mut self) {
        let (requests, accepts) = (self.all.requests(), self.random.bool());
        requests.first().into_iter().for_each(|request| answer(&self.all, request.number, accepts));
    }

    fn break_the_link(&mut self, _: usize) {
        let address = self.all.service.as_ref().unwrap().address;
        match self.random.bool() {
            true => self.all.proxy.hang_up(),
            false => self.all.proxy.behave(move |request| Some(request.pass_to(address)[..0].to_vec())),
        }
    }

    fn catch_up(&mut self, _: usize) {
        self.all.mend();
        // A reload tries again at once, which spares the test the back-off.
        self.all.ports.iter_mut().for_each(|port| port.reload("lane"));
        self.all.eventually("empty outboxes", |all| {
            let is_done = |status: String| status.contains("outbox: 0 waiting") && status.contains("sync: in step");
            super::community::equal(all.ports.iter_mut().all(|port| is_done(port.status().join("\n"))), true)
        });
    }

    fn restore_port(&mut self, port: usize) {
        let backup = self.port_backups[port].take().unwrap();
        self.all.restore_port(port, &backup);
        self.port_backups[port] = Some(if self.random.bool() { backup } else { self.all.back_up_port(port) });
        self.excuse_what_neither_side_has();
    }

    fn restore_service(&mut self, _: usize) {
        let backup = self.service_backup.take();
        self.all.serve(backup);
        self.service_backup = Some(self.all.back_up_service());
        self.excuse_what_neither_side_has();
    }

    fn excuse_what_neither_side_has(&mut self) {
        let on_ports: Vec<_> = (0..PORTS).map(|port| self.all.runs_of(port)).collect();
        let on_service = self.all.service_runs();
        self.finishes.retain(|(port, run)| on_ports[*port].contains(run) || on_service.contains(run));
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.usize(..words.len())]
    }
}

/// One that cannot be carried out, such as a merge that would go round in a circle, is declined.
fn answer(all: &Community, request: i64, accepts: bool) {
    let decide = |action| all.moderate(json!({ "action": action, "request": request }));
    println!("  {:?}", if accepts { decide("accept").or_else(|_| decide("decline")) } else { decide("decline") });
}
