//! The service among idle connections, and with a database that is far away or hangs.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use jump_client::Client;
use jump_global::Options;
use jump_global::db::Database;
use jump_global::listener::Bounds;
use jump_runs::Timestamp;
use jump_runs::api::{Secret, ServiceStatus};

use crate::fixture::*;
use crate::program::{Running, output};

#[test]
fn a_run_is_taken_among_more_idle_connections_than_there_are_descriptors() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("global.sqlite3");
    let token = output(database.to_str().unwrap(), &["add-server", "north"]).unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -n 256 && exec "$0" serve --listen 127.0.0.1:0 --db "$1""#]);
    command.arg(env!("CARGO_BIN_EXE_jump-global")).arg(database).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = command.spawn().unwrap();
    let greeting = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut log = process.stderr.take().unwrap();
    let service = Running { address: greeting.trim_start_matches("Listening on http://").parse().unwrap(), process };

    let idle: Vec<TcpStream> = (0..300).map(|_| TcpStream::connect(service.address).unwrap()).collect();
    let north = Client::new(&format!("http://{}", service.address), Some(Secret(token)), None).unwrap();
    let before = Timestamp::now();
    let ann = run("Ann", "lane", 3000);
    submit(&north, with_replay(&ann));
    let status: ServiceStatus = north.get("/status").unwrap();
    assert_eq!((status.unverified, status.oldest_unverified), (1, Some(ann.date)));
    assert!(status.now >= before && status.version == env!("CARGO_PKG_VERSION"));

    drop((idle, service));
    let mut text = String::new();
    log.read_to_string(&mut text).unwrap();
    assert_eq!(text.matches("all 64 connections are taken").count(), 1, "{text}");
}

#[test]
fn a_connection_that_never_finishes_its_headers_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { bounds: Bounds { header_seconds: 1, ..Bounds::default() }, ..Options::default() };
    let service = serve(folder.path().join("global.sqlite3").to_str().unwrap(), options);
    let streams = ["", "GET /health HTTP/1.1\r\n", "GET /health HTTP/1.1\r\nHost: a\r\n\r\n"].map(|sent| {
        let mut stream = TcpStream::connect(service.address()).unwrap();
        stream.write_all(sent.as_bytes()).unwrap();
        stream
    });
    for mut stream in streams {
        stream.set_read_timeout(Some(Duration::from_secs(15))).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
}

#[test]
fn postgres_is_reached_over_tls_with_as_much_checking_as_its_url_asks() {
    let Some(authority) = jump_skip::test_data("JUMP_TEST_POSTGRES_CA") else { return };
    at_each_location(|location| {
        let is_encrypted = |host: &str, settings: &str| {
            let url = location.replace("127.0.0.1", host).replace("sslmode=disable", settings);
            let database = Database::open(&url).map_err(|error| error.to_string())?;
            let sql = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
            Ok::<bool, String>(database.read(|tx| tx.value(sql, &[])).unwrap())
        };
        if !location.starts_with("postgres") {
            return;
        }
        let trusting = |mode: &str| format!("sslmode={mode}&sslrootcert={}", authority.display());
        assert_eq!(is_encrypted("127.0.0.1", "sslmode=disable"), Ok(false));
        for settings in ["application_name=default", "sslmode=require", &trusting("verify-full")] {
            assert_eq!(is_encrypted("127.0.0.1", settings), Ok(true), "{settings}");
        }
        assert_eq!(is_encrypted("localhost", &trusting("verify-ca")), Ok(true));
        for (host, settings, cause) in [
            ("localhost", &*trusting("verify-full"), "not valid for name"),
            ("127.0.0.1", "sslmode=verify-full", "UnknownIssuer"),
            ("127.0.0.1", "sslmode=sure", "sslmode=sure is unknown"),
        ] {
            let error = is_encrypted(host, settings).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    });
}

#[test]
fn health_answers_while_postgres_hangs_and_again_once_it_is_back() {
    at_each_location(|location| {
        let Some((_, server)) = location.split_once('@') else { return };
        let server = server.split('/').next().unwrap().to_owned();
        let (relay, hangs) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicBool::new(false)));
        let location = location.replace(&server, &relay.local_addr().unwrap().to_string());
        let relay_hangs = hangs.clone();
        thread::spawn(move || {
            for near in relay.incoming().flatten() {
                let far = TcpStream::connect(&server).unwrap();
                for (from, to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
                    let hangs = relay_hangs.clone();
                    thread::spawn(move || pass_on(from, to, &hangs));
                }
            }
        });
        let world = World::start(&location, Options::default());
        hangs.store(true, Ordering::Relaxed);
        assert_eq!(world.fetch("/health").0, 503);
        let impatient = Database::open(&format!("{location}&connect_timeout=1")).err().unwrap();
        assert!(impatient.to_string().contains("no answer in 1 s"), "{impatient}");
        hangs.store(false, Ordering::Relaxed);
        assert_eq!(world.fetch("/health").0, 200);
    });
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, hangs: &AtomicBool) -> io::Result<()> {
    let mut buffer = [0; 8192];
    to.set_nodelay(true)?;
    loop {
        let count = from.read(&mut buffer)?;
        while hangs.load(Ordering::Relaxed) {
            thread::sleep(Duration::from_millis(20));
        }
        if count == 0 {
            return to.shutdown(std::net::Shutdown::Both);
        }
        to.write_all(&buffer[..count])?;
    }
}
