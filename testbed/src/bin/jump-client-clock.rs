//! Measures how a real client's command clock compares with the server's wall clock over honest runs.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use jump_runs::replay::{Header, Replay};
use jump_sql::outbox::ListOutbox;
use jump_sql::replays::LoadRunReplay;
use jump_sql::{Database, Page};
use jump_testbed::client::ClientSetup;
use jump_testbed::{Course, LiveServer};

/// Runs Yamagi's client down a corridor, once for each length and frame rate, and prints both clocks.
#[derive(Parser)]
struct Options {
    /// The runs' lengths in seconds, up to 26
    #[arg(long, value_delimiter = ',', default_value = "3,26", value_parser = clap::value_parser!(i32).range(1..=26))]
    seconds: Vec<i32>,
    /// The frame rates to ask of the client; with --asynchronous, -1 leaves the choice to it
    #[arg(long, value_delimiter = ',', default_value = "30,60,90,120", allow_hyphen_values = true)]
    fps: Vec<i16>,
    /// Whether the client sends commands independently of drawing (`cl_async 1`)
    #[arg(long)]
    asynchronous: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    println!("fps asked  sent  command s   wall s  behind  ranked by");
    for &seconds in &options.seconds {
        for &fps in &options.fps {
            let Header { run, span, .. } = honest_run(seconds, fps, options.asynchronous)?.header;
            let commands = span.finish.context("the replay was cut")? - span.start;
            let sent = commands * 1000 / run.wall_time.ms();
            let command = run.command_time.context("the run has no command time")?;
            let behind = 100.0 * (1.0 - f64::from(command.ms()) / f64::from(run.wall_time.ms()));
            let verdict = run.unranked.map_or(run.clock.as_str(), |reason| reason.as_str());
            println!(
                "{fps:9} {sent:5} {:>10} {:>8} {behind:6.1}%  {verdict}",
                command.to_string(),
                run.wall_time.to_string()
            );
        }
    }
    Ok(())
}

fn honest_run(seconds: i32, fps: i16, is_asynchronous: bool) -> Result<Replay> {
    let corridor = Course::new("corridor")
        .walls([-4000, -128, 0], [4000, 128, 256])
        .spawn([-3950, 0, 25], 0)
        .point("weapon_railgun", [-3950 + 300 * seconds, 0, 24]);
    let server = LiveServer::on(corridor);
    // Drawing no world lets a software renderer keep up; waiting busily is the client's default.
    let mut client = ClientSetup::find()?
        .size(320, 240)
        .cvar("r_norefresh", "1")
        .cvar("busywait", "1")
        .cvar("cl_async", if is_asynchronous { "1" } else { "0" })
        .cvar("cl_maxfps", &fps.to_string())
        .cvar("vid_maxfps", &if is_asynchronous { 300 } else { fps }.to_string())
        .connect(server.sandbox())?;
    client.run("team hard")?;
    sleep(Duration::from_secs(1));
    client.run("+forward")?;
    client.wait_for(" seconds")?;

    let mut database = Database::open(&server.sandbox().port_dir())?;
    let finishes = database.run(ListOutbox { parked: false, page: Page::first(1) })?;
    let id = finishes.rows.first().context("the run was not saved")?.stored.run.id;
    database.run(LoadRunReplay(id))?.context("the run has no replay")
}
