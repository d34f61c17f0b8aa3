//! Giving days their maps, taking in their runs, and closing them.

use jump_runs::MapName;
use jump_runs::league::Day;
use jump_runs::league::days::{self, Candidate};
use jump_runs::league::rivalry::Line;

use crate::rows::{LineRow, board_of};
use crate::step::{Effect, Step};
use crate::tables::{Cell, Db, Error, Result};

const DAYS_AT_ONCE: u32 = 10;
/// The replays of so many places are kept.
const WATCHABLE_PLACES: usize = 3;
/// How far ahead a moderator can plan.
const MOST_DAYS_AHEAD: i64 = 366;

/// Today and tomorrow, if they have no map yet. Tomorrow's is known early so that an outage at midnight hides nothing.
fn undrawn(db: &mut Db) -> Result<Vec<Day>> {
    let (today, tomorrow) = (db.today(), db.today().plus(1));
    let drawn: Vec<Day> = db.column("SELECT day FROM days WHERE day BETWEEN ?1 AND ?2", &[&today, &tomorrow])?;
    let can_draw = drawn.len() < 2 && db.value("SELECT 1 FROM {maps} AS known WHERE listed = 1 LIMIT 1", &[])?;
    Ok([today, tomorrow].into_iter().filter(|day| can_draw && !drawn.contains(day)).collect())
}

/// A day with its map, the map's changes and recounts, and whether the day is closed.
type DueDay = (Day, i64, i64, i64, bool);

/// The days to be ranked again or closed.
/// A new run is nothing to a closed day, so playing never goes through a map's earlier days.
pub(crate) fn due(db: &mut Db) -> Result<Vec<DueDay>> {
    let overdue = (0..).map(|back| db.today().plus(-back)).find(|day| day.closes() <= db.now);
    db.all(
        "SELECT day, map, known.changes, recounts, closed FROM days JOIN {maps} AS known ON id = map
         WHERE day <= ?1
             AND (closed = 1 AND days.changes <> recounts OR closed = 0 AND (days.changes <> known.changes OR day <= ?2))
         ORDER BY day DESC LIMIT ?3",
        &[&db.today(), &overdue, &DAYS_AT_ONCE],
    )
}

/// The days to come whose maps have left the list.
const VOID: &str =
    "FROM days WHERE day > ?1 AND NOT EXISTS (SELECT 1 FROM {maps} AS known WHERE id = map AND listed = 1)";

pub(crate) fn is_behind(db: &mut Db) -> Result<bool> {
    let is_any_void: bool = db.value(&format!("SELECT 1 {VOID} LIMIT 1"), &[&db.today()])?;
    Ok(is_any_void || !undrawn(db)?.is_empty() || !due(db)?.is_empty())
}

/// Gives today and tomorrow their maps, and a new day its board.
pub(crate) fn draw_days(db: &mut Db) -> Result<()> {
    db.execute(&format!("DELETE {VOID}"), &[&db.today()])?;
    let days = undrawn(db)?;
    days.iter().try_for_each(|&day| draw(db, day))?;
    if days.is_empty() { Ok(()) } else { Step::take_all(steps(db)?, db) }
}

pub(crate) fn steps(db: &mut Db) -> Result<Vec<Step>> {
    let guard = "SELECT map, changes, closed FROM days WHERE day = ?1";
    due(db)?.into_iter().map(|due| Ok(Step::rehearse(db, guard, &[&due.0], |db| settle(db, due))?.0)).collect()
}

/// Takes in the runs that have come for a day, ranks it, and closes it when its time is up.
fn settle(db: &mut Db, (day, map, changes, recounts, is_closed): DueDay) -> Result<()> {
    const LINES: &str = "SELECT player, id, time_ms, date FROM {runs} AS counted WHERE id IN";
    let mut runs: Vec<LineRow> = db.all(&format!("{LINES} (SELECT run FROM day_runs WHERE day = ?1)"), &[&day])?;
    if !is_closed {
        let sql = format!(
            "{LINES} (SELECT id FROM {{finishes}} AS finish WHERE map = ?2 AND scores = 1 AND date >= ?3 AND date < ?4)
             AND NOT EXISTS (SELECT 1 FROM day_runs WHERE day = ?1 AND run = counted.id)"
        );
        let new: Vec<LineRow> = db.all(&sql, &[&day, &map, &day.start(), &day.end()])?;
        let rows: Vec<_> = new.iter().map(|line| [day.number(), line.1].map(Cell::Integer)).collect();
        db.execute_for("INSERT INTO day_runs VALUES {rows} ON CONFLICT DO NOTHING", &rows)?;
        runs.extend(new);
    }
    store_results(db, day, &board_of(runs))?;
    let is_closed = is_closed || day.closes() <= db.now;
    let seen = if is_closed { recounts } else { changes };
    db.execute("UPDATE days SET changes = ?2, closed = ?3 WHERE day = ?1", &[&day, &seen, &is_closed])
}

fn draw(db: &mut Db, day: Day) -> Result<()> {
    let maps = db.all(
        "SELECT name, CASE WHEN EXISTS (SELECT 1 FROM {bests} AS best WHERE best.map = known.id) THEN 1 ELSE 0 END,
                (SELECT MAX(day) FROM days WHERE days.map = known.id)
         FROM {maps} AS known WHERE listed = 1 ORDER BY LOWER(name)",
        &[],
    )?;
    let maps = maps.into_iter().map(|(map, is_finished, last_day)| Candidate { map, is_finished, last_day });
    let Some(name) = days::draw(day, maps.collect()) else { return Ok(()) };
    let map = db.require_map(&name)?;
    db.execute("INSERT INTO days (day, map) VALUES (?1, ?2)", &[&day, &map])
}

fn store_results(db: &mut Db, day: Day, board: &[Line]) -> Result<()> {
    let old: Vec<(i64, i64)> = db.all("SELECT player, run FROM day_results WHERE day = ?1 ORDER BY place", &[&day])?;
    let kept = old.iter().zip(board).take_while(|&(&old, line)| old == (line.player, line.run)).count();
    let rows = (1..).zip(board).skip(kept).map(|(place, line)| {
        [day.number(), i64::from(place), line.player, line.run, days::points(place).into()].map(Cell::Integer)
    });
    db.execute("DELETE FROM day_results WHERE day = ?1 AND place > ?2", &[&day, &(kept as u32)])?;
    db.execute_for("INSERT INTO day_results VALUES {rows}", &rows.collect::<Vec<_>>())?;
    board.iter().take(WATCHABLE_PLACES).skip(kept).try_for_each(|line| Effect::KeepReplay(line.run).cause(db))
}

/// Chooses the map of today or of a later day. Says what was done.
pub fn set_map(db: &mut Db, day: Option<Day>, name: &MapName) -> Result<String> {
    let (day, map) = (day.unwrap_or(db.today()), db.require_map(name)?);
    if !(db.today()..=db.today().plus(MOST_DAYS_AHEAD)).contains(&day) {
        return Err(Error::Refused(format!("choose today, {}, or a day within a year after it", db.today())));
    }
    if !db.value::<bool>("SELECT listed FROM {maps} AS known WHERE id = ?1", &[&map])? {
        return Err(Error::Refused(format!("{name} is not listed")));
    }
    let dropped: u32 =
        db.value("SELECT COUNT(*) FROM day_results JOIN days USING (day) WHERE day = ?1 AND map <> ?2", &[&day, &map])?;
    for table in ["day_results", "day_runs", "days"] {
        db.execute(&format!("DELETE FROM {table} WHERE day = ?1"), &[&day])?;
    }
    if day == db.today() {
        // Tomorrow's map was drawn already, and is drawn again if it would be the same.
        db.execute("DELETE FROM days WHERE day = ?1 AND map = ?2", &[&day.plus(1), &map])?;
    }
    db.execute("INSERT INTO days (day, map) VALUES (?1, ?2)", &[&day, &map])?;
    draw_days(db)?;
    Step::take_all(steps(db)?, db)?;
    let note = if dropped > 0 {
        format!("; times on the map before it that no longer count for the day: {dropped}")
    } else {
        String::new()
    };
    Ok(format!("The map of {day} is {name}{note}"))
}
