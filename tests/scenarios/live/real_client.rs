//! What only a real client can show.

use std::thread::sleep;
use std::time::{Duration, Instant};

use jump_runs::replay::{Playback, Replay};
use jump_sql::Database;
use jump_sql::replays::{GetReplayBytes, LoadReplay, Which};
use jump_testbed::client::{ClientSetup, RealClient};
use jump_testbed::course::{Brush, Rise};
use jump_testbed::host::EngineKind;
use jump_testbed::{Course, LiveServer};

/// The client runs in real time, so a test waits for a place and not for a moment.
fn reach(client: &mut RealClient, place: &str, is_there: impl Fn([i32; 3]) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_there(client.position().unwrap()) {
        assert!(Instant::now() < deadline, "the client never got {place}");
        sleep(Duration::from_millis(50));
    }
}

#[test]
fn it_predicts_still_geometry_and_jump_boxes_without_a_miss() {
    let Some(setup) = ClientSetup::of_kind_or_skip(EngineKind::Yamagi) else { return };
    // Off a large box, over a ramp, against a small one and over it, and into the side of a medium one.
    let course = Course::new("boxes")
        .walls([-200, -200, 0], [900, 200, 400])
        .spawn([0, 0, 153], 0)
        .point("jumpbox_large", [0, 0, 32])
        .brush(Brush::ramp([200, -200, 0], [350, 200, 24], Rise::PlusX))
        .point("jumpbox_small", [500, 0, 16])
        .point("jumpbox_medium", [700, 0, 80])
        .point("jumpbox_medium", [700, 0, 16]);
    let server = LiveServer::on(course);
    let mut client = setup.size(320, 240).connect(server.sandbox()).unwrap();
    client.run("team easy").unwrap();
    // The engine reports the eyes a little off, and 22 above the origin.
    reach(&mut client, "onto the large box", |[_, _, z]| (173..=175).contains(&z));
    sleep(Duration::from_millis(500));

    let misses = client.prediction_misses(|client| {
        client.run("+forward")?;
        reach(client, "to the small box", |[x, ..]| x >= 467);
        client.hold(&["moveup"], Duration::from_millis(100))?;
        reach(client, "to the medium box", |[x, ..]| x >= 651);
        client.hold(&["left", "moveup"], Duration::from_secs(1))?;
        client.run("-forward").map(drop)
    });
    assert_eq!(misses.unwrap(), [""; 0]);

    // The hook is the server's doing, so it shows that a miss would have been noticed.
    client.run("cl_showmiss 1; hook").unwrap();
    client.wait_for("prediction miss").unwrap();
    let settings = client.run("cl_maxfps").unwrap();
    assert!(settings.iter().any(|line| line.contains(r#"is "30""#)), "the server changed a setting: {settings:?}");
}

#[test]
fn q2pro_ranks_a_run_with_a_minimise_and_a_switch_of_frame_rate() {
    let Some(setup) = ClientSetup::of_kind_or_skip(EngineKind::Q2pro) else { return };
    let server = LiveServer::on(Course::lane());
    let setup = setup.size(320, 240).cvar("name", "Ann").cvar("cl_maxfps", "120");
    let mut client = setup.connect(server.sandbox()).unwrap();
    client.run("team hard").unwrap();
    sleep(Duration::from_secs(1));
    client.hold(&["forward"], Duration::from_millis(400)).unwrap();
    sleep(Duration::from_secs(1));
    client.minimise(Duration::from_secs(2)).unwrap();
    client.run("cl_maxfps 30").unwrap();
    client.hold(&["forward"], Duration::from_millis(600)).unwrap();
    client.run("cl_maxfps 120; +forward").unwrap();
    client.wait_for("Ann finished in").unwrap();

    let mut database = Database::open(&server.sandbox().port_dir()).unwrap();
    let (record, _) = database.run(LoadReplay { map: "lane".parse().unwrap(), which: Which::Rank(1) }).unwrap();
    let replay = Playback::new(Replay::decode(&database.run(GetReplayBytes(record.run)).unwrap().unwrap()).unwrap());
    let mut rates: Vec<u16> = (0..record.time.ms()).step_by(50).map(|ms| replay.fps_at(ms.into())).collect();
    rates.dedup();
    println!("{} by the {} clock, at {rates:?} fps", record.time, record.clock.as_str());
    let mut later = rates.iter();
    assert!([10, 30, 125].iter().all(|fps| later.any(|shown| shown == fps)), "{rates:?}");
}
