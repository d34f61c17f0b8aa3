//! How a player's commands arrive, and what that means for their run.

use std::time::Duration;

use jump_ffi::Slot;
use jump_runs::replay::FpsMeter;
use jump_runs::{Clock, Team};

use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::output::Table;
use crate::player::Player;
use crate::run;

const WINDOW: Duration = Duration::from_secs(5);

/// The client's clock against ours.
#[derive(Default)]
pub(super) struct Drift {
    command_ms: u32,
    since: Option<Duration>,
    /// Over the last whole window.
    percent: Option<f32>,
}

#[derive(Default)]
pub(super) struct ToldUnranked(bool);

pub(super) fn count(game: &mut Game, slot: Slot, msec: u8) {
    let drift = game.players[slot].states.get_mut::<Drift>();
    drift.command_ms = drift.command_ms.saturating_add(msec.into());
}

/// Closes drift windows, and spares players the rest of a run that can no longer rank.
pub(super) fn watch(game: &mut Game) {
    let now = game.engine.now();
    for slot in game.players.present_slots() {
        let player = &mut game.players[slot];
        let drift = player.states.get_mut::<Drift>();
        let passed = drift.since.map(|since| now - since);
        if passed.is_none_or(|passed| passed >= WINDOW) {
            let percent = passed.map(|passed| drift.command_ms as f32 / passed.as_secs_f32() / 10.0 - 100.0);
            *drift = Drift { command_ms: 0, since: Some(now), percent };
        }
        if player.team == Some(Team::Hard)
            && player.timer.is_running()
            && let Some(reason) = player.timer.unranked()
            && !std::mem::replace(&mut player.states.get_mut::<ToldUnranked>().0, true)
        {
            let advice = run::frame_rate_advice(player);
            game.tell(slot, format!("This run will not rank: {}.{advice}", reason.explanation()));
        }
    }
}

pub(super) fn status(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let slot = game.players.named(args.get(0).map_or("self", |_| args.text_from(0)), caller.slot())?;
    let player = &game.players[slot];
    let drift = player.states.get::<Drift>().percent.map_or("not measured yet".to_owned(), |percent| {
        format!("{:+.1}% over {} s", (percent * 10.0).round() / 10.0 + 0.0, WINDOW.as_secs())
    });
    let lines = [
        jump_hud::green(player.name.to_text()),
        format!("Ping         {} ms", game.engine.ping(slot)),
        format!("Frame rate   {} measured, {} declared", player.frame_rate.fps(), declared(player, "cl_maxfps")),
        format!("Clock drift  {drift}"),
        format!("This run     {}", prospect(game, player)),
    ];
    game.reply(caller, lines.join("\n"));
    Ok(())
}

fn prospect(game: &Game, player: &Player) -> String {
    let Some(team) = player.team else { return "none: spectating".into() };
    let timing = player.timer.timing();
    let coming = player.frame_rate.final_fault().filter(|_| player.timer.is_waiting());
    match (run::why_unranked(game, team, timing.unranked.or(coming)), timing.ranked(team)) {
        (Some(reason), _) => format!("does not rank: {}", reason.explanation()),
        (None, (_, Clock::Wall)) => "ranks by the server's clock, since the commands run slow".into(),
        (None, (time, Clock::Charged)) => format!("ranks, with {} s for commands that lagged", time - timing.command),
        (None, _) => "ranks, with no time added".into(),
    }
}

pub(super) fn frame_rates(game: &mut Game, caller: Caller, _: &Args) -> Outcome {
    let mut table = Table::new("Frame rates", format!("{:<15} Declared Measured Async", "Name"));
    for player in game.players.present() {
        let (name, fps, is_async) =
            (player.name.to_text(), declared(player, "cl_maxfps"), declared(player, "cl_async"));
        table.row(format!("{name:<15} {fps:>8} {:>8} {is_async:>5}", player.states.get::<FpsMeter>().fps()));
    }
    game.reply(caller, table.text());
    Ok(())
}

fn declared(player: &Player, key: &str) -> String {
    player.userinfo.number::<i16>(key).map_or("-".to_owned(), |value| value.to_string())
}
