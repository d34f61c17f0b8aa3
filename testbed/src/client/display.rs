//! A screen that nobody sees, and a keyboard for it.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use jump_host::Process;

use super::wait_until;

/// A private X server, which ends with this value.
pub struct Display {
    name: String,
    _server: Process,
}

impl Display {
    pub fn open((width, height): (u16, u16)) -> Result<Self> {
        // Ending on TERM, and when its last client leaves, lets it remove its socket.
        let mut command = Command::new("setpriv");
        command.args(["--pdeathsig", "TERM", "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-terminate"]);
        command.args(["-screen", "0", &format!("{width}x{height}x24")]);
        let mut server = Process::spawn(command)?;
        let number = wait_until(&mut server, "Xvfb to name its display", |server| {
            Ok(server.console().iter().find_map(|line| line.trim().parse::<u16>().ok()))
        })?;
        Ok(Self { name: format!(":{number}"), _server: server })
    }

    /// The value for `DISPLAY`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Presses and releases a key.
    pub fn press(&self, key: &str) -> Result<()> {
        let output = Command::new("xdotool").args(["key", key]).env("DISPLAY", &self.name).output();
        let output = output.context("cannot run xdotool")?;
        ensure!(output.status.success(), "xdotool could not press {key}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    }
}
