//! What is happening now: who plays where, new records and chat. It all goes through the database, so that every
//! copy of the service knows it.

use jump_runs::api::{ChatMessage, Event, Heartbeat, LiveServer, MAX_CHAT, News, Visitor};
use jump_runs::{Timestamp, text};

use crate::accounts::{self, logins};
use crate::clients::Client;
use crate::db::{Database, Json, Tx};
use crate::error::{Error, Result};
use crate::events::{self, ago};
use crate::overrides;
use crate::players;
use crate::records::{maps, replays};

/// A server that has been silent for this long is no longer listed.
const LISTED_FOR_MS: i64 = 60_000;
/// A server in which nothing has changed is written down this often.
const REWRITE_AFTER_MS: i64 = 20_000;
const MAX_VISITORS: usize = 256;
const MAX_TITLE: usize = 64;

/// Notes how a server is, and tells it what it should know.
pub(crate) fn heartbeat(database: &Database, server: &Client, beat: &Heartbeat) -> Result<News> {
    if beat.players.len() > MAX_VISITORS {
        return Err(Error::Invalid(format!("a server has at most {MAX_VISITORS} players")));
    }
    let (news, presence, is_noted) = database.read(|tx| {
        let presence = presence(tx, server, beat)?;
        let sql = "SELECT 1 FROM clients WHERE id = ?1 AND presence = ?2 AND seen > ?3";
        let is_noted = tx.exists(sql, &[&server.id, &Json(&presence), &ago(REWRITE_AFTER_MS)])?;
        Ok((news(tx, server, beat)?, presence, is_noted))
    })?;
    if !is_noted {
        let sql = "UPDATE clients SET presence = ?2, seen = ?3 WHERE id = ?1";
        database.write(|tx| tx.execute(sql, &[&server.id, &Json(&presence), &Timestamp::now()]))?;
    }
    Ok(news)
}

/// The servers that are up, the busiest first.
pub fn servers(tx: &mut Tx) -> Result<Vec<LiveServer>> {
    let sql = "SELECT presence FROM clients WHERE presence IS NOT NULL AND seen > ?1 ORDER BY name";
    let mut servers = tx.all(sql, &[&ago(LISTED_FOR_MS)], |row| Ok(row.take::<Json<LiveServer>>()?.0))?;
    servers.sort_by_key(|server| std::cmp::Reverse(server.players.len()));
    Ok(servers)
}

/// Passes a chat message on to every server.
pub fn say(tx: &mut Tx, server: &Client, message: &ChatMessage) -> Result<()> {
    let name = message.from.name;
    if players::is_name_banned(tx, name)? {
        return Err(Error::Denied(format!("\"{name}\" is banned")));
    }
    if is_guest(tx, server, message.from)? {
        return Err(Error::Denied(format!("\"{name}\" is a registered name: log in to chat under it")));
    }
    let words: Vec<String> = tx.column("SELECT word FROM filtered_words", &[])?;
    let text = masked(&one_line(&message.text, MAX_CHAT), &words);
    if text.is_empty() {
        return Err(Error::Invalid("the message is empty".into()));
    }
    events::publish(tx, &Event::Chat { server: server.name.clone(), player: name, text })
}

fn news(tx: &mut Tx, server: &Client, beat: &Heartbeat) -> Result<News> {
    let (events, cursor) = events::after(tx, beat.cursor)?;
    let mut news = News {
        server: server.name.clone(),
        cursor,
        events,
        canonical: None,
        board_revision: 0,
        overrides_revision: overrides::revision(tx)?,
        wanted_replays: replays::wanted_from(tx, server.id)?,
        must_log_in: Vec::new(),
        revoked: Vec::new(),
    };
    if let Some(name) = &beat.map
        && let Some(map) = maps::find(tx, name)?
    {
        news.canonical = maps::canonical_fingerprint(tx, &map)?;
        news.board_revision = map.revision;
    }
    for &visitor in &beat.players {
        if let Some(login) = visitor.login
            && logins::find(tx, login, server.id)?.is_none()
        {
            news.revoked.push(login);
        }
        if is_guest(tx, server, visitor)? {
            news.must_log_in.push(visitor.name);
        }
    }
    Ok(news)
}

fn presence(tx: &mut Tx, server: &Client, beat: &Heartbeat) -> Result<LiveServer> {
    let mut shown = Vec::new();
    for visitor in &beat.players {
        let by_login = visitor.login.map_or(Ok(None), |login| logins::find(tx, login, server.id))?;
        let player = by_login.or(players::find(tx, visitor.name)?);
        if !player.map_or(Ok(false), |player| accounts::is_hidden(tx, player))? {
            shown.push(if is_guest(tx, server, *visitor)? { visitor.name.as_guest() } else { visitor.name });
        }
    }
    Ok(LiveServer {
        name: server.name.clone(),
        title: one_line(&beat.title, MAX_TITLE),
        address: one_line(&beat.address, MAX_TITLE),
        map: beat.map.clone(),
        players: shown,
    })
}

/// Whether a visitor has a claimed name without its login.
fn is_guest(tx: &mut Tx, server: &Client, visitor: Visitor) -> Result<bool> {
    let Some(player) = players::identify(tx, visitor.name)? else { return Ok(false) };
    let logged_in_as = visitor.login.map_or(Ok(None), |login| logins::find(tx, login, server.id))?;
    Ok(logged_in_as != Some(player) && accounts::exists(tx, player)?)
}

/// Printable ASCII, so that no colour hides a word from the filter and no line break fakes a second message.
fn one_line(game_text: &str, longest: usize) -> String {
    let bytes = text::to_bytes_lossy(game_text);
    text::plain(&bytes[..bytes.len().min(longest)]).trim().to_owned()
}

/// Stars out the lower-case `words` wherever they stand in ASCII text.
fn masked(line: &str, words: &[String]) -> String {
    let lower = line.to_ascii_lowercase();
    let mut masked = line.to_owned();
    for (start, word) in words.iter().flat_map(|word| lower.match_indices(word.as_str())) {
        masked.replace_range(start..start + word.len(), &"*".repeat(word.len()));
    }
    masked
}
