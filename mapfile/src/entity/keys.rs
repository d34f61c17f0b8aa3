//! Every key that the game reads. One table decides how a key is checked and how it is fingerprinted, and a debug
//! build stops at a key that is read and not listed. So a new key cannot escape the fingerprint unseen.

use super::Source;
use crate::number;
use crate::warning::{quoted, suggestion};

/// What a well-written value looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Number,
    Vector,
    Text,
}

/// How a value goes into the fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hashed {
    AsWritten,
    /// In any letter case.
    Name,
    Int,
    Float,
    Vector,
    /// Without the bits that choose a skill or game mode.
    Flags,
    /// Only the number of an inline model. A model's file is only seen.
    InlineModel,
    /// From whichever of `angles` and `angle` comes last.
    Angles,
    /// Only for `trigger_gravity`, since many maps have one on `worldspawn`.
    Gravity,
    /// Only for the classes to which it is more than text on a screen.
    Message,
    /// It counts through another key, or through the map settings.
    Elsewhere,
    /// It is only seen or heard.
    Never,
}

/// Keys are hashed in this order, so the rows must keep it. A new row can go anywhere.
pub(crate) const KEYS: &[(&str, Form, Hashed)] = &[
    ("classname", Form::Text, Hashed::AsWritten),
    ("spawnflags", Form::Number, Hashed::Flags),
    ("model", Form::Text, Hashed::InlineModel),
    ("angles", Form::Vector, Hashed::Angles),
    ("angle", Form::Number, Hashed::Elsewhere),
    ("team", Form::Text, Hashed::AsWritten),
    ("count", Form::Number, Hashed::Int),
    ("distance", Form::Number, Hashed::Int),
    ("dmg", Form::Number, Hashed::Int),
    ("health", Form::Number, Hashed::Int),
    ("height", Form::Number, Hashed::Int),
    ("lip", Form::Number, Hashed::Int),
    ("style", Form::Number, Hashed::Int),
    ("weapon", Form::Text, Hashed::Int),
    ("accel", Form::Number, Hashed::Float),
    ("decel", Form::Number, Hashed::Float),
    ("delay", Form::Number, Hashed::Float),
    ("pausetime", Form::Number, Hashed::Float),
    ("random", Form::Number, Hashed::Float),
    ("speed", Form::Number, Hashed::Float),
    ("wait", Form::Number, Hashed::Float),
    ("maxs", Form::Vector, Hashed::Vector),
    ("mins", Form::Vector, Hashed::Vector),
    ("origin", Form::Vector, Hashed::Vector),
    ("item", Form::Text, Hashed::Name),
    ("killtarget", Form::Text, Hashed::Name),
    ("pathtarget", Form::Text, Hashed::Name),
    ("target", Form::Text, Hashed::Name),
    ("targetname", Form::Text, Hashed::Name),
    ("gravity", Form::Number, Hashed::Gravity),
    ("message", Form::Text, Hashed::Message),
    ("mset", Form::Text, Hashed::Elsewhere),
    ("attenuation", Form::Number, Hashed::Never),
    ("effect", Form::Number, Hashed::Never),
    ("skinnum", Form::Number, Hashed::Never),
    ("skyrotate", Form::Number, Hashed::Never),
    ("sounds", Form::Number, Hashed::Never),
    ("volume", Form::Number, Hashed::Never),
    ("skyaxis", Form::Vector, Hashed::Never),
    ("noise", Form::Text, Hashed::Never),
    ("sky", Form::Text, Hashed::Never),
];

/// Read by compilers, editors or the original game.
const OTHERS: [&str; 8] = ["color", "combattarget", "deathtarget", "light", "map", "mapversion", "mass", "nextmap"];

/// `None` for a key that the game does not read.
pub(crate) fn form_of(key: &str) -> Option<Form> {
    KEYS.iter().find(|&&(name, ..)| name == key).map(|&(_, form, _)| form)
}

/// What is wrong with a key and its value, if anything.
pub(super) fn fault(key: &str, value: &str, source: Source) -> Option<String> {
    let form = form_of(key);
    if form == Some(Form::Vector) {
        let (read, is_clean) = number::vector(value);
        return (!is_clean)
            .then(|| format!("{key} {} is not three numbers with spaces between; it reads as {read}", quoted(value)));
    }
    if form == Some(Form::Number) {
        let (read, rest) = number::leading_float(value).unwrap_or((0.0, value));
        return (!rest.trim().is_empty())
            .then(|| format!("{key} {} is not a number; it reads as {read}", quoted(value)));
    }
    if form.is_some() || OTHERS.contains(&key) || key.starts_with('_') {
        return None;
    }
    // A replacement starts as a copy of the map's own text, with whatever its editor left there.
    let meant = suggestion(key, KEYS.iter().map(|&(name, ..)| name));
    (source == Source::Added || !meant.is_empty())
        .then(|| format!("{} is not a key, and is ignored{meant}", quoted(key)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Class, ClassGroup, Entity, Msets, Physics, Role, fingerprint};

    #[test]
    fn every_key_of_a_class_in_play_changes_the_fingerprint_unless_it_is_listed_as_not_doing_so() {
        let print = |entity| fingerprint::assemble(None, &[entity], &Msets::default(), &Physics::default());
        for group in ClassGroup::ALL {
            for (&class, &(key, _)) in
                group.classes.iter().flat_map(|class| group.keys.iter().map(move |key| (class, key)))
            {
                let row = KEYS.iter().find(|&&(name, ..)| name == key);
                let &(.., hashed) = row.unwrap_or_else(|| panic!("\"{key}\" of {} is not in KEYS", class.name()));
                let plain = Entity::new(class.name());
                let values = ["7", "*7", "checkpoint", "telehack"];
                let counts = values.iter().any(|value| print(plain.clone().with(key, value)) != print(plain.clone()));
                let is_for_show = hashed == Hashed::Never || group.role == Role::Cosmetic || class == Class::Worldspawn;
                assert_eq!(counts, !is_for_show, "\"{key}\" of {}", class.name());
            }
        }
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "\"bounce\" is read, but is not in KEYS")]
    fn a_key_cannot_be_read_without_being_listed() {
        Entity::new("func_door").float("bounce");
    }
}
