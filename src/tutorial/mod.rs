//! The tutorial's hints and demonstrations. Its halls are in `course/`.

mod demonstration;

use glam::{IVec3, Vec3};
use jump_course::Lesson;
use jump_ffi::Slot;
use jump_hud::green;
use jump_runs::Team;

use crate::command::{Args, Command, Outcome, Refusal};
use crate::game::{Feature, Game};
use crate::options::Messages;
use crate::player::{self, Player};
use crate::replay::{self, Choice};
use crate::run::Totals;
use crate::{race, vote};

crate::game::states! {
    OnGame is GameStates.tutorial {
        lessons: Lessons => Map,
    }
}

crate::game::states! {
    OnPlayer is PlayerStates.tutorial {
        pupil: Pupil => Map,
        invited: Invited => Forever,
    }
}

/// Frames between two showings of a hint to a player who stands still. A client fades one after 2.5 s.
const FRAMES_PER_SHOWING: u32 = 20;
/// By then a reader has had their time.
const SHOWINGS: u32 = 6;

/// Teaches the basic jumps on the built-in tutorial.
pub struct Tutorial;

/// Empty on any other map.
#[derive(Default)]
struct Lessons(Vec<Lesson>);

#[derive(Default)]
struct Pupil {
    /// The hall that the player was last in on a team.
    lesson: Option<usize>,
    /// For how long its hint has been on their screen.
    frames: u32,
}

#[derive(Default)]
struct Invited(bool);

impl Feature for Tutorial {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["tutorial"], "", "Calls a vote for the map that teaches the basic jumps", tutorial),
                Command::player(
                    &["lesson"],
                    "[1-5 | watch | race]",
                    "Repeats the tutorial's hint, goes to a hall, or shows how it is done",
                    lesson,
                ),
            ]
        }
    }

    fn map_loaded(&self, game: &mut Game) {
        let message = game.level.map.entities.first().and_then(|world| world.get("message"));
        if game.level.name.key() == Lesson::MAP && message == Some(Lesson::MESSAGE) {
            game.states.get_mut::<Lessons>().0 = Lesson::all().into();
        }
    }

    /// On Easy, a restart keeps the player in their hall.
    fn spawn_point(&self, game: &mut Game, slot: Slot) -> Option<(Vec3, Vec3)> {
        let player = &game.players[slot];
        let lesson = player.states.get::<Pupil>().lesson.filter(|_| player.team == Some(Team::Easy))?;
        Some((IVec3::from(lessons(game)[lesson].start).as_vec3(), Vec3::ZERO))
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        if lessons(game).is_empty() { invite(game, slot) } else { teach(game, slot) }
    }
}

fn lessons(game: &Game) -> &[Lesson] {
    &game.states.get::<Lessons>().0
}

/// Tells a player who has never finished a map that there is a tutorial.
fn invite(game: &mut Game, slot: Slot) {
    let player = &game.players[slot];
    if player.team.is_none() || player.states.get::<Invited>().0 || !Messages::WELCOME.are_wanted(game, player) {
        return;
    }
    let is_new = player.states.get::<Totals>().profile.as_ref().is_none_or(|profile| profile.standing.maps == 0);
    game.players[slot].states.get_mut::<Invited>().0 = true;
    if is_new && Lesson::MAP.parse().is_ok_and(|map| game.level.files.contains(&map)) {
        game.tell(slot, "New to jumping? \"tutorial\" teaches the five basic jumps.");
    }
}

fn teach(game: &mut Game, slot: Slot) {
    let player = &game.players[slot];
    let hall = lessons(game).iter().position(|lesson| lesson.holds(player.body.origin.into()));
    let Some(hall) = hall.filter(|_| player.team.is_some()) else { return };
    let (is_wanted, is_reading) = (Messages::LESSONS.are_wanted(game, player), is_reading(player));
    let pupil = game.players[slot].states.get_mut::<Pupil>();
    if pupil.lesson.replace(hall) != Some(hall) {
        pupil.frames = 0;
    }
    if !is_wanted {
        return;
    }
    let frames = pupil.frames;
    pupil.frames = frames.saturating_add(1);
    if frames == 0 {
        explain(game, slot, hall);
    } else if is_reading && frames.is_multiple_of(FRAMES_PER_SHOWING) && frames < SHOWINGS * FRAMES_PER_SHOWING {
        game.center_print(slot, hint(game, hall));
    }
}

fn is_reading(player: &Player) -> bool {
    player.body.speed() < 1.0 && !player.timer.is_finished()
}

fn hint(game: &Game, hall: usize) -> String {
    let lesson = &lessons(game)[hall];
    format!("{}\n\n{}", green(format!("{}. {}", hall + 1, lesson.title)), lesson.hint)
}

fn explain(game: &mut Game, slot: Slot, hall: usize) {
    game.center_print(slot, hint(game, hall));
    game.tell(slot, "\"lesson watch\" shows how, \"lesson race\" gives you a pace, \"lesson\" repeats.");
}

fn tutorial(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    if lessons(game).is_empty() {
        return vote::call_for_map(game, slot, Lesson::MAP.parse().or(Err(Refusal::Usage))?);
    }
    if game.players[slot].team.is_none() {
        player::join(game, slot, Some(Team::Easy));
    }
    lesson(game, slot, args)
}

fn lesson(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let count = Some(lessons(game).len()).filter(|&count| count > 0);
    let count = count.ok_or("This is not the tutorial; \"tutorial\" calls a vote for it.")?;
    let hall = game.players[slot].states.get::<Pupil>().lesson.unwrap_or(0);
    match args.keyword(0).as_str() {
        "" => explain(game, slot, hall),
        "watch" => {
            let choice = demonstrate(game, slot, hall);
            replay::watch(game, slot, choice);
            game.tell(slot, "Watch the keys at the bottom left. \"team easy\" returns you to the hall.");
        }
        "race" => {
            let choice = demonstrate(game, slot, hall);
            race::start(game, slot, choice)?;
            go_to(game, slot, hall);
        }
        _ => go_to(
            game,
            slot,
            args.required::<usize>(0).ok().filter(|hall| (1..=count).contains(hall)).ok_or(Refusal::Usage)? - 1,
        ),
    }
    Ok(())
}

fn go_to(game: &mut Game, slot: Slot, hall: usize) {
    let pupil = game.players[slot].states.get_mut::<Pupil>();
    if pupil.lesson != Some(hall) {
        *pupil = Pupil { lesson: Some(hall), frames: 0 };
    }
    player::join(game, slot, Some(Team::Easy));
}

fn demonstrate(game: &mut Game, slot: Slot, hall: usize) -> Choice {
    let lesson = lessons(game)[hall].clone();
    let playback = demonstration::play(game, slot, &lesson);
    Choice::Run(replay::adopt(game, playback).header.run.id)
}
