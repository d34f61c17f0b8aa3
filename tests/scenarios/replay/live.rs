//! The same over UDP, and in the real client.

use jump_mapfile::MapFiles;
use jump_runs::replay::Playback;
use jump_runs::scene::Scene;
use jump_testbed::client::ClientSetup;
use jump_testbed::{Input, Team};

use super::{fixture, with_fixture};

#[test]
fn a_bystander_receives_nothing_of_a_viewers_rocket() {
    let server = with_fixture().file("ent/lane#2.cfg", "ghost \"0\"\n").start_live();
    let (bystander, viewer) = (server.join("Bob", Team::Easy), server.connect("Vic"));
    let usual = bystander.frame().entities;
    viewer.ask("replay", "Replaying").unwrap();
    let mut saw_it_fly = false;
    let exploded = viewer.wait_until("the explosion", |inbox, frame| {
        assert!(bystander.frame().entities.keys().eq(usual.keys()));
        saw_it_fly |= frame.entities.len() > usual.len() || inbox.temp_entities.iter().any(|effect| effect.kind == 15);
        inbox.temp_entities.iter().any(|effect| effect.kind == 7).then_some(inbox.muzzle_flashes.len())
    });
    assert_eq!((exploded.unwrap(), saw_it_fly), (1, true));

    bystander.wait_frames(2).unwrap();
    let unseen = bystander.inbox();
    assert_eq!((unseen.temp_entities.len(), unseen.muzzle_flashes.len(), unseen.sounds.len()), (0, 0, 0));
}

#[test]
fn a_chaser_sees_the_beam_that_a_player_races() {
    let server = with_fixture().start_live();
    let (ann, chaser) = (server.join("Ann", Team::Hard), server.connect("Vic"));
    ann.ask("race", "Racing").unwrap();
    chaser.command("chase Ann").unwrap();
    ann.press(Input::FORWARD);
    let is_following = |frame: &jump_testbed::host::wire::Frame| frame.player.movement.origin[0] > 8 * 100;
    let followed = chaser
        .wait_until("the beam", |inbox, frame| inbox.temp_entities.first().filter(|_| is_following(frame)).cloned());
    assert_eq!(followed.unwrap().kind, 23);
}

#[test]
fn the_real_client_plays_an_exported_demo_to_its_end() {
    let Some(client) = ClientSetup::find_or_skip() else { return };
    let setup = with_fixture();
    let (files, replay) = (MapFiles::scan(&setup.sandbox().jump_dir(), &[]), fixture::replay());
    let scene = Scene { checksum: files.checksum(&replay.header.run.map).ok(), ..Scene::default() };
    let mut client = client.play_demo(setup.sandbox(), &jump_dm2::export(&Playback::new(replay), &scene)).unwrap();
    client.wait_for("finished in 2.000 seconds").unwrap();
    client.wait_for_the_demo_to_end().unwrap();
    assert!(!client.console().iter().any(|line| line.contains("differs")), "{:#?}", client.console());
}
