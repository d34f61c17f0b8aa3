//! The league's questions, put to the service.

use jump_client::{Client, Failure};
use jump_league::Question;
use jump_runs::api::{Board, BoardRow, ProblemKind};
use jump_runs::{MapName, PlayerName, RunId, RunTime};

use super::worker::Answer;
use super::{boards, cache, link, reason, shown};
use crate::command::{Caller, Outcome};
use crate::game::Game;

/// The service has ranked one of a player's runs.
#[derive(Clone, Copy, Debug)]
pub struct Delivered {
    pub run: RunId,
    pub time: RunTime,
    pub is_best: bool,
    pub is_on_this_map: bool,
}

/// The service's address, if this server is linked to one.
pub fn website(game: &Game) -> Option<&str> {
    link::get(game).map(|link| link.url())
}

fn path<Q: Question>(question: &Q) -> String {
    format!("{}?{}", Q::PATH, serde_urlencoded::to_string(question).unwrap_or_default())
}

fn job<Q: Question>(question: Q) -> impl FnOnce(&Client) -> Answer<Q::Answer> + Send {
    move |client| if Q::CHANGES { client.post(Q::PATH, &question) } else { client.get(&path(&question)) }
}

fn explain(failure: Failure) -> String {
    match failure {
        Failure::Refused { problem: Some(problem), .. } if problem.error == ProblemKind::NoRoute => {
            "the global service is too old for this".to_owned()
        }
        failure => reason(failure),
    }
}

/// Asks for a caller, who is told of a failure.
pub fn ask_league<Q: Question>(
    game: &mut Game,
    caller: Caller,
    question: Q,
    then: impl FnOnce(&mut Game, Q::Answer) + 'static,
) -> Outcome {
    link::try_for(game, caller, job(question), move |game, answer| match answer {
        Ok(answer) => then(game, answer),
        Err(failure) => game.reply(caller, format!("That did not work: {}.", explain(failure))),
    })
}

/// Asks for the game itself. Without an answer, as in an outage, `then` gets `None`.
pub fn ask_league_quietly<Q: Question>(
    game: &mut Game,
    question: Q,
    then: impl FnOnce(&mut Game, Option<Q::Answer>) + 'static,
) {
    let Some(link) = link::get(game).filter(|link| link.pulse.outage.is_none()) else { return then(game, None) };
    let answer = link.questions.give(job(question));
    link::when_answered(game, None, answer, |game, answer| then(game, answer.ok()));
}

/// Prints an answer, or in an outage the last one to the same question.
pub fn print_league<Q: Question>(
    game: &mut Game,
    caller: Caller,
    question: Q,
    describe: impl FnOnce(&Q::Answer) -> String + 'static,
) -> Outcome {
    cache::print(game, caller, (path(&question), path(&question)), |answer: &cache::Dated<Q::Answer>| {
        describe(&answer.value)
    })
}

/// Names a player's best on all servers, if this one is linked.
pub fn tell_global_best(game: &mut Game, caller: Caller, map: &MapName, player: PlayerName) {
    if link::get(game).is_some() {
        let (_, path) = boards::question(map, 1, Some(player));
        let outcome = cache::print(game, caller, (path.clone(), path), |board: &cache::Dated<Board>| {
            let Board { own, page, .. } = &board.value;
            let line = |own: &BoardRow| format!("On all servers: {}, rank {} of {}.", own.time, own.rank, page.total);
            own.as_ref().map(line).unwrap_or_default()
        });
        game.explain(caller, outcome);
    }
}

/// Names a map's record on all servers, if this one is linked.
pub fn tell_world_record(game: &mut Game, caller: Caller, map: &MapName) {
    if link::get(game).is_some() {
        let outcome = cache::print(game, caller, boards::question(map, 1, None), |board: &cache::Dated<Board>| {
            let line =
                |row: &BoardRow| format!("World record: {} by {}, {}.", row.time, shown(row.player), row.date.day());
            board.value.page.rows.first().map(line).unwrap_or_default()
        });
        game.explain(caller, outcome);
    }
}
