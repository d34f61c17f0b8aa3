//! Hiding players from one another: by choice, and the one whose eyes a spectator looks through.
//!
//! Q2PRO can leave an entity out of one client's frames. Elsewhere the hidden player wears an empty model, in that
//! client's own copy of the skins.

use jump_ffi::{MAX_CLIENTS, Slot, Viewers, cs};

use super::chase::seen_through;
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::{self, EMPTY_SKIN, Hidden, Player, Switch, chased, hides};

const SHOWN: Switch = Switch { name: "jumpers", default: true };
/// The two slots above it name the teams' skins.
const EMPTY_SKIN_SLOT: usize = MAX_CLIENTS - 3;

/// Hides the other players from those who ask.
pub struct Jumpers;

/// Whether a player has chosen not to see the others.
pub fn hides_others(player: &Player) -> bool {
    !SHOWN.is_on(player)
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
