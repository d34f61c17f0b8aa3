//! What a frame costs: the frame itself and every call since the one before.

use std::path::Path;
use std::time::Duration;

use jump_testbed::course::Entity;
use jump_testbed::{Cost, Course, Entry, Setup, Trace};

use crate::crowd::{Crowd, Habit, Library};
use crate::report::{self, Sample, ms};

const PLAYERS: usize = 16;

pub fn compare(libraries: &[Library], frames: u32) {
    let gather = |library: &Library| Crowd::gather(library.on_lane(), PLAYERS, library.lane_habit());
    let crowds = libraries.iter().map(|library| (library.name.clone(), gather(library)));
    measure("16 players running and finishing", "Library", crowds.collect(), frames);
}

pub fn scale(ours: &Library, frames: u32) {
    let crowds = [1, 16, 32, 64].map(|count| (count.to_string(), Crowd::gather(ours.on_lane(), count, Habit::Laps)));
    measure("More players", "Players", crowds.into(), frames);
}

pub fn loads(ours: &Library, map: Option<&Path>, frames: u32) {
    let mut crowds = Vec::new();
    if let Some(map) = map {
        let name = format!("Wandering on {}", map.file_name().unwrap_or_default().display());
        crowds.push((name, Crowd::gather(ours.on(Setup::from_bsp(map)), PLAYERS, Habit::Wander)));
    }
    let range = Course::room("range").world_key("mset", "rocket 1").point("weapon_rocketlauncher", [0, 0, 24]);
    crowds.push(("Firing rockets".to_owned(), Crowd::gather(ours.on(Setup::new(range)), PLAYERS, Habit::Shoot)));
    crowds.push(("Half racing, half watching".to_owned(), racers_and_viewers(ours.on_lane())));
    measure("16 players doing other things", "Load", crowds, frames);
}

/// Trains that never rest, in a world for each player and in one for all.
pub fn worlds(ours: &Library, frames: u32) {
    const CROWD: usize = 64;
    let mut course = Course::room("movers");
    for index in 0..200 {
        let [x, y] = [index % 20 * 190 - 1900, index / 20 * 380 - 1900];
        let corner = |from: &str, to: &str, z| {
            Entity::new("path_corner").at([x, y, z]).keys(&format!("targetname={from}{index} target={to}{index}"))
        };
        let train =
            Entity::new("func_train").volume([x, y, 0], [x + 64, y + 64, 16]).keys(&format!("target=a{index} dmg=1"));
        course = course.entity(train).entity(corner("a", "b", 0)).entity(corner("b", "a", 200 + index));
    }
    let gather = |setup: Setup, team: &str| {
        let mut crowd = Crowd::gather(ours.on(setup), CROWD, Habit::Wander);
        crowd.players.iter().for_each(|&(player, _)| crowd.server.send(player, team));
        crowd
    };
    let own = || Setup::new(course.clone()).filtering_entities();
    let crowds = [
        ("Their own, on Hard", gather(own(), "team hard")),
        ("Their own, on Easy", gather(own(), "team easy")),
        ("Shared, on Hard", gather(Setup::new(course.clone()), "team hard")),
    ];
    let mut empty = ours.on(own()).cvar("maxclients", CROWD + 1).metered().start();
    let before = jump_testbed::Usage::of(empty.process()).resident_kib;
    let mut crowds: Vec<_> = crowds.map(|(name, crowd)| (name.to_owned(), crowd)).into();
    play(&mut crowds, frames);
    let memory = |(name, crowd): &mut (String, Crowd)| {
        let grown = jump_testbed::Usage::of(crowd.server.process()).resident_kib.saturating_sub(before);
        vec![name.clone(), (grown / CROWD as u64).to_string()]
    };
    let memory: Vec<_> = crowds.iter_mut().map(memory).collect();
    tabulate("64 players among 200 trains", "Worlds", crowds, frames);
    report::table("Their memory, beyond the empty server's", &["Worlds", "KiB for each player"], &memory);
}

fn racers_and_viewers(setup: Setup) -> Crowd {
    let mut crowd = Crowd::gather(setup, PLAYERS, Habit::Laps);
    for (index, (player, habit)) in crowd.players.iter_mut().enumerate() {
        if index % 2 == 0 {
            crowd.server.command(*player, "race");
        } else {
            *habit = Habit::Watch;
        }
    }
    crowd
}

pub fn trace(ours: &Library, frames: u32) {
    let mut setup = ours.on_lane();
    let Some(mut trace) = Trace::attach(&mut setup) else { return println!("\nThe trace needs strace.") };
    let mut crowd = racers_and_viewers(setup);
    crowd.server.await_workers(false);
    trace.clear();
    let frames = frames / 6;
    (0..frames).for_each(|_| crowd.play_frame());
    crate::calls::QUERIES.iter().for_each(|query| drop(crowd.server.command(crowd.players[0].0, query)));

    let blocking = trace.blocking();
    let row = |(name, count): (String, usize)| {
        let verdict = if blocking.contains_key(&name) { "yes" } else { "no" };
        vec![name, count.to_string(), verdict.to_owned()]
    };
    // The meter itself reads the thread's clock.
    let rows: Vec<_> = trace.counts().into_iter().filter(|(name, _)| name != "clock_gettime").map(row).collect();
    let title = format!("The game thread's system calls in {frames} frames of racing and replays, then each query");
    report::table(&title, &["Call", "Count", "Can wait"], &rows);
}

fn measure(title: &str, subject: &str, mut crowds: Vec<(String, Crowd)>, frames: u32) {
    play(&mut crowds, frames);
    tabulate(title, subject, crowds, frames);
}

/// Plays the servers a frame each in turn, so that whatever disturbs the machine disturbs them alike.
fn play(crowds: &mut [(String, Crowd)], frames: u32) {
    for (_, crowd) in crowds.iter_mut() {
        // The wait reads `/proc` for each thread. Just before a frame, it would empty the caches of a game with many.
        crowd.server.await_workers(false);
        crowd.server.take_costs();
        crowd.server.take_inbox(crowd.players[0].0);
    }
    for _ in 0..frames {
        for (_, crowd) in crowds.iter_mut() {
            crowd.play_frame();
            crowd.server.let_workers_finish();
        }
    }
}

fn tabulate(title: &str, subject: &str, crowds: Vec<(String, Crowd)>, frames: u32) {
    let header = [subject, "Total", "Total, CPU", "Pmove", "Own over Pmove", "Mallocs", "Bytes/s", "Finishes"];
    let rows: Vec<_> = crowds.into_iter().map(|(name, crowd)| row(name, crowd)).collect();
    report::table(&format!("{title}: median / p99 of {frames} frames"), &header, &rows);
}

fn row(name: String, mut crowd: Crowd) -> Vec<String> {
    let costs = crowd.server.take_costs();
    let frames: Vec<&[Cost]> = costs.split_inclusive(|cost| cost.entry == Entry::Frame).collect();
    let sum = |frame: &[Cost], part: fn(&Cost) -> Duration| ms(frame.iter().map(part).sum());
    let sample = |part| frames.iter().map(|frame| sum(frame, part)).collect::<Sample>();
    let own: Sample = frames.iter().map(|frame| sum(frame, |c| c.wall) / sum(frame, |c| c.pmove) - 1.0).collect();
    let commands = costs.iter().filter(|cost| cost.entry == Entry::Think);
    let mallocs: Sample = commands.map(|cost| f64::from(cost.allocations)).collect();

    let inbox = crowd.server.inbox(crowd.players[0].0);
    let finishes = inbox.lines().iter().filter(|line| line.contains(" finished in ")).count();
    vec![
        name,
        sample(|cost| cost.wall).cell(99, 3),
        sample(|cost| cost.processor).cell(99, 3),
        format!("{:.3}", sample(|cost| cost.pmove).median()),
        own.cell(99, 2),
        mallocs.cell(99, 0),
        (inbox.bytes * 10 / frames.len()).to_string(),
        finishes.to_string(),
    ]
}
