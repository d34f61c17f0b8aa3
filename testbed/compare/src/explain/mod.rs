//! Telling the differences that `docs/differences.md` lists from those that it does not.
//!
//! No cause is guessed from what a course contains. Most are shown by experiment: with something changed that is not the
//! run's input, the other game's result changes and ours does not. The rest are recognised by the fields that differ.

mod signs;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use jump_ffi::{Buttons, UserCmd};

use crate::{Difference, Move, Row, Scenario, Stage, Trace, What, first_difference};

/// In frames. From the 320th to the 1,280th, classic's `level.time` rounds so that `trigger_hurt` skips no frame.
const AGE: u32 = 320;
const CHANCES: Range<u32> = 2..8;
/// Does nothing in a run, and keeps the rows' numbers.
const IDLE_COMMAND: &str = "unhook";
const OURS: usize = 0;
const THEIRS: usize = 1;

/// A difference that q2jump keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    EarlierAttempt,
    MapAge,
    Chance,
    Death,
    Recall,
    BlockedMover,
    Switch,
    Jetpack,
    Pickup,
    Bolt,
    LandingOnShot,
    CarriedFinish,
    RecallWithoutStore,
}

/// As `docs/differences.md` calls it.
impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::EarlierAttempt => "an earlier attempt",
            Self::MapAge => "the map's age",
            Self::Chance => "chance",
            Self::Death => "what follows a death",
            Self::BlockedMover => "a blocked mover",
            Self::Switch => "a refused use",
            Self::Jetpack => "an idle jetpack",
            Self::Recall => "exact recall",
            Self::Pickup => "a pickup that is gone",
            Self::Bolt => "a bolt that flies on",
            Self::LandingOnShot => "a thing that falls on a shot",
            Self::CarriedFinish => "a finish that a mover causes",
            Self::RecallWithoutStore => "a recall with no store",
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
    let mut trial = Trial { libraries, scenario: scenario.clone(), age: 0, chance: 0 };
    let mut traces = [OURS, THEIRS].map(|side| trial.play(side));
    let mut causes = Vec::new();
    while let Some(difference) = first_difference(&traces[OURS], &traces[THEIRS]) {
        let row = difference.row;
        let found = (signs::of_one_move(&trial.scenario, &traces, &difference).map(Found::Final))
            .or_else(|| trial.turned_back(&traces, &difference))
            .or_else(|| trial.afresh(&traces, row))
            .or_else(|| trial.without_switch(&traces, row))
            .or_else(|| trial.by_chance(&traces, row))
            .or_else(|| trial.older(&traces, row))
            .or_else(|| signs::of_leftovers(&trial.scenario, &traces, &difference).map(Found::Final));
        match found {
            Some(Found::Removed(cause, next)) => {
                causes.push(cause);
                (trial, traces) = *next;
            }
            Some(Found::Final(cause)) => {
                causes.push(cause);
                break;
            }
            None => return Verdict { causes, unexplained: Some(difference), traces },
        }
    }
    Verdict { causes, unexplained: None, traces }
}

enum Found<'a> {
    /// The games agree for longer in this trial, so the comparison goes on with it.
    Removed(Cause, Box<(Trial<'a>, [Trace; 2])>),
    /// The two players are in different places for good.
    Final(Cause),
}

/// A scenario, and the conditions that it is played in.
#[derive(Clone)]
struct Trial<'a> {
    libraries: [Option<&'a Path>; 2],
    scenario: Scenario,
    /// Frames that pass before the player connects.
    age: u32,
    chance: u32,
}

impl<'a> Trial<'a> {
    fn play(&self, side: usize) -> Trace {
        let setup = Stage::setup(self.libraries[side], std::slice::from_ref(&self.scenario), self.chance);
        Stage::open(setup).aged(self.age).play(&self.scenario)
    }

    /// Without the earlier attempts, both games play this one as ours did.
    fn afresh(&self, traces: &[Trace; 2], row: usize) -> Option<Found<'a>> {
        let changed = Self { scenario: without_earlier_attempts(&self.scenario, row)?, ..*self };
        let before = traces[OURS].since(changed.scenario.first_compared);
        let replay = |side| Some(changed.play(side)).filter(|trace| parting(&before, trace) > row);
        let (theirs, ours) = (replay(THEIRS)?, replay(OURS)?);
        Some(Found::Removed(Cause::EarlierAttempt, Box::new((changed, [ours, theirs]))))
    }

    /// With other dice, the other game has parted from itself by this row.
    fn by_chance(&self, traces: &[Trace; 2], row: usize) -> Option<Found<'a>> {
        let rolls = CHANCES.map(|chance| Self { chance, ..self.clone() }.play(THEIRS));
        let mut rolls =
            rolls.take_while(|trace| (&trace.moves, &trace.frames) != (&traces[THEIRS].moves, &traces[THEIRS].frames));
        rolls.any(|trace| parting(&traces[THEIRS], &trace) <= row).then_some(Found::Final(Cause::Chance))
    }

    /// On an older map our game is the same, and the other agrees with it.
    fn older(&self, traces: &[Trace; 2], row: usize) -> Option<Found<'a>> {
        let changed = Self { age: AGE, ..self.clone() };
        let replay = |side| Some(changed.play(side)).filter(|trace| parting(&traces[OURS], trace) > row);
        let (theirs, ours) = ((self.age != AGE).then(|| replay(THEIRS))??, replay(OURS)?);
        // Otherwise a train or a trap may be elsewhere, and merely miss the player.
        let mut frames = traces[OURS].frames.iter().zip(&ours.frames).take_while(|(frame, _)| frame.row <= row);
        let is_fair = frames.all(|(young, old)| young == old);
        is_fair.then(|| Found::Removed(Cause::MapAge, Box::new((changed, [ours, theirs]))))
    }

    /// A frame has zeroed the other game's yaw offset: with the mouse making up for that, the move is the same.
    fn turned_back(&self, traces: &[Trace; 2], difference: &Difference) -> Option<Found<'a>> {
        let &Difference { row, what: What::Move([Some(ours), Some(theirs)]) } = difference else { return None };
        let previous = traces[OURS].moves.iter().rfind(|moved| moved.row < row)?;
        let follows_frame = traces[OURS].frames.iter().any(|frame| frame.row == row);
        // `SV_Push` puts back a yaw that it never saved, which is 0. A mover that turns adds a few to ours.
        if !follows_frame || theirs.dyaw != 0 || ours.dyaw == 0 || ours.dyaw.abs_diff(previous.dyaw) > 40 {
            return None;
        }
        let mut changed = self.clone();
        let Row::Move(command) = &mut changed.scenario.rows[row] else { return None };
        command.angles[1] = command.angles[1].wrapping_add(ours.dyaw);
        let is_same = changed.play(THEIRS).moves.contains(&Move { dyaw: 0, ..ours });
        is_same.then_some(Found::Final(Cause::BlockedMover))
    }

    /// The other game refused a recent `use` that classic is known to refuse: without that command it plays the same
    /// to the end, and ours plays as it does.
    fn without_switch(&self, traces: &[Trace; 2], row: usize) -> Option<Found<'a>> {
        let uses = (0..row.min(self.scenario.rows.len())).rev();
        let uses = uses.filter(|&at| is_refused_use(&self.scenario, &traces[THEIRS], at));
        uses.take(2).find_map(|used| {
            let mut changed = self.clone();
            changed.scenario.rows[used] = Row::Command(IDLE_COMMAND.to_owned());
            let ours = Some(changed.play(OURS)).filter(|trace| parting(&traces[THEIRS], trace) > row)?;
            let theirs =
                Some(changed.play(THEIRS)).filter(|trace| first_difference(&traces[THEIRS], trace).is_none())?;
            Some(Found::Removed(Cause::Switch, Box::new((changed, [ours, theirs]))))
        })
    }
}

/// The row of the first difference, or else one beyond all rows.
fn parting(a: &Trace, b: &Trace) -> usize {
    first_difference(a, b).map_or(usize::MAX, |difference| difference.row)
}

fn is_restart(row: &Row) -> bool {
    matches!(row, Row::Command(line) if line == "kill" || line == "recall")
}

/// Whether a row asks for the blaster after a restart, or for any weapon in place of one that does not give way.
fn is_refused_use(scenario: &Scenario, theirs: &Trace, row: usize) -> bool {
    let Row::Command(line) = &scenario.rows[row] else { return false };
    let Some(item) = line.strip_prefix("use ").filter(|&item| item != "jetpack") else { return false };

    match theirs.frames.iter().find(|frame| frame.row > row).map(|frame| frame.gun.as_str()) {
        _ if item == "blaster" && scenario.rows[..row].iter().any(is_restart) => true,
        Some("v_handgr") => true,
        Some("v_rocket") => signs::sets(scenario, "fast_firing"),
        _ => false,
    }
}

/// The same scenario with the player standing still until the last restart before a row.
fn without_earlier_attempts(scenario: &Scenario, row: usize) -> Option<Scenario> {
    let restart =
        (scenario.first_compared..row.min(scenario.rows.len())).rfind(|&at| is_restart(&scenario.rows[at]))?;
    let last_move = scenario.rows[..restart].iter().rposition(|row| matches!(row, Row::Move(_)))?;
    let mut changed = Scenario { first_compared: restart + 1, ..scenario.clone() };
    for (number, row) in changed.rows.iter_mut().enumerate().take(restart).skip(scenario.first_compared) {
        if let Row::Move(command) = row {
            let idle = UserCmd { buttons: Buttons::empty(), forward: 0, side: 0, up: 0, ..*command };
            // Attack and jump count in the new attempt if they are held through the restart.
            let held = UserCmd { buttons: command.buttons, up: command.up.max(0), ..idle };
            *command = if number == last_move { held } else { idle };
        }
    }
    Some(changed)
}
