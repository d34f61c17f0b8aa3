//! What each of the 32 STAT slots is for.
//!
//! Stats travel in frames and the bar in a reliable message, so around a change a client runs one bar on another's
//! stats. An out-of-range picture or configstring would disconnect it. Each slot therefore holds one kind of value in
//! every bar, and that is the kind that classic's bar reads from it.

/// Q2PRO can colour the crosshair by it. Classic's bar holds 0 here while no health is missing.
pub const HEALTH: usize = 1;
/// Bit 0 shows the last layout.
pub const LAYOUTS: usize = 13;
/// The score that server browsers show.
pub const FRAGS: usize = 14;

pub(crate) const SPEED: usize = 7;
pub(crate) const SECONDS: usize = 17;
pub(crate) const TENTHS: usize = 19;
pub(crate) const FPS: usize = 23;
pub(crate) const TIME_LEFT: usize = 28;
pub const WEAPON: usize = 6;
/// Left or right, forward or back, jump or crouch, and attack.
pub(crate) const KEYS: [usize; 4] = [20, 21, 22, 25];
pub(crate) const STATUS: [usize; 4] = [24, 26, 30, 31];

/// The standard bar gives these out as they are asked for.
pub(crate) const FREE_NUMBERS: [usize; 2] = [3, 15];
pub(crate) const FREE_TEXTS: [usize; 13] = [0, 4, 5, 12, 16, 29, 2, 9, 10, 11, 8, 18, 27];
/// Classic's bar draws a block only while these are not 0, so they are 0 while their text is empty.
pub(crate) const CONDITIONAL_TEXTS: [usize; 3] = [8, 18, 27];

/// The text of slot n is the configstring n places into the range that games may use freely.
pub(crate) fn text_string(slot: usize) -> u16 {
    1568 + slot as u16
}

/// What a line of text is about. That decides which of classic's places it goes to, and where there are more lines
/// than places, the earlier topic wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// From here to `Medal`: the four status lines at the bottom, which both bars have. 16 characters fit.
    Warning,
    Mode,
    Race,
    Checkpoints,
    Laps,
    Playback,
    Heat,
    Gap,
    Ammo,
    Best,
    Record,
    Medal,
    /// This and the next share the line for a player's name.
    Watched,
    AimedAt,
    /// Four lines at the left.
    Vote,
    MapCount,
    AddedTime,
}

/// Each group of places, with the last topic that goes there.
pub(crate) const PLACES: [(Topic, &[usize]); 5] = [
    (Topic::Medal, &STATUS),
    (Topic::AimedAt, &[27]),
    (Topic::Vote, &[8, 2, 11, 9]),
    (Topic::MapCount, &[18]),
    (Topic::AddedTime, &[10]),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slot_holds_one_kind_of_value() {
        let single = [HEALTH, LAYOUTS, FRAGS, SPEED, SECONDS, TENTHS, FPS, TIME_LEFT, WEAPON];
        let mut slots = [&single[..], &KEYS, &STATUS, &FREE_NUMBERS, &FREE_TEXTS].concat();
        slots.sort_unstable();
        assert_eq!(slots, Vec::from_iter(0..32));
        assert!(PLACES[1..].iter().flat_map(|(_, slots)| *slots).all(|slot| FREE_TEXTS.contains(slot)));
    }
}
