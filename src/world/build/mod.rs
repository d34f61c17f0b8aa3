//! Makes the world from a map's entities. An entity that cannot be made is left out, with a warning.

mod classes;
mod teams;

pub use classes::box_shape;
use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use jump_ffi::{Bounds, Engine, MAX_EDICTS, Solid};
use jump_mapfile::{Class, Entity, LoadedMap, Role, Warning, bearing_on_play, broken_targets, describe_unknown_class};
use jump_runs::{MapName, Rules};

use super::draft::{Built, Draft};
use super::item::Appears;
use super::kind::Kind;
use super::spawn::SpawnPoints;
use super::thing::{Fixture, Name, Presence, Thing};
use super::time::frames;
use super::trigger::Teleporter;
use super::{Scene, ThingId, World};
use crate::level::Level;
use crate::player::Players;

/// Entities left for projectiles, markers and ghosts.
const SPARE_ENTITIES: usize = 64;
/// Far more than any map has that an engine can load, and well within a [`ThingId`].
const MOST_ENTITIES: usize = 16_000;

/// Ways to find things without going through them all.
#[derive(Default)]
pub(super) struct Index {
    pub by_entity: Vec<Option<ThingId>>,
    /// By [`Name`].
    pub lists: Vec<Vec<ThingId>>,
    /// Those that can take a turn in a frame, that can fall, and that can be shot.
    pub actors: Vec<ThingId>,
    pub falling: Vec<ThingId>,
    pub damageable: Vec<ThingId>,
    pub checkpoint_brushes: Vec<ThingId>,
    pub buttons: Vec<ThingId>,
    pub portals: Vec<ThingId>,
    /// The triggers that something else can switch on or off.
    pub switched_triggers: Vec<ThingId>,
    pub has_one_shot_pads: bool,
    pub is_flag_map: bool,
}

struct Builder<'a> {
    scene: Scene<'a>,
    name: &'a MapName,
    map: &'a LoadedMap,
    names: BTreeMap<String, Name>,
    teams: BTreeMap<String, Vec<ThingId>>,
    room: usize,
    warnings: Vec<Warning>,
}

impl World {
    /// Spawns a map. Also returns what to tell the admin.
    pub(super) fn load(engine: &mut Engine, players: &mut Players, level: &Level) -> (Self, Vec<Warning>) {
        let Level { name, map, physics, rules, .. } = level;
        let seed = engine.now().as_nanos() as u64;
        let mut world = Self {
            rules: *rules,
            msets: map.msets.clone(),
            max_velocity: physics.max_velocity.abs(),
            seed,
            ..Self::default()
        };
        world.index.is_flag_map =
            map.entities.iter().any(|entity| matches!(entity.class(), Some(Class::FlagTeam1 | Class::FlagTeam2)));
        world.has_red_key = map.entities.iter().any(|entity| entity.class() == Some(Class::KeyRed));
        world.show.area_portals = map.area_portals;
        // So that no command has to allocate.
        world.notices.reserve(64);
        world.displaced.reserve(64);
        world.found.reserve(MAX_EDICTS);

        world.loose.delayed.reserve(64);
        world.spawn_points = SpawnPoints::of(&map.entities);
        let mut builder = Builder {
            room: (MAX_EDICTS - 1 - SPARE_ENTITIES).saturating_sub(engine.max_clients()),
            scene: Scene { world: &mut world, engine, players },
            name,
            map,
            names: BTreeMap::new(),
            teams: BTreeMap::new(),
            warnings: Vec::new(),
        };
        builder.build();
        let warnings = builder.warnings;
        world.moved_in = vec![None; world.things.len()];
        world.take_kind(engine, level.must_share_world);
        (world, warnings)
    }
}

impl Builder<'_> {
    /// What bears on play comes first: it gets the engine's entities if they run out, and its ids do not depend on
    /// the decoration.
    fn build(&mut self) {
        let entities = &self.map.entities[..self.map.entities.len().min(MOST_ENTITIES)];
        if let Some(first_surplus) = self.map.entities.get(MOST_ENTITIES) {
            self.warn(
                first_surplus,
                format!("and all that follow are left out: the limit is {MOST_ENTITIES} entities"),
            );
        }
        let with_bearing = || entities.iter().zip(bearing_on_play(&self.map.entities));
        let (in_play, for_show): (Vec<_>, Vec<_>) = with_bearing().partition(|&(_, bears)| bears);
        in_play.into_iter().for_each(|(entity, _)| self.add_entity(entity));
        self.form_teams();
        self.equip_doors();
        self.scene.world.in_play = self.scene.world.things.len();
        self.scene.world.as_loaded = self.scene.world.things.clone();
        self.scene.world.as_settled = self.scene.world.things.clone();

        for_show.into_iter().for_each(|(entity, _)| self.add_entity(entity));
        self.connect_signs();
        self.make_index();
        for index in 0..self.scene.world.in_play {
            self.scene.open_starting_portals(ThingId(index as u16));
        }
        self.warn_of_gaps();
    }

    fn add_entity(&mut self, entity: &Entity) {
        let Some(class) = entity.class() else {
            // It does nothing, but can be a destination.
            if entity.get("targetname").is_some() {
                self.add(entity, |_| Ok(Kind::Inert));
            }
            return;
        };
        let is_only_for_the_compiler =
            class == Class::Light && entity.get("targetname").is_none() && entity.int("style") < 100;
        if class.role() == Role::Ignored || is_only_for_the_compiler {
            return;
        }
        let Some(id) = self.add(entity, |draft| classes::build(draft, class)) else { return };
        if let Some(team) = entity.get("team") {
            self.teams.entry(team.to_owned()).or_default().push(id);
        }
        if let Kind::Plat(plat) = self.scene.world.things[id.index()].kind {
            self.add_sensor(entity, Kind::PlatSensor { plat: id }, plat.sensor);
        } else if class == Class::Teleporter {
            self.add_sensor(entity, Teleporter::sensor(entity), Teleporter::ABOVE_PAD.at(entity.origin()));
        } else if class == Class::Spawner {
            self.stock_spawner(entity, id);
        }
    }

    /// A trigger that belongs to `owner`, and goes to the same target.
    fn add_sensor(&mut self, owner: &Entity, kind: Kind, bounds: Bounds) {
        self.add(&part_of(owner, "sensor", "target"), |draft| draft.shape(bounds, Solid::Trigger).and(Ok(kind)));
    }

    fn stock_spawner(&mut self, spawner: &Entity, id: ThingId) {
        let class = spawner.get("target").and_then(Class::from_name);
        let Some(class) = class.filter(|class| {
            matches!(class.role(), Role::Item | Role::Point | Role::Cosmetic) && *class != Class::Worldspawn
        }) else {
            return self.warn(spawner, "makes nothing: its \"target\" must be the class of an item or point entity");
        };
        let made = self.add(&part_of(spawner, class.name(), "origin"), |draft| {
            let mut kind = classes::build(draft, class)?;
            if let Kind::Item(item) = &mut kind {
                item.appears = Appears::Never;
            }
            draft.hide_if(true);
            Ok(kind)
        });
        let spawner = &mut self.scene.world.things[id.index()].kind;
        if let (Some(thing), Kind::Spawner { made, .. }) = (made, spawner) {
            *made = thing;
        }
    }

    /// Makes one thing. If that fails it still takes its id.
    fn add(&mut self, keys: &Entity, build: impl FnOnce(&mut Draft) -> Built) -> Option<ThingId> {
        let id = ThingId(self.scene.world.things.len() as u16);
        let fixture = self.fixture(keys);
        let (origin, angles) = (keys.origin(), keys.angles());
        let Scene { world, engine, .. } = &mut self.scene;
        let mut draft = Draft {
            keys,
            msets: &world.msets,
            engine,
            thing: Thing {
                kind: Kind::Inert,
                origin,
                angles,
                presence: Presence::Present,
                due: None,
                activator: None,
                health: None,
                fall: None,
            },
            fixture,
            rules: world.rules,
            is_flag_map: world.index.is_flag_map,
            id,
            show: &mut world.show,
            room: &mut self.room,
        };
        let built = build(&mut draft);
        let Draft { mut thing, mut fixture, .. } = draft;
        match built {
            Ok(kind) => {
                thing.kind = kind;
                debug_assert_eq!(kind.behaviour().omission(&thing, &fixture), None, "a hook of {}", keys.classname());
            }
            Err(_) => {
                // Scenery that cannot be seen or heard still has its place, and so is a destination.
                let is_scenery = fixture.class.is_some_and(|class| class.role() == Role::Cosmetic);
                if !is_scenery || world.rules < Rules::V2 {
                    (thing.presence, thing.origin) = (Presence::Removed, Vec3::ZERO);
                }
                if let Some(entity) = fixture.entity.take() {
                    engine.free(entity);
                    self.room += 1;
                }
            }
        }
        world.things.push(thing);
        world.fixtures.push(fixture);
        world.sync(engine, id);
        if let Some(Name(list)) = self.name_in(keys, "targetname") {
            self.scene.world.index.lists[list].push(id);
        }
        built.inspect_err(|refusal| self.warn(keys, refusal)).ok().and(Some(id))
    }

    fn fixture(&mut self, keys: &Entity) -> Fixture {
        let class = keys.class();
        Fixture {
            class,
            flags: keys.flags(),
            is_named: keys.get("targetname").is_some(),
            target: self.name_in(keys, "target").filter(|_| !class.is_some_and(Class::target_is_keyword)),
            kill_target: self.name_in(keys, "killtarget"),
            path_target: self.name_in(keys, "pathtarget"),
            delay: Some(keys.float("delay")).filter(|&delay| delay != 0.0).map(frames),
            message: keys.bytes("message").map(Vec::into_boxed_slice),
            ..Fixture::default()
        }
    }

    fn name_in(&mut self, keys: &Entity, key: &str) -> Option<Name> {
        let name = keys.get(key)?.to_ascii_lowercase();
        Some(*self.names.entry(name).or_insert_with(|| self.scene.world.index.add_list(Vec::new())))
    }

    fn make_index(&mut self) {
        let World { things, fixtures, index, .. } = self.scene.world;
        index.by_entity = vec![None; MAX_EDICTS];
        for (id, (thing, fixture)) in (0..).map(ThingId).zip(things.iter().zip(fixtures.iter())) {
            if let Some(entity) = fixture.entity {
                index.by_entity[entity.index()] = Some(id);
            }
            index.actors.extend(thing.kind.takes_turns().then_some(id));
            index.falling.extend(thing.kind.behaviour().fell.and(Some(id)));
            index.damageable.extend(thing.health.and(Some(id)));
            index.buttons.extend(matches!(thing.kind, Kind::Button(_)).then_some(id));
            index.portals.extend((fixture.class == Some(Class::AreaPortal)).then_some(id));
            index.switched_triggers.extend((fixture.is_named && fixture.solid == Solid::Trigger).then_some(id));
            index.has_one_shot_pads |= matches!(thing.kind, Kind::Pad(pad) if pad.works_once);
            index.checkpoint_brushes.extend(matches!(thing.kind, Kind::CheckpointBrush(_)).then_some(id));
        }
    }

    fn warn_of_gaps(&mut self) {
        let mut seen = BTreeSet::new();
        for entity in
            self.map.entities.iter().filter(|entity| entity.class().is_none() && seen.insert(entity.classname()))
        {
            let message = format!("{}; it does nothing", describe_unknown_class(entity.classname()));
            self.warnings.push(Warning { message, ..entity.warning(self.name, "") });
        }
        self.warnings.extend(broken_targets(self.name, &self.map.entities));
        if self.scene.world.spawn_points.is_makeshift() {
            self.warn(&self.map.entities[0], "has no spawn point; add an info_player_start");
        }
    }

    fn warn(&mut self, entity: &Entity, problem: impl std::fmt::Display) {
        self.warnings.push(entity.warning(self.name, problem));
    }
}

impl Index {
    fn add_list(&mut self, things: Vec<ThingId>) -> Name {
        self.lists.push(things);
        Name(self.lists.len() - 1)
    }
}

/// An entity that the game adds for `owner`, with one of its keys. Warnings point to the owner's line.
fn part_of(owner: &Entity, classname: &str, key: &str) -> Entity {
    let mut part = Entity::new(classname);
    (part.source, part.line) = (owner.source, owner.line);
    owner.get(key).map_or(part.clone(), |value| part.with(key, value))
}
