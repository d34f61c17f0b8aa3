use crate::MapName;
use crate::api::url_escaped;

/// Which board is meant, on a port and at the service alike.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BoardKey {
    pub map: MapName,
    pub edition: Edition,
    /// Leaves out imported times, and ranks each player's best without them.
    pub command_clock: bool,
}

/// One of a map's boards. A port opens another at `newboard`, and the service for each version of the map.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Edition {
    /// The one that earns points.
    #[default]
    Scoring,
    /// By its place in the order in which they were opened, from 1.
    Number(u32),
    /// The newest that has runs on the version of the map whose hash starts with these digits.
    Version(String),
}

impl BoardKey {
    /// The map's scoring board, with all its times.
    pub fn scoring(map: MapName) -> Self {
        Self { map, edition: Edition::Scoring, command_clock: false }
    }

    /// The request for it at the service. It ends in `?` or `&`, ready for the page.
    pub fn api_path(&self) -> String {
        format!("/maps/{}/board?{}", url_escaped(&self.map.key()), self.query())
    }

    /// What tells it from the map's other boards in a URL, with `&` after each value.
    pub fn query(&self) -> String {
        let edition = match &self.edition {
            Edition::Scoring => String::new(),
            Edition::Number(number) => format!("board={number}&"),
            Edition::Version(digits) => format!("version={}&", url_escaped(digits)),
        };
        edition + if self.command_clock { "clock=command&" } else { "" }
    }
}

impl Edition {
    /// From the choices that a command or a URL offers. A version goes before a number.
    pub fn chosen(version: Option<String>, number: Option<u32>) -> Self {
        version.map(Self::Version).or(number.map(Self::Number)).unwrap_or_default()
    }
}
