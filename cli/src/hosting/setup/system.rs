//! What setup writes for systemd and for a proxy. It installs none of it unless it is told where.

use std::net::SocketAddr;
use std::path::{self, Path, PathBuf};

use super::Args;
use super::plan::{Plan, is_loopback};
use crate::hosting::host::reachable;
use crate::hosting::settings::Url;
use crate::hosting::{Host, user};

const UNIT: &str = include_str!("../../../../scripts/files/q2jump@.service");
const UNIT_FILE: &str = "q2jump@.service";
const TARGET_FILE: &str = "q2jump.target";
const HEADING: &str = "# Written by jumpctl setup, which writes it afresh each time.";
/// The largest request: a map's archive.
const BODY_MIB: u32 = 128;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Proxy {
    Caddy,
    Nginx,
}

impl Proxy {
    pub fn file(self) -> &'static str {
        match self {
            Self::Caddy => "q2jump.caddy",
            Self::Nginx => "q2jump.nginx.conf",
        }
    }
}

pub fn folder(host: &Host) -> PathBuf {
    host.jump.join("system")
}

/// Each file's path and text.
pub fn files(args: &Args, plan: &Plan) -> anyhow::Result<Vec<(PathBuf, String)>> {
    let (host, mut files) = (&plan.host, Vec::new());
    if cfg!(target_os = "linux") {
        let units = args.units.as_ref().map_or_else(|| Ok(folder(host)), path::absolute)?;
        files.extend([(units.join(UNIT_FILE), unit(host)), (units.join(TARGET_FILE), target(host))]);
    }
    let settings = &host.settings;
    let website = settings.service.iter().filter_map(|service| Some((service.public_url.as_ref()?, service.listen)));
    let sites = website.chain(settings.downloads.iter().map(|site| (&site.public_url, site.listen)));
    let keys = args.certificate.as_ref().zip(args.key.as_ref());
    let keys =
        keys.map(|(certificate, key)| anyhow::Ok([path::absolute(certificate)?, path::absolute(key)?])).transpose()?;
    if let Some(proxy) = plan.proxy {
        let path = folder(host).join(proxy.file());
        let write = if proxy == Proxy::Caddy { caddy } else { nginx };
        let keys = keys.or_else(|| keys_in(&path));
        let blocks =
            sites.filter(|(url, _)| url.is_https).map(|(url, listen)| write(url, reachable(listen), keys.as_ref()));
        files.push((path, format!("{HEADING}\n{}", blocks.collect::<String>())));
    }
    Ok(files)
}

/// What is left for the operator to do with those files.
pub fn steps(host: &Host, files: &[(PathBuf, String)]) -> Vec<String> {
    let path_of = |name: &str| files.iter().map(|(path, _)| path).find(|path| path.ends_with(name));
    if !cfg!(target_os = "linux") {
        return files.iter().map(|(path, _)| format!("Have the proxy include {}.", path.display())).collect();
    }
    let caddy = path_of(Proxy::Caddy.file()).map(|path| {
        format!(
            "Give the website HTTPS, as root. Its name must lead to this machine.\n    apt-get install caddy\n    \
             cp {} /etc/caddy/\n    echo 'import q2jump.caddy' >> /etc/caddy/Caddyfile && systemctl reload caddy",
            path.display()
        )
    });
    let nginx = path_of(Proxy::Nginx.file()).map(|path| {
        let website = host.settings.service.as_ref().and_then(|service| service.public_url.as_ref());
        let website = website.or(host.settings.downloads.as_ref().map(|site| &site.public_url));
        format!(
            "Give the website HTTPS, as root. Leave certbot out if you have a certificate.\n    \
             apt-get install nginx python3-certbot-nginx && certbot certonly --nginx -d {}\n    \
             cp {} /etc/nginx/conf.d/ && systemctl reload nginx",
            website.map_or("", |url| &url.host.0),
            path.display()
        )
    });
    let units = path_of(UNIT_FILE).and_then(|path| path.parent()).map(|units| {
        let copy = format!("cp {0}/{UNIT_FILE} {0}/{TARGET_FILE} /etc/systemd/system/\n    ", units.display());
        let copy = if units.starts_with("/etc/systemd") { "" } else { &copy };
        format!("Have it all come back after a reboot, as root:\n    {copy}systemctl daemon-reload && systemctl enable {TARGET_FILE}")
    });
    [caddy, nginx, units].into_iter().flatten().collect()
}

/// The archive's unit, for this host's user and folders.
fn unit(host: &Host) -> String {
    let quoted = |path: &Path| format!("\"{}\"", path.display()).replace('%', "%%");
    let service = host.settings.service.iter().filter_map(|service| service.files.as_ref().and(host.service_files()));
    let database =
        host.service_database().filter(|file| file.is_absolute()).and_then(|file| Some(file.parent()?.to_owned()));
    let elsewhere =
        service.chain(database).chain([host.backups_dir()]).filter(|path| !path.starts_with(host.quake_dir()));
    let writable: Vec<PathBuf> = [host.quake_dir().to_owned()].into_iter().chain(elsewhere).collect();
    let is_at_home =
        writable.iter().chain(&host.settings.engine).any(|path| path.starts_with("/home") || path.starts_with("/root"));
    let line = |line: &str| match line.split_once('=').map(|(key, _)| key) {
        Some("User") => format!("User={}\n", user::name(&host.jump)),
        Some("ExecStart") => format!("ExecStart={} run %i\n", quoted(&host.jump.join("bin/jumpctl"))),
        Some("ProtectHome") if is_at_home => "ProtectHome=read-only\n".to_owned(),
        Some("ReadWritePaths") if line.contains("/srv/quake2") => {
            format!("ReadWritePaths={}\n", writable.iter().map(|path| quoted(path)).collect::<Vec<_>>().join(" "))
        }
        // The settings name the engine, so none is fetched.
        _ if line.contains("XDG_CACHE_HOME") => String::new(),
        _ => format!("{line}\n"),
    };
    format!("{HEADING}\n{}", UNIT.lines().skip_while(|line| *line != "[Unit]").map(line).collect::<String>())
}

fn target(host: &Host) -> String {
    let wanted: String = host.programs().iter().map(|program| format!("Wants=q2jump@{program}.service\n")).collect();
    format!("{HEADING}\n[Unit]\nDescription=All of q2jump\n{wanted}\n[Install]\nWantedBy=multi-user.target\n")
}

fn caddy(url: &Url, service: SocketAddr, keys: Option<&[PathBuf; 2]>) -> String {
    let bind = if is_loopback(url) { "\tbind 127.0.0.1\n" } else { "" };
    let tls = keys.map(|[certificate, key]| format!("\ttls \"{}\" \"{}\"\n", certificate.display(), key.display()));
    format!(
        "{url} {{
{bind}{tls}\trequest_body {{
\t\tmax_size {BODY_MIB}MiB
\t}}
\trespond /metrics 404
\treverse_proxy {service} {{
\t\t# The service closes a connection that has been idle for 20 s.
\t\ttransport http {{
\t\t\tkeepalive 15s
\t\t}}
\t}}
}}
",
        tls = tls.unwrap_or_default()
    )
}

fn nginx(url: &Url, service: SocketAddr, keys: Option<&[PathBuf; 2]>) -> String {
    let (name, port) = (&url.host.0, url.port.unwrap_or(443));
    let of_certbot =
        ["fullchain", "privkey"].map(|file| PathBuf::from(format!("/etc/letsencrypt/live/{name}/{file}.pem")));
    let [certificate, key] = keys.unwrap_or(&of_certbot).each_ref().map(|path| path.display());
    let listen = if is_loopback(url) {
        format!("127.0.0.1:{port} ssl")
    } else {
        format!("{port} ssl;\n    listen [::]:{port} ssl")
    };
    format!(
        "server {{
    listen {listen};
    server_name {name};
    ssl_certificate \"{certificate}\";
    ssl_certificate_key \"{key}\";
    client_max_body_size {BODY_MIB}m;
    location = /metrics {{ return 404; }}
    location / {{
        proxy_pass http://{service};
        proxy_set_header Host $http_host;
        proxy_set_header X-Forwarded-For $remote_addr;
    }}
}}
"
    )
}

/// The certificate and key that an earlier run wrote into a proxy's file: all that it has in quotes.
fn keys_in(file: &Path) -> Option<[PathBuf; 2]> {
    let text = std::fs::read_to_string(file).ok()?;
    let mut quoted = text.split('"').skip(1).step_by(2).map(PathBuf::from);
    Some([quoted.next()?, quoted.next()?]).filter(|[certificate, _]| !certificate.starts_with("/etc/letsencrypt"))
}
