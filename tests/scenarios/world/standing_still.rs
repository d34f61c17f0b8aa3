//! The search for triggers is skipped where it last found none. These come to a player who has not moved since.

use jump_testbed::Input;

use super::{Ann, entity, gate, lane, spot};

/// Fires `name` once, two seconds into the map.
fn later(name: &str) -> jump_testbed::course::Entity {
    entity("trigger_always", &format!("target={name} delay=2"))
}

fn checkpoints_after(ann: &mut Ann, ms: u32) -> usize {
    ann.hold(Input::IDLE, ms).told("Checkpoint 1/").len()
}

#[test]
fn a_zone_that_is_switched_on_around_a_player_hurts() {
    let zone = gate("trigger_hurt", -50..50, "dmg=1 spawnflags=3 targetname=zone");
    let mut ann = Ann::on(lane("regen 0", [zone, later("zone")]));
    assert_eq!(ann.hold(Input::IDLE, 500).health(), 400);
    assert!(ann.hold(Input::IDLE, 2500).health() < 400);
}

#[test]
fn a_pickup_that_appears_above_a_player_falls_onto_them() {
    let spawner = spot("target_spawner", [0, 0, 400], "target=key_pass targetname=key");
    let mut ann = Ann::on(lane("checkpoint_total 1", [spawner, later("key")]));
    assert_eq!([500, 4000].map(|ms| checkpoints_after(&mut ann, ms)), [0, 1]);
}

#[test]
fn a_pickup_that_a_door_carries_to_a_player_is_taken() {
    // The tray slides past her side, and the pickup overhangs its edge.
    let tray = entity("func_door", "angle=180 lip=-200 wait=-1 targetname=tray").volume([20, 17, 0], [260, 64, 8]);
    let key = spot("key_pass", [240, 24, 40], "");
    let mut ann = Ann::on(lane("checkpoint_total 1", [tray, key, later("tray")]));
    assert_eq!([500, 5000].map(|ms| checkpoints_after(&mut ann, ms)), [0, 1]);
}
