//! The part of a report that says whose records and points change.

use std::io::{self, Write};

use jump_sql::import::{Changes, Record};

use crate::table;

pub fn print(Changes { records, points, was_empty }: &Changes) -> io::Result<()> {
    let mut out = io::stdout();
    if records.is_empty() && points.is_empty() {
        return writeln!(out, "\nNo record changes, and nobody's points.");
    }
    // Listing them would only repeat the source.
    if *was_empty {
        return writeln!(out, "\nMaps that get a record: {}. Players who get points: {}.", records.len(), points.len());
    }
    writeln!(out, "\nRecords that change: {}", records.len())?;
    if !records.is_empty() {
        let shown = |record: &Record| record.map_or("none".to_owned(), |(player, time)| format!("{time} by {player}"));
        let rows: Vec<_> = records.iter().map(|(map, old, new)| [map.to_string(), shown(old), shown(new)]).collect();
        table::print(["Map", "Before", "After"], &rows)?;
    }
    writeln!(out, "\nPlayers whose points change: {}", points.len())?;
    let row = |&(player, old, new): &(_, u32, u32)| {
        [format!("{player}"), old.to_string(), new.to_string(), format!("{:+}", i64::from(new) - i64::from(old))]
    };
    let rows: Vec<_> = points.iter().map(row).collect();
    if rows.is_empty() { Ok(()) } else { table::print(["Name", ">Before", ">After", ">Change"], &rows) }
}
