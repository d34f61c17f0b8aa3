//! The longest single call that one action causes, from the request to the last of its answer.

use jump_testbed::{Cost, Input, Server, Team};

use crate::report::{self, Sample, ms};

pub const QUERIES: [&str; 12] = [
    "maptimes",
    "playertimes",
    "playerscores",
    "playermaps",
    "maplist",
    "mapsdone",
    "mapsleft",
    "!stats",
    "!seen",
    "1st",
    "score",
    "help",
];
const REPEATS: u32 = 7;

/// The server is on the lane, where its stored times are slower than a walk.
pub fn measure(server: &mut Server, title: &str) {
    let players: Vec<_> = (0..16).map(|number| server.join(&format!("runner{number:02}"), Team::Hard)).collect();
    let ann = players[0];
    let mut rows = vec![
        longest(server, "Nothing", |server, _| server.frames(3)),
        longest(server, "A record", |server, repeat| {
            server.command(ann, "kill");
            server.wait(500);
            server.step(ann, Input::FORWARD);
            server.wait(100 * (REPEATS - repeat));
            server.run_to_finish(ann);
            server.wait(1500);
        }),
        longest(server, "A join", |server, repeat| {
            let visitor = server.join(&format!("player{repeat}"), Team::Hard);
            server.disconnect(visitor);
        }),
    ];
    for command in ["replay", "race"].into_iter().chain(QUERIES) {
        rows.push(longest(server, &format!("`{command}`"), |server, repeat| {
            server.command(players[1 + repeat as usize], command);
        }));
        for &player in &players {
            server.command(player, "team hard");
        }
    }
    let title = format!("The longest call, with 16 players and {title}: median / worst of {REPEATS}");
    report::table(&title, &["Action", "Wall", "CPU"], &rows);
}

fn longest(server: &mut Server, name: &str, mut action: impl FnMut(&mut Server, u32)) -> Vec<String> {
    let repeat = |repeat| {
        server.take_costs();
        action(server, repeat);
        server.take_costs()
    };
    let repeats: Vec<Vec<Cost>> = (0..REPEATS).map(repeat).collect();
    let cell = |part: fn(&Cost) -> std::time::Duration| {
        let longest = repeats.iter().filter_map(|costs| costs.iter().map(part).max());
        longest.map(ms).collect::<Sample>().cell(100, 3)
    };
    vec![name.to_owned(), cell(|cost| cost.wall), cell(|cost| cost.processor)]
}
