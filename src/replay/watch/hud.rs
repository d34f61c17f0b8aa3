//! What a replay adds to the timer, speed and keys.

use jump_hud::{BarFull, Line, X, Y};
use jump_runs::replay::Tally;

use super::{REPEAT, STATS, Session, session};
use crate::display::{Bar, Modes, View, Widget};
use crate::game::Game;

pub const WIDGETS: &[Widget] = &[
    Widget {
        name: "replay",
        help: "Whose replay it is, its speed and its checkpoints",
        modes: Modes::REPLAY,
        draw: replay,
    },
    Widget { name: "replaykeys", help: "The keys that control a replay", modes: Modes::REPLAY, draw: keys },
];

fn replay(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.line(X::Middle(72), Y::Bottom(44), |game, view, line| {
        write_about(game, view, |Session { playback, .. }| {
            write!(line, "Replay: ");
            line.green(format_args!("{} {}", playback.header.run.player, playback.header.run.time));
        });
    })?;
    bar.line(X::Middle(72), Y::Bottom(32), |game, view, line| {
        write_about(game, view, |Session { playhead, .. }| {
            write!(line, "  Play: ");
            line.green(playhead);
        });
    })?;
    bar.line(X::Middle(72), Y::Bottom(54), |game, view, line| {
        write!(line, "{}", if REPEAT.is_on(&game.players[view.viewer]) { "Repeating" } else { "" });
    })?;
    bar.line(X::Middle(72), Y::Bottom(16), |game, view, line| {
        write_about(game, view, |it| tally(line, "Chkpts", it.playback.status_at(it.playhead.now()).checkpoints));
    })?;
    bar.line(X::Middle(72), Y::Bottom(8), |game, view, line| {
        write_about(game, view, |it| tally(line, "  Laps", it.playback.status_at(it.playhead.now()).laps));
    })?;
    bar.line(X::Middle(72), Y::Bottom(64), statistics)
}

fn statistics(game: &Game, view: &View, line: &mut Line) {
    if STATS.is_on(&game.players[view.viewer]) {
        write_about(game, view, |Session { playback, playhead, .. }| {
            let pose = playback.pose_at(playhead.now());
            let height = (pose.origin[2] - playback.pose_at(0.0).origin[2]).round() as i32;
            write!(line, "Distance {:.0}  Height {height:+}", playback.distance_at(playhead.now()));
        });
    }
}

fn keys(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let is_uncovered =
        bar.number(|game, view| (crate::display::free_columns(game, view.viewer) == usize::MAX).into())?;
    bar.when(is_uncovered, |block| {
        block.label(X::Middle(0), Y::Top(102), "forward/back speed   left/right seek");
        block.label(X::Middle(0), Y::Top(111), "fire pause  jump repeat  crouch view");
    });
    Ok(())
}

fn write_about(game: &Game, view: &View, write: impl FnOnce(&Session)) {
    if let Some(session) = session(&game.players[view.viewer]) {
        write(session);
    }
}

fn tally(line: &mut Line, label: &str, Tally { done, total }: Tally) {
    if total > 0 {
        write!(line, "{label}: ");
        line.green(format_args!("{done}/{total}"));
    }
}
