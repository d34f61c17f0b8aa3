//! The service's map library: news of it, following it, and sending players to it for their downloads.

mod downloads;
mod following;
mod keeper;
mod news;
mod played;

use jump_ffi::Slot;
use jump_sql::finish::Finish;
use keeper::{Keeper, Task};

use super::link;
use crate::game::{Feature, Game};
use crate::server::CvarDeclaration;

pub(super) use following::is_following;

/// All that the game knows of the library.
#[derive(Default)]
pub(super) struct Library {
    /// Runs while the link is open.
    keeper: Option<Keeper>,
    poll: news::Poll,
    played: played::Played,
    following: following::Following,
    /// What this server last set `sv_downloadserver` to.
    download_server: Option<String>,
}

/// Keeps the server's maps, and its players' downloads, in step with the map library.
pub struct MapLibrary;

impl Feature for MapLibrary {
    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[following::MAPS, downloads::DOWNLOADS]
    }

    fn start(&self, game: &mut Game) {
        following::start(game);
    }

    fn map_loaded(&self, game: &mut Game) {
        open(game);
        played::read_map(game, true);
        following::map_loaded(game);
    }

    fn finishing(&self, game: &mut Game, _: Slot, _: &mut Finish) {
        played::send(game);
    }

    fn frame(&self, game: &mut Game) {
        if game.states.get::<Library>().keeper.is_some() {
            played::notice_edits(game);
            following::hear_reports(game);
            news::poll(game);
        }
    }

    fn status(&self, game: &Game, lines: &mut Vec<String>) {
        lines.extend(following::status(game));
    }
}

/// Ends the thread. The link's client must have been aborted.
pub(super) fn close(game: &mut Game) {
    let library = game.states.get_mut::<Library>();
    library.poll = news::Poll::default();
    library.keeper.take().into_iter().for_each(Keeper::stop);
}

fn open(game: &mut Game) {
    let Some(client) = link::get(game).map(|link| link.client().clone()) else {
        return downloads::withdraw(game);
    };
    if game.states.get::<Library>().keeper.is_none() {
        let keeper = Keeper::start(client, game.place.clone());
        game.states.get_mut::<Library>().keeper =
            keeper.inspect_err(|error| log::error!("cannot start the map library's thread: {error}")).ok();
    }
}

/// An order that finds no keeper, or a full queue, is dropped.
fn order(game: &Game, order: Task) {
    if let Some(keeper) = &game.states.get::<Library>().keeper {
        keeper.order(order);
    }
}
