//! A few clients misbehave as fast as they can. Everyone else plays on, undelayed, and nothing piles up.

use jump_testbed::{Course, Input, PlayerId, Server, Setup, Team, Usage};
use q2jump::command::{self, Handler};

/// Yamagi runs seven commands a packet, and a client sends a dozen packets a frame.
const LINES_PER_FRAME: usize = 84;
const ARGUMENTS: [&str; 16] = [
    "",
    "1",
    "0",
    "-1",
    "2",
    "99999999999999999999",
    "nan",
    "on",
    "off",
    "hard",
    "lane",
    "Ann",
    "%s%n",
    "\"a;b $rcon_password\"",
    "../../x",
    "\"\u{e1}\u{ff}\u{1}\"",
];

/// Ann runs the lane and asks for its board while three others do `mischief` in every frame.
/// `JUMP_FLOOD_ROUNDS` repeats that more often than the two times that suffice to see growth.
fn assert_unharmed(mut mischief: impl FnMut(&mut Server, &mut PlayerId, &mut fastrand::Rng)) {
    let mut server = Setup::new(Course::lane()).start();
    let ann = server.join("Ann", Team::Hard);
    let mut others = ["Bob", "Cat", "Dan"].map(|name| server.join(name, Team::Hard));
    // Three of four would carry any vote, which is no fault.
    for name in ["Eve", "Fay", "Gus", "Hal"] {
        let player = server.join(name, Team::Easy);
        server.press(player, Input::LEFT);
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut frames_until = |server: &mut Server, answer: &str| {
        server.take_inbox(ann);
        (1..=100).find(|_| {
            for other in &mut others {
                if !server.is_connected(*other) {
                    *other = enter(server, "\\name\\again");
                }
                mischief(server, other, &mut random);
                server.take_inbox(*other);
            }
            server.frame();
            server.inbox(ann).line_with(answer).is_some()
        })
    };

    let rounds = std::env::var("JUMP_FLOOD_ROUNDS").map_or(2, |rounds| rounds.parse().expect("a number"));
    let mut first = None;
    for _ in 0..rounds {
        server.send(ann, "kill");
        server.queue(ann, Input::IDLE, 500);
        server.queue(ann, Input::FORWARD, 3000);
        let frames = frames_until(&mut server, "Ann finished in 2.984");
        // 36 to run and save. The flood fills her link, so the line then waits its turn.
        assert!(frames.is_some_and(|frames| frames <= 44), "{frames:?} frames: {:#?}", server.inbox(ann).lines());
        server.send(ann, "maptimes");
        let frames = frames_until(&mut server, "2.984");
        assert!(frames.is_some_and(|frames| frames <= 4), "{frames:?} frames: {:#?}", server.inbox(ann).lines());

        let usage = Usage::of(server.process());
        let growth = usage.resident_kib.saturating_sub(first.get_or_insert(usage).resident_kib);
        assert!(growth < 8 * 1024, "memory grew by {growth} KiB");
    }
    server.settle();
    server.quit();
    let log = std::fs::read_to_string(server.sandbox().port_dir().join("logs/server.txt")).unwrap();
    assert_eq!(log.lines().find(|line| line.contains("panic")), None);
}

/// Connects without waiting for anything, under a plain name if this one is refused.
fn enter(server: &mut Server, userinfo: &str) -> PlayerId {
    let player = server.try_connect(userinfo, "127.0.0.2:27901");
    let player =
        player.or_else(|_| server.try_connect(&format!("\\name\\p{}", server.now().as_millis()), "127.0.0.2:1"));
    let player = player.expect("a plain name is admitted");
    server.begin(player);
    player
}

fn odd_userinfo(random: &mut fastrand::Rng) -> String {
    let noise: String = (0..random.usize(..70)).map(|_| char::from(random.u8(1..))).collect();
    let odd = ["", " ", "Ann", "ann", "%s%n", "\" endif \"", "a\nb", "$x;quit", "../x", "console", &noise];
    let keys = ["name", "name", "skin", "fov", "hand", "rate", "msg", "cl_maxfps", "cl_async", "ip", "spectator"];
    let pairs =
        (0..random.usize(..8)).map(|_| format!("\\{}\\{}", random.choice(keys).unwrap(), random.choice(odd).unwrap()));
    pairs.collect()
}

#[test]
fn a_flood_of_every_command_harms_nobody_else() {
    let for_players = command::all().filter(|command| !matches!(command.handler, Handler::Console(_)));
    let mut names: Vec<_> = for_players.map(|command| command.name()).chain(["nonsense", "maptims"]).collect();
    let mut turn = 0;
    assert_unharmed(|server, player, random| {
        for _ in 0..LINES_PER_FRAME {
            turn += 1;
            if turn % names.len() == 0 {
                random.shuffle(&mut names);
            }
            let words: Vec<_> = (0..random.usize(..4)).filter_map(|_| random.choice(ARGUMENTS)).collect();
            server.send(*player, &format!("{} {}", names[turn % names.len()], words.join(" ")));
        }
    });
}

#[test]
fn a_flood_of_odd_userinfo_harms_nobody_else() {
    assert_unharmed(|server, player, random| {
        (0..12).for_each(|_| server.set_userinfo(*player, &odd_userinfo(random)));
    });
}

#[test]
fn a_flood_of_joins_harms_nobody_else() {
    assert_unharmed(|server, player, random| {
        server.disconnect(*player);
        *player = enter(server, &odd_userinfo(random));
        // Yamagi passes on every `begin` that a client sends.
        (0..7).for_each(|_| server.begin(*player));
    });
}
