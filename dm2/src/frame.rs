//! Writes frames. None is a delta from another, so a player can seek to any of them.

use glam::Vec3;
use jump_wire::{Writer, svc};

/// What the camera sees from.
pub struct View {
    pub origin: Vec3,
    pub angles: Vec3,
    pub height: f32,
    pub gun: u8,
    pub gun_frame: u8,
}

/// The parts of an entity that a demo uses.
#[derive(Clone, Copy, Default)]
pub struct Entity {
    pub number: u16,
    /// `None` if it is as its baseline says.
    pub state: Option<State>,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub model: u8,
    pub skin: u8,
    pub effects: u8,
    pub render: u8,
    pub origin: Vec3,
    pub angles: Vec3,
}

const NO_BASE: i32 = -1;
const ALL_AREAS: [u8; 32] = [0xff; 32];
const FROZEN: u8 = 4;
const NO_PREDICTION: u8 = 64;
const FIELD_OF_VIEW: u8 = 90;

/// The entities must be in order of number.
pub fn write(out: &mut Writer, number: i32, view: &View, stats: &[i16], entities: Vec<Entity>) {
    let skipped_frames = 0;
    out.u8(svc::FRAME).i32(number).i32(NO_BASE).u8(skipped_frames).u8(ALL_AREAS.len() as u8).bytes(&ALL_AREAS);
    write_player(out.u8(svc::PLAYER_STATE), view, stats);
    out.u8(svc::ENTITIES);
    entities.iter().for_each(|entity| entity.write(out));
    out.i16(0);
}

fn write_player(out: &mut Writer, view: &View, stats: &[i16]) {
    // Kind, origin, flags, view offset, view angles, gun, gun frame, field of view.
    out.i16(mask(&[0, 1, 4, 7, 8, 12, 13, 11]) as i16);
    out.u8(FROZEN).position(view.origin).u8(NO_PREDICTION);
    out.bytes(&[0, 0, ((view.height * 4.0) as i8).cast_unsigned()]);
    for angle in view.angles.to_array() {
        out.i16(angle_to_short(angle));
    }
    let gun_offset_and_angles = [0; 6];
    out.u8(view.gun).u8(view.gun_frame).bytes(&gun_offset_and_angles).u8(FIELD_OF_VIEW);
    out.i32((1 << stats.len()) - 1);
    for &stat in stats {
        out.i16(stat);
    }
}

impl Entity {
    pub fn write(&self, out: &mut Writer) {
        let Some(state) = self.state else {
            // A second mask byte, and a wide number.
            out.i16(mask(&[7, 8]) as i16).i16(self.number.cast_signed());
            return;
        };
        // Three more mask bytes and a wide number; then model, skin, effects, render, origin, angles, old origin.
        out.i32(mask(&[7, 15, 23, 8, 11, 16, 14, 12, 0, 1, 9, 10, 2, 3, 24])).i16(self.number.cast_signed());
        out.bytes(&[state.model, state.skin, state.effects, state.render]).position(state.origin);
        out.bytes(&state.angles.to_array().map(|angle| (angle_to_short(angle) >> 8) as u8));
        out.position(state.origin);
    }
}

fn mask(bits: &[u32]) -> i32 {
    bits.iter().map(|bit| 1 << bit).sum()
}

fn angle_to_short(degrees: f32) -> i16 {
    (degrees * 65536.0 / 360.0) as i32 as i16
}
