//! Finding an earlier mod's data, and offering to import it.

use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use jump_sql::{Database, OpenError};

use super::Args;
use super::plan::Plan;
use super::questions::Questions;
use crate::hosting::host::PUBLIC_FOLDERS;
use crate::hosting::settings::Settings;
use crate::hosting::{Host, Program, install, say};

pub struct OldPort {
    pub number: u16,
    dir: PathBuf,
    is_refresh: bool,
}

pub fn find(args: &Args, host: &Host) -> anyhow::Result<Vec<OldPort>> {
    let jump = match args.import.as_ref().map(path::absolute).transpose()? {
        Some(quake) if quake.join("jump").is_dir() => quake.join("jump"),
        named => named.unwrap_or(host.jump.clone()),
    };
    let source = Host { jump, settings: Settings::default() };
    let old_port = |program| {
        let (Program::Port(number), dir) = (program, source.dir_of(program)) else { return None };
        let has_users = dir.read_dir().ok()?.flatten().any(|entry| entry.file_name().eq_ignore_ascii_case("users.t"));
        let is_refresh = !has_users && matches!(Database::open(&dir), Err(OpenError::Unmigrated(_)));
        (has_users || is_refresh).then_some(OldPort { number, dir, is_refresh })
    };
    let found: Vec<OldPort> = source.programs_with_folders().into_iter().filter_map(old_port).collect();
    let shown = source.jump.display();
    ensure!(
        args.import.is_none() || !found.is_empty(),
        "{shown} has no port of the classic mod or of Refresh to import."
    );
    Ok(found)
}

pub fn offer(args: &Args, plan: &Plan, questions: &Questions) -> anyhow::Result<()> {
    let host = &plan.host;
    let ports: Vec<u16> = host.settings.ports.keys().map(|port| port.0).collect();
    // An old port goes into the one of its number, or else into one that has no old port.
    let mut spare = ports.iter().filter(|port| plan.old_ports.iter().all(|old| old.number != **port));
    for old in plan.old_ports.iter().filter(|_| !args.no_import) {
        let Some(&number) = ports.iter().find(|port| **port == old.number).or_else(|| spare.next()) else {
            say(format!("{} is not imported, since no port is left for it.", old.dir.display()));
            continue;
        };
        let into = host.dir_of(Program::Port(number));
        let command = format!("jumpctl import {} --into {}", old.dir.display(), into.display());
        if old.is_refresh && old.dir == into {
            say(format!("Port {number} backs up Refresh's database and migrates it at its first start."));
        } else if args.import.is_none() && into.join(jump_sql::FILE_NAME).exists() {
            say(format!("Port {number} has times already. \"{command}\" adds any that it lacks."));
        } else {
            say("");
            import(&old.dir, &into, true)?;
            if args.dry_run {
                continue;
            } else if questions.consent(&format!("Import this into port {number}?"))? {
                import(&old.dir, &into, false)?;
                copy_maps(old.dir.parent().unwrap_or(&old.dir), &host.jump)?;
            } else {
                say(format!("Nothing was imported. \"{command}\" does it, and so does setup with --yes."));
            }
        }
    }
    Ok(())
}

fn import(source: &Path, into: &Path, is_preview: bool) -> anyhow::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("import").arg(source).arg("--into").arg(into).args(is_preview.then_some("--dry-run"));
    ensure!(
        command.status().context("cannot run the import")?.success(),
        "The import failed. --no-import sets up without it."
    );
    Ok(())
}

fn copy_maps(source: &Path, jump: &Path) -> anyhow::Result<()> {
    if source == jump {
        return Ok(());
    }
    let is_archive = |name: &str| [".pak", ".pkz", ".pk3"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    for name in source.read_dir()?.flatten().map(|entry| install::file_name(&entry.path())) {
        if PUBLIC_FOLDERS.contains(&name.as_str()) {
            install::copy_missing(&source.join(&name), &jump.join(&name))?;
        } else if is_archive(&name) && !jump.join(&name).exists() {
            install::place(&source.join(&name), &jump.join(&name))?;
        }
    }
    say(format!("Copied the maps, pictures and sounds that {} lacked.", jump.display()));
    Ok(())
}
