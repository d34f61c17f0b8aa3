use jump_ffi::{EntityState, cs};
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};

use super::{set_time, with_fixture};
use crate::spine::hud_texts;

const FIGURE: &str = "players/male/tris.md2";

/// How far along x the beam's head is ahead of a player in the next frame.
fn beam_lead(server: &mut Server, viewer: PlayerId, runner: PlayerId) -> Option<f32> {
    server.take_inbox(viewer);
    server.frame();
    let head = server.inbox(viewer).temp_entities.iter().map(|beam| beam.positions[1].x).reduce(f32::max)?;
    Some((head - server.origin(runner).x).round())
}

fn ghost(server: &Server) -> EntityState {
    server.entities_with_model(FIGURE)[0]
}

#[test]
fn the_beam_keeps_pace_with_the_same_run_and_allows_for_ping_and_delay() {
    let mut server = Server::on(Course::lane());
    let ann = set_time(&mut server, "Ann", 0);
    let bystander = server.join("Bob", Team::Hard);
    assert_eq!(server.command(ann, "race"), ["Racing Ann, 2.984 seconds."]);
    assert_eq!(beam_lead(&mut server, ann, ann), None, "it waits for the start");
    server.press(ann, Input::FORWARD);
    server.wait(800);

    // At 300 units a second, less the engine's rounding. Half a frame is for the time that a beam stands still.
    assert_eq!(beam_lead(&mut server, ann, ann), Some(74.0));
    server.send(ann, "race delay 0");
    assert_eq!(beam_lead(&mut server, ann, ann), Some(15.0));
    server.set_ping(ann, 100);
    assert_eq!(beam_lead(&mut server, ann, ann), Some(45.0));
    assert_eq!(server.inbox(bystander).temp_entities, []);

    server.send(bystander, "chase Ann");
    assert_eq!(beam_lead(&mut server, bystander, ann), Some(-15.0), "a chaser's view is a frame behind");
    server.send(ann, "race off");
    assert_eq!(beam_lead(&mut server, ann, ann), None);
    assert_eq!(server.command(ann, "race delay 11").last().unwrap(), "The delay is from -10 to 10 seconds.");
}

#[test]
fn the_beam_does_not_bridge_a_teleport() {
    let mut server = with_fixture().start();
    let ann = server.join("Ann", Team::Hard);
    server.command(ann, "race");
    server.hold(ann, Input::FORWARD, 1800);
    let beams = &server.inbox(ann).temp_entities;
    assert!(beams.iter().any(|beam| beam.positions[0].y == 100.0));
    assert!(beams.iter().all(|beam| beam.positions[0].y == beam.positions[1].y));
}

#[test]
fn a_new_record_waits_for_the_run_in_progress() {
    let mut server = Server::on(Course::lane());
    let ann = set_time(&mut server, "Ann", 400);
    let old = server.maptimes()[0].time.clone();
    server.command(ann, "race");
    server.hold(ann, Input::BACK, 100);
    set_time(&mut server, "Bob", 0);
    assert!(hud_texts(&server, ann).contains(&format!("Race: {old}")));

    assert_eq!(server.command(ann, "kill"), ["Racing Bob, 2.984 seconds."]);
    assert!(hud_texts(&server, ann).contains(&"Race: 2.984".to_owned()));
    let furthest_back = (0..50).map(|_| (server.frame(), ghost(&server).origin.x).1).reduce(f32::min);
    assert!(furthest_back >= Some(0.0), "the ghost no longer makes Ann's detour");
}

#[test]
fn the_ghost_loops_the_record_and_is_not_solid() {
    let mut server = with_fixture().start();
    server.connect("Vic");
    server.until("the ghost's start", |server| ghost(server).origin.x == 250.0);
    server.frames(4);
    assert_eq!((ghost(&server).origin.x, ghost(&server).packed_solid()), (350.0, 0));
    server.frames(27);
    assert_eq!(ghost(&server).origin.x, 250.0);
}

#[test]
fn each_player_can_hide_the_ghost_on_any_engine() {
    for setup in [with_fixture(), with_fixture().filtering_entities()] {
        let mut server = setup.start();
        let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Hard));
        let sees_it = |server: &Server, player| {
            let model = server.inbox(player).configstring(cs::MODELS + u16::from(ghost(server).model.get()));
            server.entities_seen_by(player).contains(&ghost(server)) && !model.contains("bubble")
        };
        server.command(ann, "ghost off");
        assert_eq!([ann, bob].map(|player| sees_it(&server, player)), [false, true]);
        server.disconnect(ann);
        let newcomer = server.connect("Cy");
        assert!(sees_it(&server, newcomer));
    }
}

#[test]
fn msets_switch_the_ghost_off_or_dress_it() {
    let mut server = with_fixture().file("ent/lane#2.cfg", "ghost \"0\"\n").start();
    server.connect("Vic");
    assert_eq!(server.entities_with_model(FIGURE), []);

    let setup = with_fixture().file("ent/lane#2.cfg", "ghosty_model \"1\"\n").file("players/ghost/penguin.md2", "");
    let mut server = setup.file("ghost_models.cfg", "\u{feff}absent\r\npenguin").start();
    server.connect("Vic");
    assert_eq!(server.entities_with_model("players/ghost/penguin.md2").len(), 1);
}

#[test]
fn with_an_entity_filter_a_player_races_a_body_of_their_own() {
    let mut server = Setup::new(Course::lane()).filtering_entities().start();
    let ann = set_time(&mut server, "Ann", 0);
    let bystander = server.join("Bob", Team::Hard);
    for command in ["race", "race ghost", "race delay 0"] {
        server.command(ann, command);
    }
    server.press(ann, Input::FORWARD);
    server.frames(10);
    let [_, body] = server.entities_with_model(FIGURE)[..] else { panic!("there are two ghosts") };
    assert_eq!((body.origin.x - server.origin(ann).x).round(), 30.0, "it gets there a frame from now");
    assert!(server.entities_seen_by(ann).contains(&body) && !server.entities_seen_by(bystander).contains(&body));
    server.disconnect(ann);
    server.frame();
    assert_eq!(server.entities_with_model(FIGURE).len(), 1);
}
