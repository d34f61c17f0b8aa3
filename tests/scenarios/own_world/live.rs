//! Worlds of their own on Q2PRO itself, which culls and packs entities as the rig does not.

use jump_testbed::host::wire::Frame;
use jump_testbed::host::{EngineKind, Player};
use jump_testbed::{Input, LiveServer, Setup, Team, test_data};

use super::lane_with_door;
use crate::verify::all_verified;

/// What the engine sends as the size of a brush.
const BRUSH: i32 = 31;

fn door_for(player: &Player) -> (f32, bool) {
    let (inbox, frame) = (player.inbox(), player.frame());
    let is_door = |model: u8| inbox.configstring(jump_ffi::cs::MODELS + u16::from(model)) == "*1";
    let door = frame.entities.values().find(|entity| is_door(entity.model.get())).expect("it is sent");
    (door.origin.z, door.packed_solid() != 0)
}

#[test]
fn two_clients_see_one_door_in_two_places() {
    let setup = Setup::new(lane_with_door("wait=-1", ""));
    if setup.sandbox().engine().kind() != EngineKind::Q2pro {
        return jump_skip::skip("q2proded");
    }
    let server = setup.start_live();
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Hard));
    ann.press(Input::FORWARD);
    ann.wait_for_line("Ann finished in").unwrap();
    bob.wait_frames(2).unwrap();
    assert_eq!([door_for(&ann), door_for(&bob)], [(122.0, true), (0.0, true)]);
    assert_eq!(all_verified(server.sandbox()).len(), 1);
}

/// Ann and Bob face the door `*13` of a real map, which has areas and hides one room from another.
fn in_the_asylum(entities: &str) -> Option<(LiveServer, [Player; 2])> {
    let start =
        r#"{ "classname" "worldspawn" } { "classname" "info_player_start" "origin" "316 290 -104" "angle" "270" }"#;
    let setup = Setup::from_bsp(&test_data("JUMP_TEST_MAPS")?.join("asylum.bsp"));
    if setup.sandbox().engine().kind() != EngineKind::Q2pro {
        jump_skip::skip("q2proded");
        return None;
    }
    let server = setup.file("mapsent/asylum.ent", [start, entities].join("\n")).start_live();
    let players = ["Ann", "Bob"].map(|name| server.join(name, Team::Hard));
    Some((server, players))
}

#[test]
fn a_door_is_sent_to_each_player_in_the_room_where_they_have_it() {
    let entities = r#"{ "classname" "func_door" "model" "*13" "wait" "-1" "angle" "270" "lip" "-1146" "speed" "2000" }
        { "classname" "func_wall" "model" "*13" "origin" "0 8 0" }
        { "classname" "misc_teleporter" "origin" "316 225 -104" "target" "far" }
        { "classname" "misc_teleporter_dest" "origin" "20 -1004 -104" "targetname" "far" }"#;
    let Some((_server, [ann, bob])) = in_the_asylum(entities) else { return };
    let brushes = |frame: &Frame| {
        let solid = frame.entities.values().filter(|entity| entity.packed_solid() == BRUSH);
        solid.map(|entity| entity.origin.y).collect::<Vec<_>>()
    };
    ann.hold(Input::FORWARD, 500);
    ann.wait_until("her door, and no wall", |_, frame| (brushes(frame) == [-1152.0]).then_some(())).unwrap();
    bob.wait_frames(2).unwrap();
    assert_eq!(brushes(&bob.frame()), [0.0, 8.0]);
}

#[test]
fn an_area_portal_is_open_while_its_door_is_for_anybody() {
    let entities = r#"{ "classname" "func_door" "model" "*13" "wait" "-1" "target" "portal" }
        { "classname" "func_areaportal" "style" "2" "targetname" "portal" }"#;
    let Some((_server, [ann, bob])) = in_the_asylum(entities) else { return };
    let await_areas = |player: &Player, count| {
        player.wait_until("the areas", |_, frame| (frame.open_areas == count).then_some(())).unwrap();
    };
    await_areas(&ann, 1);

    ann.press(Input::FORWARD);
    await_areas(&ann, 2);
    bob.wait_frames(5).unwrap();
    assert_eq!(ann.frame().open_areas, 2, "Bob's door is shut, and must not hide the room from her");

    drop(ann);
    await_areas(&bob, 1);
}
