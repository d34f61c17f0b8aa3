//! Cvars, each declared once with its help.

use std::path::Path;
use std::time::Duration;

use jump_ffi::{Cvar, CvarFlags, Engine};
use jump_runs::text;

use crate::{FEATURES, VERSION};

pub(super) const JUMP_DIR: CvarDeclaration = CvarDeclaration::new(
    "jump_dir",
    "",
    "The jump folder, read at start. Empty: the library's folder if it is named as the game is, else `<basedir>/<game>`",
);
const REPLAY_DAYS: CvarDeclaration = CvarDeclaration::new(
    "jump_replay_days",
    "14",
    "Days to keep the replay of a finish that was never a personal best, read at start. Negative: for good",
);
const DATABASE_MB: CvarDeclaration = CvarDeclaration::new(
    "jump_database_mb",
    "0",
    "MiB beyond which the database does not grow, as if the disk were full, read at start. 0: no limit",
);
const SHARE_ACCESS: CvarDeclaration = CvarDeclaration::new(
    "jump_share_access",
    "1",
    "Share admins and bans with the jump folder's other ports, read at start",
);
const MAX_VELOCITY: CvarDeclaration =
    CvarDeclaration::new("sv_maxvelocity", "2000", "Top speed of projectiles and falling objects on each axis");

pub const SHARED_WORLD: CvarDeclaration = CvarDeclaration::new(
    "jump_shared_world",
    "0",
    "1: from the next map on, all players have the same doors and lifts, as they do on engines other than Q2PRO",
);

pub(super) const ALL: &[CvarDeclaration] =
    &[JUMP_DIR, REPLAY_DAYS, DATABASE_MB, SHARE_ACCESS, MAX_VELOCITY, SHARED_WORLD];

/// A cvar that the game reads.
#[derive(Clone, Copy, Debug)]
pub struct CvarDeclaration {
    pub name: &'static str,
    pub default: &'static str,
    pub help: &'static str,
}

impl CvarDeclaration {
    /// List it in the feature's `cvars` too.
    pub const fn new(name: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { name, default, help }
    }

    /// The current value. The engine searches for it, so not for every command.
    pub fn text(&self, engine: &Engine) -> String {
        engine.cvar(self.name).map_or_else(|| self.default.to_owned(), |cvar| text::from_bytes(&cvar.text()))
    }

    /// The current value as a number; the default's if it is not one.
    pub fn number(&self, engine: &Engine) -> f64 {
        let parse = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        parse(&self.text(engine)).or_else(|| parse(self.default)).unwrap_or(0.0)
    }
}

pub(crate) fn declare_cvars(engine: &mut Engine) {
    for cvar in FEATURES.iter().flat_map(|feature| feature.cvars()) {
        engine.declare_cvar(cvar.name, cvar.default, CvarFlags::empty());
    }
    for (name, value) in [("gamename", "jump"), ("jump_version", VERSION)] {
        engine.declare_cvar(name, value, CvarFlags::SERVERINFO | CvarFlags::NO_SET);
        engine.force_cvar(name, value.as_bytes());
    }
    // Outside deathmatch the engine keeps save games between maps.
    if engine.cvar("deathmatch").map(Cvar::number) != Some(1.0) {
        engine.force_cvar("deathmatch", b"1");
        engine.force_cvar("coop", b"0");
    }
}

pub(crate) fn storage_settings(engine: &Engine, jump_dir: &Path) -> jump_sql::Settings {
    let seconds = REPLAY_DAYS.number(engine) * 24.0 * 60.0 * 60.0;
    let max_bytes = Some((DATABASE_MB.number(engine) * 1024.0 * 1024.0) as u64).filter(|&bytes| bytes > 0);
    jump_sql::Settings {
        replay_retention: Duration::try_from_secs_f64(seconds).ok(),
        max_bytes,
        shared_file: (SHARE_ACCESS.number(engine) != 0.0).then(|| jump_dir.join(jump_sql::SHARED_FILE_NAME)),
        prepare_thread: jump_ffi::yield_to_game,
        ..Default::default()
    }
}
