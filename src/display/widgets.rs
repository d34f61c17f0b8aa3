//! The basic elements of the HUD, where classic has them.

use jump_ffi::{ImageIndex, Slot};
use jump_hud::{BarFull, Line, X, Y};
use jump_runs::replay::Keys;
use jump_runs::{RunTime, Team};

use super::{Bar, BoardSource, Modes, View, Widget, rebuild_status_bar, scoreboards, toggles};
use crate::command::Command;
use crate::game::{Feature, Game};
use crate::player::team_name;
use crate::run::{PersonalBest, TopTimes};

const KEY_PICTURES: [(Keys, &str); 7] = [
    (Keys::FORWARD, "forward"),
    (Keys::BACK, "back"),
    (Keys::LEFT, "left"),
    (Keys::RIGHT, "right"),
    (Keys::JUMP, "jump"),
    (Keys::CROUCH, "duck"),
    (Keys::ATTACK, "attack"),
];

/// The timer, keys and the rest of the everyday HUD, and the first two scoreboards.
pub struct Hud;

impl Feature for Hud {
    fn commands(&self) -> &'static [Command] {
        toggles::COMMANDS
    }

    fn preferences_loaded(&self, game: &mut Game, slot: Slot) {
        rebuild_status_bar(game, slot);
    }

    fn widgets(&self) -> &'static [Widget] {
        &[
            Widget { name: "timer", help: "The run's time", modes: Modes::TIMED, draw: timer },
            Widget { name: "speed", help: "Horizontal speed", modes: Modes::TIMED, draw: speed },
            Widget { name: "keys", help: "The keys held", modes: Modes::TIMED, draw: keys },
            Widget { name: "fps", help: "Measured frame rate, and `cl_async`", modes: Modes::TIMED, draw: fps },
            Widget { name: "team", help: "The team", modes: Modes::PLAYING, draw: team },
            Widget { name: "map", help: "The map's name", modes: Modes::EVERY, draw: map },
            Widget { name: "timeleft", help: "Minutes left on the map", modes: Modes::EVERY, draw: time_left },
            Widget { name: "records", help: "Personal best and the record", modes: Modes::EVERY, draw: records },
        ]
    }

    fn boards(&self) -> &'static [BoardSource] {
        &[scoreboards::players, scoreboards::best_times]
    }

    fn map_loaded(&self, game: &mut Game) {
        let pictures = KEY_PICTURES.map(|(_, name)| game.engine.image(name));
        game.states.get_mut::<KeyPictures>().0 = pictures;
    }
}

fn timer(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let seconds = bar.number(|_, view| (view.elapsed.ms() / 1000).min(9999) as i32)?;
    let tenths = bar.number(|_, view| (view.elapsed.ms() / 100 % 10) as i32)?;
    let mut block = bar.always();
    block.digits(X::Right(94), Y::Bottom(32), 4, seconds);
    block.digits(X::Right(18), Y::Bottom(32), 1, tenths);
    block.label(X::Right(32), Y::Bottom(8), "Time");
    bar.fixed_text(X::Right(24), Y::Bottom(16), ".");
    Ok(())
}

fn speed(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let speed = bar.number(|_, view| view.speed as i32)?;
    let mut block = bar.always();
    block.label(X::Middle(226), Y::Bottom(8), "Speed");
    block.digits(X::Middle(200), Y::Bottom(32), 4, speed);
    Ok(())
}

#[derive(Default)]
pub(super) struct KeyPictures([ImageIndex; 7]);

/// Opposite keys cannot both show, so each pair shares a slot.
fn keys(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let (x, y) = (X::Left(2), Y::Bottom(42));
    bar.picture(x, y, |game, view| key_picture(game, view, Keys::FORWARD | Keys::BACK))?;
    bar.picture(x, y, |game, view| key_picture(game, view, Keys::LEFT | Keys::RIGHT))?;
    bar.picture(x, y, |game, view| key_picture(game, view, Keys::JUMP | Keys::CROUCH))?;
    bar.picture(x, y, |game, view| key_picture(game, view, Keys::ATTACK))
}

fn key_picture(game: &Game, view: &View, among: Keys) -> u8 {
    let held = KEY_PICTURES.iter().position(|&(key, _)| (view.keys & among).contains(key));
    held.map_or(0, |index| game.states.get::<KeyPictures>().0[index].get())
}

fn fps(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let fps = bar.number(|_, view| view.fps.min(999) as i32)?;
    let caption = bar.text_of(
        |_, view| Some(view.is_async.map_or(-1, i64::from)),
        |is_async, line| {
            line.green("FPS");
            if is_async >= 0 {
                write!(line, " async {is_async}");
            }
        },
    )?;
    bar.when(fps, |block| {
        block.digits(X::Left(0), Y::Bottom(76), 3, fps);
        block.line(X::Left(54), Y::Bottom(60), caption);
    });
    Ok(())
}

fn team(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.line_of(
        X::Middle(72),
        Y::Bottom(32),
        |_, view| Some((view.mode == Modes::HARD).into()),
        |is_hard, line| {
            write!(line, "  Team: ");
            line.green(team_name(Some(if is_hard == 1 { Team::Hard } else { Team::Easy })));
        },
    )
}

fn map(game: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let name = game.level.name.as_str();
    bar.fixed_text(X::Right(name.len() as i16 * 8), Y::Top(2), name);
    Ok(())
}

fn time_left(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let minutes = bar.number(|game, _| {
        let left = game.level.ends_at.map(|end| end.saturating_sub(game.engine.now()));
        left.map_or(0, |left| left.as_secs().div_ceil(60).min(999) as i32)
    })?;
    bar.when(minutes, |block| {
        block.label(X::Right(32), Y::Top(64), "Time");
        block.digits(X::Right(50), Y::Top(74), 3, minutes);
    });
    Ok(())
}

fn records(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.line_of(
        X::Right(128),
        Y::Bottom(58),
        |game, _| Some(game.states.get::<TopTimes>().record()?.time.ms().into()),
        |ms, line| labelled_time(line, "Record", ms),
    )?;
    bar.line_of(
        X::Right(128),
        Y::Bottom(48),
        |game, view| Some(game.players[view.subject].states.get::<PersonalBest>().0.as_ref()?.time.ms().into()),
        |ms, line| labelled_time(line, "Best", ms),
    )
}

fn labelled_time(line: &mut Line, label: &str, ms: i64) {
    line.green(label);
    write!(line, " {}", RunTime::from_ms(ms as u32));
    line.align_right(16);
}
