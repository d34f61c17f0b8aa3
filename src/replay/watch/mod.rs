//! Watching a replay. The viewer is a spectator, and so touches nothing.

mod controls;
mod hud;
mod movers;
mod playhead;
mod shots;

use std::sync::Arc;

use jump_ffi::{Slot, UserCmd};
use jump_hud::Figures;
use jump_runs::replay::{EventKind, Playback};
use jump_runs::{RunId, RunTime};

pub use self::controls::watch;
use self::movers::Movers;
use self::playhead::{Motion, Playhead};
use self::shots::Shots;
use crate::command::Command;
use crate::display::{self, Modes, View, Widget};
use crate::game::{Feature, Game};
use crate::player::{self, Player, Switch};
use crate::spectate::{self, Camera, Figure};

const REPEAT: Switch = Switch { name: "rep_repeat", default: false };
const STATS: Switch = Switch { name: "repstats", default: false };
const BEHIND: Switch = Switch { name: "rview", default: false };
const MUTE_SPLITS: Switch = Switch { name: "mute_cprep", default: false };
/// Any faster, and shots and splits would only be a flood.
const FASTEST_WITH_EVENTS: f64 = 10.0;
const SPLITS_PER_FRAME: usize = 2;

/// Plays replays to players.
pub struct Viewer;

/// It ends when the viewer joins a team.
#[derive(Default)]
pub(super) struct Watching {
    session: Option<Session>,
    /// What was last asked for, while it loads.
    awaited: Option<super::Choice>,
}

struct Session {
    playback: Arc<Playback>,
    playhead: Playhead,
    shots: Shots,
    movers: Movers,
    /// The runner, in the view from behind.
    figure: Option<Figure>,
}

/// The replay that a player is watching, and the moment of it on their screen.
pub fn watching(game: &Game, slot: Slot) -> Option<(&Arc<Playback>, f64)> {
    session(&game.players[slot]).map(|session| (&session.playback, session.playhead.now()))
}

impl Feature for Viewer {
    fn commands(&self) -> &'static [Command] {
        controls::COMMANDS
    }

    fn widgets(&self) -> &'static [Widget] {
        hud::WIDGETS
    }

    fn attempt_ending(&self, game: &mut Game, slot: Slot) {
        if let Some(session) = game.players[slot].states.get_mut::<Watching>().session.take() {
            session.close(game);
        }
    }

    fn run_removed(&self, game: &mut Game, run: RunId) {
        for slot in game.players.present_slots() {
            if session(&game.players[slot]).is_some_and(|session| session.playback.header.run.id == run) {
                player::join(game, slot, None);
                game.tell(slot, "The run that you watched has been removed.");
            }
        }
    }

    fn intercept(&self, game: &mut Game, slot: Slot, command: &UserCmd, previous: &UserCmd) -> bool {
        let is_watching = session(&game.players[slot]).is_some();
        if is_watching {
            controls::obey_keys(game, slot, command, previous);
        }
        is_watching
    }

    fn view(&self, game: &mut Game, slot: Slot) {
        if session(&game.players[slot]).is_some() {
            play_frame(game, slot);
        }
    }

    fn hud_view(&self, game: &Game, view: &mut View) {
        let Some((playback, now)) = watching(game, view.viewer) else { return };
        let (pose, rates) = (playback.pose_at(now), playback.status_at(now).rates);
        *view = View {
            mode: Modes::REPLAY,
            figures: Figures {
                timer_ms: playback.timer_at(now),
                speed: pose.speed(),
                keys: pose.keys.bits(),
                fps: rates.fps(),
            },
            is_async: rates.is_async,
            ..*view
        };
    }
}

fn session(player: &Player) -> Option<&Session> {
    player.states.get::<Watching>().session.as_ref()
}

fn play_frame(game: &mut Game, slot: Slot) {
    let Some(mut session) = game.players[slot].states.get_mut::<Watching>().session.take() else { return };
    match session.playhead.advance(REPEAT.is_on(&game.players[slot])) {
        Motion::Ended => {
            session.close(game);
            crate::world::stop_showing(game, slot);
            game.tell(slot, "The replay is over.");
        }
        motion => {
            session.show(game, slot, motion);
            game.players[slot].states.get_mut::<Watching>().session = Some(session);
        }
    }
}

fn begin(game: &mut Game, slot: Slot, playback: Arc<Playback>) {
    player::join(game, slot, None);
    display::close_screen(game, slot);
    game.tell(slot, format!("Replaying {}.", super::title(game, &playback)));
    let playhead = Playhead::new(playback.first_moment(), playback.last_moment());
    let session = Session { playback, playhead, shots: Shots::default(), movers: Movers::default(), figure: None };
    game.players[slot].states.get_mut::<Watching>().session = Some(session);
}

impl Session {
    fn show(&mut self, game: &mut Game, slot: Slot, motion: Motion) {
        let now = self.playhead.now();
        let (pose, status) = (self.playback.pose_at(now), self.playback.status_at(now));
        let snap = match motion {
            Motion::Played { from } => self.playback.snaps_between(from, now),
            _ => true,
        };
        let is_playing = matches!(motion, Motion::Played { .. }) && (0.0..=2.0).contains(&self.playhead.speed());
        self.movers.show(game, slot, &self.playback, now, is_playing);
        let behind = BEHIND.is_on(&game.players[slot]);
        let gun = status.weapon.map(|weapon| game.engine.model(weapon.looks().view_model)).unwrap_or_default();
        let (origin, angles, view_height) = (pose.origin.into(), pose.view.into(), pose.view_height());
        let gun_frame = status.gun_frame(now).into();
        spectate::look_through(game, slot, Camera { origin, angles, view_height, gun, gun_frame, behind, snap });

        match (&self.figure, behind) {
            (None, true) => self.figure = Figure::for_one(game, slot),
            (Some(_), false) => self.figure.take().into_iter().for_each(|figure| figure.remove(game)),
            _ => {}
        }
        if let Some(figure) = &self.figure {
            figure.pose(game, &pose, now, snap);
        }

        match motion {
            Motion::Played { from } if self.playhead.speed() <= FASTEST_WITH_EVENTS => {
                self.playback
                    .events_between(from, now)
                    .take(shots::EVENTS_PER_FRAME)
                    .for_each(|event| shots::play(game, slot, &self.playback, event));
                self.tell_splits(game, slot, from);
            }
            Motion::Played { .. } => {}
            _ => self.shots.clear(game),
        }
        self.shots.show(game, slot, &self.playback, now);
    }

    fn tell_splits(&self, game: &mut Game, slot: Slot, from: f64) {
        if MUTE_SPLITS.is_on(&game.players[slot]) {
            return;
        }
        let splits = self.playback.splits();
        let passed = splits.partition_point(|&split| split <= from)
            ..splits.partition_point(|&split| split <= self.playhead.now());
        for index in passed.take(SPLITS_PER_FRAME) {
            let (moment, before) = (splits[index], index.checked_sub(1).map_or(0.0, |before| splits[before]));
            let status = self.playback.status_at(moment);
            let is_lap = self
                .playback
                .events_between(moment - 1.0, moment)
                .any(|event| matches!(event.kind, EventKind::Lap { .. }));
            let (name, tally) = if is_lap { ("Lap", status.laps) } else { ("Checkpoint", status.checkpoints) };
            let [time, split] = [moment, moment - before].map(|ms| RunTime::from_ms(ms as u32));
            game.tell(slot, format!("{name} {}/{} at {time} seconds (split {split})", tally.done, tally.total));
        }
    }

    fn close(mut self, game: &mut Game) {
        self.shots.clear(game);
        self.figure.into_iter().for_each(|figure| figure.remove(game));
    }
}
