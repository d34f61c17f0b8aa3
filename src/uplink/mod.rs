//! The link to the global service. Its threads do all the talking; the game only queues work and takes in answers.

mod accounts;
mod agreement;
mod boards;
mod cache;
mod claims;
mod courier;
mod decisions;
mod delivery;
mod league;
mod library;
mod link;
mod lists;
mod news;
mod overrides;
mod own_runs;
mod remembered;
mod session;
mod settings;
mod social;
mod uploader;
mod worker;

pub use accounts::{Accounts, could_register};
pub use boards::GlobalBoards;
use jump_ffi::Slot;
use jump_runs::{PlayerName, text};
use jump_sql::finish::Finish;
pub use league::{
    Delivered, ask_league, ask_league_quietly, print_league, tell_global_best, tell_world_record, website,
};
pub use library::MapLibrary;
pub use social::Social;

use crate::command::Command;
use crate::game::{Feature, Game};
use crate::server::CvarDeclaration;

crate::game::states! {
    OnGame is GameStates.uplink {
        claims: claims::Claims => Forever,
        top_of_board: boards::TopOfBoard => Map,
        connection: link::Connection => Forever,
        library: library::Library => Forever,
        copied: overrides::Copied => Forever,
        telling: decisions::Telling => Forever,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.uplink {
        identity: accounts::Identity => Forever,
        unvouched: own_runs::Unvouched => Forever,
        offered: remembered::Offered => Forever,
        logged_in: session::LoggedIn => Forever,
        sent_runs: delivery::SentRuns => Forever,
        knows_of_version: news::KnowsOfVersion => Map,
    }
}

/// Delivers runs to the global service, and hears its news.
pub struct Uplink;

impl Feature for Uplink {
    fn commands(&self) -> &'static [Command] {
        delivery::COMMANDS
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[settings::URL, settings::WEBSITE, settings::FOLLOW, news::ADDRESS, overrides::SYNC]
    }

    fn stop(&self, game: &mut Game) {
        link::close(game);
    }

    fn map_loaded(&self, game: &mut Game) {
        link::follow_settings(game);
    }

    fn finishing(&self, game: &mut Game, slot: Slot, finish: &mut Finish) {
        delivery::expect_receipt(game, slot, &finish.run);
    }

    fn frame(&self, game: &mut Game) {
        delivery::tell_receipts(game);
        decisions::follow(game);
        news::beat(game);
    }

    fn status(&self, game: &Game, lines: &mut Vec<String>) {
        lines.extend(link::status(game));
    }
}

/// The service's text, which is as untrusted as a player's: one plain line of bounded length.
fn clean(service_text: impl ToString, longest: usize) -> String {
    text::plain(&text::to_bytes_lossy(&service_text.to_string().chars().take(longest).collect::<String>()))
}

/// A reason from the service, or from the way to it.
fn reason(failure: impl ToString) -> String {
    clean(failure, 200)
}

/// A name from the service, in its colours but unable to start a line of its own.
fn shown(name: PlayerName) -> String {
    name.to_text().replace(['\n', '\r', '\u{8a}', '\u{8d}'], ".")
}
