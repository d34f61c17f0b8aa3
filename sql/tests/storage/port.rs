//! A port's folder with its storage running, and short ways to fill it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jump_runs::replay::Replay;
use jump_runs::{Clock, Digest, Fingerprint, MapName, PlayerName, Run, RunId, RunTime, Team, Timestamp};
use jump_sql::boards::GetBoard;
use jump_sql::finish::{Finish, Saved};
use jump_sql::{FILE_NAME, Page, Request, Settings, Storage};
use tempfile::TempDir;

/// Only ever reached by a test that is failing.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Port {
    pub storage: Storage,
    pub settings: Settings,
    root: TempDir,
}

impl Port {
    pub fn new() -> Self {
        Self::prepared(|_| {})
    }

    /// Starts storage after `prepare` has had the empty folder.
    pub fn prepared(prepare: impl FnOnce(&Path)) -> Self {
        let root = TempDir::new().unwrap();
        let dir = root.path().join("27910");
        std::fs::create_dir(&dir).unwrap();
        prepare(&dir);
        let settings = Settings { fallback_spool: Some(root.path().to_owned()), ..Settings::default() };
        Self { storage: Storage::start(&dir, settings.clone()).unwrap(), settings, root }
    }

    pub fn dir(&self) -> PathBuf {
        self.root.path().join("27910")
    }

    pub fn file(&self) -> PathBuf {
        self.dir().join(FILE_NAME)
    }

    pub fn restart(&mut self) {
        self.storage.shutdown();
        self.storage = Storage::start(&self.dir(), self.settings.clone()).unwrap();
    }

    pub fn ask<R: Request>(&self, request: R) -> R::Reply {
        self.storage.ask(request).wait(PATIENCE).unwrap()
    }

    pub fn refusal<R: Request>(&self, request: R) -> String {
        self.storage.ask(request).wait(PATIENCE).err().expect("a refusal").to_string()
    }

    pub fn save(&self, finish: impl Into<Finish>) -> Saved {
        self.storage.save(finish.into()).wait(PATIENCE).unwrap()
    }

    /// The board as `name time xcompletions` lines.
    pub fn board(&self, name: &str) -> Vec<String> {
        self.lines(GetBoard::new(map(name), Page::ALL))
    }

    pub fn lines(&self, request: GetBoard) -> Vec<String> {
        let rows = self.ask(request).entries.rows;
        rows.iter().map(|row| format!("{} {} x{}", row.player, row.time, row.completions)).collect()
    }
}

pub fn name(name: &str) -> PlayerName {
    name.parse().unwrap()
}

pub fn map(name: &str) -> MapName {
    name.parse().unwrap()
}

pub fn version(entities: &str) -> Fingerprint {
    let same = Digest::of(b"same");
    Fingerprint { version: 1, bsp: Some(same), entities: Digest::of(entities.as_bytes()), msets: same, physics: same }
}

pub fn run(player: &str, on: &str, ms: u32) -> Run {
    Run {
        id: RunId::random(),
        player: name(player),
        map: map(on),
        fingerprint: Some(version("first")),
        team: Team::Hard,
        command_time: Some(RunTime::from_ms(ms)),
        wall_time: RunTime::from_ms(ms + 7),
        time: RunTime::from_ms(ms),
        clock: Clock::Command,
        unranked: None,
        date: Timestamp::now(),
        splits: Vec::new(),
    }
}

/// A replay that wanders for that many frames, so that it does not compress to nothing.
pub fn replay(run: &Run, frames: usize) -> Replay {
    let mut random = fastrand::Rng::with_seed(1);
    let demo: Vec<u8> = (0..frames * 7).flat_map(|_| f32::from(random.u8(..)).to_le_bytes()).collect();
    Replay::from_classic(run.clone(), &demo).unwrap()
}

pub fn recorded(run: &Run) -> Finish {
    Finish { replay: Some(replay(run, 30)), ..run.clone().into() }
}
