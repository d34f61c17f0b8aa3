//! Which run a player means.

use jump_runs::{RunId, Spelling};

use crate::command::{Args, Refusal};

/// One of this map's runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// A place on the board, from 1.
    Rank(u32),
    /// The asker's own best.
    Own,
    /// The fastest since the map was loaded.
    Now,
    Player(Spelling),
    /// Digits: the player of that name if there is one on the board, or else that place.
    PlayerOrRank(Spelling, u32),
    /// A place on the global board, from 1, or else the player's own global best.
    Global(Option<u32>),
    /// One that the game has picked, and no words name.
    Run(RunId),
    /// The same, from the global service.
    GlobalRun(RunId),
}

impl Choice {
    /// Reads the arguments from `index` on; none means the record. After the word `name`, anything is a name.
    pub fn parse(args: &Args, index: usize) -> Result<Self, Refusal> {
        let rank = |index| match args.optional(index)?.unwrap_or(1) {
            0 => Err(Refusal::from("Places count from 1.")),
            rank => Ok(rank),
        };
        let player = |first: usize| {
            let name = args.words()[first..].join(" ").parse();
            name.map(Self::Player).map_err(|error| Refusal::from(format!("That is nobody's name: {error}.")))
        };
        let more = args.get(index + 1);
        match args.keyword(index).as_str() {
            "name" if more.is_some() => player(index + 1),
            "g" | "global" if matches!(args.keyword(index + 1).as_str(), "self" | "me") => Ok(Self::Global(None)),
            "g" | "global" => rank(index + 1).map(|rank| Self::Global(Some(rank))),
            _ if more.is_some() => player(index),
            "self" | "me" => Ok(Self::Own),
            "now" => Ok(Self::Now),
            "" => Ok(Self::Rank(1)),
            word => match (Spelling::marked_number(word), Spelling::bare_number(word), player(index)) {
                (Some(0), ..) => Err("Places count from 1.".into()),
                (Some(rank), ..) => Ok(Self::Rank(rank)),
                (_, Some(rank @ 1..), Ok(Self::Player(name))) => Ok(Self::PlayerOrRank(name, rank)),
                (.., player) => player,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_can_be_addressed() {
        let player = |name: &str| Ok(Choice::Player(name.parse().unwrap()));
        for (line, choice) in [
            ("", Ok(Choice::Rank(1))),
            ("#15", Ok(Choice::Rank(15))),
            ("15", Ok(Choice::PlayerOrRank("15".parse().unwrap(), 15))),
            ("\\self", player("self")),
            ("2t", player("2t")),
            ("name 15", player("15")),
            ("NAME now", player("now")),
            ("name", player("name")),
            ("Big Al", player("Big Al")),
            ("Self", Ok(Choice::Own)),
            ("g", Ok(Choice::Global(Some(1)))),
            ("g self", Ok(Choice::Global(None))),
            ("global 3", Ok(Choice::Global(Some(3)))),
            ("g x", Err(Refusal::Usage)),
            ("99999999999", player("99999999999")),
            ("#0", Err("Places count from 1.".into())),
        ] {
            assert_eq!(Choice::parse(&Args::from_line(&format!("replay {line}")), 0), choice, "{line}");
        }
    }
}
