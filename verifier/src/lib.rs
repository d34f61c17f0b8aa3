//! Has a real engine play replays again. The judging and the filming are the game library's: see its
//! `verify` module.

mod outdated;
mod session;
mod stage;

use std::path::{Path, PathBuf};

use jump_host::Engine;
use jump_mapfile::MapFiles;
use jump_runs::replay::{Replay, Setup};
use jump_runs::scene::Scene;
use jump_runs::{Clock, Run, Verdict, verifying};
use session::Session;
use stage::Stage;

/// The environment variable with a verifier's token for the global service. The engine does not get it.
pub const TOKEN_VARIABLE: &str = "JUMP_VERIFIER_TOKEN";

/// What runs are verified with.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The folder with the maps, their overrides and the server's default map settings. It is only read.
    pub jump_dir: PathBuf,
    /// The game library.
    pub library: PathBuf,
    /// Each run gets the first of these that is of the kind that recorded it.
    pub engines: Vec<Engine>,
    /// Cvars that the recording server had, and that a replay does not name.
    pub cvars: Vec<(String, String)>,
}

/// A fault of the verifier's own setup, which says nothing about any run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Host(#[from] jump_host::Error),
    #[error("cannot use {}: {source}", .path.display())]
    File { path: PathBuf, source: std::io::Error },
    #[error("{} does not verify: name the q2jump library of this version with --library", .0.display())]
    WrongLibrary(PathBuf),
}

impl Error {
    fn at(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::File { path: path.to_owned(), source }
    }
}

/// Verifies runs one after another. It keeps its engine running while they share a map and movement rules.
#[derive(Debug)]
pub struct Verifier {
    settings: Settings,
    files: MapFiles,
    session: Option<Session>,
}

impl Verifier {
    /// Lists the maps. No engine starts before a run needs one.
    pub fn new(settings: Settings) -> Self {
        let jump_dir = &settings.jump_dir;
        let files = MapFiles::scan(jump_dir, &[jump_dir.clone(), jump_dir.join("../baseq2")]);
        Self { settings, files, session: None }
    }

    /// Ends the engine, and takes in any maps and overrides that have changed on disk.
    pub fn refresh(&mut self) {
        *self = Self::new(self.settings.clone());
    }

    /// Ends the engine, and goes on with the maps of another jump folder.
    pub fn move_to(&mut self, jump_dir: PathBuf) {
        self.settings.jump_dir = jump_dir;
        self.refresh();
    }

    /// Judges a run as a database has it: its replay must be of that very run.
    pub fn verify_stored(&mut self, run: &Run, replay: Option<&Replay>) -> Result<Verdict, Error> {
        let claim = |run: &Run| (run.id, run.map.key(), run.fingerprint, run.team, run.time, run.command_time);
        match replay {
            _ if run.clock == Clock::Imported => Ok(unverifiable(IMPORTED)),
            None => Ok(unverifiable("it has no replay")),
            Some(replay) if claim(&replay.header.run) == claim(run) => self.verify(replay),
            Some(replay) => {
                let Run { id, map, time, .. } = &replay.header.run;
                let reason = format!("its replay is of another run: {id}, {time} on {map}");
                Ok(Verdict::Mismatch { command: 0, distance: 0.0, reason })
            }
        }
    }

    /// Judges the run that a replay claims.
    pub fn verify(&mut self, replay: &Replay) -> Result<Verdict, Error> {
        let answer = match self.stage_for(replay) {
            Ok(stage) => self.ask(stage, [verifying::JOB, verifying::ANSWER], replay)?,
            Err(reason) => Err(reason),
        };
        let verdict = answer.and_then(|json| serde_json::from_slice(&json).map_err(|error| error.to_string()));
        Ok(verdict.unwrap_or_else(unverifiable))
    }

    /// Films the map around any replay, verifiable or not. The inner error is why that cannot be done here.
    pub fn film(&mut self, replay: &Replay) -> Result<Result<Scene, String>, Error> {
        let answer = match self.stage_for(replay).or_else(|_| self.stage_with(replay, &Setup::default())) {
            Ok(stage) => self.ask(stage, [verifying::FILM_JOB, verifying::FILM_ANSWER], replay)?,
            Err(reason) => Err(reason),
        };
        let scene = answer.and_then(|bytes| Scene::decode(&bytes).or(Err("the game could not film it".to_owned())));
        Ok(scene.map(|scene| Scene { checksum: self.files.checksum(&replay.header.run.map).ok(), ..scene }))
    }

    /// The inner error is why this replay got no answer.
    fn ask(&mut self, stage: Stage, files: [&str; 2], replay: &Replay) -> Result<Result<Vec<u8>, String>, Error> {
        let map = &replay.header.run.map;
        let mut session = match self.session.take().filter(|session| *session.stage() == stage) {
            Some(session) => session,
            None => match self.files.copy_as(map, session::MAP, stage.reading) {
                Ok(files) => Session::start(&self.settings, stage, &files)?,
                Err(error) => return Ok(Err(format!("{map}: {error}"))),
            },
        };
        let answer = session.ask(files, replay)?;
        self.session = answer.is_some().then_some(session);
        Ok(answer.ok_or_else(|| "the engine ended or hung while playing it".to_owned()))
    }

    fn stage_for(&self, replay: &Replay) -> Result<Stage, String> {
        let setup = replay.header.setup.as_ref().ok_or(IMPORTED)?;
        if replay.inputs.is_none() {
            return Err("the replay is a public copy, without the inputs".to_owned());
        }
        if replay.is_cut() {
            return Err("the replay was cut before the finish".to_owned());
        }
        self.stage_with(replay, setup)
    }

    fn default_msets(&self) -> jump_mapfile::Msets {
        jump_mapfile::Settings::load(&self.settings.jump_dir).0.default_msets
    }

    fn stage_with(&self, replay: &Replay, setup: &Setup) -> Result<Stage, String> {
        let map = &replay.header.run.map;
        if !self.files.contains(map) {
            return Err(format!("the map {map} is not in the verifier's folder"));
        }
        // A map may have been given another reading since the run was set.
        let defaults = self.default_msets();
        let reading = self.files.reading_of_run(map, &defaults, replay.header.run.fingerprint);
        Stage::choose(map, reading, setup, &self.settings.engines)
    }
}

const IMPORTED: &str = "it was imported from an earlier mod, which recorded no inputs";

fn unverifiable(reason: impl Into<String>) -> Verdict {
    Verdict::Unverifiable { reason: reason.into() }
}
