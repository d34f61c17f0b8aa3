//! Turning flags and answers into settings. What is set already is the default, so a second run changes nothing.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{self, PathBuf};

use anyhow::ensure;
use clap::ValueEnum;
use jump_host::Engine;

use super::questions::Questions;
use super::system::{self, Proxy};
use super::{Args, earlier_mod};
use crate::hosting::port::{self, Port};
use crate::hosting::settings::{Bind, Draft, PortNumber, PortSettings, Url};
use crate::hosting::{Host, Program, install, launch, say, user};

pub struct Plan {
    pub draft: Draft,
    /// As it will be.
    pub host: Host,
    pub old_ports: Vec<earlier_mod::OldPort>,
    pub proxy: Option<Proxy>,
    /// Where an engine is fetched to, if none is given and none turns out to be installed.
    pub engine_cache: Option<PathBuf>,
}

/// Where the global service is.
enum Place {
    Here(Option<Url>),
    Elsewhere(Url),
    Nowhere,
}

impl Plan {
    pub fn new(args: &Args, host: &Host, questions: &Questions) -> anyhow::Result<Self> {
        let mut draft = launch::draft_adopting(host)?;
        let host = &Host { jump: host.jump.clone(), settings: draft.settings()? };
        let is_searched_for = host.settings.engine.is_none() && given_engine(args, host)?.is_none();
        let engine_cache = (is_searched_for && !cfg!(windows)).then(Engine::cache).transpose()?;
        let old_ports = earlier_mod::find(args, host)?;
        let ports = choose_ports(args, host, &old_ports, questions)?;
        let first = Port::new(host, ports[0].0, &PortSettings::default());
        if let Some(engine) = choose_engine(args, host)? {
            draft.set("engine", &*engine.strip_prefix(&host.jump).unwrap_or(&engine).to_string_lossy());
        }
        let bind = match (args.bind, first.address.ip().is_loopback()) {
            (Some(bind), _) => Some(bind),
            (None, is_closed) => match questions.yes_or_no("May players join from other machines?", !is_closed)? {
                true if is_closed => Some(Bind(Ipv4Addr::UNSPECIFIED.into())),
                false if !is_closed => Some(Bind::LOOPBACK),
                _ => None,
            },
        };
        for gone in host.settings.ports.keys().filter(|port| !ports.contains(port)) {
            say(format!("Port {} leaves the settings. Its folder stays.", gone.0));
            draft.remove(&format!("ports.{}", gone.0));
        }
        for PortNumber(port) in ports {
            draft.table(&format!("ports.{port}"));
            bind.inspect(|_| draft.remove(&format!("ports.{port}.bind")));
        }
        bind.inspect(|bind| draft.set("bind", bind.0.to_string()));

        let place = choose_place(args, host, &first, questions)?;
        let website = if let Place::Here(website) = &place { website.clone() } else { None };
        for url in website.iter().filter(|_| host.settings.service.is_none()).chain(&args.downloads) {
            let is_servable = url.is_https || url.port.is_some() || args.listen.is_some();
            ensure!(
                is_servable,
                "{url} is on port 80, which only root may use: begin it with https, or add a port such as :8080."
            );
        }
        let proxy = match (website.as_ref().or(args.downloads.as_ref()).filter(|url| url.is_https), args.proxy) {
            (None, _) => None,
            (Some(_), Some(proxy)) => Some(proxy),
            (Some(_), None) => {
                let default = if system::folder(host).join(Proxy::Nginx.file()).exists() { "nginx" } else { "caddy" };
                let read = |answer: &str| Proxy::from_str(answer, true).or(Err("Answer caddy or nginx."));
                Some(questions.ask("Which proxy gives it HTTPS, caddy or nginx?", default, read)?)
            }
        };
        set_service(&mut draft, args, host, place)?;
        if let Some(url) = &args.downloads {
            draft.set("downloads.listen", listen_for(url, 57541).to_string());
            draft.set("downloads.public_url", url.to_string());
        }
        let of_website = website.filter(|url| host.settings.address.is_none() && !is_loopback(url)).map(|url| url.host);
        args.address.clone().or(of_website).inspect(|name| draft.set("address", &name.0));
        if let Some(folder) = &args.backups {
            draft.set("backups.folder", &*path::absolute(folder)?.to_string_lossy());
        }
        let host = Host { jump: host.jump.clone(), settings: draft.settings()? };
        Ok(Self { host, draft, old_ports, proxy, engine_cache })
    }
}

fn choose_ports(
    args: &Args,
    host: &Host,
    old: &[earlier_mod::OldPort],
    questions: &Questions,
) -> anyhow::Result<Vec<PortNumber>> {
    if !args.ports.is_empty() {
        return Ok(args.ports.clone());
    }
    let with_times =
        host.programs_with_folders().into_iter().filter(|one| host.dir_of(*one).join(jump_sql::FILE_NAME).exists());
    let mut known: Vec<Program> = host.settings.ports.keys().map(|port| Program::Port(port.0)).collect();
    if known.is_empty() {
        known.extend(with_times.chain(old.iter().map(|old| Program::Port(old.number))));
        known.sort();
        known.dedup();
    }
    known.extend(known.is_empty().then(|| launch::default_port(host)));
    let default = known.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    questions.ask("Which ports shall run?", &default, |answer| {
        let ports: Result<Vec<_>, String> =
            answer.split([' ', ',']).filter(|word| !word.is_empty()).map(str::parse).collect();
        ports.and_then(|ports| if ports.is_empty() { Err("Name at least one.".to_owned()) } else { Ok(ports) })
    })
}

/// The engine that a flag or variable names. Unless the settings have one, also one in the Quake 2 folder.
fn given_engine(args: &Args, host: &Host) -> anyhow::Result<Option<PathBuf>> {
    let beside = || port::engine_in(host.quake_dir()).filter(|_| host.settings.engine.is_none());
    Ok(port::named_engine(args.engine.as_deref())?.or_else(beside))
}

/// `None` leaves the settings as they are.
fn choose_engine(args: &Args, host: &Host) -> anyhow::Result<Option<PathBuf>> {
    match given_engine(args, host)? {
        None if host.settings.engine.is_some() => Ok(None),
        given if args.dry_run => Ok(given),
        Some(engine) => user::keep_within_reach(host, engine).map(Some),
        None => {
            // A cache may be emptied, and no backup has it.
            let found = port::find_engine(host)?;
            if found.starts_with("/usr") {
                return Ok(Some(found));
            }
            let copy = host.jump.join("bin").join(install::file_name(&found));
            install::place(&found, &copy).map(|()| Some(copy))
        }
    }
}

fn choose_place(args: &Args, host: &Host, first: &Port, questions: &Questions) -> anyhow::Result<Place> {
    let own = host.settings.service.as_ref();
    let present_website = own.and_then(|service| service.public_url.clone());
    if args.no_service {
        return Ok(Place::Nowhere);
    } else if let Some(url) = &args.global_url {
        return Ok(Place::Elsewhere(url.clone()));
    } else if args.website.is_some() || args.listen.is_some() || args.database.is_some() {
        return Ok(Place::Here(args.website.clone().or(present_website)));
    }
    let optional = |answer: &str| if answer == "none" { Ok(None) } else { answer.parse::<Url>().map(Some) };
    let linked = first.service_url().filter(|_| own.is_none());
    let is_new = !system::folder(host).exists() && host.settings.ports.is_empty();
    let by_default =
        own.is_some() || is_new && linked.is_none() && args.downloads.is_none() && host.tool("jump-global").is_ok();
    if questions.yes_or_no("Shall the global service and its website run here?", by_default)? {
        let default = present_website.map_or("none".to_owned(), |url| url.to_string());
        let question = "At what address do players reach the website, such as https://times.example.org?";
        return Ok(Place::Here(questions.ask(question, &default, optional)?));
    }
    let url =
        questions.ask("What is the address of a service to link to?", linked.as_deref().unwrap_or("none"), optional)?;
    Ok(url.map_or(Place::Nowhere, Place::Elsewhere))
}

fn set_service(draft: &mut Draft, args: &Args, host: &Host, place: Place) -> anyhow::Result<()> {
    let before = &host.settings;
    if args.no_verifier {
        draft.remove("verifier");
    }
    let website = match place {
        Place::Here(website) => website,
        Place::Elsewhere(url) => {
            draft.remove("service");
            before.service.as_ref().inspect(|_| draft.remove("verifier"));
            draft.set("global_url", url.to_string());
            if before.global_url.is_none() {
                say(
                    "The ports will follow that service's map library: its overrides take the place of this host's on the \
                     same maps, and library/replaced/ keeps those. follow_maps = false in q2jump.toml prevents that.",
                );
                draft.set("follow_maps", true);
            }
            return Ok(());
        }
        Place::Nowhere => {
            ["service", "verifier", "global_url"].into_iter().for_each(|key| draft.remove(key));
            return Ok(());
        }
    };
    draft.remove("global_url");
    let present = before.service.clone().unwrap_or_default();
    let new_website = website.filter(|url| present.public_url.as_ref() != Some(url));
    let for_website = new_website.as_ref().map(|url| listen_for(url, present.listen.port()));
    draft.set("service.listen", args.listen.or(for_website).unwrap_or(present.listen).to_string());
    if let Some(url) = new_website {
        ensure!(url.path.is_empty(), "The website needs the root of its host: leave {} out of its address.", url.path);
        draft.set("service.public_url", url.to_string());
        draft.set("service.behind_proxy", url.is_https);
    }
    match args.database.as_deref() {
        Some(url) if url.contains("://") => draft.set("service.database", url),
        Some(file) => {
            let file = path::absolute(file)?;
            draft.set("service.database", &*file.strip_prefix(&host.jump).unwrap_or(&file).to_string_lossy());
        }
        None => {}
    }
    if before.service.is_none() {
        draft.set("follow_maps", true);
        if !args.no_verifier {
            draft.table("verifier");
        }
    }
    Ok(())
}

/// Behind a proxy for HTTPS, and else where the address says.
fn listen_for(url: &Url, port_behind_proxy: u16) -> SocketAddr {
    let ip = if url.is_https || is_loopback(url) { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
    (ip, url.port.filter(|_| !url.is_https).unwrap_or(port_behind_proxy)).into()
}

pub fn is_loopback(url: &Url) -> bool {
    url.host.0 == "localhost" || url.host.0.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
