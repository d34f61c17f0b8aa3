use jump_runs::replay::{EventKind, Rates};
use jump_testbed::{Course, Input, Link, Server, Team};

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
    assert!((-1800.0..=-1000.0).contains(&replay.moment_of(0)), "{}", replay.moment_of(0));
    assert_eq!(replay.last_moment(), 3984.0);
    assert_eq!(replay.pose_at(-1000.0).origin, start.to_array());
    assert_eq!(replay.pose_at(2000.0).speed(), 300.0);

    let inputs = replay.inputs.as_ref().unwrap();
    assert!(inputs.beginning.from_spawn && inputs.beginning.skipped_ms > 18_000);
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
    server.set_userinfo(ann, "\\name\\Ann\\cl_maxfps\\120\\cl_async\\0");
    server.wait(2000);
    server.hold(ann, Input::FORWARD, 500);
    server.set_link(ann, Link { msec: 25, ..Link::default() });
    server.run_to_finish(ann);

    let replay = stored(&mut server, "Ann");
    let setup = replay.header.setup.unwrap();
    assert_eq!((&*setup.client.version, setup.client.protocol), ("q2pro r3800", 34));
    assert_eq!((&*setup.game_version, setup.movement.strafejump_hack), (q2jump::VERSION, false));
    assert!(server.cvar("version").unwrap().starts_with(&setup.engine) && !setup.engine.is_empty());
    for measured_fps in [125, 40] {
        let rates = EventKind::Rates(Rates { declared_fps: 120, measured_fps, is_async: Some(false) });
        assert!(replay.events.iter().any(|event| event.kind == rates), "{:?}", replay.events);
    }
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
    let line = jump_testbed::course::Entity::new("trigger_finish").volume([FINISH_X, -2048, 0], [4000, 2048, 512]);
    let mut server = Server::on(hall.entity(line));
    let ann = server.join("Ann", Team::Hard);
    server.send(ann, "!!silentversionstuff q2pro r3834~601a8df8 Jul 14 2025 Linux x86_64");
    server.silence(ann);
    let (mut hand, mut sent) = (Hand::new(1, 2), Vec::new());
    for index in 0..2200 {
        server.wait(8);
        sent.push(hand.next(index >= 375));
        server.think(ann, sent[index]);
    }

    let (bytes, replay) = (stored_bytes(&mut server, "Ann").len(), stored(&mut server, "Ann"));
    let (time, first) = (replay.header.run.time, 375 - replay.header.span.start as usize);
    let commands = replay.inputs.unwrap().commands;
    assert!(
        commands
            .iter()
            .map(|command| command.angles)
            .eq(sent[first..][..commands.len()].iter().map(|sent| sent.angles))
    );
    println!("{bytes} bytes for {time} s");
    assert!(
        (11_500..12_500).contains(&time.ms()) && bytes as f64 / time.seconds() <= 280.0,
        "{bytes} bytes for {time} s"
    );
}

/// Where the modelled hand is after 12 s.
const FINISH_X: i32 = 3730;

#[test]
fn a_run_of_over_six_hours_counts_and_its_replay_is_cut() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::BACK, 100);
    // The longest commands there are get through six hours soonest; they are too long to rank.
    for _ in 0..6 * 3600 * 4 + 8 {
        server.think(ann, jump_ffi::UserCmd { msec: 250, ..Default::default() });
    }
    server.press(ann, Input::FORWARD);
    server.until("the finish", |server| server.inbox(ann).line_with("Your time of 216").is_some());
    assert!(server.inbox(ann).line_with("The replay is cut here; your time counts.").is_some());
    assert!(server.inbox(ann).line_with("its replay was cut before the finish").is_some());
}
