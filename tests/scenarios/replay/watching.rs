use jump_ffi::{MoveFlags, MoveKind, cs};
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};

use super::{fixture, set_time, with_fixture, with_stored};
use crate::spine::hud_texts;
use crate::weapons::{ROCKET_MODEL as ROCKET, in_hand, range};

const ROCKET_EXPLOSION: u8 = 7;

/// A viewer of the fixture, paused at a moment.
fn paused_at(server: &mut Server, seconds: f32) -> PlayerId {
    let viewer = server.connect("Vic");
    server.command(viewer, "replay");
    server.send(viewer, "rpause");
    server.command(viewer, &format!("rseek {seconds}"));
    viewer
}

fn x_in_next_frames<const N: usize>(server: &mut Server, viewer: PlayerId) -> [f32; N] {
    [(); N].map(|()| {
        server.frame();
        server.origin(viewer).x
    })
}

fn press_once(server: &mut Server, player: PlayerId, keys: Input) {
    server.tap(player, keys);
    server.tap(player, Input::IDLE);
}

#[test]
fn a_viewer_passes_the_finish_and_gains_nothing() {
    let mut server = Server::on(Course::lane());
    set_time(&mut server, "Ann", 0);
    let bob = server.join("Bob", Team::Hard);
    assert_eq!(server.command(bob, "replay"), ["Replaying Ann, 2.984 seconds."]);
    assert_eq!((server.state(bob).movement.kind, server.body(bob)), (MoveKind::FREEZE, None));
    server.until("the end", |server| server.inbox(bob).line_with("The replay is over.").is_some());
    assert!(server.origin(bob).x > 860.0);
    assert_eq!(server.maptimes(), [("Ann", "2.984")]);

    server.command(bob, "team hard");
    server.wait(500);
    assert_eq!(server.run_to_finish(bob).time, "2.984");
}

#[test]
fn every_way_to_name_a_run_finds_it_or_says_why_not() {
    let mut server = Server::on(Course::lane());
    let vic = server.connect("Vic");
    assert_eq!(server.command(vic, "replay now"), ["Nobody has set a time since this map was loaded."]);
    assert_eq!(server.command(vic, "replay list"), ["lane has no times yet."]);
    let slow = set_time(&mut server, "15", 200);
    set_time(&mut server, "2t", 0);
    for (choice, answer) in [
        ("", "Replaying 2t, 2.984"),
        ("2", "Replaying 15, 3."),
        ("self", "Replaying 15, 3."),
        ("now", "Replaying 2t, 2.984"),
        ("2T", "Replaying 2t, 2.984"),
        ("name 15", "Replaying 15, 3."),
        ("15", "Replaying 15, 3."),
        ("#15", "lane has no time at rank 15."),
        ("Zed", "Zed has no time on lane."),
        ("list", "Replays of lane"),
    ] {
        let lines = server.command(slow, &format!("replay {choice}"));
        assert!(lines[0].starts_with(answer), "{choice}: {lines:?}");
    }
}

#[test]
fn joining_a_team_cancels_a_replay_that_is_still_loading() {
    let mut server = with_fixture().start();
    let vic = server.connect("Vic");
    server.send(vic, "replay");
    assert_eq!(server.command(vic, "team hard"), [""; 0]);
    assert!(server.body(vic).is_some());
}

#[test]
fn any_speed_moves_evenly_between_samples() {
    let mut server = with_fixture().start();
    let vic = paused_at(&mut server, 1.0);
    assert_eq!(x_in_next_frames(&mut server, vic), [500.0; 2]);
    server.send(vic, "rspeed 0.05");
    assert_eq!(x_in_next_frames(&mut server, vic), [501.25, 502.5, 503.75, 505.0]);
    server.send(vic, "rspeed -2x");
    assert_eq!(x_in_next_frames(&mut server, vic), [455.0, 405.0]);
    press_once(&mut server, vic, Input::FORWARD);
    assert_eq!(x_in_next_frames(&mut server, vic), [380.0]);
    press_once(&mut server, vic, Input::ATTACK);
    assert_eq!(x_in_next_frames(&mut server, vic), [380.0]);
    for bad in ["rspeed 101", "rspeed nan", "rseek inf", "rseek"] {
        assert!(server.command(vic, bad)[0].starts_with("Usage"), "{bad}");
    }
}

#[test]
fn seeks_go_by_seconds_and_by_checkpoint() {
    let mut server = with_fixture().start();
    let vic = paused_at(&mut server, 0.0);
    for (seek, x) in
        [("+0.4", 350.0), ("cp", 450.0), ("cp next", 750.0), ("cp prev", 450.0), ("-99", 0.0), ("cp 1", 450.0)]
    {
        server.command(vic, &format!("rseek {seek}"));
        assert_eq!(server.origin(vic).x, x, "{seek}");
    }
    assert_eq!(server.command(vic, "rseek cp 2"), ["This run has checkpoints 1 to 1."]);
}

#[test]
fn only_a_teleport_or_a_seek_snaps() {
    let mut server = with_fixture().start();
    let vic = paused_at(&mut server, 1.2);
    server.send(vic, "rpause");
    let mut flags = server.state(vic).movement.flags;
    let mut snaps = |server: &mut Server| {
        server.frame();
        let before = std::mem::replace(&mut flags, server.state(vic).movement.flags);
        let on_q2pro = (flags ^ before).contains(MoveFlags::TELEPORT_BIT);
        assert_eq!(on_q2pro, !flags.contains(MoveFlags::NO_PREDICTION));
        (on_q2pro, server.origin(vic).y)
    };
    assert_eq!([(); 4].map(|()| snaps(&mut server)), [(false, 0.0), (false, 0.0), (true, 100.0), (false, 100.0)]);
    server.send(vic, "rseek -0.1");
    assert_eq!([(); 2].map(|()| snaps(&mut server).0), [true, false]);
}

#[test]
fn the_hud_and_the_hands_are_the_replays() {
    let mut server = with_fixture().start();
    let vic = paused_at(&mut server, 0.7);
    server.command(vic, "repstats");
    server.send(vic, "rspeed 1");
    server.frames(3);
    server.command(vic, "rpause");
    assert!(server.inbox(vic).line_with("Checkpoint 1/1 at 0.800 seconds (split 0.800)").is_some());
    let texts = hud_texts(&server, vic);
    for text in ["Replay: Anni 2.000", "Play: paused", "Chkpts: 1/1", "async 0", "Distance 250  Height +0"] {
        assert!(texts.iter().any(|shown| shown == text), "{text}: {texts:?}");
    }
    let state = server.state(vic);
    assert!([250, 125].iter().all(|speed_or_fps| state.stats.contains(speed_or_fps)), "{:?}", state.stats);
    assert_eq!(server.configstring(cs::MODELS + u16::from(state.gun.get())), "models/weapons/v_rocket/tris.md2");
}

#[test]
fn jump_makes_a_replay_repeat_and_rstop_ends_it() {
    let mut server = with_fixture().start();
    let vic = paused_at(&mut server, 2.9);
    press_once(&mut server, vic, Input::JUMP);
    server.send(vic, "rpause");
    assert_eq!(x_in_next_frames(&mut server, vic), [998.0, 0.0, 25.0]);
    server.command(vic, "rstop");
    assert_eq!(server.state(vic).movement.kind, MoveKind::SPECTATOR);
    assert!(server.command(vic, "rstop")[0].starts_with("You are not watching a replay"));
}

#[test]
fn without_an_entity_filter_shots_are_effects_for_the_viewer_alone() {
    let mut server = with_fixture().start();
    let bystander = server.join("Bob", Team::Easy);
    let vic = paused_at(&mut server, 0.1);
    server.send(vic, "rpause");
    for _ in 0..8 {
        server.frame();
        assert_eq!(server.entities_with_model(ROCKET), []);
    }
    let seen = server.inbox(vic);
    assert_eq!(seen.muzzle_flashes, [(u16::from(server.slot(vic)) + 1, 7)]);
    let kinds: Vec<u8> = seen.temp_entities.iter().map(|effect| effect.kind).collect();
    assert_eq!(kinds, [15, 11, 15, 11, 15, 11, 15, 11, ROCKET_EXPLOSION]);
    let unseen = server.inbox(bystander);
    assert_eq!((unseen.temp_entities.len(), unseen.muzzle_flashes.len(), unseen.sounds.len()), (0, 0, 0));
}

#[test]
fn with_an_entity_filter_a_rocket_is_private_and_ends_with_a_seek_or_its_viewer() {
    let mut server = with_fixture().filtering_entities().start();
    let bystander = server.join("Bob", Team::Easy);
    let vic = paused_at(&mut server, 0.4);
    let [rocket] = server.entities_with_model(ROCKET)[..] else { panic!("one rocket flies") };
    assert_eq!(rocket.origin.x.round(), 430.0);
    assert!(server.entities_seen_by(vic).contains(&rocket) && !server.entities_seen_by(bystander).contains(&rocket));

    server.command(vic, "rseek 1");
    assert_eq!(server.entities_with_model(ROCKET), []);
    assert_eq!(server.inbox(vic).temp_entities, [], "what was skipped does not explode");
    server.command(vic, "rseek 0.4");
    server.disconnect(vic);
    server.frame();
    assert_eq!(server.entities_with_model(ROCKET), []);
}

#[test]
fn recorded_projectiles_fly_and_explode_as_the_real_ones_did() {
    for (launcher, model) in
        [("weapon_rocketlauncher", ROCKET), ("weapon_grenadelauncher", "models/objects/grenade/tris.md2")]
    {
        let course = range("rocket 1", &[launcher]).point("weapon_railgun", [900, 0, 24]);
        let mut server = Setup::new(course).filtering_entities().start();
        let ann = server.join("Ann", Team::Hard);
        server.wait(1500);
        let flight = |server: &mut Server, frames| {
            let places = (0..frames).flat_map(|_| (server.frame(), server.entities_with_model(model)).1);
            (places.map(|state| state.origin).collect::<Vec<_>>(), server.take_inbox(ann).temp_entities)
        };
        server.hold(ann, Input::ATTACK.looking(-10.0, 90.0), 16);
        let (real_flight, real_explosion) = flight(&mut server, 40);
        server.finish_with(ann, Input::FORWARD.looking(0.0, 0.0));

        server.command(ann, "replay");
        let (shown_flight, shown_explosion) = flight(&mut server, 50);
        assert_eq!(in_hand(&server, ann), if model == ROCKET { "v_rocket" } else { "v_launch" });
        assert_eq!((shown_explosion.len(), &shown_explosion[0].positions), (1, &real_explosion[0].positions));
        assert!(real_flight.len() > 20 && shown_flight.len().abs_diff(real_flight.len()) <= 2);
        // The replay's frames fall between the server's, in which a projectile moves by up to 65 units.
        for shown in shown_flight {
            let nearest = real_flight.iter().map(|real| real.distance(shown)).fold(f32::MAX, f32::min);
            assert!(nearest < 66.0, "{launcher}: {shown} is {nearest} off");
        }
    }
}

#[test]
fn from_behind_the_viewer_alone_sees_the_runner() {
    let mut server = with_fixture().start();
    let bystander = server.join("Bob", Team::Easy);
    let vic = paused_at(&mut server, 0.0);
    let eyes = server.origin(vic) + server.state(vic).view_offset;
    server.command(vic, "rview");
    assert!((60.0..100.0).contains(&server.origin(vic).distance(eyes)));
    let [runner] = server.entities_with_model("sprites/s_bubble.sp2")[..] else { panic!("one figure stands") };
    let model = cs::MODELS + u16::from(runner.model.get());
    assert_eq!((runner.origin.x, server.inbox(vic).configstring(model)), (250.0, "players/male/tris.md2"));
    assert_ne!(server.inbox(bystander).configstring(model), "players/male/tris.md2");
    server.command(vic, "team hard");
    assert_eq!(server.entities_with_model("sprites/s_bubble.sp2"), []);
}

#[test]
fn an_imported_replay_can_be_watched() {
    let imported = jump_runs::replay::Replay::from_classic(fixture::run(), &fixture::replay().to_classic()).unwrap();
    let mut server = with_stored(imported.encode()).start();
    let vic = paused_at(&mut server, 1.0);
    server.send(vic, "rspeed 0.2");
    assert_eq!(x_in_next_frames(&mut server, vic), [505.0, 510.0]);
}

#[test]
fn a_damaged_replay_gives_a_message() {
    let mut server = with_stored(fixture::replay().encode()[..300].to_vec()).start();
    let ann = server.join("Ann", Team::Hard);
    for command in ["replay", "race"] {
        let reason = "That run cannot be shown: the replay is damaged or cut short: its checksum is wrong.";
        assert_eq!(server.command(ann, command), [reason]);
    }
    assert_eq!(server.run_to_finish(ann).time, "2.984");
}

#[test]
fn explosions_replay_as_they_happened() {
    const GRENADE_EXPLOSION: u8 = 8;
    const ROCKET_IN_WATER: u8 = 17;
    let course = range("rocket 1 damage 0", &["weapon_grenadelauncher"])
        .brush(jump_testbed::course::Brush::cuboid([-2048, 200, 0], [2048, 2048, 1024]).water())
        .point("weapon_railgun", [-200, 0, 24]);
    let (mut server, ann) = crate::weapons::armed(course, Team::Hard);
    for (pitch, yaw) in [(89.0, 0.0), (-60.0, 0.0), (-60.0, 90.0)] {
        server.hold(ann, Input::ATTACK.looking(pitch, yaw), 100);
        server.wait(2800);
    }
    server.finish_with(ann, Input::BACK.looking(0.0, 0.0));
    let bursts = |server: &Server, player| {
        let kinds = server.inbox(player).temp_entities.iter().map(|effect| effect.kind);
        kinds.filter(|kind| [7, 8, 17, 18].contains(kind)).collect::<Vec<u8>>()
    };
    assert_eq!(bursts(&server, ann), [GRENADE_EXPLOSION, ROCKET_EXPLOSION, ROCKET_IN_WATER]);

    let vic = server.connect("Vic");
    server.command(vic, "replay");
    server.wait(10_000);
    assert_eq!(bursts(&server, vic), bursts(&server, ann));
}
