//! Playing scenarios on the rig, as a perfect link would deliver them.

use std::path::Path;
use std::time::Duration;

use jump_ffi::{UserCmd, cs};
use jump_testbed::{PlayerId, Server, Setup};

use crate::{Finish, Frame, Move, Row, Scenario, Thing, Trace};

const FRAME: Duration = Duration::from_millis(100);
/// Enough for a finish in the last row to be saved and printed.
const CLOSING_FRAMES: u32 = 3;
const ADDRESS: &str = "127.0.0.1:27901";

/// Plays a scenario on a new server, with another library or with ours.
pub fn play(library: Option<&Path>, scenario: &Scenario) -> Trace {
    Stage::open(Stage::setup(library, std::slice::from_ref(scenario), 0)).play(scenario)
}

/// A server that plays scenarios one after another, each on a freshly loaded map.
#[derive(Debug)]
pub struct Stage {
    server: Server,
    is_map_fresh: bool,
}

impl Stage {
    /// A server's folder with every scenario's files. `chance` seeds the `rand` of a game in C.
    pub fn setup(library: Option<&Path>, scenarios: &[Scenario], chance: u32) -> Setup {
        let maps: String = scenarios.iter().map(|scenario| format!("{}\n", scenario.map)).collect();
        let mut setup = Setup::empty(&scenarios[0].map).cvar("maxclients", 2).repeatable(chance).allowing_overflow();
        if scenarios[0].has_own_world {
            setup = setup.filtering_entities();
        }
        for (path, contents) in scenarios.iter().flat_map(|scenario| &scenario.files) {
            setup = setup.file(path, contents);
        }
        match library {
            // Classic crashes without this layout of the list, and without the folder when it saves a replay.
            Some(library) => setup
                .library(library)
                .port_file("maplist.ini", format!("[maplist]\n{maps}###\n"))
                .file("jumpdemo/keep", ""),
            None => setup,
        }
    }

    /// Starts the server.
    pub fn open(setup: Setup) -> Self {
        Self { server: setup.start(), is_map_fresh: true }
    }

    /// Lets the first map grow so many frames older before its player comes.
    pub(crate) fn aged(mut self, frames: u32) -> Self {
        self.server.skip(frames / 10);
        self.server.frames(frames % 10);
        self
    }

    /// Plays one of the scenarios that the stage was set up with.
    pub fn play(&mut self, scenario: &Scenario) -> Trace {
        if !std::mem::take(&mut self.is_map_fresh) || self.server.map() != scenario.map {
            self.server.gamemap(&scenario.map);
        }
        let Some(Row::Userinfo(userinfo)) = scenario.rows.first() else { panic!("no userinfo connects the player") };
        let player = self.server.try_connect(without_address(userinfo), ADDRESS);
        let player = player.unwrap_or_else(|reason| panic!("the player was refused: {reason}"));
        self.server.begin(player);
        self.server.silence(player);
        let trace = Playing::new(&mut self.server, player).play(scenario);
        self.server.disconnect(player);
        trace.since(scenario.first_compared)
    }
}

/// The engine adds the address, and a game may refuse a client who claims one.
fn without_address(userinfo: &str) -> &str {
    userinfo.split_once("\\ip\\").map_or(userinfo, |(rest, _)| rest)
}

/// The stat that a status bar tests before it draws the word "Health", or else the one that the engine reserves.
fn health_stat(status_bar: &str) -> usize {
    let condition = status_bar.split_once("Health").and_then(|(before, _)| before.rsplit_once("if "));
    condition.and_then(|(_, rest)| rest.split(' ').next()?.parse().ok()).unwrap_or(1)
}

struct Playing<'a> {
    server: &'a mut Server,
    player: PlayerId,
    now: Duration,
    next_frame: Duration,
    /// Moves with their rows and instants. They go to the engine together, which is far cheaper than one by one.
    unsent: Vec<(usize, (Duration, UserCmd))>,
    prints_read: usize,
    trace: Trace,
}

impl<'a> Playing<'a> {
    fn new(server: &'a mut Server, player: PlayerId) -> Self {
        let now = server.now();
        Self {
            server,
            player,
            now,
            next_frame: now + FRAME,
            unsent: Vec::new(),
            prints_read: 0,
            trace: Trace::default(),
        }
    }

    fn play(mut self, scenario: &Scenario) -> Trace {
        let Scenario { rows, first_compared, .. } = scenario;
        for (number, row) in rows.iter().enumerate().skip(1) {
            match row {
                Row::Move(command) => {
                    self.now += Duration::from_millis(command.msec.into());
                    while self.next_frame <= self.now {
                        self.act(number, |server, _| server.frame());
                        self.next_frame += FRAME;
                        if number >= *first_compared {
                            self.look(number);
                        }
                    }
                    self.unsent.push((number, (self.now, *command)));
                }
                Row::Command(line) => self.act(number, |server, player| server.send(player, line)),
                Row::Userinfo(info) => {
                    self.act(number, |server, player| server.set_userinfo(player, without_address(info)))
                }
            }
        }
        self.act(rows.len(), |server, _| server.frames(CLOSING_FRAMES));
        self.trace
    }

    /// Does something after the moves so far, and notes what it printed.
    fn act(&mut self, row: usize, action: impl FnOnce(&mut Server, PlayerId)) {
        let (rows, commands): (Vec<_>, Vec<_>) = self.unsent.drain(..).unzip();
        for (row, traced) in rows.into_iter().zip(self.server.think_at(self.player, &commands)) {
            self.trace.moves.extend(traced.movement.map(|state| Move::new(row, state)));
            self.read_prints(row, traced.prints);
        }
        action(self.server, self.player);
        self.read_prints(row, self.server.inbox(self.player).prints.len());
    }

    fn look(&mut self, row: usize) {
        let state = self.server.state(self.player);
        let model = |index: u8| self.server.configstring(cs::MODELS + u16::from(index));
        let gun = model(state.gun.get()).split('/').nth(2).unwrap_or_default().to_owned();
        let shown = self
            .server
            .entities_seen_by(self.player)
            .into_iter()
            .filter(|entity| entity.number() > 1 && entity.model.get() != 0);
        let things = shown.map(|entity| Thing {
            model: model(entity.model.get()).to_owned(),
            origin: entity.origin,
            angles: entity.angles,
            is_solid: entity.packed_solid() != 0,
        });
        let health = state.stats[health_stat(self.server.inbox(self.player).configstring(cs::STATUS_BAR))];
        self.trace.frames.push(Frame { row, health, gun, things: Some(things.collect()) });
    }

    fn read_prints(&mut self, row: usize, end: usize) {
        let prints = &self.server.inbox(self.player).prints[std::mem::replace(&mut self.prints_read, end)..end];
        for line in prints.iter().flat_map(|(_, text)| jump_testbed::host::text::plain_lines(text)) {
            if self.trace.finish.is_none() {
                let seconds = line.split_once(" finished in ").and_then(|(_, rest)| rest.split(' ').next());
                self.trace.finish = seconds.map(|seconds| Finish { row, seconds: seconds.to_owned() });
            }
            self.trace.prints.push((row, line));
        }
    }
}
