//! A screen that nobody sees, and a keyboard for it.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jump_host::Process;
use rustix::process::{Pid, Signal, kill_process};

use super::wait_until;

/// A private X server, which ends with this value.
pub struct Display {
    name: String,
    server: Process,
}

impl Display {
    pub fn open((width, height): (u16, u16)) -> Result<Self> {
        // Q2PRO connects once to see whether X works, and leaving would reset the server.
        let mut command = Command::new("setpriv");
        command.args(["--pdeathsig", "TERM", "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
        command.args(["-screen", "0", &format!("{width}x{height}x24")]);
        let mut server = Process::spawn(command)?;
        let number = wait_until(&mut server, "Xvfb to name its display", |server| {
            Ok(server.console().iter().find_map(|line| line.trim().parse::<u16>().ok()))
        })?;
        Ok(Self { name: format!(":{number}"), server })
    }

    /// The value for `DISPLAY`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Presses and releases a key.
    pub fn press(&self, key: &str) -> Result<()> {
        self.xdotool(&["key", key]).map(drop)
    }

    /// Does what a window manager does with a new window. Q2PRO draws at 640x480 until it is moved, and runs at 60 fps
    /// until it has the focus.
    pub fn adopt_window(&self) -> Result<()> {
        let window = self.window()?;
        self.xdotool(&["windowmove", &window, "1", "1", "windowmove", &window, "0", "0"])?;
        self.xdotool(&["windowfocus", "--sync", &window]).map(drop)
    }

    /// Does to the client's window what a window manager does to minimise and then restore it.
    pub fn hide_window(&self, duration: Duration) -> Result<()> {
        let (window, root) = (self.window()?, self.xdotool(&["search", "--maxdepth", "0", "--name", ""])?);
        // The focus goes first, since Q2PRO takes its loss for the end of being minimised.
        self.xdotool(&["windowfocus", &root, "windowunmap", "--sync", &window])?;
        sleep(duration);
        self.xdotool(&["windowmap", "--sync", &window, "windowfocus", "--sync", &window]).map(drop)
    }

    fn window(&self) -> Result<String> {
        self.xdotool(&["search", "--sync", "--onlyvisible", "--limit", "1", "--name", "Q2PRO|Quake"])
    }

    fn xdotool(&self, arguments: &[&str]) -> Result<String> {
        let output =
            Command::new("timeout").args(["60", "xdotool"]).args(arguments).env("DISPLAY", &self.name).output();
        let output = output.context("cannot run xdotool")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "xdotool {} failed: {complaint}", arguments.join(" "));
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

impl Drop for Display {
    /// Ending on TERM lets the server remove its socket.
    fn drop(&mut self) {
        if let Some(pid) = Pid::from_raw(self.server.id().cast_signed()).filter(|_| self.server.is_running()) {
            let _ = kill_process(pid, Signal::TERM).map(|()| self.server.wait());
        }
    }
}
