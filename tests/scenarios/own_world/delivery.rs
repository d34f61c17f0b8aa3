//! A run is a function of its start and its inputs, however they are delivered and whoever else plays.

use std::time::Duration;

use jump_ffi::{Buttons, UserCmd, units};
use jump_runs::WorldKind;
use jump_runs::replay::{Event, EventKind, Replay, Sample, Stance};
use jump_testbed::course::{Brush, Entity};
use jump_testbed::{Course, Input, PlayerId, Server, Vec3};

use crate::verify::all_verified;
use crate::verify::circuits::*;
use crate::weapons::range;

/// Far more play than any course takes.
const SCRIPT_MS: u32 = 90_000;

#[derive(Clone, Copy)]
enum Row {
    Move(UserCmd),
    Typed(&'static str),
    Hand(u8),
}

/// How many milliseconds of commands have arrived by a frame, given how many have been made.
type Delivery = fn(made: u32, random: &mut fastrand::Rng) -> u32;

const DELIVERIES: [(&str, Delivery); 6] = [
    ("perfect", |made, _| made),
    ("jitter", |made, random| made.saturating_sub(random.u32(..180))),
    ("batches", |made, _| made / 240 * 240),
    ("stalls", |made, _| if made % 2500 > 1100 { made - made % 2500 + 1100 } else { made }),
    ("fast", |made, _| made * 8 / 5),
    ("slow", |made, _| made * 3 / 4),
];

fn hazards(course: Course, x: i32) -> Course {
    course
        .brush(Brush::cuboid([x, -96, 0], [x + 48, 96, 8]).lava())
        .brush(Brush::cuboid([x + 150, -96, 0], [x + 190, 96, 8]).slime())
        .brush(Brush::cuboid([x + 200, -96, 0], [x + 300, 96, 100]).water())
        .entity(Entity::new("trigger_hurt").volume([x + 100, -96, 0], [x + 140, 96, 400]).key("dmg", 3))
}

/// Hands out three weapons, and then the BFG and the launchers.
fn arsenal(course: Course, x: i32, first: [i32; 3]) -> Course {
    let zone = |at: i32| Entity::new("trigger_weapon").volume([at, -96, 0], [at + 8, 96, 400]);
    let weapons = (0..).zip(first.into_iter().chain([0, 6, 7]));
    weapons.fold(course, |course, (index, weapon)| course.entity(zone(x + 56 * index).key("weapon", weapon)))
}

/// Any three seeds in a row have every obstacle and weapon between them.
fn course(seed: u64, random: &mut fastrand::Rng) -> Course {
    let all: [Obstacle; 12] =
        [lift, gate, machinery, turntable, doors, hazards, train, teleporter, hatch, hinged_door, gauntlet, press];
    let mut obstacles = all[seed as usize % 3 * 4..][..4].to_vec();
    obstacles.push(pad);
    random.shuffle(&mut obstacles);
    let arsenals: [Obstacle; 3] = [
        |course, x| arsenal(course, x, [3, 5, 9]),
        |course, x| arsenal(course, x, [2, 4, 8]),
        |course, x| arsenal(course, x, [11, 5, 3]),
    ];
    obstacles.insert(0, arsenals[seed as usize % 3]);
    circuit("course", "rocket 1 weapons 1 bfg 1 ", &obstacles).without("info_player_deathmatch").spawn([0, 0, 25], 0)
}

fn script(random: &mut fastrand::Rng) -> Vec<Row> {
    let (mut rows, mut ms, mut yaw) = (Vec::new(), 0, 0.0);
    while ms < SCRIPT_MS {
        let is_firing = random.u8(..5) == 0;
        let keys = UserCmd {
            forward: if ms > 0 && random.u8(..8) == 0 { 0 } else { 400 },
            side: random.choice([-200, 0, 0, 0, 200]).unwrap(),
            up: random.choice([200, 200, 0, 0, 0, 0, 0, -200]).unwrap(),
            buttons: if is_firing { Buttons::ATTACK } else { Buttons::empty() },
            ..UserCmd::default()
        };
        let (msec, end) = (random.choice([8, 8, 8, 11, 16, 33]).unwrap(), ms + random.u32(30..250));
        while ms < end {
            yaw = 0.97 * yaw + 8.0 * (random.f32() - 0.5);
            let angles = [if is_firing { 70.0 } else { 5.0 }, yaw, 0.0].map(units::angle_to_short);
            let msec = msec + random.u8(..2);
            rows.push(Row::Move(UserCmd { msec, angles, ..keys }));
            ms += u32::from(msec);
        }
        rows.extend((random.u8(..12) == 0).then_some(Row::Typed("weapnext")));
        rows.extend((ms % 16 == 0).then_some(Row::Hand((ms % 3) as u8)));
    }
    rows
}

struct Runner {
    id: PlayerId,
    name: &'static str,
    delivery: Delivery,
    sent_rows: usize,
    sent_ms: u32,
}

impl Runner {
    /// Adds the moves that have arrived to everybody's. What is typed goes to the server, after the moves before it.
    fn deliver(&mut self, server: &mut Server, rows: &[Row], arrived: u32, moves: &mut Vec<(PlayerId, UserCmd)>) {
        while let Some(&row) = rows.get(self.sent_rows).filter(|_| self.sent_ms < arrived) {
            match row {
                Row::Move(command) => {
                    moves.push((self.id, command));
                    self.sent_ms += u32::from(command.msec);
                }
                Row::Hand(hand) => {
                    server.think_all(moves.drain(..));
                    server.set_userinfo(self.id, &format!("\\name\\{}\\hand\\{hand}", self.name));
                }
                Row::Typed(line) => {
                    server.think_all(moves.drain(..));
                    server.send(self.id, line);
                }
            }
            self.sent_rows += 1;
        }
    }
}

/// All start at one instant, and get in each other's way as far as they can, until they finish or the rows end.
fn play(server: &mut Server, team: &str, rows: &[Row], deliveries: &[(&'static str, Delivery)], frame_ms: u32) {
    let mut random = fastrand::Rng::with_seed(7);
    let join = |&(name, delivery): &(&'static str, Delivery)| Runner {
        id: server.connect(name),
        name,
        delivery,
        sent_rows: 0,
        sent_ms: 0,
    };
    let mut runners: Vec<Runner> = deliveries.iter().map(join).collect();
    runners.iter().for_each(|runner| server.silence(runner.id));
    server.until("the fifth second", |server| server.now().as_secs() >= 5);
    runners.iter().for_each(|runner| server.send(runner.id, team));
    server.set_frame_interval(Duration::from_millis(frame_ms.into()));
    for frame in 1.. {
        let has_finished =
            |runner: &Runner| server.inbox(runner.id).line_with(&format!("{} finished in", runner.name)).is_some();
        runners.retain(|runner| runner.sent_rows < rows.len() && !has_finished(runner));
        if runners.is_empty() {
            return;
        }
        let mut moves = Vec::new();
        for runner in &mut runners {
            runner.deliver(server, rows, (runner.delivery)(frame * frame_ms, &mut random), &mut moves);
        }
        server.think_all(moves);
        server.frame();
    }
}

/// The path and the events up to the finish.
fn course_of(replay: &Replay) -> (Vec<Sample>, Vec<Event>) {
    let finish = replay.header.span.finish.unwrap();
    let counts = |event: &&Event| event.sample < finish && !matches!(event.kind, EventKind::Rates(_));
    (
        replay.path.iter().take(finish as usize + 1).copied().collect(),
        replay.events.iter().filter(counts).copied().collect(),
    )
}

fn check(seed: u64) {
    let seed = seed + std::env::var("JUMP_TEST_SEED").map_or(0, |seed| 3 * seed.parse::<u64>().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let (course, rows) = (course(seed, &mut random), script(&mut random));
    let mut replays = Vec::new();
    for (deliveries, frame_ms) in [(&DELIVERIES[..], 100), (&DELIVERIES[..1], 270)] {
        let mut server = super::start(&course, true);
        play(&mut server, "team hard", &rows, deliveries, frame_ms);
        server.players().into_iter().for_each(|player| server.disconnect(player));
        server.settle();
        replays.extend(all_verified(server.sandbox()));
    }

    assert_eq!(replays.len(), DELIVERIES.len() + 1);
    let (path, events) = course_of(&replays[0]);
    assert!(path.iter().any(|sample| sample.stance.contains(Stance::CARRIED)), "no mover met the run");
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Knockback { .. })), "no blast met the run");
    for replay in &replays {
        let (name, (their_path, their_events)) = (replay.header.run.player, course_of(replay));
        assert_eq!(WorldKind::of(&replay.header.extras), WorldKind::Own);
        assert_eq!(path.iter().zip(&their_path).position(|(ours, theirs)| ours != theirs), None, "{name}, seed {seed}");
        assert_eq!(their_events, events, "{name}, seed {seed}");
        assert_eq!(replay.command_time(), replays[0].command_time(), "{name}, seed {seed}");
    }
}

#[test]
fn with_a_lift_a_gate_a_turntable_and_all_other_machinery() {
    check(0);
}

#[test]
fn with_doors_hazards_a_train_and_a_teleporter() {
    check(1);
}

#[test]
fn with_a_hatch_a_hinged_door_bolts_and_a_press() {
    check(2);
}

fn held(input: Input, ms: usize) -> Vec<Row> {
    vec![Row::Move(input.command(8, UserCmd::default(), [0; 3])); ms / 8]
}

/// The place and health in which the rows leave a player, which every delivery must agree on. The engine has one world.
fn outcome(course: Course, team: &str, rows: &[Vec<Row>]) -> (Vec3, i16) {
    const HEALTH: usize = 1;
    let mut server = super::start(&course, false);
    play(&mut server, team, &rows.concat(), &DELIVERIES, 100);
    let of = |player| (server.origin(player), server.state(player).stats[HEALTH]);
    let outcomes: Vec<_> = server.players().into_iter().map(of).collect();
    assert_eq!(outcomes, [outcomes[0]; DELIVERIES.len()]);
    outcomes[0]
}

#[test]
fn on_a_jetpack() {
    let rows = [held(Input::JUMP, 2000), held(Input::FORWARD.looking(-20.0, 30.0), 1250)];
    let (origin, _) = outcome(range("", &["item_jet"]), "team hard", &rows);
    assert!(origin.z > 300.0 && origin.x > 100.0, "{origin}");
}

#[test]
fn on_the_hook() {
    let aim = Input::IDLE.looking(-45.0, 0.0);
    let rows = [held(aim, 1000), vec![Row::Typed("hook")], held(aim, 1600), vec![Row::Typed("unhook")], held(aim, 250)];
    let (origin, _) = outcome(range("", &[]), "team easy", &rows);
    assert!(origin.z > 200.0 && origin.x > 200.0, "{origin}");
}

#[test]
fn while_drowning() {
    let course = range("regen 0", &[]).brush(Brush::cuboid([-99, -99, 0], [99, 99, 500]).water());
    let (_, health) = outcome(course, "team hard", &[held(Input::IDLE, 16_000)]);
    assert_eq!(health, 400 - (4 + 6 + 8 + 10));
}

#[test]
fn movers_that_no_run_meets_end_up_alike_too() {
    let mut server =
        super::start(&circuit("course", "", &[machinery]).without("info_player_deathmatch").spawn([0, 0, 25], 0), true);
    let watcher = server.connect("Watcher");
    play(&mut server, "team hard", &[held(Input::FORWARD, 900), held(Input::IDLE, 14_000)].concat(), &DELIVERIES, 100);
    // Movers that were drawn beside their places ease back.
    server.wait(3000);
    let brushes = |player| {
        let seen = server.entities_seen_by(player).into_iter().filter(|entity| entity.packed_solid() != 0);
        seen.map(|entity| (entity.model.get(), entity.origin, entity.angles)).collect::<Vec<_>>()
    };
    let runners: Vec<_> = server.players().into_iter().filter(|&player| player != watcher).map(brushes).collect();
    assert!(runners[0].len() > 8 && runners[0] != brushes(watcher), "{:?}", runners[0]);
    runners.iter().for_each(|theirs| assert_eq!(theirs, &runners[0]));
}
