//! `jumpctl backup`, `restore` and `check`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use jump_runs::Timestamp;
use jump_sql::Database;
use jump_sql::maintenance::{self, Check, Rebuild};

use crate::hosting::{Folder, backups};

#[derive(clap::Args)]
pub struct BackupArgs {
    /// A jump folder, or a port's such as jump/27910 for its database alone [default: this host]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// A folder in which to make a dated backup, or for a port a new file [default: the host's backups, or the port's]
    to: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// The jump folder, or for a port's backup its folder [default: this host, or where the backup was taken]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// A backup, or a host's folder of backups for its newest
    backup: PathBuf,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The port's folder, such as jump/27910
    #[arg(long, value_name = "PORT_DIR")]
    dir: PathBuf,
    /// Do not decode the replays
    #[arg(long)]
    quick: bool,
    /// First compute boards and points afresh from the runs
    #[arg(long)]
    repair: bool,
}

pub fn backup(args: BackupArgs) -> anyhow::Result<ExitCode> {
    let dir = match &args.dir {
        Some(dir) if !(Folder { dir: Some(dir.clone()) }).is_a_host() => dir,
        _ => return backups::run(Folder { dir: args.dir }.open()?, args.to),
    };
    let db = Database::open(dir)?;
    let mut to = match args.to {
        Some(to) => to,
        None => {
            let folder = dir.join("backups");
            jump_mapfile::secrets::create_private_folder(&folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            folder
        }
    };
    if to.is_dir() {
        let port = dir.canonicalize()?.file_name().unwrap_or_default().display().to_string();
        to.push(format!("{port}-{}.sqlite3", Timestamp::now().utc().format("%Y%m%d-%H%M%S-%3f")));
    }
    db.backup(&to).with_context(|| format!("cannot back up to {}", to.display()))?;
    writeln!(io::stdout(), "{}", to.display())?;
    Ok(ExitCode::SUCCESS)
}

pub fn restore(args: RestoreArgs) -> anyhow::Result<ExitCode> {
    if args.backup.is_dir() {
        return backups::restore(&args.backup, &Folder { dir: args.dir });
    }
    let backup = args.backup.display();
    ensure!(args.backup.is_file(), "{backup} is not a file; give one made by `jumpctl backup`");
    let dir = args.dir.with_context(|| format!("{backup} is one port's backup: name its folder with --dir"))?;
    let replaced = maintenance::restore(&args.backup, &dir).with_context(|| format!("cannot restore {backup}"))?;
    writeln!(io::stdout(), "Restored {backup}.")?;
    if let Some(replaced) = replaced {
        writeln!(io::stdout(), "The database that it replaces is now {}.", replaced.display())?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn check(args: CheckArgs) -> anyhow::Result<ExitCode> {
    let mut db = Database::open(&args.dir)?;
    if args.repair {
        db.run(Rebuild).context("cannot repair the boards")?;
    }
    let findings = db.run(Check { replays: !args.quick })?;
    if findings.problems.is_empty() {
        writeln!(io::stdout(), "ok: {} runs, {} replays", findings.runs, findings.replays)?;
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(io::stdout(), "{}", findings.problems.join("\n"))?;
    Ok(ExitCode::FAILURE)
}
