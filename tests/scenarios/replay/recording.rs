use jump_runs::replay::{EventKind, Playback, Rates, Stance};
use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, Link, Server, Setup, Team};

use super::{hand::Hand, stored, stored_bytes};

#[test]
fn a_replay_holds_the_run_and_a_second_on_each_side() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.wait(20_000);
    let start = server.origin(ann);
    let finish = server.run_to_finish(ann);
    server.wait(1500);

    let replay = stored(&mut server, "Ann");
    assert_eq!((replay.command_time().unwrap().to_string(), replay.finish_moment()), (finish.time, 2984.0));
    assert!((-3100.0..=-1000.0).contains(&replay.moment_of(0)), "{}", replay.moment_of(0));
    assert_eq!(replay.last_moment(), 3984.0);
    assert_eq!(replay.pose_at(-1000.0).origin, start.to_array());
    assert_eq!(replay.pose_at(2000.0).speed(), 300.0);

    let inputs = replay.inputs.as_ref().unwrap();
    assert!(inputs.beginning.from_spawn && inputs.beginning.skipped_ms > 17_000);
    assert_eq!(inputs.beginning.origin, replay.path[0].origin);
    let mut between_frames = inputs.frames.iter().zip(inputs.frames.iter_from(1)).map(|(a, b)| b.commands - a.commands);
    assert!(inputs.frames.len() >= 49 && between_frames.all(|count| count == 12 || count == 13));
}

#[test]
fn the_header_names_the_client_and_events_follow_its_frame_rate() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    assert!(server.inbox(ann).stufftexts.iter().any(|line| line.contains("!!silentversionstuff $version")));
    server.send(ann, "!!silentversionstuff q2pro r3800");
    server.set_userinfo(ann, "\\name\\Ann\\hand\\2\\cl_maxfps\\120\\cl_async\\0");
    server.wait(4000);
    server.hold(ann, Input::FORWARD, 500);
    server.set_link(ann, Link { msec: 25, ..Link::default() });
    server.run_to_finish(ann);

    let replay = stored(&mut server, "Ann");
    let setup = replay.header.setup.unwrap();
    assert_eq!((&*setup.client.version, setup.client.protocol), ("q2pro r3800", 34));
    assert_eq!((&*setup.game_version, setup.movement.strafejump_hack), (q2jump::VERSION, false));
    assert!(server.cvar("version").unwrap().starts_with(&setup.engine) && !setup.engine.is_empty());
    let rates: Vec<Rates> = replay
        .events
        .iter()
        .filter_map(|event| if let EventKind::Rates(rates) = event.kind { Some(rates) } else { None })
        .collect();
    assert_eq!(rates[0], Rates { declared_fps: 120, measured_fps: 125, is_async: Some(false) });
    assert!(rates[rates.len() - 1].measured_fps.abs_diff(40) < 4, "{rates:?}");
}

#[test]
fn checkpoints_and_teleports_are_events_at_their_commands() {
    let course = Course::lane()
        .world_key("mset", "checkpoint_total 1")
        .entity(Entity::new("cpbox_small").at([200, 0, 24]).key("count", 0))
        .entity(Entity::new("trigger_teleport").volume([400, -128, 0], [420, 128, 128]).key("target", "on"))
        .entity(Entity::new("info_teleport_destination").at([600, 0, 24]).key("targetname", "on"));
    let mut server = Server::on(course);
    let (ann, vic) = (server.join("Ann", Team::Hard), server.connect("Vic"));
    server.command(vic, "chase");
    server.run_to_finish(ann);

    let replay = Playback::new(stored(&mut server, "Ann"));
    let split = replay.header.run.splits[0];
    assert_eq!(replay.splits(), [f64::from(split.ms())]);
    assert!(server.inbox(vic).line_with(&format!("Checkpoint 1/1 at {split}")).is_some(), "chasers are told too");
    let teleport = replay.events.iter().find(|event| matches!(event.kind, EventKind::Teleport { .. })).unwrap();
    let snapped: Vec<usize> =
        (0..replay.path.len()).filter(|&n| replay.path[n].stance.contains(Stance::SNAPPED)).collect();
    assert_eq!((replay.path[snapped[0]].position()[0], snapped), (600.0, vec![teleport.sample as usize]));
}

#[test]
fn a_start_line_moves_the_start_and_keeps_the_run_up() {
    let line = Entity::new("cpbox_small").at([300, 0, 24]).key("target", "start_line");
    let mut server = Server::on(Course::lane().entity(line));
    let ann = server.join("Ann", Team::Hard);
    let finish = server.run_to_finish(ann);
    let replay = stored(&mut server, "Ann");
    assert_eq!((replay.command_time().unwrap().ms(), replay.finish_moment()), (finish.ms, f64::from(finish.ms)));
    assert!(replay.pose_at(0.0).origin[0] > 300.0 && replay.path[0].origin[0] == 0);
}

#[test]
fn a_recall_under_ezmode_is_a_teleport() {
    let mut server = Setup::new(Course::lane()).file("ent/lane.cfg", "ezmode \"1\"\n").start();
    let ann = server.join("Ann", Team::Hard);
    for command in ["store", "recall"] {
        server.hold(ann, Input::FORWARD, 500);
        server.send(ann, command);
    }
    server.run_to_finish(ann);
    let replay = stored(&mut server, "Ann");
    assert_eq!(replay.path.iter().filter(|sample| sample.stance.contains(Stance::SNAPPED)).count(), 1);
}

#[test]
fn a_ride_on_a_lift_plays_back_evenly_whatever_the_jitter() {
    let lift = Entity::new("func_plat").volume([-64, -64, 380], [64, 64, 400]).key("height", 396);
    let shaft = Course::new("shaft").walls([-128, -128, -32], [128, 128, 600]).point("info_player_start", [0, 0, 32]);
    let mut server =
        Server::on(shaft.entity(lift).entity(Entity::new("trigger_finish").volume([-64, -64, 440], [64, 64, 500])));
    let ann = server.connect("Ann");
    server.set_link(ann, Link { jitter: std::time::Duration::from_millis(20), ..Link::default() });
    server.send(ann, "team hard");
    server.finish_with(ann, Input::ATTACK);

    let replay = stored(&mut server, "Ann");
    let height = |ms: f64| replay.pose_at(replay.finish_moment() - ms).origin[2];
    let rises: Vec<f32> =
        (20..60).map(|step| height(f64::from(step) * 20.0) - height(f64::from(step + 1) * 20.0)).collect();
    let mean = rises.iter().sum::<f32>() / rises.len() as f32;
    assert!(mean > 1.0 && rises.iter().all(|&rise| rise <= 2.1 * mean), "{rises:?}");
}

#[test]
fn nothing_later_alters_a_best_replay() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.command(ann, "kill");
    let best = stored_bytes(&mut server, "Ann");

    server.hold(ann, Input::BACK, 300);
    server.run_to_finish(ann);
    server.wait(1500);
    server.command(ann, "kill");
    server.run_to_finish(ann);
    server.command(ann, "kill");
    server.hold(ann, Input::FORWARD, 1000);
    server.command(ann, "kill");
    server.kill_and_restart();
    assert_eq!(stored_bytes(&mut server, "Ann"), best);
}

#[test]
fn a_crash_on_the_finish_line_leaves_the_replay_without_its_tail() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.kill_and_restart();
    let replay = stored(&mut server, "Ann");
    assert_eq!((replay.finish_moment(), replay.last_moment()), (2984.0, 2984.0));
}

#[test]
fn twelve_seconds_of_strafe_jumping_with_a_shaky_hand_take_under_280_bytes_a_second() {
    let hall = Course::new("hall").walls([-512, -2048, 0], [4000, 2048, 512]).spawn([0, 0, 25], 0);
    let mut server = Server::on(hall.entity(Entity::new("trigger_finish").volume([3730, -2048, 0], [4000, 2048, 512])));
    let [steady, shaky, wild] = [1, 2, 5].map(|tremor| bytes_a_second(&mut server, tremor));
    println!("bytes a second with slips of 1, 2 and 5 counts: {steady:.0}, {shaky:.0}, {wild:.0}");
    assert!(steady < shaky && shaky <= 280.0 && shaky < wild);
}

/// Runs the hall, checks that every command was kept, and measures the replay.
fn bytes_a_second(server: &mut Server, tremor: i32) -> f64 {
    const IDLE_COMMANDS: usize = 375;
    let name = format!("Tremor{tremor}");
    let player = server.join(&name, Team::Hard);
    server.send(player, "!!silentversionstuff q2pro r3834~601a8df8 Jul 14 2025 Linux x86_64");
    server.silence(player);
    let mut hand = Hand::new(1, tremor);
    let sent: Vec<_> = (0..2200).map(|index| hand.next(index >= IDLE_COMMANDS)).collect();
    for &command in &sent {
        server.wait(8);
        server.think(player, command);
    }
    server.release(player);

    let (bytes, replay) = (stored_bytes(server, &name).len(), stored(server, &name));
    let (time, start) = (replay.header.run.time, replay.header.span.start as usize);
    assert!((11_500..12_500).contains(&time.ms()), "{time}");
    for (kept, sent) in replay.inputs.unwrap().commands.iter_from(start - 125).zip(&sent[IDLE_COMMANDS - 125..]) {
        assert_eq!((kept.angles, kept.side, kept.light_level), (sent.angles, sent.side, sent.light_level));
    }
    bytes as f64 / time.seconds()
}

#[test]
fn a_run_of_over_six_hours_counts_and_its_replay_is_cut() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::BACK, 100);
    // The longest commands there are get through six hours soonest. A client may send only so many in a frame.
    for _ in 0..6 * 3600 * 4 / 180 {
        server.think_all([(ann, jump_ffi::UserCmd { msec: 250, ..Default::default() }); 180]);
        server.frame();
    }
    server.press(ann, Input::FORWARD);
    server.until("the finish", |server| server.inbox(ann).line_with("Ann finished in 216").is_some());
    assert!(server.inbox(ann).line_with("The replay is cut here; your time counts.").is_some());
    assert!(server.inbox(ann).line_with("its replay was cut before the finish").is_some());
}
