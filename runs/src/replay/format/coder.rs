//! Adaptive binary arithmetic coding.
//!
//! A command has about ten bits of news in it, spread over eleven fields. A byte-wise compressor spends more than
//! that on a run of a few seconds; this spends a fraction of a bit on a field that did as predicted.
//!
//! Each model is written once for both directions: it passes a value to the [`Coder`] and goes on with the value
//! that comes back, which is the same one when encoding and the stored one when decoding.

use super::{DecodeError, pack, take};
use crate::replay::{MAX_SAMPLES, Track};

/// A section is padded to a byte for this many items, so that a small file cannot claim much memory.
const ITEMS_PER_BYTE: usize = 16;

/// Predicts each item of a track from those before it.
pub trait Model {
    type Item: Copy + Default;

    fn code(&mut self, coder: &mut impl Coder, item: Self::Item) -> Self::Item;
}

pub fn encode<M: Model>(mut model: M, items: &Track<M::Item>) -> Vec<u8> {
    let mut encoder = Encoder::default();
    for &item in items.iter() {
        model.code(&mut encoder, item);
    }
    let mut bytes = encoder.finish();
    bytes.resize(bytes.len().max(items.len().div_ceil(ITEMS_PER_BYTE)), 0);
    [pack(&(items.len() as u32)), bytes].concat()
}

pub fn decode<M: Model>(mut model: M, section: &[u8]) -> Result<Track<M::Item>, DecodeError> {
    let (count, bytes): (u32, _) = take(section)?;
    if count as usize > MAX_SAMPLES {
        return Err(DecodeError::TooLarge { what: "commands, samples or frames", limit: MAX_SAMPLES });
    }
    if count as usize > bytes.len() * ITEMS_PER_BYTE {
        return Err(DecodeError::Malformed("a section claims more than it holds"));
    }
    let mut decoder = Decoder::new(bytes);
    Ok((0..count).map(|_| model.code(&mut decoder, M::Item::default())).collect())
}

/// One direction of the coding.
pub trait Coder {
    fn bit(&mut self, odds: &mut Odds, bit: bool) -> bool;
}

/// The learned chance that one decision comes out true.
#[derive(Clone, Copy)]
pub struct Odds {
    /// In 65,536ths.
    chance: u16,
    /// The next outcome gets one part in this many: early ones teach more.
    inertia: u16,
}

impl Default for Odds {
    fn default() -> Self {
        Self { chance: 1 << 15, inertia: 2 }
    }
}

impl Odds {
    const MAX_INERTIA: u16 = 128;

    fn learn(&mut self, bit: bool) {
        if bit {
            self.chance += (u16::MAX - self.chance) / self.inertia;
        } else {
            self.chance -= self.chance / self.inertia;
        }
        self.inertia = (self.inertia + 1).min(Self::MAX_INERTIA);
    }
}

/// The learned distribution of one whole number: zero or not, its sign, its length in bits, then those bits.
#[derive(Clone)]
pub struct Number {
    nonzero: Odds,
    negative: Odds,
    longer: [Odds; 32],
    /// For each length, a tree over the leading bits. Node 0 serves all later bits.
    bits: [[Odds; 32]; 32],
}

impl Default for Number {
    fn default() -> Self {
        let odds = Odds::default();
        // The bits within a length start out as believably even, or learning them would cost more than it saves.
        let even = Odds { inertia: 6, ..odds };
        Self { nonzero: odds, negative: odds, longer: [odds; 32], bits: [[even; 32]; 32] }
    }
}

impl Number {
    pub fn code(&mut self, coder: &mut impl Coder, value: i32) -> i32 {
        if !coder.bit(&mut self.nonzero, value != 0) {
            return 0;
        }
        let negative = coder.bit(&mut self.negative, value < 0);
        let wanted = value.unsigned_abs();
        let mut length = 0;
        while length < 31 && coder.bit(&mut self.longer[length], wanted >> length > 1) {
            length += 1;
        }
        let mut magnitude = 1u32;
        for place in (0..length).rev() {
            let node = if magnitude < 32 { magnitude as usize } else { 0 };
            let bit = coder.bit(&mut self.bits[length][node], (wanted >> place) & 1 == 1);
            magnitude = magnitude << 1 | u32::from(bit);
        }
        if negative { (magnitude as i32).wrapping_neg() } else { magnitude as i32 }
    }

    /// Codes a 16-bit value as its wrapping distance from a prediction.
    pub fn code_i16(&mut self, coder: &mut impl Coder, value: i16, predicted: i16) -> i16 {
        predicted.wrapping_add(self.code(coder, value.wrapping_sub(predicted).into()) as i16)
    }

    /// Codes a byte as its wrapping distance from a prediction.
    pub fn code_u8(&mut self, coder: &mut impl Coder, value: u8, predicted: u8) -> u8 {
        predicted.wrapping_add(self.code(coder, (value.wrapping_sub(predicted) as i8).into()) as u8)
    }

    /// Codes a 32-bit value as its wrapping distance from a prediction.
    pub fn code_u32(&mut self, coder: &mut impl Coder, value: u32, predicted: u32) -> u32 {
        predicted.wrapping_add(self.code(coder, value.wrapping_sub(predicted) as i32) as u32)
    }
}

/// The 32-bit values that the decisions so far leave possible.
struct Interval {
    low: u32,
    high: u32,
}

impl Default for Interval {
    fn default() -> Self {
        Self { low: 0, high: u32::MAX }
    }
}

impl Interval {
    /// The highest value that means true.
    fn split(&self, odds: &Odds) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(odds.chance)) >> 16) as u32
    }

    fn narrow(&mut self, odds: &mut Odds, bit: bool) {
        let split = self.split(odds);
        if bit {
            self.high = split;
        } else {
            self.low = split + 1;
        }
        odds.learn(bit);
    }

    /// Takes off the top byte once both ends agree on it.
    fn shift(&mut self) -> Option<u8> {
        let top = self.low >> 24;
        (top == self.high >> 24).then(|| {
            self.low <<= 8;
            self.high = self.high << 8 | 0xff;
            top as u8
        })
    }
}

#[derive(Default)]
pub struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
}

impl Encoder {
    pub fn finish(mut self) -> Vec<u8> {
        // The ends differ in their top byte, so the higher one followed by zeros lies between them.
        self.bytes.push((self.interval.high >> 24) as u8);
        self.bytes
    }
}

impl Coder for Encoder {
    fn bit(&mut self, odds: &mut Odds, bit: bool) -> bool {
        self.interval.narrow(odds, bit);
        while let Some(byte) = self.interval.shift() {
            self.bytes.push(byte);
        }
        bit
    }
}

struct Decoder<'a> {
    interval: Interval,
    value: u32,
    unread: std::slice::Iter<'a, u8>,
}

impl<'a> Decoder<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { interval: Interval::default(), value: 0, unread: bytes.iter() };
        (0..4).for_each(|_| decoder.read_byte());
        decoder
    }

    fn read_byte(&mut self) {
        self.value = self.value << 8 | self.unread.next().map_or(0, |&byte| u32::from(byte));
    }
}

impl Coder for Decoder<'_> {
    fn bit(&mut self, odds: &mut Odds, _: bool) -> bool {
        let bit = self.value <= self.interval.split(odds);
        self.interval.narrow(odds, bit);
        while self.interval.shift().is_some() {
            self.read_byte();
        }
        bit
    }
}
