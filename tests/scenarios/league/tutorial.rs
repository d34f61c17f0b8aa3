use jump_testbed::course::{Lesson, Route};
use jump_testbed::route_inputs;

use super::*;

fn pupil(team: Team) -> (Server, PlayerId) {
    let mut server = Setup::new(Course::first_steps()).cvar("jump_messages", 1).start();
    let ann = server.join("Ann", team);
    (server, ann)
}

fn has_left(server: &Server, player: PlayerId, lesson: &Lesson) -> bool {
    !lesson.holds(server.origin(player).into())
        || count(server, player, "Ann finished") + count(server, player, "Practice time") > 0
}

#[test]
fn a_scripted_player_finishes_every_hall_in_one_ranked_run() {
    let (mut server, ann) = pupil(Team::Hard);
    for (number, lesson) in (1..).zip(Lesson::all()) {
        let hint =
            jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(server.inbox(ann).centerprints.last().unwrap()));
        assert!(hint.starts_with(&format!("{number}. {}", lesson.title)), "{hint}");
        assert!(lesson.hint.lines().all(|line| line.len() <= 40), "a client cuts it: {}", lesson.hint);
        let mut path = Vec::new();
        for keys in route_inputs(&lesson.route) {
            if !has_left(&server, ann, &lesson) {
                server.hold(ann, keys, Route::MSEC.into());
                path.push(server.origin(ann).round());
            }
        }
        server.wait(800);
        path.dedup();
        assert!(has_left(&server, ann, &lesson), "{}: {path:?}", lesson.title);
    }
    assert_eq!(server.maptimes().len(), 1);
}

/// The best that running and plain jumps can do: each takes off as late as it can, or from as high.
#[test]
fn no_hall_can_be_left_without_its_technique() {
    let (mut server, ann) = pupil(Team::Easy);
    let forward = Input { forward: 400, ..Input::IDLE }.looking(0.0, 0.0);
    // For how long to run before each jump, and a place that the last one must at least have reached.
    let attempts: [(&[u32], [f32; 2]); 5] = [
        (&[2480], [900.0, 40.0]),
        (&[320], [250.0, 30.0]),
        (&[480, 400], [280.0, 80.0]),
        (&[1440], [500.0, 95.0]),
        (&[800], [290.0, 30.0]),
    ];
    for ((number, lesson), (run_ups, [far, high])) in (1..).zip(Lesson::all()).zip(attempts) {
        server.command(ann, &format!("lesson {number}"));
        server.wait(300);
        for &ms in run_ups {
            server.queue(ann, forward, ms);
            server.queue(ann, forward.jumping(), 400);
        }
        server.queue(ann, forward, 1200);
        let mut reached = server.origin(ann);
        for _ in 0..50 {
            server.frame();
            reached = reached.max(server.origin(ann));
        }
        assert!(reached.x > far && reached.z - 24.0 > high, "{} was no fair try: {reached}", lesson.title);
        server.hold(ann, forward, 800);
        assert!(!has_left(&server, ann, &lesson) && server.origin(ann).z < 100.0, "{}", lesson.title);
    }
}

#[test]
fn each_hall_has_a_demonstration_to_watch_and_to_race() {
    let (mut server, ann) = pupil(Team::Easy);
    for (number, lesson) in (1..).zip(Lesson::all()) {
        server.command(ann, &format!("lesson {number}"));
        assert_has(server.command(ann, "lesson watch"), &format!("Replaying {}", &lesson.title[4..]));
        let mut farthest = 0.0f32;
        server.until("its end", |server| {
            farthest = farthest.max(server.origin(ann).x);
            count(server, ann, "The replay is over") == number
        });
        assert!(lesson.is_left_at([farthest + 64.0, 0.0, 999.0]), "{} ends at {farthest}", lesson.title);

        assert_has(server.command(ann, "lesson race"), &format!("Racing {}", &lesson.title[4..]));
        server.command(ann, "kill");
        assert!(lesson.holds(server.origin(ann).into()));
    }
}
