//! A player who heads down the corridor, and on the way tries much of what a player can.

use fastrand::Rng;
use jump_ffi::{Buttons, UserCmd, units};

use super::course::Plan;
use super::pick;
use crate::Row;

/// Command lengths of rates that both games rank. The fastest is what most records were set at.
const RATES: &[u8] = &[8, 8, 8, 8, 8, 9, 10, 12, 16, 25, 33, 50];
const ANY_TIME: &[&str] = &["kill", "kill", "store", "recall", "hook", "unhook", "noclip", "use jetpack"];
const WHEN_ARMED: &[&str] = &[
    "weapnext",
    "weapprev",
    "weaplast",
    "use blaster",
    "use rocket launcher",
    "use grenade launcher",
    "use bfg10k",
    "use grenades",
];

/// The rows, and the first one after the `kill` that begins the run.
pub fn draw(plan: &Plan, random: &mut Rng) -> (Vec<Row>, usize) {
    let mut player = Player { random, rows: Vec::new(), ms: 0, restarted_at: 0, msec: 25, view: [0.0; 2] };
    player.choose_hand();
    player.hold(Keys::NONE, 200..=200);
    player.command("team hard");
    // Classic takes its clock's very first reading for "not started" if that is 0, so a key is pressed before the run.
    player.hold(Keys { side: 1, ..Keys::NONE }, 25..=25);
    player.hold(Keys::NONE, 1300..=1700);
    player.command("kill");
    let first_compared = player.rows.len();
    player.msec = pick(player.random, RATES);
    player.hold(Keys::NONE, 0..=700);
    let end = player.ms + 2500 + 5 * plan.length.cast_unsigned();
    while player.ms < end {
        player.do_something(plan.is_armed);
    }
    (player.rows, first_compared)
}

fn degrees(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + random.f32() * (high - low)
}

#[derive(Clone, Copy)]
struct Keys {
    forward: i16,
    side: i16,
    up: i16,
    attack: bool,
    /// Degrees a second.
    turn: f32,
}

impl Keys {
    const NONE: Self = Self { forward: 0, side: 0, up: 0, attack: false, turn: 0.0 };
    const RUN: Self = Self { forward: 400, ..Self::NONE };
    const JUMP: Self = Self { up: 400, ..Self::RUN };
}

struct Player<'a> {
    random: &'a mut Rng,
    rows: Vec<Row>,
    ms: u32,
    restarted_at: u32,
    msec: u8,
    /// Pitch and yaw.
    view: [f32; 2],
}

impl Player<'_> {
    fn do_something(&mut self, is_armed: bool) {
        self.view = [degrees(self.random, -20.0, 20.0), degrees(self.random, -8.0, 8.0)];
        match self.random.u8(..if is_armed { 56 } else { 40 }) {
            0..16 => self.hold(Keys::RUN, 100..=700),
            16..22 => self.jump(),
            22..27 => self.strafe_jump(),
            27..31 => self.hold(Keys::NONE, 50..=900),
            31..33 => self.hold(Keys { up: -400, ..Keys::RUN }, 100..=500),
            33 => self.hold(Keys { forward: -400, ..Keys::NONE }, 100..=500),
            34 => self.climb(),
            35 => self.change_rate(),
            36 => self.hold(Keys { attack: true, ..Keys::NONE }, 10..=200),
            37 => self.after_a_frame().choose_hand(),
            38..40 => self.command_from(ANY_TIME),
            40..43 => self.after_a_frame().command_from(WHEN_ARMED),
            _ => self.shoot(),
        }
    }

    /// Runs on until a frame has just passed. Just before one, an order could fall on either side of our tick.
    fn after_a_frame(&mut self) -> &mut Self {
        let wait = (100 - self.ms % 100) % 100;
        self.hold(Keys::RUN, wait..=wait);
        self
    }

    fn change_rate(&mut self) {
        self.after_a_frame();
        self.msec = pick(self.random, RATES);
    }

    fn jump(&mut self) {
        self.hold(Keys::JUMP, 20..=800);
        self.hold(Keys::RUN, 10..=300);
    }

    fn strafe_jump(&mut self) {
        let sign = pick(self.random, &[-1, 1]);
        let keys = Keys { side: 400 * sign, turn: degrees(self.random, 20.0, 70.0) * -f32::from(sign), ..Keys::JUMP };
        self.view[1] = 50.0 * f32::from(sign);
        self.hold(keys, 200..=600);
        self.hold(Keys { up: 0, ..keys }, 10..=200);
    }

    fn climb(&mut self) {
        self.view[0] = degrees(self.random, -85.0, -30.0);
        self.hold(Keys::JUMP, 200..=900);
    }

    fn shoot(&mut self) {
        let (low, high) = pick(self.random, &[(60.0, 89.0), (60.0, 89.0), (-10.0, 45.0), (-89.0, 0.0)]);
        let backwards = self.random.u8(..3) == 0;
        self.view = [degrees(self.random, low, high), self.view[1] + if backwards { 180.0 } else { 0.0 }];
        let forward = pick(self.random, &[0, 400, 400]) * if backwards { -1 } else { 1 };
        let keys = Keys { forward, up: pick(self.random, &[0, 400, 400, -400]), ..Keys::NONE };
        let longest = pick(self.random, &[30, 200, 200, 1000, 1000, 3500]);
        self.hold(Keys { attack: true, ..keys }, 10..=longest);
        self.hold(keys, 0..=500);
    }

    fn choose_hand(&mut self) {
        let hand = self.random.u8(..3);
        let info = format!("\\name\\Ann\\skin\\female/athena\\hand\\{hand}\\fov\\90\\rate\\25000\\cl_maxfps\\120");
        self.rows.push(Row::Userinfo(info));
    }

    fn command_from(&mut self, lines: &[&str]) {
        let line = pick(self.random, lines);
        self.command(line);
    }

    fn command(&mut self, line: &str) {
        if matches!(line, "kill" | "recall") {
            // Classic ignores a restart just after another, and hurts a player who restarts while falling to the floor.
            let wait = (self.restarted_at + 1000).saturating_sub(self.ms);
            self.hold(Keys::RUN, wait..=wait);
            self.restarted_at = self.ms;
        } else if matches!(line, "store" | "use jetpack") {
            self.after_a_frame();
        }
        self.rows.push(Row::Command(line.to_owned()));
    }

    fn hold(&mut self, keys: Keys, ms: std::ops::RangeInclusive<u32>) {
        let Keys { forward, side, up, attack, turn } = keys;
        let mut buttons = Buttons::empty();
        buttons.set(Buttons::ATTACK, attack);
        buttons.set(Buttons::ANY, attack || [forward, side, up] != [0; 3]);
        let end = self.ms + self.random.u32(ms);
        while self.ms < end {
            self.ms += u32::from(self.msec);
            self.view[1] += turn * f32::from(self.msec) / 1000.0;
            let angles = [units::angle_to_short(self.view[0]), units::angle_to_short(self.view[1]), 0];
            let command = UserCmd { msec: self.msec, buttons, angles, forward, side, up, ..UserCmd::default() };
            self.rows.push(Row::Move(command));
        }
    }
}
