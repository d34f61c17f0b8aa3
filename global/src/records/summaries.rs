//! What is kept beside the bests so that no page has to read a board's runs: the board by the command clock, the
//! history of the record, and each board's size. [`super::bests`] reports every change here.

use jump_runs::{RunTime, Timestamp, rank};

use super::bests::{BESTS_ORDER, Best, BoardId, RUNS_ORDER};
use crate::db::Tx;
use crate::error::Result;
use crate::players::PlayerId;

/// Takes in one more run that counts.
pub(super) fn count(tx: &mut Tx, player: PlayerId, board: BoardId, run: i64) -> Result<()> {
    let sql = "SELECT time_ms, date + tie_shift, id, 1, clock = 'imported' FROM runs WHERE id = ?1";
    let (run, is_imported): (_, bool) = tx.one(sql, &[&run], |row| Ok((Best::read(row)?, row.take()?)))?;
    offer_as_record(tx, board, run)?;
    if is_imported {
        return Ok(());
    }
    let sql = "SELECT time_ms, date, run, completions FROM command_bests WHERE player = ?1 AND map = ?2 AND board = ?3";
    let old = tx.first(sql, &[&player, &board.map, &board.board], Best::read)?;
    set_command_best(tx, player, board, old.map_or(run, |old| old.joined_with(run)), old.is_none())
}

/// Works a player's part on a map out again, after runs of theirs stopped counting or moved.
pub(super) fn recount(tx: &mut Tx, player: PlayerId, map: i64) -> Result<()> {
    let sql = "DELETE FROM command_bests WHERE player = ?1 AND map = ?2 RETURNING board";
    for board in tx.column(sql, &[&player, &map])? {
        add_players(tx, BoardId { map, board }, 0, -1)?;
    }
    let sql = "SELECT DISTINCT board FROM record_history AS past WHERE map = ?1 AND NOT EXISTS
               (SELECT 1 FROM ranked_runs WHERE id = past.run AND board = past.board AND date = past.date)";
    for board in tx.column(sql, &[&map])? {
        rewrite_history(tx, BoardId { map, board })?;
    }

    // With a plain `board`, SQLite would get that order from the index of all the map's runs.
    let sql = &format!(
        "SELECT board, time_ms, date, id, 1, clock = 'imported' FROM ranked_runs WHERE player = ?1 AND map = ?2
         ORDER BY board + 0, {RUNS_ORDER}"
    );
    let runs: Vec<(i64, Best, bool)> =
        tx.all(sql, &[&player, &map], |row| Ok((row.take()?, Best::read(row)?, row.take()?)))?;
    for runs in runs.chunk_by(|a, b| a.0 == b.0) {
        let board = BoardId { map, board: runs[0].0 };
        let mut earliest = None;
        // A run that its own player had already beaten was never a record.
        for &(_, run, _) in runs {
            if earliest.is_none_or(|earliest| run.date < earliest) {
                earliest = Some(run.date);
                offer_as_record(tx, board, run)?;
            }
        }
        let own = runs.iter().filter(|(.., is_imported)| !is_imported).map(|&(_, run, _)| run);
        own.reduce(Best::joined_with).map_or(Ok(()), |best| set_command_best(tx, player, board, best, true))?;
    }
    Ok(())
}

/// Notes that a board's bests have changed, and by how many their number has.
pub(super) fn note_bests(tx: &mut Tx, board: BoardId, more_players: i64) -> Result<()> {
    add_players(tx, board, more_players, 0)?;
    let sql = &format!(
        "UPDATE board_totals
         SET record_date = (SELECT date FROM bests WHERE map = ?1 AND board = ?2 ORDER BY {BESTS_ORDER} LIMIT 1)
         WHERE map = ?1 AND board = ?2"
    );
    tx.execute(sql, &[&board.map, &board.board]).map(drop)
}

fn add_players(tx: &mut Tx, board: BoardId, players: i64, command_players: i64) -> Result<()> {
    let sql = "INSERT INTO board_totals (map, board, players, command_players) VALUES (?1, ?2, ?3, ?4)
               ON CONFLICT (map, board) DO UPDATE
               SET players = board_totals.players + ?3, command_players = board_totals.command_players + ?4";
    tx.execute(sql, &[&board.map, &board.board, &players, &command_players]).map(drop)
}

fn set_command_best(tx: &mut Tx, player: PlayerId, board: BoardId, best: Best, is_new: bool) -> Result<()> {
    tx.execute(
        "INSERT INTO command_bests VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
         ON CONFLICT (player, map, board) DO UPDATE SET run = ?4, time_ms = ?5, date = ?6, completions = ?7",
        &[&player, &board.map, &board.board, &best.run, &best.time, &best.date, &best.completions],
    )?;
    if is_new { add_players(tx, board, 0, 1) } else { Ok(()) }
}

/// Runs arrive in any order, so an old one can take the place of records that came after it.
fn offer_as_record(tx: &mut Tx, board: BoardId, run: Best) -> Result<()> {
    let sql = "SELECT time_ms, date, run, 0 FROM record_history WHERE map = ?1 AND board = ?2 AND date <= ?3
               ORDER BY date DESC LIMIT 1";
    let holder = tx.first(sql, &[&board.map, &board.board, &run.date], Best::read)?;
    let order = |best: Best| (rank::key(best.time, best.date), best.run);
    if holder.is_some_and(|holder| order(holder) <= order(run)) {
        return Ok(());
    }
    let sql = "DELETE FROM record_history WHERE map = ?1 AND board = ?2 AND date >= ?3 AND time_ms >= ?4";
    tx.execute(sql, &[&board.map, &board.board, &run.date, &run.time])?;
    let sql =
        "INSERT INTO record_history SELECT map, board, date + tie_shift, time_ms, id, clock FROM runs WHERE id = ?1";
    tx.execute(sql, &[&run.run]).map(drop)
}

fn rewrite_history(tx: &mut Tx, board: BoardId) -> Result<()> {
    tx.execute("DELETE FROM record_history WHERE map = ?1 AND board = ?2", &[&board.map, &board.board])?;
    let (mut since, mut to_beat) = (Timestamp::default(), RunTime::from_ms(u32::MAX));
    // Each step resumes in the index where the last stopped.
    let sql = "SELECT time_ms, date, id, 0 FROM ranked_runs
               WHERE map = ?1 AND board = ?2 AND date >= ?3 AND time_ms < ?4 ORDER BY date, time_ms, id LIMIT 1";
    while let Some(record) = tx.first(sql, &[&board.map, &board.board, &since, &to_beat], Best::read)? {
        offer_as_record(tx, board, record)?;
        (since, to_beat) = (record.date, record.time);
    }
    Ok(())
}
