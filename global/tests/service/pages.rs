//! The public pages say what the boards say.

use jump_global::Options;
use jump_runs::api::*;
use jump_runs::{Clock, Run, Timestamp};
use serde_json::json;

use crate::fixture::*;

/// A page's words, without its markup.
fn words(world: &World, path: &str) -> String {
    let page = world.fetch(path).1;
    let texts = page.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// The address of the first link that holds this text.
#[track_caller]
fn link(world: &World, path: &str, part: &str) -> String {
    let page = world.fetch(path).1.replace("&#38;", "&").replace("&amp;", "&");
    let found = page.split("<a ").skip(1).find(|link| link.split("</a>").next().unwrap().contains(part));
    found.unwrap_or_else(|| panic!("no {part} in {page}")).split('"').nth(1).unwrap().replace("#own", "")
}

fn submit_all(world: &World, runs: impl Iterator<Item = Run>) {
    world.north.post::<Receipts>("/runs", &Submissions { submissions: runs.map(Submission::from).collect() }).unwrap();
}

#[test]
fn the_front_page_shows_the_records_that_stand() {
    on_each_database(|world| {
        let records = || {
            let front = words(world, "/");
            let tiles = front.split_once("Latest world records").unwrap().1.split_once("More records").unwrap().0;
            let kept = tiles.split(' ').filter(|word| ["lane", "pit"].contains(word) || word.contains('.'));
            kept.collect::<Vec<_>>().chunks(2).map(|record| record.join(" ")).collect::<Vec<_>>()
        };
        let set_lately = || world.public.get::<Page<BoardRow>>("/records").unwrap().total;
        world.submit(imported("Old", "pit", 9000));
        assert_eq!(records(), ["pit 9.000"]);
        let best = world.submit(run("Ann", "lane", 3000)).id;
        world.submit(run("Bob", "lane", 4000));
        assert_eq!(records(), ["lane 3.000", "pit 9.000"]);
        world.moderate(json!({ "action": "remove", "run": best }));
        assert_eq!(records(), ["lane 4.000", "pit 9.000"]);
        assert_eq!(set_lately(), 1);
        world.submit(imported("Old", "lane", 3500));
        assert_eq!(records(), ["lane 3.500", "pit 9.000"]);
        assert_eq!(set_lately(), 0);
    });
}

#[test]
fn a_live_server_links_only_to_pages_that_exist() {
    on_each_database(|world| {
        world.submit(run("Ann", "lane", 3000));
        let players = ["Ann", "Newcomer"].map(|name| Visitor { name: name.parse().unwrap(), login: None }).into();
        heartbeat(&world.north, Heartbeat { map: "unplayed".parse().ok(), players, ..Heartbeat::default() });
        let page = world.fetch("/").1;
        assert!(page.contains(">Newcomer<") && page.contains(">unplayed<"), "{page}");
        assert!(!page.contains("name=Newcomer") && !page.contains("/maps/unplayed"), "{page}");
    });
}

#[test]
fn one_link_leads_from_a_player_to_their_row_on_any_board() {
    on_each_database(|world| {
        submit_all(world, (1..=140).map(|place| run(&format!("p{place}"), "lane", 3000 + place)));
        world.submit(Run { fingerprint: Some(fingerprint("edited")), ..run("p137", "lane", 2500) });
        let own_row = |path: &str| {
            let page = world.fetch(path).1;
            page.split_once("id=\"own\"").unwrap().1.split_once("</tr>").unwrap().0.to_owned()
        };
        let board = link(world, "/player?name=p137", ">lane<");
        assert!(own_row(&board).contains("3.137") && words(world, &board).contains("136 p136 3.136 +0.135"));
        let other = link(world, &link(world, "/player?name=p137", "Other boards"), ">lane<");
        assert!(own_row(&other).contains("2.500"));
        assert!(words(world, "/maps/lane?player=nobody").contains("nobody has no time on this board"));

        assert!(own_row(&format!("{}&per_page=5", link(world, "/player?name=p12", "#12"))).contains(">p12<"));
        for list in ["/maps/lane?", "/maps/lane?clock=command&", "/rankings?by=maps&", "/search?q=p&"] {
            assert_eq!(link(world, &format!("{list}per_page=7"), "Next"), format!("{list}per_page=7&page=2"));
        }
    });
}

#[test]
fn search_puts_the_exact_name_first_and_says_how_many_there_are() {
    on_each_database(|world| {
        submit_all(world, (1..=31).map(|place| run(&format!("Max{place:02}"), "lane", 3000 + place)));
        world.submit(run("Max", "lane", 9000));
        let first = words(world, "/search?q=max");
        assert!(first.contains("32 found # Player Points – Max 0 1 Max01 25 2 Max02 20 3 Max03 16"), "{first}");
        let second = words(world, &link(world, "/search?q=max", "Next"));
        assert!(first.contains("Max24 0 ←") && second.contains("Points – Max25 0") && second.contains("Max31"));
    });
}

#[test]
fn a_filtered_board_does_not_call_its_best_the_record() {
    on_each_database(|world| {
        submit_all(world, [imported("Old", "lane", 2000), run("Ann", "lane", 3000)].into_iter());
        assert!(words(world, "/maps/lane?clock=command").contains("2.000 Record 3.000 Best not imported"));
    });
}

#[test]
fn bad_addresses_and_the_rate_limit_are_explained_in_a_page() {
    with_options(Options { public_rate: 7, ..Options::default() }, |world| {
        for path in ["/runs/7", "/rankings?page=x", "/rankings?by=luck", "/player", "/maps/a%20b", "/%FF/users.t"] {
            assert!(words(world, path).contains("That did not work Part of this address is missing"), "{path}");
        }
        assert!(words(world, "/maps/lane/opinion").contains("cannot be opened by itself"));
        let limited = std::iter::repeat_with(|| world.fetch("/")).take(20).find(|(status, _)| *status == 429);
        assert!(limited.unwrap().1.contains("role=\"alert\">You have opened many pages"));
    });
}

#[test]
fn crawlers_are_kept_from_what_is_not_a_page() {
    on_each_database(|world| assert!(world.fetch("/robots.txt").1.contains("Disallow: /api/")));
}

/// The summaries are kept run by run. Here they are worked out from all the runs that count.
#[test]
fn the_history_and_the_filtered_board_follow_runs_in_any_order_and_removals_and_bans() {
    on_each_database(|world| {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut runs, mut banned) = (Vec::<(Run, bool)>::new(), false);
        for step in 0..70 {
            let (player, ms) = (format!("p{}", random.u32(..6)), 3000 + random.u32(..12));
            if step % 20 == 19 {
                banned = !banned;
                world.moderate(json!({ "action": if banned { "ban" } else { "unban" }, "name": "p1", "reason": "" }));
            } else if step % 3 == 2 {
                let (run, counts) = random.choice(&mut runs[..]).unwrap();
                *counts = !*counts;
                world.moderate(json!({ "action": if *counts { "restore" } else { "remove" }, "run": run.id }));
            } else {
                let kind = if step % 5 == 0 { imported } else { run };
                let new = Run { date: Timestamp::from_ms(1000 * random.i64(1..30)), ..kind(&player, "lane", ms) };
                if runs.iter().all(|(run, _)| run.id != new.id) {
                    world.submit(new.clone());
                    runs.push((new, true));
                }
            }
            let counted = runs.iter().filter(|(run, counts)| *counts && !(banned && run.player.key() == "p1"));
            let mut counted: Vec<&Run> = counted.map(|(run, _)| run).collect();
            counted.sort_by_key(|run| (run.date, run.time));
            let mut history = counted.clone();
            history.dedup_by(|later, record| later.time >= record.time);
            let shown = world.public.get::<MapDetail>("/maps/lane").unwrap().history;
            assert!(shown.iter().map(|row| row.run).eq(history.iter().map(|run| run.id)), "at step {step}");

            counted.sort_by_key(|run| run.rank_key());
            let bests = |runs: &[&Run]| -> Vec<_> {
                let own = |run: &Run| runs.iter().filter(|other| other.player == run.player).collect::<Vec<_>>();
                runs.iter().filter(|run| own(run)[0].id == run.id).map(|run| (run.id, own(run).len() as u32)).collect()
            };
            assert_eq!(world.board("lane").page.total as usize, bests(&counted).len());
            counted.retain(|run| run.clock != Clock::Imported);
            let page = world.board("lane?clock=command").page;
            assert_eq!(page.rows.iter().map(|row| (row.run, row.completions)).collect::<Vec<_>>(), bests(&counted));
            assert_eq!(page.total as usize, page.rows.len());
        }
    });
}
