//! What runs, on which engine, with which maps, and what waits in the outboxes.

use jump_host::{Engine, EngineKind};
use jump_sql::outbox::ListOutbox;
use jump_sql::{Database, OpenError, Page};

use super::{Findings, Level};
use crate::hosting::port::{Port, query};
use crate::hosting::program::{Post, State};
use crate::hosting::settings::PortSettings;
use crate::hosting::{Host, Program, VERSION};

/// The oldest that the tests have run on.
const OLDEST_YAMAGI: (u32, u32) = (8, 20);
const OLDEST_Q2PRO: u32 = 3832;
const MAPS_NAMED: usize = 10;

pub(super) fn examine(host: &Host, findings: &mut Findings) {
    for program in host.known_programs() {
        let post = host.post(program);
        if !host.programs().contains(&program) && !post.is_running() {
            continue;
        }
        running(&post, findings);
        if let Program::Port(number) = program {
            let (port, state) = (Port::new(host, number, &PortSettings::default()), post.state().unwrap_or_default());
            let port = Port { address: state.address.unwrap_or(port.address), ..port };
            for remark in port.remarks() {
                findings.add("settings", Level::Note, remark, "Mend or remove that line.");
            }
            engine(&port, &state, findings);
            maps(&port, &state, findings);
            outbox(&post, findings);
        }
    }
}

fn running(post: &Post, findings: &mut Findings) {
    let (program, title) = (post.program, post.program.title());
    let console = format!("{} or the journal says why.", post.console_file().display());
    let is_deaf = |state: &State| matches!(program, Program::Port(_)) && !state.address.is_some_and(query::answers);
    match post.state() {
        _ if !post.is_running() => {
            let level = if post.left_down_file().exists() { Level::Note } else { Level::Error };
            findings.add(
                "running",
                level,
                format!("{title} is not running."),
                format!("Run \"jumpctl start {program}\"."),
            );
        }
        Some(state) if !state.is_ready || is_deaf(&state) => {
            findings.add("running", Level::Error, format!("{title} does not answer."), console);
        }
        Some(state) if state.version == VERSION => findings.ok("running", format!("{title} is running.")),
        state => {
            let version = state.map_or("0.1.0".to_owned(), |state| state.version);
            let message = format!("{title} runs version {version}, and {VERSION} is installed.");
            findings.add("version", Level::Warning, message, "Run \"jumpctl restart --when-empty\".");
        }
    }
}

fn engine(port: &Port, state: &State, findings: &mut Findings) {
    if let Some(missing) = port.settings.engine.as_ref().filter(|engine| !engine.is_file()) {
        let message = format!("There is no engine at {}.", missing.display());
        findings.add("engine", Level::Error, message, "Name q2ded or q2proded in q2jump.toml.");
    }
    let Some(version) = &state.engine_version else { return };
    let (major, minor) = OLDEST_YAMAGI;
    let newer =
        format!("Get Q2PRO r{OLDEST_Q2PRO} or Yamagi {major}.{minor}, or a later one, and name it in q2jump.toml.");
    match is_too_old(version) {
        Some(false) => findings.ok("engine", format!("The engine is {version}.")),
        Some(true) => findings.add(
            "engine",
            Level::Warning,
            format!("The engine is older than any that q2jump was tried on: {version}."),
            newer,
        ),
        None => {
            findings.add("engine", Level::Note, format!("q2jump has not been tried on this engine: {version}."), newer)
        }
    }
    if state.has_private_entities == Some(false) {
        let message =
            format!("{version} cannot send each player their own entities, so players share doors and lifts.");
        findings.add("engine", Level::Note, message, format!("Q2PRO r{OLDEST_Q2PRO} can."));
    }
}

/// Yamagi's version begins as `8.20`, and Q2PRO's has its revision as `r3832~hash`.
fn is_too_old(version: &str) -> Option<bool> {
    let number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok();
    if is_q2pro(version) {
        return Some(version.split(' ').find_map(|word| number(word.strip_prefix('r')?))? < OLDEST_Q2PRO);
    }
    let (major, minor) = version.split_once('.')?;
    Some((major.parse().ok()?, number(minor)?) < OLDEST_YAMAGI)
}

fn is_q2pro(version: &str) -> bool {
    version.to_lowercase().contains("q2pro")
}

fn maps(port: &Port, state: &State, findings: &mut Findings) {
    let (files, mut warnings) = (port.map_files(), Vec::new());
    let list = port.map_list(&files, &mut warnings).0;
    let (folder, file) = port.map_list_location();
    let named = port.settings.engine.clone().map(|engine| Engine::at(engine).kind() == EngineKind::Q2pro);
    let is_q2pro = named.or(state.engine_version.as_deref().map(is_q2pro)).unwrap_or(true);
    let mut faults: Vec<String> = warnings.iter().map(|warning| format!("{}/{warning}", folder.display())).collect();
    let present = list.iter().filter(|map| files.contains(map));
    let unloadable =
        present.filter_map(|map| Some(format!("{map} cannot be loaded: {}", files.loadable(map, is_q2pro).err()?)));
    faults.extend(unloadable.take(MAPS_NAMED));
    match list.len() {
        _ if !faults.is_empty() => {}
        0 => findings.ok("maps", format!("{} has no map list, so every map counts.", port.post.program.title())),
        count => findings.ok("maps", format!("All {count} maps of {} can be loaded.", folder.join(file).display())),
    }
    for fault in faults {
        findings.add("maps", Level::Warning, fault, "Put the map in maps/, or mend the list.");
    }
}

fn outbox(post: &Post, findings: &mut Findings) {
    let (title, dir) = (post.program.title(), post.dir.display());
    let parked = match Database::open(&post.dir) {
        Err(OpenError::Missing(_) | OpenError::Unmigrated(_)) => return,
        Err(error) => Err(error.to_string()),
        Ok(mut database) => {
            database.run(ListOutbox { parked: true, page: Page::first(1) }).map_err(|error| format!("{dir}: {error}"))
        }
    };
    match parked {
        Ok(list) => {
            let level = if list.total > 0 { Level::Warning } else { Level::Ok };
            let remedy =
                format!("\"jumpctl outbox list --dir {dir}\" says why, and \"outbox retry\" sends them again.");
            findings.add(
                "parked",
                level,
                format!("Runs of {} that the service has refused: {}.", post.program.name(), list.total),
                remedy,
            );
        }
        Err(error) => findings.add("database", Level::Error, error, format!("Run \"jumpctl check --dir {dir}\".")),
    }
    let spooled = post.dir.join("spool").read_dir().map_or(0, Iterator::count);
    if spooled > 0 {
        let message = format!("{title} has {spooled} runs that its database has yet to take.");
        findings.add(
            "database",
            Level::Error,
            message,
            format!("\"jumpctl send {} sv status\" says why.", post.program),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engines_age_is_told_by_its_version() {
        let versions = [
            "8.20 x86_64",
            "8.71pre x86_64",
            "7.45 i386",
            "q2proded r1504~9d2a Linux",
            "q2proded r3832~1",
            "R1Q2 b8012",
        ];
        assert_eq!(versions.map(is_too_old), [Some(false), Some(false), Some(true), Some(true), Some(false), None]);
    }
}
