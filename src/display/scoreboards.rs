//! Who is here, and who is fastest.

use jump_ffi::Slot;
use jump_hud::green;
use jump_hud::screens::Board;
use jump_runs::Team;

use crate::game::Game;
use crate::player::{Player, team_name};
use crate::run::{PersonalBest, TopTimes};

pub(super) fn players(game: &Game, viewer: Slot) -> Option<Board> {
    let best = |player: &Player| player.states.get::<PersonalBest>().0.clone();
    let mut players: Vec<&Player> = game.players.present().collect();
    players.sort_by_cached_key(|player| {
        let time = best(player).map(|best| best.time);
        (player.team.is_none(), player.team != Some(Team::Hard), time.is_none(), time)
    });
    let rows = players.iter().map(|player| {
        let (time, runs) = best(player).map_or(("-".to_owned(), 0), |best| (best.time.to_string(), best.completions));
        let (ping, name) = (game.engine.ping(player.slot()).min(999), player.name.to_text());
        let row = format!("{ping:>4} {name:<15} {time:>9} {runs:>4} {:.4}", team_name(player.team));
        if player.slot() == viewer { green(row) } else { row }
    });
    Some(Board {
        title: format!("Players on {}", game.level.name),
        heading: format!("Ping {:<15} {:>9} Runs Team", "Name", "Best"),
        rows: rows.collect(),
        footer: String::new(),
    })
}

pub(super) fn best_times(game: &Game, viewer: Slot) -> Option<Board> {
    let top = game.states.get::<TopTimes>();
    let rows = top.entries().iter().map(|entry| {
        let fresh = if top.fresh.iter().any(|name| name.same_player(&entry.player)) { '*' } else { ' ' };
        let date = entry.date.to_string();
        let row = format!("{:>2}{fresh}{:<15} {:>9} {date:.10}", entry.rank, entry.player.to_text(), entry.time);
        if entry.player.same_player(&game.players[viewer].name) { green(row) } else { row }
    });
    let footer = match &top.board {
        Some(board) if board.entries.total > 0 => {
            format!("Players: {}  Finishes: {}", board.entries.total, board.completions)
        }
        _ => "No times yet".to_owned(),
    };
    Some(Board {
        title: format!("Best times on {}", game.level.name),
        heading: format!("No {:<15} {:>9} {:<10}", "Name", "Time", "Date"),
        rows: rows.collect(),
        footer,
    })
}
