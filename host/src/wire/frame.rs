use std::collections::{BTreeMap, VecDeque};

use jump_ffi::{Effects, EntityEvent, EntityState, MAX_EDICTS, MoveFlags, PlayerState, RenderFlags, ViewFlags, units};

use super::reader::{Malformed, Parsed, Reader};
use super::{Protocol, svc};

/// A server takes its deltas from no further back than this.
const FRAMES_KEPT: usize = 16;
const REMOVE: u32 = 6;

/// The world as one client sees it at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub number: i32,
    pub player: PlayerState,
    /// How many of the map's areas are open to the viewer's, which is one of them.
    pub open_areas: u32,
    /// By entity number.
    pub entities: BTreeMap<u16, EntityState>,
}

/// What frames are deltas from.
#[derive(Debug, Default)]
pub(super) struct FrameHistory {
    protocol: Protocol,
    baselines: BTreeMap<u16, EntityState>,
    frames: VecDeque<Frame>,
}

impl FrameHistory {
    pub fn new(protocol: Protocol) -> Self {
        Self { protocol, ..Self::default() }
    }

    /// Q2PRO keeps flags in the top three bits of a frame's tag.
    pub fn opens_frame(&self, tag: u8) -> bool {
        svc::FRAME == if self.protocol == Protocol::Q2pro { tag & 0x1f } else { tag }
    }

    pub fn read_baseline(&mut self, reader: &mut Reader) -> Parsed<()> {
        let (mask, number) = read_entity_header(reader)?;
        self.baselines.insert(number, read_entity(reader, self.protocol, mask, number, EntityState::default())?);
        Ok(())
    }

    pub fn read_frame(&mut self, tag: u8, reader: &mut Reader) -> Parsed<Option<Frame>> {
        let (number, base_number, extra) = match self.protocol {
            Protocol::Original => (reader.i32()?, reader.i32()?, reader.u8().map(|_skipped| None)?),
            Protocol::Q2pro => read_q2pro_numbers(tag, reader)?,
        };
        let area_bytes = reader.u8()?;
        let open_areas = reader.bytes(area_bytes.into())?.iter().map(|bits| bits.count_ones()).sum();
        let empty = Frame::default();
        let known_base = match base_number {
            ..=0 => Some(&empty),
            _ => self.frames.iter().rfind(|frame| frame.number == base_number),
        };
        let base = known_base.unwrap_or(&empty);

        self.expect(reader, svc::PLAYER_STATE)?;
        let player = read_player(reader, extra, base.player)?;
        self.expect(reader, svc::ENTITIES)?;
        let mut entities: BTreeMap<_, _> = base.entities.iter().map(|(&key, &old)| (key, carried_over(old))).collect();
        while let (mask, key @ 1..) = read_entity_header(reader)? {
            if mask.has(REMOVE) {
                entities.remove(&key);
            } else {
                let from = base.entities.get(&key).or(self.baselines.get(&key)).copied().unwrap_or_default();
                entities.insert(key, read_entity(reader, self.protocol, mask, key, from)?);
            }
        }
        if known_base.is_none() {
            return Ok(None);
        }

        let frame = Frame { number, player, open_areas, entities };
        if self.frames.len() == FRAMES_KEPT {
            self.frames.pop_front();
        }
        self.frames.push_back(frame.clone());
        Ok(Some(frame))
    }

    /// Only the original protocol tags the parts of a frame.
    fn expect(&self, reader: &mut Reader, wanted: u8) -> Parsed<()> {
        match (self.protocol == Protocol::Original).then(|| reader.u8()).transpose()? {
            Some(found) if found != wanted => Err(Malformed::Invalid { what: "part of a frame", value: found.into() }),
            _ => Ok(()),
        }
    }
}

/// Which fields a delta holds.
#[derive(Clone, Copy)]
struct Mask(u32);

impl Mask {
    fn has(self, bit: u32) -> bool {
        self.0 >> bit & 1 != 0
    }

    /// Overwrites a field if its bit is set.
    fn update<T>(self, bit: u32, field: &mut T, read: impl FnOnce() -> Parsed<T>) -> Parsed<()> {
        if self.has(bit) {
            *field = read()?;
        }
        Ok(())
    }

    /// A number sent in one, two or four bytes, as two bits say.
    fn sized(self, reader: &mut Reader, [narrow, wide]: [u32; 2], old: i32) -> Parsed<i32> {
        match (self.has(narrow), self.has(wide)) {
            (false, false) => Ok(old),
            (true, false) => reader.u8().map(i32::from),
            (false, true) => reader.u16().map(i32::from),
            (true, true) => reader.i32(),
        }
    }
}

/// The frame's number, its base's, and the extra mask of its player state.
fn read_q2pro_numbers(tag: u8, reader: &mut Reader) -> Parsed<(i32, i32, Option<Mask>)> {
    const NUMBER_BITS: u32 = 27;
    const NO_BASE: i32 = 31;
    let packed = reader.i32()?.cast_unsigned();
    let (number, age) = ((packed % (1 << NUMBER_BITS)).cast_signed(), (packed >> NUMBER_BITS).cast_signed());
    let extra = Mask(u32::from(tag >> 5 << 4 | reader.u8()? >> 4));
    Ok((number, if age == NO_BASE { -1 } else { number - age }, Some(extra)))
}

/// Q2PRO's `extra` mask gives bits of their own to some fields that otherwise come with another.
fn read_player(reader: &mut Reader, extra: Option<Mask>, mut state: PlayerState) -> Parsed<PlayerState> {
    let mask = Mask(reader.u16()?.into());
    let with = |bit: u32, extra_bit: u32| Mask(u32::from(mask.has(bit)) << extra_bit);
    let own = |bit: u32, extra_bit: u32| extra.unwrap_or(with(bit, extra_bit));
    let movement = &mut state.movement;
    mask.update(0, &mut movement.kind, || reader.u8().map(Into::into))?;
    for (bit, extra_bit, [x, y, z]) in [(1, 3, &mut movement.origin), (2, 2, &mut movement.velocity)] {
        mask.update(bit, x, || reader.i16())?;
        mask.update(bit, y, || reader.i16())?;
        own(bit, extra_bit).update(extra_bit, z, || reader.i16())?;
    }
    mask.update(3, &mut movement.time, || reader.u8())?;
    mask.update(4, &mut movement.flags, || reader.u8().map(MoveFlags::from_bits_retain))?;
    mask.update(5, &mut movement.gravity, || reader.i16())?;
    mask.update(6, &mut movement.delta_angles, || reader.shorts())?;
    mask.update(7, &mut state.view_offset, || reader.quarters())?;
    mask.update(8, &mut state.view_angles.x, || reader.i16().map(units::short_to_angle))?;
    mask.update(8, &mut state.view_angles.y, || reader.i16().map(units::short_to_angle))?;
    own(8, 4).update(4, &mut state.view_angles.z, || reader.i16().map(units::short_to_angle))?;
    mask.update(9, &mut state.kick_angles, || reader.quarters())?;
    mask.update(12, &mut state.gun, || reader.u8().map(Into::into))?;
    mask.update(13, &mut state.gun_frame, || reader.u8().map(Into::into))?;
    own(13, 0).update(0, &mut state.gun_offset, || reader.quarters())?;
    own(13, 1).update(1, &mut state.gun_angles, || reader.quarters())?;
    mask.update(10, &mut state.blend, || Ok(reader.array()?.map(|byte| f32::from(byte) / 255.0)))?;
    mask.update(11, &mut state.fov, || reader.u8().map(Into::into))?;
    mask.update(14, &mut state.view_flags, || Ok(ViewFlags::from_bits_retain(reader.u8()?.into())))?;
    let stats = Mask(if extra.is_none_or(|extra| extra.has(5)) { reader.i32()?.cast_unsigned() } else { 0 });
    for (bit, stat) in (0..).zip(&mut state.stats) {
        stats.update(bit, stat, || reader.i16())?;
    }
    if extra.is_some_and(|extra| extra.has(6)) {
        let _viewed_client = reader.u8()?;
    }
    Ok(state)
}

fn read_entity_header(reader: &mut Reader) -> Parsed<(Mask, u16)> {
    let mut mask = Mask(reader.u8()?.into());
    for shift in [8, 16, 24] {
        if mask.has(shift - 1) {
            mask.0 |= u32::from(reader.u8()?) << shift;
        }
    }
    let number = if mask.has(8) { reader.u16()? } else { reader.u8()?.into() };
    if usize::from(number) >= MAX_EDICTS {
        return Err(Malformed::Invalid { what: "entity number", value: number.into() });
    }
    Ok((mask, number))
}

fn carried_over(mut state: EntityState) -> EntityState {
    state.old_origin = state.origin;
    state.event = EntityEvent::NONE;
    state
}

fn read_entity(
    reader: &mut Reader,
    protocol: Protocol,
    mask: Mask,
    number: u16,
    from: EntityState,
) -> Parsed<EntityState> {
    let mut state = carried_over(from);
    for (bit, model) in
        [(11, &mut state.model), (20, &mut state.model2), (21, &mut state.model3), (22, &mut state.model4)]
    {
        mask.update(bit, model, || reader.u8().map(Into::into))?;
    }
    mask.update(4, &mut state.frame, || reader.u8().map(Into::into))?;
    mask.update(17, &mut state.frame, || reader.i16().map(Into::into))?;
    state.skin = mask.sized(reader, [16, 25], state.skin)?;
    let effects = mask.sized(reader, [14, 19], state.effects.bits().cast_signed())?;
    state.effects = Effects::from_bits_retain(effects.cast_unsigned());
    state.render = RenderFlags::from_bits_retain(mask.sized(reader, [12, 18], state.render.bits())?);
    for (axis, bit) in [0, 1, 9].into_iter().enumerate() {
        mask.update(bit, &mut state.origin[axis], || Ok(f32::from(reader.i16()?) / 8.0))?;
    }
    for (axis, bit) in [10, 2, 3].into_iter().enumerate() {
        mask.update(bit, &mut state.angles[axis], || Ok(f32::from(reader.u8()?.cast_signed()) * (360.0 / 256.0)))?;
    }
    mask.update(24, &mut state.old_origin, || reader.position())?;
    mask.update(26, &mut state.sound, || reader.u8().map(Into::into))?;
    mask.update(5, &mut state.event, || reader.u8().map(Into::into))?;
    let mut solid = state.packed_solid();
    mask.update(
        27,
        &mut solid,
        || if protocol == Protocol::Q2pro { reader.i32() } else { reader.u16().map(Into::into) },
    )?;
    Ok(state.as_received(number, solid))
}
