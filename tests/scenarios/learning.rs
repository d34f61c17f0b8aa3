//! The live gap, splits and jump statistics.

use jump_testbed::course::{Brush, Entity, Rise};
use jump_testbed::{Course, Input, Link, PlayerId, Server, Team};

use crate::spine::hud_texts;

fn gap(server: &Server, player: PlayerId) -> Option<String> {
    hud_texts(server, player).into_iter().find(|text| text.parse::<f32>().is_ok() && text.contains('.'))
}

fn restart(server: &mut Server, player: PlayerId) {
    server.command(player, "kill");
    server.wait(1000);
}

/// Waits, loops over its own path, and takes a teleporter to the finish.
fn run_the_tangle(server: &mut Server, player: PlayerId) -> Vec<Option<String>> {
    let legs = [(0.0, 1000), (90.0, 600), (180.0, 500), (270.0, 1200), (90.0, 600), (0.0, 6000)];
    server.queue(player, Input::CROUCH, 400);
    legs.iter().for_each(|&(yaw, ms)| server.queue(player, Input::FORWARD.looking(0.0, yaw), ms));
    server.frames(2);
    let gaps = (0..105).map(|_| (server.frame(), gap(server, player)).1).collect();
    server.settle();
    gaps
}

#[test]
fn the_reference_runs_own_input_shows_no_gap_throughout() {
    let course = Course::room("tangle")
        .entity(Entity::new("trigger_teleport").key("target", "far").volume([600, -400, 0], [640, 400, 128]))
        .entity(Entity::new("misc_teleporter_dest").key("targetname", "far").at([-1500, 1000, 24]))
        .entity(Entity::new("trigger_finish").volume([-1000, 600, 0], [-960, 1400, 128]));
    let mut server = Server::on(course);
    let ann = server.join("Ann", Team::Hard);
    assert!(run_the_tangle(&mut server, ann).iter().all(Option::is_none), "there is no best yet");
    assert!(server.inbox(ann).line_with("Ann finished in").is_some());
    restart(&mut server, ann);
    let gaps = run_the_tangle(&mut server, ann);
    assert!(gaps.iter().all(|gap| gap.as_deref() == Some("+0.00")), "{gaps:?}");
}

#[test]
fn the_gap_follows_the_chosen_run_and_is_blank_off_its_route() {
    let mut server = Server::on(Course::room("room").point("weapon_railgun", [900, 0, 24]));
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    server.hold(ann, Input::CROUCH, 504);
    server.run_to_finish(ann);
    assert_eq!(server.command(bob, "gap Ann"), ["The gap is against Ann, 3.488 seconds."]);
    server.hold(bob, Input::FORWARD, 1500);
    assert_eq!(gap(&server, bob).unwrap(), "-0.50");
    server.hold(bob, Input::LEFT, 1000);
    assert_eq!(gap(&server, bob), None);
    server.hold(bob, Input::RIGHT, 1000);
    assert!(gap(&server, bob).unwrap().starts_with("+1."));
    server.command(bob, "gap off");
    assert_eq!(gap(&server, bob), None);
}

#[test]
fn the_gap_ends_at_the_difference_of_the_ranked_times() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    server.set_link(ann, Link { speed: 0.8, ..Link::default() });
    let charged = server.run_to_finish(ann);
    server.command(bob, "gap Ann");
    let honest = server.run_to_finish(bob);
    server.frames(2);
    let difference = (honest.ms as f32 - charged.ms as f32) / 1000.0;
    assert!(difference < -0.3, "{difference}");
    assert!((gap(&server, bob).unwrap().parse::<f32>().unwrap() - difference).abs() < 0.006);
}

#[test]
fn splits_compare_each_segment_and_sum_the_best() {
    let checkpoint = Entity::new("cpbox_small").key("count", 0).at([450, 0, 24]);
    let mut server = Server::on(Course::lane().entity(checkpoint).world_key("mset", "checkpoint_total 1"));
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::CROUCH, 400);
    server.run_to_finish(ann);
    restart(&mut server, ann);
    server.take_inbox(ann);
    server.hold(ann, Input::FORWARD, 2000);
    let line = server.inbox(ann).line_with("Checkpoint 1/1").unwrap();
    assert!(line.ends_with("gap -0.400, speed +0)"), "{line}");
    server.hold(ann, Input::IDLE, 1000);
    let slower = server.run_to_finish(ann);

    let lines = server.command(ann, "splits");
    let cells: Vec<Vec<&str>> = lines.iter().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!((cells[1][3], cells[1][5]), ("-0.400", "-0.400"), "{lines:?}");
    assert_eq!((cells[3][0], cells[3][1], cells[3][2], cells[3][6]), ("Total", &*slower.time, "3.384", "2.984"));
    assert_eq!(lines[4], "Attempts on lane: 2. Time played: 0:00:06.");

    server.disconnect(ann);
    server.settle();
    server.kill_and_restart();
    let ann = server.connect("Ann");
    assert_eq!(server.command(ann, "attempts"), lines[4..]);
}

fn jump_lines(server: &mut Server, player: PlayerId) -> Vec<String> {
    server.frames(2);
    server.take_inbox(player).lines().into_iter().filter(|line| line.contains(" far")).collect()
}

#[test]
fn a_jump_reads_the_same_to_its_player_a_chaser_and_a_replays_viewer() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.connect("Bob"));
    server.command(ann, "showjumps");
    server.command(bob, "showjumps on");
    server.command(bob, "chase Ann");
    server.hold(ann, Input::FORWARD, 1000);
    server.step(ann, Input::FORWARD.jumping());
    server.run_to_finish(ann);
    let own = jump_lines(&mut server, ann);
    // In theory 202.5 far and 45.6 high. The engine cuts each of the 80 moves to eighths of a unit: 2.375 for 2.4.
    assert_eq!(own, ["Jump 190.0 far, 41.2 high, speed 300-300, 125 fps, strafes 0"]);
    assert_eq!(jump_lines(&mut server, bob), own);

    server.command(bob, "replay");
    server.wait(3500);
    assert_eq!(jump_lines(&mut server, bob), own);
}

#[test]
fn a_ledge_gives_a_double_jump_and_a_slope_a_ramp_jump() {
    let course = Course::room("room").block([100, -64, 0], [400, 64, 36]).brush(Brush::ramp(
        [-64, 100, 0],
        [64, 700, 200],
        Rise::PlusY,
    ));
    let mut server = Server::on(course);
    let ann = server.join("Ann", Team::Easy);
    server.command(ann, "showjumps");
    server.hold(ann, Input::FORWARD, 1000);
    server.step(ann, Input::FORWARD.jumping());
    server.step(ann, Input::FORWARD);
    server.hold(ann, Input::FORWARD.jumping(), 400);
    server.wait(1500);
    let lines = jump_lines(&mut server, ann);
    assert!(lines.len() == 2 && lines[0].starts_with("Jump") && lines[1].starts_with("Double"), "{lines:?}");

    server.command(ann, "reset");
    restart(&mut server, ann);
    server.hold(ann, Input::FORWARD.looking(0.0, 90.0), 1000);
    server.step(ann, Input::FORWARD.jumping());
    server.wait(1500);
    let lines = jump_lines(&mut server, ann);
    assert!(lines.len() == 1 && lines[0].starts_with("Ramp"), "{lines:?}");
}

#[test]
fn a_new_best_is_taken_up_by_a_restart_with_the_key_still_down() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.wait(2000);
    server.press(ann, Input::FORWARD);
    server.send(ann, "kill");
    server.wait(1000);
    assert!(gap(&server, ann).is_some());
}

#[test]
fn a_change_to_one_players_hud_leaves_the_bar_that_they_shared() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    let teams = |server: &Server| {
        [ann, bob].map(|player| hud_texts(server, player).into_iter().find(|text| text.starts_with("Team")))
    };
    let (easy, hard) = (Some("Team: Easy".to_owned()), Some("Team: Hard".to_owned()));
    server.command(bob, "hud team off");
    assert_eq!(teams(&server), [hard.clone(), None]);
    server.command(bob, "hud team on");
    server.command(ann, "team easy");
    assert_eq!(teams(&server), [easy, hard]);
}
