//! An action as the fields of a form, and back.

use jump_runs::league::{Day, Tier};
use jump_runs::{PlayerName, RunTime, Spelling};
use serde_json::{Map, Value, json};

use crate::db::Tx;
use crate::error::{Error, Result};
use crate::moderation::{Action, seen};
use crate::web::form::Fields;

/// These hold players' names, which are [spelled](Spelling) since a browser would change a line end in one.
const NAMES: [&str; 5] = ["name", "names", "from", "into", "to"];
/// The moderator types this one.
const TYPED: &str = "reason";

/// The hidden fields of a button: its action, and what that rests on as the page is drawn.
pub struct Offer(pub Vec<(String, String)>);

impl Offer {
    pub fn of(tx: &mut Tx, action: &Action) -> Result<Self> {
        let mut fields = vec![("seen".to_owned(), seen::basis(tx, action)?.to_string())];
        for (field, value) in json!(action).as_object().into_iter().flatten().filter(|(field, _)| *field != TYPED) {
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                let name =
                    serde_json::from_value::<PlayerName>(value.clone()).ok().filter(|_| NAMES.contains(&&**field));
                let text = name.map(Spelling::of).or_else(|| value.as_str().map(str::to_owned));
                let text = text.or_else(|| value.as_i64().map(|number| number.to_string()));
                fields.extend(text.map(|text| (field.clone(), text)));
            }
        }
        Ok(Self(fields))
    }
}

/// The action that a form asks for. No form can ask for all of something, since no flag is read.
pub fn read(form: &Fields) -> Result<Action> {
    let (mut object, mut names) = (Map::new(), Vec::new());
    for (field, text) in &form.0 {
        let value = match text.parse() {
            Ok(Spelling(name)) if NAMES.contains(&field.as_str()) => json!(name),
            _ => json!(text),
        };
        match field.as_str() {
            "names" => names.push(value),
            "request" => _ = object.insert(field.clone(), json!(form.parse::<i64>(field, "the request")?)),
            "tier" | "day" if text.trim().is_empty() => {}
            "tier" => _ = object.insert(field.clone(), json!(form.parse::<Tier>(field, "the tier")?)),
            "day" => _ = object.insert(field.clone(), json!(form.parse::<Day>(field, "the day")?)),
            "times" => {
                let times: std::result::Result<Vec<RunTime>, _> = text.split_whitespace().map(str::parse).collect();
                object.insert(field.clone(), json!(times.map_err(|error| Error::Invalid(error.to_string()))?));
            }
            TYPED if text.trim().is_empty() => return Err(Error::Invalid("give a reason, for the log".into())),
            _ => _ = object.insert(field.clone(), value),
        }
    }
    object.insert("names".to_owned(), names.into());
    serde_json::from_value(Value::Object(object))
        .map_err(|_| Error::Invalid("that form was incomplete, so nothing was done: try again".into()))
}
