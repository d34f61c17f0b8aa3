//! A real client that has nothing but Quake 2 itself joins a large map.

use jump_course::assets::{self, Asset};
use jump_course::{Brush, archive};
use jump_mapfile::is_retail;
use jump_testbed::client::ClientSetup;
use jump_testbed::host::wire::cs;

use super::*;

const TEXTURES: i32 = 40;
const ALLOWED: Duration = Duration::from_secs(5);
/// The fastest join counts, since other tests share the processors.
const ATTEMPTS: usize = 4;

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

#[test]
fn a_client_with_nothing_cached_joins_a_5_mb_map_within_five_seconds() {
    let Some(client_setup) = ClientSetup::find_or_skip() else { return };
    let (network, files) = (Network::start(), large_map());
    let entries: Vec<_> = files.iter().map(|file| (file.path.as_str(), &file.bytes)).collect();
    network.world.add(archive::pak(&entries), &[]);
    let server_token = token(&network.world.service, "east", Role::Server).0;
    let setup = Setup::empty("big#1!").cvar("jump_global_url", network.world.public.url()).cvar("allow_download", 0);
    let setup = entries.iter().fold(setup, |setup, (path, bytes)| setup.file(path, bytes));
    let mut server = setup.port_file("global_token", server_token).start_live();
    let onlooker = server.connect("Onlooker");
    while !server.console("sv_downloadserver").concat().contains("/download/") {
        onlooker.wait_frames(1).unwrap();
    }
    let (address, retail) = (server.sandbox().address(), retail_files(&onlooker.inbox()));
    let activity = server.sandbox().port_dir().join("logs/activity.txt");

    let join = |attempt: usize| {
        let name = format!("Newcomer{attempt}");
        let setup = client_setup.clone().cvar("name", &name);
        let watch = || {
            let deadline = Instant::now() + PATIENCE;
            while Instant::now() < deadline && !std::fs::read_to_string(&activity).unwrap_or_default().contains(&name) {
                std::thread::sleep(Duration::from_millis(10));
            }
            let connected = Instant::now();
            onlooker.wait_for_line(&format!("{name} entered the game")).map(|_| connected.elapsed())
        };
        let (mut client, took) = std::thread::scope(|scope| {
            let watcher = scope.spawn(watch);
            (setup.connect_as_newcomer(address, &retail).unwrap(), watcher.join().unwrap().unwrap())
        });
        println!("{}\njoined in {took:.2?}", client.console().join("\n"));
        for file in &files {
            assert!(client.downloaded(&file.path).as_ref() == Some(&file.bytes), "{}", file.path);
        }
        assert!(client.downloaded("pics/forward.pcx").is_some());
        took
    };
    assert!((0..ATTEMPTS).map(join).any(|took| took < ALLOWED));
}
