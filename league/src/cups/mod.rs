//! Cups, and their results. A result is never stored: it follows from the runs that count, whenever it is asked for.

use std::collections::BTreeSet;

use jump_runs::api::{DONE, Done, Page, clock_correction_ms};
use jump_runs::league::Cup;
use jump_runs::league::cups::{CupStanding, CupState};
use jump_runs::league::rivalry::Line;
use jump_runs::{PlayerName, RunId, Timestamp};

use crate::rows::{LineRow, Paging, board_of};
use crate::step::{Effect, Step};
use crate::tables::{Db, Error, Json, Result};
use crate::{Placed, Question};

/// For so long after it was last sent, a cup takes in runs that arrive late.
const OPEN_MS: i64 = 7 * 24 * 60 * 60 * 1000;

crate::asked! {
    /// Cups, the latest first.
    #[derive(Default)]
    pub struct ListCups {
        pub page: Option<u32>,
        pub per_page: Option<u32>,
    }

    /// One cup's results so far.
    pub struct GetCup {
        pub id: RunId,
    }
}

crate::sent! {
    /// A cup as it stands now, from the server that holds it. Sending it again is harmless.
    pub struct SaveCup {
        pub cup: Cup,
        /// By the sender's clock. If that is wrong, the cup's dates are put right as its runs' are.
        pub now: Timestamp,
    }

    /// A cup with its table, and each round's board.
    pub struct CupResults {
        pub cup: Cup,
        pub standings: Vec<CupStanding>,
        pub rounds: Vec<Vec<Placed>>,
    }
}

impl Question for SaveCup {
    type Answer = Done;
    const PATH: &str = "/league/cups";
    const CHANGES: bool = true;

    fn answer(&self, db: &mut Db) -> Result<Done> {
        let cup = &self.cup.clone().later_by(clock_correction_ms(self.now, db.now));
        let (uid, server) = (cup.id.to_string(), db.server);
        cup.check().map_err(Error::Refused)?;
        if db.value("SELECT 1 FROM cups WHERE uid = ?1 AND server <> ?2", &[&uid, &server])? {
            return Err(Error::Refused("that cup is another server's".to_owned()));
        }
        db.execute("DELETE FROM cups WHERE uid = ?1", &[&uid])?;
        // One that was called off before it began leaves nothing.
        if cup.state != CupState::Stopped || cup.rounds.iter().any(|round| !round.stretches.is_empty()) {
            let sql = "INSERT INTO cups VALUES (?1, ?2, ?3, ?4, ?5, -1)";
            db.execute(sql, &[&uid, &server, &cup.created, &Json(cup), &(db.now.ms() + OPEN_MS)])?;
        }
        Step::take_all(steps(db)?, db).map(|()| DONE)
    }
}

impl Question for ListCups {
    type Answer = Page<Cup>;
    const PATH: &str = "/league/cups";

    fn answer(&self, db: &mut Db) -> Result<Self::Answer> {
        let paging = Paging::new(self.page, self.per_page);
        let sql = "SELECT body FROM cups ORDER BY created DESC, uid LIMIT ?1 OFFSET ?2";
        let cups: Vec<Json<Cup>> = db.column(sql, &[&paging.limit, &paging.offset()])?;
        Ok(paging.of(db.value("SELECT COUNT(*) FROM cups", &[])?, cups.into_iter().map(|cup| cup.0).collect()))
    }
}

impl Question for GetCup {
    type Answer = CupResults;
    const PATH: &str = "/league/cup";

    fn answer(&self, db: &mut Db) -> Result<CupResults> {
        let cup: Option<Json<Cup>> = db.value("SELECT body FROM cups WHERE uid = ?1", &[&self.id.to_string()])?;
        let Json(cup) = cup.ok_or_else(|| Error::NotFound(format!("there is no cup {}", self.id)))?;
        let mut rounds = Vec::new();
        for round in 0..cup.rounds.len() as u32 {
            let mut rows = Vec::new();
            for (place, line) in (1..).zip(board(db, &cup, round)?) {
                let sql =
                    "SELECT name, uid FROM {runs} AS counted JOIN players ON players.id = player WHERE counted.id = ?1";
                let named = db.first(sql, &[&line.run])?;
                rows.extend(named.map(|(player, run)| Placed {
                    place,
                    player,
                    time: line.time,
                    run,
                    points: cup.points_for(place),
                }));
            }
            rounds.push(rows);
        }
        let names = |rows: &Vec<Placed>| rows.iter().map(|row| row.player).collect::<Vec<PlayerName>>();
        Ok(CupResults { standings: cup.standings(&rounds.iter().map(names).collect::<Vec<_>>()), cup, rounds })
    }
}

fn board(db: &mut Db, cup: &Cup, round: u32) -> Result<Vec<Line>> {
    let sql = "SELECT player, id, time_ms, date FROM cup_runs JOIN {runs} AS counted ON id = run WHERE cup = ?1 AND round = ?2";
    db.all(sql, &[&cup.id.to_string(), &round]).map(board_of)
}

/// The open cups whose maps have had runs come or go, each with its server and the sum of those maps' changes.
pub(crate) fn due(db: &mut Db) -> Result<Vec<(Cup, i64, i64)>> {
    let open: Vec<(Json<Cup>, i64, i64)> =
        db.all("SELECT body, server, changes FROM cups WHERE open_until > ?1", &[&db.now.ms()])?;
    let mut due = Vec::new();
    for (Json(cup), server, seen) in open {
        let mut changes = 0;
        for round in cup.rounds.iter().filter(|round| !round.stretches.is_empty()) {
            let map = db.tables.find_map(&round.map)?;
            changes += db.value::<i64>("SELECT changes FROM {maps} AS known WHERE id = ?1", &[&map])?;
        }
        if changes != seen {
            due.push((cup, server, changes));
        }
    }
    Ok(due)
}

pub(crate) fn steps(db: &mut Db) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for (cup, server, changes) in due(db)? {
        let guard = "SELECT changes, body FROM cups WHERE uid = ?1";
        steps.push(Step::rehearse(db, guard, &[&cup.id.to_string()], |db| settle(db, &cup, server, changes))?.0);
    }
    Ok(steps)
}

fn settle(db: &mut Db, cup: &Cup, server: i64, changes: i64) -> Result<()> {
    let uid = cup.id.to_string();
    for (index, round) in (0..).zip(&cup.rounds) {
        let map = db.tables.find_map(&round.map)?;
        let mut runs = Vec::new();
        for stretch in &round.stretches {
            runs.extend(db.all::<LineRow>(
                "SELECT player, id, time_ms, date FROM {runs} AS counted WHERE id IN
                     (SELECT id FROM {finishes} AS finish WHERE map = ?1 AND server = ?2 AND date BETWEEN ?3 AND ?4)",
                &[&map, &server, &stretch.from, &stretch.until.map_or(i64::MAX, |until| until.ms())],
            )?);
        }
        enter(db, &uid, index, runs)?;
    }
    db.execute("UPDATE cups SET changes = ?2 WHERE uid = ?1", &[&uid, &changes])
}

/// Makes these a round's runs. One that was taken while the round seemed to go on may since have proved too late. One
/// that does not count just now stays, in case it is restored.
fn enter(db: &mut Db, cup: &String, round: u32, lines: Vec<LineRow>) -> Result<()> {
    let runs = BTreeSet::from_iter(lines.iter().map(|line| line.1));
    let sql = "SELECT run FROM cup_runs JOIN {runs} AS counted ON id = run WHERE cup = ?1 AND round = ?2";
    let entered = BTreeSet::from_iter(db.column::<i64>(sql, &[cup, &round])?);
    for run in entered.difference(&runs) {
        db.execute("DELETE FROM cup_runs WHERE cup = ?1 AND round = ?2 AND run = ?3", &[cup, &round, run])?;
    }
    if entered != runs {
        board_of(lines).iter().try_for_each(|line| Effect::KeepReplay(line.run).cause(db))?;
    }
    let sql = "INSERT INTO cup_runs VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
    runs.difference(&entered).try_for_each(|run| db.execute(sql, &[cup, &round, run]))
}
