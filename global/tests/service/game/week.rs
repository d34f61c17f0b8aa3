//! A week on two linked servers. Every figure here is worked out from the rules in `docs/league.md`.

use jump_global::league;
use jump_league::cups::{CupResults, ListCups};
use jump_league::daily::{DayBoard, SeasonTable};
use jump_league::medals::{MapCard, Mastery};
use jump_runs::Timestamp;
use jump_runs::api::Page;
use jump_runs::league::{Cup, Day};
use jump_testbed::Team;
use serde_json::json;

use super::*;

const MINUTE: i64 = 60_000;

struct Week {
    network: Network,
    servers: [Server; 2],
    discord: Mock,
}

const EAST: usize = 0;
const WEST: usize = 1;

fn monday() -> Day {
    "2024-05-06".parse().unwrap()
}

impl Week {
    fn start() -> Self {
        let discord = Mock::start();
        discord.behave(|_| Some(crate::mock::answer("204 No Content", "")));
        let network = Network::with(Options { discord_webhook: Some(discord.url.clone()), ..Options::default() });
        let servers = ["east", "west"].map(|name| {
            let setup = network.setup(name).course(Course::lane().named("moat")).port_file("maplist.ini", "lane\nmoat");
            setup.cvar("jump_messages", 1).cvar("jump_test_faults", 1).start()
        });
        let mut week = Self { network, servers, discord };
        week.set_clocks(-1, 12 * 60);
        week.servers.iter_mut().for_each(|server| await_status(server, "connected as"));
        week
    }

    /// To so many minutes into a day, counted from Monday.
    fn set_clocks(&mut self, day: i64, minutes: i64) {
        let date = Timestamp::from_ms(monday().plus(day).start().ms() + minutes * MINUTE);
        self.network.world.service.database().write(|tx| league::set_date(tx, date)).unwrap();
        self.servers.iter_mut().for_each(|server| drop(server.sv(&format!("test_fault date {}", date.ms()))));
    }

    /// Somebody comes, runs the map in 2.984 s and so many more, and leaves. Returns all that they read.
    fn visit(&mut self, server: usize, name: &str, map: &str, slower_ms: u32, awaited: &str) -> String {
        let server = &mut self.servers[server];
        if server.map() != map {
            server.gamemap(map);
        }
        let player = server.join(name, Team::Hard);
        // Questions to the service are answered in order, so those of the arrival are done after this one.
        server.command(player, "rivals");
        if slower_ms > 0 {
            server.hold(player, Input::CROUCH, slower_ms);
        }
        server.run_to_finish(player);
        await_line(server, player, awaited);
        server.command(player, "rivals");
        let lines = server.inbox(player).lines().join("\n");
        server.disconnect(player);
        lines
    }

    fn get<T: serde::de::DeserializeOwned>(&self, path: &str) -> T {
        self.network.world.north.get(&format!("/league/{path}")).unwrap()
    }

    fn day(&self, day: i64) -> String {
        let board: DayBoard = self.get(&format!("day?day={}", monday().plus(day)));
        board.page.rows.iter().map(|row| format!("{} {}", row.player, row.time)).collect::<Vec<_>>().join(", ")
    }

    fn medal(&self, map: &str, player: &str) -> String {
        let card: MapCard = self.get(&format!("map?map={map}&player={player}"));
        card.own.medal.map_or("none".to_owned(), |medal| medal.to_string())
    }
}

#[test]
fn a_week_with_an_outage_over_midnight_a_removed_run_and_a_merge() {
    let mut week = Week::start();
    // The Sunday before makes both maps known.
    week.visit(EAST, "Ann", "lane", 800, "Global:");
    week.visit(WEST, "Bob", "moat", 800, "Global:");
    week.network.world.moderate(json!({ "action": "daily", "map": "lane" }));
    for (day, map) in (0..).zip(["lane", "moat", "lane", "moat", "lane", "moat", "lane"]) {
        week.network.world.moderate(json!({ "action": "daily", "map": map, "day": monday().plus(day) }));
    }

    // Monday. Ann's slower run is her best of the day all the same.
    week.set_clocks(0, 18 * 60);
    week.visit(EAST, "Ann", "lane", 1200, "Global:");
    let bob = week.visit(WEST, "Bob", "lane", 400, "Global:");
    assert_has(&bob, "Silver medal! Gold is yours once 3 players have finished this map.");
    assert_has(&bob, &format!("Watch it at {}/runs/", week.network.proxy.url));
    assert_eq!(week.day(0), "Bob 3.384, Ann 4.184");

    // Tuesday. Ann hears of Monday on the other server, and the service goes away before midnight.
    week.set_clocks(1, 18 * 60);
    assert_has(
        week.visit(WEST, "Ann", "moat", 640, "Global:"),
        "Lost: Bob took the record on lane, and is 0.400 ahead.",
    );
    week.servers[EAST].gamemap("moat");
    week.visit(EAST, "Cy", "moat", 1600, "Today: 2nd of 2, worth 25 points.");
    week.set_clocks(1, 23 * 60 + 50);
    week.network.proxy.hang_up();
    week.servers.iter_mut().for_each(|server| await_status(server, "unavailable"));
    week.visit(EAST, "Cy", "moat", 160, "Cy finished");

    // Wednesday. The server knows the new day's map by itself, and both runs arrive late.
    week.set_clocks(2, 30);
    eventually(&mut week.servers[WEST], "Tuesday on Discord", |_| discord_has(&week.discord, "1\\. **Ann** 3.624"));
    let cy = week.servers[EAST].connect("Cy");
    assert_has(ask(&mut week.servers[EAST], cy, "mapvote daily"), "The next map is lane.");
    assert_has(week.servers[EAST].inbox(cy).lines().join("\n"), "Map of the day: lane. Its board is new");
    week.servers[EAST].disconnect(cy);
    week.visit(EAST, "Cy", "lane", 480, "Cy finished");
    week.set_clocks(2, 9 * 60);
    week.network.mend();
    let Week { servers: [east, west], network, discord } = &mut week;
    eventually(east, "the late runs", |_| network.world.times("lane").contains("Cy 3.464"));
    eventually(east, "the correction", |_| discord_has(discord, "1\\. **Cy** 3.144"));
    await_status(west, "connected as");
    await_status(east, "connected as");
    assert_eq!([week.day(1), week.day(2)], ["Cy 3.144, Ann 3.624", "Cy 3.464"]);

    // Thursday. A cheat wins the day, until a moderator removes the run.
    week.set_clocks(3, 18 * 60);
    assert_has(week.visit(WEST, "Eve", "moat", 0, "Global:"), "Platinum medal!");
    week.visit(WEST, "Bob", "moat", 720, "Global:");
    assert_eq!(week.day(3), "Eve 2.984, Bob 3.704");
    let cheat = week.network.world.board("moat").page.rows[0].run;
    week.network.world.moderate(json!({ "action": "remove", "run": cheat }));
    assert_eq!([week.day(3), week.medal("moat", "Eve")], ["Bob 3.704", "none"]);

    // Friday and Saturday. Ann plays under another name, and Cy hears of no loss to Eve.
    week.set_clocks(4, 18 * 60);
    week.visit(EAST, "Annie", "lane", 240, "Global:");
    let cy = week.visit(EAST, "Cy", "lane", 560, "Global:");
    assert_has(&cy, "Lost: Annie took 2nd place on lane, and is 0.240 ahead.");
    assert!(!cy.contains("Eve"), "{cy}");
    week.set_clocks(5, 18 * 60);
    week.visit(WEST, "Annie", "moat", 880, "Global:");
    week.visit(WEST, "Ann", "moat", 960, "Global:");

    // Sunday. The two names become one.
    week.set_clocks(6, 18 * 60);
    week.network.world.moderate(json!({ "action": "merge", "from": "Annie", "into": "Ann" }));
    assert_has(
        week.visit(EAST, "Bob", "lane", 1000, "Global:"),
        "Lost: Ann took the record on lane, and is 0.160 ahead.",
    );
    week.visit(EAST, "Ann", "lane", 1040, "Global:");
    assert_eq!([4, 5, 6].map(|day| week.day(day)), ["Ann 3.224, Cy 3.544", "Ann 3.864", "Bob 3.984, Ann 4.024"]);

    // Ann: 30 + 25 + 25 + 30 + 30 + 25, the first on the Sunday before. Bob: three wins. Cy: two, and a second place.
    let season: SeasonTable = week.get("season");
    let rows = season
        .page
        .rows
        .iter()
        .map(|row| format!("{} {} in {} days, streak {}", row.player, row.points, row.days, row.streak));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        ["Ann 165 in 6 days, streak 3", "Bob 90 in 3 days, streak 1", "Cy 85 in 3 days, streak 0"]
    );

    // Annie was the lane's fourth finisher, which opened platinum. Ann and Bob keep the moat's gold of
    // Tuesday, although it has taken 3.458 since Cy's run.
    let medals = |map| ["Ann", "Bob", "Cy"].map(|player| week.medal(map, player));
    assert_eq!(
        [medals("lane"), medals("moat")],
        [["Platinum", "Gold", "Gold"], ["Gold", "Gold", "Platinum"]].map(|it| it.map(String::from))
    );
    assert_eq!(week.get::<Mastery>("mastery").page.total, 3);
    assert_has(week.network.world.fetch("/player?name=Bob").1, "0.160 behind");

    // The other server shows the same.
    let west = &mut week.servers[WEST];
    let bob = west.connect("Bob");
    assert_has(ask(west, bob, "daily"), "1 Bob 3.984 30");
    assert_has(ask(west, bob, "season"), "1 Ann 165 6");
    assert_has(ask(west, bob, "mapinfo lane"), "Platinum");
    assert_has(ask(west, bob, "mapvote revenge"), "The next map is lane.");
}

fn discord_has(discord: &Mock, part: &str) -> bool {
    let text = |body: &[u8]| {
        serde_json::from_slice::<serde_json::Value>(body).unwrap()["content"].as_str().unwrap().to_owned()
    };
    discord.requests().iter().any(|request| text(&request.body).contains(part))
}

#[test]
fn a_cup_that_was_played_in_an_outage_gets_its_page_and_its_replays() {
    let network = Network::start();
    let mut server = network.server("east");
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    await_line(&mut server, ann, "Global:");
    network.proxy.hang_up();
    server.sv("newcup Spring 1 lane");
    server.sv("startcup");
    server.until("the round", |server| server.inbox(ann).line_with("The round has begun").is_some());
    server.wait(500);
    let time = dawdle(&mut server, ann, 400).time;
    server.kill_and_restart();
    network.mend();
    let ann = server.connect("Ann");
    server.until("the rest of the round", |server| server.inbox(ann).line_with("The round has begun").is_some());
    server.sv("endround");

    let results = || {
        let cups: Page<Cup> = network.world.public.get(<ListCups as jump_league::Question>::PATH).unwrap();
        cups.rows
            .first()
            .map(|cup| network.world.public.get::<CupResults>(&format!("/league/cup?id={}", cup.id)).unwrap())
    };
    let best = || results().and_then(|results| results.rounds[0].first().cloned());
    let has_replay = |run| network.world.public.download(&format!("/runs/{run}/replay")).is_ok();
    eventually(&mut server, "a replay that is no best", |_| best().is_some_and(|best| has_replay(best.run)));
    let page = network.world.fetch(&format!("/cups/{}", results().unwrap().cup.id)).1;
    assert_has(page, &format!("href=\"/runs/{}\" title=\"Watch this run\">{time}<", best().unwrap().run));

    let mut west = network.server("west");
    let bob = west.connect("Bob");
    assert_has(ask(&mut west, bob, "cup 1 1"), &format!("1 Ann {time} 25"));
    assert_has(ask(&mut west, bob, "cupreplay 1 1"), &format!("Replaying Ann, {time} seconds."));
}
