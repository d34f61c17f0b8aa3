//! Writes a community's past straight into the tables, which takes minutes where submitting it would take hours.

use std::path::Path;

use anyhow::Result;
use jump_runs::score::{SCORING_PLACES, Scorecard};
use rusqlite::{Connection, params};

use crate::community::{Community, PastRun};

/// Adds about so many runs to a database that has the community's maps, numbered in order, and one server.
pub fn fill(file: &Path, community: &mut Community, wanted: u64) -> Result<()> {
    let db = Connection::open(file)?;
    db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; BEGIN")?;
    let sql = "SELECT name, sql FROM sqlite_schema
               WHERE type = 'index' AND sql IS NOT NULL AND tbl_name IN ('runs', 'bests', 'command_bests')";
    let indexes: Vec<(String, String)> =
        db.prepare(sql)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    indexes.iter().try_for_each(|(name, _)| db.execute_batch(&format!("DROP INDEX {name}")))?;

    let mut histories = vec![Vec::<(i64, PastRun)>::new(); community.maps as usize];
    for player in 0..community.players {
        eprint!("\r{} players to go ", community.players - player);
        for (id, run) in add_player(&db, player, community.past_runs(player, wanted))? {
            let history = &mut histories[run.map as usize];
            if !history.iter().any(|(_, record)| record.date <= run.date && record.time_ms <= run.time_ms) {
                history.retain(|(_, record)| record.date < run.date || record.time_ms < run.time_ms);
                history.push((id, run));
            }
        }
    }
    eprint!("\r{:30}\r", "indexing");
    indexes.iter().try_for_each(|(_, sql)| db.execute_batch(sql))?;
    for (map, history) in (1..).zip(histories).filter(|(_, history)| !history.is_empty()) {
        db.execute("DELETE FROM record_history WHERE map = ?1", [map])?;
        let sql = "INSERT INTO record_history SELECT map, board, date, time_ms, id, clock FROM runs WHERE id = ?1";
        history.iter().try_for_each(|(id, _)| db.prepare_cached(sql)?.execute([id]).map(drop))?;
    }
    add_totals(&db, community)?;
    Ok(db.execute_batch("COMMIT")?)
}

/// Returns the runs with their ids.
fn add_player(db: &Connection, number: u32, mut runs: Vec<PastRun>) -> Result<Vec<(i64, PastRun)>> {
    let name = Community::name(number).to_text();
    db.prepare_cached("INSERT INTO players (key, name, likeness, places) VALUES (?1, ?1, ?1, '')")?.execute([&name])?;
    let player = db.last_insert_rowid();
    runs.sort_unstable_by_key(|run| (run.map, run.time_ms, run.date));
    let mut add_run = db.prepare_cached(
        "INSERT INTO runs (uuid, player, name, map, version, board, server, time_ms, command_ms, wall_ms, clock, date,
                           splits, completions, held)
         VALUES (printf('00000000-0000-4000-8000-%06x%06x', ?1, ?2), ?1, ?3, ?4, iif(?7, NULL, ?4), 0, 1, ?5,
                 iif(?7, NULL, ?5), ?5, iif(?7, 'imported', 'command'), ?6, '[]', 1, 0)",
    )?;
    let mut added = Vec::new();
    for (index, run) in (0_u32..).zip(runs) {
        added.push((
            add_run.insert(params![player, index, name, run.map + 1, run.time_ms, run.date, run.is_imported])?,
            run,
        ));
    }
    for (table, takes_imported) in [("bests", true), ("command_bests", false)] {
        let mut add_best = db.prepare_cached(&format!("INSERT INTO {table} VALUES (?1, ?2, 0, ?3, ?4, ?5, ?6)"))?;
        for on_map in added.chunk_by(|a, b| a.1.map == b.1.map) {
            let mut counted = on_map.iter().filter(|(_, run)| takes_imported || !run.is_imported);
            if let Some((id, best)) = counted.next() {
                add_best.execute(params![
                    player,
                    best.map + 1,
                    id,
                    best.time_ms,
                    best.date,
                    1 + counted.count() as u32
                ])?;
            }
        }
    }
    Ok(added)
}

fn add_totals(db: &Connection, community: &Community) -> Result<()> {
    db.execute_batch(
        "UPDATE counters SET value = (SELECT MAX(id) FROM runs) WHERE name = 'runs';
         UPDATE board_totals SET
             players = (SELECT COUNT(*) FROM bests WHERE map = board_totals.map),
             command_players = (SELECT COUNT(*) FROM command_bests WHERE map = board_totals.map),
             record_date = (SELECT date FROM bests WHERE map = board_totals.map AND board = 0 ORDER BY time_ms, date LIMIT 1)",
    )?;
    let players: u32 = db.query_row("SELECT MAX(id) FROM players", [], |row| row.get(0))?;
    let mut cards = vec![Scorecard::default(); players as usize];
    let mut scorers =
        db.prepare("SELECT player FROM bests WHERE map = ?1 AND board = 0 ORDER BY time_ms, date, run")?;
    for map in 1..=community.maps {
        for (place, player) in scorers.query_map([map], |row| row.get::<_, u32>(0))?.take(SCORING_PLACES).enumerate() {
            cards[player? as usize - 1].places[place] += 1;
        }
    }
    for (player, mut card) in (1_u32..).zip(cards) {
        card.maps =
            db.prepare_cached("SELECT COUNT(*) FROM bests WHERE player = ?1")?.query_row([player], |row| row.get(0))?;
        let score = card.percent().map_or(0, |percent| (percent * 1e6).round() as i64);
        db.prepare_cached("UPDATE players SET places = ?2, maps = ?3, points = ?4, score = ?5 WHERE id = ?1")?
            .execute(params![player, format!("{:?}", card.places), card.maps, card.points(), score])?;
    }
    Ok(())
}
