//! The tokens by which this host's programs reach its own service.

use std::io::Write;
use std::path::PathBuf;
use std::{fmt, fs};

use anyhow::{Context, ensure};
use jump_mapfile::secrets;

use crate::hosting::launch::VERIFIER_TOKEN;
use crate::hosting::port::machine_name;
use crate::hosting::{Host, Program};

/// The service takes names of 24 characters, and the longest ending is `-verifier`.
const LONGEST_HOST_NAME: usize = 15;

pub struct Token {
    program: Program,
    name: String,
    file: PathBuf,
}

pub fn file(host: &Host, program: Program) -> PathBuf {
    host.dir_of(program).join(if program == Program::Verifier { VERIFIER_TOKEN } else { "global_token" })
}

/// Those that have no file, or all of them if the service is new: a file that is there is then another service's.
pub fn missing(host: &Host, name: Option<&str>) -> Vec<Token> {
    let Some(database) = host.service_database() else { return Vec::new() };
    let is_new = database.is_absolute() && !database.exists();
    let machine = machine_name();
    let name: String = name.or(machine.split('.').next()).unwrap_or_default().chars().take(LONGEST_HOST_NAME).collect();
    let holders = host.programs().into_iter().filter(|program| matches!(program, Program::Port(_) | Program::Verifier));
    let tokens = holders.map(|program| Token { program, name: format!("{name}-{program}"), file: file(host, program) });
    tokens.filter(|token| is_new || !token.file.exists()).collect()
}

impl Token {
    pub fn make(&self, host: &Host) -> anyhow::Result<()> {
        let run = |action: &str| {
            let output = host.service_command()?.args([action, "--", &self.name]).output();
            let output = output.context("cannot run jump-global")?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
            Ok(output.stdout)
        };
        let add = if self.program == Program::Verifier { "add-verifier" } else { "add-server" };
        // A name whose token was lost gets a new one, and keeps its runs.
        let token = run(add).or_else(|error: anyhow::Error| run("revoke").or(Err(error)).and_then(|_| run(add)))?;
        _ = fs::rename(&self.file, self.file.with_added_extension("replaced"));
        let file = secrets::private_file().write(true).create_new(true).open(&self.file);
        file.and_then(|mut file| file.write_all(&token))
            .with_context(|| format!("cannot write {}", self.file.display()))
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a token for {}, in {}", self.name, self.file.display())
    }
}
