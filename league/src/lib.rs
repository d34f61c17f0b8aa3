//! Medals, tiers, rivalry, the map of the day and cups, kept alike in a port's database and in the service's.
//!
//! Each side lends its database as [`Tables`]. Saving a run does nothing here but raise its map's counters.
//! [`catch_up`] then works on the maps whose counters have moved, and on no others. The rules themselves are in
//! [`jump_runs::league`].

pub mod cups;
pub mod daily;
pub mod medals;
pub mod rivalry;
mod rows;
mod step;
mod tables;

use jump_runs::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use rows::{MOST_ROWS, Placed};
pub use step::Step;
pub use tables::{Cell, Db, Error, Result, Tables, Views};

/// Something to ask of the league. A lone server asks its own database, and a linked one the service.
pub trait Question: Serialize + Clone + Send + 'static {
    type Answer: Serialize + DeserializeOwned + Send + 'static;

    /// In the service's API.
    const PATH: &str;
    /// Whether it writes. Then it is posted as JSON, and otherwise its fields are the query.
    const CHANGES: bool = false;

    fn answer(&self, db: &mut Db) -> Result<Self::Answer>;
}

/// Whether [`catch_up`] has anything to do. It only reads.
pub fn is_behind(tables: &mut dyn Tables, now: Timestamp) -> Result<bool> {
    let db = &mut Db::new(tables, now);
    Ok(!medals::due(db)?.is_empty() || daily::is_behind(db)? || !cups::due(db)?.is_empty())
}

/// Does a short stint of what is due, so that no run waits long for the database. True if more is left.
pub fn catch_up(tables: &mut dyn Tables, now: Timestamp) -> Result<bool> {
    let steps = prepare_stint(tables, now)?;
    let had_any = !steps.is_empty();
    finish_stint(tables, now, steps)?;
    let db = &mut Db::new(tables, now);
    Ok(had_any && !(medals::due(db)?.is_empty() && daily::due(db)?.is_empty()))
}

/// The first half of [`catch_up`], which only reads. It is the longer one.
pub fn prepare_stint(tables: &mut dyn Tables, now: Timestamp) -> Result<Vec<Step>> {
    let db = &mut Db::new(tables, now);
    Ok([medals::steps(db)?, daily::steps(db)?, cups::steps(db)?].into_iter().flatten().collect())
}

/// The second half, which can be in a later transaction.
pub fn finish_stint(tables: &mut dyn Tables, now: Timestamp, steps: Vec<Step>) -> Result<()> {
    let db = &mut Db::new(tables, now);
    Step::take_all(steps, db)?;
    daily::draw_days(db)
}

/// Declares the types that cross the API.
macro_rules! sent {
    ($($item:item)+) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $item
    )+};
}

/// Declares the questions that are a URL's query.
macro_rules! asked {
    ($($item:item)+) => {$(
        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
        $item
    )+};
}

pub(crate) use {asked, sent};
