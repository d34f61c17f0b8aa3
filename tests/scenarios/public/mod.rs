//! What a public server needs: statistics, votes, rotation, chat and administration.

mod admins;
mod bans;
mod boards;
mod chat;
mod editor;
mod naming;
mod old_commands;
mod options;
mod rotation;
mod screen;
mod statistics;
mod votes;

use jump_runs::{Run, RunTime, Timestamp};
use jump_sql::Database;
use jump_sql::finish::{Finish, SaveRun};
use jump_testbed::host::Player;
use jump_testbed::{Course, PlayerId, Server, Setup};

/// The lane, and copies of it under these names.
pub fn with_maps(names: &[&str]) -> Setup {
    names.iter().fold(Setup::new(Course::lane()), |setup, name| setup.course(Course::lane().named(name)))
}

/// Stores imported times of 2020-01-02, as player, map and milliseconds.
pub fn with_times<'a>(setup: Setup, times: impl IntoIterator<Item = (&'a str, &'a str, u32)>) -> Setup {
    std::fs::create_dir_all(setup.sandbox().port_dir()).unwrap();
    let mut database = Database::create(&setup.sandbox().port_dir()).unwrap();
    for (player, map, ms) in times {
        let date = Timestamp::from_ms(1_577_966_400_000);
        let run = Run::imported(player.parse().unwrap(), map.parse().unwrap(), RunTime::from_ms(ms), date);
        database.run(SaveRun::from(Finish::from(run))).unwrap();
    }
    drop(database);
    setup.sandbox().hand_over().unwrap();
    setup
}

/// Connects a player from an address of their own.
fn arrive(server: &mut Server, name: &str, address: &str) -> PlayerId {
    let player = try_arrive(server, name, address).unwrap();
    server.begin(player);
    server.frame();
    server.settle();
    player
}

fn try_arrive(server: &mut Server, name: &str, address: &str) -> Result<PlayerId, String> {
    let address = std::net::SocketAddr::new(address.parse().unwrap(), 27901);
    server.try_connect(&Player::userinfo(name), &address.to_string())
}

/// Spectators at 10.0.0.1 and up.
fn crowd<const N: usize>(server: &mut Server, names: [&str; N]) -> [PlayerId; N] {
    let mut hosts = 1..;
    names.map(|name| arrive(server, name, &format!("10.0.0.{}", hosts.next().unwrap())))
}

/// Gives a player an account of their name, and logs them in.
fn promote(server: &mut Server, player: PlayerId, level: u8) {
    let account = server.name(player).to_lowercase();
    server.sv(&format!("addadmin {account} hunter2 {level}"));
    let lines = server.command(player, &format!("admin {account} hunter2"));
    assert_eq!(lines[0], format!("You are admin {account} of level {level}."));
}

/// What a player is told while something happens.
fn heard(server: &mut Server, player: PlayerId, happening: impl FnOnce(&mut Server)) -> Vec<String> {
    server.settle();
    let before = server.inbox(player).prints.len();
    happening(server);
    server.frame();
    server.settle();
    server.inbox(player).lines_since(before)
}

fn read(server: &Server, path: &str) -> String {
    std::fs::read_to_string(server.sandbox().jump_dir().join(path)).unwrap()
}

/// Stops the server, and returns all that it logged or printed to its console.
fn all_logs(server: &mut Server) -> String {
    server.quit();
    let files = std::fs::read_dir(server.sandbox().port_dir().join("logs")).unwrap();
    let logs: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    logs + &server.console_lines().join("\n")
}

const NOTHING: [&str; 0] = [];
