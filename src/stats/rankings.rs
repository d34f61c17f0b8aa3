//! The players, ranked over all maps.

use jump_runs::PlayerName;
use jump_runs::score::{self, SCORING_PLACES};
use jump_sql::stats::{GetRanking, RankBy, Ranked, Ranking};

use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::output::{Table, page_at};

pub(super) fn list(game: &mut Game, caller: Caller, args: &Args, by: RankBy) -> Outcome {
    let reader = caller.slot().map(|slot| game.players[slot].name);
    game.ask_for(caller, GetRanking { by, page: page_at(args, 0)? }, move |game, caller, ranking| {
        game.reply(caller, describe(&ranking, by, reader));
    });
    Ok(())
}

fn describe(ranking: &Ranking, by: RankBy, reader: Option<PlayerName>) -> String {
    let rows = &ranking.players.rows;
    let (title, command, total) = match by {
        RankBy::Percent if rows.is_empty() => {
            return "Nobody has a score yet: it takes over 10 firsts, 50 places or 100 maps.".into();
        }
        _ if rows.is_empty() => return "Nobody has a time yet.".into(),
        RankBy::Points => ("Players by points, with how often they hold each place", "playertimes", "Points"),
        RankBy::Percent => ("Players by score, with how often they hold each place", "playerscores", "Score"),
        RankBy::Maps => ("Players by maps done", "playermaps", "Maps"),
    };
    let start = format!("{:>4} {:<15} {total:>6}", "No.", "Name");
    let widths = place_widths(rows, Table::COLUMNS - start.len());
    let places = |numbers: &[u32]| -> String {
        numbers.iter().zip(&widths).map(|(number, width)| format!("{number:>width$}")).collect()
    };
    let numbering: Vec<u32> = (1..=SCORING_PLACES as u32).collect();
    let mut table = Table::new(title, start + &if by == RankBy::Maps { "  Share".into() } else { places(&numbering) });
    for Ranked { rank, player, standing } in rows {
        let figures = match by {
            RankBy::Points => format!("{:>6}{}", standing.points(), places(&standing.places)),
            RankBy::Percent => format!("{:>5.1}%{}", standing.percent().unwrap_or(0.0), places(&standing.places)),
            RankBy::Maps => format!("{:>6} {:>5.1}%", standing.maps, score::percent(standing.maps, ranking.maps)),
        };
        let is_own = reader.is_some_and(|reader| reader.same_player(player));
        table.row_of(is_own, format!("{rank:>4} {:<15} {figures}", player.to_text()));
    }
    table.page(&ranking.players, "player", command);
    table.text()
}

/// The width of each place's column, for as many places as fit in `room`.
fn place_widths(rows: &[Ranked], mut room: usize) -> Vec<usize> {
    let widths = (0..SCORING_PLACES).map(|place| {
        let most = rows.iter().map(|row| row.standing.places[place]).max().unwrap_or(0);
        most.to_string().len().max(2) + 1
    });
    widths.map_while(|width| room.checked_sub(width).map(|left| room = left).and(Some(width))).collect()
}

#[cfg(test)]
mod tests {
    use jump_runs::score::Scorecard;
    use jump_sql::Paged;

    use super::*;

    #[test]
    fn large_counts_cost_the_last_places_and_never_the_alignment() {
        let ranked = |rank, count| Ranked {
            rank,
            player: PlayerName::truncated(b"fifteen_letters"),
            standing: Scorecard { places: [count; SCORING_PLACES], maps: 3000 },
        };
        let players = Paged { rows: vec![ranked(1, 200), ranked(2, 7)], page: 1, pages: 1, total: 2 };
        let text = describe(&Ranking { players, maps: 3000 }, RankBy::Points, None);
        let lengths: Vec<usize> = text.lines().skip(1).take(3).map(|line| line.chars().count()).collect();
        assert_eq!(lengths, [75; 3]);
    }
}
