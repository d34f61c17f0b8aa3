//! The whole system on loopback: the time service, a server, and a scripted player who runs the built-in course.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jump_testbed::course::Route;
use jump_testbed::host::{Player, Process};
use jump_testbed::{BoardRow, Course, Setup, Team, route_inputs};

const NAME: &str = "Ann";
/// How often to ask for the global board while the run is on its way there.
const ASKS: u32 = 20;

fn main() -> Result<()> {
    let course = Course::first_leap();
    let map = course.name().to_owned();
    let setup = Setup::new(course);
    let database = setup.sandbox().root().join("global.sqlite3");
    let program = std::env::current_exe()?.with_file_name("jump-global");
    let service = |action: &str| {
        let mut command = Command::new(&program);
        command.arg(action).arg("--db").arg(&database);
        command
    };

    let added = service("add-server").arg("demo").output();
    let added =
        added.with_context(|| format!("cannot run {}: use scripts/demo, which builds it", program.display()))?;
    ensure!(added.status.success(), "{}", String::from_utf8_lossy(&added.stderr));
    let mut serve = service("serve");
    serve.args(["--listen", "127.0.0.1:0"]);
    let mut service = Process::spawn(serve)?;
    let url = service.wait_for("Listening on ")?.replace("Listening on ", "");
    println!("The time service is at {url}");

    let token = String::from_utf8(added.stdout)?;
    let mut server = setup.cvar("jump_global_url", url).env("JUMP_GLOBAL_TOKEN", token.trim()).start_live();
    println!("A server is at {}, on {map}", server.sandbox().address());

    let player = server.join(NAME, Team::Hard);
    println!("{NAME} joins Hard and runs the course...");
    route_inputs(&Route::first_leap()).for_each(|keys| player.hold(keys, Route::MSEC.into()));
    println!("{}", player.wait_for_line(&format!("{NAME} finished in"))?);

    print_board(&player, "maptimes")?;
    print_board(&player, "maptimesglobal")?;
    drop(player);
    server.process.quit()?;
    Ok(())
}

fn print_board(player: &Player, command: &str) -> Result<()> {
    let mut lines = Vec::new();
    for _ in 0..ASKS {
        let start = player.inbox().prints.len();
        player.command(command)?;
        std::thread::sleep(Duration::from_secs(2));
        lines = player.inbox().lines_since(start);
        if BoardRow::parse_all(&lines).iter().any(|row| row.name == NAME) {
            println!("\n] {command}\n{}", lines.join("\n"));
            return Ok(());
        }
    }
    anyhow::bail!("{command} does not list the run:\n{}", lines.join("\n"))
}
