//! Questions whose answers are kept, to be shown with their age while the service is away.

use jump_client::Failure;
use jump_runs::Timestamp;
use jump_runs::api::ProblemKind;
use jump_sql::documents::{Document, GetDocument, Key, PutDocument};
use serde::de::DeserializeOwned;

use super::worker::Answer;
use super::{link, reason};
use crate::command::{Caller, Outcome};
use crate::game::Game;

const SHELF: &str = "global answers";
const ANSWERS_KEPT: u32 = 4000;
/// A page of a board takes a tenth of this.
const MAX_ANSWER_BYTES: usize = 64 << 10;

/// An answer, and when the service gave it.
pub(super) struct Dated<T> {
    pub value: T,
    pub date: Timestamp,
    /// Whether it comes from the cache.
    pub is_old: bool,
}

impl<T> Dated<T> {
    /// As in `5 min`.
    pub fn age(&self) -> String {
        match (Timestamp::now().ms() - self.date.ms()).max(0) / 1000 {
            seconds @ ..120 => format!("{seconds} s"),
            seconds @ ..7200 => format!("{} min", seconds / 60),
            seconds @ ..172_800 => format!("{} h", seconds / 3600),
            seconds => format!("{} days", seconds / 86_400),
        }
    }
}

/// Gets `path` for a caller and prints what `describe` makes of it. The answer is kept under `key`.
pub(super) fn print<T: DeserializeOwned + Send + 'static>(
    game: &mut Game,
    caller: Caller,
    (key, path): (String, String),
    describe: impl FnOnce(&Dated<T>) -> String + 'static,
) -> Outcome {
    link::try_for(game, caller, fetching(game, &key, path), move |game, answer| match answer {
        Ok(fresh) => game.reply(caller, describe(&fresh)),
        Err(failure) if failure.kind() == Some(ProblemKind::NoRoute) => {
            game.reply(caller, "That needs a later version of the global service.");
        }
        Err(failure) if failure.is_final() => game.reply(caller, format!("That did not work: {}.", reason(failure))),
        Err(failure) => game.ask_for(caller, recall(&key), move |game, _, document| {
            let text = match document.and_then(parse) {
                Some(old) => {
                    format!("{}\nThe global service is unavailable; this is {} old.", describe(&old), old.age())
                }
                None => format!("There is no global answer just now: {}.", reason(failure)),
            };
            game.reply(caller, text);
        }),
    })
}

/// A job that gets `path`, and keeps the answer under `key`.
pub(super) fn fetching<T: DeserializeOwned>(
    game: &Game,
    key: &str,
    path: String,
) -> impl FnOnce(&jump_client::Client) -> Answer<Dated<T>> + Send + use<T> {
    let (storage, GetDocument(key)) = (game.storage.handle(), recall(key));
    move |client| {
        let bytes = client.download(&path)?;
        let value = serde_json::from_slice(&bytes).ok().filter(|_| bytes.len() <= MAX_ANSWER_BYTES);
        let value = value.ok_or(Failure::Garbled)?;
        storage.ask(PutDocument { key, value: bytes, capacity: ANSWERS_KEPT });
        Ok(Dated { value, date: Timestamp::now(), is_old: false })
    }
}

/// The request for a kept answer.
pub(super) fn recall(key: &str) -> GetDocument {
    GetDocument(Key { shelf: SHELF, key: key.to_owned() })
}

/// Reads a kept answer.
pub(super) fn parse<T: DeserializeOwned>(document: Document) -> Option<Dated<T>> {
    Some(Dated { value: serde_json::from_slice(&document.value).ok()?, date: document.saved_at, is_old: true })
}
