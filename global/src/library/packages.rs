//! The rows of packages, and of the files in them.

use std::collections::BTreeMap;

use jump_mapfile::{FileKind, MapFiles, Msets, Physics, Verdict};
use jump_runs::api::Credits;
use jump_runs::{Digest, Fingerprint, MapName, Timestamp};
use serde::{Deserialize, Serialize};

use crate::db::{FileStore, Json, Params, Row, Stored, Tx};
use crate::error::{Error, Result};
use crate::players::PlayerId;
use crate::records::maps;

/// See [`Msets::changes_to_play`].
pub type Defaults = BTreeMap<String, String>;
/// By game path. `None` for a file that is needed and missing.
pub type FileList = BTreeMap<String, Option<Stored>>;

/// One version of a map with all of its files.
#[derive(Debug, Clone)]
pub struct Package {
    pub(super) row: i64,
    pub id: Digest,
    pub map: MapName,
    pub status: Status,
    /// A hash of its BSP and overrides.
    pub(super) core: Digest,
    pub fingerprint: Fingerprint,
    pub defaults: Defaults,
    pub check: Check,
    pub sender: Sender,
    pub added: Timestamp,
    /// Why a moderator turned it down.
    pub rejection: Option<String>,
}

/// What part a package plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// For a moderator. Its files are not public yet.
    Waiting,
    /// What servers and players get.
    Current,
    /// It was current once.
    Former,
    /// A game server made it with overrides of its own. It is kept for verifiers.
    Played,
    /// Its files are gone.
    Rejected,
}

/// What `jumpctl maps check` finds.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub verdict: Verdict,
    /// Problems first, and then warnings.
    pub remarks: Vec<String>,
}

/// Who handed a package in, and what they said of it.
#[derive(Debug, Clone, Default)]
pub struct Sender {
    pub name: String,
    pub account: Option<PlayerId>,
    pub credits: Credits,
}

/// A file that a package has or needs.
#[derive(Debug, Clone)]
pub struct PackageFile {
    pub path: String,
    /// What it had when it came.
    pub own: Option<Stored>,
    /// The asset that the library serves under this name.
    pub shared: Option<Stored>,
}

/// A package that is not in the database yet.
pub(super) struct Draft {
    pub map: MapName,
    pub files: FileList,
    pub defaults: Defaults,
}

impl Status {
    /// The word in the database.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Current => "current",
            Self::Former => "former",
            Self::Played => "played",
            Self::Rejected => "rejected",
        }
    }

    /// Whether anybody may have its files.
    pub const fn is_public(self) -> bool {
        !matches!(self, Self::Waiting | Self::Rejected)
    }
}

impl Package {
    /// Its files, in order of path.
    pub fn files(&self, tx: &mut Tx) -> Result<Vec<PackageFile>> {
        let sql = "SELECT path, own.hash, own.size, assets.hash, assets.size FROM package_files AS own
                   LEFT JOIN assets USING (path) WHERE package = ?1 ORDER BY path";
        tx.all(sql, &[&self.row], |row| Ok(PackageFile { path: row.take()?, own: stored(row)?, shared: stored(row)? }))
    }

    /// What somebody who plays it gets. A name has one asset for all current maps.
    pub fn file_list(&self, tx: &mut Tx) -> Result<FileList> {
        let choose = |file: PackageFile| match self.status {
            Status::Current => (file.path, file.shared.or(file.own)),
            _ => (file.path, file.own.or(file.shared)),
        };
        Ok(self.files(tx)?.into_iter().map(choose).collect())
    }

    pub(super) fn set_status(&mut self, tx: &mut Tx, status: Status) -> Result<()> {
        self.status = status;
        tx.execute("UPDATE packages SET status = ?2 WHERE id = ?1", &[&self.row, &status.as_str()]).map(drop)
    }

    /// For a sender who sends the same files again with other words.
    pub(super) fn mend_credits(&mut self, tx: &mut Tx, new: &Credits) -> Result<()> {
        let credits = &mut self.sender.credits;
        *credits = super::credits::updated(credits.clone(), new);
        tx.execute("UPDATE packages SET credits = ?2 WHERE id = ?1", &[&self.row, &Json(&*credits)]).map(drop)
    }

    fn read(row: &mut Row) -> Result<Self> {
        let status = |word: String| {
            let all = [Status::Waiting, Status::Current, Status::Former, Status::Played];
            all.into_iter().find(|status| status.as_str() == word).unwrap_or(Status::Rejected)
        };
        Ok(Self {
            row: row.take()?,
            id: row.take()?,
            map: row.take()?,
            status: status(row.take()?),
            core: row.take()?,
            fingerprint: row.take::<Json<_>>()?.0,
            defaults: row.take::<Json<_>>()?.0,
            check: row.take::<Json<_>>()?.0,
            sender: Sender { name: row.take()?, account: row.take()?, credits: row.take::<Json<_>>()?.0 },
            added: row.take()?,
            rejection: row.take()?,
        })
    }
}

impl Draft {
    pub fn core(&self) -> Digest {
        digest(&self.map, self.files.iter().filter(|(path, _)| is_core(path)))
    }

    /// Reads the map as a server would. The error says why no server could.
    pub fn examine(&self, store: &FileStore) -> Result<(Fingerprint, Check)> {
        let (files, defaults) = (map_files(store, &self.files), Msets::with_changes(&self.defaults));
        let report = files.check(self.map.as_str(), &defaults);
        let text = files.entity_text(&self.map).map_err(|error| unreadable(&self.map, &error))?;
        let fingerprint = files.load(&self.map, &text, &defaults, &Physics::default()).fingerprint;
        let problems = report.problems.iter().map(|problem| format!("{}: {}", problem.verdict, problem.detail));
        let mut remarks: Vec<String> = problems.chain(report.warnings.iter().map(ToString::to_string)).collect();
        remarks.truncate(100);
        Ok((fingerprint, Check { verdict: report.verdict, remarks }))
    }

    pub fn insert(
        &self,
        tx: &mut Tx,
        store: &FileStore,
        (fingerprint, check): &(Fingerprint, Check),
        sender: &Sender,
        status: Status,
    ) -> Result<Package> {
        // Files are deleted only in a transaction, so these stay until this one has named them.
        if let Some((path, _)) = self.files.iter().find(|(_, file)| file.is_some_and(|file| !store.has(file))) {
            return Err(Error::Conflict(format!("{path} has gone from the library's folder: send it again")));
        }
        let (map, id) = (maps::find_or_add(tx, &self.map)?, Digest::random());
        let row: i64 = tx.value(
            "INSERT INTO packages (uid, map, status, core, plays, fingerprint, defaults, checked, sender, account, credits,
                                   added)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) RETURNING id",
            &[
                &id,
                &map.id,
                &status.as_str(),
                &self.core(),
                &plays(fingerprint),
                &Json(fingerprint),
                &Json(&self.defaults),
                &Json(check),
                &sender.name,
                &sender.account,
                &Json(&sender.credits),
                &Timestamp::now(),
            ],
        )?;
        for (path, file) in &self.files {
            let (hash, size) = file.map(|file| (file.hash, file.size)).unzip();
            tx.execute("INSERT INTO package_files VALUES (?1, ?2, ?3, ?4)", &[&row, path, &hash, &size])?;
        }
        require(tx, id)
    }
}

/// The package with this id.
pub fn require(tx: &mut Tx, id: Digest) -> Result<Package> {
    let gone = || Error::NotFound("there is no such upload".into());
    select(tx, "uid = ?1", &[&id])?.pop().ok_or_else(gone)
}

/// What servers and players get of a map.
pub fn current(tx: &mut Tx, map: &MapName) -> Result<Option<Package>> {
    Ok(select(tx, "key = ?1 AND status = 'current'", &[&map.key()])?.pop())
}

/// A map's packages, oldest first, but for those that game servers made or moderators rejected.
pub fn of_map(tx: &mut Tx, map: &MapName) -> Result<Vec<Package>> {
    select(tx, "key = ?1 AND status NOT IN ('played', 'rejected') ORDER BY packages.id", &[&map.key()])
}

/// The public package that plays as this version does: the current one if it is such, else the newest.
pub fn of_version(tx: &mut Tx, map: &MapName, version: &Fingerprint) -> Result<Option<Package>> {
    let condition = "key = ?1 AND plays = ?2 AND status NOT IN ('waiting', 'rejected')
                     ORDER BY status = 'current' DESC, packages.id DESC LIMIT 1";
    Ok(select(tx, condition, &[&map.key(), &plays(version)])?.pop())
}

/// The oldest of those that wait for a moderator.
pub fn waiting(tx: &mut Tx, most: u32) -> Result<Vec<Package>> {
    select(tx, "status = 'waiting' ORDER BY packages.id LIMIT ?1", &[&most])
}

/// An account's latest uploads.
pub fn sent_by(tx: &mut Tx, account: PlayerId) -> Result<Vec<Package>> {
    select(tx, "account = ?1 ORDER BY packages.id DESC LIMIT 50", &[&account])
}

/// The default map settings that the community's servers have, going by the versions that began to score last.
pub(super) fn usual_defaults(tx: &mut Tx) -> Result<Defaults> {
    let sql = "SELECT name, fingerprint FROM versions JOIN maps ON maps.id = map AND canonical = versions.id
               ORDER BY versions.id DESC LIMIT 25";
    for (map, Json(version)) in tx.all(sql, &[], |row| Ok((row.take()?, row.take()?)))? {
        if let Some(package) = of_version(tx, &map, &version)? {
            return Ok(package.defaults);
        }
    }
    let newest = select(tx, "status = 'current' ORDER BY packages.id DESC LIMIT 1", &[])?.pop();
    Ok(newest.map(|package| package.defaults).unwrap_or_default())
}

/// Deletes those of these files that nothing names.
pub(super) fn discard_unused(tx: &mut Tx, store: &FileStore, files: impl IntoIterator<Item = Stored>) -> Result<()> {
    for Stored { hash, .. } in files {
        let sql = "SELECT 1 FROM package_files WHERE hash = ?1 UNION ALL SELECT 1 FROM assets WHERE hash = ?1
                   UNION ALL SELECT 1 FROM replaced_assets WHERE hash = ?1 LIMIT 1";
        if !tx.exists(sql, &[&hash])? {
            _ = std::fs::remove_file(store.path(hash));
        }
    }
    Ok(())
}

/// A BSP and its overrides, read where they lie in the store.
pub(super) fn map_files(store: &FileStore, files: &FileList) -> MapFiles {
    let core = files.iter().filter(|(path, _)| is_core(path));
    MapFiles::of_files(core.filter_map(|(path, file)| Some((path.clone(), store.path((*file)?.hash)))))
}

/// Whether a file is its map's alone, and not an asset.
pub(super) fn is_core(path: &str) -> bool {
    matches!(FileKind::of(path), Some(FileKind::Bsp | FileKind::Override))
}

pub(super) fn digest<'a>(map: &MapName, files: impl Iterator<Item = (&'a String, &'a Option<Stored>)>) -> Digest {
    let lines = files.filter_map(|(path, file)| Some(format!("\n{path} {}", file.as_ref()?.hash)));
    Digest::of((map.key() + &lines.collect::<String>()).as_bytes())
}

pub(super) fn unreadable(map: &MapName, error: &jump_mapfile::BspError) -> Error {
    Error::Invalid(format!("{map}.bsp is unreadable: {error}"))
}

/// From the columns `hash, size`.
pub(super) fn stored(row: &mut Row) -> Result<Option<Stored>> {
    let (hash, size): (Option<_>, Option<_>) = (row.take()?, row.take()?);
    Ok(hash.zip(size).map(|(hash, size)| Stored { hash, size }))
}

/// The same for versions that differ only in the physics cvars, which no file holds.
fn plays(version: &Fingerprint) -> Digest {
    Fingerprint { physics: Digest([0; 16]), ..*version }.id()
}

fn select(tx: &mut Tx, condition: &str, params: Params) -> Result<Vec<Package>> {
    let sql = format!(
        "SELECT packages.id, uid, name, status, core, fingerprint, defaults, checked, sender, account, credits, added,
             rejection
         FROM packages JOIN maps ON maps.id = map WHERE {condition}"
    );
    tx.all(&sql, params, Package::read)
}
