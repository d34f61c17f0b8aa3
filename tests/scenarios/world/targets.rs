//! Triggers and the things that they set off.

use jump_testbed::{Input, Team};

use super::{Ann, entity, gate, lane, post, spot};

/// A wall across the lane that goes when `name` is used.
fn wall(name: &str) -> jump_testbed::course::Entity {
    gate("func_wall", 800..810, &format!("targetname={name} spawnflags=4"))
}

#[test]
fn a_trigger_rests_faces_one_way_or_waits_to_be_switched_on() {
    let mut ann = Ann::on(lane(
        "",
        [
            gate("trigger_multiple", 50..350, "message=often wait=0.5"),
            gate("trigger_multiple", 400..410, "message=backwards angle=180"),
            gate("trigger_multiple", 450..460, "message=untouchable spawnflags=2"),
            gate("trigger_once", 500..510, "message=late targetname=late spawnflags=4"),
            gate("trigger_once", 600..610, "message=once target=late"),
        ],
    ));
    assert_eq!(ann.run().messages(), ["often", "often", "often", "once"]);
    assert_eq!(ann.restart().run().messages()[3..], ["late"]);
}

#[test]
fn a_numbered_trigger_greets_each_player_once_and_cmsg_silences_the_map() {
    let greetings = || {
        [
            gate("trigger_multiple", -50..50, "message=hello count=2"),
            gate("trigger_multiple", 300..310, "message=again count=2"),
        ]
    };
    let mut ann = Ann::on(lane("", greetings()));
    assert_eq!(ann.run().messages(), ["hello"]);
    assert!(ann.restart().messages().is_empty());
    let bob = ann.server.join("Bob", Team::Easy);
    assert_eq!(ann.server.inbox(bob).centerprints, ["hello"]);
    assert!(Ann::on(lane("cmsg 1", greetings())).messages().is_empty());
}

#[test]
fn an_announcement_is_made_once_if_the_map_asks() {
    for (msets, times) in [("announcements 1", 1), ("", 0)] {
        let mut ann = Ann::on(lane(msets, [gate("trigger_multiple", 100..400, "message=_reached_the_top count=11")]));
        assert_eq!(ann.run().told("Ann: reached the top").len(), times);
    }
}

#[test]
fn a_counter_counts_and_a_kill_target_removes() {
    let mut ann = Ann::on(lane(
        "",
        [
            gate("trigger_once", 100..110, "target=count"),
            post("ammo_shells", 300, "target=count"),
            entity("trigger_counter", "targetname=count killtarget=WALL"),
            wall("wall"),
        ],
    ));
    assert!(ann.run().has_finished());
    assert_eq!(ann.messages(), ["1 more to go", "That was the last one!"]);
}

#[test]
fn a_lock_opens_for_an_item_but_never_for_a_key() {
    let opens = |item| {
        let lock = entity("trigger_key", &format!("targetname=lock target=wall item={item}"));
        Ann::on(lane("", [post(item, 100, ""), gate("trigger_multiple", 300..310, "target=lock"), lock, wall("wall")]))
            .run()
            .has_finished()
    };
    assert_eq!(["ammo_slugs", "key_pass"].map(opens), [true, false]);
}

#[test]
fn lasers_bolts_and_blasts_break_things_and_spare_players() {
    for breaker in [
        post("target_laser", -100, "targetname=go angle=360 dmg=60"),
        spot("target_blaster", [-100, 0, 100], "targetname=go angle=360 dmg=100"),
        post("target_splash", 780, "targetname=go dmg=200"),
        spot("misc_viper_bomb", [780, 0, 60], "targetname=go dmg=200"),
        entity("func_killbox", "targetname=go").volume([790, -8, 8], [820, 8, 24]),
    ] {
        let course = |msets| {
            lane(
                msets,
                [
                    breaker.clone(),
                    entity("trigger_always", "target=go delay=1.5"),
                    gate("func_explosive", 800..810, ""),
                ],
            )
        };
        let mut ann = Ann::on(course("regen 0"));
        assert!(ann.run().has_finished() && ann.health() == 400, "{breaker:?}");
        assert!(!Ann::on(course("damage 0")).run().has_finished(), "{breaker:?}");
    }
}

#[test]
fn damage_opens_a_door_or_presses_a_button() {
    let laser = || spot("target_laser", [700, 0, 8], "spawnflags=1 angle=360 dmg=10");
    assert!(
        Ann::on(lane("", [laser(), gate("func_door", 800..810, "health=25 angle=-1 wait=-1")])).run().has_finished()
    );
    let button = entity("func_button", "health=25 angle=-2 target=wall wait=-1").volume([750, -8, 0], [760, 8, 12]);
    assert!(Ann::on(lane("", [laser(), button, wall("wall")])).run().has_finished());
}

#[test]
fn a_spawner_makes_a_finish_when_used() {
    let course = |trigger| lane("", [trigger, post("target_spawner", 450, "targetname=make target=weapon_bfg")]);
    assert_eq!(Ann::on(course(gate("trigger_once", 100..110, "target=make"))).time(), "1.464");
    assert_eq!(Ann::on(course(gate("trigger_once", 100..110, ""))).time(), "2.984");
}

#[test]
fn a_clock_counts_down_on_a_sign_and_then_fires() {
    let mut ann = Ann::on(lane(
        "",
        [
            entity("target_character", "team=sign count=2").volume([0, 100, 200], [8, 108, 208]),
            entity("target_string", "team=sign targetname=sign"),
            entity("func_clock", "target=sign spawnflags=2 count=5 pathtarget=wall"),
            wall("wall"),
        ],
    ));
    let mut readings: Vec<_> =
        (0..70).map(|_| ann.hold(Input::IDLE, 0).sees("*1").unwrap().frame).filter(|&frame| frame < 10).collect();
    readings.dedup();
    assert_eq!(readings, [5, 4, 3, 2, 1, 0]);
    assert!(ann.run().has_finished());
}

#[test]
fn level_flags_work_within_a_map_and_an_exit_does_nothing() {
    let mut ann = Ann::on(lane(
        "",
        [
            entity("trigger_always", "target=start"),
            entity("target_crosslevel_trigger", "targetname=start spawnflags=5"),
            entity("target_crosslevel_target", "spawnflags=4 target=wall"),
            entity("target_crosslevel_target", "spawnflags=2 target=wall"),
            gate("trigger_once", 100..110, "target=exit"),
            entity("target_changelevel", "targetname=exit map=other"),
            wall("wall"),
        ],
    ));
    assert!(ann.run().has_finished() && ann.server.map() == "lane");
}
