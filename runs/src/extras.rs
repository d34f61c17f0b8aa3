//! The fields that a run has gained since the first release.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How many recalls put the clock back, in a run that is made of segments. Any other run lacks it.
pub const RECALLS: Field<u32> = Field::new("recalls");

/// True for a run whose player had a claimed name without its login. Any other run lacks it.
pub const GUEST: Field<bool> = Field::new("guest");

/// Whose doors and lifts a run met: see [`WorldKind::of`].
pub const WORLD: Field<WorldKind> = Field::new("world");

/// Whose the moving parts of a map are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorldKind {
    /// Each player has their own, which move on that player's clock.
    Own,
    /// All players have the same, which move on the server's frames.
    #[default]
    Shared,
    /// The map has none.
    Still,
}

impl WorldKind {
    /// The kind that a run had. All were shared before runs said so.
    pub fn of(extras: &Extras) -> Self {
        extras.get(WORLD).unwrap_or_default()
    }
}

impl From<WorldKind> for Value {
    fn from(kind: WorldKind) -> Self {
        serde_json::to_value(kind).expect("plain data always serializes")
    }
}

/// What is known of a run beyond its [`crate::Run`], which programs build field by field and so cannot grow.
///
/// The replay, the spool, both databases and the API all keep it as one JSON object, and leave it out while it is
/// empty. They also keep the fields of a later version, so that an older service loses nothing of a newer server's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Extras(BTreeMap<String, Value>);

/// One of a run's [`Extras`], declared as a constant. Once released, its name and its type never change.
#[derive(Debug)]
pub struct Field<T> {
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Field<T> {
    /// `T` is a number, `bool`, a word, or a list of those.
    pub const fn new(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }
}

impl Extras {
    /// The most bytes of JSON that the service and a replay's reader take.
    pub const MAX_BYTES: usize = 4096;

    /// A field's value. `None` for a run from before the field, and for a value of another type.
    pub fn get<T: DeserializeOwned>(&self, field: Field<T>) -> Option<T> {
        T::deserialize(self.0.get(field.name)?).ok()
    }

    /// Gives a field its value.
    pub fn set<T: Into<Value>>(&mut self, field: Field<T>, value: T) {
        self.0.insert(field.name.to_owned(), value.into());
    }

    /// Whether no field has a value.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The object as it is stored, with its names in order. `None` while it is empty.
    pub fn to_json(&self) -> Option<String> {
        (!self.is_empty()).then(|| serde_json::to_string(self).expect("JSON values always serialize"))
    }
}
