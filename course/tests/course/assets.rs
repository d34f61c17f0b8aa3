use std::fs;
use std::process::Command;

use crate::bsp::Bsp;

fn jump_assets(folder: &std::path::Path) -> std::process::Output {
    Command::new(env!("CARGO_BIN_EXE_jump-assets")).arg(folder).output().unwrap()
}

#[test]
fn the_program_fills_a_folder_and_keeps_the_operators_files() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("pics/forward.pcx");
    fs::create_dir(folder.path().join("pics")).unwrap();
    fs::write(&own, "the operator's").unwrap();

    let output = jump_assets(folder.path());

    assert!(String::from_utf8_lossy(&output.stdout).ends_with("kept 1\n"), "{output:?}");
    assert_eq!(fs::read_to_string(own).unwrap(), "the operator's");
    let map = Bsp(fs::read(folder.path().join("maps/firstleap.bsp")).unwrap());
    for texinfo in map.lump(5).chunks(76) {
        let name = String::from_utf8_lossy(&texinfo[40..72]);
        let texture = format!("textures/{}.wal", name.trim_end_matches('\0'));
        assert!(folder.path().join(&texture).exists(), "{texture} is missing");
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = jump_assets(file.path());
    assert_eq!(output.status.code(), Some(1));
    let expected = format!("jump-assets: cannot write {}/pics/forward.pcx: ", file.path().display());
    assert!(String::from_utf8_lossy(&output.stderr).starts_with(&expected), "{output:?}");
}
