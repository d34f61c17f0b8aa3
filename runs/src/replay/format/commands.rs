//! Usercmds: keys change seldom, and the mouse is followed by a small filter.

use super::{
    DecodeError,
    coder::{self, Coder, Encoder, Model, Number, Odds},
    pack, take,
};
use crate::replay::{Command, Track};

/// The filters that the encoder tries for pitch and yaw, from a steady hand to a noisy sensor.
const GAINS: [Gains; 6] = [(16, 0), (16, 16), (16, 8), (16, 3), (12, 3), (7, 2)];
/// How many commands it tries them on.
const TRIAL_COMMANDS: usize = 2000;

/// How many sixteenths of each surprise go into the angle, and into the rate of turn.
type Gains = (u8, u8);

pub fn encode(commands: &Track<Command>) -> Vec<u8> {
    let gains =
        [0, 1].map(|axis| GAINS.into_iter().min_by_key(|&gains| trial(commands, axis, gains)).unwrap_or_default());
    [pack(&gains), coder::encode(CommandModel::new(gains), commands)].concat()
}

pub fn decode(section: &[u8]) -> Result<Track<Command>, DecodeError> {
    let (gains, rest) = take(section)?;
    coder::decode(CommandModel::new(gains), rest)
}

/// The bytes that one angle takes with a filter.
fn trial(commands: &Track<Command>, axis: usize, gains: Gains) -> usize {
    let (mut encoder, mut angle) = (Encoder::default(), AngleModel { gains, ..AngleModel::default() });
    for command in commands.iter().take(TRIAL_COMMANDS) {
        angle.code(&mut encoder, command.angles[axis]);
    }
    encoder.finish().len()
}

#[derive(Default)]
struct CommandModel {
    previous: Command,
    msec: [Number; 3],
    pitch: AngleModel,
    yaw: AngleModel,
    light: [Number; 2],
    light_changed: bool,
    keys_change: [Odds; 2],
    keys_changed: bool,
    buttons: Number,
    roll: Number,
    moves: [MoveModel; 3],
    impulse: Number,
}

impl CommandModel {
    fn new([pitch, yaw]: [Gains; 2]) -> Self {
        let mut model = Self::default();
        (model.pitch.gains, model.yaw.gains) = (pitch, yaw);
        model
    }
}

impl Model for CommandModel {
    type Item = Command;

    fn code(&mut self, coder: &mut impl Coder, command: Command) -> Command {
        let last = self.previous;
        let mut next = last;
        next.msec = self.msec[usize::from(last.msec % 3)].code_u8(coder, command.msec, last.msec);
        next.angles[0] = self.pitch.code(coder, command.angles[0]);
        next.angles[1] = self.yaw.code(coder, command.angles[1]);
        next.light_level =
            self.light[usize::from(self.light_changed)].code_u8(coder, command.light_level, last.light_level);
        self.light_changed = next.light_level != last.light_level;

        self.keys_changed = coder.bit(&mut self.keys_change[usize::from(self.keys_changed)], command != next);
        if self.keys_changed {
            next.buttons = self.buttons.code_u8(coder, command.buttons, last.buttons);
            next.angles[2] = self.roll.code_i16(coder, command.angles[2], last.angles[2]);
            next.forward = self.moves[0].code(coder, command.forward);
            next.side = self.moves[1].code(coder, command.side);
            next.up = self.moves[2].code(coder, command.up);
            next.impulse = self.impulse.code_u8(coder, command.impulse, last.impulse);
        }
        self.previous = next;
        next
    }
}

/// A movement axis, which takes the same few values again and again.
#[derive(Default)]
struct MoveModel {
    previous: i16,
    changes: Odds,
    /// After zero, and after anything else.
    value: [Number; 2],
}

impl MoveModel {
    fn code(&mut self, coder: &mut impl Coder, speed: i16) -> i16 {
        if coder.bit(&mut self.changes, speed != self.previous) {
            self.previous = self.value[usize::from(self.previous != 0)].code_i16(coder, speed, 0);
        }
        self.previous
    }
}

/// An alpha-beta filter in 256ths of the angle's unit. It wraps as the angle does.
#[derive(Default)]
struct AngleModel {
    gains: Gains,
    angle: i32,
    rate: i32,
    /// After a right prediction, and after a wrong one.
    surprise: [Number; 2],
    was_wrong: bool,
}

impl AngleModel {
    fn code(&mut self, coder: &mut impl Coder, angle: i16) -> i16 {
        let predicted = (self.angle.wrapping_add(self.rate).wrapping_add(128) >> 8) as i16;
        let angle = self.surprise[usize::from(self.was_wrong)].code_i16(coder, angle, predicted);
        let surprise = i32::from(angle.wrapping_sub(predicted));
        self.angle = (i32::from(predicted) << 8) + surprise * 16 * i32::from(self.gains.0);
        self.rate = self.rate.wrapping_add(surprise * 16 * i32::from(self.gains.1));
        self.was_wrong = surprise != 0;
        angle
    }
}
