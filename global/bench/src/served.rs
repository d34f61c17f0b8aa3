//! The service in a process of its own, so that its memory can be told from its visitors'.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use jump_global::db::Database;
use jump_global::{Options, Service};

pub struct Served {
    pub url: String,
    process: Child,
}

impl Served {
    pub fn start(file: &Path) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut process = command.arg("--serve").arg(file).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let url = process.stdout.take().and_then(|output| BufReader::new(output).lines().next());
        Ok(Self { url: url.context("the service did not start")??, process })
    }

    /// The most that it has had in memory, where the system says.
    pub fn peak_mib(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? >> 10)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

/// What that process does: it serves on loopback until its input closes.
pub fn serve(file: &Path) -> Result<()> {
    let options = Options { public_rate: 0, token_rate: 0, ..Options::default() };
    let service = Service::start(Database::open(&file.to_string_lossy())?, ([127, 0, 0, 1], 0).into(), options)?;
    println!("http://{}", service.address());
    Ok(std::io::stdin().read_to_end(&mut Vec::new()).map(drop)?)
}
