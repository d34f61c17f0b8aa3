//! Each player's own clock, which ticks once for every 100 ms of their commands.
//!
//! A tick does for its player what a server frame does in the original game. Its place among their commands follows from
//! the commands alone. When it is run does not matter to them, so it waits for the next frame or their next command.

use arrayvec::ArrayVec;
use jump_ffi::{MAX_CLIENTS, Slot};
use jump_runs::{Rules, WorldKind};

use super::Player;
use crate::game::{Feature, Game};
use crate::level::FRAME_US;
use crate::run;

const TICK_MS: i16 = (FRAME_US / 1000) as i16;
/// No command at a rate that ranks is longer.
const LONGEST_LOOK_AHEAD_MS: u8 = 50;
/// The most by which ticks are set early for commands that come late.
const MOST_SLACK_US: u64 = 60_000;

/// How far a player's commands have come since their last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub ms: i16,
    /// The next command is taken to be as long as the last. In the original, a frame comes before the command that it
    /// falls within.
    pub look_ahead: u8,
}

/// When a player's commands arrive, which decides where a spawn puts their ticks.
#[derive(Default)]
pub(super) struct Arrivals {
    /// When the latest command would have come, had it been as late as any of late.
    worst_us: u64,
    /// Whether the clock has been set since the player joined a team.
    is_set: bool,
    is_ticking: bool,
}

/// One step of time.
#[derive(Clone, Copy, Debug)]
pub struct Tick<'a> {
    /// Those whose clocks tick.
    pub players: &'a [Slot],
    /// Whether it is a frame of the server, in which what all players share moves.
    pub is_frame: bool,
}

/// The event of a tick being run early, for a console command that must come after it.
#[derive(Clone, Copy, Debug)]
pub struct CaughtUp;

/// Runs the ticks that are due at a frame.
pub struct Ticks;

impl Clock {
    /// Counts a command.
    pub fn count(&mut self, msec: u8) {
        (self.ms, self.look_ahead) = (self.ms.saturating_add(msec.into()), msec.min(LONGEST_LOOK_AHEAD_MS));
    }

    /// How many milliseconds of commands remain before a tick is due.
    pub fn ms_left(self) -> i16 {
        TICK_MS.saturating_sub(self.ms).saturating_sub(self.look_ahead.into())
    }

    /// Takes a tick off, if one is due.
    pub fn take_tick(&mut self) -> bool {
        let is_due = self.ms_left() <= 0;
        self.ms -= if is_due { TICK_MS } else { 0 };
        is_due
    }

    /// Whether play can leave a clock so.
    pub fn is_possible(self) -> bool {
        (-2 * TICK_MS..=4 * TICK_MS).contains(&self.ms) && self.look_ahead <= LONGEST_LOOK_AHEAD_MS
    }
}

impl Feature for Ticks {
    fn frame(&self, game: &mut Game) {
        run_frame(game);
        if game.level.take_late_frame() && game.level.world_kind == WorldKind::Shared {
            run_frame(game);
        }
    }
}

fn run_frame(game: &mut Game) {
    // Under the first rules every frame is a tick for everyone.
    let joins = |player: &&Player| match game.level.rules {
        Rules::V1 => !player.is_held(),
        _ => game.level.world_kind != WorldKind::Own && is_due(player),
    };
    let players: ArrayVec<Slot, MAX_CLIENTS> = game.players.present().filter(joins).map(Player::slot).collect();
    if let Some(&any) = players.first() {
        super::turn_to(game, any);
    }
    run_tick(game, Tick { players: &players, is_frame: true });
    for slot in game.players.present_slots() {
        run_due_ticks(game, slot);
    }
}

fn is_due(player: &Player) -> bool {
    player.clock.ms_left() <= 0 && player.team.is_some() && !player.is_held()
}

pub(crate) fn run_due_ticks(game: &mut Game, slot: Slot) {
    while is_due(&game.players[slot]) && game.level.rules >= Rules::V2 {
        super::turn_to(game, slot);
        run_tick(game, Tick { players: &[slot], is_frame: false });
    }
}

fn run_tick(game: &mut Game, tick: Tick) {
    for &slot in tick.players {
        game.players[slot].states.get_mut::<Arrivals>().is_ticking = true;
    }
    game.notify("a feature's tick", |feature, game| feature.tick(game, tick));
    // Only now, so that an attempt which began within the tick was recorded with it still to come.
    for &slot in tick.players {
        game.players[slot].clock.take_tick();
        game.players[slot].states.get_mut::<Arrivals>().is_ticking = false;
    }
    // A mover may have pushed a player over the line.
    let save = |game: &mut Game, slot| _ = jump_ffi::guard("a finish", || run::save_finish(game, slot));
    if tick.is_frame {
        game.players.present_slots().for_each(|slot| save(game, slot));
    } else {
        tick.players.iter().for_each(|&slot| save(game, slot));
    }
}

/// Runs a tick that is due, so that what a console command does next is the same whenever the server's frames fall.
pub fn catch_up(game: &mut Game, slot: Slot) {
    if is_due(&game.players[slot]) && game.level.rules >= Rules::V2 {
        game.raise(slot, CaughtUp);
        run_due_ticks(game, slot);
    }
}

pub(super) fn note_arrival(game: &mut Game, slot: Slot, msec: u8) {
    let (now, arrivals) = (game.level.called_at_us(), game.players[slot].states.get_mut::<Arrivals>());
    // A little less than the command lasted, so that one late packet is forgotten within two seconds.
    arrivals.worst_us = (arrivals.worst_us + 970 * u64::from(msec)).clamp(now, now + MOST_SLACK_US);
}

/// Sets a player's clock so that its ticks fall due just before the server's frames, which send what they have done.
pub fn set_clock(game: &mut Game, slot: Slot) {
    let (now, player) = (game.engine.now_us(), &mut game.players[slot]);
    let arrivals = player.states.get_mut::<Arrivals>();
    let was_set = std::mem::replace(&mut arrivals.is_set, player.team.is_some());
    if arrivals.is_ticking {
        return;
    }
    let worst_us = arrivals.worst_us.max(now.saturating_sub(MOST_SLACK_US));
    let since_frame_us = worst_us.cast_signed() - game.level.frame_began_at_us().cast_signed();
    let wanted = since_frame_us.div_euclid(1000).clamp((-TICK_MS).into(), (2 * TICK_MS).into()) as i16;
    // Any whole number of ticks from there will do. The nearest neither skips a tick nor adds one.
    let nearest = player.clock.ms + (wanted - player.clock.ms + TICK_MS / 2).rem_euclid(TICK_MS) - TICK_MS / 2;
    let ms = if was_set && (nearest - wanted).abs() <= TICK_MS { nearest } else { wanted };
    player.clock = Clock { ms, look_ahead: player.input.msec.min(LONGEST_LOOK_AHEAD_MS) };
}
