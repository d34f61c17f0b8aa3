//! The ways to say something to players and to the console.

use std::rc::Rc;

use jump_ffi::{PrintLevel, Slot};
use jump_runs::text;

use super::Kind;
use crate::command::{Caller, transcript};
use crate::game::Game;

/// Longer lines go in pieces, so that none has to wait for an empty window.
const MAX_PIECE: usize = 400;

impl Game {
    /// Prints lines to one player.
    pub fn tell(&mut self, slot: Slot, lines: impl AsRef<str>) {
        self.print(slot, PrintLevel::High, lines);
    }

    /// Prints lines to everyone, and to the console.
    pub fn announce(&mut self, lines: impl AsRef<str>) {
        self.print_to_all(PrintLevel::High, lines);
    }

    /// Prints lines to whoever gave a command, or to nobody if they have left.
    pub fn reply(&mut self, caller: Caller, lines: impl AsRef<str>) {
        match caller {
            Caller::Console => {
                transcript::note(self, lines.as_ref());
                self.print_to_console(lines);
            }
            Caller::Player(id) if self.is_here(caller) => self.tell(id.slot, lines),
            Caller::Player(_) => {}
        }
    }

    /// Prints lines to one player. At [`PrintLevel::Chat`] each beeps.
    pub fn print(&mut self, slot: Slot, level: PrintLevel, lines: impl AsRef<str>) {
        self.print_to_each(&[slot], level, lines.as_ref());
    }

    /// Prints the same lines to several players.
    pub fn print_to_each(&mut self, readers: &[Slot], level: PrintLevel, lines: &str) {
        for line in lines.lines() {
            let mut line = text::to_bytes_lossy(line);
            line.push(b'\n');
            for piece in line.chunks(MAX_PIECE).map(Rc::<[u8]>::from) {
                for &slot in readers {
                    self.players[slot].output.queue(Kind::Print(level), Rc::clone(&piece));
                }
            }
        }
    }

    /// Prints lines to everyone, and to the console.
    pub fn print_to_all(&mut self, level: PrintLevel, lines: impl AsRef<str>) {
        self.print_to_each(self.players.connected_slots().as_slice(), level, lines.as_ref());
        self.print_to_console(lines);
    }

    /// Prints lines to the server's console, without colours or control codes.
    pub fn print_to_console(&self, lines: impl AsRef<str>) {
        self.engine.print_to_console(&text::plain_lines(lines.as_ref()));
    }

    /// Shows text in the middle of a player's screen, in place of any that has not gone out yet.
    pub fn center_print(&mut self, slot: Slot, message: impl AsRef<str>) {
        let output = &mut self.players[slot].output;
        output.queue.retain(|(kind, _)| *kind != Kind::Center);
        output.queued_bytes = output.queue.iter().map(|(_, text)| text.len()).sum();
        output.queue(Kind::Center, text::to_bytes_lossy(message.as_ref()));
    }

    /// Has a player's client run a console command. Never put a player's text in one.
    pub fn stuff(&mut self, slot: Slot, command: impl AsRef<str>) {
        self.players[slot].output.queue(Kind::Stuff, text::to_bytes_lossy(command.as_ref()));
    }
}
