//! What each release recorded and offered, from `releases/`. `docs/testing.md` says how a release is pinned.

mod offered;
mod recording;

use std::collections::BTreeSet;
use std::fs;

use jump_host::Engine;
use jump_runs::Verdict;
use jump_runs::replay::Replay;
use jump_testbed::release::Release;
use jump_testbed::{Course, Input, Setup, Team};
use jump_verifier::{Settings, Verifier};

#[test]
fn released_replays_still_verify() {
    for release in Release::all() {
        let mut verifier = Verifier::new(Settings {
            jump_dir: release.path("jump"),
            library: jump_testbed::built_library("q2jump"),
            // They were set on Yamagi. Q2PRO plays a few of those with movers differently, so it cannot stand in.
            engines: vec![Engine::find().unwrap(), Engine::debian().unwrap()],
            cvars: Vec::new(),
        });
        let (files, mut failures) = (release.files("replays"), BTreeSet::new());
        assert!(!files.is_empty());
        for file in files {
            let verdict = verifier.verify(&Replay::decode(&fs::read(&file).unwrap()).unwrap()).unwrap();
            if verdict != Verdict::Verified {
                failures.insert(format!("{}: {verdict}", file.file_name().unwrap().display()));
            }
        }
        assert!(failures.is_empty(), "of release {}: {failures:#?}", release.version());
    }
}

#[test]
fn released_stores_can_still_be_recalled() {
    for release in Release::all() {
        let database = fs::read(release.path("port").join(jump_sql::FILE_NAME)).unwrap();
        let mut server = Setup::new(Course::lane()).port_file(jump_sql::FILE_NAME, database).start();
        let ann = server.join("Ann", Team::Easy);
        server.settle();
        for line in ["recall ledge", "recall 2"] {
            server.hold(ann, Input::BACK, 500);
            server.command(ann, line);
            assert_eq!(server.origin(ann).x, 277.25, "{line} of release {}", release.version());
        }
    }
}
