//! The viewer in Chromium, on runs that a real engine has recorded. With `JUMP_TEST_SCREENSHOTS` set to a folder,
//! what it shows is also saved there.

use std::io::Read;
use std::path::Path;

use image::RgbImage;
use jump_global::Options;
use jump_global::clients::Role;
use jump_runs::api::*;
use jump_runs::replay::Replay;
use jump_runs::{Run, RunId};
use jump_sql::replays::{LoadReplay, Which};
use jump_testbed::course::{Brush, Entity, Route};
use jump_testbed::{Course, Input, Server, Setup, Team, built_library, route_inputs};
use serde_json::{Value, json};

use crate::chromium::Chromium;
use crate::fixture::*;

/// Tells a colour of the picture by its red, green and blue.
type Colour = fn([i32; 3]) -> bool;

const ORANGE: Colour = |[r, g, b]| r > 140 && (100 * g / r - 57).abs() < 7 && (100 * b / r - 26).abs() < 7;
const BLUE: Colour = |[r, g, b]| b > 140 && b - r > 55 && (100 * g / b - 66).abs() < 9;
const CYAN: Colour = |[r, g, b]| b > 200 && g > 185 && r < 95;
const PINK: Colour = |[r, g, b]| r > 200 && g < 95 && b > 85 && b < 135;
const DUSK: Colour = |[r, g, b]| r > 120 && r > g + 40 && b > g - 10 && b < 130;

/// A service, and a browser on it.
struct Site {
    world: World,
    browser: Chromium,
    _folder: tempfile::TempDir,
}

impl Site {
    fn start() -> Option<Self> {
        let (mut browser, folder) = (Chromium::start()?, tempfile::tempdir().unwrap());
        browser.resize(700, 900);
        browser.prefer("dark");
        let options = Options { public_rate: 0, ..Options::default() };
        Some(Self {
            world: World::start(folder.path().join("db").to_str().unwrap(), options),
            browser,
            _folder: folder,
        })
    }

    fn submit(&self, replay: &Replay) -> RunId {
        let receipt =
            self.world.submit(Submission { replay: Some(Base64(replay.encode())), ..replay.header.run.clone().into() });
        assert_eq!(receipt.status, RunStatus::Ranked, "{receipt:?}");
        receipt.id
    }

    fn open(&mut self, path: &str) {
        self.browser.open(&format!("{}/runs/{path}", self.world.public.url()));
        self.browser.until("'ready' in viewer.dataset && ('dressed' in viewer.dataset || !viewer.matches('.has-map'))");
    }

    fn go_to(&mut self, link: &str) {
        self.browser
            .eval(&format!("new Promise((done) => {{ onhashchange = () => done(); location.hash = '{link}' }})"));
        self.browser.until("true");
    }

    fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.browser.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key }));
        }
    }

    fn text(&mut self, selector: &str) -> String {
        self.browser.until("true");
        self.browser.text(selector)
    }

    /// The link that the viewer gives to what it shows.
    fn link(&mut self) -> String {
        self.browser.eval("share.click(), location.hash").as_str().unwrap().to_owned()
    }

    /// What the canvas shows, without the figures that lie over it.
    fn picture(&mut self) -> RgbImage {
        self.browser.until("true");
        let [left, top, width, height] = self.browser.find("#stage").map(|pixels| pixels as u32);
        let hide = |is_hidden: bool| {
            format!(
                "for (const part of stage.querySelectorAll('p, .tag')) part.style.opacity = {}",
                u8::from(!is_hidden)
            )
        };
        self.browser.eval(&hide(true));
        let window = image::load_from_memory(&self.browser.screenshot()).unwrap();
        self.browser.eval(&hide(false));
        window.crop_imm(left + 3, top + 3, width - 6, height - 6).into_rgb8()
    }

    /// Saves the page as a desktop and a phone show it, in light and dark.
    fn photograph(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("JUMP_TEST_SCREENSHOTS") else { return };
        for (device, width, height, scheme) in [("desktop", 1280, 1180, "dark"), ("phone", 360, 1180, "light")] {
            self.browser.resize(width, height);
            self.browser.prefer(scheme);
            self.browser.until("scrollTo(0, 0), true");
            std::fs::write(Path::new(&folder).join(format!("{name}-{device}.png")), self.browser.screenshot()).unwrap();
        }
        self.browser.resize(700, 900);
        self.browser.prefer("dark");
    }
}

/// How many pixels have a colour, within a part of the picture that is given in percent as left, top, right and bottom.
fn count(picture: &RgbImage, colour: Colour, [left, top, right, bottom]: [u32; 4]) -> usize {
    let is_within = |x: u32, y: u32| {
        (left..right).contains(&(100 * x / picture.width())) && (top..bottom).contains(&(100 * y / picture.height()))
    };
    picture.enumerate_pixels().filter(|&(x, y, pixel)| is_within(x, y) && colour(pixel.0.map(i32::from))).count()
}

const WHOLE: [u32; 4] = [0, 0, 100, 100];
const MIDDLE: [u32; 4] = [45, 42, 55, 62];

fn ranked_replay(server: &Server, rank: u32) -> Replay {
    let request = LoadReplay { map: server.map().parse().unwrap(), which: Which::Rank(rank) };
    jump_sql::Database::open(&server.sandbox().port_dir()).unwrap().run(request).unwrap().1
}

/// The plain route through the built-in course, by players who first crouch for so long.
fn first_leaps(players: &[(&str, u32)]) -> Vec<Replay> {
    let mut server = Server::on(Course::first_leap());
    for &(name, wait_ms) in players {
        let player = server.join(name, Team::Hard);
        server.hold(player, Input::CROUCH, wait_ms);
        route_inputs(&Route::first_leap()).for_each(|input| server.queue(player, input, Route::MSEC.into()));
        server.until("the finish", |server| server.inbox(player).line_with(&format!("{name} finished")).is_some());
        server.wait(1500);
        server.settle();
    }
    (1..=players.len() as u32).map(|rank| ranked_replay(&server, rank)).collect()
}

fn add_map(world: &World, bsp: &Path) {
    world.add_path(bsp, &[]).unwrap();
}

fn fetch(world: &World, path: &str) -> Vec<u8> {
    let mut answer = jump_client::agent().get(format!("{}{path}", world.public.url())).call().unwrap();
    assert_eq!(answer.status(), 200, "{path}");
    answer.body_mut().read_to_vec().unwrap()
}

/// The header of one of the viewer's files.
fn header(file: &[u8]) -> Value {
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(file).read_to_end(&mut plain).unwrap();
    serde_json::from_slice::<Value>(plain.split(|&byte| byte == b'\n').next().unwrap()).unwrap()["header"].take()
}

#[test]
fn runs_on_the_built_in_course_are_drawn_inside_it() {
    let Some(mut site) = Site::start() else { return };
    let mut replays = first_leaps(&[("Ann", 8), ("Bob", 504), ("Cy", 1000)]);
    let old = imported("Old", "firstleap", replays[0].header.run.time.ms() + 120);
    replays.push(Replay::from_classic(old, &replays[0].to_classic()).unwrap());
    let [ann, bob, cy, old] = [0, 1, 2, 3].map(|index| site.submit(&replays[index]));
    let [best, own] = [0, 1].map(|index| replays[index].header.run.time);

    site.open(&format!("{bob}#t=1.2"));
    let chase = site.picture();
    assert!(count(&chase, ORANGE, MIDDLE) > 300, "the runner is in the middle");
    assert!(count(&chase, BLUE, [40, 20, 60, 50]) > 30, "the record is ahead");
    assert!(count(&chase, DUSK, [0, 0, 100, 35]) > 5000, "the map has its sky");
    assert_eq!([site.text("#timer"), site.text("#speed"), site.text("#fps")], ["1.200", "300", "125 fps"]);
    assert_eq!([site.text(".held"), site.text("#behind"), site.text("#progress")], ["↑", "+0.496", "0 of 2"]);
    assert!(site.text("#summary").starts_with("Most time lost: 0.4"));

    site.browser.click("[data-mode=eyes]");
    assert!(count(&site.picture(), ORANGE, MIDDLE) < 100, "a player does not see their own body");
    site.go_to("t=0&camera=free&view=1856,-280,220,10,90");
    assert!(count(&site.picture(), CYAN, [30, 25, 70, 80]) > 300, "a checkpoint");
    site.go_to("t=0&camera=free&view=560,896,400,10,180");
    assert!(count(&site.picture(), PINK, [20, 25, 80, 80]) > 100, "the finish");

    site.browser.click("#world");
    site.press("End");
    assert_eq!([site.text("#timer"), site.text("#behind")], [own.to_string(), (own - best).to_string()]);
    ["Home", "ArrowRight", ".", ".", ",", "c", "2"].into_iter().for_each(|key| site.press(key));
    assert_eq!(site.link(), "#t=1.016&camera=above&follow=2");
    ["-", " "].into_iter().for_each(|key| site.press(key));
    site.browser.until("timer.textContent > 1.1 && pace.value == 0.5");
    site.browser.click("#speeds");
    assert!((site.text("#timer").parse::<f64>().unwrap() - own.seconds() / 2.0).abs() < 0.05);
    assert_eq!(site.browser.eval("parseFloat(document.querySelector('.cursor').style.left).toFixed()"), "50");

    site.go_to("t=0&camera=free&view=0,0,100,0,0");
    let [left, top, ..] = site.browser.find("#world");
    for (kind, x) in [("mousePressed", 300.0), ("mouseMoved", 340.0), ("mouseReleased", 340.0)] {
        site.browser.mouse(kind, [left + x, top + 200.0]);
    }
    assert_eq!(site.link().split_once("view=").unwrap().1, "0,0,100,0,-10");
    site.browser.resize(360, 700);
    site.go_to("t=0&camera=free&view=0,0,200,0,0");
    let [left, top, ..] = site.browser.find("#world");
    for (kind, spread) in [("touchStart", &[-20.0, 20.0][..]), ("touchMove", &[-70.0, 70.0]), ("touchEnd", &[])] {
        let finger = |(id, x): (usize, &f64)| json!({ "id": id, "x": left + 150.0 + x, "y": top + 150.0 });
        let fingers: Vec<_> = spread.iter().enumerate().map(finger).collect();
        site.browser.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": fingers }));
    }
    site.browser.until("true");
    assert_eq!(site.link().split_once("view=").unwrap().1, "800,0,200,0,0");

    site.open(&format!("{cy}?against={old},{ann},{bob}#t=6.1"));
    assert_eq!(site.browser.eval("runners.children.length"), 4);
    assert!(site.text("#behind").starts_with("≈ +") && site.text("#summary").contains("are estimates"));
    site.photograph("four");
    assert_eq!(site.world.fetch(&format!("/runs/{cy}?against={old},{ann},{bob},{cy}")).0, 400);

    let script = "const real = HTMLCanvasElement.prototype.getContext;
                  HTMLCanvasElement.prototype.getContext = function (kind) { return kind == '2d' ? real.call(this, kind) : null }";
    site.browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script }));
    site.open(&format!("{ann}#t=9"));
    assert!(site.text("#remarks").contains("no WebGL") && count(&site.picture(), ORANGE, WHOLE) > 500);
    site.photograph("above");

    for (path, has_line) in [(format!("/runs/{ann}/picture.jpg"), true), ("/maps/firstleap/picture.jpg".into(), false)]
    {
        let file = fetch(&site.world, &path);
        let picture = image::load_from_memory(&file).unwrap().into_rgb8();
        assert_eq!(count(&picture, PINK, WHOLE) > 100, has_line, "{path}");
        assert_eq!(count(&picture, |[r, _, b]| r > b + 50, [0, 0, 100, 6]) > 5000, !has_line, "{path}");
        assert!(site.world.fetch(path.trim_end_matches("/picture.jpg")).1.contains(&path));
    }
    assert_eq!(site.world.service.database().files().cache_dir().read_dir().unwrap().count(), 4);
}

#[test]
fn a_door_moves_as_it_did_in_the_run_and_shots_and_boxes_are_drawn() {
    const RED: Colour = |[r, g, b]| r > 120 && g < r / 2 + 10 && b < r / 2;
    const YELLOW: Colour = |[r, g, b]| r > 110 && (100 * g / r - 80).abs() < 8 && b < 6 * r / 10;
    let Some(mut site) = Site::start() else { return };
    let slab = Brush::cuboid([600, -128, 0], [616, 128, 128]).texture("test/lava");
    let course = Course::room("gate")
        .world_key("mset", "blaster 1")
        .entity(Entity::new("func_door").key("angle", -1).key("wait", -1).key("speed", 200).brush(slab))
        .point("jumpbox_medium", [300, 300, 16])
        .point("weapon_railgun", [1200, 0, 24]);
    let mut server = Server::on(course.clone());
    let ann = server.join("Ann", Team::Hard);
    server.hold(ann, Input::FORWARD, 200);
    server.hold(ann, Input::ATTACK.looking(0.0, -90.0), 104);
    server.finish_with(ann, Input::FORWARD.looking(0.0, 0.0));
    server.wait(1500);
    server.settle();
    let replay = ranked_replay(&server, 1);
    let id = site.submit(&replay);
    site.open(&format!("{id}#t=0"));
    assert!(site.text("#remarks").contains("does not have this map"));

    add_map(&site.world, &server.sandbox().jump_dir().join("maps/gate.bsp"));
    let facing_the_door = "camera=free&view=450,60,64,0,0";
    site.open(&format!("{id}#t=99&{facing_the_door}"));
    assert!(site.text("#remarks").contains("until a verifier has filmed"));
    assert!(count(&site.picture(), RED, MIDDLE) > 3000);

    let (jump_dir, engines) = (server.sandbox().jump_dir(), vec![jump_testbed::host::Engine::find().unwrap()]);
    let settings = jump_verifier::Settings { jump_dir, library: built_library("q2jump"), engines, cvars: Vec::new() };
    let scene = Base64(jump_verifier::Verifier::new(settings).film(&replay).unwrap().unwrap().encode());
    site.world
        .admit("verifier", Role::Verifier)
        .post::<Done>(&format!("/scenes/{id}"), &SceneUpload { scene })
        .unwrap();
    site.open(&format!("{id}#t=1&{facing_the_door}"));
    assert!(count(&site.picture(), RED, MIDDLE) > 3000, "the door is shut");
    site.go_to(&format!("t=99&{facing_the_door}"));
    assert!(count(&site.picture(), RED, MIDDLE) < 100, "the door is open");
    site.go_to("t=0&camera=free&view=150,300,32,0,0");
    assert!(count(&site.picture(), YELLOW, MIDDLE) > 3000, "the box");

    let track = header(&fetch(&site.world, &format!("/runs/{id}/track.gz")));
    let (ms, [x, y, z]): (f64, [i32; 3]) = serde_json::from_value(track["flights"][0][8].clone()).unwrap();
    for (ms, is_there) in [(ms, true), (0.0, false)] {
        site.go_to(&format!("t={}&camera=free&view={},{y},{z},0,0", ms / 1000.0, x - 60));
        assert_eq!(count(&site.picture(), YELLOW, MIDDLE) > 300, is_there, "the bolt at {ms}");
    }
}

#[test]
fn a_track_has_no_more_of_the_inputs_than_the_public_replay() {
    on_each_database(|world| {
        let submission = with_replay(&run("Ann", "lane", 3000));
        let public = Replay::decode(&submission.replay.as_ref().unwrap().0).unwrap().without_inputs();
        let mut plain = Vec::new();
        let file = fetch(world, &format!("/runs/{}/track.gz", world.submit(submission).id));
        flate2::read::GzDecoder::new(&file[..]).read_to_end(&mut plain).unwrap();
        let samples = plain.splitn(2, |&byte| byte == b'\n').nth(1).unwrap().chunks(18);
        let yaws = samples.map(|sample| i16::from_le_bytes([sample[12], sample[13]]));
        assert!(yaws.eq(public.path.iter().map(|sample| sample.view[1])) && public.path.len() < 80);
    });
}

#[test]
fn every_real_map_is_under_2_mb_on_the_wire() {
    let Some(maps) = jump_testbed::test_data("JUMP_TEST_MAPS") else { return };
    let folder = tempfile::tempdir().unwrap();
    let world = World::start(folder.path().join("db").to_str().unwrap(), Options::default());
    let files = maps.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == "bsp")).collect();
    assert!(!files.is_empty());
    let mut site = std::env::var_os("JUMP_TEST_SCREENSHOTS").and_then(|_| Site::start());
    for path in files {
        let map = path.file_stem().unwrap().to_str().unwrap();
        add_map(&world, &path);
        let file = fetch(&world, &format!("/maps/{map}/geometry.gz"));
        println!("{map}: {} bytes", file.len());
        assert!(file.len() < 2_000_000 && header(&file)["lightSize"][1].as_u64().unwrap() > 20, "{map}");
        site.iter_mut().for_each(|site| photograph_a_stroll(site, &path, map));
    }
}

/// These are no jump maps, so a player hops about for a while, and that is imported as a run.
fn photograph_a_stroll(site: &mut Site, bsp: &Path, map: &str) {
    let mut server = Setup::from_bsp(bsp).start();
    let (ann, mut yaw, mut demo) = (server.join("Ann", Team::Hard), 0.0_f32, Vec::new());
    for frame in 0..120 {
        yaw += if server.velocity(ann).truncate().length() < 150.0 && frame % 3 == 2 { 50.0 } else { 0.0 };
        server.hold(
            ann,
            Input { up: Input::KEY * i16::from(frame % 10 == 5), ..Input::FORWARD }.looking(0.0, yaw),
            100,
        );
        let numbers = [[0.0, yaw, 0.0], server.origin(ann).to_array()].concat();
        demo.extend(numbers.into_iter().flat_map(f32::to_le_bytes).chain([0, 120, 16, 0]));
    }
    add_map(&site.world, bsp);
    let run: Run = imported("Ann", map, 12_150);
    let id = site.submit(&Replay::from_classic(run, &demo).unwrap());
    site.open(&format!("{id}#t=5"));
    site.photograph(map);
    let folder = std::env::var("JUMP_TEST_SCREENSHOTS").unwrap();
    for camera in ["eyes", "free"] {
        site.go_to(&format!("t=8&camera={camera}"));
        site.picture().save(format!("{folder}/{map}-{camera}.png")).unwrap();
    }
    for (name, page) in [("map", format!("maps/{map}")), ("run", format!("runs/{id}"))] {
        std::fs::write(format!("{folder}/{map}-{name}.jpg"), fetch(&site.world, &format!("/{page}/picture.jpg")))
            .unwrap();
    }
}
