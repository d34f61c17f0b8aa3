//! A service on loopback, and made-up runs to send it.

use std::sync::atomic::{AtomicI64, Ordering};

use jump_client::{Client, Failure};
use jump_global::clients::{self, Role};
use jump_global::db::{Database, FileStore};
use jump_global::{Options, Service};
use jump_runs::api::*;
use jump_runs::replay::{Command, Header, Inputs, Keys, Replay, Sample, Setup, Span, Stance};
use jump_runs::*;
use serde_json::{Value, json};

/// Runs a test on each database.
pub fn on_each_database(test: impl Fn(&World)) {
    with_options(Options { public_rate: 0, ..Options::default() }, test);
}

pub fn with_options(options: Options, test: impl Fn(&World)) {
    at_each_location(|location| test(&World::start(location, options.clone())));
}

/// Runs a test with the place for a new database of each kind.
pub fn at_each_location(test: impl Fn(&str)) {
    let folder = tempfile::tempdir().unwrap();
    println!("on SQLite");
    test(folder.path().join("global.sqlite3").to_str().unwrap());

    let Ok(url) = std::env::var("JUMP_TEST_POSTGRES") else {
        return jump_skip::skip("JUMP_TEST_POSTGRES");
    };
    println!("on PostgreSQL");
    let schema = format!("test_{}", fastrand::u64(..));
    let mut admin = postgres::Client::connect(&url, postgres::NoTls).unwrap();
    admin.batch_execute(&format!("CREATE SCHEMA {schema}")).unwrap();
    let joiner = if url.contains('?') { '&' } else { '?' };
    let location = format!("{url}{joiner}options=-csearch_path%3D{schema}");
    test(&location);
    _ = std::fs::remove_dir_all(files_of(&location).folder());
    for row in admin.query("SELECT nspname::text FROM pg_namespace WHERE starts_with(nspname, $1)", &[&schema]).unwrap()
    {
        admin.batch_execute(&format!("DROP SCHEMA {} CASCADE", row.get::<_, String>(0))).unwrap();
    }
}

/// The place for one more PostgreSQL database, which goes when that of [`at_each_location`] does.
pub fn schema_beside(location: &str) -> String {
    let beside = format!("{location}_{}", fastrand::u32(..));
    let create = format!("CREATE SCHEMA {}", beside.rsplit("%3D").next().unwrap());
    postgres::Client::connect(location, postgres::NoTls).unwrap().batch_execute(&create).unwrap();
    beside
}

/// A service with two game servers and a moderator.
pub struct World {
    pub north: Client,
    pub south: Client,
    pub public: Client,
    pub moderator: Client,
    pub location: String,
    pub service: Service,
}

impl World {
    pub fn start(location: &str, options: Options) -> Self {
        let service = serve(location, options);
        Self {
            north: client(&service, Some(token(&service, "north", Role::Server))),
            south: client(&service, Some(token(&service, "south", Role::Server))),
            moderator: client(&service, Some(token(&service, "desk", Role::Moderator))),
            public: client(&service, None),
            location: location.to_owned(),
            service,
        }
    }

    pub fn admit(&self, name: &str, role: Role) -> Client {
        client(&self.service, Some(token(&self.service, name, role)))
    }

    /// Sends a run from the north server.
    pub fn submit(&self, submission: impl Into<Submission>) -> Receipt {
        submit(&self.north, submission)
    }

    pub fn board(&self, map_and_query: &str) -> Board {
        let (map, query) = map_and_query.split_once('?').unwrap_or((map_and_query, ""));
        self.public.get(&format!("/maps/{}/board?{query}", url_escaped(map))).unwrap()
    }

    /// A board as `Ann 3.000, Bob 4.000`.
    pub fn times(&self, map_and_query: &str) -> String {
        let rows = self.board(map_and_query).page.rows;
        rows.iter().map(|row| format!("{} {}", row.player, row.time)).collect::<Vec<_>>().join(", ")
    }

    /// The ranking by points as `Ann 25, Bob 20`.
    pub fn points(&self) -> String {
        let rows = self.public.get::<Ranking>("/rankings/points").unwrap().page.rows;
        rows.iter().map(|row| format!("{} {}", row.player, row.points)).collect::<Vec<_>>().join(", ")
    }

    pub fn moderate(&self, action: Value) -> String {
        self.moderator.post::<Value>("/moderation", &action).unwrap()["outcome"].as_str().unwrap().to_owned()
    }

    pub fn queue(&self) -> ModerationQueue {
        self.moderator.get("/moderation").unwrap()
    }

    /// Every event so far.
    pub fn events(&self) -> Vec<Event> {
        heartbeat(&self.south, Heartbeat { cursor: Some(0), ..Heartbeat::default() }).events
    }

    /// Registers a name on the north server.
    pub fn register(&self, player: &str) -> LoginId {
        let registration: Registration = self.north.post("/accounts", &credentials(player, PASSWORD)).unwrap();
        registration.login.unwrap().token.digest()
    }

    /// The status and text of any path.
    pub fn fetch(&self, path: &str) -> (u16, String) {
        let mut answer = jump_client::agent().get(format!("{}{path}", self.public.url())).call().unwrap();
        (answer.status().as_u16(), answer.body_mut().read_to_string().unwrap())
    }
}

pub const PASSWORD: &str = "correct horse";

/// The map library's folder. For PostgreSQL that would else be in the current one.
pub fn files_of(location: &str) -> FileStore {
    if jump_global::db::is_postgres_url(location) {
        FileStore::at(std::env::temp_dir().join(format!("jump-library-{}", Digest::of(location.as_bytes()))))
    } else {
        FileStore::beside(location.as_ref())
    }
}

pub fn serve(location: &str, options: Options) -> Service {
    Service::start(
        Database::open(location).unwrap().with_files(files_of(location)),
        ([127, 0, 0, 1], 0).into(),
        options,
    )
    .unwrap()
}

pub fn token(service: &Service, name: &str, role: Role) -> Secret {
    service.database().write(|tx| clients::add(tx, name, role)).unwrap()
}

pub fn client(service: &Service, token: Option<Secret>) -> Client {
    Client::new(&format!("http://{}", service.address()), token, None).unwrap()
}

pub fn submit(server: &Client, submission: impl Into<Submission>) -> Receipt {
    server.post::<Receipts>("/runs", &Submissions { submissions: vec![submission.into()] }).unwrap().receipts.remove(0)
}

pub fn heartbeat(server: &Client, beat: Heartbeat) -> News {
    server.post("/heartbeat", &beat).unwrap()
}

pub fn credentials(player: &str, password: &str) -> Value {
    json!({ "name": player, "password": password })
}

/// The status and message of a request that must fail.
pub fn refusal(answer: Result<Value, Failure>) -> (u16, String) {
    match answer {
        Err(Failure::Refused { status, problem: Some(problem), .. }) => (status, problem.message),
        other => panic!("not refused: {other:?}"),
    }
}

pub fn fingerprint(bsp: &str) -> Fingerprint {
    let none = Digest::of(b"");
    Fingerprint { version: 1, bsp: Some(Digest::of(bsp.as_bytes())), entities: none, msets: none, physics: none }
}

/// A ranked run, dated after every earlier one.
pub fn run(player: &str, map: &str, ms: u32) -> Run {
    static LATEST: AtomicI64 = AtomicI64::new(0);
    LATEST.fetch_max(Timestamp::now().ms(), Ordering::Relaxed);
    let time = RunTime::from_ms(ms);
    Run {
        id: RunId::random(),
        player: player.parse().unwrap(),
        map: map.parse().unwrap(),
        fingerprint: Some(fingerprint("first")),
        team: Team::Hard,
        command_time: Some(time),
        wall_time: time,
        time,
        clock: Clock::Command,
        unranked: None,
        date: Timestamp::from_ms(LATEST.fetch_add(1, Ordering::Relaxed)),
        splits: Vec::new(),
    }
}

pub fn imported(player: &str, map: &str, ms: u32) -> Run {
    let date = Timestamp::from_ms(1_100_000_000_000);
    Run::imported(player.parse().unwrap(), map.parse().unwrap(), RunTime::from_ms(ms), date)
}

/// A winding, hopping path in 10 ms commands. It obeys the format, not the game's physics.
pub fn replay(run: &Run) -> Replay {
    let steps = run.time.ms() / 10;
    let wobble = (run.time.ms() % 170) as f32 / 170.0;
    let shape = f32::from(Digest::of(run.map.as_str().as_bytes()).0[0] % 11);
    let position = |n: u32| {
        let share = n as f32 / steps as f32;
        let along = share.powf(1.35) + 0.012 * (share * 3.0 * std::f32::consts::PI).sin() * wobble * share;
        let turn = along * (4.2 + shape / 5.0) + shape;
        let radius =
            900.0 - 330.0 * along + 130.0 * (turn * (2.0 + shape % 4.0)).sin() + 40.0 * wobble * (turn * 1.2).sin();
        [1.5 * radius * turn.cos(), radius * turn.sin(), 300.0 * along + 45.0 * (n as f32 / 22.0).sin().abs()]
    };
    let command = |n: u32| Command {
        msec: 10,
        forward: 400,
        side: if (n / 69).is_multiple_of(2) { 400 } else { -400 },
        up: if n % 69 < 12 { 200 } else { 0 },
        ..Command::default()
    };
    let sample = |n: u32| {
        let velocity: [f32; 3] = std::array::from_fn(|axis| (position(n + 1)[axis] - position(n)[axis]) * 100.0);
        let yaw = velocity[1].atan2(velocity[0]) / std::f32::consts::PI * 32767.0;
        Sample {
            at: 10 * n,
            origin: position(n).map(|units| (units * 8.0) as i16),
            velocity: velocity.map(|speed| (speed * 8.0) as i16),
            view: [0, yaw as i16, 0],
            keys: Keys::of(&command(n)),
            stance: Stance::empty(),
        }
    };
    let span = Span { start: 0, finish: Some(steps), zero_at: 0 };
    Replay {
        header: Header::new(run.clone(), span, Some(Setup::default())),
        path: (0..=steps).map(sample).collect(),
        events: Default::default(),
        inputs: Some(Inputs { commands: (0..=steps).map(command).collect(), ..Inputs::default() }),
    }
}

pub fn with_replay(run: &Run) -> Submission {
    Submission { replay: Some(Base64(replay(run).encode())), ..run.clone().into() }
}
