//! One player's totals and places, fresh records, and last visits.

use jump_runs::score::{self, SCORING_PLACES};
use jump_runs::{PlayerName, Timestamp, text};
use jump_sql::players::{ListSeen, Seen};
use jump_sql::stats::{GetProfile, ListPlacings, ListRecords, Profile};

use super::map_lists::word_and_page;
use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::output::{Table, page_at, spell_duration};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// The name that a word means: `self`, a player who is here, by name or number, or else anyone of that name.
pub fn any_player(game: &Game, caller: Caller, word: &str) -> Result<PlayerName, Refusal> {
    if ["self", "me"].iter().any(|own| own.eq_ignore_ascii_case(word)) {
        return caller.slot().map(|slot| game.players[slot].name).ok_or(Refusal::Usage);
    }
    let name: PlayerName = word.parse().map_err(|error| format!("That is no name: {error}."))?;
    let present = |rule: &dyn Fn(&crate::player::Player) -> bool| game.players.connected().find(|player| rule(player));
    let found = present(&|player| player.name.same_player(&name))
        .or_else(|| present(&|player| text::plain(player.name.as_bytes()).eq_ignore_ascii_case(word)))
        .or_else(|| present(&|player| word.parse() == Ok(player.number())));
    Ok(found.map_or(name, |player| player.name))
}

/// Runs `then` if the name is known here.
pub(super) fn with_profile(
    game: &mut Game,
    caller: Caller,
    name: PlayerName,
    then: impl FnOnce(&mut Game, Profile) + 'static,
) {
    game.ask_for(caller, GetProfile(name), move |game, caller, profile| match profile {
        Some(profile) => then(game, profile),
        None => {
            game.reply(caller, format!("Nobody called {0} has played here; \"!seen {0}\" searches.", name.to_text()))
        }
    });
}

pub(super) fn stats(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let player = any_player(game, caller, args.get(0).unwrap_or("self"))?;
    let place = match args.keyword(1).as_str() {
        "" => {
            with_profile(game, caller, player, move |game, profile| game.reply(caller, describe(&profile)));
            return Ok(());
        }
        "all" => None,
        word => Some(word.parse().ok().filter(|&place| score::points(place) > 0).ok_or("Places go from 1 to 15.")?),
    };
    let command = format!("!stats {} {}", args.get(0).unwrap_or_default(), args.keyword(1));
    game.ask_for(caller, ListPlacings { player, place, page: page_at(args, 2)? }, move |game, caller, placings| {
        let held = place.map_or("a place in the top 15".to_owned(), |place| format!("place {place}"));
        let title = format!("Maps on which {} holds {held}", player.to_text());
        let mut table = Table::new(title, format!("{:<31} Place {:>10} Date", "Map", "Time"));
        for row in &placings.rows {
            table.row(format!("{:<31.31} {:>5} {:>10} {}", row.map.as_str(), row.place, row.time, row.date.day()));
        }
        table.page(&placings, "map", &command);
        game.reply(caller, table.text());
    });
    Ok(())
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
    let (word, page) = word_and_page(args)?;
    let containing = word.map(|word| PlayerName::truncated(&text::to_bytes_lossy(word)));
    let command = format!("!seen {}", containing.map(|name| name.to_text()).unwrap_or_default());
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
        table.page(&visits, "player", command.trim_end());
        game.reply(caller, table.text());
    });
    Ok(())
}
