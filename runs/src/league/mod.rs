//! The rules of what stands beside classic's points. A lone server and the global service both follow them.

pub mod cups;
pub mod days;
pub mod mastery;
pub mod medals;
pub mod rivalry;
pub mod tags;
pub mod tiers;

pub use cups::Cup;
pub use days::{Day, Season};
pub use medals::{Medal, MedalTimes};
pub use tags::Tag;
pub use tiers::Tier;

/// `1st`, `2nd`, `11th`.
pub fn ordinal(place: u32) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}
