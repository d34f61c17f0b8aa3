//! Each forgery is encoded anew, so its checksum is right.

use jump_runs::replay::{Event, EventKind, FrameMark, Inputs, Replay, Track};
use jump_runs::{RunTime, Verdict, review};
use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, Server, Team};
use jump_verifier::Verifier;

use super::circuits::*;
use super::{bests, verifier_for};

const AHEAD: Input = Input::FORWARD.looking(0.0, 0.0);

/// An honest run, and a verifier that has the true map.
struct Case {
    honest: Replay,
    verifier: Verifier,
    _server: Server,
}

impl Case {
    fn on(course: Course) -> Self {
        let (server, honest) = record(course);
        let mut verifier = verifier_for(server.sandbox());
        assert_eq!(verifier.verify(&honest).unwrap(), Verdict::Verified);
        Self { honest, verifier, _server: server }
    }

    fn verdict_after(&mut self, forge: impl FnOnce(&mut Replay)) -> Verdict {
        let mut replay = self.honest.clone();
        forge(&mut replay);
        self.verifier.verify(&Replay::decode(&replay.encode()).unwrap()).unwrap()
    }

    /// Asserts a mismatch whose reason has these words, and returns its command and distance.
    #[track_caller]
    fn catches(&mut self, words: &str, forge: impl FnOnce(&mut Replay)) -> (u32, f32) {
        match self.verdict_after(forge) {
            Verdict::Mismatch { command, distance, reason } if reason.contains(words) => (command, distance),
            other => panic!("expected a mismatch with {words:?}, not {other}"),
        }
    }

    /// The best kind of forgery: a flawless run on an altered map, which claims to be of the true one.
    #[track_caller]
    fn catches_run_on(&mut self, words: &str, altered: Course) -> (u32, f32) {
        let (_server, mut forged) = record(altered);
        forged.header.run.fingerprint = self.honest.header.run.fingerprint;
        self.catches(words, |replay| *replay = forged)
    }

    #[track_caller]
    fn cannot_tell(&mut self, words: &str, change: impl FnOnce(&mut Replay)) {
        let verdict = self.verdict_after(change);
        assert!(matches!(&verdict, Verdict::Unverifiable { reason } if reason.contains(words)), "{verdict}");
    }
}

fn record(course: Course) -> (Server, Replay) {
    let mut server = Server::on(course);
    let ann = server.join("Ann", Team::Hard);
    server.wait(3000);
    server.hold(ann, AHEAD.jumping(), 200);
    server.finish_with(ann, AHEAD);
    let replay = bests(server.sandbox()).remove(0);
    (server, replay)
}

fn inputs(replay: &mut Replay) -> &mut Inputs {
    replay.inputs.as_mut().unwrap()
}

fn claim_the_time_of_its_commands(replay: &mut Replay) {
    let time = replay.command_time().unwrap();
    let run = &mut replay.header.run;
    (run.time, run.command_time, run.wall_time) = (time, Some(time), time);
}

fn without<T: Copy>(track: &Track<T>, gap: &std::ops::Range<u32>) -> Track<T> {
    (0..).zip(track.iter()).filter(|(index, _)| !gap.contains(index)).map(|(_, &item)| item).collect()
}

#[test]
fn a_lower_time_and_removed_commands_are_caught() {
    let mut case = Case::on(Course::lane());
    let lower = RunTime::from_ms(case.honest.header.run.time.ms() - 1);
    case.catches("by the command clock", |replay| replay.header.run.time = lower);
    case.catches("they add up to", |replay| {
        (replay.header.run.time, replay.header.run.command_time) = (lower, Some(lower))
    });
    case.catches("the timer runs from", |replay| {
        replay.header.span.start += 10;
        replay.header.span.zero_at += 80;
        claim_the_time_of_its_commands(replay);
    });
    case.catches("does not let it finish", |replay| {
        replay.header.span.finish = replay.header.span.finish.map(|finish| finish - 10);
        claim_the_time_of_its_commands(replay);
    });

    let gap = case.honest.header.span.start + 200..case.honest.header.span.start + 210;
    let found = case.catches("the inputs lead to", |replay| {
        let closed = |index: u32| index - index.saturating_sub(gap.start).min(10);
        replay.path = without(&replay.path, &gap);
        replay.events = replay.events.iter().map(|&event| Event { sample: closed(event.sample), ..event }).collect();
        replay.header.span.finish = replay.header.span.finish.map(closed);
        let inputs = inputs(replay);
        inputs.commands = without(&inputs.commands, &gap);
        inputs.frames =
            inputs.frames.iter().map(|&mark| FrameMark { commands: closed(mark.commands), ..mark }).collect();
        claim_the_time_of_its_commands(replay);
    });
    assert!(found.0 == gap.start && (20.0..28.0).contains(&found.1), "{found:?}");
}

#[test]
fn a_shifted_start_is_caught() {
    let mut case = Case::on(Course::lane());
    let further = || Course::lane().without("info_player_start").spawn([64, 0, 25], 0);
    assert_eq!(case.catches_run_on("does not start at a spawn point", further()), (0, 64.0));

    let (_server, mut forged) = record(further());
    forged.header.run.fingerprint = case.honest.header.run.fingerprint;
    inputs(&mut forged).beginning.spawn[0] = 0;
    case.catches("at rest below its spawn point", |replay| *replay = forged.clone());
    inputs(&mut forged).beginning.skipped_ms = 0;
    case.catches("does not begin as a player spawns", |replay| *replay = forged);
    case.catches("at rest below", |replay| inputs(replay).beginning.velocity[0] = 2400);
}

#[test]
fn an_invented_push_or_teleport_and_changed_gravity_are_caught() {
    let plain = || circuit("plain", "", &[|course, _| course]);
    let mut case = Case::on(plain());
    case.catches_run_on("the inputs give a velocity", pad(plain(), 128));
    let shortcut = Entity::new("trigger_teleport").volume([100, -96, 0], [110, 96, 400]).key("target", "exit");
    let exit = Entity::new("info_teleport_destination").at([400, 0, 40]).key("targetname", "exit");
    assert!(case.catches_run_on("the inputs lead to", plain().entity(shortcut).entity(exit)).1 > 250.0);
    case.catches_run_on("the inputs", plain().world_key("mset", "health 999 gravity 700"));
    case.catches("nothing on the map causes Push", |replay| {
        let push =
            Event { sample: replay.header.span.start + 5, kind: EventKind::Push { entity: 1, velocity: [8000, 0, 0] } };
        replay.events = [push].into_iter().collect();
    });
}

#[test]
fn a_skipped_checkpoint_is_caught() {
    let finish = || Entity::new("trigger_finish").volume([850, -128, 0], [900, 128, 100]);
    let with_checkpoint_at =
        |at| Course::lane().entity(finish()).world_key("mset", "checkpoint_total 1").point("cpbox_small", at);
    let mut case = Case::on(with_checkpoint_at([400, 0, 24]));
    case.catches("checkpoints are not passed at the times", |replay| {
        replay.header.run.splits[0] = RunTime::from_ms(500)
    });

    let mut server = Server::on(with_checkpoint_at([400, 100, 24]));
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::LEFT, 400);
    server.run_to_finish(ann);
    case.honest.header.run.fingerprint = bests(server.sandbox())[0].header.run.fingerprint;
    case.verifier = verifier_for(server.sandbox());
    case.catches("does not let it finish", |_| {});
}

#[test]
fn a_lift_moved_faster_is_caught() {
    fn fast_lift(course: Course, x: i32) -> Course {
        let lift = Entity::new("func_plat").volume([x + 64, -96, 0], [x + 192, 96, 120]);
        course.block([x + 192, -96, 0], [x + 256, 96, 120]).entity(lift.key("speed", 600).key("accel", 200))
    }
    let mut case = Case::on(circuit("lift", "", &[lift]));
    case.catches_run_on("the inputs lead to", circuit("lift", "", &[fast_lift]));

    // More frames between the commands move a lift faster too, and the path then agrees with the map.
    let mut server = Server::on(circuit("lift", "", &[lift]));
    let ann = server.join("Ann", Team::Hard);
    server.press(ann, AHEAD);
    server.until("the lift", |server| server.origin(ann).x > 240.0);
    server.set_link(ann, jump_testbed::Link { speed: 0.25, ..Default::default() });
    server.finish_with(ann, AHEAD);
    let slowed = bests(server.sandbox()).remove(0);
    assert_eq!(case.verifier.verify(&slowed).unwrap(), Verdict::Verified);
    case.catches("what the timer charges", |replay| {
        *replay = slowed;
        replay.header.run.clock = jump_runs::Clock::Command;
        claim_the_time_of_its_commands(replay);
    });
}

#[test]
fn a_map_that_begins_in_a_state_that_play_cannot_give_is_caught() {
    let shuttle = |speed: i32, far_x: i32| {
        let corner =
            |name, next, x| Entity::new("path_corner").at([x, 64, 200]).key("targetname", name).key("target", next);
        let car = Entity::new("func_train").volume([0, 64, 200], [32, 96, 216]).key("target", "a").key("speed", speed);
        Course::lane().entity(car).entity(corner("a", "b", 0)).entity(corner("b", "a", far_x))
    };
    let mut case = Case::on(shuttle(100, 400));
    case.catches_run_on("the func_train at 16 80 208", shuttle(130, 400));
    case.catches_run_on("is off its track", shuttle(100, 900));

    let wall = || Entity::new("func_wall").volume([300, 64, 0], [316, 128, 64]).key("targetname", "wall");
    let start = |key| Entity::new("trigger_always").at([0, 0, 64]).key(key, "wall");
    let mut case = Case::on(Course::lane().entity(wall()).entity(start("target")));
    case.catches_run_on("cannot appear or vanish", Course::lane().entity(wall()).entity(start("killtarget")));
}

#[test]
fn invented_excuses_and_frames_deleted_under_the_first_rules_are_flagged() {
    let mut case = Case::on(Course::lane());
    let without_frames = case.verdict_after(|replay| {
        replay.header.setup.as_mut().unwrap().rules_version = 1;
        inputs(replay).frames.clear();
    });
    let excused = case.verdict_after(|replay| {
        replay.header.setup.as_mut().unwrap().engine = "R1Q2 b8012".to_owned();
        replay.header.span.finish = replay.header.span.finish.map(|finish| finish - 10);
        claim_the_time_of_its_commands(replay);
    });
    for (verdict, words) in [(without_frames, "only 0 server frames"), (excused, "does not let it finish")] {
        assert!(review::flag_of(&verdict).is_some_and(|flag| flag.detail.contains(words)), "{verdict}");
    }
    assert_eq!(review::flag_of(&case.verdict_after(|replay| *replay = replay.without_inputs())), None);
}

#[test]
fn what_cannot_be_checked_is_not_held_against_a_run() {
    let mut case = Case::on(Course::lane());
    fn setup(replay: &mut Replay) -> &mut jump_runs::replay::Setup {
        replay.header.setup.as_mut().unwrap()
    }
    case.cannot_tell("imported", |replay| (replay.header.setup, replay.inputs) = (None, None));
    case.cannot_tell("public copy", |replay| *replay = replay.without_inputs());
    case.cannot_tell("cut before the finish", |replay| replay.header.span.finish = None);
    case.cannot_tell("not in the verifier's folder", |replay| replay.header.run.map = "other".parse().unwrap());
    case.cannot_tell("version 99 of the rules", |replay| setup(replay).rules_version = 99);
    case.cannot_tell("does not go back to the spawn", |replay| inputs(replay).beginning.from_spawn = false);
    let (_server, lighter) = record(Course::lane().world_key("mset", "gravity 700"));
    case.cannot_tell("differs in its map settings", |replay| *replay = lighter.clone());

    assert_eq!(case.verdict_after(|replay| setup(replay).engine = "R1Q2 b8012".to_owned()), Verdict::Verified);
    case.cannot_tell("an engine that is not here, R1Q2 b8012; at command", |replay| {
        let fingerprint = replay.header.run.fingerprint;
        *replay = lighter;
        (replay.header.run.fingerprint, setup(replay).engine) = (fingerprint, "R1Q2 b8012".to_owned());
    });
}

#[test]
fn a_bolt_that_no_blaster_fires_is_caught() {
    let course = |damage: i32| {
        let gun = Entity::new("target_blaster").at([0, 100, 200]).keys("targetname=gun speed=100").key("dmg", damage);
        Course::lane()
            .entity(Entity::new("func_timer").keys("spawnflags=1 wait=0.1 pausetime=-1 target=gun"))
            .entity(gun)
    };
    Case::on(course(5)).catches_run_on("no blaster fires", course(500));
}
