//! Hiding players from one another: by choice, and the one whose eyes a spectator looks through.
//!
//! Q2PRO can leave an entity out of one client's frames. Elsewhere the hidden player wears an empty model, in that
//! client's own copy of the skins.

use jump_ffi::{Audience, Engine, Features, MAX_CLIENTS, Message, MuzzleFlash, Slot, Sound, Viewers, cs};

use super::chase::{chased, seen_through};
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::{self, Player, Switch};

const SHOWN: Switch = Switch { name: "jumpers", default: true };
const EMPTY_SKIN: &str = "nobody/nobody";
/// The two slots above it name the teams' skins.
const EMPTY_SKIN_SLOT: usize = MAX_CLIENTS - 3;

/// Hides the other players from those who ask.
pub struct Jumpers;

/// What a player's client has been made to hide.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Hidden {
    others: bool,
    /// Shown all the same, to a chaser.
    but: Option<Slot>,
    in_eye: Option<Slot>,
}

/// Whether a player has chosen not to see the others.
pub fn hides_others(player: &Player) -> bool {
    !SHOWN.is_on(player)
}

/// The skin that hides `subject` from `viewer`, if that takes one.
pub fn skin_instead(game: &Game, viewer: Slot, subject: Slot) -> Option<&'static str> {
    let in_eye = game.players[viewer].states.get::<Hidden>().in_eye == Some(subject);
    let is_in_the_way = in_eye && !game.engine.features().contains(Features::CLIENT_NUM);
    let is_unwanted = hides(&game.players[viewer], subject) && !game.engine.has_private_entities();
    (is_in_the_way || is_unwanted).then_some(EMPTY_SKIN)
}

/// Plays a sound that a player makes to everyone in earshot who has not hidden them.
pub fn play_from_player(game: &mut Game, slot: Slot, sound: Sound) {
    if is_hidden_from_anyone(game, slot) {
        send_around(game, slot, Message::Sound(sound, slot.entity(), Some(game.players[slot].body.origin)));
    } else {
        game.engine.play(sound, slot.entity(), None);
    }
}

/// The same for the flash and the sound of a player's shot.
pub fn flash_from_player(game: &mut Game, slot: Slot, flash: MuzzleFlash) {
    let message = Message::MuzzleFlash(slot.entity(), flash);
    if is_hidden_from_anyone(game, slot) {
        send_around(game, slot, message);
    } else {
        game.engine.multicast(game.players[slot].body.origin, Audience::InSight, message);
    }
}

impl Feature for Jumpers {
    fn commands(&self) -> &'static [Command] {
        const { &[Command::player(&["jumpers"], "[on|off]", "Shows or hides the other players", jumpers)] }
    }

    /// Naming the skin in a slot that no player has makes clients download it with the map.
    fn map_loaded(&self, game: &mut Game) {
        if !game.engine.has_private_entities() && game.engine.max_clients() <= EMPTY_SKIN_SLOT {
            game.engine
                .set_configstring(cs::PLAYER_SKINS + EMPTY_SKIN_SLOT as u16, format!("\\{EMPTY_SKIN}").as_bytes());
        }
    }

    fn entered(&self, game: &mut Game, _: Slot) {
        filter_bodies(game);
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        let player = &mut game.players[slot];
        let others = hides_others(player);
        let wanted = Hidden { others, but: chased(player).filter(|_| others), in_eye: seen_through(player) };
        if std::mem::replace(player.states.get_mut(), wanted) != wanted {
            player::send_skins_to(game, slot);
            filter_bodies(game);
        }
    }
}

fn hides(viewer: &Player, subject: Slot) -> bool {
    let hidden = viewer.states.get::<Hidden>();
    hidden.others && subject != viewer.slot() && hidden.but != Some(subject)
}

fn is_hidden_from_anyone(game: &Game, subject: Slot) -> bool {
    game.players.present().any(|viewer| hides(viewer, subject))
}

fn send_around(game: &mut Game, source: Slot, message: Message<'_>) {
    let place = game.players[source].body.origin;
    // A flash comes from the shooter's entity, which a client has only while it is in sight.
    let reaches = if matches!(message, Message::Sound(..)) { Engine::in_earshot } else { Engine::in_sight };
    for listener in game.players.present().filter(|listener| !hides(listener, source)) {
        if reaches(&game.engine, place, listener.body.origin) {
            game.engine.unicast(listener.slot(), message);
        }
    }
}

fn filter_bodies(game: &mut Game) {
    let hiding: Vec<&Player> = game.players.present().filter(|viewer| viewer.states.get::<Hidden>().others).collect();
    for subject in game.players.present().map(Player::slot) {
        let viewers =
            hiding.iter().fold(Viewers::ALL, |viewers, viewer| viewers.with(viewer.slot(), !hides(viewer, subject)));
        game.engine.show_to(subject.entity(), viewers);
    }
}

fn jumpers(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let shown = SHOWN.set_by(game, slot, args)?;
    game.tell(slot, if shown { "The other players are shown." } else { "The other players are hidden." });
    Ok(())
}
