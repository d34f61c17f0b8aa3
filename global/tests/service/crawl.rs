//! Every link of a filled site leads somewhere, and no page cuts anything off.

use std::collections::{BTreeMap, BTreeSet};

use jump_global::Options;
use jump_league::cups::SaveCup;
use jump_runs::api::*;
use jump_runs::league::Cup;
use jump_runs::league::cups::CupState;
use jump_runs::{Run, RunTime, Timestamp};
use serde_json::json;

use crate::chromium::Chromium;
use crate::fixture::*;

const WIDE_NAMES: [&str; 3] = ["WWWWWWWWWWWWWWW", "MADMAX_WORLDWAR", "<b>&#%'\u{c1} @@@@@@"];
const MAPS: [&str; 4] =
    ["lane", "WWWWWWWWWWWWWWWWWWWW", "foundry#3!", "the_longest_name_that_a_map_can_have_WWWWWWWWWWWWWWWWW"];

/// Gives the texts that reach out of the window or out of a box that clips them, and short names that are broken.
const CUT_OFF: &str = "{
    const [faults, walker] = [[], document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)];
    while (walker.nextNode()) {
        const [text, range] = [walker.currentNode, document.createRange()];
        range.selectNodeContents(text);
        const own = range.getBoundingClientRect();
        if (!text.data.trim() || own.width == 0 || text.parentElement.closest('textarea')) continue;
        const limits = [{ left: 0, right: document.documentElement.clientWidth }];
        for (let box = text.parentElement; box; box = box.parentElement) {
            if (getComputedStyle(box).overflowX != 'visible') limits.push(box.getBoundingClientRect());
        }
        const isBroken = range.getClientRects().length > 1 && text.data.length < 16 && text.parentElement.matches('td .name, td .map, .number *, .number');
        if (isBroken || limits.some((box) => own.left < box.left - 1 || own.right > box.right + 1)) faults.push(text.data);
    }
    faults
}";

#[test]
fn a_filled_site_has_no_broken_link_and_cuts_nothing_off() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { public_rate: 0, ..Options::default() };
    let world = World::start(folder.path().join("db").to_str().unwrap(), options);
    fill(&world);
    let site = world.public.url().to_string();
    let form = [("name", "MMMMMMMMMMMMMMM"), ("password", PASSWORD)];
    let answer = jump_client::agent().post(format!("{site}/register")).send_form(form).unwrap();
    let cookie = answer.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    world.moderate(json!({ "action": "promote", "name": form[0].1 }));
    world.submit(run(form[0].1, MAPS[3], 10_000_000));

    // Of the pages that differ only in their values, the longest few are measured.
    let mut kinds = BTreeMap::<String, BTreeSet<_>>::new();
    for (path, page) in crawl(&site, cookie) {
        let (place, query) = path.split_once('?').unwrap_or((&path, ""));
        let keys = query.split('&').filter_map(|pair| pair.split('=').next()).filter(|&key| key != "page");
        let kind = place.split('/').take(2).chain(place.starts_with("/cups/").then_some("one")).chain(keys).collect();
        kinds.entry(kind).or_default().insert((page.matches("WWWWW").count(), path.clone()));
    }
    assert!(
        ["moderation", "account", "runs", "playernameother", "playernamenext", "rivalsplayer"]
            .iter()
            .all(|&kind| kinds.contains_key(kind))
    );

    let Some(mut browser) = Chromium::start() else { return };
    let (name, value) = cookie.split_once('=').unwrap();
    browser.call("Network.setCookie", json!({ "name": name, "value": value, "url": site }));
    let mut faults = Vec::new();
    for (kind, (_, path)) in kinds.iter().filter_map(|(kind, pages)| Some((kind, pages.last()?))) {
        browser.open(&format!("{site}{path}"));
        for width in [360, 800, 1000, 1280] {
            browser.resize(width, 700);
            let cut = browser.eval(CUT_OFF);
            if let Some(folder) = std::env::var_os("JUMP_TEST_SCREENSHOTS") {
                std::fs::write(
                    std::path::Path::new(&folder).join(format!("crawl-{kind}-{width}.png")),
                    browser.screenshot(),
                )
                .unwrap();
            }
            faults.extend((cut != json!([])).then(|| format!("{path} at {width} px: {cut}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Follows every link and fetches every file, and returns the pages by their addresses.
fn crawl(site: &str, cookie: &str) -> BTreeMap<String, String> {
    let (agent, mut pages) = (jump_client::agent(), BTreeMap::new());
    let mut waiting: Vec<(String, String)> = ["/", "/search?q=W"].map(|path| (path.into(), String::new())).into();
    let mut seen = BTreeSet::new();
    while let Some((path, found_on)) = waiting.pop() {
        let mut answer = agent.get(format!("{site}{path}")).header("cookie", cookie).call().unwrap();
        assert_eq!(answer.status(), 200, "{path}, from {found_on}");
        if !answer.headers()["content-type"].as_bytes().starts_with(b"text/html") {
            continue;
        }
        let page = answer.body_mut().read_to_string().unwrap();
        let attributes = [" href=\"", " src=\"", " data-track=\"", " data-gaps=\""];
        for link in attributes.into_iter().flat_map(|attribute| page.split(attribute).skip(1)) {
            let link = link.split('"').next().unwrap().replace("&#38;", "&").replace("&amp;", "&");
            let link = link.split('#').next().unwrap();
            let link =
                if link.starts_with('/') { link.into() } else { path.split('?').next().unwrap().to_owned() + link };
            // Rivals can be combined without end, so their pages' own comparisons are not followed.
            if !(path.contains("against=") && link.contains("against=")) && seen.insert(link.clone()) {
                waiting.push((link, path.clone()));
            }
        }
        pages.insert(path, page);
    }
    pages
}

fn fill(world: &World) {
    let server = world.admit(&"W".repeat(24), jump_global::clients::Role::Server);
    let mut submissions: Vec<Submission> = (0..28).map(|n| run(&format!("p{n}"), "lane", 4000 + n).into()).collect();
    for map in MAPS {
        submissions.push(imported(WIDE_NAMES[0], map, 12_345_678).into());
        submissions.push(run(WIDE_NAMES[2], map, 21_000_000).into());
        let splits = vec![RunTime::from_ms(500)];
        submissions.push(with_replay(&Run { splits, ..run(WIDE_NAMES[1], map, 1000) }));
    }

    submissions.push(Run { fingerprint: Some(fingerprint("edited")), ..run(WIDE_NAMES[0], MAPS[3], 9_000_000) }.into());
    server.post::<Receipts>("/runs", &Submissions { submissions }).unwrap();
    // More lost places than a player's page lists.
    for n in 1..=7 {
        server.get::<serde_json::Value>("/league/mastery").unwrap();
        submit(&server, run(&format!("WWWWWWWWWWWWWW{n}"), MAPS[3], 1000 - n));
    }
    let (authors, folder) = ("W".repeat(100), "w".repeat(30));
    for map in [MAPS[3], &"W".repeat(54)] {
        let zip = crate::library::zipped(&crate::library::textured(map, &folder), &[]);
        world.add(zip, &["--authors", &authors]);
    }
    world.north.post::<Registration>("/accounts", &credentials(WIDE_NAMES[0], PASSWORD)).unwrap();
    let verifier = world.admit("verifier", jump_global::clients::Role::Verifier);
    while let Some(job) = verifier.post::<Lease>("/verifications/lease", &()).unwrap().job {
        let flags = vec![Flag { kind: "frames_missing".into(), detail: "W".repeat(60) }];
        let report = VerificationReport { verdict: jump_runs::Verdict::Verified, flags };
        verifier.post::<Done>(&format!("/verifications/{}", job.run.id), &report).unwrap();
    }
    let maps = [MAPS[3], "never_finished"].map(|map| map.parse().unwrap()).into_iter().cycle().take(32);
    let mut cup = Cup::new(&"W".repeat(24), 15, maps.collect(), Timestamp::now());
    cup.state = CupState::Running;
    cup.rounds.iter_mut().for_each(|round| round.start_clock(Timestamp::now().later_by(-60_000)));
    server.post::<Done>("/league/cups", &SaveCup { cup, now: Timestamp::now() }).unwrap();
    let tags = ["grenades", "precise", "doubles", "ladders"];
    let opinion = json!({ "map": MAPS[3], "player": WIDE_NAMES[1], "stars": 5, "tags": tags });
    server.post::<serde_json::Value>("/league/opinions", &opinion).unwrap();
    let visitor = |name: &str| Visitor { name: name.parse().unwrap(), login: None };
    let (title, address) = ("W".repeat(64), "w".repeat(64));
    let players = WIDE_NAMES.into_iter().chain(["Newcomer"]).map(visitor).collect();
    heartbeat(&server, Heartbeat { title, address, map: MAPS[3].parse().ok(), players, cursor: None });
    heartbeat(&world.south, Heartbeat { map: "unplayed".parse().ok(), ..Heartbeat::default() });
}
