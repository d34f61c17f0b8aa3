//! Aligned columns for a terminal.

use std::io::{self, Write};

/// Prints rows under their headings. A heading that starts with `>` aligns its column to the right.
pub fn print<const N: usize>(headings: [&str; N], rows: &[[String; N]]) -> io::Result<()> {
    let titles = headings.map(|heading| heading.trim_start_matches('>').to_owned());
    let lines = || [&titles].into_iter().chain(rows);
    let widths: [usize; N] = std::array::from_fn(|i| lines().map(|line| line[i].chars().count()).max().unwrap_or(0));
    let mut out = io::stdout().lock();
    for line in lines() {
        let cells = line.iter().zip(headings).zip(widths).map(|((cell, heading), width)| {
            if heading.starts_with('>') { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
