//! Maps that a vote could be about.

use jump_runs::{MapName, PlayerName};
use rusqlite::Connection;

use crate::map_lists::{ListMaps, MapOrder, MapRow};
use crate::{Access, Page, Request, Result};

/// More than a server bars for having just been played.
const MOST: usize = 100;

/// Lists some of the scoring maps that fit a wish, in random order unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub enum Candidates {
    /// Nobody has finished them.
    Unfinished,
    /// This player has not.
    NotDoneBy(PlayerName),
    /// The same, newest first.
    NewestNotDoneBy(PlayerName),
    /// Of this difficulty.
    Skill(u8),
}

impl Request for Candidates {
    type Reply = Vec<MapName>;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Self::Reply> {
        let mut list = ListMaps::new(MapOrder::Newest, Page::ALL);
        if let Self::NotDoneBy(player) | Self::NewestNotDoneBy(player) = *self {
            list.player = Some((player, false));
        }
        let fits = |row: &MapRow| match *self {
            Self::Unfinished => row.record.is_none(),
            Self::Skill(skill) => row.skill == skill,
            Self::NotDoneBy(_) | Self::NewestNotDoneBy(_) => true,
        };
        let mut maps: Vec<MapName> = list.run(db)?.rows.into_iter().filter(fits).map(|row| row.map).collect();
        if !matches!(self, Self::NewestNotDoneBy(_)) {
            fastrand::shuffle(&mut maps);
        }
        maps.truncate(MOST);
        Ok(maps)
    }
}
