//! `jumpctl verify --outdated`: the bests that earlier rules may have made faster than is now possible.

use std::io::{self, Write};

use jump_runs::replay::Replay;
use jump_runs::{MapName, PlayerName, RunId, RunTime};
use jump_verifier::Verifier;
use serde::Serialize;

use super::Args;

pub struct Survey {
    pub verifier: Verifier,
    as_json: bool,
    seen: usize,
    listed: usize,
    unknown: usize,
}

/// A run's line. The field names are a public interface.
#[derive(Serialize)]
pub struct Best {
    pub run_id: RunId,
    pub map: MapName,
    pub name: PlayerName,
    pub time_ms: RunTime,
}

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    best: Best,
    faults: Vec<&'static str>,
    /// Why nothing can be said of the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    unknown: Option<String>,
}

impl Survey {
    pub fn new(args: &Args) -> anyhow::Result<Self> {
        Ok(Self { verifier: args.verifier()?, as_json: args.json, seen: 0, listed: 0, unknown: 0 })
    }

    /// Looks at a best that was set on q2jump, given the bytes of its replay if there are any.
    pub fn add(&mut self, best: Best, replay: Option<Vec<u8>>) -> anyhow::Result<()> {
        let faults = match replay.as_deref().map(Replay::decode) {
            Some(Ok(replay)) => self.verifier.old_advantages(&replay)?,
            Some(Err(error)) => Err(error.to_string()),
            None => Err("it has no replay".to_owned()),
        };
        self.seen += 1;
        let line = match faults {
            Ok(faults) if faults.is_empty() => return Ok(()),
            Ok(faults) => Line { best, faults, unknown: None },
            Err(reason) => Line { best, faults: Vec::new(), unknown: Some(reason) },
        };
        *if line.unknown.is_some() { &mut self.unknown } else { &mut self.listed } += 1;

        let mut out = io::stdout().lock();
        if self.as_json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&line)?)?);
        }
        let Best { run_id, map, name, time_ms } = line.best;
        writeln!(out, "{:20} {:15} {:>9}  {run_id}", map.to_string(), name.to_string(), time_ms.to_string())?;
        line.faults.iter().try_for_each(|fault| writeln!(out, "    {fault}"))?;
        Ok(line.unknown.iter().try_for_each(|reason| writeln!(out, "    cannot tell: {reason}"))?)
    }

    pub fn conclude(self) -> io::Result<()> {
        let Self { as_json, seen, listed, unknown, .. } = self;
        if as_json {
            return Ok(());
        }
        writeln!(io::stdout(), "{listed} of {seen} bests may have gained by earlier rules; {unknown} cannot be told")
    }
}
