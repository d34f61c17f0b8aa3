//! How to drive Yamagi's client. It reads no standard input, so commands go through a file that a key executes.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use jump_host::Sandbox;

use super::{Dialect, RealClient};

const RENDERER: &str = "ref_gl1.so";

pub(super) const DIALECT: Dialect = Dialect {
    home: "../.yq2",
    settings: "set busywait 0; set r_vsync 0; set vid_maxfps 30; set gl1_overbrightbits 0; set vid_gamma 1
set r_hudscale 1; set r_consolescale 1; set crosshair_scale 1; set r_2D_unfiltered 1
bind F6 \"exec step.cfg\"; bind F7 viewpos; bind F8 \"screenshot png\"
",
    prepare,
    demo_command: "+demomap",
    started: "Yamagi Quake II Initialized",
    demo_over: "Server was killed",
    screenshot_file: "jump/scrnshot/q2_0000.png",
    type_in,
    // Keys of their own, because running a file would print over the picture.
    ask_position: |client| client.display.press("F7"),
    ask_screenshot: |client| client.display.press("F8"),
    position: |line| Some(line.strip_prefix("position: ")?.split_once(',')?.0),
};

fn prepare(command: &mut Command, home: &Sandbox, files: &Sandbox, program: &Path, size: (u16, u16)) -> Result<()> {
    home.install_library(&program.with_file_name(RENDERER), &format!("../{RENDERER}"))?;
    command.arg("-datadir").arg(files.root());
    let cvars = [
        ("ip", "127.0.0.1"),
        ("port", &home.address().port().to_string()),
        ("vid_renderer", "gl1"),
        ("r_mode", "-1"),
        ("r_customwidth", &size.0.to_string()),
        ("r_customheight", &size.1.to_string()),
        ("s_initsound", "0"),
    ];
    command.args(cvars.into_iter().flat_map(|(name, value)| ["+set", name, value]));
    Ok(())
}

fn type_in(client: &mut RealClient, commands: &str) -> Result<()> {
    fs::write(client.own_file("jump/step.cfg"), format!("{commands}\n"))?;
    client.display.press("F6")
}
