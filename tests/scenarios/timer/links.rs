//! The timer over the pacing of real clients: honest play is neither voided nor charged, and no cheat gains.

use jump_ffi::UserCmd;
use jump_runs::Clock;
use jump_testbed::{Course, Input, Link, Pacing, PlayerId, Profile, Server, Team};

use crate::verify::all_verified;
use crate::world::{entity, gate, lane, spot};

/// Clients within the limits, each on a perfect path and on one with jitter and loss.
fn honest_profiles() -> Vec<Profile> {
    let q2pro = [(60, 120), (144, 120), (165, 120), (240, 125), (144, 90), (144, 30), (60, 20)];
    let yamagi = [(60, 120), (120, 120), (240, 120), (144, 72), (300, 30)];
    let clients = q2pro.map(|(display_hz, max_fps)| Profile::q2pro(display_hz, max_fps)).into_iter();
    let clients = clients.chain(yamagi.map(|(display_hz, max_fps)| Profile::yamagi(display_hz, max_fps)));
    let clients = clients.chain([Profile::paced(Pacing::Pattern(&[7, 7, 7, 7, 7, 14]))]);
    (0..).zip(clients).flat_map(|(seed, client)| [client, client.over_a_bad_path(20, 0.02, seed)]).collect()
}

/// Has a player of each profile play, and returns each one's clock and charge once all the runs have been verified.
fn play_each(course: Course, profiles: &[Profile], play: impl Fn(&mut Server, PlayerId)) -> Vec<(Clock, u32)> {
    let mut server = Server::on(course);
    for (number, &profile) in profiles.iter().enumerate() {
        let player = server.join(&format!("P{number:02}"), Team::Hard);
        server.set_profile(player, profile);
        play(&mut server, player);
        server.run_to_finish(player);
        server.disconnect(player);
        // Doors and lifts return.
        server.skip(10);
    }
    server.quit();
    let mut runs: Vec<_> = all_verified(server.sandbox()).into_iter().map(|replay| replay.header.run).collect();
    runs.sort_by_key(|run| run.player.to_text());
    assert_eq!(runs.len(), profiles.len(), "every run is ranked");
    runs.iter().map(|run| (run.clock, run.time.ms() - run.command_time.unwrap().ms())).collect()
}

#[track_caller]
fn assert_uncharged(course: Course, profiles: &[Profile], play: impl Fn(&mut Server, PlayerId)) {
    for (outcome, profile) in play_each(course, profiles, play).into_iter().zip(profiles) {
        assert_eq!(outcome, (Clock::Command, 0), "{profile:?}");
    }
}

/// Three teleports, the last of them to a height from which the landing is hard.
fn teleporters() -> Course {
    let hop = |x: i32, z: i32| {
        let exit = spot("misc_teleporter_dest", [x + 100, 0, z], &format!("targetname=at{x}"));
        [gate("trigger_teleport", x..x + 8, &format!("target=at{x}")), exit]
    };
    lane("", [hop(100, 24), hop(300, 24), hop(500, 200)].concat())
}

fn lift() -> Course {
    let lift = entity("func_plat", "height=200 speed=2000").volume([200, -128, 192], [330, 128, 208]);
    lane("", [lift])
        .without("weapon_railgun")
        .block([330, -128, 0], [1028, 128, 208])
        .point("weapon_railgun", [900, 0, 232])
}

fn stand_still(server: &mut Server, player: PlayerId) {
    server.hold(player, Input::FORWARD, 200);
    server.wait(500);
}

/// What Ann is told of a run on Hard, which she plays and then takes to the finish at 125 fps.
fn told_after(course: Course, play: impl FnOnce(&mut Server, PlayerId)) -> Vec<String> {
    let mut server = Server::on(course);
    let ann = server.join("Ann", Team::Hard);
    server.take_inbox(ann);
    play(&mut server, ann);
    server.set_link(ann, Link::default());
    server.hold(ann, Input::FORWARD, 4000);
    server.settle();
    server.inbox(ann).lines()
}

#[track_caller]
fn assert_too_slow(lines: &[String]) {
    assert!(lines.iter().any(|line| line.contains("not ranked: the frame rate stayed below 20 fps")), "{lines:?}");
}

#[test]
fn teleports_and_landings_cost_no_honest_client_anything() {
    let mut profiles = honest_profiles();
    profiles.extend([10, 100].map(|packets| Profile::q2pro(144, 120).max_packets(packets).over_a_bad_path(20, 0.0, 1)));
    assert_uncharged(teleporters(), &profiles, |_, _| {});
}

#[test]
fn a_lift_costs_only_what_a_slow_clock_gained_on_it() {
    let (yamagi, exact): (Vec<_>, Vec<_>) =
        honest_profiles().into_iter().partition(|profile| matches!(profile.pacing, Pacing::Yamagi { .. }));
    assert_uncharged(lift(), &exact, |_, _| {});
    for ((_, charged_ms), profile) in play_each(lift(), &yamagi, |_, _| {}).into_iter().zip(yamagi) {
        // It drops up to 7% of the two seconds that the lift takes.
        assert!(charged_ms <= 140, "{charged_ms} ms for {profile:?}");
    }
}

#[test]
fn packets_of_a_whole_frame_are_charged_no_more_than_they_can_gain_at_a_lift() {
    let batched = |seed| Profile::q2pro(144, 120).max_packets(15).over_a_bad_path(20, 0.0, seed);
    for (_, charged_ms) in play_each(lift(), &[0, 1, 2, 3].map(batched), |_, _| {}) {
        assert!(charged_ms < 30, "{charged_ms}");
    }
}

#[test]
fn a_freeze_is_charged_what_it_fell_short_by() {
    let six_ms_on_average = Profile::paced(Pacing::Pattern(&[4, 4, 4, 12]));
    let through_the_first = |server: &mut Server, player| {
        server.set_link(player, Link::default());
        server.press(player, Input::FORWARD);
        server.until("the teleport", |server| server.origin(player).x > 50.0);
        server.set_profile(player, six_ms_on_average);
        server.wait(300);
        server.set_link(player, Link::default());
    };
    assert_eq!(play_each(teleporters(), &[six_ms_on_average], through_the_first), [(Clock::Charged, 160 - 120)]);
}

#[test]
fn minimising_never_unranks_a_player_who_has_let_go() {
    let profiles = [0, 1, 2].map(|seed| Profile::q2pro(144, 120).over_a_bad_path(10 * seed, 0.0, seed));
    assert_uncharged(Course::lane(), &profiles, |server, player| {
        stand_still(server, player);
        server.minimise(player, 2000);
        // And at full speed, in a jump.
        server.hold(player, Input::FORWARD, 500);
        server.hold(player, Input::FORWARD.jumping(), 300);
        server.minimise(player, 30_000);
    });
}

#[test]
fn nor_does_minimising_on_a_lift_or_in_a_trigger_that_hurts() {
    let profiles = [Profile::q2pro(144, 120), Profile::q2pro(60, 120).over_a_bad_path(20, 0.0, 1)];
    let slow_lift = entity("func_plat", "height=200 speed=500").volume([200, -128, 192], [330, 128, 208]);
    assert_uncharged(lift().without("func_plat").entity(slow_lift), &profiles, |server, player| {
        server.hold(player, Input::FORWARD, 900);
        server.minimise(player, 3000);
        assert!(server.origin(player).z > 100.0, "{}", server.origin(player));
    });
    assert_uncharged(lane("", [gate("trigger_hurt", 20..200, "dmg=2")]), &profiles, |server, player| {
        stand_still(server, player);
        server.minimise(player, 3000);
    });
}

#[test]
fn slow_commands_with_keys_still_unrank() {
    assert_too_slow(&told_after(Course::lane(), |server, ann| {
        server.set_link(ann, Link { msec: 100, ..Link::default() });
        server.hold(ann, Input::FORWARD, 1600);
    }));
}

#[test]
fn so_do_slow_commands_in_a_fall() {
    let exit = spot("info_notnull", [300, 0, 450], "targetname=top");
    let course = lane("gravity 100", [gate("trigger_teleport", 40..48, "target=top"), exit]);
    assert_too_slow(&told_after(course, |server, ann| {
        server.hold(ann, Input::FORWARD, 250);
        server.minimise(ann, 3000);
    }));
}

#[test]
fn and_those_that_miss_the_blows_of_a_trigger() {
    assert_too_slow(&told_after(lane("", [gate("trigger_hurt", 20..200, "dmg=2")]), |server, ann| {
        stand_still(server, ann);
        server.set_link(ann, Link { msec: 250, ..Link::default() });
        server.wait(3000);
    }));
}

#[test]
fn minimised_time_counts_in_full() {
    let lines = told_after(Course::lane(), |server, ann| {
        server.hold(ann, Input::CROUCH, 8);
        server.silence(ann);
        for _ in 0..20 {
            server.wait(100);
            server.think(ann, UserCmd { msec: 100, ..UserCmd::default() });
        }
        server.release(ann);
    });
    assert!(lines[0].starts_with("Ann finished in 4.992 seconds"), "{lines:?}");
}

#[test]
fn a_rate_that_is_too_high_gets_the_cvars_that_this_client_needs() {
    let advice = |version: &str, profile| {
        let lines = told_after(Course::lane(), |server, ann| {
            server.send(ann, &format!("!!silentversionstuff {version}"));
            server.set_profile(ann, profile);
            server.hold(ann, Input::FORWARD, 2000);
        });
        let advice = |opening: &str| {
            let line = lines.iter().find(|line| line.contains(opening)).unwrap_or_else(|| panic!("{lines:?}"));
            line.split_once("the frame rate stayed above 120 fps. ").unwrap().1.to_owned()
        };
        assert_eq!(advice("This run will not rank"), advice("is not ranked"));
        advice("is not ranked")
    };
    assert_eq!(
        advice("8.70 x86_64 Jan  1 2026 Linux", Profile::yamagi(144, 120)),
        "It measured 167 fps. Set vid_maxfps 120 and cl_maxfps 120: Yamagi rounds each command to a drawn frame."
    );
    let four_ms = Link { msec: 4, ..Link::default() }.into();
    assert_eq!(advice("q2pro r3832 Jan  1 2026 Linux x86_64", four_ms), "It measured 250 fps. Set cl_maxfps 120.");
    assert_eq!(advice("", four_ms), "It measured 250 fps. Set cl_maxfps 120, and in Yamagi also vid_maxfps 120.");
}
