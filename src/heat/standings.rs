//! The heat on the HUD: who is awaited, and then how it stands.

use std::cmp::Reverse;
use std::time::Duration;

use jump_hud::{BarFull, Line, Topic, X, Y};

use super::rules::{Entrant, Heat, Phase, Status};
use super::{awaited, heat};
use crate::display::{Bar, Modes, Text, View, Widget, free_columns};
use crate::game::Game;
use crate::player::PlayerId;
use crate::server::Booking;

const ROWS: usize = 4;

pub(super) const WIDGET: Widget =
    Widget { name: "heat", help: "Who a heat waits for, and its standings", modes: Modes::EVERY, draw };

fn draw(game: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    if game.states.get::<Booking>().0.is_some() {
        return Ok(());
    }
    if bar.is_classic() {
        bar.say(Topic::Heat, Text::Free(status_line));
    }
    let lines = [title, row::<0>, row::<1>, row::<2>, row::<3>];
    lines
        .into_iter()
        .zip([48, 60, 70, 80, 90])
        .try_for_each(|(line, y)| bar.line(X::Left(2), Y::Top(y), Text::Free(line)))
}

/// All that fits in one of classic's status lines.
fn status_line(game: &Game, view: &View, line: &mut Line) {
    let Some(heat) = shown_heat(game, view) else { return };
    let order = in_order(game, heat);
    let place = order.iter().position(|entrant| entrant.player == game.players[view.subject].id);
    match (heat.phase, place) {
        (Phase::Gathering(_), _) => line.labelled("Heat", format_args!("{} ready", order.len())),
        (_, Some(place)) => line.labelled("Heat", format_args!("{} of {}", place + 1, order.len())),
        (_, None) => line.labelled("Heat", format_args!("{} in it", order.len())),
    }
}

fn in_order<'a>(game: &Game, heat: &'a Heat<PlayerId>) -> Vec<&'a Entrant<PlayerId>> {
    let mut order: Vec<_> = heat.remaining().collect();
    order.sort_by_key(|entrant| standing(game, entrant));
    order
}

/// Everyone sees a heat gather. Once it runs, those who play outside it see nothing.
fn shown_heat<'a>(game: &'a Game, view: &View) -> Option<&'a Heat<PlayerId>> {
    let viewer = &game.players[view.viewer];
    heat(game).filter(|heat| {
        matches!(heat.phase, Phase::Gathering(_)) || viewer.team.is_none() || heat.status(viewer.id).is_some()
    })
}

fn title(game: &Game, view: &View, line: &mut Line) {
    if let Some(heat) = shown_heat(game, view) {
        write_title(game, heat, line);
        if free_columns(game, view.viewer) == 0 {
            write_names(game, heat, line);
        }
    }
}

fn write_title(game: &Game, heat: &Heat<PlayerId>, line: &mut Line) {
    let seconds_to = |moment: Duration| moment.saturating_sub(game.engine.now()).as_secs();
    line.green(format_args!("Heat {}", heat.number));
    if heat.best_of > 1 {
        line.green(format_args!(", round {}/{}", heat.round, heat.best_of));
    }
    line.green(": ");
    match heat.phase {
        Phase::Gathering(until) => write!(line, "{} ready, {} s left", heat.remaining().count(), seconds_to(until)),
        Phase::Racing(until) => write!(line, "{}:{:02} left", seconds_to(until) / 60, seconds_to(until) % 60),
        Phase::Pause(_) => write!(line, "over"),
    }
}

/// A scoreboard leaves no room for the rows, so the title takes as many of their names as fit.
fn write_names(game: &Game, heat: &Heat<PlayerId>, line: &mut Line) {
    let (label, names): (_, Vec<_>) = match heat.phase {
        Phase::Gathering(_) => (". Awaiting ", awaited(game).map(|player| player.name).collect()),
        _ => (". ", in_order(game, heat).iter().map(|entrant| entrant.name).collect()),
    };
    for (index, name) in names.into_iter().enumerate() {
        let text = format!("{}{}", if index == 0 { label } else { ", " }, name.to_text());
        if text.chars().count() > line.room() {
            break;
        }
        write!(line, "{text}");
    }
}

fn row<const ROW: usize>(game: &Game, view: &View, line: &mut Line) {
    if let Some(heat) = shown_heat(game, view) {
        write_row::<ROW>(game, view, heat, line);
        line.truncate(free_columns(game, view.viewer));
    }
}

fn write_row<const ROW: usize>(game: &Game, view: &View, heat: &Heat<PlayerId>, line: &mut Line) {
    if let Phase::Gathering(_) = heat.phase {
        let mut rest = awaited(game).skip(ROW);
        match (rest.next(), rest.count()) {
            (Some(_), more @ 1..) if ROW == ROWS - 1 => write!(line, "and {} more", more + 1),
            (Some(player), _) => write!(line, "Awaiting {}", player.name.to_text()),
            (None, _) => {}
        }
        return;
    }
    let subject = game.players[view.subject].id;
    let order = in_order(game, heat);
    // The last row goes to the player being watched, if they are further down.
    let own = order.iter().position(|entrant| entrant.player == subject).filter(|&own| ROW == ROWS - 1 && own > ROW);
    let place = own.unwrap_or(ROW);
    if let Some(entrant) = order.get(place) {
        write!(line, "{:>2} {:<15} ", place + 1, entrant.name.to_text());
        write_progress(game, entrant, line);
    }
}

/// Finishers by time, then runners by checkpoints and by how soon they reached the last.
fn standing(game: &Game, entrant: &Entrant<PlayerId>) -> impl Ord + use<> {
    let splits = game.players[entrant.player.slot].timer.splits();
    match entrant.status {
        Status::Finished(time) => (0, Reverse(0), Some(time)),
        Status::Saving(_) | Status::Running => (1, Reverse(splits.len()), splits.last().copied()),
        _ => (2, Reverse(entrant.wins as usize), entrant.best),
    }
}

/// Whole seconds while running, since every change is sent to every viewer.
fn write_progress(game: &Game, entrant: &Entrant<PlayerId>, line: &mut Line) {
    let timer = &game.players[entrant.player.slot].timer;
    match entrant.status {
        Status::Finished(time) => line.green(time),
        Status::Saving(_) | Status::Running if timer.splits().is_empty() => {
            write!(line, "{} s", timer.elapsed().ms() / 1000)
        }
        Status::Saving(_) | Status::Running => {
            write!(line, "{} s, cp {}", timer.elapsed().ms() / 1000, timer.splits().len())
        }
        Status::Held(_) => write!(line, "ready"),
        Status::Resting | Status::Left => write!(line, "won {}", entrant.wins),
    }
}
