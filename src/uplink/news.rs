//! The heartbeat: every two seconds the server says who is here, and hears what is new.

use std::fmt;

use jump_client::Failure;
use jump_hud::green;
use jump_runs::Fingerprint;
use jump_runs::api::{Event, Heartbeat, News, WorldRecord};
use jump_runs::text;

use super::uploader::Task;
use super::{accounts, boards, clean, link, overrides, reason, shown, social};
use crate::game::Game;
use crate::server::CvarDeclaration;

pub(super) const ADDRESS: CvarDeclaration =
    CvarDeclaration::new("jump_global_address", "", "The address that `servers` and the website give for this server");

const FRAMES_BETWEEN_BEATS: u32 = 20;
const MAX_EVENTS: usize = 50;

/// How the heartbeat is going.
#[derive(Default)]
pub(super) struct Pulse {
    /// Why the latest heartbeat failed, if it did.
    pub outage: Option<Failure>,
    /// This server's name at the service, once that has answered.
    server: Option<String>,
    cursor: Option<u64>,
    is_asking: bool,
    frames_to_wait: u32,
}

/// Whether a player has been told that this server's map is not the one that scores.
#[derive(Default)]
pub(super) struct KnowsOfVersion(bool);

impl Pulse {
    /// Has the next heartbeat go out without a wait.
    pub fn hurry(&mut self) {
        self.frames_to_wait = 0;
    }
}

impl fmt::Display for Pulse {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.outage, &self.server) {
            (Some(_), _) => formatter.write_str("unavailable"),
            (None, Some(server)) => write!(formatter, "connected as {server}"),
            (None, None) => formatter.write_str("connecting"),
        }
    }
}

/// Sends a heartbeat, if one is due.
pub(super) fn beat(game: &mut Game) {
    let Some(pulse) = link::get_mut(game).map(|link| &mut link.pulse) else { return };
    pulse.frames_to_wait = pulse.frames_to_wait.saturating_sub(1);
    if pulse.is_asking || pulse.frames_to_wait > 0 {
        return;
    }
    (pulse.is_asking, pulse.frames_to_wait) = (true, FRAMES_BETWEEN_BEATS);
    let heartbeat = Heartbeat {
        cursor: pulse.cursor,
        title: game.engine.cvar("hostname").map(|name| text::from_bytes(&name.text())).unwrap_or_default(),
        address: ADDRESS.text(&game.engine),
        map: Some(game.level.name.clone()),
        players: game.players.connected().map(accounts::visitor).collect(),
    };
    let (Some(link), serial) = (link::get(game), game.level.serial) else { return };
    let answer = link.news.give(move |client| client.post("/heartbeat", &heartbeat));
    link::when_answered(game, None, answer, move |game, answer| {
        if let Some(news) = note(game, answer) {
            hear(game, &news, game.level.serial == serial);
        }
    });
}

/// Keeps track of outages, and passes on what concerns the uploader.
fn note(game: &mut Game, answer: Result<News, Failure>) -> Option<News> {
    let link = link::get_mut(game)?;
    link.pulse.is_asking = false;
    let outage = std::mem::replace(&mut link.pulse.outage, answer.as_ref().err().cloned());
    let news = answer
        .inspect_err(|failure| {
            if outage.is_none() {
                log::warn!("the global service is unavailable: {}", reason(failure));
            }
        })
        .ok()?;
    if outage.is_some() {
        log::info!("the global service is back");
        link.uploader.order(Task::Retry);
    }
    link.uploader.order(Task::CatchUp { wanted_replays: news.wanted_replays.clone() });
    (link.pulse.server, link.pulse.cursor) = (Some(clean(&news.server, 24)), Some(news.cursor));
    Some(news)
}

fn hear(game: &mut Game, news: &News, is_about_this_map: bool) {
    for event in news.events.iter().take(MAX_EVENTS) {
        match event {
            Event::Record(record) => game.announce(record_line(record)),
            Event::Chat { server, player, text } => social::hear_chat(game, server, *player, text),
            Event::Unknown => {}
        }
    }
    accounts::hear(game, news);
    overrides::follow(game, news.overrides_revision);
    if is_about_this_map {
        boards::follow(game, news.board_revision);
        news.canonical.iter().for_each(|canonical| warn_of_version(game, canonical));
    }
}

fn record_line(record: &WorldRecord) -> String {
    let WorldRecord { map, time, .. } = record;
    let gap = record.previous.map(|previous| format!(" ({})", *time - previous)).unwrap_or_default();
    let (player, server) = (shown(record.player), clean(&record.server, 24));
    format!("{} {player} ran {map} in {time}{gap} on {server}", green("World record:"))
}

fn warn_of_version(game: &mut Game, canonical: &Fingerprint) {
    let differences = game.level.map.fingerprint.differences(canonical);
    if differences.is_empty() {
        return;
    }
    let parts: Vec<String> = differences.iter().map(ToString::to_string).collect();
    for slot in game.players.present_slots() {
        if !std::mem::replace(&mut game.players[slot].states.get_mut::<KnowsOfVersion>().0, true) {
            let (map, parts) = (&game.level.name, parts.join(", "));
            game.tell(
                slot,
                format!("This server's {map} is not the global version ({parts}): runs here are listed apart."),
            );
        }
    }
}
