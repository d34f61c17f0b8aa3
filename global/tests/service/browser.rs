//! The pages in headless Chromium. With `JUMP_TEST_SCREENSHOTS` set to a folder, each is also saved there.

use jump_global::Options;
use jump_global::clients::Role;
use jump_runs::api::*;
use jump_runs::{Run, RunTime, Timestamp, Verdict};

use crate::chromium::Chromium;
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
    let Some(mut browser) = Chromium::start() else { return };
    let folder = tempfile::tempdir().unwrap();
    let world =
        World::start(folder.path().join("db").to_str().unwrap(), Options { public_rate: 0, ..Options::default() });
    populate(&world);
    let board = world.board("skyline").page.rows;
    let (record, third) = (&board[0], &board[2]);

    let (site, run_page) = (world.public.url(), format!("/runs/{}#t=999", third.run));
    browser.open(&format!("{site}{run_page}"));
    browser.until("'ready' in viewer.dataset");
    assert_eq!(browser.text("#timer"), third.time.to_string());
    assert_eq!(browser.text("#behind.lost"), (third.time - record.time).to_string());
    assert!(browser.text("#summary").contains("Most time lost: "));

    browser.open(&format!("{site}/maps/skyline"));
    assert!(browser.text("table").contains("<b>&#%'"));
    assert!(browser.find(".history .steps")[2] > 200.0);

    let Some(pictures) = std::env::var_os("JUMP_TEST_SCREENSHOTS") else { return };
    let pages = [
        ("front", "/"),
        ("maps", "/maps"),
        ("map", "/maps/skyline"),
        ("player", "/player?name=Mako"),
        ("run", &run_page),
        ("rankings", "/rankings"),
    ];
    for (name, path) in pages {
        browser.open(&format!("{site}{path}"));
        for (look, width, scheme) in [("dark", 1280, "dark"), ("light", 1280, "light"), ("phone", 360, "dark")] {
            browser.resize(width, 1200);
            browser.prefer(scheme);
            browser.until("[...document.images].every((image) => (image.loading = 'eager', image.complete))");
            std::fs::write(format!("{}/{name}-{look}.png", pictures.display()), browser.screenshot()).unwrap();
        }
    }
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
