//! A cup: some maps, each for some minutes, with points for each player's best time in them.

use std::cmp::Reverse;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{MapName, PlayerName, RunId, Timestamp, score};

pub const MOST_MAPS: usize = 32;
pub const MOST_MINUTES: u32 = 240;
const MOST_PLACES: usize = 64;
const MOST_POINTS: u32 = 1000;
const LONGEST_NAME: usize = 24;
/// A round gains a stretch each time that its server comes back.
const MOST_STRETCHES: usize = 100;

/// A cup's rules, and when its rounds were played. Its results follow from the runs of those times.
///
/// It is stored and sent as this JSON, so a new field needs a default.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Cup {
    pub id: RunId,
    pub name: String,
    pub created: Timestamp,
    /// Of each round.
    pub minutes: u32,
    /// For each place in a round, from the first.
    pub points: Vec<u32>,
    pub rounds: Vec<Round>,
    pub state: CupState,
}

/// How far a cup has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CupState {
    Planned,
    Running,
    Finished,
    /// An admin ended it early. The rounds that were played count.
    Stopped,
}

impl fmt::Display for CupState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["planned", "running", "finished", "stopped"][*self as usize])
    }
}

/// One map of a cup.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Round {
    pub map: MapName,
    /// When its clock ran: once, or more often if the server was down in between.
    pub stretches: Vec<Stretch>,
    /// How much of its time has been used.
    pub played_ms: u32,
    pub is_over: bool,
}

/// A time in which finishes count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Stretch {
    pub from: Timestamp,
    /// Missing while it lasts.
    pub until: Option<Timestamp>,
}

impl Cup {
    /// A planned cup, with classic's points.
    pub fn new(name: &str, minutes: u32, maps: Vec<MapName>, now: Timestamp) -> Self {
        let round = |map| Round { map, stretches: Vec::new(), played_ms: 0, is_over: false };
        Self {
            id: RunId::random(),
            name: name.to_owned(),
            created: now,
            minutes,
            points: score::POINTS.to_vec(),
            rounds: maps.into_iter().map(round).collect(),
            state: CupState::Planned,
        }
    }

    /// Says which limit it breaks, if any.
    pub fn check(&self) -> Result<(), String> {
        let is_plain = |letter: char| letter.is_ascii_graphic() || letter == ' ';
        let fault = if !(1..=LONGEST_NAME).contains(&self.name.trim().len()) || !self.name.chars().all(is_plain) {
            format!("a cup's name has 1 to {LONGEST_NAME} plain characters")
        } else if !(1..=MOST_MINUTES).contains(&self.minutes) {
            format!("a round lasts 1 to {MOST_MINUTES} minutes")
        } else if !(1..=MOST_MAPS).contains(&self.rounds.len()) {
            format!("a cup has 1 to {MOST_MAPS} maps")
        } else if !(1..=MOST_PLACES).contains(&self.points.len())
            || self.points.iter().any(|&points| points > MOST_POINTS)
        {
            format!("a cup gives up to {MOST_POINTS} points each to 1 to {MOST_PLACES} places")
        } else if !self.points.is_sorted_by(|higher, lower| higher >= lower) {
            "a lower place cannot get more points than a higher one".to_owned()
        } else if self.rounds.iter().any(|round| round.stretches.len() > MOST_STRETCHES) {
            format!("a round can be interrupted {MOST_STRETCHES} times at most")
        } else {
            return Ok(());
        };
        Err(fault)
    }

    /// The same by a clock that is so many milliseconds ahead.
    pub fn later_by(mut self, ms: i64) -> Self {
        self.created = self.created.later_by(ms);
        for Stretch { from, until } in self.rounds.iter_mut().flat_map(|round| &mut round.stretches) {
            (*from, *until) = (from.later_by(ms), until.map(|until| until.later_by(ms)));
        }
        self
    }

    /// The index of the round that is being played, or is next.
    pub fn present_round(&self) -> Option<usize> {
        self.rounds.iter().position(|round| !round.is_over).filter(|_| self.state == CupState::Running)
    }

    /// What a place in a round is worth, counted from 1.
    pub fn points_for(&self, place: u32) -> u32 {
        self.points.get(place as usize - 1).copied().unwrap_or(0)
    }

    /// The table, from each round's players in order. Equal points go by wins, then by second places, and so on.
    pub fn standings(&self, rounds: &[Vec<PlayerName>]) -> Vec<CupStanding> {
        let mut table: Vec<CupStanding> = Vec::new();
        for (round, players) in rounds.iter().enumerate() {
            for (place, &player) in (1..).zip(players) {
                let row = table.iter().position(|row| row.player == player).unwrap_or_else(|| {
                    table.push(CupStanding { rank: 0, player, points: 0, places: vec![None; rounds.len()] });
                    table.len() - 1
                });
                table[row].points += self.points_for(place);
                table[row].places[round] = Some(place);
            }
        }
        table.sort_by_cached_key(CupStanding::order);
        for index in 0..table.len() {
            let is_tied = index > 0 && table[index - 1].order() == table[index].order();
            table[index].rank = if is_tied { table[index - 1].rank } else { index as u32 + 1 };
        }
        table
    }
}

impl Round {
    /// Lets finishes count from now on.
    pub fn start_clock(&mut self, now: Timestamp) {
        self.stretches.push(Stretch { from: now, until: None });
    }

    /// Lets no later finish count.
    pub fn stop_clock(&mut self, now: Timestamp) {
        self.stretches.iter_mut().for_each(|stretch| _ = stretch.until.get_or_insert(now));
    }
}

/// A player's line in a cup's table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CupStanding {
    pub rank: u32,
    pub player: PlayerName,
    pub points: u32,
    /// In each round; missing without a finish.
    pub places: Vec<Option<u32>>,
}

impl CupStanding {
    fn order(&self) -> (Reverse<u32>, Vec<u32>) {
        let mut places: Vec<u32> = self.places.iter().map(|place| place.unwrap_or(u32::MAX)).collect();
        places.sort_unstable();
        (Reverse(self.points), places)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cup_is_stored_as_it_always_was() {
        let stored = concat!(
            r#"{"id":"ID","name":"Spring","created":1000,"minutes":15,"points":[3,1],"#,
            r#""rounds":[{"map":"lane","stretches":[{"from":2000,"until":null}],"#,
            r#""played_ms":0,"is_over":false}],"state":"running"}"#
        );
        let planned = Cup::new("Spring", 15, vec!["lane".parse().unwrap()], Timestamp::from_ms(1000));
        let mut cup = Cup { points: vec![3, 1], state: CupState::Running, ..planned };
        cup.rounds[0].start_clock(Timestamp::from_ms(2000));
        let stored = stored.replace("ID", &cup.id.to_string());
        assert_eq!(serde_json::to_string(&cup).unwrap(), stored);
        assert_eq!(serde_json::from_str::<Cup>(&stored).unwrap(), cup);
    }
}
