//! Q2 Jump Refresh's database, which has the same file name as ours.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;

use chrono::NaiveDateTime;
use jump_runs::classic::{Roster, Uid, User};
use jump_runs::replay::Replay;
use jump_runs::{MapName, PlayerName, Run, RunTime, Timestamp};
use rusqlite::{Connection, Row};

use super::{Importer, Ledger, Place, Subject};
use crate::database::{self, Contents};
use crate::query::{Columns, Query};
use crate::{Error, Result, salvage};

/// Refresh's database, opened for reading.
pub struct Source(Connection);

impl Source {
    /// `None` if the file is a database of ours or an empty one.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        // Looking through an ordinary connection would leave files beside a database of ours.
        if database::contents(&database::connect_unchanging(path)?)? != Contents::Refresh {
            return Ok(None);
        }
        database::connect_read_only(path).map(|db| Some(Self(db)))
    }

    /// How many times it holds.
    pub fn times(&self) -> Result<u64> {
        self.0.value("SELECT count(*) FROM MapTimes", &[])
    }

    /// Imports players, visits, times and replays. `advance` is called for each time.
    pub fn import(&self, importer: &mut Importer, mut advance: impl FnMut()) -> Result<()> {
        let roster = self.import_users(importer)?;
        let maps = self.0.all("SELECT MapId, MapName FROM Maps", &[], |row| {
            Ok((row.column::<i64>(0)?, MapName::new(bytes(row, "MapName"))))
        })?;
        let maps: HashMap<_, _> = maps.into_iter().collect();
        self.0.each("SELECT rowid, * FROM MapTimes", &[], |row| {
            advance();
            let place = Place::Row("MapTimes", row.column(0)?);
            let map = match row.column("MapId").ok().and_then(|id: i64| maps.get(&id)) {
                Some(map) => map.clone().map_err(|error| error.to_string()),
                None => Err("its map is not in the table Maps".to_owned()),
            };
            let replay = bytes(row, "Replay");
            let run = match map.and_then(|map| read_run(row, map, &roster, place, importer.ledger)) {
                Ok(run) => run,
                Err(reason) => {
                    importer.ledger.skip(Subject::Times, place, reason);
                    if !replay.is_empty() {
                        importer.ledger.skip(Subject::Replays, place, "its time is skipped");
                    }
                    return Ok(());
                }
            };
            importer.time(&run, row.column("Completions").unwrap_or(1).max(1))?;
            if replay.is_empty() {
                return Ok(());
            }
            importer.replay(run.id, place, |run| Replay::from_refresh(run, replay).map_err(|error| error.to_string()))
        })
    }

    fn import_users(&self, importer: &mut Importer) -> Result<Roster> {
        let rows = self.0.all("SELECT UserId, UserName, LastSeen FROM Users", &[], |row| {
            let Ok(uid) = row.column(0) else { return Ok(Err(Place::Row("Users", row.column(0)?))) };
            let user = User { uid, maps: 0, points: 0, name: PlayerName::truncated(bytes(row, "UserName")) };
            Ok(Ok((user, moment(row, "LastSeen"))))
        })?;
        let mut skip = |place| importer.ledger.skip(Subject::Players, place, "UserId is not a user's number");
        let rows: Vec<_> = rows.into_iter().filter_map(|row| row.map_err(&mut skip).ok()).collect();
        let roster = Roster::new(&rows.iter().map(|(user, _)| *user).collect::<Vec<_>>());
        for (user, last_seen) in rows {
            let name = importer.user(&user, &roster, Place::Row("Users", user.uid.into()))?;
            last_seen.map_or(Ok(()), |at| importer.visit(&name, at))?;
        }
        Ok(roster)
    }
}

fn read_run(row: &Row, map: MapName, roster: &Roster, place: Place, ledger: &mut Ledger) -> Result<Run, String> {
    let positive = |column| row.column(column).ok().filter(|time| *time > RunTime::ZERO);
    let time = positive("TimeMs").ok_or("TimeMs is not a number of milliseconds above zero")?;
    let uid: Uid = row.column("UserId").or(Err("UserId is not a user's number"))?;
    Ok(Run::imported(ledger.name(place, roster, uid), map, time, ledger.date(place, moment(row, "Date"))))
}

/// Refresh stores a name's raw bytes as text, valid UTF-8 or not.
fn bytes<'a>(row: &'a Row, column: &str) -> &'a [u8] {
    row.get_ref(column).ok().and_then(|value| value.as_bytes().ok()).unwrap_or_default()
}

fn moment(row: &Row, column: &str) -> Option<Timestamp> {
    let text = str::from_utf8(bytes(row, column)).ok()?;
    Some(NaiveDateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S").ok()?.and_utc().into())
}

/// Replaces Refresh's database by one of ours with the same contents, after copying it. Until the final rename the
/// original is as it was.
pub(crate) fn migrate_in_place(path: &Path) -> Result<()> {
    let source = Source(database::connect_read_only(path)?);
    let mut ledger = Ledger::new(|line| log::warn!("{line}"));
    let migrated = salvage::build_beside(path, |db| {
        crate::database::migrate_to(db, crate::database::LATEST)?;
        Importer::fill(db, &mut ledger, |importer| source.import(importer, || {}))
    })?;
    drop(source);
    let backup = salvage::unused_name(path, "refresh");
    if let Err(error) = fs::copy(path, &backup).and_then(|_| sync(&backup)) {
        let _ = fs::remove_file(backup);
        return Err(Error::from(error));
    }
    salvage::move_into_place(&migrated, path)?;
    let times = ledger.tallies.get(&Subject::Times).copied().unwrap_or_default();
    log::warn!(
        "migrated Q2 Jump Refresh's database (times: {} kept, {} skipped); the original is now {}",
        times.imported + times.merged,
        times.skipped,
        backup.display()
    );
    Ok(())
}

/// Windows flushes only through a handle that can write, and a copy of a read-only file gives none.
fn sync(path: &Path) -> std::io::Result<()> {
    File::options().write(true).open(path).or_else(|_| File::open(path))?.sync_all()
}
