//! The map list: which maps score, and who decides that.
//!
//! Until a moderator chooses a map's state or closes the list, the game servers' own lists decide.

use jump_runs::api::{Decision, MapNote, MapState, Page};

use super::maps::{self, Map};
use super::{Paging, bests, containing};
use crate::db::{Json, Tx};
use crate::error::Result;
use crate::{feed, secrets};

/// Takes in what a game server says of a map, ahead of its runs.
pub(crate) fn hear(tx: &mut Tx, note: &MapNote) -> Result<()> {
    let mut map = maps::find_or_add(tx, &note.map)?;
    if let Some(version) = note.imported_on.filter(|version| version.is_resolved()) {
        let sql = "UPDATE maps SET expected = ?2 WHERE id = ?1 AND canonical IS NULL AND expected IS NULL";
        tx.execute(sql, &[&map.id, &Json(version)])?;
    }
    match (map.state, note.listed) {
        (MapState::Unlisted, false) => set_state(tx, &mut map, MapState::Test),
        (MapState::Test, true) if !map.chosen && !is_closed(tx)? => set_state(tx, &mut map, MapState::Listed),
        _ => Ok(()),
    }
}

/// Gives a new map its place in the list, when a ranked run on it arrives and its server has said nothing against it.
pub(crate) fn admit(tx: &mut Tx, map: &mut Map) -> Result<()> {
    if map.state != MapState::Unlisted {
        return Ok(());
    }
    let state = if is_closed(tx)? { MapState::Test } else { MapState::Listed };
    set_state(tx, map, state)
}

/// A moderator's choice, which stands whatever servers say.
pub(crate) fn choose(tx: &mut Tx, map: &mut Map, state: MapState) -> Result<()> {
    map.chosen = true;
    tx.execute("UPDATE maps SET chosen = 1 WHERE id = ?1", &[&map.id])?;
    set_state(tx, map, state)?;
    feed::announce(tx, Decision::Listed { map: map.name.clone(), state })
}

/// While the list is closed, only moderators list maps.
pub(crate) fn set_closed(tx: &mut Tx, closed: bool) -> Result<()> {
    tx.execute("UPDATE counters SET value = ?1 WHERE name = 'list_closed'", &[&closed])?;
    note_change(tx)
}

/// The maps whose names hold the text, in one state or in any, by name.
pub fn search(tx: &mut Tx, text: &str, state: Option<MapState>, paging: Paging) -> Result<Page<Map>> {
    const MATCHING: &str = "FROM maps WHERE key LIKE ?1 ESCAPE '!' AND state = COALESCE(?2, state)";
    let pattern = containing(&text.trim().to_ascii_lowercase());
    let total = tx.value(&format!("SELECT COUNT(*) {MATCHING}"), &[&pattern, &state])?;
    let sql = format!("SELECT {} {MATCHING} ORDER BY key LIMIT ?3 OFFSET ?4", Map::COLUMNS);
    Ok(paging.of(total, tx.all(&sql, &[&pattern, &state, &paging.limit(), &paging.offset()], Map::read)?))
}

/// See [`set_closed`].
pub fn is_closed(tx: &mut Tx) -> Result<bool> {
    tx.value("SELECT value FROM counters WHERE name = 'list_closed'", &[])
}

/// Differs after each change to the list.
pub fn revision(tx: &mut Tx) -> Result<u64> {
    tx.value("SELECT value FROM counters WHERE name = 'list_revision'", &[])
}

/// A count would repeat itself after a restore, with another list.
pub(crate) fn note_change(tx: &mut Tx) -> Result<()> {
    let revision = secrets::random::<6>()?.into_iter().fold(0, |number: u64, byte| number << 8 | u64::from(byte));
    tx.execute("UPDATE counters SET value = ?1 WHERE name = 'list_revision'", &[&revision]).map(drop)
}

fn set_state(tx: &mut Tx, map: &mut Map, state: MapState) -> Result<()> {
    let scores = state == MapState::Listed;
    if scores != (map.state == MapState::Listed) {
        bests::set_scoring(tx, map.scoring_board(), scores)?;
    }
    map.state = state;
    tx.execute("UPDATE maps SET state = ?2, revision = revision + 1 WHERE id = ?1", &[&map.id, &state])?;
    note_change(tx)
}
