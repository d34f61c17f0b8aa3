//! The date, as days and cups go by it.

use jump_runs::Timestamp;

use crate::game::Game;

/// Milliseconds to add to the system's clock. Only a debug build's `test_fault date` sets it.
#[derive(Default)]
pub(super) struct Shift(pub i64);

impl Game {
    /// The present, by the calendar.
    pub fn date(&self) -> Timestamp {
        Timestamp::from_ms(Timestamp::now().ms() + self.states.get::<Shift>().0)
    }
}
