//! `jumpctl replay info`.

use std::io::{self, Write};

use jump_runs::{
    RunTime,
    replay::{EventKind, Header, Rates, Replay, Sample, Setup},
    text,
};
use serde::Serialize;

use super::{Loaded, Source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

/// The field names are a public interface.
#[derive(Serialize)]
struct Info<'a> {
    #[serde(flatten)]
    header: &'a Header,
    bytes: usize,
    recorded_ms: u32,
    samples: usize,
    commands: usize,
    server_frames: usize,
    top_speed: u32,
    teleports: usize,
    shots: usize,
    rates: Vec<Rates>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let Loaded { replay, bytes } = args.source.load()?;
    let info = Info::of(&replay, bytes.len());
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&info)?)?;
    } else {
        for (label, value) in info.run_lines().into_iter().chain(info.recording_lines()) {
            writeln!(out, "{label:<12} {value}")?;
        }
    }
    Ok(())
}

type Line = (&'static str, String);

impl<'a> Info<'a> {
    fn of(replay: &'a Replay, bytes: usize) -> Self {
        let kinds = || replay.events.iter().map(|event| event.kind);
        Self {
            header: &replay.header,
            bytes,
            recorded_ms: (replay.last_moment() - replay.moment_of(0)) as u32,
            samples: replay.path.len(),
            commands: replay.inputs.as_ref().map_or(0, |inputs| inputs.commands.len()),
            server_frames: replay.inputs.as_ref().map_or(0, |inputs| inputs.frames.len()),
            top_speed: replay.path.iter().map(Sample::speed).fold(0.0, f32::max) as u32,
            teleports: kinds().filter(|kind| matches!(kind, EventKind::Teleport { .. })).count(),
            shots: kinds().filter(|kind| matches!(kind, EventKind::Shot { .. } | EventKind::Hitscan { .. })).count(),
            rates: kinds()
                .filter_map(|kind| if let EventKind::Rates(rates) = kind { Some(rates) } else { None })
                .collect(),
        }
    }

    fn run_lines(&self) -> Vec<Line> {
        let run = &self.header.run;
        let version = run.fingerprint.map_or("unknown".to_owned(), |fingerprint| fingerprint.id().short());
        let command_time = run.command_time.map_or("none".to_owned(), |time| time.to_string());
        let mut lines = vec![
            ("Player", format!("{} ({})", run.player, run.team)),
            ("Map", format!("{} (version {version})", run.map)),
            ("Time", format!("{} ({} clock)", run.time, run.clock)),
            ("Clocks", format!("command {command_time}, wall {}", run.wall_time)),
            ("Date", run.date.to_string()),
            ("Run", run.id.to_string()),
        ];
        lines.extend(run.unranked.map(|reason| ("Not ranked", reason.explanation().to_owned())));
        if !run.splits.is_empty() {
            lines.push(("Splits", run.splits.iter().map(RunTime::to_string).collect::<Vec<_>>().join(" ")));
        }
        lines.extend(self.header.extras.to_json().map(|json| ("Extras", text::plain(json.as_bytes()))));
        lines
    }

    fn recording_lines(&self) -> Vec<Line> {
        let mut lines = self.header.setup.iter().flat_map(setup_lines).collect::<Vec<_>>();
        lines.extend(self.rates.last().map(|&rates| ("Frame rate", describe(rates, self.rates.len() - 1))));
        let inputs = match self.commands {
            0 => "none: it can be watched but not verified".to_owned(),
            commands => format!("{commands} commands, {} server frames", self.server_frames),
        };
        let cut = if self.header.span.finish.is_none() { ", cut before the finish" } else { "" };
        let per_second = self.bytes as f64 / self.header.run.time.seconds().max(1.0);
        lines.extend([
            ("Inputs", inputs),
            ("Path", format!("{} samples over {} s{cut}", self.samples, RunTime::from_ms(self.recorded_ms))),
            ("Play", format!("top speed {}, teleports {}, shots {}", self.top_speed, self.teleports, self.shots)),
            ("Size", format!("{} bytes, {per_second:.0} for each second of the run", self.bytes)),
        ]);
        lines
    }
}

fn setup_lines(setup: &Setup) -> [Line; 4] {
    let shown =
        |words: &str| if words.is_empty() { "unknown".to_owned() } else { text::plain(&text::to_bytes_lossy(words)) };
    let movement = &setup.movement;
    [
        ("Game", format!("q2jump {}, rules {}", shown(&setup.game_version), setup.rules_version)),
        ("Engine", shown(&setup.engine)),
        ("Client", format!("{}, protocol {}", shown(&setup.client.version), setup.client.protocol)),
        (
            "Movement",
            format!(
                "airaccelerate {}, strafejump_hack {}, waterjump_hack {}, qwmod {}",
                movement.air_accelerate,
                u8::from(movement.strafejump_hack),
                u8::from(movement.waterjump_hack),
                movement.qw_mode
            ),
        ),
    ]
}

fn describe(rates: Rates, changes: usize) -> String {
    let known = |fps: u16| if fps == 0 { "unknown".to_owned() } else { fps.to_string() };
    let is_async = rates.is_async.map_or("unknown", |on| if on { "on" } else { "off" });
    format!(
        "measured {}, declared {}, async {is_async}, changes {changes}",
        known(rates.measured_fps),
        known(rates.declared_fps)
    )
}
