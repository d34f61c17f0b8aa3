//! Where the world meets a player's weapons.

use jump_testbed::{Input, Setup, Team};

use super::{Ann, gate, lane, post};
use crate::weapons::in_hand;

/// Ann fires one rocket down the lane.
fn after_a_rocket(msets: &str, entities: impl IntoIterator<Item = jump_testbed::course::Entity>) -> Ann {
    let mut ann = Ann::on(lane(&format!("rocket 1 {msets}"), entities).point("weapon_rocketlauncher", [0, 0, 24]));
    ann.hold(Input::IDLE, 600).hold(Input::ATTACK, 16).hold(Input::IDLE, 1500);
    ann
}

#[test]
fn a_shot_opens_a_door_unless_damage_is_off() {
    let door = || [gate("func_door", 400..410, "health=50 angle=-1 wait=-1")];
    assert!(after_a_rocket("", door()).run().has_finished());
    assert!(!after_a_rocket("damage 0", door()).run().has_finished());
}

#[test]
fn a_shot_collects_a_box_with_health_and_meets_brushes_as_its_owner_does() {
    let collected = |brush| {
        let boxes = [post("cpbox_large", 300, "count=1"), post("cpbox_large", 600, "count=2 health=1")];
        after_a_rocket("", boxes.into_iter().chain([gate("jump_cpbrush", 400..410, brush)])).told("Checkpoint").len()
    };
    assert_eq!([collected("count=5 spawnflags=1"), collected("count=5")], [1, 0]);
}

#[test]
fn a_zone_takes_the_launcher_which_comes_back_after_its_respawn_time() {
    let entities = [post("weapon_rocketlauncher", 0, ""), gate("trigger_hurt", 100..110, "dmg=1")];
    let mut ann = Ann::on(lane("rocket 1 weapon_respawn_time 6", entities));
    let is_armed = |ann: &mut Ann| in_hand(&ann.server, ann.id) == "v_rocket";
    assert!(is_armed(ann.hold(Input::IDLE, 600)));
    assert!(!is_armed(ann.go_to(100.0).go_to(50.0)));
    assert!(ann.origin().x.abs() < 30.0 && is_armed(ann.hold(Input::IDLE, 4500)), "{}", ann.origin());
}

#[test]
fn ammo_is_for_hard_only() {
    for (team, takes) in [(Team::Hard, true), (Team::Easy, false)] {
        let mut ann =
            Ann::joining(Setup::new(lane("", [post("ammo_grenades", 100, ""), post("item_pack", 200, "")])), team);
        ann.go_to(300.0);
        let heard = ann.server.inbox(ann.id).sound_names();
        assert_eq!([heard.contains(&"misc/am_pkup.wav"), heard.contains(&"items/pkup.wav")], [takes; 2]);
    }
}
