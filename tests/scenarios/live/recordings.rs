//! Q2PRO's recordings of the whole server.

use jump_ffi::cs;
use jump_testbed::host::{EngineKind, text};
use jump_testbed::{Course, Input, Setup, Team};

#[test]
fn a_recording_has_names_skins_and_a_status_bar_that_fits_any_player() {
    let setup = Setup::new(Course::lane()).cvar("sv_mvd_enable", 1).cvar("mvd_default_map", "lane");
    if setup.sandbox().engine().kind() != EngineKind::Q2pro {
        return jump_skip::skip("q2proded");
    }
    let mut server = setup.start_live();
    let ann = server.join("Ann", Team::Hard);
    ann.command("hud classic").unwrap();
    server.console("mvdrecord evening");
    let bob = server.join("Bob", Team::Easy);
    ann.press(Input::FORWARD);
    ann.wait_for_line("Ann finished").unwrap();
    ann.wait_frames(10).unwrap();
    assert!(bob.inbox().configstring(cs::STATUS_BAR).contains("num 3 28"), "players keep their own bars");
    server.console("mvdstop");
    drop((ann, bob));

    server.process.send("killserver; mvdplay -l 0 evening").unwrap();
    server.process.wait_for("Loading maps/lane.bsp").unwrap();
    let viewer = server.connect("Vic");
    viewer.command("follow Ann").unwrap();
    let seen = viewer.wait_until("Ann's time", |inbox, frame| {
        let line = text::plain_lines(inbox.configstring(frame.player.stats[24].cast_unsigned())).concat();
        let skins = [0, 1].map(|slot| inbox.configstring(cs::PLAYER_SKINS + slot).to_owned());
        let is_all_there = frame.player.stats[17] == 2 && line.contains("Hard") && !skins[1].is_empty();
        // A client that connects is sent the bar in pieces, one for each slot that it fills.
        is_all_there.then(|| {
            (skins, (cs::STATUS_BAR..cs::MAX_CLIENTS).map(|index| inbox.configstring(index)).collect::<String>())
        })
    });
    let (skins, bar) = seen.unwrap();
    assert_eq!(skins, ["Ann\\female/ctf_b", "Bob\\female/ctf_r"]);
    assert!(["num 4 17", "num 4 7", "num 3 23", "stat_string 24"].iter().all(|part| bar.contains(part)), "{bar}");
}
