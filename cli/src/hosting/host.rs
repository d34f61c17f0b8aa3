//! A jump folder, and where things are in it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{self, Component, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, ensure};

use super::Program;
use super::settings::{self, Settings};

/// The folders whose files clients may download.
pub const PUBLIC_FOLDERS: [&str; 9] =
    ["env", "maps", "models", "music", "pics", "players", "sound", "sprites", "textures"];

#[derive(clap::Args, Clone, Default)]
pub struct Folder {
    /// The Quake 2 folder, or its jump folder [default: the one that jumpctl is in, else the current one]
    #[arg(long, value_name = "FOLDER")]
    pub dir: Option<PathBuf>,
}

impl Folder {
    /// The jump folder, which need not exist.
    pub fn jump_dir(&self) -> anyhow::Result<PathBuf> {
        let dir = self.dir.clone().or_else(installed_in).unwrap_or_else(|| ".".into());
        let mut clean = PathBuf::new();
        for part in path::absolute(&dir).with_context(|| format!("{dir:?} cannot be a folder"))?.components() {
            if part == Component::ParentDir { _ = clean.pop() } else { clean.push(part) }
        }
        let is_jump = library_in(&clean).is_file() || clean.ends_with("jump") && !clean.join("jump").is_dir();
        Ok(if is_jump { clean } else { clean.join("jump") })
    }

    pub fn is_a_host(&self) -> bool {
        self.jump_dir().is_ok_and(|jump| library_in(&jump).is_file() || jump.join(settings::FILE).is_file())
    }

    pub fn open(&self) -> anyhow::Result<Host> {
        Host::open(self.jump_dir()?)
    }
}

/// The jump folder whose `bin` holds this program.
pub fn installed_in() -> Option<PathBuf> {
    let program = env::current_exe().ok()?;
    Some(program.parent()?.parent()?.to_owned()).filter(|jump| library_in(jump).is_file())
}

fn library_in(jump: &Path) -> PathBuf {
    jump.join("bin").join(format!("{DLL_PREFIX}q2jump{DLL_SUFFIX}"))
}

#[derive(Clone)]
pub struct Host {
    pub jump: PathBuf,
    pub settings: Settings,
}

impl Host {
    pub fn open(jump: PathBuf) -> anyhow::Result<Self> {
        let shown = jump.display();
        ensure!(
            jump.is_dir(),
            "No server has been set up in {shown}: unpack q2jump there, or name its folder with --dir."
        );
        Ok(Self { settings: settings::parse(&settings::read(&jump)?)?, jump })
    }

    /// For stopping and asking, which settings that cannot be read must not prevent.
    pub fn open_despite_mistakes(jump: PathBuf) -> anyhow::Result<Self> {
        match Self::open(jump.clone()) {
            Err(error) if jump.is_dir() => {
                eprintln!("jumpctl: {error:#}");
                Ok(Self { jump, settings: Settings::default() })
            }
            opened => opened,
        }
    }

    pub fn quake_dir(&self) -> &Path {
        self.jump.parent().unwrap_or(&self.jump)
    }

    /// Where the engine looks for maps, best first.
    pub fn game_dirs(&self) -> [PathBuf; 2] {
        [self.jump.clone(), self.quake_dir().join("baseq2")]
    }

    pub fn library(&self) -> PathBuf {
        library_in(&self.jump)
    }

    /// One of q2jump's programs.
    pub fn tool(&self, name: &str) -> anyhow::Result<PathBuf> {
        let path = self.jump.join("bin").join(format!("{name}{EXE_SUFFIX}"));
        let shown = path.display();
        ensure!(
            path.is_file(),
            "{shown} is missing: unpack the q2jump archive there, or run scripts/install --service."
        );
        Ok(path)
    }

    pub fn dir_of(&self, program: Program) -> PathBuf {
        self.jump.join(program.to_string())
    }

    /// What the settings have run here, in the order in which it is started.
    pub fn programs(&self) -> Vec<Program> {
        let Settings { service, verifier, downloads, ports, .. } = &self.settings;
        let others = [
            service.as_ref().map(|_| Program::Service),
            downloads.as_ref().map(|_| Program::Downloads),
            verifier.as_ref().map(|_| Program::Verifier),
        ];
        others.into_iter().flatten().chain(ports.keys().map(|port| Program::Port(port.0))).collect()
    }

    /// Those, and whatever else has a folder here.
    pub fn programs_with_folders(&self) -> Vec<Program> {
        let entries = fs::read_dir(&self.jump).into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
        let mut all: Vec<Program> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        all.extend(self.programs());
        all.sort();
        all.dedup();
        all
    }

    /// Those of the settings, and whatever else has been launched here.
    pub fn known_programs(&self) -> Vec<Program> {
        let is_known = |program: &Program| self.programs().contains(program) || self.post(*program).was_used();
        self.programs_with_folders().into_iter().filter(is_known).collect()
    }

    pub fn port_dirs(&self) -> Vec<PathBuf> {
        let ports = self.programs_with_folders().into_iter().filter(|program| matches!(program, Program::Port(_)));
        ports.map(|port| self.dir_of(port)).collect()
    }

    /// Where this host's programs reach the global service.
    pub fn service_url(&self) -> Option<String> {
        let own = self.settings.service.as_ref().map(|service| format!("http://{}", reachable(service.listen)));
        own.or_else(|| self.settings.global_url.as_ref().map(ToString::to_string))
    }

    /// The database of the service that runs here: a file's path, or a URL.
    pub fn service_database(&self) -> Option<PathBuf> {
        Some(match self.settings.service.as_ref()?.database.as_deref() {
            Some(url) if url.contains("://") => url.into(),
            Some(file) => self.jump.join(file),
            None => self.dir_of(Program::Service).join("global.sqlite3"),
        })
    }

    /// The map library of the service that runs here.
    pub fn service_files(&self) -> Option<PathBuf> {
        let database = self.service_database()?;
        Some(match &self.settings.service.as_ref()?.files {
            Some(files) => self.jump.join(files),
            None if database.is_absolute() => database.with_file_name("library"),
            None => self.dir_of(Program::Service).join("library"),
        })
    }

    /// `jump-global`, on this host's data.
    pub fn service_command(&self) -> anyhow::Result<Command> {
        let mut command = Command::new(self.tool("jump-global")?);
        self.aim_at_service_data(&mut command)?;
        Ok(command)
    }

    /// Has `jump-global` use this host's data. A URL may hold a password, which arguments would show to all.
    pub fn aim_at_service_data(&self, command: &mut Command) -> anyhow::Result<()> {
        let data = self.service_database().zip(self.service_files());
        let (database, files) = data.context("No service runs here: \"jumpctl setup\" adds one.")?;
        command.env("JUMP_GLOBAL_DB", database).env("JUMP_GLOBAL_FILES", files);
        Ok(())
    }

    pub fn backups_dir(&self) -> PathBuf {
        self.settings
            .backups
            .folder
            .as_ref()
            .map_or_else(|| self.default_backups_dir(), |folder| self.jump.join(folder))
    }

    /// Beside the jump folder, so that neither its loss nor a web server that serves it reaches the backups.
    pub fn default_backups_dir(&self) -> PathBuf {
        self.jump.with_file_name(format!("{}-backups", self.jump.file_name().unwrap_or_default().display()))
    }
}

/// Where this machine finds what listens at an address.
pub fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}
