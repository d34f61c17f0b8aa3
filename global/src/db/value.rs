//! Rust values as SQL parameters and columns.

use jump_runs::api::MapState;
use jump_runs::{Clock, Digest, MapName, PlayerName, RunId, RunTime, Timestamp, Unranked};
use serde::{Serialize, de::DeserializeOwned};

use crate::error::{Error, Result};

/// What a cell can hold.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Integer(i64),
    Text(String),
    Blob(Vec<u8>),
}

/// One row of an answer, read from left to right.
pub struct Row(std::vec::IntoIter<Value>);

impl Row {
    /// The next column.
    pub fn take<T: Column>(&mut self) -> Result<T> {
        let unreadable = || Error::Storage(format!("a column does not hold a {}", std::any::type_name::<T>()));
        self.0.next().and_then(T::from_value).ok_or_else(unreadable)
    }

    /// The columns that are left, as a type that can hold any value.
    pub fn rest<T: Column>(&mut self) -> Vec<T> {
        self.0.by_ref().filter_map(T::from_value).collect()
    }
}

impl FromIterator<Value> for Row {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        Self(Vec::from_iter(values).into_iter())
    }
}

/// A value that a query can take.
pub trait Param {
    fn to_value(&self) -> Value;
}

/// A value that a query can give.
pub trait Column: Sized {
    fn from_value(value: Value) -> Option<Self>;
}

/// A value kept as JSON text.
pub struct Json<T>(pub T);

macro_rules! stored_as {
    ($variant:ident: $($type:ty, $store:expr, $load:expr;)+) => {$(
        impl Param for $type {
            fn to_value(&self) -> Value {
                let store: fn(&$type) -> _ = $store;
                Value::$variant(store(self))
            }
        }

        impl Column for $type {
            fn from_value(value: Value) -> Option<Self> {
                match value {
                    Value::$variant(cell) => Some(cell).and_then($load),
                    _ => None,
                }
            }
        }
    )+};
}

stored_as! { Integer:
    i64, |n| *n, Some;
    u32, |n| i64::from(*n), |n| n.try_into().ok();
    u64, |n| i64::try_from(*n).unwrap_or(i64::MAX), |n| n.try_into().ok();
    usize, |n| i64::try_from(*n).unwrap_or(i64::MAX), |n| n.try_into().ok();
    bool, |flag| i64::from(*flag), |n| Some(n != 0);
    RunTime, |time| i64::from(time.ms()), |ms| ms.try_into().ok().map(RunTime::from_ms);
    Timestamp, |date| date.ms(), |ms| Some(Timestamp::from_ms(ms));
}

stored_as! { Text:
    String, |text| storable(text), Some;
    PlayerName, PlayerName::to_text, |text| text.parse().ok();
    MapName, MapName::to_string, |text| text.parse().ok();
    MapState, |state| state.as_str().to_owned(), |text| serde_json::from_value(text.into()).ok();
    RunId, RunId::to_string, |text| text.parse().ok();
    Digest, Digest::to_string, |text| text.parse().ok();
    Clock, Clock::to_string, |text| text.parse().ok();
    Unranked, Unranked::to_string, |text| text.parse().ok();
}

stored_as! { Blob:
    Vec<u8>, Vec::clone, Some;
}

/// PostgreSQL refuses text that holds a zero.
fn storable(text: &str) -> String {
    text.replace('\0', "")
}

impl Param for &str {
    fn to_value(&self) -> Value {
        Value::Text(storable(self))
    }
}

impl<T: Param> Param for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_value)
    }
}

impl<T: Column> Column for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Null { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: Serialize> Param for Json<T> {
    fn to_value(&self) -> Value {
        serde_json::to_string(&self.0).map_or(Value::Null, Value::Text)
    }
}

impl<T: DeserializeOwned> Column for Json<T> {
    fn from_value(value: Value) -> Option<Self> {
        serde_json::from_str(&String::from_value(value)?).ok().map(Json)
    }
}
