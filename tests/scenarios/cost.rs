//! What the game thread must never do during play. How long it takes is the benchmark's business.

use jump_testbed::{Course, Entry, Input, Setup, Team, Trace};

#[test]
fn a_running_players_commands_allocate_nothing() {
    let mut server = Setup::new(Course::room("room")).cvar("jump_messages", 1).metered().start();
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::FORWARD, 500);
    server.take_costs();

    // Long enough for the recording to outgrow any first reservation.
    for yaw in [0.0, 90.0, 180.0, 270.0].repeat(15) {
        server.step(ann, Input::FORWARD.looking(0.0, yaw));
        server.hold(ann, Input::FORWARD, 1000);
    }
    let commands: Vec<_> = server.take_costs().into_iter().filter(|cost| cost.entry == Entry::Think).collect();
    assert!(commands.len() > 7000);
    assert_eq!(commands.iter().map(|cost| cost.allocations).sum::<u32>(), 0);
}

#[test]
fn the_game_thread_touches_no_file_or_socket_during_play() {
    let mut setup = Setup::new(Course::lane()).cvar("jump_messages", 1);
    let Some(mut trace) = Trace::attach(&mut setup) else { return jump_skip::skip("strace") };
    let mut server = setup.start();
    server.await_workers(false);
    trace.clear();

    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::FORWARD, 3100);
    server.settle();
    assert!(server.inbox(ann).line_with("Ann finished in").is_some());
    for line in ["say hello", "score", "maptimes", "playertimes", "help", "race", "replay", "team easy", "store"] {
        server.command(ann, line);
    }
    for line in ["mapinfo", "mastery", "suggest", "ratemap 5", "rivals", "daily", "season", "cups", "rank", "motd"] {
        server.command(ann, line);
    }
    for line in ["newcup Spring 1 lane", "startcup", "endround"] {
        server.sv(line);
    }
    server.rename(ann, "Anna");
    server.disconnect(ann);
    server.settle();
    // Whether waking a worker ever meets it inside the allocator's or a queue's lock is down to the scheduler.
    let mut calls = trace.blocking();
    calls.remove("futex");
    assert_eq!(calls, [].into());
}
