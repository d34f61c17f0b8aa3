//! One run: its page, its outline and its demo.

use askama::Template;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use jump_runs::api::{BoardRow, RunDetail, RunStatus};
use jump_runs::replay::Playback;
use jump_runs::{Clock, RECALLS, RunId, RunTime, Verdict, WorldKind};
use serde::Deserialize;

use super::account::Session;
use super::drawing::Outline;
use super::page::{Given, Page, render};
use super::view::{self, NameView};
use super::viewer::{self, Viewer};
use crate::http::App;
use crate::http::extract::{Path, Query};
use crate::records::timeline::Timeline;
use crate::records::{Paging, boards, paths, runs};
use crate::scenes;

const CACHED: (header::HeaderName, &str) = (header::CACHE_CONTROL, "max-age=86400");

#[derive(Deserialize)]
pub struct RunQuery {
    /// The ids of the runs to compare with; empty for none. By default, the fastest other run.
    against: Option<String>,
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage {
    detail: RunDetail,
    recalls: Option<u32>,
    world: WorldKind,
    record: Option<RunTime>,
    /// The other bests that have a replay.
    rivals: Vec<BoardRow>,
    viewer: Option<Viewer>,
    /// What addresses in a link preview start with.
    site: String,
    /// HTML: what a moderator, or the owner of the run's name, can see and do.
    panel: String,
}

impl RunPage {
    fn world(&self) -> &'static str {
        match self.world {
            WorldKind::Own => "the player's own",
            WorldKind::Shared => "shared with other players",
            WorldKind::Still => "none on this map",
        }
    }

    fn clock(&self) -> &'static str {
        match self.detail.run.clock {
            Clock::Command => "The player's own input",
            Clock::Charged => "The player's own input, with time added for lag",
            Clock::Wall => "Server's clock",
            Clock::Imported => "Wall clock of an earlier mod",
        }
    }

    /// Why the run is on no board, if it is not.
    fn caveat(&self) -> Option<String> {
        Some(match self.detail.status {
            RunStatus::Ranked | RunStatus::Refused => return None,
            RunStatus::Held => "Held until the owner of this name accepts it.".into(),
            RunStatus::Removed => "Removed from the boards.".into(),
            RunStatus::Banned => "Its player is banned.".into(),
            RunStatus::Unranked => format!("Not ranked: {}.", self.detail.run.unranked?.explanation()),
        })
    }

    fn gap_to_record(&self) -> Option<jump_runs::Gap> {
        self.record.filter(|&record| record != self.detail.run.time).map(|record| self.detail.run.time - record)
    }

    /// The run that gaps are given to.
    fn against(&self) -> Option<&RunDetail> {
        self.viewer.as_ref()?.rivals().next()
    }

    /// Each checkpoint's time, with the gap to the other run's.
    fn splits(&self) -> Vec<(RunTime, String)> {
        let other = |index: usize| self.against()?.run.splits.get(index).copied();
        let split = |(index, &time): (usize, &RunTime)| {
            (time, other(index).map(|at| (time - at).to_string()).unwrap_or_default())
        };
        self.detail.run.splits.iter().enumerate().map(split).collect()
    }
}

pub async fn page(
    State(app): State<App>,
    session: Option<Session>,
    id: Given<Path<RunId>>,
    query: Given<Query<RunQuery>>,
) -> Page {
    let (id, asked) = (id?.0, query?.0.against.as_deref().map(viewer::parse_rivals).transpose()?);
    let (site, shared) = (view::site(&app), app.clone());
    let page = app.read(move |tx| {
        let stored = runs::require(tx, id)?;
        let board = stored.board;
        let mut rivals = boards::rows(tx, board, Paging::first(15))?;
        rivals.retain(|row| row.has_replay && row.run != id);
        let against = asked.unwrap_or_else(|| rivals.iter().take(1).map(|row| row.run).collect());
        let detail = runs::detail(tx, id)?;
        Ok(RunPage {
            recalls: detail.extras.get(RECALLS),
            world: WorldKind::of(&detail.extras),
            detail: detail.base,
            record: boards::record(tx, board)?,
            rivals,
            viewer: Viewer::of(&shared, tx, &stored, &against)?,
            site,
            panel: super::moderation::run_panel(tx, session, id)?,
        })
    });
    render(&page.await?)
}

#[derive(Template)]
#[template(path = "path.svg", escape = "html")]
struct Picture {
    outline: Outline,
}

pub async fn outline(State(app): State<App>, id: Given<Path<RunId>>) -> Page<impl IntoResponse> {
    let id = id?.0;
    let picture = app.render_once(format!("outline {id}"), move |app| {
        let path = paths::trace(&Timeline::of(&app.load_public_replay(id)?));
        Ok(render(&Picture { outline: Outline::of(&path) }).map_err(|page| page.0)?.0.into())
    });
    Ok(([(header::CONTENT_TYPE, super::SVG), CACHED], picture.await?))
}

pub async fn demo(State(app): State<App>, id: Given<Path<RunId>>) -> Page<impl IntoResponse> {
    let id = id?.0;
    let (run, scene) = app.read(move |tx| Ok((runs::require(tx, id)?.run, scenes::size(tx, id)?))).await?;
    let name =
        format!("{}_{}_{}", run.map, run.player, run.time.ms()).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let cached = if scene.is_some() { CACHED } else { (header::CACHE_CONTROL, "no-cache") };
    let demo = app.render_once(format!("demo {id} {scene:?}"), move |app| {
        let scene = app.database().read(|tx| scenes::load(tx, id))?;
        Ok(jump_dm2::export(&Playback::new(app.load_public_replay(id)?), &scene.unwrap_or_default()))
    });
    let bytes = demo.await?;
    Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}.dm2\""))], [cached], bytes))
}
