//! `/download/`, from the library and from a jump folder.

use std::io::{Read, Write};
use std::net::TcpStream;

use jump_global::Options;
use jump_global::http::downloads::DownloadLimits;
use jump_runs::Digest;
use jump_runs::api::LibraryNews;
use ureq::http::Response;

use super::*;
use crate::fixture::*;
use crate::program::Running;

fn get(url: &str, headers: &[(&str, &str)]) -> Response<Vec<u8>> {
    let request =
        headers.iter().fold(jump_client::agent().get(url), |request, (name, value)| request.header(*name, *value));
    request.call().unwrap().map(|mut body| body.with_config().limit(64 << 20).read_to_vec().unwrap())
}

/// Its BSP is large enough to be sent in pieces.
fn jump_folder(padding: usize) -> (TempDir, Vec<u8>) {
    let mut bsp = textured("sky", "Ann/Wall").to_bsp();
    bsp.extend((0..padding).map(|at| (at % 251) as u8));
    let folder = folder_of(&[
        ("maps/Sky#1!.bsp", bsp.clone()),
        ("art.pkz", archive::zip(&[("textures/ann/wall.wal", "wall"), ("textures/e1u1/clip.wal", "retail")])),
        ("ent/sky#1!.cfg", "gravity 700".into()),
        ("server.cfg", "set rcon_password secret".into()),
        ("27910/global_token", "secret".into()),
        ("27910/sound/private.wav", "secret".into()),
    ]);
    (folder, bsp)
}

fn check_as_clients_ask(site: &str, bsp: &[u8]) {
    let fetch = |path: &str, headers: &[(&str, &str)]| get(&format!("{site}/download/{path}"), headers);
    let text = |path: &str| String::from_utf8(fetch(path, &[]).into_body()).unwrap();
    for spelling in
        ["jump/maps/sky%231%21.bsp", "/jump/maps/Sky%231!.bsp", "maps/SKY%231!.BSP", "baseq2/maps/sky%231!.bsp"]
    {
        assert!(fetch(spelling, &[]).body() == bsp, "{spelling}");
    }
    assert_eq!(text("jump/maps/Sky%231!.filelist"), "textures/ann/wall.wal\n");
    assert_eq!(text("jump/textures/Ann/Wall.wal"), "wall");
    assert_eq!(text("jump.filelist"), text("/.filelist"));
    assert!(text("jump.filelist").lines().count() > 6);
    assert!(text("jump.filelist").lines().all(|path| fetch(&format!("jump/{path}"), &[]).status() == 200));

    let private = ["ent/sky%231!.cfg", "server.cfg", "27910/global_token", "27910/sound/private.wav", "art.pkz"];
    for path in private.into_iter().chain(["textures/e1u1/clip.wal", "maps/%2e%2e/server.cfg", "maps/", "maps/no.bsp"])
    {
        assert_eq!(fetch(&format!("jump/{path}"), &[]).status(), 404, "{path}");
    }
    let in_game = [("referer", "quake2://127.0.0.1:27910")];
    assert_eq!(fetch("jump/maps/no.bsp", &in_game).status(), 410, "so that the client asks its game server");
    assert_eq!(fetch("jump/sound/no.wav", &in_game).status(), 404);

    let map = "jump/maps/sky%231!.bsp";
    let tag = fetch(map, &[]).headers()["etag"].to_str().unwrap().to_owned();
    assert_eq!(fetch(map, &[("if-none-match", &tag)]).status(), 304);
    let part = fetch(map, &[("range", "bytes=1000-"), ("if-range", &tag)]);
    assert_eq!(part.headers()["content-range"], format!("bytes 1000-{}/{}", bsp.len() - 1, bsp.len()));
    assert!(part.status() == 206 && part.body()[..] == bsp[1000..]);
    assert_eq!(fetch("jump/textures/ann/wall.wal", &[("range", "bytes=-3")]).body(), b"all");
    assert_eq!(fetch("jump/textures/ann/wall.wal", &[("range", "bytes=1-99")]).body(), b"all");
    assert_eq!(fetch(map, &[("range", "bytes=1000-"), ("if-range", "\"older\"")]).status(), 200);
    assert_eq!(fetch(map, &[("range", &format!("bytes={}-", bsp.len()))]).status(), 416);
}

#[test]
fn the_library_answers_as_clients_ask() {
    on_each_database(|world| {
        let (folder, bsp) = jump_folder(600_000);
        world.add_path(folder.path(), &[]).unwrap();
        check_as_clients_ask(world.public.url(), &bsp);
        for course in ["firstleap", "firststeps"] {
            let url = format!("{}/download/jump/maps/{course}.bsp", world.public.url());
            assert!(get(&url, &[]).body().starts_with(b"IBSP"));
        }

        let zip = get(&format!("{}/download/zips/sky%231!.zip", world.public.url()), &[]).into_body();
        assert_eq!(world.add(zip, &[]), "Sky#1!: playable; known already, listed");
    });
}

#[test]
fn a_host_without_a_service_answers_the_same_from_its_jump_folder() {
    let (folder, bsp) = jump_folder(600_000);
    let running =
        Running::start("no such database", &["downloads", folder.path().to_str().unwrap(), "--listen", "127.0.0.1:0"]);
    let site = format!("http://{}", running.address);
    check_as_clients_ask(&site, &bsp);
    fs::write(folder.path().join("maps/Sky#1!.bsp"), "changed").unwrap();
    assert_eq!(get(&format!("{site}/download/jump/maps/sky%231!.bsp"), &[]).body(), b"changed");
}

#[test]
fn the_players_of_a_server_with_another_bsp_never_get_the_librarys() {
    on_each_database(|world| {
        let [old, new, own] = ["old", "new", "own"].map(|word| Course::lane().world_key("message", word));
        world.add(zipped(&old, &[]), &[]);
        world.add(zipped(&new, &[]), &[]);
        for (course, is_served) in [(old, true), (new, true), (own, false)] {
            let bsp = course.to_bsp();
            let news: LibraryNews =
                world.north.get(&format!("/library/news?map=lane&bsp={}", Digest::of(&bsp))).unwrap();
            let fetch = |path| get(&format!("{}{}jump/{path}", world.public.url(), news.downloads), &[]);
            let answer = fetch("maps/lane.bsp");
            assert!(if is_served { *answer.body() == bsp } else { answer.status() == 404 }, "{}", news.downloads);
            assert_eq!(fetch("pics/forward.pcx").status(), 200);
        }
    });
}

#[test]
fn downloads_have_limits_of_their_own_and_stalled_ones_hold_up_no_run() {
    let (home, (folder, _)) = (TempDir::new().unwrap(), jump_folder(24 << 20));
    let downloads = DownloadLimits { download_rate: 8, download_slots: 16 };
    let options = Options { public_rate: 1, downloads, ..Options::default() };
    let world = World::start(home.path().join("db").to_str().unwrap(), options);
    world.add_path(folder.path(), &[]).unwrap();
    let begin = || {
        let (mut stream, mut status) = (TcpStream::connect(world.service.address()).unwrap(), [0; 12]);
        stream.write_all(b"GET /download/jump/maps/sky%231!.bsp HTTP/1.1\r\nHost: times\r\n\r\n").unwrap();
        stream.read_exact(&mut status).unwrap();
        (String::from_utf8_lossy(&status[9..]).into_owned(), stream)
    };
    let stalled = [begin(), begin(), begin()];
    assert_eq!(stalled.each_ref().map(|(status, _)| status), ["200", "200", "429"]);
    assert_eq!(world.fetch("/download/jump/textures/ann/wall.wal").0, 200);
    world.submit(run("Ann", "lane", 3000));
    assert_eq!(world.times("lane"), "Ann 3.000", "no download has counted against the visitor's one request");
    assert!((0..100).any(|_| world.fetch("/download/jump/textures/ann/wall.wal").0 == 429));
}
