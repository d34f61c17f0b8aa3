//! How much faster than real time a verifier plays runs again.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use jump_runs::Verdict;
use jump_runs::replay::Replay;
use jump_sql::Database;
use jump_sql::replays::{LoadReplay, Which};
use jump_testbed::course::Entity;
use jump_testbed::host::Engine;
use jump_testbed::{Course, Input, Server, Team, built_library};
use jump_verifier::{Settings, Verifier};

use crate::report::{self, Sample};

const REPEATS: usize = 11;

pub fn measure() -> Result<()> {
    let rows = [12, 600].map(row).into_iter().collect::<Result<Vec<_>>>()?;
    let title = "Verifying a run at 125 commands a second, among movers and with rockets";
    report::table(title, &["Run (s)", "Verifying", "Times real time", "With the engine's start"], &rows);
    Ok(())
}

/// The time covers all that happens to one replay: both sides' coding of it, the hand-over and the comparison.
fn row(seconds: u32) -> Result<Vec<String>> {
    let mut server = Server::on(hall());
    let replay = record(&mut server, seconds)?;
    let mut verifier = Verifier::new(Settings {
        jump_dir: server.sandbox().jump_dir(),
        library: built_library("q2jump"),
        engines: vec![Engine::find()?],
        cvars: Vec::new(),
    });
    let mut verify = || -> Result<Duration> {
        let start = Instant::now();
        let verdict = verifier.verify(&replay)?;
        ensure!(verdict == Verdict::Verified, "the benchmark's own run got this: {verdict}");
        Ok(start.elapsed())
    };
    let first = report::ms(verify()?);
    let later = (0..REPEATS).map(|_| verify().map(report::ms)).collect::<Result<Sample>>()?.median();
    let time = replay.header.run.time;
    Ok(vec![
        time.to_string(),
        format!("{later:.1}"),
        format!("{:.0}", f64::from(time.ms()) / later),
        format!("{first:.0}"),
    ])
}

/// A room with a rocket launcher, twenty turning floors, and a finish along its far wall.
fn hall() -> Course {
    let room = Course::room("hall").world_key("mset", "rocket 1 damage 0").point("weapon_rocketlauncher", [0, 0, 25]);
    let finish = Entity::new("trigger_finish").volume([1900, -2048, 0], [2048, 2048, 1024]);
    (0..20).fold(room.entity(finish), |room, index| {
        let floor = Entity::new("func_rotating").at([index % 5 * 300 - 1300, index / 5 * 300 - 450, 0]);
        room.entity(floor.volume([-96, -96, 0], [96, 96, 12]).key("spawnflags", 1))
    })
}

/// Hops in circles and fires at the floor, then heads for the finish.
fn record(server: &mut Server, seconds: u32) -> Result<Replay> {
    const WAY_TO_FINISH: u32 = 7;
    let ann = server.join("Ann", Team::Hard);
    for frame in 0..(seconds - WAY_TO_FINISH) * 10 {
        let yaw = if server.origin(ann).x > 0.0 { 180.0 } else { frame as f32 * 9.0 % 360.0 };
        let keys = Input { up: Input::KEY * i16::from(frame % 8 < 6), attack: frame % 30 == 20, ..Input::FORWARD };
        server.press(ann, keys.looking(40.0, yaw));
        server.frame();
    }
    server.finish_with(ann, Input::FORWARD.looking(0.0, 0.0));
    let request = LoadReplay { map: server.map().parse()?, which: Which::Rank(1) };
    Ok(Database::open(&server.sandbox().port_dir())?.run(request).context("the run was not stored")?.1)
}
