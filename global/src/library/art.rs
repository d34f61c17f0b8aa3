//! The mod's own files, which the service draws itself and no map needs to bring.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jump_course::{Course, assets};
use jump_runs::MapName;

static ART: LazyLock<BTreeMap<String, Vec<u8>>> =
    LazyLock::new(|| assets::art().into_iter().map(|asset| (asset.path, asset.bytes)).collect());
static FIRST_LEAP: LazyLock<Vec<u8>> = LazyLock::new(|| Course::first_leap().to_bsp());
static FIRST_STEPS: LazyLock<Vec<u8>> = LazyLock::new(|| Course::first_steps().to_bsp());

/// The picture, texture or model at a game path.
pub fn file(path: &str) -> Option<&'static [u8]> {
    ART.get(path).map(Vec::as_slice)
}

/// The game path of each.
pub fn paths() -> impl Iterator<Item = &'static str> {
    ART.keys().map(String::as_str)
}

/// The BSP, if this is a built-in course.
pub fn course(map: &MapName) -> Option<&'static [u8]> {
    match map.key().as_str() {
        "firstleap" => Some(&FIRST_LEAP),
        "firststeps" => Some(&FIRST_STEPS),
        _ => None,
    }
}
