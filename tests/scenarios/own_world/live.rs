//! Worlds of their own on Q2PRO itself, which culls and packs entities as the rig does not.

use jump_testbed::host::{EngineKind, Player};
use jump_testbed::{Input, Setup, Team, test_data};

use super::lane_with_door;
use crate::verify::all_verified;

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

#[test]
fn an_area_portal_is_open_while_its_door_is_for_anybody() {
    let Some(maps) = test_data("JUMP_TEST_MAPS") else { return };
    let door_with_portal = r#"{ "classname" "worldspawn" }
        { "classname" "info_player_start" "origin" "316 280 -104" "angle" "270" }
        { "classname" "func_door" "model" "*13" "wait" "-1" "target" "portal" }
        { "classname" "func_areaportal" "style" "2" "targetname" "portal" }"#;
    let setup = Setup::from_bsp(&maps.join("asylum.bsp")).file("mapsent/asylum.ent", door_with_portal);
    if setup.sandbox().engine().kind() != EngineKind::Q2pro {
        return jump_skip::skip("q2proded");
    }
    let server = setup.start_live();
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Hard));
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
