//! `sv status`.

use std::collections::VecDeque;
use std::time::Duration;

use crate::command::{Args, Command, Outcome};
use crate::game::{Game, Scope, State};
use crate::{FEATURES, VERSION};

/// A minute.
const FRAMES_KEPT: usize = 600;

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
    recent: VecDeque<Duration>,
}

impl State for FrameCost {
    const SCOPE: Scope = Scope::Forever;
}

impl FrameCost {
    pub(crate) fn add(&mut self, cost: Duration) {
        self.current += cost;
    }

    pub(crate) fn end_frame(&mut self) {
        self.recent.truncate(FRAMES_KEPT - 1);
        self.recent.push_front(std::mem::take(&mut self.current));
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
