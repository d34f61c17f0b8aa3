//! The part of a run's page that plays it, with up to three others.

use askama::Template;
use jump_runs::RunId;
use jump_runs::api::RunDetail;

use super::scenery::{self, MapUrls};
use super::view::NameView;
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::http::App;
use crate::records::runs::{self, StoredRun};
use crate::scenes;

const MAX_RIVALS: usize = 3;

#[derive(Template)]
#[template(path = "viewer.html")]
pub struct Viewer {
    /// The page's own run, and then its rivals.
    runners: Vec<Runner>,
    map: Option<MapUrls>,
}

struct Runner {
    detail: RunDetail,
    track: String,
}

impl Viewer {
    /// `None` for a run without a replay. Rivals without one are left out.
    pub fn of(app: &App, tx: &mut Tx, own: &StoredRun, rivals: &[RunId]) -> Result<Option<Self>> {
        let mut runners = Vec::<Runner>::new();
        for &id in [own.run.id].iter().chain(rivals) {
            let stored = runs::require(tx, id)?;
            own.require_same_map(&stored)?;
            if stored.has_replay && runners.iter().all(|runner| runner.detail.run.id != id) {
                let track = scenery::track_url(id, scenes::size(tx, id)?);
                runners.push(Runner { detail: runs::detail(tx, id)?.base, track });
            }
        }
        let map = MapUrls::of(app, tx, &own.run.map, own.run.fingerprint.as_ref())?;
        Ok(own.has_replay.then_some(Self { runners, map }))
    }

    pub fn rivals(&self) -> impl Iterator<Item = &RunDetail> {
        self.runners.iter().skip(1).map(|runner| &runner.detail)
    }

    /// A run's place among those that are shown, from 1.
    pub fn number_of(&self, id: &RunId) -> Option<usize> {
        self.runners.iter().position(|runner| runner.detail.run.id == *id).map(|index| index + 1)
    }

    /// The rivals with one more, or without it if it is among them. The first makes room for a fourth.
    pub fn toggled(&self, id: &RunId) -> String {
        let mut ids: Vec<_> = self.rivals().map(|rival| rival.run.id).filter(|other| other != id).collect();
        ids.extend(self.number_of(id).is_none().then_some(id));
        ids[ids.len().saturating_sub(MAX_RIVALS)..].iter().map(RunId::to_string).collect::<Vec<_>>().join(",")
    }
}

/// The ids in `?against=`, with commas between them.
pub fn parse_rivals(list: &str) -> Result<Vec<RunId>> {
    let ids: Vec<_> = list.split(',').filter(|id| !id.is_empty()).collect();
    if ids.len() > MAX_RIVALS {
        return Err(Error::Invalid(format!("a run can be compared with at most {MAX_RIVALS} others")));
    }
    ids.into_iter().map(|id| id.parse().map_err(|error| Error::BadAddress(format!("against: {error}")))).collect()
}
