//! `q2jump.toml`.

mod draft;
mod values;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
pub use draft::{Draft, write};
use jump_runs::MapName;
use serde::Deserialize;
pub use values::{Bind, HostName, Hour, PortNumber, Url};

pub const FILE: &str = "q2jump.toml";
const LARGEST: u64 = 1 << 20;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub engine: Option<PathBuf>,
    pub bind: Option<Bind>,
    pub address: Option<HostName>,
    pub global_url: Option<Url>,
    pub follow_maps: bool,
    pub ports: BTreeMap<PortNumber, PortSettings>,
    pub service: Option<Service>,
    pub verifier: Option<Verifier>,
    pub downloads: Option<Downloads>,
    pub backups: Backups,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PortSettings {
    pub engine: Option<PathBuf>,
    pub bind: Option<Bind>,
    pub map: Option<MapName>,
    pub arguments: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Service {
    pub listen: SocketAddr,
    pub public_url: Option<Url>,
    pub behind_proxy: bool,
    pub database: Option<String>,
    pub files: Option<PathBuf>,
    pub discord_webhook: Option<String>,
    pub arguments: Vec<String>,
}

impl Default for Service {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 57540).into(),
            public_url: None,
            behind_proxy: false,
            database: None,
            files: None,
            discord_webhook: None,
            arguments: Vec::new(),
        }
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Verifier {
    pub arguments: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Downloads {
    pub listen: SocketAddr,
    pub public_url: Url,
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Backups {
    pub nightly: bool,
    pub hour: Hour,
    pub folder: Option<PathBuf>,
    pub keep_days: NonZeroU16,
    pub keep_weeks: u16,
    pub leave_out: Vec<PathBuf>,
}

impl Default for Backups {
    fn default() -> Self {
        const WEEK: NonZeroU16 = NonZeroU16::new(7).unwrap();
        Self { nightly: true, hour: Hour(4), folder: None, keep_days: WEEK, keep_weeks: 4, leave_out: Vec::new() }
    }
}

/// The file's text, which is empty if there is none.
pub fn read(jump: &Path) -> anyhow::Result<String> {
    let path = jump.join(FILE);
    let bytes = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(String::new()),
        Ok(file) if file.len() > LARGEST => {
            bail!("{} is larger than 1 MiB, so it is no file of settings", path.display())
        }
        _ => std::fs::read(&path)
            .with_context(|| format!("cannot read {}; run this as the server's user", path.display()))?,
    };
    Ok(String::from_utf8_lossy(&jump_runs::text::to_bytes_lossy(&jump_mapfile::from_saved_file(&bytes))).into_owned())
}

pub fn parse(text: &str) -> anyhow::Result<Settings> {
    let mistake = |at: usize, message: &str| {
        anyhow!(
            "{FILE} line {}: {}",
            text[..at.min(text.len())].matches('\n').count() + 1,
            message.trim().replace('\n', "; ")
        )
    };
    let settings: Settings = toml_edit::de::from_str(text)
        .map_err(|error| mistake(error.span().map_or(0, |span| span.start), error.message()))?;
    let document = toml_edit::Document::parse(text)?;
    let at = |key: &str| document.key(key).and_then(toml_edit::Key::span).map_or(0, |span| span.start);
    match &settings {
        Settings { service: Some(_), global_url: Some(_), .. } => Err(mistake(
            at("global_url"),
            "global_url is for a service elsewhere, but [service] runs one here: remove one",
        )),
        Settings { verifier: Some(_), service: None, global_url: None, .. } => {
            Err(mistake(at("verifier"), "a verifier works for a service: add [service], or name one in global_url"))
        }
        _ => Ok(settings),
    }
}
