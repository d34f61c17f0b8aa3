//! Writing the options that a port was started with into `q2jump.toml`.

use crate::hosting::port::Port;
use crate::hosting::settings::{Draft, PortSettings};
use crate::hosting::{Host, Program};

/// Adds a port, and those of its options that say something new. Returns the host as it then is.
pub fn remember(host: &Host, program: Program, given: &PortSettings) -> anyhow::Result<Host> {
    let Program::Port(number) = program else { return Ok(host.clone()) };
    let mut draft = Draft::read(&host.jump)?;
    add_port(&mut draft, host, number, given);
    Ok(Host { settings: draft.save(&host.jump)?, jump: host.jump.clone() })
}

pub fn add_port(draft: &mut Draft, host: &Host, number: u16, given: &PortSettings) {
    let port = Port::new(host, number, &PortSettings::default());
    let key = |name: &str| format!("ports.{number}.{name}");
    draft.table(&format!("ports.{number}"));
    if let Some(engine) = given.engine.as_ref().filter(|engine| port.settings.engine.as_ref() != Some(engine)) {
        draft.set(&key("engine"), &*engine.strip_prefix(&host.jump).unwrap_or(engine).to_string_lossy());
    }
    if let Some(bind) = given.bind.filter(|bind| bind.0 != port.address.ip()) {
        draft.set(&key("bind"), bind.0.to_string());
    }
    if let Some(map) = &given.map {
        draft.set(&key("map"), map.as_str());
    }
    if !given.arguments.is_empty() {
        draft.set(&key("arguments"), given.arguments.iter().collect::<toml_edit::Array>());
    }
}
