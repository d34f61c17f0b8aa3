//! Fetching a classic server's times from the files that it publishes for its peers.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jump_runs::api::{Base64, Delivery, Submission, url_escaped};
use jump_runs::classic::{self, Roster, Time, UNDATED, readable};
use jump_runs::rank::SourceOrder;
use jump_runs::replay::Replay;
use jump_runs::score::SCORING_PLACES;
use jump_runs::{MapName, Run, Timestamp};
use ureq::Agent;

use super::vanished;
use crate::clients::{self, Client, Role};
use crate::db::{Database, Tx};
use crate::error::{Error, Result};
use crate::http::App;
use crate::players;
use crate::records::holdings::{self, Holding};
use crate::records::{maps, pending, replays, runs, submit};

/// More than the longest demo that the classic mod records.
const MAX_FILE_BYTES: u64 = 8 << 20;
/// After so many files in a row have failed, the peer is asked whether it is there at all.
const FAILURES_BEFORE_CHECK: u32 = 5;

/// A classic server, given as `NAME=URL/PORT`: the folder that holds its `users.t`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Peer {
    name: String,
    url: String,
    port: u16,
}

/// What one pull brought.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pulled {
    pub maps: u32,
    pub times: u32,
    pub replays: u32,
    /// Rows that cannot be read, name no user or are refused. They are tried again next time.
    pub skipped: u32,
    /// Files that the peer failed to send. They are tried again next time too.
    pub failed: u32,
    /// Times that the peer no longer lists. They stay until a moderator accepts their removal.
    pub vanished: u32,
}

/// Takes in every time that the peer has and the service lacks. A file that fails costs only itself.
pub fn pull(database: &Database, peer: &Peer) -> Result<Pulled> {
    let mut round = Round::begin(database, peer.clone())?;
    while round.pull_next_map(database)? {}
    Ok(round.pulled)
}

/// Pulls for as long as the service runs, a map at a time so that shutdown never waits for a whole round.
pub async fn keep_pulling(app: App, peer: Peer, interval: Duration) {
    loop {
        let outcome = async {
            let starting = peer.clone();
            let mut round = app.compute(|database| Round::begin(database, starting)).await?;
            while !round.maps.is_empty() {
                round = app.compute(|database| round.pull_next_map(database).map(|_| round)).await?;
            }
            Ok::<_, Error>(round.pulled)
        };
        match outcome.await {
            Ok(pulled) => log::info!("pulled from {}: {pulled}", peer.name),
            Err(error) => log::warn!("cannot pull from {}: {error}", peer.name),
        }
        tokio::time::sleep(interval).await;
    }
}

/// One pass over a peer's maps.
struct Round {
    site: Site,
    server: Client,
    roster: Roster,
    maps: Vec<MapName>,
    pulled: Pulled,
    failures_in_a_row: u32,
}

impl Round {
    fn begin(database: &Database, peer: Peer) -> Result<Self> {
        let site = Site { agent: jump_client::agent(), peer };
        let users = readable(classic::read_users(&site.port_file("users.t")?.unwrap_or_default()));
        if users.is_empty() {
            let Peer { url, port, .. } = &site.peer;
            return Err(Error::Invalid(format!(
                "{url}/{port}/users.t is missing or lists no users: check the address"
            )));
        }
        // Peers need not publish their map list, so every map known here is asked for too. The peer's spelling wins.
        let listed =
            readable(classic::read_map_list(&site.port_file("maplist.ini").ok().flatten().unwrap_or_default()));
        let known: Vec<MapName> = database.read(|tx| tx.column("SELECT name FROM maps", &[]))?;
        let maps: BTreeMap<_, _> =
            known.into_iter().chain(listed.into_iter().map(|map| map.name)).map(|map| (map.key(), map)).collect();
        let server = database.write(|tx| server_named(tx, &site.peer.name))?;
        let maps = maps.into_values().filter(|map| map.key() != "users").collect();
        Ok(Self { site, server, roster: Roster::new(&users), maps, pulled: Pulled::default(), failures_in_a_row: 0 })
    }

    /// Returns whether there was a map left.
    fn pull_next_map(&mut self, database: &Database) -> Result<bool> {
        let Some(map) = self.maps.pop() else { return Ok(false) };
        let Some(file) = self.tolerate(self.site.port_file(&format!("{map}.t")))? else { return Ok(true) };
        self.pulled.maps += u32::from(file.is_some());
        let rows = classic::read_times(&file.unwrap_or_default());
        let (row_count, may_be_cut) = (rows.len(), rows.last().is_some_and(|row| row.value.is_err()));
        let (mut times, unnamed): (Vec<Time>, Vec<Time>) =
            readable(rows).into_iter().partition(|time| self.roster.knows(time.uid));
        self.pulled.skipped += (row_count - times.len()) as u32;
        times.sort_by_key(|time| time.time);
        let mut listed = HashSet::new();
        times.retain(|time| listed.insert((time.uid, time.time)));

        let names = self.roster.names_on(&times);
        let runs: Vec<Run> = (times.iter())
            .map(|time| Run::imported(names[&time.uid], map.clone(), time.time, time.date.unwrap_or(UNDATED)))
            .collect();
        let (mut checked, mut order) = (Vec::new(), SourceOrder::default());
        for (index, (run, time)) in runs.iter().zip(&times).enumerate() {
            let tie_date = Some(order.tie_date(run.time, run.date)).filter(|&tie_date| tie_date != run.date);
            let Some(news) = database.read(|tx| news(tx, &self.server, run, time.completions, tie_date))? else {
                continue;
            };
            let submission = Submission { completions: Some(news.completions), ..run.clone().into() };
            match submit::check(Delivery { tie_date, ..submission.into() }) {
                Ok(submission) => {
                    // Like the classic mod, which fetches the demos of the top of a board alone.
                    checked.push((submission, run.id, news.is_new && index < SCORING_PLACES));
                    self.pulled.times += u32::from(news.is_new);
                }
                Err(_) => self.pulled.skipped += 1,
            }
        }
        // In batches, so that live servers' runs never wait long for the write lock.
        for batch in checked.chunks(100) {
            database.write(|tx| {
                batch.iter().try_for_each(|(submission, id, needs_demo)| {
                    submit::store(tx, &self.server, submission)?;
                    vanished::withdraw(tx, &self.server, *id)?;
                    let stored = needs_demo.then(|| runs::find(tx, *id)).transpose()?.flatten();
                    stored.map_or(Ok(()), |stored| pending::want_replay(tx, stored.id))
                })
            })?;
        }
        if !may_be_cut {
            self.pulled.vanished += vanished::report(database, &self.server, &map, &runs, &unnamed)?;
        }
        for (run, time) in runs.into_iter().zip(&times).take(SCORING_PLACES) {
            self.pull_demo(database, run, time)?;
        }
        Ok(true)
    }

    /// A demo stays wanted until the peer has either sent it or said that it has none.
    fn pull_demo(&mut self, database: &Database, run: Run, time: &Time) -> Result<()> {
        let wanted = "SELECT id FROM runs WHERE uuid = ?1 AND server = ?2 AND replay = 'wanted'";
        if !database.read(|tx| tx.exists(wanted, &[&run.id, &self.server.id]))? {
            return Ok(());
        }
        let Some(demo) = self.tolerate(self.site.demo(&run.map, time))? else { return Ok(()) };
        let id = run.id;
        let replay = demo.and_then(|demo| Replay::from_classic(run, &demo).ok());
        self.pulled.replays += u32::from(replay.is_some());
        replays::receive(database, &self.server, id, replay.map(|replay| Base64(replay.encode())))
    }

    /// `None` for a file that failed. Only a peer that has gone away altogether ends the round.
    fn tolerate<T>(&mut self, fetched: Result<T>) -> Result<Option<T>> {
        match &fetched {
            Ok(_) => self.failures_in_a_row = 0,
            Err(error) => {
                log::warn!("cannot pull a file from {}: {error}", self.site.peer.name);
                self.pulled.failed += 1;
                self.failures_in_a_row += 1;
                if self.failures_in_a_row.is_multiple_of(FAILURES_BEFORE_CHECK) {
                    self.site.port_file("users.t")?;
                }
            }
        }
        Ok(fetched.ok())
    }
}

/// What a row adds to what the service has.
struct News {
    is_new: bool,
    /// For a new run its own share of the row's running total; for a known one the total, as a resend has it.
    completions: u32,
}

fn news(tx: &mut Tx, server: &Client, run: &Run, total: u32, tie_date: Option<Timestamp>) -> Result<Option<News>> {
    let (Some(player), Some(map)) = (players::find(tx, run.player)?, maps::find(tx, &run.map)?) else {
        return Ok(Some(News { is_new: true, completions: total }));
    };
    // One of our own runs, exported to a classic server: as an import it would win the tie against itself.
    let own = "SELECT id FROM runs WHERE player = ?1 AND map = ?2 AND time_ms = ?3 AND clock <> 'imported'
               AND date BETWEEN ?4 AND ?4 + 86400000";
    if tx.exists(own, &[&player, &map.id, &run.time, &run.date])? {
        return Ok(None);
    }
    let completions = submit::own_completions(tx, server, (player, map.id), run.id, total)?;
    let Some(stored) = runs::find(tx, run.id)? else { return Ok(Some(News { is_new: true, completions })) };
    let is_noted = holdings::find(tx, server.id, stored.id)? == Some(Holding { tie_date, gone: false });
    Ok((stored.completions < completions || !is_noted).then_some(News { is_new: false, completions: total }))
}

/// The server that pulled times are credited to. It has no token until it moves over and `add-server` gives it one.
fn server_named(tx: &mut Tx, name: &str) -> Result<Client> {
    let find = |tx: &mut Tx| {
        Ok::<_, Error>(clients::list(tx)?.into_iter().map(|(client, _)| client).find(|client| client.name == name))
    };
    if find(tx)?.is_none() {
        clients::add(tx, name, Role::Server)?;
        clients::revoke(tx, name)?;
    }
    let server = find(tx)?.filter(|client| client.role == Role::Server);
    server.ok_or_else(|| Error::Conflict(format!("{name:?} is not a server's name: choose another")))
}

struct Site {
    agent: Agent,
    peer: Peer,
}

impl Site {
    fn port_file(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.fetch(&self.peer.port.to_string(), name)
    }

    fn demo(&self, map: &MapName, time: &Time) -> Result<Option<Vec<u8>>> {
        self.fetch("jumpdemo", &format!("{map}_{}.dj3", time.uid))
    }

    /// `None` for a file that the peer does not have, does not hand out, or that is too large to be real.
    fn fetch(&self, folder: &str, name: &str) -> Result<Option<Vec<u8>>> {
        let url = format!("{}/{folder}/{}", self.peer.url, url_escaped(name));
        let failure = |cause: &dyn fmt::Display| Error::Invalid(format!("{url}: {cause}"));
        let mut answer = self.agent.get(&url).call().map_err(|error| failure(&error))?;
        match answer.status().as_u16() {
            200 => match answer.body_mut().with_config().limit(MAX_FILE_BYTES).read_to_vec() {
                Err(ureq::Error::BodyExceedsLimit(_)) => Ok(None),
                body => body.map(Some).map_err(|error| failure(&error)),
            },
            403 | 404 | 410 => Ok(None),
            300..=399 => Err(failure(&"it redirects; give the address that it leads to")),
            _ => Err(failure(&answer.status())),
        }
    }
}

impl FromStr for Peer {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let parse = || {
            let (name, folder) = text.split_once('=')?;
            let (url, port) = folder.trim_end_matches("/users.t").trim_end_matches('/').rsplit_once('/')?;
            let is_web = url.starts_with("http://") || url.starts_with("https://");
            is_web.then_some(Self { name: name.to_owned(), url: url.to_owned(), port: port.parse().ok()? })
        };
        parse().ok_or("give a name and the folder of its users.t, such as north=http://example.org/jump/27910")
    }
}

impl fmt::Display for Pulled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { maps, times, replays, skipped, failed, vanished } = self;
        write!(f, "maps read: {maps}, new times: {times}, replays: {replays}, rows skipped: {skipped}")?;
        if *vanished > 0 {
            write!(f, ", vanished times for a moderator: {vanished}")?;
        }
        if *failed > 0 { write!(f, ", files that failed: {failed}") } else { Ok(()) }
    }
}
