//! Joining a team, and spawning.

use glam::Vec3;
use jump_ffi::{Buttons, ModelIndex, MoveFlags, ServerFlags, Slot};
use jump_runs::Team;

use super::{Body, Mode, Player, movement, moving, skin};
use crate::command::{Args, Command, Outcome, Refusal};
use crate::game::{Feature, Game, Scope};
use crate::run::{self, Timer};
use crate::{FEATURES, display, each_feature};

/// Easy, Hard and spectator.
pub struct Teams;

/// The keys that stay down through `kill`, so that they are no fresh press. Classic's `Kill_Hard` leaves both alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeldKeys {
    pub jump: bool,
    pub attack: bool,
}

impl Feature for Teams {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(
                    &["team"],
                    "<easy|hard|spectator>",
                    "Joins Easy to practise or Hard to set times",
                    team,
                ),
                Command::player(&["observer", "spectate"], "", "Becomes a spectator", spectate),
                Command::player(&["kill"], "", "Starts again", kill),
            ]
        }
    }

    fn after_frame(&self, game: &mut Game, slot: Slot) {
        super::renaming::retry(game, slot);
        super::guest::announce_late_entry(game, slot);
    }

    fn map_loaded(&self, game: &mut Game) {
        skin::precache(game);
        game.engine.sound(movement::JUMP_SOUND);
    }
}

fn team(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let word = args.keyword(0);
    let team = match word.as_str() {
        "easy" | "red" => Some(Team::Easy),
        "hard" | "blue" => Some(Team::Hard),
        "spectator" | "spec" | "observer" => None,
        "" => return Err(format!("You are on {}.", team_name(game.players[slot].team)).into()),
        _ => return Err(Refusal::Usage),
    };
    let on_this_map = FEATURES.iter().find_map(|feature| feature.team_named(game, slot, &word));
    join(game, slot, on_this_map.or(team));
    Ok(())
}

fn spectate(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    join(game, slot, None);
    Ok(())
}

fn kill(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    game.players[slot].team.ok_or("Join a team first: \"team easy\" or \"team hard\".")?;
    let Player { body, input, .. } = &game.players[slot];
    let is_alive = body.mode != Mode::Dead;
    let held = HeldKeys {
        jump: is_alive && body.movement.flags.contains(MoveFlags::JUMP_HELD),
        attack: is_alive && input.buttons.contains(Buttons::ATTACK),
    };
    end_attempt(game, slot);
    begin_attempt(game, slot, true, held);
    Ok(())
}

/// A team as players see it written.
pub fn team_name(team: Option<Team>) -> &'static str {
    match team {
        Some(Team::Easy) => "Easy",
        Some(Team::Hard) => "Hard",
        None => "Spectator",
    }
}

/// Puts a player on a team, at the start; or makes them a spectator where they are.
pub fn join(game: &mut Game, slot: Slot, team: Option<Team>) {
    let permission =
        team.map_or(Ok(()), |team| FEATURES.iter().try_for_each(|feature| feature.permit_join(game, slot, team)));
    if permission.is_err() {
        return game.explain(game.players[slot].id.into(), permission);
    }
    end_attempt(game, slot);
    game.players[slot].team = team;
    skin::publish(game, slot);
    display::close_screen(game, slot);
    begin_attempt(game, slot, team.is_some(), HeldKeys::default());
}

/// Ends a player's attempt, and begins a new one at a spawn point.
pub fn spawn(game: &mut Game, slot: Slot) {
    end_attempt(game, slot);
    begin_attempt(game, slot, true, HeldKeys::default());
}

/// Puts a player on a team, at one particular spawn point.
pub fn spawn_at(game: &mut Game, slot: Slot, team: Team, origin: Vec3, angles: Vec3, held: HeldKeys) {
    end_attempt(game, slot);
    game.players[slot].team = Some(team);
    begin_attempt_at(game, slot, origin, angles, held);
}

/// A player arrives on a map as a spectator at the start.
pub(super) fn enter(game: &mut Game, slot: Slot) {
    skin::publish(game, slot);
    begin_attempt(game, slot, true, HeldKeys::default());
}

pub(super) fn end_attempt(game: &mut Game, slot: Slot) {
    if game.players[slot].is_present() {
        // A finish must not go down with the attempt.
        run::save_finish(game, slot);
        game.notify("attempt_ending", |feature, game| feature.attempt_ending(game, slot));
    }
    let player = &mut game.players[slot];
    player.timer = Timer::default();
    player.states.end(Scope::Attempt);
}

fn begin_attempt(game: &mut Game, slot: Slot, at_spawn_point: bool, held: HeldKeys) {
    movement::turn_to(game, slot);
    let Body { origin, view_angles, .. } = game.players[slot].body;
    let point = FEATURES.iter().filter(|_| at_spawn_point).find_map(|feature| feature.spawn_point(game, slot));
    let (origin, angles) = point.unwrap_or((origin, view_angles.with_z(0.0)));
    begin_attempt_at(game, slot, origin, angles, held);
}

fn begin_attempt_at(game: &mut Game, slot: Slot, origin: Vec3, angles: Vec3, held: HeldKeys) {
    movement::turn_to(game, slot);
    super::set_clock(game, slot);
    let player = &mut game.players[slot];
    let plays = player.team.is_some();
    player.body = Body { mode: if plays { Mode::Walking } else { Mode::Flying }, ..Body::default() };
    player.body.movement.gravity = jump_ffi::units::wrap_to_i16(game.level.map.msets.gravity as f32);
    player.body.movement.flags.set(MoveFlags::JUMP_HELD, held.jump);
    if held.attack {
        player.timer.hold_attack();
    }

    game.engine.set_flags(slot.entity(), if plays { ServerFlags::empty() } else { ServerFlags::NO_CLIENT });
    let mut state = game.engine.body_mut(slot);
    *state = jump_ffi::EntityState::default();
    (state.model, state.skin) = (if plays { ModelIndex::PLAYER } else { ModelIndex::NONE }, slot.index() as i32);
    drop(state);
    let player = &mut game.players[slot];
    player.body.origin = origin;
    player.body.face(angles, &player.input);
    moving::spawned(game, slot);
    each_feature(|feature| feature.spawned(game, slot));
}
