//! A server full of scripted players.

use std::path::PathBuf;

use jump_testbed::{Course, Input, PlayerId, Server, Setup};

/// Frames from one `kill` to the next: the drop to the floor, three seconds of lane, and a little rest.
pub const LAP: u32 = 36;
const DROP: u32 = 3;

/// A game library to measure.
#[derive(Clone)]
pub struct Library {
    pub name: String,
    pub is_jump_mod: bool,
    path: PathBuf,
}

impl Library {
    pub fn jump_mod(name: &str, path: PathBuf) -> Self {
        Self { name: name.to_owned(), is_jump_mod: true, path }
    }

    pub fn stock(path: PathBuf) -> Self {
        Self { name: "stock".to_owned(), is_jump_mod: false, path }
    }

    /// Runs this library on the lane. The stock game's players are solid, so they get a spawn point each.
    pub fn on_lane(&self) -> Setup {
        let spawns = (1..=8).flat_map(|row| [[row * 100, -80, 25], [row * 100, 80, 25]]);
        let course = spawns.filter(|_| !self.is_jump_mod).fold(Course::lane(), |lane, point| lane.spawn(point, 0));
        let spawn_farthest = 512;
        self.on_course(course).cvar("dmflags", spawn_farthest).cvar("jump_messages", 1)
    }

    pub fn on_course(&self, course: Course) -> Setup {
        // The classic mod cannot start without this layout of the list, nor save replays without the folder.
        let maps = format!("[maplist]\n{}\n###\n", course.name());
        self.on(Setup::new(course)).port_file("maplist.ini", maps).file("jumpdemo/keep", "")
    }

    pub fn on(&self, setup: Setup) -> Setup {
        setup.library(&self.path)
    }

    /// What its players do on the lane.
    pub fn lane_habit(&self) -> Habit {
        if self.is_jump_mod { Habit::Laps } else { Habit::Patrol }
    }
}

/// What a scripted player does, over and over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Habit {
    /// Runs to the finish and starts again.
    Laps,
    /// Runs up and down.
    Patrol,
    /// Runs and jumps in changing directions.
    Wander,
    /// Wanders while firing.
    Shoot,
    /// Watches the record's replay.
    Watch,
}

/// One frame of a habit.
#[derive(Default)]
pub struct Move {
    pub command: Option<&'static str>,
    pub keys: Input,
    pub yaw: Option<f32>,
}

impl Habit {
    /// What to do in a frame. Each player counts frames from a different start, so they do not all finish at once.
    pub fn at(self, frame: u32, random: &mut fastrand::Rng) -> Move {
        let phase = frame % LAP;
        let (command, keys) = match self {
            Self::Laps => ((phase == 0).then_some("kill"), if phase < DROP { Input::IDLE } else { Input::FORWARD }),
            Self::Patrol => (None, if phase < LAP / 2 { Input::FORWARD } else { Input::BACK }),
            Self::Watch => ((phase == 0).then_some("replay"), Input::IDLE),
            Self::Wander | Self::Shoot => {
                let keys = if phase.is_multiple_of(9) { Input::FORWARD.jumping() } else { Input::FORWARD };
                let keys = Input { attack: self == Self::Shoot, ..keys };
                let command = frame.is_multiple_of(8 * LAP).then_some("kill");
                return Move { command, keys, yaw: phase.is_multiple_of(6).then(|| random.f32() * 360.0) };
            }
        };
        Move { command, keys, yaw: None }
    }
}

pub struct Crowd {
    pub server: Server,
    pub players: Vec<(PlayerId, Habit)>,
    frame: u32,
    random: fastrand::Rng,
}

impl Crowd {
    /// Starts a metered server and has so many players join and play a lap, which sets the first times.
    pub fn gather(setup: Setup, count: usize, habit: Habit) -> Self {
        let mut server = setup.cvar("maxclients", count.max(16) + 1).metered().start();
        let mut players = Vec::new();
        for number in 0..count {
            let player = server.connect(&format!("runner{number:02}"));
            if habit != Habit::Patrol {
                server.command(player, "team hard");
            }
            players.push((player, habit));
        }
        let mut crowd = Self { server, players, frame: 0, random: fastrand::Rng::with_seed(1) };
        (0..2 * LAP).for_each(|_| crowd.play_frame());
        crowd
    }

    pub fn play_frame(&mut self) {
        let count = self.players.len() as u32;
        for (index, &(player, habit)) in (0..).zip(&self.players) {
            let Move { command, keys, yaw } = habit.at(self.frame + index * LAP / count, &mut self.random);
            if let Some(command) = command {
                self.server.send(player, command);
            }
            if let Some(yaw) = yaw {
                self.server.queue(player, keys.looking(20.0, yaw), 1);
            }
            self.server.press(player, keys);
        }
        self.server.frame();
        self.frame += 1;
    }
}
