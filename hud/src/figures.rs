//! The timer, speed, keys and frame rate. They are in the same slots whatever the bar, so one bar can be run on any
//! player's stats, as a recording of the whole server does.

use crate::{StatusBar, X, Y, slots};

/// The picture under `pics/` for each bit of [`Figures::keys`], from the lowest.
pub const KEY_PICTURES: [&str; 7] = ["jump", "duck", "left", "right", "forward", "back", "attack"];
/// Opposite keys cannot both show, so each pair shares a slot. These are places in [`KEY_PICTURES`].
const KEYS_OF_SLOTS: [&[usize]; 4] = [&[2, 3], &[4, 5], &[0, 1], &[6]];

/// What a HUD shows of any run, live or replayed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub timer_ms: u32,
    /// Horizontal, in units a second.
    pub speed: f32,
    /// The keys held, as the bits that replays have for them.
    pub keys: u8,
    /// 0 if unknown.
    pub fps: u16,
}

impl Figures {
    /// Sets their stats. `key_pictures` are the image indices of [`KEY_PICTURES`].
    pub fn write(&self, key_pictures: &[u8; 7], stats: &mut [i16; 32]) {
        stats[slots::SECONDS] = (self.timer_ms / 1000).min(9999) as i16;
        stats[slots::TENTHS] = (self.timer_ms / 100 % 10) as i16;
        stats[slots::SPEED] = self.speed as i16;
        stats[slots::FPS] = self.fps.min(999) as i16;
        for (slot, keys) in slots::KEYS.into_iter().zip(KEYS_OF_SLOTS) {
            let held = keys.iter().find(|&&key| self.keys & 1 << key != 0);
            stats[slot] = held.map_or(0, |&key| key_pictures[key].into());
        }
    }
}

impl<G, V> StatusBar<G, V> {
    /// A bar with all four figures, and the map's name.
    pub fn of_a_run(map: &str) -> Self {
        let mut bar = Self::default();
        bar.timer();
        bar.speed();
        bar.keys();
        bar.fps();
        bar.map_name(0, map);
        bar
    }

    /// Draws the run's time.
    pub fn timer(&mut self) {
        let (seconds, tenths) = (self.figure(slots::SECONDS), self.figure(slots::TENTHS));
        let mut block = self.always();
        block.digits(X::Right(94), Y::Bottom(32), 4, seconds);
        block.digits(X::Right(18), Y::Bottom(32), 1, tenths);
        block.label(X::Right(32), Y::Bottom(8), "Time");
        self.fixed_text(X::Right(24), Y::Bottom(16), ".");
    }

    /// Draws the speed.
    pub fn speed(&mut self) {
        let speed = self.figure(slots::SPEED);
        let mut block = self.always();
        block.label(X::Middle(226), Y::Bottom(8), "Speed");
        block.digits(X::Middle(200), Y::Bottom(32), 4, speed);
    }

    /// Draws the keys held.
    pub fn keys(&mut self) {
        for slot in slots::KEYS {
            let picture = self.figure(slot);
            self.draw_picture(X::Left(2), Y::Bottom(42), picture);
        }
    }

    /// Draws the frame rate while it is known.
    pub fn fps(&mut self) {
        let fps = self.figure(slots::FPS);
        self.when(fps, |block| {
            block.digits(X::Left(0), Y::Bottom(76), 3, fps);
            block.label(X::Left(54), Y::Bottom(60), "FPS");
        });
    }
}
