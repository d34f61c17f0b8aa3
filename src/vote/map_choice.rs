//! From what a player types to a map that can be loaded.

use jump_runs::MapName;
use jump_runs::league::{Tag, Tier};
use jump_sql::candidates::Candidates;

use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::maps::{self, Guide, Maps};
use crate::{daily, medals, rivalry, stats};

/// How many maps are tried on the disk before a wish is given up.
const TRIES: usize = 8;

/// Which maps may be named.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    /// Listed, and not just played.
    Offered,
    Installed,
}

/// Runs `then` with the map that the arguments mean, if the caller is still here by then.
pub(super) fn choose(
    game: &mut Game,
    caller: Caller,
    args: &Args,
    among: Among,
    then: impl FnOnce(&mut Game, MapName) -> Outcome + 'static,
) -> Outcome {
    let (word, list) = (args.keyword(0), game.states.get::<Maps>());
    let player = || caller.slot().map(|slot| game.players[slot].name).ok_or("Only a player has maps to do.");
    let here = list.position(game.level.name.as_str());
    let (earlier, later) = list.all().split_at(here.unwrap_or(0));
    let (serial, guide) = (game.level.serial, game.states.get::<Guide>());
    // These words came later than some maps' names.
    let is_free = list.position(&word).is_none();
    let wish = match word.as_str() {
        "" => return Err(Refusal::Usage),
        "random" => return check(game, caller, maps::random_maps(game, TRIES), then),
        "new" => return check(game, caller, offered(game, list.all().iter().rev()), then),
        "next" => return check(game, caller, offered(game, later.iter().chain(earlier)), then),
        "prev" => return check(game, caller, offered(game, later.iter().chain(earlier).rev()), then),
        "notime" => Candidates::Unfinished,
        "todo" => Candidates::NotDoneBy(player()?),
        "newtodo" => Candidates::NewestNotDoneBy(player()?),
        "skill" => Candidates::Skill(args.optional(1)?.filter(|skill| (1..=5).contains(skill)).ok_or(Refusal::Usage)?),
        "daily" if is_free => {
            let map = daily::map_of_the_day(game).ok_or("There is no map of the day just now.")?.clone();
            if map.same_map(&game.level.name) {
                return Err(format!("{map}, the map of the day, is being played now.").into());
            }
            return check(game, caller, vec![map], then);
        }
        "revenge" if is_free => {
            // The place was often lost a moment ago, so a map that was just played will do.
            return rivalry::maps_to_avenge(game, caller, player()?, move |game, mut maps| {
                maps.retain(|map| !map.same_map(&game.level.name));
                if maps.is_empty() {
                    game.reply(caller, "The place to win back is on this map.");
                } else if game.level.serial == serial {
                    maps.retain(|map| game.level.files.contains(map));
                    let outcome = check(game, caller, maps, then);
                    game.explain(caller, outcome);
                }
            });
        }
        "suggest" if is_free => {
            return medals::suggested_maps(game, caller, player()?, later_among(serial, caller, then));
        }
        "tier" if is_free || args.get(1).is_some() => {
            let tier: Tier = args.required(1)?;
            return check(game, caller, offered(game, guide.shuffled(|map| map.tier == Some(tier)).into_iter()), then);
        }
        _ if is_free && word.parse::<Tag>().is_ok() => {
            let tag = args.required(0)?;
            return check(game, caller, offered(game, guide.shuffled(|map| map.tags.contains(&tag)).into_iter()), then);
        }
        _ if among == Among::Installed => {
            let map = stats::any_map(game, &word).or_else(|unknown| word.parse().or(Err(unknown)))?;
            return check(game, caller, vec![map], then);
        }
        _ => {
            let map = list.named(&word)?;
            maps::refuse_recent(game, &map)?;
            return check(game, caller, vec![map], then);
        }
    };
    game.ask_for(caller, wish, move |game, _, maps| later_among(serial, caller, then)(game, maps));
    Ok(())
}

/// What to do with maps that arrive later, if the one with this serial is still being played.
fn later_among(
    serial: u32,
    caller: Caller,
    then: impl FnOnce(&mut Game, MapName) -> Outcome + 'static,
) -> impl FnOnce(&mut Game, Vec<MapName>) {
    move |game, maps| {
        if game.level.serial == serial {
            let outcome = check(game, caller, offered(game, maps.iter()), then);
            game.explain(caller, outcome);
        }
    }
}

fn offered<'a>(game: &Game, maps: impl Iterator<Item = &'a MapName>) -> Vec<MapName> {
    maps.filter(|map| maps::is_offered(game, map)).take(TRIES).cloned().collect()
}

fn check(
    game: &mut Game,
    caller: Caller,
    maps: Vec<MapName>,
    then: impl FnOnce(&mut Game, MapName) -> Outcome + 'static,
) -> Outcome {
    maps::find_loadable(game, Some(caller), maps, move |game, found| {
        if game.is_here(caller) {
            let outcome = found.map_err(Refusal::from).and_then(|map| then(game, map));
            game.explain(caller, outcome);
        }
    })
}
