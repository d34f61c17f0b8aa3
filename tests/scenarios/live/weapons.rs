//! Weapons and practice, for a player on UDP.

use jump_testbed::course::Entity;
use jump_testbed::{Input, LiveServer, Team};

use crate::weapons::{ROCKET_JUMP, range};

#[test]
fn a_rocket_jump_reaches_a_finish_and_a_recall_leads_back() {
    let finish = Entity::new("trigger_finish").volume([-900, -900, 150], [900, 900, 170]);
    let server = LiveServer::on(range("rocket 1 damage 0", &["weapon_rocketlauncher"]).entity(finish));
    let ann = server.join("Ann", Team::Easy);
    ann.hold(Input::IDLE, 500);
    ann.flush().unwrap();
    ann.ask("store floor", "Stored").unwrap();
    let floor = ann.frame().player.movement.origin;

    ann.press(ROCKET_JUMP);
    ann.wait_for_line("Practice time").unwrap();
    ann.press(Input::IDLE);
    ann.flush().unwrap();
    ann.send("recall floor");

    ann.wait_until("the recall", |_, frame| (frame.player.movement.origin == floor).then_some(())).unwrap();
}
