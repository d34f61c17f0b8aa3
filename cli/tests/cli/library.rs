//! A map's whole way: from a mapper's browser, to two servers, to a verifier that has no maps.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use jump_client::Client;
use jump_course::{Brush, archive};
use jump_global::clients::{self, Role};
use jump_global::db::Database;
use jump_global::moderation::{self, Action};
use jump_global::{Options, Service};
use jump_runs::api::{Board, Ranking};
use jump_testbed::{Course, Server, Setup, Team, built_library};
use serde_json::json;

use crate::chromium::Chromium;

const MAP: &str = "sky#1!";

fn eventually(server: &mut Server, awaited: &str, mut check: impl FnMut(&mut Server) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !check(server) {
        assert!(Instant::now() < deadline, "no {awaited}: {:#?}", server.status());
        server.frame();
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// With `JUMP_TEST_SCREENSHOTS` set to a folder, the page is saved there.
fn look(browser: &mut Chromium, name: &str) {
    if let Some(folder) = std::env::var_os("JUMP_TEST_SCREENSHOTS") {
        fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), browser.screenshot()).unwrap();
    }
}

fn fill(browser: &mut Chromium, selector: &str, text: &str) {
    browser.click(selector);
    browser.call("Input.insertText", json!({ "text": text }));
}

fn press(browser: &mut Chromium, selector: &str) {
    browser.loading(|browser| browser.click(selector));
}

#[test]
fn a_zip_from_a_browser_is_played_on_two_servers_and_verified_without_a_folder() {
    let Some(mut browser) = Chromium::start() else { return };
    let folder = tempfile::tempdir().unwrap();
    let database = Database::open(folder.path().join("global.sqlite3").to_str().unwrap()).unwrap();
    let options = Options { public_rate: 0, token_rate: 0, ..Options::default() };
    let service = Service::start(database, ([127, 0, 0, 1], 0).into(), options).unwrap();
    let site = format!("http://{}", service.address());
    let token = |name, role| service.database().write(|tx| clients::add(tx, name, role)).unwrap().0;

    let course = Course::lane().brush(Brush::cuboid([400, 96, 0], [464, 128, 32]).texture("Mia/Wall"));
    let zip = archive::zip(&[
        ("Sky final\\Maps\\Sky#1!.bsp", course.to_bsp()),
        ("Sky final\\Textures\\mia\\WALL.wal", b"wall".into()),
        ("Sky final\\sky#1!.cfg", b"gravity 790\r\n".into()),
        ("Sky final\\ReadMe.txt", b"Have fun".into()),
        ("__MACOSX/Sky final/Maps/._Sky#1!.bsp", b"fork".into()),
    ]);
    fs::write(folder.path().join("sky.zip"), zip).unwrap();

    browser.open(&format!("{site}/maps"));
    press(&mut browser, "a[href='/upload']");
    press(&mut browser, "main a[href='/account']");
    for (field, text) in [("name", "Mia"), ("password", "correct horse"), ("again", "correct horse")] {
        fill(&mut browser, &format!("[action='/register'] [name={field}]"), text);
    }
    press(&mut browser, "[action='/register'] button");
    browser.open(&format!("{site}/upload"));
    fill(&mut browser, "[name=authors]", "Mia");
    fill(&mut browser, "[name=description]", "A straight lane under the sky.");
    let chooser = browser.call("Runtime.evaluate", json!({ "expression": "document.querySelector('[name=file]')" }));
    let files = json!({ "objectId": chooser["result"]["objectId"], "files": [folder.path().join("sky.zip")] });
    browser.call("DOM.setFileInputFiles", files);
    press(&mut browser, "form[enctype] button");
    look(&mut browser, "upload");
    let page = browser.text("main");
    assert!(["playable", "lacks none", "ReadMe.txt is not a kind"].iter().all(|part| page.contains(part)), "{page}");

    let promotion = Action::Promote { name: "Mia".parse().unwrap() };
    service.database().write(|tx| moderation::apply(tx, "console", &promotion)).unwrap();
    browser.open(&format!("{site}/moderation/uploads"));
    press(&mut browser, ".entry .button");
    look(&mut browser, "waiting");
    press(&mut browser, "[value=publish]");
    press(&mut browser, "[value=list]");
    look(&mut browser, "published");
    press(&mut browser, "h1 a");
    look(&mut browser, "published-map");
    assert!(browser.text("main").contains("A straight lane under the sky."));
    drop(browser);

    let public = Client::new(&site, None, None).unwrap();
    let board = || public.get::<Board>("/maps/sky%231!/board").unwrap().page.rows;
    for (name, player, scope) in [("north", "Ann", 1), ("south", "Bob", 2)] {
        let setup = Setup::new(Course::room("lobby")).cvar("jump_global_url", &site).cvar("jump_global_maps", scope);
        let mut server = setup.port_file("global_token", token(name, Role::Server)).start();
        let id = server.connect(player);
        eventually(&mut server, "list", |server| server.command(id, "maplist").concat().contains("Sky#1!"));
        server.send(id, &format!("mapvote {MAP}"));
        eventually(&mut server, "change of map", |server| server.map() == MAP);
        assert_eq!(fs::read(server.sandbox().jump_dir().join("textures/mia/wall.wal")).unwrap(), b"wall");
        server.settle();
        server.command(id, "team hard");
        server.wait(500);
        server.run_to_finish(id);
        eventually(&mut server, "replay", |_| board().iter().any(|row| row.server == name && row.has_replay));

        // A run on an edited map is verified too, and the edit spoils no run that waits.
        if scope == 2 {
            server.sv("mset gravity 400");
            let cy = server.join("Cy", Team::Hard);
            server.run_to_finish(cy);
            eventually(&mut server, "receipt", |server| server.inbox(cy).line_with("on this version").is_some());
            server.quit();
        }
    }
    let ranking = public.get::<Ranking>("/rankings/points").unwrap().page.rows;
    assert_eq!(ranking.iter().map(|row| row.points).collect::<Vec<_>>(), [25, 20]);

    let empty = tempfile::tempdir().unwrap();
    let mut verifier = Command::new(env!("CARGO_BIN_EXE_jumpctl"));
    verifier.current_dir(empty.path()).env("JUMP_VERIFIER_TOKEN", token("checker", Role::Verifier));
    verifier.args(["verify", "--once", "--service", &site, "--library"]).arg(built_library("q2jump"));
    let output = verifier.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.ends_with("3 verified, 0 mismatched, 0 unverifiable\n"), "{said}");
    assert!(board().iter().all(|row| row.verified) && empty.path().read_dir().unwrap().next().is_none());
}
