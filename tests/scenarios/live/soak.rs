//! Joins, leaves, runs, votes, map changes and reloads, round after round: the process must not grow.
//!
//! `JUMP_SOAK_ROUNDS` sets the number of rounds. Each ends with a map change, and takes a few seconds.

use std::collections::VecDeque;
use std::time::Instant;

use jump_testbed::host::Player;
use jump_testbed::{Course, Input, Setup, Usage};

const MAPS: [&str; 2] = ["east", "west"];
/// What SQLite's page caches and the allocator's arenas may come to hold.
const ALLOWED_GROWTH_KIB: u64 = 8 * 1024;

fn dash(name: &str) -> Course {
    Course::new(name).walls([-128, -128, 0], [400, 128, 256]).spawn([0, 0, 25], 0).point("weapon_railgun", [200, 0, 24])
}

#[test]
fn memory_threads_and_files_stay_flat() {
    let rounds: usize = std::env::var("JUMP_SOAK_ROUNDS").map_or(4, |rounds| rounds.parse().expect("a number"));
    let setup = Setup::new(dash(MAPS[0])).course(dash(MAPS[1]));
    let mut server = setup.file("jump_mod.cfg", "nomapvotetime 0\nmaps_pass 0\nintermission 1\n").start_live();
    // Each player, with the number of maps that it has entered.
    let mut players: VecDeque<(Player, usize)> = VecDeque::new();
    let (started, mut random, mut first) = (Instant::now(), fastrand::Rng::with_seed(1), None);

    for round in 0..rounds {
        players.truncate(2);
        let name = format!("player{}", round % 40);
        players.push_front((server.connect(&name), 1));
        for (player, _) in &players {
            let extra = ["race", "store", "score", "playertimes", "say hello", "!stats", "mapsleft", "help"];
            player.send_together(&["team hard", random.choice(extra).unwrap()]);
            player.hold(Input::IDLE, 400);
            player.press(Input::FORWARD);
        }
        let newest = &players[0].0;
        newest.wait_for_line(&format!("{name} finished in")).unwrap();
        players.iter().for_each(|(player, _)| player.press(Input::IDLE));
        newest.ask("maptimes", &name[..6]).unwrap();
        newest.command("replay").unwrap();

        let usage = Usage::of(&server.process);
        let first = *first.get_or_insert(usage);
        if round % 25 == 0 || round + 1 == rounds {
            println!("round {round} at {} s: {usage:?}", started.elapsed().as_secs());
        }
        assert_eq!(usage.threads, first.threads, "round {round}");
        // A worker may have a file open for a moment.
        assert!(usage.files <= first.files + 2, "round {round}: {usage:?}, from {first:?}");
        assert!(
            usage.resident_kib < first.resident_kib + ALLOWED_GROWTH_KIB,
            "round {round}: {usage:?}, from {first:?}"
        );

        let next = MAPS[(round + 1) % 2];
        match round % 3 {
            0 => server.reload(next),
            1 => server.gamemap(next),
            _ => {
                newest.command(&format!("mapvote {next}")).unwrap();
                players.iter().skip(1).for_each(|(player, _)| player.send("yes"));
            }
        }
        for (player, maps) in &mut players {
            *maps += 1;
            player.wait_for_map(*maps).unwrap();
        }
    }
}
