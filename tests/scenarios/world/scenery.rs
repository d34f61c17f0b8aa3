//! What is only seen or heard.

use jump_ffi::{Effects, cs};
use jump_testbed::Input;

use super::{Ann, entity, gate, lane, post, spot};

#[test]
fn lights_follow_switches_and_each_players_checkpoints() {
    const FLASHLIGHT: u8 = 36;
    let mut ann = Ann::on(lane(
        "",
        [
            post("cpbox_small", 100, "count=3"),
            gate("trigger_once", 100..110, "target=lamp"),
            entity("light", "targetname=lamp style=32 spawnflags=1"),
            entity("light", "style=103"),
            entity("light", "style=203"),
            post("jump_cpeffect", 100, "count=3"),
        ],
    ));
    let seen = |ann: &mut Ann| {
        ann.forget().hold(Input::IDLE, 200);
        let inbox = ann.server.inbox(ann.id);
        let lights = [32, 103, 203].map(|style| inbox.configstring(cs::LIGHTS + style)).concat();
        (lights, inbox.temp_entities.iter().any(|effect| effect.kind == FLASHLIGHT))
    };
    assert_eq!(seen(&mut ann), ("ama".to_owned(), true));
    assert_eq!(seen(ann.go_to(150.0)), ("mam".to_owned(), false));
    assert_eq!(seen(ann.restart()), ("mma".to_owned(), true));
}

#[test]
fn boards_show_the_time_left_and_the_record() {
    let mut ann =
        Ann::on(lane("timelimit 13", [spot("jump_time", [0, -100, 200], ""), spot("jump_score", [500, 100, 200], "")]));
    let digits = |ann: &Ann| {
        ann.server.entities_with_model("models/digits/tris.md2").iter().map(|digit| digit.skin).collect::<Vec<_>>()
    };
    assert_eq!(digits(&ann)[..3], [1, 2, 5]);
    ann.time();
    assert_eq!(digits(ann.hold(Input::IDLE, 300))[4..], [0, 0, 3, 0]);
}

#[test]
fn models_animate_and_stop_nobody() {
    let mut ann = Ann::on(lane(
        "",
        [
            post("model_spawner", 100, "model=models/mine.md2 speed=9 count=3"),
            post("light_torch", 200, ""),
            post("jumpmod_effect", 300, "effect=16384"),
            post("monster_berserk", 400, "spawnflags=128"),
            post("misc_deadsoldier", 500, ""),
        ],
    ));
    assert_eq!((ann.time(), ann.health()), ("2.984".to_owned(), 400));
    for (model, count) in
        [("models/mine.md2", 3), ("models/bits/torch/tris.md2", 6), ("models/monsters/berserk/tris.md2", 5)]
    {
        let frames: std::collections::BTreeSet<_> =
            (0..12).map(|_| ann.hold(Input::IDLE, 0).sees(model).unwrap().frame).collect();
        assert_eq!(frames.len(), count, "{model}");
    }
    assert_eq!(ann.sees("models/jump/smallmodel/tris.md2").unwrap().effects, Effects::FLIES);
}

#[test]
fn speakers_and_effects_play_when_used() {
    let course = lane(
        "",
        [
            gate("trigger_once", 100..110, "target=show"),
            post("target_speaker", 100, "targetname=show noise=world/bell"),
            post("target_speaker", 100, "targetname=show noise=world/hum.wav spawnflags=2"),
            post("target_temp_entity", 100, "targetname=show style=22"),
            post("target_temp_entity", 100, "targetname=show style=3"),
        ],
    );
    let mut ann = Ann::on(course.world_key("sky", "dusk").world_key("message", "The Lane"));
    let loops = |ann: &Ann| ann.server.entities().iter().filter(|entity| entity.sound.get() != 0).count();
    assert_eq!([loops(&ann), loops(ann.run())], [0, 1]);
    let inbox = ann.server.inbox(ann.id);
    assert!(inbox.sound_names().contains(&"world/bell.wav"));
    assert_eq!(
        inbox.temp_entities.iter().map(|effect| effect.kind).collect::<Vec<_>>(),
        [22],
        "a rail trail needs two positions"
    );
    assert_eq!([cs::SKY, cs::NAME].map(|index| inbox.configstring(index)), ["dusk", "The Lane"]);
}
