//! Players' ratings and tags, and an admin's tiers and medals.

use jump_ffi::Slot;
use jump_league::medals::{self, Opinion};
use jump_runs::RunTime;
use jump_runs::league::{Tag, Tier};

use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::maps::Guide;
use crate::output::wrap;
use crate::{league, stats};

pub(super) fn rate(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    give_opinion(game, slot, Some(args.required(0)?), None)
}

pub(super) fn tag(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let choices = || format!("Give up to four of these, or \"none\":\n{}", wrap(Tag::all().map(Tag::as_str)));
    let words = args.words().iter().flat_map(|word| word.split(',')).filter(|word| !word.is_empty());
    let tags = match args.keyword(0).as_str() {
        "" => return Err(choices().into()),
        "none" => Vec::new(),
        _ => {
            let parse = |word: &str| word.parse().map_err(|_| format!("\"{word:.32}\" is not a tag. {}", choices()));
            words.map(parse).collect::<Result<_, _>>()?
        }
    };
    give_opinion(game, slot, None, Some(tags))
}

fn give_opinion(game: &mut Game, slot: Slot, stars: Option<u32>, tags: Option<Vec<Tag>>) -> Outcome {
    if game.players[slot].is_guest() {
        return Err("This name is claimed; \"login\" first.".into());
    }
    let (map, caller) = (game.level.name.clone(), game.players[slot].id.into());
    league::ask(game, caller, Opinion { map, player: game.players[slot].name, stars, tags }, move |game, card| {
        game.states.get_mut::<Guide>().update(&card.brief);
        let line = match (card.brief.stars.filter(|_| stars.is_some()), Tag::list(card.brief.tags)) {
            (Some(stars), _) => format!("is now rated {stars:.1} of 5"),
            (None, tags) if tags.is_empty() => "now has no tags".to_owned(),
            (None, tags) => format!("is now tagged {tags}"),
        };
        game.reply(caller, format!("{} {line}.", card.brief.map));
    })
}

pub(super) fn set_tier(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let tier: Option<Tier> = (args.keyword(0) != "auto").then(|| args.required(0)).transpose()?;
    let map = args.get(1).map_or(Ok(game.level.name.clone()), |word| stats::any_map(game, word))?;
    league::decide(game, caller, ("tier", map), move |db, map| medals::set_tier(db, map, tier), super::renew_all)
}

pub(super) fn set_medals(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let times: Vec<RunTime> = match args.words().len() {
        1 if args.keyword(0) == "auto" => Vec::new(),
        4 => (0..4).map(|index| args.required(index)).collect::<Result<_, _>>()?,
        _ => return Err(Refusal::Usage),
    };
    let map = game.level.name.clone();
    league::decide(game, caller, ("medals", map), move |db, map| medals::set_medals(db, map, &times), super::renew_all)
}
