//! Health, gravity, and the ways to die.

use jump_testbed::course::Brush;
use jump_testbed::{Course, Input, Setup, Team};

use super::{Ann, entity, gate, lane, post, spot};

/// The lane filled with a liquid, ankle deep or to the ceiling.
fn flooded(msets: &str, depth: i32, liquid: fn(Brush) -> Brush) -> Course {
    lane(msets, []).brush(liquid(Brush::cuboid([-128, -128, 0], [400, 128, depth])))
}

fn loss_in_a_second(ann: &mut Ann) -> i16 {
    let before = ann.health();
    ann.server.frames(10);
    before - ann.health()
}

#[test]
fn lava_and_slime_hurt_by_depth_and_damage_0_stops_them() {
    assert_eq!(loss_in_a_second(&mut Ann::on(flooded("regen 0", 8, Brush::lava))), 30);
    assert_eq!(loss_in_a_second(&mut Ann::on(flooded("regen 0", 500, Brush::slime))), 30);
    assert_eq!(loss_in_a_second(&mut Ann::on(flooded("regen 0 damage 0", 500, Brush::lava))), 0);
}

#[test]
fn god_stops_damage_on_easy_and_never_on_hard() {
    let mut ann = Ann::joining(Setup::new(flooded("regen 0", 8, Brush::lava)), Team::Easy);
    assert_eq!(ann.server.command(ann.id, "god"), ["Nothing can hurt you."]);
    assert_eq!(loss_in_a_second(&mut ann), 0);
    ann.server.command(ann.id, "team hard");
    assert_eq!(ann.server.command(ann.id, "god"), [r#""god" is for practice: join "team easy" first."#]);
    assert_eq!(loss_in_a_second(ann.hold(Input::IDLE, 500)), 30);
}

#[test]
fn the_dead_cannot_finish_and_start_again_on_attack() {
    let mut ann = Ann::on(lane("health 50", [post("key_pass", 100, ""), gate("trigger_hurt", 860..870, "dmg=50")]));
    assert!(!ann.run().has_finished() && ann.is_dead());
    assert_eq!(ann.told("survive"), ["Ann did not survive the map."]);
    ann.hold(Input::ATTACK, 8).hold(Input::IDLE, 500);
    assert_eq!((ann.is_dead(), ann.origin().x, ann.health()), (false, 0.0, 50));
    assert_eq!(ann.run().told("Checkpoint 1/").len(), 2, "death took the first");
}

#[test]
fn drowning_starts_after_twelve_seconds() {
    let mut ann = Ann::on(flooded("regen 0 health 30", 500, Brush::water));
    assert_eq!(ann.hold(Input::IDLE, 11_000).health(), 30);
    assert_eq!(ann.hold(Input::IDLE, 1300).health(), 26);
    assert_eq!(ann.hold(Input::IDLE, 4000).told("drowned"), ["Ann drowned."]);
}

#[test]
fn a_long_fall_hurts_unless_the_map_says_otherwise() {
    let health = |msets| {
        let course = lane(msets, []).without("info_player_start").spawn([0, 0, 460], 0);
        Ann::on(course).hold(Input::IDLE, 1000).health()
    };
    assert!((380..390).contains(&health("regen 0")), "{}", health("regen 0"));
    assert_eq!([health("regen 0 falldamage 0"), health("")], [400, 400]);
}

#[test]
fn health_comes_back_in_steps() {
    let mut ann = Ann::on(lane("regen 10 health 200", [gate("trigger_hurt", 100..110, "dmg=150 spawnflags=16")]));
    ann.go_to(200.0);
    let before = ann.health();
    ann.server.frames(30);
    assert_eq!(ann.health() - before, 50);
}

#[test]
fn a_hurt_zone_gives_each_player_their_own_blows() {
    let mut ann = Ann::on(lane("regen 0", [gate("trigger_hurt", -50..50, "dmg=2")]));
    ann.server.join("Bob", Team::Hard);
    let bob_first = loss_in_a_second(&mut ann);
    let cid = ann.server.join("Cid", Team::Hard);
    ann.id = cid;
    assert_eq!((bob_first, loss_in_a_second(&mut ann)), (20, 20));
    assert_eq!(loss_in_a_second(&mut Ann::on(lane("", [gate("trigger_hurt", -50..50, "dmg=-3")]))), -30);
}

#[test]
fn armour_takes_its_share_and_packs_heal_each_player() {
    let hurt = || gate("trigger_hurt", 300..310, "dmg=100 spawnflags=16");
    assert_eq!(Ann::on(lane("regen 0", [post("item_armor_combat", 100, ""), hurt()])).run().health(), 350);
    let mut ann =
        Ann::on(lane("regen 0", [hurt(), post("item_health_large", 500, ""), post("item_health_small", 600, "")]));
    assert_eq!([ann.run().health(), ann.restart().run().health()], [327, 327]);
}

#[test]
fn a_crusher_kills() {
    let crusher = entity("func_door", "angle=-2 spawnflags=4 dmg=200 lip=1").volume([-60, -60, 100], [60, 60, 200]);
    let sensor = entity("trigger_once", "target=down").volume([-8, -8, 0], [8, 8, 8]);
    let mut ann = Ann::on(lane("", [crusher.key("targetname", "down"), sensor]));
    assert_eq!(ann.hold(Input::IDLE, 1500).told("crushed"), ["Ann was crushed."]);
}

#[test]
fn a_rotator_can_hurt_on_touch() {
    let fan = entity("func_rotating", "spawnflags=21 dmg=500").at([300, 0, 64]).volume([-4, -60, -60], [4, 60, 60]);
    assert!(Ann::on(lane("", [fan])).run().is_dead());
}

#[test]
fn gravity_comes_from_the_mset_and_from_zones() {
    let mut ann = Ann::on(
        lane(
            "gravity 400",
            [
                gate("trigger_gravity", 100..250, "gravity=200 spawnflags=1"),
                gate("trigger_gravity", 300..450, "gravity=1"),
                gate("trigger_gravity", 500..510, "gravity=1600 spawnflags=2"),
            ],
        )
        .world_key("gravity", 50),
    );
    let gravity = |ann: &mut Ann| ann.server.state(ann.id).movement.gravity;
    assert_eq!([-20.0, 120.0, 320.0, 600.0].map(|x| gravity(ann.go_to(x))), [400, 100, 400, 800]);
    assert_eq!(gravity(ann.restart()), 400);
}

#[test]
fn quad_is_gained_and_lost() {
    let mut ann = Ann::on(lane(
        "quad_damage 3",
        [
            post("item_quad", 100, ""),
            gate("trigger_quad_clear", 200..210, ""),
            gate("trigger_quad", 300..310, ""),
            post("weapon_clear", 400, ""),
            gate("trigger_quad", 500..510, "spawnflags=1"),
            gate("trigger_quad_clear", 600..610, ""),
        ],
    ));
    let (gained, lost) = ("You have 3x quad damage.", "Your quad damage is gone.");
    assert_eq!(ann.run().told("quad"), [gained, lost, gained, lost]);
}

#[test]
fn an_explosion_throws_only_the_player_who_set_it_off() {
    let mut ann = Ann::on(lane(
        "",
        [gate("trigger_once", 40..50, "target=mine"), spot("target_explosion", [20, 0, 1], "targetname=mine dmg=150")],
    ));
    let bob = ann.server.join("Bob", Team::Hard);
    assert!(ann.hold(Input::FORWARD, 400).origin().z > 80.0);
    assert_eq!(ann.server.origin(bob).to_array(), [0.0, 0.0, 24.125]);
}

#[test]
fn an_earthquake_throws_those_on_the_ground_for_a_while() {
    let mut ann = Ann::on(lane(
        "",
        [entity("trigger_always", "target=quake"), entity("target_earthquake", "targetname=quake count=3")],
    ));
    assert_ne!(ann.hold(Input::IDLE, 4000).origin().truncate(), Default::default());
    let rest = ann.origin();
    assert_eq!(ann.hold(Input::IDLE, 1000).origin(), rest);
}

#[test]
fn rocketjump_fix_makes_a_near_blast_as_strong_as_the_nearest() {
    let loss = |msets, z| {
        let mine = spot("target_explosion", [0, 0, z], "targetname=mine dmg=120");
        let mut ann = Ann::on(lane(msets, [gate("trigger_once", -8..8, "target=mine delay=1"), mine]));
        400 - ann.hold(Input::IDLE, 1000).health()
    };
    assert_eq!(
        [loss("regen 0", 74), loss("regen 0 rocketjump_fix 1", 74), loss("regen 0 rocketjump_fix 1", 80)],
        [48, 52, 47]
    );
}
