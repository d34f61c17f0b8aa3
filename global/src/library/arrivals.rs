//! New maps and versions in the order in which they came, for game servers and Discord to collect.

use jump_runs::api::MapArrival;

use crate::db::{Json, Tx};
use crate::error::Result;

const AT_ONCE: u32 = 10;

pub(super) fn add(tx: &mut Tx, arrival: &MapArrival) -> Result<()> {
    tx.execute("INSERT INTO arrivals (body) VALUES (?1)", &[&Json(arrival)]).map(drop)
}

/// The next arrivals after a cursor, and the cursor that follows them. Without a cursor there are none yet.
pub fn after(tx: &mut Tx, cursor: Option<u64>) -> Result<(Vec<MapArrival>, u64)> {
    let newest: u64 = tx.value("SELECT COALESCE(MAX(id), 0) FROM arrivals", &[])?;
    let Some(cursor) = cursor.filter(|&cursor| cursor < newest) else { return Ok((Vec::new(), newest)) };
    let sql = "SELECT body, id FROM arrivals WHERE id > ?1 ORDER BY id LIMIT ?2";
    let rows = tx.all(sql, &[&cursor, &AT_ONCE], |row| Ok((row.take::<Json<_>>()?.0, row.take::<u64>()?)))?;
    let (arrivals, ids): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    Ok((arrivals, ids.last().copied().unwrap_or(newest)))
}
