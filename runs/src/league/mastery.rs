//! The ranking in which every finish counts, by its map's tier and its nearness to the record.

use super::Tier;
use super::tiers::nearness;
use crate::RunTime;

/// What the record is worth in each tier. Most maps are easy, so the steps must be steep.
pub const WORTH: [u32; 5] = [10, 30, 100, 300, 1000];

/// A fifth of the tier's worth for finishing, and the rest by the square of the nearness to the record.
pub fn points(tier: Tier, time: RunTime, record: RunTime) -> u32 {
    let nearness = nearness(time, record).min(1000) as u64;
    let millionths = 200_000 + nearness * nearness * 4 / 5;
    ((u64::from(WORTH[usize::from(tier.number()) - 1]) * millionths + 500_000) / 1_000_000) as u32
}
