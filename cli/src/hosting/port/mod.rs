//! How one port's engine is started.

pub mod configs;
pub mod note;
pub mod query;
pub mod view;

use std::env;
use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use configs::Configs;
use jump_host::{Engine, EngineKind};
use jump_mapfile::{MapFiles, MapList, Warning};
use jump_runs::MapName;

use super::program::Post;
use super::settings::{Bind, PortNumber, PortSettings};
use super::{Host, Program};

pub const DEFAULT_PORT: u16 = 27910;
const BUILT_IN_MAP: &str = "firstleap";

/// A port, with all that the command line, `q2jump.toml` and its configs say of it, in that order.
pub struct Port {
    pub host: Host,
    pub post: Post,
    pub address: SocketAddr,
    pub settings: PortSettings,
    pub configs: Configs,
}

impl Port {
    pub fn new(host: &Host, number: u16, given: &PortSettings) -> Self {
        let own = host.settings.ports.get(&PortNumber(number)).cloned().unwrap_or_default();
        let named = own.engine.as_ref().or(host.settings.engine.as_ref()).map(|engine| host.jump.join(engine));
        let settings = PortSettings {
            engine: given.engine.clone().or(named),
            bind: given.bind.or(own.bind).or(host.settings.bind),
            map: given.map.clone().or(own.map),
            arguments: if given.arguments.is_empty() { own.arguments } else { given.arguments.clone() },
        };
        let configs = Configs::read(&host.jump, number, &settings.arguments);
        let in_config = ["net_ip", "ip"].iter().find_map(|name| configs.cvar(name)?.parse().ok());
        let address = (settings.bind.or(in_config).unwrap_or(Bind::LOOPBACK).0, number).into();
        Self { post: host.post(Program::Port(number)), host: host.clone(), address, settings, configs }
    }

    /// Fails with the reason if it lacks its engine or its first map.
    pub fn check(&self, engine: &Engine) -> anyhow::Result<()> {
        let program = engine.program().display();
        ensure!(engine.program().is_file(), "There is no engine at {program}: name q2ded or q2proded in q2jump.toml.");
        if let Some(map) = &self.settings.map {
            let (files, maps) = (self.map_files(), self.host.jump.join("maps"));
            ensure!(
                files.contains(map),
                "There is no map \"{map}\": put {map}.bsp in {}, or name another.",
                maps.display()
            );
            if let Err(fault) = files.loadable(map, engine.kind() == EngineKind::Q2pro) {
                bail!("The map \"{map}\" cannot be loaded: {fault}.");
            }
        }
        Ok(())
    }

    /// The first that the engine can load of `wanted`, the named map, the configs' and those of the map list.
    pub fn first_map(&self, wanted: Option<MapName>, engine: &Engine) -> String {
        let files = self.map_files();
        let of_configs = self.configs.map.as_ref().map(|(map, _)| map.clone());
        let named = [wanted, self.settings.map.clone(), of_configs].into_iter().flatten();
        let mut maps = named.chain(self.map_list(&files, &mut Vec::new()).0);
        let first = maps.find_map(|map| files.loadable(&map, engine.kind() == EngineKind::Q2pro).ok());
        first.map_or(BUILT_IN_MAP.to_owned(), |map| map.to_string())
    }

    pub fn map_files(&self) -> MapFiles {
        MapFiles::scan(&self.host.jump, &self.host.game_dirs())
    }

    /// The folder and name of its map list.
    pub fn map_list_location(&self) -> (PathBuf, String) {
        MapList::location(&self.host.jump, &self.post.dir, self.configs.cvar(MapList::CVAR).unwrap_or_default())
    }

    pub fn map_list(&self, files: &MapFiles, warnings: &mut Vec<Warning>) -> MapList {
        let (folder, file) = self.map_list_location();
        warnings.extend(MapList::check_named(&self.host.jump, self.configs.cvar(MapList::CVAR).unwrap_or_default()));
        MapList::load(&folder, &file, files, warnings).unwrap_or_default()
    }

    /// The service that it delivers to. Its configs have the last word.
    pub fn service_url(&self) -> Option<String> {
        let url = self.configs.cvar("jump_global_url").map(str::to_owned).or_else(|| self.host.service_url());
        url.filter(|url| !url.is_empty())
    }

    /// What `q2jump.toml` means for the game.
    pub fn cvars(&self) -> Vec<(&'static str, String)> {
        let settings = &self.host.settings;
        let website = settings.service.as_ref().and_then(|service| service.public_url.as_ref());
        let cvars = [
            ("jump_global_url", self.host.service_url()),
            ("jump_global_website", website.map(ToString::to_string)),
            (
                "jump_global_address",
                settings.address.as_ref().map(|name| format!("{}:{}", name.0, self.address.port())),
            ),
            ("jump_global_maps", settings.follow_maps.then(|| "1".to_owned())),
            ("sv_downloadserver", settings.downloads.as_ref().map(|site| format!("{}/download/", site.public_url))),
        ];
        cvars.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// The engine's arguments, in its view.
    pub fn arguments(&self, engine: &Engine) -> Vec<String> {
        let (ip, port) = (self.address.ip(), self.address.port());
        let own = match (engine.kind(), ip) {
            (EngineKind::Yamagi, _) if cfg!(windows) => format!("-portable -datadir . +set ip {ip} +set port {port}"),
            (EngineKind::Yamagi, _) => format!("-datadir . +set ip {ip} +set port {port}"),
            (EngineKind::Q2pro, IpAddr::V4(_)) => format!("+set net_ip {ip} +set net_enable_ipv6 0"),
            (EngineKind::Q2pro, IpAddr::V6(_)) => {
                format!("+set net_ip 127.0.0.1 +set net_ip6 {ip} +set net_enable_ipv6 2")
            }
        };
        let folders = match engine.kind() {
            EngineKind::Q2pro => {
                format!("+set basedir . +set homedir . +set libdir . +set sys_console 1 +set net_port {port}")
            }
            EngineKind::Yamagi => String::new(),
        };
        let words = format!("{own} {folders} +set game jump +set deathmatch 1 +set public 0 +exec {}", view::SETTINGS);
        let last = ["+exec", view::FIRST_MAP].map(str::to_owned);
        words.split_whitespace().map(str::to_owned).chain(self.settings.arguments.clone()).chain(last).collect()
    }

    /// A sentence for each line of its configs that has no effect.
    pub fn remarks(&self) -> Vec<String> {
        let of_map = self.configs.map.iter().filter_map(|(map, place)| {
            Some(format!("{place}: the map {map} is left out, since {}.", self.map_files().loadable(map, true).err()?))
        });
        self.configs.remarks(self.address).into_iter().chain(of_map).collect()
    }

    pub fn greeting(&self) -> String {
        let place = match (&self.host.settings.address, self.address.ip()) {
            (Some(name), ip) if !ip.is_loopback() => format!("{}:{}", name.0, self.address.port()),
            (_, ip) if ip.is_unspecified() => format!("{}:{}", machine_name(), self.address.port()),
            _ => self.address.to_string(),
        };
        let mut lines = self.remarks();
        lines.push(format!(
            "q2jump is running from {}. In Quake 2's console, type: connect {place}",
            self.host.jump.display()
        ));
        if self.address.ip() == Bind::LOOPBACK.0 {
            lines.push("Only this machine can join; --bind 0.0.0.0 lets others in.".to_owned());
        }
        lines.join("\n")
    }
}

pub fn cannot_listen(address: SocketAddr, error: &std::io::Error) -> anyhow::Error {
    let (ip, port) = (address.ip(), address.port());
    anyhow::Error::msg(match error.kind() {
        ErrorKind::AddrInUse => {
            format!("Port {port} is in use on {ip}: stop the program that holds it, or choose another port.")
        }
        ErrorKind::PermissionDenied => {
            format!("Port {port} is not allowed, since the server never runs as root: choose one from 1024 up.")
        }
        ErrorKind::AddrNotAvailable => {
            format!("{ip} is not an address of this machine: give --bind one of its own, or 0.0.0.0 for all.")
        }
        _ => format!("Cannot listen on {ip} port {port} ({error}): choose another address or port."),
    })
}

/// The engine that an option or `Q2_ENGINE` names, if either does.
pub fn named_engine(option: Option<&Path>) -> anyhow::Result<Option<PathBuf>> {
    let program = match (option, env::var_os("Q2_ENGINE").filter(|name| !name.is_empty())) {
        (Some(program), _) => program.to_owned(),
        (None, Some(program)) if cfg!(windows) => program.into(),
        (None, Some(_)) => Engine::find()?.program().to_owned(),
        (None, None) => return Ok(None),
    };
    ensure!(program.is_file(), "There is no engine at {}: name q2ded or q2proded.", program.display());
    // The engines are told apart by their files' names, and a link may have any.
    Ok(Some(if cfg!(windows) { path::absolute(program)? } else { program.canonicalize()? }))
}

/// The engine for a host that names none.
pub fn find_engine(host: &Host) -> anyhow::Result<PathBuf> {
    if !cfg!(windows) {
        return Ok(Engine::find()?.program().to_owned());
    }
    engine_in(host.quake_dir()).with_context(|| {
        let quake = host.quake_dir().display();
        format!("No Quake 2 server was found: put q2proded.exe or q2ded.exe in {quake}, or name one with --engine.")
    })
}

pub fn engine_in(quake_dir: &Path) -> Option<PathBuf> {
    let paths =
        ["q2proded64", "q2proded", "q2ded"].map(|name| quake_dir.join(format!("{name}{}", env::consts::EXE_SUFFIX)));
    paths.into_iter().find(|path| path.is_file())
}

pub fn machine_name() -> String {
    let name = std::fs::read_to_string("/proc/sys/kernel/hostname").ok().or_else(|| env::var("COMPUTERNAME").ok());
    name.map_or("localhost".to_owned(), |name| name.trim().to_owned())
}
