//! Putting the map library's packages into a jump folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use jump_course::Course;
use jump_mapfile::{FileKind, InstallStep, Installer, MapFiles};
use jump_runs::Digest;
use jump_runs::api::{LibraryFile, MapPackage};

use crate::folder::{Folder, lane};

type Files = BTreeMap<String, Vec<u8>>;

/// The first and the second version of a map. They have another BSP only if `block` is set.
fn versions(block: bool) -> [Files; 2] {
    let second = if block { Course::lane().block([400, 64, 0], [464, 128, 32]) } else { Course::lane() };
    let files = |bsp: Course, others: &[(&str, &str)]| {
        let others = others.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()));
        others.chain([("maps/lane.bsp".to_owned(), bsp.to_bsp())]).collect()
    };
    [
        files(Course::lane(), &[("ent/lane.cfg", "gravity 700"), ("ent/lane.rem", "light"), ("env/a.tga", "old")]),
        files(
            second,
            &[("ent/lane.cfg", "gravity 600"), ("ent/lane.add", "{}"), ("env/a.tga", "new"), ("env/b.tga", "new")],
        ),
    ]
}

fn package(files: &Files, earlier: &Files) -> MapPackage {
    let describe = |(path, bytes): (&String, &Vec<u8>)| LibraryFile {
        path: path.clone(),
        hash: Digest::of(bytes),
        size: bytes.len() as u64,
    };
    let id = Digest::of(format!("{files:?}").as_bytes());
    MapPackage {
        id,
        map: lane(),
        stamp: Some(id),
        fingerprint: jump_runs::Fingerprint { version: 1, bsp: None, entities: id, msets: id, physics: id },
        defaults: BTreeMap::new(),
        verdict: "playable".into(),
        files: files.iter().map(describe).collect(),
        lacks: Vec::new(),
        earlier: earlier.values().map(|bytes| Digest::of(bytes)).collect(),
        credits: Default::default(),
    }
}

fn install(folder: &Path, files: &Files, earlier: &Files) -> InstallStep {
    let (installer, package) = (Installer::new(folder), package(files, earlier));
    let mut installation = installer.begin(&lane()).unwrap().unwrap();
    loop {
        match installation.advance(&package, &MapFiles::scan(folder, &[])).unwrap() {
            InstallStep::Needs(needs) => {
                needs
                    .iter()
                    .for_each(|(file, place)| jump_mapfile::write_atomically(place, &files[&file.path]).unwrap());
            }
            progress => return progress,
        }
    }
}

fn holding(files: &Files) -> Folder {
    files.iter().fold(Folder::empty(), |folder, (path, bytes)| folder.file(path, bytes))
}

/// Every file that a server or a client could come across.
fn contents(folder: &Path) -> Files {
    let entries = FileKind::folders().flat_map(|name| folder.join(name).read_dir().into_iter().flatten().flatten());
    let read =
        |path: std::path::PathBuf| (path.strip_prefix(folder).unwrap().display().to_string(), fs::read(&path).unwrap());
    entries.map(|entry| read(entry.path())).collect()
}

#[test]
fn a_new_version_waits_while_its_map_is_played_and_keeps_what_it_replaces() {
    let [first, second] = versions(true);
    let folder = holding(&first);
    let installer = Installer::new(folder.path());
    let playing = installer.hold(&folder.files(), &lane());
    assert_eq!(install(folder.path(), &second, &first), InstallStep::InPlay);
    assert_eq!(contents(folder.path()), first);

    drop(playing);
    assert!(matches!(installer.finish_pending(&[])[..], [(_, Ok(InstallStep::Done { has_changed: true }))]));
    assert_eq!(contents(folder.path()), second);
    for (path, bytes) in &first {
        let kept = format!("library/replaced/{path}.{}", Digest::of(bytes).short());
        assert_eq!(fs::read(folder.path().join(kept)).unwrap(), *bytes);
    }
    assert_eq!(install(folder.path(), &second, &first), InstallStep::Done { has_changed: false });
}

#[test]
fn an_operators_own_map_and_own_textures_are_left_alone() {
    let [first, second] = versions(true);
    let folder = holding(&first);
    assert_eq!(install(folder.path(), &second, &Files::new()), InstallStep::LeftAlone);
    assert_eq!(contents(folder.path()), first);
    assert!(Installer::new(folder.path()).receipt(&lane()).unwrap().is_own);

    let folder = Folder::empty().file("env/a.tga", "the operator's");
    install(folder.path(), &second, &first);
    assert_eq!(contents(folder.path())["env/a.tga"], b"the operator's");
}

#[test]
fn a_package_brings_nothing_but_assets_and_its_own_maps_files() {
    for path in ["../game.so", "server.cfg", "ent/other.cfg", "maps/other.bsp", "pics/colormap.pcx"] {
        let [mut files, _] = versions(false);
        files.insert(path.into(), Vec::new());
        let folder = Folder::empty();
        let installer = Installer::new(folder.path());
        let outcome = installer.begin(&lane()).unwrap().unwrap().advance(&package(&files, &files), &folder.files());
        assert!(outcome.unwrap_err().to_string().contains("which no map may bring"), "{path}");
    }
}

/// Runs itself under strace, which kills it at each step in turn.
#[test]
fn a_kill_at_any_step_leaves_a_whole_map_or_none_and_the_next_start_goes_on() {
    const TASK: &str = "JUMP_TEST_INSTALLATION";
    const NAME: &str = "installing::a_kill_at_any_step_leaves_a_whole_map_or_none_and_the_next_start_goes_on";
    if let Ok(task) = std::env::var(TASK) {
        let (block, folder) = task.split_once(' ').unwrap();
        let [first, second] = versions(block.parse().unwrap());
        install(Path::new(folder), &second, &first);
        return;
    }
    if !jump_skip::has_program("strace") {
        return;
    }
    let own = |files: &Files| Vec::from_iter(files.clone().into_iter().filter(|(path, _)| !path.starts_with("env/")));
    let mut kills = 0;
    for (block, has_first) in [(true, false), (true, true), (false, true)] {
        let [first, second] = versions(block);
        for calls in ["rename,renameat,renameat2", "unlink,unlinkat", "link,linkat"] {
            for step in 1.. {
                let folder = if has_first { holding(&first) } else { Folder::empty() };
                let mut strace = Command::new("strace");
                strace.args(["-f", "-o", "/dev/null", "-e", &format!("inject={calls}:signal=KILL:when={step}")]);
                strace.arg(std::env::current_exe().unwrap()).args(["--exact", NAME]).stdout(Stdio::null());
                if strace.env(TASK, format!("{block} {}", folder.path().display())).status().unwrap().success() {
                    assert_eq!(contents(folder.path()), second);
                    break;
                }
                kills += 1;
                let left = contents(folder.path());
                let is_absent = !left.contains_key("maps/lane.bsp");
                assert!(is_absent || own(&left) == own(&first) || left == second, "{calls} {step}: {:?}", left.keys());

                Installer::new(folder.path()).finish_pending(&[]);
                assert!(!has_first || [own(&first), own(&second)].contains(&own(&contents(folder.path()))));
                install(folder.path(), &second, &first);
                assert_eq!(contents(folder.path()), second);
            }
        }
    }
    assert!(kills > 40, "{kills}");
}
