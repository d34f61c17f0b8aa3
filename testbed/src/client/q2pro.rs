//! How to drive Q2PRO's client, which reads commands from standard input.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use jump_host::Sandbox;

use super::{Dialect, RealClient};

pub(super) const DIALECT: Dialect = Dialect {
    home: "..",
    // Its commands do not wait for its pictures, so a slow machine can hold any `cl_maxfps`.
    settings: "set cl_async 1; set r_maxfps 10; set cl_warn_on_fps_rounding 0; set gl_swapinterval 0
set scr_scale 1; set con_scale 1; set intensity 1; set vid_gamma 1
",
    prepare,
    demo_command: "+demo",
    started: "Q2PRO initialized",
    demo_over: "Demo finished",
    screenshot_file: "jump/screenshots/taken.png",
    type_in,
    ask_position: |client| type_in(client, "viewpos"),
    ask_screenshot: |client| type_in(client, "screenshotpng taken"),
    position: |line| Some(line.strip_prefix('(')?.split_once(") : ")?.0),
};

fn prepare(command: &mut Command, home: &Sandbox, files: &Sandbox, _: &Path, size: (u16, u16)) -> Result<()> {
    home.write("../baseq2/default.cfg", "")?;
    let cvars = [
        ("basedir", &*files.root().to_string_lossy()),
        ("homedir", &home.root().to_string_lossy()),
        ("sys_console", "1"),
        ("net_ip", "127.0.0.1"),
        ("net_port", &home.address().port().to_string()),
        ("net_enable_ipv6", "0"),
        ("vid_geometry", &format!("{}x{}+0+0", size.0, size.1)),
        ("s_enable", "0"),
    ];
    command.args(cvars.into_iter().flat_map(|(name, value)| ["+set", name, value]));
    Ok(())
}

fn type_in(client: &mut RealClient, commands: &str) -> Result<()> {
    Ok(client.process.send(commands)?)
}
