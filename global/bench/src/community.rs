//! Made-up players, maps and runs. As in life, a few players and maps have far more than their share.

use std::f32::consts::TAU;

use jump_runs::api::{Base64, Submission};
use jump_runs::replay::{Command, Header, Inputs, Keys, Replay, Sample, Span, Stance};
use jump_runs::{Clock, Digest, Fingerprint, MapName, PlayerName, Run, RunId, RunTime, Team, Timestamp};

const COMMAND_MS: u32 = 8;
/// The share of all runs that is on the first map, on top of its share by [`Community::skewed`].
const FAVOURITE: f64 = 0.035;

pub struct Community {
    pub maps: u32,
    pub players: u32,
    pub random: fastrand::Rng,
}

#[derive(Clone, Copy)]
pub struct PastRun {
    pub map: u32,
    pub time_ms: u32,
    pub date: i64,
    pub is_imported: bool,
}

impl Community {
    pub fn new(maps: u32, players: u32, seed: u64) -> Self {
        Self { maps, players, random: fastrand::Rng::with_seed(seed) }
    }

    pub fn map_name(number: u32) -> MapName {
        format!("map{number}").parse().expect("that is a map's name")
    }

    pub fn name(number: u32) -> PlayerName {
        PlayerName::truncated(format!("player{number}").as_bytes())
    }

    pub fn map(&mut self) -> MapName {
        Self::map_name(self.map_number())
    }

    pub fn player(&mut self) -> PlayerName {
        Self::name(self.skewed(self.players))
    }

    /// Any page of a ranking.
    pub fn page(&mut self) -> u32 {
        self.random.u32(1..=self.players.div_ceil(25))
    }

    /// One player's share of so many runs, of which one in ten is imported.
    pub fn past_runs(&mut self, player: u32, in_all: u64) -> Vec<PastRun> {
        let before = |player: u32| (in_all as f64 * (f64::from(player) / f64::from(self.players)).sqrt()) as u64;
        let numbers = before(player)..before(player + 1);
        let run = |n: u64| {
            let is_imported = n.is_multiple_of(10);
            let date =
                self.random.i64(0..200_000_000_000) + if is_imported { 1_000_000_000_000 } else { 1_500_000_000_000 };
            PastRun { map: self.map_number(), time_ms: self.random.u32(10_000..14_000), date, is_imported }
        };
        numbers.map(run).collect()
    }

    /// A run of 10 to 14 seconds.
    pub fn submission(&mut self, with_replay: bool) -> Submission {
        let (player, map, time_ms) = (self.player(), self.map(), self.random.u32(10_000..14_000));
        self.run(player, map, time_ms, with_replay)
    }

    pub fn run(&mut self, player: PlayerName, map: MapName, time_ms: u32, with_replay: bool) -> Submission {
        let commands = time_ms / COMMAND_MS;
        let (time, part) = (RunTime::from_ms(commands * COMMAND_MS), Digest::of(b""));
        let run = Run {
            id: RunId::random(),
            player,
            map,
            fingerprint: Some(Fingerprint { version: 1, bsp: Some(part), entities: part, msets: part, physics: part }),
            team: Team::Hard,
            command_time: Some(time),
            wall_time: time,
            time,
            clock: Clock::Command,
            unranked: None,
            date: Timestamp::now(),
            splits: Vec::new(),
        };
        Submission { replay: with_replay.then(|| Base64(self.replay(&run, commands).encode())), ..run.into() }
    }

    /// Laps of twelve seconds, with an unsteady mouse.
    fn replay(&mut self, run: &Run, last: u32) -> Replay {
        let mut command = |_| {
            let angles = [self.random.i16(-8..8), self.random.i16(-30..30), 0];
            Command { msec: COMMAND_MS as u8, angles, forward: 400, ..Command::default() }
        };
        let commands: Vec<Command> = (0..=last).map(&mut command).collect();
        let sample = |(n, command): (u32, &Command)| {
            let (sin, cos) = ((n % 1500) as f32 / 1500.0 * TAU).sin_cos();
            Sample {
                at: n * COMMAND_MS,
                origin: [7200.0 + 4800.0 * sin, 3600.0 - 4800.0 * cos, 1200.0].map(|eighths| eighths as i16),
                velocity: [2500.0 * cos, 2500.0 * sin, 0.0].map(|eighths| eighths as i16),
                view: command.angles,
                keys: Keys::of(command),
                stance: Stance::ON_GROUND,
            }
        };
        Replay {
            header: Header::new(run.clone(), Span { start: 0, finish: Some(last), zero_at: 0 }, None),
            path: (0..).zip(&commands).map(sample).collect(),
            events: Default::default(),
            inputs: Some(Inputs { commands: commands.into_iter().collect(), ..Inputs::default() }),
        }
    }

    fn map_number(&mut self) -> u32 {
        if self.random.f64() < FAVOURITE { 0 } else { self.skewed(self.maps) }
    }

    /// The first of 3,000 comes up 55 times as often as the average.
    fn skewed(&mut self, count: u32) -> u32 {
        (self.random.f64().powi(2) * f64::from(count)) as u32
    }
}
