//! Recording runs and watching them.

mod chasing;
#[path = "../../../runs/tests/runs/fixture.rs"]
mod fixture;
mod hand;
mod live;
mod racing;
mod recording;
mod watching;

use jump_runs::replay::Replay;
use jump_sql::Database;
use jump_sql::finish::SaveRun;
use jump_sql::replays::{GetReplayBytes, LoadReplay, Which};
use jump_testbed::{Course, PlayerId, Server, Setup, Team};

/// A lane whose record is the fixture: 2 s along x from 250 at 250 units a second, with a rocket in the air from 0.2
/// to 0.6 s, a checkpoint at 0.8 s, and a teleport 100 units along y at 1.416 s.
fn with_fixture() -> Setup {
    with_stored(fixture::replay().encode())
}

fn with_stored(replay: Vec<u8>) -> Setup {
    let setup = Setup::new(Course::lane().named(fixture::run().map.as_str()));
    let save = SaveRun { replay: Some(replay.into()), ..fixture::run().into() };
    Database::create(&setup.sandbox().port_dir()).unwrap().run(save).unwrap();
    setup.sandbox().hand_over().unwrap();
    setup
}

/// Joins Hard and sets a time, after first going back for so many milliseconds.
fn set_time(server: &mut Server, name: &str, detour_ms: u32) -> PlayerId {
    let player = server.join(name, Team::Hard);
    server.hold(player, jump_testbed::Input::BACK, detour_ms);
    server.run_to_finish(player);
    server.command(player, "kill");
    server.wait(500);
    player
}

/// The bytes of the stored replay of a player's best on the current map.
pub fn stored_bytes(server: &mut Server, name: &str) -> Vec<u8> {
    server.settle();
    let request = LoadReplay { map: server.map().parse().unwrap(), which: Which::Player(name.parse().unwrap()) };
    let mut database = Database::open(&server.sandbox().port_dir()).unwrap();
    let (entry, _) = database.run(request).unwrap();
    database.run(GetReplayBytes(entry.run)).unwrap().unwrap()
}

/// The stored replay of a player's best on the current map.
pub fn stored(server: &mut Server, name: &str) -> Replay {
    Replay::decode(&stored_bytes(server, name)).unwrap()
}
