//! How a lower floor reaches a higher one with a type of its own.

use jump_ffi::Slot;

use super::Game;

/// Something that happened to a player. `src/features.rs` lists who hears of each kind.
pub trait Event: Copy + 'static {
    /// They are called in this order.
    const LISTENERS: &[fn(&mut Game, Slot, Self)];
}

impl Game {
    /// Tells an event's listeners of it, at once.
    pub fn raise<E: Event>(&mut self, slot: Slot, event: E) {
        E::LISTENERS.iter().for_each(|listener| listener(self, slot, event));
    }
}
