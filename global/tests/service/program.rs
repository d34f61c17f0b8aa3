//! `jump-global` as a process of its own.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use jump_client::Client;

/// `jump-global serve` on a free port. Dropping it is `kill -9`.
pub struct Running {
    pub process: Child,
    pub address: SocketAddr,
}

impl Running {
    pub fn serve(database: &str) -> Self {
        Self::start(database, &["serve", "--listen", "127.0.0.1:0", "--public-rate", "0"])
    }

    /// Any command that listens.
    pub fn start(database: &str, arguments: &[&str]) -> Self {
        let mut command = program(database, arguments);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let greeting = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { address: greeting.trim_start_matches("Listening on http://").parse().unwrap(), process }
    }

    pub fn client(&self) -> Client {
        Client::new(&format!("http://{}", self.address), None, None).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// What the program printed, or its complaint.
pub fn output(database: &str, arguments: &[&str]) -> Result<String, String> {
    let output = program(database, arguments).output().unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// Both of those.
pub fn outputs(database: &str, arguments: &[&str]) -> (String, String) {
    let output = program(database, arguments).output().unwrap();
    (text(output.stdout), text(output.stderr))
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap().trim_end().to_owned()
}

fn program(database: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jump-global"));
    command.args(arguments).args(["--db", database]).env_remove("JUMP_DISCORD_WEBHOOK");
    command.env("JUMP_GLOBAL_FILES", crate::fixture::files_of(database).folder());
    command
}
