//! Away from Linux, the servers run as whoever starts them.

use std::path::{Path, PathBuf};

use crate::hosting::{Host, Program};

pub fn owns(_: &Path) -> bool {
    false
}

pub fn name(_: &Path) -> String {
    String::new()
}

pub fn step_down(_: &Host) -> anyhow::Result<()> {
    Ok(())
}

pub fn hand_over(_: &Host, _: &[Program]) -> anyhow::Result<()> {
    Ok(())
}

pub fn create_for(_: &str, folder: &Path, _: &[PathBuf]) -> anyhow::Result<()> {
    Ok(std::fs::create_dir_all(folder)?)
}

pub fn keep_within_reach(_: &Host, engine: PathBuf) -> anyhow::Result<PathBuf> {
    Ok(engine)
}
