//! Named practice stores, each for one player on one map. Their contents are the game's business.

use jump_runs::{MapName, PlayerName};
use rusqlite::Connection;

use crate::query::{Columns, Query};
use crate::{Access, Error, Request, Result, keys};

/// How many stores a player can name on one map.
pub const MAX_NAMED_STORES: u32 = 32;

/// Reads all of a player's stores on a map as names and contents, oldest first.
pub struct GetStores {
    pub player: PlayerName,
    pub map: MapName,
}

impl Request for GetStores {
    type Reply = Vec<(String, Vec<u8>)>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        db.all(
            "SELECT name, state FROM stores WHERE player_id = ?1 AND map_id = ?2 ORDER BY rowid",
            &[&keys::find_player(db, &self.player)?, &keys::find_map(db, &self.map)?],
            |row| Ok((row.column(0)?, row.column(1)?)),
        )
    }
}

/// Writes a store over any of that name, in any case. Without contents, deletes it.
pub struct SetStore {
    pub player: PlayerName,
    pub map: MapName,
    pub name: String,
    pub state: Option<Vec<u8>>,
}

impl Request for SetStore {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        let (player, map) = (&keys::player(db, &self.player)?, &keys::map(db, &self.map)?);
        db.change("DELETE FROM stores WHERE player_id = ?1 AND map_id = ?2 AND name = ?3", &[player, map, &self.name])?;
        let Some(state) = &self.state else { return Ok(()) };
        let others: u32 =
            db.value("SELECT count(*) FROM stores WHERE player_id = ?1 AND map_id = ?2", &[player, map])?;
        if others >= MAX_NAMED_STORES {
            return Err(Error::refused(format!("you have {others} named stores on this map; delete or reuse one")));
        }
        db.change("INSERT INTO stores VALUES (?1, ?2, ?3, ?4)", &[player, map, &self.name, state]).map(drop)
    }
}
