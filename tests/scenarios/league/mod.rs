//! A newcomer's first hour, and what brings a regular back, on a lone server.

mod cups;
mod first_hour;
mod goals;
mod tutorial;

use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team};

/// The lane and copies of it, all listed, with the messages that players get by default.
fn talkative(copies: &[&str]) -> Setup {
    let list = [&["lane"], copies].concat().join("\n");
    crate::public::with_maps(copies).port_file("maplist.ini", list).cvar("jump_messages", 1)
}

/// Runs the lane on Hard in 2.984 s and so many more. Returns what the player reads from the finish on.
fn run(server: &mut Server, player: PlayerId, slower_ms: u32) -> Vec<String> {
    server.command(player, "team hard");
    server.wait(500);
    let before = server.inbox(player).prints.len();
    // Crouching starts the clock, and moves nobody.
    if slower_ms > 0 {
        server.hold(player, Input::CROUCH, slower_ms);
    }
    server.run_to_finish(player);
    server.frames(2);
    server.settle();
    server.inbox(player).lines_since(before)
}

/// What a command prints, with each run of spaces as one.
fn ask(server: &mut Server, player: PlayerId, line: &str) -> Vec<String> {
    server.command(player, line).iter().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// Every line of text on a player's HUD.
fn hud(server: &Server, player: PlayerId) -> Vec<String> {
    let plain = |text: &str| jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(text));
    let lines = (1568..1600).map(|index| plain(server.inbox(player).configstring(index)));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|line| !line.is_empty()).collect()
}

fn screen(server: &Server, player: PlayerId) -> String {
    jump_runs::text::plain(&jump_runs::text::to_bytes_lossy(server.inbox(player).layout()))
}

fn count(server: &Server, player: PlayerId, part: &str) -> usize {
    server.inbox(player).lines().iter().filter(|line| line.contains(part)).count()
}

#[track_caller]
fn assert_has(lines: impl AsRef<[String]>, line: &str) {
    assert!(lines.as_ref().iter().any(|it| it.contains(line)), "{line:?} is not in {:#?}", lines.as_ref());
}
