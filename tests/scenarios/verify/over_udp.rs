//! Runs set over a real network path. With `Q2_ENGINE` naming Q2PRO, its protocol and movement rules too.

use std::time::Duration;

use jump_host::wire::Protocol;
use jump_host::{Engine, EngineKind, Player};
use jump_runs::Verdict;
use jump_runs::replay::Replay;
use jump_testbed::{Course, Input, Link, LiveServer, Setup, Team};

use super::circuits::{circuit, doors};
use super::{all_verified, verifier_for};

const AHEAD: Input = Input::FORWARD.looking(0.0, 0.0);

/// Hops as fast as the engine allows, which is where the strafe-jump waiver shows.
fn hop(player: &Player) {
    for _ in 0..150 {
        player.hold(AHEAD.jumping(), 16);
        player.hold(AHEAD, 16);
    }
    player.press(AHEAD);
}

fn set_runs(server: &LiveServer, links: &[Link]) -> Vec<Replay> {
    let join = |(number, &link)| server.join_with(&format!("Ann{number}"), Team::Hard, link);
    let players: Vec<Player> = links.iter().enumerate().map(join).collect();
    players.iter().for_each(hop);
    for (number, player) in players.iter().enumerate() {
        player.wait_for_line(&format!("Ann{number} finished in")).unwrap();
    }
    let mut replays = all_verified(server.sandbox());
    replays.sort_by_key(|replay| replay.header.run.player.key());
    assert_eq!(replays.len(), links.len());
    replays
}

#[test]
fn runs_through_one_door_verify_under_real_packet_loss() {
    let lossy = |(msec, seed)| Link { msec, seed, loss: 0.3, jitter: Duration::from_millis(40), ..Link::default() };
    set_runs(&LiveServer::on(circuit("lossy", "", &[doors])), &[(8, 1), (16, 2), (33, 3)].map(lossy));
}

#[test]
fn q2pro_runs_verify_under_each_clients_own_movement_rules() {
    if Engine::find().unwrap().kind() != EngineKind::Q2pro {
        return jump_skip::skip("q2proded");
    }
    let corridor = || circuit("hops", "", &[|course, _| course]);
    let links = [Link::default(), Link { protocol: Protocol::Q2pro, ..Link::default() }];
    for (waiver, expected) in [(0, [false, false]), (1, [false, true]), (2, [true, true])] {
        let server = Setup::new(corridor()).cvar("sv_strafejump_hack", waiver).start_live();
        let mut verifier = verifier_for(server.sandbox());
        for ((mut replay, is_waived), protocol) in set_runs(&server, &links).into_iter().zip(expected).zip([34, 36]) {
            let setup = replay.header.setup.as_mut().unwrap();
            assert_eq!((setup.client.protocol, setup.movement.strafejump_hack), (protocol, is_waived));
            setup.movement.strafejump_hack = !is_waived;
            assert!(matches!(verifier.verify(&replay).unwrap(), Verdict::Mismatch { .. }), "the waiver must matter");
        }
    }
    let server = Setup::new(corridor()).cvar("sv_qwmod", 1).start_live();
    assert_eq!(set_runs(&server, &links[1..])[0].header.setup.as_ref().unwrap().movement.qw_mode, 1);
}

#[test]
fn no_cvar_makes_an_ordinary_server_verify() {
    let mut server = Setup::new(Course::lane()).cvar(jump_runs::verifying::FOLDER_VARIABLE, "jump").start();
    server.sandbox().write(jump_runs::verifying::JOB, "anything").unwrap();
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    assert_eq!(server.maptimes().len(), 1);
    assert!(server.sandbox().jump_dir().join(jump_runs::verifying::JOB).exists());
}
