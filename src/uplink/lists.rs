//! The global lists at the console.

use jump_runs::api::{self, Board, BoardRow, RankBy, Ranking};
use jump_runs::{Clock, MapName, PlayerName, score};
use jump_sql::Paged;

use super::cache::{self, Dated};
use super::{boards, clean, shown};
use crate::command::{Args, Caller, Command, Outcome};
use crate::game::Game;
use crate::maps::Maps;
use crate::output::{Table, page_at};

pub(super) const COMMANDS: &[Command] = &[
    Command::anyone(
        &["maptimesglobal", "globaltimes"],
        "[map] [page]",
        "Lists a map's best times on all servers",
        map_times,
    ),
    Command::anyone(
        &["playertimesglobal"],
        "[page]",
        "Ranks the players of all servers by points",
        |game, caller, args| ranking(game, caller, args, RankBy::Points),
    ),
    Command::anyone(
        &["playerscoresglobal", "globalscores"],
        "[page]",
        "Ranks the players of all servers by percent score",
        |game, caller, args| ranking(game, caller, args, RankBy::Score),
    ),
    Command::anyone(
        &["playermapsglobal", "globalmaps"],
        "[page]",
        "Ranks the players of all servers by maps finished",
        |game, caller, args| ranking(game, caller, args, RankBy::Maps),
    ),
    Command::anyone(&["syncglobaldata"], "", "Fetches this map's global board again", boards::fetch_again).level(5),
];

fn map_times(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    // The service knows maps that this server does not have.
    let any_map = |word: &str| game.states.get::<Maps>().named(word).or_else(|unlisted| word.parse().or(Err(unlisted)));
    let map: MapName = args.get(0).map_or(Ok(game.level.name.clone()), any_map)?;
    let viewer = viewer(game, caller);
    cache::print(game, caller, boards::question(&map, page_at(args, 1)?.number, viewer), move |board| {
        describe_board(board, viewer)
    })
}

fn describe_board(Dated { value: board, .. }: &Dated<Board>, viewer: Option<PlayerName>) -> String {
    let map = &board.map;
    let Some(record) = board.record else { return format!("Nobody has finished {map} on any server yet.") };
    let mut table = Table::new(
        format!("Global best times on {map}"),
        format!("{:>4} {:<15} {:<10} {:>10} {:>10}   Server", "No.", "Name", "Date", "Gap", "Time"),
    );
    let rows = &board.page.rows[..board.page.rows.len().min(boards::ROWS as usize)];
    for row in rows {
        let gap = if row.rank == 1 { String::new() } else { (row.time - record).to_string() };
        let (name, date, server) = (shown(row.player), row.date.day(), clean(&row.server, 22));
        let line = format!("{:>4} {name:<15} {date} {gap:>10} {:>10} {} {server}", row.rank, row.time, mark(row));
        table.row_of(is_own(viewer, row.player), line);
    }
    for (letter, meaning) in
        [('+', "verified: its inputs produce its time"), ('i', "imported: timed by an earlier mod's wall clock")]
    {
        if rows.iter().any(|row| mark(row) == letter) {
            table.row(format!("{letter:>4} {meaning}"));
        }
    }
    if let Some(row) = &board.best_command_clock {
        table.row(format!("Best without imported times: {} by {}.", row.time, shown(row.player)));
    }
    // A kept answer may have been somebody else's.
    if let Some(own) = board.own.as_ref().filter(|own| is_own(viewer, own.player)) {
        table.row(format!("You are number {} with {}.", own.rank, own.time));
    }
    table.page(&paged(&board.page), "player", &format!("maptimesglobal {map}"));
    table.text()
}

/// The letter after a time.
pub(super) fn mark(row: &BoardRow) -> char {
    match row.clock {
        _ if row.verified => '+',
        Clock::Imported => 'i',
        _ => ' ',
    }
}

fn ranking(game: &mut Game, caller: Caller, args: &Args, by: RankBy) -> Outcome {
    let page = page_at(args, 0)?;
    let path = format!("/rankings/{}?page={}&per_page={}", by.as_str(), page.number, page.size);
    let (viewer, command) = (viewer(game, caller), args.name.to_ascii_lowercase());
    cache::print(game, caller, (path.clone(), path), move |Dated { value: ranking, .. }: &Dated<Ranking>| {
        let mut table = Table::new(
            format!("Global ranking by {}", by.as_str()),
            format!(
                "{:>5} {:<15} {:>5} {:>5} {:>5} {:>5} {:>7} {:>6} {:>5} {:>6}",
                "No.", "Name", "1st", "2nd", "3rd", "4-15", "Points", "Score", "Maps", "Done"
            ),
        );
        for row in ranking.page.rows.iter().take(page.size as usize) {
            let [first, second, third, ref rest @ ..] = row.standing.places;
            let (name, maps, rest) =
                (shown(row.player), row.standing.maps, rest.iter().copied().map(u64::from).sum::<u64>());
            let percent = row.percent.map_or("-".to_owned(), |percent| format!("{:.1}%", percent.clamp(0.0, 100.0)));
            let done = score::percent(maps, ranking.map_count);
            table.row_of(
                is_own(viewer, row.player),
                format!(
                    "{:>5} {name:<15} {first:>5} {second:>5} {third:>5} {rest:>5} {:>7} {percent:>6} {maps:>5} {done:>5.1}%",
                    row.rank, row.points
                ),
            );
        }
        table.page(&paged(&ranking.page), "player", &command);
        table.text()
    })
}

fn viewer(game: &Game, caller: Caller) -> Option<PlayerName> {
    caller.slot().map(|slot| game.players[slot].name)
}

fn is_own(viewer: Option<PlayerName>, player: PlayerName) -> bool {
    viewer.is_some_and(|viewer| viewer.same_player(&player))
}

fn paged<T>(page: &api::Page<T>) -> Paged<()> {
    Paged { rows: Vec::new(), page: page.page, pages: page.pages.max(1), total: page.total }
}
