//! Films the map while a replay plays on it, for a demo.

use std::collections::BTreeMap;

use glam::Vec3;
use jump_ffi::{Buttons, EntityId, RenderFlags, ServerFlags, Slot, UserCmd, cs, units};
use jump_runs::replay::{Keys, MAX_RUN_MS, Replay, Stance};
use jump_runs::scene::{Change, Changed, Look, MAX_CHANGES, Scene};
use jump_runs::{Team, text};

use super::{claims, rerun, start};
use crate::game::{self, Game};
use crate::player::{self, Mode};
use crate::replay;
use crate::world::{self, World};

/// A frame's worth of a path is walked in five such commands.
const STEP_MS: u8 = 20;
const STEPS_PER_FRAME: u32 = 5;
/// By then items have fallen and trains have set out.
const FRAMES_TO_SETTLE: u32 = 10;
/// As many light styles as a client has.
const LIGHT_STYLES: u16 = 256;

/// The scene so far, while a replay is being filmed.
#[derive(Default)]
pub(super) struct Camera(Option<Box<Roll>>);

#[derive(Default)]
struct Roll {
    scene: Scene,
    things: BTreeMap<u16, Look>,
    settings: BTreeMap<u16, Vec<u8>>,
    /// While the replay's own commands run: where their clock has the timer's zero.
    zero_at: Option<u32>,
}

/// A run that verifies is filmed as it happened. Any other path is walked, and sets off whatever it touches.
pub(super) fn film(game: &mut Game, slot: Slot, replay: &Replay) -> Scene {
    let is_exact = [false, true].into_iter().any(|backwards| {
        let Ok(mut case) = claims::admit(game, slot, replay) else { return false };
        start::take_place(game, slot, &mut case, backwards).is_ok() && {
            load_roll(game, slot, replay, Some(replay.header.span.zero_at));
            rerun::play(game, slot, &mut case).is_ok()
        }
    });
    if !is_exact {
        game.level.must_share_world = true;
        *game.states.get_mut() = Camera(None);
        player::join(game, slot, None);
        world::reload(game);
        (0..FRAMES_TO_SETTLE).for_each(|_| game::run_frame(game));
        player::join(game, slot, Some(Team::Hard));
        load_roll(game, slot, replay, None);
    }
    game.states.get_mut::<Camera>().0.iter_mut().for_each(|roll| roll.zero_at = None);
    walk(game, slot, replay, if is_exact { replay.finish_moment() } else { replay.first_moment() });
    game.states.get_mut::<Camera>().0.take().map(|roll| roll.scene).unwrap_or_default()
}

/// Takes a picture of the frame that has just run among a replay's own commands.
pub(super) fn note_frame(game: &mut Game, slot: Slot) {
    if let Some(zero_at) = game.states.get::<Camera>().0.as_ref().and_then(|roll| roll.zero_at) {
        let at = replay::latest_sample(&game.players[slot]).map_or(0, |sample| sample.at);
        take_picture(game, slot, f64::from(at) - f64::from(zero_at));
    }
}

fn load_roll(game: &mut Game, slot: Slot, replay: &Replay, zero_at: Option<u32>) {
    *game.states.get_mut() = Camera(Some(Box::new(Roll { zero_at, ..Roll::default() })));
    take_picture(game, slot, f64::from(i32::MIN).max(replay.moment_of(0) - 1000.0));
}

fn walk(game: &mut Game, slot: Slot, replay: &Replay, from_ms: f64) {
    let frame_ms = f64::from(u32::from(STEP_MS) * STEPS_PER_FRAME);
    let frames = ((replay.last_moment() - from_ms).min(MAX_RUN_MS.into()) / frame_ms).ceil() as u32;
    let mut ms = from_ms;
    for _ in 0..frames {
        // So that the tick of a world of their own falls after the last step, as a frame does.
        game.players[slot].clock = player::Clock { ms: -i16::from(STEP_MS), look_ahead: 0 };
        for _ in 0..STEPS_PER_FRAME {
            step(game, slot, replay, ms);
            ms += f64::from(STEP_MS);
        }
        // A mover that is a little out of step with the path must not be blocked by the body.
        game.players[slot].body.mode = Mode::Flying;
        game::run_frame(game);
        take_picture(game, slot, ms);
    }
}

/// Puts the player on the path, and lets one command carry them along it.
fn step(game: &mut Game, slot: Slot, replay: &Replay, ms: f64) {
    /// Enough to press against a button.
    const FORWARD: i16 = 200;
    if game.players[slot].body.mode == Mode::Dead {
        player::spawn(game, slot);
    }
    let pose = replay.pose_at(ms);
    let body = &mut game.players[slot].body;
    (body.mode, body.origin, body.velocity) = (Mode::Walking, pose.origin.into(), pose.velocity.into());
    (body.movement.delta_angles, body.movement.time) = ([0; 3], 0);
    let command = UserCmd {
        msec: STEP_MS,
        angles: pose.view.map(units::angle_to_short),
        forward: if pose.keys.contains(Keys::FORWARD) { FORWARD } else { 0 },
        up: -i16::from(pose.stance.contains(Stance::DUCKED)),
        buttons: if pose.keys.contains(Keys::ATTACK) { Buttons::ATTACK } else { Buttons::empty() },
        ..UserCmd::default()
    };
    game.place_player(slot);
    player::think(game, slot, command);
}

fn take_picture(game: &mut Game, slot: Slot, ms: f64) {
    player::turn_to(game, slot);
    let Some(mut roll) = game.states.get_mut::<Camera>().0.take() else { return };
    if roll.scene.changes.len() < MAX_CHANGES {
        roll.note(game, slot, ms as i32);
    }
    game.states.get_mut::<Camera>().0 = Some(roll);
}

impl Roll {
    fn note(&mut self, game: &Game, slot: Slot, ms: i32) {
        let entities = game.states.get::<World>().entities();
        let look = |id: EntityId| Some((id.index() as u16, look_of(game, slot, id, &mut self.scene)?));
        let things: BTreeMap<u16, Look> = entities.filter_map(look).collect();
        let gone = self.things.keys().filter(|number| !things.contains_key(number)).map(|&number| (number, None));
        let changed = things.iter().filter(|(number, look)| self.things.get(number) != Some(look));
        let changes = gone.chain(changed.map(|(&number, &look)| (number, Some(look))));
        self.scene.changes.extend(changes.map(|(number, look)| Change { ms, what: Changed::Thing(number, look) }));
        self.things = things;

        for index in
            [cs::NAME, cs::SKY, cs::SKY_AXIS, cs::SKY_ROTATE].into_iter().chain(cs::LIGHTS..cs::LIGHTS + LIGHT_STYLES)
        {
            let value = configstring(game, slot, index);
            if self.settings.get(&index).map_or(!value.is_empty(), |old| *old != value) {
                self.scene.changes.push(Change { ms, what: Changed::Setting(index, text::from_bytes(&value)) });
                self.settings.insert(index, value);
            }
        }
    }
}

/// `None` for an entity that the player neither sees nor hears.
fn look_of(game: &Game, slot: Slot, id: EntityId, scene: &mut Scene) -> Option<Look> {
    let engine = &game.engine;
    let state = engine.state(id).filter(|_| !engine.flags(id).contains(ServerFlags::NO_CLIENT))?;
    let name = |first: u16, index: u8| text::from_bytes(&configstring(game, slot, first + u16::from(index)));
    let end = state.render.contains(RenderFlags::BEAM).then(|| units::to_eighths(state.old_origin));
    let look = Look {
        model: if end.is_some() { 0 } else { scene.model(&name(cs::MODELS, state.model.get())) },
        sound: scene.sound(&name(cs::SOUNDS, state.sound.get())),
        frame: state.frame as u16,
        skin: state.skin,
        effects: state.effects.bits(),
        render: state.render.bits(),
        origin: units::to_eighths(state.origin),
        angles: state.angles.to_array().map(units::angle_to_short),
        end,
        centre: units::to_eighths(engine.linked_bounds(id).map_or(Vec3::ZERO, |bounds| bounds.center())),
    };
    (look.model != 0 || look.sound != 0 || look.effects != 0 || end.is_some()).then_some(look)
}

/// As the player's client has it: lights and checkpoint brushes differ from player to player.
fn configstring(game: &Game, slot: Slot, index: u16) -> Vec<u8> {
    let own = game.players[slot].output.strings.get(index);
    own.map_or_else(|| game.engine.configstring(index), <[u8]>::to_vec)
}
