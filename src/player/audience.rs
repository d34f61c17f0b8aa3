//! Who follows, sees and hears a player.

use jump_ffi::{Audience, Engine, Features, Message, MuzzleFlash, Slot, Sound};

use super::{Player, PlayerId};
use crate::game::Game;

/// A skin whose model has nothing to draw.
pub const EMPTY_SKIN: &str = "nobody/nobody";

/// The player whom a spectator's camera follows.
#[derive(Default)]
pub struct Chased(pub Option<PlayerId>);

/// What a player's client has been made to hide.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Hidden {
    pub others: bool,
    /// Shown all the same, to a chaser.
    pub but: Option<Slot>,
    pub in_eye: Option<Slot>,
}

impl Player {
    /// Whose game this player's screen shows: their own, unless they follow another.
    pub fn shown(&self) -> Slot {
        chased(self).unwrap_or(self.slot())
    }
}

/// Whom a spectator follows.
pub fn chased(player: &Player) -> Option<Slot> {
    player.states.get::<Chased>().0.map(|target| target.slot)
}

/// Those who follow a player.
pub fn chasers(game: &Game, slot: Slot) -> impl Iterator<Item = Slot> {
    game.players.present().filter(move |player| chased(player) == Some(slot)).map(Player::slot)
}

/// Prints a line about a player's run to them, and to those who follow them.
pub fn tell_with_chasers(game: &mut Game, slot: Slot, line: &str) {
    for listener in game.players.present_slots() {
        if listener == slot || chased(&game.players[listener]) == Some(slot) {
            game.tell(listener, line);
        }
    }
}

/// The skin that hides `subject` from `viewer`, if that takes one.
pub(super) fn skin_instead(game: &Game, viewer: Slot, subject: Slot) -> Option<&'static str> {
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

/// Whether a viewer is spared the sight and sound of a player.
pub fn hides(viewer: &Player, subject: Slot) -> bool {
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
