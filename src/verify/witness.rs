//! Puts into each recording what acts on the run apart from the player's usercmds.

use jump_ffi::Slot;
use jump_runs::Team;

use super::{Order, Outside};
use crate::game::{Feature, Game};
use crate::player::Step;
use crate::replay;
use crate::world::{Notice, Stir, ThingId, World};

/// Must come after the features that equip a spawning player, whose work is part of the opening, and after
/// those that move things in a frame.
pub struct Witness;

#[derive(Default)]
pub(super) struct Turns {
    is_recorded: bool,
    commands: u32,
    first_frame: u32,
    /// The latest frame of the world in which all projectiles have flown too.
    ended_frame: u32,
}

/// How many commands and frames of the world an attempt has had. It places an event exactly between two of them.
pub(super) fn turn(game: &Game, slot: Slot) -> u32 {
    let turns = game.players[slot].states.get::<Turns>();
    turns.commands.wrapping_add(game.states.get::<World>().frame().wrapping_sub(turns.first_frame))
}

/// Records a console command that is about to act on a player's run.
pub fn note_order(game: &mut Game, slot: Slot, order: Order) {
    if game.players[slot].states.get::<Turns>().is_recorded {
        replay::note(game, slot, Outside::Order(order).to_event(turn(game, slot)));
    }
}

impl Feature for Witness {
    fn spawned(&self, game: &mut Game, slot: Slot) {
        let (player, first_frame) = (&mut game.players[slot], game.states.get::<World>().frame());
        *player.states.get_mut() =
            Turns { is_recorded: player.team == Some(Team::Hard), commands: 0, first_frame, ended_frame: first_frame };
    }

    fn before_move(&self, game: &mut Game, slot: Slot, _: &mut Step) {
        let turns = game.players[slot].states.get_mut::<Turns>();
        turns.commands = turns.commands.wrapping_add(1);
    }

    fn frame(&self, game: &mut Game) {
        let frame = game.states.get::<World>().frame();
        for slot in game.players.present_slots() {
            game.players[slot].states.get_mut::<Turns>().ended_frame = frame;
        }
    }

    fn noticed(&self, game: &mut Game, by: Slot, notice: Notice) {
        let Notice::Stirred(stir) = notice else { return };
        if !game.states.get::<World>().bears_on_others(stir) {
            return;
        }
        for slot in game.players.present_slots().filter(|&slot| slot != by) {
            // The projectiles of a lower slot fly before this player's, so their hits go at the end of the map's turn.
            let is_in_frame =
                game.players[slot].states.get::<Turns>().ended_frame != game.states.get::<World>().frame();
            let stir = Stir { during: stir.during.or((is_in_frame && by < slot).then_some(ThingId::MAP)), ..stir };
            // What happens during a frame has to be known before it.
            let turn = turn(game, slot).wrapping_sub(stir.during.is_some().into());
            replay::note(game, slot, Outside::Stir { stir, is_ahead: by < slot }.to_event(turn));
        }
    }
}
