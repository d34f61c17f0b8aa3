//! The basic elements of the HUD, where classic has them.

use jump_ffi::{Slot, UserCmd};
use jump_hud::{BarFull, KEY_PICTURES, Line, Topic, X, Y, green};
use jump_runs::replay::FpsMeter;
use jump_runs::{RunTime, Team, Unranked};

use super::{Bar, BoardSource, Modes, Text, View, Widget, finish, rebuild_status_bar, scoreboards, toggles};
use crate::command::Command;
use crate::game::{Feature, Game};
use crate::player::team_name;
use crate::run::{PersonalBest, TopTimes};
use crate::server::CvarDeclaration;

/// The image index of each of [`KEY_PICTURES`].
#[derive(Default)]
pub(super) struct KeyPictures(pub [u8; 7]);

/// The timer, keys and the rest of the everyday HUD, and the first two scoreboards.
pub struct Hud;

impl Feature for Hud {
    fn commands(&self) -> &'static [Command] {
        toggles::COMMANDS
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[toggles::DEFAULT_STYLE]
    }

    fn input_arrived(&self, game: &mut Game, slot: Slot, command: &UserCmd, _: &UserCmd) {
        game.players[slot].states.get_mut::<FpsMeter>().count(command.msec);
    }

    fn preferences_loaded(&self, game: &mut Game, slot: Slot) {
        rebuild_status_bar(game, slot);
    }

    fn widgets(&self) -> &'static [Widget] {
        &[
            Widget { name: "timer", help: "The run's time", modes: Modes::TIMED, draw: timer },
            Widget { name: "speed", help: "Horizontal speed", modes: Modes::TIMED, draw: speed },
            Widget { name: "keys", help: "The keys held", modes: Modes::TIMED, draw: keys },
            Widget {
                name: "fps",
                help: "The frame rate of the moment, and `cl_async`",
                modes: Modes::TIMED,
                draw: fps,
            },
            Widget { name: "team", help: "The team", modes: Modes::LIVE, draw: team },
            Widget { name: "unranked", help: "That the run can no longer rank", modes: Modes::HARD, draw: unranked },
            Widget {
                name: finish::ELEMENT,
                help: "A finish's time, gaps and rank, in the middle of the screen",
                modes: Modes::PLAYING,
                draw: |_, _| Ok(()),
            },
            Widget { name: "map", help: "The map's name", modes: Modes::EVERY, draw: map },
            Widget {
                name: "timeleft",
                help: "Minutes left on the map, then seconds",
                modes: Modes::EVERY,
                draw: time_left,
            },
            Widget { name: "records", help: "Personal best and the record", modes: Modes::EVERY, draw: records },
        ]
    }

    fn boards(&self) -> &'static [BoardSource] {
        &[scoreboards::players, scoreboards::best_times]
    }

    fn map_loaded(&self, game: &mut Game) {
        game.states.get_mut::<KeyPictures>().0 = KEY_PICTURES.map(|name| game.engine.image(name).get());
        toggles::check_default_style(game);
    }
}

fn timer(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.timer();
    Ok(())
}

fn speed(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.speed();
    Ok(())
}

fn keys(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.keys();
    Ok(())
}

fn fps(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.fps();
    let is_async = |_: &Game, view: &View| view.is_async.filter(|_| view.figures.fps > 0).map(i64::from);
    bar.line(X::Left(86), Y::Bottom(60), Text::Of(is_async, |is_async, line| write!(line, "async {is_async}")))
}

/// It gives way to the warning that the run is unranked, so that the lines below stay where they are.
fn team(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    const TEAMS: [(Modes, Option<Team>); 3] =
        [(Modes::EASY, Some(Team::Easy)), (Modes::HARD, Some(Team::Hard)), (Modes::SPECTATING, None)];
    let place = |_: &Game, view: &View| {
        TEAMS.iter().position(|&(mode, _)| mode == view.mode && view.unranked.is_none()).map(|place| place as i64)
    };
    bar.say(Topic::Mode, Text::Of(place, |place, line| line.labelled("Team", team_name(TEAMS[place as usize].1))));
    Ok(())
}

fn unranked(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let write = |_: &Game, view: &View, line: &mut Line| {
        let Some(reason) = view.unranked else { return };
        line.green("UNRANKED ");
        line.extend(match reason {
            Unranked::Practice => b"",
            Unranked::FpsTooHigh => b"fps>120",
            Unranked::FpsTooLow => b"fps<20",
            Unranked::Cheats => b"cheats",
        });
    };
    bar.say(Topic::Warning, Text::Free(write));
    Ok(())
}

fn map(game: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.map_name(0, &green(&game.level.name));
    Ok(())
}

fn time_left(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.time_left(|game, _| {
        let seconds = game.level.ends_at.map_or(0, |end| end.saturating_sub(game.engine.now()).as_secs());
        if seconds < 60 { seconds as i32 } else { (seconds / 60).min(999) as i32 }
    });
    Ok(())
}

fn records(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let record = |game: &Game, _: &View| Some(game.states.get::<TopTimes>().record()?.time.ms().into());
    let best = |game: &Game, view: &View| {
        Some(game.players[view.subject].states.get::<PersonalBest>().0.as_ref()?.time.ms().into())
    };
    if bar.is_classic() {
        bar.say(Topic::Record, Text::Of(record, |ms, line| line.labelled("Record", RunTime::from_ms(ms as u32))));
        bar.say(Topic::Best, Text::Of(best, |ms, line| line.labelled("Best", RunTime::from_ms(ms as u32))));
    }
    bar.line(X::Right(128), Y::Bottom(58), Text::Of(record, |ms, line| time_at_the_right(line, "Record", ms)))?;
    bar.line(X::Right(128), Y::Bottom(48), Text::Of(best, |ms, line| time_at_the_right(line, "Best", ms)))
}

fn time_at_the_right(line: &mut Line, label: &str, ms: i64) {
    line.green(label);
    write!(line, " {}", RunTime::from_ms(ms as u32));
    line.align_right(16);
}
