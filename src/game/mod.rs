//! The running game, and what it does on each call from the engine.

mod event;
mod feature;
mod frame;
mod rate_limit;
mod replies;
mod states;

use std::time::Instant;

pub use event::Event;
pub use feature::Feature;
pub(crate) use frame::run as run_frame;
use jump_ffi::{Call, Engine, Slot, UserCmd};
use jump_sql::Storage;
pub use rate_limit::RateLimit;
pub use replies::Poll;
pub(crate) use states::states;
pub use states::{GameStates, Holds, PlayerStates, Scope};

use crate::level::{self, Level};
use crate::player::{self, Players};
use crate::server::{self, FrameCost, Logs, Place};
use crate::{VERSION, command, each_feature, run};

/// What every feature works with. A feature's own data lives in `states`, here or on a player.
pub struct Game {
    pub engine: Engine,
    pub place: Place,
    pub level: Level,
    pub players: Players,
    pub states: GameStates,
    /// The console's share of what features keep for whoever gives a command.
    pub console_states: Box<PlayerStates>,
    pub storage: Storage,
    replies: replies::Replies,
    /// Last, so that all the rest can log while it is dropped.
    _logs: Logs,
}

impl Game {
    /// Runs a hook of every feature. A panic in one costs the others nothing.
    #[inline(always)]
    pub fn notify(&mut self, hook: &str, mut call: impl FnMut(&dyn Feature, &mut Self)) {
        each_feature(
            #[inline(always)]
            |feature| {
                _ = jump_ffi::guard(
                    hook,
                    #[inline(always)]
                    || call(feature, self),
                )
            },
        );
    }

    fn measured(&mut self, work: impl FnOnce(&mut Self)) {
        let began = Instant::now();
        work(self);
        self.states.get_mut::<FrameCost>().add(began.elapsed());
    }
}

impl jump_ffi::Game for Game {
    fn init(mut engine: Engine) -> Result<Self, String> {
        server::declare_cvars(&mut engine);
        let place = Place::find(&engine)?;
        let logs = Logs::start(&place.port_dir.join("logs"));
        log::info!("q2jump {VERSION} starts on port {} in {}", place.port, place.jump_dir.display());
        let storage =
            Storage::start(&place.port_dir, server::storage_settings(&engine, &place.jump_dir)).map_err(|error| {
                log::error!("cannot start: {error}");
                error.to_string()
            })?;
        engine.print_to_console(format!("q2jump {VERSION}, data in {}\n", place.port_dir.display()).as_bytes());
        let mut game = Self {
            level: Level::before_the_first_map(&place),
            players: Players::new(&engine),
            states: GameStates::default(),
            console_states: Box::default(),
            replies: replies::Replies::default(),
            engine,
            place,
            storage,
            _logs: logs,
        };
        game.notify("start", |feature, game| feature.start(game));
        Ok(game)
    }

    fn shutdown(mut self) {
        // The engine does not say goodbye for them.
        for slot in self.engine.slots() {
            jump_ffi::guard(Call::ClientDisconnect(slot), || player::forget(&mut self, slot));
        }
        self.notify("stop", |feature, game| feature.stop(game));
        self.storage.shutdown();
        log::info!("q2jump stops");
    }

    fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    fn spawn_entities(&mut self, map: &[u8], entities: &[u8]) {
        level::load(self, map, entities);
    }

    fn client_connect(&mut self, slot: Slot, userinfo: &[u8]) -> Result<(), String> {
        player::connect(self, slot, userinfo)
    }

    fn client_begin(&mut self, slot: Slot) {
        self.measured(|game| player::begin(game, slot));
    }

    fn client_userinfo_changed(&mut self, slot: Slot, userinfo: &[u8]) {
        self.measured(|game| {
            player::turn_to(game, slot);
            player::change_userinfo(game, slot, userinfo);
        });
    }

    fn client_disconnect(&mut self, slot: Slot) {
        self.measured(|game| player::disconnect(game, slot));
    }

    fn client_command(&mut self, slot: Slot) {
        self.measured(|game| {
            player::turn_to(game, slot);
            command::from_client(game, slot);
        });
    }

    fn client_think(&mut self, slot: Slot, command: UserCmd) {
        self.level.note_call(self.engine.now_us());
        if !server::admit_move(self, slot) {
            return;
        }
        let began = self.states.get::<FrameCost>().is_timing_moves().then(Instant::now);
        player::think(self, slot, command);
        if let Some(began) = began {
            self.states.get_mut::<FrameCost>().add_move(began.elapsed());
        }
    }

    fn run_frame(&mut self) {
        self.level.note_frame(self.engine.now_us());
        self.measured(frame::run);
        self.states.get_mut::<FrameCost>().end_frame();
    }

    fn server_command(&mut self) {
        self.measured(command::from_console);
    }

    fn recover(&mut self, call: Call) {
        self.engine.print_to_console(format!("q2jump: internal error in {call}; see logs/server.txt\n").as_bytes());
        match call {
            Call::ClientThink(slot) => run::abandon(self, slot),
            Call::ClientCommand(slot) => {
                self.tell(slot, "That command failed with an internal error, which is logged.")
            }
            _ => {}
        }
    }
}
