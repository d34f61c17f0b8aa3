//! `mapinfo`, `mastery` and `suggest`.

use jump_ffi::Slot;
use jump_hud::green;
use jump_league::medals::{GetMap, GetMastery, MapCard, Master, Suggest, Suggestion};
use jump_runs::league::{Medal, Tag};
use jump_runs::{MapName, PlayerName};

use crate::command::{Args, Caller, Outcome};
use crate::game::Game;
use crate::league::{self, shown};
use crate::options::Messages;
use crate::output::{Table, page_at};
use crate::{maps, stats};

const SUGGESTIONS_LISTED: usize = 6;

pub(super) fn map_info(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let map = args.get(0).map_or(Ok(game.level.name.clone()), |word| stats::any_map(game, word))?;
    let player = league::name_of(game, caller);
    league::print(game, caller, GetMap { map, player }, describe)?;
    caller.slot().filter(|_| args.get(0).is_none()).into_iter().for_each(|slot| suggest_one(game, slot));
    Ok(())
}

fn describe(MapCard { brief, is_tier_set, medals, own }: &MapCard) -> String {
    let plural = |count: u32| if count == 1 { "" } else { "s" };
    let tier = match brief.tier {
        Some(tier) => format!("tier {tier}{}", if *is_tier_set { "" } else { " (estimated)" }),
        None => "no tier yet".to_owned(),
    };
    let mut lines =
        vec![format!("{}: {tier}, finished by {} player{}.", green(&brief.map), brief.players, plural(brief.players))];
    lines.extend(
        brief.stars.map(|stars| format!("Rated {stars:.1} of 5 by {} player{}.", brief.raters, plural(brief.raters))),
    );
    lines.extend((!brief.tags.is_empty()).then(|| format!("Tags: {}.", Tag::list(brief.tags.iter().copied()))));
    for (times, medal) in medals.iter().flat_map(|times| Medal::ALL.into_iter().rev().map(move |medal| (times, medal)))
    {
        let note = match own.time {
            _ if Some(medal) <= own.medal => "won".to_owned(),
            _ if !times.is_open(medal) => format!("opens with {} finishers", medal.finishers_needed()),
            Some(time) => (time - times.time(medal)).to_string(),
            None => String::new(),
        };
        lines.push(format!(" {medal:<8} {:>10}  {note}", times.time(medal)).trim_end().to_owned());
    }
    if let Some(time) = own.time {
        let invitation = if own.stars.is_none() { " \"ratemap\" and \"tagmap\" give your opinion." } else { "" };
        lines.push(format!("Your {time} earns {} mastery.{invitation}", own.points));
    }
    lines.join("\n")
}

pub(super) fn mastery(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let (page, player) = (page_at(args, 0)?, league::name_of(game, caller));
    league::print(game, caller, GetMastery { player, page: Some(page.number), per_page: Some(page.size) }, |mastery| {
        if mastery.page.total == 0 {
            return "Nobody has a time yet.".to_owned();
        }
        let heading = format!(
            "{:>5} {:<15} {:>8} {:>5} {:>8} {:>5} {:>6} {:>6}",
            "No.", "Name", "Mastery", "Maps", "Platinum", "Gold", "Silver", "Bronze"
        );
        let mut table = Table::new("Players by mastery", heading);
        let own = mastery.own.iter().filter(|own| !mastery.page.rows.contains(own));
        for row in mastery.page.rows.iter().chain(own) {
            let Master { rank, player, points, maps, medals: [bronze, silver, gold, platinum] } = row;
            let line = format!(
                "{rank:>5} {:<15} {points:>8} {maps:>5} {platinum:>8} {gold:>5} {silver:>6} {bronze:>6}",
                shown(*player)
            );
            table.row_of(mastery.own.as_ref() == Some(row), line);
        }
        table.page(&league::paged(&mastery.page), "player", "mastery");
        table.text()
    })
}

/// Those of the league's suggestions that can be voted for here.
fn playable(game: &Game, mut suggestions: Vec<Suggestion>) -> Vec<Suggestion> {
    suggestions.retain(|suggestion| maps::is_offered(game, &suggestion.map));
    suggestions
}

pub(super) fn suggest(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    let (caller, player) = (game.players[slot].id.into(), game.players[slot].name);
    league::ask(game, caller, Suggest { player }, move |game, suggestions| {
        let line = |suggestion: &Suggestion| format!("\n {:<20} {}", suggestion.map, suggestion.reason());
        let lines: String = playable(game, suggestions).iter().take(SUGGESTIONS_LISTED).map(line).collect();
        let heading = green("Maps for you (\"mapvote suggest\" calls a vote for the first):");
        game.reply(
            caller,
            if lines.is_empty() { "This server has no map to suggest.".to_owned() } else { heading + &lines },
        );
    })
}

pub(super) fn suggest_one(game: &mut Game, slot: Slot) {
    let player = &game.players[slot];
    if Messages::MEDALS.are_wanted(game, player) {
        let id = player.id;
        league::ask_quietly(game, Suggest { player: player.name }, move |game, suggestions| {
            if let Some(first) = playable(game, suggestions.unwrap_or_default()).first() {
                game.reply(id.into(), format!("Next for you: {} ({}).", first.map, first.reason()));
            }
        });
    }
}

/// Finds the maps that suit a player, the best first.
pub fn suggested_maps(
    game: &mut Game,
    caller: Caller,
    player: PlayerName,
    then: impl FnOnce(&mut Game, Vec<MapName>) + 'static,
) -> Outcome {
    league::ask(game, caller, Suggest { player }, |game, suggestions| {
        then(game, suggestions.into_iter().map(|it| it.map).collect())
    })
}
