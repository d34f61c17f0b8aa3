//! Backing up, restoring and checking a database.

use std::fs;
use std::path::{Path, PathBuf};

use jump_runs::RunId;
use jump_runs::replay::Replay;
use rusqlite::Connection;

use crate::database::{self, Contents, with_suffix};
use crate::query::{Columns, Query};
use crate::{Access, Database, Error, FILE_NAME, Fault, FolderLock, Request, Result, private, salvage, scoring};

/// How many problems of one kind a check names.
const MAX_NAMED: usize = 20;

impl Database {
    /// Writes a consistent copy to a new file, while a server goes on saving. The file appears only when it is whole.
    pub fn backup(&self, to: &Path) -> Result<()> {
        copy(&self.connection, to)
    }
}

/// Copies any SQLite file that may be in use, such as the global service's, and checks the copy.
pub fn copy_checked(from: &Path, to: &Path) -> Result<()> {
    let source = database::connect_read_only(from)?;
    source.busy_timeout(std::time::Duration::from_secs(10))?;
    copy(&source, to)?;
    match integrity(&database::connect_unchanging(to)?)?.first() {
        Some(problem) => Err(Error::refused(format!("the copy fails its check: {problem}"))),
        None => Ok(()),
    }
}

/// Makes a checked backup the port's database. The one that it replaces is set aside, and its new name returned.
pub fn restore(backup: &Path, port_dir: &Path) -> Result<Option<PathBuf>> {
    let _lock = FolderLock::acquire(port_dir).map_err(|in_use| Error::refused(in_use.to_string()))?;
    let source = database::connect_unchanging(backup)?;
    let problems = match database::contents(&source)? {
        Contents::Current => Check { replays: false }.run(&source)?.problems,
        Contents::Older => integrity(&source)?,
        Contents::Empty | Contents::Refresh => return Err(Error::refused("it is not a q2jump backup")),
    };
    if let Some(problem) = problems.first() {
        return Err(Error::refused(format!("it fails its check: {problem}")));
    }
    let path = port_dir.join(FILE_NAME);
    let staged = salvage::unused_name(&path, "restoring");
    copy(&source, &staged)?;
    drop(source);
    let aside = path.exists().then(|| salvage::set_aside(&path, "replaced")).transpose()?;
    salvage::move_into_place(&staged, &path)?;
    Ok(aside)
}

fn copy(db: &Connection, to: &Path) -> Result<()> {
    if to.exists() {
        return Err(Error::refused("that file exists already; give a new name"));
    }
    let partial = with_suffix(to, ".partial");
    // Created here for the system's own error, and afresh in case an earlier try was cut short.
    _ = fs::remove_file(&partial);
    let file = private::create(&partial).map_err(|error| Error::refused(error.to_string()))?;
    let name = partial.to_str().ok_or_else(|| Error::refused("the file's name is not valid UTF-8"));
    let copied = name.and_then(|name| db.change("VACUUM INTO ?1", &[&name])).and_then(|_| Ok(file.sync_all()?));
    drop(file);
    if copied.is_err() {
        let _ = fs::remove_file(&partial);
    }
    copied.and_then(|()| Ok(fs::rename(partial, to)?))
}

/// Checks the file's structure, and that boards and points are what the runs imply.
pub struct Check {
    /// Whether to decode every replay too.
    pub replays: bool,
}

/// What a [`Check`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub runs: u64,
    pub replays: u64,
    /// Empty if all is well.
    pub problems: Vec<String>,
}

impl Request for Check {
    type Reply = Findings;
    const ACCESS: Access = Access::Read;

    fn run(&self, db: &Connection) -> Result<Findings> {
        let mut problems = integrity(db)?;
        if !problems.is_empty() {
            return Ok(Findings { problems, ..Findings::default() });
        }
        problems = db.values(
            "SELECT format('rows of %s that point at nothing in %s: %d', \"table\", parent, count(*))
             FROM pragma_foreign_key_check GROUP BY \"table\", parent",
            &[],
        )?;
        problems.extend(check_scoring(db)?);
        if self.replays {
            problems.extend(check_replays(db)?);
        }
        let count = |table| db.value(&format!("SELECT count(*) FROM {table}"), &[]);
        Ok(Findings { runs: count("runs")?, replays: count("replays")?, problems })
    }
}

/// Computes boards and points afresh from the runs. This scans them all, so it is for `jumpctl`.
pub struct Rebuild;

impl Request for Rebuild {
    type Reply = ();
    const ACCESS: Access = Access::Write;

    fn run(&self, db: &Connection) -> Result<()> {
        scoring::rebuild(db)
    }
}

fn integrity(db: &Connection) -> Result<Vec<String>> {
    match db.values::<String>(&format!("PRAGMA integrity_check({MAX_NAMED})"), &[]) {
        Ok(lines) => Ok(lines.into_iter().filter(|line| line != "ok").collect()),
        Err(Error::Fault(Fault::Corrupt)) => Ok(vec![Fault::Corrupt.to_string()]),
        Err(error) => Err(error),
    }
}

fn check_scoring(db: &Connection) -> Result<Vec<String>> {
    let wrong_lines: u64 = db.value(
        &format!(
            "SELECT count(*) FROM (SELECT 1 FROM (SELECT * FROM bests UNION ALL {})
             GROUP BY board_id, command_clock, player_id, run_id, time_ms, tie_date, completions, place
             HAVING count(*) <> 2)",
            scoring::expected_bests()
        ),
        &[],
    )?;
    let (mut expected, mut wrong_players) = (0, 0);
    scoring::each_expected_standing(db, |player, standing| {
        expected += 1;
        wrong_players += u64::from(scoring::standing(db, player)? != standing);
        Ok(())
    })?;
    wrong_players += db.value::<u64>("SELECT count(*) FROM standings", &[])?.saturating_sub(expected);
    let counts = [(wrong_lines, "board lines"), (wrong_players, "players' totals")];
    let problem =
        |(count, what)| format!("{count} {what} differ from the runs; `jumpctl check --repair` recomputes them");
    Ok(counts.into_iter().filter(|(count, _)| *count > 0).map(problem).collect())
}

fn check_replays(db: &Connection) -> Result<Vec<String>> {
    let mut problems = Vec::new();
    db.each("SELECT uid, data FROM replays JOIN runs ON id = run_id", &[], |row| {
        let run: RunId = row.column(0)?;
        match Replay::decode(&row.column::<Vec<u8>>(1)?) {
            Ok(replay) if replay.header.run.id == run => {}
            Ok(_) => problems.push(format!("run {run} has another run's replay")),
            Err(error) => problems.push(format!("run {run}: {error}")),
        }
        problems.truncate(MAX_NAMED);
        Ok(())
    })?;
    Ok(problems)
}
