//! The places that players have lost, and to whom.

use jump_runs::api::Page;
use jump_runs::league::ordinal;
use jump_runs::league::rivalry::{self, Line};
use jump_runs::{MapName, PlayerName, RunId, RunTime, Timestamp, rank_order};

use crate::Question;
use crate::rows::Paging;
use crate::tables::{Cell, Db, Result};

const KEPT_PER_MAP: u32 = 1000;
/// How many of a player's latest losses are looked through.
const KEPT_PER_PLAYER: u32 = 500;

crate::asked! {
    /// A player's lost places, the latest first.
    pub struct GetLosses {
        pub player: PlayerName,
        /// Only those that have not been won back: one for each map, the highest place first.
        pub open: Option<bool>,
        pub page: Option<u32>,
        pub per_page: Option<u32>,
    }
}

crate::sent! {
    /// A player has arrived, and is told once of the places that they have lost and not won back.
    pub struct Visit {
        pub player: PlayerName,
    }

    /// A rival's run took a player's place.
    pub struct Loss {
        pub map: MapName,
        pub place: u32,
        pub rival: PlayerName,
        pub run: RunId,
        pub time: RunTime,
        pub date: Timestamp,
        /// The player's own time then.
        pub beaten: RunTime,
        /// How far the player's best is behind the rival's now. Missing once they are ahead again.
        pub behind: Option<RunTime>,
    }
}

impl Loss {
    /// `the record`, `2nd place`.
    pub fn place_in_words(&self) -> String {
        if self.place == 1 { "the record".to_owned() } else { format!("{} place", ordinal(self.place)) }
    }

    /// By how much the run won.
    pub fn margin(&self) -> RunTime {
        RunTime::from_ms(self.beaten.ms().saturating_sub(self.time.ms()))
    }
}

/// Notes who has passed whom between two states of a map's board.
pub(crate) fn note(db: &mut Db, map: i64, before: &[Line], after: &[Line]) -> Result<()> {
    if before == after {
        return Ok(());
    }
    // A merge, or its undoing, has given runs to other players.
    let owner = "(SELECT player FROM {runs} AS counted WHERE counted.id = beaten)";
    db.execute(&format!("UPDATE losses SET loser = {owner} WHERE map = ?1 AND loser <> {owner}"), &[&map])?;
    let passed = rivalry::overtakings(before, after, db.now);
    let rows =
        passed.iter().map(|it| [map, it.winner.run, it.loser.run, it.loser.player, it.place.into()].map(Cell::Integer));
    let sql = "INSERT INTO losses (map, run, beaten, loser, place) VALUES {rows} ON CONFLICT DO NOTHING";
    db.execute_for(sql, &rows.collect::<Vec<_>>())?;
    db.execute(
        "DELETE FROM losses WHERE map = ?1 AND id <= (SELECT id FROM losses WHERE map = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
        &[&map, &KEPT_PER_MAP],
    )
}

/// A player's losses after this one, the latest first, without those whose runs no longer count.
fn losses(db: &mut Db, player: Option<i64>, after: i64) -> Result<Vec<Loss>> {
    let rows: Vec<(_, _, _, _, _, _, _, Option<RunTime>, Option<RunTime>, bool)> = db.all(
        concat!("SELECT maps.name, place, players.name, winner.uid, winner.time_ms, winner.date, loser.time_ms, own.time_ms,
                rival.time_ms, CASE WHEN (rival.", rank_order!("rival.date", "rival.run"), ") < (own.", rank_order!("own.date", "own.run"), ") THEN 1 ELSE 0 END
         FROM (SELECT id, map, run, beaten, place FROM losses WHERE loser = ?1 AND id > ?2 ORDER BY id DESC LIMIT ?3) AS lost
         JOIN {runs} AS winner ON winner.id = lost.run JOIN {runs} AS loser ON loser.id = lost.beaten
         JOIN maps ON maps.id = lost.map JOIN players ON players.id = winner.player
         LEFT JOIN merits AS own ON own.map = lost.map AND own.player = ?1 AND own.run IS NOT NULL
         LEFT JOIN merits AS rival ON rival.map = lost.map AND rival.player = winner.player AND rival.run IS NOT NULL
         WHERE winner.player <> ?1 ORDER BY lost.id DESC"),
        &[&player, &after, &KEPT_PER_PLAYER],
    )?;
    let losses = rows.into_iter().map(|(map, place, rival, run, time, date, beaten, own, rivals, is_behind)| {
        let behind =
            own.zip(rivals).filter(|_| is_behind).map(|(own, rivals)| RunTime::from_ms(own.ms() - rivals.ms()));
        Loss { map, place, rival, run, time, date, beaten, behind }
    });
    Ok(losses.collect())
}

/// Of each map, the highest place that is still lost.
fn still_open(mut losses: Vec<Loss>) -> Vec<Loss> {
    losses.retain(|loss| loss.behind.is_some());
    losses.sort_by_key(|loss| loss.place);
    let mut maps = std::collections::HashSet::new();
    losses.retain(|loss| maps.insert(loss.map.key()));
    losses
}

impl Question for GetLosses {
    type Answer = Page<Loss>;
    const PATH: &str = "/league/losses";

    fn answer(&self, db: &mut Db) -> Result<Self::Answer> {
        let (paging, player) = (Paging::new(self.page, self.per_page), db.player(Some(self.player))?);
        let all = losses(db, player, 0)?;
        let all = if self.open == Some(true) { still_open(all) } else { all };
        let total = all.len() as u32;
        Ok(paging.of(total, all.into_iter().skip(paging.offset() as usize).take(paging.limit as usize).collect()))
    }
}

impl Question for Visit {
    type Answer = Page<Loss>;
    const PATH: &str = "/league/visits";
    const CHANGES: bool = true;

    fn answer(&self, db: &mut Db) -> Result<Self::Answer> {
        let (player, name) = (db.player(Some(self.player))?, self.player.key());
        let heard: i64 = db.value("SELECT loss FROM losses_heard WHERE name = ?1", &[&name])?;
        let latest: i64 = db.value("SELECT id FROM losses WHERE loser = ?1 ORDER BY id DESC LIMIT 1", &[&player])?;
        if latest > heard {
            let sql = "INSERT INTO losses_heard VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET loss = excluded.loss";
            db.execute(sql, &[&name, &latest])?;
        }
        let (mut news, paging) = (still_open(losses(db, player, heard)?), Paging::new(None, None));
        let total = news.len() as u32;
        news.truncate(paging.limit as usize);
        Ok(paging.of(total, news))
    }
}
