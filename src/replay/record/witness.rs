//! Puts into each recording what acts on the run apart from the player's usercmds.

use jump_ffi::{Slot, units};
use jump_runs::replay::EventKind;
use jump_runs::{Team, WorldKind};

use super::{Order, Outside, note};
use crate::game::{Feature, Game};
use crate::player::{CaughtUp, Step, Tick};
use crate::world::{Interaction, Notice, ThingId, World};

/// Counts the turns of each recorded attempt.
pub struct Witness;

#[derive(Default)]
pub struct Turns {
    is_recorded: bool,
    commands: u32,
    first_frame: u32,
    /// The latest frame of the world in which all projectiles have flown too.
    ended_frame: u32,
}

/// How many commands and frames of the world an attempt has had. It places an event exactly between two of them.
pub fn turn(game: &Game, slot: Slot) -> u32 {
    let turns = game.players[slot].states.get::<Turns>();
    turns.commands.wrapping_add(game.states.get::<World>().frame().wrapping_sub(turns.first_frame))
}

/// Records a console command that is about to act on a player's run.
pub fn note_order(game: &mut Game, slot: Slot, order: impl Into<Order>) {
    if game.players[slot].states.get::<Turns>().is_recorded {
        note(game, slot, Outside::Order(order.into()).to_event(turn(game, slot)));
    }
}

/// In a player's own world it does not matter when a tick is run.
pub fn note_catch_up(game: &mut Game, slot: Slot, _: CaughtUp) {
    if game.level.world_kind == WorldKind::Shared {
        note_order(game, slot, Order::CatchUp);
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

    fn tick(&self, game: &mut Game, tick: Tick) {
        if !tick.is_frame {
            return;
        }
        let frame = game.states.get::<World>().frame();
        for slot in game.players.present_slots() {
            game.players[slot].states.get_mut::<Turns>().ended_frame = frame;
        }
    }
}

/// Records what the world has done: in the player's own replay, and in the others' if it bears on them.
pub fn note_notice(game: &mut Game, slot: Slot, notice: Notice) {
    if let Some(event) = event_of(game, slot, notice) {
        note(game, slot, event);
    }
    note_for_others(game, slot, notice);
}

fn event_of(game: &Game, slot: Slot, notice: Notice) -> Option<EventKind> {
    let (msets, total) = (game.level.msets(), |needed: i32| u16::try_from(needed).unwrap_or(0));
    Some(match notice {
        Notice::Checkpoint { thing, held, .. } => {
            EventKind::Checkpoint { entity: thing.0, held, total: total(msets.checkpoint_total) }
        }
        Notice::Lap { thing, done } => EventKind::Lap { entity: thing.0, done, total: total(msets.lap_total) },
        Notice::Teleported(thing) => EventKind::Teleport { entity: thing.0 },
        Notice::Thrown(thing) => {
            EventKind::Push { entity: thing.0, velocity: units::to_eighths(game.players[slot].body.velocity) }
        }
        Notice::Knocked(push) => EventKind::Knockback { velocity: units::to_eighths(push) },
        _ => return None,
    })
}

fn note_for_others(game: &mut Game, by: Slot, notice: Notice) {
    let Notice::Interacted(interaction) = notice else { return };
    if game.level.world_kind == WorldKind::Own || !game.states.get::<World>().bears_on_others(interaction) {
        return;
    }
    for slot in game.players.present_slots().filter(|&slot| slot != by) {
        // The projectiles of a lower slot fly before this player's, so their hits go at the end of the map's turn.
        let is_in_frame = game.players[slot].states.get::<Turns>().ended_frame != game.states.get::<World>().frame();
        let interaction = Interaction {
            during: interaction.during.or((is_in_frame && by < slot).then_some(ThingId::MAP)),
            ..interaction
        };
        // What happens during a frame has to be known before it.
        let turn = turn(game, slot).wrapping_sub(interaction.during.is_some().into());
        note(game, slot, Outside::Interaction { interaction, is_ahead: by < slot }.to_event(turn));
    }
}
