//! Points and percent scores, as the classic mod counts them.

use serde::{Deserialize, Serialize};

/// How many places on a board earn points.
pub const SCORING_PLACES: usize = 15;

/// The points for places 1 to 15.
pub const POINTS: [u32; SCORING_PLACES] = [25, 20, 16, 13, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];

/// The points for a place, counted from 1.
pub fn points(place: u32) -> u32 {
    index(place).map_or(0, |index| POINTS[index])
}

fn index(place: u32) -> Option<usize> {
    (place as usize).checked_sub(1).filter(|&index| index < SCORING_PLACES)
}

/// A player's places over all maps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Scorecard {
    /// How often the player holds each of places 1 to 15.
    pub places: [u32; SCORING_PLACES],
    /// How many maps the player has finished, at any place.
    pub maps: u32,
}

/// The name that a [`Scorecard`] was released under.
pub type Standing = Scorecard;

impl Scorecard {
    /// Counts one more finished map, on which the player holds `place` (from 1).
    pub fn add(&mut self, place: u32) {
        self.maps += 1;
        if let Some(index) = index(place) {
            self.places[index] += 1;
        }
    }

    /// The total points.
    pub fn points(&self) -> u32 {
        self.places.iter().zip(POINTS).map(|(count, points)| count * points).sum()
    }

    /// The share of the points that first places on all finished maps would give, from 0 to 100.
    /// `None` until the player has over 10 firsts, 50 scoring places or 100 maps.
    pub fn percent(&self) -> Option<f64> {
        let placings: u32 = self.places.iter().sum();
        let qualifies = self.places[0] > 10 || placings > 50 || self.maps > 100;
        qualifies.then(|| percent(self.points(), self.maps * POINTS[0]))
    }
}

/// `part` as a percentage of `whole`, and 0 of nothing.
pub fn percent(part: u32, whole: u32) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * f64::from(part) / f64::from(whole) }
}
