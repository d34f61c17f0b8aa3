//! The verifying mode. Only the environment that the engine starts in can switch it on: no cvar or command can.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jump_ffi::{Slot, UserCmd};
use jump_runs::replay::Replay;
use jump_runs::{Verdict, verifying};
use jump_sql::finish::Finish;

use super::rerun;
use crate::game::{Feature, Game};
use crate::{player, run};

/// Takes replays from the verifier's folder, and leaves verdicts there.
pub struct Verifying;

#[derive(Default)]
pub(super) struct Exchange {
    /// `None` on an ordinary server.
    folder: Option<PathBuf>,
    is_busy: bool,
}

/// Whether this server verifies replays.
fn is_on(game: &Game) -> bool {
    game.states.get::<Exchange>().folder.is_some()
}

impl Feature for Verifying {
    fn start(&self, game: &mut Game) {
        let folder = std::env::var_os(verifying::FOLDER_VARIABLE).filter(|folder| !folder.is_empty());
        game.states.get_mut::<Exchange>().folder = folder.map(PathBuf::from);
        if is_on(game) {
            run::keep_no_times(game);
            game.engine.print_to_console(format!("{}\n", verifying::GREETING).as_bytes());
        }
    }

    fn map_changing(&self, game: &mut Game, _: &mut jump_mapfile::Msets) {
        game.engine.set_muted(false);
    }

    fn map_loaded(&self, game: &mut Game) {
        if is_on(game) {
            game.level.map.msets.timelimit = 0;
        }
    }

    fn admit(&self, game: &mut Game, slot: Slot) -> Result<(), String> {
        let is_local = game.players[slot].address.is_some_and(|address| address.is_loopback());
        if is_on(game) && !(is_local && game.players.connected().next().is_none()) {
            return Err("This server only verifies replays.".to_owned());
        }
        Ok(())
    }

    /// The engine applies a client's own movement rules only while it serves that client.
    fn intercept(&self, game: &mut Game, slot: Slot, _: &UserCmd, _: &UserCmd) -> bool {
        let Exchange { folder: Some(folder), is_busy: false } = game.states.get() else { return false };
        if let Err(error) = serve(game, slot, &folder.clone()) {
            game.engine.print_to_console(format!("cannot exchange files with the verifier: {error}\n").as_bytes());
        }
        true
    }

    fn run_started(&self, game: &mut Game, slot: Slot) {
        if is_on(game) {
            rerun::note_start(game, slot);
        }
    }

    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {
        if is_on(game) {
            rerun::note_finish(game, slot, finish.replay.take());
        }
    }
}

fn serve(game: &mut Game, slot: Slot, folder: &Path) -> io::Result<()> {
    let job = folder.join(verifying::JOB);
    let bytes = match fs::read(&job) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        read => read?,
    };
    fs::remove_file(&job)?;

    // A whole run's prints and sounds within one frame would get the client dropped.
    game.engine.set_muted(true);
    game.states.get_mut::<Exchange>().is_busy = true;
    let verdict = jump_ffi::guard("a verification", || match Replay::decode(&bytes) {
        Ok(replay) => super::judge(game, slot, &replay),
        Err(error) => Verdict::Unverifiable { reason: error.to_string() },
    });
    game.states.get_mut::<Exchange>().is_busy = false;
    let verdict = verdict.unwrap_or(Verdict::Unverifiable { reason: "playing it caused an internal error".to_owned() });

    let draft = folder.join(verifying::ANSWER).with_extension("draft");
    fs::write(&draft, serde_json::to_vec(&verdict)?)?;
    fs::rename(&draft, folder.join(verifying::ANSWER))?;
    player::join(game, slot, None);
    Ok(())
}
