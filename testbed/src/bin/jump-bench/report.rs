//! Figures, and the Markdown tables that they are printed in.

use std::fs;
use std::time::Duration;

use jump_testbed::host::Engine;

pub fn machine(engine: &Engine) {
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    println!(
        "{} on {cores} cores of {}, load {}. Times are in milliseconds.",
        engine.program().file_name().unwrap_or_default().display(),
        model.map_or("an unknown processor", |(_, name)| name),
        load.split(' ').next().unwrap_or_default(),
    );
    if cfg!(debug_assertions) {
        println!("This is a debug build, so the figures mean nothing: use scripts/bench.");
    }
}

pub fn table(title: &str, header: &[&str], rows: &[Vec<String>]) {
    let header: Vec<String> = header.iter().map(|&name| name.to_owned()).collect();
    let width = |column: usize| rows.iter().chain([&header]).map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..header.len()).map(width).collect();
    let print = |cells: &[String]| {
        let padded = cells.iter().zip(&widths).enumerate().map(|(column, (cell, width))| match column {
            0 => format!("{cell:<width$}"),
            _ => format!("{cell:>width$}"),
        });
        println!("| {} |", padded.collect::<Vec<_>>().join(" | "));
    };
    println!("\n### {title}\n");
    print(&header);
    print(&widths.iter().map(|&width| "-".repeat(width)).collect::<Vec<_>>());
    rows.iter().for_each(|row| print(row));
}

pub fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

/// Measurements of one thing, in order of size.
pub struct Sample(Vec<f64>);

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        Self(values)
    }
}

impl Sample {
    /// The value that this percentage of the measurements does not exceed.
    pub fn percentile(&self, percent: usize) -> f64 {
        self.0.get((self.0.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(f64::NAN)
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    /// The median and a higher percentile, as one cell.
    pub fn cell(&self, percent: usize, decimals: usize) -> String {
        format!("{:.decimals$} / {:.decimals$}", self.median(), self.percentile(percent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let sample: Sample = (1..=200).rev().map(f64::from).collect();
        assert_eq!([50, 99, 100].map(|percent| sample.percentile(percent)), [100.0, 198.0, 200.0]);
    }
}
