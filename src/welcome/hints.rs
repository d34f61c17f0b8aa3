//! Naming a command at a moment when it would help, once for each player.

use std::time::Duration;

use jump_ffi::Slot;
use jump_hud::green;
use jump_runs::Team;
use jump_sql::finish::Saved;

use crate::game::Game;
use crate::options::Messages;
use crate::player::Player;
use crate::server::Booking;
use crate::{replay, uplink};

/// The preference that lists, between spaces, the commands that a player has been told of or has used.
const KNOWN: &str = "hints_known";
const PAUSE: Duration = Duration::from_secs(120);
const FRAMES_BETWEEN_LOOKS: u32 = 10;

struct Hint {
    command: &'static str,
    text: &'static str,
    would_help: fn(&Game, &Player, &Habits) -> bool,
}

const HINTS: [Hint; 5] = [
    Hint {
        command: "rewind",
        text: "\"rewind\" takes you back two seconds, with no store needed.",
        would_help: |_, player, habits| player.team == Some(Team::Easy) && habits.retries >= 5,
    },
    Hint {
        command: "takeover",
        text: "\"takeover\" puts you into this moment of the replay, to go on yourself.",
        would_help: |game, player, _| replay::watching(game, player.slot()).is_some_and(|(_, ms)| ms > 1500.0),
    },
    Hint {
        command: "gap",
        text: "\"gap 1\" shows while you run where you lose time to the record.",
        would_help: |_, player, habits| is_between_runs(player) && habits.finishes_without_a_best >= 3,
    },
    Hint {
        command: "heat",
        text: "\"heat\" opens a race in which everyone starts together.",
        would_help: |game, player, habits| {
            let rivals = game.players.present().filter(|other| other.team == Some(Team::Hard) && !other.is_idle());
            is_between_runs(player)
                && habits.bests > 0
                && rivals.count() >= 3
                && game.states.get::<Booking>().0.is_none()
        },
    },
    Hint {
        command: "register",
        text: "\"register\" claims your name, so that nobody else sets times under it.",
        would_help: |game, player, habits| {
            is_between_runs(player) && habits.bests >= 3 && uplink::could_register(game, player)
        },
    },
];

/// What a player has done since they connected.
#[derive(Default)]
pub(super) struct Habits {
    /// Restarts and recalls on Easy.
    retries: u32,
    bests: u32,
    finishes_without_a_best: u32,
    quiet_until: Duration,
}

fn is_between_runs(player: &Player) -> bool {
    player.team == Some(Team::Hard) && !player.timer.is_running()
}

pub(super) fn note_command(game: &mut Game, slot: Slot, name: &str) {
    let player = &mut game.players[slot];
    if player.team == Some(Team::Easy) && ["recall", "kill"].contains(&name) {
        player.states.get_mut::<Habits>().retries += 1;
    }
    if HINTS.iter().any(|hint| hint.command == name) && Messages::HINTS.are_wanted(game, &game.players[slot]) {
        learn(game, slot, name);
    }
}

pub(super) fn note_finish(game: &mut Game, slot: Slot, saved: &Saved) {
    let habits = game.players[slot].states.get_mut::<Habits>();
    habits.bests += u32::from(saved.is_best);
    habits.finishes_without_a_best = if saved.is_best { 0 } else { habits.finishes_without_a_best + 1 };
}

pub(super) fn offer(game: &mut Game, slot: Slot) {
    let (player, now) = (&game.players[slot], game.engine.now());
    let habits = player.states.get::<Habits>();
    if !game.level.frame.is_multiple_of(FRAMES_BETWEEN_LOOKS)
        || now < habits.quiet_until
        || !Messages::HINTS.are_wanted(game, player)
    {
        return;
    }
    if let Some(hint) =
        HINTS.iter().find(|hint| (hint.would_help)(game, player, habits) && !knows(player, hint.command))
    {
        game.tell(slot, format!("{} {}", green("Hint:"), hint.text));
        game.players[slot].states.get_mut::<Habits>().quiet_until = now + PAUSE;
        learn(game, slot, hint.command);
    }
}

fn knows(player: &Player, command: &str) -> bool {
    player.preference(KNOWN).is_some_and(|known| known.split(' ').any(|name| name == command))
}

fn learn(game: &mut Game, slot: Slot, command: &str) {
    let player = &game.players[slot];
    let known = HINTS.iter().map(|hint| hint.command).filter(|&name| name == command || knows(player, name));
    game.set_preference(slot, KNOWN, known.collect::<Vec<_>>().join(" "));
}
