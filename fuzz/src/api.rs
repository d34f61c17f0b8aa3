//! The JSON that the service and its clients send each other.

use jump_runs::api::*;
use jump_runs::{Digest, RunTime};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::replay::fixture;

/// The first byte of an input chooses among these.
const BODIES: &[fn(&[u8])] = &[
    submissions,
    reads_back::<Receipts>,
    reads_back::<Heartbeat>,
    reads_back::<News>,
    reads_back::<ChatMessage>,
    reads_back::<Problem>,
    reads_back::<Credentials>,
    reads_back::<ReplayUpload>,
    reads_back::<Registration>,
    reads_back::<Login>,
    reads_back::<Resumed>,
    reads_back::<AccountChange>,
    reads_back::<PasswordChange>,
    reads_back::<Board>,
    reads_back::<Ranking>,
    reads_back::<Page<MapSummary>>,
    reads_back::<Profile>,
    reads_back::<Overrides>,
    reads_back::<Servers>,
    reads_back::<Lease>,
    reads_back::<VerificationReport>,
];

pub fn check(input: &[u8]) {
    if let [kind, body @ ..] = input {
        BODIES[usize::from(*kind) % BODIES.len()](body);
    }
}

fn reads_back<T: Serialize + DeserializeOwned>(body: &[u8]) {
    let Ok(value) = serde_json::from_slice::<T>(body) else { return };
    let written = serde_json::to_vec(&value).unwrap();
    let again: T = serde_json::from_slice(&written).expect("what was written can be read");
    assert_eq!(serde_json::to_vec(&again).unwrap(), written);
}

/// A run's names and date also end up in pages, logs and URLs.
fn submissions(body: &[u8]) {
    reads_back::<Submissions>(body);
    let Ok(Submissions::<Submission> { submissions }) = serde_json::from_slice(body) else { return };
    for Submission { run, .. } in submissions {
        crate::assert_printable(format!("{} {} {} {} {}", run.player, run.map, run.time, run.date, run.date.day()));
        assert!(!url_escaped(&run.player.to_text()).contains(['/', '?', '#', '&', ' ']));
    }
}

/// Each body is a seed for every kind, since many of them share fields.
pub fn seeds() -> Vec<Vec<u8>> {
    let run = fixture::run();
    let (id, player, map, time, login) = (run.id, run.player, run.map.clone(), run.time, Digest::of(b"login"));
    let visitor = Visitor { name: player, login: Some(login) };
    let placing = Placing { rank: 1, players: 2, is_best: true, best: time, record: time, other_version: None };
    let record = WorldRecord { run: id, server: "one".into(), map, player, time, previous: Some(RunTime::ZERO) };
    let news = News {
        server: "one".into(),
        cursor: 1,
        events: vec![Event::Record(record), Event::Chat { server: "two".into(), player, text: "hi".into() }],
        canonical: run.fingerprint,
        board_revision: 2,
        overrides_revision: 3,
        wanted_replays: vec![id],
        must_log_in: vec![player],
        revoked: vec![login],
    };
    let bodies = [
        json!(Submissions { submissions: vec![Submission { replay: Some(Base64(vec![1, 2])), ..run.into() }] }),
        json!(Receipts {
            receipts: vec![Receipt { id, status: RunStatus::Ranked, reason: None, placing: Some(placing) }]
        }),
        json!(Heartbeat { players: vec![visitor], cursor: Some(1), ..Heartbeat::default() }),
        json!(news),
        json!(ChatMessage { from: visitor, text: "hi".into() }),
        json!(Problem { error: ProblemKind::Denied, message: "No.".into() }),
    ];
    (0..).zip(bodies).map(|(kind, body)| [vec![kind], body.to_string().into()].concat()).collect()
}
