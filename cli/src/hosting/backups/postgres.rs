//! The service's database when it is PostgreSQL's, by that system's own programs.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

/// Writes a dump, and reads all of it back.
pub fn dump(url: &str, to: &Path) -> anyhow::Result<()> {
    run(connecting("pg_dump", url).args(["--format=custom", "--file"]).arg(to))?;
    run(Command::new("pg_restore").arg("--file=-").arg(to))
}

/// Fills an empty database. One that has the tables already is left as it is, and is an error.
pub fn restore(url: &str, from: &Path) -> anyhow::Result<()> {
    run(connecting("pg_restore", url).args(["--single-transaction", "--no-owner", "--no-privileges"]).arg(from))
}

/// The password goes by the environment, since anybody can read a program's arguments.
fn connecting(program: &str, url: &str) -> Command {
    let mut command = Command::new(program);
    let split = || {
        let ((scheme, rest), host) =
            url.split_once('@').and_then(|(start, host)| Some((start.split_once("://")?, host)))?;
        let (user, password) = rest.split_once(':')?;
        Some((format!("{scheme}://{user}@{host}"), percent_encoding::percent_decode_str(password).decode_utf8_lossy()))
    };
    match split() {
        Some((url, password)) => command.arg("--dbname").arg(url).env("PGPASSWORD", &*password),
        None => command.arg("--dbname").arg(url),
    }
    .arg("--no-password");
    command
}

fn run(command: &mut Command) -> anyhow::Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.stdout(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {program}; install postgresql-client"))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or(&program));
    Ok(())
}
