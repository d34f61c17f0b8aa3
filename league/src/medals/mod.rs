//! Medals, tiers, mastery, and what players think of maps.

mod grading;
mod guide;
mod labels;
mod mastery;
mod suggestions;

pub use grading::Grading;
pub(crate) use grading::{due, next_gradings};
pub use guide::{AllMaps, FindMaps, GetMap, MapBrief, MapCard, MapOrder, OwnMerit};
pub use labels::{Opinion, set_medals, set_tier};
pub use mastery::{GetMastery, Master, Mastery};
pub use suggestions::{Suggest, Suggestion};
