//! Names the stretch of a run in which it lost most time to another, and that in which it gained most.

use serde::Serialize;

/// Less than this can come of two lines through one place, or of the hops between an imported replay's frames.
const LEAST_MS: i64 = 30;
const LEAST_ESTIMATE_MS: i64 = 120;
/// A stretch must change the gap by this share of its own length more than the run usually does.
const STEEPNESS: f64 = 0.01;

/// A stretch of a run, and how much the gap changed in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, utoipa::ToSchema)]
pub struct Finding {
    pub from_ms: u32,
    pub to_ms: u32,
    /// Negative for time gained.
    pub lost_ms: i64,
}

/// The greatest loss and the greatest gain, where they are worth a word. `gaps` has the gap at each moment.
pub fn find(gaps: &[(u32, i64)], is_estimate: bool) -> Vec<Finding> {
    let least = if is_estimate { LEAST_ESTIMATE_MS } else { LEAST_MS };
    let slope = |pair: &[(u32, i64)]| (pair[1].1 - pair[0].1) as f64 / f64::from((pair[1].0 - pair[0].0).max(1));
    let mut slopes: Vec<f64> = gaps.windows(2).map(slope).collect();
    slopes.sort_by(f64::total_cmp);
    let usual = slopes.get(slopes.len() / 2).copied().unwrap_or(0.0);
    let greatest = |sign: f64| {
        let is_worth_a_word = |found: &Finding| found.lost_ms * sign as i64 >= least;
        // Where nothing stands out, the time went little by little.
        let tolls = [(usual * sign).max(0.0) + STEEPNESS, f64::EPSILON.sqrt()];
        let [steep, gradual] = tolls.map(|toll| steepest(gaps, sign, toll).filter(is_worth_a_word));
        steep.filter(|steep| gradual.is_none_or(|gradual| 4 * steep.lost_ms.abs() >= gradual.lost_ms.abs())).or(gradual)
    };
    [1.0, -1.0].into_iter().filter_map(greatest).collect()
}

/// The stretch in which the gap moved most one way, less a toll for each millisecond that keeps it short.
fn steepest(gaps: &[(u32, i64)], sign: f64, toll: f64) -> Option<Finding> {
    let worth = |(ms, gap): (u32, i64)| sign * gap as f64 - toll * f64::from(ms);
    let (mut lowest, mut most, mut found) = (*gaps.first()?, 0.0, None);
    for &point in gaps {
        let rise = worth(point) - worth(lowest);
        if rise <= 0.0 {
            lowest = point;
        } else if rise > most {
            (most, found) = (rise, Some(Finding { from_ms: lowest.0, to_ms: point.0, lost_ms: point.1 - lowest.1 }));
        }
    }
    found
}
