//! `jump-global`: runs and administers the global time service.

use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Parser, Subcommand};
use jump_global::clients::{self, Role};
use jump_global::db::{self, Database, FileStore};
use jump_global::http::downloads::{self, DownloadLimits, JumpFolder};
use jump_global::library::packages;
use jump_global::maps_command::{MapsCommand, Said};
use jump_global::moderation::{self, Action, requests};
use jump_global::serving::Server;
use jump_global::{Options, Service, classic, overrides};
use jump_runs::MapName;

/// The global time service of q2jump: one board for all servers.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// A SQLite file, or a postgres:// URL
    #[arg(long, global = true, value_name = "PATH_OR_URL", default_value = "global.sqlite3")]
    #[arg(env = "JUMP_GLOBAL_DB", hide_env_values = true)]
    db: String,
    /// The map library's folder [default: library, beside a SQLite file or else in the current folder]
    #[arg(long, global = true, value_name = "DIR", env = "JUMP_GLOBAL_FILES")]
    files: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the API and the website until interrupted
    Serve {
        /// The address and port to listen on
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:57540")]
        listen: SocketAddr,
        #[command(flatten)]
        options: Options,
    },
    /// Serve a jump folder's maps, textures, sounds and models to players at /download/. This needs no database
    Downloads {
        jump_folder: PathBuf,
        /// The address and port to listen on
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:57541")]
        listen: SocketAddr,
        /// Take a player's address from the last entry of X-Forwarded-For
        #[arg(long)]
        behind_proxy: bool,
        #[command(flatten)]
        limits: DownloadLimits,
    },
    /// Admit a game server, and print its token
    AddServer(Named),
    /// Admit a verifier, and print its token
    AddVerifier(Named),
    /// Print a token for moderating through the API
    AddModerator(Named),
    /// End a token; adding its name again gives a new one
    Revoke(Named),
    /// List who has a token
    Tokens,
    /// List the flagged runs, waiting claims, servers' requests and uploaded maps
    Queue,
    /// Remove runs, ban and merge players, approve claims, choose map versions
    #[command(subcommand)]
    Moderate(Action),
    /// Add maps to the map library, and publish or reject uploads
    #[command(subcommand)]
    Maps(MapsCommand),
    /// Publish a jump folder's ent/ and mapsent/ files for servers to copy
    PublishOverrides {
        jump_folder: PathBuf,
        /// Only these maps; one that has no files is published as having none
        maps: Vec<MapName>,
    },
    /// Fetch a classic server's times once; `serve --pull` keeps doing it
    Pull {
        /// Its name, and the folder of its users.t, such as north=http://example.org/jump/27910
        #[arg(value_name = "NAME=URL")]
        peer: classic::Peer,
    },
    /// Copy a SQLite database to a new file, also while it is being served, and the map library to a folder beside it
    Backup { file: PathBuf },
    /// Copy everything to a new database of either kind, also while it is being served
    Copy {
        /// A new SQLite file, or the postgres:// URL of an empty database
        #[arg(value_name = "PATH_OR_URL")]
        to: String,
    },
}

#[derive(Args)]
struct Named {
    name: String,
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("jump-global: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    if let Command::Downloads { jump_folder, listen, behind_proxy, limits } = cli.command {
        return serve_downloads(&jump_folder, listen, behind_proxy, limits);
    }
    let may_create = matches!(
        cli.command,
        Command::Serve { .. }
            | Command::Maps(MapsCommand::Add { .. })
            | Command::AddServer(_)
            | Command::AddVerifier(_)
            | Command::AddModerator(_)
    );
    let mut database = open(&cli.db, may_create)?;
    if let Some(folder) = cli.files {
        database = database.with_files(FileStore::at(folder));
    }
    let add = |named: Named, role| database.write(|tx| Ok(vec![clients::add(tx, &named.name, role)?.0]));
    let lines = match cli.command {
        Command::Serve { listen, options } => return serve(database, listen, options),
        Command::Downloads { .. } => unreachable!("it has been served"),
        Command::AddServer(named) => add(named, Role::Server)?,
        Command::AddVerifier(named) => add(named, Role::Verifier)?,
        Command::AddModerator(named) => add(named, Role::Moderator)?,
        Command::Revoke(Named { name }) => {
            database.write(|tx| clients::revoke(tx, &name))?;
            vec![format!("Revoked the token of {name}")]
        }
        Command::Tokens => tokens(&database)?,
        Command::Queue => queue(&database)?,
        Command::Moderate(action) => vec![database.write(|tx| moderation::apply(tx, "console", &action))?],
        Command::Maps(command) => {
            let Said { lines, refusals } = command.run(&database)?;
            print(&lines)?;
            ensure!(refusals.is_empty(), "{}", refusals.join("\njump-global: "));
            return Ok(());
        }
        Command::PublishOverrides { jump_folder, maps } => {
            let found = overrides::read_folder(&jump_folder, &maps)?;
            ensure!(
                !found.is_empty(),
                "{} has no files in ent/ or mapsent/: name a jump folder",
                jump_folder.display()
            );
            database.write(|tx| found.iter().try_for_each(|(map, files)| overrides::publish(tx, map, files)))?;
            vec![format!("Maps whose overrides are now published: {}", found.len())]
        }
        Command::Pull { peer } => {
            log_to_stderr()?;
            vec![classic::pull(&database, &peer)?.to_string()]
        }
        Command::Backup { file } => {
            database.backup(&file)?;
            vec![format!("Backed up to {}", file.display())]
        }
        Command::Copy { to } => {
            let copy = open(&to, true)?;
            let rows = database.copy_to(&copy).context("nothing was copied")?;
            database.files().copy_to(copy.files()).context("the map library's files were not all copied")?;
            vec![format!("Copied {rows} rows. Serve the copy; game servers send it what they set meanwhile.")]
        }
    };
    print(&lines)
}

fn print(lines: &[String]) -> Result<()> {
    lines.iter().try_for_each(|line| writeln!(std::io::stdout(), "{line}")).context("cannot print")
}

fn open(location: &str, may_create: bool) -> Result<Database> {
    if db::is_postgres_url(location) {
        // The URL may hold a password.
        return Database::open(location).context("cannot use the PostgreSQL database");
    }
    ensure!(!location.contains("://"), "--db takes the path of a SQLite file, or a postgres:// URL");
    ensure!(may_create || Path::new(location).exists(), "there is no database at {location}: name it with --db");
    Database::open(location).with_context(|| format!("cannot use {location}"))
}

fn log_to_stderr() -> Result<()> {
    let log_format =
        simplelog::ConfigBuilder::new().set_time_format_rfc3339().add_filter_allow_str("jump_global").build();
    Ok(simplelog::WriteLogger::init(log::LevelFilter::Info, log_format, std::io::stderr())?)
}

fn serve(database: Database, listen: SocketAddr, options: Options) -> Result<()> {
    log_to_stderr()?;
    let service = Service::start(database, listen, options)
        .with_context(|| format!("cannot listen on {listen}; choose another address with --listen"))?;
    service.run_until_interrupted(|address| println!("Listening on http://{address}"))?;
    log::info!("stopped");
    Ok(())
}

fn serve_downloads(jump_folder: &Path, listen: SocketAddr, behind_proxy: bool, limits: DownloadLimits) -> Result<()> {
    log_to_stderr()?;
    let folder = JumpFolder::open(jump_folder).map_err(|error| anyhow!("{} {error}", jump_folder.display()))?;
    let server = Server::start(downloads::of_folder(folder, limits, behind_proxy), listen, Default::default())
        .with_context(|| format!("cannot listen on {listen}; choose another address with --listen"))?;
    Ok(server.run_until_interrupted(|address| println!("Listening on http://{address}"))?)
}

fn tokens(database: &Database) -> Result<Vec<String>> {
    let describe = |(client, valid): (clients::Client, bool)| {
        format!("{:<24}  {:<9}  {}", client.name, client.role.as_str(), if valid { "valid" } else { "revoked" })
    };
    Ok(database.read(clients::list)?.into_iter().map(describe).collect())
}

fn queue(database: &Database) -> Result<Vec<String>> {
    let queue = database.read(moderation::queue)?;
    let flags = queue.flags.iter().map(|run| {
        let (kind, detail) = (run.flag.kind.escape_debug(), run.flag.detail.escape_debug());
        format!("flag   {}  {} on {} in {} s  {kind}: {detail}", run.run, run.player, run.map, run.time)
    });
    let claims = queue
        .claims
        .iter()
        .map(|claim| format!("claim  {:?}  {} maps  {}", claim.name.to_text(), claim.maps, claim.date));
    let requests = database.read(requests::waiting)?;
    let requests = requests.iter().map(|request| format!("request {}  {request}", request.number));
    let uploads = database.read(|tx| packages::waiting(tx, 500))?;
    let uploads =
        uploads.iter().map(|upload| format!("upload {}  from {}  {}", upload.map, upload.sender.name, upload.added));
    let lines: Vec<String> = flags.chain(claims).chain(requests).chain(uploads).collect();
    Ok(if lines.is_empty() { vec!["Nothing is waiting".into()] } else { lines })
}
