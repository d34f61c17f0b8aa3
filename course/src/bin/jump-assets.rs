//! Writes the built-in course and the files that clients download into a jump folder.

use std::env;
use std::path::Path;
use std::process::ExitCode;

use jump_course::assets;

const USAGE: &str = "Usage: jump-assets JUMP_FOLDER

Writes the built-in course, key pictures, textures and models into a jump folder.
Files that are already there are kept.";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match arguments.as_slice() {
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}");
            ExitCode::SUCCESS
        }
        [folder] if !folder.is_empty() && !folder.as_encoded_bytes().starts_with(b"-") => install(Path::new(folder)),
        _ => {
            eprintln!("{USAGE}");
            ExitCode::from(2)
        }
    }
}

fn install(folder: &Path) -> ExitCode {
    let assets = assets::all();
    match assets::install(&assets, folder) {
        Ok(written) => {
            let kept = assets.len() - written;
            println!("{}: wrote {written} files for clients, kept {kept}", folder.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("jump-assets: {error}");
            ExitCode::FAILURE
        }
    }
}
