//! What a replay adds to the timer, speed and keys.

use jump_hud::{BarFull, Line, Topic, X, Y};

use super::{REPEAT, STATS, Session, session};
use crate::display::{Bar, Modes, Text, View, Widget};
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
    let title = Text::Free(|game, view, line| {
        write_about(game, view, |Session { playback, .. }| {
            line.labelled("Replay", format_args!("{} {}", playback.header.run.player, playback.header.run.time));
        });
    });
    let play = Text::Free(|game, view, line| {
        write_about(game, view, |Session { playhead, .. }| line.labelled("Play", playhead));
    });
    let repeat = Text::Free(|game, view, line| {
        if REPEAT.is_on(&game.players[view.viewer]) {
            line.labelled("Repeat", "on");
        }
    });
    let checkpoints = Text::Free(|game, view, line| {
        write_about(game, view, |it| line.tally("Chkpts", it.playback.status_at(it.playhead.now()).checkpoints));
    });
    let laps = Text::Free(|game, view, line| {
        write_about(game, view, |it| line.tally("Laps", it.playback.status_at(it.playhead.now()).laps));
    });
    bar.say(Topic::Mode, play);
    bar.say(Topic::Checkpoints, checkpoints);
    bar.say(Topic::Laps, laps);
    bar.say(Topic::Playback, repeat);
    if bar.is_classic() {
        // A status line has no room for both figures.
        let distance = Text::Of(|game, view| Some(progress(game, view)?.0), |units, line| line.labelled("Dist", units));
        let height = |units, line: &mut Line| line.labelled("Height", format_args!("{units:+}"));
        bar.say(Topic::Playback, distance);
        bar.say(Topic::Playback, Text::Of(|game, view| Some(progress(game, view)?.1), height));
    }
    bar.line_or_say(X::Middle(72), Y::Bottom(44), Topic::Watched, title)?;
    bar.line(X::Middle(72), Y::Bottom(54), Text::Free(statistics))
}

fn statistics(game: &Game, view: &View, line: &mut Line) {
    if let Some((distance, height)) = progress(game, view) {
        write!(line, "Distance {distance}  Height {height:+}");
    }
}

/// The distance and the height from the start, for a viewer who wants them.
fn progress(game: &Game, view: &View) -> Option<(i64, i64)> {
    let viewer = &game.players[view.viewer];
    let Session { playback, playhead, .. } = session(viewer).filter(|_| STATS.is_on(viewer))?;
    let height = playback.pose_at(playhead.now()).origin[2] - playback.pose_at(0.0).origin[2];
    Some((playback.distance_at(playhead.now()).round() as i64, height.round() as i64))
}

fn keys(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let mut block = bar.always();
    block.label(X::Middle(16), Y::Top(32), "forward/back speed   left/right seek");
    block.label(X::Middle(16), Y::Top(40), "fire pause  jump repeat  crouch view");
    Ok(())
}

fn write_about(game: &Game, view: &View, write: impl FnOnce(&Session)) {
    if let Some(session) = session(&game.players[view.viewer]) {
        write(session);
    }
}
