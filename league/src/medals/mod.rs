//! Medals, tiers, mastery, and what players think of maps.

mod grading;
mod guide;
mod labels;
mod mastery;
mod suggestions;

pub(crate) use grading::{due, steps};
pub use guide::{AllMaps, FindMaps, GetMap, MapBrief, MapCard, MapOrder, OwnMerit};
pub(crate) use labels::sum_up;
pub use labels::{Opinion, set_medals, set_tier};
pub use mastery::{GetMastery, Master, Mastery};
pub use suggestions::{Suggest, Suggestion};
