//! What a map's page says of the map itself.

use askama::Template;
use jump_mapfile::Size;
use jump_runs::api::{Credits, url_escaped};
use jump_runs::{Digest, MapName};

use crate::db::Tx;
use crate::error::Result;
use crate::library::{credits, packages};

#[derive(Template)]
#[template(path = "uploads/about.html")]
pub struct About {
    map: MapName,
    credits: Credits,
    size: Size,
    lacking: usize,
    /// Set for a moderator.
    package: Option<Digest>,
}

impl About {
    /// `None` unless the library has the map.
    pub fn of(tx: &mut Tx, map: &MapName, is_moderator: bool) -> Result<Option<Self>> {
        let Some(package) = packages::current(tx, map)? else { return Ok(None) };
        let files = package.file_list(tx)?;
        Ok(Some(Self {
            credits: credits::find(tx, map)?.unwrap_or_default(),
            size: Size(files.values().flatten().map(|file| file.size).sum()),
            lacking: files.values().filter(|file| file.is_none()).count(),
            package: is_moderator.then_some(package.id),
            map: package.map,
        }))
    }

    fn zip_url(&self) -> String {
        format!("/download/zips/{}.zip", url_escaped(self.map.as_str()))
    }
}
