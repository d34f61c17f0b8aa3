//! Writes frames, each as a delta from the one before.

use std::collections::BTreeMap;

use glam::Vec3;
use jump_runs::scene::Look;
use jump_wire::{Writer, svc};

/// What the camera sees from.
pub struct View {
    pub origin: Vec3,
    pub angles: Vec3,
    pub height: f32,
    pub gun: u8,
    pub gun_frame: u8,
}

/// An entity's number, and its look with the demo's own numbers of models.
pub type Entity = (u16, Look);

/// What the client has been told so far.
#[derive(Default)]
pub struct Frames {
    pub baselines: BTreeMap<u16, Look>,
    number: i32,
    stats: [i16; 32],
    entities: BTreeMap<u16, Look>,
}

const NO_BASE: i32 = -1;
const ALL_AREAS: [u8; 32] = [0xff; 32];
const FROZEN: u8 = 4;
const NO_PREDICTION: u8 = 64;
const FIELD_OF_VIEW: u8 = 90;
const REMOVE: u32 = 6;

impl Frames {
    pub fn baseline_messages(&self) -> impl Iterator<Item = Writer> {
        self.baselines.iter().map(|(&number, look)| {
            let mut message = Writer::default();
            write_entity(message.u8(svc::BASELINE), number, &Look::default(), look, true);
            message
        })
    }

    /// Appends a frame, and keeps `out` within `room` bytes: the changes of the last entities wait for the next frame.
    ///
    /// A client blends any short move, unless the frame before it is missing. So a frame that `snaps` skips a number.
    pub fn write(&mut self, out: &mut Writer, room: usize, frame: &Content) {
        let base = if self.number == 0 { NO_BASE } else { self.number };
        self.number += 1 + i32::from(frame.snaps);
        let skipped_frames = 0;
        out.u8(svc::FRAME).i32(self.number).i32(base).u8(skipped_frames).u8(ALL_AREAS.len() as u8).bytes(&ALL_AREAS);
        write_view(out.u8(svc::PLAYER_STATE), &frame.view);
        let changed = || (0..frame.stats.len()).filter(|&slot| frame.stats[slot] != self.stats[slot]);
        out.i32(changed().fold(0, |mask, slot| mask | 1 << slot));
        changed().for_each(|slot| _ = out.i16(frame.stats[slot]));
        self.stats = frame.stats;

        out.u8(svc::ENTITIES);
        let end_mark = [0; 2];
        let deltas = self.deltas(&frame.entities, room.saturating_sub(out.0.len() + end_mark.len()));
        deltas.values().for_each(|delta| _ = out.bytes(&delta.0));
        out.bytes(&end_mark);
    }

    fn deltas(&mut self, entities: &[Entity], mut room: usize) -> BTreeMap<u16, Writer> {
        let is_gone = |number: &&u16| entities.iter().all(|(present, _)| present != *number);
        let gone: Vec<_> = self.entities.keys().filter(is_gone).map(|&number| (number, None)).collect();
        let mut deltas = BTreeMap::new();
        for (number, look) in gone.into_iter().chain(entities.iter().map(|&(number, look)| (number, Some(look)))) {
            let (mut delta, old) = (Writer::default(), self.entities.get(&number));
            match (old, look) {
                (_, None) => write_header(&mut delta, 1 << REMOVE, number),
                // A client forgets the end of a beam in every frame.
                (Some(old), Some(look)) if *old == look && look.end.is_none() => continue,
                (Some(old), Some(look)) => write_entity(&mut delta, number, old, &look, false),
                (None, Some(look)) => {
                    let baseline = self.baselines.get(&number).copied().unwrap_or_default();
                    write_entity(&mut delta, number, &baseline, &look, look.origin != baseline.origin);
                }
            }
            if delta.0.len() <= room && !deltas.contains_key(&number) {
                room -= delta.0.len();
                deltas.insert(number, delta);
                _ = match look {
                    Some(look) => self.entities.insert(number, look),
                    None => self.entities.remove(&number),
                };
            }
        }
        deltas
    }
}

/// What one frame shows.
pub struct Content {
    pub view: View,
    pub stats: [i16; 32],
    /// Those that matter most come first.
    pub entities: Vec<Entity>,
    pub snaps: bool,
}

fn write_view(out: &mut Writer, view: &View) {
    // Kind, origin, flags, view offset, view angles, gun, gun frame, field of view.
    out.i16([0, 1, 4, 7, 8, 12, 13, 11].iter().map(|bit| 1 << bit).sum());
    out.u8(FROZEN).position(view.origin).u8(NO_PREDICTION);
    out.bytes(&[0, 0, ((view.height * 4.0) as i8).cast_unsigned()]).shorts(view.angles.to_array().map(angle_to_short));
    let gun_offset_and_angles = [0; 6];
    out.u8(view.gun).u8(view.gun_frame).bytes(&gun_offset_and_angles).u8(FIELD_OF_VIEW);
}

/// An entity that `appears` says where it comes from, or the client would slide it in from its baseline.
fn write_entity(out: &mut Writer, number: u16, old: &Look, new: &Look, appears: bool) {
    let (mut mask, mut fields) = (0, Writer::default());
    let mut field = |bits: &[u32], old: &[u8], new: &[u8]| {
        if old != new {
            mask |= bits.iter().map(|bit| 1 << bit).sum::<u32>();
            fields.bytes(new);
        }
    };
    field(&[11], &[old.model], &[new.model]);
    field(&[17], &old.frame.to_le_bytes(), &new.frame.to_le_bytes());
    field(&[16, 25], &old.skin.to_le_bytes(), &new.skin.to_le_bytes());
    field(&[14, 19], &old.effects.to_le_bytes(), &new.effects.to_le_bytes());
    field(&[12, 18], &old.render.to_le_bytes(), &new.render.to_le_bytes());
    for (axis, bit) in [0, 1, 9].into_iter().enumerate() {
        field(&[bit], &old.origin[axis].to_le_bytes(), &new.origin[axis].to_le_bytes());
    }
    for (axis, bit) in [10, 2, 3].into_iter().enumerate() {
        field(&[bit], &[(old.angles[axis] >> 8) as u8], &[(new.angles[axis] >> 8) as u8]);
    }
    if let Some(old_origin) = new.end.or(appears.then_some(new.origin)) {
        field(&[24], &[], old_origin.map(i16::to_le_bytes).as_flattened());
    }
    field(&[26], &[old.sound], &[new.sound]);
    write_header(out, mask, number);
    out.bytes(&fields.0);
}

fn write_header(out: &mut Writer, mut mask: u32, number: u16) {
    const WIDE_NUMBER: u32 = 1 << 8;
    let number = &number.to_le_bytes()[..1 + usize::from(number > 255)];
    mask |= if number.len() == 2 { WIDE_NUMBER } else { 0 };
    // The top bit of each byte of the mask announces another.
    let length = 1 + mask.checked_ilog2().unwrap_or(0) as usize / 8;
    (1..length).for_each(|byte| mask |= 1 << (8 * byte - 1));
    out.bytes(&mask.to_le_bytes()[..length]).bytes(number);
}

pub fn angle_to_short(degrees: f32) -> i16 {
    (degrees * 65536.0 / 360.0) as i32 as i16
}

pub fn to_eighths(point: Vec3) -> [i16; 3] {
    (point * 8.0).to_array().map(|eighths| eighths as i16)
}

pub fn from_eighths(eighths: [i16; 3]) -> Vec3 {
    Vec3::from(eighths.map(f32::from)) / 8.0
}
