//! Fills a SQLite database, serves it on loopback, and times its pages and submissions over HTTP.

mod community;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use community::Community;
use jump_client::Client;
use jump_global::clients::{self, Role};
use jump_global::db::Database;
use jump_global::records::{runs, submit};
use jump_global::{Options, Service};
use jump_runs::api::{Receipts, RunStatus, Secret, Submission, Submissions};

const REQUESTS_PER_PAGE: usize = 1000;
const SUBMISSIONS: usize = 4000;
const SERVERS: usize = 8;
const RUNS_PER_TRANSACTION: u64 = 20_000;

/// Times the global service with a million runs stored.
#[derive(Parser)]
struct Cli {
    #[arg(long, default_value_t = 1_000_000)]
    runs: u64,
    #[arg(long, default_value_t = 3000)]
    maps: u32,
    #[arg(long, default_value_t = 20_000)]
    players: u32,
    /// Keep the database in this file, and fill it only as far as it is short
    #[arg(long)]
    keep: Option<PathBuf>,
}

fn main() -> Result<()> {
    let (cli, folder) = (Cli::parse(), tempfile::tempdir()?);
    let file = cli.keep.unwrap_or_else(|| folder.path().join("bench.sqlite3"));
    let database = Database::open(&file.to_string_lossy())?;
    let token = database.write(|tx| {
        _ = clients::revoke(tx, "bench");
        clients::add(tx, "bench", Role::Server)
    })?;
    let mut community = Community::new(cli.maps, cli.players);
    fill(&database, &token, &mut community, cli.runs)?;
    println!("{} runs in {} MiB", database.read(runs::count)?, file.metadata()?.len() >> 20);

    let options = Options { public_rate: 0, token_rate: 0, ..Options::default() };
    let service = Service::start(database, ([127, 0, 0, 1], 0).into(), options)?;
    let url = format!("http://{}", service.address());
    time_pages(&url, &mut community)?;
    for (servers, batch) in [(1, 1), (SERVERS, 1), (1, 50)] {
        let submissions: Vec<Submission> = (0..SUBMISSIONS).map(|n| community.submission(n % 4 == 0)).collect();
        let rate = submission_rate(&url, &token, &submissions, servers, batch)?;
        println!("{rate:>6.0} submissions a second: {servers} at once, {batch} a request, one in four with a replay");
    }
    Ok(())
}

/// Through the code that takes in real runs, so that the rankings are the incremental ones.
fn fill(database: &Database, token: &Secret, community: &mut Community, wanted: u64) -> Result<()> {
    while let missing @ 1.. = wanted.saturating_sub(database.read(runs::count)?) {
        eprint!("\r{missing} runs to go ");
        database.write(|tx| {
            let server = clients::authenticate(tx, token)?;
            (0..missing.min(RUNS_PER_TRANSACTION))
                .try_for_each(|n| submit::store(tx, &server, &submit::check(community.past_run(n))?).map(drop))
        })?;
    }
    eprint!("\r{:30}\r", "");
    Ok(())
}

fn time_pages(url: &str, community: &mut Community) -> Result<()> {
    type Path = fn(&mut Community) -> String;
    let pages: [(&str, Path); 9] = [
        ("board, API", |c| format!("/api/v1/maps/{}/board?per_page=15&player={}", c.map(), c.player())),
        ("board, page", |c| format!("/maps/{}", c.map())),
        ("board by the command clock", |c| format!("/maps/{}?clock=command", c.map())),
        ("ranking, API, any depth", |c| format!("/api/v1/rankings/maps?page={}", c.page())),
        ("ranking, page, any depth", |c| format!("/rankings?page={}", c.page())),
        ("player page", |c| format!("/player?name={}", c.player())),
        ("maps left", |c| format!("/player?name={}&left", c.player())),
        ("search", |c| format!("/search?q={}", c.page())),
        ("front page", |_| "/".into()),
    ];
    let agent = jump_client::agent();
    println!("{:<28} {:>9} {:>9}", "", "median ms", "p99 ms");
    for (name, path) in pages {
        let mut times = Vec::new();
        for _ in 0..REQUESTS_PER_PAGE {
            let (address, began) = (format!("{url}{}", path(community)), Instant::now());
            let mut answer = agent.get(&address).call()?;
            answer.body_mut().read_to_vec()?;
            times.push(began.elapsed());
            ensure!(
                answer.status() == 200,
                "{address} gave {}: are there too few runs for so many players?",
                answer.status()
            );
        }
        times.sort_unstable();
        let ms = |percent: usize| Duration::as_secs_f64(&times[times.len() * percent / 100]) * 1000.0;
        println!("{name:<28} {:>9.2} {:>9.2}", ms(50), ms(99));
    }
    Ok(())
}

fn submission_rate(url: &str, token: &Secret, submissions: &[Submission], servers: usize, batch: usize) -> Result<f64> {
    let send = |share: &[Submission]| -> Result<()> {
        let client = Client::new(url, Some(token.clone()), None)?;
        for batch in share.chunks(batch) {
            let Receipts { receipts } = client.post("/runs", &Submissions { submissions: batch.to_vec() })?;
            ensure!(receipts.iter().all(|receipt| receipt.status == RunStatus::Ranked), "not ranked: {receipts:?}");
        }
        Ok(())
    };
    let began = Instant::now();
    std::thread::scope(|scope| {
        let senders: Vec<_> =
            submissions.chunks(submissions.len() / servers).map(|share| scope.spawn(|| send(share))).collect();
        senders.into_iter().try_for_each(|sender| sender.join().expect("a sender does not panic"))
    })?;
    Ok(submissions.len() as f64 / began.elapsed().as_secs_f64())
}
