//! A map under construction.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Brush, Entity, Lighting, Point, compile};

const WALL_THICKNESS: i32 = 16;

/// A map: world brushes, entities and light.
#[derive(Clone, Debug)]
pub struct Course {
    name: String,
    pub(crate) world: Entity,
    pub(crate) entities: Vec<Entity>,
    pub(crate) lighting: Option<Lighting>,
}

impl Course {
    /// A map with nothing in it, not even a spawn point.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), world: Entity::new("worldspawn"), entities: Vec::new(), lighting: None }
    }

    /// A corridor that takes 2.984 s when forward is held at 300 in 8 ms commands.
    pub fn lane() -> Self {
        Self::new("lane")
            .walls([-128, -128, 0], [1028, 128, 512])
            .spawn([0, 0, 25], 0)
            .point("weapon_railgun", [900, 0, 24])
    }

    /// A hall to furnish, without a finish: 2048 units each way from the origin and 1024 high, with
    /// the floor at height 0 and a spawn point at the origin that faces +x.
    pub fn room(name: &str) -> Self {
        Self::new(name).walls([-2048, -2048, 0], [2048, 2048, 1024]).spawn([0, 0, 25], 0)
    }

    /// The map's name, without folder or extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same map under another name.
    pub fn named(mut self, name: &str) -> Self {
        name.clone_into(&mut self.name);
        self
    }

    /// Encloses the space between two corners with a floor, a ceiling and four walls.
    pub fn walls(self, mins: Point, maxs: Point) -> Self {
        self.walls_with(mins, maxs, |slab| slab)
    }

    /// Like [`Self::walls`], with each of the six slabs passed through `finish`.
    pub fn walls_with(mut self, mins: Point, maxs: Point, finish: impl Fn(Brush) -> Brush) -> Self {
        for axis in 0..3 {
            for (start, inward) in [(mins[axis] - WALL_THICKNESS, 1), (maxs[axis], -1)] {
                let mut low = mins.map(|value| value - WALL_THICKNESS);
                let mut high = maxs.map(|value| value + WALL_THICKNESS);
                (low[axis], high[axis]) = (start, start + WALL_THICKNESS);
                self = self.brush(finish(Brush::cuboid(low, high)).seen_only_from(axis, inward));
            }
        }
        self
    }

    /// Adds a brush to the world.
    pub fn brush(mut self, brush: Brush) -> Self {
        self.world.brushes.push(brush);
        self
    }

    /// Adds a plain solid box to the world.
    pub fn block(self, mins: Point, maxs: Point) -> Self {
        self.brush(Brush::cuboid(mins, maxs))
    }

    /// Adds an entity. Those with brushes get the models `*1`, `*2`... in the order added.
    pub fn entity(mut self, entity: Entity) -> Self {
        self.entities.push(entity);
        self
    }

    /// Adds an entity that needs only a class and an origin.
    pub fn point(self, class: &str, origin: Point) -> Self {
        self.entity(Entity::new(class).at(origin))
    }

    /// Adds an `info_player_start`. A standing player's origin is 24 above the floor.
    pub fn spawn(self, origin: Point, yaw: i32) -> Self {
        self.entity(Entity::new("info_player_start").at(origin).key("angle", yaw))
    }

    /// Removes every entity of a class, for instance to replace a fixture's spawn point or finish.
    pub fn without(mut self, class: &str) -> Self {
        self.entities.retain(|entity| entity.class() != class);
        self
    }

    /// Sets a worldspawn key, such as `mset` or `message`.
    pub fn world_key(mut self, key: &str, value: impl Display) -> Self {
        self.world = self.world.key(key, value);
        self
    }

    /// Bakes lightmaps. Without this call the map is fully bright.
    pub fn lit(mut self, lighting: Lighting) -> Self {
        self.lighting = Some(lighting);
        self
    }

    /// Compiles the map. The same course always gives the same bytes.
    pub fn to_bsp(&self) -> Vec<u8> {
        compile::bsp(self)
    }

    /// Writes `maps/<name>.bsp` under a game folder, and returns that file's path.
    pub fn write_into(&self, game_folder: &Path) -> io::Result<PathBuf> {
        let maps = game_folder.join("maps");
        fs::create_dir_all(&maps)?;
        let path = maps.join(format!("{}.bsp", self.name));
        fs::write(&path, self.to_bsp())?;
        Ok(path)
    }
}
