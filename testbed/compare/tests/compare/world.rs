//! Blasts, movers, power-ups, bolts and teleporters, with classic's figures.

use jump_testbed::course::{Brush, Entity, Point};
use jump_testbed::host::{Engine, EngineKind};
use jump_testbed::{Course, Input};

use crate::script::{Script, attempt, played};

const DOWN: Input = Input::IDLE.looking(89.0, 0.0);
const AHEAD: Input = Input::FORWARD.looking(0.0, 0.0);

/// The finish, or else where the player ends and how that went.
#[track_caller]
fn check(script: Script, classics: &str) {
    let trace = played(script);
    let last = trace.moves.last().unwrap();
    let [x, y, z] = [last.x, last.y, last.z].map(|eighths| f32::from(eighths) / 8.0);
    let top = f32::from(trace.moves.iter().map(|step| step.z).max().unwrap()) / 8.0;
    let least_health = trace.frames.iter().map(|frame| frame.health).filter(|&health| health > 0).min();
    let outcome = match (&trace.finish, least_health) {
        (Some(finish), _) => format!("finishes in {}", finish.seconds),
        _ if last.kind != 0 => format!("dies by {x} {y}"),
        (_, Some(health)) => format!("ends at {x} {y} {z}, top {top}, least health {health}"),
        (_, None) => format!("ends at {x} {y} {z}, top {top}, unhurt"),
    };
    assert_eq!(outcome, classics);
}

/// For how long the one grenade is seen, and where at last.
#[track_caller]
fn check_grenade(script: Script, classics: &str) {
    let things = played(script).frames.into_iter().flat_map(|frame| frame.things.unwrap());
    let path: Vec<_> = things.filter(|thing| thing.model.contains("objects/grenade")).collect();
    let outcome = format!("{} frames, to {:.2}", path.len(), path.last().unwrap().origin);
    assert_eq!(outcome, classics);
}

fn lane(msets: &str, entities: impl IntoIterator<Item = Entity>) -> Script {
    attempt(entities.into_iter().fold(Course::lane().world_key("mset", msets), Course::entity))
}

fn spot(class: &str, origin: Point, keys: &str) -> Entity {
    Entity::new(class).at(origin).keys(keys)
}

/// A brush across the lane, 128 high.
fn gate(class: &str, from: i32, to: i32, keys: &str) -> Entity {
    Entity::new(class).volume([from, -128, 0], [to, 128, 128]).keys(keys)
}

/// The player has walked over a weapon, and stands with it at about x = 100.
fn armed(class: &str, msets: &str, entities: impl IntoIterator<Item = Entity>) -> Script {
    let entities = entities.into_iter().chain([spot(class, [60, 0, 24], "")]);
    lane(&format!("rocket 1 regen 0 {msets}"), entities).hold(AHEAD, 320).hold(Input::IDLE, 800)
}

fn fire(script: Script, aim: Input, wait_ms: usize) -> Script {
    script.hold(aim.attacking(), 104).hold(aim, wait_ms)
}

#[test]
fn a_blast_counts_as_a_fall_in_its_own_frame() {
    check(fire(armed("weapon_bfg", "bfg 1 health 100", []), DOWN, 2000), "dies by 73.625 0");
    check(fire(armed("weapon_bfg", "bfg 1", []), DOWN, 3000), "ends at 55.5 0 24.25, top 347.25, least health 291");
}

#[test]
fn a_blast_opens_a_speed_gate_in_its_own_frame() {
    let entities = [
        gate("trigger_teleport", -128, 140, "target=far speed=310"),
        gate("func_wall", 140, 150, ""),
        spot("info_notnull", [700, 0, 24], "targetname=far"),
    ];
    check(fire(armed("weapon_rocketlauncher", "", entities), Input::IDLE, 0).hold(AHEAD, 2000), "finishes in 2.096");
}

#[test]
fn a_rising_lift_carries_a_bouncing_grenade() {
    let lift = Entity::new("func_plat").volume([80, -128, 392], [600, 128, 408]).keys("height=400 speed=50 accel=20");
    check_grenade(
        fire(armed("weapon_grenadelauncher", "", [lift]), DOWN, 3200),
        "24 frames, to [293.07, 0.00, 159.03]",
    );
}

#[test]
fn a_turning_floor_carries_a_grenade_round() {
    let disc = spot("func_rotating", [320, 0, 0], "spawnflags=1 speed=60").volume([-110, -110, 1], [110, 110, 5]);
    check_grenade(fire(armed("weapon_grenadelauncher", "", [disc]), DOWN, 3200), "24 frames, to [326.51, 20.03, 5.03]");
}

#[test]
fn a_door_crushes_a_grenade_without_a_blast() {
    let press = Entity::new("func_door").volume([80, -128, 100], [500, 128, 200]);
    let entities = [
        press.keys("angle=-2 lip=-8 speed=60 targetname=press wait=-1"),
        spot("trigger_always", [0, 0, 24], "target=press delay=4.6"),
    ];
    let script = fire(armed("weapon_grenadelauncher", "", entities), DOWN, 0);
    check_grenade(script.hold(Input::BACK, 200).hold(Input::IDLE, 3000), "11 frames, to [328.76, 0.00, 6.40]");
}

#[test]
fn a_grenade_takes_on_a_triggers_gravity() {
    let heavy = gate("trigger_gravity", 150, 600, "gravity=4000 spawnflags=1");
    let script = fire(armed("weapon_grenadelauncher", "", [heavy]), Input::IDLE.looking(30.0, 0.0), 1200);
    check(script.hold(AHEAD, 400).hold(Input::IDLE, 2000), "ends at 288.875 0 24.125, top 24.125, least health 355");
}

#[test]
fn a_grenade_damages_a_long_door_that_it_hits_far_from_the_middle() {
    let door = gate("func_door", 300, 700, "health=10 angle=-2 wait=-1 speed=400");
    check(
        fire(armed("weapon_grenadelauncher", "", [door]), Input::IDLE.looking(10.0, 0.0), 800).hold(AHEAD, 4000),
        "finishes in 4.632",
    );
}

#[test]
fn shots_and_movers_use_up_a_one_shot_push() {
    let push = || gate("trigger_push", 400, 500, "angle=180 speed=50 spawnflags=1");
    check(fire(armed("weapon_rocketlauncher", "", [push()]), Input::IDLE, 1000).hold(AHEAD, 4000), "finishes in 4.832");
    let wheel = spot("func_rotating", [450, 0, 120], "spawnflags=1").volume([-8, -8, -8], [8, 8, 8]);
    check(lane("", [push(), wheel]).hold(AHEAD, 4000), "finishes in 2.984");
}

/// The player takes these items without the checkpoint that would make them a finish, and runs on.
fn powered(items: &[&str], hazards: impl IntoIterator<Item = Entity>) -> Script {
    let items = (0..).zip(items).map(|(place, class)| spot(class, [60 + 40 * place, 0, 24], ""));
    lane("checkpoint_total 1 regen 0", items.chain(hazards)).hold(AHEAD, 2000)
}

#[test]
fn invulnerability_lasts_30_seconds_and_does_not_stop_every_trigger() {
    let deadly = |keys| [gate("trigger_hurt", 300, 310, keys), spot("cpbox_large", [700, 0, 32], "count=1")];
    check(powered(&["item_invulnerability"], deadly("dmg=1000")).hold(AHEAD, 1500), "finishes in 2.984");
    check(powered(&["item_invulnerability"], deadly("dmg=1000 spawnflags=8")), "dies by 292.75 0");
    let pool = |liquid: Brush| Entity::new("func_water").brush(liquid);
    let lava = pool(Brush::cuboid([200, -128, 0], [800, 128, 10]).lava());
    check(
        powered(&["item_invulnerability"], [lava]).hold(Input::IDLE, 29_000),
        "ends at 605.875 0 24.125, top 24.125, least health 370",
    );
}

#[test]
fn a_suit_and_a_breather_protect_in_liquids() {
    let pool = |height, liquid: fn(Brush) -> Brush| {
        [Entity::new("func_water").brush(liquid(Brush::cuboid([200, -128, 0], [800, 128, height])))]
    };
    check(powered(&["item_enviro"], pool(10, Brush::lava)), "ends at 574.125 0 24.125, top 24.125, least health 387");
    check(powered(&["item_enviro"], pool(10, Brush::slime)), "ends at 574.125 0 24.125, top 24.125, unhurt");
    check(
        powered(&["item_breather"], pool(512, Brush::water)).hold(Input::IDLE, 38_800),
        "ends at 392.125 0 24.125, top 24.125, least health 396",
    );
}

#[test]
fn power_armour_runs_on_cells() {
    let blow = || [gate("trigger_hurt", 300, 310, "dmg=120 spawnflags=16")];
    check(
        powered(&["ammo_cells", "item_power_shield"], blow()),
        "ends at 574.125 0 24.125, top 24.125, least health 330",
    );
    check(
        powered(&["item_power_shield", "ammo_cells"], blow()),
        "ends at 574.125 0 24.125, top 24.125, least health 280",
    );
    let later = [gate("trigger_hurt", 700, 710, "dmg=120 spawnflags=16")];
    check(
        powered(&["item_power_shield", "ammo_cells"], later).command("use power shield").hold(AHEAD, 600),
        "ends at 752.25 0 24.125, top 24.125, least health 330",
    );
    let bang = |x| {
        [gate("trigger_once", 316, 326, "target=bang"), spot("target_explosion", [x, 0, 24], "targetname=bang dmg=60")]
    };
    check(
        powered(&["ammo_cells", "item_power_screen"], bang(330)),
        "ends at 566.375 0 24.125, top 24.125, least health 385",
    );
    check(
        powered(&["ammo_cells", "item_power_screen"], bang(270)),
        "ends at 579.125 0 24.125, top 24.125, least health 378",
    );
}

#[test]
fn a_power_up_that_was_taken_is_no_finish_until_it_is_back() {
    let script = powered(&["item_silencer"], [spot("cpbox_large", [400, 0, 32], "count=1")]);
    check(script.hold(Input::BACK, 2400), "ends at -111.875 0 24.125, top 24.125, unhurt");
}

fn under_fire(gun: Point, keys: &str) -> Script {
    let timer = spot("func_timer", [0, 0, 24], "wait=0.3 spawnflags=1 target=gun");
    lane("regen 0", [timer, spot("target_blaster", gun, &format!("targetname=gun angle=180 {keys}"))])
}

/// The engines' traces differ, so that in classic too, one bolt fewer hits on Q2PRO.
fn after_bolts_of(points: u32) -> String {
    let (x, hits) = if Engine::find().unwrap().kind() == EngineKind::Q2pro { (303.875, 3) } else { (331.125, 4) };
    format!("ends at {x} 0 24.125, top 24.125, least health {}", 400 - hits * points)
}

#[test]
fn a_bolt_hits_a_player_who_runs_into_it() {
    check(under_fire([800, 0, 30], "dmg=500 speed=300").hold(AHEAD, 2500), "dies by 183.875 0");
    check(under_fire([800, 0, 30], "dmg=20 speed=300").hold(AHEAD, 1400), &after_bolts_of(20));
}

#[test]
fn armour_stops_less_of_a_bolt_than_of_other_blows() {
    for (suit, points) in [("jacket", 20), ("combat", 14), ("body", 8)] {
        let entities = [
            spot("func_timer", [0, 0, 24], "wait=0.3 spawnflags=1 target=gun"),
            spot("target_blaster", [800, 0, 30], "targetname=gun angle=180 dmg=20 speed=300"),
            spot(&format!("item_armor_{suit}"), [40, 0, 24], ""),
        ];
        check(lane("regen 0", entities).hold(AHEAD, 1400), &after_bolts_of(points));
    }
}

#[test]
fn a_blaster_in_a_wall_fires_nothing() {
    check(under_fire([1030, 0, 30], "dmg=500 speed=300").hold(AHEAD, 4000), "finishes in 2.984");
}

fn through_teleporter(destination: &str, keys: &str, more: impl IntoIterator<Item = Entity>) -> Script {
    let pair = [
        gate("trigger_teleport", 200, 210, "target=far"),
        spot(destination, [600, 0, 24], &format!("targetname=far {keys}")),
    ];
    lane("", pair.into_iter().chain(more))
}

#[test]
fn a_teleport_destroys_all_that_stands_at_its_destination() {
    let crates = [gate("func_explosive", 560, 600, ""), gate("func_explosive", 600, 640, "dmg=30")];
    check(through_teleporter("info_notnull", "", crates).hold(AHEAD, 3000), "finishes in 1.904");
    let guard = spot("monster_soldier", [600, 0, 25], "spawnflags=64");
    check(through_teleporter("info_notnull", "", [guard]).hold(AHEAD, 3000), "finishes in 1.912");
}

#[test]
fn a_spawn_does_so_too() {
    check(lane("", [gate("func_explosive", -40, 40, "")]).hold(AHEAD, 4000), "finishes in 2.984");
}

#[test]
fn scenery_that_lacks_its_file_is_a_destination() {
    check(through_teleporter("target_speaker", "", []).hold(AHEAD, 3000), "finishes in 1.912");
    check(through_teleporter("model_spawner", "", []).hold(AHEAD, 3000), "finishes in 1.912");
}

#[test]
fn a_teleport_rounds_the_turn() {
    let script = through_teleporter("info_notnull", "angle=1", []).hold(Input::FORWARD.looking(0.0, 5.0), 1000);
    assert_eq!(played(script).moves.last().unwrap().dyaw, -727);
}

#[test]
fn items_and_loose_brushes_begin_to_fall_in_the_third_frame() {
    let falling =
        [spot("item_quad", [500, 0, 480], ""), Entity::new("func_object").volume([300, 64, 400], [332, 96, 432])];
    let course = falling.into_iter().fold(Course::lane().world_key("mset", "gravity 50"), Course::entity);
    let things = played(Script::on(course).hold(Input::IDLE, 104)).frames.remove(0).things.unwrap();
    let height = |model: &str| things.iter().find(|thing| thing.model.contains(model)).unwrap().origin.z;
    assert_eq!([height("quaddama"), height("*1")], [236.5, -115.5]);
}

#[test]
fn a_bfg_shot_reaches_a_distant_door_a_frame_after_it_bursts() {
    let script = armed("weapon_bfg", "bfg 1", [gate("func_door", 240, 256, "angle=-1 health=1")]);
    check(fire(script, Input::IDLE.looking(0.0, 90.0), 904).hold(AHEAD, 4000), "finishes in 4.928");
}
