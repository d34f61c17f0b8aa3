//! Bringing in another server's data, all or nothing. Doing it twice changes nothing.

mod changes;
mod ledger;
mod maps;
pub mod refresh;
mod undo;

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;

use jump_runs::classic::{ListedMap, Roster, User};
use jump_runs::rank::SourceOrder;
use jump_runs::replay::Replay;
use jump_runs::{PlayerName, Run, RunId, RunTime, Timestamp};
use rusqlite::{Connection, TransactionBehavior};

use changes::RecordsAndPoints;
pub use changes::{Changes, Record};
pub use ledger::{Ledger, Outcome, Place, Subject, Tally};
pub use maps::{ImportedMap, ListImportedMaps, NoteMapsMatched};
use undo::Additions;
pub use undo::{Notes, UndoImport, Undone};

use crate::admins::{AddAdmin, Admin, Password};
use crate::bans::{self, Ban};
use crate::maps::SetMapList;
use crate::query::{Columns, Json, Query};
use crate::runs::{self, Line};
use crate::{Database, Error, Request, Result, keys, outbox, scoring, sync};

/// Adds rows to the database, and counts each in its [`Ledger`].
pub struct Importer<'a, 'l> {
    db: &'a Connection,
    pub ledger: &'a mut Ledger<'l>,
    /// This import's number.
    id: i64,
    last_earlier_run: i64,
    boards_changed: bool,
    additions: Additions,
    /// The same players recur, so each is looked up once.
    players: HashMap<PlayerName, i64>,
}

impl Database {
    /// Runs `fill` in one transaction, which is committed only if it succeeds and `commit` is set.
    pub fn import<T, E: From<Error>>(
        &mut self,
        commit: bool,
        ledger: &mut Ledger,
        fill: impl FnOnce(&mut Importer) -> Result<T, E>,
    ) -> Result<T, E> {
        let db = self.connection_for(if commit { crate::Access::Write } else { crate::Access::Read })?;
        // 32 MiB, because runs arrive in no order of id or player.
        db.execute_batch("PRAGMA cache_size = -32768").map_err(Error::from)?;
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate).map_err(Error::from)?;
        let filled = Importer::fill(&transaction, ledger, fill)?;
        if commit {
            transaction.commit().map_err(Error::from)?;
        }
        Ok(filled)
    }
}

impl Importer<'_, '_> {
    fn fill<T, E: From<Error>>(
        db: &Connection,
        ledger: &mut Ledger,
        fill: impl FnOnce(&mut Importer) -> Result<T, E>,
    ) -> Result<T, E> {
        let last_earlier_run: i64 = db.value("SELECT coalesce(max(id), 0) FROM runs", &[])?;
        let id = db.value("SELECT coalesce(max(id), 0) + 1 FROM imports", &[])?;
        let (before, additions, players) = (RecordsAndPoints::read(db)?, Additions::default(), HashMap::new());
        let mut importer = Importer { db, ledger, id, last_earlier_run, boards_changed: false, additions, players };
        let filled = fill(&mut importer)?;
        if importer.boards_changed {
            scoring::rebuild(db)?;
            outbox::add_again(db, "id > ?1", &[&last_earlier_run])?;
            sync::settle_runs_after(db, last_earlier_run)?;
        }
        importer.remember()?;
        ledger.changes = before.changes_to(&RecordsAndPoints::read(db)?);
        db.change("INSERT OR IGNORE INTO documents VALUES ('import', 'first', ?1, x'')", &[&Timestamp::now()])?;
        Ok(filled)
    }

    /// Keeps what it takes to undo this import, if it has changed anything.
    fn remember(self) -> Result<()> {
        let Additions { admins, bans, notes } = &self.additions;
        let has_files = notes.as_ref().is_some_and(|notes| !notes.listed.is_empty() || !notes.files.is_empty());
        if self.boards_changed || has_files || !admins.is_empty() || !bans.is_empty() {
            self.db.change(
                "INSERT INTO imports (id, date, first_run, last_run, additions)
                 VALUES (?1, ?2, ?3 + 1, (SELECT coalesce(max(id), 0) FROM runs), ?4)",
                &[&self.id, &Timestamp::now(), &self.last_earlier_run, &Json(&self.additions)],
            )?;
        }
        Ok(())
    }

    /// Keeps the tool's own notes, which [`UndoImport`] gives back.
    pub fn keep_notes(&mut self, notes: Notes) {
        self.additions.notes = Some(notes);
    }

    /// Adds a user as a player, unless the name is known. Returns the player's name.
    pub fn user(&mut self, user: &User, roster: &Roster, place: Place) -> Result<PlayerName> {
        let name = roster.name(user.uid);
        if name != user.name {
            self.ledger.note(place, format!("{} is the same player as {name}: letter case does not count", user.name));
        }
        self.ledger.count(Subject::Players, Outcome::of(keys::find_player(self.db, &name)?.is_none()));
        keys::player(self.db, &name).map(|_| name)
    }

    /// Like [`Self::user`], for the classic mod's: they are also whoever has a space where the name has `_`.
    pub fn classic_user(&mut self, user: &User, roster: &Roster, place: Place) -> Result<()> {
        let name = roster.name(user.uid);
        let spaced = "SELECT id FROM players WHERE instr(name, ' ') AND replace(name, ' ', '_') COLLATE NOCASE = ?1";
        let tie = |db: &Connection, player: Option<i64>| {
            let sql = "UPDATE OR IGNORE players SET classic_name = ?2 WHERE id = ?1 AND classic_name IS NULL AND instr(?2, '_')";
            db.change(sql, &[&player, &name]).map(drop)
        };
        if keys::find_player(self.db, &name)?.is_none() {
            tie(self.db, self.db.lookup(spaced, &[&name])?)?;
        }
        self.user(user, roster, place)?;
        tie(self.db, keys::find_player(self.db, &name)?)
    }

    /// Keeps a visit if it is the player's latest.
    pub fn visit(&mut self, name: &PlayerName, at: Timestamp) -> Result<()> {
        let sql = "UPDATE players SET last_seen = ?2 WHERE id = ?1 AND coalesce(last_seen < ?2, 1)";
        let later = self.db.change(sql, &[&keys::player(self.db, name)?, &at])?;
        self.ledger.count(Subject::Visits, Outcome::of(later > 0));
        Ok(())
    }

    /// Puts a best on the board of its date and in the outbox. One that is no better than the player's best here
    /// counts as merged, and is kept behind it.
    ///
    /// `completions` is the source's running total, so only what earlier imports did not count is added.
    pub fn time(&mut self, run: &Run, completions: u32) -> Result<()> {
        let db = self.db;
        let stored =
            db.first("SELECT id, board_id, player_id, undone FROM runs WHERE uid = ?1", &[&run.id], |row| {
                Ok((row.column::<i64>("id")?, Line::read(row)?, row.column::<bool>("undone")?))
            })?;
        let line = match stored {
            Some((_, line, _)) => line,
            None => self.line_of(run)?,
        };
        let here = TimesHere::read(db, line, run)?;
        let uncounted = completions.saturating_sub(here.imported_completions);
        let is_new = stored.map_or(!here.is_own_export, |(_, _, undone)| undone);
        match stored {
            None if is_new => {
                runs::insert(db, run, &Default::default(), line, uncounted)?;
                self.boards_changed = true;
            }
            Some((id, ..)) if is_new => {
                self.change(id, "undone = 0, completions = ?2, tie_date = date", uncounted.into())?
            }
            Some((id, ..)) if uncounted > 0 => self.change(id, "completions = completions + ?2", uncounted.into())?,
            _ => {}
        }
        self.ledger.count(Subject::Times, Outcome::of(is_new && jump_runs::rank::beats(run.time, here.best)));
        Ok(())
    }

    /// Has equal times rank as their source lists them. `runs` are the rows of one board, which [`Self::time`] has had.
    pub fn keep_order<'r>(&mut self, runs: impl IntoIterator<Item = &'r Run>) -> Result<()> {
        let mut listed = HashSet::new();
        let mut runs: Vec<&Run> = runs.into_iter().filter(|run| listed.insert(run.id)).collect();
        runs.sort_by_key(|run| run.time);
        let mut order = SourceOrder::default();
        for run in runs.chunk_by(|a, b| a.time == b.time).filter(|equal| equal.len() > 1).flatten() {
            let sql = "SELECT id, tie_date FROM runs WHERE uid = ?1";
            if let Some((id, so_far)) = self.db.first(sql, &[&run.id], |row| Ok((row.column(0)?, row.column(1)?)))? {
                let tie_date = order.tie_date(run.time, so_far);
                if tie_date != so_far {
                    self.change(id, "tie_date = ?2", tie_date.ms())?;
                }
            }
        }
        Ok(())
    }

    /// Changes a stored run in a way that can be undone.
    fn change(&mut self, run: i64, assignments: &str, value: i64) -> Result<()> {
        self.db.change(
            "INSERT OR IGNORE INTO import_changes SELECT id, ?2, undone, completions, tie_date FROM runs
             WHERE id = ?1 AND id <= ?3",
            &[&run, &self.id, &self.last_earlier_run],
        )?;
        self.db.change(&format!("UPDATE runs SET {assignments} WHERE id = ?1"), &[&run, &value])?;
        self.boards_changed = true;
        self.send_again(run)
    }

    /// Queues a run of an earlier import that has gained something. This import's own are queued at its end.
    fn send_again(&self, run: i64) -> Result<()> {
        if run <= self.last_earlier_run {
            outbox::add_again(self.db, "id = ?1", &[&run])?;
        }
        Ok(())
    }

    fn line_of(&mut self, run: &Run) -> Result<Line> {
        let player = match self.players.entry(run.player) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(keys::player(self.db, &run.player)?),
        };
        Ok(Line { board: keys::board_at(self.db, &run.map, run.date)?, player })
    }

    /// Gives an imported run its replay, unless it has one. `convert` is only called if it has not, and its error is
    /// why the replay is skipped.
    pub fn replay(
        &mut self,
        run: RunId,
        place: Place,
        convert: impl FnOnce(Run) -> Result<Replay, String>,
    ) -> Result<()> {
        let lacking = "SELECT id FROM runs WHERE uid = ?1 AND NOT EXISTS (SELECT 1 FROM replays WHERE run_id = id)";
        let Some(id) = self.db.lookup::<i64>(lacking, &[&run])? else {
            self.ledger.count(Subject::Replays, Outcome::Merged);
            return Ok(());
        };
        match convert(runs::load(self.db, id)?.run) {
            Ok(replay) => {
                self.db.change("INSERT INTO replays VALUES (?1, NULL, ?2)", &[&id, &replay.encode()])?;
                self.send_again(id)?;
                self.ledger.count(Subject::Replays, Outcome::Imported);
            }
            Err(reason) => self.ledger.skip(Subject::Replays, place, reason),
        }
        Ok(())
    }

    /// Makes these the maps that score, and raises play counts to theirs. It counts no rows.
    pub fn map_list(&mut self, maps: &[ListedMap]) -> Result<()> {
        SetMapList(maps.iter().map(|map| map.name.clone()).collect()).run(self.db)?;
        for map in maps {
            self.db.change("UPDATE maps SET plays = ?2 WHERE name = ?1 AND plays < ?2", &[&map.name, &map.plays])?;
        }
        Ok(())
    }

    /// The maps that have imported times by now.
    pub fn imported_maps(&self) -> Result<Vec<ImportedMap>> {
        ListImportedMaps { unless_matched: false }.run(self.db)
    }

    /// Adds an account, unless the name has one here.
    pub fn admin(&mut self, admin: Admin, password: Password) -> Result<()> {
        let is_new = self.db.value("SELECT NOT EXISTS (SELECT 1 FROM admins WHERE name = ?1)", &[&admin.name])?;
        if is_new {
            self.additions.admins.push(admin.name.clone());
            AddAdmin { admin, password }.run(self.db)?;
        }
        self.ledger.count(Subject::Admins, Outcome::of(is_new));
        Ok(())
    }

    /// Adds a ban, unless the same one is here.
    pub fn ban(&mut self, ban: &Ban) -> Result<()> {
        let (id, is_new) = bans::add(self.db, ban)?;
        self.additions.bans.extend(is_new.then_some(id));
        self.ledger.count(Subject::Bans, Outcome::of(is_new));
        Ok(())
    }
}

/// What a player has on a board before a time is imported.
#[derive(Default)]
struct TimesHere {
    best: Option<RunTime>,
    imported_completions: u32,
    /// The same time was set here on the same day: it has been exported and is coming back.
    is_own_export: bool,
}

impl TimesHere {
    fn read(db: &Connection, line: Line, run: &Run) -> Result<Self> {
        let here = db.first(
            "SELECT min(time_ms) FILTER (WHERE counts), sum(completions * (clock = 'imported' AND NOT undone)),
                    max(clock <> 'imported' AND team = 'hard' AND unranked IS NULL
                        AND time_ms = ?3 AND date / 86400000 = ?4 / 86400000)
             FROM runs WHERE player_id = ?1 AND board_id = ?2 GROUP BY player_id",
            &[&line.player, &line.board, &run.time, &run.date],
            |row| {
                Ok(Self { best: row.column(0)?, imported_completions: row.column(1)?, is_own_export: row.column(2)? })
            },
        )?;
        Ok(here.unwrap_or_default())
    }
}

/// Whether the port's folder has the classic mod's files, and nothing has ever been imported.
pub(crate) fn is_outstanding(db: &Connection, port_dir: &Path) -> bool {
    let has_users = ["users.t", "USERS.T"].iter().any(|name| port_dir.join(name).is_file());
    has_users && matches!(db.lookup::<bool>("SELECT 1 FROM documents WHERE shelf = 'import'", &[]), Ok(None))
}

/// What to tell an operator who has started a server on the classic mod's files.
pub fn advice(port_dir: &Path) -> String {
    let jump_dir = port_dir.parent().unwrap_or(port_dir).display();
    let port = port_dir.file_name().unwrap_or_default().display();
    format!(
        "The classic mod's times in this folder have not been imported. Stop the server and run: \
         jumpctl import \"{jump_dir}\" --port {port} --into \"{}\"",
        port_dir.display()
    )
}
