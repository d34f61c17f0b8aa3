//! A real client that has nothing but Quake 2 itself joins a linked server.

use jump_course::assets::{self, Asset};
use jump_course::{Brush, archive};
use jump_mapfile::is_retail;
use jump_testbed::client::ClientSetup;
use jump_testbed::host::wire::cs;

use super::*;

const TEXTURES: i32 = 40;

/// A BSP of 5 MB, its textures, and a sky.
fn large_map() -> Vec<Asset> {
    let art = assets::art();
    let wall = &art.iter().find(|asset| asset.path == "textures/q2jump/stone.wal").unwrap().bytes;
    let block = |n: i32| Brush::cuboid([n * 24, 96, 0], [n * 24 + 16, 128, 32]).texture(&format!("Ann/Wall{n}"));
    let course = (0..TEXTURES).map(block).fold(Course::lane().world_key("sky", "dusk"), Course::brush);
    let (mut bsp, mut random) = (course.to_bsp(), fastrand::Rng::with_seed(1));
    bsp.resize_with(5_000_000, || random.u8(..));
    let textures = (0..TEXTURES).map(|n| Asset::new(format!("textures/ann/wall{n}.wal"), wall.clone()));
    let sky = art.iter().filter(|asset| asset.path.starts_with("env/") && asset.path.ends_with(".tga"));
    let sky = sky.map(|face| Asset::new(face.path.replace(assets::SKY, "dusk"), face.bytes.clone()));
    textures.chain(sky).chain([Asset::new("maps/big#1!.bsp", bsp)]).collect()
}

/// Stand-ins for the retail files that a server names.
fn retail_files(named: &jump_testbed::host::Inbox) -> Vec<Asset> {
    let art = assets::art();
    let sample = |end: &str| art.iter().find(|asset| asset.path.ends_with(end)).unwrap().bytes.clone();
    let (model, picture) = (sample("emptymodel/tris.md2"), sample("pics/jump.pcx"));
    let file = |(&index, name): (&u16, &String)| match name.split_at_checked(1)? {
        ("#", weapon) => Some(Asset::new(format!("players/male/{weapon}"), model.clone())),
        _ if (cs::MODELS..cs::SOUNDS).contains(&index) => Some(Asset::new(name, model.clone())),
        _ if (cs::SOUNDS..cs::IMAGES).contains(&index) => Some(Asset::new(format!("sound/{name}"), vec![0])),
        _ if (cs::IMAGES..cs::LIGHTS).contains(&index) => Some(Asset::new(format!("pics/{name}.pcx"), picture.clone())),
        _ => None,
    };
    named.configstrings.iter().filter_map(file).filter(|asset| is_retail(&asset.path)).collect()
}

/// Has a newcomer join a server that plays these files, the last of which is the BSP, and checks that all arrive.
fn join(client_setup: ClientSetup, network: &Network, files: &[Asset], allow_udp: bool) {
    let map = files.last().unwrap().path.trim_start_matches("maps/").trim_end_matches(".bsp");
    let setup = Setup::empty(map).cvar("jump_global_url", network.world.public.url());
    let setup = files.iter().fold(setup, |setup, file| setup.file(&file.path, &file.bytes));
    let setup = setup.port_file("global_token", token(&network.world.service, "east", Role::Server).0);
    let mut server = setup.cvar("allow_download", u8::from(allow_udp)).start_live();
    let onlooker = server.connect("Onlooker");
    let deadline = Instant::now() + PATIENCE;
    while !server.console("sv_downloadserver").concat().contains("/download/") {
        assert!(Instant::now() < deadline, "the server names no download server");
        onlooker.wait_frames(1).unwrap();
    }
    let (address, retail) = (server.sandbox().address(), retail_files(&onlooker.inbox()));
    let activity = server.sandbox().port_dir().join("logs/activity.txt");

    let watch = || {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline && !std::fs::read_to_string(&activity).unwrap_or_default().contains("Newcomer")
        {
            std::thread::sleep(Duration::from_millis(10));
        }
        let connected = Instant::now();
        onlooker.wait_for_line("Newcomer entered the game").map(|_| connected.elapsed())
    };
    let (mut client, took) = std::thread::scope(|scope| {
        let watcher = scope.spawn(watch);
        let client = client_setup.cvar("name", "Newcomer").connect_as_newcomer(address, &retail).unwrap();
        (client, watcher.join().unwrap().unwrap())
    });
    println!("{}\njoined {map} in {took:.2?}", client.console().join("\n"));
    for file in files {
        assert!(client.downloaded(&file.path).as_ref() == Some(&file.bytes), "{}", file.path);
    }
    assert!(allow_udp || client.downloaded("pics/forward.pcx").is_some());
}

/// With `--nocapture` it prints the time that `docs/benchmarks.md` gives.
#[test]
fn a_client_with_nothing_cached_gets_a_5_mb_map_over_http_alone() {
    let Some(client_setup) = ClientSetup::find_or_skip() else { return };
    let (network, files) = (Network::start(), large_map());
    network.world.add(archive::pak(&Vec::from_iter(files.iter().map(|file| (&*file.path, &file.bytes)))), &[]);
    join(client_setup, &network, &files, false);
}

#[test]
fn a_map_that_the_library_lacks_still_comes_from_the_game_server() {
    let Some(client_setup) = ClientSetup::find_or_skip() else { return };
    let network = Network::start();
    network.world.add(archive::pak(&[("maps/other.bsp", &Course::lane().to_bsp())]), &[]);
    join(client_setup, &network, &[Asset::new("maps/own.bsp", Course::lane().to_bsp())], true);
}
