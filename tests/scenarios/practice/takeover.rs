use jump_testbed::{Input, Team};

use crate::weapons::{armed, in_hand, range};

#[test]
fn a_takeover_goes_on_from_the_moment_on_screen_with_what_the_run_had_gained() {
    let course = range("rocket 1 checkpoint_total 1", &["weapon_rocketlauncher"])
        .point("key_blue_key", [100, 0, 24])
        .point("weapon_railgun", [1500, 0, 24]);
    let (mut server, ann) = armed(course, Team::Hard);
    let record = server.run_to_finish(ann).time;
    let bob = server.connect("Bob");
    assert_eq!(server.command(bob, "takeover"), [r#"Watch a run first, with "replay"."#]);
    server.command(bob, "replay");
    server.until("the replay to pass the key", |server| server.origin(bob).x > 400.0);
    server.take_inbox(bob);

    server.send(bob, "takeover");
    server.hold(bob, Input::FORWARD, 4000);
    server.settle();

    assert_eq!(in_hand(&server, bob), "v_rocket");
    assert!(server.inbox(bob).line_with(&record).is_some(), "{:?}", server.inbox(bob).lines());
    assert_eq!(server.maptimes().len(), 1, "Bob's finish is practice");
    server.command(bob, "recall");
    assert!((400.0..500.0).contains(&server.origin(bob).x));
}
