//! Keeps `bests` and `standings` equal to what `runs` implies, touching only what a change can reach.

use std::collections::BTreeSet;

use jump_runs::rank_order;
use jump_runs::score::{SCORING_PLACES, Scorecard};
use rusqlite::{Connection, Row};

use crate::Result;
use crate::league;
use crate::query::{Columns, Json, Query};
use crate::runs::Line;

/// The order of a board, for rows of `bests`.
pub(crate) const BESTS_ORDER: &str = rank_order!("tie_date", "run_id");
/// The same for rows of `runs`.
const RUNS_ORDER: &str = rank_order!("tie_date", "id");

/// What `bests` must hold, computed from every run.
pub(crate) fn expected_bests() -> String {
    format!(
        "
    SELECT board_id, command_clock, player_id, id AS run_id, time_ms, tie_date, completions,
           CASE WHEN NOT command_clock AND row_number() OVER board <= 15 THEN row_number() OVER board END AS place
    FROM (SELECT board_id, command_clock, player_id, id, time_ms, tie_date, row_number() OVER line AS nth,
                 sum(completions) OVER (line ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS completions
          FROM runs, (SELECT 0 AS command_clock UNION ALL SELECT 1)
          WHERE counts AND NOT (command_clock AND clock = 'imported')
          WINDOW line AS (PARTITION BY board_id, command_clock, player_id ORDER BY {RUNS_ORDER}))
    WHERE nth = 1
    WINDOW board AS (PARTITION BY board_id, command_clock ORDER BY {RUNS_ORDER})"
    )
}

/// Brings lines up to date after their runs were added, removed or moved.
pub(crate) fn refresh(db: &Connection, lines: &[Line]) -> Result<()> {
    for &line in lines.iter().collect::<BTreeSet<_>>() {
        refresh_line(db, line)?;
    }
    let mut boards: Vec<_> = lines.iter().map(|line| line.board).collect();
    boards.sort_unstable();
    boards.dedup();
    boards.iter().try_for_each(|&board| league::note_recount(db, Some(board)))?;
    boards.into_iter().try_for_each(|board| refresh_places(db, board))
}

/// The same for a line that has one more run, and no other change.
pub(crate) fn count_finish(db: &Connection, line: Line) -> Result<()> {
    refresh_line(db, line)?;
    league::note_finish(db, line.board)?;
    refresh_places(db, line.board)
}

/// Makes a board count in the standings, or stop counting.
pub(crate) fn set_scores(db: &Connection, board: i64, scores: bool) -> Result<()> {
    if db.change("UPDATE boards SET scores = ?2 WHERE id = ?1 AND scores <> ?2", &[&board, &scores])? == 0 {
        return Ok(());
    }
    league::note_recount(db, Some(board))?;
    let step = if scores { 1 } else { -1 };
    db.each("SELECT player_id, place FROM bests WHERE board_id = ?1 AND command_clock = 0", &[&board], |row| {
        adjust(db, row.column(0)?, step, &[(row.column(1)?, step)])
    })
}

/// Computes both tables afresh, which beats [`refresh`] when most runs are new.
pub(crate) fn rebuild(db: &Connection) -> Result<()> {
    let expected = expected_bests();
    db.execute_batch(&format!(
        "DELETE FROM bests;
         DELETE FROM standings;
         INSERT INTO bests {expected};
         UPDATE replays SET spare_since = NULL
         WHERE spare_since IS NOT NULL AND run_id IN (SELECT run_id FROM bests)"
    ))?;
    league::note_recount(db, None)?;
    each_expected_standing(db, |player, standing| store_standing(db, player, &standing))
}

/// Visits what `standings` must hold, computed from `bests`.
pub(crate) fn each_expected_standing(
    db: &Connection,
    mut visit: impl FnMut(i64, Scorecard) -> Result<()>,
) -> Result<()> {
    let places = "SELECT player_id, json_group_array(coalesce(place, 0)) FROM bests JOIN boards ON boards.id = board_id
                  WHERE scores AND command_clock = 0 GROUP BY player_id";
    db.each(places, &[], |row| {
        let mut standing = Scorecard::default();
        row.column::<Json<Vec<u32>>>(1)?.0.into_iter().for_each(|place| standing.add(place));
        visit(row.column(0)?, standing)
    })
}

pub(crate) fn standing(db: &Connection, player: i64) -> Result<Scorecard> {
    let standing = db.first("SELECT places, maps FROM standings WHERE player_id = ?1", &[&player], read_standing)?;
    Ok(standing.unwrap_or_default())
}

pub(crate) fn read_standing(row: &Row) -> rusqlite::Result<Scorecard> {
    Ok(Scorecard { places: row.column::<Json<_>>("places")?.0, maps: row.column("maps")? })
}

fn refresh_line(db: &Connection, Line { board, player }: Line) -> Result<()> {
    const PLACE: &str = "SELECT place FROM bests WHERE board_id = ?1 AND command_clock = 0 AND player_id = ?2";
    let before: Option<Option<u32>> = db.lookup(PLACE, &[&board, &player])?;
    db.change(
        "DELETE FROM bests WHERE board_id = ?1 AND command_clock IN (0, 1) AND player_id = ?2",
        &[&board, &player],
    )?;
    for (command_clock, place) in [(false, before.flatten()), (true, None)] {
        let best: Option<i64> = db.lookup(
            &format!(
                "WITH own AS NOT MATERIALIZED (
                 SELECT id, time_ms, tie_date, completions FROM runs
                 WHERE player_id = ?2 AND board_id = ?1 AND counts AND NOT (?3 AND clock = 'imported'))
             INSERT INTO bests SELECT ?1, ?3, ?2, id, time_ms, tie_date, (SELECT sum(completions) FROM own), ?4
             FROM own ORDER BY {RUNS_ORDER} LIMIT 1 RETURNING run_id"
            ),
            &[&board, &player, &command_clock, &place],
        )?;
        db.change("UPDATE replays SET spare_since = NULL WHERE run_id = ?1 AND spare_since IS NOT NULL", &[&best])?;
    }
    let after: Option<Option<u32>> = db.lookup(PLACE, &[&board, &player])?;
    match (before, after) {
        (None, Some(_)) if scores(db, board)? => adjust(db, player, 1, &[]),
        (Some(place), None) if scores(db, board)? => adjust(db, player, -1, &[(place, -1)]),
        _ => Ok(()),
    }
}

fn refresh_places(db: &Connection, board: i64) -> Result<()> {
    let moves: Vec<(i64, Option<u32>, Option<u32>)> = db.all(
        &format!(
            "WITH top AS (SELECT player_id, place, time_ms, tie_date, run_id FROM bests
                      WHERE board_id = ?1 AND command_clock = 0 ORDER BY {BESTS_ORDER} LIMIT ?2)
         SELECT player_id, place, row_number() OVER (ORDER BY {BESTS_ORDER}) FROM top
         UNION ALL
         SELECT player_id, place, NULL FROM bests INDEXED BY bests_by_place
         WHERE board_id = ?1 AND place IS NOT NULL AND player_id NOT IN (SELECT player_id FROM top)"
        ),
        &[&board, &(SCORING_PLACES as u32)],
        |row| Ok((row.column(0)?, row.column(1)?, row.column(2)?)),
    )?;
    let scores = scores(db, board)?;
    for (player, old, new) in moves.into_iter().filter(|(_, old, new)| old != new) {
        db.change(
            "UPDATE bests SET place = ?3 WHERE board_id = ?1 AND command_clock = 0 AND player_id = ?2",
            &[&board, &player, &new],
        )?;
        if scores {
            adjust(db, player, 0, &[(old, -1), (new, 1)])?;
        }
    }
    Ok(())
}

pub(crate) fn scores(db: &Connection, board: i64) -> Result<bool> {
    db.value("SELECT scores FROM boards WHERE id = ?1", &[&board])
}

/// Adds steps to a player's count of maps, and of each given place.
fn adjust(db: &Connection, player: i64, maps: i32, places: &[(Option<u32>, i32)]) -> Result<()> {
    let mut standing = standing(db, player)?;
    standing.maps = standing.maps.saturating_add_signed(maps);
    for &(place, step) in places {
        if let Some(count) = place.and_then(|place| standing.places.get_mut(place.checked_sub(1)? as usize)) {
            *count = count.saturating_add_signed(step);
        }
    }
    store_standing(db, player, &standing)
}

fn store_standing(db: &Connection, player: i64, standing: &Scorecard) -> Result<()> {
    if standing.maps == 0 {
        db.change("DELETE FROM standings WHERE player_id = ?1", &[&player])?;
    } else {
        db.change(
            "INSERT OR REPLACE INTO standings VALUES (?1, ?2, ?3, ?4, ?5)",
            &[&player, &Json(standing.places), &standing.maps, &standing.points(), &standing.percent()],
        )?;
    }
    Ok(())
}
