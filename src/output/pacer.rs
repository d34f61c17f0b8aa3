//! How much a client may be sent.
//!
//! Yamagi drops a client once 1,384 reliable bytes wait behind a block that it has not acknowledged, and the game is
//! never told of acknowledgements. So bytes count as waiting for as long as a lost block takes to be resent and
//! acknowledged, and that time passes only while the client is heard from.

/// Under the engine's limit by what it may send of its own.
const MAX_WAITING: usize = 1250;
/// More would leave a packet no room for the frame. A single larger message goes alone.
const MAX_PER_FRAME: usize = 600;
/// A resend takes two round trips and this many frames.
const RESEND_FRAMES: usize = 4;
const LONGEST_WINDOW: usize = 24;

#[derive(Default)]
pub(super) struct Pacer {
    /// Bytes sent in each recent frame, newest first.
    sent: [u16; LONGEST_WINDOW],
    heard: bool,
}

/// What may still be sent in this frame.
pub(super) struct Allowance {
    room: usize,
    spent: usize,
}

impl Pacer {
    pub(super) fn heard_from(&mut self) {
        self.heard = true;
    }

    /// `unpaced` is what the engine has sent the client on our behalf since the last frame.
    pub(super) fn begin_frame(&mut self, ping_ms: u32, unpaced: usize) -> Allowance {
        if std::mem::take(&mut self.heard) {
            self.sent = std::array::from_fn(|age| age.checked_sub(1).map_or(0, |newer| self.sent[newer]));
        }
        self.record(unpaced);
        let waiting: usize =
            self.sent.iter().take(RESEND_FRAMES + ping_ms as usize / 50).map(|&bytes| usize::from(bytes)).sum();
        Allowance { room: MAX_WAITING.saturating_sub(waiting), spent: 0 }
    }

    pub(super) fn record(&mut self, bytes: usize) {
        self.sent[0] = self.sent[0].saturating_add(bytes.try_into().unwrap_or(u16::MAX));
    }
}

impl Allowance {
    /// Takes `bytes` from the allowance, if they fit.
    pub(super) fn spend(&mut self, bytes: usize) -> bool {
        let total = self.spent + bytes;
        let fits = total <= self.room && (self.spent == 0 || total <= MAX_PER_FRAME);
        if fits {
            self.spent = total;
        }
        fits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes sent in each frame to a client with an endless queue of 100-byte lines.
    fn flood(ping_ms: u32, heard: impl IntoIterator<Item = bool>) -> Vec<usize> {
        let mut pacer = Pacer::default();
        let frame = |heard| {
            pacer.heard = heard;
            let mut allowance = pacer.begin_frame(ping_ms, 0);
            while allowance.spend(100) {}
            pacer.record(allowance.spent);
            allowance.spent
        };
        heard.into_iter().map(frame).collect()
    }

    #[test]
    fn the_window_grows_with_the_ping() {
        assert_eq!(flood(0, [true; 7]), [600, 600, 0, 0, 600, 600, 0]);
        assert_eq!(flood(100, [true; 7]), [600, 600, 0, 0, 0, 0, 600]);
    }

    #[test]
    fn a_silent_client_is_never_sent_more_than_can_wait() {
        assert_eq!(flood(0, [false; 100]).iter().sum::<usize>(), 1200);
    }
}
