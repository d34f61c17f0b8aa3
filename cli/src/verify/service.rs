//! A verifier for the global service: it leases runs from the queue, and reports on each.
//! While that queue is empty, it films runs for their demos.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use anyhow::Context;
use jump_client::{Client, Failure};
use jump_runs::api::{
    Base64, Board, Done, Flag, Lease, MAX_PER_PAGE, MapSummary, Page, ProblemKind, SceneUpload, Secret,
    VerificationJob, VerificationReport,
};
use jump_runs::replay::Replay;
use jump_runs::review::{self, Handwriting};
use jump_runs::{BoardKey, Clock, Run, RunId, Verdict};
use jump_verifier::{TOKEN_VARIABLE, Verifier};
use serde::de::DeserializeOwned;

use super::library::FetchedMaps;
use super::{Best, COMPARED_RUNS, Report, Survey};

const IDLE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(10);
/// Runs whose mouse movement is kept, so that a busy board is not downloaded for each new best.
const REMEMBERED_RUNS: usize = 2000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The file with the token from `jump-global add-verifier` [default: the variable JUMP_VERIFIER_TOKEN]
    #[arg(long, value_name = "FILE", requires = "service")]
    token_file: Option<PathBuf>,
    /// Trust this certificate authority's PEM file in place of the public ones
    #[arg(long, value_name = "FILE", requires = "service")]
    ca_file: Option<PathBuf>,
    /// Stop when the queue is empty or the service is away, instead of waiting
    #[arg(long, requires = "service")]
    once: bool,
}

pub fn work(url: &str, args: &super::Args, report: &mut Report) -> anyhow::Result<()> {
    let client = connect(url, &args.queue)?;
    let maps = FetchedMaps::new(args.tools.jump_dir(None));
    let mut worker = Worker { client, once: args.queue.once, verifier: args.verifier()?, known: HashMap::new(), maps };
    let mut was_idle = false;
    loop {
        let lease: Lease = worker.insist(|client| client.post("/verifications/lease", &()))?;
        let to_film = if lease.job.is_none() { worker.insist(lease_scene)? } else { None };
        if (lease.job.is_some() || to_film.is_some()) && std::mem::take(&mut was_idle) {
            worker.verifier.refresh();
        }
        match (lease.job, to_film) {
            (Some(job), _) | (_, Some(job)) if !worker.has_map_for(&job.run)? => {}
            (Some(job), _) => worker.finish(&job, report)?,
            (_, Some(job)) => worker.film(&job)?,
            _ if worker.once => return Ok(()),
            _ => {
                was_idle = true;
                thread::sleep(IDLE);
            }
        }
    }
}

/// A service of an earlier release has nothing to film.
fn lease_scene(client: &Client) -> Result<Option<VerificationJob>, Failure> {
    match client.post::<Lease>("/scenes/lease", &()) {
        Err(failure) if failure.kind() == Some(ProblemKind::NoRoute) => Ok(None),
        lease => Ok(lease?.job),
    }
}

/// Goes through every board of the service. Only a verifier's or a moderator's token gets the replays' inputs.
pub fn survey(url: &str, args: &super::Args, survey: &mut Survey) -> anyhow::Result<()> {
    let client = connect(url, &args.queue)?;
    let mut maps = FetchedMaps::new(args.tools.jump_dir(None));
    for MapSummary { map, .. } in all_rows(&client, "/maps?", |page| page)? {
        let path = BoardKey::scoring(map).api_path();
        for row in all_rows(&client, &path, |board: Board| board.page)? {
            if row.clock != Clock::Imported {
                let download = |client: &Client| unless_gone(client.download(&format!("/runs/{}/replay", row.run)));
                let replay = insist(&client, true, download)?;
                if let Some(Ok(Replay { header, .. })) = replay.as_deref().map(Replay::decode) {
                    let package = insist(&client, true, |client| FetchedMaps::ask(client, &header.run))?;
                    maps.supply(&mut survey.verifier, &client, package.as_ref())?;
                }
                survey.add(Best { run_id: row.run, map: row.map, name: row.player, time_ms: row.time }, replay)?;
            }
        }
    }
    Ok(())
}

fn all_rows<A: DeserializeOwned, T>(client: &Client, path: &str, page_of: fn(A) -> Page<T>) -> anyhow::Result<Vec<T>> {
    let mut rows = Vec::new();
    for number in 1.. {
        let path = format!("{path}page={number}&per_page={MAX_PER_PAGE}");
        let page = page_of(insist(client, true, |client| client.get(&path))?);
        rows.extend(page.rows);
        if number >= page.pages {
            break;
        }
    }
    Ok(rows)
}

fn connect(url: &str, args: &Args) -> anyhow::Result<Client> {
    let read = |path: &PathBuf| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let authority = args.ca_file.as_ref().map(read).transpose()?;

    Ok(Client::new(url, Some(token(args.token_file.as_ref().map(read).transpose()?)?), authority.as_deref())?)
}

fn token(file: Option<Vec<u8>>) -> anyhow::Result<Secret> {
    let bytes = file.or_else(|| std::env::var(TOKEN_VARIABLE).ok().map(String::into_bytes));
    bytes.and_then(|bytes| Secret::token_in(&bytes)).with_context(|| {
        format!("a verifier needs a token: put one from `jump-global add-verifier` in {TOKEN_VARIABLE} or --token-file")
    })
}

struct Worker {
    client: Client,
    once: bool,
    verifier: Verifier,
    maps: FetchedMaps,
    known: HashMap<RunId, Handwriting>,
}

impl Worker {
    /// A run whose map does not arrive gets no verdict, and is offered again when its lease ends.
    fn has_map_for(&mut self, run: &Run) -> anyhow::Result<bool> {
        let package = self.insist(|client| FetchedMaps::ask(client, run))?;
        match self.maps.supply(&mut self.verifier, &self.client, package.as_ref()) {
            Err(error) if self.once => Err(error),
            Err(error) => {
                eprintln!("jumpctl: {error:#}; run {} is left for later", run.id);
                thread::sleep(RETRY);
                Ok(false)
            }
            Ok(()) => Ok(true),
        }
    }

    fn finish(&mut self, job: &VerificationJob, report: &mut Report) -> anyhow::Result<()> {
        let mut findings = match Replay::decode(&job.replay.0) {
            Ok(replay) => VerificationReport {
                verdict: self.verifier.verify_stored(&job.run, Some(&replay))?,
                flags: review::flags(&replay).into_iter().chain(self.find_source(&replay)?).collect(),
            },
            Err(error) => {
                VerificationReport { verdict: Verdict::Unverifiable { reason: error.to_string() }, flags: Vec::new() }
            }
        };
        findings.flags.extend(review::flag_of(&findings.verdict));
        let path = format!("/verifications/{}", job.run.id);
        self.insist(|client| unless_gone(client.post::<Done>(&path, &findings)))?;
        Ok(report.add(&job.run, &findings.verdict, &findings.flags)?)
    }

    fn film(&mut self, job: &VerificationJob) -> anyhow::Result<()> {
        let filmed = match Replay::decode(&job.replay.0) {
            Ok(replay) => self.verifier.film(&replay)?,
            Err(error) => Err(error.to_string()),
        };
        match filmed {
            Ok(scene) => {
                let (path, upload) = (format!("/scenes/{}", job.run.id), SceneUpload { scene: Base64(scene.encode()) });
                self.insist(|client| unless_gone(client.post::<Done>(&path, &upload)))?;
            }
            Err(reason) => eprintln!("jumpctl: the demo of run {} gets no movers or items: {reason}", job.run.id),
        }
        Ok(())
    }

    /// Compares a run's inputs with those of the fastest runs on its board.
    fn find_source(&mut self, replay: &Replay) -> anyhow::Result<Option<Flag>> {
        let run = &replay.header.run;
        let path = format!("{}per_page={COMPARED_RUNS}", BoardKey::scoring(run.map.clone()).api_path());
        let board = self.insist(|client| unless_gone(client.get::<Board>(&path)))?;
        let rows = board.into_iter().flat_map(|board| board.page.rows);
        let rivals: Vec<RunId> = rows.filter(|row| row.has_replay && row.run != run.id).map(|row| row.run).collect();
        if self.known.len() > REMEMBERED_RUNS {
            self.known.clear();
        }
        for &id in &rivals {
            if !self.known.contains_key(&id) {
                let bytes = self.insist(|client| unless_gone(client.download(&format!("/runs/{id}/replay"))))?;
                let rival = bytes.and_then(|bytes| Replay::decode(&bytes).ok());
                self.known.extend(rival.map(|rival| (id, Handwriting::of(&rival))));
            }
        }
        Ok(Handwriting::of(replay).copied_from(rivals.iter().filter_map(|id| self.known.get(id))))
    }

    fn insist<T>(&self, request: impl Fn(&Client) -> Result<T, Failure>) -> anyhow::Result<T> {
        insist(&self.client, self.once, request)
    }
}

/// Asks again while the service is busy, and unless it is to stop at `once`, while it is away.
fn insist<T>(client: &Client, once: bool, request: impl Fn(&Client) -> Result<T, Failure>) -> anyhow::Result<T> {
    loop {
        match request(client) {
            Ok(answer) => return Ok(answer),
            Err(Failure::Refused { retry_after: Some(wait), .. }) => thread::sleep(wait.clamp(IDLE, RETRY)),
            Err(failure) if once || failure.is_final() || failure.kind() == Some(ProblemKind::Unauthorized) => {
                return Err(failure).context(client.url().to_owned());
            }
            Err(failure) => {
                eprintln!("jumpctl: {failure}; trying again in {} s", RETRY.as_secs());
                thread::sleep(RETRY);
            }
        }
    }
}

/// A moderator may remove a run at any time.
fn unless_gone<T>(answer: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match answer {
        Err(failure) if failure.kind() == Some(ProblemKind::NotFound) => Ok(None),
        other => other.map(Some),
    }
}
