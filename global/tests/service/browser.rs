//! The pages in headless Chromium. With `JUMP_TEST_SCREENSHOTS` set to a folder, each is also saved there.

use std::process::Command;

use jump_global::Options;
use jump_global::clients::Role;
use jump_runs::api::*;
use jump_runs::{Run, RunTime, Timestamp, Verdict};

use crate::fixture::*;

const PLAYERS: [&str; 12] = [
    "kestrel",
    "Mako",
    "\u{db}\u{f1}\u{b2}\u{dd}vex",
    "Juno",
    "slipgate",
    "<b>&#%'",
    "Tamsin",
    "orbit",
    "Pixel",
    "zed",
    "Halcyon",
    "nine",
];
const MAPS: [&str; 12] = [
    "skyline",
    "rampart",
    "icefall2",
    "foundry#3",
    "longshot",
    "lantern",
    "switchback",
    "drydock",
    "helix",
    "quarry",
    "tidepool",
    "vertigo",
];
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[test]
fn the_pages_work_in_a_browser() {
    if !jump_skip::has_program("chromium") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let world =
        World::start(folder.path().join("db").to_str().unwrap(), Options { public_rate: 0, ..Options::default() });
    populate(&world);
    let board = world.board("skyline").page.rows;
    let (record, third) = (&board[0], &board[2]);

    let run_page = format!("/runs/{}#t=999", third.run);
    let page = open(&world, &run_page, &["--dump-dom"]);
    assert!(page.contains(&format!("<b id=\"timer\">{}</b>", third.time)), "{page}");
    assert!(page.contains(&format!("class=\"lost\">{}</span>", third.time - record.time)), "{page}");
    assert!(page.contains("Most time lost: ") && page.contains("title=\"Forward\" class=\"held\""), "{page}");

    let page = open(&world, "/maps/skyline", &["--dump-dom"]);
    assert!(
        page.contains("<span class=\"name\">&lt;b&gt;&amp;#%'</span>") && page.contains("class=\"steps\""),
        "{page}"
    );

    let Some(pictures) = std::env::var_os("JUMP_TEST_SCREENSHOTS") else { return };
    let run_page = run_page.replace("999", "8.2");
    let pages = [
        ("front", "/"),
        ("map", "/maps/skyline"),
        ("player", "/player?name=Mako"),
        ("run", &run_page),
        ("rankings", "/rankings"),
        ("account", "/account"),
    ];
    for (name, path) in pages {
        for (look, size, scheme) in [("dark", "1280,1000", 0), ("light", "1280,1000", 1), ("phone", "390,1400", 0)] {
            let file = format!("--screenshot={}/{name}-{look}.png", pictures.display());
            open(
                &world,
                path,
                &[&file, &format!("--window-size={size}"), &format!("--blink-settings=preferredColorScheme={scheme}")],
            );
        }
    }
}

/// Loads a page, lets its script run, and returns what Chromium prints. The page must log no error.
fn open(world: &World, path: &str, options: &[&str]) -> String {
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--hide-scrollbars",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--enable-logging=stderr"]);
    chromium.args(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--virtual-time-budget=5000"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", profile.path().display())).args(options);
    let output = chromium.arg(format!("{}{path}", world.public.url())).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !log.contains(":CONSOLE"), "{path}: {log}");
    String::from_utf8(output.stdout).unwrap()
}

/// Makes up a small community, whose times fall over two years.
fn populate(world: &World) {
    let mut random = fastrand::Rng::with_seed(3);
    let verifier = world.admit("verifier", Role::Verifier);
    for (index, map) in (0..).zip(MAPS) {
        let par = 13_000 + index * 1370 % 5000;
        let mut submissions = vec![Submission::from(imported("oldtimer", map, par + 1900))];
        submissions[0].run.date = Timestamp::from_ms(Timestamp::now().ms() - 730 * DAY_MS);
        let mut players = PLAYERS;
        players[3..].reverse();
        random.shuffle(&mut players[..4]);
        for (place, player) in (0..12).zip(players).rev() {
            let ms = par + (place * place + 4 * place + random.u32(..4)) * 10;
            let age_ms = i64::from(place) * 55 * DAY_MS + i64::from(index * index + 1) * 1_300_000;
            let date = Timestamp::from_ms(Timestamp::now().ms() - age_ms);
            let splits = [3, 5, 8].map(|tenths| RunTime::from_ms(ms * tenths / 10 + random.u32(..40))).into();
            let run = Run { date, splits, ..run(player, map, ms) };
            submissions.push(if place < 1 || (index == 0 && place < 5) { with_replay(&run) } else { run.into() });
        }
        let server = if index % 2 == 0 { &world.north } else { &world.south };
        server.post::<Receipts>("/runs", &Submissions { submissions }).unwrap();
    }
    world.submit(Run { fingerprint: Some(fingerprint("edited")), ..run("zed", "skyline", 9000) });
    while let Some(job) = verifier.post::<Lease>("/verifications/lease", &()).unwrap().job {
        let report = VerificationReport { verdict: Verdict::Verified, flags: Vec::new() };
        verifier.post::<Done>(&format!("/verifications/{}", job.run.id), &report).unwrap();
    }
    for (server, title, map, players) in
        [(&world.north, "North", "skyline", &PLAYERS[..5]), (&world.south, "South", "helix", &PLAYERS[6..9])]
    {
        let players = players.iter().map(|name| Visitor { name: name.parse().unwrap(), login: None }).collect();
        let address = format!("{}.example.org:27910", title.to_lowercase());
        heartbeat(
            server,
            Heartbeat { title: format!("{title} Jump"), address, map: map.parse().ok(), players, cursor: None },
        );
    }
}
