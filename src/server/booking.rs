//! An event's hold on the map.

use std::time::Duration;

/// Until when an event has the map, by the engine's clock. Meanwhile that is the time left, nothing else ends the map,
/// and the event has the heat's place on the HUD.
#[derive(Default)]
pub struct Booking(pub Option<Duration>);
