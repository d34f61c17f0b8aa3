//! Catches slips in the keys of files that people edit.

use super::Source;
use crate::number;
use crate::warning::{quoted, suggestion};

pub(super) const VECTORS: [&str; 5] = ["origin", "angles", "mins", "maxs", "skyaxis"];
const NUMBERS: [&str; 23] = [
    "accel",
    "angle",
    "attenuation",
    "count",
    "decel",
    "delay",
    "distance",
    "dmg",
    "effect",
    "gravity",
    "health",
    "height",
    "lip",
    "pausetime",
    "random",
    "skinnum",
    "skyrotate",
    "sounds",
    "spawnflags",
    "speed",
    "style",
    "volume",
    "wait",
];
const WORDS: [&str; 13] = [
    "classname",
    "item",
    "killtarget",
    "message",
    "model",
    "mset",
    "noise",
    "pathtarget",
    "sky",
    "target",
    "targetname",
    "team",
    "weapon",
];
/// Read by compilers, editors or the original game.
const OTHERS: [&str; 8] = ["color", "combattarget", "deathtarget", "light", "map", "mapversion", "mass", "nextmap"];

/// What is wrong with a key and its value, if anything.
pub(super) fn fault(key: &str, value: &str, source: Source) -> Option<String> {
    if VECTORS.contains(&key) {
        let (read, is_clean) = number::vector(value);
        return (!is_clean)
            .then(|| format!("{key} {} is not three numbers with spaces between; it reads as {read}", quoted(value)));
    }
    if NUMBERS.contains(&key) {
        let (read, rest) = number::leading_float(value).unwrap_or((0.0, value));
        return (!rest.trim().is_empty())
            .then(|| format!("{key} {} is not a number; it reads as {read}", quoted(value)));
    }
    if WORDS.contains(&key) || OTHERS.contains(&key) || key.starts_with('_') {
        return None;
    }
    // A replacement starts as a copy of the map's own text, with whatever its editor left there.
    let meant = suggestion(key, VECTORS.into_iter().chain(NUMBERS).chain(WORDS));
    (source == Source::Added || !meant.is_empty())
        .then(|| format!("{} is not a key, and is ignored{meant}", quoted(key)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ClassGroup;

    #[test]
    fn every_declared_key_is_known() {
        for (key, _) in ClassGroup::ALL.iter().flat_map(|group| group.keys) {
            let value = if VECTORS.contains(key) { "1 2 3" } else { "1" };
            assert_eq!(fault(key, value, Source::Added), None);
        }
    }
}
