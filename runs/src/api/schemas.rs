//! OpenAPI's descriptions of the types whose JSON is not their fields.

use std::borrow::Cow;

use utoipa::openapi::schema::{AdditionalProperties, ObjectBuilder, Schema, Type};
use utoipa::openapi::{KnownFormat, RefOr, SchemaFormat};
use utoipa::{PartialSchema, ToSchema};

use super::{Base64, RunJson, Secret};
use crate::league::{Day, Season, Tag};
use crate::{Digest, Extras, MapName, PlayerName, Run, RunId, RunTime, Timestamp};

macro_rules! schemas {
    ($($type:ty as $name:literal, $description:literal: $schema:expr;)+) => {$(
        impl PartialSchema for $type {
            fn schema() -> RefOr<Schema> {
                $schema.description(Some($description)).into()
            }
        }

        impl ToSchema for $type {
            fn name() -> Cow<'static, str> {
                $name.into()
            }
        }
    )+};
}

schemas! {
    PlayerName as "PlayerName", "1 to 15 game bytes; byte n is code point n. ASCII case is ignored when matching.":
        of(Type::String).min_length(Some(1)).max_length(Some(PlayerName::MAX_LEN));
    MapName as "MapName", "Without folder or .bsp. Case is ignored when matching.":
        of(Type::String).min_length(Some(1)).max_length(Some(MapName::MAX_LEN));
    RunId as "RunId", "A run's unique id.": of(Type::String).format(Some(SchemaFormat::Custom("uuid".into())));
    Digest as "Hash", "The first 16 bytes of a BLAKE3 hash.": of(Type::String).pattern(Some("^[0-9a-f]{32}$"));
    RunTime as "RunTime", "Whole milliseconds.": of(Type::Integer).minimum(Some(0));
    Timestamp as "Timestamp", "Milliseconds since 1970 UTC.":
        of(Type::Integer).format(Some(SchemaFormat::KnownFormat(KnownFormat::Int64)));
    Day as "Day", "A day by UTC, such as 2026-12-25.": of(Type::String).format(Some(SchemaFormat::KnownFormat(KnownFormat::Date)));
    Season as "Season", "A month, such as 2026-12.": of(Type::String);
    Tag as "Tag", "What a map is about.": of(Type::String).enum_values(Some(Tag::all().map(Tag::as_str)));
    Secret as "Secret", "A password, code or token.": of(Type::String);
    Base64 as "Base64", "Bytes.": of(Type::String).content_encoding("base64");
    Extras as "Extras", "The fields that a run has gained since the first release, in at most 4096 bytes.":
        of(Type::Object).additional_properties(Some(AdditionalProperties::FreeForm(true)));
}

fn of(kind: Type) -> ObjectBuilder {
    ObjectBuilder::new().schema_type(kind)
}

impl PartialSchema for Run {
    fn schema() -> RefOr<Schema> {
        RunJson::schema()
    }
}

impl ToSchema for Run {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        RunJson::schemas(schemas);
    }
}
