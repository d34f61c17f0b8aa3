//! One block of entity text, and its keys read as the game reads them.

pub(crate) mod keys;
mod parse;
mod strict;
mod tokens;

use std::fmt;

use glam::Vec3;
use jump_runs::MapName;

pub(crate) use parse::parse;
pub(crate) use strict::parse_strictly;

use crate::{Class, Warning, number, text};

/// The keys and values of one entity. Keys are lower case, and the last of equal keys wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    pairs: Vec<(String, String)>,
    /// The file that it came from.
    pub source: Source,
    /// The line of its opening brace.
    pub line: u32,
}

/// Where an entity is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The map's own text.
    Bsp,
    /// `mapsent/<map>.ent`.
    Replacement,
    /// `ent/<map>.add`.
    Added,
}

impl Source {
    /// The file's name, relative to the jump folder.
    pub fn file(self, map: &MapName) -> String {
        match self {
            Self::Bsp => format!("maps/{map}.bsp"),
            Self::Replacement => format!("mapsent/{map}.ent"),
            Self::Added => format!("ent/{map}.add"),
        }
    }
}

impl Entity {
    /// A new entity for `ent/<map>.add`.
    pub fn new(classname: &str) -> Self {
        Self { pairs: Vec::new(), source: Source::Added, line: 0 }.with("classname", classname)
    }

    /// The class name as written, or nothing.
    pub fn classname(&self) -> &str {
        self.get("classname").unwrap_or_default()
    }

    /// The class, if the game knows it.
    pub fn class(&self) -> Option<Class> {
        Class::from_name(self.classname())
    }

    /// The value of one of the game's keys, as written. [`Self::pairs`] has any others.
    pub fn get(&self, key: &str) -> Option<&str> {
        debug_assert!(keys::form_of(key).is_some(), "\"{key}\" is read, but is not in KEYS");
        self.pairs().find(|&(name, _)| name == key).map(|(_, value)| value)
    }

    /// Text for the engine: `\n` is a line break, and any other escape is one backslash.
    pub fn bytes(&self, key: &str) -> Option<Vec<u8>> {
        let mut written = text::to_bytes(self.get(key)?).into_iter();
        let mut bytes = Vec::new();
        while let Some(byte) = written.next() {
            let line_break = byte == b'\\' && written.next() == Some(b'n');
            bytes.push(if line_break { b'\n' } else { byte });
        }
        Some(bytes)
    }

    /// An integer key; 0 if absent. A fraction is lost.
    pub fn int(&self, key: &str) -> i32 {
        self.get(key).and_then(number::leading_int).map_or(0, |(value, _)| value)
    }

    /// An integer key whose default also replaces an explicit 0.
    pub fn int_or(&self, key: &str, default: i32) -> i32 {
        Some(self.int(key)).filter(|&value| value != 0).unwrap_or(default)
    }

    /// A decimal key; 0 if absent.
    pub fn float(&self, key: &str) -> f32 {
        self.get(key).and_then(number::leading_float).map_or(0.0, |(value, _)| value)
    }

    /// A decimal key whose default also replaces an explicit 0.
    pub fn float_or(&self, key: &str, default: f32) -> f32 {
        Some(self.float(key)).filter(|&value| value != 0.0).unwrap_or(default)
    }

    /// A key of three numbers; missing ones are 0.
    pub fn vector(&self, key: &str) -> Vec3 {
        self.get(key).map_or(Vec3::ZERO, |value| number::vector(value).0)
    }

    /// Where the entity stands.
    pub fn origin(&self) -> Vec3 {
        self.vector("origin")
    }

    /// Pitch, yaw and roll, from whichever of `angles` and `angle` comes last.
    pub fn angles(&self) -> Vec3 {
        match self.pairs().rfind(|(key, _)| matches!(*key, "angle" | "angles")) {
            Some(("angle", _)) => Vec3::new(0.0, self.float("angle"), 0.0),
            _ => self.vector("angles"),
        }
    }

    /// The spawn flags, without the bits that choose a skill or game mode.
    pub fn flags(&self) -> u32 {
        const SKILL_AND_MODE: u32 = 0x1f00;
        self.int("spawnflags").cast_unsigned() & !SKILL_AND_MODE
    }

    /// The number of the BSP's inline model that `model` names, as in `*3`.
    pub fn inline_model(&self) -> Option<u32> {
        let (index, _) = number::leading_int(self.get("model")?.strip_prefix('*')?)?;
        u32::try_from(index).ok()
    }

    /// Whether the key's value is `word`, in any letter case.
    pub fn is(&self, key: &str, word: &str) -> bool {
        self.get(key).is_some_and(|value| value.eq_ignore_ascii_case(word))
    }

    /// Every key and value, in the order written.
    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Sets a key. Entity text cannot hold a double quote or a line break, so they become `'` and `\n`.
    pub fn set(&mut self, key: &str, value: &str) {
        let writable = |text: &str| text.replace('"', "'").replace('\n', "\\n").replace(['\r', '\0'], "");
        self.insert(&writable(key), writable(value));
    }

    /// Sets a key of three numbers.
    pub fn set_vector(&mut self, key: &str, Vec3 { x, y, z }: Vec3) {
        self.set(key, &format!("{x} {y} {z}"));
    }

    /// The entity with one more key.
    #[must_use]
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.set(key, value);
        self
    }

    /// Takes a lower-case key away.
    pub fn remove(&mut self, key: &str) {
        self.pairs.retain(|(name, _)| name != key);
    }

    /// A warning about this entity, at its place in its file.
    pub fn warning(&self, map: &MapName, problem: impl fmt::Display) -> Warning {
        let class = crate::warning::quoted(self.classname());
        Warning { file: self.source.file(map), line: Some(self.line), message: format!("{class} {problem}") }
    }

    fn insert(&mut self, key: &str, value: String) {
        let key = key.to_ascii_lowercase();
        self.remove(&key);
        self.pairs.push((key, value));
    }
}

/// The entity as a block of entity text.
impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{{")?;
        for (key, value) in self.pairs() {
            writeln!(f, "\"{key}\" \"{value}\"")?;
        }
        writeln!(f, "}}")
    }
}
