//! Demos from `jumpctl replay export` and from the service, read as a client reads them.

use std::collections::HashMap;
use std::fs;
use std::process::Command;

use jump_course::Entity;
use jump_global::clients::{self, Role};
use jump_global::{Options, Service};
use jump_host::wire::{Decoder, Frame, Message};
use jump_runs::api::{Base64, Receipts, Submission, Submissions};
use jump_runs::replay::{Playback, Replay};
use jump_runs::scene::{Change, Changed, Look, Scene};
use jump_sql::Database;
use jump_sql::replays::{LoadReplay, Which};
use jump_testbed::{Course, Input, Server, Setup, Team, built_library};

use crate::replay::fixture;

/// The most that Yamagi delivers.
const LARGEST_BLOCK: usize = 1392;
const CHECKSUM: u16 = 31;

#[derive(Default)]
struct Demo {
    messages: Vec<Message>,
    strings: HashMap<u16, String>,
    /// The last frame of each block.
    frames: Vec<Frame>,
}

impl Demo {
    fn read(mut file: &[u8]) -> Self {
        let (mut decoder, mut demo) = (Decoder::default(), Self::default());
        while file != (-1i32).to_le_bytes() {
            let (length, rest) = file.split_first_chunk().unwrap();
            let (block, rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
            assert!(block.len() <= LARGEST_BLOCK);
            let messages = decoder.decode(block).unwrap();
            let frame = |message: &Message| if let Message::Frame(it) = message { Some((**it).clone()) } else { None };
            if let Some(frame) = messages.iter().rev().find_map(frame) {
                assert!(
                    Decoder::default()
                        .decode(block)
                        .unwrap()
                        .iter()
                        .all(|alone| *alone != Message::Frame(frame.clone().into()))
                        || demo.frames.is_empty(),
                    "frame {} is no delta",
                    frame.number
                );
                demo.frames.push(frame);
            }
            for message in messages {
                if let Message::Configstring { index, text } = &message {
                    demo.strings.insert(*index, text.clone());
                }
                demo.messages.push(message);
            }
            file = rest;
        }
        demo
    }

    /// Where the thing with this model is in each frame that has it, with the player's height then.
    fn heights_of(&self, model: &str) -> Vec<(f32, f32)> {
        let is_it = |index: u8| self.strings.get(&(32 + u16::from(index))).is_some_and(|name| name.contains(model));
        let in_frame = |frame: &Frame| {
            let thing = frame.entities.values().find(|entity| is_it(entity.model.get()))?;
            Some((thing.origin.z, f32::from(frame.player.movement.origin[2]) / 8.0))
        };
        self.frames.iter().filter_map(in_frame).collect()
    }

    /// The lift rises by 96 with the player on it to within `slack`, and the finish is there throughout.
    #[track_caller]
    fn assert_rides_the_lift(&self, slack: f32) {
        let heights = self.heights_of("*1");
        let rising: Vec<_> = heights.iter().filter(|(lift, _)| (-90.0..-15.0).contains(lift)).collect();
        assert!(rising.len() >= 4 && heights.len() == self.frames.len(), "{heights:?}");
        assert!(rising.iter().all(|(lift, player)| (player - 24.0 - (lift + 104.0)).abs() <= slack), "{heights:?}");
        assert_eq!(self.heights_of("g_rail").len(), self.frames.len());
    }
}

/// A lift under the spawn's path, and the finish on a ledge behind it.
fn lift_course() -> Course {
    let lift = Entity::new("func_plat").key("height", 96).key("speed", 100).volume([96, -128, 0], [224, 128, 104]);
    let ledge = Course::room("lane").block([224, -128, 0], [512, 128, 104]);
    ledge.entity(lift).point("weapon_railgun", [400, 0, 128])
}

fn ride(server: &mut Server) -> Replay {
    let ann = server.join("Ann", Team::Hard);
    server.finish_with(ann, Input::FORWARD);
    server.wait(1500);
    let request = LoadReplay { map: "lane".parse().unwrap(), which: Which::Rank(1) };
    Database::open(&server.sandbox().port_dir()).unwrap().run(request).unwrap().1
}

/// What it printed on standard error.
fn jumpctl(server: &Server, arguments: &str, token: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jumpctl"));
    command.current_dir(server.sandbox().jump_dir()).env("JUMP_VERIFIER_TOKEN", token).args(arguments.split(' '));
    let output = command.arg("--library").arg(built_library("q2jump")).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{errors}");
    errors
}

fn export(server: &Server, replay: &Replay, options: &str) -> (Demo, String) {
    server.sandbox().write("run.q2jr", replay.encode()).unwrap();
    let errors = jumpctl(server, &format!("replay export run.q2jr -o run.dm2{options}"), "");
    (Demo::read(&fs::read(server.sandbox().jump_dir().join("run.dm2")).unwrap()), errors)
}

#[test]
fn a_demo_follows_the_path_with_the_games_hud_and_shows_the_rocket() {
    let demo = Demo::read(&jump_dm2::export(&Playback::new(fixture::replay()), &Scene::default()));
    assert_eq!([&demo.strings[&33], &demo.strings[&545]], ["maps/lane#2.bsp", "jump"]);
    assert!(["num 4 17", "num 4 7", "pic 20", "num 3 23"].iter().all(|part| demo.strings[&5].contains(part)));
    assert!(demo.messages.contains(&Message::MuzzleFlash { entity: 1, kind: 7 }));
    assert!(demo.messages.iter().any(|message| matches!(message, Message::TempEntity(effect) if effect.kind == 7)));

    let at = |tenth: usize| &demo.frames[10 + tenth];
    let [seconds, tenths, speed, fps] = [17, 19, 7, 23].map(|slot| at(4).player.stats[slot]);
    assert_eq!((at(4).player.movement.origin, [seconds, tenths, speed, fps]), ([2800, 0, 192], [0, 4, 250, 125]));
    assert_eq!([1, 4, 7].map(|tenth| at(tenth).entities.len()), [1, 2, 1]);
    assert_eq!(at(15).number - at(14).number, 2, "the missing frame makes the teleport snap");
}

#[test]
fn a_crowded_scene_fits_the_blocks_and_the_nearest_things_keep_up() {
    let mut scene = Scene::default();
    let model = scene.model("*1");
    for (ms, thing) in (-1000..3000).step_by(100).flat_map(|ms| (0..900).map(move |thing| (ms, thing))) {
        let (place, turn) = ([1000 + thing as i16 * 30, ms as i16, ms as i16], [ms as i16 * 8; 3]);
        let look = Look { model, skin: ms, origin: place, centre: place, angles: turn, ..Look::default() };
        scene.changes.push(Change { ms, what: Changed::Thing(thing, Some(look)) });
    }
    let demo =
        Demo::read(&jump_dm2::export(&Playback::new(fixture::replay()), &Scene::decode(&scene.encode()).unwrap()));
    let frame = &demo.frames[14];
    let nearest = frame.entities.values().find(|thing| thing.model.get() == 2 && thing.origin.x == 350.0).unwrap();
    assert_eq!((nearest.skin, nearest.origin.y), (400, 300.0 / 8.0));
    assert!(demo.frames.iter().all(|frame| frame.entities.len() <= 128));
}

#[test]
fn movers_and_items_are_filmed_for_any_replay_that_has_its_map() {
    let mut server = Server::on(lift_course());
    let recorded = ride(&mut server);
    let (demo, errors) = export(&server, &recorded, "");
    assert_eq!(errors, "");
    demo.assert_rides_the_lift(3.0);

    let imported = Replay::from_classic(recorded.header.run.clone(), &recorded.to_classic()).unwrap();
    for without_inputs in [recorded.without_inputs(), imported] {
        export(&server, &without_inputs, "").0.assert_rides_the_lift(24.0);
    }

    let (stills, errors) = export(&server, &recorded, " --engine nothing");
    assert!(errors.contains("no movers or items: there is no engine at nothing") && stills.heights_of("*1").is_empty());
    let live = Setup::new(lift_course()).start_live();
    let engines = live.connect("Bob").inbox().configstring(CHECKSUM).to_owned();
    assert_eq!([&demo.strings[&CHECKSUM], &stills.strings[&CHECKSUM]], [&engines; 2]);
    assert!(export(&server, &recorded, " --jump-dir ent").1.contains("without lane.bsp"));
}

#[test]
fn a_verifier_films_the_services_runs() {
    let folder = tempfile::tempdir().unwrap();
    let database = jump_global::db::Database::open(folder.path().join("global.sqlite3").to_str().unwrap()).unwrap();
    let [north, checker] = [("north", Role::Server), ("checker", Role::Verifier)]
        .map(|(name, role)| database.write(|tx| clients::add(tx, name, role)).unwrap());
    let service = Service::start(database, ([127, 0, 0, 1], 0).into(), Options::default()).unwrap();
    let url = format!("http://{}", service.address());

    let mut server = Server::on(lift_course());
    let replay = ride(&mut server);
    let submissions = vec![Submission { replay: Some(Base64(replay.encode())), ..replay.header.run.clone().into() }];
    let north = jump_client::Client::new(&url, Some(north), None).unwrap();
    north.post::<Receipts>("/runs", &Submissions { submissions }).unwrap();
    let download = || {
        let answer = jump_client::agent().get(format!("{url}/runs/{}/demo.dm2", replay.header.run.id)).call();
        Demo::read(&answer.unwrap().body_mut().read_to_vec().unwrap())
    };
    assert!(download().heights_of("*1").is_empty());

    jumpctl(&server, &format!("verify --service {url} --jump-dir . --once"), &checker.0);
    let demo = download();
    demo.assert_rides_the_lift(3.0);
    assert!(demo.strings.contains_key(&CHECKSUM));
}
