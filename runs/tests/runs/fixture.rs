//! Made-up data for the tests. It obeys the format, not the game's physics.

use jump_runs::{replay::*, *};

pub fn run() -> Run {
    let time = RunTime::from_ms(2000);
    Run {
        id: RunId::from_bytes([7; 16]),
        player: PlayerName::new(b"Ann\xe9").unwrap(),
        map: MapName::new("lane#2").unwrap(),
        fingerprint: Some(Fingerprint {
            version: 1,
            bsp: Some(Digest::of(b"bsp")),
            entities: Digest::of(b"entities"),
            msets: Digest::of(b"msets"),
            physics: Digest::of(b"physics"),
        }),
        team: Team::Hard,
        command_time: Some(time),
        wall_time: RunTime::from_ms(2003),
        time,
        clock: Clock::Command,
        unranked: None,
        date: Timestamp::from_ms(1_700_000_000_000),
        splits: vec![RunTime::from_ms(800)],
    }
}

pub const START: u32 = 125;
pub const CHECKPOINT: u32 = 225;
pub const TELEPORT: u32 = 302;
pub const FINISH: u32 = 375;

/// Four seconds of 8 ms commands along x at 250 units a second, turning, with a checkpoint and a teleport along y.
pub fn replay() -> Replay {
    let command = |n: u32| Command {
        msec: 8,
        angles: [(n * n % 7 * 131 / 10) as i16, (n * 150) as i16, 0],
        forward: if n >= START { 400 } else { 0 },
        up: if n == 201 { 200 } else { 0 },
        ..Command::default()
    };
    let sample = |n: u32| Sample {
        at: 8 * (n + 1),
        origin: [16 * n as i16, if n >= TELEPORT { 800 } else { 0 }, 192],
        velocity: [2000, 0, 0],
        view: command(n).angles,
        keys: Keys::of(&command(n)),
        stance: if n == TELEPORT { Stance::SNAPPED } else { Stance::ON_GROUND },
    };
    let weapon = Weapon::RocketLauncher;
    let events = [
        (0, EventKind::Rates(Rates { declared_fps: 120, measured_fps: 125, is_async: Some(false) })),
        (130, EventKind::Equip { weapon: Some(weapon) }),
        (150, EventKind::Shot { shot: 1, weapon, origin: [2400, 0, 300], velocity: [5200, 0, 0] }),
        (200, EventKind::Explosion { shot: 1, weapon, origin: [4480, 0, 300] }),
        (CHECKPOINT, EventKind::Checkpoint { entity: 20, held: 1, total: 1 }),
        (TELEPORT, EventKind::Teleport { entity: 21 }),
    ];
    let setup = Setup { game_version: "0.1.0".into(), rules_version: 1, engine: "8.20".into(), ..Setup::default() };
    let span = Span { start: START, finish: Some(FINISH), zero_at: sample(START).at };
    Replay {
        header: Header::new(run(), span, Some(setup)),
        path: (0..500).map(sample).collect(),
        events: events.into_iter().map(|(sample, kind)| Event { sample, kind }).collect(),
        inputs: Some(Inputs {
            beginning: Beginning { gravity: 800, world: vec![1, 2, 3], ..Beginning::default() },
            commands: (0..500).map(command).collect(),
            frames: (0..40).map(|n| FrameMark { commands: n * 25 / 2, wall_ms: n * 100 + n % 2 }).collect(),
        }),
    }
}
