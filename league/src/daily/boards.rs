//! One day's board.

use jump_runs::api::Page;
use jump_runs::league::{Day, days};
use jump_runs::{MapName, PlayerName, RunId, RunTime, Timestamp};

use crate::rows::Paging;
use crate::tables::{Db, Error, Result};
use crate::{Placed, Question};

const RESULTS: &str = "SELECT place, name, time_ms, uid, day_results.points FROM day_results
    JOIN {runs} AS counted ON counted.id = run JOIN players ON players.id = day_results.player WHERE day = ?1";
const PODIUM: u32 = 3;
/// A result waits so long after midnight for the runs that are on their way.
const SETTLING_MS: i64 = 10 * 60 * 1000;

type ResultRow = (u32, PlayerName, RunTime, RunId, u32);

crate::asked! {
    /// A page of a day's board.
    #[derive(Default)]
    pub struct GetDay {
        /// Today unless given.
        pub day: Option<Day>,
        /// Whose line and streak to add.
        pub player: Option<PlayerName>,
        pub page: Option<u32>,
        pub per_page: Option<u32>,
    }
}

crate::sent! {
    /// Each player's best of one day, on that day's map.
    pub struct DayBoard {
        pub day: Day,
        /// Missing for a day on which there was no map to draw, or nothing running to draw it.
        pub map: Option<MapName>,
        pub next_map: Option<MapName>,
        /// Whether it has stopped taking runs that arrive late.
        pub is_closed: bool,
        pub page: Page<Placed>,
        pub own: Option<Placed>,
        /// The player's days in a row, as of today.
        pub streak: u32,
    }
}

fn placed((place, player, time, run, points): ResultRow) -> Placed {
    Placed { place, player, time, run, points }
}

fn map_of(db: &mut Db, day: Day) -> Result<Option<(MapName, bool)>> {
    db.first("SELECT name, closed FROM days JOIN maps ON id = map WHERE day = ?1", &[&day])
}

pub(super) fn streak_of(db: &mut Db, player: Option<i64>, until: Day) -> Result<u32> {
    let played: Vec<Day> =
        db.column("SELECT day FROM day_results WHERE player = ?1 AND day <= ?2 ORDER BY day DESC", &[&player, &until])?;
    Ok(days::streak(&played, until.plus(1).min(db.today())))
}

impl Question for GetDay {
    type Answer = DayBoard;
    const PATH: &str = "/league/day";

    fn answer(&self, db: &mut Db) -> Result<DayBoard> {
        let (day, paging, player) =
            (self.day.unwrap_or(db.today()), Paging::new(self.page, self.per_page), db.player(self.player)?);
        if day > db.today() {
            return Err(Error::NotFound(format!("{day} has not begun; it is {} by UTC", db.today())));
        }
        let rows = db.all(
            &format!("{RESULTS} AND place > ?2 ORDER BY place LIMIT ?3"),
            &[&day, &paging.offset(), &paging.limit],
        )?;
        let total = db.value("SELECT COUNT(*) FROM day_results WHERE day = ?1", &[&day])?;
        let (map, is_closed) = map_of(db, day)?.unzip();
        Ok(DayBoard {
            day,
            map,
            next_map: map_of(db, day.plus(1))?.map(|(map, _)| map),
            is_closed: is_closed.unwrap_or(true),
            page: paging.of(total, rows.into_iter().map(placed).collect()),
            own: db.first(&format!("{RESULTS} AND day_results.player = ?2"), &[&day, &player])?.map(placed),
            streak: streak_of(db, player, db.today())?,
        })
    }
}

/// The podiums of the last days that have not been given out as they are now, each with whether it corrects an
/// earlier one. With `take` they count as given out from now on.
pub fn results_to_announce(db: &mut Db, take: bool) -> Result<Vec<(DayBoard, bool)>> {
    let last = Day::of(Timestamp::from_ms(db.now.ms() - SETTLING_MS)).plus(-1);
    let days: Vec<(Day, Option<String>)> =
        db.all("SELECT day, announced FROM days WHERE day BETWEEN ?1 AND ?2 ORDER BY day", &[&last.plus(-1), &last])?;
    let mut results = Vec::new();
    for (day, announced) in days {
        let board = GetDay { day: Some(day), per_page: Some(PODIUM), ..GetDay::default() }.answer(db)?;
        let podium: String = board.page.rows.iter().map(|row| row.run.to_string()).collect();
        if podium != announced.as_deref().unwrap_or_default() {
            if take {
                db.execute("UPDATE days SET announced = ?2 WHERE day = ?1", &[&day, &podium])?;
            }
            results.push((board, announced.is_some()));
        }
    }
    Ok(results)
}
