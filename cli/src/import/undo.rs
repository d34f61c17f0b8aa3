//! `jumpctl import --undo`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use jump_runs::classic::{self, MapListFile};
use jump_runs::{Digest, MapName};
use jump_sql::import::{UndoImport, Undone};
use jump_sql::{Database, FILE_NAME, FolderLock};

use super::changes;
use super::files::MAP_LIST;
use super::folder::{Folder, same_path};

pub fn run(port_dir: &Path, dry_run: bool) -> anyhow::Result<ExitCode> {
    anyhow::ensure!(port_dir.join(FILE_NAME).is_file(), jump_sql::OpenError::Missing(port_dir.to_owned()));
    let _lock = (!dry_run).then(|| FolderLock::acquire(port_dir)).transpose()?;
    let undone = match dry_run {
        true => Database::open(port_dir)?.snapshot()?.run(UndoImport),
        false => Database::create(port_dir)?.run(UndoImport),
    };
    let Undone { date, notes, times, admins, bans, changes } = undone.context("nothing was undone")?;
    let mut out = io::stdout();
    writeln!(out, "Undoing the import of {}, made at {date}", notes.source)?;
    let (maps, count) = (notes.listed.len(), notes.files.len());
    writeln!(out, "Times: {times}. Listed maps: {maps}. Settings files: {count}. Admins: {admins}. Bans: {bans}.")?;
    if !dry_run {
        let taken_back = unlist(port_dir, &notes.listed).and_then(|()| remove_settings(port_dir, &notes.files));
        taken_back.context("the times are taken back, but not all the files")?;
    }
    changes::print(&changes)?;
    match dry_run {
        true => writeln!(out, "\nThis was a dry run: nothing was changed.")?,
        false => writeln!(out, "\nDone. The global service follows once the server runs.")?,
    }
    Ok(ExitCode::SUCCESS)
}

fn unlist(port_dir: &Path, maps: &[MapName]) -> anyhow::Result<()> {
    let Some(file) = Folder::open(port_dir, "")?.find(MAP_LIST).filter(|_| !maps.is_empty()) else { return Ok(()) };
    let list = MapListFile::read(&file.require()?, |map| maps.iter().any(|added| added.same_map(map)));
    let listed = classic::readable(list.rows().collect()).into_iter().map(|map| map.name);
    let kept: Vec<_> = listed.filter(|map| !maps.iter().any(|added| added.same_map(map))).collect();
    Ok(fs::write(&file.path, list.with_maps(&kept))?)
}

/// Deletes the copies that nobody has changed, unless another port may be playing by them.
fn remove_settings(port_dir: &Path, files: &[(String, Digest)]) -> anyhow::Result<()> {
    let jump = Folder::open(port_dir.parent().unwrap_or(port_dir), "")?;
    let is_shared = jump.files().any(|port| port.path.join(FILE_NAME).exists() && !same_path(&port.path, port_dir));
    for (name, hash) in files {
        let path = jump.path().join(name);
        match fs::read(&path).map(|contents| Digest::of(&contents) == *hash) {
            Ok(true) if !is_shared => fs::remove_file(path)?,
            Ok(true) => writeln!(io::stdout(), "kept: {name}: the jump folder's other ports read it too")?,
            Ok(false) => writeln!(io::stdout(), "kept: {name}: it has been changed since")?,
            Err(_) => {}
        }
    }
    Ok(())
}
