//! Where players start.

use glam::Vec3;
use jump_ffi::{Contents, Slot};
use jump_mapfile::{Class, Entity, Role};
use jump_runs::{Rules, Team};

use super::time::Dice;
use super::{Side, World};
use crate::game::Game;
use crate::player::Body;

/// An `info_teleport_destination` stands this far above its origin.
pub(super) const DESTINATION_LIFT: Vec3 = Vec3::new(0.0, 0.0, 16.0);

/// A player's origin and view as they spawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpawnPoint {
    pub origin: Vec3,
    pub angles: Vec3,
}

#[derive(Debug, Default)]
pub(super) struct SpawnPoints {
    /// Never empty once the map is loaded.
    usual: Vec<SpawnPoint>,
    red: Vec<SpawnPoint>,
    blue: Vec<SpawnPoint>,
    is_makeshift: bool,
    dice: Dice,
}

/// How a player came to be where they start.
#[derive(Default)]
pub(super) struct Arrival {
    /// The team of their latest spawn.
    team: Option<Team>,
    /// The side that they asked for on a flag map.
    side: Option<Side>,
}

impl SpawnPoints {
    pub fn of(entities: &[Entity]) -> Self {
        let of_class = |class| entities.iter().filter(move |entity| entity.class() == Some(class));
        let all = |class| of_class(class).map(SpawnPoint::above).collect::<Vec<_>>();
        // A named start is where a single-player game comes back from another map.
        let start = of_class(Class::PlayerStart).min_by_key(|start| start.get("targetname").is_some());
        let is_info = |entity: &&Entity| {
            entity.classname().contains("info_") && entity.class().is_none_or(|class| class.role() != Role::Ignored)
        };
        let (mut usual, red, blue) = (all(Class::PlayerDeathmatch), all(Class::PlayerTeam2), all(Class::PlayerTeam1));
        let is_makeshift = usual.is_empty() && start.is_none() && red.is_empty() && blue.is_empty();
        if usual.is_empty() {
            usual.push(
                start.or_else(|| entities.iter().find(is_info)).map_or_else(SpawnPoint::default, SpawnPoint::above),
            );
        }
        Self { usual, red, blue, is_makeshift, dice: Dice::default() }
    }

    pub fn is_makeshift(&self) -> bool {
        self.is_makeshift
    }
}

impl SpawnPoint {
    fn above(entity: &Entity) -> Self {
        let lift = if entity.class() == Some(Class::TeleportDestination) { DESTINATION_LIFT } else { Vec3::ZERO };
        Self { origin: entity.origin() + lift + Vec3::Z * 10.0, angles: entity.angles() }
    }
}

impl World {
    /// Every place where a player of this side can spawn.
    pub fn spawn_points(&self, side: Side) -> impl Iterator<Item = SpawnPoint> {
        let points = &self.spawn_points;
        points.usual.iter().chain(if side == Side::Red { &points.red } else { &points.blue }).copied()
    }
}

/// Picks where a player's origin is when they spawn, and where they look.
///
/// A side's own points serve for the first spawn after joining, and always on a flag map.
pub fn spawn_point(game: &mut Game, slot: Slot) -> (Vec3, Vec3) {
    let (side, team) = (side_of(game, slot), game.players[slot].team);
    let has_joined = std::mem::replace(&mut game.players[slot].states.get_mut::<Arrival>().team, team) != team;
    let world = game.states.get_mut::<World>();
    let prefers_own = team.is_some() && (has_joined || world.is_flag_map());
    let SpawnPoints { usual, red, blue, dice, .. } = &mut world.spawn_points;
    let own = if side == Side::Red { red } else { blue };
    let choices = if prefers_own && !own.is_empty() { own } else { usual };
    let point = choices.get(dice.below(choices.len().max(1))).copied().unwrap_or_default();
    (spawn_origin(game, team, point), point.angles)
}

/// Where a spawn point puts a player. With `ezmode`, classic's `Kill_Hard` drops them as `M_droptofloor` does.
pub fn spawn_origin(game: &Game, team: Option<Team>, point: SpawnPoint) -> Vec3 {
    if game.level.rules < Rules::V2 || !game.level.msets().ezmode || team != Some(Team::Hard) {
        return point.origin;
    }
    let from = point.origin + Vec3::Z;
    let floor = game.engine.trace(from, Body::STANDING, from - Vec3::Z * 256.0, None, Contents::MASK_PLAYER_SOLID);
    if floor.fraction == 1.0 || floor.all_solid { from } else { floor.end }
}

/// Notes the side that a player asks for, if any. True if that means something here: on a flag map, both rank.
pub fn choose_side(game: &mut Game, slot: Slot, side: Option<Side>) -> bool {
    let side = side.filter(|_| game.states.get::<World>().is_flag_map());
    game.players[slot].states.get_mut::<Arrival>().side = side;
    side.is_some()
}

pub(super) fn side_of(game: &Game, slot: Slot) -> Side {
    let player = &game.players[slot];
    let usual = if player.team == Some(Team::Easy) { Side::Red } else { Side::Blue };
    player.states.get::<Arrival>().side.unwrap_or(usual)
}
