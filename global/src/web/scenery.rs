//! The viewer's files, and the pictures of maps and runs. Each is made once.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header;
use jump_runs::replay::Playback;
use jump_runs::{Digest, Fingerprint, MapName, RunId};
use serde::Deserialize;

use super::page::{Given, Page};
use super::view;
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::http::App;
use crate::http::extract::{Path, Query};
use crate::library::{self, OpenMap};
use crate::records::timeline::Timeline;
use crate::records::{Paging, boards, maps, paths, runs};
use crate::scenery::{EDITION, Scenery, picture, track};
use crate::scenes;

const GZIP: &str = "application/gzip";
const JPEG: &str = "image/jpeg";
const FOR_GOOD: &str = "max-age=31536000, immutable";
const FOR_AN_HOUR: &str = "max-age=3600";

type File = ([(header::HeaderName, &'static str); 2], Bytes);

#[derive(Deserialize)]
pub struct FileQuery {
    /// The start of the hash of a version of the map. By default, its current one.
    version: Option<String>,
    /// The file's stamp. An address that has the right one can be kept for good.
    stamp: Option<String>,
}

/// Where the viewer finds a version of a map.
pub struct MapUrls {
    pub geometry: String,
    pub textures: String,
}

impl MapUrls {
    /// `None` if the library lacks it.
    pub fn of(app: &App, tx: &mut Tx, map: &MapName, version: Option<&Fingerprint>) -> Result<Option<Self>> {
        let Some(open) = library::open(tx, app.database().files(), map, version)? else { return Ok(None) };
        let version = version.map(|version| format!("version={}&", version.id())).unwrap_or_default();
        let url = |file| format!("{}/{file}?{version}stamp={}", view::map_url(map), stamp(open.id));
        Ok(Some(Self { geometry: url("geometry.gz"), textures: url("textures.gz") }))
    }
}

/// Where the viewer finds a run whose scene has this size.
pub fn track_url(id: RunId, scene: Option<u32>) -> String {
    format!("/runs/{id}/track.gz?stamp={}", stamp(scene))
}

pub async fn geometry(State(app): State<App>, map: Given<Path<MapName>>, query: Given<Query<FileQuery>>) -> Page<File> {
    Ok(map_file(&app, map?.0, query?.0, "geometry", |scenery| scenery.map_file()).await?)
}

pub async fn textures(State(app): State<App>, map: Given<Path<MapName>>, query: Given<Query<FileQuery>>) -> Page<File> {
    Ok(map_file(&app, map?.0, query?.0, "textures", |scenery| scenery.textures_file()).await?)
}

pub async fn track(State(app): State<App>, id: Given<Path<RunId>>, query: Given<Query<FileQuery>>) -> Page<File> {
    let (id, query) = (id?.0, query?.0);
    let stamp = stamp(app.read(move |tx| scenes::size(tx, id)).await?);
    let file = app.render_once(format!("track {id} {stamp}"), move |app| {
        let scene = app.database().read(|tx| scenes::load(tx, id))?;
        Ok(track::file(&Playback::new(app.load_public_replay(id)?), scene.as_ref()))
    });
    Ok(answer(GZIP, query.caching(&stamp), file.await?))
}

/// A map that the library lacks has the picture of its record.
pub async fn map_picture(State(app): State<App>, map: Given<Path<MapName>>) -> Page<File> {
    let (map, files) = (map?.0, app.database().files().clone());
    let found = app.read(move |tx| {
        if let Some(open) = library::open(tx, &files, &map, None)? {
            return Ok((Some(open), None));
        }
        let board = maps::require(tx, &map)?.scoring_board();
        Ok((None, boards::rows(tx, board, Paging::first(1))?.pop().filter(|row| row.has_replay).map(|row| row.run)))
    });
    let (open, record) = found.await?;
    Ok(draw(&app, open, record, true).await?)
}

pub async fn run_picture(State(app): State<App>, id: Given<Path<RunId>>) -> Page<File> {
    let (id, files) = (id?.0, app.database().files().clone());
    let found = app.read(move |tx| {
        let stored = runs::require(tx, id)?;
        let is_record = boards::record(tx, stored.board)? == Some(stored.run.time);
        let open = library::open(tx, &files, &stored.run.map, stored.run.fingerprint.as_ref())?;
        Ok((open, stored.has_replay.then_some(id), is_record))
    });
    let (open, run, is_record) = found.await?;
    Ok(draw(&app, open, run, is_record).await?)
}

/// There are too many runs to keep the picture of each on the disk.
async fn draw(app: &App, map: Option<OpenMap>, run: Option<RunId>, is_kept: bool) -> Result<File> {
    let name = format!("picture-{}", stamp((map.as_ref().map(|map| map.id), run)));
    let work = move |app: &App| {
        let replay = run.map(|id| app.load_public_replay(id)).transpose()?;
        let path = replay.map(|replay| paths::trace(&Timeline::of(&replay))).unwrap_or_default();
        let scenery = match map.as_ref().map(Scenery::of) {
            Some(Err(Error::NotFound(_))) | None => None,
            Some(scenery) => Some(scenery?),
        };
        Ok(picture::draw(scenery.as_ref(), &path))
    };
    let file = if is_kept { app.render_and_keep(name, work).await } else { app.render_once(name, work).await };
    Ok(answer(JPEG, FOR_AN_HOUR, file?))
}

async fn map_file(
    app: &App,
    map: MapName,
    query: FileQuery,
    part: &str,
    make: fn(&Scenery) -> Vec<u8>,
) -> Result<File> {
    let (files, digits) = (app.database().files().clone(), query.version.clone());
    let open = app.read(move |tx| {
        let version = digits.map(|digits| maps::fingerprint(tx, &map, &digits)).transpose()?;
        let missing = || Error::NotFound(format!("the map library does not have this version of {map}"));
        library::open(tx, &files, &map, version.as_ref())?.ok_or_else(missing)
    });
    let open = open.await?;
    let stamp = stamp(open.id);
    let file = app.render_and_keep(format!("{part}-{stamp}"), move |_| Ok(make(&Scenery::of(&open)?)));
    Ok(answer(GZIP, query.caching(&stamp), file.await?))
}

impl FileQuery {
    fn caching(&self, stamp: &str) -> &'static str {
        if self.stamp.as_deref() == Some(stamp) { FOR_GOOD } else { "no-cache" }
    }
}

/// Differs whenever what a file is made from does, or the way in which it is made.
fn stamp(source: impl std::fmt::Debug) -> String {
    Digest::of(format!("{EDITION} {source:?}").as_bytes()).to_string()
}

fn answer(kind: &'static str, caching: &'static str, bytes: Bytes) -> File {
    ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching)], bytes)
}
