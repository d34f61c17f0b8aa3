//! Telling the differences that `docs/differences.md` lists from those that it does not.
//!
//! No cause is guessed from what a course contains. Most are shown by experiment: the scenario is changed in a way that
//! leaves our play as it was, and the other game must then agree with us where it did not. The comparison goes on from
//! there, so such a cause cannot hide another. The rest are recognised by the exact fields that differ.

use std::fmt;
use std::path::Path;

use jump_ffi::{Buttons, MoveFlags, MoveKind, UserCmd};

use crate::{Difference, Move, Row, Scenario, Stage, Trace, What, first_difference};

/// In frames. From the 320th to the 1,280th, classic's `level.time` rounds so that `trigger_hurt` skips no frame.
const AGES: [u32; 1] = [320];
const CHANCES: [u32; 1] = [1];

/// A difference that q2jump keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    EarlierAttempt,
    MapAge,
    Chance,
    RespawnFreeze,
    Recall,
}

impl Cause {
    pub const ALL: [Self; 5] = [Self::EarlierAttempt, Self::MapAge, Self::Chance, Self::RespawnFreeze, Self::Recall];
}

/// As `docs/differences.md` calls it.
impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::EarlierAttempt => "an earlier attempt",
            Self::MapAge => "the map's age",
            Self::Chance => "chance",
            Self::RespawnFreeze => "the freeze after death",
            Self::Recall => "exact recall",
        })
    }
}

/// How two games compare on a scenario. With no cause and nothing unexplained, they agree in every command.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub causes: Vec<Cause>,
    pub unexplained: Option<Difference>,
    /// Ours and theirs, with the experiments that showed the causes.
    pub traces: [Trace; 2],
}

/// Plays a scenario on new servers with both libraries, ours first, and looks for the cause of each difference.
pub fn judge(libraries: [Option<&Path>; 2], scenario: &Scenario) -> Verdict {
    let mut trial = Trial { scenario: scenario.clone(), age: 0, chance: 0 };
    let mut traces = libraries.map(|library| trial.play(library));
    let mut causes = Vec::new();
    while let Some(difference) = first_difference(&traces[0], &traces[1]) {
        if let Some(cause) = recognise(&trial.scenario, &traces, &difference) {
            causes.push(cause);
            break;
        }
        let shown = trial.experiments(difference.row).into_iter().find_map(|(cause, changed)| {
            // An experiment that changes an earlier attempt is judged on the attempt that follows.
            let from = changed.scenario.first_compared;
            let before = traces[0].since(from);
            let holds = |trace: &Trace| first_difference(&before, trace).is_none_or(|next| next.row > difference.row);
            let theirs = Some(changed.play(libraries[1])).filter(holds)?;
            let ours = Some(changed.play(libraries[0])).filter(holds)?;
            // At another age a train or a trap may be elsewhere, and then merely miss the player.
            let frames = before.frames.iter().zip(&ours.frames).take_while(|(frame, _)| frame.row <= difference.row);
            let is_fair = cause != Cause::MapAge || frames.into_iter().all(|(old, new)| old == new);
            is_fair.then_some((cause, changed, [ours, theirs]))
        });
        let Some((cause, changed, played)) = shown else {
            return Verdict { causes, unexplained: Some(difference), traces };
        };
        causes.push(cause);
        (trial, traces) = (changed, played);
    }
    Verdict { causes, unexplained: None, traces }
}

/// A scenario, and the conditions that it is played in.
#[derive(Clone)]
struct Trial {
    scenario: Scenario,
    age: u32,
    chance: u32,
}

impl Trial {
    fn play(&self, library: Option<&Path>) -> Trace {
        let setup = Stage::setup(library, std::slice::from_ref(&self.scenario), self.chance);
        Stage::open(setup).aged(self.age).play(&self.scenario)
    }

    /// The changes that could remove a difference at this row.
    fn experiments(&self, row: usize) -> Vec<(Cause, Self)> {
        let afresh = without_earlier_attempts(&self.scenario, row);
        let afresh = afresh.map(|scenario| (Cause::EarlierAttempt, Self { scenario, ..*self }));
        let ages = AGES.into_iter().filter(|&age| age != self.age);
        let chances = CHANCES.into_iter().filter(|&chance| chance != self.chance);
        (afresh.into_iter())
            .chain(ages.map(|age| (Cause::MapAge, Self { age, ..self.clone() })))
            .chain(chances.map(|chance| (Cause::Chance, Self { chance, ..self.clone() })))
            .collect()
    }
}

/// The same scenario with the player standing still until the last restart before a row.
fn without_earlier_attempts(scenario: &Scenario, row: usize) -> Option<Scenario> {
    let is_restart = |row: &Row| matches!(row, Row::Command(line) if line == "kill" || line == "recall");
    let restart =
        (scenario.first_compared..row.min(scenario.rows.len())).rfind(|&at| is_restart(&scenario.rows[at]))?;
    // The keys that are held through a restart belong to the new attempt.
    let last_move = scenario.rows[..restart].iter().rposition(|row| matches!(row, Row::Move(_)))?;
    let mut changed = Scenario { first_compared: restart + 1, ..scenario.clone() };
    for row in changed.rows.iter_mut().take(last_move).skip(scenario.first_compared) {
        if let Row::Move(command) = row {
            *command = UserCmd { buttons: Buttons::empty(), forward: 0, side: 0, up: 0, ..*command };
        }
    }
    Some(changed)
}

/// The causes after which the two players are in different places for good.
fn recognise(scenario: &Scenario, [ours, _]: &[Trace; 2], difference: &Difference) -> Option<Cause> {
    let What::Move([Some(our_move), Some(their_move)]) = &difference.what else { return None };
    let previous = ours.moves.iter().rfind(|moved| moved.row < difference.row)?;
    let is_frozen = |moved: &Move| moved.flags & MoveFlags::TIME_TELEPORT.bits() != 0;
    let has_respawned = previous.kind == MoveKind::DEAD.get() && our_move.kind == MoveKind::NORMAL.get();
    let has_recalled = scenario.rows[previous.row..difference.row].contains(&Row::Command("recall".to_owned()));
    let gap = their_move.origin() - our_move.origin();
    if has_respawned && is_frozen(their_move) && !is_frozen(our_move) && gap.length() < 2.0 {
        Some(Cause::RespawnFreeze)
    } else if has_recalled && (0.5..=1.5).contains(&gap.z) && gap.truncate().length() < 1.0 {
        Some(Cause::Recall)
    } else {
        None
    }
}
