//! No honest run may fail to verify.

use jump_mapfile::{Class, Role};
use jump_runs::replay::{EventKind, Replay, Stance, Weapon};
use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, Server, Setup, Team, Vec3, test_data};

use super::circuits::*;
use super::{all_verified, bot};

const BOTS: usize = 5;
const RUNS_EACH: u32 = 8;

/// Has 40 random runs set and verified. `JUMP_TEST_SEED` gives other runs.
fn random_runs(course: Course) -> Vec<Replay> {
    let seed = std::env::var("JUMP_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut server = Server::on(course);
    bot::play(&mut server, seed, BOTS, RUNS_EACH);
    let replays = all_verified(server.sandbox());
    assert!(replays.len() >= BOTS * RUNS_EACH as usize);
    let is_trimmed = |replay: &Replay| replay.inputs.as_ref().unwrap().beginning.skipped_ms > 0;
    assert!(replays.iter().any(is_trimmed) && !replays.iter().all(is_trimmed));
    replays
}

/// How many of the runs have such an event.
fn with(replays: &[Replay], is_wanted: fn(EventKind) -> bool) -> usize {
    replays.iter().filter(|replay| replay.events.iter().any(|event| is_wanted(event.kind))).count()
}

fn carried(replays: &[Replay]) -> usize {
    replays.iter().filter(|replay| replay.path.iter().any(|sample| sample.stance.contains(Stance::CARRIED))).count()
}

fn is_block(kind: EventKind) -> bool {
    matches!(kind, EventKind::Outside { action: 2, .. })
}

#[test]
fn random_runs_through_shared_doors_verify() {
    let replays = random_runs(circuit("doors", "", &[doors, gate, hinged_door]));
    assert!(with(&replays, |kind| matches!(kind, EventKind::Outside { .. })) >= 30 && with(&replays, is_block) >= 3);
}

#[test]
fn random_runs_on_lifts_and_trains_verify() {
    let replays = random_runs(circuit("lifts", "", &[train, lift]));
    assert!(carried(&replays) >= 30);
}

#[test]
fn random_runs_over_turning_floors_verify() {
    let replays = random_runs(circuit("turning", "", &[turntable, turntable]));
    assert!(carried(&replays) >= 30 && with(&replays, is_block) >= 3);
}

#[test]
fn random_runs_through_teleporters_and_pads_verify() {
    let replays = random_runs(circuit("pads", "checkpoint_total 1", &[pad, checkpoint, teleporter]));
    assert!(with(&replays, |kind| matches!(kind, EventKind::Push { .. })) >= 30);
    assert_eq!(with(&replays, |kind| matches!(kind, EventKind::Teleport { .. })), replays.len());
    assert!(replays.iter().all(|replay| replay.header.run.splits.len() == 1));
}

#[test]
fn random_runs_with_rockets_and_grenades_verify() {
    let replays = random_runs(circuit("arms", "rocket 1", &[armoury, hatch, lift]));
    assert!(with(&replays, |kind| matches!(kind, EventKind::Explosion { weapon: Weapon::RocketLauncher, .. })) >= 10);
    assert!(with(&replays, |kind| matches!(kind, EventKind::Explosion { weapon: Weapon::GrenadeLauncher, .. })) >= 10);
    assert!(with(&replays, |kind| matches!(kind, EventKind::Knockback { .. })) >= 10);
    assert!(with(&replays, |kind| matches!(kind, EventKind::Order { .. })) >= 10);
}

#[test]
fn random_runs_whose_grenades_jam_movers_verify() {
    let replays = random_runs(circuit("presses", "rocket 1", &[armoury, press]));
    let jammed = with(&replays, |kind| matches!(kind, EventKind::Outside { action: 3, .. }));
    assert!(jammed >= 5, "{jammed}");
}

#[test]
fn random_runs_among_bolts_and_power_ups_verify() {
    let replays = random_runs(circuit("gauntlet", "checkpoint_total 1", &[gauntlet, checkpoint]));
    let hit = with(&replays, |kind| matches!(kind, EventKind::Knockback { .. }));
    assert!(hit >= 20, "{hit}");
}

/// A new class is in this at once. The failure names it if a table lacks it, or if the audit does not allow what its
/// use has done to it.
#[test]
fn a_run_verifies_after_every_class_has_been_used() {
    use Class::*;
    let moves_the_start = [Worldspawn, PlayerStart, PlayerDeathmatch, PlayerTeam1, PlayerTeam2, FlagTeam1, FlagTeam2];
    let room = Course::room("all").entity(Entity::new("trigger_finish").volume([200, -300, 0], [232, 2048, 200]));
    let mut course = room.entity(Entity::new("trigger_always").keys("target=all delay=1.5"));
    course = course.entity(Entity::new("path_corner").at([0, 1500, 600]).keys("targetname=far"));
    for (place, class) in (0..).zip(Class::all().filter(|class| !moves_the_start.contains(class))) {
        let [x, y] = [place % 20 * 190 - 1900, -400 - place / 20 * 170];
        let entity = Entity::new(class.name()).keys("targetname=all target=far count=2 noise=x");
        course = course.entity(match class.role() {
            Role::Brush => entity.volume([x, y, 100], [x + 32, y + 32, 132]),
            // This flag keeps a monster hidden until it is used.
            _ => entity.at([x, y, 100]).key("spawnflags", 2),
        });
    }
    let mut server = Server::on(course);
    let console = server.console_lines().join("\n");
    assert!(!console.contains("is missing from") && !console.contains("more entities have faults"), "{console}");
    server.wait(2000);
    let ann = server.join("Ann", Team::Hard);
    server.finish_with(ann, Input::FORWARD);
    assert_eq!(all_verified(server.sandbox()).len(), 1);
}

#[test]
fn random_runs_among_all_other_machinery_verify() {
    let replays = random_runs(circuit("works", "", &[machinery]));
    assert!(with(&replays, |kind| matches!(kind, EventKind::Outside { .. })) >= 20);
}

/// Each map gets a finish that appears on its spawn point after a while, so that a recall ends the run.
#[test]
fn wanderings_on_real_maps_verify() {
    let Some(folder) = test_data("JUMP_TEST_MAPS") else { return };
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "bsp")) {
        let map = path.file_stem().unwrap().to_str().unwrap();
        let msets = "ezmode 1\ndamage 0\nsinglespawn 1\nrocket 1\nblaster 1";
        let mut server = Setup::from_bsp(&path).file(format!("ent/{map}.cfg"), msets).start();
        let ann = server.join("Ann", Team::Hard);
        let Vec3 { x, y, z } = server.origin(ann);
        let finish = format!(
            r#"{{ "classname" "trigger_always" "delay" "25" "target" "finisher" }}
            {{ "classname" "target_spawner" "targetname" "finisher" "target" "weapon_railgun" "origin" "{x} {y} {z}" }}"#
        );
        server.sandbox().write(format!("ent/{map}.add"), finish).unwrap();
        server.gamemap(map);
        let bob = server.join("Bob", Team::Easy);
        server.command(ann, "team hard");
        server.wait(3000);
        server.hold(ann, Input::CROUCH, 50);
        server.send(ann, "store");
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..25 {
            for player in [ann, bob] {
                let keys =
                    Input { up: 200 * random.i16(0..2), attack: player == ann && random.bool(), ..Input::FORWARD };
                server.press(player, keys.looking(0.0, random.f32() * 360.0));
            }
            server.wait(1000);
        }
        if server.inbox(ann).line_with("finished in").is_none() {
            server.send(ann, "recall");
            server.finish_with(ann, Input::CROUCH);
        }
        server.press(ann, Input::IDLE);
        server.rename(ann, "Eve");
        // She spawns on the finish, so her first command has to be long enough to take any time.
        server.send(ann, "kill");
        server.think(ann, Input::CROUCH.command(60, Default::default(), [0; 3]));
        server.settle();
        assert_eq!(all_verified(server.sandbox()).len(), 2, "{map}");
    }
}

#[test]
fn a_run_with_a_lift_and_a_rocket_verifies_from_its_replay_alone() {
    let course = circuit("both", "rocket 1", &[lift])
        .entity(Entity::new("trigger_weapon").volume([-100, -96, 0], [100, 96, 100]).key("weapon", 7));
    let mut server = Server::on(course);
    let ann = server.join("Ann", Team::Hard);
    server.wait(60_000);
    server.hold(ann, Input::JUMP.attacking().looking(89.0, 0.0), 200);
    server.wait(2000);
    server.finish_with(ann, Input::FORWARD.looking(0.0, 0.0));
    server.kill();

    let replays = all_verified(server.sandbox());
    assert_eq!((carried(&replays), with(&replays, |kind| matches!(kind, EventKind::Knockback { .. }))), (1, 1));
}

#[test]
fn start_lines_deaths_and_recalls_within_a_run_verify() {
    let course = Course::lane()
        .world_key("mset", "ezmode 1 blaster 1")
        .entity(Entity::new("trigger_hurt").volume([-128, -128, 0], [-100, 128, 100]).key("dmg", 9999))
        .entity(Entity::new("start_line").volume([100, -120, 4], [110, 120, 100]));
    let mut server = Server::on(course);
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::BACK, 1000);
    assert!(server.inbox(ann).centerprints.iter().any(|text| text.contains("start again")));
    server.hold(ann, Input::ATTACK, 2000);
    server.hold(ann, Input::FORWARD, 1000);
    server.send(ann, "store");
    server.hold(ann, Input::FORWARD.jumping(), 500);
    server.send(ann, "velstore on");
    server.send(ann, "recall");
    server.run_to_finish(ann);

    let replays = all_verified(server.sandbox());
    assert_eq!(replays[0].events.iter().filter(|event| matches!(event.kind, EventKind::Order { .. })).count(), 2);
}

#[test]
fn a_run_that_was_charged_for_held_back_commands_verifies() {
    let mut server = Server::on(circuit("held", "", &[lift]));
    let ann = server.join("Ann", Team::Hard);
    server.press(ann, Input::FORWARD.looking(0.0, 0.0));
    server.until("the lift", |server| server.origin(ann).x > 250.0);
    server.withhold(ann);
    server.wait(1200);
    server.release(ann);
    server.finish_with(ann, Input::FORWARD.looking(0.0, 0.0));

    let replay = all_verified(server.sandbox()).remove(0);
    // The lift takes this long to rise, which is all that the stall spared her.
    let charge = replay.header.run.time.ms() - replay.command_time().unwrap().ms();
    assert!((400..800).contains(&charge), "{charge}");
    assert!(jump_runs::review::flags(&replay).iter().any(|flag| flag.kind == "stall"));
}
