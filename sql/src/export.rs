//! Reading a whole database at one moment, while a server goes on writing to it.

use jump_runs::{MapName, PlayerName};
use rusqlite::Connection;

use crate::query::{Columns, Query};
use crate::runs::{self, StoredRun};
use crate::{Access, Database, Error, Request, Result};

/// The database as it was at the first read.
pub struct Snapshot<'a>(rusqlite::Transaction<'a>);

impl Database {
    /// Starts a snapshot, which lasts until it is dropped.
    pub fn snapshot(&mut self) -> Result<Snapshot<'_>> {
        Ok(Snapshot(self.connection_for(Access::Read)?.transaction()?))
    }
}

impl Snapshot<'_> {
    /// Runs a request. Nothing that it writes is kept.
    pub fn run<R: Request>(&self, request: R) -> Result<R::Reply> {
        request.run(self.db())
    }

    /// Every map that has a time on its present board, in the map list or not, by name.
    pub fn maps_with_times(&self) -> Result<Vec<MapName>> {
        self.db().values(
            "SELECT name FROM maps JOIN boards ON map_id = maps.id AND number = board
             WHERE EXISTS (SELECT 1 FROM bests WHERE board_id = boards.id) ORDER BY name",
            &[],
        )
    }

    /// Every player who has a time on a present board: those with most points first, then those with most maps.
    pub fn players_with_times(&self) -> Result<Vec<PlayerName>> {
        self.db().values(
            "SELECT name FROM players LEFT JOIN standings ON standings.player_id = players.id
             WHERE id IN (SELECT player_id FROM bests JOIN boards ON boards.id = board_id
                          JOIN maps ON maps.id = map_id AND board = number)
             ORDER BY points DESC, maps DESC, id",
            &[],
        )
    }

    /// Visits every finish in the order saved, with the player who is credited with it now.
    pub fn each_run<E: From<Error>>(
        &self,
        mut visit: impl FnMut(PlayerName, StoredRun) -> Result<(), E>,
    ) -> Result<(), E> {
        let sql = format!(
            "SELECT *, (SELECT name FROM players WHERE id = player_id) AS credited FROM ({}) WHERE NOT undone",
            runs::SELECT
        );
        let mut statement = self.db().prepare(&sql).map_err(Error::from)?;
        let rows =
            statement.query_map([], |row| Ok((row.column("credited")?, runs::read(row)?))).map_err(Error::from)?;
        rows.map(|row| row.map_err(Error::from)).try_for_each(|row| row.map(|(player, run)| visit(player, run))?)
    }

    fn db(&self) -> &Connection {
        &self.0
    }
}
