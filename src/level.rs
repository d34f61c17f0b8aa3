//! The map being played.

use std::sync::Arc;
use std::time::Duration;

use jump_ffi::{Engine, cs};
use jump_mapfile::{LoadedMap, MapFiles, Msets, Physics};
use jump_runs::{MapName, Rules, WorldKind};

use crate::game::{Game, Scope};
use crate::player;
use crate::server::{Place, SHARED_WORLD};

/// The length of a server frame.
pub const FRAME: Duration = Duration::from_micros(FRAME_US);
pub const FRAME_US: u64 = 100_000;

/// Frames come even with nobody there, so a longer pause between calls means that the server stood still.
const LONGEST_PAUSE_US: u64 = 150_000;

/// The map, as loaded, and its clocks.
pub struct Level {
    pub name: MapName,
    /// Its entities, settings and fingerprint.
    pub map: LoadedMap,
    /// What the engine passed as its entities, for loading it again after an edit.
    pub entity_text: Arc<[u8]>,
    /// The maps and overrides that were on disk when it loaded.
    pub files: Arc<MapFiles>,
    /// The server's map settings, under the map's own.
    pub default_msets: Msets,
    /// The cvars as they were when it loaded. The fingerprint holds these, so a change waits for the next map.
    pub physics: Physics,
    /// The rules in force. Only the verifier sets any but the current ones, and it then spawns the world again.
    pub rules: Rules,
    /// Whether the engine or the operator rules out a world for each player. The verifier sets it as it does the rules.
    pub must_share_world: bool,
    /// Whose the moving parts are, since the world was last spawned.
    pub world_kind: WorldKind,
    /// Counts loads, so that a late answer can tell that its map is gone. 0 before the first.
    pub serial: u32,
    /// Frames run so far.
    pub frame: u32,
    /// When it loaded, by [`Engine::now`].
    pub loaded_at: Duration,
    /// When its time is up, by [`Engine::now`]; `None` without a limit.
    pub ends_at: Option<Duration>,
    frame_began_at_us: u64,
    called_at_us: u64,
    /// How long the server has stood still in all.
    frozen_us: u64,
    /// How far the engine's frames are behind the wall clock.
    late_us: u64,
}

impl Level {
    pub(crate) fn before_the_first_map(place: &Place) -> Self {
        let files = MapFiles::scan(&place.jump_dir, &place.game_dirs);
        Self::new(storable_name(b""), b"", files, Msets::default(), &Physics::default(), Duration::ZERO)
    }

    fn new(
        name: MapName,
        text: &[u8],
        files: MapFiles,
        default_msets: Msets,
        physics: &Physics,
        now: Duration,
    ) -> Self {
        let map = files.load(&name, text, &default_msets, physics);
        let minutes = u64::try_from(map.msets.timelimit).ok().filter(|&minutes| minutes > 0);
        Self {
            name,
            map,
            entity_text: text.into(),
            files: Arc::new(files),
            default_msets,
            physics: *physics,
            rules: Rules::CURRENT,
            must_share_world: true,
            world_kind: WorldKind::Still,
            serial: 0,
            frame: 0,
            loaded_at: now,
            ends_at: minutes.map(|minutes| now + Duration::from_secs(minutes * 60)),
            frame_began_at_us: now.as_micros() as u64,
            called_at_us: now.as_micros() as u64,
            frozen_us: 0,
            late_us: 0,
        }
    }

    /// The settings in effect.
    pub fn msets(&self) -> &Msets {
        &self.map.msets
    }

    /// When the latest frame began.
    pub fn frame_began_at_us(&self) -> u64 {
        self.frame_began_at_us
    }

    /// When the engine last called with a command or for a frame.
    pub fn called_at_us(&self) -> u64 {
        self.called_at_us
    }

    /// The wall clock without the times in which the server stood still, and so lost commands through no player's fault.
    pub fn awake_us(&self, now_us: u64) -> u64 {
        now_us - self.frozen_us
    }

    pub(crate) fn note_call(&mut self, now_us: u64) {
        let pause = now_us.saturating_sub(std::mem::replace(&mut self.called_at_us, now_us));
        self.frozen_us += if pause > LONGEST_PAUSE_US { pause } else { 0 };
    }

    /// Notes that the engine calls for a frame. Yamagi's come late under traffic, and never make up for it.
    pub(crate) fn note_frame(&mut self, now_us: u64) {
        self.note_call(now_us);
        // The first frames come while the map loads.
        let passed = if self.frame < 3 { FRAME_US } else { now_us.saturating_sub(self.frame_began_at_us) };
        self.late_us = (self.late_us + passed.min(LONGEST_PAUSE_US)).saturating_sub(FRAME_US).min(2 * FRAME_US);
    }

    /// Whether a whole frame is owed. It then counts as made up.
    pub(crate) fn take_late_frame(&mut self) -> bool {
        let left = self.late_us.checked_sub(FRAME_US);
        self.late_us = left.unwrap_or(self.late_us);
        left.is_some()
    }

    pub(crate) fn begin_frame(&mut self, now_us: u64) {
        self.frame += 1;
        self.frame_began_at_us = now_us;
    }
}

/// Replaces the level, and ends everything that belonged to the last one.
pub(crate) fn load(game: &mut Game, name: &[u8], entity_text: &[u8]) {
    for slot in game.players.present_slots() {
        player::leave_map(game, slot);
    }
    let mut defaults = Msets::default();
    game.notify("map_changing", |feature, game| feature.map_changing(game, &mut defaults));
    game.states.end(Scope::Map);
    game.console_states.end(Scope::Map);
    game.players.end_map();

    let files = MapFiles::scan(&game.place.jump_dir, &game.place.game_dirs);
    let level =
        Level::new(storable_name(name), entity_text, files, defaults, &physics(&game.engine), game.engine.now());
    let must_share_world = !game.engine.has_private_entities() || SHARED_WORLD.number(&game.engine) != 0.0;
    game.level = Level { serial: game.level.serial + 1, must_share_world, ..level };
    log::info!("map {}", game.level.name);
    for warning in &game.level.map.warnings {
        log::warn!("{warning}");
        game.engine.print_to_console(format!("{warning}\n").as_bytes());
    }

    game.engine.set_configstring(cs::MAX_CLIENTS, game.engine.max_clients().to_string().as_bytes());
    crate::display::share_status_bar(game);
    game.notify("map_loaded", |feature, game| feature.map_loaded(game));
}

/// The cvars that change how a map plays.
fn physics(engine: &Engine) -> Physics {
    let number = |name: &str, default: f32| engine.cvar(name).map_or(default, jump_ffi::Cvar::number);
    Physics {
        air_accelerate: number("sv_airaccelerate", 0.0),
        max_velocity: number("sv_maxvelocity", Physics::default().max_velocity),
        qw_mod: engine.extension_cvar("sv_qwmod").map_or(0.0, jump_ffi::Cvar::number) as i32,
    }
}

/// The engine loads names that we would not store, such as one in a subfolder. Its times are kept under the nearest.
fn storable_name(name: &[u8]) -> MapName {
    let simple = name.iter().take(MapName::MAX_LEN).map(|&byte| if byte.is_ascii_alphanumeric() { byte } else { b'_' });
    MapName::new(name)
        .or_else(|_| MapName::new(simple.collect::<Vec<u8>>()))
        .or_else(|_| MapName::new("unnamed"))
        .expect("that is a valid name")
}
