//! Finding players by what somebody typed.

use jump_runs::{Fit, MapName, PlayerName, Spelling};
use rusqlite::Connection;

use crate::boards::Entry;
use crate::query::Query;
use crate::replays::{FindEntry, Which};
use crate::{Access, Request, Result, keys};

/// Lists the known names that a spelling fits as a whole.
pub struct FindNames(pub Spelling);

impl Request for FindNames {
    type Reply = Vec<PlayerName>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let exact = keys::find_player(db, &self.0.0)?;
        let mut names: Vec<PlayerName> = db.values("SELECT name FROM players WHERE id = ?1", &[&exact])?;
        if names.is_empty() {
            names = db.values("SELECT name FROM players ORDER BY name", &[])?;
            names.retain(|&name| self.0.fit(name).is_some_and(|fit| fit <= Fit::Alike));
        }
        Ok(names)
    }
}

/// Finds the line of a map's present board that a spelling means, or says what is missing.
pub struct FindSpelledEntry {
    pub map: MapName,
    pub spelling: Spelling,
    /// What it means if nobody of that name has a line.
    pub or_rank: Option<u32>,
}

impl Request for FindSpelledEntry {
    type Reply = std::result::Result<Entry, String>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let names: Vec<PlayerName> = db.values(
            "SELECT name FROM bests JOIN players ON id = player_id WHERE board_id = ?1 AND command_clock = 0",
            &[&keys::find_board(db, &self.map, None)?],
        )?;
        // Whoever has the whole name is meant, even without a time here.
        let is_whole = self.or_rank.is_some() || keys::find_player(db, &self.spelling.0)?.is_some();
        let loosest = if is_whole { Fit::Alike } else { Fit::Part };
        let which = match self.spelling.choose(names.into_iter().map(|name| (name, ())), loosest) {
            Ok(Some((name, ()))) => Which::Player(name),
            Ok(None) => self.or_rank.map_or(Which::Player(self.spelling.0), Which::Rank),
            Err(tie) => return Ok(Err(tie.to_string())),
        };
        FindEntry { map: self.map.clone(), which }.run(db)
    }
}
