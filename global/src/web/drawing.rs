//! The coordinates of what pages draw as SVG.

use jump_runs::RunTime;
use jump_runs::api::BoardRow;

use crate::records::paths::Point;

/// The history of a record, in percent of the chart's width and height.
pub struct HistoryChart {
    /// A line that steps down at each record.
    pub line: String,
    pub marks: Vec<(f64, f64, BoardRow)>,
    pub slowest: RunTime,
    pub fastest: RunTime,
    pub first_day: String,
}

impl HistoryChart {
    /// `None` until there is a history: two records.
    pub fn of(history: &[BoardRow], now_ms: i64) -> Option<Self> {
        let [first, .., last] = history else { return None };
        let span_ms = (now_ms.max(last.date.ms()) - first.date.ms()).max(1) as f64;
        let gain_ms = (first.time - last.time).ms().max(1) as f64;
        let mark = |row: &BoardRow| {
            let x = 2.0 + 96.0 * (row.date.ms() - first.date.ms()) as f64 / span_ms;
            (x, 10.0 + 75.0 * (first.time - row.time).ms() as f64 / gain_ms, row.clone())
        };
        let marks: Vec<_> = history.iter().map(mark).collect();
        let steps: String = marks.iter().map(|(x, y, _)| format!("H{x:.2}V{y:.2}")).collect();
        Some(Self {
            line: format!("M2 10{steps}H100"),
            marks,
            slowest: first.time,
            fastest: last.time,
            first_day: first.date.day(),
        })
    }
}

/// A path from above, fitted to a picture of 320 by 200.
pub struct Outline {
    pub line: String,
    pub start: (f32, f32),
    pub finish: (f32, f32),
}

impl Outline {
    const SIZE: [f32; 2] = [320.0, 200.0];
    const MARGIN: f32 = 18.0;

    /// The path has at least one point.
    pub fn of(path: &[Point]) -> Self {
        let bounds = [0, 1].map(|axis| {
            let values = path.iter().map(|point| point.origin[axis]);
            values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
        });
        let fit = |axis: usize| (Self::SIZE[axis] - 2.0 * Self::MARGIN) / (bounds[axis].1 - bounds[axis].0).max(64.0);
        let scale = fit(0).min(fit(1));
        let offset =
            |point: &Point, axis: usize| (point.origin[axis] - bounds[axis].0.midpoint(bounds[axis].1)) * scale;
        let place = |point: &Point| (Self::SIZE[0] / 2.0 + offset(point, 0), Self::SIZE[1] / 2.0 - offset(point, 1));
        let stroke = |(index, point): (usize, &Point)| {
            let (x, y) = place(point);
            format!("{}{x:.1} {y:.1}", if index == 0 || point.snapped { 'M' } else { 'L' })
        };
        Self {
            line: path.iter().enumerate().map(stroke).collect(),
            start: place(&path[0]),
            finish: place(&path[path.len() - 1]),
        }
    }
}
