//! Fills a SQLite database, serves it on loopback, and times its pages and submissions over HTTP.

mod community;
mod fill;
mod league;
mod requests;
mod served;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use community::Community;
use jump_client::Client;
use jump_global::clients::{self, Role};
use jump_global::db::Database;
use jump_global::records::{runs, submit};
use jump_runs::api::{Receipts, RunStatus, Secret, Submission, Submissions};
use requests::Watched;
use served::Served;

const REQUESTS_PER_KIND: usize = 500;
const SUBMISSIONS: usize = 800;
const SERVERS: usize = 8;
const VISITORS: u64 = 64;
const SUBMISSIONS_AMONG_VISITORS: usize = 1000;
const LONG_RUN_MS: u32 = 3 * 60 * 60 * 1000;

/// Times the global service with ten million runs stored.
#[derive(Parser)]
struct Cli {
    #[arg(long, default_value_t = 10_000_000)]
    runs: u64,
    #[arg(long, default_value_t = 3000)]
    maps: u32,
    #[arg(long, default_value_t = 20_000)]
    players: u32,
    /// Keep the database in this file, and fill it only if it is new
    #[arg(long)]
    keep: Option<PathBuf>,
    #[arg(long, hide = true)]
    serve: Option<PathBuf>,
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    if let Some(file) = cli.serve {
        return served::serve(&file);
    }
    let folder = tempfile::tempdir()?;
    let file = cli.keep.unwrap_or_else(|| folder.path().join("bench.sqlite3"));
    let mut community = Community::new(cli.maps, cli.players, 1);
    let token = prepare(&file, &mut community, cli.runs)?;
    // A database that was kept has seen the seeded runs, and they would be no bests there.
    community.random = fastrand::Rng::new();

    let service = Served::start(&file)?;
    let watched = add_replays(&Client::new(&service.url, Some(token.clone()), None)?, &mut community)?;
    league::grade_maps(&Database::open(&file.to_string_lossy())?)?;
    time_requests(&service.url, &mut community, &watched)?;
    drop(service);

    let service = Served::start(&file)?;
    time_among_visitors(&service, token.clone(), &mut community, &watched)?;
    for (servers, batch) in [(1, 1), (SERVERS, 1), (1, 50)] {
        let submissions: Vec<Submission> = (0..SUBMISSIONS).map(|n| community.submission(n % 4 == 0)).collect();
        let rate = submission_rate(&service.url, &token, &submissions, servers, batch)?;
        println!("{rate:>6.0} submissions a second: {servers} at once, {batch} a request, one in four with a replay");
    }
    Ok(())
}

/// Returns a game server's token.
fn prepare(file: &Path, community: &mut Community, wanted: u64) -> Result<Secret> {
    let open = || Database::open(&file.to_string_lossy());
    let (token, is_new) = open()?.write(|tx| {
        _ = clients::revoke(tx, "bench");
        let token = clients::add(tx, "bench", Role::Server)?;
        let (server, is_new) = (clients::authenticate(tx, &token)?, runs::count(tx)? == 0);
        // One slow run on each map has the service make the map's rows.
        for map in (0..community.maps).filter(|_| is_new).map(Community::map_name) {
            let run = community.run(Community::name(community.players), map, 60_000, false);
            submit::store(tx, &server, &submit::check(run)?)?;
        }
        Ok((token, is_new))
    })?;
    if is_new {
        fill::fill(file, community, wanted.saturating_sub(community.maps.into()))?;
    }
    league::grade_maps(&open()?)?;
    println!("{} runs in {} MiB", open()?.read(runs::count)?, file.metadata()?.len() >> 20);
    Ok(token)
}

fn add_replays(server: &Client, community: &mut Community) -> Result<Watched> {
    let mut add = |time_ms| {
        let player = community.player();
        let submission = community.run(player, requests::COURSE.parse()?, time_ms, true);
        send(server, std::slice::from_ref(&submission)).map(|()| submission.run.id)
    };
    let short = (0..REQUESTS_PER_KIND as u32).map(|n| add(10_000 + 8 * n)).collect::<Result<_>>()?;
    let long = [add(LONG_RUN_MS)?, add(LONG_RUN_MS + 5000)?];
    Ok(Watched { short, long, cup: league::hold_cup(server, community)? })
}

fn time_requests(url: &str, community: &mut Community, watched: &Watched) -> Result<()> {
    let agent = browser();
    println!("{:<36} {:>9} {:>9} {:>9}", "", "first ms", "median ms", "p99 ms");
    for (name, path) in requests::ALL {
        let addresses = (0..REQUESTS_PER_KIND).map(|n| format!("{url}{}", path(community, watched, n)));
        report(name, addresses.map(|address| timed(|| fetch(&agent, &address))).collect::<Result<_>>()?);
    }
    Ok(())
}

/// A game server submits runs while visitors ask for one thing after another.
fn time_among_visitors(service: &Served, token: Secret, community: &mut Community, watched: &Watched) -> Result<()> {
    let (url, is_over, size) = (&service.url, AtomicBool::new(false), (community.maps, community.players));
    let visit = |visitor: u64| -> Result<usize> {
        let (agent, mut community) = (browser(), Community::new(size.0, size.1, visitor));
        let (_, path) = requests::COSTLY[visitor as usize % requests::COSTLY.len()];
        let turns = (visitor as usize..).take_while(|_| !is_over.load(Ordering::Relaxed));
        turns.map(|n| fetch(&agent, &format!("{url}{}", path(&mut community, watched, n))).map(|()| 1)).sum()
    };
    let (server, agent) = (Client::new(url, Some(token), None)?, browser());
    let submissions: Vec<_> = (0..SUBMISSIONS_AMONG_VISITORS).map(|n| community.submission(n % 4 == 0)).collect();
    let round = |submission: &Submission| {
        std::thread::sleep(Duration::from_millis(15));
        let submitted = timed(|| send(&server, std::slice::from_ref(submission)))?;
        Ok((submitted, timed(|| fetch(&agent, &format!("{url}/health")))?))
    };
    let (times, visits) = std::thread::scope(|scope| {
        let visitors: Vec<_> = (0..VISITORS).map(|visitor| scope.spawn(move || visit(visitor))).collect();
        let times: Result<(Vec<_>, Vec<_>)> = submissions.iter().map(round).collect();
        is_over.store(true, Ordering::Relaxed);
        (
            times,
            visitors
                .into_iter()
                .map(|visitor| visitor.join().expect("a visitor does not panic"))
                .sum::<Result<usize>>(),
        )
    });
    let (submitted, checked) = times?;
    println!("Among {VISITORS} visitors, who were answered {} times:", visits?);
    report("submission", submitted);
    report("health", checked);
    if let Some(mib) = service.peak_mib() {
        println!("The service took at most {mib} MiB");
    }
    Ok(())
}

fn submission_rate(url: &str, token: &Secret, submissions: &[Submission], servers: usize, batch: usize) -> Result<f64> {
    let send_all = |share: &[Submission]| -> Result<()> {
        let client = Client::new(url, Some(token.clone()), None)?;
        share.chunks(batch).try_for_each(|batch| send(&client, batch))
    };
    let began = Instant::now();
    std::thread::scope(|scope| {
        let senders: Vec<_> =
            submissions.chunks(submissions.len() / servers).map(|share| scope.spawn(|| send_all(share))).collect();
        senders.into_iter().try_for_each(|sender| sender.join().expect("a sender does not panic"))
    })?;
    Ok(submissions.len() as f64 / began.elapsed().as_secs_f64())
}

fn send(server: &Client, batch: &[Submission]) -> Result<()> {
    let Receipts { receipts } = server.post("/runs", &Submissions { submissions: batch.to_vec() })?;
    ensure!(receipts.iter().all(|receipt| receipt.status == RunStatus::Ranked), "not ranked: {receipts:?}");
    Ok(())
}

/// It waits for as long as an answer takes.
fn browser() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

fn fetch(agent: &ureq::Agent, address: &str) -> Result<()> {
    let answer = agent.get(address).call()?;
    ensure!(answer.status() == 200, "{address} gave {}", answer.status());
    Ok(std::io::copy(&mut answer.into_body().into_reader(), &mut std::io::sink()).map(drop)?)
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let began = Instant::now();
    work().map(|()| began.elapsed())
}

fn report(name: &str, mut times: Vec<Duration>) {
    let first = times[0];
    times.sort_unstable();
    let [first, median, p99] =
        [first, times[times.len() / 2], times[times.len() * 99 / 100]].map(|time| time.as_secs_f64() * 1000.0);
    println!("{name:<36} {first:>9.1} {median:>9.1} {p99:>9.1}");
}
