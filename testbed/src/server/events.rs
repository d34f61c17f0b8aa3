//! Delivering what the game sent, within the limits of the strictest engine.

use std::io;

use jump_host::text;
use jump_host::wire::{Decoder, Message};
use jump_rig_link::{Audience, Event};

use super::client::{Client, RELIABLE_LIMIT, Stage};
use super::{Server, Traced};
use crate::transcript::info_value;

/// What the engine did while it had control.
#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub map_started: bool,
    pub unloaded: bool,
    pub traced: Vec<Traced>,
}

impl Server {
    pub(super) fn take_answer(&mut self, answer: io::Result<Vec<Event>>) -> Outcome {
        let events = answer.unwrap_or_else(|error| self.fail(&format!("the server died or hangs: {error}")));
        let mut outcome = Outcome::default();
        for event in events {
            match event {
                Event::Sent { to, reliable, bytes } => self.deliver(&to, reliable, &bytes),
                Event::Broadcast(bytes) => {
                    let playing = self.clients.iter().filter(|client| client.stage == Stage::Playing);
                    self.deliver(&Audience::Several(playing.map(|client| client.slot).collect()), true, &bytes);
                }
                Event::Console(bytes) => self.console += &text::from_bytes(&bytes),
                Event::EngineCommand(bytes) => self.engine_commands += &text::from_bytes(&bytes),
                Event::Refused(slot, userinfo) => {
                    let reason = info_value(&text::from_bytes(&userinfo), "rejmsg").unwrap_or_default().to_owned();
                    if let Some(client) = self.present().find(|client| client.slot == slot) {
                        (client.stage, client.refusal) = (Stage::Gone, Some(reason));
                    }
                }
                Event::MapStarted(name) => {
                    outcome.map_started = true;
                    self.map = text::from_bytes(&name);
                    self.configstrings.clear();
                    self.present().for_each(|client| client.stage = Stage::Loading);
                }
                Event::FrameEnded => self.present().for_each(Client::end_frame),
                Event::Moved(movement) => {
                    let prints = self.clients.last().map_or(0, |client| client.inbox.prints.len());
                    outcome.traced.push(Traced { movement, prints });
                }
                Event::Cost(cost) => self.costs.push(cost),
                Event::Unloaded => outcome.unloaded = true,
                Event::Fatal(reason) => self.fail(&reason),
                Event::Cvar(_) | Event::Player(_) | Event::Entities(_) => unreachable!("only a read asks for these"),
            }
        }
        outcome
    }

    fn present(&mut self) -> impl Iterator<Item = &mut Client> {
        self.clients.iter_mut().filter(|client| client.stage != Stage::Gone)
    }

    fn deliver(&mut self, to: &Audience, reliable: bool, bytes: &[u8]) {
        let messages = Decoder::default().decode(bytes).unwrap_or_else(|error| {
            self.fail(&format!("the game sent what no client can read ({error}): {}", bytes.escape_ascii()))
        });
        if let (Audience::Everyone, [Message::Configstring { index, text }]) = (to, messages.as_slice()) {
            self.configstrings.insert(*index, text.clone());
        }
        let is_addressed = |client: &Client| match to {
            // A loading client gets the configstrings when it begins.
            Audience::Everyone => client.stage == Stage::Playing,
            Audience::One(slot) => client.slot == *slot,
            Audience::Several(slots) => slots.contains(&client.slot),
        };
        let (mut overflowed, mut kicks) = (None, String::new());
        for client in self.present().filter(|client| is_addressed(client)) {
            client.inbox.bytes += bytes.len();
            client.reliable_waiting += if reliable { bytes.len() } else { 0 };
            if client.reliable_waiting > RELIABLE_LIMIT {
                overflowed = Some((client.slot, client.reliable_waiting));
            }
            if messages.iter().any(makes_leave) {
                kicks += &format!("kick {}\n", client.slot);
            }
            messages.iter().for_each(|message| client.inbox.receive(message.clone()));
        }
        self.engine_commands += &kicks;
        if let Some((slot, waiting)) = overflowed.filter(|_| !self.setup.may_overflow) {
            let last = bytes.escape_ascii();
            self.fail(&format!(
                "Yamagi would drop client {slot}: {waiting} reliable bytes wait, the last being {last}"
            ));
        }
    }

    /// Runs what the game asked of the engine. The engine knows nothing of virtual clients, so kicks happen here.
    pub(super) fn run_engine_commands(&mut self) {
        let mut for_engine = Vec::new();
        let commands = std::mem::take(&mut self.engine_commands);
        for line in commands.lines().filter(|line| !line.trim().is_empty()) {
            match line.strip_prefix("kick ").and_then(|slot| slot.trim().trim_matches('"').parse::<u8>().ok()) {
                Some(slot) => {
                    if let Some(player) = self.players().into_iter().find(|&player| self.slot(player) == slot) {
                        self.disconnect(player);
                    }
                }
                None => for_engine.push(line),
            }
        }
        if !for_engine.is_empty() {
            self.engine_command(&for_engine.join("\n"));
        }
    }
}

fn makes_leave(message: &Message) -> bool {
    match message {
        Message::Stufftext(text) => text.lines().any(|line| line.trim() == "disconnect"),
        other => *other == Message::Disconnect,
    }
}
