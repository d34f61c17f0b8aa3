//! The causes that are recognised by what differs, with no experiment.

use jump_ffi::{MoveFlags, MoveKind, UserCmd};

use super::{Cause, OURS, THEIRS, is_restart};
use crate::{Difference, Frame, Move, Row, Scenario, Trace, What};

/// The causes that one move shows.
pub(super) fn of_one_move(scenario: &Scenario, traces: &[Trace; 2], difference: &Difference) -> Option<Cause> {
    let Difference { row, what } = difference;
    let is_dead = |moved: &Move| moved.kind == MoveKind::DEAD.get();
    let previous = traces[OURS].moves.iter().rfind(|moved| moved.row < *row)?;
    let What::Move([Some(ours), Some(theirs)]) = what else { return is_dead(previous).then_some(Cause::Death) };
    let gap = theirs.origin() - ours.origin();
    let has_recalled = scenario.rows[previous.row..*row].contains(&Row::Command("recall".to_owned()));
    // `Kill_Hard` leaves the player flagged as on the ground, so crouch works for one command in the air.
    let has_ducked = theirs.flags == ours.flags | MoveFlags::DUCKED.bits() && theirs.flags != ours.flags;
    let is_idle = matches!(scenario.rows[*row], Row::Move(UserCmd { forward: 0, side: 0, up: 0, .. }));
    // Bobbing down to the floor brings friction with it.
    let has_landed = (theirs.flags & !ours.flags) == MoveFlags::ON_GROUND.bits();
    let is_as_fast = *ours == Move { x: ours.x, y: ours.y, z: ours.z, flags: ours.flags, ..*theirs };
    let has_only_bobbed = (is_as_fast || has_landed) && gap.length() < 2.2;
    if is_dead(previous) || is_dead(ours) && is_dead(theirs) {
        Some(Cause::Death)
    } else if has_recalled && (0.5..=1.5).contains(&gap.z) && gap.truncate().length() < 1.0 {
        Some(Cause::Recall)
    } else if has_ducked && scenario.rows[previous.row..*row].iter().any(is_restart) && gap.length() < 2.2 {
        Some(Cause::EarlierAttempt)
    } else if is_idle && ours.gravity == 0 && has_only_bobbed {
        Some(Cause::Jetpack)
    } else {
        None
    }
}

/// The causes that are looked for once every experiment has failed, as when an earlier attempt has also moved a door.
pub(super) fn of_leftovers(scenario: &Scenario, traces: &[Trace; 2], difference: &Difference) -> Option<Cause> {
    let row = difference.row;
    let frames = |side: usize| traces[side].frames.iter().filter(move |frame| frame.row <= row);
    let count =
        |frame: &Frame, model: &str| frame.things.iter().flatten().filter(|it| it.model.contains(model)).count();
    let previous = traces[OURS].moves.iter().rfind(|moved| moved.row < row)?;
    let (earlier, just_typed) = (&scenario.rows[..previous.row], &scenario.rows[previous.row..row]);
    let has = |rows: &[Row], line: &str| rows.contains(&Row::Command(line.to_owned()));
    match &difference.what {
        What::Frame([Some(ours), Some(theirs)]) => {
            let is_gone = |model| count(ours, model) > count(theirs, model);
            let has_grenades = is_gone("ammo/grenades") && ours.gun == "v_handgr" && ours.health == theirs.health;
            let has_health = is_gone("items/healing") && ours.gun == theirs.gun;
            ((has_grenades || has_health) && earlier.iter().any(is_restart)).then_some(Cause::Pickup)
        }
        What::Brush([Some(ours), Some(theirs)]) => {
            let mut latest = frames(OURS).rev().zip(frames(THEIRS).rev()).take(3);
            let is_held_up = theirs.origin.z > ours.origin.z && theirs.origin.truncate() == ours.origin.truncate();
            let is_by_shot = frames(THEIRS).next_back().is_some_and(|frame| count(frame, "objects/grenade") > 0);
            if latest.any(|(ours, theirs)| count(ours, "objects/laser") > count(theirs, "objects/laser")) {
                Some(Cause::Bolt)
            } else {
                (is_held_up && is_by_shot && is_falling(scenario, &ours.model)).then_some(Cause::LandingOnShot)
            }
        }
        What::Move([Some(ours), Some(theirs)]) => {
            let is_only_frozen = *ours == Move { flags: ours.flags, time: ours.time, ..*theirs } && theirs.time > 0;
            let finishes = traces.each_ref().map(|trace| trace.finish.as_ref()?.seconds.parse::<f64>().ok());
            let Row::Move(command) = scenario.rows[row] else { return None };
            let is_within_a_command = |(ours, theirs): (f64, f64)| {
                (0.0..=f64::from(command.msec)).contains(&((theirs - ours) * 1000.0).round())
            };
            let was_finished_by_frame = frames(THEIRS).next_back().is_some_and(|frame| frame.row == row)
                && traces[THEIRS].finish.as_ref().is_some_and(|finish| finish.row == row);
            if is_only_frozen && just_typed.iter().any(is_restart) {
                Some(Cause::EarlierAttempt)
            } else if has(just_typed, "recall") && !has(earlier, "store") && sets(scenario, "ezmode") {
                Some(Cause::RecallWithoutStore)
            } else {
                let is_close = finishes[OURS].zip(finishes[THEIRS]).is_some_and(is_within_a_command);
                (was_finished_by_frame && is_close).then_some(Cause::CarriedFinish)
            }
        }
        _ => None,
    }
}

/// Whether any of the map's files has a word.
pub(super) fn sets(scenario: &Scenario, word: &str) -> bool {
    scenario.files.values().any(|file| file.windows(word.len()).any(|part| part == word.as_bytes()))
}

/// Whether a brush model is a `func_object`'s.
fn is_falling(scenario: &Scenario, model: &str) -> bool {
    let is_its = |entity: &str| entity.contains("func_object") && entity.contains(&format!("\"{model}\""));
    scenario.files.values().any(|file| String::from_utf8_lossy(file).split('}').any(is_its))
}
