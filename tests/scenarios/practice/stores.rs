use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team, Vec3};

use super::on_lane;
use crate::weapons::{armed, in_hand, range};

/// Walks on, comes to a stop and stores. Returns where.
fn store_further_on(server: &mut Server, player: PlayerId, command: &str) -> Vec3 {
    server.hold(player, Input::FORWARD, 200);
    server.wait(600);
    server.command(player, command);
    server.origin(player)
}

fn place_after(server: &mut Server, player: PlayerId, command: &str) -> Vec3 {
    server.command(player, command);
    server.origin(player)
}

#[test]
fn recall_restores_place_view_and_clock() {
    let (mut server, ann) = on_lane(Team::Easy);
    server.send(ann, "velstore on");
    server.hold(ann, Input::FORWARD, 1000);
    server.send(ann, "store");
    server.hold(ann, Input::BACK.looking(40.0, 75.0), 1500);

    server.send(ann, "recall");
    server.hold(ann, Input::FORWARD, 2500);
    server.settle();

    assert_eq!(server.state(ann).view_angles, Vec3::ZERO);
    assert!(server.inbox(ann).line_with("2.984").is_some(), "{:?}", server.inbox(ann).lines());
}

#[test]
fn velocity_comes_back_only_with_velstore() {
    let (mut server, ann) = on_lane(Team::Easy);
    server.hold(ann, Input::FORWARD, 1000);
    server.send(ann, "store");
    server.silence(ann);
    let speeds = ["velstore off", "velstore on"].map(|setting| {
        server.send(ann, setting);
        server.send(ann, "recall");
        server.frame();
        server.velocity(ann).x
    });
    assert_eq!(speeds, [0.0, 300.0]);
}

#[test]
fn the_last_six_stores_are_numbered_from_the_newest() {
    let (mut server, ann) = on_lane(Team::Easy);
    let places = [(); 7].map(|()| store_further_on(&mut server, ann, "store"));

    assert_eq!(place_after(&mut server, ann, "recall 6"), places[1]);
    assert_eq!(place_after(&mut server, ann, "recall"), places[6]);
    assert_eq!(server.command(ann, "recall 7"), ["There is no store 7; you have 6."]);
    assert_eq!(server.entities_with_model("models/jump/smallmodel/tris.md2").len(), 1);
}

#[test]
fn kill_goes_to_the_store_on_easy_until_reset() {
    let (mut server, ann) = on_lane(Team::Easy);
    let place = store_further_on(&mut server, ann, "store");
    server.hold(ann, Input::FORWARD, 300);

    assert_eq!(place_after(&mut server, ann, "kill"), place);
    server.command(ann, "reset");
    assert_eq!(place_after(&mut server, ann, "recall").x, 0.0);
    assert_eq!(server.entities_with_model("models/jump/smallmodel/tris.md2"), []);
}

#[test]
fn on_hard_recall_starts_again_and_the_store_waits_for_easy() {
    let (mut server, ann) = on_lane(Team::Hard);
    let place = store_further_on(&mut server, ann, "store");

    assert_eq!(place_after(&mut server, ann, "recall").x, 0.0);
    assert_eq!(place_after(&mut server, ann, "team easy"), place);
}

#[test]
fn with_ezmode_hard_recalls_its_own_stores_only() {
    let mut server = Setup::new(Course::lane()).file("ent/lane.cfg", "ezmode 1\n").start();
    let ann = server.join("Ann", Team::Easy);
    store_further_on(&mut server, ann, "store");
    server.command(ann, "team hard");
    assert_eq!(place_after(&mut server, ann, "recall").x, 0.0, "a store from Easy is no shortcut");

    server.send(ann, "velstore on");
    server.wait(1000);
    server.hold(ann, Input::FORWARD, 1000);
    server.send(ann, "store");
    server.hold(ann, Input::BACK, 800);
    server.send(ann, "recall");

    assert_eq!(server.run_to_finish(ann).time, "2.984");
    assert!(server.inbox(ann).line_with("Recalls in this run: 1.").is_some());
}

#[test]
fn stores_outlast_a_map_change_and_a_restart_for_their_owner_only() {
    let (mut server, ann) = on_lane(Team::Easy);
    let named = store_further_on(&mut server, ann, "store Ledge");
    let newest = store_further_on(&mut server, ann, "store");

    server.gamemap("lane");
    server.settle();
    assert_eq!(place_after(&mut server, ann, "team easy"), newest);

    let newest = store_further_on(&mut server, ann, "store");
    server.quit();
    server.restart();
    let (bob, ann) = (server.join("Bob", Team::Easy), server.join("ANN", Team::Easy));
    assert_eq!(server.origin(ann), newest);
    assert_eq!(place_after(&mut server, ann, "recall ledge"), named);
    assert_eq!(server.command(bob, "recall ledge"), [r#"You have no store "ledge" on this map; "stores" lists them."#]);

    server.rename(ann, "Cat");
    assert_eq!(server.command(ann, "stores"), [r#"You have no stores on this map; "store [name]" makes one."#]);
}

#[test]
fn named_stores_are_listed_checked_and_deleted() {
    let (mut server, ann) = on_lane(Team::Easy);
    server.command(ann, "store start");
    server.command(ann, "reset");

    assert_eq!(server.command(ann, "stores"), ["start               0.000 s  at 0 0 24"]);
    assert!(server.command(ann, "store 12")[0].starts_with("A store's name has up to 16 letters"));
    assert_eq!(server.command(ann, "unstore START"), [r#"Store "START" is deleted."#]);
    server.gamemap("lane");
    server.settle();
    assert!(server.command(ann, "stores")[0].starts_with("You have no stores"));
}

#[test]
fn noclip_passes_the_finish_and_the_wall_on_easy_only() {
    let (mut server, ann) = on_lane(Team::Hard);
    assert_eq!(server.command(ann, "noclip"), [r#""noclip" is for practice: join "team easy" first."#]);

    server.command(ann, "team easy");
    server.command(ann, "noclip");
    server.take_inbox(ann);
    server.hold(ann, Input::FORWARD, 5000);

    assert!(server.origin(ann).x > 1100.0);
    assert_eq!(server.inbox(ann).lines(), [""; 0]);
}

#[test]
fn goto_moves_an_easy_player_to_another() {
    let (mut server, ann) = on_lane(Team::Hard);
    let bob = server.join("Bob", Team::Easy);
    let place = store_further_on(&mut server, ann, "store");

    assert_eq!(server.command(ann, "goto bob"), [r#""goto" is for practice: join "team easy" first."#]);
    assert_eq!(place_after(&mut server, bob, "goto ann"), place);
}

#[test]
fn the_kill_guard_asks_twice_after_a_long_run_and_is_remembered() {
    let (mut server, ann) = on_lane(Team::Hard);
    server.command(ann, "killguard 2");
    server.disconnect(ann);
    let ann = server.join("Ann", Team::Hard);

    server.hold(ann, Input::FORWARD, 1000);
    assert_eq!(place_after(&mut server, ann, "kill").x, 0.0, "a short run is not guarded");
    server.hold(ann, Input::FORWARD, 2200);
    assert!(place_after(&mut server, ann, "recall").x > 500.0);
    server.wait(2500);
    assert!(server.command(ann, "kill")[0].ends_with("Once more to give it up."));
    assert_eq!(place_after(&mut server, ann, "kill").x, 0.0);
}

#[test]
fn recall_restores_checkpoints_gravity_and_weapons() {
    let low_gravity = Entity::new("trigger_gravity").key("gravity", 400).key("spawnflags", 2);
    let course = range("rocket 1 checkpoint_total 1", &[])
        .point("weapon_rocketlauncher", [100, 0, 24])
        .point("key_blue_key", [100, 0, 24])
        .entity(low_gravity.volume([90, -99, 0], [110, 99, 99]))
        .entity(Entity::new("start_line").volume([400, -99, 8], [420, 99, 99]))
        .entity(Entity::new("trigger_finish").volume([0, 200, 0], [400, 220, 99]));
    let (mut server, ann) = armed(course, Team::Easy);
    server.hold(ann, Input::FORWARD, 560);
    store_further_on(&mut server, ann, "store");
    server.hold(ann, Input::FORWARD, 1000);
    assert_eq!(in_hand(&server, ann), "v_blast", "the start line took it all");
    server.command(ann, "team hard");

    server.command(ann, "team easy");
    server.hold(ann, Input::FORWARD.looking(0.0, 90.0), 1000);
    server.settle();

    assert_eq!((in_hand(&server, ann).as_str(), server.state(ann).movement.gravity), ("v_rocket", 400));
    assert!(server.inbox(ann).line_with("Practice time").is_some(), "{:?}", server.inbox(ann).lines());
}
