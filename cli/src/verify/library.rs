//! Fetching the version of a map that a run was set on from the service's map library.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use jump_client::{Client, Failure};
use jump_mapfile::{Msets, Settings, bsp_path, override_paths};
use jump_runs::api::{MapPackage, ProblemKind, url_escaped};
use jump_runs::{Digest, Run};
use jump_verifier::Verifier;
use tempfile::TempDir;

/// Points a verifier at a jump folder that holds one fetched map, or else at its operator's.
pub struct FetchedMaps {
    own_folder: PathBuf,
    /// The package that the verifier is pointed at.
    fetched: Option<(Digest, TempDir)>,
}

impl FetchedMaps {
    pub fn new(own_folder: PathBuf) -> Self {
        Self { own_folder, fetched: None }
    }

    /// What the library has for a run. An imported run names no version, and gets the current one.
    pub fn ask(client: &Client, run: &Run) -> Result<Option<MapPackage>, Failure> {
        let version = run.fingerprint.map(|version| format!("?version={}", version.id())).unwrap_or_default();
        match client.get(&format!("/library/maps/{}{version}", url_escaped(run.map.as_str()))) {
            // A service of the first release has no library.
            Err(failure) if matches!(failure.kind(), Some(ProblemKind::NotFound | ProblemKind::NoRoute)) => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// The verifier keeps its engine running while the package stays the same.
    pub fn supply(
        &mut self,
        verifier: &mut Verifier,
        client: &Client,
        package: Option<&MapPackage>,
    ) -> anyhow::Result<()> {
        if self.fetched.as_ref().map(|(id, _)| *id) == package.map(|package| package.id) {
            return Ok(());
        }
        let Some(package) = package else {
            verifier.move_to(self.own_folder.clone());
            self.fetched = None;
            return Ok(());
        };
        let root = tempfile::tempdir().context("cannot make a temporary folder")?;
        let folder = root.path().join("jump");
        fill(&folder, client, package).with_context(|| format!("cannot fetch {} from the map library", package.map))?;
        verifier.move_to(folder);
        self.fetched = Some((package.id, root));
        Ok(())
    }
}

/// Textures and sounds have no bearing on a run, and stay behind.
fn fill(folder: &Path, client: &Client, package: &MapPackage) -> anyhow::Result<()> {
    let (bsp, overrides) = (bsp_path(&package.map), override_paths(&package.map));
    ensure!(package.files.iter().any(|file| file.path == bsp), "its package has no BSP");
    for file in package.files.iter().filter(|file| file.path == bsp || overrides.contains(&file.path)) {
        let place = folder.join(&file.path);
        fs::create_dir_all(place.parent().unwrap_or(folder))?;
        client.fetch_file(file, &place)?;
    }
    let defaults = Msets::with_changes(&package.defaults).changes_to_play();
    let lines: String = defaults.iter().map(|(name, value)| format!("{name} \"{value}\"\n")).collect();
    Ok(fs::write(folder.join(Settings::FILE), lines)?)
}
