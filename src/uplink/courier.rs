//! Sending runs and replays. A row leaves the outbox only on the service's own acknowledgement.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use jump_client::{Client, Failure};
use jump_runs::api::{
    Base64, Deliveries, Delivery, Done, MAX_SUBMISSIONS, Receipt, Receipts, ReplayUpload, RunStatus, Submission,
    WithExtras,
};
use jump_runs::{Clock, RunId, Timestamp};
use jump_sql::maps::DescribeMaps;
use jump_sql::outbox::{Item, Outbox, RetryParkedFor};
use jump_sql::replays::GetReplayBytes;

use super::agreement::Step;
use super::reason;
use super::uploader::{Delay, LOOK_AGAIN};

/// In base64 this still passes a proxy's usual limit of 1 MB. A larger replay goes alone, once the service asks.
const MAX_REPLAY_BYTES: usize = 512 << 10;
const FIRST_REPLAY_RETRY: Duration = Duration::from_secs(1);
const LONGEST_REPLAY_RETRY: Duration = Duration::from_secs(600);
/// The service chooses which replays it asks for, and could name any number.
const MAX_WANTED: usize = 1024;
/// Words in the reasons for parking a run that pass by themselves. The first are those of a service of 0.1.0.
const PASSING_REASONS: [&str; 2] = ["check the server's clock", TOO_OLD_TO_UNDO];
const TOO_OLD_TO_UNDO: &str = "the service must be upgraded to take an import back";
const RETRY_PARKED_AFTER: Duration = Duration::from_secs(600);

pub(super) struct Courier {
    client: Client,
    outbox: Outbox,
    wanted: Vec<RunId>,
    /// Replays that would not go through.
    setbacks: HashMap<RunId, Setback>,
    /// When parked runs were last put back in line, and whether the service was of 0.1.0 then.
    retried: Option<(Instant, bool)>,
}

struct Setback {
    at: Instant,
    pause: Duration,
    why: String,
}

impl Courier {
    pub fn new(client: Client, outbox: Outbox) -> Self {
        Self { client, outbox, wanted: Vec::new(), setbacks: HashMap::new(), retried: None }
    }

    /// Takes the service's list of the replays that it lacks.
    pub fn want(&mut self, mut wanted: Vec<RunId>) {
        wanted.truncate(MAX_WANTED);
        self.setbacks.retain(|run, _| wanted.contains(run));
        wanted.retain(|run| self.setbacks.get(run).is_none_or(|setback| setback.at.elapsed() >= setback.pause));
        self.wanted = wanted;
    }

    /// How many replays wait for another try, and why the latest does.
    pub fn stranded(&self) -> Option<(usize, String)> {
        let latest = self.setbacks.values().max_by_key(|setback| setback.at)?;
        Some((self.setbacks.len(), latest.why.clone()))
    }

    /// Sends what is next in line, and says how long there will be nothing more.
    pub fn send_next(&mut self, step: Step, receipts: &mut Vec<Receipt>) -> Result<Duration, Delay> {
        let is_old = step == Step::Unsupported;
        if self.retried.is_none_or(|(at, was_old)| at.elapsed() > RETRY_PARKED_AFTER || was_old && !is_old) {
            PASSING_REASONS.into_iter().try_for_each(|words| self.outbox.ask(RetryParkedFor(words)).map(drop))?;
            self.retried = Some((Instant::now(), is_old));
        }
        self.retried.iter_mut().for_each(|(_, was_old)| *was_old = is_old);

        let due = self.outbox.due(MAX_SUBMISSIONS as u32, MAX_REPLAY_BYTES)?;
        // A service that does not know the word would take an undone import for a fresh one.
        let (sendable, others): (Vec<_>, Vec<_>) =
            due.items.into_iter().partition(|item| !item.stored.undone || step.has_feed());
        if !sendable.is_empty() {
            self.send_runs(&sendable, receipts)?;
        } else if is_old && !others.is_empty() {
            others.iter().try_for_each(|item| self.outbox.park(item.row, TOO_OLD_TO_UNDO.to_owned()))?;
        } else if let Some(run) = self.wanted.pop() {
            self.send_replay(run)?;
        } else {
            return Ok(due.next_in.unwrap_or(LOOK_AGAIN));
        }
        Ok(Duration::ZERO)
    }

    fn send_runs(&self, items: &[Item], told: &mut Vec<Receipt>) -> Result<(), Delay> {
        let submissions = items.iter().map(delivery).collect();
        let maps = self.outbox.ask(DescribeMaps(items.iter().map(|item| item.stored.run.map.clone()).collect()))?;
        let deliveries = Deliveries::<Delivery> { submissions, maps, now: Some(Timestamp::now()) };
        let receipts = match (self.client.post("/runs", &deliveries), items) {
            (Ok(Receipts { receipts }), _) => receipts,
            (Err(failure), _) if !is_about_the_request(&failure) => return Err(failure.into()),
            (Err(failure), [item]) => return self.park(item, failure),
            (Err(_), _) => {
                return items.chunks(items.len().div_ceil(2)).try_for_each(|half| self.send_runs(half, told));
            }
        };
        if !receipts.iter().map(|receipt| receipt.id).eq(items.iter().map(|item| item.stored.run.id)) {
            return Err(Failure::Garbled.into());
        }

        let mut delivered = Vec::new();
        for (item, receipt) in items.iter().zip(&receipts) {
            match receipt.status {
                RunStatus::Refused => self.park(item, receipt.reason.as_deref().unwrap_or("no reason given"))?,
                _ => delivered.push(item.row),
            }
        }
        self.outbox.acknowledge(delivered)?;
        // Nobody waits for the receipts of an import, which come by the thousand.
        let awaited = items.iter().zip(receipts).filter(|(item, _)| item.stored.run.clock != Clock::Imported);
        told.extend(awaited.map(|(_, receipt)| receipt));
        Ok(())
    }

    fn send_replay(&mut self, run: RunId) -> Result<(), Delay> {
        let replay = self.outbox.ask(GetReplayBytes(run))?.map(Base64);
        let is_large = replay.as_ref().is_some_and(|replay| replay.0.len() > MAX_REPLAY_BYTES);
        match self.client.post::<Done>(&format!("/runs/{run}/replay"), &ReplayUpload { replay }) {
            Ok(_) => _ = self.setbacks.remove(&run),
            // A proxy may hang up on a body that it finds too large, without a word. Runs must not wait behind that.
            Err(failure) if is_large || is_about_the_request(&failure) => {
                let why = reason(failure);
                log::warn!("the replay of run {run} did not reach the global service: {why}");
                let pause = self.setbacks.get(&run).map_or(FIRST_REPLAY_RETRY, |earlier| 2 * earlier.pause);
                self.setbacks.insert(run, Setback { at: Instant::now(), pause: pause.min(LONGEST_REPLAY_RETRY), why });
            }
            Err(failure) => return Err(failure.into()),
        }
        Ok(())
    }

    fn park(&self, item: &Item, why: impl ToString) -> Result<(), Delay> {
        let why = reason(why);
        log::warn!("the global service refused run {}, so it is parked: {why}", item.stored.run.id);
        Ok(self.outbox.park(item.row, why)?)
    }
}

fn delivery(Item { stored, replay, login, .. }: &Item) -> Delivery {
    let base = Submission {
        run: stored.run.clone(),
        replay: replay.clone().filter(|replay| replay.len() <= MAX_REPLAY_BYTES).map(Base64),
        replay_on_request: replay.as_ref().is_some_and(|replay| replay.len() > MAX_REPLAY_BYTES),
        login: login.as_ref().and_then(|login| login.parse().ok()),
        completions: Some(stored.completions),
    };
    Delivery {
        submission: WithExtras { base, extras: stored.extras.clone() },
        tie_date: Some(stored.tie_date).filter(|&tie_date| tie_date != stored.run.date),
        removed: stored.removed,
        undone: stored.undone,
    }
}

/// Whether the same request would be refused again: by the service, or for its size by a proxy.
fn is_about_the_request(failure: &Failure) -> bool {
    failure.is_final() || matches!(failure, Failure::Refused { status: 413, .. })
}
