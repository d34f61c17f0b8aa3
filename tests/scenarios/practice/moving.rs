//! Every way of moving a player makes them fit, and says why they are there.

use jump_testbed::{Course, Input, PlayerId, Server, Team};

use super::on_lane;
use crate::world::{gate, lane};

/// The lane, with a ceiling 40 units high from 100 to 400.
fn tunnel() -> Course {
    Course::lane().block([100, -128, 40], [400, 128, 512])
}

fn walled(x: std::ops::Range<i32>) -> Course {
    Course::lane().block([x.start, -128, 0], [x.end, 128, 512])
}

#[track_caller]
fn assert_can_walk(server: &mut Server, player: PlayerId, input: Input) {
    let before = server.origin(player);
    server.hold(player, input, 400);
    server.frame();
    assert!(server.origin(player).distance(before) > 20.0, "stuck at {before}");
}

/// Ann, who stored at about 300 on the lane and comes back once its BSP has been replaced.
fn after_the_map_became(course: Course) -> (Server, PlayerId) {
    let (mut server, ann) = on_lane(Team::Easy);
    server.hold(ann, Input::FORWARD, 1000);
    server.wait(500);
    server.command(ann, "store");
    server.quit();
    std::fs::write(server.sandbox().jump_dir().join("maps/lane.bsp"), course.to_bsp()).unwrap();
    server.restart();
    let ann = server.connect("Ann");
    (server, ann)
}

#[test]
fn goto_and_bring_crouch_a_player_under_a_low_ceiling() {
    let mut server = Server::on(tunnel());
    let [ann, bob, cat] = ["Ann", "Bob", "Cat"].map(|name| server.join(name, Team::Easy));
    server.hold(ann, Input::FORWARD.crouching(), 2500);
    server.wait(300);

    assert_eq!(server.command(bob, "goto Ann"), ["You are with Ann."]);
    server.sv("bring Cat Ann");
    for player in [bob, cat] {
        assert_eq!(server.origin(player), server.origin(ann));
        assert_can_walk(&mut server, player, Input::FORWARD);
    }
}

#[test]
fn nobody_is_put_inside_a_wall() {
    let mut server = Server::on(walled(100..600));
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Easy));
    server.command(ann, "noclip");
    server.press(ann, Input::FORWARD);
    server.until("the middle of the wall", |server| server.origin(ann).x > 250.0);
    server.press(ann, Input::IDLE);
    server.wait(1000);

    assert_eq!(server.command(bob, "goto Ann"), ["There is no room where Ann is."]);
    assert_eq!(server.sv("bring Bob Ann"), ["There is no room for Bob there."]);
    assert_eq!(server.command(ann, "noclip"), ["There is no room to land here."]);
    server.command(ann, "store");
    assert_eq!(server.command(ann, "recall"), ["There is no room there now: something solid is in the way."]);
    assert_eq!(server.origin(bob).x, 0.0);
}

#[test]
fn joining_easy_says_once_that_it_is_at_a_store() {
    let (mut server, ann) = after_the_map_became(Course::lane());
    assert_eq!(server.command(ann, "team easy"), [r#"You are at your last store. "clearstores" forgets your stores."#]);
    assert!(server.origin(ann).x > 250.0);
    assert!(server.command(ann, "kill").is_empty());
}

#[test]
fn a_store_inside_a_new_wall_gives_the_start() {
    let (mut server, ann) = after_the_map_became(walled(150..500));
    let told = server.command(ann, "team easy");
    let why = "You are at the start: there is no room at your last store, which is from another version of this map.";
    assert!(told[0].starts_with(why), "{told:?}");
    assert_eq!(server.origin(ann).x, 0.0);
}

#[test]
fn a_store_at_the_edge_of_one_gives_the_place_beside_it() {
    let (mut server, ann) = after_the_map_became(walled(300..500));
    let told = server.command(ann, "team easy");
    assert!(told[0].starts_with("You are at your last store, which is from another version"), "{told:?}");
    assert!(told[0].ends_with("There was no room on the very spot, so you are beside it."), "{told:?}");
    assert_can_walk(&mut server, ann, Input::BACK);
}

#[test]
fn a_wall_that_a_checkpoint_opens_is_room_for_those_who_have_it() {
    let course = lane("", [gate("jump_cpbrush", 200..600, "count=1")]).point("key_blue_key", [100, 0, 24]);
    let mut server = Server::on(course);
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Easy));
    server.hold(ann, Input::FORWARD, 1300);
    server.wait(500);
    let inside = server.origin(ann);
    server.command(ann, "store");
    assert_eq!(server.command(bob, "goto Ann"), ["There is no room where Ann is."]);

    server.hold(ann, Input::FORWARD, 1000);
    assert!(server.command(ann, "recall").is_empty());
    assert_eq!(server.origin(ann), inside);
}

#[test]
fn a_move_is_neither_a_jump_nor_a_fall() {
    let mut server = Server::on(Course::lane());
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Easy));
    server.hold(bob, Input::FORWARD, 2000);
    server.command(ann, "showjumps on");
    server.hold(ann, Input::FORWARD.jumping(), 200);
    server.take_inbox(ann);

    server.send(ann, "goto Bob");
    server.wait(1000);
    assert_eq!(server.inbox(ann).lines(), ["You are with Bob."]);
}
