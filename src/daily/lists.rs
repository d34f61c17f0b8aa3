//! `daily` and `season`.

use jump_league::daily::{DayBoard, GetDay, GetSeason, SeasonRow, SeasonTable};
use jump_runs::league::{Day, ordinal};

use super::{Known, map_of_the_day};
use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::league::{self, shown};
use crate::output::{Table, page_at, spell_duration};

const SEASONS_NAMED: usize = 6;

pub(super) fn day(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let (now, player) = (game.date(), league::name_of(game, caller));
    let today = Day::of(now);
    let day = if args.keyword(0) == "yesterday" { Some(today.plus(-1)) } else { args.keyword(0).parse().ok() };
    let page = page_at(args, day.is_some().into())?;
    if day.is_none() && game.states.get::<Known>().board.as_ref().is_some_and(|known| known.day < today) {
        // The board that follows may be an old one, kept for an outage.
        let line = map_of_the_day(game).map(|map| format!("The map of {today} is {map}."));
        game.reply(caller, line.unwrap_or_default());
    }
    league::print(
        game,
        caller,
        GetDay { day, player, page: Some(page.number), per_page: Some(page.size) },
        move |board| {
            let state = match (board.day.end().ms() - now.ms()) / 1000 {
                left @ 1.. => format!("{} left", spell_duration(left as u64)),
                _ if board.is_closed => "final".to_owned(),
                _ => "late runs still count".to_owned(),
            };
            describe_day(board, &state, board.day == today)
        },
    )
}

fn describe_day(board: &DayBoard, state: &str, is_today: bool) -> String {
    let Some(map) = &board.map else { return format!("{} has no map.", board.day) };
    let heading = format!("{:>4} {:<15} {:>10} {:>6}", "No.", "Name", "Time", "Points");
    let mut table = Table::new(format!("Map of the day, {}: {map} ({state})", board.day), heading);
    for row in &board.page.rows {
        table.row_of(
            board.own.as_ref() == Some(row),
            format!("{:>4} {:<15} {:>10} {:>6}", row.place, shown(row.player), row.time, row.points),
        );
    }
    if let Some(own) = &board.own {
        table.row(format!("You are {} with {}. Your streak is {}.", ordinal(own.place), own.time, board.streak));
    }
    if let Some(next) = board.next_map.as_ref().filter(|_| is_today) {
        table.row(format!("Tomorrow: {next}."));
    }
    table.page(&league::paged(&board.page), "player", &format!("daily {}", board.day));
    table.text()
}

pub(super) fn season(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let (season, player) = (args.keyword(0).parse().ok(), league::name_of(game, caller));
    let page = page_at(args, season.is_some().into())?;
    league::print(
        game,
        caller,
        GetSeason { season, player, page: Some(page.number), per_page: Some(page.size) },
        describe_season,
    )
}

fn describe_season(SeasonTable { season, page, own, archive, .. }: &SeasonTable) -> String {
    let heading = format!("{:>4} {:<15} {:>6} {:>4} {:>4} {:>6}", "No.", "Name", "Points", "Days", "Wins", "Streak");
    let mut table = Table::new(format!("Season of {}", season.title()), heading);
    for row in page.rows.iter().chain(own.iter().filter(|own| !page.rows.contains(own))) {
        let SeasonRow { rank, player, points, days, wins, streak } = row;
        table.row_of(
            own.as_ref() == Some(row),
            format!("{rank:>4} {:<15} {points:>6} {days:>4} {wins:>4} {streak:>6}", shown(*player)),
        );
    }
    let earlier: Vec<String> =
        archive.iter().filter(|other| *other < season).take(SEASONS_NAMED).map(ToString::to_string).collect();
    if !earlier.is_empty() {
        table.row(format!("Earlier seasons: {}.", earlier.join(", ")));
    }
    table.page(&league::paged(page), "player", &format!("season {season}"));
    table.text()
}
