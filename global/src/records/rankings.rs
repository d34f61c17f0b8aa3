//! Reading players' totals.

use std::cmp::Reverse;

use jump_runs::PlayerName;
use jump_runs::api::{Page, Profile, RankBy, Ranking, RankingRow};

use super::{Paging, bests, boards, containing, maps};
use crate::accounts;
use crate::db::{Row, Tx};
use crate::error::Result;
use crate::players::{self, PlayerId};

/// One page of players in order. Ties go by the other total, then by name.
pub fn ranking(tx: &mut Tx, by: RankBy, paging: Paging) -> Result<Ranking> {
    let (total, tie_break) = columns(by);
    let count = tx.value(&format!("SELECT COUNT(*) FROM players WHERE {total} > 0"), &[])?;
    let mut rows = tx.all(
        &format!(
            "SELECT name, places, maps FROM players WHERE {total} > 0
             ORDER BY {total} DESC, {tie_break} DESC, key LIMIT ?1 OFFSET ?2"
        ),
        &[&paging.limit(), &paging.offset()],
        read,
    )?;
    for (row, rank) in rows.iter_mut().zip(paging.offset() + 1..) {
        row.rank = rank;
    }
    Ok(Ranking { map_count: maps::count(tx)?, page: paging.of(count, rows) })
}

/// A player's totals and one page of their bests.
pub fn profile(tx: &mut Tx, name: PlayerName, paging: Paging) -> Result<Profile> {
    let player = players::require(tx, name)?;
    let totals = totals(tx, [player])?.remove(0);
    Ok(Profile {
        map_count: maps::count(tx)?,
        claimed: accounts::exists(tx, player)? && !accounts::is_waiting(tx, player)?,
        banned: players::is_banned(tx, player)?,
        bests: paging.of(totals.standing.maps, boards::bests_of(tx, player, paging)?),
        totals,
    })
}

/// The players whose names look as if they hold the text: one of just that name first, and then the best.
pub fn search(tx: &mut Tx, text: &str, paging: Paging) -> Result<Page<RankingRow>> {
    const MATCHING: &str = "FROM players WHERE likeness LIKE ?1 ESCAPE '!' AND merged_into IS NULL";
    let looks = jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(text)).to_ascii_lowercase().replace(' ', "_");
    let pattern = containing(&looks);
    let sql = "SELECT id FROM players WHERE likeness = ?1 AND merged_into IS NULL ORDER BY points DESC, key";
    let namesakes: Vec<PlayerId> = tx.column(sql, &[&looks])?;
    let skipped = paging.offset().saturating_sub(namesakes.len() as u32);
    let sql =
        &format!("SELECT id {MATCHING} AND likeness <> ?2 ORDER BY points DESC, maps DESC, key LIMIT ?3 OFFSET ?4");
    let others = tx.column(sql, &[&pattern, &looks, &paging.limit(), &skipped])?;
    let shown = namesakes.into_iter().skip(paging.offset() as usize).chain(others).take(paging.limit() as usize);
    let rows = totals(tx, shown)?;
    Ok(paging.of(tx.value(&format!("SELECT COUNT(*) {MATCHING}"), &[&pattern])?, rows))
}

/// A player's place in a ranking, if they are in it.
pub(crate) fn place(tx: &mut Tx, by: RankBy, player: PlayerId) -> Result<Option<u32>> {
    let (total, tie_break) = columns(by);
    let sql = &format!("SELECT {total}, {tie_break}, key FROM players WHERE id = ?1 AND {total} > 0");
    let own = tx.first(sql, &[&player], |row| Ok((row.take()?, row.take()?, row.take()?)))?;
    let Some((own_total, own_tie_break, key)) = own else { return Ok(None) };
    Ok(Some(count_between(tx, by, own_total, i64::MAX)? + ties_ahead(tx, by, own_total, own_tie_break, key)? + 1))
}

/// The total that a ranking goes by, and the one that breaks its ties.
fn columns(by: RankBy) -> (&'static str, &'static str) {
    match by {
        RankBy::Points => ("points", "maps"),
        RankBy::Score => ("score", "points"),
        RankBy::Maps => ("maps", "points"),
    }
}

/// The rank is by points, and 0 for a player without any. All the ranks together take one pass down the ranking.
fn totals(tx: &mut Tx, players: impl IntoIterator<Item = PlayerId>) -> Result<Vec<RankingRow>> {
    let load = |player: PlayerId| tx.one("SELECT name, places, maps FROM players WHERE id = ?1", &[&player], read);
    let mut rows = players.into_iter().map(load).collect::<Result<Vec<_>>>()?;
    let mut ranked: Vec<_> = rows.iter_mut().filter(|row| row.points > 0).collect();
    ranked.sort_by_key(|row| Reverse(row.points));
    let (mut above, mut counted_down_to) = (0, i64::MAX);
    for row in ranked {
        let points = row.points.into();
        above += count_between(tx, RankBy::Points, points, counted_down_to)?;
        counted_down_to = points;
        row.rank = above + ties_ahead(tx, RankBy::Points, points, row.standing.maps.into(), row.player.key())? + 1;
    }
    Ok(rows)
}

/// How many players have a total above one value and up to another.
fn count_between(tx: &mut Tx, by: RankBy, above: i64, up_to: i64) -> Result<u32> {
    let (total, _) = columns(by);
    let sql = &format!("SELECT COUNT(*) FROM players WHERE {total} > ?1 AND {total} <= ?2 AND {total} > 0");
    tx.value(sql, &[&above, &up_to])
}

fn ties_ahead(tx: &mut Tx, by: RankBy, own_total: i64, own_tie_break: i64, key: String) -> Result<u32> {
    let (total, tie_break) = columns(by);
    let sql = &format!(
        "SELECT COUNT(*) FROM players WHERE {total} = ?1 AND {total} > 0
         AND {tie_break} >= ?2 AND ({tie_break} > ?2 OR key < ?3)"
    );
    tx.value(sql, &[&own_total, &own_tie_break, &key])
}

fn read(row: &mut Row) -> Result<RankingRow> {
    let (player, standing) = (row.take()?, bests::read_standing(row)?);
    Ok(RankingRow { rank: 0, player, points: standing.points(), percent: standing.percent(), standing })
}
