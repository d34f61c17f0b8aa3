//! The timer against real clocks and a real network stack.

use std::time::Duration;

use jump_testbed::host::Player;
use jump_testbed::{BoardRow, Course, Finish, Input, Link, LiveServer, Team};

/// Runs the lane from the start. Returns the finish, and the command clock's time if another clock ranked.
fn run_lane(player: &Player, name: &str) -> (Finish, Option<String>) {
    player.command("kill").unwrap();
    let start = player.inbox().prints.len();
    player.hold(Input::IDLE, 500);
    player.press(Input::FORWARD);
    let finish = player.wait_until("the finish", |inbox, _| {
        inbox.lines_since(start).iter().find_map(|line| Finish::parse(line, name))
    });
    player.press(Input::IDLE);
    player.flush().unwrap();
    let lines = player.inbox().lines_since(start);
    let note = lines.iter().find_map(|line| line.strip_prefix("Your game ran for ")?.split(' ').next());
    (finish.unwrap(), note.map(str::to_owned))
}

#[test]
fn the_lane_takes_the_same_time_whatever_the_jitter() {
    let server = LiveServer::on(Course::lane());
    let address = server.sandbox().address();
    std::thread::scope(|scope| {
        for (seed, jitter_ms) in [(1, 0), (2, 20), (3, 40), (4, 40)] {
            scope.spawn(move || {
                let name = format!("Jitter{seed}");
                let link = Link { jitter: Duration::from_millis(jitter_ms), seed, ..Link::default() };
                let player = Player::connect_with(address, &Player::userinfo(&name), link).unwrap();
                player.command("team hard").unwrap();
                // A machine that stalls for a fifth of a second is rightly charged for it, so that run is repeated.
                let undisturbed = (0..5).find_map(|_| match run_lane(&player, &name) {
                    (finish, None) => Some(finish),
                    (_, Some(commands)) => {
                        assert_eq!(commands, "2.984");
                        None
                    }
                });
                assert_eq!(undisturbed.expect("the command clock ranks an honest run").time, "2.984");
            });
        }
    });
}

#[test]
fn a_fast_clock_gains_nothing() {
    let server = LiveServer::on(Course::lane());
    let ann = server.join_with("Ann", Team::Hard, Link { speed: 1.5, ..Link::default() });
    ann.press(Input::FORWARD);
    let finish = Finish::parse(&ann.wait_for_line("Ann finished in").unwrap(), "Ann").unwrap();
    assert!(finish.ms >= 2984, "{}", finish.line);
}

#[test]
fn a_slow_clock_is_ranked_by_the_servers_and_told_so() {
    let server = LiveServer::on(Course::lane());
    let ann = server.join_with("Ann", Team::Hard, Link { speed: 0.6, ..Link::default() });
    let (finish, _) = run_lane(&ann, "Ann");
    ann.wait_for_line("Your game ran for 2.984 s").unwrap();
    assert!(finish.ms > 3500, "{}", finish.line);
}

#[test]
fn a_kill_on_the_finish_line_loses_nothing() {
    let mut server = LiveServer::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    ann.press(Input::FORWARD);
    let line = ann.wait_for_line("Ann finished in").unwrap();
    server.kill_and_restart();

    let announced = Finish::parse(&line, "Ann").unwrap();
    let board = server.connect("Bob").ask("maptimes", "Ann").unwrap();
    assert_eq!(BoardRow::parse_all(&board), [("Ann", announced.time.as_str())]);
}
