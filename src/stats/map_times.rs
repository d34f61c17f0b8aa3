//! A map's board.

use jump_runs::{BoardKey, Clock, Edition, MapName, RECALLS, Verdict};
use jump_sql::Page;
use jump_sql::boards::{Board, Entry, GetBoard};

use crate::command::{self, Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::maps::Maps;
use crate::output::Table;

const ROWS_PER_PAGE: u32 = 15;

pub(super) fn map_times(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let is_listed = |word| game.states.get::<Maps>().position(word).is_some();
    if let Some(word @ ("g" | "global")) = args.get(0)
        && !is_listed(word)
    {
        // A number alone is a page of this map, as it is in the classic mod.
        let words = match &args.words()[1..] {
            [page] if page.parse::<u32>().is_ok() && !is_listed(page) => format!("{} {page}", game.level.name),
            words => words.join(" "),
        };
        command::run_line(game, caller, &format!("maptimesglobal {words}"));
        return Ok(());
    }
    let request = parse(game, caller, args)?;
    game.ask_for(caller, request.clone(), move |game, caller, board| game.reply(caller, describe(&request, &board)));
    Ok(())
}

fn parse(game: &Game, caller: Caller, args: &Args) -> Result<GetBoard, Refusal> {
    let mut request = GetBoard::new(game.level.name.clone(), Page::first(ROWS_PER_PAGE));
    request.viewer = caller.slot().map(|slot| game.players[slot].name);
    let number = |word: Option<&String>| word.and_then(|word| word.parse::<u32>().ok()).ok_or(Refusal::Usage);
    let mut words = args.words().iter().enumerate();
    while let Some((index, word)) = words.next() {
        match word.to_ascii_lowercase().as_str() {
            "exact" => request.key.command_clock = true,
            "board" => request.key.edition = Edition::Number(number(words.next().map(|(_, word)| word))?),
            _ if index == 0 => request.key.map = any_map(game, word)?,
            _ => request.page.number = number(Some(word))?.max(1),
        }
    }
    Ok(request)
}

/// The map that a word means, listed or not: a map that has left the list keeps its times.
pub fn any_map(game: &Game, word: &str) -> Result<MapName, Refusal> {
    let is_known = |map: &MapName| game.level.files.contains(map) || map.same_map(&game.level.name);
    game.states.get::<Maps>().named(word).or_else(|unlisted| word.parse().ok().filter(is_known).ok_or(unlisted))
}

fn describe(request: &GetBoard, board: &Board) -> String {
    let map = &request.key.map;
    let exact = if request.key.command_clock { " exact" } else { "" };
    let earlier = if board.number < board.boards { format!(" board {}", board.number) } else { String::new() };
    let Some(record) = &board.record else {
        return format!("Nobody has finished {map}{earlier} yet.");
    };
    let mut table = Table::new(
        format!("Best{exact} times on {map}{}", earlier.replace(" board", ", board")),
        format!("{:>4} {:<15} {:<10} {:>10} {:>10} {:>5}", "No.", "Name", "Date", "Gap", "Time", "Runs"),
    );
    let rows = &board.entries.rows;
    for entry in rows {
        let gap = if entry.rank == 1 { String::new() } else { (entry.time - record.time).to_string() };
        let (name, date) = (entry.player.to_text(), entry.date.day());
        let marks: String = MARKS.iter().filter(|(_, applies, _)| applies(entry)).map(|(mark, ..)| mark).collect();
        table.row_of(
            request.viewer.is_some_and(|viewer| viewer.same_player(&entry.player)),
            format!(
                "{:>4} {name:<15} {date} {gap:>10} {:>10} {:>5} {marks}",
                entry.rank, entry.time, entry.completions
            ),
        );
    }
    for (mark, _, meaning) in MARKS.iter().filter(|(_, applies, _)| rows.iter().any(applies)) {
        table.row(format!("{mark:>4} {meaning}"));
    }
    match (&board.viewer, request.viewer) {
        (Some(own), _) => table.row(format!("You are number {} with {}.", own.rank, own.time)),
        (None, Some(_)) => table.row("You have no time here."),
        (None, None) => {}
    }
    if board.boards > 1 && earlier.is_empty() {
        table.row(format!("Earlier times: maptimes {map} board {}", board.boards - 1));
    }
    table.page(&board.entries, "player", &format!("maptimes {map}{exact}{earlier}"));
    table.text()
}

/// A letter after a row, when it applies, and its legend.
type Mark = (char, fn(&Entry) -> bool, &'static str);

const MARKS: [Mark; 4] = [
    ('+', |entry| entry.verdict == Some(Verdict::Verified), "verified: its inputs produce its time"),
    ('i', |entry| entry.clock == Clock::Imported, "imported: timed by an earlier mod's wall clock"),
    ('s', |entry| entry.extras.get(RECALLS).is_some(), "made of segments: recalls put its clock back"),
    ('v', |entry| entry.other_version, "set on another version of the map"),
];

pub(super) fn records_by_board(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let map = args.get(0).map_or(Ok(game.level.name.clone()), |word| any_map(game, word))?;
    show_record(game, caller, GetBoard::new(map, Page::first(1)));
    Ok(())
}

/// Goes back through the boards, from the one asked for.
fn show_record(game: &mut Game, caller: Caller, request: GetBoard) {
    game.ask_for(caller, request.clone(), move |game, caller, board| {
        let record = board.record.map_or("none".to_owned(), |record| {
            format!("{} by {} on {}", record.time, record.player.to_text(), record.date.day())
        });
        game.reply(caller, format!("Record on {}, board {}: {record}.", request.key.map, board.number.max(1)));
        if board.number > 1 {
            show_record(
                game,
                caller,
                GetBoard { key: BoardKey { edition: Edition::Number(board.number - 1), ..request.key }, ..request },
            );
        }
    });
}
