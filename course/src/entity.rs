//! An entity of a map under construction.

use std::fmt::Display;

use crate::{Brush, Point};

/// Keys and values, and for a brush entity its shape.
#[derive(Clone, Debug)]
pub struct Entity {
    keys: Vec<(String, String)>,
    pub(crate) brushes: Vec<Brush>,
}

impl Entity {
    /// An entity with only a `classname`.
    pub fn new(class: &str) -> Self {
        Self { keys: vec![("classname".to_owned(), class.to_owned())], brushes: Vec::new() }
    }

    /// Sets `origin`. The brushes of an entity that has one are relative to it.
    pub fn at(self, [x, y, z]: Point) -> Self {
        self.key("origin", format_args!("{x} {y} {z}"))
    }

    /// Sets a key, replacing its earlier value. Nothing is escaped, so tests can write broken text.
    pub fn key(mut self, key: &str, value: impl Display) -> Self {
        match self.keys.iter_mut().find(|(name, _)| name == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.keys.push((key.to_owned(), value.to_string())),
        }
        self
    }

    /// Sets keys written as `speed=50 angle=-1`. An underscore at the start of a value makes the others spaces.
    pub fn keys(self, keys: &str) -> Self {
        keys.split_whitespace().fold(self, |entity, pair| {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            entity.key(key, value.strip_prefix('_').map_or(value.to_owned(), |words| words.replace('_', " ")))
        })
    }

    /// Adds a brush to the entity's model.
    pub fn brush(mut self, brush: Brush) -> Self {
        self.brushes.push(brush);
        self
    }

    /// Adds a plain box to the entity's model: a door's leaf, a trigger's extent.
    pub fn volume(self, mins: Point, maxs: Point) -> Self {
        self.brush(Brush::cuboid(mins, maxs))
    }

    pub(crate) fn class(&self) -> &str {
        &self.keys[0].1
    }

    /// The entity's block of the entity lump.
    pub(crate) fn text(&self) -> String {
        let lines = self.keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n"));
        format!("{{\n{}}}\n", lines.collect::<String>())
    }
}
