//! What one player's meeting with the map does, and does not do, to another.

use jump_testbed::{Input, Server, Team};

use super::{gate, lane, post, spot};

const HEALTH: usize = 1;

#[test]
fn a_bolt_that_hits_one_player_still_hits_the_next() {
    let trap = [
        post("func_timer", 0, "wait=0.3 spawnflags=1 target=gun"),
        spot("target_blaster", [800, 0, 30], "targetname=gun angle=180 dmg=20 speed=300"),
    ];
    let ends = |names: &[&str]| {
        let mut server = Server::on(lane("regen 0", trap.clone()));
        let players: Vec<_> = names.iter().map(|name| server.join(name, Team::Hard)).collect();
        server.until("the third second", |server| server.now().as_secs() >= 3);
        for &player in &players {
            server.silence(player);
            server.release(player);
            server.press(player, Input::FORWARD);
        }
        server.frames(15);
        assert!(server.entities().iter().all(|entity| entity.packed_solid() == 0), "no client predicts against a bolt");
        players.iter().map(|&player| (server.origin(player), server.state(player).stats[HEALTH])).collect::<Vec<_>>()
    };
    let alone = ends(&["Ann"])[0];
    assert!(alone.1 < 400, "{alone:?}");
    assert_eq!(ends(&["Ann", "Bob"]), [alone; 2]);
}

#[test]
fn a_power_up_is_each_players_own_and_ends_with_the_attempt() {
    let entities = [post("item_invulnerability", 100, ""), gate("trigger_hurt", 300..310, "dmg=1000")];
    let mut server = Server::on(lane("checkpoint_total 1", entities));
    let [ann, bob] = ["Ann", "Bob"].map(|name| server.join(name, Team::Hard));
    let cy = server.join("Cy", Team::Easy);
    for (player, is_protected) in [(ann, true), (bob, true), (cy, false)] {
        server.hold(player, Input::FORWARD, 1500);
        server.frame();
        assert_eq!(
            (server.state(player).stats[HEALTH] > 0, server.state(player).blend[3] > 0.0),
            (is_protected, is_protected)
        );
    }
    server.command(ann, "kill");
    server.frame();
    assert_eq!(server.state(ann).blend[3], 0.0);
}
