//! Usercmds: apart from the mouse, they seldom change.

use super::{
    DecodeError,
    coder::{self, Coder, Model, Number, Odds},
    mouse::{AngleModel, Tuning},
    pack, take,
};
use crate::replay::{Command, Track};

pub fn encode(commands: &Track<Command>) -> Vec<u8> {
    let tunings = [0, 1].map(|axis| Tuning::best_for(commands.iter().map(|command| command.angles[axis])));
    [pack(&tunings), coder::encode(CommandModel::new(tunings), commands)].concat()
}

pub fn decode(section: &[u8]) -> Result<Track<Command>, DecodeError> {
    let (tunings, rest) = take(section)?;
    coder::decode(CommandModel::new(tunings), rest)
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
    fn new([pitch, yaw]: [Tuning; 2]) -> Self {
        let mut model = Self::default();
        (model.pitch.tuning, model.yaw.tuning) = (pitch, yaw);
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
