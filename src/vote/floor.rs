//! The vote in progress.

use std::time::Duration;

use jump_ffi::Slot;
use jump_hud::{BarFull, Line, Topic, X, Y};

use super::ballot::{Ballot, Tally};
use super::motion::Motion;
use super::rules;
use crate::admin::{self, Subject};
use crate::command::Outcome;
use crate::display::{Bar, Text};
use crate::game::Game;
use crate::maps::{self, MapClock};
use crate::player::PlayerId;
use crate::server::{CvarDeclaration, log_activity};

const LENGTH: Duration = Duration::from_secs(30);

pub(super) const PERCENT: CvarDeclaration =
    CvarDeclaration::new("electpercentage", "60", "A vote needs yeses from more than this percentage of the players");

#[derive(Default)]
pub(super) struct Floor {
    pub vote: Option<Vote>,
    /// By an admin.
    pub is_closed: bool,
    had_time_vote: bool,
}

pub(super) struct Vote {
    pub motion: Motion,
    /// `None` for the server.
    caller: Option<Subject>,
    ballot: Ballot<PlayerId>,
    /// As of the last frame.
    tally: Tally,
    ends_at: Duration,
}

/// Starts a vote. The floor must be free.
pub(super) fn open(game: &mut Game, caller: Option<Slot>, motion: Motion) {
    let added = game.states.get::<MapClock>().added_minutes;
    let percent = match motion {
        Motion::Time(minutes) if minutes > 0 && added + minutes > game.gsets().addedtimemap => 100,
        _ => PERCENT.number(&game.engine).clamp(0.0, 100.0) as usize,
    };
    // Those still loading count, or the first to arrive on a map would decide alone.
    let mut ballot = Ballot::new(game.players.connected().map(|player| player.id), percent);
    let caller = caller.map(|slot| Subject::of(&game.players[slot]));
    let name = caller.map_or("The server".to_owned(), |caller| caller.name.to_text());
    let line = match (&motion, caller) {
        (Motion::Poll(question), _) => format!("{name} asks: {question}"),
        (_, caller) => {
            caller.map(|caller| ballot.cast(caller.id, true));
            format!("{name} calls a vote: {motion}.")
        }
    };
    log_activity(&line);
    game.announce(line);
    let floor = game.states.get_mut::<Floor>();
    floor.had_time_vote |= matches!(motion, Motion::Time(_));
    floor.vote = Some(Vote { motion, caller, tally: ballot.tally(), ballot, ends_at: game.engine.now() + LENGTH });
    count(game);
    if game.states.get::<Floor>().vote.is_some() {
        game.announce("Type \"yes\" or \"no\".");
    }
}

/// In a map's last minute: asks whether it should go on, unless the players have raised that themselves.
pub(super) fn offer_more_time(game: &mut Game) {
    let (floor, minutes) = (game.states.get::<Floor>(), game.gsets().autotime.min(maps::minutes_to_spare(game)));
    let is_anyone_there = game.players.present().any(|player| !player.is_idle());
    if minutes > 0 && is_anyone_there && floor.vote.is_none() && !floor.had_time_vote && !floor.is_closed {
        open(game, None, Motion::Time(minutes));
    }
}

/// What is being voted on.
pub fn in_progress(game: &Game) -> Option<String> {
    game.states.get::<Floor>().vote.as_ref().map(|vote| vote.motion.to_string())
}

/// Ends the vote without a result.
pub fn abandon(game: &mut Game) {
    game.states.get_mut::<Floor>().vote = None;
}

pub(super) fn cast(game: &mut Game, slot: Slot, choice: bool) -> Outcome {
    let vote = game.states.get_mut::<Floor>().vote.as_mut().ok_or("There is no vote now.")?;
    if !vote.ballot.cast(game.players[slot].id, choice) {
        return Err("This vote began before you came.".into());
    }
    game.tell(slot, if choice { "You voted yes." } else { "You voted no." });
    Ok(())
}

pub(super) fn count(game: &mut Game) {
    if game.states.get::<Floor>().vote.is_none() {
        return;
    }
    let awaited = game.players.connected().filter(|player| rules::is_awaited(game, player));
    let awaited: Vec<PlayerId> = awaited.map(|player| player.id).collect();
    let Some(vote) = &mut game.states.get_mut::<Floor>().vote else { return };
    vote.ballot.await_only(|id| awaited.contains(&id));
    vote.tally = vote.ballot.tally();
    let (tally, is_late) = (vote.tally, game.engine.now() >= vote.ends_at);
    let is_poll = matches!(vote.motion, Motion::Poll(_));
    let is_over = is_late || if is_poll { tally.undecided == 0 } else { tally.outcome().is_some() };
    let Some(Vote { motion, caller, .. }) = game.states.get_mut::<Floor>().vote.take_if(|_| is_over) else { return };

    let passed = tally.outcome() == Some(true);
    let line = match (is_poll, passed) {
        (true, _) => format!("The answers: {} yes, {} no.", tally.yes, tally.no),
        (false, true) => format!("The vote passed: {motion}."),
        (false, false) => format!("The vote failed with {} of {} yeses: {motion}.", tally.yes, tally.needed),
    };
    log_activity(&line);
    game.announce(line);
    if passed {
        motion.carry_out(game);
    } else if let Some(caller) = caller.filter(|_| !is_poll) {
        admin::conduct_mut(game, caller).failed_votes += 1;
    }
}

/// On the standard bar it is below every menu and scoreboard, even on a screen 360 high.
pub(super) fn draw(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    if bar.is_classic() {
        bar.say(Topic::Vote, Text::Free(|game, _, line| about_vote(game, |vote| write_caller(vote, line))));
        bar.say(Topic::Vote, Text::Free(|game, _, line| about_vote(game, |vote| write!(line, "{}", vote.motion))));
        bar.say(Topic::Vote, Text::Free(|game, _, line| about_vote(game, |vote| write_tally(vote, line))));
        let seconds = Text::Of(|game, _| seconds_left(game), |seconds, line| write!(line, "{seconds} seconds"));
        bar.say(Topic::Vote, seconds);
    }
    let motion = Text::Free(|game, _, line| about_vote(game, |vote| line.green(format_args!("Vote: {}", vote.motion))));
    let progress = Text::Free(|game, _, line| {
        about_vote(game, |vote| write_tally(vote, line));
        seconds_left(game).into_iter().for_each(|seconds| write!(line, "  {seconds} s"));
    });
    bar.line(X::Left(2), Y::Bottom(97), motion)?;
    bar.line(X::Left(2), Y::Bottom(88), progress)
}

fn about_vote(game: &Game, write: impl FnOnce(&Vote)) {
    if let Some(vote) = &game.states.get::<Floor>().vote {
        write(vote);
    }
}

fn write_caller(vote: &Vote, line: &mut Line) {
    match vote.caller {
        Some(caller) => line.green(format_args!("Vote by {}", caller.name)),
        None => line.green("Vote by the server"),
    }
}

fn write_tally(Vote { tally, motion, .. }: &Vote, line: &mut Line) {
    write!(line, "Yes {}", tally.yes);
    if !matches!(motion, Motion::Poll(_)) {
        write!(line, "/{}", tally.needed);
    }
    write!(line, "  No {}", tally.no);
}

fn seconds_left(game: &Game) -> Option<i64> {
    Some(game.states.get::<Floor>().vote.as_ref()?.ends_at.saturating_sub(game.engine.now()).as_secs() as i64)
}
