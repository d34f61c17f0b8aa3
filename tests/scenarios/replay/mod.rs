//! Recording runs and watching them.

mod hand;
mod recording;

use jump_runs::replay::Replay;
use jump_sql::Database;
use jump_sql::replays::{GetReplayBytes, LoadReplay, Which};
use jump_testbed::Server;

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
