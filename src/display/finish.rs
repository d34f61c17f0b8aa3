//! A finish in the middle of the screen, for the runner and those who chase them.

use jump_hud::green;
use jump_runs::{Gap, Run, Team};
use jump_sql::finish::Saved;

use super::shows;
use crate::game::Game;
use crate::player::PlayerId;

pub(super) const ELEMENT: &str = "finish";

/// Call it before the finish is printed: a client clears its message lines for text in the middle.
pub fn show_finish(game: &mut Game, runner: PlayerId, run: &Run, saved: &Saved) {
    if game.players.find(runner).is_none() || !run.map.same_map(&game.level.name) {
        return;
    }
    let text = summary(run, saved);
    for slot in game.players.present_slots() {
        if game.players[slot].shown() == runner.slot && shows(&game.players[slot], ELEMENT) {
            game.center_print(slot, &text);
        }
    }
}

fn summary(run: &Run, saved: &Saved) -> String {
    if saved.is_held {
        return format!("{}\n{} seconds\n\nThis name is registered", green("Held"), run.time);
    }
    let news = match (run.team, saved.is_best) {
        (Team::Easy, _) => "Practice",
        _ if !run.is_ranked() => "Not ranked",
        (_, false) => "Finished",
        _ if saved.previous_record.is_none() => "The first time on this map!",
        _ if saved.is_record() => "New record!",
        _ if saved.previous_best.is_none() => "First finish!",
        _ => "Personal best!",
    };
    let mut lines = vec![green(news), format!("{} seconds", run.time), String::new()];
    let coloured = |gap: Gap| if gap.is_faster() { green(gap) } else { gap.to_string() };
    // For the holder of the record the two gaps are one.
    if let Some(best) = saved.previous_best.as_ref().filter(|best| best.rank > 1) {
        lines.push(format!("{} to the personal best", coloured(run.time - best.time)));
    }
    if let Some(record) = &saved.previous_record {
        lines.push(format!("{} to {}'s record", coloured(run.time - record.time), record.player.to_text()));
    }
    if let Some(best) = saved.best.as_ref().filter(|_| run.is_ranked()) {
        let still = if saved.is_best { "Rank" } else { "Still rank" };
        lines.push(format!("{still} {} of {}", best.rank, saved.players));
    }
    lines.join("\n").trim_end().to_owned()
}
