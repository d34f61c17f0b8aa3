//! Setting `sv_downloadserver`, which the engine gives to each client that connects.

use jump_runs::api::LibraryNews;
use jump_runs::text;

use super::Library;
use crate::game::Game;
use crate::server::CvarDeclaration;
use crate::uplink::link;

pub(super) const DOWNLOADS: CvarDeclaration = CvarDeclaration::new(
    "jump_global_downloads",
    "1",
    "1 has players download maps from the global service, unless `sv_downloadserver` is set to something else",
);
const DOWNLOAD_SERVER: &str = "sv_downloadserver";
/// Clients have room for this much, and for a file's path after it.
const LONGEST_URL: usize = 250;

/// Only a service that has answered is named: Q2PRO's client gives up on a map that a download server does not know.
pub(super) fn point_at(game: &mut Game, news: &LibraryNews) {
    let Some(link) = link::get(game) else { return };
    let site = news.website.as_deref().unwrap_or(link.url()).trim_end_matches('/').to_owned();
    let url = format!("{site}{}", news.downloads);
    let is_plain = url.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\;$".contains(&byte));
    let is_wanted = DOWNLOADS.number(&game.engine) != 0.0 && !news.downloads.is_empty();
    if !is_wanted || !is_plain || !url.starts_with("http") || url.len() > LONGEST_URL {
        return withdraw(game);
    }
    // The cvar outlives the library, so a value of ours is also known by its looks.
    let is_ours = |now: &str| {
        let rest = now.strip_prefix(&site).and_then(|path| path.strip_prefix("/download/"));
        now.is_empty()
            || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("with/"))
            || is_last_set(game, now)
    };
    if present(game).is_some_and(|now| now != url && is_ours(&now)) {
        game.engine.force_cvar(DOWNLOAD_SERVER, url.as_bytes());
        game.states.get_mut::<Library>().download_server = Some(url);
    }
}

/// Takes back what this server has set.
pub(super) fn withdraw(game: &mut Game) {
    if game.states.get::<Library>().download_server.is_some()
        && present(game).is_some_and(|now| is_last_set(game, &now))
    {
        game.engine.force_cvar(DOWNLOAD_SERVER, b"");
    }
}

fn is_last_set(game: &Game, url: &str) -> bool {
    game.states.get::<Library>().download_server.as_deref() == Some(url)
}

/// `None` on an engine that has no such cvar.
fn present(game: &Game) -> Option<String> {
    game.engine.builtin_cvar(DOWNLOAD_SERVER).map(|cvar| text::from_bytes(&cvar.text()))
}
