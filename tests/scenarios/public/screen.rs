//! What a player sees and hears: the two HUDs, the frame rate, a finish and the scoreboards.

use jump_testbed::host::text::plain_lines;
use jump_testbed::{Course, Input, Link, PlayerId, Profile, Server, Setup, Team};

use super::{crowd, with_maps, with_times};
use crate::spine::hud_texts;
use crate::weapons::{armed, range};

const STATUS_BAR: u16 = 5;
const FPS: usize = 23;
/// As a client receives it from classic, on a server that has played `moat` and then `lane`.
const CLASSIC_BAR: &str = r#"
    if 1 yb -32 xv 310 hnum yb -8 xv 312 string2 "Health" endif
    if 6 yb -32 xv 280 pic 6 endif
    if 7 yb -32 xv 200 num 4 7 xv 226 yb -8 string2 "Speed" endif
    if 27 xv 112 yb -58 stat_string 27 endif
    yb -16 xr -24 string2 "." yb -32 xr -94 num 4 17 xr -18 num 1 19
    xl 2 yb -42 if 20 pic 20 endif if 21 pic 21 endif if 22 pic 22 endif if 25 pic 25 endif
    if 23 xl 0 yb -76 num 3 23 xl 54 yb -60 string2 "FPS" endif
    if 8 xl 2 yb -136 stat_string 8 yb -128 stat_string 2 yb -112 stat_string 11 yb -104 stat_string 9 endif
    if 18 xr -32 yt 42 stat_string 18 yt 50 string "Maps" endif
    xv 72 yb -32 stat_string 24 yb -24 stat_string 26 yb -16 stat_string 30 yb -8 stat_string 31
    xr -128 yt 2 string " lane" yt 10 string " moat" yt 18 string " " yt 26 string " "
    xr -32 yt 100 stat_string 10 yt 64 string2 "Time" yb -8 string2 "Time" xr -50 yt 74 num 3 28"#;

fn plain(text: &str) -> String {
    plain_lines(text).join("\n")
}

/// With each run of spaces as one.
pub fn words(text: &str) -> String {
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn bar(server: &Server, player: PlayerId) -> String {
    plain(server.inbox(player).configstring(STATUS_BAR))
}

fn is_classic(server: &Server, player: PlayerId) -> bool {
    bar(server, player).starts_with("if 1 yb -32 xv 310 hnum")
}

fn texts<const N: usize>(server: &Server, player: PlayerId, slots: [usize; N]) -> [String; N] {
    slots.map(|slot| plain(server.stat_string(player, slot)).trim().to_owned())
}

fn status_lines(server: &Server, player: PlayerId) -> [String; 4] {
    texts(server, player, [24, 26, 30, 31])
}

fn centre(server: &Server, player: PlayerId) -> String {
    server.inbox(player).centerprints.last().map(|text| plain(text)).unwrap_or_default()
}

/// The frame rates that each player's HUD shows over some frames, without repeats.
fn rates_shown<const N: usize>(server: &mut Server, players: [PlayerId; N], frames: u32) -> [Vec<i16>; N] {
    let mut shown = players.map(|_| Vec::new());
    for _ in 0..frames {
        server.frame();
        shown.iter_mut().zip(players).for_each(|(shown, player)| shown.push(server.state(player).stats[FPS]));
    }
    shown.iter_mut().for_each(Vec::dedup);
    shown
}

fn run_after_a_detour(server: &mut Server, player: PlayerId, detour_ms: u32) {
    server.command(player, "kill");
    server.wait(600);
    server.players().into_iter().for_each(|player| drop(server.take_inbox(player)));
    server.hold(player, Input::CROUCH, detour_ms);
    server.run_to_finish(player);
    server.frames(2);
}

#[test]
fn a_switch_for_one_jump_shows_live_in_chase_and_in_the_replay() {
    let mut server = Server::on(Course::lane());
    let (ann, bob) = (server.join("Ann", Team::Hard), server.connect("Bob"));
    server.command(bob, "chase Ann");
    server.command(ann, "showjumps");
    server.press(ann, Input::FORWARD);
    assert_eq!(rates_shown(&mut server, [ann, bob], 5), [[125], [125]]);
    server.set_link(ann, Link { msec: 33, ..Link::default() });
    server.step(ann, Input::FORWARD.jumping());
    server.press(ann, Input::FORWARD);
    server.frame();
    assert_eq!(rates_shown(&mut server, [ann, bob], 3), [[30], [30]]);
    server.set_link(ann, Link::default());
    server.frame();
    assert_eq!(rates_shown(&mut server, [ann, bob], 5), [[125], [125]]);
    server.step(ann, Input::FORWARD.jumping());
    server.run_to_finish(ann);
    let jumps: Vec<String> = server.inbox(ann).lines().into_iter().filter(|line| line.starts_with("Jump ")).collect();
    assert!(jumps[1].contains(" far, ") && jumps[1].contains(", 30 fps"), "{jumps:?}");
    assert!(jumps[2].contains(" far (-") && jumps[2].contains(", 125 fps"), "{jumps:?}");

    server.command(bob, "showjumps");
    server.command(bob, "replay");
    assert_eq!(rates_shown(&mut server, [bob], 32), [[125, 30, 125]]);
    assert!(server.inbox(bob).lines().ends_with(&jumps[1..]), "{:?}", server.inbox(bob).lines());
}

#[test]
fn the_rate_is_steady_on_any_display() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Easy);
    for hz in [144, 165, 240] {
        for (setting, fps) in [(120, 125), (90, 91), (30, 30)] {
            server.set_profile(ann, Profile::q2pro(hz, setting));
            server.frames(8);
            assert_eq!(rates_shown(&mut server, [ann], 20), [[fps]], "cl_maxfps {setting} at {hz} Hz");
        }
    }
}

#[test]
fn the_classic_hud_has_classics_tokens_in_every_mode() {
    let mut server = with_maps(&["moat"]).start();
    let ann = server.join("Ann", Team::Hard);
    assert_eq!(server.command(ann, "hud classic"), ["HUD: classic."]);
    server.gamemap("moat");
    server.gamemap("lane");
    server.command(ann, "team hard");
    server.run_to_finish(ann);
    for line in ["team easy", "observer", "replay", "hud speed off", "team hard"] {
        server.command(ann, line);
        server.frames(8);
        assert_eq!(words(&bar(&server, ann)), words(CLASSIC_BAR), "after {line}");
    }
}

#[test]
fn the_classic_hud_fills_classics_slots() {
    let course = Course::lane().world_key("mset", "checkpoint_total 1");
    let mut server = with_times(Setup::new(course), [("Old", "lane", 9000)]).cvar("jump_hud", "classic").start();
    let (ann, bob) = (server.join("Ann", Team::Hard), server.connect("Bob"));
    server.command(bob, "chase Ann");
    server.command(ann, "votetime 5");
    server.hold(ann, Input::FORWARD, 1250);
    server.press(ann, Input::FORWARD);
    server.frame();
    for viewer in [ann, bob] {
        let stats = server.state(viewer).stats;
        assert_eq!([1, 7, 17, 20, 22, 23, 25, 28].map(|slot| stats[slot]), [0, 300, 1, 0, 0, 125, 0, 19]);
        assert_eq!(server.configstring(jump_ffi::cs::IMAGES + stats[21] as u16), "forward");
        assert_eq!(status_lines(&server, viewer), ["Team: Hard", "Chkpts: 0/1", "Record: 9.000", ""]);
        assert_eq!(
            texts(&server, viewer, [8, 2, 11, 10, 18]),
            ["Vote by Ann", "add 5 minutes", "Yes 1/2  No 0", "+0", "1"]
        );
    }
    assert_eq!((server.state(ann).stats[27], texts(&server, bob, [27])), (0, ["Chasing: Ann".to_owned()]));
    server.command(bob, "no");
    server.command(ann, "hud speed off");
    assert_eq!([7, 8].map(|slot| server.state(ann).stats[slot]), [0, 0]);
}

#[test]
fn each_key_has_its_picture_in_classics_slot() {
    let mut server = Server::on(Course::room("room"));
    let ann = server.join("Ann", Team::Easy);
    let keys = [
        (Input::LEFT, 20, "left"),
        (Input::RIGHT, 20, "right"),
        (Input::FORWARD, 21, "forward"),
        (Input::BACK, 21, "back"),
        (Input::IDLE.jumping(), 22, "jump"),
        (Input::CROUCH, 22, "duck"),
        (Input::ATTACK, 25, "attack"),
    ];
    for (key, slot, picture) in keys {
        server.press(ann, key);
        server.frames(2);
        assert_eq!(server.configstring(jump_ffi::cs::IMAGES + server.state(ann).stats[slot] as u16), picture);
    }
}

#[test]
fn a_players_style_is_remembered_and_overrules_the_operators() {
    let mut server = Setup::new(Course::lane()).cvar("jump_hud", "Classic").start();
    let [ann, bob] = crowd(&mut server, ["Ann", "Bob"]);
    assert_eq!(server.command(ann, "hud standard"), ["HUD: standard."]);
    server.frames(8);
    assert!(!is_classic(&server, ann) && is_classic(&server, bob));
    server.kill_and_restart();
    let ann = server.join("Ann", Team::Hard);
    assert!(!is_classic(&server, ann));
    assert_eq!(server.command(ann, "hud default"), ["HUD: classic."]);

    server.set_cvar("jump_hud", "clasic");
    server.gamemap("lane");
    server.frames(8);
    assert!(!is_classic(&server, ann));
    assert!(super::all_logs(&mut server).contains("jump_hud is \"clasic\", which is neither"));
}

#[test]
fn a_run_that_cannot_rank_says_so_until_it_ends() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    let [bob, cy] = crowd(&mut server, ["Bob", "Cy"]);
    for (player, line) in [(bob, "hud classic"), (bob, "chase Ann"), (cy, "cleanhud"), (cy, "chase Ann")] {
        server.command(player, line);
    }
    server.set_link(ann, Link { msec: 4, ..Link::default() });
    server.hold(ann, Input::FORWARD, 1500);
    server.set_link(ann, Link::default());
    server.wait(5000);
    assert_eq!([ann, bob, cy].map(|viewer| status_lines(&server, viewer)[0].clone()), ["UNRANKED fps>120"; 3]);
    server.hold(ann, Input::FORWARD, 2000);
    server.settle();
    assert!(centre(&server, ann).starts_with("Not ranked\n"), "{}", centre(&server, ann));
    server.command(ann, "kill");
    assert_eq!([ann, bob].map(|viewer| status_lines(&server, viewer)[0].clone()), ["Team: Hard"; 2]);
}

#[test]
fn a_finish_is_shown_and_heard() {
    let mut server = with_times(Setup::new(Course::lane()), [("Old", "lane", 3200)]).start();
    let ann = server.join("Ann", Team::Hard);
    let [chaser, other] = crowd(&mut server, ["Bob", "Cy"]);
    server.command(chaser, "chase Ann");
    let mut finish = |detour_ms| {
        run_after_a_detour(&mut server, ann, detour_ms);
        let sounds = |player| server.inbox(player).sound_names().join(" ");
        assert_eq!((centre(&server, chaser), centre(&server, other)), (centre(&server, ann), String::new()));
        assert_eq!(sounds(chaser), sounds(ann));
        [centre(&server, ann), sounds(ann), sounds(other)]
    };
    let first = "First finish!\n3.784 seconds\n\n+0.584 to Old's record\nRank 2 of 2";
    assert_eq!(finish(800), [first, "jump.wav misc/secret.wav", "jump.wav"]);
    let best = "Personal best!\n3.384 seconds\n\n-0.400 to the personal best\n+0.184 to Old's record\nRank 2 of 2";
    assert_eq!(finish(400), [best, "jump.wav misc/secret.wav", ""]);
    let slower = "Finished\n3.784 seconds\n\n+0.400 to the personal best\n+0.584 to Old's record\nStill rank 2 of 2";
    assert_eq!(finish(800), [slower, "", ""]);
    let record = "New record!\n2.984 seconds\n\n-0.400 to the personal best\n-0.216 to Old's record\nRank 1 of 2";
    assert_eq!(finish(0), [record, "numberone.wav misc/pc_up.wav", "numberone.wav"]);
    assert!(server.inbox(other).line_with("Ann has set a new record on lane! Old's 3.200 has fallen.").is_some());

    server.command(ann, "hud finish off");
    run_after_a_detour(&mut server, ann, 0);
    assert!(centre(&server, ann).is_empty() && centre(&server, chaser).starts_with("Finished"));
}

#[test]
fn the_players_board_ranks_on_this_map_even_those_who_were_overtaken() {
    let mut server = with_times(Setup::new(Course::lane()), [("Old", "lane", 2000), ("Bob", "lane", 3500)]).start();
    let (ann, bob) = (server.join("Ann", Team::Hard), server.join("Bob", Team::Hard));
    server.run_to_finish(ann);
    server.command(bob, "score");
    let board = words(server.inbox(bob).layout());
    assert!(["Name Best Rank", "Ann 2.984 2", "Bob 3.500 3"].iter().all(|part| board.contains(part)), "{board}");
}

#[test]
fn fifteen_long_names_fit_on_one_page_with_a_legend() {
    let names: Vec<String> = (1..15).map(|number| format!("longest_name_{number:02}")).collect();
    let times = names.iter().map(|name| (name.as_str(), "lane", 14_608));
    let mut server = with_times(Setup::new(Course::lane()), times).start();
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.command(ann, "score");
    server.command(ann, "score");
    let board = words(server.inbox(ann).layout());
    for part in ["\" 1 Ann 2.984 20", " *\"", "\"15 longest_name_14 14.608 2020-01-02\"", " * new\""] {
        assert!(board.contains(part), "{part} in {board}");
    }
}

#[test]
fn a_vote_stays_in_sight_beside_a_scoreboard() {
    let mut server = Server::on(Course::lane());
    let [ann, _] = crowd(&mut server, ["Ann", "Bob"]);
    server.command(ann, "votetime 5");
    server.command(ann, "score");
    assert!(hud_texts(&server, ann).contains(&"Vote: add 5 minutes".to_owned()));
}

#[test]
fn no_text_is_ever_drawn_in_anothers_place() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.run_to_finish(ann);
    server.command(ann, "heat");
    server.set_ping(ann, 150);
    // Each text that is drawn, with the last position that the bar sets before it.
    let mut places = std::collections::BTreeMap::new();
    for line in ["replay", "team hard", "replay", "rstop", "team easy", "hud records off", "replay"] {
        server.send(ann, line);
        for _ in 0..25 {
            server.frame();
            let bar = bar(&server, ann);
            let (words, mut row) = (bar.split(' ').collect::<Vec<&str>>(), String::new());
            for pair in words.windows(2) {
                if matches!(pair[0], "yt" | "yb" | "yv") {
                    row = pair.join(" ");
                } else if pair[0] == "stat_string" && server.state(ann).stats[pair[1].parse::<usize>().unwrap()] != 0 {
                    let [text] = texts(&server, ann, [pair[1].parse().unwrap()]);
                    let Some(word) = text.split(' ').next().filter(|word| !word.is_empty()) else { continue };
                    assert_eq!(places.entry(word.to_owned()).or_insert(row.clone()), &row, "{text} after {line}");
                }
            }
        }
    }
    assert!(["Replay:", "Heat", "Record", "Team:"].iter().all(|word| places.contains_key(*word)), "{places:?}");
}

#[test]
fn a_heat_reads_clearly_and_counts_down_in_large_type() {
    let mut server = Server::on(Course::lane());
    let ann = server.join("Ann", Team::Hard);
    server.command(ann, "heat");
    assert!(hud_texts(&server, ann).iter().any(|text| text.starts_with("Heat 1: 0 ready, ")));
    server.take_inbox(ann);
    server.command(ann, "ready");
    server.wait(1000);
    assert_eq!(server.state(ann).stats[13], 1);
    server.wait(2500);
    let digits: Vec<&str> = server.inbox(ann).layouts.iter().filter_map(|layout| layout.split('"').nth(1)).collect();
    assert_eq!((digits, server.state(ann).stats[13]), (vec!["num_3", "num_2", "num_1"], 0));
}

#[test]
fn ammunition_shows_where_it_can_run_out() {
    let (mut server, ann) = armed(range("weapons 1", &["ammo_grenades"]), Team::Hard);
    server.command(ann, "use grenades");
    server.wait(1500);
    assert_eq!(server.state(ann).stats[15], 5);
    server.command(ann, "hud classic");
    server.frames(8);
    assert_eq!(status_lines(&server, ann)[1], "Ammo: 5");

    let (server, ann) = armed(range("rocket 1", &["weapon_rocketlauncher"]), Team::Hard);
    assert_eq!(server.state(ann).stats[15], 0);
}
