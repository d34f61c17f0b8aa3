//! The ghost that runs the record again and again, for all to see.

use std::sync::Arc;

use glam::Vec3;
use jump_ffi::Slot;
use jump_runs::RunId;
use jump_runs::replay::Playback;

use crate::command::{self, Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::Switch;
use crate::run::TopTimes;
use crate::spectate::{self, Figure};
use crate::{level, replay};

const SHOWN: Switch = Switch { name: "ghost", default: true };
const FRAME_MS: f64 = level::FRAME.as_millis() as f64;
/// How long it rests at the finish.
const REST_MS: f64 = 1000.0;
const COSTUMES_FILE: &str = "ghost_models.cfg";

/// The record's ghost.
pub struct Ghost;

#[derive(Default)]
pub(super) struct Haunt {
    /// The record, whose replay may still be loading.
    record: Option<RunId>,
    playback: Option<Arc<Playback>>,
    figure: Option<Figure>,
    moment: f64,
    costume: Option<String>,
}

/// Whether the ghost has been hidden from a player's client.
#[derive(Default)]
pub(super) struct HiddenFrom(bool);

impl Feature for Ghost {
    fn commands(&self) -> &'static [Command] {
        const {
            &[Command::player(
                &["ghost"],
                "[on | off | model number]",
                "Shows or hides the record's ghost; an admin sets its model",
                ghost,
            )]
        }
    }

    fn map_loaded(&self, game: &mut Game) {
        let costume = costume(game);
        if let Some(model) = &costume {
            game.engine.model(model);
        }
        game.states.get_mut::<Haunt>().costume = costume;
    }

    fn records_changed(&self, game: &mut Game) {
        let entries = game.states.get::<TopTimes>().entries();
        let record = entries.iter().find(|entry| entry.replay_bytes > 0).map(|entry| entry.run);
        let haunt = game.states.get_mut::<Haunt>();
        if std::mem::replace(&mut haunt.record, record) == record {
            return;
        }
        let Some(run) = record else { return haunt.playback = None };
        replay::load_run(game, run, move |game, found| {
            let haunt = game.states.get_mut::<Haunt>();
            if haunt.record == Some(run) {
                (haunt.playback, haunt.moment) = (found.ok(), f64::INFINITY);
            }
        });
    }

    fn leaving(&self, game: &mut Game, slot: Slot) {
        // The next player in the slot starts out seeing it.
        with_figure(game, |game, figure| figure.show_to(game, slot, true));
    }

    fn frame(&self, game: &mut Game) {
        let is_wanted = game.level.msets().ghost;
        let haunt = game.states.get_mut::<Haunt>();
        let Some(playback) = haunt.playback.clone().filter(|_| is_wanted) else {
            return haunt.figure.take().into_iter().for_each(|figure| figure.remove(game));
        };
        let before = haunt.moment;
        let starts_again = before >= playback.finish_moment() + REST_MS;
        haunt.moment = if starts_again { 0.0 } else { before + FRAME_MS };
        let moment = haunt.moment.min(playback.finish_moment());
        if haunt.figure.is_none() {
            appear(game);
        }
        let pose = playback.pose_at(moment);
        with_figure(game, |game, figure| {
            figure.pose(game, &pose, moment, starts_again || playback.snaps_between(before.min(moment), moment));
            for slot in game.players.present_slots() {
                let is_hidden = is_in_the_way(game, slot, pose.origin.into());
                if std::mem::replace(&mut game.players[slot].states.get_mut::<HiddenFrom>().0, is_hidden) != is_hidden {
                    figure.show_to(game, slot, !is_hidden);
                }
            }
        });
    }
}

fn appear(game: &mut Game) {
    let costume = game.states.get::<Haunt>().costume.clone();
    let figure = Figure::for_all(game, costume);
    if let Some(figure) = &figure {
        for slot in game.players.present_slots() {
            if game.players[slot].states.get::<HiddenFrom>().0 {
                figure.show_to(game, slot, false);
            }
        }
    }
    game.states.get_mut::<Haunt>().figure = figure;
}

fn with_figure(game: &mut Game, work: impl FnOnce(&mut Game, &Figure)) {
    if let Some(figure) = game.states.get_mut::<Haunt>().figure.take() {
        work(game, &figure);
        game.states.get_mut::<Haunt>().figure = Some(figure);
    }
}

/// In a replay it would be mistaken for part of the run.
fn is_in_the_way(game: &Game, slot: Slot, ghost: Vec3) -> bool {
    let player = &game.players[slot];
    let is_near = player.body.origin.distance(ghost) < game.gsets().hideghost as f32;
    !SHOWN.is_on(player) || replay::watching(game, slot).is_some() || is_near && spectate::hides_others(player)
}

/// The model that mset `ghosty_model` picks among those that are listed and installed.
fn costume(game: &Game) -> Option<String> {
    let index = usize::try_from(game.level.msets().ghosty_model).ok()?.checked_sub(1)?;
    let (folder, mut warnings) = (&game.place.jump_dir, Vec::new());
    let model = |name: &str| format!("players/ghost/{name}.md2");
    let fault = |name: &str| (!folder.join(model(name)).is_file()).then(|| "it is not in players/ghost".to_owned());
    let names = jump_mapfile::read_word_list(folder, COSTUMES_FILE, fault, &mut warnings);
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
    names.get(index).map(|name| model(name))
}

fn ghost(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    if let Ok(model) = args.required::<u32>(0) {
        command::run_line(game, game.players[slot].id.into(), &format!("mset ghosty_model {model}"));
        return Ok(());
    }
    let is_shown = SHOWN.set_by(game, slot, args)?;
    game.tell(slot, if is_shown { "The record's ghost is shown." } else { "The record's ghost is hidden." });
    Ok(())
}
