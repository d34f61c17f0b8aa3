//! The choice of the next map, when time is up.

use std::time::Duration;

use jump_ffi::Slot;
use jump_hud::screens::MenuLine::{Blank, Note, Title};
use jump_runs::MapName;

use super::{Guide, add_time, change, minutes_to_spare};
use crate::command::{Args, Outcome, Refusal};
use crate::display::{self, Choices};
use crate::game::Game;
use crate::player::Player;
use crate::server::NextMaps;

const EXTENSION_MINUTES: i32 = 15;
/// What is left of a line of the menu, under a choice.
const MENU_COLUMNS: usize = 23;

#[derive(Default)]
pub(super) struct EndMenu(Option<Open>);

struct Open {
    options: Vec<Pick>,
    closes_at: Duration,
}

#[derive(Clone, PartialEq)]
enum Pick {
    Map(MapName),
    Extend,
}

/// It leaves with the player, so coming back gives no second one.
#[derive(Default)]
pub(super) struct Ballot {
    choice: Option<usize>,
    was_offered: bool,
}

pub(super) fn is_open(game: &Game) -> bool {
    game.states.get::<EndMenu>().0.is_some()
}

pub(super) fn open(game: &mut Game) {
    let mut options: Vec<Pick> = game.states.get::<NextMaps>().0.iter().cloned().map(Pick::Map).collect();
    if options.is_empty() {
        options.push(Pick::Map(game.level.name.clone()));
    }
    let mut listed: Vec<String> =
        (1..).zip(&options).map(|(number, pick)| format!("{number} {}", label(pick))).collect();
    if minutes_to_spare(game) >= EXTENSION_MINUTES {
        options.push(Pick::Extend);
        listed.push("extend".into());
    }
    let closes_at = game.engine.now() + Duration::from_secs(game.gsets().votingtime as u64);
    game.states.get_mut::<EndMenu>().0 = Some(Open { options, closes_at });
    game.announce(format!("Time is up. Choose with \"pick\": {}.", listed.join(", ")));
    for slot in game.players.present_slots() {
        *game.players[slot].states.get_mut() = Ballot::default();
        if !change::is_in_a_run(&game.players[slot]) {
            offer(game, slot);
        }
    }
}

/// Shows the menu once. It would blind a player in mid-run, so theirs waits for their next spawn.
pub(super) fn offer(game: &mut Game, slot: Slot) {
    if is_open(game) && !std::mem::replace(&mut game.players[slot].states.get_mut::<Ballot>().was_offered, true) {
        display::open_menu(game, slot, menu);
    }
}

pub(super) fn close(game: &mut Game) {
    if game.states.get_mut::<EndMenu>().0.take().is_some() {
        for slot in game.players.present_slots() {
            let ballot = game.players[slot].states.get::<Ballot>();
            if ballot.was_offered && ballot.choice.is_none() {
                display::close_screen(game, slot);
            }
        }
    }
}

pub(super) fn pick(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let open = game.states.get::<EndMenu>().0.as_ref().ok_or("The next map is chosen when time is up.")?;
    let word = args.keyword(0);
    if word.is_empty() {
        *game.players[slot].states.get_mut() = Ballot { choice: None, was_offered: true };
        display::open_menu(game, slot, menu);
        return Ok(());
    }
    let is_meant = |&(number, pick): &(usize, &Pick)| match pick {
        Pick::Map(map) => word == map.key() || word == number.to_string(),
        Pick::Extend => word == "extend" || word == number.to_string(),
    };
    let (number, pick) = (1..).zip(&open.options).find(is_meant).ok_or(Refusal::Usage)?;
    game.tell(slot, format!("You chose {}.", label(pick)));
    *game.players[slot].states.get_mut() = Ballot { choice: Some(number - 1), was_offered: true };
    display::close_screen(game, slot);
    Ok(())
}

pub(super) fn tick(game: &mut Game) {
    let Some(open) = &game.states.get::<EndMenu>().0 else { return };
    let is_awaited = |player: &Player| !player.is_idle() && player.states.get::<Ballot>().choice.is_none();
    if game.engine.now() < open.closes_at && game.players.present().any(is_awaited) {
        return;
    }
    decide(game);
}

fn decide(game: &mut Game) {
    let Some(open) = &game.states.get::<EndMenu>().0 else { return };
    let most = (0..open.options.len()).map(|index| votes_for(game, index)).max().unwrap_or(0);
    // Nobody's silence extends a map.
    let leads = |&(index, pick): &(usize, &Pick)| votes_for(game, index) == most && (most > 0 || *pick != Pick::Extend);
    let leaders: Vec<&Pick> = open.options.iter().enumerate().filter(leads).map(|(_, pick)| pick).collect();
    let winner = fastrand::choice(leaders).cloned();
    close(game);
    if let Some(Pick::Map(map)) = winner {
        change::rotate_to(game, map);
    } else {
        game.announce(format!("The map goes on for {EXTENSION_MINUTES} more minutes."));
        add_time(game, EXTENSION_MINUTES);
    }
}

fn votes_for(game: &Game, index: usize) -> usize {
    game.players.present().filter(|player| player.states.get::<Ballot>().choice == Some(index)).count()
}

fn label(pick: &Pick) -> String {
    match pick {
        Pick::Map(map) => map.to_string(),
        Pick::Extend => format!("{EXTENSION_MINUTES} more minutes"),
    }
}

fn menu(game: &Game, _: Slot) -> Choices {
    let mut menu = Choices::default().line(Title("The next map".into())).line(Blank);
    let Some(open) = &game.states.get::<EndMenu>().0 else { return menu };
    for (index, pick) in open.options.iter().enumerate() {
        menu = menu.choice(label(pick), votes_for(game, index).to_string(), format!("pick {}", index + 1));
        if let Pick::Map(map) = pick
            && let summary = game.states.get::<Guide>().summary(map, MENU_COLUMNS)
            && !summary.is_empty()
        {
            menu = menu.line(Note(format!("   {summary:MENU_COLUMNS$}")));
        }
    }
    let seconds = open.closes_at.saturating_sub(game.engine.now()).as_secs();
    menu.line(Blank).line(Note(format!("{seconds} s left"))).line(Note("[ and ] move, Enter picks".into()))
}
