//! The verifying mode. Only the environment that the engine starts in can switch it on: no cvar or command can.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jump_ffi::{Slot, UserCmd};
use jump_runs::replay::Replay;
use jump_runs::{Verdict, WorldKind, verifying};
use jump_sql::finish::Finish;

use super::{film, rerun};
use crate::game::{Feature, Game};
use crate::player::Tick;
use crate::{player, run};

/// Takes replays from the verifier's folder, and leaves verdicts and scenes there.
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
        let folder = folder.clone();
        let served = serve(game, slot, &folder, [verifying::JOB, verifying::ANSWER], verdict_on)
            .and_then(|()| serve(game, slot, &folder, [verifying::FILM_JOB, verifying::FILM_ANSWER], scene_of));
        if let Err(error) = served {
            game.engine.print_to_console(format!("cannot exchange files with the verifier: {error}\n").as_bytes());
        }
        true
    }

    fn tick(&self, game: &mut Game, tick: Tick) {
        if is_on(game) && game.level.world_kind == WorldKind::Own {
            tick.players.iter().for_each(|&slot| film::note_frame(game, slot));
        }
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        film::note_frame(game, slot);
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

/// Answers a job, if there is one.
fn serve(game: &mut Game, slot: Slot, folder: &Path, files: [&str; 2], work: Work) -> io::Result<()> {
    let [job, answer] = files.map(|name| folder.join(name));
    let bytes = match fs::read(&job) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        read => read?,
    };
    fs::remove_file(&job)?;

    // A whole run's prints and sounds within one frame would get the client dropped.
    game.engine.set_muted(true);
    game.states.get_mut::<Exchange>().is_busy = true;
    let result = work(game, slot, &bytes);
    game.states.get_mut::<Exchange>().is_busy = false;

    let draft = answer.with_extension("draft");
    fs::write(&draft, result)?;
    fs::rename(&draft, answer)?;
    player::join(game, slot, None);
    Ok(())
}

type Work = fn(&mut Game, Slot, &[u8]) -> Vec<u8>;

fn verdict_on(game: &mut Game, slot: Slot, replay: &[u8]) -> Vec<u8> {
    let verdict = jump_ffi::guard("a verification", || match Replay::decode(replay) {
        Ok(replay) => super::judge(game, slot, &replay),
        Err(error) => Verdict::Unverifiable { reason: error.to_string() },
    });
    let verdict = verdict.unwrap_or(Verdict::Unverifiable { reason: "playing it caused an internal error".to_owned() });
    serde_json::to_vec(&verdict).expect("plain data always serializes")
}

fn scene_of(game: &mut Game, slot: Slot, replay: &[u8]) -> Vec<u8> {
    let scene = jump_ffi::guard("filming", || Some(film::film(game, slot, &Replay::decode(replay).ok()?)));
    scene.flatten().map(|scene| scene.encode()).unwrap_or_default()
}
