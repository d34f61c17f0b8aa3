//! `sv status`.

use std::collections::VecDeque;
use std::time::Duration;

use crate::command::{Args, Command, Outcome};
use crate::game::Game;
use crate::{FEATURES, VERSION};

/// A minute.
const FRAMES_KEPT: usize = 600;
/// Reading the clock around every move would be a good part of its cost, so one frame's moves stand for so many.
const FRAMES_PER_SAMPLE: u8 = 10;

pub(super) const COMMANDS: &[Command] = &[Command::console(&["status"], "", "Shows the server's health", status)];

fn status(game: &mut Game, _: &Args) -> Outcome {
    let storage = game.storage.status();
    let unsent = game.players.present().filter(|player| player.output.has_unsent_text()).count();
    let mut lines = vec![
        format!("version: q2jump {VERSION}"),
        format!("port: {}", game.place.port),
        format!("folder: {}", game.place.port_dir.display()),
        format!("map: {}", game.level.name),
        format!("players: {} of {}", game.players.connected().count(), game.engine.max_clients()),
        format!("database: {storage}"),
        format!("outbox: {} waiting, {} parked", storage.outbox, storage.parked),
    ];
    FEATURES.iter().for_each(|feature| feature.status(game, &mut lines));
    lines.push(format!("frame cost: {}", game.states.get::<FrameCost>()));
    lines.push(format!("pending: {}", storage.in_flight + game.awaited() + unsent));
    game.engine.print_to_console((lines.join("\n") + "\n").as_bytes());
    Ok(())
}

/// The time spent in this library for each recent frame, the commands before it and the engine's `Pmove` included.
#[derive(Default)]
pub(crate) struct FrameCost {
    current: Duration,
    moves: Duration,
    frames_since_sample: u8,
    recent: VecDeque<Duration>,
}

impl FrameCost {
    pub(crate) fn add(&mut self, cost: Duration) {
        self.current += cost;
    }

    pub(crate) fn times_moves(&self) -> bool {
        self.frames_since_sample == 0
    }

    pub(crate) fn add_move(&mut self, cost: Duration) {
        self.moves += cost;
    }

    pub(crate) fn end_frame(&mut self) {
        self.recent.truncate(FRAMES_KEPT - 1);
        self.recent.push_front(std::mem::take(&mut self.current) + self.moves);
        self.frames_since_sample = (self.frames_since_sample + 1) % FRAMES_PER_SAMPLE;
        if self.times_moves() {
            self.moves = Duration::ZERO;
        }
    }
}

impl std::fmt::Display for FrameCost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut costs = Vec::from(self.recent.clone());
        costs.sort_unstable();
        let ms = |cost: Option<&Duration>| cost.map_or(0.0, |cost| cost.as_secs_f64() * 1000.0);
        let (median, worst) = (ms(costs.get(costs.len() / 2)), ms(costs.last()));
        write!(formatter, "{median:.3} ms median, {worst:.3} ms worst of the last {} frames", costs.len())
    }
}
