//! The first line of a spooled run. No name or type here ever changes: a run gains fields through its extras.

use jump_runs::{Digest, Extras, Fingerprint, Run, RunTime, Timestamp};
use serde::{Deserialize, Serialize};

use crate::finish::SaveRun;

type Error = Box<dyn std::error::Error + Send + Sync>;

#[derive(Serialize, Deserialize)]
struct Line {
    run: SpooledRun,
    login: Option<String>,
    #[serde(default, skip_serializing_if = "Extras::is_empty")]
    extras: Extras,
}

#[derive(Serialize, Deserialize)]
struct SpooledRun {
    id: String,
    player: String,
    map: String,
    fingerprint: Option<SpooledFingerprint>,
    team: String,
    command_ms: Option<u32>,
    wall_ms: u32,
    time_ms: u32,
    clock: String,
    unranked: Option<String>,
    date_ms: i64,
    #[serde(default)]
    splits_ms: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct SpooledFingerprint {
    version: u16,
    bsp: Option<String>,
    entities: String,
    msets: String,
    physics: String,
}

/// All of a run but its replay, as JSON without a line end.
pub fn write(SaveRun { run, extras, login, replay: _ }: &SaveRun) -> String {
    let Run { id, player, map, fingerprint, team, command_time, wall_time, time, clock, unranked, date, splits } = run;
    let run = SpooledRun {
        id: id.to_string(),
        player: player.to_text(),
        map: map.to_string(),
        fingerprint: fingerprint.map(|Fingerprint { version, bsp, entities, msets, physics }| SpooledFingerprint {
            version,
            bsp: bsp.as_ref().map(Digest::to_string),
            entities: entities.to_string(),
            msets: msets.to_string(),
            physics: physics.to_string(),
        }),
        team: team.to_string(),
        command_ms: command_time.map(RunTime::ms),
        wall_ms: wall_time.ms(),
        time_ms: time.ms(),
        clock: clock.to_string(),
        unranked: unranked.map(|reason| reason.to_string()),
        date_ms: date.ms(),
        splits_ms: splits.iter().map(|split| split.ms()).collect(),
    };
    serde_json::to_string(&Line { run, login: login.clone(), extras: extras.clone() })
        .expect("plain data always serializes")
}

/// Undoes [`write`].
pub fn read(line: &[u8]) -> Result<SaveRun, Error> {
    let Line { run, login, extras } = serde_json::from_slice(line)?;
    let run = Run {
        id: run.id.parse()?,
        player: run.player.parse()?,
        map: run.map.parse()?,
        fingerprint: run.fingerprint.map(read_fingerprint).transpose()?,
        team: run.team.parse()?,
        command_time: run.command_ms.map(RunTime::from_ms),
        wall_time: RunTime::from_ms(run.wall_ms),
        time: RunTime::from_ms(run.time_ms),
        clock: run.clock.parse()?,
        unranked: run.unranked.map(|reason| reason.parse()).transpose()?,
        date: Timestamp::from_ms(run.date_ms),
        splits: run.splits_ms.into_iter().map(RunTime::from_ms).collect(),
    };
    Ok(SaveRun { run, extras, login, replay: None })
}

fn read_fingerprint(parts: SpooledFingerprint) -> Result<Fingerprint, Error> {
    Ok(Fingerprint {
        version: parts.version,
        bsp: parts.bsp.map(|digits| digits.parse()).transpose()?,
        entities: parts.entities.parse()?,
        msets: parts.msets.parse()?,
        physics: parts.physics.parse()?,
    })
}
