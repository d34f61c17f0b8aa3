//! Server frames: how many commands, and how far from 100 ms, each came after the one before.

use super::{
    DecodeError,
    coder::{self, Coder, Model, Number},
};
use crate::replay::{FrameMark, Track};

const FRAME_MS: u32 = 100;

pub fn encode(frames: &Track<FrameMark>) -> Vec<u8> {
    coder::encode(FrameModel::default(), frames)
}

pub fn decode(section: &[u8]) -> Result<Track<FrameMark>, DecodeError> {
    coder::decode(FrameModel::default(), section)
}

#[derive(Default)]
struct FrameModel {
    previous: FrameMark,
    commands: Number,
    wall: Number,
}

impl Model for FrameModel {
    type Item = FrameMark;

    fn code(&mut self, coder: &mut impl Coder, frame: FrameMark) -> FrameMark {
        self.previous = FrameMark {
            commands: self.commands.code_u32(coder, frame.commands, self.previous.commands),
            wall_ms: self.wall.code_u32(coder, frame.wall_ms, self.previous.wall_ms.wrapping_add(FRAME_MS)),
        };
        self.previous
    }
}
