//! Everything switched on, over Yamagi's default rate.

use jump_testbed::host::Player;
use jump_testbed::{Course, Input, Link, LiveServer, Team};

#[test]
fn a_heat_with_every_aid_on_works_at_rate_5000() {
    let server = LiveServer::on(Course::lane());
    let bob = server.join("Bob", Team::Hard);
    bob.press(Input::FORWARD);
    bob.wait_for_line("Bob finished in").unwrap();

    let userinfo = Player::userinfo("Ann").replace("\\rate\\15000", "\\rate\\5000");
    let ann = Player::connect_with(server.sandbox().address(), &userinfo, Link::default()).unwrap();
    for line in ["team hard", "gap 1", "race 1", "showjumps on", "heat", "ready", "score", "commands", "maptimes"] {
        ann.command(line).unwrap();
    }
    bob.command("ready").unwrap();
    ann.wait_until("the start", |inbox, _| (inbox.centerprints.len() >= 2).then_some(())).unwrap();
    ann.wait_until("the release", |_, frame| (frame.player.movement.time == 0).then_some(())).unwrap();
    ann.hold(Input::FORWARD, 1000);
    ann.hold(Input::FORWARD.jumping(), 16);
    ann.hold(Input::FORWARD, 3000);

    for part in [" far", "Ann finished in", "Result of heat 1"] {
        ann.wait_for_line(part).unwrap();
    }
    assert!(ann.is_connected() && !ann.inbox().temp_entities.is_empty());
}
