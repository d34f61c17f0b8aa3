//! Takes screenshots of the mod with a real client.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use jump_course::{Course, Route, assets};
use jump_host::{Engine, Input, Player, Sandbox};
use jump_testbed::client::ClientSetup;
use jump_testbed::{built_library, route_inputs};

/// Time for a command's answer to reach the screen.
const ANSWER_TIME: Duration = Duration::from_millis(500);

/// Starts a server and a real client on a virtual screen, and follows the steps.
#[derive(Parser)]
#[command(name = "scripts/screenshot")]
#[command(after_help = "Example: scripts/screenshot menu.png 'team hard' +forward 0.5 run.png score scores.png")]
struct Options {
    /// A name ending in .png takes a screenshot, a number waits that many seconds, `minimise` hides the window for two,
    /// `sv ...` goes to the server's console, and anything else to the client's
    #[arg(required = true, allow_hyphen_values = true)]
    steps: Vec<String>,
    /// The screen's size
    #[arg(long, default_value = "640x480", value_parser = parse_size)]
    size: (u16, u16),
    /// Sets a cvar of the client, such as r_hudscale=2
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    /// A BSP file to play in place of the built-in course
    #[arg(long)]
    map: Option<PathBuf>,
    /// Plays a straight lane, which +forward finishes in three seconds
    #[arg(long, conflicts_with = "map")]
    lane: bool,
    /// A file to copy into the port's folder, such as a maplist.ini
    #[arg(long)]
    port_file: Vec<PathBuf>,
    /// Names of scripted players who finish the built-in course first, to fill the boards
    #[arg(long, value_delimiter = ',', conflicts_with_all = ["map", "lane"])]
    finishers: Vec<String>,
    /// A .dm2 file to watch in place of joining a server
    #[arg(long)]
    demo: Option<PathBuf>,
    /// A game library to run in place of this checkout's
    #[arg(long)]
    library: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let setup = ClientSetup::find()?.size(options.size.0, options.size.1);
    let setup = options.set.iter().fold(setup, |setup, (name, value)| setup.cvar(name, value));
    let sandbox = Sandbox::new(&Engine::find()?)?;
    assets::install(&assets::all(), &sandbox.jump_dir())?;
    sandbox.install_game(&options.library.unwrap_or_else(|| built_library("q2jump")))?;
    let mut map = Course::first_leap().name().to_owned();
    if let Some(file) = &options.map {
        map = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        sandbox.write(format!("maps/{map}.bsp"), read(file)?)?;
    }
    if options.lane {
        map = Course::lane().name().to_owned();
        sandbox.write(format!("maps/{map}.bsp"), Course::lane().to_bsp())?;
    }
    for file in &options.port_file {
        sandbox.write(sandbox.port_dir().join(file.file_name().unwrap_or_default()), read(file)?)?;
    }
    let mut server = sandbox.start(&map)?;
    let _finishers = finish_the_course(&sandbox, &options.finishers)?;
    let mut client = match &options.demo {
        Some(file) => setup.play_demo(&sandbox, &read(file)?)?,
        None => setup.connect(&sandbox)?,
    };
    let mut lines_shown = client.console().len();
    for step in &options.steps {
        if step.ends_with(".png") {
            sleep(ANSWER_TIME);
            client.screenshot(Path::new(step))?;
        } else if let Some(pause) = step.parse().ok().and_then(|seconds| Duration::try_from_secs_f32(seconds).ok()) {
            sleep(pause);
        } else if step == "minimise" {
            client.minimise(Duration::from_secs(2))?;
        } else if step.starts_with("sv ") {
            server.command(step)?.iter().for_each(|line| println!("{line}"));
        } else {
            client.run(step)?;
        }
        let console = client.console();
        let is_ours = |line: &str| ["execing step.cfg", "step-", "Wrote "].iter().any(|start| line.starts_with(start));
        console[lines_shown..].iter().filter(|line| !is_ours(line)).for_each(|line| println!("{line}"));
        lines_shown = console.len();
    }
    Ok(())
}

/// Each dawdles a little longer than the one before. They stay for as long as they are kept.
fn finish_the_course(server: &Sandbox, names: &[String]) -> Result<Vec<Player>> {
    let mut players = Vec::new();
    for (place, name) in (0..).zip(names) {
        let player = Player::connect(server.address(), name)?;
        player.command("team hard")?;
        player.hold(Input::IDLE, 1000);
        if place > 0 {
            player.hold(Input::CROUCH, 8);
            player.hold(Input::IDLE, 200 + 131 * place * place);
        }
        route_inputs(&Route::first_leap()).for_each(|keys| player.hold(keys, Route::MSEC.into()));
        players.push(player);
    }
    for player in &players {
        player.flush()?;
    }
    Ok(players)
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

fn parse_size(text: &str) -> Result<(u16, u16), &'static str> {
    let size = text.split_once('x').and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    size.filter(|&(width, height)| width >= 320 && height >= 240).ok_or("give WIDTHxHEIGHT, at least 320x240")
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("give NAME=VALUE")
}
