//! A program written against version 0.1.0. It names all that `jump_runs::api` and `jump-client` offered, in the ways
//! that a change would break: it takes each struct apart and builds it again, and matches each enum to the end.

#![allow(dead_code, clippy::all)]

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use jump_client::{Client, Failure, SetupError};
use jump_runs::api::*;
use jump_runs::score::Standing;
use jump_runs::{
    Clock, Digest, Fingerprint, FingerprintPart, Gap, MapName, PlayerName, Run, RunId, RunTime, Team, Timestamp,
    Unranked, Verdict,
};
use serde::{Serialize, de::DeserializeOwned};

fn json<T: Serialize + DeserializeOwned + Debug + Clone + PartialEq + Send + Sync + 'static>() {}
fn copy<T: Copy + Eq>() {}
fn eq<T: Eq>() {}
fn default<T: Default>() {}
fn key<T: Hash + Eq>() {}
fn ordered<T: Ord>() {}
fn text<T: Display + FromStr<Err: Error>>() {}
fn error<T: Error + Clone + Eq + Send + Sync + 'static>() {}

macro_rules! structs {
    ($($name:ident $(<$of:ty>)? { $($field:ident: $type:ty),* })*) => {$(
        let _ = |$name { $($field),* }: $name $(<$of>)?| -> $name $(<$of>)? {
            json::<$name $(<$of>)?>();
            $(let $field: $type = $field;)*
            $name { $($field),* }
        };
    )*};
}

macro_rules! words {
    ($($name:ident { $($value:ident),* })*) => {$(
        json::<$name>();
        copy::<$name>();
        let _ = |word: $name| match word { $($name::$value => {})* };
    )*};
}

fn types() {
    structs! {
        Problem { error: ProblemKind, message: String }
        Done { ok: bool }
        Credentials { name: PlayerName, password: Secret }
        Registration { pending: bool, login: Option<Login> }
        Login { token: Secret, account: Account, credited: u32 }
        Resumed { account: Account, credited: u32 }
        Account { name: PlayerName, hidden: bool, settings: BTreeMap<String, String> }
        AccountChange { hidden: Option<bool>, settings: Option<BTreeMap<String, String>> }
        PasswordChange { old: Secret, new: Secret }
        AccountDeletion { password: Secret }
        Page<u8> { page: u32, pages: u32, total: u32, rows: Vec<u8> }
        Board {
            map: MapName, other_version: Option<Digest>, page: Page<BoardRow>, record: Option<RunTime>,
            best_command_clock: Option<BoardRow>, own: Option<BoardRow>
        }
        BoardRow {
            rank: u32, run: RunId, map: MapName, player: PlayerName, time: RunTime, command_time: Option<RunTime>,
            clock: Clock, date: Timestamp, server: String, completions: u32, has_replay: bool, verified: bool
        }
        Ranking { map_count: u32, page: Page<RankingRow> }
        RankingRow { rank: u32, player: PlayerName, points: u32, percent: Option<f64>, standing: Standing }
        MapSummary { map: MapName, players: u32, record: Option<BoardRow> }
        MapDetail { map: MapName, versions: Vec<MapVersion>, history: Vec<BoardRow> }
        MapVersion { id: Digest, fingerprint: Fingerprint, canonical: bool, players: u32, first_seen: Timestamp }
        Profile { totals: RankingRow, map_count: u32, claimed: bool, banned: bool, bests: Page<BoardRow> }
        RunDetail {
            run: Run, player: PlayerName, server: String, status: RunStatus, rank: Option<u32>,
            other_version: Option<Digest>, has_replay: bool, verdict: Option<Verdict>
        }
        Overrides { files: Vec<OverrideFile> }
        OverrideFile { map: MapName, kind: OverrideKind, hash: Option<Digest> }
        Heartbeat { title: String, address: String, map: Option<MapName>, players: Vec<Visitor>, cursor: Option<u64> }
        Visitor { name: PlayerName, login: Option<LoginId> }
        News {
            server: String, cursor: u64, events: Vec<Event>, canonical: Option<Fingerprint>, board_revision: u64,
            overrides_revision: u64, wanted_replays: Vec<RunId>, must_log_in: Vec<PlayerName>, revoked: Vec<LoginId>
        }
        WorldRecord {
            run: RunId, server: String, map: MapName, player: PlayerName, time: RunTime, previous: Option<RunTime>
        }
        ChatMessage { from: Visitor, text: String }
        Servers { servers: Vec<LiveServer> }
        LiveServer { name: String, title: String, address: String, map: Option<MapName>, players: Vec<PlayerName> }
        Lease { job: Option<VerificationJob>, seconds: u32 }
        VerificationJob { run: Run, replay: Base64 }
        VerificationReport { verdict: Verdict, flags: Vec<Flag> }
        Flag { kind: String, detail: String }
        ModerationQueue { flags: Vec<FlaggedRun>, claims: Vec<PendingClaim> }
        FlaggedRun { run: RunId, map: MapName, player: PlayerName, time: RunTime, flag: Flag }
        PendingClaim { name: PlayerName, maps: u32, date: Timestamp }
        Submissions { submissions: Vec<Submission> }
        Submissions<u8> { submissions: Vec<u8> }
        Submission {
            run: Run, replay: Option<Base64>, replay_on_request: bool, login: Option<LoginId>, completions: Option<u32>
        }
        Receipts { receipts: Vec<Receipt> }
        Receipt { id: RunId, status: RunStatus, reason: Option<String>, placing: Option<Placing> }
        Placing { rank: u32, players: u32, is_best: bool, best: RunTime, record: RunTime, other_version: Option<Digest> }
        ReplayUpload { replay: Option<Base64> }

        Run {
            id: RunId, player: PlayerName, map: MapName, fingerprint: Option<Fingerprint>, team: Team,
            command_time: Option<RunTime>, wall_time: RunTime, time: RunTime, clock: Clock, unranked: Option<Unranked>,
            date: Timestamp, splits: Vec<RunTime>
        }
        Fingerprint { version: u16, bsp: Option<Digest>, entities: Digest, msets: Digest, physics: Digest }
        Standing { places: [u32; 15], maps: u32 }
    }
    words! {
        ProblemKind { Invalid, Unauthorized, Denied, NotFound, NoRoute, Conflict, TooLarge, RateLimited, Unavailable }
        RankBy { Points, Score, Maps }
        OverrideKind { Cfg, Add, Rem, Ent }
        RunStatus { Ranked, Held, Removed, Banned, Refused, Unranked }
        Team { Easy, Hard }
        Clock { Command, Charged, Wall, Imported }
        Unranked { Practice, FpsTooHigh, FpsTooLow, Cheats }
    }
    let _ = |event: Event| match event {
        Event::Record(record) => Event::Record(record as WorldRecord),
        Event::Chat { server, player, text } => {
            Event::Chat { server: server as String, player: player as PlayerName, text: text as String }
        }
        Event::Unknown => Event::Unknown,
    };
    let _ = |verdict: Verdict| match verdict {
        Verdict::Verified => Verdict::Verified,
        Verdict::Mismatch { command, distance, reason } => {
            let (command, distance, reason): (u32, f32, String) = (command, distance, reason);
            Verdict::Mismatch { command, distance, reason }
        }
        Verdict::Unverifiable { reason } => Verdict::Unverifiable { reason: reason as String },
    };
    let _ = |Secret(text): Secret, Base64(bytes): Base64, Digest(hash): Digest| -> (Secret, Base64, LoginId) {
        (Secret(text as String), Base64(bytes as Vec<u8>), Digest(hash as [u8; 16]))
    };
}

fn traits() {
    json::<(Event, Verdict, Secret, Base64, Digest, RunId, RunTime, Timestamp, Gap, MapName, PlayerName)>();
    copy::<(Done, Visitor, Placing, Standing, Fingerprint, Digest, RunId, RunTime, Timestamp, Gap, PlayerName)>();
    eq::<(Problem, Secret, Base64, Overrides, OverrideFile, Flag, Run)>();
    default::<(AccountChange, Heartbeat, RankBy, Base64, Standing, RunTime, Timestamp, Gap)>();
    key::<(RankBy, Team, Clock, Unranked, Fingerprint, Digest, RunId, RunTime, Timestamp, Gap, MapName, PlayerName)>();
    ordered::<(Digest, RunId, RunTime, Timestamp, Gap, MapName, PlayerName)>();
    let _ = (text::<Digest>, text::<RunId>, text::<RunTime>, text::<MapName>, text::<PlayerName>);
    let _ = (text::<Team>, text::<Clock>, text::<Unranked>, error::<Failure>, error::<SetupError>);
}

fn functions(run: Run, fingerprint: Fingerprint, mut standing: Standing, verdict: Verdict) {
    let _: (&str, Done, usize, usize, u32) = (PREFIX, DONE, MAX_CHAT, MAX_SUBMISSIONS, MAX_PER_PAGE);
    let _: fn(&str) -> String = url_escaped;
    let _: fn(&Secret) -> Digest = Secret::digest;
    let _: fn(RankBy) -> &'static str = RankBy::as_str;
    let _: ([OverrideKind; 4], (&str, &str)) = (OverrideKind::ALL, OverrideKind::Cfg.place());
    let _: (String, Option<Base64>) = (Base64::default().into(), String::new().try_into().ok());
    let _: Submission = run.clone().into();

    let _: fn(PlayerName, MapName, RunTime, Timestamp) -> Run = Run::imported;
    let _: (bool, (RunTime, Timestamp)) = (run.is_ranked(), run.rank_key());
    let _: (RunId, [RunId; 2], RunId) = (RunId::random(), RunId::several(), RunId::from_bytes(run.id.to_bytes()));
    let _: [&str; 5] =
        [run.team.as_str(), run.clock.as_str(), Unranked::Cheats.as_str(), Unranked::Cheats.explanation(), verdict.as_str()];
    let _: (RunTime, RunTime, Option<RunTime>) = (RunTime::ZERO, RunTime::from_ms(1), RunTime::from_seconds(1.0));
    let gap: Gap = run.time - run.wall_time;
    let _: (u32, f64, i64, bool, Gap) = (run.time.ms(), run.time.seconds(), gap.ms(), gap.is_faster(), Gap::from_ms(1));
    let _: (Timestamp, Timestamp, i64, String) = (Timestamp::now(), Timestamp::from_ms(1), run.date.ms(), run.date.day());
    let _: Timestamp = run.date.utc().into();
    let _: (Option<MapName>, usize, &str, String, bool) =
        (MapName::new("lane").ok(), MapName::MAX_LEN, run.map.as_str(), run.map.key(), run.map.same_map(&run.map));
    let name = run.player;
    let _: (Option<PlayerName>, PlayerName, PlayerName) =
        (PlayerName::new("Ann").ok(), PlayerName::truncated(b"Ann"), name.folded());
    let _: (&[u8], String, String, bool) = (name.as_bytes(), name.to_text(), name.key(), name.same_player(&name));
    let _: (Digest, bool, Vec<FingerprintPart>) =
        (fingerprint.id(), fingerprint.is_resolved(), fingerprint.differences(&fingerprint));
    let _: String = Digest::of(b"").short();
    let _: ((), u32, Option<f64>) = (standing.add(1), standing.points(), standing.percent());
    let _ = format!("{verdict} {gap} {}", run.date);
}

fn client(client: Client, failure: Failure, error: SetupError) {
    fn shared<T: Clone + Send + Sync + 'static>(_: &T) {}
    shared(&client);
    let _: fn(&str, Option<Secret>, Option<&[u8]>) -> Result<Client, SetupError> = Client::new;
    let _: (&str, ()) = (client.url(), client.abort());
    let _: Result<Board, Failure> = client.get::<Board>("");
    let _: Result<Vec<u8>, Failure> = client.download("");
    let _: Result<Done, Failure> = client.post::<Done>("", &());
    let _: fn() -> ureq::Agent = jump_client::agent;
    let _: fn(&ureq::http::HeaderMap) -> Option<Duration> = jump_client::retry_after;
    let _: fn() -> Arc<rustls::crypto::CryptoProvider> = jump_client::cryptography;
    let _: (fn(ureq::Error) -> Failure, fn(ureq::http::Error) -> Failure) = (Failure::from, Failure::from);
    let _: (Option<ProblemKind>, bool) = (failure.kind(), failure.is_final());
    let _ = match failure {
        Failure::Unreachable(reason) => Failure::Unreachable(reason as String),
        Failure::Refused { status, problem, retry_after } => {
            let (status, problem, retry_after): (u16, Option<Problem>, Option<Duration>) = (status, problem, retry_after);
            Failure::Refused { status, problem, retry_after }
        }
        Failure::Garbled => Failure::Garbled,
    };
    match error {
        SetupError::Url | SetupError::Token | SetupError::Authority => {}
    }
}
