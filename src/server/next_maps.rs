//! The maps that may come next.

use std::fmt;

use jump_runs::MapName;

/// Up to three maps.
#[derive(Default)]
pub struct NextMaps(pub Vec<MapName>);

impl NextMaps {
    /// How many are offered.
    pub const COUNT: usize = 3;

    /// Puts a map first, and the last one out.
    pub fn nominate(&mut self, map: MapName) {
        self.0.retain(|other| !other.same_map(&map));
        self.0.insert(0, map);
        self.0.truncate(Self::COUNT);
    }
}

impl fmt::Display for NextMaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.0.iter().map(MapName::as_str).collect();
        f.pad(&if names.is_empty() { "this one again".to_owned() } else { names.join(", ") })
    }
}
