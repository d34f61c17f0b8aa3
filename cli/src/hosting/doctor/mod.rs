//! `jumpctl doctor`. It looks, and changes nothing.

mod folder;
mod ports;
mod service;

use std::fmt::Display;
use std::process::ExitCode;

use serde::Serialize;

use super::{Folder, Host, say};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: Folder,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// From well to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    /// Worth knowing, and no reason to wake anybody.
    Note,
    Warning,
    Error,
}

/// The field names and the checks' names are a public interface.
#[derive(Serialize)]
struct Finding {
    check: &'static str,
    level: Level,
    message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    remedy: String,
}

#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    fn add(&mut self, check: &'static str, level: Level, message: impl Display, remedy: impl Display) {
        let remedy = if level == Level::Ok { String::new() } else { remedy.to_string() };
        self.0.push(Finding { check, level, message: message.to_string(), remedy });
    }

    fn ok(&mut self, check: &'static str, message: impl Display) {
        self.add(check, Level::Ok, message, "");
    }
}

/// The exit status is that of a monitoring plugin: 0 for well, 1 for a warning and 2 for an error.
pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut findings = Findings::default();
    match args.folder.open() {
        Ok(host) => examine(&host, &mut findings),
        Err(error) => findings.add("settings", Level::Error, format!("{error:#}"), "Mend that, and run doctor again."),
    }
    let Findings(mut findings) = findings;
    findings.sort_by_key(|finding| finding.level);
    // Ports that share a map list or a service have the same to say.
    let mut seen = std::collections::HashSet::new();
    findings.retain(|finding| seen.insert(finding.message.clone()));
    let worst =
        findings.iter().map(|finding| finding.level).filter(|level| *level > Level::Note).max().unwrap_or(Level::Ok);
    if args.json {
        say(serde_json::json!({ "status": worst, "findings": findings }));
    } else {
        for Finding { check, level, message, remedy } in &findings {
            say(format!("{:<8} {check:<9} {message}", serde_json::to_value(level)?.as_str().unwrap_or_default()));
            remedy.lines().for_each(|line| say(format!("{:18} {line}", "")));
        }
    }
    Ok(ExitCode::from(match worst {
        Level::Ok | Level::Note => 0,
        Level::Warning => 1,
        Level::Error => 2,
    }))
}

fn examine(host: &Host, findings: &mut Findings) {
    folder::examine(host, findings);
    ports::examine(host, findings);
    service::examine(host, findings);
}

/// Such as `3 days`.
fn span(time: chrono::TimeDelta) -> String {
    let units = [(time.num_days(), "days"), (time.num_hours(), "hours"), (time.num_minutes(), "minutes")];
    let (count, unit) = units.into_iter().find(|(count, _)| *count >= 2).unwrap_or((time.num_seconds(), "s"));
    format!("{count} {unit}")
}
