//! Exposed files, backups and free space.

use std::path::Path;

use chrono::{TimeDelta, Utc};
use jump_mapfile::secrets;

use super::{Findings, Level, span};
use crate::hosting::backups::{self, Manifest};
use crate::hosting::{Host, install, user};

const INSTALLED_UNIT: &str = "/etc/systemd/system/q2jump@.service";
const MIB: u64 = 1 << 20;
/// A night, and some time for the backup itself.
const LATE: TimeDelta = TimeDelta::hours(27);
const FAR_TOO_LATE: TimeDelta = TimeDelta::days(3);

pub(super) fn examine(host: &Host, findings: &mut Findings) {
    exposure(host, findings);
    for library in install::library_places(host) {
        if library.exists() && !install::is_another_mods(&library) && !install::is_same(&library, &host.library()) {
            let message = format!("{} is not the version that was last unpacked.", library.display());
            findings.add(
                "version",
                Level::Warning,
                message,
                "Run \"jumpctl restart --when-empty\", or \"jumpctl install\" if you start the engine yourself.",
            );
        }
    }
    if std::fs::read_to_string(INSTALLED_UNIT).is_ok_and(|unit| unit.lines().any(|line| line == "PrivateTmp=yes")) {
        let message =
            format!("{INSTALLED_UNIT} has PrivateTmp, so a restart deletes runs that a full disk has left waiting.");
        findings.add("settings", Level::Warning, message, "Put this version's unit in its place.");
    }
    backup(host, findings);
    for folder in [host.jump.clone(), host.backups_dir()] {
        free_space(&folder, findings);
    }
}

fn exposure(host: &Host, findings: &mut Findings) {
    let mut exposed = secrets::exposed(&host.jump, &host.port_dirs());
    exposed.extend(host.service_database().filter(|file| !file.starts_with(&host.jump) && secrets::is_open(file)));
    exposed
        .extend(backups::of_host(host).into_iter().map(|(_, backup)| backup).filter(|backup| secrets::is_open(backup)));
    for path in &exposed {
        let message = format!("Other users can read {}, and so can a web server.", path.display());
        findings.add(
            "exposed",
            Level::Error,
            message,
            format!("Run: chmod go= \"{}\". If it was served, change the passwords and tokens in it.", path.display()),
        );
    }
    if exposed.is_empty() && cfg!(unix) {
        findings.ok(
            "exposed",
            format!("Only {} can read the databases, logs, tokens and passwords.", user::name(&host.jump)),
        );
    }
    if host.port_dirs().iter().any(|dir| dir.join("users.t").exists()) {
        findings.add(
            "exposed",
            Level::Note,
            "This was the classic mod's folder, which its operators often serve over HTTP.",
            secrets::ADVICE,
        );
    }
}

fn backup(host: &Host, findings: &mut Findings) {
    let remedy = "\"jumpctl backup\" takes one now, or says why it cannot. Nightly ones are taken while anything runs.";
    let worst = if host.settings.backups.nightly { Level::Error } else { Level::Note };
    let now = Utc::now();
    let Some((time, last)) = backups::of_host(host).into_iter().rfind(|(time, _)| *time <= now) else {
        if backups::is_under_way(host) {
            return findings.add("backup", Level::Note, "The first backup is being taken.", "Look again in a while.");
        }
        let message = format!("There is no backup in {}.", host.backups_dir().display());
        return findings.add("backup", worst.min(Level::Warning), message, remedy);
    };
    let level = match now - time {
        age if age > FAR_TOO_LATE => worst,
        age if age > LATE => worst.min(Level::Warning),
        _ => Level::Ok,
    };
    findings.add("backup", level, format!("The last backup is {} old: {}", span(now - time), last.display()), remedy);
    for problem in Manifest::read(&last).map_or_else(|error| vec![format!("{error:#}")], |manifest| manifest.problems) {
        findings.add(
            "backup",
            Level::Error,
            format!("The last backup lacks {problem}"),
            "Mend that, and run \"jumpctl backup\".",
        );
    }
}

fn free_space(folder: &Path, findings: &mut Findings) {
    let Ok(free) = fs4::available_space(folder) else { return };
    let level = match free / MIB {
        ..100 => Level::Error,
        100..1024 => Level::Warning,
        _ => Level::Ok,
    };
    let message = format!("{} MiB are free for {}.", free / MIB, folder.display());
    findings.add("disk", level, message, "Make room, or keep fewer backups: on a full disk, times wait to be saved.");
}
