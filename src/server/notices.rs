//! Tells the console what the storage worker has found, once for each change.

use jump_sql::{Health, Status};

use crate::game::Game;

/// What the console was last told of.
#[derive(Default)]
pub(super) struct Told(Option<Status>);

pub(super) fn tell_console(game: &mut Game) {
    let now = game.storage.status();
    let before = game.states.get_mut::<Told>().0.replace(now);
    let is_news = |flag: fn(&Status) -> bool| flag(&now) && !before.as_ref().is_some_and(flag);
    let health = match (before.map(|status| status.health), now.health) {
        (before, Health::Failing(fault)) if before != Some(now.health) => {
            Some(format!("Times cannot be saved: {fault}. Finished runs are kept until they can."))
        }
        (Some(Health::Failing(_)), Health::Ready) => Some("Times are being saved again.".to_owned()),
        _ => None,
    };
    let notices = [
        health,
        is_news(|status| status.unimported).then(|| jump_sql::import::advice(&game.place.port_dir)),
        is_news(|status| status.migrated)
            .then(|| "Q2 Jump Refresh's database was backed up and migrated; see logs/server.txt.".to_owned()),
        is_news(|status| status.set_aside)
            .then(|| "The database was damaged, and has been set aside; see logs/server.txt.".to_owned()),
        is_news(|status| status.lost_rows)
            .then(|| "Some of its rows could not be read: \"jumpctl restore\" brings back a backup.".to_owned()),
    ];
    for notice in notices.into_iter().flatten() {
        game.engine.print_to_console(format!("{notice}\n").as_bytes());
    }
}
