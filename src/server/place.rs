//! Where this server's files are.

use std::path::{Path, PathBuf};

use jump_ffi::Engine;

use super::cvars::JUMP_DIR;

const DEFAULT_PORT: u16 = 27910;
/// R1Q2's two, Q2PRO's and Yamagi's. Q2PRO has a `port` too, but it is not right until a map has loaded.
const PORT_CVARS: [&str; 4] = ["ip_hostport", "hostport", "net_port", "port"];

/// The server's port and folders. They are absolute, since Yamagi changes directory during a map change.
#[derive(Clone, Debug)]
pub struct Place {
    pub port: u16,
    /// Shared by all ports: maps, overrides and settings.
    pub jump_dir: PathBuf,
    /// This port's database, map list and logs.
    pub port_dir: PathBuf,
    /// Where the engine may find maps, best first.
    pub game_dirs: Vec<PathBuf>,
}

impl Place {
    pub(crate) fn find(engine: &Engine) -> Result<Self, String> {
        let port = port(engine).ok_or(
            "this engine does not tell its port (the cvar port or net_port), so there is no knowing whose times to use. \
             Give it one from 1 to 65535, on Yamagi Quake II or Q2PRO",
        )?;
        let path = |name: &str| engine.cvar(name).map(|cvar| cvar.text()).filter(|text| !text.is_empty()).map(to_path);
        let game = path("game").unwrap_or_else(|| "baseq2".into());
        let base = absolute(&path("basedir").unwrap_or_else(|| ".".into()));
        let library_dir = jump_ffi::library_path()
            .and_then(|library| Some(absolute(library.parent()?)))
            .filter(|dir| dir.file_name().is_some_and(|name| name.eq_ignore_ascii_case(&game)));
        let jump_dir =
            path(JUMP_DIR.name).map(|dir| absolute(&dir)).or(library_dir.clone()).unwrap_or_else(|| base.join(&game));

        let home = match engine.extension_cvar("homedir") {
            Some(_) => path("homedir").map(|dir| absolute(&dir)),
            None => yamagi_home(),
        };
        let beside_library = library_dir.as_deref().and_then(Path::parent).map(Path::to_owned);
        let roots: Vec<PathBuf> = [home, beside_library, Some(base)].into_iter().flatten().collect();
        let mut game_dirs = Vec::new();
        for dir in [&game, Path::new("baseq2")].iter().flat_map(|game| roots.iter().map(move |root| root.join(game))) {
            if !game_dirs.contains(&dir) {
                game_dirs.push(dir);
            }
        }

        Ok(Self { port, port_dir: jump_dir.join(port.to_string()), jump_dir, game_dirs })
    }
}

fn port(engine: &Engine) -> Option<u16> {
    let mut ports = PORT_CVARS.iter().filter_map(|name| u16::try_from(engine.cvar(name)?.number() as i32).ok());
    // A client that plays a demo, or a game for one, opens no port.
    let is_in_a_client = engine.cvar("dedicated").is_some_and(|dedicated| dedicated.number() == 0.0);
    ports.find(|&port| port != 0).or(is_in_a_client.then_some(DEFAULT_PORT))
}

/// No cvar names it. Yamagi made `~/.yq2` up to 8.60, and from 8.70 uses that only if it is there.
fn yamagi_home() -> Option<PathBuf> {
    let home = std::env::home_dir()?;
    let data = std::env::var_os("XDG_DATA_HOME").map_or_else(|| home.join(".local/share"), PathBuf::from);
    Some(home.join(".yq2")).filter(|old| old.is_dir()).or(Some(data.join("YamagiQ2")))
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

#[cfg(unix)]
fn to_path(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
fn to_path(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8(bytes).unwrap_or_else(|error| jump_runs::text::from_bytes(error.as_bytes())).into()
}
