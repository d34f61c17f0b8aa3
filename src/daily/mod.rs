//! The map of the day, and seasons.

mod lists;

use jump_ffi::Slot;
use jump_hud::green;
use jump_league::daily::{self, DayBoard, GetDay};
use jump_runs::league::{Day, ordinal};
use jump_runs::{MapName, Run, RunId};
use jump_sql::finish::Saved;

use crate::command::{Args, Caller, Command, HelpTopic, Outcome};
use crate::game::{Feature, Game};
use crate::league::{self, shown};
use crate::maps::Maps;
use crate::options::Messages;
use crate::uplink::Delivered;

crate::game::states! {
    OnGame is GameStates.daily {
        known: Known => Forever,
        ask_at: AskAt => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.daily {
        told_of: ToldOf => Forever,
    }
}

const FRAMES_BETWEEN_ASKING: u32 = 300;

const COMMANDS: &[Command] = &[
    Command::anyone(
        &["daily"],
        "[yesterday|2026-12-25] [page]",
        "Shows the map of the day, with that day's times",
        lists::day,
    ),
    Command::anyone(&["season"], "[2026-12] [page]", "Ranks the players by a month's maps of the day", lists::season),
    Command::anyone(
        &["setdaily"],
        "<map> [2026-12-25]",
        "Chooses a day's map, on a server that is not linked",
        set_map,
    )
    .level(4),
];

/// Gives each day a map with a fresh board.
pub struct Daily;

/// The latest that the league has said. It names the next day's map too, so an outage over midnight hides nothing.
#[derive(Default)]
struct Known {
    board: Option<DayBoard>,
    /// The board's day, or a later one in an outage.
    today: Option<Day>,
}

/// The frame at which to ask again.
#[derive(Default)]
struct AskAt(u32);

#[derive(Default)]
struct ToldOf(Option<Day>);

impl Feature for Daily {
    fn commands(&self) -> &'static [Command] {
        COMMANDS
    }

    fn help_topics(&self) -> &'static [HelpTopic] {
        &[HelpTopic {
            word: "seasons",
            text: "Each day, by UTC, one map gets a fresh board. A finish on it earns 5 points,\n\
                   and the first 15 places 25 to 1 more. A month of days is a season, and days\n\
                   in a row are a streak. \"daily\" and \"season\" show how they stand.",
        }]
    }

    fn saved(&self, game: &mut Game, slot: Option<Slot>, run: &Run, _: &Saved) {
        if let Some(slot) = slot.filter(|_| run.is_ranked() && !league::is_shared(game)) {
            tell_place(game, slot, run.id);
        }
    }

    fn frame(&self, game: &mut Game) {
        let frame = game.level.frame;
        if frame >= game.states.get::<AskAt>().0 {
            game.states.get_mut::<AskAt>().0 = frame + FRAMES_BETWEEN_ASKING;
            league::ask_quietly(game, GetDay { per_page: Some(1), ..GetDay::default() }, |game, board| {
                board.into_iter().for_each(|board| game.states.get_mut::<Known>().board = Some(board));
            });
        }
        let (today, known) = (Day::of(game.date()), game.states.get_mut::<Known>());
        known.today = known.board.as_ref().map(|board| board.day.max(today));
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        let (Known { board: Some(board), today: Some(day) }, player) = (game.states.get(), &game.players[slot]) else {
            return;
        };
        let day = *day;
        if player.states.get::<ToldOf>().0 == Some(day) || !Messages::DAILY.are_wanted(game, player) {
            return;
        }
        let Some(map) = map_of_the_day(game) else { return };
        let lead = match board.page.rows.first() {
            _ if day != board.day => "Its board is new".to_owned(),
            Some(row) => format!("{} leads with {}", shown(row.player), row.time),
            None => "Nobody has a time yet".to_owned(),
        };
        let way =
            if map.same_map(&game.level.name) { "\"daily\" lists the times" } else { "\"mapvote daily\" goes there" };
        let line = format!("{} {map}. {lead}; {way}.", green("Map of the day:"));
        game.players[slot].states.get_mut::<ToldOf>().0 = Some(day);
        game.tell(slot, line);
    }
}

/// Today's map, as far as this server knows.
pub fn map_of_the_day(game: &Game) -> Option<&MapName> {
    let board = game.states.get::<Known>().board.as_ref()?;
    match Day::of(game.date()).number() - board.day.number() {
        ..=0 => board.map.as_ref(),
        1 => board.next_map.as_ref(),
        _ => None,
    }
}

/// Follows the service's word on a run.
pub fn follow_delivery(game: &mut Game, slot: Slot, delivered: Delivered) {
    tell_place(game, slot, delivered.run);
}

/// Tells a player where a run puts them, if it is their best of the day.
fn tell_place(game: &mut Game, slot: Slot, run: RunId) {
    let player = &game.players[slot];
    if map_of_the_day(game).is_none_or(|map| !map.same_map(&game.level.name))
        || !Messages::DAILY.are_wanted(game, player)
    {
        return;
    }
    let id = player.id;
    league::ask_quietly(
        game,
        GetDay { player: Some(player.name), per_page: Some(1), ..GetDay::default() },
        move |game, board| {
            let Some(board) = board else { return };
            if let Some(own) = board.own.as_ref().filter(|own| own.run == run) {
                let streak =
                    if board.streak > 1 { format!(" That is {} days in a row.", board.streak) } else { String::new() };
                let (place, players, points) = (ordinal(own.place), board.page.total, own.points);
                game.reply(
                    id.into(),
                    format!("{} {place} of {players}, worth {points} points.{streak}", green("Today:")),
                );
            }
            game.states.get_mut::<Known>().board = Some(board);
        },
    );
}

fn set_map(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let (map, day) = (game.states.get::<Maps>().named(&args.required::<String>(0)?)?, args.optional(1)?);
    league::decide(
        game,
        caller,
        ("daily", map),
        move |db, map| daily::set_map(db, day, map),
        |game| *game.states.get_mut() = AskAt(0),
    )
}
