//! Commands at exact instants, with what each one did.

use std::time::Duration;

use jump_ffi::{MoveState, UserCmd};
use jump_rig_link::Call;

use super::{FIRST_INSTANT, PlayerId, Server};

/// What one command did.
#[derive(Clone, Copy, Debug)]
pub struct Traced {
    /// What `Pmove` returned, before the game changed it. `None` if the game did not call it.
    pub movement: Option<MoveState>,
    /// How many prints the player had been sent by the command's end.
    pub prints: usize,
}

impl Server {
    /// Delivers the newest player's commands, each at its instant of [`Self::now`]. All must be before the next frame.
    pub fn think_at(&mut self, player: PlayerId, commands: &[(Duration, UserCmd)]) -> Vec<Traced> {
        assert_eq!(player.0 + 1, self.clients.len(), "only the newest player can be traced");
        for &(instant, command) in commands {
            self.now = FIRST_INSTANT + instant.as_micros() as u64;
            assert!(self.now < self.next_frame, "a frame is due before the command at {instant:?}");
            // As late as a frame reads the clock, since here a frame of the same instant comes first.
            self.batch.extend([Call::Clock(self.now + 1), Call::TracedThink(self.slot(player), command)]);
        }
        self.flush().traced
    }
}
