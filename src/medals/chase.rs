//! Each player's medal on this map, and how far the next one is.

use jump_ffi::Slot;
use jump_hud::{BarFull, Line, Topic, green};
use jump_league::medals::{GetMap, MapCard};
use jump_runs::RunTime;
use jump_runs::league::{Medal, MedalTimes};

use crate::display::{Bar, Modes, Text, View, Widget};
use crate::game::Game;
use crate::league::{self, AskedAs};
use crate::maps::Guide;
use crate::options::Messages;
use crate::player::Player;
use crate::uplink::Delivered;

/// Other servers' runs move the medals too, and nothing tells of those.
const FRAMES_A_CARD_LASTS: u32 = 600;
/// However many bests are set meanwhile.
const FRAMES_BETWEEN_RENEWALS: u32 = 30;

pub(super) const WIDGET: Widget =
    Widget { name: "medal", help: "The next medal, and how far it is", modes: Modes::PLAYING, draw };

#[derive(Default)]
pub(super) struct Chase {
    card: Option<MapCard>,
    asked_as: AskedAs,
    /// The frames at which the card was last asked for, and will be again.
    asked_at: u32,
    renew_at: u32,
}

/// Asks for one player's card, if any is due.
pub(super) fn renew_cards(game: &mut Game) {
    let is_due = |player: &&Player| {
        let chase = player.states.get::<Chase>();
        (chase.asked_as.is_due(player) || game.level.frame >= chase.renew_at)
            && Messages::MEDALS.are_wanted(game, player)
    };
    let due = game.players.present().find(is_due).map(Player::slot);
    due.into_iter().for_each(|slot| renew(game, slot, None));
}

pub(super) fn outdate_cards(game: &mut Game) {
    for slot in game.players.present_slots() {
        let chase = game.players[slot].states.get_mut::<Chase>();
        chase.renew_at = chase.asked_at + FRAMES_BETWEEN_RENEWALS;
    }
}

/// Follows the service's word on a run, if that was on this map.
pub fn follow_delivery(game: &mut Game, slot: Slot, delivered: Delivered) {
    if delivered.is_on_this_map {
        follow_finish(game, Some(slot), delivered.time, delivered.is_best);
    }
}

pub(super) fn follow_finish(game: &mut Game, slot: Option<Slot>, time: RunTime, is_best: bool) {
    if is_best {
        outdate_cards(game);
    }
    match slot.filter(|&slot| Messages::MEDALS.are_wanted(game, &game.players[slot])) {
        Some(slot) if is_best => renew(game, slot, Some(time)),
        Some(slot) => {
            let line = game.players[slot].states.get::<Chase>().card.as_ref().and_then(|card| next_step(card, time));
            game.tell(slot, line.unwrap_or_default());
        }
        None => {}
    }
}

fn renew(game: &mut Game, slot: Slot, finish: Option<RunTime>) {
    let (player, frame, serial) = (&mut game.players[slot], game.level.frame, game.level.serial);
    let (id, name) = (player.id, player.name);
    if player.states.get::<Chase>().asked_as.is_due(player) {
        *player.states.get_mut() = Chase::default();
    }
    let chase = player.states.get_mut::<Chase>();
    chase.asked_as.note(name);
    (chase.asked_at, chase.renew_at) = (frame, frame + FRAMES_A_CARD_LASTS);
    league::ask_quietly(game, GetMap { map: game.level.name.clone(), player: Some(name) }, move |game, card| {
        if let Some(card) = card
            .filter(|_| game.level.serial == serial && game.players.find(id).is_some_and(|player| player.name == name))
        {
            adopt(game, slot, card, finish);
        }
    });
}

fn adopt(game: &mut Game, slot: Slot, card: MapCard, finish: Option<RunTime>) {
    game.states.get_mut::<Guide>().update(&card.brief);
    let chase = game.players[slot].states.get_mut::<Chase>();
    let won = card.own.medal.filter(|_| chase.card.as_ref().is_some_and(|old| old.own.medal < card.own.medal));
    let news = won.map(|medal| green(format!("{medal} medal!")));
    let next = finish.or(won.and(card.own.time)).and_then(|time| next_step(&card, time));
    chase.card = Some(card);
    Messages::MEDALS.tell(game, slot, news.into_iter().chain(next).collect::<Vec<_>>().join(" "));
}

/// How a time stands to the player's next medal.
fn next_step(card: &MapCard, time: RunTime) -> Option<String> {
    let (medal, times) = (MedalTimes::next_after(card.own.medal)?, card.medals?);
    if time > times.time(medal) {
        let to_gain = RunTime::from_ms(time.ms() - times.time(medal).ms());
        return Some(format!("{medal} takes {}: {to_gain} faster.", times.time(medal)));
    }
    // A time that is fast enough for an open medal is newer than the card.
    let finishers = medal.finishers_needed();
    (!times.is_open(medal)).then(|| format!("{medal} is yours once {finishers} players have finished this map."))
}

fn draw(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    bar.say(Topic::Medal, Text::Of(aim, write_aim));
    Ok(())
}

/// The next medal that is open, and the milliseconds to it. Without a best they are its time, as a negative number.
fn aim(game: &Game, view: &View) -> Option<i64> {
    let card = game.players[view.subject].states.get::<Chase>().card.as_ref()?;
    let times = card.medals.filter(|_| Messages::MEDALS.are_wanted(game, &game.players[view.viewer]))?;
    let medal = MedalTimes::next_after(card.own.medal).filter(|&medal| times.is_open(medal))?;
    let ms = i64::from(card.own.time.unwrap_or_default().ms()) - i64::from(times.time(medal).ms());
    Some(ms * Medal::ALL.len() as i64 + medal as i64)
}

fn write_aim(aim: i64, line: &mut Line) {
    let medals = Medal::ALL.len() as i64;
    let (medal, ms) = (["Bronze", "Silver", "Gold", "Plat"][aim.rem_euclid(medals) as usize], aim.div_euclid(medals));
    let (sign, time) = (if ms > 0 { "+" } else { "" }, RunTime::from_ms(ms.unsigned_abs() as u32));
    line.labelled(medal, format_args!("{sign}{time}"));
}
