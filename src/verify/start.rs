//! Brings the map and the player to where a replay begins. The player gets there by spawning and waiting, unless
//! laps before a start line are left out.

use glam::Vec3;
use jump_ffi::{EntityId, MoveFlags, MoveState, Slot, UserCmd, units};
use jump_runs::replay::Beginning;
use jump_runs::{Rules, Team};

use super::{Case, Fault};
use crate::game::{self, Game};
use crate::level::FRAME;
use crate::player::HeldKeys;
use crate::run::{self, Timer};
use crate::weapon;
use crate::world::stored::Frozen;
use crate::world::{self, SpawnPoint, World};
use crate::{player, replay};

/// Ten of these make a frame.
const IDLE_MSEC: u8 = 10;
/// Once the player has lain still for so many frames, waiting longer changes nothing.
const FRAMES_TO_SETTLE: u32 = 12;
const MOST_FRAMES: u32 = 150;
/// Commands of other lengths end a fall at a slightly different height.
const LANDING_SLACK: f32 = 1.0;

pub(super) fn take_place(game: &mut Game, slot: Slot, case: &mut Case, backwards: bool) -> Result<(), Fault> {
    let (beginning, opening) = (&case.inputs.beginning, &case.opening);
    player::join(game, slot, None);
    world::reload(game);
    let restore = |game: &mut Game| {
        player::turn_to(game, slot);
        world::act(game, |scene| scene.restore(slot, &opening.world, backwards))
    };
    restore(game)?;

    let point = spawn_point(game, case)?;
    world::choose_side(game, slot, Some(opening.side.thaw()));
    (game.players[slot].input.angles, *game.players[slot].states.get_mut()) =
        (opening.angles, opening.used_triggers.thaw());
    if game.level.rules >= Rules::V2 {
        player::spawn_at(game, slot, Team::Hard, point.origin, point.angles, held_keys(case));
    } else {
        player::spawn_at(game, slot, Team::Hard, point.origin, point.angles * Vec3::Y, HeldKeys::default());
    }
    weapon::obey(game, slot, weapon::Order::Hand(opening.hand.thaw()));
    // A player can look wherever they like.
    game.players[slot].body.movement.delta_angles = beginning.delta_angles;

    game.players[slot].clock = case.sequel.clock();
    if let Some(underway) = &case.sequel.underway {
        restore(game)?;
        underway.give_to(&mut game.players[slot]);
        put_underway(game, slot, beginning)?;
    } else if beginning.skipped_ms == 0 {
        require_fresh_spawn(game.players[slot].body.move_state(), beginning)?;
    } else {
        wait(game, slot, beginning, &case.sequel.prelude, opening.angles)?;
        restore(game)?;
        *game.players[slot].states.get_mut() = opening.used_triggers.thaw();
        if replay::belongings(game, slot) != opening.belongings {
            case.doubt.get_or_insert("the player had gained or lost something while waiting at the start".to_owned());
        }
    }
    game.players[slot].clock = case.sequel.clock();
    game.level.frame = beginning.server_frame.min(u32::MAX / 2);
    replay::record_whole(game, slot);
    Ok(())
}

fn spawn_point(game: &Game, case: &Case) -> Result<SpawnPoint, Fault> {
    let beginning = &case.inputs.beginning;
    let yaw = beginning.delta_angles[1].wrapping_add(case.opening.angles[1]);
    let distance = |point: &SpawnPoint| between(units::to_eighths(point.origin), beginning.spawn);
    let turn = |point: &SpawnPoint| units::angle_to_short(point.angles.y).wrapping_sub(yaw).unsigned_abs();
    let points = game.states.get::<World>().spawn_points(case.opening.side.thaw());
    let points = points.map(|point| SpawnPoint { origin: world::spawn_origin(game, Some(Team::Hard), point), ..point });
    let nearest =
        points.min_by(|a, b| distance(a).total_cmp(&distance(b)).then(turn(a).cmp(&turn(b)))).unwrap_or_default();
    if distance(&nearest) > 0.0 {
        return Err(Fault::mismatch(0, distance(&nearest), "it does not start at a spawn point"));
    }
    Ok(nearest)
}

/// The replay's word is enough: a player is free to hold these through a `kill`, and gains by neither.
fn held_keys(case: &Case) -> HeldKeys {
    let beginning = &case.inputs.beginning;
    let jump = MoveFlags::from_bits_retain(beginning.pm_flags).contains(MoveFlags::JUMP_HELD);
    HeldKeys { jump, attack: case.replay.header.span.start == 0 }
}

fn require_fresh_spawn(fresh: MoveState, beginning: &Beginning) -> Result<(), Fault> {
    let Beginning { origin, velocity, pm_flags, pm_time, gravity, .. } = *beginning;
    if (origin, velocity, pm_flags, pm_time, gravity)
        != (fresh.origin, fresh.velocity, fresh.flags.bits(), fresh.time, fresh.gravity)
    {
        return Err(Fault::mismatch(0, between(origin, fresh.origin), "it does not begin as a player spawns"));
    }
    Ok(())
}

/// Takes the replay's word for where its player had walked to. The run counts only from a start line after that.
fn put_underway(game: &mut Game, slot: Slot, beginning: &Beginning) -> Result<(), Fault> {
    let (now, player) = (run::now(game), &mut game.players[slot]);
    player.timer.start(0, now);
    let body = &mut player.body;
    (body.origin, body.velocity) = (units::from_eighths(beginning.origin), units::from_eighths(beginning.velocity));
    (body.movement.flags, body.ground) = (MoveFlags::from_bits_retain(beginning.pm_flags), Some(EntityId::WORLD));
    game.place_player(slot);
    if !replay::can_resume(game, slot) {
        return Err(Fault::mismatch(0, 0.0, "it leaves out laps, and does not begin at a walk with plain gear"));
    }
    Ok(())
}

/// Makes up for the wait that the recording leaves out, and puts the player on the very spot that it names.
fn wait(game: &mut Game, slot: Slot, beginning: &Beginning, prelude: &[u8], angles: [i16; 3]) -> Result<(), Fault> {
    let frames = beginning.skipped_ms.div_ceil(FRAME.as_millis() as u32).min(MOST_FRAMES);
    game.states.get_mut::<World>().spare_waiting_player();
    for &msec in prelude {
        player::think(game, slot, UserCmd { msec, angles, ..UserCmd::default() });
    }
    let mut still_for = 0;
    for _ in 0..frames {
        for _ in 0..FRAME.as_millis() / u128::from(IDLE_MSEC) {
            player::think(game, slot, UserCmd { msec: IDLE_MSEC, angles, ..UserCmd::default() });
        }
        game::run_frame(game);
        player::turn_to(game, slot);
        still_for = if game.players[slot].body.velocity == Vec3::ZERO { still_for + 1 } else { 0 };
        if still_for == FRAMES_TO_SETTLE {
            break;
        }
    }

    let player = &mut game.players[slot];
    let distance = between(beginning.origin, player.body.move_state().origin);
    if beginning.velocity != [0; 3] || (prelude.is_empty() && !beginning.rests_below_spawn()) {
        return Err(Fault::mismatch(0, distance, "it does not begin at rest below its spawn point"));
    }
    if distance > LANDING_SLACK || !player.timer.is_waiting() {
        return Err(Fault::suspect("the replay begins where a fall from its spawn point does not end"));
    }
    player.timer = Timer::default();
    let body = &mut player.body;
    (body.origin, body.velocity) = (units::from_eighths(beginning.origin), Vec3::ZERO);
    body.movement.delta_angles = beginning.delta_angles;
    // Only a landing's pause may still be running, and that is never to the player's gain.
    body.movement.flags.set(MoveFlags::TIME_LAND, beginning.pm_time > 0);
    body.movement.time = beginning.pm_time;
    body.last_result = body.move_state();
    game.place_player(slot);
    Ok(())
}

/// The distance in map units.
pub(super) fn between(first: [i16; 3], second: [i16; 3]) -> f32 {
    units::from_eighths(first).distance(units::from_eighths(second))
}
