//! What is printed about each run, and about all of them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use jump_runs::api::Flag;
use jump_runs::{Clock, MapName, PlayerName, Run, RunId, RunTime, Verdict};
use serde::Serialize;

#[derive(Default)]
pub struct Report {
    as_json: bool,
    verified: usize,
    mismatched: usize,
    unverifiable: usize,
    /// Imported runs, which can be tens of thousands, by why they cannot be verified.
    imported: BTreeMap<String, usize>,
}

/// A run's line in JSON. The field names are a public interface.
#[derive(Serialize)]
struct Line<'a> {
    run_id: RunId,
    map: &'a MapName,
    name: PlayerName,
    time_ms: RunTime,
    #[serde(flatten)]
    verdict: &'a Verdict,
    flags: &'a [Flag],
}

impl Report {
    pub fn new(as_json: bool) -> Self {
        Self { as_json, ..Self::default() }
    }

    pub fn add(&mut self, run: &Run, verdict: &Verdict, flags: &[Flag]) -> io::Result<()> {
        match verdict {
            Verdict::Verified => self.verified += 1,
            Verdict::Mismatch { .. } => self.mismatched += 1,
            Verdict::Unverifiable { .. } => self.unverifiable += 1,
        }
        let mut out = io::stdout().lock();
        if self.as_json {
            let line = Line { run_id: run.id, map: &run.map, name: run.player, time_ms: run.time, verdict, flags };
            return writeln!(out, "{}", serde_json::to_string(&line)?);
        }
        if let (Clock::Imported, Verdict::Unverifiable { reason }, []) = (run.clock, verdict, flags) {
            *self.imported.entry(reason.clone()).or_default() += 1;
            return Ok(());
        }
        writeln!(
            out,
            "{:20} {:15} {:>9}  {verdict}",
            run.map.to_string(),
            run.player.to_string(),
            run.time.to_string()
        )?;
        flags.iter().try_for_each(|flag| writeln!(out, "    for review, {}: {}", flag.kind, flag.detail))
    }

    /// Only a mismatch is a failure.
    pub fn conclude(self) -> io::Result<ExitCode> {
        let Self { as_json, verified, mismatched, unverifiable, imported } = self;
        if !as_json {
            for (reason, count) in imported {
                writeln!(io::stdout(), "{count} x unverifiable: {reason}")?;
            }
            writeln!(io::stdout(), "{verified} verified, {mismatched} mismatched, {unverifiable} unverifiable")?;
        }
        Ok(if mismatched == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
