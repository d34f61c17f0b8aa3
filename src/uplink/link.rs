//! The link's life: opening it, asking over it, closing it.

use std::io;

use crossbeam_channel::{Receiver, TryRecvError};
use jump_client::{Client, Failure};
use jump_runs::Digest;
use jump_sql::outbox::Outbox;

use super::news::Pulse;
use super::reason;
use super::settings::{self, Settings};
use super::uploader::Uploader;
use super::worker::{Answer, Worker};
use crate::command::{Caller, Outcome, Refusal};
use crate::game::{Game, Poll};

/// An open link. Runs, players' questions and the news each have a thread, so that none waits behind another.
pub(super) struct Link {
    settings: Settings,
    client: Client,
    pub uploader: Uploader,
    pub questions: Worker,
    pub news: Worker,
    pub pulse: Pulse,
}

#[derive(Default)]
pub(super) enum Connection {
    #[default]
    Unwanted,
    Misconfigured(String),
    Open(Box<Link>),
}

impl Link {
    /// Tells this server from any other, and gives nothing away.
    pub fn identity(&self) -> String {
        Digest::of(format!("identity {}", self.settings.token.0).as_bytes()).short()
    }

    /// For a thread of somebody else's, which [`close`] must stop too.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Whether the operator keeps this server's boards and the service's moderators apart.
    pub fn is_opted_out(&self) -> bool {
        self.settings.opted_out
    }

    /// The service's website.
    pub fn url(&self) -> &str {
        if self.settings.website.is_empty() { self.client.url() } else { &self.settings.website }
    }

    fn open(settings: Settings, outbox: Outbox) -> Result<Self, String> {
        let client = Client::new(&settings.url, Some(settings.token.clone()), settings.authority.as_deref());
        let client = client.map_err(|error| error.to_string())?;
        let no_thread = |error: io::Error| format!("cannot start a thread: {error}");
        let questions = Worker::start("jump-questions", client.clone()).map_err(no_thread)?;
        match (Worker::start("jump-news", client.clone()), Uploader::start(client.clone(), outbox, settings.opted_out))
        {
            (Ok(news), Ok(uploader)) => {
                Ok(Self { settings, client, uploader, questions, news, pulse: Pulse::default() })
            }
            (news, uploader) => {
                client.abort();
                questions.stop();
                let errors = [news.map(Worker::stop).err(), uploader.map(Uploader::stop).err()];
                Err(errors.into_iter().flatten().map(no_thread).next().unwrap_or_default())
            }
        }
    }
}

/// The link, if it is open.
pub(super) fn get(game: &Game) -> Option<&Link> {
    if let Connection::Open(link) = game.states.get() { Some(link) } else { None }
}

/// The same, to change.
pub(super) fn get_mut(game: &mut Game) -> Option<&mut Link> {
    if let Connection::Open(link) = game.states.get_mut() { Some(link) } else { None }
}

/// The link, for a command that needs it.
pub(super) fn require(game: &Game) -> Result<&Link, Refusal> {
    get(game).ok_or_else(|| "This server is not linked to a global service.".into())
}

/// Opens, reopens or closes the link, if its settings have changed. This reads files.
pub(super) fn follow_settings(game: &mut Game) {
    let wanted = settings::read(game);
    if matches!((&wanted, get(game)), (Ok(Some(wanted)), Some(link)) if *wanted == link.settings) {
        return;
    }
    close(game);
    let link = wanted.and_then(|wanted| wanted.map(|settings| Link::open(settings, game.storage.outbox())).transpose());
    *game.states.get_mut() = match link {
        Ok(Some(link)) => Connection::Open(Box::new(link)),
        Ok(None) => Connection::Unwanted,
        Err(fault) => {
            log::error!("no link to the global service: {fault}");
            game.print_to_console(format!("q2jump: no link to the global service: {fault}"));
            Connection::Misconfigured(fault)
        }
    };
}

/// Cuts off the requests in progress and ends the threads. Whatever was not acknowledged stays in the outbox.
pub(super) fn close(game: &mut Game) {
    if let Connection::Open(link) = std::mem::take(game.states.get_mut()) {
        link.client.abort();
        link.uploader.stop();
        link.questions.stop();
        link.news.stop();
        super::library::close(game);
    }
}

/// The lines of `sv status`.
pub(super) fn status(game: &Game) -> Vec<String> {
    let (state, error) = match game.states.get() {
        Connection::Unwanted => (format!("off, since {} is not set", settings::URL.name), None),
        Connection::Misconfigured(fault) => ("off".to_owned(), Some(fault.clone())),
        Connection::Open(link) => {
            let error = link.uploader.state.last_error.clone().or_else(|| link.pulse.outage.as_ref().map(reason));
            (format!("{}, {}", link.client.url(), link.pulse), error)
        }
    };
    let mut lines = vec![format!("global: {state}"), format!("last error: {}", error.as_deref().unwrap_or("none"))];
    lines.extend(get(game).into_iter().flat_map(|link| link.uploader.state.lines(link.is_opted_out())));
    lines
}

/// Asks the service for a player or the console. `then` runs only if they are still here; a failure is told to them.
pub(super) fn ask_for<T: Send + 'static>(
    game: &mut Game,
    caller: impl Into<Caller>,
    job: impl FnOnce(&Client) -> Answer<T> + Send + 'static,
    then: impl FnOnce(&mut Game, T) + 'static,
) -> Outcome {
    let caller = caller.into();
    try_for(game, caller, job, move |game, answer| match answer {
        Ok(answer) => then(game, answer),
        Err(failure) => game.reply(caller, format!("That did not work: {}.", reason(failure))),
    })
}

/// Like [`ask_for`], but `then` gets the failure too. During a known outage that comes without a wait.
pub(super) fn try_for<T: Send + 'static>(
    game: &mut Game,
    caller: Caller,
    job: impl FnOnce(&Client) -> Answer<T> + Send + 'static,
    then: impl FnOnce(&mut Game, Answer<T>) + 'static,
) -> Outcome {
    let link = require(game)?;
    if !game.has_room_to_ask(caller) {
        return Err("You have several questions open; wait for their answers.".into());
    }
    if let Some(outage) = link.pulse.outage.clone() {
        then(game, Err(outage));
        return Ok(());
    }
    let answer = link.questions.give(job);
    when_answered(game, Some(caller), answer, then);
    Ok(())
}

/// Calls `then` with a job's answer, unless the caller has left. Work that has no caller never counts as pending.
pub(super) fn when_answered<T: 'static>(
    game: &mut Game,
    caller: Option<Caller>,
    answer: Receiver<Answer<T>>,
    then: impl FnOnce(&mut Game, Answer<T>) + 'static,
) {
    let mut then = Some(then);
    game.wait_for(caller, move |game| {
        let answer = match answer.try_recv() {
            Ok(answer) => answer,
            Err(TryRecvError::Empty) => return if caller.is_some() { Poll::Waiting } else { Poll::Stalled },
            Err(TryRecvError::Disconnected) => Err(Failure::Unreachable("too many requests are waiting".into())),
        };
        if let Some(then) = then.take().filter(|_| caller.is_none_or(|caller| game.is_here(caller))) {
            then(game, answer);
        }
        Poll::Done
    });
}
