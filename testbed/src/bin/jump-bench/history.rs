//! Whether a server's past slows it down.

use std::fs;
use std::time::Instant;

use anyhow::Result;
use jump_runs::{MapName, PlayerName, Run, RunTime, Timestamp};
use jump_sql::Database;
use jump_sql::import::Ledger;
use jump_sql::league::CatchUp;
use jump_testbed::{Cost, Course, Entry, Server, Setup, Usage};

use crate::calls;
use crate::report::{self, Sample, ms};

const MAPS: u32 = 3000;
const MAP_LOADS: usize = 9;

pub fn compare(sizes: &[u32]) -> Result<()> {
    let mut rows = Vec::new();
    let mut largest = None;
    for (maps, times) in [(1, 0), (MAPS, 0)].into_iter().chain(sizes.iter().map(|&times| (MAPS, times))) {
        let mut server = with_history(maps, times)?.cvar("maxclients", 17).metered().start();
        rows.push(row(&mut server, format!("{maps} maps, {times} times")));
        largest = Some((server, times));
    }
    let title = format!("Stored times: the game thread's time to start, and median / worst of {MAP_LOADS} map loads");
    report::table(&title, &["History", "Start", "Map load", "Map load, CPU", "Resident MiB"], &rows);
    if let Some((mut server, times)) = largest {
        calls::measure(&mut server, &format!("{times} stored times"));
    }
    Ok(())
}

fn row(server: &mut Server, name: String) -> Vec<String> {
    let start = ms(server.take_costs().iter().map(|cost| cost.wall).sum());
    let ann = server.connect("player0");
    let mut loads = Vec::new();
    for _ in 0..MAP_LOADS {
        server.take_costs();
        server.gamemap("lane");
        server.settle();
        loads.push(server.take_costs());
    }
    let cell = |part: fn(&Cost) -> std::time::Duration| {
        let whole = |costs: &Vec<Cost>| ms(costs.iter().filter(|cost| cost.entry != Entry::Think).map(part).sum());
        loads.iter().map(whole).collect::<Sample>().cell(100, 2)
    };
    calls::QUERIES.iter().for_each(|query| drop(server.command(ann, query)));
    server.disconnect(ann);
    let resident = Usage::of(server.process()).resident_kib as f64 / 1024.0;
    vec![name, format!("{start:.2}"), cell(|cost| cost.wall), cell(|cost| cost.processor), format!("{resident:.1}")]
}

/// A server on the lane, with copies of it as other maps, and the times spread evenly over them all.
fn with_history(maps: u32, times: u32) -> Result<Setup> {
    let names: Vec<String> = ["lane".to_owned()].into_iter().chain((1..maps).map(|n| format!("map{n:04}"))).collect();
    let setup = Setup::new(Course::lane()).port_file("maplist.ini", names.join("\n"));
    let folder = setup.sandbox().jump_dir().join("maps");
    for name in &names[1..] {
        fs::hard_link(folder.join("lane.bsp"), folder.join(format!("{name}.bsp")))?;
    }

    let (per_map, mut random) = (times / maps, fastrand::Rng::with_seed(1));
    let mut database = Database::create(&setup.sandbox().port_dir())?;
    database.import(true, &mut Ledger::new(|_| {}), |importer| -> Result<()> {
        for name in &names {
            let (map, first) = (name.parse::<MapName>()?, random.u32(..=9 * per_map));
            for number in first..first + per_map {
                let player: PlayerName = format!("player{number}").parse()?;
                let date = Timestamp::from_ms(random.i64(1_000_000_000_000..1_700_000_000_000));
                let run = Run::imported(player, map.clone(), RunTime::from_ms(random.u32(10_000..100_000)), date);
                importer.time(&run, 1)?;
            }
        }
        Ok(())
    })?;
    // A server does this in the background, one stint a frame, and the rig would wait for it at every step.
    let (began, mut stints) = (Instant::now(), 1);
    while database.run(CatchUp(Timestamp::now()))? {
        stints += 1;
    }
    println!("The league took in {times} times in {stints} stints and {:.1} s.", began.elapsed().as_secs_f32());
    drop(database);
    setup.sandbox().hand_over()?;
    Ok(setup)
}
