//! `jumpctl setup`. It works out a plan from flags, answers and what is there already, and shows it or carries it out.

mod earlier_mod;
mod library;
mod plan;
mod questions;
mod system;
mod tokens;

use std::fs;
use std::net::SocketAddr;
use std::path::{self, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Context;
use jump_mapfile::secrets;
use plan::Plan;
use questions::Questions;

use super::settings::{self, Bind, HostName, PortNumber, Url};
use super::{Folder, Host, Program, install, launch, say, user};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: Folder,
    /// The game servers, such as 27910,27920 [default: those that are here, else 27910]
    #[arg(long, value_name = "PORTS", value_delimiter = ',')]
    ports: Vec<PortNumber>,
    /// Where they listen: 127.0.0.1 unless given, 0.0.0.0 for everyone
    #[arg(long, value_name = "ADDRESS")]
    bind: Option<Bind>,
    /// This machine's name for players, such as play.example.org [default: the website's]
    #[arg(long, value_name = "NAME")]
    address: Option<HostName>,
    /// The dedicated server [default: Q2_ENGINE, else one in the Quake 2 folder, else Debian's]
    #[arg(long, value_name = "PROGRAM")]
    engine: Option<PathBuf>,
    /// Run the global service here, with its website at this address, such as https://times.example.org
    #[arg(long, value_name = "URL", conflicts_with_all = ["global_url", "no_service"])]
    website: Option<Url>,
    /// Where the service listens [default: 127.0.0.1:57540]
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["global_url", "no_service"])]
    listen: Option<SocketAddr>,
    /// The service's database: an existing SQLite file, or a postgres:// URL [default: service/global.sqlite3]
    #[arg(long, value_name = "PATH_OR_URL", conflicts_with_all = ["global_url", "no_service"])]
    database: Option<String>,
    /// Link the ports to a service that runs elsewhere
    #[arg(long, value_name = "URL", conflicts_with = "no_service")]
    global_url: Option<Url>,
    /// Run no service, and link to none
    #[arg(long)]
    no_service: bool,
    /// Run no verifier beside the service
    #[arg(long)]
    no_verifier: bool,
    /// Without a service here, let clients download maps from this address, such as http://play.example.org:27980
    #[arg(long, value_name = "URL")]
    downloads: Option<Url>,
    /// The proxy that gives the website HTTPS [default: caddy]
    #[arg(long)]
    proxy: Option<system::Proxy>,
    /// The proxy's certificate, as a PEM file [default: Caddy gets one itself, and nginx takes certbot's]
    #[arg(long, value_name = "FILE", requires = "key")]
    certificate: Option<PathBuf>,
    /// That certificate's key
    #[arg(long, value_name = "FILE", requires = "certificate")]
    key: Option<PathBuf>,
    /// What the service calls this host's servers, before their ports [default: the machine's name]
    #[arg(long)]
    name: Option<String>,
    /// Import from this jump folder of the classic mod or of Refresh [default: this one, if it has such data]
    #[arg(long, value_name = "FOLDER", conflicts_with = "no_import")]
    import: Option<PathBuf>,
    /// Import nothing
    #[arg(long)]
    no_import: bool,
    /// Leave a new service's map library empty [default: it gets this folder's maps, textures and sounds]
    #[arg(long)]
    no_library: bool,
    /// Keep the backups here [default: jump-backups, beside the jump folder]
    #[arg(long, value_name = "FOLDER")]
    backups: Option<PathBuf>,
    /// Write the systemd units here, such as /etc/systemd/system [default: system, in the jump folder]
    #[arg(long, value_name = "FOLDER")]
    units: Option<PathBuf>,
    /// Ask nothing, and import what is found
    #[arg(long, short)]
    yes: bool,
    /// Show all that would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut host = args.folder.open()?;
    host.tool("jumpctl")?;
    if !args.dry_run {
        host = launch::adopt(&host)?;
    }
    let questions = Questions::new(args.yes);
    let plan = Plan::new(args, &host, &questions)?;
    let gains_service = host.settings.service.is_none() && plan.host.settings.service.is_some();
    let (host, files) = (&plan.host, system::files(args, &plan)?);
    let tokens = tokens::missing(host, args.name.as_deref());
    if host.settings.service.is_some() || host.settings.downloads.is_some() {
        host.tool("jump-global")?;
    }

    let mut folders = vec![host.jump.clone(), host.backups_dir()];
    folders.extend(files.iter().filter_map(|(path, _)| path.parent().map(PathBuf::from)));
    folders.extend(
        host.service_database().filter(|file| file.is_absolute()).and_then(|file| file.parent().map(PathBuf::from)),
    );
    folders.extend(host.settings.service.iter().filter_map(|service| service.files.as_ref().and(host.service_files())));
    folders.retain(|folder| *folder == host.jump || !folder.starts_with(&host.jump));
    let folders: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
    say(format!("Setup writes only in {}.", folders.join(" and ")));
    if let Some(cache) = &plan.engine_cache {
        say(format!("If no engine is installed, it also fetches Debian's into {}.", cache.display()));
    }

    if args.dry_run {
        for (path, text) in [(host.jump.join(settings::FILE), plan.draft.text())].iter().chain(&files) {
            say(format!("\n--- {}\n{}", path.display(), text.trim_end()));
        }
        say("");
        tokens.iter().for_each(|token| say(format!("It would make {token}.")));
        earlier_mod::offer(args, &plan, &questions)?;
        if gains_service {
            library::offer(args, host, &questions)?;
        }
    } else {
        install::for_launcher(host)?;
        earlier_mod::offer(args, &plan, &questions)?;
        plan.draft.save(&host.jump)?;
        say(format!("Wrote {}", host.jump.join(settings::FILE).display()));
        for (path, text) in &files {
            jump_mapfile::write_atomically(path, text.as_bytes())?;
            say(format!("Wrote {}", path.display()));
        }
        let made = make_folders(args, host).and_then(|()| {
            if gains_service {
                back_up_old_service(args, host)?;
            }
            for token in &tokens {
                token.make(host)?;
                say(format!("Made {token}."));
            }
            if gains_service { library::offer(args, host, &questions) } else { Ok(()) }
        });
        // What has been made is handed over, even if the rest has failed.
        hand_over_named_database(args, host)?;
        user::hand_over(host, &[])?;
        user::close_secrets(host);
        made?;
    }
    if user::name(&host.jump) == "nobody" {
        say(format!(
            "The servers run as nobody, as other programs may. To give them a user of their own, have it own {} and run setup again.",
            host.quake_dir().display()
        ));
    }
    say(next_steps(host, &files));
    if args.dry_run {
        say("\nThis was a dry run: nothing was changed.");
    }
    Ok(ExitCode::SUCCESS)
}

fn make_folders(args: &Args, host: &Host) -> anyhow::Result<()> {
    host.programs().into_iter().try_for_each(|program| host.post(program).create_folders())?;
    if let Some(folder) = args.backups.as_ref().map(path::absolute).transpose()?.filter(|folder| !folder.exists()) {
        secrets::create_private_folder(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        user::create_for(&user::name(&host.jump), &folder, std::slice::from_ref(&folder))?;
    }
    Ok(())
}

/// Making a token migrates the database. Another process takes the backup, since it becomes the server's user.
fn back_up_old_service(args: &Args, host: &Host) -> anyhow::Result<()> {
    if host.settings.backups.nightly && host.service_database().is_some_and(|database| database.is_file()) {
        hand_over_named_database(args, host)?;
        say("Taking a backup before the upgrade of the service's database.");
        let status = Command::new(std::env::current_exe()?).args(["backup", "--dir"]).arg(&host.jump).status()?;
        anyhow::ensure!(status.success(), super::backups::UPGRADE_WAITS);
    }
    Ok(())
}

fn hand_over_named_database(args: &Args, host: &Host) -> anyhow::Result<()> {
    let named = args.database.iter().flat_map(|_| [host.service_database(), host.service_files()]).flatten();
    user::create_for(&user::name(&host.jump), &host.jump, &Vec::from_iter(named.filter(|path| path.is_absolute())))
}

fn next_steps(host: &Host, files: &[(PathBuf, String)]) -> String {
    let jumpctl = host.jump.join("bin").join("jumpctl").display().to_string();
    let mut steps =
        vec![format!("Start everything, and see that all is well:\n    {jumpctl} start\n    {jumpctl} doctor")];
    steps.extend(system::steps(host, files));
    if let Some(url) = &host.settings.global_url {
        let lacks_token =
            |port: &Program| matches!(port, Program::Port(_)) && fs::metadata(tokens::file(host, *port)).is_err();
        let files: Vec<String> = host
            .programs()
            .into_iter()
            .filter(lacks_token)
            .map(|port| tokens::file(host, port).display().to_string())
            .collect();
        if !files.is_empty() {
            steps.insert(
                0,
                format!(
                    "Ask the operator of {url} for a token for each port, and put them in:\n    {}",
                    files.join("\n    ")
                ),
            );
        }
    }
    if let Some(service) = &host.settings.service {
        let website = service.public_url.as_ref().map(ToString::to_string).or(host.service_url()).unwrap_or_default();
        steps.push(format!(
            "Become the first moderator. Register your name at {website}/account, and run these. The first is needed\n   \
             only for a name that has imported times.\n    {jumpctl} global moderate approve NAME\n    {jumpctl} global moderate promote NAME"
        ));
    }
    (1..).zip(steps).map(|(number, step)| format!("\n{number}. {step}")).collect::<Vec<_>>().join("\n")
}
