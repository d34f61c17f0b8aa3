//! What the comparison found, with classic's figures. `JUMP_TEST_LIBRARY` plays these on another library, to check them.

use jump_testbed::course::Entity;
use jump_testbed::{Course, Input};

use crate::script::{Script, attempt, played};

/// A room with things to pick up, one every 100 units ahead of the start.
fn room(msets: &str, pickups: &[&str]) -> Course {
    let placed = (1..).zip(pickups);
    placed.fold(Course::room("room").world_key("mset", msets), |room, (place, class)| {
        room.point(class, [place * 100, 0, 24])
    })
}

/// Each weapon that came to hand, in order.
fn guns(script: Script) -> Vec<String> {
    let mut guns: Vec<_> = played(script).frames.into_iter().map(|frame| frame.gun).collect();
    guns.dedup();
    guns
}

/// Each health that the HUD came to show, with the frame in which it did.
fn healths(script: Script) -> Vec<(usize, i16)> {
    let mut healths: Vec<_> = played(script).frames.iter().map(|frame| frame.health).enumerate().collect();
    healths.dedup_by_key(|(_, health)| *health);
    healths
}

fn type_each(script: Script, lines: &[&str]) -> Script {
    lines.iter().fold(script, |script, line| script.command(line).hold(Input::IDLE, 400))
}

fn with_rockets_and_bfg() -> Script {
    attempt(room("rocket 1 bfg 1", &["weapon_rocketlauncher", "weapon_bfg"])).hold(Input::FORWARD, 1200)
}

#[test]
fn the_wheel_passes_over_the_blaster() {
    let script = type_each(with_rockets_and_bfg(), &["weapnext", "weapprev", "weaplast"]);
    assert_eq!(guns(script), ["v_blast", "v_rocket", "v_bfg", "v_rocket", "v_bfg", "v_rocket"]);
    let script = attempt(room("rocket 1", &["weapon_rocketlauncher"])).hold(Input::FORWARD, 800);
    assert_eq!(guns(type_each(script, &["weaplast", "weapnext", "weapprev"])), ["v_blast", "v_rocket"]);
}

#[test]
fn two_clicks_in_one_frame_make_one_step_and_choosing_the_weapon_in_hand_undoes_none() {
    let script = with_rockets_and_bfg().command("weapnext").command("weapnext").command("use bfg10k");
    assert_eq!(guns(script.hold(Input::IDLE, 400)), ["v_blast", "v_rocket", "v_bfg", "v_rocket"]);
}

#[test]
fn the_wheel_reaches_hand_grenades_and_neither_it_nor_a_pickup_leaves_them() {
    let course = room("rocket 1 bfg 1", &["weapon_grenadelauncher"]).point("weapon_bfg", [600, 0, 24]);
    let script = type_each(attempt(course).hold(Input::FORWARD, 800), &["weapnext", "weapnext", "weaplast"]);
    assert_eq!(guns(script.hold(Input::FORWARD, 2000)), ["v_blast", "v_launch", "v_handgr"]);
}

#[test]
fn the_last_hand_grenade_leaves_the_hand_empty() {
    let course = room("", &[]).entity(Entity::new("ammo_grenades").at([100, 0, 24]).key("count", 1));
    let script = attempt(course).hold(Input::FORWARD, 800).hold(Input::ATTACK, 200).hold(Input::IDLE, 3000);
    assert_eq!(guns(script.hold(Input::ATTACK, 600)), ["v_blast", "v_handgr"]);
}

#[test]
fn a_fast_rocket_launcher_that_has_fired_stays_in_hand() {
    let course = room("rocket 1 bfg 1 fast_firing 1", &["weapon_rocketlauncher"]).point("weapon_bfg", [600, 0, 24]);
    let script = attempt(course).hold(Input::FORWARD, 800).hold(Input::ATTACK, 200).hold(Input::IDLE, 1500);
    assert_eq!(guns(type_each(script.hold(Input::FORWARD, 2000), &["weapnext"])), ["v_blast", "v_rocket"]);
}

#[test]
fn being_disarmed_sets_off_a_live_grenade() {
    let disarm = Entity::new("weapon_clear").volume([700, -64, 4], [716, 64, 128]);
    let script = attempt(room("regen 0", &["ammo_grenades"]).entity(disarm)).hold(Input::FORWARD, 800);
    assert_eq!(healths(script.hold(Input::FORWARD.attacking(), 2000)), [(0, 0), (23, 341)]);
}

#[test]
fn armour_grows_with_every_command_and_holds_health_back() {
    let blow = Entity::new("trigger_hurt").key("dmg", 200).key("spawnflags", 16).volume([200, -64, 0], [208, 64, 64]);
    let script = attempt(room("regen 30", &["item_armor_jacket"]).entity(blow)).hold(Input::FORWARD, 4000);
    assert_eq!(healths(script), [(0, 0), (6, 261), (33, 291), (39, 321)]);
}

#[test]
fn a_trigger_gives_its_weapon_again_at_once() {
    let arming =
        Entity::new("trigger_finish").key("message", "weapon_rocketlauncher").volume([40, -64, 0], [260, 64, 64]);
    let disarming = Entity::new("weapon_clear").volume([150, -64, 4], [160, 64, 64]);
    let script = attempt(room("rocket 1", &[]).entity(arming).entity(disarming)).hold(Input::FORWARD, 1400);
    assert_eq!(guns(script), ["v_blast", "v_rocket", "v_blast", "v_rocket"]);
}

#[test]
fn a_jetpack_that_is_switched_on_again_thrusts_at_once() {
    let script = attempt(room("", &["item_jet"])).hold(Input::FORWARD, 800).command("use jetpack");
    let script = script.hold(Input::IDLE, 1048).command("use jetpack").hold(Input::JUMP, 8);
    let last = *played(script).moves.last().unwrap();
    assert_eq!((last.vx, last.vz), (0, 8 * (270 + 30)));
}

#[test]
fn a_grenade_goes_off_on_a_monster() {
    let course = room("rocket 1", &["weapon_grenadelauncher"]).point("monster_commander_body", [300, 0, 24]);
    let script = attempt(course).hold(Input::FORWARD, 1600).hold(Input::ATTACK, 104).hold(Input::IDLE, 600);
    assert_eq!(healths(script), [(0, 0), (16, 345), (17, 0)]);
}
