//! From the Linux archive to a whole community, and through an upgrade and the loss of its folder.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use jump_client::Client;
use jump_runs::api::Board;
use jump_testbed::release::Release;
use jump_testbed::{Course, built_library};
use serde_json::Value;

use super::installation::*;

/// What `scripts/package` makes of the programs that the tests have.
static ARCHIVE: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("archive");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    symlink(built_library("q2jump"), folder.join("libq2jump.so")).unwrap();
    for name in ["jumpctl", "jump-global", "jump-assets"] {
        symlink(built(name), folder.join(name)).unwrap();
    }
    let mut package = Command::new(Path::new(CHECKOUT).join("scripts/package"));
    package.arg("linux").env("JUMP_BUILD_DIR", &folder).env("JUMP_DIST_DIR", &folder).env("JUMP_GZIP_LEVEL", "1");
    succeed(&mut package).trim().into()
});

/// A real proxy that runs the file which `setup` wrote, and keeps all of its own files in one folder.
struct Proxy(Child);

impl Proxy {
    fn start(name: &str, installation: &Installation) -> Self {
        let (folder, system) = (installation.root().join(name), installation.path("system"));
        fs::create_dir(&folder).unwrap();
        let mut command = Command::new(name);
        let config = if name == "nginx" {
            command.args(["-e", "stderr", "-p", ".", "-c", "config"]);
            let scratch =
                ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
            let site = system.join("q2jump.nginx.conf");
            format!(
                "daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {} include {site:?}; }}",
                scratch.concat()
            )
        } else {
            command.args(["run", "--adapter", "caddyfile", "--config", "config"]);
            command.envs(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|variable| (variable, &folder)));
            format!("{{\nadmin off\nauto_https off\n}}\nimport {:?}\n", system.join("q2jump.caddy"))
        };
        fs::write(folder.join("config"), config).unwrap();
        Self(command.current_dir(&folder).stderr(File::create(folder.join("log")).unwrap()).spawn().unwrap())
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Writes `ca.pem`, and `site.pem` and `site.key` for 127.0.0.1.
fn certify(folder: &Path) {
    let signed =
        "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:localhost";
    for (name, more) in [("ca", ""), ("site", signed)] {
        let line = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {more}"
        );
        succeed(Command::new("openssl").args(line.split_whitespace()).current_dir(folder));
    }
}

/// Each row of the lane's board, with a plus if it is verified.
fn board(client: &Client) -> String {
    let row = |row: &jump_runs::api::BoardRow| format!("{}{}", row.player, if row.verified { "+" } else { "" });
    let rows = |board: Board| board.page.rows.iter().map(row).collect::<Vec<_>>().join(" ");
    client.get("/maps/lane/board").map_or_else(|failure| failure.to_string(), rows)
}

/// Backs up, deletes the jump folder, and restores it with the program that the backup itself has.
fn lose_and_restore(installation: &Installation) {
    let backup = PathBuf::from(installation.jumpctl("backup").trim());
    installation.jumpctl("stop");
    fs::remove_dir_all(installation.jump()).unwrap();
    succeed(Command::new(backup.join("jump/bin/jumpctl")).arg("restore").arg(&backup).current_dir("/"));
    succeed(installation.command("jumpctl", "start").env_remove("Q2_ENGINE"));
}

#[test]
fn a_classic_folder_becomes_a_community_in_one_setup_and_one_start_and_survives_its_loss() {
    if !["openssl", "nginx", "caddy"].iter().all(|name| jump_skip::has_program(name)) {
        return;
    }
    let installation = Installation::empty();
    let [first, second, site, service] = installation.ports();
    let (website, service) = (format!("https://localhost:{}", tcp_port(site)), tcp_port(service));
    let classics = [
        ("game.so".to_owned(), "classic's library"),
        ("gamex86_64.so".to_owned(), "classic's library"),
        ("pics/forward.pcx".to_owned(), "the community's"),
        ("sound/cheer.wav".to_owned(), "hooray"),
        ("admin.cfg".to_owned(), "Jump039\nroot hunter2 5\n"),
        ("server.cfg".to_owned(), "set rcon_password hunter2\nset net_port 27910\nexec server_map.cfg\n"),
        ("server_map.cfg".to_owned(), "map lane\n"),
        (format!("{first}/users.t"), "0 2 25 Old\n"),
        (format!("{first}/lane.t"), "05/11/19 9.000000 0 2\n"),
        (format!("{first}/maplist.ini"), "[maplist]\nlane\n###\n"),
    ];
    classics.iter().for_each(|(name, text)| installation.write(name, text));
    Course::lane().write_into(&installation.jump()).unwrap();
    certify(installation.root());

    installation.unpack(&ARCHIVE);
    let flags = format!("--ports {first},{second} --website {website} --listen 127.0.0.1:{service}");
    installation.jumpctl(&format!("setup --yes {flags} --proxy nginx --certificate site.pem --key site.key"));
    succeed(installation.command("jumpctl", "start").env_remove("Q2_ENGINE"));

    let proxy = Proxy::start("nginx", &installation);
    let visitor = Client::new(&website, None, Some(&fs::read(installation.root().join("ca.pem")).unwrap())).unwrap();
    let ann = runner(second, "Ann");
    ann.wait_for_line("Ann finished in").unwrap();
    wait_for("Ann+ Old", || board(&visitor));
    assert_has(&ann.ask("register", "/account").unwrap().concat(), &[&format!("{website}/account")]);
    let page = |path: &str| {
        succeed(
            Command::new("curl")
                .args(["-sS", "--noproxy", "*", "--cacert", "ca.pem", &format!("{website}{path}")])
                .current_dir(installation.root()),
        )
    };
    assert_has(&page("/maps/lane"), &["<html", "Ann"]);
    assert_eq!(page("/download/jump/sound/cheer.wav"), "hooray");
    assert!(!page("/metrics").contains("jump_runs"));
    assert!(classics.iter().all(|(name, text)| installation.text(name) == *text));
    assert!(installation.is_private("admin.cfg") && !installation.is_private(&format!("{first}/users.t")));

    // Nobody has asked for this backup.
    wait_for("ok       backup", || installation.try_jumpctl("doctor").1);
    fs::copy(installation.root().join("ca.pem"), installation.path("service/global_ca.pem")).unwrap();
    let report: Value = serde_json::from_str(&installation.try_jumpctl("doctor --json").1).unwrap();
    let is_a_fault =
        |finding: &&Value| !["ok", "note"].contains(&finding["level"].as_str().unwrap()) && finding["check"] != "disk";
    assert_eq!(report["findings"].as_array().unwrap().iter().find(is_a_fault), None);

    installation.jumpctl(&format!("send {first} sv addadmin Cat secret99 5; sv banadd name Eve forever"));
    drop((ann, proxy));
    lose_and_restore(&installation);
    installation.jumpctl("setup --proxy caddy --certificate site.pem --key site.key");
    let _proxy = Proxy::start("caddy", &installation);
    wait_for("Ann+ Old", || board(&visitor));
    assert_eq!(page("/download/jump/sound/cheer.wav"), "hooray");
    assert_has(&installation.jumpctl("global maps list"), &["lane", "listed"]);
    assert_has(&installation.jumpctl(&format!("send {second} sv maptimes")), &["Ann"]);
    assert_has(&installation.jumpctl(&format!("send {first} sv listadmin; sv banlist")), &["root", "Cat", "Eve"]);
    runner(first, "Bob").wait_for_line("Bob finished in").unwrap();
    wait_for("Bob+", || board(&visitor));
    assert!(classics.iter().all(|(name, text)| installation.text(name) == *text));
}

/// The first release's launcher and data. Its game would take minutes to build, so today's stands in for it, unless
/// `JUMP_TEST_FIRST_LIBRARY` names one.
#[test]
fn a_host_of_the_first_release_is_upgraded_port_by_port_and_survives_its_loss() {
    let (installation, release) = (Installation::empty(), Release::all().remove(0));
    let [running, stopped, service] = installation.ports();
    let checkout = Path::new(CHECKOUT);
    installation.add_program(&checkout.join("cli/tests/cli/hosting/launcher-0.1.0"), "bin/server");
    installation.add_program(&checkout.join("scripts/engine"), "bin/engine");
    let game = std::env::var_os("JUMP_TEST_FIRST_LIBRARY").map_or_else(|| built_library("q2jump"), Into::into);
    ["game.so", "gamex86_64.so"].iter().for_each(|name| installation.add_program(&game, name));
    installation.write("server.example.cfg", "");
    release.copy("jump", &installation.jump());
    release.copy("port", &installation.path(&stopped.to_string()));
    installation.write(&format!("{stopped}/launcher.lock"), "1 127.0.0.2\n");
    fs::copy(release.path("service/global.sqlite3"), installation.path("global.sqlite3")).unwrap();
    // That launcher could not start Yamagi 8.70 without this folder.
    fs::create_dir_all(installation.path(&format!("{running}/engine/.yq2"))).unwrap();
    installation.server(&format!("start {running} --map lane -- +set maxclients 5"));
    let newcomer = runner(running, "Newcomer");

    installation.unpack(&ARCHIVE);
    let to_adopt = [&format!("[ports.{running}]"), "map = \"lane\"", "\"maxclients\", \"5\"", "bind = \"127.0.0.2\""];
    assert_has(&installation.jumpctl("setup --dry-run"), &to_adopt);
    assert!(!installation.path("q2jump.toml").exists());
    let mut restart = installation.command("server", "restart --when-empty");
    let mut restart = restart.env_remove("Q2_ENGINE").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(restart.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_has(&lines.next().unwrap(), &["Backed up to", "before the upgrade"]);
    assert_has(&lines.next().unwrap(), &["has a player; waiting"]);
    newcomer.wait_for_line("Newcomer finished in").unwrap();
    newcomer.send("disconnect");
    assert_has(&lines.last().unwrap(), &[&format!("Restarted port {running}.")]);
    assert!(restart.wait().unwrap().success());

    let listen = format!("127.0.0.1:{}", tcp_port(service));
    let setup = format!("setup --database quake2/jump/global.sqlite3 --listen {listen} --no-verifier --no-library");
    assert_has(&installation.jumpctl(&setup), &["before the upgrade"]);
    installation.jumpctl(&format!("start service {stopped}"));
    let visitor = Client::new(&format!("http://{listen}"), None, None).unwrap();
    let before = wait_for("Spooled", || board(&visitor));

    lose_and_restore(&installation);
    assert_has(&board(&visitor), &before.split(' ').collect::<Vec<_>>());
    assert_has(
        &installation.server(&format!("send {running} sv status; sv maptimes")),
        &["players: 0 of 5", "Newcomer"],
    );
    assert_eq!(installation.listed(stopped)[1..3], ["running", "127.0.0.2"]);
    assert_has(&installation.server(&format!("send {stopped} sv maptimes lane")), &["Old", "Spooled"]);
}
