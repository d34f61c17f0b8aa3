//! The global service, as each port sees it: the token, the version, the clock and the verifiers.

use std::fs;
use std::path::Path;
use std::process::Command;

use chrono::TimeDelta;
use jump_client::{Client, Failure};
use jump_runs::Timestamp;
use jump_runs::api::{ProblemKind, Secret, ServiceStatus};

use super::{Findings, Level, span};
use crate::hosting::port::Port;
use crate::hosting::settings::PortSettings;
use crate::hosting::{Host, Program, VERSION};

const MOST_SKEW: TimeDelta = TimeDelta::seconds(30);
const VERIFIER_PATIENCE: TimeDelta = TimeDelta::hours(1);

pub(super) fn examine(host: &Host, findings: &mut Findings) {
    let mut seen = Vec::new();
    for number in host.settings.ports.keys().map(|port| port.0) {
        let port = Port::new(host, number, &PortSettings::default());
        let Some(url) = port.service_url() else { continue };
        let (title, file) = (port.post.program.title(), port.post.dir.join("global_token"));
        let token = fs::read(&file).ok().and_then(|bytes| Secret::token_in(&bytes));
        let new_token = match host.settings.service {
            Some(_) => format!("Without {}, \"jumpctl setup\" makes a new one.", file.display()),
            None => format!("Get one from the service's operator, and put it in {}.", file.display()),
        };
        if token.is_none() {
            let message = format!("{title} has no token, unless JUMP_GLOBAL_TOKEN gives it one.");
            findings.add("service", Level::Warning, message, &new_token);
        }
        match ask(&url, token, &port.post.dir) {
            Err(failure) if failure.kind() == Some(ProblemKind::Unauthorized) => {
                findings.add(
                    "service",
                    Level::Error,
                    format!("The service refuses the token of port {number}."),
                    new_token,
                );
            }
            answer if !seen.contains(&url) => {
                judge(host, &url, answer, findings);
                seen.push(url);
            }
            _ => {}
        }
    }
    let (Some(service), Some(url)) = (&host.settings.service, host.service_url()) else { return };
    let dir = host.dir_of(Program::Service);
    if !seen.contains(&url) {
        judge(host, &url, ask(&url, None, &dir), findings);
    }
    if let Some(website) = service.public_url.as_ref().map(ToString::to_string) {
        match ask(&website, None, &dir) {
            Ok(_) => findings.ok("website", format!("{website} answers.")),
            Err(failure) => {
                let remedy = "See that its name leads here, and that the proxy runs with the file that setup wrote.";
                findings.add("website", Level::Warning, format!("{website}: {}", printable(&failure)), remedy);
            }
        }
    }
    // The service's own host has no other clock to go by.
    let synchronised = Command::new("timedatectl").args(["show", "--property=NTPSynchronized", "--value"]).output();
    if synchronised.is_ok_and(|answer| answer.stdout.trim_ascii() == b"no") {
        findings.add(
            "clock",
            Level::Note,
            "Nothing keeps this machine's clock right.",
            "Run: timedatectl set-ntp true",
        );
    }
}

/// Also says how far the service's clock is ahead, beyond what the request itself took.
fn ask(url: &str, token: Option<Secret>, dir: &Path) -> Result<(ServiceStatus, TimeDelta), Failure> {
    let authority = fs::read(dir.join("global_ca.pem")).ok();
    let client =
        Client::new(url, token, authority.as_deref()).map_err(|error| Failure::Unreachable(error.to_string()))?;
    let before = Timestamp::now().ms();
    let status: ServiceStatus = client.get("/status")?;
    let ahead = status.now.ms().saturating_sub(status.now.ms().clamp(before, Timestamp::now().ms().max(before)));
    Ok((status, TimeDelta::try_milliseconds(ahead).unwrap_or(TimeDelta::MAX)))
}

fn judge(host: &Host, url: &str, answer: Result<(ServiceStatus, TimeDelta), Failure>, findings: &mut Findings) {
    let differs = |findings: &mut Findings, version: &str| {
        let message = format!("The service is version {version}, and this host {VERSION}.");
        findings.add(
            "version",
            Level::Warning,
            message,
            "Upgrade the older one: what only the newer can do is off until then.",
        );
    };
    let (status, ahead) = match answer {
        Ok(answer) => answer,
        Err(failure) if failure.kind() == Some(ProblemKind::NoRoute) => return differs(findings, "0.1.0"),
        Err(failure) => {
            let remedy = "Start it, or mend its address. Runs wait in the outbox meanwhile.";
            return findings.add("service", Level::Error, format!("{url}: {}", printable(&failure)), remedy);
        }
    };
    findings.ok("service", format!("{url} answers."));
    match status.version == VERSION {
        true => findings.ok("version", format!("The service and this host are both version {VERSION}.")),
        false => differs(findings, &printable(&status.version)),
    }
    let level = if ahead.abs() > MOST_SKEW { Level::Warning } else { Level::Ok };
    let message = format!(
        "This machine's clock is {} {} the service's.",
        span(ahead.abs()),
        if ahead > TimeDelta::zero() { "behind" } else { "ahead of" }
    );
    findings.add(
        "clock",
        level,
        message,
        "Equal times rank by their dates. On the one that is wrong, run: timedatectl set-ntp true",
    );

    let wait = status.oldest_unverified.map_or(TimeDelta::zero(), |oldest| status.now.utc() - oldest.utc());
    let is_ours = host.settings.service.is_some() || host.settings.verifier.is_some();
    if wait > VERIFIER_PATIENCE {
        let message =
            format!("{} bests wait for a verifier, and the first was set {} ago.", status.unverified, span(wait));
        let remedy =
            "Start a verifier, or another: q2jump.toml's [verifier] runs one. Its console says why it is stuck.";
        findings.add("verifier", if is_ours { Level::Warning } else { Level::Note }, message, remedy);
    } else {
        findings.ok("verifier", format!("{} bests wait for a verifier.", status.unverified));
    }
}

/// The far side's words must not reach a terminal as control codes.
fn printable(words: &impl ToString) -> String {
    words.to_string().chars().filter(|c| !c.is_control()).take(200).collect()
}
