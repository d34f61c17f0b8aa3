//! `splits` and `attempts`.

use jump_ffi::Slot;
use jump_hud::green;
use jump_runs::{Run, RunTime};
use jump_sql::progress::{self, Effort, GetEffort, GetSplits, segments};

use super::effort;
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};

/// Compares segments.
pub struct Splits;

/// The segments of the player's latest attempt that got to the end of one.
#[derive(Default)]
pub(super) struct Latest(Vec<RunTime>);

impl Feature for Splits {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["splits"], "", "Lists your latest segments against your best and the record", splits),
                Command::player(&["attempts"], "", "Counts your attempts and time played on this map", attempts),
            ]
        }
    }

    fn attempt_ending(&self, game: &mut Game, slot: Slot) {
        note_latest(game, slot);
    }
}

fn note_latest(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let mut latest = segments(player.timer.splits(), player.timer.elapsed());
    if !player.timer.is_finished() {
        latest.pop();
    }
    if !latest.is_empty() {
        player.states.get_mut::<Latest>().0 = latest;
    }
}

fn splits(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    note_latest(game, slot);
    let player = &game.players[slot];
    let latest = player.states.get::<Latest>().0.clone();
    let request = GetSplits { player: player.name, map: game.level.name.clone() };
    game.ask_for(player.id, request, move |game, caller, splits| game.reply(caller, table(&latest, &splits)));
    attempts(game, slot, args)
}

fn attempts(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    effort::save(game, slot);
    let (player, map) = (&game.players[slot], game.level.name.clone());
    let request = GetEffort { player: player.name, map: Some(map.clone()) };
    game.ask_for(player.id, request, move |game, caller, Effort { attempts, played_ms }| {
        let seconds = played_ms / 1000;
        let played = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        game.reply(caller, format!("Attempts on {map}: {attempts}. Time played: {played}."));
    });
    Ok(())
}

/// The gaps are the latest attempt's, or without one the best's.
fn table(latest: &[RunTime], splits: &progress::Splits) -> String {
    let of = |run: &Option<Run>| run.as_ref().map(|run| segments(&run.splits, run.time)).unwrap_or_default();
    let (best, record) = (of(&splits.best), of(&splits.record));
    let columns = [latest, &best, &record, &splits.best_segments];
    let rows = columns.iter().map(|column| column.len()).max().unwrap_or(0);
    if rows == 0 {
        return "There are no splits on this map yet.".to_owned();
    }
    let heading = ["Latest", "Best", "Gap", "Record", "Gap", "Best seg"].map(str::to_owned);
    let mut lines = vec![green(line("Segment", &heading))];
    for row in 0..rows {
        lines.push(line(&(row + 1).to_string(), &cells(columns.map(|column| column.get(row).copied()))));
    }
    // An attempt that was given up has no total.
    let sum = |column: &[RunTime]| RunTime::from_ms(column.iter().map(|time| time.ms()).sum());
    lines.push(line("Total", &cells(columns.map(|column| (column.len() == rows).then(|| sum(column))))));
    lines.join("\n")
}

fn cells([latest, best, record, best_segment]: [Option<RunTime>; 4]) -> [String; 6] {
    let time = |time: Option<RunTime>| time.map_or_else(|| "-".to_owned(), |time| time.to_string());
    let gap = |own: Option<RunTime>, other: Option<RunTime>| match own.zip(other).map(|(own, other)| own - other) {
        Some(gap) if gap.is_faster() => green(gap),
        Some(gap) => gap.to_string(),
        None => "-".to_owned(),
    };
    [time(latest), time(best), gap(latest, best), time(record), gap(latest.or(best), record), time(best_segment)]
}

fn line(label: &str, cells: &[String; 6]) -> String {
    cells.iter().fold(format!("{label:<8}"), |line, cell| format!("{line} {cell:>10}"))
}
