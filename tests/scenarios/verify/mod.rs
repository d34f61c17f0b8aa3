//! Runs recorded on the rig, played again by a verifier's own engine.

pub mod bot;
pub mod circuits;
mod forgeries;
mod honest;
mod over_udp;

use jump_host::{Engine, Sandbox};
use jump_runs::Verdict;
use jump_runs::replay::Replay;
use jump_sql::Database;
use jump_sql::replays::LoadRunReplay;
use jump_sql::runs::ListBests;
use jump_verifier::{Settings, Verifier};

/// A verifier that has the maps of a server.
pub fn verifier_for(sandbox: &Sandbox) -> Verifier {
    Verifier::new(Settings {
        jump_dir: sandbox.jump_dir(),
        library: jump_testbed::built_library("q2jump"),
        engines: vec![Engine::find().unwrap()],
        cvars: Vec::new(),
    })
}

/// The replay of every best that a server has stored.
pub fn bests(sandbox: &Sandbox) -> Vec<Replay> {
    let mut database = Database::open(&sandbox.port_dir()).unwrap();
    let runs = database.run(ListBests { judged_too: true }).unwrap();
    runs.into_iter().map(|run| database.run(LoadRunReplay(run)).unwrap().unwrap()).collect()
}

/// Asserts that every best of a server verifies, and returns their replays.
#[track_caller]
pub fn all_verified(sandbox: &Sandbox) -> Vec<Replay> {
    let (mut verifier, replays) = (verifier_for(sandbox), bests(sandbox));
    for replay in &replays {
        let (verdict, run) = (verifier.verify(replay).unwrap(), &replay.header.run);
        assert!(verdict == Verdict::Verified, "{} on {}: {verdict}", run.player, run.map);
    }
    replays
}
