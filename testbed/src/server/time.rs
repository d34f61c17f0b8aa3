//! Virtual time: frames, and the commands that players send between them.

use std::time::{Duration, Instant};

use jump_host::Input;
use jump_rig_link::Call;

use super::client::Flow;
use super::connection::PATIENCE;
use super::{PlayerId, Server};
use crate::profile::Fate;
use crate::transcript;

/// In microseconds.
pub(super) const FRAME: u64 = 100_000;
/// Whatever is still pending after this many frames waits for something real, such as the network.
const BRISK_FRAMES: u32 = 30;
const SLOW_FRAME: Duration = Duration::from_millis(20);

impl Server {
    /// Lets time pass up to and including the next frame.
    pub fn frame(&mut self) {
        self.advance_to(self.next_frame);
    }

    /// Lets so many frames pass.
    pub fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.frame());
    }

    /// Lets so many milliseconds pass.
    pub fn wait(&mut self, ms: u32) {
        self.advance_to(self.now + u64::from(ms) * 1000);
    }

    /// Lets so many seconds pass in which no player sends anything. Much cheaper than [`Self::wait`] for minutes.
    pub fn skip(&mut self, seconds: u32) {
        for _ in 0..seconds * 10 {
            self.run_frame(false);
        }
        self.clients.iter_mut().for_each(|client| client.sender.restart(self.now));
    }

    /// Runs frames until `check` holds, for at most a virtual minute. `awaited` names it in the failure.
    pub fn until(&mut self, awaited: &str, mut check: impl FnMut(&Self) -> bool) {
        let deadline = self.now + 600 * FRAME;
        while !check(self) {
            if self.now > deadline {
                let latest = self.players().into_iter().map(|player| self.describe(player)).collect::<Vec<_>>();
                self.fail(&format!("a minute passed without {awaited}\n{}", latest.join("\n")));
            }
            self.frame();
        }
    }

    /// Runs frames until `sv status` counts nothing pending: every reply is applied and all output is sent.
    pub fn settle(&mut self) {
        let deadline = Instant::now() + PATIENCE;
        for frames in 0.. {
            let status = self.status();
            if transcript::pending(&status) == 0 {
                return;
            }
            if Instant::now() > deadline {
                self.fail(&format!("the server does not settle:\n{}", status.join("\n")));
            }
            if frames >= BRISK_FRAMES {
                std::thread::sleep(SLOW_FRAME);
            }
            self.frame();
        }
    }

    /// What `sv status` prints. No time passes, and it leaves no trace in [`Self::console_lines`].
    pub fn status(&mut self) -> Vec<String> {
        let start = self.console.len();
        let status = self.send_sv("status");
        self.console.truncate(start);
        status
    }

    /// Has frames fall this far apart from now on, as Yamagi's do under traffic.
    pub fn set_frame_interval(&mut self, interval: Duration) {
        self.frame_interval = interval.as_micros() as u64;
    }

    /// Lets so many milliseconds pass in which the server stands still, and all that players send is lost.
    pub fn freeze(&mut self, ms: u32) {
        self.next_frame += u64::from(ms) * 1000;
        self.set_clock(self.now + u64::from(ms) * 1000);
        self.clients.iter_mut().for_each(|client| client.sender.restart(self.now));
        self.flush();
    }

    /// Whether each frame first waits for the game's workers, as it does at the start. Without that, replies race.
    pub fn await_workers(&mut self, awaits: bool) {
        self.awaits_workers = awaits;
    }

    /// Waits until the game's workers have nothing to do. No virtual time passes.
    pub fn let_workers_finish(&mut self) {
        self.call(Call::AwaitWorkers);
    }

    /// The virtual time since the first start.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.now - super::FIRST_INSTANT)
    }

    fn advance_to(&mut self, end: u64) {
        while self.next_event().0 <= end {
            self.run_next_event();
        }
        self.set_clock(end);
        self.flush();
    }

    /// Lets time pass until a player's script is used up.
    pub(super) fn play_script(&mut self, player: PlayerId) {
        while !self.clients[player.0].script.is_empty() && self.clients[player.0].next_arrival().is_some() {
            self.run_next_event();
        }
        self.flush();
    }

    /// When the next thing happens, and whose command it is unless it is a frame. On a tie commands come first.
    fn next_event(&self) -> (u64, Option<PlayerId>) {
        let arrivals =
            self.clients.iter().enumerate().filter_map(|(index, client)| Some((client.next_arrival()?, index)));
        let first = arrivals.min().filter(|&(arrival, _)| arrival <= self.next_frame);
        first.map_or((self.next_frame, None), |(arrival, index)| (arrival, Some(PlayerId(index))))
    }

    fn run_next_event(&mut self) {
        let (arrival, Some(player)) = self.next_event() else { return self.run_frame(self.awaits_workers) };
        self.set_clock(arrival);
        let client = &mut self.clients[player.0];
        let command = match client.sender.next().expect("one has arrived").fate {
            Fate::Lost => {
                client.next_input();
                return;
            }
            Fate::Repeat => client.last_command,
            Fate::Run(msec) => {
                let input = client.next_input();
                self.make_command(player, input, msec)
            }
        };
        let client = &mut self.clients[player.0];
        match &mut client.flow {
            Flow::Withheld(commands) => commands.push(command),
            _ => self.batch.push(Call::Think(client.slot, command)),
        }
    }

    /// The next command of a player who holds these keys.
    pub(super) fn make_command(&mut self, player: PlayerId, input: Input, msec: u8) -> jump_ffi::UserCmd {
        let mut delta_angles = [0; 3];
        if input.view.is_some() {
            self.flush();
            delta_angles = self.state(player).movement.delta_angles;
        }
        let client = &mut self.clients[player.0];
        client.last_command = input.command(msec, client.last_command, delta_angles);
        client.last_command
    }

    fn run_frame(&mut self, awaits_workers: bool) {
        self.set_clock(self.next_frame);
        // The commands of this instant came first, and the game must be able to tell.
        self.batch.push(Call::Clock(self.now + 1));
        self.next_frame += self.frame_interval;
        self.batch.extend(awaits_workers.then_some(Call::AwaitWorkers));
        self.call(Call::Frame);
        self.run_engine_commands();
    }

    fn set_clock(&mut self, instant: u64) {
        if instant > self.now {
            self.now = instant;
            self.batch.push(Call::Clock(instant));
        }
    }
}
