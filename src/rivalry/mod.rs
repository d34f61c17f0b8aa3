//! Telling players which places they have lost.

use jump_ffi::Slot;
use jump_hud::green;
use jump_league::rivalry::{GetLosses, Loss, Visit};
use jump_runs::api::Page;
use jump_runs::{MapName, PlayerName};

use crate::command::{Args, Caller, Command, Outcome};
use crate::game::{Feature, Game};
use crate::league::{self, AskedAs, shown};
use crate::options::Messages;
use crate::output::{Table, page_at};

crate::game::states! {
    OnPlayer is PlayerStates.rivalry {
        told: Told => Map,
    }
}

const LINES_ON_ARRIVAL: usize = 3;

/// Lost places, and the way to win them back.
pub struct Rivalry;

#[derive(Default)]
struct Told(AskedAs);

impl Feature for Rivalry {
    fn commands(&self) -> &'static [Command] {
        const { &[Command::player(&["rivals"], "[page]", "Lists the places that you have lost, and to whom", rivals)] }
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        let player = &game.players[slot];
        if !player.states.get::<Told>().0.is_due(player)
            || player.is_guest()
            || !Messages::RIVALRY.are_wanted(game, player)
        {
            return;
        }
        let (id, name) = (player.id, player.name);
        game.players[slot].states.get_mut::<Told>().0.note(name);
        league::ask_quietly(game, Visit { player: name }, move |game, news| {
            news.filter(|news| news.total > 0).into_iter().for_each(|news| game.reply(id.into(), summary(&news)));
        });
    }
}

fn summary(news: &Page<Loss>) -> String {
    let line = |loss: &Loss| {
        let (rival, behind) = (shown(loss.rival), loss.behind.unwrap_or_default());
        format!("{} {rival} took {} on {}, and is {behind} ahead.\n", green("Lost:"), loss.place_in_words(), loss.map)
    };
    let lines: String = news.rows.iter().take(LINES_ON_ARRIVAL).map(line).collect();
    match news.total.saturating_sub(LINES_ON_ARRIVAL as u32) {
        0 => lines + "\"mapvote revenge\" goes there.",
        more => lines + &format!("\"rivals\" lists {more} more, and \"mapvote revenge\" goes to one."),
    }
}

fn rivals(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let (page, player) = (page_at(args, 0)?, &game.players[slot]);
    let question = GetLosses { player: player.name, open: None, page: Some(page.number), per_page: Some(page.size) };
    league::print(game, player.id.into(), question, |losses| {
        if losses.total == 0 {
            return "Nobody has taken a place from you.".to_owned();
        }
        let heading =
            format!("{:<10} {:<20} {:>5} {:<15} {:>8} {:>9}", "Date", "Map", "Place", "Lost to", "By", "Behind");
        let mut table = Table::new("Places that you have lost", heading);
        for loss in &losses.rows {
            let behind = loss.behind.map_or("won back".to_owned(), |behind| behind.to_string());
            let (date, rival) = (loss.date.day(), shown(loss.rival));
            table.row(format!(
                "{date} {:<20.20} {:>5} {rival:<15} {:>8} {behind:>9}",
                loss.map.as_str(),
                loss.place,
                loss.margin()
            ));
        }
        table.page(&league::paged(losses), "place", "rivals");
        table.text()
    })
}

/// Finds the maps on which a player has a place to win back, the highest place first.
pub fn maps_to_avenge(
    game: &mut Game,
    caller: Caller,
    player: PlayerName,
    then: impl FnOnce(&mut Game, Vec<MapName>) + 'static,
) -> Outcome {
    league::ask(
        game,
        caller,
        GetLosses { player, open: Some(true), page: None, per_page: None },
        move |game, losses| match losses.total {
            0 => game.reply(caller, "You have no place to win back."),
            _ => then(game, losses.rows.into_iter().map(|loss| loss.map).collect()),
        },
    )
}
