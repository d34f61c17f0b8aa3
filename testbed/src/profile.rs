//! How real clients pace their commands and packets, and what a server makes of the packets that it gets.

use std::collections::VecDeque;
use std::time::Duration;

use jump_host::Link;

const SECOND: u64 = 1_000_000;
const MS: u64 = 1000;
/// Q2PRO's client sends this often while it is minimised, whatever its settings.
const MINIMISED_MS: u64 = 100;

/// A client with its settings and its path to the server. Give it to [`crate::Server::set_profile`].
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub pacing: Pacing,
    /// A packet leaves with the first command that comes this long after the last packet.
    pub packet_interval: Duration,
    /// How many earlier packets' commands each packet carries again.
    pub duplicates: usize,
    /// The share of packets that are lost, from 0 to 1.
    pub loss: f64,
    /// Each packet is held back by up to this long. None overtakes another.
    pub jitter: Duration,
    /// Decides each packet's delay and loss.
    pub seed: u64,
}

/// When a client makes a command, and how long it says that the command is.
#[derive(Clone, Copy, Debug)]
pub enum Pacing {
    /// Commands of one length, at one interval.
    Steady { msec: u8, interval: Duration },
    /// Commands of these lengths, over and over.
    Pattern(&'static [u8]),
    /// With `cl_async 1`: a command at the first drawn frame by which one is due. What is left over counts for the next.
    Q2pro { display_hz: u32, max_fps: u32 },
    /// With `cl_async 1`: a command at the drawn frame that is nearest to when one is due. It drops the fraction.
    Yamagi { display_hz: u32, max_fps: u32 },
}

impl Profile {
    /// Q2PRO's client at `cl_maxfps`, with its other settings at their defaults.
    pub fn q2pro(display_hz: u32, max_fps: u32) -> Self {
        Self { duplicates: 1, ..Self::paced(Pacing::Q2pro { display_hz, max_fps }) }.max_packets(30)
    }

    /// Yamagi's client at `cl_maxfps`. Without vsync, `display_hz` is its `vid_maxfps`.
    pub fn yamagi(display_hz: u32, max_fps: u32) -> Self {
        Self::paced(Pacing::Yamagi { display_hz, max_fps })
    }

    /// A packet for each command, on a perfect path.
    pub fn paced(pacing: Pacing) -> Self {
        Self { pacing, packet_interval: Duration::ZERO, duplicates: 2, loss: 0.0, jitter: Duration::ZERO, seed: 0 }
    }

    /// The same with Q2PRO's `cl_maxpackets`, which it rounds to a whole number of packets for each server frame.
    pub fn max_packets(self, per_second: u64) -> Self {
        Self { packet_interval: Duration::from_millis(100 / (100 / (1000 / per_second))), ..self }
    }

    /// The same on a path that delays and loses packets.
    pub fn over_a_bad_path(self, jitter_ms: u64, loss: f64, seed: u64) -> Self {
        Self { jitter: Duration::from_millis(jitter_ms), loss, seed, ..self }
    }

    /// The length of a usual command.
    pub(crate) fn usual_msec(&self) -> u8 {
        match self.pacing {
            Pacing::Steady { msec, .. } => msec,
            Pacing::Pattern(lengths) => {
                (lengths.iter().map(|&ms| usize::from(ms)).sum::<usize>() / lengths.len()) as u8
            }
            Pacing::Q2pro { max_fps, .. } | Pacing::Yamagi { max_fps, .. } => (1000 / max_fps) as u8,
        }
    }
}

impl From<Link> for Profile {
    fn from(link: Link) -> Self {
        let pacing = Pacing::Steady { msec: link.msec, interval: link.interval() };
        Self { jitter: link.jitter, loss: link.loss, seed: link.seed, ..Self::paced(pacing) }
    }
}

/// What the server does for one of a client's commands, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Delivery {
    pub at: u64,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// It runs a command of this length.
    Run(u8),
    /// The client made a command that never arrives.
    Lost,
    /// It runs the last command again, in place of a lost packet.
    Repeat,
}

/// The endless deliveries of one client. Times are microseconds.
#[derive(Debug)]
pub(crate) struct Sender {
    pub profile: Profile,
    pub is_minimised: bool,
    random: fastrand::Rng,
    /// When the latest command was made, and when the latest packet arrived.
    made_at: u64,
    arrived_at: u64,
    commands: usize,
    /// The milliseconds that Q2PRO's next command has in hand.
    carried_ms: u64,
    coming: VecDeque<Delivery>,
}

impl Sender {
    pub fn new(profile: Profile) -> Self {
        let random = fastrand::Rng::with_seed(profile.seed);
        let coming = VecDeque::new();
        Self { profile, is_minimised: false, random, made_at: 0, arrived_at: 0, commands: 0, carried_ms: 0, coming }
    }

    /// Forgets what is on its way, and makes commands from now on.
    pub fn restart(&mut self, now: u64) {
        (self.made_at, self.arrived_at) = (now, now);
        self.coming.clear();
        self.send_until_one_arrives();
    }

    pub fn next_arrival(&self) -> Option<u64> {
        self.coming.front().map(|delivery| delivery.at)
    }

    /// As `SV_NewClientExecuteMove`: each packet that is lost beyond the duplicates becomes one repeat.
    fn send_until_one_arrives(&mut self) {
        let mut packets = vec![self.packet()];
        while self.profile.loss > 0.0 && self.random.f64() < self.profile.loss {
            packets.push(self.packet());
        }
        let delay = self.random.u64(..=self.profile.jitter.as_micros() as u64);
        self.arrived_at = self.arrived_at.max(self.made_at + delay);
        let (lost, carried) = packets.split_at(packets.len().saturating_sub(self.profile.duplicates + 1));
        let lost = lost.iter().flat_map(|packet| packet.iter().map(|_| Fate::Lost).chain([Fate::Repeat]));
        let fates = lost.chain(carried.iter().flatten().map(|&msec| Fate::Run(msec)));
        self.coming.extend(fates.map(|fate| Delivery { at: self.arrived_at, fate }));
    }

    fn packet(&mut self) -> Vec<u8> {
        let due = self.made_at + self.profile.packet_interval.as_micros() as u64;
        let mut lengths = vec![self.command()];
        while self.made_at < due {
            lengths.push(self.command());
        }
        lengths
    }

    /// Lets time pass until the next command is made, and returns its `msec`.
    fn command(&mut self) -> u8 {
        let began = self.made_at;
        self.commands += 1;
        let msec = match self.profile.pacing {
            _ if self.is_minimised => self.sleep(MINIMISED_MS),
            Pacing::Pattern(lengths) => self.sleep(lengths[(self.commands - 1) % lengths.len()].into()),
            Pacing::Steady { msec, interval } => {
                self.made_at += interval.as_micros() as u64;
                msec.into()
            }
            Pacing::Q2pro { display_hz, max_fps } => {
                // Its clock counts whole milliseconds, so it loses no fraction.
                let (due_ms, passed_ms) = (u64::from(1000 / max_fps), |now: u64| now / MS - began / MS);
                self.draw_until(display_hz, |sender| sender.carried_ms + passed_ms(sender.made_at) >= due_ms);
                let in_hand = self.carried_ms + passed_ms(self.made_at);
                self.carried_ms = if in_hand > 4 * due_ms { 0 } else { in_hand - due_ms };
                passed_ms(self.made_at)
            }
            Pacing::Yamagi { display_hz, max_fps } => {
                let due = began + SECOND / u64::from(max_fps);
                self.draw_until(display_hz, |sender| sender.made_at + drawn_frame(display_hz) / 2 >= due);
                (self.made_at - began) / MS
            }
        };
        msec as u8
    }

    fn sleep(&mut self, ms: u64) -> u64 {
        self.made_at += ms * MS;
        ms
    }

    /// Draws one frame or more.
    fn draw_until(&mut self, display_hz: u32, is_due: impl Fn(&Self) -> bool) {
        self.made_at += drawn_frame(display_hz);
        while !is_due(self) {
            self.made_at += drawn_frame(display_hz);
        }
    }
}

/// A frame is never drawn early.
fn drawn_frame(display_hz: u32) -> u64 {
    SECOND.div_ceil(display_hz.into())
}

impl Iterator for Sender {
    type Item = Delivery;

    fn next(&mut self) -> Option<Delivery> {
        let delivery = self.coming.pop_front();
        if self.coming.is_empty() {
            self.send_until_one_arrives();
        }
        delivery
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deliveries(profile: Profile, count: usize) -> Vec<Delivery> {
        let mut sender = Sender::new(profile);
        sender.restart(0);
        sender.take(count).collect()
    }

    fn lengths(deliveries: &[Delivery]) -> Vec<u8> {
        let length = |delivery: &Delivery| if let Fate::Run(msec) = delivery.fate { Some(msec) } else { None };
        deliveries.iter().filter_map(length).collect()
    }

    #[test]
    fn q2pro_makes_up_for_short_commands_with_a_long_one() {
        let lengths = lengths(&deliveries(Profile::q2pro(144, 120), 1000));
        assert!(lengths.windows(6).any(|six| six == [7, 7, 7, 7, 7, 14]), "{lengths:?}");
        assert_eq!(lengths.iter().map(|&ms| u32::from(ms)).sum::<u32>() / 1000, 8);
    }

    #[test]
    fn yamagi_rounds_120_fps_up_on_a_fast_display() {
        for (display_hz, msec) in [(60, 16), (120, 8), (144, 6), (165, 6), (240, 8), (300, 6)] {
            assert_eq!(lengths(&deliveries(Profile::yamagi(display_hz, 120), 3)), [msec; 3], "{display_hz} Hz");
        }
    }

    #[test]
    fn a_packet_holds_33_to_48_ms_by_default_and_100_below_20_packets() {
        for (max_packets, expected) in [(30, 33..=48), (15, 100..=114)] {
            let deliveries = deliveries(Profile::q2pro(144, 120).max_packets(max_packets), 500);
            for packet in deliveries.chunk_by(|a, b| a.at == b.at).take(20) {
                assert!(expected.contains(&lengths(packet).iter().sum::<u8>()), "{packet:?}");
            }
        }
    }

    #[test]
    fn only_a_packet_lost_beyond_the_duplicates_becomes_a_repeat() {
        let deliveries = deliveries(Profile::q2pro(1000, 125).over_a_bad_path(0, 0.3, 1), 2000);
        let mut repeats = 0;
        for arrival in deliveries.chunk_by(|a, b| a.at == b.at).take(100) {
            let count = |fate| arrival.iter().filter(|delivery| delivery.fate == fate).count();
            assert_eq!(count(Fate::Lost), 5 * count(Fate::Repeat));
            assert!(count(Fate::Run(8)) == 10 || (count(Fate::Run(8)), count(Fate::Lost)) == (5, 0), "{arrival:?}");
            repeats += count(Fate::Repeat);
        }
        assert!(repeats > 0);
    }
}
