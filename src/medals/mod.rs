//! Medals, tiers, mastery, ratings and tags.

mod chase;
mod deciding;
mod lists;

use jump_ffi::Slot;
use jump_league::medals::AllMaps;
use jump_runs::Run;
use jump_sql::finish::Saved;
use jump_sql::replays::Discard;

pub use chase::follow_delivery;
pub use lists::suggested_maps;

use crate::command::{Command, HelpTopic};
use crate::display::Widget;
use crate::game::{Feature, Game};
use crate::league;
use crate::maps::Guide;

crate::game::states! {
    OnGame is GameStates.medals {
        guide_age: GuideAge => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.medals {
        chase: chase::Chase => Map,
    }
}

/// After a failure, the guide is asked for again so many frames later.
const FRAMES_BETWEEN_TRIES: u32 = 100;

const COMMANDS: &[Command] = &[
    Command::anyone(&["mapinfo", "medals"], "[map]", "Shows a map's tier, rating, tags and medals", lists::map_info),
    Command::anyone(&["mastery"], "[page]", "Ranks the players by all of their finishes", lists::mastery),
    Command::player(&["suggest"], "", "Lists maps for you to play next", lists::suggest),
    Command::player(&["ratemap"], "<1-5>", "Gives this map so many stars", deciding::rate),
    Command::player(
        &["tagmap"],
        "[tag] [tag] [tag] [tag]",
        "Says what this map is about, or lists the tags",
        deciding::tag,
    ),
    Command::anyone(
        &["settier"],
        "<1-5|auto> [map]",
        "Sets a map's tier, on a server that is not linked",
        deciding::set_tier,
    )
    .level(4),
    Command::anyone(
        &["setmedals"],
        "<bronze silver gold platinum | auto>",
        "Sets this map's medal times, on a server that is not linked",
        deciding::set_medals,
    )
    .level(4),
];

/// What to aim for on a map, and which map to play next.
pub struct Medals;

#[derive(Default)]
struct GuideAge {
    /// The [`league::backlogs`] as of which the guide has been asked for on this map.
    asked_at: Option<u32>,
    not_before_frame: u32,
}

impl Feature for Medals {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn help_topics(&self) -> &'static [HelpTopic] {
        &[
            HelpTopic {
                word: "medals",
                text: "Bronze, silver, gold and platinum go to times within 75, 30, 10 and 2% of the\n\
                       record, or among the best 80, 50, 20 and 5% of the board. Each of a map's\n\
                       first four finishers opens one. A medal that you have won is kept.",
            },
            HelpTopic {
                word: "tiers",
                text: "Tier 1 is for beginners, and 5 is the hardest. A map's tier follows from who\n\
                       has finished it, until a moderator sets it. \"mapvote tier 2\" picks one.",
            },
        ]
    }

    fn widgets(&self) -> &'static [Widget] {
        &[chase::WIDGET]
    }

    fn saved(&self, game: &mut Game, slot: Option<Slot>, run: &Run, saved: &Saved) {
        if run.is_ranked() && run.map.same_map(&game.level.name) && !league::is_shared(game) {
            chase::follow_finish(game, slot, run.time, saved.is_best);
        }
    }

    fn records_changed(&self, game: &mut Game) {
        chase::outdate_cards(game);
    }

    fn last_minute_began(&self, game: &mut Game) {
        game.players.present_slots().for_each(|slot| lists::suggest_one(game, slot));
    }

    fn frame(&self, game: &mut Game) {
        renew_guide(game);
        chase::renew_cards(game);
    }
}

fn renew_guide(game: &mut Game) {
    let (backlogs, frame, age) = (league::backlogs(game), game.level.frame, game.states.get_mut::<GuideAge>());
    if frame < age.not_before_frame || age.asked_at.replace(backlogs) == Some(backlogs) {
        return;
    }
    league::ask_quietly(game, AllMaps {}, |game, maps| match maps {
        // Freeing thousands of names is a worker's job.
        Some(maps) => drop(game.storage.ask(Discard(std::mem::replace(game.states.get_mut(), Guide(maps))))),
        None => {
            *game.states.get_mut() =
                GuideAge { asked_at: None, not_before_frame: game.level.frame + FRAMES_BETWEEN_TRIES }
        }
    });
}

/// After an admin has changed something.
fn renew_all(game: &mut Game) {
    *game.states.get_mut() = GuideAge::default();
    chase::outdate_cards(game);
}
