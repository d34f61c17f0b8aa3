//! Comparing the jump folder with the library's catalog, and closing the gap one map at a time.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io};

use crossbeam_channel::Sender;
use jump_client::{Client, Failure, FetchError};
use jump_mapfile::{InstallStep, Installer, MapFiles};
use jump_runs::api::{Catalog, CatalogEntry, MapState, url_escaped};
use jump_runs::{Digest, MapName};

use super::{Report, Scope};
use crate::maps::Offer;
use crate::server::Place;

/// How long a vote waits for another port that is fetching the same map.
const PATIENCE: Duration = Duration::from_secs(120);
const PAUSE: Duration = Duration::from_millis(50);

pub(super) struct Stock {
    client: Client,
    place: Place,
    installer: Installer,
    reports: Sender<Report>,
    is_stopping: Arc<AtomicBool>,
    catalog: Option<Catalog>,
    /// The server's maps, and the scope for which the backlog was drawn up from them.
    folder: Option<(Arc<MapFiles>, Scope)>,
    backlog: VecDeque<MapName>,
    /// To be tried again after the next poll.
    later: Vec<MapName>,
    last_fault: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum Setback {
    #[error("another port is fetching it")]
    Busy,
    #[error("a server is playing it")]
    InPlay,
    #[error(transparent)]
    Service(#[from] Failure),
    #[error("{0}")]
    Disk(String),
}

/// What the library had when this folder last heard from it.
pub(in crate::uplink::library) fn last_offers(place: &Place) -> Vec<Offer> {
    let files = MapFiles::scan(&place.jump_dir, &place.game_dirs);
    saved_catalog(place).map(|catalog| offers(&catalog, &files, &Installer::new(&place.jump_dir))).unwrap_or_default()
}

impl Stock {
    pub fn new(client: Client, place: Place, reports: Sender<Report>, is_stopping: Arc<AtomicBool>) -> Self {
        let (installer, backlog, later) = (Installer::new(&place.jump_dir), VecDeque::new(), Vec::new());
        Self {
            client,
            place,
            installer,
            reports,
            is_stopping,
            catalog: None,
            folder: None,
            backlog,
            later,
            last_fault: None,
        }
    }

    pub fn has_work(&self) -> bool {
        !self.backlog.is_empty()
    }

    pub fn forget_folder(&mut self) {
        self.folder = None;
    }

    pub fn follow(&mut self, scope: Option<Scope>, revision: Option<u64>) {
        let Some(scope) = scope.filter(|_| !self.is_stopping.load(Ordering::Relaxed)) else {
            (self.folder, self.backlog, self.later) = (None, VecDeque::new(), Vec::new());
            return;
        };
        if revision.is_some_and(|revision| self.catalog.as_ref().is_none_or(|known| known.revision != revision)) {
            match self.client.get::<Catalog>("/library/maps") {
                Ok(catalog) => self.adopt(catalog),
                Err(failure) => self.note_fault(format!("its list cannot be fetched: {failure}")),
            }
        }
        if revision.is_none() {
            self.catalog = self.catalog.take().or_else(|| saved_catalog(&self.place));
            self.installer.finish_pending(&self.place.game_dirs);
        }
        if self.folder.as_ref().is_none_or(|&(_, known)| known != scope) {
            self.draw_up_backlog(scope);
        }
        match revision {
            Some(_) => self.backlog.extend(self.later.drain(..)),
            None => self.later.extend(self.backlog.drain(..)),
        }
        self.report_backlog();
    }

    pub fn fetch_next(&mut self) {
        let Some(map) = self.backlog.pop_front() else { return };
        let files = self.folder.as_ref().map_or_else(|| self.scan(), |(files, _)| Arc::clone(files));
        let is_waiting = |setback: &Setback| matches!(setback, Setback::Busy | Setback::InPlay);
        let outcome = self.install(&map, &files);
        if let Some(setback) = outcome.as_ref().err().filter(|setback| !is_waiting(setback)) {
            self.note_fault(format!("{map} cannot be installed: {setback}"));
        }
        match &outcome {
            // The rest would fail alike. This one goes last, in case the fault is its own.
            Err(Setback::Service(failure)) if !failure.is_final() => {
                self.later.extend(self.backlog.drain(..).chain([map]))
            }
            Err(setback) if is_waiting(setback) => self.later.push(map),
            _ => {}
        }
        if self.backlog.is_empty() && !outcome.as_ref().is_err_and(is_waiting) {
            self.report_offers(&self.scan());
        }
        self.report_backlog();
    }

    pub fn fetch_now(&mut self, map: &MapName) -> Result<(), String> {
        let began = Instant::now();
        loop {
            match self.install(map, &self.scan()) {
                Err(Setback::Busy) if began.elapsed() < PATIENCE && !self.is_stopping.load(Ordering::Relaxed) => {
                    std::thread::sleep(PAUSE);
                }
                outcome => {
                    self.report_offers(&self.scan());
                    return outcome.map_err(|setback| setback.to_string());
                }
            }
        }
    }

    fn install(&self, map: &MapName, files: &MapFiles) -> Result<(), Setback> {
        let mut installation = self.installer.begin(map)?.ok_or(Setback::Busy)?;
        let stamp = self.stamp_of(map);
        if stamp.is_some_and(|stamp| installation.is_at(stamp, files)) {
            return Ok(());
        }
        let package = match installation.pending().filter(|pending| pending.stamp == stamp) {
            Some(package) => package,
            None => self.client.get(&format!("/library/maps/{}", url_escaped(map.as_str())))?,
        };
        loop {
            match installation.advance(&package, files)? {
                InstallStep::Needs(files) => {
                    files.iter().try_for_each(|(file, place)| self.client.fetch_file(file, place))?
                }
                InstallStep::InPlay => {
                    _ = self.reports.send(Report::InPlay(map.clone()));
                    return Err(Setback::InPlay);
                }
                InstallStep::Done { has_changed: false } => return Ok(()),
                InstallStep::Done { has_changed: true } => {
                    log::info!(
                        "{map} is installed from the map library; library/replaced/ has any file that it replaced"
                    );
                    return Ok(());
                }
                InstallStep::LeftAlone => {
                    log::warn!("this server's {map} is not the map library's, and is left alone");
                    return Ok(());
                }
            }
        }
    }

    fn adopt(&mut self, catalog: Catalog) {
        let json = serde_json::to_vec(&catalog).unwrap_or_default();
        if let Err(error) = jump_mapfile::write_atomically(&catalog_path(&self.place), &json) {
            self.note_fault(error.to_string());
        }
        (self.catalog, self.folder) = (Some(catalog), None);
    }

    /// New versions of maps that are here come first, and then the newest maps.
    fn draw_up_backlog(&mut self, scope: Scope) {
        let (files, Some(catalog)) = (self.scan(), &self.catalog) else { return };
        let is_due = |entry: &&CatalogEntry| match entry.stamp {
            Some(stamp) if files.contains(&entry.map) => {
                self.installer.receipt(&entry.map).is_none_or(|receipt| receipt.stamp != stamp)
            }
            Some(_) => scope == Scope::All && matches!(entry.state, MapState::Listed | MapState::Test),
            None => false,
        };
        let mut due: Vec<MapName> = catalog.maps.iter().rev().filter(is_due).map(|entry| entry.map.clone()).collect();
        due.sort_by_key(|map| !files.contains(map));
        self.report_offers(&files);
        (self.backlog, self.later, self.folder, self.last_fault) = (due.into(), Vec::new(), Some((files, scope)), None);
    }

    fn stamp_of(&self, map: &MapName) -> Option<Digest> {
        self.catalog.as_ref()?.maps.iter().find(|entry| entry.map.same_map(map))?.stamp
    }

    fn scan(&self) -> Arc<MapFiles> {
        Arc::new(MapFiles::scan(&self.place.jump_dir, &self.place.game_dirs))
    }

    fn note_fault(&mut self, fault: String) {
        if self.last_fault.as_ref() != Some(&fault) {
            log::warn!("the map library: {}", crate::uplink::reason(&fault));
            self.last_fault = Some(fault);
        }
    }

    fn report_offers(&self, files: &MapFiles) {
        let offers = self.catalog.as_ref().map(|catalog| offers(catalog, files, &self.installer));
        _ = self.reports.send(Report::Offers(offers.unwrap_or_default()));
    }

    fn report_backlog(&self) {
        let maps = self.backlog.len() + self.later.len();
        _ = self.reports.send(Report::Backlog { maps, fault: self.last_fault.clone() });
    }
}

impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        Self::Disk(error.to_string())
    }
}

impl From<FetchError> for Setback {
    fn from(error: FetchError) -> Self {
        match error {
            FetchError::Service(failure) => Self::Service(failure),
            FetchError::Disk { .. } => Self::Disk(error.to_string()),
        }
    }
}

/// The library has no say over a map of the operator's own that has the name of one of its maps.
fn offers(catalog: &Catalog, files: &MapFiles, installer: &Installer) -> Vec<Offer> {
    let here: HashSet<&str> = files.names().collect();
    let offer = |entry: &CatalogEntry| {
        let is_here = here.contains(entry.map.key().as_str());
        let is_own = is_here && installer.receipt(&entry.map).is_some_and(|receipt| receipt.is_own);
        let (map, state, can_be_fetched) = (entry.map.clone(), entry.state, entry.stamp.is_some());
        (!is_own).then_some(Offer { map, state, is_here, can_be_fetched })
    };
    catalog.maps.iter().filter_map(offer).collect()
}

fn saved_catalog(place: &Place) -> Option<Catalog> {
    serde_json::from_slice(&fs::read(catalog_path(place)).ok()?).ok()
}

fn catalog_path(place: &Place) -> PathBuf {
    Installer::new(&place.jump_dir).folder().join("catalog.json")
}
