//! Worlds of their own on Q2PRO itself, which culls and packs entities as the rig does not.

use jump_testbed::host::{EngineKind, Player};
use jump_testbed::{Input, Setup, Team};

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
