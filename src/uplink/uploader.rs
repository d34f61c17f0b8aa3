//! The thread that empties the outbox. A row leaves only on the service's own acknowledgement.

use std::collections::HashSet;
use std::io;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, select};
use jump_client::{Client, Failure};
use jump_runs::api::{
    Base64, Deliveries, Done, MAX_SUBMISSIONS, ProblemKind, Receipt, Receipts, ReplayUpload, RunStatus, Submission,
    WithExtras,
};
use jump_runs::{Clock, RunId};
use jump_sql::maps::DescribeMaps;
use jump_sql::outbox::{Item, Kind, Outbox};
use jump_sql::replays::GetReplayBytes;

use super::reason;

/// In base64 this still passes a proxy's usual limit of 1 MB. A larger replay goes alone, once the service asks.
const MAX_REPLAY_BYTES: usize = 512 << 10;
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(15);
/// `jumpctl` can put rows back in line without ringing the bell.
const LOOK_AGAIN: Duration = Duration::from_secs(5);
const MAX_UNREAD_REPORTS: usize = 1024;
/// The service chooses which replays it asks for, and could name new ones for ever.
const MAX_GIVEN_UP: usize = 1024;

/// The game's end of the thread.
pub(super) struct Uploader {
    /// Why the latest attempt failed; `None` again after one that worked.
    pub last_error: Option<String>,
    orders: Sender<Order>,
    reports: Receiver<Report>,
    thread: JoinHandle<()>,
}

/// What the game can ask of the thread.
pub(super) enum Order {
    /// The service is back: do not wait any longer.
    Retry,
    SendReplays(Vec<RunId>),
}

enum Report {
    Receipt(Receipt),
    Attempt(Result<(), String>),
}

impl Uploader {
    pub fn start(client: Client, outbox: Outbox) -> io::Result<Self> {
        let (orders, inbox) = crossbeam_channel::bounded(4);
        let (reporter, reports) = crossbeam_channel::bounded(MAX_UNREAD_REPORTS);
        let courier = Courier { client, outbox, reporter, wanted: Vec::new(), given_up: HashSet::new() };
        let thread = jump_ffi::spawn_worker("jump-upload", move || courier.work(&inbox))?;
        Ok(Self { last_error: None, orders, reports, thread })
    }

    /// A busy thread may miss an order; the next news repeats it.
    pub fn order(&self, order: Order) {
        _ = self.orders.try_send(order);
    }

    /// The next receipt that has come.
    pub fn next_receipt(&mut self) -> Option<Receipt> {
        loop {
            match self.reports.try_recv().ok()? {
                Report::Receipt(receipt) => return Some(receipt),
                Report::Attempt(outcome) => self.last_error = outcome.err(),
            }
        }
    }

    /// Waits for the thread, which is quick once the client is aborted.
    pub fn stop(self) {
        drop(self.orders);
        _ = self.thread.join();
    }
}

struct Courier {
    client: Client,
    outbox: Outbox,
    reporter: Sender<Report>,
    wanted: Vec<RunId>,
    /// Replays that would not go through. They are tried again after a restart.
    given_up: HashSet<RunId>,
}

/// Why the outbox has to wait.
#[derive(Debug, thiserror::Error)]
enum Delay {
    #[error(transparent)]
    Service(#[from] Failure),
    #[error("the outbox cannot be used: {0}")]
    Storage(#[from] jump_sql::Error),
    #[error("an internal error, which is logged")]
    Panic,
}

impl Courier {
    fn work(mut self, orders: &Receiver<Order>) {
        let mut retry = FIRST_RETRY;
        loop {
            let outcome = jump_ffi::guard("an upload", || self.send_next()).unwrap_or(Err(Delay::Panic));
            _ = self.reporter.try_send(Report::Attempt(outcome.as_ref().map(drop).map_err(reason)));
            let goes_on = match outcome {
                Ok(pause) => {
                    retry = FIRST_RETRY;
                    self.await_work(orders, pause)
                }
                Err(delay) => {
                    if retry == FIRST_RETRY {
                        log::warn!("runs wait in the outbox: {}", reason(&delay));
                    }
                    let pause = pause_after(&delay, retry);
                    retry = (2 * retry).min(LONGEST_RETRY);
                    back_off(orders, pause)
                }
            };
            if !goes_on {
                return;
            }
        }
    }

    /// Waits until there may be something to send. False at shutdown.
    fn await_work(&mut self, orders: &Receiver<Order>, longest: Duration) -> bool {
        select! {
            recv(orders) -> order => match order {
                Ok(Order::SendReplays(wanted)) => self.wanted = wanted,
                Ok(Order::Retry) => {}
                Err(_) => return false,
            },
            recv(self.outbox.bell()) -> _ => {}
            default(longest) => {}
        }
        true
    }

    /// Sends what is next in line, and says how long there will be nothing more.
    fn send_next(&mut self) -> Result<Duration, Delay> {
        let due = self.outbox.due(MAX_SUBMISSIONS as u32, MAX_REPLAY_BYTES)?;
        let runs = due.items.iter().take_while(|item| item.kind == Kind::Run).count();
        if runs > 0 {
            self.send_runs(&due.items[..runs])?;
        } else if let Some(change) = due.items.first() {
            self.send_change(change)?;
        } else if let Some(run) = self.wanted.pop() {
            self.send_replay(run)?;
        } else {
            return Ok(due.next_in.unwrap_or(LOOK_AGAIN));
        }
        Ok(Duration::ZERO)
    }

    fn send_runs(&self, items: &[Item]) -> Result<(), Delay> {
        let submissions = items.iter().map(submission).collect();
        let maps = self.outbox.ask(DescribeMaps(items.iter().map(|item| item.stored.run.map.clone()).collect()))?;
        let receipts = match (
            self.client.post("/runs", &Deliveries { submissions, maps, now: Some(jump_runs::Timestamp::now()) }),
            items,
        ) {
            (Ok(Receipts { receipts }), _) => receipts,
            (Err(failure), _) if !is_about_the_request(&failure) => return Err(failure.into()),
            (Err(failure), [item]) => return self.park(item, failure),
            (Err(_), _) => return items.chunks(items.len().div_ceil(2)).try_for_each(|half| self.send_runs(half)),
        };
        if !receipts.iter().map(|receipt| receipt.id).eq(items.iter().map(|item| item.stored.run.id)) {
            return Err(Failure::Garbled.into());
        }

        let mut delivered = Vec::new();
        for (item, receipt) in items.iter().zip(&receipts) {
            match receipt.status {
                RunStatus::Refused => self.park(item, receipt.reason.as_deref().unwrap_or("no reason given"))?,
                // Its removal may have gone ahead of it, and found nothing to remove.
                _ if item.stored.removed => self.send_change(&Item { kind: Kind::Removed, ..item.clone() })?,
                _ => delivered.push(item.row),
            }
        }
        self.outbox.acknowledge(delivered)?;
        // Nobody waits for the receipts of an import, which come by the thousand.
        for (_, receipt) in items.iter().zip(receipts).filter(|(item, _)| item.stored.run.clock != Clock::Imported) {
            _ = self.reporter.try_send(Report::Receipt(receipt));
        }
        Ok(())
    }

    fn send_change(&self, item: &Item) -> Result<(), Delay> {
        let verb = if item.kind == Kind::Removed { "remove" } else { "restore" };
        match self.client.post::<Done>(&format!("/runs/{}/{verb}", item.stored.run.id), &()) {
            Err(failure) if !failure.is_final() => Err(failure.into()),
            Err(failure) if failure.kind() != Some(ProblemKind::NotFound) => self.park(item, failure),
            _ => Ok(self.outbox.acknowledge(vec![item.row])?),
        }
    }

    fn send_replay(&mut self, run: RunId) -> Result<(), Delay> {
        if self.given_up.contains(&run) {
            return Ok(());
        }
        let replay = self.outbox.ask(GetReplayBytes(run))?.map(Base64);
        let is_large = replay.as_ref().is_some_and(|replay| replay.0.len() > MAX_REPLAY_BYTES);
        match self.client.post::<Done>(&format!("/runs/{run}/replay"), &ReplayUpload { replay }) {
            Ok(_) => {}
            // A proxy may hang up on a body that it finds too large, without a word.
            Err(failure) if is_large || is_about_the_request(&failure) => {
                log::warn!("the replay of run {run} did not reach the global service: {}", reason(failure));
                if self.given_up.len() >= MAX_GIVEN_UP {
                    self.given_up.clear();
                }
                self.given_up.insert(run);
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

fn submission(item: &Item) -> WithExtras<Submission> {
    let base = Submission {
        run: item.stored.run.clone(),
        replay: item.replay.clone().filter(|replay| replay.len() <= MAX_REPLAY_BYTES).map(Base64),
        replay_on_request: item.replay.as_ref().is_some_and(|replay| replay.len() > MAX_REPLAY_BYTES),
        login: item.login.as_ref().and_then(|login| login.parse().ok()),
        completions: Some(item.stored.completions),
    };
    WithExtras { base, extras: item.stored.extras.clone() }
}

/// Whether the same request would be refused again: by the service, or for its size by a proxy.
fn is_about_the_request(failure: &Failure) -> bool {
    failure.is_final() || matches!(failure, Failure::Refused { status: 413, .. })
}

fn pause_after(delay: &Delay, retry: Duration) -> Duration {
    match delay {
        Delay::Service(Failure::Refused { retry_after: Some(asked), .. }) => retry.max(*asked).min(LONGEST_RETRY),
        _ => retry,
    }
}

/// Waits out a pause, or until told to retry. False at shutdown.
fn back_off(orders: &Receiver<Order>, pause: Duration) -> bool {
    let deadline = Instant::now() + pause;
    loop {
        match orders.recv_deadline(deadline) {
            Ok(Order::SendReplays(_)) => {}
            Ok(Order::Retry) | Err(RecvTimeoutError::Timeout) => return true,
            Err(RecvTimeoutError::Disconnected) => return false,
        }
    }
}
