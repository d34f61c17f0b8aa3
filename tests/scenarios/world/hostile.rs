//! No map brings the server down.

use jump_mapfile::Class;
use jump_testbed::course::Entity;
use jump_testbed::{Course, Input, Setup, Team, test_data};

use super::{Ann, entity, gate, lane, post, spot};

/// Plays a while, and returns the console. A panic that the game caught fails too.
fn survives(setup: Setup) -> (Ann, String) {
    let mut ann = Ann::joining(setup, Team::Hard);
    ann.run().hold(Input::FORWARD.jumping().looking(0.0, 150.0), 2000);
    let console = ann.server.console_lines().join("\n");
    let log = std::fs::read_to_string(ann.server.sandbox().port_dir().join("logs/server.txt")).unwrap_or_default();
    assert!(!console.contains("internal error") && !log.contains("panic"), "{console}\n{log}");
    (ann, console)
}

fn with_entities(text: String) -> Setup {
    Setup::new(Course::lane()).file("ent/lane.add", text)
}

#[test]
fn no_spawn_point() {
    let (ann, console) = survives(Setup::new(Course::lane().without("info_player_start")));
    assert!(console.contains("has no spawn point; add an info_player_start"), "{console}");
    assert!(ann.server.is_connected(ann.id));
}

#[test]
fn entities_that_lack_what_they_need() {
    let broken = [
        gate("trigger_teleport", 100..110, ""),
        gate("trigger_teleport", 200..210, "target=nowhere"),
        post("func_door", 300, ""),
        post("func_wall", 300, "model=*200"),
        post("weapon_bfg", 300, "model=*-4"),
        gate("trigger_gravity", 400..410, "spawnflags=1"),
        entity("func_areaportal", "targetname=portal style=900"),
        entity("trigger_always", "target=portal"),
        post("func_model", 500, ""),
    ];
    let (ann, console) = survives(Setup::new(lane("", broken)));
    assert!(ann.has_finished());
    for warning in [
        "\"trigger_teleport\" is left out: it needs a \"target\"",
        "\"func_wall\" is left out",
        "\"func_model\" is not an entity class",
    ] {
        assert!(console.contains(warning), "{console}");
    }
}

#[test]
fn target_loops() {
    let relays = |name: &str, keys: &str| {
        (0..6).map(|_| entity("trigger_relay", &format!("targetname={name} target={name} {keys}"))).collect::<Vec<_>>()
    };
    let others = [
        gate("trigger_multiple", 100..600, "target=now"),
        entity("trigger_always", "target=later"),
        entity("light", "targetname=later style=40"),
        post("target_speaker", 0, "targetname=later noise=x"),
        post("target_explosion", 1000, "targetname=later"),
        entity("func_train", "target=a").volume([0, 0, 400], [8, 8, 408]),
        spot("path_corner", [0, 0, 400], "targetname=a target=a"),
        entity("func_door", "targetname=now target=now spawnflags=32 lip=10").volume([0, 0, 300], [8, 8, 308]),
    ];
    let course =
        lane("", relays("now", "message=again").into_iter().chain(relays("later", "delay=0.01")).chain(others));
    assert!(survives(Setup::new(course)).0.has_finished());
}

#[test]
fn broken_entity_text() {
    let course = lane("", [Entity::new("light").key("message", "a \" b } } {"), Entity::new("").key("{", "\n}")]);
    let (ann, console) =
        survives(Setup::new(course).file("ent/lane.add", b"{ \"classname\" \xff\x00 } \"{ { {\"origin"));
    assert!(ann.has_finished() && console.contains("ent/lane.add line 1"), "{console}");
}

#[test]
fn more_entities_than_the_engine_holds() {
    let text = "{ classname misc_banner origin 0 0 400 }\n".repeat(1500) + "{ classname key_pass origin 300 0 24 }";
    let (ann, console) = survives(with_entities(text));
    assert!(ann.has_finished() && ann.told("Checkpoint").len() == 1, "the course comes before the decoration");
    assert!(console.contains("the engine holds no more entities") && console.contains("more entities have faults"));
}

#[test]
fn more_models_and_sounds_than_the_engine_holds() {
    let each = |n| {
        format!(
            "{{ classname model_spawner model m{n}.md2 origin 0 0 4000 }} {{ classname target_speaker noise s{n} }}\n"
        )
    };
    let (ann, _) = survives(with_entities((0..400).map(each).collect()));
    assert!(ann.has_finished());
    // Q2PRO refuses the next map before the game sees it.
    if ann.server.cvar("sv_strafejump_hack").is_some() {
        return jump_skip::skip("q2ded");
    }
    let walls = (0..300).map(|x| entity("func_wall", "").volume([x, 100, 400], [x + 1, 101, 401]));
    assert!(survives(Setup::new(lane("", walls))).0.has_finished());
}

#[test]
fn every_class_with_no_keys_and_with_absurd_ones() {
    const NUMBERS: [&str; 16] = [
        "speed", "accel", "decel", "wait", "delay", "random", "count", "style", "health", "dmg", "lip", "height",
        "distance", "gravity", "skinnum", "volume",
    ];
    for (value, flags) in [("", 0), ("2147483647", 1), ("-2147483648", 6), ("1e-30", 255), ("nan", 33), ("-1", 2)] {
        let filled = |class: Class| {
            let keys: String = NUMBERS.iter().map(|key| format!("{key} \"{value}\" ")).collect();
            let links = "targetname all target all pathtarget all team all noise x item ammo_cells";
            format!(
                "{{ classname {} model *1 spawnflags {flags} angles \"{value} {value} 0\" {keys} {links} }}\n",
                class.name()
            )
        };
        let bare = |class: Class| format!("{{ classname {} origin 200 0 40 }}\n", class.name());
        let text: String =
            Class::all().skip(1).map(|class| if value.is_empty() { bare(class) } else { filled(class) }).collect();
        let course = lane(
            &format!("gravity {value} health {value} regen {value}"),
            [gate("trigger_multiple", 20..40, "target=all")],
        );
        survives(Setup::new(course).file("ent/lane.add", text));
    }
}

#[test]
fn real_maps_load_and_run() {
    let Some(folder) = test_data("JUMP_TEST_MAPS") else { return };
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let maps: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "bsp")).collect();
    assert!(!maps.is_empty());
    for map in maps {
        let (mut ann, console) = survives(Setup::from_bsp(&map));
        ann.server.skip(30);
        assert!(!console.contains("is left out") && !console.contains("not an entity class"), "{console}");
    }
}
