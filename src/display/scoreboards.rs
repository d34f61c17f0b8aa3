//! Who is here, and who is fastest.

use jump_ffi::Slot;
use jump_hud::green;
use jump_hud::screens::Board;
use jump_runs::{Team, Verdict, score};

use crate::game::Game;
use crate::player::{Player, team_name};
use crate::run::{PersonalBest, TopTimes, Totals};
use crate::server::NextMaps;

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
        let profile = player.states.get::<Totals>().profile.as_ref();
        let rank = profile.and_then(|profile| profile.rank_by_points).map_or("-".to_owned(), |rank| rank.to_string());
        let (maps, all) = profile.map_or((0, 0), |profile| (profile.standing.maps, profile.maps));
        let (share, team) = (score::percent(maps, all), if player.is_idle() { "Idle" } else { team_name(player.team) });
        let row = format!("{ping:>4} {rank:>4} {name:<15} {time:>9} {runs:>4} {maps:>4} {share:>3.0} {team:.4}");
        if player.slot() == viewer { green(row) } else { row }
    });
    Some(Board {
        title: format!("Players on {}", game.level.name),
        heading: format!("Ping Rank {:<15} {:>9} Runs Maps   % Team", "Name", "Best"),
        rows: rows.collect(),
        footer: format!("Next: {:.48}", game.states.get::<NextMaps>()),
    })
}

pub(super) fn best_times(game: &Game, viewer: Slot) -> Option<Board> {
    let top = game.states.get::<TopTimes>();
    let rows = top.entries().iter().map(|entry| {
        let fresh = if top.fresh.iter().any(|name| name.same_player(&entry.player)) { '*' } else { ' ' };
        let date = entry.date.day();
        let mark = if entry.verdict == Some(Verdict::Verified) { '+' } else { ' ' };
        let row = format!("{:>2}{fresh}{:<15} {:>9}{mark}{date}", entry.rank, entry.player.to_text(), entry.time);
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
