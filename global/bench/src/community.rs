//! Made-up players, maps and runs. As in life, a few players and maps have far more than their share.

use jump_runs::api::{Base64, Submission};
use jump_runs::replay::{Command, Header, Inputs, Keys, Replay, Sample, Span, Stance};
use jump_runs::{Clock, Digest, Fingerprint, MapName, PlayerName, Run, RunId, RunTime, Team, Timestamp};

const COMMAND_MS: u32 = 8;

pub struct Community {
    maps: u32,
    players: u32,
    random: fastrand::Rng,
}

impl Community {
    pub fn new(maps: u32, players: u32) -> Self {
        Self { maps, players, random: fastrand::Rng::with_seed(1) }
    }

    pub fn map(&mut self) -> MapName {
        format!("map{}", self.skewed(self.maps)).parse().expect("that is a map's name")
    }

    pub fn player(&mut self) -> PlayerName {
        PlayerName::truncated(format!("player{}", self.skewed(self.players)).as_bytes())
    }

    /// Any page of a ranking.
    pub fn page(&mut self) -> u32 {
        self.random.u32(1..=self.players.div_ceil(25))
    }

    /// The nth run of the community's past, of which one in ten is imported.
    pub fn past_run(&mut self, n: u64) -> Submission {
        let run = self.submission(false).run;
        let long_ago = Timestamp::from_ms(self.random.i64(1_000_000_000_000..1_500_000_000_000));
        if n.is_multiple_of(10) { Run::imported(run.player, run.map, run.time, long_ago) } else { run }.into()
    }

    /// A run of 10 to 14 seconds.
    pub fn submission(&mut self, with_replay: bool) -> Submission {
        let commands = self.random.u32(1250..1750);
        let (time, part) = (RunTime::from_ms(commands * COMMAND_MS), Digest::of(b""));
        let run = Run {
            id: RunId::random(),
            player: self.player(),
            map: self.map(),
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

    /// A straight run with an unsteady mouse.
    fn replay(&mut self, run: &Run, last: u32) -> Replay {
        let mut command = |_| {
            let angles = [self.random.i16(-8..8), self.random.i16(-30..30), 0];
            Command { msec: COMMAND_MS as u8, angles, forward: 400, ..Command::default() }
        };
        let commands: Vec<Command> = (0..=last).map(&mut command).collect();
        let sample = |(n, command): (u32, &Command)| Sample {
            at: n * COMMAND_MS,
            origin: [16 * n as i16, 0, 0],
            velocity: [2000, 0, 0],
            view: command.angles,
            keys: Keys::of(command),
            stance: Stance::ON_GROUND,
        };
        Replay {
            header: Header::new(run.clone(), Span { start: 0, finish: Some(last), zero_at: 0 }, None),
            path: (0..).zip(&commands).map(sample).collect(),
            events: Default::default(),
            inputs: Some(Inputs { commands: commands.into_iter().collect(), ..Inputs::default() }),
        }
    }

    /// The first of 3,000 comes up 55 times as often as the average.
    fn skewed(&mut self, count: u32) -> u32 {
        (self.random.f64().powi(2) * f64::from(count)) as u32
    }
}
