use jump_ffi::{MoveKind, cs};
use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team, Vec3};

use crate::spine::hud_texts;

fn chased(server: &mut Server, spectator: PlayerId) -> Option<String> {
    server.frames(2);
    hud_texts(server, spectator).iter().find_map(|text| text.strip_prefix("Chasing: ").map(str::to_owned))
}

fn skin(server: &Server, viewer: PlayerId, subject: PlayerId) -> &str {
    server.inbox(viewer).configstring(cs::PLAYER_SKINS + u16::from(server.slot(subject)))
}

#[test]
fn fire_steps_from_behind_to_the_eyes_to_free_flight() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    let vic = server.connect("Vic");
    server.hold(ann, Input::FORWARD, 1000);
    server.wait(1000);
    let fire = |server: &mut Server| {
        server.step(vic, Input::ATTACK);
        server.frames(5);
        server.origin(vic) - server.origin(ann)
    };
    assert_eq!(fire(&mut server), Vec3::new(-90.0, 0.0, 38.0));
    assert_eq!(fire(&mut server), Vec3::ZERO);
    let engine_hides_the_body = server.cvar("sv_features").is_some();
    assert_eq!(skin(&server, vic, ann) == "Ann\\nobody/nobody", !engine_hides_the_body);
    fire(&mut server);
    assert_eq!((server.state(vic).movement.kind, skin(&server, vic, ann)), (MoveKind::SPECTATOR, "Ann\\female/ctf_b"));

    server.hold(vic, Input::BACK, 500);
    assert!(server.origin(vic).x < server.origin(ann).x - 50.0);
}

#[test]
fn the_camera_stays_out_of_walls() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::BACK, 1000);
    let vic = server.connect("Vic");
    server.command(vic, "chase");
    assert!((-123.0..server.origin(ann).x).contains(&server.origin(vic).x), "{}", server.origin(vic));
}

#[test]
fn a_chaser_has_the_targets_hud() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    let vic = server.connect("Vic");
    assert_eq!(server.command(ann, "chaseme"), ["Nobody is following you."]);
    server.command(vic, "chase ann");
    assert_eq!(server.command(ann, "chaseme"), ["Following you: Vic"]);
    server.press(ann, Input::FORWARD);
    server.frames(15);
    assert_eq!(server.state(vic).stats[..13], server.state(ann).stats[..13]);
    assert!(server.state(vic).stats.contains(&300) && hud_texts(&server, vic).contains(&"Team: Hard".to_owned()));
}

#[test]
fn the_camera_moves_on_by_key_and_when_its_target_goes() {
    let mut server = Server::on(Course::lane());
    let [ann, bob, _] = ["Ann", "Bob", "Cy"].map(|name| server.join(name, Team::Easy));
    let vic = server.connect("Vic");
    assert_eq!(server.command(ann, "chase Vic"), ["Vic is not playing."]);
    assert_eq!(server.command(ann, "chase Ann"), ["You cannot follow yourself."]);
    for (command, name) in [("chase", "Ann"), ("invprev", "Cy"), ("invnext", "Ann"), ("invnext", "Bob")] {
        server.command(vic, command);
        assert_eq!(chased(&mut server, vic).as_deref(), Some(name), "{command}");
    }
    server.disconnect(bob);
    assert_eq!(chased(&mut server, vic).as_deref(), Some("Cy"));
    server.step(vic, Input::JUMP);
    assert_eq!(chased(&mut server, vic).as_deref(), Some("Ann"));
}

#[test]
fn two_players_who_chase_each_other_both_fly_free() {
    let mut server = Server::on(Course::lane());
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Hard));
    server.send(ann, "chase Bob");
    server.send(bob, "observer");
    server.send(bob, "chase Ann");
    assert_eq!([ann, bob].map(|player| chased(&mut server, player)), [None, None]);
}

#[test]
fn jumpers_hides_the_others_and_their_noise_on_any_engine() {
    let lane = || Setup::new(Course::lane().world_key("mset", "blaster 1"));
    for setup in [lane(), lane().filtering_entities()] {
        let mut server = setup.start();
        let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Easy));
        assert_eq!(server.command(ann, "jumpers"), ["The other players are hidden."]);
        let cy = server.join("Cy", Team::Easy);
        server.wait(600);
        server.hold(cy, Input::JUMP.attacking(), 300);
        let sees_cy = |server: &Server, viewer| {
            server.entities_seen_by(viewer).contains(&server.body(cy).unwrap())
                && !skin(server, viewer, cy).contains("nobody")
        };
        assert_eq!([ann, bob].map(|viewer| sees_cy(&server, viewer)), [false, true]);
        assert_eq!([ann, bob, cy].map(|listener| server.inbox(listener).sounds.len()), [0, 1, 1]);
        assert_eq!([ann, bob, cy].map(|listener| server.inbox(listener).muzzle_flashes.len()), [0, 1, 1]);
        server.command(ann, "jumpers on");
        assert!(sees_cy(&server, ann));
    }
}
