//! What each kind of program is started with, and how a supervisor tells that it works.

use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};
use jump_host::Engine;
use jump_runs::MapName;

use super::child::{Child, RemoteConsole, tied_command};
use crate::hosting::host::reachable;
use crate::hosting::port::note::{self, Note};
use crate::hosting::port::{Port, cannot_listen, query, view};
use crate::hosting::settings::PortSettings;
use crate::hosting::{Host, Program, install};

/// In the verifier's folder.
pub const TOKEN_FILE: &str = "token";
const AUTHORITY_FILE: &str = "global_ca.pem";
const PROBE_PATIENCE: Duration = Duration::from_secs(5);

pub enum Job {
    Port(Box<Port>, Engine),
    /// The service, or the download server.
    Site {
        command: Box<Command>,
        address: SocketAddr,
        greeting: String,
    },
    Verifier(Box<Command>),
}

impl Job {
    pub fn new(
        host: &Host,
        program: Program,
        given: &PortSettings,
        found_engine: Option<&Path>,
    ) -> anyhow::Result<Self> {
        let engine = |named: Option<PathBuf>| {
            named.or(found_engine.map(Path::to_owned)).context("No engine is named: put one in q2jump.toml.")
        };
        let tool = |name: &str| {
            let mut command = tied_command(&runnable(host, program, name)?);
            command.current_dir(host.dir_of(program));
            anyhow::Ok(Box::new(command))
        };
        let missing = || format!("q2jump.toml has no [{program}] any more.");
        Ok(match program {
            Program::Port(number) => {
                let port = Port::new(host, number, given);
                let engine = Engine::at(engine(port.settings.engine.clone())?);
                Self::Port(Box::new(port), engine)
            }
            Program::Service => {
                let (service, mut command) =
                    (host.settings.service.as_ref().with_context(missing)?, tool("jump-global")?);
                host.aim_at_service_data(command.args(["serve", "--listen", &service.listen.to_string()]))?;
                command.args(service.public_url.iter().flat_map(|url| ["--public-url".to_owned(), url.to_string()]));
                command.args(service.behind_proxy.then_some("--behind-proxy")).args(&service.arguments);
                command.envs(service.discord_webhook.iter().map(|webhook| ("JUMP_DISCORD_WEBHOOK", webhook)));
                let website = service.public_url.as_ref().map(ToString::to_string).or(host.service_url());
                let greeting = format!("The service is running, with its website at {}", website.unwrap_or_default());
                Self::Site { command, address: service.listen, greeting }
            }
            Program::Downloads => {
                let (site, mut command) =
                    (host.settings.downloads.as_ref().with_context(missing)?, tool("jump-global")?);
                command.arg("downloads").arg(&host.jump).args(["--listen", &site.listen.to_string()]);
                command.args(site.public_url.is_https.then_some("--behind-proxy"));
                let greeting = format!("Clients download from {}/download/", site.public_url);
                Self::Site { command, address: site.listen, greeting }
            }
            Program::Verifier => {
                let (verifier, mut command) =
                    (host.settings.verifier.as_ref().with_context(missing)?, tool("jumpctl")?);
                let [token, authority] = [TOKEN_FILE, AUTHORITY_FILE].map(|name| host.dir_of(program).join(name));
                ensure!(
                    token.is_file(),
                    "The verifier has no token: run \"jumpctl setup\", or put one in {}.",
                    token.display()
                );
                let named = given.engine.clone().or(host.settings.engine.as_ref().map(|engine| host.jump.join(engine)));
                // A run is verified on the kind of engine that it was set on.
                let of_ports =
                    host.settings.ports.values().filter_map(|port| Some(host.jump.join(port.engine.as_ref()?)));
                command.args(["verify", "--service", &host.service_url().unwrap_or_default()]);
                for engine in [engine(named)?].into_iter().chain(of_ports.filter(|engine| engine.is_file())) {
                    command.arg("--engine").arg(engine);
                }
                command
                    .arg("--jump-dir")
                    .arg(&host.jump)
                    .arg("--library")
                    .arg(host.library())
                    .arg("--token-file")
                    .arg(token);
                if authority.is_file() {
                    command.arg("--ca-file").arg(authority);
                }
                command.args(&verifier.arguments);
                Self::Verifier(command)
            }
        })
    }

    /// Fails with the reason if it could not start just now.
    pub fn check(&self) -> anyhow::Result<()> {
        self.check_at(self.address())
    }

    /// The same while it still runs, and so holds its port.
    pub fn check_settings(&self) -> anyhow::Result<()> {
        self.check_at(self.address().map(|address| (address.ip(), 0).into()))
    }

    fn check_at(&self, address: Option<SocketAddr>) -> anyhow::Result<()> {
        match (self, address) {
            (Self::Port(port, engine), Some(at)) => {
                UdpSocket::bind(at).map_err(|error| cannot_listen(at, &error))?;
                port.check(engine)
            }
            (_, Some(at)) => TcpListener::bind(at).map(drop).map_err(|error| cannot_listen(at, &error)),
            (_, None) => Ok(()),
        }
    }

    pub fn address(&self) -> Option<SocketAddr> {
        match self {
            Self::Port(port, _) => Some(port.address),
            Self::Site { address, .. } => Some(*address),
            Self::Verifier(_) => None,
        }
    }

    pub fn greeting(&self) -> String {
        match self {
            Self::Port(port, _) => port.greeting(),
            Self::Site { greeting, .. } => greeting.clone(),
            Self::Verifier(_) => "The verifier is running.".to_owned(),
        }
    }

    pub fn spawn(&mut self, map: Option<MapName>) -> anyhow::Result<Child> {
        let (port, engine) = match self {
            Self::Port(port, engine) => (port, engine),
            Self::Site { command, .. } | Self::Verifier(command) => {
                return Child::spawn(command, None).context("cannot start the program");
            }
        };
        let own_password = port.configs.cvar("rcon_password").filter(|password| !password.is_empty());
        let password = own_password.map_or_else(|| uuid::Uuid::new_v4().simple().to_string(), str::to_owned);
        let remote = cfg!(windows).then_some(RemoteConsole { address: port.address, password });
        let last_words =
            remote.iter().map(|remote| format!("set rcon_password \"{}\"", remote.password)).collect::<String>();
        let program = view::build(port, engine, &port.first_map(map, engine), &last_words)?;
        note::begin(&port.post);
        let (mut command, home) = (tied_command(&program), port.post.work_dir());
        command.args(port.arguments(engine)).current_dir(&home).env("HOME", &home).env_remove("XDG_DATA_HOME");
        Child::spawn(command.env(note::VARIABLE, note::file(&port.post)), remote).context("cannot start the engine")
    }

    /// Whether it serves. An error says that it never will.
    pub fn is_ready(&self) -> Result<bool, String> {
        let Self::Port(port, _) = self else { return Ok(self.answers()) };
        match Note::read(&port.post) {
            Note::Starting => Ok(false),
            Note::Playing(_, Some(other)) if other != port.address.port() => {
                Err(format!("was moved to port {other} by an argument or a config"))
            }
            _ => Ok(self.answers()),
        }
    }

    /// Any answer will do: a service whose database is away gains nothing by a restart.
    pub fn answers(&self) -> bool {
        match self {
            Self::Port(port, _) => query::answers(port.address),
            Self::Site { address, .. } => {
                let request = jump_client::agent().get(format!("http://{}/health", reachable(*address)));
                request.config().timeout_recv_response(Some(PROBE_PATIENCE)).build().call().is_ok()
            }
            Self::Verifier(_) => true,
        }
    }
}

/// One of q2jump's programs. Windows lets nobody replace a program that runs, as an upgrade must, so there it is a copy.
pub fn runnable(host: &Host, program: Program, name: &str) -> anyhow::Result<PathBuf> {
    let original = host.tool(name)?;
    if !cfg!(windows) {
        return Ok(original);
    }
    let copy = host.post(program).work_dir().join(install::file_name(&original));
    // A supervisor's own copy is in use, and stays as it is until it has stopped.
    install::place(&original, &copy).or_else(|error| if copy.is_file() { Ok(()) } else { Err(error) })?;
    Ok(copy)
}
