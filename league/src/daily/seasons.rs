//! A month of days, added up.

use jump_runs::api::Page;
use jump_runs::league::{Day, Season};
use jump_runs::{MapName, PlayerName};

use super::boards::streak_of;
use crate::Question;
use crate::rows::Paging;
use crate::tables::{Db, Result};

crate::asked! {
    /// A page of a season's standings.
    #[derive(Default)]
    pub struct GetSeason {
        /// This month unless given.
        pub season: Option<Season>,
        /// Whose line to add, wherever it is.
        pub player: Option<PlayerName>,
        pub page: Option<u32>,
        pub per_page: Option<u32>,
    }
}

crate::sent! {
    /// A season's standings and days.
    pub struct SeasonTable {
        pub season: Season,
        pub page: Page<SeasonRow>,
        pub own: Option<SeasonRow>,
        /// The latest first.
        pub days: Vec<DaySummary>,
        /// Every season in which somebody has played, the latest first.
        pub archive: Vec<Season>,
    }

    /// A player's line in a season. Equal points go by wins, and then share a rank.
    pub struct SeasonRow {
        pub rank: u32,
        pub player: PlayerName,
        pub points: u32,
        pub days: u32,
        pub wins: u32,
        /// Days in a row, as of today or of the season's end.
        pub streak: u32,
    }

    /// A day in a list.
    pub struct DaySummary {
        pub day: Day,
        pub map: MapName,
        pub winner: Option<PlayerName>,
        pub players: u32,
    }
}

impl Question for GetSeason {
    type Answer = SeasonTable;
    const PATH: &str = "/league/season";

    fn answer(&self, db: &mut Db) -> Result<SeasonTable> {
        let (season, paging) = (self.season.unwrap_or(db.today().season()), Paging::new(self.page, self.per_page));
        let (first, last) = (season.first_day(), season.last_day().min(db.today()));
        let table: Vec<(i64, PlayerName, u32, u32, u32)> = db.all(
            "SELECT player, name, total, days, wins FROM (
                 SELECT player, CAST(SUM(points) AS BIGINT) AS total, COUNT(*) AS days,
                        COUNT(CASE WHEN place = 1 THEN 1 END) AS wins
                 FROM day_results WHERE day BETWEEN ?1 AND ?2 GROUP BY player) AS sums
             JOIN players ON id = player ORDER BY total DESC, wins DESC, player",
            &[&first, &last],
        )?;
        let row = |db: &mut Db, &(id, player, points, days, wins): &(i64, PlayerName, u32, u32, u32)| {
            let rank = table.partition_point(|ahead| (ahead.2, ahead.4) > (points, wins)) as u32 + 1;
            streak_of(db, Some(id), last).map(|streak| SeasonRow { rank, player, points, days, wins, streak })
        };
        let player = db.player(self.player)?;
        let own = table.iter().find(|line| Some(line.0) == player).map(|line| row(db, line)).transpose()?;
        let shown = table.iter().skip(paging.offset() as usize).take(paging.limit as usize);
        let page = paging.of(table.len() as u32, shown.map(|line| row(db, line)).collect::<Result<_>>()?);

        let days = db.all(
            "SELECT day, name,
                    (SELECT name FROM day_results JOIN players ON id = player WHERE day_results.day = days.day AND place = 1),
                    (SELECT COUNT(*) FROM day_results WHERE day_results.day = days.day)
             FROM days JOIN maps ON id = map WHERE day BETWEEN ?1 AND ?2 ORDER BY day DESC",
            &[&first, &last],
        )?;
        let days =
            days.into_iter().map(|(day, map, winner, players)| DaySummary { day, map, winner, players }).collect();
        let played: Vec<Day> = db.column(
            "SELECT day FROM days WHERE EXISTS (SELECT 1 FROM day_results WHERE day_results.day = days.day) ORDER BY day DESC",
            &[],
        )?;
        let mut archive: Vec<Season> = played.into_iter().map(Day::season).collect();
        archive.dedup();
        Ok(SeasonTable { season, page, own, days, archive })
    }
}
