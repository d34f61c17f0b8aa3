//! Telling the library which overrides this server plays a map with, so that verifiers can fetch that very version.

use std::sync::Arc;

use jump_mapfile::MapFiles;
use jump_runs::api::{Base64, PlayedVersion};
use jump_runs::{Digest, Fingerprint};

use super::keeper::Task;
use super::{Library, order};
use crate::game::Game;

#[derive(Default)]
pub(super) struct Played {
    /// The hash of the present map's file.
    pub bsp: Option<Digest>,
    pub is_reading: bool,
    /// The version whose files were read last.
    read: Option<Fingerprint>,
    /// An editor makes many versions, so one that is not the map as it loaded waits for a finish.
    unsent: Option<PlayedVersion>,
    is_wanted: bool,
}

/// Reads the present map's files off the game thread.
pub(super) fn read_map(game: &mut Game, send_at_once: bool) {
    if game.states.get::<Library>().keeper.is_none() {
        return;
    }
    let (place, serial, text) = (game.place.clone(), game.level.serial, Arc::clone(&game.level.entity_text));
    let (map, fingerprint) = (game.level.name.clone(), game.level.map.fingerprint);
    let defaults = game.level.default_msets.changes_to_play();
    let job = move || {
        let files = MapFiles::scan(&place.jump_dir, &place.game_dirs);
        let (bsp, overrides) = files.hash(&map).ok().zip(files.overrides_as_played(&map, &text).ok())?;
        let overrides = overrides.into_iter().map(|(path, bytes)| (path, Base64(bytes))).collect();
        Some((bsp, PlayedVersion { map, fingerprint, defaults, overrides }))
    };
    let asked = game.on_disk(None, job, move |game, found| {
        let is_current = game.level.serial == serial;
        let library = game.states.get_mut::<Library>();
        if is_current && library.played.read == Some(fingerprint) {
            (library.played.bsp, library.played.unsent) = found.unzip();
            library.played.is_reading = false;
            library.poll.hurry();
            if library.played.is_wanted {
                send(game);
            }
        }
    });
    game.states.get_mut::<Library>().played =
        Played { read: Some(fingerprint), is_reading: asked.is_ok(), is_wanted: send_at_once, ..Played::default() };
}

pub(super) fn notice_edits(game: &mut Game) {
    if game.states.get::<Library>().played.read != Some(game.level.map.fingerprint) {
        read_map(game, false);
    }
}

pub(super) fn send(game: &mut Game) {
    let played = &mut game.states.get_mut::<Library>().played;
    played.is_wanted = true;
    if let Some(version) = played.unsent.take() {
        order(game, Task::Tell(version));
    }
}
