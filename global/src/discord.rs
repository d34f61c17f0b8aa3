//! Announcing world records and new maps through a Discord webhook.

mod days;

use std::time::Duration;

use jump_runs::api::{Event, MapArrival, WorldRecord, url_escaped};
use serde_json::json;
use ureq::Agent;

use crate::db::Tx;
use crate::error::Result;
use crate::events;
use crate::http::App;
use crate::library::arrivals;

const POLL: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 6;

/// Skips the records and maps from before the webhook was first set.
pub fn begin(tx: &mut Tx) -> Result<()> {
    let (_, newest) = arrivals::after(tx, None)?;
    tx.execute("INSERT INTO counters VALUES ('discord_arrivals', ?1) ON CONFLICT DO NOTHING", &[&newest])?;
    let (_, latest) = events::after(tx, None)?;
    tx.execute("INSERT INTO counters VALUES ('discord_cursor', ?1) ON CONFLICT DO NOTHING", &[&latest]).map(drop)
}

/// Posts each new record and map, for as long as the service runs.
pub async fn announce(app: App, webhook: String) {
    let agent = jump_client::agent();
    loop {
        tokio::time::sleep(POLL).await;
        if app.read(|tx| Ok(!unseen_maps(tx)?.0.is_empty())).await.unwrap_or(false) {
            for arrival in app.write(take_maps).await.unwrap_or_default() {
                let page = page_url(&app, "maps", arrival.map.as_str());
                deliver(&agent, &webhook, post(map_message(&arrival), page)).await;
            }
        }
        for text in days::take_results(&app).await.unwrap_or_default() {
            deliver(&agent, &webhook, json!({ "content": text, "allowed_mentions": { "parse": [] } })).await;
        }
        if !app.read(|tx| Ok(unseen(tx)?.is_some())).await.unwrap_or(false) {
            continue;
        }
        for record in app.write(take_records).await.unwrap_or_default() {
            let page = page_url(&app, "runs", &record.run.to_string());
            deliver(&agent, &webhook, post(message(&record), page)).await;
        }
    }
}

/// The events that no copy of the service has looked at, and the cursor after them.
fn unseen(tx: &mut Tx) -> Result<Option<(Vec<Event>, u64)>> {
    let cursor = tx.value("SELECT value FROM counters WHERE name = 'discord_cursor'", &[])?;
    Ok(Some(events::after(tx, Some(cursor))?).filter(|(_, next)| *next != cursor))
}

/// Moving the cursor first means that only one copy of the service posts a record.
fn take_records(tx: &mut Tx) -> Result<Vec<WorldRecord>> {
    let Some((events, next)) = unseen(tx)? else { return Ok(Vec::new()) };
    tx.execute("UPDATE counters SET value = ?1 WHERE name = 'discord_cursor'", &[&next])?;
    Ok(events
        .into_iter()
        .filter_map(|event| if let Event::Record(record) = event { Some(record) } else { None })
        .collect())
}

fn unseen_maps(tx: &mut Tx) -> Result<(Vec<MapArrival>, u64)> {
    let cursor = tx.value("SELECT value FROM counters WHERE name = 'discord_arrivals'", &[])?;
    arrivals::after(tx, Some(cursor))
}

fn take_maps(tx: &mut Tx) -> Result<Vec<MapArrival>> {
    let (arrivals, next) = unseen_maps(tx)?;
    tx.execute("UPDATE counters SET value = ?1 WHERE name = 'discord_arrivals'", &[&next]).map(|_| arrivals)
}

/// The webhook's URL is a secret, and so stays out of the log.
async fn deliver(agent: &Agent, webhook: &str, body: serde_json::Value) {
    for attempt in 0..ATTEMPTS {
        let request = agent.post(webhook).content_type("application/json");
        let body = body.to_string();
        let answer = tokio::task::spawn_blocking(move || request.send(body).ok()).await.ok().flatten();
        let asked_wait = match answer {
            Some(answer) if answer.status().is_success() => return,
            Some(answer) if answer.status().is_client_error() && answer.status() != 429 => {
                return log::warn!("Discord refused a post with {}: check the webhook's URL", answer.status());
            }
            Some(answer) => jump_client::retry_after(answer.headers()),
            None => None,
        };
        tokio::time::sleep(asked_wait.unwrap_or(Duration::from_secs(1 << attempt)).min(LONGEST_WAIT)).await;
    }
    log::warn!("Discord could not be reached: a record or a map was not announced there");
}

fn page_url(app: &App, folder: &str, name: &str) -> Option<String> {
    let site = app.settings.public_url.as_deref()?.trim_end_matches('/');
    Some(format!("{site}/{folder}/{}", url_escaped(name)))
}

/// A text, with a link to its page and that page's picture.
fn post(text: String, page: Option<String>) -> serde_json::Value {
    let mut post = json!({ "content": text, "allowed_mentions": { "parse": [] } });
    if let Some(page) = page {
        post["content"] = format!("{text}\n<{page}>").into();
        post["embeds"] = json!([{ "image": { "url": format!("{page}/picture.jpg") } }]);
    }
    post
}

fn message(record: &WorldRecord) -> String {
    let gap = record.previous.map(|previous| format!(" ({})", record.time - previous)).unwrap_or_default();
    let [player, map, server] = [&record.player.to_string(), record.map.as_str(), &record.server].map(literal);
    format!("**{player}** set the world record on **{map}**: {} s{gap}, on {server}", record.time)
}

fn map_message(arrival: &MapArrival) -> String {
    let by = if arrival.authors.is_empty() { String::new() } else { format!(" by {}", literal(&arrival.authors)) };
    format!("{}: **{}**{by}", arrival.headline(), literal(arrival.map.as_str()))
}

/// Escapes everything that Discord could read as formatting, a link or a mention.
fn literal(text: &str) -> String {
    text.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect()
}
