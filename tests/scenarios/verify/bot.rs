//! Seeded players who blunder along a circuit together, on bad links and at changing frame rates.

use jump_ffi::{Buttons, UserCmd, units};
use jump_testbed::{PlayerId, Server, Team};

const FRAME_MS: i32 = 100;
/// A bot that is stuck for this long starts again.
const PATIENCE_FRAMES: u32 = 300;

/// Has so many bots play until each has finished so many runs. Each run is set under a name of its own.
pub fn play(server: &mut Server, seed: u64, bots: usize, runs_each: u32) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bots: Vec<Bot> = (0..bots).map(|number| Bot::join(server, number, random.fork())).collect();
    let mut frames = 0..PATIENCE_FRAMES * runs_each * 3;
    while bots.iter().any(|bot| bot.runs < runs_each) {
        assert!(frames.next().is_some(), "the bots of seed {seed} do not finish");
        bots.iter_mut().filter(|bot| bot.runs < runs_each).for_each(|bot| bot.make_commands(server));
        let mut arriving = Vec::new();
        while let Some(index) = random.choice(0..bots.len()).filter(|_| bots.iter().any(Bot::has_arrivals)) {
            let bot = &mut bots[index];
            if bot.has_arrivals() {
                arriving.push((bot.id, bot.underway.remove(0)));
            }
        }
        server.think_all(arriving);
        server.frame();
        bots.iter_mut().filter(|bot| bot.runs < runs_each).for_each(|bot| bot.type_commands(server));
    }
    bots.iter().for_each(|bot| server.disconnect(bot.id));
    server.settle();
}

struct Bot {
    id: PlayerId,
    number: usize,
    random: fastrand::Rng,
    runs: u32,
    /// Frames since it spawned, and how many of them it waits.
    age: u32,
    wait: u32,
    msec: u8,
    owed_ms: i32,
    yaw: f32,
    command: UserCmd,
    underway: Vec<UserCmd>,
    stalled_frames: u32,
}

impl Bot {
    fn join(server: &mut Server, number: usize, mut random: fastrand::Rng) -> Self {
        let id = server.join(&format!("bot{number}.0"), Team::Hard);
        server.silence(id);
        let (wait, command) = (random.u32(..25), UserCmd::default());
        let underway = Vec::new();
        Self {
            id,
            number,
            random,
            runs: 0,
            age: 0,
            wait,
            msec: 8,
            owed_ms: 0,
            yaw: 0.0,
            command,
            underway,
            stalled_frames: 0,
        }
    }

    fn has_arrivals(&self) -> bool {
        self.stalled_frames == 0 && !self.underway.is_empty()
    }

    fn make_commands(&mut self, server: &Server) {
        if self.random.u8(..12) == 0 {
            self.msec = self.random.choice([8, 8, 11, 16, 25, 33, 45]).unwrap();
        }
        self.stalled_frames =
            if self.random.u8(..40) == 0 { self.random.u32(1..5) } else { self.stalled_frames.saturating_sub(1) };
        self.choose_keys();
        let delta_angles = server.state(self.id).movement.delta_angles;
        let mut lost_packets = if self.random.u8(..8) == 0 { self.random.u8(3..8) } else { 0 };
        self.owed_ms += FRAME_MS;
        while self.owed_ms > 0 {
            // For lost packets beyond the two that the next one makes up for, the engine repeats the last command.
            if lost_packets > 2 {
                lost_packets -= 1;
            } else {
                self.yaw = 0.97 * self.yaw + 12.0 * (self.random.f32() - 0.5);
                let pitch = if self.command.buttons.contains(Buttons::ATTACK) { 75.0 } else { 5.0 };
                let aim = [pitch, self.yaw, 0.0].map(units::angle_to_short);
                self.command.angles = std::array::from_fn(|axis| aim[axis].wrapping_sub(delta_angles[axis]));
                self.command.msec = self.msec + self.random.u8(..2);
            }
            self.owed_ms -= i32::from(self.command.msec);
            self.underway.push(self.command);
        }
    }

    fn choose_keys(&mut self) {
        let (random, command) = (&mut self.random, &mut self.command);
        if self.age < self.wait {
            *command = UserCmd { msec: command.msec, angles: command.angles, ..UserCmd::default() };
            return;
        }
        command.forward = if random.u8(..8) == 0 { 0 } else { 400 };
        command.side = random.choice([-200, 0, 0, 0, 200]).unwrap();
        command.up = random.choice([200, 0, 0, 0, 0, 0, 0, -200]).unwrap();
        command.buttons.set(Buttons::ATTACK, random.u8(..5) == 0);
    }

    fn type_commands(&mut self, server: &mut Server) {
        self.age += 1;
        let lines = server.take_inbox(self.id).lines();
        let has_finished = lines.iter().any(|line| line.starts_with(&format!("{} finished in", self.name())));
        if has_finished || self.age > PATIENCE_FRAMES {
            self.runs += u32::from(has_finished);
            let hand = self.random.u8(..3);
            server.set_userinfo(self.id, &format!("\\name\\{}\\hand\\{hand}", self.name()));
            server.send(self.id, "kill");
            (self.age, self.wait) = (0, self.random.choice([0, 2, 8, 25]).unwrap());
            self.underway.clear();
        } else if self.random.u8(..30) == 0 {
            server.send(self.id, "weapnext");
        }
    }

    fn name(&self) -> String {
        format!("bot{}.{}", self.number, self.runs)
    }
}
