//! Reading OpenAPI documents: as much of JSON Schema as the service's have used.

use std::collections::BTreeSet;

use serde_json::Value;

/// Whether a reader that knows this schema can read a value. The value may have fields that the schema lacks.
pub fn fits(document: &Value, schema: &Value, value: &Value) -> bool {
    let schema = resolved(document, schema);
    let fits = |schema: &Value, value: &Value| fits(document, schema, value);
    let is_among = |key: &str, test: &dyn Fn(&Value) -> bool| schema[key].is_null() || list(&schema[key]).any(test);
    let contents_fit = match value {
        Value::Object(fields) => {
            let of = |name: &String| schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
            list(&schema["required"]).all(|name| fields.contains_key(name.as_str().unwrap()))
                && fields.iter().all(|(name, field)| fits(of(name), field))
        }
        Value::Array(items) => items.iter().all(|item| fits(&schema["items"], item)),
        _ => true,
    };
    contents_fit
        && is_among("type", &|name| name == type_of(value) || name == "number" && value.is_number())
        && is_among("enum", &|word| word == value)
        && ["anyOf", "oneOf"].into_iter().all(|key| is_among(key, &|choice| fits(choice, value)))
        && list(&schema["allOf"]).all(|part| fits(part, value))
}

/// All that a document says, a line for each fact, however its schemas are named and put together.
/// Among them are `post /runs body.submissions[].run.team` and `... = "hard"`, `... is string` and `... required`.
pub fn facts(document: &Value) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let route = format!("{method} {path}");
            facts.insert(format!("{route} for {}", operation["security"]));
            for parameter in list(&operation["parameters"]).map(|parameter| resolved(document, parameter)) {
                let place = format!("{route} {} {}", parameter["in"], parameter["name"]);
                describe(document, &parameter["schema"], &place, &mut facts);
            }
            for (part, name) in [(&operation["requestBody"], "body"), (&operation["responses"]["200"], "answer")] {
                for (kind, content) in part["content"].as_object().into_iter().flatten() {
                    facts.insert(format!("{route} {name} in {kind}"));
                    describe(document, &content["schema"], &format!("{route} {name}"), &mut facts);
                }
            }
        }
    }
    facts
}

/// The places in a value, as [`facts`] names them, but for those within objects that take any name.
pub fn places(value: &Value, place: &str) -> Vec<String> {
    let within: Vec<String> = match value {
        _ if place.ends_with(".settings") || place.ends_with(".extras") => Vec::new(),
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| places(field, &format!("{place}.{name}"))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| places(item, &format!("{place}[]"))).collect(),
        _ => Vec::new(),
    };
    [vec![place.to_owned()], within].concat()
}

fn describe(document: &Value, schema: &Value, place: &str, facts: &mut BTreeSet<String>) {
    let schema = resolved(document, schema);
    facts.insert(place.to_owned());
    facts.extend(list(&schema["type"]).map(|name| format!("{place} is {}", name.as_str().unwrap())));
    facts.extend(list(&schema["enum"]).chain(list(&schema["const"])).map(|word| format!("{place} = {word}")));
    facts.extend(list(&schema["required"]).map(|name| format!("{place}.{} required", name.as_str().unwrap())));
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        describe(document, field, &format!("{place}.{name}"), facts);
    }
    list(&schema["items"]).for_each(|item| describe(document, item, &format!("{place}[]"), facts));
    for part in ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|key| list(&schema[key])) {
        describe(document, part, place, facts);
    }
}

fn resolved<'a>(document: &'a Value, part: &'a Value) -> &'a Value {
    let Some(target) = part["$ref"].as_str() else { return part };
    document.pointer(&target[1..]).unwrap_or_else(|| panic!("the document lacks {target}"))
}

/// The items of a list, or the one thing that stands in its place.
fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|item| !item.is_null())
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
