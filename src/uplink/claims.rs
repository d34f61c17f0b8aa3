//! Which names are claimed. The port keeps the service's whole list, so it knows a guest as they connect, and during
//! an outage too.

use std::collections::HashMap;

use jump_client::{Client, Failure};
use jump_runs::api::{ClaimList, KnownClaims, News, ProblemKind};
use jump_runs::{Digest, PlayerName};
use jump_sql::documents::{GetDocument, Key, PutDocument};

use super::{link, remembered};
use crate::game::Game;
use crate::player;

/// Half a minute. A claim on the name of somebody who is here shows in the very next heartbeat.
const BEATS_BETWEEN_CHECKS: u32 = 15;

#[derive(Default)]
pub(super) struct Claims {
    /// The service that all the rest is about.
    url: Option<String>,
    /// None until it is known, and with a service of 0.1.0, which could never tell the port to credit a held run.
    list: Option<List>,
    /// Whether the port's own copy has yet to be read.
    is_loading: bool,
    is_asking: bool,
    beats_to_wait: u32,
}

struct List {
    service: Digest,
    revision: Option<Digest>,
    /// The owners of known names, by [`PlayerName::folded`].
    known: HashMap<PlayerName, Option<PlayerName>>,
    /// The owners of all other names, by [`likeness`].
    alike: HashMap<PlayerName, PlayerName>,
}

impl List {
    fn new(answer: ClaimList) -> Option<Self> {
        let (known, alike) = Default::default();
        let mut list = Self { service: answer.service, revision: Some(answer.revision), known, alike };
        answer.names?.into_iter().for_each(|claimed| list.add(claimed.name, claimed.owner));
        Some(list)
    }

    fn add(&mut self, name: PlayerName, owner: Option<PlayerName>) {
        self.known.insert(name.folded(), owner);
        if let Some(owner) = owner {
            self.alike.entry(likeness(name)).or_insert(owner);
        }
    }
}

/// The account that a name belongs to, if it is claimed.
pub(super) fn owner(game: &Game, name: PlayerName) -> Option<PlayerName> {
    let list = game.states.get::<Claims>().list.as_ref()?;
    let known = list.known.get(&name.folded()).or_else(|| list.known.get(&name.underscored().folded()));
    known.copied().unwrap_or_else(|| list.alike.get(&likeness(name)).copied())
}

/// Tells the service from any other, once it has said who it is.
pub(super) fn service(game: &Game) -> Option<Digest> {
    Some(game.states.get::<Claims>().list.as_ref()?.service)
}

/// Whether it is too early for [`service`] to tell.
pub(super) fn is_loading(game: &Game) -> bool {
    game.states.get::<Claims>().is_loading
}

/// Takes up the stored list, if the link is new.
pub(super) fn follow_link(game: &mut Game) {
    let url = link::get(game).map(|link| link.url().to_owned());
    if game.states.get::<Claims>().url == url {
        return;
    }
    *game.states.get_mut() = Claims { url: url.clone(), is_loading: url.is_some(), ..Claims::default() };
    review_players(game);
    let Some(url) = url else { return };
    game.ask(GetDocument(key(&url)), move |game, stored| {
        let stored = stored.ok().flatten().and_then(|document| serde_json::from_slice(&document.value).ok());
        let claims = game.states.get_mut::<Claims>();
        if claims.url == Some(url) {
            claims.is_loading = false;
            claims.list = claims.list.take().or_else(|| stored.and_then(List::new));
            review_players(game);
            ask_clients(game);
        }
    });
    check(game);
}

/// Checks the list when that is due, or at once if the news shows it to be wrong.
pub(super) fn hear(game: &mut Game, news: &News) {
    let is_wrong =
        game.players.connected().any(|player| player.is_guest() != news.must_log_in.contains(&player.own_name));
    let claims = game.states.get_mut::<Claims>();
    claims.beats_to_wait = claims.beats_to_wait.saturating_sub(1);
    if claims.beats_to_wait == 0 || is_wrong && claims.list.is_some() {
        check(game);
    }
}

/// Notes a claim that was just made or proved here, ahead of the service's list.
pub(super) fn note_claim(game: &mut Game, owner: PlayerName) {
    amend(game, |list| list.add(owner, Some(owner)));
}

/// The same for an account that was just deleted.
pub(super) fn note_deletion(game: &mut Game, owner: PlayerName) {
    amend(game, |list| {
        list.known.retain(|_, other| *other != Some(owner));
        list.alike.retain(|_, other| *other != owner);
    });
}

fn amend(game: &mut Game, change: impl FnOnce(&mut List)) {
    let claims = game.states.get_mut::<Claims>();
    if let Some(list) = &mut claims.list {
        change(list);
        list.revision = None;
        review_players(game);
        check(game);
    }
}

fn check(game: &mut Game) {
    let (Some(link), claims) = (link::get(game), game.states.get::<Claims>()) else { return };
    if claims.is_asking {
        return;
    }
    let (url, storage) = (link.url().to_owned(), game.storage.handle());
    let known = KnownClaims { revision: claims.list.as_ref().and_then(|list| list.revision) };
    let answer = link.news.give(move |client: &Client| {
        let answer: ClaimList = client.post("/claims", &known)?;
        if answer.names.is_some() {
            let value = serde_json::to_vec(&answer).or(Err(Failure::Garbled))?;
            storage.ask(PutDocument { key: key(client.url()), value, capacity: 1 });
        }
        Ok(List::new(answer))
    });
    game.states.get_mut::<Claims>().is_asking = true;
    link::when_answered(game, None, answer, move |game, answer| {
        let claims = game.states.get_mut::<Claims>();
        if claims.url != Some(url) {
            return;
        }
        let may_work_soon = answer.as_ref().is_err_and(|failure| failure.kind() != Some(ProblemKind::NoRoute));
        (claims.is_asking, claims.beats_to_wait) = (false, if may_work_soon { 0 } else { BEATS_BETWEEN_CHECKS });
        answer.into_iter().flatten().for_each(|list| replace(game, list));
    });
}

fn replace(game: &mut Game, list: List) {
    let is_new_service = service(game) != Some(list.service);
    game.states.get_mut::<Claims>().list = Some(list);
    review_players(game);
    if is_new_service {
        ask_clients(game);
    }
}

fn ask_clients(game: &mut Game) {
    game.players.present_slots().for_each(|slot| remembered::ask_client(game, slot));
}

fn review_players(game: &mut Game) {
    game.players.connected_slots().for_each(|slot| player::review_guest(game, slot));
}

fn likeness(name: PlayerName) -> PlayerName {
    PlayerName::new(name.likeness()).unwrap_or(name)
}

fn key(url: &str) -> Key {
    Key { shelf: "global claims", key: url.to_owned() }
}
