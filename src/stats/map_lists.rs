//! Lists of maps: all of them, or those that players have and have not done.

use jump_runs::{Fit, PlayerName, RunTime, Spelling};
use jump_sql::Page;
use jump_sql::map_lists::{ListMaps, MapOrder, MapRow};

use super::profile::{name_and_page, with_profile};
use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::maps::Guide;
use crate::output::{Table, page_at};
use crate::player::Meant;

/// Classic's limit; a longer name is cut.
const NAME_WIDTH: usize = 31;

pub(super) fn list(game: &mut Game, caller: Caller, args: &Args, order: MapOrder) -> Outcome {
    let (prefix, page) = word_and_page(args)?;
    let command = format!("{} {:.32}", args.name.to_ascii_lowercase(), prefix.unwrap_or_default());
    let request = ListMaps { prefix: prefix.unwrap_or_default().to_owned(), ..ListMaps::new(order, page) };
    game.ask_for(caller, request, move |game, caller, maps| {
        let title = match order {
            _ if maps.rows.is_empty() => return game.reply(caller, "No map begins with that."),
            MapOrder::Newest => "Maps, newest first",
            MapOrder::MostPlayed => "Maps, most played first",
            _ => "Maps",
        };
        let mut table = Table::new(title, heading(&format!("{:<15} {:>9} Plays  Tier", "Record by", "Time")));
        for row in &maps.rows {
            table.row(line(
                row,
                &format!("{} {:>5} {:>5}", record(row), row.plays, game.states.get::<Guide>().tier(&row.map)),
            ));
        }
        table.page(&maps, "map", command.trim_end());
        game.reply(caller, table.text());
    });
    Ok(())
}

pub(super) fn done(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    progress(game, caller, args, true)
}

pub(super) fn left(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    progress(game, caller, args, false)
}

fn progress(game: &mut Game, caller: Caller, args: &Args, done: bool) -> Outcome {
    let (word, page) = name_and_page(args);
    let word = word.as_deref().unwrap_or("self");
    if args.get(1).is_some() {
        return game
            .find_player(caller, word, move |game, player| list_progress(game, caller, player.name, done, page));
    }
    game.find_player_or_number(caller, word, Fit::Part, move |game, meant| match meant {
        Meant::Person(player) => list_progress(game, caller, player.name, done, page),
        Meant::Number(number) => game.find_player(caller, "self", move |game, own| {
            list_progress(game, caller, own.name, done, Page { number, ..page })
        }),
    })
}

fn list_progress(game: &mut Game, caller: Caller, player: PlayerName, done: bool, page: Page) -> Outcome {
    let command = format!("{} {}", if done { "mapsdone" } else { "mapsleft" }, Spelling::of(player));
    let request = ListMaps { player: Some((player, done)), ..ListMaps::new(MapOrder::Name, page) };
    with_profile(game, caller, player, move |game, profile| {
        game.ask_for(caller, request, move |game, caller, maps| {
            let name = profile.player.to_text();
            let title = match (done, maps.rows.is_empty()) {
                (true, true) => return game.reply(caller, format!("{name} has finished no map yet.")),
                (false, true) => return game.reply(caller, format!("{name} has finished every map.")),
                (true, false) => format!("Maps that {name} has finished"),
                (false, false) => format!("Maps that {name} has yet to finish"),
            };
            let last = if done { "Own time" } else { "Tier" };
            let mut table = Table::new(title, heading(&format!("{:<15} {:>9} {last:>9}", "Record by", "Time")));
            for row in &maps.rows {
                let last = if done { time(row.player_time) } else { game.states.get::<Guide>().tier(&row.map) };
                table.row(line(row, &format!("{} {last:>9}", record(row))));
            }
            table.page(&maps, "map", &command);
            game.reply(caller, table.text());
        });
    });
    Ok(())
}

/// The last two players compared, so that `compare yes no` needs no names.
#[derive(Default)]
pub(super) struct Compared(Option<[PlayerName; 2]>);

pub(super) fn compare(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let answer = |index| ["no", "yes"].iter().position(|word| *word == args.keyword(index)).map(|yes| yes == 1);
    let names = (0..2).take_while(|&index| args.get(index).is_some() && answer(index).is_none()).count();
    let wanted = answer(names).zip(answer(names + 1));
    let page = page_at(args, names + if wanted.is_some() { 2 } else { 0 })?;
    let list = move |game: &mut Game, pair| list_compared(game, caller, pair, wanted.unwrap_or((true, true)), page);
    let (one, other) = match &args.words()[..names] {
        [other] => ("self", other.clone()),
        [one, other] => (one.as_str(), other.clone()),
        _ => {
            let pair = compared(game, caller).ok_or(Refusal::Usage)?;
            return list(game, pair);
        }
    };
    game.find_player(caller, one, move |game, one| {
        game.find_player(caller, &other, move |game, other| list(game, [one.name, other.name]))
    })
}

fn list_compared(game: &mut Game, caller: Caller, pair: [PlayerName; 2], wanted: (bool, bool), page: Page) -> Outcome {
    *compared(game, caller) = Some(pair);
    let (first, second) = wanted;
    let request = ListMaps {
        player: Some((pair[0], first)),
        rival: Some((pair[1], second)),
        ..ListMaps::new(MapOrder::Name, page)
    };
    with_profile(game, caller, pair[0], move |game, one| {
        with_profile(game, caller, pair[1], move |game, other| {
            game.ask_for(caller, request, move |game, caller, maps| {
                let (one, other) = (one.player.to_text(), other.player.to_text());
                let (who, words) = match (first, second) {
                    (true, true) => (format!("both {one} and {other}"), "yes yes"),
                    (true, false) => (format!("{one} but not {other}"), "yes no"),
                    (false, true) => (format!("{other} but not {one}"), "no yes"),
                    (false, false) => (format!("neither {one} nor {other}"), "no no"),
                };
                let columns = format!("{one:>15} {other:>15} {:>9}", "Gap");
                let mut table = Table::new(format!("Maps done by {who}"), heading(&columns));
                for row in &maps.rows {
                    let gap = row.player_time.zip(row.rival_time).map(|(own, rival)| (own - rival).to_string());
                    let (own, rival) = (time(row.player_time), time(row.rival_time));
                    table.row(line(row, &format!("{own:>15} {rival:>15} {:>9}", gap.unwrap_or_default())));
                }
                table.page(&maps, "map", &format!("compare {words}"));
                game.reply(caller, table.text());
            });
        });
    });
    Ok(())
}

fn compared(game: &mut Game, caller: Caller) -> &mut Option<[PlayerName; 2]> {
    &mut game.states_of(caller).get_mut::<Compared>().0
}

/// A number alone is the page.
fn word_and_page(args: &Args) -> Result<(Option<&str>, Page), Refusal> {
    match page_at(args, 0) {
        Ok(page) if args.get(1).is_none() => Ok((None, page)),
        _ => Ok((args.get(0), page_at(args, 1)?)),
    }
}

fn heading(columns: &str) -> String {
    format!("{:>4} {:<NAME_WIDTH$} {columns}", "No.", "Map")
}

fn line(row: &MapRow, columns: &str) -> String {
    let number = row.number.map(|number| number.to_string()).unwrap_or_default();
    format!("{number:>4} {:<NAME_WIDTH$.NAME_WIDTH$} {columns}", row.map.as_str())
}

fn record(row: &MapRow) -> String {
    let (holder, best) = row.record.unzip();
    format!("{:<15} {:>9}", holder.map_or("-".to_owned(), |holder| holder.to_text()), time(best))
}

fn time(time: Option<RunTime>) -> String {
    time.map_or("-".to_owned(), |time| time.to_string())
}
