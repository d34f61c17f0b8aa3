//! The map list, and going from one map to the next.

mod list;

pub use list::Maps;

use crate::game::{Feature, Game};
use crate::server::CvarDeclaration;

/// Keeps [`Maps`] current.
pub struct Listing;

impl Feature for Listing {
    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[list::FILE]
    }

    fn map_loaded(&self, game: &mut Game) {
        list::load(game);
    }
}
