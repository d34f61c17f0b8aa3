//! Reading players' totals.

use jump_runs::PlayerName;
use jump_runs::api::{Profile, RankBy, Ranking, RankingRow};

use super::{Paging, bests, boards, containing, maps};
use crate::accounts;
use crate::db::{Row, Tx};
use crate::error::Result;
use crate::players::{self, PlayerId};

/// One page of players in order. Ties go by the other total, then by name.
pub fn ranking(tx: &mut Tx, by: RankBy, paging: Paging) -> Result<Ranking> {
    let (total, tie_break) = match by {
        RankBy::Points => ("points", "maps"),
        RankBy::Score => ("score", "points"),
        RankBy::Maps => ("maps", "points"),
    };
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
    let totals = totals(tx, player)?;
    Ok(Profile {
        map_count: maps::count(tx)?,
        claimed: accounts::exists(tx, player)? && !accounts::is_waiting(tx, player)?,
        banned: players::is_banned(tx, player)?,
        bests: paging.of(totals.standing.maps, boards::bests_of(tx, player, paging)?),
        totals,
    })
}

/// The players whose names look as if they hold the text, best first.
pub fn search(tx: &mut Tx, text: &str, count: u32) -> Result<Vec<RankingRow>> {
    let looks = jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(text)).to_ascii_lowercase();
    let sql = "SELECT id FROM players WHERE likeness LIKE ?1 ESCAPE '!' AND merged_into IS NULL
               ORDER BY points DESC, key LIMIT ?2";
    tx.column(sql, &[&containing(&looks), &count])?.into_iter().map(|player| totals(tx, player)).collect()
}

/// The rank is by points, and 0 for a player without any.
fn totals(tx: &mut Tx, player: PlayerId) -> Result<RankingRow> {
    let mut row = tx.one("SELECT name, places, maps FROM players WHERE id = ?1", &[&player], read)?;
    if row.points > 0 {
        row.rank = tx.value(
            "SELECT COUNT(*) + 1 FROM players WHERE points > 0 AND points >= ?1
             AND (points > ?1 OR maps > ?2 OR (maps = ?2 AND key < ?3))",
            &[&row.points, &row.standing.maps, &row.player.key()],
        )?;
    }
    Ok(row)
}

fn read(row: &mut Row) -> Result<RankingRow> {
    let (player, standing) = (row.take()?, bests::read_standing(row)?);
    Ok(RankingRow { rank: 0, player, points: standing.points(), percent: standing.percent(), standing })
}
