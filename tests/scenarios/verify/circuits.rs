//! Corridors along +x, made of obstacles that holding forward gets past in the end.

use jump_testbed::Course;
use jump_testbed::course::Entity;

const LENGTH: i32 = 384;
const HALF_WIDTH: i32 = 96;

/// Adds one obstacle, which begins at this x.
pub type Obstacle = fn(Course, i32) -> Course;

/// A corridor with two spawn points, these obstacles, and a finish across its end.
pub fn circuit(name: &str, msets: &str, obstacles: &[Obstacle]) -> Course {
    let end = 128 + LENGTH * obstacles.len() as i32;
    let corridor = Course::new(name)
        .walls([-128, -HALF_WIDTH, 0], [end + 64, HALF_WIDTH, 400])
        .world_key("mset", format!("health 999 {msets}"))
        .entity(Entity::new("info_player_deathmatch").at([0, -40, 25]))
        .entity(Entity::new("info_player_deathmatch").at([-40, 40, 40]).key("angle", 20))
        .entity(across("trigger_finish", end, end + 64, 400));
    (0..).zip(obstacles).fold(corridor, |course, (index, add)| add(course, 128 + LENGTH * index))
}

fn across(class: &str, from: i32, to: i32, height: i32) -> Entity {
    Entity::new(class).volume([from, -HALF_WIDTH, 0], [to, HALF_WIDTH, height])
}

pub fn lift(course: Course, x: i32) -> Course {
    let ledge = course.block([x + 192, -HALF_WIDTH, 0], [x + 256, HALF_WIDTH, 120]);
    ledge.entity(across("func_plat", x + 64, x + 192, 120).key("speed", 300))
}

/// Two leaves that shut so soon that they catch whoever follows.
pub fn doors(course: Course, x: i32) -> Course {
    [(90, 0, HALF_WIDTH), (270, -HALF_WIDTH, 0)].into_iter().fold(course, |course, (angle, from, to)| {
        let leaf = Entity::new("func_door").volume([x + 128, from, 0], [x + 224, to, 400]);
        course.entity(leaf.key("angle", angle).key("team", format!("doors{x}")).key("wait", 0.1))
    })
}

/// A gate that a trigger opens after a delay.
pub fn gate(course: Course, x: i32) -> Course {
    let name = format!("gate{x}");
    let switch = across("trigger_multiple", x + 64, x + 200, 400).key("target", &name).key("delay", 0.3).key("wait", 1);
    let gate = across("func_door", x + 200, x + 216, 400).key("angle", -1).key("wait", 0.5).key("accel", 20);
    course.entity(switch).entity(gate.key("targetname", name))
}

/// A low train that goes round three corners, and a block that a timer shows and hides.
pub fn train(course: Course, x: i32) -> Course {
    let name = |corner: usize| format!("corner{x}_{}", corner % 3);
    let corners = [[x, -HALF_WIDTH, 0], [x + 200, -HALF_WIDTH, 0], [x + 100, -40, 0]];
    let course = corners.into_iter().enumerate().fold(course, |course, (index, at)| {
        let corner = Entity::new("path_corner").at(at).key("targetname", name(index)).key("target", name(index + 1));
        course.entity(corner.key("wait", [0.0, 0.3, 0.0][index]))
    });
    let car = Entity::new("func_train").volume([x, -HALF_WIDTH, 0], [x + 128, 30, 16]);
    let timer = Entity::new("func_timer").at([x, 0, 64]).key("spawnflags", 1).key("wait", 0.7).key("random", 0.4);
    let block = Entity::new("func_wall").volume([x + 340, 0, 0], [x + 356, HALF_WIDTH, 16]).key("spawnflags", 2);
    course
        .entity(car.key("target", name(0)).key("speed", 137).key("dmg", 1))
        .entity(timer.key("target", format!("block{x}")))
        .entity(block.key("targetname", format!("block{x}")))
}

/// A turning floor with a paddle on it, which players block for each other.
pub fn turntable(course: Course, x: i32) -> Course {
    let table = Entity::new("func_rotating").at([x + 192, 0, 0]).volume([-64, -64, 0], [64, 64, 12]);
    course.entity(table.volume([0, -4, 12], [88, 4, 64]).key("spawnflags", 1).key("speed", 120).key("dmg", 1))
}

pub fn hinged_door(course: Course, x: i32) -> Course {
    let door = Entity::new("func_door_rotating").at([x + 64, HALF_WIDTH - 4, 0]).volume([-4, -170, 0], [4, 0, 200]);
    course.entity(door.key("speed", 150).key("wait", 0.3))
}

pub fn teleporter(course: Course, x: i32) -> Course {
    let name = format!("exit{x}");
    course
        .block([x + 128, -HALF_WIDTH, 0], [x + 144, HALF_WIDTH, 400])
        .entity(across("trigger_teleport", x + 96, x + 128, 400).key("target", &name))
        .entity(Entity::new("info_teleport_destination").at([x + 300, 0, 40]).key("targetname", name).key("angle", 10))
}

pub fn pad(course: Course, x: i32) -> Course {
    course.entity(across("trigger_push", x + 32, x + 64, 60).key("angles", "-35 0 0").key("speed", 60))
}

/// It spans the corridor, so nobody misses it.
pub fn checkpoint(course: Course, x: i32) -> Course {
    let line = Entity::new("jump_clip").at([x + 64, 0, 0]).key("message", "checkpoint").key("count", 1);
    course.entity(line.key("mins", format!("0 -{HALF_WIDTH} 0")).key("maxs", format!("16 {HALF_WIDTH} 400")))
}

/// Rockets at one spawn point and grenades at the other, so each is taken during the wait; then both for all.
pub fn armoury(course: Course, x: i32) -> Course {
    course
        .point("weapon_rocketlauncher", [0, -40, 25])
        .point("weapon_grenadelauncher", [-40, 40, 25])
        .entity(across("trigger_weapon", x + 64, x + 80, 400).key("weapon", 6))
        .entity(across("trigger_weapon", x + 250, x + 266, 400).key("weapon", 7))
}

/// Every other kind of entity that changes in play, out of the way overhead, set off by players and by a timer.
pub fn machinery(course: Course, x: i32) -> Course {
    let used = |class: &str| Entity::new(class).key("targetname", "works");
    let point = |class: &str| used(class).at([x + 300, 80, 380]);
    let brush = |entity: Entity, place: i32| entity.volume([x + 32 * place, 64, 300], [x + 32 * place + 24, 88, 324]);
    let corner = |name: &str, next: &str, along: i32| {
        Entity::new("path_corner").at([x + along, -90, 340]).key("targetname", name).key("target", next)
    };
    let car = |name: &str, first: &str| {
        Entity::new("func_train").volume([x, -90, 340], [x + 16, -74, 356]).key("targetname", name).key("target", first)
    };
    [
        across("trigger_multiple", x, x + 32, 200).key("target", "works").key("wait", 1.3),
        across("trigger_once", x + 100, x + 132, 200).key("killtarget", "doomed").key("target", "count"),
        Entity::new("func_timer")
            .at([x, 0, 380])
            .key("spawnflags", 1)
            .key("wait", 4)
            .key("random", 2)
            .key("target", "works"),
        brush(used("func_door_secret"), 0).key("wait", 1),
        brush(used("func_button"), 1).key("angle", -1).key("wait", 1).key("target", "count"),
        brush(used("func_water"), 2).key("angle", -1).key("speed", 7),
        brush(used("func_door"), 3).key("angle", -2).key("spawnflags", 33).key("speed", 3),
        brush(used("func_plat"), 4).key("height", 60).key("decel", 10),
        brush(used("func_wall"), 5).key("spawnflags", 1),
        brush(used("func_explosive"), 6).key("dmg", 10),
        brush(used("trigger_hurt"), 7).key("spawnflags", 3),
        brush(Entity::new("func_wall"), 8).key("targetname", "doomed"),
        used("func_object").volume([x + 340, 80, 300], [x + 350, 90, 310]).key("spawnflags", 1),
        used("func_rotating").at([x + 200, 0, 360]).volume([-16, -16, -4], [16, 16, 4]).key("spawnflags", 4),
        Entity::new("item_armor_shard").at([x + 140, 76, 345]),
        point("target_laser").key("angle", -2),
        point("target_blaster").key("angle", 180).key("speed", 100),
        point("target_explosion").key("dmg", 20).key("delay", 0.5),
        point("trigger_relay").key("delay", 2).key("target", "count"),
        point("trigger_counter").key("targetname", "count").key("count", 6).key("target", "quake"),
        point("target_earthquake").key("targetname", "quake").key("count", 3),
        point("target_string").key("targetname", "sign"),
        point("func_clock").key("spawnflags", 14).key("count", 2).key("target", "sign").key("pathtarget", "count"),
        car("works", "a").key("spawnflags", 2),
        corner("a", "b", 0).key("wait", -1),
        corner("b", "c", 150).key("speed", 210),
        corner("c", "a", 300).key("spawnflags", 1),
        car("cabin", "low"),
        corner("low", "high", 20).key("wait", -1),
        corner("high", "low", 220).key("wait", -1),
        point("trigger_elevator").key("targetname", "call").key("target", "cabin"),
        point("trigger_relay").key("target", "call").key("pathtarget", "high"),
    ]
    .into_iter()
    .fold(course, Course::entity)
}

/// A hatch in the floor that opens when shot.
pub fn hatch(course: Course, x: i32) -> Course {
    course.entity(across("func_door", x + 64, x + 256, 14).key("angle", -2).key("health", 1).key("wait", 0.5))
}

/// A press overhead that crushes grenades, and a paddle that they jam.
pub fn press(course: Course, x: i32) -> Course {
    let ram = Entity::new("func_door").volume([x + 40, 20, 100], [x + 340, HALF_WIDTH, 160]).key("dmg", 1);
    let paddle = Entity::new("func_rotating").at([x + 192, 0, 0]).volume([-90, -30, 0], [90, 30, 12]);
    course
        .entity(ram.keys("angle=-2 lip=-38 speed=60 wait=0.1 targetname=ram"))
        .entity(Entity::new("func_timer").at([x, 0, 380]).keys("spawnflags=1 wait=2 target=ram"))
        .entity(paddle.keys("spawnflags=33 speed=200 dmg=1"))
}

/// Bolts along the corridor, power-ups against them, and a pad that works once.
pub fn gauntlet(course: Course, x: i32) -> Course {
    let gun = |y| Entity::new("target_blaster").at([x + 380, y, 30]).keys("angle=180 speed=150 targetname=guns");
    [
        Entity::new("func_timer").at([x, 0, 380]).keys("spawnflags=1 wait=0.4 target=guns"),
        gun(-70),
        gun(-35),
        gun(0),
        gun(35),
        gun(70),
        Entity::new("item_pack").at([x, 0, 24]),
        Entity::new("item_power_shield").at([x + 40, 0, 24]),
        Entity::new("item_invulnerability").at([x + 200, 60, 24]),
        across("trigger_push", x + 300, x + 320, 400).keys("angle=-1 speed=30 spawnflags=1"),
    ]
    .into_iter()
    .fold(course, Course::entity)
}
