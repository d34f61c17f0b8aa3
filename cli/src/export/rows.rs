//! Boards and runs as CSV or JSON, written a row at a time.

use std::io::Write;

use jump_runs::{Extras, MapName, PlayerName, Run, Verdict};
use jump_sql::Page;
use jump_sql::boards::GetBoard;
use jump_sql::export::Snapshot;
use jump_sql::runs::StoredRun;
use serde::Serialize;

use crate::times::Line;

pub enum Table {
    Csv(Box<csv::Writer<Box<dyn Write>>>),
    Json { out: Box<dyn Write>, rows: u64 },
}

#[derive(Serialize)]
struct BoardLine<'a> {
    map: &'a MapName,
    #[serde(flatten)]
    line: Line,
}

#[derive(Serialize)]
struct RunLine<'a> {
    /// Who is credited, after renames and merges.
    name: PlayerName,
    #[serde(flatten)]
    run: &'a Run,
    #[serde(skip_serializing_if = "Extras::is_empty")]
    extras: Extras,
    completions: u32,
    removed: bool,
    verdict: Option<&'static str>,
}

const COLUMNS: [&str; 9] = ["map", "name", "name_hex", "seconds", "date", "completions", "clock", "verdict", "run_id"];

impl Table {
    pub fn csv(out: Box<dyn Write>) -> Self {
        Self::Csv(Box::new(csv::Writer::from_writer(out)))
    }

    pub fn json(out: Box<dyn Write>) -> Self {
        Self::Json { out, rows: 0 }
    }

    pub fn write_boards(&mut self, snapshot: &Snapshot) -> anyhow::Result<()> {
        self.heading(&["rank"])?;
        for map in snapshot.maps_with_times()? {
            for entry in snapshot.run(GetBoard::new(map.clone(), Page::ALL))?.entries.rows {
                let run = Run {
                    id: entry.run,
                    clock: entry.clock,
                    ..Run::imported(entry.player, map.clone(), entry.time, entry.date)
                };
                let shared = cells(entry.player, &run, entry.completions, entry.verdict.as_ref());
                self.row(&BoardLine { map: &map, line: Line::from(&entry) }, shared, &[entry.rank.to_string()])?;
            }
        }
        Ok(())
    }

    pub fn write_runs(&mut self, snapshot: &Snapshot) -> anyhow::Result<()> {
        self.heading(&["team", "unranked", "removed", "command_seconds", "wall_seconds"])?;
        snapshot.each_run(|name, StoredRun { run, extras, completions, verdict, removed, .. }| {
            let more = [
                run.team.to_string(),
                run.unranked.map(|reason| reason.to_string()).unwrap_or_default(),
                removed.to_string(),
                run.command_time.map(|time| time.to_string()).unwrap_or_default(),
                run.wall_time.to_string(),
            ];
            let line = RunLine {
                name,
                run: &run,
                extras,
                completions,
                removed,
                verdict: verdict.as_ref().map(Verdict::as_str),
            };
            self.row(&line, cells(name, &run, completions, verdict.as_ref()), &more)
        })
    }

    pub fn finish(self) -> std::io::Result<()> {
        match self {
            Self::Csv(mut out) => out.flush(),
            Self::Json { mut out, rows } => {
                out.write_all(if rows == 0 { b"[]\n" } else { b"\n]\n" })?;
                out.flush()
            }
        }
    }

    fn heading(&mut self, more: &[&str]) -> anyhow::Result<()> {
        if let Self::Csv(out) = self {
            out.write_record(COLUMNS.iter().chain(more))?;
        }
        Ok(())
    }

    fn row(&mut self, object: &impl Serialize, cells: [String; 9], more: &[String]) -> anyhow::Result<()> {
        match self {
            // The I/O error itself, so that a closed pipe is recognised.
            Self::Csv(out) => out.write_record(cells.iter().chain(more)).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => std::io::Error::other(format!("{other:?}")),
            })?,
            Self::Json { out, rows } => {
                write!(out, "{}\n{}", if *rows == 0 { '[' } else { ',' }, serde_json::to_string(object)?)?;
                *rows += 1;
            }
        }
        Ok(())
    }
}

fn cells(name: PlayerName, run: &Run, completions: u32, verdict: Option<&Verdict>) -> [String; 9] {
    [
        inert(run.map.as_str()),
        inert(&name.to_string()),
        // With the prefix, no spreadsheet takes it for a number.
        format!("x{}", hex::encode(name.as_bytes())),
        run.time.to_string(),
        run.date.to_string(),
        completions.to_string(),
        run.clock.to_string(),
        verdict.map(Verdict::as_str).unwrap_or_default().to_owned(),
        run.id.to_string(),
    ]
}

/// Puts an apostrophe before anything that a spreadsheet would run as a formula. Some split cells at semicolons too.
fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text.split(';').map(guard).collect::<Vec<_>>().join(";")
}
