//! The ranking by mastery.

use jump_runs::PlayerName;
use jump_runs::api::Page;

use crate::Question;
use crate::rows::Paging;
use crate::tables::{Db, Result};

const MASTERS: &str = "SELECT name, masters.points, masters.maps, bronze, silver, gold, platinum FROM masters JOIN players ON id = player";

type MasterRow = (PlayerName, u32, u32, u32, u32, u32, u32);

crate::asked! {
    /// A page of the ranking.
    pub struct GetMastery {
        /// Whose line to add, wherever it is.
        pub player: Option<PlayerName>,
        pub page: Option<u32>,
        pub per_page: Option<u32>,
    }
}

crate::sent! {
    /// Players in order.
    pub struct Mastery {
        pub page: Page<Master>,
        pub own: Option<Master>,
    }

    /// A player's sums over the listed maps.
    pub struct Master {
        pub rank: u32,
        pub player: PlayerName,
        pub points: u32,
        pub maps: u32,
        /// On how many maps each is the player's best, bronze first.
        pub medals: [u32; 4],
    }
}

fn master(rank: u32, (player, points, maps, bronze, silver, gold, platinum): MasterRow) -> Master {
    Master { rank, player, points, maps, medals: [bronze, silver, gold, platinum] }
}

impl Question for GetMastery {
    type Answer = Mastery;
    const PATH: &str = "/league/mastery";

    fn answer(&self, db: &mut Db) -> Result<Mastery> {
        let (paging, player) = (Paging::new(self.page, self.per_page), db.player(self.player)?);
        let rows: Vec<MasterRow> = db.all(
            &format!(
                "{MASTERS} WHERE player IN
                     (SELECT player FROM masters WHERE maps > 0 ORDER BY points DESC, player LIMIT ?1 OFFSET ?2)
                 ORDER BY masters.points DESC, player"
            ),
            &[&paging.limit, &paging.offset()],
        )?;
        let own: Option<MasterRow> =
            db.first(&format!("{MASTERS} WHERE player = ?1 AND masters.maps > 0"), &[&player])?;
        let rank = "SELECT COUNT(*) FROM masters WHERE maps > 0 AND points >= ?1 AND (points > ?1 OR player <= ?2)";
        let own = own.map(|own| db.value(rank, &[&own.1, &player]).map(|rank| master(rank, own))).transpose()?;
        let total = db.value("SELECT COUNT(*) FROM masters WHERE maps > 0", &[])?;
        let rows = (paging.offset() + 1..).zip(rows).map(|(rank, row)| master(rank, row)).collect();
        Ok(Mastery { page: paging.of(total, rows), own })
    }
}
