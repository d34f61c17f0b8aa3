//! The world over UDP, and in the real client.

use std::time::Duration;

use jump_testbed::client::ClientSetup;
use jump_testbed::{Input, LiveServer, Team};

use super::{gate, lane, post, spot};

#[test]
fn a_player_on_udp_passes_a_checkpoint_a_door_and_a_teleporter() {
    let server = LiveServer::on(lane(
        "checkpoint_total 1",
        [
            post("cpbox_small", 100, ""),
            gate("func_door", 150..166, "angle=-1"),
            gate("jump_cpbrush", 200..210, "count=1"),
            gate("trigger_teleport", 250..260, "target=far"),
            spot("info_teleport_destination", [820, 0, 10], "targetname=far"),
            gate("func_wall", 400..410, ""),
        ],
    ));
    let ann = server.join("Ann", Team::Hard);
    ann.press(Input::FORWARD);
    ann.wait_for_line("Checkpoint 1/1").unwrap();
    ann.wait_for_line("Ann finished in").unwrap();
}

#[test]
fn the_real_client_predicts_still_geometry_and_boxes_without_a_miss() {
    let Some(client) = ClientSetup::of_kind_or_skip(jump_testbed::host::EngineKind::Yamagi) else { return };
    // The tops are 16, 32 and 48 above the floor: a stair that ends at a box too tall to climb.
    let solids = [
        spot("jumpbox_small", [150, 0, 0], ""),
        spot("jumpbox_medium", [198, 0, -16], ""),
        spot("jump_clip", [262, 0, 16], "mins=_-32_-32_-16 maxs=_32_32_32"),
        spot("jumpbox_large", [358, 0, 64], ""),
    ];
    let server = LiveServer::on(lane("", solids).block([60, -128, 0], [90, 128, 8]));
    let mut client = client.connect(server.sandbox()).unwrap();
    client.run("team hard").unwrap();
    client.hold(&[], Duration::from_secs(1)).unwrap();
    let misses = client.prediction_misses(|client| {
        for _ in 0..30 {
            client.hold(&["forward", "moveup"], Duration::from_millis(300))?;
            client.hold(&["forward"], Duration::from_millis(300))?;
            if client.position()?[0] >= 277 {
                break;
            }
        }
        Ok(())
    });
    assert_eq!(misses.unwrap(), [""; 0]);
    let [x, _, eyes] = client.position().unwrap();
    assert!(x >= 277 && eyes >= 48 + 46, "she climbed the boxes: {x} {eyes}");
}
