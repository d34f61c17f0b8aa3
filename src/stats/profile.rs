//! One player's totals and places, fresh records, and last visits.

use jump_runs::score::{self, SCORING_PLACES};
use jump_runs::{Fit, PlayerName, Spelling, Timestamp};
use jump_sql::Page;
use jump_sql::players::{ListSeen, Seen};
use jump_sql::stats::{GetProfile, ListPlacings, ListRecords, Profile};

use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::output::{FIRST_PAGE, Table, page_at, spell_duration};
use crate::player::{Meant, spelled};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// Runs `then` if the name is known here.
pub(super) fn with_profile(
    game: &mut Game,
    caller: Caller,
    name: PlayerName,
    then: impl FnOnce(&mut Game, Profile) + 'static,
) {
    game.ask_for(caller, GetProfile(name), move |game, caller, profile| match profile {
        Some(profile) => then(game, profile),
        None => game.reply(caller, format!("{} has not played here yet.", name.to_text())),
    });
}

/// Reads `[name] [page]`, where the name may have several words. A lone number stays a word, since it may be a name.
pub(super) fn name_and_page(args: &Args) -> (Option<String>, Page) {
    let words = args.words();
    let page = words.len().checked_sub(1).filter(|&last| last > 0).and_then(|last| page_at(args, last).ok());
    let name = words[..words.len() - usize::from(page.is_some())].join(" ");
    ((!name.is_empty()).then_some(name), page.unwrap_or(FIRST_PAGE))
}

pub(super) fn stats(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let is_place =
        |word: &String| word.eq_ignore_ascii_case("all") || word.trim_start_matches('#').parse::<i64>().is_ok();
    let names = args.words().iter().skip(1).take_while(|word| !is_place(word)).count() + 1;
    let word = args.words().get(..names).map_or("self".to_owned(), |words| words.join(" "));
    let place = match args.keyword(names).as_str() {
        "" => {
            return game.find_player(caller, &word, move |game, player| {
                with_profile(game, caller, player.name, move |game, profile| game.reply(caller, describe(&profile)));
                Ok(())
            });
        }
        "all" => None,
        word => Some(
            word.trim_start_matches('#')
                .parse()
                .ok()
                .filter(|&place| score::points(place) > 0)
                .ok_or("Places go from 1 to 15.")?,
        ),
    };
    let page = page_at(args, names + 1)?;
    game.find_player(caller, &word, move |game, player| {
        list_placings(game, caller, ListPlacings { player: player.name, place, page });
        Ok(())
    })
}

fn list_placings(game: &mut Game, caller: Caller, request: ListPlacings) {
    let ListPlacings { player, place, .. } = request;
    let command = format!("!stats {} {}", Spelling::of(player), place.map_or("all".into(), |place| place.to_string()));
    game.ask_for(caller, request, move |game, caller, placings| {
        let held = place.map_or("a place in the top 15".to_owned(), |place| format!("place {place}"));
        let title = format!("Maps on which {} holds {held}", player.to_text());
        let mut table = Table::new(title, format!("{:<31} Place {:>10} Date", "Map", "Time"));
        for row in &placings.rows {
            table.row(format!("{:<31.31} {:>5} {:>10} {}", row.map.as_str(), row.place, row.time, row.date.day()));
        }
        table.page(&placings, "map", &command);
        game.reply(caller, table.text());
    });
}

fn describe(profile: &Profile) -> String {
    let standing = &profile.standing;
    let rank = |rank: Option<u32>| rank.map(|rank| format!(", rank {rank}")).unwrap_or_default();
    let score = standing.percent().map_or("none yet".to_owned(), |percent| format!("{percent:.1}%"));
    let share = score::percent(standing.maps, profile.maps);
    let columns = |numbers: &mut dyn Iterator<Item = u32>| numbers.map(|n| format!(" {n:>3}")).collect::<String>();
    [
        jump_hud::green(profile.player.to_text()),
        format!("Points {}{}", standing.points(), rank(profile.rank_by_points)),
        format!("Score  {score}{}", rank(profile.rank_by_percent)),
        format!("Maps   {} of {} ({share:.1}%){}", standing.maps, profile.maps, rank(profile.rank_by_maps)),
        format!("Place{}", columns(&mut (1..=SCORING_PLACES as u32))),
        format!("Held {}", columns(&mut standing.places.into_iter())),
    ]
    .join("\n")
}

pub(super) fn fresh_records(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let today = Timestamp::now().ms() / DAY_MS * DAY_MS;
    let request = ListRecords { since: Timestamp::from_ms(today - DAY_MS), page: page_at(args, 0)? };
    game.ask_for(caller, request, move |game, caller, records| {
        if records.rows.is_empty() {
            return game.reply(caller, "No record was set today or yesterday.");
        }
        let mut table = Table::new("New records", format!("{:<31} {:<15} {:>10} Day (UTC)", "Map", "Name", "Time"));
        for row in &records.rows {
            let day = if row.date.ms() >= today { "today" } else { "yesterday" };
            table.row(format!("{:<31.31} {:<15} {:>10} {day}", row.map.as_str(), row.player.to_text(), row.time));
        }
        table.page(&records, "record", "1st");
        game.reply(caller, table.text());
    });
    Ok(())
}

pub(super) fn seen(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let (word, page) = name_and_page(args);
    match word.filter(|word| word != "*") {
        Some(word) if args.get(1).is_none() && word.trim_start_matches('#').parse::<u32>().is_ok() => game
            .find_player_or_number(caller, &word, Fit::Alike, move |game, meant| match meant {
                Meant::Person(player) => list_visits(game, caller, Some(player.name), page),
                Meant::Number(number) => list_visits(game, caller, None, Page { number, ..page }),
            }),
        word => list_visits(game, caller, word.map(|word| spelled(&word)).transpose()?.map(|typed| typed.0), page),
    }
}

fn list_visits(game: &mut Game, caller: Caller, containing: Option<PlayerName>, page: Page) -> Outcome {
    let command = format!("!seen {}", containing.map_or("*".to_owned(), Spelling::of));
    game.ask_for(caller, ListSeen { containing, page }, move |game, caller, visits| {
        if visits.rows.is_empty() {
            return game.reply(caller, "Nobody of such a name has been here.");
        }
        let mut table = Table::new("Last visits", format!("{:<15} Seen", "Name"));
        for Seen { player, at } in &visits.rows {
            let is_here = game.players.connected().any(|other| other.name.same_player(player));
            let seconds = (Timestamp::now().ms() - at.ms()).max(0) as u64 / 1000;
            let when = if is_here { "here now".to_owned() } else { format!("{} ago", spell_duration(seconds)) };
            table.row(format!("{:<15} {when}", player.to_text()));
        }
        table.page(&visits, "player", &command);
        game.reply(caller, table.text());
    });
    Ok(())
}
