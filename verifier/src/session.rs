//! One engine on loopback, with the game library in its verifying mode and one client.

use std::fs;
use std::time::{Duration, Instant};

use jump_host::{Link, Player, Process, Sandbox};
use jump_runs::replay::Replay;
use jump_runs::verifying;

use crate::{Error, Settings, Stage};

/// Every map goes by this name here, so that no name from a replay reaches a command line.
pub(crate) const MAP: &str = "verified";
/// Where a jump folder keeps the server's default map settings.
const DEFAULTS_FILE: &str = "jump_mod.cfg";
const POLL: Duration = Duration::from_millis(2);
const PATIENCE: Duration = Duration::from_secs(60);
const PATIENCE_PER_COMMAND: Duration = Duration::from_millis(1);

/// The fields are in the order in which they must end.
#[derive(Debug)]
pub(crate) struct Session {
    /// The engine chooses movement rules by the client that it is serving, so the work is done in this one's turn.
    _client: Player,
    process: Process,
    sandbox: Sandbox,
    stage: Stage,
}

impl Session {
    pub fn start(settings: &Settings, stage: Stage, map_files: &[(String, Vec<u8>)]) -> Result<Self, Error> {
        let mut sandbox = Sandbox::new(&settings.engines[stage.engine])?;
        sandbox.install_game(&settings.library)?;
        for (path, contents) in map_files {
            sandbox.write(path, contents)?;
        }
        if let Ok(defaults) = fs::read(settings.jump_dir.join(DEFAULTS_FILE)) {
            sandbox.write(DEFAULTS_FILE, defaults)?;
        }
        // A long run keeps the server from answering its client for minutes.
        sandbox.set_cvar("timeout", "86400");
        sandbox.set_cvar("maxclients", "2");
        stage.cvars.iter().for_each(|(name, value)| sandbox.set_cvar(name, value));
        settings.cvars.iter().for_each(|(name, value)| sandbox.set_cvar(name, value));
        sandbox.set_env(crate::TOKEN_VARIABLE, "");
        sandbox.set_env(verifying::FOLDER_VARIABLE, sandbox.root().to_owned());

        let mut process = sandbox.start(MAP)?;
        if !process.console().iter().any(|line| line.contains(verifying::GREETING)) {
            return Err(Error::WrongLibrary(settings.library.clone()));
        }
        let link = Link { protocol: stage.protocol, ..Link::default() };
        let client = Player::connect_with(sandbox.address(), &Player::userinfo("verifier"), link)?;
        Ok(Self { _client: client, process, sandbox, stage })
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Hands the game a replay in the first file, and returns what it leaves in the second. `None` if the engine did not
    /// live to answer.
    pub fn ask(&mut self, files: [&str; 2], replay: &Replay) -> Result<Option<Vec<u8>>, Error> {
        let [job, answer] = files.map(|name| self.sandbox.root().join(name));
        let draft = job.with_extension("draft");
        self.sandbox.write(&draft, replay.encode())?;
        fs::rename(&draft, &job).map_err(Error::at(&job))?;

        let deadline = Instant::now() + PATIENCE + PATIENCE_PER_COMMAND * replay.path.len() as u32;
        while self.process.is_running() && Instant::now() < deadline {
            if answer.exists() {
                let taken = fs::read(&answer).and_then(|bytes| fs::remove_file(&answer).map(|()| bytes));
                return taken.map(Some).map_err(Error::at(&answer));
            }
            std::thread::sleep(POLL);
        }
        Ok(None)
    }
}
