//! What moderators have done: the bans, the removed runs and the log.

use askama::Template;
use jump_runs::api;

use super::Frame;
use super::offer::Offer;
use crate::db::Tx;
use crate::error::Result;
use crate::moderation::{self, Action, bans::Ban, log::Entry};
use crate::records::off_board::{self, OffBoard};
use crate::web::page::{Page, render};
use crate::web::view::{self, NameView};

#[derive(Template)]
#[template(path = "moderation/bans.html")]
struct Bans<'a> {
    frame: &'a Frame,
    bans: api::Page<Ban>,
    lift: Vec<Offer>,
}

#[derive(Template)]
#[template(path = "moderation/removed.html")]
struct Removed<'a> {
    frame: &'a Frame,
    runs: api::Page<OffBoard>,
    restore: Vec<Offer>,
}

#[derive(Template)]
#[template(path = "moderation/log.html")]
struct Log<'a> {
    frame: &'a Frame,
    entries: api::Page<Entry>,
}

pub fn bans(tx: &mut Tx, frame: &Frame) -> Page {
    let bans = moderation::bans::list(tx, frame.paging())?;
    let lift = bans.rows.iter().map(|ban| Offer::of(tx, &Action::Unban { name: ban.name })).collect::<Result<_>>()?;
    render(&Bans { frame, bans, lift })
}

pub fn removed(tx: &mut Tx, frame: &Frame) -> Page {
    let runs = off_board::removed(tx, frame.query.text("find"), frame.paging())?;
    let restore =
        runs.rows.iter().map(|row| Offer::of(tx, &Action::Restore { run: row.run })).collect::<Result<_>>()?;
    render(&Removed { frame, runs, restore })
}

pub fn log(tx: &mut Tx, frame: &Frame) -> Page {
    render(&Log { frame, entries: moderation::log::search(tx, frame.query.text("find"), frame.paging())? })
}
