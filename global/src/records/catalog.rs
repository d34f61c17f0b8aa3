//! Describing maps, each with its boards.

use jump_runs::api::{MapDetail, MapSummary, MapVersion, Page};
use jump_runs::{Fingerprint, MapName, Timestamp};

use super::maps::{self, Map};
use super::{Paging, boards, containing};
use crate::db::{Json, Tx};
use crate::error::Result;
use crate::players::PlayerId;

/// A map's versions and the history of its record.
pub fn detail(tx: &mut Tx, name: &MapName) -> Result<MapDetail> {
    let map = maps::require(tx, name)?;
    let known: Vec<(i64, Json<Fingerprint>, Timestamp)> =
        tx.all("SELECT id, fingerprint, first_seen FROM versions WHERE map = ?1 ORDER BY id", &[&map.id], |row| {
            Ok((row.take()?, row.take()?, row.take()?))
        })?;
    let mut versions = Vec::new();
    for (id, Json(fingerprint), first_seen) in known {
        let board = map.board_of(tx, Some(id))?;
        let players = boards::size(tx, board)?;
        versions.push(MapVersion { id: fingerprint.id(), fingerprint, canonical: board.scores(), players, first_seen });
    }
    Ok(MapDetail { history: boards::history(tx, map.scoring_board())?, map: map.name, versions })
}

/// Listed maps in alphabetical order: those whose names hold `search`, less those that `unfinished_by` has finished.
/// A plain search also finds the maps that are in test or retired.
pub fn list(tx: &mut Tx, search: &str, unfinished_by: Option<PlayerId>, paging: Paging) -> Result<Page<MapSummary>> {
    const MATCHING: &str =
        "FROM maps WHERE key LIKE ?1 ESCAPE '!' AND (state = 'listed' OR state <> 'unlisted' AND ?3 <> 'listed')
        AND id NOT IN (SELECT map FROM bests WHERE player = ?2 AND board = 0)";
    let pattern = containing(&search.to_ascii_lowercase());
    let states = if search.is_empty() || unfinished_by.is_some() { "listed" } else { "any" };
    let total = tx.value(&format!("SELECT COUNT(*) {MATCHING}"), &[&pattern, &unfinished_by, &states])?;
    let maps = tx.all(
        &format!("SELECT {} {MATCHING} ORDER BY key LIMIT ?4 OFFSET ?5", Map::COLUMNS),
        &[&pattern, &unfinished_by, &states, &paging.limit(), &paging.offset()],
        Map::read,
    )?;
    let mut rows = Vec::new();
    for map in maps {
        let board = map.scoring_board();
        let record = boards::rows(tx, board, Paging::first(1))?.pop();
        rows.push(MapSummary { map: map.name, players: boards::size(tx, board)?, record });
    }
    Ok(paging.of(total, rows))
}
